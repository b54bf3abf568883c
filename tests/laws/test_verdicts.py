"""Names change nothing; no evidence, no pass; and one record, one verdict."""

from dataclasses import astuple, replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from sklearn import metrics
from sklearn.model_selection import KFold, LeaveOneGroupOut

import sklearn_evalkit as ek
from tests.helpers import fixed
from tests.laws.cases import ONE_TEST_SET, cases

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]
few = settings(max_examples=settings().max_examples // 3)
Y = np.arange(600) % 2
FOLDS = list(KFold(10, shuffle=True, random_state=0).split(Y))


def with_models(ev, models):
    return ek.Evaluation(replace(ev._record, models=models))


def with_failures(ev, **failed):
    models = ev._record.models
    changed = {name: replace(models[name], failed=np.array(each)) for name, each in failed.items()}
    return with_models(ev, models | changed)


@few
@given(cases(), st.sampled_from([("C=1", "cv"), ("b", "a"), ("a: b", "{0}")]))
def test_the_names_and_the_order_of_models_change_nothing(case, names):
    def answers(ev, a, b):
        tables = (
            ek.summarize(ev.select([a]), case.metric, by=case.by),
            ek.compare(ev, case.metric, baseline=b),
            ek.gate(ev, a, against=b, margins={case.metric: 0.1}),
        )
        numbers = [v for t in tables for row in t for v in astuple(row) if isinstance(v, float)]
        board = {row.model: row.could_be_best for row in ek.leaderboard(ev, case.metric)}
        kinds = [sorted((note.kind, note.level) for note in table.notes) for table in tables]
        return numbers, tables[2].status, board[a], board[b], kinds

    ev = case.evaluation()
    renamed = with_models(
        ev, dict(zip(names[::-1], [*ev._record.models.values()][::-1], strict=True))
    )
    assert answers(renamed, *names) == answers(ev, "a", "b")


def test_two_metrics_of_one_name_are_two_metrics_in_any_order():
    groups = np.repeat(np.arange(12), [10, 20, 30, 40, 50, 60, 70, 80, 90, 50, 50, 50])
    said = Y ^ (np.random.default_rng(0).random(600) < 0.2)
    ev = fixed(Y, LeaveOneGroupOut().split(Y, Y, groups), options={"groups": groups}, m=said)
    share = metrics.make_scorer(lambda t, p: np.mean(t == p))
    total = metrics.make_scorer(lambda t, p: float(np.sum(t == p)))
    expected = {share: np.mean(said == Y), total: np.sum(said == Y) / 12}
    for order in ((share, total), (total, share)):
        table = ek.gate(ev, "m", minimums={each: 100 if each is total else 0.5 for each in order})
        assert [row.estimate for row in table] == pytest.approx([expected[each] for each in order])
        assert table.status == "fail"


@pytest.mark.parametrize(
    "scoring",
    [
        *("accuracy", "balanced_accuracy", "recall", "recall_macro", "f1_macro", "f1_weighted"),
        *("f1", "precision", "matthews_corrcoef", "roc_auc", "neg_brier_score"),
        metrics.make_scorer(lambda t, p: metrics.balanced_accuracy_score(t, p)),
    ],
)
@pytest.mark.parametrize("by_weight", [False, True])
def test_taking_away_a_class_passes_no_gate(scoring, by_weight):
    """The new model flags nobody."""
    said = {"new": {"predict_proba": 0.01 + 0.0 * Y}, "old": {"predict_proba": 0.01 + 0.98 * Y}}
    if by_weight and not isinstance(scoring, str):
        scoring = metrics.make_scorer(metrics.cohen_kappa_score)
    ev = ek.Evaluation.from_test_set(Y, said)
    assert ek.gate(ev, "new", against="old", margins={scoring: 0.1}).status != "pass"
    if by_weight:
        ev = ek.Evaluation.from_test_set(Y, said, sample_weight=1 - Y)
    else:
        said = {name: {"predict_proba": each["predict_proba"][::2]} for name, each in said.items()}
        ev = ek.Evaluation.from_test_set(Y[::2], said, classes=[0, 1])
    assert ek.gate(ev, "new", against="old", margins={scoring: 0.1}).status == "undecided"


def test_a_metric_that_does_not_need_a_class_passes_without_it():
    ev = ek.Evaluation.from_test_set(Y[::2], {"m": {"predict": Y[::2]}}, classes=[0, 1])
    assert ek.gate(ev, "m", minimums={"specificity": 0.9})
    ev = ek.Evaluation.from_test_set(Y, {"m": {"predict": Y}})
    assert ek.gate(ev, "m", minimums={"accuracy": 0.9}, by=Y)
    assert ek.gate(ev, "m", minimums={"balanced_accuracy": 0.9}, by=Y).status == "undecided"


@pytest.mark.parametrize("is_kept", [False, True])
def test_taking_away_a_subgroup_s_rows_passes_no_gate(is_kept, tmp_path):
    region = pd.Categorical(np.repeat(["north", "east", "south"], 200))
    frame = pd.DataFrame({"y": Y, "new": Y ^ (region == "east"), "region": region})
    frame = frame[frame.region != "east"]
    ek.Evaluation.from_columns(frame, "y", predict=["new"], keep="region").save(tmp_path / "ev")
    ev, by = ek.Evaluation.load(tmp_path / "ev"), "region" if is_kept else frame.region
    ev = ek.Evaluation.from_frame(ev.to_frame())
    assert "east" in str(ek.compare_subgroups(ev, "accuracy", by=by))
    table = ek.gate(ev, "new", minimums={"accuracy": 0.9}, by=by)
    assert [(row.subgroup, row.n, row.status) for row in table] == [
        (None, 400, "pass"),
        ("east", 0, "undecided"),
        ("north", 200, "pass"),
        ("south", 200, "pass"),
    ]
    assert [row.subgroup for row in ek.summarize(ev, "accuracy", by=by)] == ["north", "south"]


@few
@given(cases(designs=["hold-outs", "k-fold", "bootstrap"], skills=(9, 1)), st.sampled_from("ab"))
def test_taking_away_a_fit_passes_no_gate(case, name):
    ev = with_failures(case.evaluation(), **{name: np.arange(len(case.splits)) == 0})
    table = ek.gate(ev, "a", against="b", margins={case.metric: 0.5})
    assert table.status == "undecided"
    assert table[0].n == len(np.unique(np.concatenate([test for _, test in case.splits[1:]])))


def assert_one_verdict(ev, scoring):
    board = ek.leaderboard(ev, scoring)
    could_be_best = {row.model: row.could_be_best for row in board}
    assert board[0].could_be_best is not False
    for pair in ek.compare(ev, scoring):
        if pair.winner is not None:
            loser = pair.model_b if pair.winner == pair.model_a else pair.model_a
            assert pair.low > 0 if pair.winner == pair.model_a else pair.high < 0
            assert could_be_best[loser] is False
            assert not ek.gate(ev, loser, against=pair.winner, margins={scoring: 0})
            assert ek.gate(ev, pair.winner, against=loser, margins={scoring: 0}).status != "fail"
    return board


@given(cases(), st.sampled_from([-0.1, 0.0, 0.1]))
def test_the_questions_agree_with_each_other_and_with_their_limits(case, margin):
    ev = case.evaluation()
    assert_one_verdict(ev, case.metric)
    for row in ek.gate(ev, "b", against="a", margins={case.metric: margin}, by=case.by):
        assert (row.status == "pass") == (row.low is not None and row.low > row.required)
        assert (row.status == "fail") == (row.high is not None and row.high < row.required)


@few
@given(st.integers(0, 10**6), st.booleans())
def test_they_agree_among_many_models_and_after_failed_fits(seed, have_failed):
    rng, fold = np.random.default_rng(seed), np.zeros(600, int)
    for number, (_, test) in enumerate(FOLDS):
        fold[test] = number
    rates = rng.choice([0.05, 0.1, 0.3, 0.5], (6, 2))[:, (fold < 5).astype(int)]
    ev = fixed(Y, FOLDS, **{f"m{i}": Y ^ (rng.random(600) < p) for i, p in enumerate(rates)})
    assert_one_verdict(with_failures(ev, m0=have_failed & (np.arange(10) < 5)), "accuracy")


def test_a_model_that_failed_on_the_hard_splits_is_ranked_on_the_others():
    rng, is_hard = np.random.default_rng(0), np.isin(range(600), [t for _, t in FOLDS[:6]])
    old, new = (Y ^ (rng.random(600) < p) for p in (0.15, np.where(is_hard, 0.35, 0.02)))
    ev = with_failures(fixed(Y, FOLDS, old=old, new=new), old=np.arange(10) < 6)
    first, second = assert_one_verdict(ev, "accuracy")
    assert (first.model, second.could_be_best) == ("new", False)
    assert first.estimate == pytest.approx(np.mean((new == Y)[~is_hard]))
    assert ek.rank_models({"one": ev, "two": ev}, "accuracy")[0].model == "new"
    assert ek.compare(ev, "accuracy", by=Y * 0)[0].n == 240
    assert str(ek.report(ev, "accuracy")).startswith("new is better than old")


@settings(max_examples=6)
@given(cases(designs=[ONE_TEST_SET, "k-fold"], n_classes=(2, 0), n_units=60, skills=(3, 1.5)))
def test_the_report_names_the_winner_that_compare_does(case):
    ev = case.evaluation()
    headline, advice, *_ = str(ek.report(ev, case.metric, baseline="b")).splitlines()
    if advice == "Change from b to a.":
        assert ek.gate(ev, "a", against="b", margins={case.metric: 0})
    if advice.startswith("Keep b"):
        assert (
            ek.leaderboard(ev, case.metric)[0].estimate == ek.summarize(ev, case.metric)[1].estimate
        )
    assert headline.startswith("a is better") == (ek.compare(ev, case.metric)[0].winner == "a")

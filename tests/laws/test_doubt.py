"""Doubt never vanishes, worse is never better, and more data help."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings, strategies as st

import sklearn_evalkit as ek
from tests.laws import questions as ask
from tests.laws.cases import DESIGNS, ITEMS, ONE_TEST_SET, OWN_ACCURACY, cases, make_case
from tests.laws.questions import answer

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]
OF_LABELS = ["accuracy", "recall", "precision", "f1", "balanced_accuracy", "f1_macro", OWN_ACCURACY]

LABELS = {"n_classes": [2, 2, 3], "metrics": OF_LABELS, "by": False, "runs": 1}
#: Their variance rests on four scores. In tiny folds, one error in the best can lower it by much.
OF_FEW_SCORES = ("k-fold", "forward")


def perfect(case):
    if not case.n_classes:
        return case.with_said(lambda _, values: np.broadcast_to(case.y, values.shape))
    truth = {"predict": case.y, "predict_proba": np.eye(case.n_classes)[case.y]}
    return case.with_said(lambda method, values: np.broadcast_to(truth[method], values.shape))


def constant(case):
    return case.with_said(lambda _, values: np.broadcast_to(values[0, 0], values.shape))


def agreeing(case):
    """On every label and ranking, though not on every real value."""
    b = dict(case.said["a"])
    if case.n_classes:
        b["predict_proba"] = 0.98 * b["predict_proba"] + 0.02 / case.n_classes
    else:
        b["predict"] = 2 * case.y - b["predict"]
    return replace(case, said=case.said | {"b": b})


@settings(max_examples=4 * settings().max_examples)
@given(
    ask.any_question((*ask.OF_ANY_METRIC * 3, ask.summarize_classes, ask.decision_gaps)),
    st.sampled_from([perfect, constant, agreeing]),
)
def test_no_interval_of_zero_width(asked, change):
    question, case = asked
    # Regressors that are both perfect agree on every real value, and so are one model.
    assume(case.n_classes or case.are_items or change is not perfect)
    estimate, low, high = answer(question, change(case)).T
    assert not (high - low < 1e-6).any()
    if question in (ask.summarize, ask.compare) and case.metric in OF_LABELS and case.by is None:
        assert np.isfinite([estimate, low, high]).all()


@given(cases(), st.sampled_from([perfect, constant]))
def test_no_p_of_zero(case, change):
    ev = replace(
        case, said={"a": perfect(case).said["a"], "b": change(case).said["b"]}
    ).evaluation()
    tables = ek.compare(ev, case.metric), ek.compare_subgroups(ev, case.metric, by=case.unit % 2)
    assert all(row.pvalue is None or 0 < row.pvalue <= 1 for table in tables for row in table)


@given(cases(metrics=["accuracy", "roc_auc_ovr", "neg_brier_score", "r2"], by=False))
def test_models_with_the_same_real_values_are_one_model(case):
    twins = replace(case, said=dict.fromkeys("ab", case.said["a"]))
    (row,) = ek.compare(twins.evaluation(), case.metric)
    assume(row.pvalue is not None)
    assert (row.difference, row.low, row.high, row.pvalue, row.winner) == (0, 0, 0, 1, None)


@settings(max_examples=4 * settings().max_examples)
@given(cases(by=False, runs=1))
def test_agreement_is_never_punished(case):
    """Where b is shown to be within a margin of a, so is a copy of a."""
    (other,), (itself,) = (
        ek.compare(replace(case, said=case.said | {"b": case.said[name]}).evaluation(), case.metric)
        for name in "ba"
    )
    assume(other.low is not None and other.low < 0 < other.high and itself.low is not None)
    assert itself.high - itself.low <= 1.05 * (other.high - other.low)


@settings(max_examples=4 * settings().max_examples)
@given(
    cases([each for each in DESIGNS if each not in OF_FEW_SCORES], **LABELS)
    | cases(OF_FEW_SCORES, n_units=1500, **LABELS),
    st.sampled_from([ask.summarize, ask.compare, ask.gate]),
    st.sampled_from([lambda case: case, perfect, agreeing]),
)
def test_a_right_label_turned_wrong_raises_no_lower_limit(case, question, change):
    case = change(case).with_said(lambda _, values: values.copy())
    labels = case.said["a"]["predict"].copy()
    right = np.flatnonzero(case.tested & (labels == case.y).all(axis=0))
    assume(len(right))
    row = right[case.seed % len(right)]
    labels[:, row] = (case.y[row] + 1) % case.n_classes
    # Labels alone, since the probabilities would no longer fit them.
    b = {"predict": case.said["b"]["predict"]}
    before, after = (
        answer(question, replace(case, said={"a": {"predict": each}, "b": b}))[0]
        for each in (case.said["a"]["predict"], labels)
    )
    assert not after[1] - before[1] > (before[2] - before[1]) / 20, (before, after)


@settings(max_examples=settings().max_examples // 2)
@given(cases(by=False, runs=1), st.sampled_from([ask.summarize, ask.compare]))
def test_four_times_the_rows_halve_the_width(case, question):
    assume(case.design not in ("leave one out", "forward", "k-fold"))  # slow, or of few scores
    options = {"size": 1 if case.groups is None else 2, "weight": case.weight is not None}
    kind = ITEMS if case.are_items else case.n_classes

    def mean_width(n):
        made = (make_case(case.design, kind, case.metric, n, seed=s, **options) for s in range(3))
        return np.mean([np.diff(answer(question, each)[0, 1:]) for each in made])

    # A few units at the top of a ranking could move these far, and that doubt shrinks as 1 / n.
    n = 2400 if case.metric in ("average_precision", "recall_at_top") else 600
    assert 0.35 < mean_width(4 * n) / mean_width(n) < 0.65


@pytest.mark.parametrize(
    "metric",
    ["balanced_accuracy", "f1", "roc_auc", OWN_ACCURACY],
    ids=["balanced", "f1", "auc", "own"],
)
def test_up_to_a_million_rows(metric):
    widths = []
    for n in (1_000_000 // 64, 1_000_000):
        case = make_case(ONE_TEST_SET, 2, metric, n)
        rows = np.concatenate([answer(each, case) for each in (ask.summarize, ask.compare)])
        widths.append(rows[:, 2] - rows[:, 1])
    assert widths[0] / widths[1] == pytest.approx(8, rel=0.3)


@given(cases(by=False))
def test_a_decision_rests_on_the_limits_of_compare(case):
    ev = case.evaluation()
    (gap,) = ek.compare(ev, case.metric, alpha=0.1)
    (condition,) = ek.gate(ev, "a", against="b", margins={case.metric: 0})
    board = {row.model: row for row in ek.leaderboard(ev, case.metric)}
    if gap.low is None:
        assert condition.status == "undecided"
        assert False not in [row.could_be_best for row in board.values()]
        assert ek.rows_needed(ev, case.metric, difference=0.1)[0].rows is None
    else:
        assert condition.status != "pass" or gap.low > 0
        assert (board["a"].could_be_best, board["b"].could_be_best) == (gap.high >= 0, gap.low <= 0)


@given(
    cases(n_classes=[2, 3, 0], by=False), st.sampled_from([lambda case: case, constant, agreeing])
)
def test_an_importance_is_a_difference_with_no_less_doubt(case, change):
    case = change(case)
    ((lost, low, high),), ((gap, least, most),) = (
        answer(question, case) for question in (ask.feature_importance, ask.compare)
    )
    assert lost == pytest.approx(gap, nan_ok=True)
    assert np.isnan(low) == np.isnan(least)
    # Its greater variance can bring more degrees of freedom.
    assert not max(low - least, most - high) > (most - least) / 20

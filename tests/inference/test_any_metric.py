"""A metric that the package has never seen gets the interval of one that it knows."""

import sys

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit
from sklearn import metrics, model_selection as ms
from sklearn.linear_model import LogisticRegression, Ridge

import sklearn_evalkit as ek
from sklearn_evalkit import _progress
from tests.helpers import Terminal, binary, close, fixed, regression, two_models, variance_of

HOLD_OUTS = ms.ShuffleSplit(12, test_size=1 / 3, random_state=0)
CLASSES = ek.evaluate(two_models(), *binary(200), cv=HOLD_OUTS)
VALUES = ek.evaluate({"a": Ridge(), "b": Ridge(90)}, *regression(200), cv=HOLD_OUTS)
ACCURACY = metrics.make_scorer(lambda y, p: np.mean(y == p))
RECALL = metrics.make_scorer(lambda y, p: p[y == 1].mean())
BRIER = metrics.make_scorer(
    lambda y, p: np.mean((y - p) ** 2), greater_is_better=False, response_method="predict_proba"
)
MSE = metrics.make_scorer(lambda y, p: np.mean((y - p) ** 2), greater_is_better=False)
AUC = metrics.make_scorer(
    lambda y, p: np.mean(p[y == 1][:, None] > p[y == 0]), response_method="predict_proba"
)


def width(table):
    return table[0].high - table[0].low


@pytest.mark.parametrize("ask", [ek.summarize, ek.compare])
@pytest.mark.parametrize(
    ("data", "own", "known"),
    [
        (binary, ACCURACY, "accuracy"),
        (binary, RECALL, "recall"),
        (binary, BRIER, "neg_brier_score"),
        (binary, AUC, "roc_auc"),
        (regression, MSE, "neg_mean_squared_error"),
    ],
)
def test_it_has_the_built_in_s_width_on_average(ask, data, own, known):
    models = two_models() if data is binary else {"a": Ridge(), "b": Ridge(90)}
    ratios = []
    for n in (150, 200, 250):
        ev = ek.evaluate(models, *data(n), cv=HOLD_OUTS)
        ratios.append(width(ask(ev, own)) / width(ask(ev, known)))
    assert np.mean(ratios) == pytest.approx(1, abs=0.2)
    assert ask(ev, own) == ask(ev, own)


@pytest.mark.parametrize(("own", "rows"), [(ACCURACY, 64), (RECALL, 32)])
def test_a_perfect_score_has_about_wilson_s_doubt(own, rows):
    """On random splits, 120 rows count as 120 / 1.8."""
    y = np.arange(120) % 2
    (row,) = ek.summarize(fixed(y, ms.KFold(4).split(y), m=y), own)
    wilson = stats.binomtest(rows, rows).proportion_ci(method="wilson").low
    assert (row.estimate, row.high) == (1, 1)
    assert 1 - row.low == pytest.approx(1 - wilson, rel=0.1)


@pytest.mark.parametrize("method", ["predict_proba", "decision_function"])
def test_constant_scores_still_leave_doubt(method):
    y = np.arange(120) % 2
    own = metrics.make_scorer(lambda y, p: metrics.roc_auc_score(y, p), response_method=method)
    (row,) = ek.summarize(fixed(y, ms.KFold(2).split(y), method, m=np.full(120, 0.5)), own)
    assert row.low < 0.48 < 0.52 < row.high


def test_no_doubt_at_all_is_no_interval():
    y = np.full(60, 7.0)
    for scoring in (MSE, "neg_mean_squared_error"):
        table = ek.summarize(fixed(y, ms.KFold(3).split(y), classes=None, m=y), scoring)
        assert (table[0].estimate, table[0].low, table[0].high) == (0, None, None)
        assert "too alike" in table.footer


def test_hundreds_of_splits_cost_few_more_calls():
    calls = []
    counted = metrics.make_scorer(
        lambda y, p: calls.append(1) or np.mean((y - p) ** 2), greater_is_better=False
    )
    y = np.random.default_rng(0).normal(size=90)
    ek.summarize(
        fixed(
            y, ms.ShuffleSplit(300, test_size=30, random_state=0).split(y), classes=None, m=0 * y
        ),
        counted,
    )
    assert len(calls) < 300 + 60 * 30 + 20


def test_the_class_shares_cost_no_more_calls_with_hundreds_of_splits():
    y, rng = np.arange(600) % 2, np.random.default_rng(0)
    weak = expit(0.1 * (y - 0.5) + 0.2 * rng.normal(size=600))
    calls, beyond_the_scores = [], []
    counted = metrics.make_scorer(lambda y, p: calls.append(1) or p[y == 1].mean())
    for n_splits in (30, 300):
        splits = ek.RepeatedStratifiedHoldOut(n_splits, random_state=0).split(y, y)
        ev = fixed(y, splits, "predict_proba", m=weak)
        calls.clear()
        known, own = ek.summarize(ev, {"known": "recall", "own": counted})
        beyond_the_scores.append(len(calls) - n_splits)
        assert own.high - own.low == close(known.high - known.low, 0.1)
    assert beyond_the_scores[1] <= beyond_the_scores[0]


def test_groups_are_drawn_whole():
    errors = np.random.default_rng(0).normal(size=60).repeat(5)
    options = {"groups": np.arange(300) // 5}
    ev = fixed(errors, ms.KFold(4).split(errors), classes=None, options=options, m=0 * errors)
    assert width(ek.summarize(ev, MSE)) == pytest.approx(
        width(ek.summarize(ev, "neg_mean_squared_error")), rel=0.2
    )


def test_many_rows_are_drawn_in_bundles():
    y = np.random.default_rng(0).normal(size=12_000)
    ev = ek.Evaluation.from_test_set(y, {"m": {"predict": 0 * y}})
    expected = 2 * 1.96 * stats.sem(y**2)
    assert variance_of(ev, "neg_mean_squared_error")[1] == close(stats.sem(y**2))
    assert width(ek.summarize(ev, MSE)) == close(expected, 0.15)


def test_slow_resampling_shows_progress(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    ek.summarize(VALUES, {"mine": MSE})
    assert not terminal.getvalue()
    monkeypatch.setattr(_progress, "SECONDS_BEFORE_PROGRESS", 0)
    ek.summarize(VALUES, {"mine": MSE})
    assert "mine" in terminal.getvalue()


@pytest.mark.parametrize("ask", [ek.summarize, ek.compare])
def test_a_loss_with_the_wrong_sign_is_named_in_the_footer(ask):
    with pytest.warns(UserWarning, match="greater_is_better"):
        table = ask(VALUES, metrics.make_scorer(lambda y, p: np.mean((y - p) ** 2)))
    assert "greater_is_better=False" in table.footer


def test_a_weighted_table_says_so():
    X, y = binary()
    ev = ek.evaluate(
        two_models(), X, y, cv=ek.Bootstrap(4, random_state=0), sample_weight=1 + 4 * y
    )
    tables = [
        ask(ev, "accuracy") for ask in (ek.summarize, ek.compare, ek.select_best, ek.point632)
    ]
    tables += [
        ask(ev)
        for ask in (ek.compare_costs, ek.bias_variance, ek.calibration, ek.summarize_classes)
    ]
    assert all("weighted" in table.footer for table in tables)
    assert (
        f"{5 * y.sum() / (len(y) + 4 * y.sum()):.1%} of the weight" in ek.compare_costs(ev).footer
    )


def test_a_table_says_whose_decisions_it_scores():
    costs = {(1, 0): 5, (0, 1): 1}
    scorer = ek.make_cost_scorer(costs)
    own, decided = (
        ek.compare(ev, scorer).footer for ev in (CLASSES, CLASSES.decide(cost_matrix=costs))
    )
    assert "own predict" in own
    assert "ev.decide" in own
    assert "least expected cost" in decided
    assert "own predict" not in decided
    assert "decisions" not in ek.compare(CLASSES, "roc_auc").footer


def test_a_fitted_model_that_was_refitted_is_named():
    X, y = binary()
    ev = ek.evaluate({"mine": LogisticRegression().fit(X, y)}, X, y, cv=3)
    assert "mine: given already fitted, and refitted" in ek.summarize(ev, "f1").footer
    assert "cv='prefit'" in ek.summarize(ev, "f1").footer


def test_two_perfect_rankings_are_not_known_to_be_equal():
    y, noise = np.arange(120) % 2, np.random.default_rng(0).random((2, 120))
    ev = fixed(y, ms.KFold(4).split(y), "decision_function", a=y + noise[0], b=y + noise[1])
    for scoring in ("roc_auc", "precision_at_top"):
        (row,) = ek.compare(ev, scoring, rope=0.001)
        assert (row.difference, row.pvalue) == (0, 1)
        assert row.low < -0.02 < 0.02 < row.high
        assert row.equivalent < 0.5


def test_one_huge_loan_that_was_refused_does_not_widen_the_cost():
    rng, y = np.random.default_rng(0), np.arange(2000) % 2
    amount, said = rng.lognormal(size=2000), y ^ (rng.random(2000) < 0.2)
    amount[np.flatnonzero(said)[0]] = 500
    ev = ek.Evaluation.from_test_set(y, {"m": {"predict": said}}, classes=[0, 1])
    costs = np.where(y > said, amount, 1.0 * (y < said))
    table = ek.summarize(ev, ek.make_cost_scorer({(1, 0): amount, (0, 1): 1}))
    assert width(table) == close(3.92 * stats.sem(costs), 0.15)


def test_a_scorer_s_options_are_in_its_name():
    scorers = [ek.get_scorer("net_benefit", threshold=each, pos_label=1) for each in (0.1, 0.2)]
    names = [row.metric for row in ek.summarize(CLASSES, scorers)[:2]]
    assert names == ["net_benefit(threshold=0.1)", "net_benefit(threshold=0.2)"]

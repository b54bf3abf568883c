from itertools import pairwise

import numpy as np
import pytest
from scipy import stats
from sklearn import model_selection as ms
from sklearn.metrics import roc_curve

import sklearn_evalkit as ek
from tests.helpers import close, fixed

N = 400
rng = np.random.default_rng(0)
Y = np.arange(N) % 4 == 0
GOOD, NOISE = rng.normal(size=N) + 2.5 * Y, rng.normal(size=N)
FOLDS = list(ms.KFold(5).split(Y))


def scored(splits=FOLDS, options=None, **scores):
    return fixed(Y, splits, "decision_function", (False, True), options, **scores)


def best_threshold(rows, ratio):
    ordered = np.sort(GOOD[rows])
    middles = (ordered[1:] + ordered[:-1]) / 2
    return middles[np.argmin([cost(rows, each, ratio) for each in middles])]


def cost(rows, threshold, ratio):
    flagged = GOOD[rows] >= threshold
    return np.mean(ratio * (Y[rows] & ~flagged) + (~Y[rows] & flagged)) / (ratio / 4 + 3 / 4)


@pytest.mark.parametrize("forward", [False, True])
def test_thresholds_come_from_other_rows(forward):
    ratio, splits = 2.71, list(ms.TimeSeriesSplit(4).split(Y)) if forward else FOLDS
    tested = np.concatenate([test for _, test in splits])
    usable = [(np.intersect1d(train, tested), test) for train, test in splits[forward:]]
    costs = [cost(test, best_threshold(others, ratio), ratio) for others, test in usable]
    (row,) = ek.compare_costs(scored(splits, good=GOOD), cost_ratio=ratio)
    assert (row.model, row.runner_up, row.response_method) == (
        "good",
        "always False",
        "decision_function",
    )
    assert row.saving == close(ek.probability_cost(0.25, ratio) - np.mean(costs))
    assert row.threshold == close(best_threshold(tested, ratio))
    # Nadeau and Bengio's interval of the splits' costs, or in time Student's, is about as wide.
    variance = np.var(costs, ddof=1) * (1.5 / 3 if forward else 1 / 5 + 1 / 4)
    width = np.ptp(stats.t.interval(0.95, len(costs) - 1, scale=np.sqrt(variance)))
    assert 0.75 < (row.high - row.low) / width < 1.5
    assert row.cost == close(np.mean(costs))
    flagged = [np.mean(GOOD[test] >= best_threshold(others, ratio)) for others, test in usable]
    assert row.flagged == close(np.mean(flagged))


def test_each_of_many_splits_gets_its_own_threshold():
    ratio, splits = 2.71, list(ms.KFold(20).split(Y))
    costs = [cost(test, best_threshold(train, ratio), ratio) for train, test in splits]
    (row,) = ek.compare_costs(scored(splits, good=GOOD), cost_ratio=ratio)
    assert row.cost == close(np.mean(costs))


def test_on_many_rows_the_threshold_is_as_good_as_the_best():
    y = np.arange(300_000) % 2 == 0
    score = np.random.default_rng(0).normal(size=len(y)) + 2 * y
    ev = fixed(y, ms.KFold(3).split(y), "decision_function", (False, True), None, good=score)
    (row,) = ek.compare_costs(ev, cost_ratio=1)
    assert row.cost == pytest.approx(np.mean((score >= 1) != y), abs=3e-4)


def test_thresholds_come_from_other_groups():
    ratio, groups = 2.71, (np.arange(N) + 70) // 140
    others = [np.flatnonzero(~np.isin(groups, groups[test])) for _, test in FOLDS]
    costs = [
        cost(test, best_threshold(rows, ratio), ratio)
        for rows, (_, test) in zip(others, FOLDS, strict=True)
    ]
    (row,) = ek.compare_costs(scored(options={"groups": groups}, good=GOOD), cost_ratio=ratio)
    assert row.saving == close(ek.probability_cost(0.25, ratio) - np.mean(costs))


def test_a_score_at_the_threshold_is_flagged():
    # The other folds put the first fold's threshold at 1, just where its positives score.
    score = Y * np.where(np.arange(N) < len(FOLDS[0][1]), 1.0, 2.0)
    (row,) = ek.compare_costs(scored(perfect=score), cost_ratio=3)
    assert row.saving == close(0.5)


def test_ranges_tile_the_span_and_trivial_classifiers_win_its_ends():
    table = ek.compare_costs(scored(yes_or_no=1.0 * (GOOD > 1)), cost_ratio=(1e-4, 1e4))
    assert (table[0].start, table[-1].stop) == close((1e-4, 1e4))
    assert all(left.stop == right.start for left, right in pairwise(table))
    assert (table[0].model, table[-1].model) == ("always False", "always True")
    assert table[-1].threshold is None
    assert all(row.low > 0 for row in table if row.resolved)


def test_prevalence_acts_as_a_cost_ratio():
    ev = scored(good=GOOD)
    shifted, plain = (
        ek.compare_costs(ev, cost_ratio=1, prevalence=0.5),
        ek.compare_costs(ev, cost_ratio=3),
    )
    assert (shifted[0].saving, shifted[0].threshold) == close((plain[0].saving, plain[0].threshold))


def test_twins_are_never_resolved_and_a_model_without_scores_competes():
    assert not any(
        row.resolved for row in ek.compare_costs(scored(a=GOOD, b=GOOD), cost_ratio=(0.5, 9))
    )
    (row,) = ek.compare_costs(fixed(Y, ms.LeaveOneOut().split(Y), labels=GOOD > 1), cost_ratio=3)
    assert (row.resolved, row.threshold, row.response_method) == (True, None, "predict")
    assert row.saving == close(0.5 - cost(slice(None), 1, 3))


def test_leaking_groups_are_not_tested():
    table = ek.compare_costs(
        scored(options={"groups": np.arange(N) % 7 + np.arange(N) // 90 * 7}, good=GOOD)
    )
    assert {(row.resolved, row.low) for row in table} == {(None, None)}


@pytest.mark.parametrize(
    ("ev", "options", "message"),
    [
        (ek.Evaluation.from_test_set([0, 0, 1], {"a": {"predict": [0, 0, 1]}}), {}, "too few rows"),
        (scored(ms.TimeSeriesSplit(2).split(Y), a=GOOD), {}, "Fewer than two"),
        (scored(a=GOOD), {"cost_ratio": (5, 1)}, "cost_ratio"),
        (scored(a=GOOD), {"prevalence": 20}, "prevalence"),
        (fixed(GOOD, FOLDS, classes=None, a=GOOD), {}, "regressors"),
    ],
)
def test_refuses(ev, options, message):
    with pytest.raises(ValueError, match=message):
        ek.compare_costs(ev, **options)


def test_a_model_that_always_failed_blocks_nothing():
    good = {"decision_function": [GOOD[test] for _, test in FOLDS]}
    both = {"good": good, "broken": {"predict": [None] * 5}}
    ev = ek.Evaluation.from_predictions(Y, FOLDS, both, classes=[False, True])
    assert list(ek.compare_costs(ev)) == list(ek.compare_costs(scored(good=GOOD)))
    assert "broken: the fit failed on 5 of 5" in ek.compare_costs(ev).footer
    for display in (ek.CostCurve, ek.ThresholdDisplay):
        assert display.from_evaluation(ev).name == "good"
    with pytest.raises(ValueError, match="'broken' failed"):
        ek.CostCurve.from_evaluation(ev, difference=("good", "broken"))
    with pytest.raises(ValueError, match="cost_ratio_range"):
        ek.CostCurve.from_evaluation(ev, cost_ratio=(1, 10))


def test_limits_allow_for_having_looked_at_every_ratio():
    ev = scored(good=GOOD, fair=NOISE + 1.5 * Y)
    row = max(ek.compare_costs(ev, cost_ratio=(1, 9)), key=lambda each: each.stop / each.start)
    grid = np.geomspace(1, 9, 101)
    inside = grid[(row.start <= grid) & (grid <= row.stop)]
    (alone,) = ek.compare_costs(ev, cost_ratio=inside[len(inside) // 2])
    assert (alone.runner_up, alone.saving) == ("fair", close(row.saving))
    assert 1.2 < (row.high - row.low) / (alone.high - alone.low) < 2


def test_one_test_set_is_scored_at_thresholds_of_other_rows():
    rng, y = np.random.default_rng(0), np.arange(4000) % 2
    scores = {"good": rng.normal(2 * y), "poor": rng.normal(y)}
    said = {name: {"decision_function": each} for name, each in scores.items()}
    (row,) = ek.compare_costs(ek.Evaluation.from_test_set(y, said), cost_ratio=1)
    assert (row.model, row.resolved) == ("good", True)
    assert row.cost == pytest.approx(stats.norm.cdf(-1), abs=0.015)
    false_alarms, hits, _ = roc_curve(y, scores["good"])
    assert row.cost > (false_alarms + 1 - hits).min() / 2

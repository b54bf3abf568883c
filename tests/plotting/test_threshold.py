import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import KFold, LeaveOneOut

import sklearn_evalkit as ek
from sklearn_evalkit import ThresholdDisplay
from tests.helpers import binary, close, fixed, named

X, y = binary(40)
SCORE, WEIGHT = (X[:, 0] + y).round(1), np.arange(40) % 3
COSTS = {("bad", "good"): 5, ("good", "bad"): 1}
OPTIONS = {"pos_label": "bad", "sample_weight": WEIGHT}
EV = fixed(named(y), KFold(2).split(y), "decision_function", ["good", "bad"], OPTIONS, m=SCORE)


def test_each_threshold_s_metrics():
    for display in (
        ThresholdDisplay.from_predictions(named(y), SCORE, cost_matrix=COSTS, **OPTIONS),
        ThresholdDisplay.from_evaluation(EV, cost_matrix=COSTS),
    ):
        drawn = np.transpose([line.get_ydata() for line in display.line_])
        for threshold, values in zip(display.thresholds, drawn, strict=True):
            flagged = threshold <= SCORE
            scores = metrics.precision_recall_fscore_support(
                y, flagged, average="binary", sample_weight=WEIGHT
            )
            cost = np.average((flagged != y) * np.where(y, 5, 1), weights=WEIGHT)
            assert values == close([*scores[:3], cost])


def test_the_area_under_the_drawn_steps_is_average_precision():
    display = ThresholdDisplay.from_predictions(y, SCORE, kind="pr")
    recall, precision = display.line_.get_data()
    assert display.line_.get_drawstyle() == "steps-pre"
    assert np.diff(recall) @ precision[1:] == close(metrics.average_precision_score(y, SCORE))
    assert display.break_even_point == ek.break_even_point_score(y, SCORE)


def test_pr_curves_are_averaged_over_splits_and_never_pooled():
    display = ThresholdDisplay.from_evaluation(EV, kind="pr")
    assert display.break_even_point == close(EV.scores("break_even_point")["m"].mean())
    assert display.pr_curve[1, 1:].mean() == pytest.approx(
        EV.scores("average_precision")["m"].mean(), abs=0.005
    )
    with pytest.raises(ValueError, match="pooled"):
        ThresholdDisplay.from_evaluation(fixed(y, LeaveOneOut().split(y), m=y), kind="pr")
    with pytest.raises(ValueError, match="no PR curve"):
        ThresholdDisplay.from_evaluation(EV).plot(kind="pr")


def test_the_share_flagged_and_the_cheapest_of_more_thresholds_than_are_drawn():
    rng = np.random.default_rng(0)
    score, weight = rng.random(5000), rng.random(5000)
    truth = rng.random(5000) < score
    display = ThresholdDisplay.from_predictions(
        truth, score, cost_matrix=[[0, 1], [3, 0]], sample_weight=weight, plot_flagged=True
    )
    costs = [np.average(np.where(score >= t, ~truth, 3 * truth), weights=weight) for t in score]
    assert display.least_cost_.get_xydata()[0] == close([score[np.argmin(costs)], min(costs)])
    assert f"at {score[np.argmin(costs)]:.3g}" in display.ax_.get_title()
    thresholds, shares = display.line_[-1].get_data()
    assert len(thresholds) <= 2001
    assert shares == close([np.average(score >= t, weights=weight) for t in thresholds])


def test_flagging_no_row_can_be_cheapest():
    display = ThresholdDisplay.from_predictions([1, 0, 0], [1, 2, 3], cost_matrix=[[0, 1], [1, 0]])
    assert display.least_cost == close([np.inf, 1 / 3])
    assert "flag no row" in display.ax_.get_title()
    with pytest.raises(ValueError, match="plot_flagged"):
        display.plot(kind="pr", plot_flagged=True)

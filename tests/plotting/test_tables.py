"""The displays that draw a Table."""

import numpy as np
import pytest
from sklearn.datasets import make_friedman1
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeRegressor

import sklearn_evalkit as ek
from tests.helpers import binary, close, two_models

X, y = make_friedman1(300, 5, noise=1, random_state=0)
TRUTH = make_friedman1(300, 5, random_state=0)[1]


def test_comparison():
    ev = ek.evaluate(two_models() | {"guess": DummyClassifier()}, *binary(), cv=5)
    display, table = ek.ComparisonDisplay.from_evaluation(ev, "roc_auc"), ek.compare(ev, "roc_auc")
    decided, undecided = (line.get_xdata().tolist() for line in display.line_)
    assert undecided + decided == [row.difference for row in table]
    spans = {tuple(bar.get_segments()[0][:, 0]) for bar in display.ax_.collections}
    assert spans == {(row.low, row.high) for row in table}


def test_critical_difference():
    ranks = [[1, 2, 3], [1, 2.5, 2.5], [1, 2, 3], [1, 2, 3]]
    display = ek.CriticalDifferenceDisplay.from_results(
        ranks, method="nemenyi", greater_is_better=False
    )
    assert [line.get_xdata()[0] for line in display.line_] == [1, 2.125, 2.875]
    assert [bar.get_xdata().tolist() for bar in display.bars_] == [[1, 2.125], [2.125, 2.875]]


def test_bias_falls_and_variance_rises_with_depth():
    display = ek.BiasVarianceDisplay.from_estimator(
        DecisionTreeRegressor(random_state=0),
        X,
        y,
        param_name="max_depth",
        param_range=[1, 3, None],
        truth=TRUTH,
        random_state=0,
    )
    bias, variance, noise, total = (line.get_ydata() for line in display.line_)
    assert (np.diff(bias) < 0).all()
    assert (np.diff(variance) > 0).all()
    assert bias + variance + noise == close(total)


def test_parameter_axes_and_bars():
    along = {"param_name": "alpha", "cv": ek.DisjointHoldOut(2, random_state=0)}
    display = ek.BiasVarianceDisplay.from_estimator(Ridge(), X, y, param_range=[100, 0.01], **along)
    assert (display.ax_.get_xscale(), display.line_[0].get_label()) == ("log", "Bias + noise")
    assert display.line_[0].get_xydata()[0].tolist() == [0.01, display.table[1].bias]
    bars = ek.BiasVarianceDisplay(table=display.table).plot().bars_
    assert [bar.get_width() for bar in bars[1]] == close([row.variance for row in display.table])
    with pytest.raises(ValueError, match="distinct"):
        ek.BiasVarianceDisplay.from_estimator(Ridge(), X, y, param_range=[1, 1], **along)


def caption_of(display):
    return " ".join(display.ax_.texts[-1].get_text().split())


@pytest.mark.filterwarnings("ignore:With 7 data sets", "ignore:The difference is the same")
def test_the_diagram_names_its_test_and_says_when_that_cannot_reject():
    draw, scores = ek.CriticalDifferenceDisplay.from_results, np.tile([4, 3, 2, 1], (7, 1))
    assert "Wilcoxon's test cannot reach 0.05" in caption_of(draw(scores))
    caption = caption_of(draw(scores, method="nemenyi", alpha=0.1))
    assert "Nemenyi's test at the 0.1 level" in caption
    assert "cannot reach" not in caption


def test_a_bar_does_not_cross_a_model_outside_its_group():
    """A always beats B by a little, and the erratic C, which ranks last, is told from neither."""
    erratic = np.where(np.arange(14) % 5, -1, 9)
    scores = {i: {"A": 0.1, "B": 0, "C": score} for i, score in enumerate(erratic)}
    display = ek.CriticalDifferenceDisplay.from_results(scores)
    assert display.table.posthoc.groups == (("A", "C"), ("B", "C"))
    a, b, c = (row.average_rank for row in display.table)
    assert display.bars_[0].get_xdata() == close([a, np.nan, c])
    assert display.bars_[1].get_xdata() == close([b, c])
    assert "C (2.57) [a b]" in [text.get_text() for text in display.ax_.texts]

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

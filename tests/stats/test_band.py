import numpy as np
import pytest
from scipy import stats

from sklearn_evalkit import cost_curve, cost_curve_band
from tests.helpers import close


def test_hard_predictions_give_the_combined_wilson_limits():
    y, predicted = (
        np.repeat([1, 1, 0, 0], [400, 100, 50, 450]),
        np.repeat([1, 0, 1, 0], [400, 100, 50, 450]),
    )
    miss, alarm = (stats.binomtest(k, 500).proportion_ci(method="wilson") for k in (100, 50))
    low, high = cost_curve_band(y, predicted, probability_cost=0.4, random_state=0)
    assert low == close(0.14 - np.hypot(0.4 * (0.2 - miss.low), 0.6 * (0.1 - alarm.low)))
    expected = 0.14 + np.hypot(0.4 * (0.2 - miss.high), 0.6 * (0.1 - alarm.high))
    assert high == pytest.approx(expected, abs=0.002)


def test_each_rate_has_the_doubt_of_its_own_class():
    y, predicted = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [40, 10, 50, 450], axis=1)
    miss = stats.binomtest(10, 50).proportion_ci(method="wilson")
    alarm = stats.binomtest(50, 500).proportion_ci(method="wilson")
    low, _ = cost_curve_band(y, predicted, probability_cost=0.4, random_state=0)
    assert low == close(0.14 - np.hypot(0.4 * (0.2 - miss.low), 0.6 * (0.1 - alarm.low)))


def test_the_band_holds_the_curve_and_allows_for_its_optimism():
    y, x = np.arange(200) % 2, np.linspace(0, 1, 11)
    score = np.random.default_rng(0).normal(size=200) + 2 * y
    low, high = cost_curve_band(y, score, probability_cost=x, random_state=0)
    cost = np.interp(x, *cost_curve(y, score)[:2])
    assert (np.diff([0 * x, low, cost, high, np.minimum(x, 1 - x)], axis=0) >= -1e-12).all()
    low, high = cost_curve_band(y, score, probability_cost=x, confidence_level=1e-9, random_state=0)
    assert low == pytest.approx(cost)
    assert (high - cost).max() > 0.003
    with pytest.raises(ValueError, match="from 0 to 1"):
        cost_curve_band(y, score, probability_cost=5)

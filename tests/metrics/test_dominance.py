import numpy as np
import pytest

from sklearn_evalkit import curve_dominance
from tests.helpers import close

Y = [1, 1, 0, 0]


@pytest.mark.parametrize("curve", ["roc", "pr", "cost"])
def test_enclosing_and_equal_curves(curve):
    better, worse = [4, 3, 2, 1], [4, 2, 3, 1]
    assert curve_dominance(Y, better, worse, curve=curve).winner == "a"
    assert curve_dominance(Y, worse, better, curve=curve).winner == "b"
    same = curve_dominance(Y, worse, np.exp(worse), curve=curve)
    assert (same.winner, len(same.crossings)) == (None, 0)


@pytest.mark.parametrize(("curve", "crossing"), [("roc", 0.4), ("pr", 0.7), ("cost", 8 / 15)])
def test_crossing_found_by_hand(curve, crossing):
    # a passes (0, 0.5) and b passes (4/7, 1): 0.5 + f / 2 = 7 f / 4 at f = 0.4. Their costs are
    # x / 2 and (1 - x) 4 / 7, equal at x = 8 / 15.
    y = [1, 1] + [0] * 7
    found = curve_dominance(y, [1] + [0] * 8, [1] * 6 + [0] * 3, curve=curve)
    assert found.winner is None
    assert found.crossings == close([crossing])

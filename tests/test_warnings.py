"""A warning names the user's line."""

import numpy as np
import pytest
from sklearn.metrics import make_scorer, zero_one_loss

import sklearn_evalkit as ek

Y = np.arange(20) % 2


def record():
    return ek.Evaluation.from_test_set(Y, {"m": {"predict": Y, "predict_proba": 0.2 + Y / 2}})


ERRORS = make_scorer(lambda y, said: zero_one_loss(y, said))
CALLS = {
    "undefined on these rows": lambda: ek.score_interval(Y, 0 * Y, scoring="precision"),
    "only one class": lambda: ek.cost_curve_area(0 * Y, Y),
    "the same every time": lambda: ek.ttest_5x2cv(np.ones(10), np.zeros(10)),
    "the worst model looks best": lambda: ek.summarize(record(), ERRORS),
    "groups parameter": lambda: ek.Bootstrap().split(Y, Y, Y),
}


@pytest.mark.parametrize("message", CALLS)
def test_a_warning_names_the_line_that_asked(message):
    with pytest.warns(UserWarning, match=message) as caught:
        CALLS[message]()
    line = __file__, CALLS[message].__code__.co_firstlineno
    assert {(each.filename, each.lineno) for each in caught} == {line}

"""A cost that is a function of X reads the user's own X."""

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import sklearn_evalkit as ek
from tests.helpers import close

FEATURES, Y = make_classification(150, 4, random_state=0)
X = np.c_[np.random.default_rng(0).gamma(2, 5, 150) + 1, FEATURES]
COSTS = {(1, 0): lambda X: X[:, 0], (0, 1): 2}
SCORER = ek.make_cost_scorer(COSTS)


def test_a_search_after_a_scaler_is_refused():
    search = ek.RaceSearchCV(
        LogisticRegression(), {"tol": [1e-3, 1e-4]}, scoring=SCORER, error_score="raise"
    )
    with pytest.raises(ValueError, match="Wrap the whole pipeline"):
        make_pipeline(StandardScaler(), search).fit(X, Y)


@pytest.mark.filterwarnings("ignore:Under these costs")
@pytest.mark.parametrize("decides", [False, True])
def test_a_step_that_writes_into_x(decides):
    models = [make_pipeline(MinMaxScaler(copy=c), LogisticRegression()) for c in (True, False)]
    models = [ek.MinimumCostClassifier(each, COSTS) if decides else each for each in models]
    copied, in_place = (cross_val_score(m, X.copy(), Y, scoring=SCORER, cv=3) for m in models)
    assert in_place == close(copied)


def test_each_function_that_has_x_takes_a_registered_cost():
    ek.register_scorer("neg_cost_of_x", SCORER)
    ev, by_row = (
        ek.evaluate(LogisticRegression(), X, Y, cv=3),
        ek.make_cost_scorer(COSTS | {(1, 0): X[:, 0]}),
    )
    options = {"cv": 3, "random_state": 0}
    for ask in (
        lambda s: ek.feature_importance(LogisticRegression(), X, Y, s, features=[1], **options),
        lambda s: ek.learning_gain(LogisticRegression(), X, Y, s, **options),
        lambda s: ek.weak_segments(ev, X, loss=s),
    ):
        assert list(ask("neg_cost_of_x")) == list(ask(by_row))


def test_stacking_gains_its_probabilities_with_its_fit():
    stack = StackingClassifier([("linear", LogisticRegression())])
    assert (
        ek.MinimumCostClassifier(stack).fit(X, Y).predict(X) == stack.fit(X, Y).predict(X)
    ).all()

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from sklearn_evalkit import MinimumCostClassifier, evaluate
from tests.helpers import binary, multiclass, named


@parametrize_with_checks([MinimumCostClassifier(LogisticRegression(tol=1e-10, max_iter=2000))])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_two_classes_cut_at_the_cost_ratio():
    X, y = binary()
    costs = {("bad", "good"): 4, ("good", "bad"): 1}
    model = MinimumCostClassifier(LogisticRegression(), costs).fit(X, named(y))
    expected = LogisticRegression().fit(X, y).predict_proba(X)[:, 1] > 1 / 5
    assert np.array_equal(model.predict(X) == "bad", expected)


def test_many_classes_take_the_least_expected_cost():
    X, y = multiclass()
    costs, order = np.array([[0, 1, 9], [4, 0, 1], [2, 6, -1]]), [2, 0, 1]
    model = MinimumCostClassifier(LogisticRegression(), costs[np.ix_(order, order)], labels=order)
    model.fit(pd.DataFrame(X, columns=list("abcdef")), y)
    proba = LogisticRegression().fit(X, y).predict_proba(X)
    expected = [min(range(3), key=lambda c, p=p: p @ costs[:, c]) for p in proba]
    assert model.predict(pd.DataFrame(X, columns=model.feature_names_in_)).tolist() == expected


def test_weights_are_routed():
    X, y = binary()
    weight, rows = 1 + 9 * y, np.arange(len(y))
    with config_context(enable_metadata_routing=True):
        model = MinimumCostClassifier(LogisticRegression().set_fit_request(sample_weight=True))
        options = {"cv": [(rows, rows)], "return_estimator": True}
        model.set_score_request(sample_weight=False)
        (fitted,) = cross_validate(model, X, y, params={"sample_weight": weight}, **options)[
            "estimator"
        ]
    np.testing.assert_allclose(
        fitted.estimator_.coef_, LogisticRegression().fit(X, y, weight).coef_
    )


def test_needs_probabilities_and_matching_costs():
    X, y = binary()
    with pytest.raises(TypeError, match="predict_proba"):
        MinimumCostClassifier(LinearSVC()).fit(X, y)
    with pytest.raises(ValueError, match="labels="):
        MinimumCostClassifier(LogisticRegression(), [[0, 1], [7, 0]]).fit(X, y + 1)


def loans():
    X, y = binary()
    return pd.DataFrame({"risk": X[:, 0], "amount": 1000 * np.exp(X[:, 1] / 2)}), named(y)


BY_AMOUNT = {("bad", "good"): lambda X: 0.6 * X["amount"], ("good", "bad"): 400}


def test_scaled_amounts_do_not_pass_for_real_ones():
    def as_last_step(scaler):
        last = MinimumCostClassifier(LogisticRegression(), BY_AMOUNT)
        return make_pipeline(scaler.set_output(transform="pandas"), last)

    with pytest.raises(ValueError, match=r"\('bad', 'good'\) costs less.*Wrap the whole pipeline"):
        as_last_step(StandardScaler()).fit(*loans())
    with pytest.warns(UserWarning, match="same decision.*Wrap the whole pipeline"):
        as_last_step(MinMaxScaler()).fit(*loans())
    around = MinimumCostClassifier(make_pipeline(MinMaxScaler(), LogisticRegression()), BY_AMOUNT)
    with warnings.catch_warnings(action="error"):
        assert set(around.fit(*loans()).predict(loans()[0])) == {"bad", "good"}
    with pytest.raises(ValueError, match="costs less"):
        around.predict(-loans()[0])


@pytest.mark.parametrize("gains", [[[0, -1], [-5, 0]], [[3, 1], [5, 0]]])
def test_an_error_that_always_pays_is_refused(gains):
    X, y = binary()
    with pytest.raises(ValueError, match=r"\(0, 1\) costs less than the right decision"):
        MinimumCostClassifier(LogisticRegression(), gains).fit(X, y)
    with pytest.raises(ValueError, match="costs, not gains"):
        evaluate(LogisticRegression(), X, y, cv=2).decide(cost_matrix=gains)


def test_a_fee_may_exceed_a_small_loss():
    X, y = loans()
    model = MinimumCostClassifier(LogisticRegression(), BY_AMOUNT | {("bad", "bad"): 400}).fit(X, y)
    assert set(model.predict(X[0.6 * X["amount"] < 400])) == {"good"}

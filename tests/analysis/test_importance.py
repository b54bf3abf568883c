import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.feature_extraction import DictVectorizer
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold, LeaveOneGroupOut, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBClassifier

import sklearn_evalkit as ek

N, MSE = 400, "neg_mean_squared_error"
rng = np.random.default_rng(0)
X = rng.standard_normal((N, 3))
Y = X @ [2, 1, 0] + rng.standard_normal(N)
FITTED = LinearRegression().fit(X, Y)


def prefit(model=FITTED, X=X, y=Y, scoring=MSE, **options):
    return ek.feature_importance(model, X, y, scoring, cv="prefit", random_state=0, **options)


def test_it_agrees_with_scikit_learn():
    table = prefit(n_repeats=100)
    theirs = permutation_importance(FITTED, X, Y, scoring=MSE, n_repeats=100, random_state=0)
    assert [row.importance for row in table] == pytest.approx(theirs.importances_mean, 0.03, 0.002)
    assert [(row.feature, row.matters) for row in table] == [(0, True), (1, True), (2, False)]
    assert "these fitted models only" in table.footer


def test_more_shuffles_are_not_more_rows():
    few, many = (prefit(n_repeats=n)[0] for n in (2, 50))
    assert many.high - many.low == pytest.approx(few.high - few.low, rel=0.01)


def test_drop_is_a_fit_without_the_column():
    table = ek.feature_importance(LinearRegression(), X, Y, MSE, method="drop", cv=5)
    whole, without = (cross_val_score(FITTED, x, Y, scoring=MSE).mean() for x in (X, X[:, 1:]))
    assert table[0].importance == pytest.approx(whole - without)
    assert "each learner's" in table.footer


def test_drop_says_its_fits_beforehand():
    with pytest.raises(UserWarning, match="120 fits"), warnings.catch_warnings(action="error"):
        ek.feature_importance(LinearRegression(fit_intercept="broken"), X, Y, MSE, method="drop")


def test_permute_fits_once_a_split():
    fits = []

    class Counted(LinearRegression):
        def fit(self, X, y):
            fits.append(len(y))
            return super().fit(X, y)

    ek.feature_importance(Counted(), X, Y, MSE, cv=4)
    assert fits == [300] * 4


@pytest.mark.parametrize(
    "container", [pd.DataFrame, pl.DataFrame, sparse.csc_matrix, np.ndarray.tolist]
)
def test_any_container(container):
    held = container(X)
    table = prefit(LinearRegression().fit(held, Y), held)
    assert [row.importance for row in table] == pytest.approx(
        [r.importance for r in prefit()], 1e-3
    )


@pytest.mark.parametrize("method", ["permute", "drop"])
def test_a_pipeline_gets_its_columns_by_name_and_type(method):
    job = pd.Categorical(np.where(X[:, 0] > 0, "cook", "clerk"))
    frame = pd.DataFrame({"job": job, "noise": X[:, 2]}, index=np.arange(N) % 7)
    before = frame.copy()
    encoder = OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_include="category")
    model = make_pipeline(
        make_column_transformer(encoder, ("passthrough", ["noise"])), LogisticRegression()
    )
    y = np.where(Y > 0, "bad", "good")
    cost = ek.make_cost_scorer({("bad", "good"): 100 + np.arange(N), ("good", "bad"): 300})
    table = ek.feature_importance(model, frame, y, cost, method=method, cv=10, random_state=0)
    assert [(row.feature, row.matters) for row in table] == [("job", True), ("noise", False)]
    pd.testing.assert_frame_equal(frame, before)


def test_correlated_columns_are_named_and_can_move_together():
    frame = pd.DataFrame({"a": X[:, 0], "copy": X[:, 0] + X[:, 2] / 10, "b": X[:, 1]})
    options = {"method": "drop", "cv": 5}
    apart = ek.feature_importance(LinearRegression(), frame, Y, MSE, **options)
    together = ek.feature_importance(FITTED, frame, Y, MSE, features="correlated", **options)
    assert "a with copy" in apart.footer
    assert [row.feature for row in apart if row.matters] == ["b"]
    assert [row.feature for row in together if row.matters] == ["a + copy", "b"]


def test_a_column_of_the_group_is_shuffled_among_groups():
    groups, seen = np.arange(N) // 20, []
    rows = np.column_stack([X[20 * groups, 0], X[:, 1]])

    class Watched(LinearRegression):
        def predict(self, X):
            seen.append(np.ptp(X[:, 0]))
            return super().predict(X)

    options = {"groups": groups, "cv": LeaveOneGroupOut(), "features": [0], "random_state": 0}
    (row,) = ek.feature_importance(Watched(), rows, rows[:, 0] + X[:, 2] / 10, MSE, **options)
    assert row.importance == pytest.approx(2 * rows[:, 0].var(), rel=0.3)
    assert not any(seen)


def test_a_column_that_is_never_used_has_no_importance():
    row = prefit(DecisionTreeRegressor(max_depth=1).fit(X, Y))[-1]
    assert (row.importance, row.low, row.high, row.matters) == (0, 0, 0, False)


def test_training_runs():
    runs = [LinearRegression().fit(X[rows], Y[rows]) for rows, _ in KFold(3).split(X)]
    assert [row.matters for row in prefit(runs)] == [True, True, False]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "drop"}, "must fit"),
        ({"features": ["age"]}, "not one column"),
        ({"features": [True, False, True]}, "not one column"),
        ({"features": []}, "no column"),
        ({"model": {"a": FITTED, "b": FITTED}}, "one model"),
    ],
)
def test_refuses(options, message):
    with pytest.raises(ValueError, match=message):
        prefit(**options)


def test_drop_does_not_depend_on_the_first_row():
    wild = X.copy()
    wild[0, 2] = 40
    table = ek.feature_importance(SVC(), wild, Y > 0, "accuracy", method="drop", cv=5)
    assert (table[-1].feature, table[-1].matters) == (2, False)


def test_weights_are_as_repeated_rows():
    weight = np.where(np.abs(X[:, 0]) < 1, 20, 1)
    repeated = prefit(X=X.repeat(weight, axis=0), y=Y.repeat(weight))[0].importance
    assert prefit(sample_weight=weight, n_repeats=20)[0].importance == pytest.approx(repeated, 0.1)


def test_flags_and_columns_with_gaps_are_correlated_too():
    gaps = np.where(np.arange(N) % 3, np.nan, X[:, 1])
    frame = pd.DataFrame({"p": X[:, 0] > 0, "q": X[:, 0] < 0, "r": gaps, "s": X[:, 1]})
    table = prefit(DecisionTreeRegressor().fit(frame, Y), frame, features="correlated")
    assert {row.feature for row in table} == {"p + q", "r + s"}


def test_a_cost_that_is_a_function_of_x_stays_with_its_row():
    def amount(X):
        return 1 + np.abs(X[:, 1])

    labels, model = Y > 0, LogisticRegression().fit(X, Y > 0)
    of_function, of_values = (
        prefit(model, X, labels, ek.make_cost_scorer({(True, False): cost, (False, True): 1}))
        for cost in (amount, amount(X))
    )
    assert list(of_function) == list(of_values)


def test_stored_zeros_stay_stored():
    """XGBoost reads an absent entry as missing, and a stored 0 as a value."""
    rng = np.random.default_rng(0)
    late = rng.integers(2, size=120)
    X = DictVectorizer().fit_transform({"late": each, "noise": rng.normal()} for each in late)
    model = XGBClassifier(n_estimators=3, n_jobs=1)
    assert ek.feature_importance(model, X, late, "accuracy", features=[1], cv=2)[0].importance == 0


def test_a_column_of_unequal_groups_keeps_its_spread():
    rng, sizes = np.random.default_rng(0), np.repeat([2, 60], [40, 20])
    groups = np.repeat(np.arange(60), sizes)
    X = np.log(sizes)[groups, None]
    y = X[:, 0] + 0.1 * rng.normal(size=len(X))
    options = {"cv": "prefit", "groups": groups, "n_repeats": 100, "random_state": 0}
    (row,) = ek.feature_importance(
        LinearRegression().fit(X, y), X, y, "neg_mean_squared_error", **options
    )
    assert row.importance == pytest.approx(2 * X.var(), rel=0.25)


def test_params_and_a_column_of_lists():
    x = np.random.default_rng(0).normal(size=100)
    X, is_first = pd.DataFrame({"x": x, "tags": [["a"], ["a", "b"]] * 50}), np.arange(100) % 2
    model = make_pipeline(make_column_transformer(("passthrough", ["x"])), LinearRegression())
    params = {"linearregression__sample_weight": is_first}
    table = ek.feature_importance(
        model,
        X,
        x * is_first,
        "neg_mean_squared_error",
        sample_weight=is_first,
        params=params,
        cv=2,
        random_state=0,
    )
    assert [row.importance for row in table] == pytest.approx([2 * x[1::2].var(), 0], rel=0.25)

import numpy as np
import pytest
from sklearn import metrics
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeRegressor

from sklearn_evalkit import empirical_risk, pointwise_loss, structural_risk
from tests.helpers import binary, close, multiclass, regression


def test_risks_agree_with_scikit_learn():
    X, y = binary()
    p = LogisticRegression().fit(X, y).predict_proba(X)
    for loss, metric, predicted in (
        ("zero_one", metrics.zero_one_loss, p.argmax(axis=1)),
        ("squared", metrics.mean_squared_error, p[:, 1]),
        ("absolute", metrics.mean_absolute_error, p[:, 1]),
        ("log", metrics.log_loss, p),
        ("brier", metrics.brier_score_loss, p[:, 1]),
    ):
        assert empirical_risk(y, predicted, loss=loss) == close(metric(y, predicted))


def test_columns_follow_labels_and_pos_label():
    proba = [[0.5, 0.3, 0.2]]
    assert pointwise_loss(["c"], proba, loss="brier", labels=["c", "a", "b"]) == close([0.38])
    assert pointwise_loss(["a", "b"], [0.9, 0.3], loss="brier", pos_label="a") == close(
        [0.01, 0.09]
    )
    assert pointwise_loss([0, 0], [0.1, 1], loss="log") == close([-np.log(0.9), 52 * np.log(2)])
    assert pointwise_loss(np.uint8([1]), np.uint8([200]), loss="squared") == [199**2]


@pytest.mark.parametrize(
    ("y", "proba", "message"),
    [
        (["a", "a"], [0.1, 0.2], "labels="),
        ([0, 1], [0.1, 1.2], "outside"),
        ([0, 1], [[0.1, 0.2], [0.5, 0.5]], "sum to 1"),
        ([0, 1, 2], [0.1, 0.2, 0.3], "3 classes"),
    ],
)
def test_bad_probabilities(y, proba, message):
    with pytest.raises(ValueError, match=message):
        pointwise_loss(y, proba, loss="log")


def test_ridge_minimises_its_structural_risk():
    X, y = regression()
    risks = [
        structural_risk(
            Ridge(a).fit(X, y), X, y, loss="squared", complexity="l2", alpha=20 / len(y)
        )
        for a in (18, 20, 22)
    ]
    assert np.argmin(risks) == 1


def test_complexities():
    X, y = np.eye(4)[:, :3], np.array([3.0, -1, 1, 1])
    line = GridSearchCV(make_pipeline(LinearRegression()), {}, cv=2).fit(X, y)
    line.best_estimator_[-1].coef_ = np.array([2.0, -2, 0])

    def size(model, complexity):
        risks = [
            structural_risk(model, X, y, loss="squared", complexity=complexity, alpha=a)
            for a in (0, 1)
        ]
        return risks[1] - risks[0]

    assert [size(line, kind) for kind in ("l0", "l1", "l2", lambda _: 7)] == close([2, 4, 8, 7])
    assert size(DecisionTreeRegressor().fit(X, y), "n_leaves") == close(3)
    assert size(
        GradientBoostingRegressor(n_estimators=5, max_depth=1).fit(X, y), "n_leaves"
    ) == close(10)
    with pytest.raises(ValueError, match="does not apply"):
        size(line, "n_leaves")


def test_probability_losses_use_the_model_s_classes():
    X, y = multiclass()
    model, options = LogisticRegression().fit(X, y), {"loss": "log", "complexity": "l0", "alpha": 0}
    expected = -np.log(model.predict_proba(X[y == 2])[:, 2]).mean()
    assert structural_risk(model, X[y == 2], y[y == 2], **options) == close(expected)
    with pytest.raises(ValueError, match="predict_proba"):
        structural_risk(LinearSVC().fit(X, y), X, y, **options)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("complexity", ["l0", "l1", "l2"])
def test_sparse_coefficients(complexity, n_classes):
    """With three classes they are square, where a product of matrices would not even fail."""
    X, y = np.random.default_rng(0).normal(size=(30, 3)), np.arange(30) % n_classes
    options = {"loss": "zero_one", "complexity": complexity, "alpha": 1}
    model = LogisticRegression().fit(X, y)
    size = (np.abs(model.coef_) ** int(complexity[1])).sum()
    expected = 1 - model.score(X, y) + size
    assert structural_risk(model.sparsify(), X, y, **options) == close(expected)

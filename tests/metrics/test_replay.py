"""A user's own function, called on stored predictions."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.metrics import make_scorer
from sklearn.model_selection import KFold

from sklearn_evalkit.metrics._kernels import Batch, Scoring
from tests.helpers import close, fixed

Y, PREDICTED = np.array([0, 1, 1, 0, 1, 0, 1, 1]), np.array([0, 1, 0, 1, 1, 0, 1, 0])
WEIGHT = np.arange(1.0, 9)


def kernel_of(function, n_classes=2, **options):
    scoring = Scoring.of(make_scorer(function, **options))
    return scoring.metric(Y, np.arange(n_classes), None, "").kernel


def test_a_resample_repeats_rows_within_each_test_set():
    def precision(y, predicted):
        return int(y @ predicted) / int(predicted.sum())

    cells = kernel_of(precision).cells(Batch(Y, "predict", PREDICTED, None, np.array([4, 4])))
    counts = np.array([[1, 3, 0, 1, 0, 0, 0, 0], [2, 0, 1, 0, 1, 1, 2, 0]], dtype=float)
    assert cells.score(counts) == close(np.array([[3 / 4, np.nan], [np.nan, 1]]))


def test_a_function_that_writes_to_its_input_spoils_nothing():
    def errors(y, predicted):
        y -= predicted
        return np.abs(y).sum()

    kernel = kernel_of(errors, greater_is_better=False)
    batch = Batch.single(Y, "predict", PREDICTED, None)
    assert kernel.cells(batch).score(np.ones((2, 8))).tolist() == [[3], [3]]
    assert kernel.measure(batch).values.tolist() == [3]


@pytest.mark.parametrize(
    "function",
    [
        lambda y, p, **kw: metrics.accuracy_score(y, p, **kw),
        lambda *arrays, **options: metrics.accuracy_score(*arrays, **options),
    ],
)
def test_any_keyword_takes_the_weights(function):
    ev = fixed(Y, KFold(2).split(Y), options={"sample_weight": WEIGHT}, m=PREDICTED)
    assert ev.scores(make_scorer(function))["m"] == close([3 / 10, 18 / 26])


@pytest.mark.parametrize("result", [np.ones(2), (1, 2), {"a": 1}, None])
def test_a_score_is_one_number(result):
    ev = fixed([0, 0, 0, 1], [([3], [0, 1, 2])], m=[0, 0, 1, 1])
    with pytest.raises(TypeError, match="a score is one number"):
        ev.scores(make_scorer(lambda y, p: result))


@pytest.mark.parametrize(
    ("function", "n_classes", "expected"),
    [
        (lambda y, p: np.mean(y == p), 2, False),
        (metrics.cohen_kappa_score, 2, False),
        (lambda y, p: metrics.balanced_accuracy_score(y, p), 5, False),
        (lambda y, p: metrics.recall_score(y, p), 2, True),
        (lambda y, p: metrics.f1_score(y, p), 2, True),
        (lambda y, p: np.mean(p[y == 3] == 3), 4, True),
        (lambda y, p: np.mean((y == p) * WEIGHT), 2, True),  # fails on other rows
    ],
)
def test_follows_one_class(function, n_classes, expected):
    assert kernel_of(function, n_classes).follows_one_class is expected

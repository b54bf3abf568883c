from functools import partial
from itertools import pairwise

import numpy as np
import pytest
from sklearn import model_selection as ms
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import load_iris
from sklearn.dummy import DummyRegressor
from sklearn.exceptions import FitFailedWarning
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

import sklearn_evalkit as ek
from tests.helpers import binary, close

N = 120
ROWS, Y = np.arange(N)[:, None], 1 * (np.arange(N) < 12)


def training_sets(**options):
    """By size and split."""
    seen = []

    class Spy(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            seen.append(X[:, 0])
            return self

        def predict(self, X):
            return np.zeros(len(X), dtype=int)

    table = ek.learning_gain(Spy(), ROWS, Y, "accuracy", **options)
    n_splits = len(seen) // len(table)
    sets = [seen[i : i + n_splits] for i in range(0, len(seen), n_splits)]
    for smaller, larger in pairwise(sets):
        assert all(set(a) < set(b) for a, b in zip(smaller, larger, strict=True))
    assert [row.train_size for row in table] == [round(np.mean([*map(len, each)])) for each in sets]
    return sets


def test_sets_are_nested_and_stratified():
    for of_size, size in zip(training_sets(cv=3), (10, 20, 40, 80), strict=True):
        assert [(len(rows), Y[rows].sum()) for rows in of_size] == [(size, size // 10)] * 3


def test_groups_are_whole_and_keep_the_rare_class():
    groups = np.arange(N) // 4
    for of_size in training_sets(cv=ms.GroupKFold(3), groups=groups):
        for rows in of_size:
            assert set(np.bincount(groups[rows])) <= {0, 4}
            assert set(Y[rows]) == {0, 1}


@pytest.mark.parametrize("newest_first", [False, True])
def test_in_time_they_are_the_latest_rows(newest_first):
    place = np.arange(N)[::-1] if newest_first else np.arange(N)
    cv = [(place[a], place[b]) for a, b in ms.TimeSeriesSplit(2).split(ROWS)]
    smallest = training_sets(cv=cv, train_sizes=[5, 30])[0]
    assert [set(rows) for rows in smallest] == [set(place[35:40]), set(place[75:80])]


def test_scores_and_gains_by_hand():
    y = np.arange(N) * 1.0
    options = {"cv": ms.TimeSeriesSplit(5, test_size=10), "train_sizes": [10, 30]}
    small, large = ek.learning_gain(DummyRegressor(), ROWS, y, "neg_mean_absolute_error", **options)
    assert (small.estimate, large.estimate, small.gain, large.gain) == (-10, -20, None, close(-10))


def test_iris_as_shipped_has_a_score_at_every_size():
    X, y = load_iris(return_X_y=True)
    table = ek.learning_gain({"m": LogisticRegression(max_iter=500)}, X, y, "neg_log_loss", cv=3)
    assert all(np.isfinite([row.estimate, row.low, row.high]).all() for row in table)
    assert all(row.gain_low < row.gain < row.gain_high for row in table[1:])
    full = ms.cross_val_score(LogisticRegression(max_iter=500), X, y, scoring="neg_log_loss", cv=3)
    assert table[-1].estimate == close(full.mean())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"train_sizes": [0.5, 2.0]}, "train_sizes"),
        ({"train_sizes": [10, 500]}, "up to 80"),
        ({"train_sizes": [1.0]}, "two or more"),
        ({"cv": "prefit"}, "must fit"),
    ],
)
def test_refuses(options, message):
    with pytest.raises(ValueError, match=message):
        ek.learning_gain(LogisticRegression(), ROWS, Y, "accuracy", **options)


def test_a_size_that_is_too_small_for_the_model_spoils_only_itself():
    with pytest.warns(FitFailedWarning, match="On 10 rows"):
        table = ek.learning_gain(KNeighborsClassifier(15), ROWS, Y, "accuracy", cv=3)
    assert [(row.estimate is None, row.gain is None) for row in table[:3]] == [
        (True, True),
        (False, True),
        (False, False),
    ]
    with pytest.raises(ValueError, match="Every fit failed"), pytest.warns(FitFailedWarning):
        ek.learning_gain(KNeighborsClassifier(500), ROWS, Y, "accuracy", cv=3)


@pytest.mark.filterwarnings("ignore:The model .* fitted beforehand")
def test_a_frozen_part_can_be_trusted():
    X, y = binary()
    frozen = FrozenEstimator(GaussianNB().fit(*binary(seed=1)))
    ask = partial(ek.learning_gain, frozen, X, y, "accuracy", cv=3, train_sizes=[0.5, 1.0])
    assert "trust_frozen" in ask().footer
    assert (ask()[0].low is None, ask(trust_frozen=True)[0].low is None) == (True, False)

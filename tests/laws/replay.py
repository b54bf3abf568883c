"""Estimators that repeat what a case's models said, for the questions that make their own fits."""

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from tests.laws.cases import ONE_TEST_SET


class Replay(BaseEstimator):
    """Both columns of X hold the row's number. It is model a while they agree, and else b."""

    def __init__(self, case, splits):
        self.case, self.splits = case, splits

    def __sklearn_clone__(self):
        return type(self)(self.case, self.splits)

    def fit(self, X, y, run=0):
        is_mine = [np.array_equal(train, X[:, 0]) for train, _ in self.splits]
        self.fit_ = is_mine.index(True) if any(is_mine) else run
        # A constant column still agrees with one row, which may be a whole test set.
        self.is_intact_ = np.array_equal(*X.T)
        return self

    def _said(self, method, X):
        name = "a" if self.is_intact_ and np.array_equal(*X.T) else "b"
        return self.case.said[name][method][self.fit_, X[:, 0].astype(int)]


class ReplayRegressor(RegressorMixin, Replay):
    def predict(self, X):
        return self._said("predict", X)


class ReplayClassifier(ClassifierMixin, Replay):
    @property
    def _labels(self):
        return np.array(self.case.labels[: self.case.n_classes])

    def fit(self, X, y, run=0):
        self.classes_ = np.sort(self._labels)
        return super().fit(X, y, run)

    def predict(self, X):
        return self._labels[self._said("predict", X)]

    def predict_proba(self, X):
        return self._said("predict_proba", X)[:, self._labels.argsort()]


def replayed(case):
    """The arguments under which the importance of column 1 is a minus b."""
    X = np.arange(len(case.y))[:, None].repeat(2, axis=1)
    y = np.array(case.labels)[case.y] if case.n_classes else case.y
    kind, splits = ReplayClassifier if case.n_classes else ReplayRegressor, case.splits
    options = {"estimator": kind(case, splits), "cv": splits, "method": "drop"}
    if case.design == ONE_TEST_SET:
        runs = [kind(case, []).fit(X, y, run) for run in range(len(case.said["a"]["predict"]))]
        options = {"estimator": runs, "cv": "prefit", "n_repeats": 2, "random_state": 0}
    if case.n_classes == 2:
        options["pos_label"] = case.labels[1]
    about_rows = {"groups": case.groups, "time": case.time, "sample_weight": case.weight}
    return {"X": X, "y": y, "features": [1]} | options | about_rows

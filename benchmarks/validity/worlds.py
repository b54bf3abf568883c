"""Populations whose truth is known, and learners cheap enough to fit a million times.

Each row is seen through three views of its features. Views "a" and "b" are exchangeable, so a
learner is exactly as good on one as on the other. View "weaker" carries less signal.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.signal import lfilter
from scipy.spatial.distance import cdist
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

VIEWS = ("a", "b", "weaker")
GROUP_SIZE = 6
PREVALENCE = {"balanced": 0.5, "30% positives": 0.3, "25% positives": 0.25, "15% positives": 0.15}
AUTOCORRELATION = 0.7


@dataclass(frozen=True)
class World:
    #: A key of PREVALENCE, "regression", or "t(5) noise" for a regression with heavy tails.
    task: str
    #: d' between the classes, or the regression's signal over its noise.
    signal: float
    #: "rows" are independent; "groups" share half their noise; "time" is autocorrelated.
    dependence: str = "rows"
    n_features: int = 4
    #: The share of a classification view's noise variance that the other views have too.
    overlap: float = 0.5

    @property
    def classify(self):
        return self.task in PREVALENCE

    def _noise(self, rng, n, *shape):
        noise = rng.standard_normal((n, *shape))
        if self.dependence == "groups":
            of_group = rng.standard_normal((n, *shape))[np.arange(n) // GROUP_SIZE]
            return (noise + of_group) / np.sqrt(2)
        if self.dependence == "time":
            noise[1:] *= np.sqrt(1 - AUTOCORRELATION**2)
            return lfilter([1], [1, -AUTOCORRELATION], noise, axis=0)
        return noise

    def draw(self, rng, n):
        """The target, and the features of each view."""
        shared = self._noise(rng, n, self.n_features)
        own = {view: self._noise(rng, n, self.n_features) for view in VIEWS}
        slope = self.signal / np.sqrt(self.n_features)
        if not self.classify:
            heavy = self.task == "t(5) noise"
            noise = rng.standard_t(5, n) * np.sqrt(0.6) if heavy else self._noise(rng, n)
            blur = {"a": 0.5, "b": 0.5, "weaker": 0.85}
            return slope * shared.sum(axis=1) + noise, {v: shared + blur[v] * own[v] for v in VIEWS}
        y = np.zeros(n, dtype=int)
        while min(y.sum(), n - y.sum()) < 4:  # with fewer, nobody would fit a model
            y = (rng.random(n) < PREVALENCE[self.task]).astype(int)
        common, apart = np.sqrt(self.overlap) * shared, np.sqrt(1 - self.overlap)
        strength = {"a": 1, "b": 1, "weaker": 0.6}
        return y, {v: strength[v] * slope * y[:, None] + common + apart * own[v] for v in VIEWS}


def linear(X, y, X_new, classify):
    """Least squares, or the log-odds of linear discriminant analysis."""
    if not classify:
        centre = X.mean(axis=0)
        centred = X - centre
        return (X_new - centre) @ np.linalg.solve(centred.T @ centred, centred.T @ y) + y.mean()
    n, positives = len(y), y.sum()
    if positives in (0, n):
        return np.full(len(X_new), 2.0 * y[0] - 1)
    high, low = y @ X / positives, (1 - y) @ X / (n - positives)
    gap = high - low
    centred = X - low - y[:, None] * gap
    direction = np.linalg.solve(centred.T @ centred / (n - 2), gap)
    return (X_new - (high + low) / 2) @ direction + np.log(positives / (n - positives))


def nearest_neighbour(X, y, X_new, classify):
    return y[cdist(X_new, X, "sqeuclidean").argmin(axis=1)] - 0.5 * classify


def neighbours(count, X, y, X_new, classify):
    nearest = cdist(X_new, X, "sqeuclidean").argpartition(count, axis=1)[:, :count]
    return y[nearest].mean(axis=1) - 0.5 * classify


def tree(X, y, X_new, classify):
    model = (DecisionTreeClassifier if classify else DecisionTreeRegressor)(random_state=0)
    X, X_new = X.astype(np.float32), X_new.astype(np.float32)
    model.fit(X, y, check_input=False)
    return model.predict(X_new, check_input=False) - 0.5 * classify


#: Each returns values, or scores that predict the positive class where they are above 0.
LEARNERS = {
    "linear": linear,
    "1-NN": nearest_neighbour,
    "5-NN": partial(neighbours, 5),
    "25-NN": partial(neighbours, 25),
    "tree": tree,
}


def true_scores(y, output, classify):
    """Each metric by its definition, with no help from the package."""
    if not classify:
        error = np.mean((y - output) ** 2)
        return {"neg_mean_squared_error": -error, "r2": 1 - error / y.var()}
    flagged, negatives = output > 0, np.sort(output[y == 0])
    hits = np.sum(flagged & (y == 1))
    beaten = sum(np.searchsorted(negatives, output[y == 1], side) for side in ("left", "right"))
    return {
        "accuracy": np.mean(flagged == y),
        "roc_auc": beaten.mean() / (2 * len(negatives)),
        "f1": 2 * hits / (y.sum() + flagged.sum()),
        "precision": hits / max(flagged.sum(), 1),
        "recall": hits / y.sum(),
    }

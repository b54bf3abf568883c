"""Different learners on the same features. Each returns values, or probabilities of two classes."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.tree import DecisionTreeRegressor

_NEIGHBOURS, _TREES = 11, 5


def _ridge(X, y, X_new, penalty):
    centre = X.mean(axis=0)
    centred = X - centre
    gram = centred.T @ centred + penalty * np.eye(X.shape[1])
    return (X_new - centre) @ np.linalg.solve(gram, centred.T @ y) + y.mean()


def linear(X, y, X_new, classify):
    """Least squares, or linear discriminant analysis."""
    if not classify:
        return _ridge(X, y, X_new, 0.1)
    high, low = X[y == 1].mean(axis=0), X[y == 0].mean(axis=0)
    centred = X - np.where(y[:, None], high, low)
    covariance = centred.T @ centred / len(y) + 0.01 * np.eye(X.shape[1])
    direction = np.linalg.solve(covariance, high - low)
    return expit((X_new - (high + low) / 2) @ direction + np.log(y.mean() / (1 - y.mean())))


def ridge(X, y, X_new, classify):
    """On the features and all their products."""
    first, second = np.triu_indices(X.shape[1])
    X, X_new = (np.hstack([Z, np.tanh(Z[:, first] * Z[:, second] / 2)]) for Z in (X, X_new))
    values = _ridge(X, y, X_new, 10)
    return values.clip(0, 1) if classify else values


def neighbours(X, y, X_new, classify):
    nearest = cdist(X_new, X, "sqeuclidean").argpartition(_NEIGHBOURS, axis=1)[:, :_NEIGHBOURS]
    return y[nearest].mean(axis=1)


class _Tree(DecisionTreeRegressor):
    """On 0 and 1, squared error splits as Gini's index does. Checks would cost most of a fit."""

    def values(self, X, y, X_new, weight=None):
        self._fit(X.astype(np.float32), y, weight, check_input=False)
        return self.tree_.predict(X_new.astype(np.float32)).ravel()


_SEEDS = np.random.RandomState(0)


def shallow_tree(X, y, X_new, classify):
    return _Tree(max_depth=3, random_state=_SEEDS).values(X, y, X_new)


def full_tree(X, y, X_new, classify):
    return _Tree(random_state=_SEEDS).values(X, y, X_new)


def forest(X, y, X_new, classify):
    tree = _Tree(max_features=3, min_samples_leaf=3, random_state=_SEEDS)
    weights = _SEEDS.poisson(1, (_TREES, len(y))).astype(float)
    return np.mean([tree.values(X, y, X_new, weight) for weight in weights], axis=0)


def reseed(seed):
    """One stream serves all the trees, since seeding one costs as much as fitting it."""
    _SEEDS.seed(seed)


LEARNERS = {
    "linear": linear,
    "ridge": ridge,
    "k-NN": neighbours,
    "shallow tree": shallow_tree,
    "full tree": full_tree,
    "forest": forest,
}

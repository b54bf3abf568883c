"""A population with known risks, judged on one test set or on the default design.

The learner is linear and the risks bend a little, so its probabilities are not quite right.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

import sklearn_evalkit as ek

from .worlds import linear

DESIGNS = ("one test set", "30 hold-outs")
N_FEATURES = 3
_FITTED_ON = 150


def patients(rng, n):
    """Two exchangeable, noisy views of the features, and the outcome as a class and a number."""
    hidden = rng.standard_normal((n, N_FEATURES))
    log_odds = 0.9 * hidden.sum(axis=1) + 0.3 * hidden[:, 0] ** 2 - 1.3
    views = {view: hidden + 0.5 * rng.standard_normal(hidden.shape) for view in "ab"}
    return views, 1 * (rng.random(n) < expit(log_odds)), log_odds + rng.standard_normal(n)


@dataclass
class Trial:
    design: str
    n: int
    rng: np.random.Generator
    classify: bool = True
    #: The learner takes the classes to be equally common, as class_weight="balanced" does.
    ignores_shares: bool = False

    def __post_init__(self):
        self._training = self._draw(_FITTED_ON)

    def _draw(self, n):
        views, outcome, number = patients(self.rng, n)
        return views, outcome if self.classify else number

    def _output(self, X, y, X_new):
        output = linear(X, y, X_new, self.classify)
        if self.ignores_shares:
            output -= logit(y.mean())
        return expit(output) if self.classify else output

    def evaluation(self, names="a"):
        (views, y), method = self._draw(self.n), "predict_proba" if self.classify else "predict"
        classes = [0, 1] if self.classify else None
        if self.design == "one test set":
            X, target = self._training[0]["a"], self._training[1]
            given = {name: {method: self._output(X, target, views[name])} for name in names}
            return ek.Evaluation.from_test_set(y, given, classes=classes)
        cv = ek.RepeatedStratifiedHoldOut(random_state=self.rng)
        splits = list(cv.split(y, y if self.classify else np.zeros(self.n, dtype=int)))
        given = {
            name: {method: [self._output(views[name][i], y[i], views[name][j]) for i, j in splits]}
            for name in names
        }
        return ek.Evaluation.from_predictions(y, splits, given, classes=classes)

    def fresh_test_sets(self, count=200, size=4000):
        """Outcomes and predictions of the fitted model, or of fits on fresh training sets."""
        for _ in range(count):
            is_fitted = self.design == "one test set"
            (train, target), (views, y) = (
                self._training if is_fitted else self._draw(2 * self.n // 3),
                self._draw(size),
            )
            yield y, self._output(train["a"], target, views["a"])

"""Several training runs on one test set, and the gain from more training rows."""

import numpy as np
from scipy.special import ndtr
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

import sklearn_evalkit as ek

from .findings import coverage, false_winners, interval_of
from .worlds import World, linear


def _runs(rng, y, difficulty, n_runs, seed_effect):
    """A run's quality depends on its seed. Each row has its difficulty, and noise in each run."""
    quality = 1.5 + seed_effect * rng.standard_normal((n_runs, 1))
    of_recipe = 0.6 * rng.standard_normal(len(y))
    scores = (
        quality * (y - 0.5) + difficulty + of_recipe + 0.48 * rng.standard_normal((n_runs, len(y)))
    )
    return [{"predict": 1 * (each > 0), "decision_function": each} for each in scores]


def training_runs(replications, rng):
    y, findings = np.arange(1000) % 2, []
    for seed_effect, seeds in ((0, "the seed does not matter"), (0.3, "the seed matters")):
        truth = ndtr(0.75 / np.hypot(1, seed_effect / 2))  # the three noises have a variance of 1
        for counts in ((2, 2), (3, 3), (5, 5), (10, 10), (2, 5)):
            accuracy, auc, limits = [], [], []
            for _ in range(replications):
                difficulty = 0.64 * rng.standard_normal(len(y))
                given = {
                    name: _runs(rng, y, difficulty, n, seed_effect)
                    for name, n in zip("ab", counts, strict=True)
                }
                ev = ek.Evaluation.from_test_set(y, given)
                accuracy += ek.compare(ev, "accuracy")
                auc += ek.compare(ev, "roc_auc")
                row = ek.summarize(ev, "accuracy")[0]
                limits.append(interval_of(row))
            where = f"{counts[0]} and {counts[1]} runs, {seeds}"
            findings += [
                false_winners(f"False winners in accuracy: {where}", accuracy),
                false_winners("The same in AUC", auc),
                coverage("The first one's accuracy is covered", limits, truth),
            ]
    return findings


class _Linear(BaseEstimator):
    def fit(self, X, y):
        self.rows_ = X, y
        return self


class LinearClassifier(ClassifierMixin, _Linear):
    def predict(self, X):
        return 1 * (linear(*self.rows_, X, True) > 0)


class LinearRegressor(RegressorMixin, _Linear):
    def predict(self, X):
        return linear(*self.rows_, X, False)


def learning_gains(replications, rng):
    """The truth is each gain's long-run mean."""
    findings = []
    for model, task, metric in (
        (LinearClassifier(), "balanced", "accuracy"),
        (LinearRegressor(), "regression", "neg_mean_squared_error"),
    ):
        gains = []
        for _ in range(replications):
            y, views = World(task, 1.5).draw(rng, 240)
            table = ek.learning_gain(
                model, views["a"], y, metric, random_state=int(rng.integers(2**31))
            )
            gains.append([[row.gain_low, row.gain_high, row.gain] for row in table[1:]])
        gains = np.swapaxes(gains, 1, 2)
        what = f"learning_gain covers the worst of its three gains, {metric}"
        findings.append(coverage(what, gains, gains[:, 2].mean(axis=0)))
    return findings

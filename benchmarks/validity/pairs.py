"""Different learners on the same features: how safe and how sharp is a difference's interval?

The truth is the long-run mean of the estimate, and the ideal interval knows its variance.
"""

import warnings
import zlib
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from sklearn import config_context

from sklearn_evalkit import Evaluation

from . import learners, populations
from .designs import splitter
from .runs import Questions, columns

DESIGNS = ("30 hold-outs", "10 x 5-fold", "30 bootstraps", "5 x 2-fold", "10-fold")
SMALL_TRAINING_SETS = "30 small training sets"
PAIRS = (
    ("linear", "ridge"),
    ("linear", "k-NN"),
    ("linear", "full tree"),
    ("linear", "forest"),
    ("ridge", "k-NN"),
    ("ridge", "shallow tree"),
    ("k-NN", "full tree"),
    ("shallow tree", "forest"),
)
OF_CLASSES = ("accuracy", "roc_auc", "neg_brier_score")
OF_VALUES = ("neg_mean_squared_error", "neg_mean_absolute_error")
#: With the variance known, a difference of this many standard deviations is found 80% of the time.
EFFECT = 2.8


@dataclass(frozen=True)
class Contest:
    design: str
    population: str
    n: int

    def evaluation(self, rng):
        X, target = populations.sample(self.population, self.n, rng)
        classify, y = target.dtype == bool, target.astype(float)
        splits = list(splitter(self.design, classify, int(rng.integers(2**31))).split(X, target))
        predictions = {}
        for name, learner in learners.LEARNERS.items():
            outputs = [learner(X[train], y[train], X[test], classify) for train, test in splits]
            predictions[name] = {"predict": outputs}
            if classify:
                labels = [each > 0.5 for each in outputs]
                predictions[name] = {"predict": labels, "predict_proba": outputs}
        classes = [False, True] if classify else None
        return Evaluation.from_predictions(target, splits, predictions, classes=classes)

    def answers(self, replications, seed):
        """By metric and by learner or pair."""
        rng = np.random.default_rng([seed, zlib.crc32(repr(self).encode())])
        learners.reseed(rng.integers(2**31))
        answers = defaultdict(list)
        with (
            warnings.catch_warnings(action="ignore"),
            config_context(skip_parameter_validation=True),
        ):
            for _ in range(replications):
                ev = self.evaluation(rng)
                metrics = OF_VALUES if ev.classes is None else OF_CLASSES
                for metric, questions in Questions.for_each(ev, {m: m for m in metrics}).items():
                    for name in ev.names:
                        answers[metric, name].append(questions.score(name))
                    for a, b in PAIRS:
                        answers[metric, f"{a} - {b}"].append(
                            questions.gap_beside_the_cautious_one(a, b)
                        )
        return {key: columns(each) for key, each in answers.items()}

    def cells(self, answers):
        for (metric, models), answer in answers.items():
            margin = answer.cautious_margin
            cautious = judged(answer.estimate, answer.estimate - margin, answer.estimate + margin)
            yield (
                {"design": self.design, "population": self.population, "n": self.n}
                | {"models": models, "metric": metric, "replications": len(margin)}
                | judged(answer.estimate, answer.low, answer.high)
                | {
                    f"cautious_{key}": value
                    for key, value in cautious.items()
                    if np.isfinite(margin).all()
                }
            )


def judged(estimate, low, high):
    """How often the intervals miss, their width over the ideal, and their power."""
    truth, deviation = np.mean(estimate), np.std(estimate, ddof=1)
    found = [(low > truth - EFFECT * deviation).mean(), (high < truth + EFFECT * deviation).mean()]
    figures = {
        "misses": 1 - np.mean((low <= truth) & (truth <= high)),
        "width": np.nanmean(high - low) / (3.92 * deviation),
        "power": np.mean(found),
    }
    return {key: round(float(value), 4) for key, value in figures.items()}


def contests(worlds=populations.FOR_TESTING):
    for design in DESIGNS:
        for population, n in worlds.items():
            yield Contest(design, population, n)
    for population in list(worlds)[::3]:
        yield Contest(SMALL_TRAINING_SETS, population, 442)

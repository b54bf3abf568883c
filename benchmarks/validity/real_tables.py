"""How wide are the default design's intervals on real tables, and what does that cost in power?

A table stands for a population, from which each run draws its rows. The truth is the long-run mean
of the estimate, and the ideal interval knows its variance.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from sklearn_evalkit import Evaluation

from . import learners, populations
from .designs import splitter
from .runs import Questions, judged, quietly, rng_of

DESIGN = "30 hold-outs"
LEARNERS = ("linear", "k-NN", "shallow tree", "full tree")
PAIRS = (
    ("linear", "k-NN"),
    ("linear", "shallow tree"),
    ("k-NN", "full tree"),
    ("linear", "full tree"),
)
WITH_A_FOREST = (("linear", "forest"), ("k-NN", "forest"))
OF_TWO_CLASSES = (
    *("accuracy", "roc_auc", "neg_brier_score", "recall", "precision", "f1"),
    "balanced_accuracy",
)
OF_MANY_CLASSES = ("accuracy", "balanced_accuracy", "f1_macro", "roc_auc_ovr", "neg_brier_score")
OF_VALUES = ("neg_mean_squared_error", "neg_mean_absolute_error", "r2")
#: In the subgroup, which is the first quarter of the rows, only these learners are scored.
IN_A_SUBGROUP = ("linear", "shallow tree")


def _probabilities(learner, X, y, X_new):
    """Of many classes: each against the rest, scaled to add up to 1."""
    if y.dtype == bool:
        return learner(X, y.astype(float), X_new, True)
    of_classes = [learner(X, 1.0 * (y == label), X_new, True) for label in range(y.max() + 1)]
    shares = np.column_stack(of_classes) + 1e-9
    return shares / shares.sum(axis=1, keepdims=True)


def evaluation(population, n, design, names, rng):
    X, y = populations.sample(population, n, rng)
    classify = y.dtype.kind != "f"
    splits = list(splitter(design, classify, int(rng.integers(2**31))).split(X, y))
    predictions = {}
    for name in names:
        learner = learners.LEARNERS[name]
        if classify:
            said = [_probabilities(learner, X[train], y[train], X[test]) for train, test in splits]
        else:
            said = [learner(X[train], y[train], X[test], False) for train, test in splits]
        predictions[name] = {"predict_proba" if classify else "predict": said}
    return Evaluation.from_predictions(
        y, splits, predictions, classes=np.unique(y) if classify else None
    )


@dataclass(frozen=True)
class RealTable:
    population: str
    n: int
    design: str = DESIGN

    @property
    def is_held_out(self):
        return self.population in populations.HELD_OUT

    def answers(self, replications, seed):
        """By rows, metric, and learner or pair."""
        rng, answers = rng_of(self, seed), defaultdict(list)
        learners.reseed(rng.integers(2**31))
        has_a_forest = self.is_held_out and self.population != "hpc_data"
        names = LEARNERS + ("forest",) * has_a_forest
        with quietly():
            for _ in range(replications):
                ev = evaluation(self.population, self.n, self.design, names, rng)
                metrics = {0: OF_VALUES, 2: OF_TWO_CLASSES}.get(
                    0 if ev.classes is None else len(ev.classes), OF_MANY_CLASSES
                )
                scorings = {metric: metric for metric in metrics}
                for metric, questions in Questions.for_each(ev, scorings).items():
                    for name in names:
                        answers["all", metric, name].append(questions.score(name))
                    for a, b in PAIRS + WITH_A_FOREST * has_a_forest:
                        answers["all", metric, f"{a} - {b}"].append(questions.gap(a, b))
                quarter = Questions.for_each(ev, scorings, np.arange(self.n // 4))
                for metric, questions in quarter.items():
                    for name in IN_A_SUBGROUP:
                        answers["a quarter", metric, name].append(questions.score(name))
        return answers

    def cells(self, answers):
        for (rows, metric, models), runs in answers.items():
            yield (
                {"design": self.design, "population": self.population, "n": self.n}
                | {"held_out": int(self.is_held_out), "rows": rows, "models": models}
                | {"metric": metric, "replications": len(runs)}
                | judged(runs)
            )


def real_tables():
    return [RealTable(*each) for each in (populations.FOR_TUNING | populations.HELD_OUT).items()]

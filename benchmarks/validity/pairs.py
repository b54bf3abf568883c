"""Different learners on the same features, on each design of random splits.

The truth is the long-run mean of the estimate, and the ideal interval knows its variance.
"""

from collections import defaultdict
from dataclasses import dataclass

from . import learners, populations
from .real_tables import evaluation
from .runs import Questions, judged, quietly, rng_of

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


@dataclass(frozen=True)
class Contest:
    design: str
    population: str
    n: int

    def evaluation(self, rng):
        return evaluation(self.population, self.n, self.design, learners.LEARNERS, rng)

    def answers(self, replications, seed):
        """By metric and by learner or pair."""
        rng, answers = rng_of(self, seed), defaultdict(list)
        learners.reseed(rng.integers(2**31))
        with quietly():
            for _ in range(replications):
                ev = self.evaluation(rng)
                metrics = OF_VALUES if ev.classes is None else OF_CLASSES
                for metric, questions in Questions.for_each(ev, {m: m for m in metrics}).items():
                    for name in ev.names:
                        answers[metric, name].append(questions.score(name))
                    for a, b in PAIRS:
                        answers[metric, f"{a} - {b}"].append(questions.gap(a, b))
        return answers

    def cells(self, answers):
        for (metric, models), runs in answers.items():
            yield (
                {"design": self.design, "population": self.population, "n": self.n}
                | {"models": models, "metric": metric, "replications": len(runs)}
                | judged(runs)
            )


def contests(worlds=populations.FOR_TESTING):
    for design in DESIGNS:
        for population, n in worlds.items():
            yield Contest(design, population, n)
    for population in list(worlds)[::3]:
        yield Contest(SMALL_TRAINING_SETS, population, 442)

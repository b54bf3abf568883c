"""False positives, power and coverage of compare and summarize, design by design."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.special import expit
from sklearn import model_selection as sk

from sklearn_evalkit import (
    Bootstrap,
    Evaluation,
    RepeatedStratifiedHoldOut,
    ftest_5x2cv,
    resampled_ttest,
    ttest_5x2cv,
)

from . import own_metrics
from .runs import Questions, judged, limits_of, quietly, rng_of
from .worlds import GROUP_SIZE, LEARNERS, VIEWS, World, true_scores

MAIN_DESIGNS = ("30 hold-outs", "10-fold", "5 x 2-fold", "10 x 5-fold", "50 bootstraps")
OF_CLASSES = ("accuracy", "roc_auc", "f1", "precision", "recall")
OF_VALUES = ("neg_mean_squared_error", "r2")
FRESH_TRAINING_SETS, FRESH_ROWS = 500, 2000


def splitter(design, classify, seed):
    hold_out = RepeatedStratifiedHoldOut if classify else sk.ShuffleSplit
    folds = sk.RepeatedStratifiedKFold if classify else sk.RepeatedKFold
    return {
        "30 hold-outs": lambda: hold_out(30, test_size=1 / 3, random_state=seed),
        "10-fold": lambda: folds(n_splits=10, n_repeats=1, random_state=seed),
        "5 x 2-fold": lambda: folds(n_splits=2, n_repeats=5, random_state=seed),
        "10 x 5-fold": lambda: folds(n_splits=5, n_repeats=10, random_state=seed),
        "50 bootstraps": lambda: Bootstrap(50, random_state=seed),
        "30 bootstraps": lambda: Bootstrap(30, random_state=seed),
        "30 small training sets": lambda: sk.ShuffleSplit(
            30, train_size=50, test_size=182, random_state=seed
        ),
        "leave-one-out": sk.LeaveOneOut,
        "time series": lambda: sk.TimeSeriesSplit(10),
        "group 5-fold": lambda: sk.GroupKFold(5),
        "group hold-outs": lambda: sk.GroupShuffleSplit(30, test_size=1 / 3, random_state=seed),
        "single split": lambda: hold_out(1, test_size=1 / 3, random_state=seed),
    }[design]()


@dataclass(frozen=True)
class Scenario:
    design: str
    learner: str
    world: World
    n: int
    metrics: tuple
    #: "opposite errors" shifts the equal pair's thresholds apart; "no probabilities" stores none.
    remark: str = ""

    def draw(self, rng):
        y, views = self.world.draw(rng, self.n)
        groups = np.arange(self.n) // GROUP_SIZE if self.world.dependence == "groups" else None
        cv = splitter(self.design, self.world.classify, int(rng.integers(2**31)))
        return y, views, groups, list(cv.split(y, y, groups))

    def output(self, view, X, y, X_new):
        shift = {"a": 1, "b": -1}.get(view, 0) * (self.remark == "opposite errors")
        return LEARNERS[self.learner](X, y, X_new, self.world.classify) + shift

    def probability(self, output):
        """From log-odds, or from the share of the votes less a half."""
        return expit(output) if self.learner == "linear" else output + 0.5

    def fresh_scores(self, rng, X, y):
        y_new, views = self.world.draw(rng, FRESH_ROWS)
        scored = y_new, self.output("a", X, y, views["a"]), self.world.classify
        return (own_metrics.true_scores if self.remark == "own metric" else true_scores)(*scored)

    def targets(self, rng):
        """The learner's expected scores at the design's training size, from fresh data."""
        found = []
        for number in range(FRESH_TRAINING_SETS):
            y, views, _, splits = self.draw(rng)
            train = splits[number % len(splits)][0]
            found.append(self.fresh_scores(rng, views["a"][train], y[train]))
        return {metric: np.mean([each[metric] for each in found]) for metric in self.metrics}

    def evaluation(self, y, views, groups, splits):
        responses = {}
        for view in VIEWS:
            # One split speaks of fitted models, so there the equal pair is one fit on two views.
            source = views["a" if (view, self.design) == ("b", "single split") else view]
            outputs = [self.output(view, source[i], y[i], views[view][j]) for i, j in splits]
            responses[view] = {"predict": outputs}
            if self.world.classify:
                labels = [(each > 0).astype(int) for each in outputs]
                responses[view] = {"predict": labels, "decision_function": outputs}
                if self.remark != "no probabilities":
                    responses[view]["predict_proba"] = [*map(self.probability, outputs)]
        classes = [0, 1] if self.world.classify else None
        return Evaluation.from_predictions(y, splits, responses, classes=classes, groups=groups)

    def answers(self, replications, seed):
        """By metric and by what was asked."""
        rng = rng_of(self, seed)
        answers, others = defaultdict(list), defaultdict(list)
        scorings = {metric: own_metrics.SCORERS.get(metric, metric) for metric in self.metrics}
        with quietly():
            targets = None if self.design == "single split" else self.targets(rng)
            for _ in range(replications):
                y, views, groups, splits = self.draw(rng)
                ev, train = self.evaluation(y, views, groups, splits), splits[0][0]
                truth = targets or self.fresh_scores(rng, views["a"][train], y[train])
                for metric, questions in Questions.for_each(ev, scorings).items():
                    answers[metric, "score"].append(questions.score("a"))
                    answers[metric, "equal"].append(questions.gap("a", "b"))
                    others[metric, "truth"].append(truth[metric])
                    rivals = {"false_positives": "b"}
                    if (
                        self.remark != "own metric"
                    ):  # which are too slow to replay for a third model
                        rivals["power"] = "weaker"
                        gap = questions.gap("a", "weaker")
                        others[metric, "power"].append(_differs(gap))
                    for outcome, rival in rivals.items():
                        for test, pvalue in classic_pvalues(questions, rival, self.design).items():
                            others[metric, f"{test}_{outcome}"].append(pvalue <= 0.05)
        return answers | others

    def cells(self, answers):
        """One row of results for each metric."""
        for metric in self.metrics:
            own = {asked: each for (name, asked), each in answers.items() if name == metric}
            score, equal, truth = own.pop("score"), own.pop("equal"), np.array(own.pop("truth"))
            _, low, high = limits_of(score)
            events = {
                "coverage": (low <= truth) & (truth <= high),
                "false_positives": [*map(_differs, equal)],
                "width": judged(score)["width"],
                "width_of_difference": judged(equal)["width"],
            }
            yield {
                "design": self.design,
                "learner": self.learner,
                "task": self.world.task,
                "signal": self.world.signal,
                "n": self.n,
                "metric": metric,
                "remark": self.remark,
                "replications": len(truth),
            } | {key: round(float(np.mean(values)), 4) for key, values in (events | own).items()}


def _differs(gap):
    return gap.low is not None and (gap.low > 0 or gap.high < 0)


def scenarios():
    def metrics(world):
        return OF_CLASSES if world.classify else OF_VALUES

    tasks = ("balanced", "15% positives", "regression")
    for design, learner, task, signal, n in product(
        MAIN_DESIGNS, ("linear", "1-NN"), tasks, (1, 2), (100, 300)
    ):
        yield Scenario(design, learner, World(task, signal), n, metrics(World(task, signal)))
    for design, task in product(MAIN_DESIGNS, tasks):
        if design in ("10-fold", "5 x 2-fold") or task == tasks[MAIN_DESIGNS.index(design) % 3 - 1]:
            yield Scenario(design, "tree", World(task, 2), 100, metrics(World(task, 2)))
    for design, signal, n in product(MAIN_DESIGNS, (1, 2), (100, 300)):
        yield Scenario(
            design, "linear", World("balanced", signal), n, ("accuracy",), "opposite errors"
        )
    for design, signal in product(MAIN_DESIGNS, (1, 2)):
        yield Scenario(design, "linear", World("t(5) noise", signal), 100, OF_VALUES)
    for signal in (1, 2):
        yield Scenario(MAIN_DESIGNS[0], "linear", World("15% positives", signal), 200, OF_CLASSES)
    for design, task in product(MAIN_DESIGNS, tasks[:2]):
        world = World(task, 1, n_features=15, overlap=0)
        yield Scenario(design, "linear", world, 100, OF_CLASSES, "15 unshared features")
    for design in MAIN_DESIGNS:
        world = World("15% positives", 1, n_features=3, overlap=0)
        yield Scenario(design, "linear", world, 300, ("f1", "recall"), "3 unshared features")
    others = {
        "leave-one-out": ("rows", 100),
        "time series": ("time", 330),
        "group 5-fold": ("groups", 180),
        "group hold-outs": ("groups", 180),
        "single split": ("rows", 300),
    }
    for design, learner, task in product(others, ("linear", "1-NN"), ("balanced", "regression")):
        world = World(task, 1, others[design][0])
        yield Scenario(design, learner, world, others[design][1], metrics(world)[:1])
    for learner, n in product(("linear", "1-NN"), (100, 300)):
        yield Scenario("single split", learner, World("15% positives", 2, overlap=0), n, OF_CLASSES)
    for learner, n in product(("linear", "1-NN"), (100, 300)):
        yield Scenario(
            MAIN_DESIGNS[0], learner, World("15% positives", 0), n, ("f1",), "weak learner"
        )
    for design, task, signal in product(MAIN_DESIGNS[:2], tasks[:2], (0.5, 1)):
        yield Scenario(design, "linear", World(task, signal), 1000, ("recall",), "weak learner")
    faint = World("balanced", 0.35, n_features=3, overlap=0)  # a shift of 0.2 in each feature
    for design, learner in product(MAIN_DESIGNS[:2], ("linear", "1-NN", "tree")):
        yield Scenario(design, learner, faint, 600, ("recall", "f1"), "weak learner")
    for design in (*MAIN_DESIGNS[:2], "30 bootstraps"):
        yield Scenario(design, "25-NN", faint, 600, ("recall", "f1"), "weak learner")
    for design, learner in product(MAIN_DESIGNS[:2], ("linear", "25-NN")):
        yield Scenario(design, learner, faint, 600, ("recall", "f1"), "no probabilities")
    for design, learner, task in product(
        MAIN_DESIGNS[:2], ("5-NN", "25-NN"), ("balanced", "25% positives")
    ):
        world = World(task, 1.2, n_features=20, overlap=0)
        yield Scenario(design, learner, world, 400, ("recall", "f1", "accuracy"), "20 features")
    for design, n in product(MAIN_DESIGNS, (100, 300)):
        world = World("balanced", 0, overlap=0)
        yield Scenario(design, "linear", world, n, ("accuracy", "roc_auc"), "no signal")
    for design in MAIN_DESIGNS:
        of_classes, of_values = tuple(own_metrics.OF_CLASSES), tuple(own_metrics.OF_VALUES)
        yield Scenario(design, "linear", World("30% positives", 1.5), 200, of_classes, "own metric")
        yield Scenario(design, "linear", World("regression", 1), 200, of_values, "own metric")


def classic_pvalues(questions, rival, design):
    """They read each split's own score, also where ours scores all the predictions together."""
    sides = (questions.measured(name) for name in ("a", rival))
    a, b = ((replace(s, pooled=False) if s.pooled else s).measurement.scores for s in sides)
    shared = ~np.isnan(a + b)
    if design in ("leave-one-out", "single split") or shared.sum() < 2:
        return {}
    ratios = {"nadeau_bengio": questions.inquiry.record.design.test_train_ratio, "paired_t": 0}
    pvalues = {
        name: resampled_ttest(a[shared], b[shared], test_train_ratio=ratio).pvalue
        for name, ratio in ratios.items()
    }
    if design == "5 x 2-fold" and shared.all():
        pvalues |= {"5x2cv_t": ttest_5x2cv(a, b).pvalue, "5x2cv_f": ftest_5x2cv(a, b).pvalue}
    return pvalues

"""Random evaluations, and the changes to them that the laws speak of."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn import model_selection as ms
from sklearn.metrics import make_scorer

import sklearn_evalkit as ek

ONE_TEST_SET = "one test set"
#: They split the units, so that no group is on both sides.
SPLITTERS = {
    "single split": ms.ShuffleSplit(1, test_size=0.6, random_state=0),
    "hold-outs": ms.ShuffleSplit(12, test_size=1 / 3, random_state=0),
    "k-fold": ms.KFold(4, shuffle=True, random_state=0),
    "repeated k-fold": ms.RepeatedKFold(n_splits=3, n_repeats=3, random_state=0),
    "bootstrap": ek.Bootstrap(10, random_state=0),
    "leave one out": ms.LeaveOneOut(),
    "forward": ms.TimeSeriesSplit(4),
}
#: In place of a number of classes: there are only scores of items, of which the runs are samples.
ITEMS = -1
DESIGNS = (ONE_TEST_SET, ONE_TEST_SET, ONE_TEST_SET, *SPLITTERS)
IN_TIME = (ONE_TEST_SET, "forward")


def own_accuracy(y, said, sample_weight=None):
    return np.average(y == said, weights=sample_weight)


def own_absolute_error(y, said, sample_weight=None):
    return np.average(np.abs(y - said), weights=sample_weight)


OWN_ACCURACY = make_scorer(own_accuracy)
OWN_ERROR = make_scorer(own_absolute_error, greater_is_better=False)
SHARE, LOSS = (0, 1), (-np.inf, 0)
#: By the number of classes, each metric and its range.
METRICS = {
    ITEMS: {"passed": SHARE, "grade": SHARE, "seconds": (-np.inf, np.inf)},
    0: {
        "neg_mean_squared_error": LOSS,
        "neg_mean_absolute_error": LOSS,
        "r2": (-np.inf, 1),
        OWN_ERROR: LOSS,
    },
    2: {
        "accuracy": SHARE,
        "recall": SHARE,
        "precision": SHARE,
        "f1": SHARE,
        "balanced_accuracy": SHARE,
        "matthews_corrcoef": (-1, 1),
        "roc_auc": SHARE,
        "average_precision": SHARE,
        "neg_brier_score": (-1, 0),
        "neg_log_loss": LOSS,
        "net_benefit": (-1, 1),
        "recall_at_top": SHARE,
        OWN_ACCURACY: SHARE,
    },
    3: {"accuracy": SHARE, "f1_macro": SHARE, "roc_auc_ovr": SHARE, OWN_ACCURACY: SHARE},
}
#: Their effects come from random half-samples of the rows.
DRAWN = (OWN_ACCURACY, OWN_ERROR, "recall_at_top")


@dataclass(frozen=True, repr=False)
class Case:
    design: str
    metric: object
    n_classes: int
    y: np.ndarray
    #: By model and method, what each split's fit or each run says of every row.
    said: dict
    #: What the splits keep whole.
    unit: np.ndarray
    groups: np.ndarray | None = None
    weight: np.ndarray | None = None
    by: np.ndarray | None = None
    time: np.ndarray | None = None
    labels: tuple = (0, 1, 2)
    seed: int = 0
    are_items: bool = False

    def _repr_pretty_(self, printer, cycle):
        printer.text(repr(self))

    def __repr__(self):
        has = [
            name for name in ("groups", "time", "weight", "by") if getattr(self, name) is not None
        ]
        fits = len(self.said["a"]["predict"])
        return (
            f"<{self.metric}, {self.design}, {fits} fits, {self.n_classes} classes, "
            f"{len(self.y)} rows, {has}, seed {self.seed}>"
        )

    @property
    def splits(self):
        return splits_of(self.design, self.unit)

    @property
    def tested(self):
        """A mask of the rows that some split tests."""
        mask = np.full(len(self.y), self.design == ONE_TEST_SET)
        for _, test in self.splits:
            mask[test] = True
        return mask

    def _of_items(self):
        """They come from a regressor's errors, so that a change to those changes them alike."""
        frames = []
        for name, each in self.said.items():
            for errors in np.abs(each["predict"] - self.y):
                scores = {"passed": errors < 0.4, "grade": np.exp(-errors), "seconds": errors}
                rows = {"groups": self.groups, "sample_weight": self.weight, "day": self.time}
                rows = {key: values for key, values in rows.items() if values is not None}
                frames.append(pd.DataFrame(scores | rows).assign(model=name).reset_index())
        return ek.Evaluation.from_scores(
            pd.concat(frames),
            score=list(METRICS[ITEMS]),
            item="index",
            time=None if self.time is None else "day",
            greater_is_better={"seconds": False},
            bounds={"grade": (0, 1)},
        )

    def evaluation(self):
        if self.are_items:
            return self._of_items()
        names = np.array(self.labels)
        options = {"groups": self.groups, "sample_weight": self.weight, "time": self.time}
        if self.n_classes:
            options["classes"] = np.sort(names[: self.n_classes])
        if self.n_classes == 2:
            options["pos_label"] = self.labels[1]

        def shown(method, values):
            if method == "predict_proba":
                return values[..., names[: self.n_classes].argsort()]
            return names[values] if self.n_classes else values

        y = shown("predict", self.y)
        said = {
            name: {method: shown(method, values) for method, values in of_model.items()}
            for name, of_model in self.said.items()
        }
        if self.design == ONE_TEST_SET:
            runs = {
                name: [dict(zip(each, run, strict=True)) for run in zip(*each.values())]  # noqa: B905
                for name, each in said.items()
            }
            return ek.Evaluation.from_test_set(y, runs, **options)
        tests = [test for _, test in self.splits]
        given = {
            name: {
                method: [fit[test] for fit, test in zip(fits, tests, strict=True)]
                for method, fits in each.items()
            }
            for name, each in said.items()
        }
        return ek.Evaluation.from_predictions(y, self.splits, given, **options)

    def with_said(self, change):
        """``change`` takes a method's name and a model's array of fits by rows."""
        said = {
            name: {method: change(method, values) for method, values in each.items()}
            for name, each in self.said.items()
        }
        return replace(self, said=said)

    def with_rows(self, rows):
        names = "y", "unit", "groups", "time", "weight", "by"
        columns = {name: getattr(self, name) for name in names}
        taken = {name: each[rows] for name, each in columns.items() if each is not None}
        return replace(self.with_said(lambda _, values: values[:, rows]), **taken)


def splits_of(design, unit):
    if design == ONE_TEST_SET:
        return []
    members = [np.flatnonzero(unit == each) for each in range(unit.max() + 1)]
    return [
        tuple(np.concatenate([members[each] for each in side]) for side in split)
        for split in SPLITTERS[design].split(members)
    ]


def make_case(
    design, n_classes, metric, n_units, size=1, skills=(2, 1), runs=1, *, seed=0, **options
):
    """Rows of a group share their luck. ``options`` say if there are weight, by and time."""
    rng, are_items, n_classes = np.random.default_rng(seed), n_classes == ITEMS, max(n_classes, 0)
    unit = np.repeat(np.arange(n_units), rng.integers(1, 2 * size, n_units))
    n, n_fits = len(unit), len(splits_of(design, unit)) or runs

    def noise(*shape):
        of_units = rng.standard_normal((n_units, *shape))[unit]
        return (of_units + rng.standard_normal((n, *shape))) / np.sqrt(2)

    y = rng.permutation(n) % 5 % n_classes if n_classes else 5 + noise()
    said = {}
    for name, skill in zip("ab", skills, strict=True):
        if n_classes:
            lasting = skill * np.eye(n_classes)[y] + noise(n_classes)
            proba = softmax(lasting + 0.3 * rng.standard_normal((n_fits, n, n_classes)), axis=-1)
            said[name] = {"predict": proba.argmax(axis=-1), "predict_proba": proba}
        else:
            errors = noise() + 0.3 * rng.standard_normal((n_fits, n))
            said[name] = {"predict": y + errors / (1 + skill)}
    return Case(
        design,
        metric,
        n_classes,
        y,
        said,
        unit,
        groups=unit if size > 1 else None,
        weight=rng.uniform(0.5, 2, n) if options.get("weight") else None,
        by=rng.integers(2, size=n) if options.get("by") else None,
        time=unit if options.get("time") and design in IN_TIME else None,
        seed=seed,
        are_items=are_items,
    )


@st.composite
def cases(draw, designs=DESIGNS, n_classes=(2, 2, 2, 3, 0, ITEMS), metrics=None, **fixed):
    design = draw(st.sampled_from(designs))
    possible = [k for k in n_classes if k != ITEMS or design == ONE_TEST_SET]
    k = draw(st.sampled_from([k for k in possible if not metrics or METRICS[k].keys() & metrics]))
    choices = {
        "n_units": st.sampled_from((12, 20, 36, 60)),
        "size": st.sampled_from((1, 1, 3, 8)),
        "skills": st.tuples(*[st.sampled_from((1.5, 0.5, 3, 9))] * 2),
        "runs": st.sampled_from((1, 1, 3)),
        "weight": st.booleans(),
        "by": st.booleans(),
        "time": st.sampled_from((False, False, True)),
        "seed": st.integers(0, 10**6),
    }
    drawn = {name: draw(each) for name, each in choices.items() if name not in fixed}
    metric = draw(st.sampled_from([each for each in METRICS[k] if each in (metrics or METRICS[k])]))
    return make_case(design, k, metric, **drawn, **fixed)

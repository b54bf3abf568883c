"""Models that are fitted already, on one test set."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import get_tags

from .._validation import Array, as_vector, check_labels, encode
from .._warn import warn
from ._collecting import collect
from ._estimators import check_names, check_one_kind
from ._fitting import Runner, Task
from ._record import Record, Target
from ._resampling import Budget
from ._responses import SCORE_METHODS
from ._splits import Splits

#: By name, a model's training runs.
Runs = dict[str, list[Any]]


def check_runs(estimators: Any) -> Runs:
    if isinstance(estimators, Mapping):
        named = check_names(estimators, "estimators").items()
        runs = {name: [*own] if isinstance(own, list | tuple) else [own] for name, own in named}
    else:
        runs = {type(estimators).__name__: [estimators]}
    for name, own in runs.items():
        if not own or any(isinstance(run, type) or not hasattr(run, "predict") for run in own):
            raise TypeError(
                "With cv='prefit', estimators must be a fitted model with predict, or a dict by "
                f"name of such models or of lists of them; {name!r} is not. Pass predictions made "
                "elsewhere to Evaluation.from_test_set."
            )
    return runs


def target_of_runs(runs: Runs, y: ArrayLike, **about_rows: Any) -> Target:
    y = as_vector(y, "y")
    kinds = {_kind(run) for own in runs.values() for run in own}
    stated = [kind for kind in kinds if kind is not None]
    kind = check_one_kind(stated) if stated else _kind_of_target(y, about_rows["pos_label"])
    classes = _classes(runs, y) if kind == "classifier" else None
    return Target.of(y, kind == "classifier", classes=classes, **about_rows)


def _kind(model: Any) -> str | None:
    try:
        kind: str | None = get_tags(model).estimator_type
    except AttributeError:
        kind = None
    kind = kind or getattr(model, "_estimator_type", None)
    if kind is None and any(hasattr(model, sign) for sign in ("classes_", *SCORE_METHODS)):
        return "classifier"
    return kind


def _kind_of_target(y: Array, pos_label: Any) -> str:
    if pos_label is not None or y.dtype.kind not in "iuf":
        return "classifier"
    if (y != np.rint(y)).any():
        return "regressor"
    raise TypeError(
        "The models do not say what kind they are, and the whole numbers in y could be classes "
        "or amounts. Give a classifier the attribute classes_, or a regressor the attribute "
        "_estimator_type = 'regressor'; or pass their predictions to Evaluation.from_test_set."
    )


def _classes(runs: Runs, y: Array) -> Array:
    """The labels of y, and those that the models know and this test set happens to lack."""
    labels = encode(check_labels(y, "y", if_continuous="For a numeric target, use regressors."))[0]
    classes, seen = labels, set(labels.tolist())
    for name, own in runs.items():
        for run in own:
            known = check_labels(getattr(run, "classes_", labels), "classes_")
            absent = [label not in seen for label in known.tolist()]
            mismatch = (
                f"The model {name!r} was fitted on the labels {known.tolist()}, but y holds "
                f"{labels.tolist()}. Code y as the model's training target was coded."
            )
            if all(absent):
                raise ValueError(mismatch)
            if any(absent):
                classes = np.union1d(classes, known)
                if not seen <= set(known.tolist()):
                    warn(mismatch)
    return classes


def record_of_runs(
    runs: Runs, target: Target, runner: Runner, raises: bool, max_bytes: float
) -> Record:
    n_runs = {name: len(own) for name, own in runs.items()}
    rows, most_runs = np.arange(len(target.y)), max(n_runs.values())
    budget = Budget({name: own[0] for name, own in runs.items()}, target, False, max_bytes)
    for _ in budget.watch([(rows[:0], rows)] * most_runs, most_runs):
        pass
    splits = Splits.fitted(len(rows), most_runs)
    tasks = [
        Task(name, number, run, False, rows[:0], rows, False, raises)
        for name, own in runs.items()
        for number, run in enumerate(own)
    ]
    models = collect(runner.run(tasks, len(tasks)), n_runs, splits, False)
    return Record.of(target, splits, models)

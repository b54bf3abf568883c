"""Running the fits: serially or through joblib, with or without a store on disk."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import joblib
import numpy as np
from sklearn import get_config
from sklearn.base import clone
from sklearn.utils import get_tags
from sklearn.utils.parallel import Parallel, delayed

from .._sklearn import split_rows, take_rows
from .._validation import Array
from ._fingerprint import fingerprint
from ._record import Responses
from ._responses import respond

#: By the rows predicted: "test", and perhaps "train".
Fitted = dict[str, Responses]


@dataclass(frozen=True)
class Data:
    X: Any
    y: Array
    classes: Array | None
    #: By model, the arguments of ``fit``.
    params: dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Task:
    """One fit. ``split`` is None for the fit on all rows."""

    name: str
    split: int | None
    estimator: Any
    pairwise: bool
    train: Array
    test: Array
    include_train: bool
    raises: bool

    @property
    def place(self) -> str:
        rows = "all rows" if self.split is None else f"split {self.split}"
        return f"The model {self.name!r} failed on {rows}"


def is_pairwise(estimator: Any) -> bool:
    return bool(get_tags(estimator).input_tags.pairwise)


def features(estimator: Any, pairwise: bool, X: Any, rows: Array, train: Array) -> Any:
    if pairwise:
        return split_rows(estimator, X, None, rows, train)[0]
    # scikit-learn's general indexing costs as much as a small fit.
    return X[rows] if type(X) is np.ndarray else take_rows(X, rows)


def _follows_rows(value: Any, n_rows: int) -> bool:
    if isinstance(value, list | tuple | range):
        return len(value) == n_rows
    return tuple(getattr(value, "shape", ()))[:1] == (n_rows,)


def _fit(key: str | None, task: Task, data: Data) -> Fitted:
    """``key`` stands for the other two arguments in the store."""

    def of(rows: Array) -> Any:
        return features(task.estimator, task.pairwise, data.X, rows, task.train)

    params = {
        name: take_rows(value, task.train) if _follows_rows(value, len(data.y)) else value
        for name, value in data.params[task.name].items()
    }
    model = clone(task.estimator)
    model.fit(of(task.train), data.y[task.train], **params)
    sides = {"test": task.test, "train": task.train} if task.include_train else {"test": task.test}
    return {
        on: respond(model, partial(of, rows), len(rows), data.classes) for on, rows in sides.items()
    }


def _attempt(fit: Callable[..., Fitted], key: str | None, task: Task, data: Data) -> Fitted | str:
    try:
        return fit(key, task, data)
    except Exception as error:
        message = f"{task.place}: {type(error).__name__}: {error}"
        if task.raises:
            raise ValueError(
                f"{message}\nPass error_score=float('nan') to keep the other fits."
            ) from error
        return message


def _attempt_in_worker(
    fit: Callable[..., Fitted], key: str | None, task: Task, parcel: Array, X: Array | None
) -> Fitted | str:
    data = pickle.loads(parcel.data)  # made by _pack, in this same run
    return _attempt(
        fit, key, task, data if X is None else Data(X, data.y, data.classes, data.params)
    )


def _pack(data: Data) -> tuple[Array, Array | None]:
    """Put the data in plain arrays, which joblib and Dask send once and not with every fit."""
    X = data.X if type(data.X) is np.ndarray and not data.X.dtype.hasobject else None
    rest = data if X is None else Data(None, data.y, data.classes, data.params)
    pickled = pickle.dumps(joblib.wrap_non_picklable_objects(rest, keep_wrapper=False))
    return np.frombuffer(pickled, dtype=np.uint8), X


def run(
    tasks: Iterable[Task], data: Data, n_jobs: int | None, memory: Any
) -> Iterator[Fitted | str]:
    """Each task's responses, or what went wrong, in order."""
    fit = _fit if memory is None else memory.cache(_fit, ignore=["task", "data"])
    keyed = ((None, task) for task in tasks) if memory is None else _with_keys(tasks, data)
    if joblib.effective_n_jobs(n_jobs) == 1 and not _is_remote():
        return (_attempt(fit, key, task, data) for key, task in keyed)
    packed = _pack(data)
    streams = getattr(joblib.parallel.get_active_backend()[0], "supports_return_generator", False)
    parallel = Parallel(n_jobs=n_jobs, return_as="generator" if streams else "list")
    calls = (delayed(_attempt_in_worker)(fit, *each, *packed) for each in keyed)
    results: Iterator[Fitted | str] = iter(parallel(calls))
    return results


def _is_remote() -> bool:
    """A cluster of one worker is still where the user wants the fits."""
    return type(joblib.parallel.get_active_backend()[0]).__name__ == "DaskDistributedBackend"


def _with_keys(tasks: Iterable[Task], data: Data) -> Iterator[tuple[str, Task]]:
    shared = fingerprint(data.X, data.y, data.classes, get_config())
    models: dict[str, str] = {}
    for task in tasks:
        if task.name not in models:
            models[task.name] = fingerprint(clone(task.estimator), data.params[task.name])
        yield (
            joblib.hash((shared, models[task.name], task.train, task.test, task.include_train)),
            task,
        )

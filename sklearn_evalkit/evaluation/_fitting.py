"""Running the fits, serially or through joblib."""

import pickle
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from typing import Any

import joblib
import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import get_tags
from sklearn.utils.parallel import Parallel, delayed

from .._progress import SECONDS_BEFORE_PROGRESS
from .._sklearn import split_rows, take_rows
from .._validation import Array
from ._parameters import chosen_parameters
from ._record import Responses
from ._responses import respond

# Fits of small data run back to back, until they have seen this many rows or taken this long.
_BURST_ROWS, _BURST_SECONDS = 2**15, 0.1


@dataclass(frozen=True)
class Data:
    X: Any
    y: Array
    classes: Array | None
    #: By model, the arguments of ``fit``.
    params: dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Task:
    """One fit. With no training rows, the estimator is fitted already and only predicts."""

    name: str
    #: The split or the training run; None for the fit on all rows.
    split: int | None
    estimator: Any
    pairwise: bool
    train: Array
    test: Array
    include_train: bool
    raises: bool
    #: What the fit is stored under, with ``memory``.
    key: str | None = None
    #: More rows to predict, by which a stored fit can be told from a fresh one.
    witnesses: Array | None = None

    @property
    def place(self) -> str:
        unit = "split" if len(self.train) else "run"
        rows = "all rows" if self.split is None else f"{unit} {self.split}"
        return f"The model {self.name!r} failed on {rows}"


@dataclass(frozen=True)
class Fit:
    """What is kept of a fitted model."""

    #: By the rows predicted: "test", and perhaps "train" and "witnesses".
    responses: dict[str, Responses]
    #: By the same rows and by method, why a response is missing.
    faults: dict[str, dict[str, str]]
    seconds: float = np.nan
    best_params: dict[str, Any] | None = None


#: Takes a task's key, the task and the data.
Fitter = Callable[[str | None, Task, Data], Fit]


def is_pairwise(estimator: Any) -> bool:
    return bool(get_tags(estimator).input_tags.pairwise)


def features(estimator: Any, pairwise: bool, X: Any, rows: Array, train: Array) -> Any:
    if pairwise:
        kernel = X if sparse.issparse(X) else np.asarray(X)
        return split_rows(estimator, kernel, None, rows, train)[0]
    # scikit-learn's general indexing costs as much as a small fit.
    if type(X) is np.ndarray:
        return X.take(rows, axis=0) if X.flags.c_contiguous else X[rows]
    return take_rows(X, rows)


def _follows_rows(value: Any, n_rows: int) -> bool:
    if isinstance(value, list | tuple | range):
        return len(value) == n_rows
    return tuple(getattr(value, "shape", ()))[:1] == (n_rows,)


def fit_and_predict(key: str | None, task: Task, data: Data) -> Fit:
    """``key`` stands for the other two arguments in the store."""

    def features_of(rows: Array) -> Any:
        return features(task.estimator, task.pairwise, data.X, rows, task.train)

    model, seconds = task.estimator, np.nan
    if len(task.train):
        params = {
            name: take_rows(value, task.train) if _follows_rows(value, len(data.y)) else value
            for name, value in data.params[task.name].items()
        }
        model, X, y = clone(model), features_of(task.train), data.y[task.train]
        start = time.perf_counter()
        model.fit(X, y, **params)
        seconds = time.perf_counter() - start
    train = task.train if task.include_train else None
    responses, faults = {}, {}
    for on, rows in {"test": task.test, "train": train, "witnesses": task.witnesses}.items():
        if rows is not None:
            fresh_rows = partial(features_of, rows)
            responses[on], faults[on] = respond(model, fresh_rows, len(rows), data.classes)
    return Fit(responses, faults, seconds, chosen_parameters(model))


def _attempt(fitter: Fitter, task: Task, data: Data) -> Fit | str:
    try:
        return fitter(task.key, task, data)
    except Exception as error:
        message = f"{task.place}: {type(error).__name__}: {error}"
        if not task.raises:
            return message
        advice = "Pass error_score=float('nan') to keep the other fits."
        if isinstance(error, NotFittedError) and not len(task.train):
            advice = "cv='prefit' takes fitted models. Fit it first, or pass another cv."
        raise ValueError(f"{message}\n{advice}") from error


def _attempt_in_worker(fitter: Fitter, task: Task, parcel: Array, X: Array | None) -> Fit | str:
    data = pickle.loads(parcel.data)  # made by Runner._packed, in this same run
    return _attempt(fitter, task, data if X is None else replace(data, X=X))


class _OnCluster(Parallel):  # type: ignore[misc]
    """joblib runs a single job in the caller, but a cluster is where the user wants the fits."""

    def _initialize_backend(self) -> int:
        return max(int(super()._initialize_backend()), 2)


@dataclass(frozen=True)
class Runner:
    data: Data
    n_jobs: int | None
    progress: bool | str

    def run(
        self,
        tasks: Iterable[Task],
        total: int,
        fitter: Fitter = fit_and_predict,
        title: str = "evaluate",
    ) -> Iterator[Fit | str]:
        """Each task's fit, or what went wrong, in order."""
        results = self._results(tasks, fitter)
        if not self.progress:
            return results
        from tqdm import tqdm  # on first use, to keep importing the package quick

        delay = SECONDS_BEFORE_PROGRESS if self.progress == "auto" else 0
        return iter(tqdm(results, total=total, desc=title, unit="fit", delay=delay))

    def _results(self, tasks: Iterable[Task], fitter: Fitter) -> Iterator[Fit | str]:
        backend = joblib.parallel.get_active_backend()[0]
        on_cluster = type(backend).__name__ == "DaskDistributedBackend"
        if not on_cluster and joblib.effective_n_jobs(self.n_jobs) == 1:
            return self._in_bursts(iter(tasks), fitter)
        streams = getattr(backend, "supports_return_generator", False)
        parallel = (_OnCluster if on_cluster else Parallel)(
            n_jobs=self.n_jobs, return_as="generator" if streams else "list"
        )
        parcel, X = self._packed
        calls = (delayed(_attempt_in_worker)(fitter, task, parcel, X) for task in tasks)
        results: Iterator[Fit | str] = iter(parallel(calls))
        return results

    def _in_bursts(self, tasks: Iterator[Task], fitter: Fitter) -> Iterator[Fit | str]:
        """Between quick fits, our own steps would run from a cold cache and take twice as long."""
        while burst := list(islice(tasks, max(_BURST_ROWS // len(self.data.y), 1))):
            done, deadline = [], time.monotonic() + _BURST_SECONDS
            for task in burst:
                done.append(_attempt(fitter, task, self.data))
                if time.monotonic() > deadline:  # the progress bar keeps up with slow fits
                    yield from done
                    done.clear()
            yield from done

    @cached_property
    def _packed(self) -> tuple[Array, Array | None]:
        """The data in plain arrays, which joblib and Dask send once and not with every fit."""
        data = self.data
        X = data.X if type(data.X) is np.ndarray and not data.X.dtype.hasobject else None
        rest = data if X is None else replace(data, X=None)
        pickled = pickle.dumps(joblib.wrap_non_picklable_objects(rest, keep_wrapper=False))
        return np.frombuffer(pickled, dtype=np.uint8), X

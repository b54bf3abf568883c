"""Running the fits, serially or through joblib."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import joblib
import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import get_tags
from sklearn.utils.parallel import Parallel, delayed

from ..._sklearn import split_rows, take_params, take_rows
from ..._validation import Array
from .._parameters import chosen_parameters
from .._record import Responses
from .._responses import respond
from ._parts import check_searches


class Data(NamedTuple):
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
    train: Array
    test: Array
    raises: bool
    include_train: bool = False
    pairwise: bool = False
    holds_a_search: bool = False

    @property
    def place(self) -> str:
        unit = "split" if len(self.train) else "run"
        rows = "all rows" if self.split is None else f"{unit} {self.split}"
        return f"The model {self.name!r} failed on {rows}"

    def fit(self, data: Data) -> tuple[Any, float]:
        """The fitted model, and the seconds that it took."""
        if not len(self.train):
            return self.estimator, np.nan
        params = take_params(data.X, data.params[self.name], self.train)
        model, X = clone(self.estimator), self._features(data, self.train)
        start = time.perf_counter()
        model.fit(X, data.y[self.train], **params)
        seconds = time.perf_counter() - start
        if self.holds_a_search:
            check_searches(model)
        return model, seconds

    def respond(self, model: Any, data: Data, rows: Array) -> tuple[Responses, dict[str, str]]:
        return respond(model, lambda: self._features(data, rows), len(rows), data.classes)

    def _features(self, data: Data, rows: Array) -> Any:
        return features(self.estimator, self.pairwise, data.X, rows, self.train)


@dataclass(frozen=True)
class Fit:
    """What is kept of a fitted model."""

    #: By the rows predicted: "test", and perhaps "train".
    responses: dict[str, Responses]
    #: By the same rows and by method, why a response is missing.
    faults: dict[str, dict[str, str]]
    seconds: float = np.nan
    best_params: dict[str, Any] | None = None
    #: With ``memory``, for a model's first fit: a digest of all that it says.
    signature: str = ""
    #: Only for a question that will ask it more.
    model: Any = None

    @classmethod
    def of(cls, model: Any, seconds: float, task: Task, data: Data) -> "Fit":
        responses, faults = {}, {}
        responses["test"], faults["test"] = task.respond(model, data, task.test)
        if task.include_train:
            responses["train"], faults["train"] = task.respond(model, data, task.train)
        return cls(responses, faults, seconds, chosen_parameters(model))


Fitter = Callable[[Task, Data], Fit]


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


def fit_and_predict(task: Task, data: Data) -> Fit:
    return Fit.of(*task.fit(data), task, data)


def _attempt(fitter: Fitter, task: Task, *data: Any) -> Fit | str:
    """The data come in parts, since Dask sends a large argument only once."""
    try:
        return fitter(task, Data(*data))
    except Exception as error:
        message = f"{task.place}: {type(error).__name__}: {error}"
        if not task.raises:
            return message
        advice = "With error_score=float('nan'), evaluate keeps the other fits."
        if isinstance(error, NotFittedError) and not len(task.train):
            advice = "This takes a fitted model. Fit it first, or give it to evaluate with a cv."
        raise ValueError(f"{message}\n{advice}") from error


def run(
    tasks: Iterable[Task], data: Data, n_jobs: int | None, fitter: Fitter = fit_and_predict
) -> Iterator[Fit | str]:
    """Each task's fit, or what went wrong, in order."""
    if joblib.effective_n_jobs(n_jobs) == 1:
        return (_attempt(fitter, task, *data) for task in tasks)
    streams = getattr(joblib.parallel.get_active_backend()[0], "supports_return_generator", False)
    parallel = Parallel(n_jobs=n_jobs, return_as="generator" if streams else "list")
    results: Iterable[Fit | str] = parallel(delayed(_attempt)(fitter, t, *data) for t in tasks)
    return iter(results)

"""Fits kept on disk. They are filed under what a fresh first fit of the model says.

So an edit to anything that the fit reads leads to other keys, and so does a model with no seed.
"""

import os
import pickle
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, cast

import joblib
import numpy as np
import sklearn
from sklearn.base import clone

from ..._warn import warn
from ._fingerprint import fingerprint
from ._tasks import Data, Fit, Task, fit_and_predict, run


def check_memory(memory: Any) -> Any:
    """A joblib.Memory that workers find from any working directory, or None."""
    if isinstance(memory, str | os.PathLike):
        return joblib.Memory(os.path.abspath(os.path.expanduser(memory)), verbose=0)
    if not isinstance(memory, joblib.Memory | None):
        raise TypeError(f"memory must be a path or a joblib.Memory; got {memory!r}.")
    if memory is None or memory.location is None:
        return None
    is_relative = memory.backend == "local" and not os.path.isabs(memory.location)
    return check_memory(memory.location) if is_relative else memory


def run_with_memory(
    memory: Any,
    tasks: list[Task],
    later: Iterable[Task],
    data: Data,
    n_jobs: int | None,
) -> Iterator[Fit | str]:
    """``tasks`` are each model's first, which is always run."""
    shared = fingerprint(data.X, data.y, data.classes, sklearn.get_config(), sklearn.__version__)
    firsts, shelves = list(run(tasks, data, n_jobs, _signed_fit)), {}
    for task, first in zip(tasks, firsts, strict=True):
        if isinstance(first, Fit):  # or else nothing can be checked
            key = fingerprint(shared, Fit, clone(task.estimator), data.params[task.name])
            _warn_of_change(memory, key, task, first.signature)
            shelves[task.name] = key + first.signature, _faulty(first)
    stored = memory.cache(_parcel, ignore=["task", "data"])
    yield from firsts
    yield from run(later, data, n_jobs, partial(_stored_fit, stored, shelves))


def _signed_fit(task: Task, data: Data) -> Fit:
    model, seconds = task.fit(data)
    fit = Fit.of(model, seconds, task, data)
    said = [fit.responses["test"]]
    # A split may test as little as one row, which an edit can easily leave as it was.
    for rows in (np.arange(len(data.y)), task.train):
        with suppress(Exception):  # the model owes nothing to rows outside its split
            said.append(task.respond(model, data, rows)[0])
            break
    # Threads may add up the same numbers in another order, so the last bits do not count.
    rounded = [{method: _leading_bits(each[method]) for method in each} for each in said]
    return replace(fit, signature=fingerprint(rounded, fit.best_params))


def _leading_bits(values: Any) -> Any:
    fractions, exponents = np.frexp(values.astype(np.float64))
    return np.ldexp(np.rint(fractions * 2**27), exponents - 27)


def _faulty(fit: Fit) -> set[str]:
    return {method for faults in fit.faults.values() for method in faults}


def _parcel(key: str, task: Task, data: Data) -> tuple[bytes, int]:
    """``key`` stands for the other two arguments in the store."""
    pickled = pickle.dumps(fit_and_predict(task, data))
    return pickled, zlib.crc32(pickled)


def _stored_fit(
    stored: Any, shelves: dict[str, tuple[str, set[str]]], task: Task, data: Data
) -> Fit:
    if task.name not in shelves:
        return fit_and_predict(task, data)
    shelf, always_faulty = shelves[task.name]
    call = joblib.hash((shelf, task.train, task.test, task.include_train)), task, data
    if stored.check_call_in_cache(*call):
        pickled, checksum = stored(*call)
        # A method that failed here, but not in the fresh fit, may have failed for a moment only.
        if zlib.crc32(pickled) != checksum or _faulty(pickle.loads(pickled)) - always_faulty:
            stored.call(*call)
    return cast(Fit, pickle.loads(stored(*call)[0]))


def _last_signature(key: str, signature: str) -> str:
    return signature


def _warn_of_change(memory: Any, key: str, task: Task, signature: str) -> None:
    last = memory.cache(_last_signature, ignore=["signature"])
    call = joblib.hash((key, task.name, task.train, task.test)), signature
    if last(*call) != signature:
        last.call(*call)
        warn(
            f"The model {task.name!r} no longer predicts as its stored fits did, so its splits are "
            "fitted again. Either something that it reads has changed, or it needs a random_state."
        )

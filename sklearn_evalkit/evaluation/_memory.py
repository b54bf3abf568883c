"""Fits kept on disk, and the check that they are still the fits that the code would give."""

import os
import sys
import uuid
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import joblib
import numpy as np
import scipy
import sklearn
from sklearn.base import clone

from .._warn import warn
from ._fingerprint import fingerprint
from ._fitting import Fit, Runner, Task, fit_and_predict

# A split may test as little as one row, which an edit can easily leave as it was.
_MOST_WITNESSES = 1000
# Threads may add up the same numbers in another order.
_ROUNDING = 1e-9


def check_memory(memory: Any) -> Any:
    if isinstance(memory, str | os.PathLike):
        memory = joblib.Memory(os.fspath(memory), verbose=0)
    if not hasattr(memory, "cache"):
        raise TypeError(f"memory must be a path or a joblib.Memory; got {memory!r}.")
    return memory


def _new_edition(key: str) -> str:
    return uuid.uuid4().hex


class _Shelf:
    """One model's stored fits.

    Those of a model with the user's code belong to an edition. A run adds to an edition only
    after a stored fit has passed the check, and else starts a new one. So fits of two versions of
    the code never mix, even if a run is killed or takes other splits.
    """

    def __init__(
        self, memory: Any, key: str, tasks: Callable[[], Iterator[Task]], is_checked: bool
    ) -> None:
        self._key, self._tasks, self._is_checked = key, tasks, is_checked
        self._editions = memory.cache(_new_edition)
        self._series = self._edition = ""
        if is_checked:
            self._series = self._key_of(next(tasks()))
            self._edition = self._editions(self._series)

    def _key_of(self, task: Task) -> str:
        parts = self._key, self._edition, task.train, task.test, task.include_train
        return str(joblib.hash(parts))

    def tasks(self) -> Iterator[Task]:
        for task in self._tasks():
            witnesses = None
            if self._is_checked and task.split == 0:
                witnesses = task.train[:: -(-len(task.train) // _MOST_WITNESSES)]
            yield replace(task, key=self._key_of(task), witnesses=witnesses)

    def start_again(self) -> None:
        self._editions.call(self._series)
        self._edition = self._editions(self._series)


def run_with_memory(
    runner: Runner,
    memory: Any,
    models: dict[str, Any],
    tasks_of: Callable[[str], Iterator[Task]],
    total: int,
) -> Iterator[Fit | str]:
    data, fitter = runner.data, memory.cache(fit_and_predict, ignore=["task", "data"])
    versions = [sys.version_info[:2], *(each.__version__ for each in (np, scipy, sklearn))]
    shared = fingerprint(data.X, data.y, data.classes, sklearn.get_config(), versions, Fit)
    shelves, samples, keys = {}, [], set()
    for name, model in models.items():
        own = fingerprint(clone(model), data.params[name])
        is_checked = shared.has_users_code or own.has_users_code
        # Two models of one key can still differ, in what their code reads.
        key = shared.key + own.key + (name if is_checked and own.key in keys else "")
        keys.add(own.key)
        shelf = shelves[name] = _Shelf(memory, key, partial(tasks_of, name), is_checked)
        if is_checked:
            stored = (t for t in shelf.tasks() if fitter.check_call_in_cache(t.key, t, data))
            sample = next(stored, None)
            if sample is None:
                shelf.start_again()
            else:
                samples.append((sample, fitter(sample.key, sample, data)))
    for name in _stale(runner, samples):
        shelves[name].start_again()
    return runner.run((task for shelf in shelves.values() for task in shelf.tasks()), total, fitter)


def _stale(runner: Runner, samples: list[tuple[Task, Fit]]) -> list[str]:
    """The models whose stored fit is not what a fresh one gives."""
    changed = [(task, fresh) for task, fresh, same in _redo(runner, samples) if not same]
    stale = []
    for task, fresh, same in _redo(runner, changed):
        if same or isinstance(fresh, str):
            stale.append(task.name)
            message = (
                f"The model {task.name!r} no longer predicts as its stored fits did: its code, or "
                "something that the code reads, has changed. All its splits are fitted again."
            )
        else:
            message = (
                f"Two fresh fits of the model {task.name!r} differ, so it is unseeded. Its stored "
                "fits are reused, and edits to its code or to what that reads may go unseen. Give "
                "it a random_state, or clear memory after an edit."
            )
        warn(message)
    return stale


def _redo(runner: Runner, earlier: list[tuple[Task, Any]]) -> list[tuple[Task, Fit | str, bool]]:
    """Each task, its fresh fit, and whether that predicts as the earlier one."""
    if not earlier:
        return []
    tasks = [task for task, _ in earlier]
    fits = list(runner.run(tasks, len(tasks), title="check memory"))
    return [(task, new, _agree(old, new)) for (task, old), new in zip(earlier, fits, strict=True)]


def _agree(first: Fit | str, second: Fit | str) -> bool:
    if isinstance(first, str) or isinstance(second, str):
        return False
    for on in first.responses.keys() & second.responses.keys():
        old, new = first.responses[on], second.responses[on]
        if old.keys() != new.keys() or not all(
            np.allclose(old[method], new[method], rtol=_ROUNDING, atol=0) for method in old
        ):
            return False
    return True

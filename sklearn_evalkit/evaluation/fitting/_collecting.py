"""From fits, as they come in, to each model's record."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.exceptions import FitFailedWarning

from ..._progress import with_progress
from ..._validation import read_only
from ..._warn import warn
from .._record import ModelRecord, Responses
from .._responses import ResponseWriter
from .._splits import Splits
from ._tasks import Fit


class AllFitsFailedError(ValueError):
    """No model could be fitted on any split."""


class ModelWriter:
    """Takes one model's fits. A split that gets none has failed."""

    def __init__(self, splits: Splits, n_fits: int, include_train: bool = False) -> None:
        self._n_runs = n_fits if splits.is_fitted else None
        unit = "run" if splits.is_fitted else "split"
        if splits.is_fitted:
            splits = Splits.fitted(splits.n_rows, n_fits)
        sides = ("test", "train") if include_train else ("test",)
        self._writers = {on: ResponseWriter(splits.rows(on), unit) for on in sides}
        self._full: dict[str, Responses] = {}
        self._failed = np.ones(len(splits), dtype=bool)
        self._seconds = np.full(len(splits), np.nan)
        self._best_params: list[dict[str, Any] | None] = [None] * len(splits)

    def write(self, split: int, fit: Fit) -> None:
        """The fit after the last split's is the one on all rows."""
        if split == len(self._failed):
            self._full = {"full": fit.responses["test"]}
            return
        self._failed[split], self._seconds[split] = False, fit.seconds
        self._best_params[split] = fit.best_params
        for on, writer in self._writers.items():
            writer.write(split, fit.responses[on], fit.faults[on])

    def finish(self) -> ModelRecord:
        responses = {on: writer.finish() for on, writer in self._writers.items()}
        faults: dict[str, str] = {}
        for writer in self._writers.values():
            faults = writer.faults | faults
        is_search = any(chosen is not None for chosen in self._best_params)
        return ModelRecord(
            responses | self._full,
            self._failed,
            n_runs=self._n_runs,
            fit_times=read_only(self._seconds),
            best_params=tuple(self._best_params) if is_search else None,
            faults=faults or None,
            mixed_scores=self._writers["test"].mixed_scores,
        )


def collect(
    results: Iterator[Fit | str],
    n_fits: dict[str, int],
    splits: Splits,
    include_train: bool,
    progress: bool | str,
) -> dict[str, ModelRecord]:
    """``results`` holds each model's first fit, and then each one's others."""
    writers = {name: ModelWriter(splits, count, include_train) for name, count in n_fits.items()}
    places = [(name, 0) for name in n_fits]
    places += [(name, split) for name, count in n_fits.items() for split in range(1, count)]
    failures = []
    for (name, split), result in zip(
        places, with_progress(results, len(places), "evaluate", progress), strict=True
    ):
        if isinstance(result, str):
            failures.append(result)
        else:
            writers[name].write(split, result)
    records = {name: writer.finish() for name, writer in writers.items()}
    if all(record.failed.all() for record in records.values()):
        raise AllFitsFailedError(f"Every fit failed. {failures[0]}")
    if failures:
        message = f"{len(failures)} fits failed and are left out. {failures[0]}"
        warn(message, FitFailedWarning)
    return records

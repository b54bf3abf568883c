"""One model's scores under one metric, on some splits of a record or a view."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .._sentences import Note, listed, note
from .._validation import Array
from ..metrics import Batch, Metric, reads_only_extremes
from ._measure import Measurement, measure, measure_pooled
from ._record import Record
from ._tested import Tested


@dataclass(frozen=True, eq=False)
class Scored:
    record: Record
    name: str
    metric: Metric
    splits: Array
    #: All the predictions are scored as one test set.
    pooled: bool
    #: A subgroup often lacks a class, and a conventional 0 would then count against the model.
    skips_undefined: bool = False

    @cached_property
    def measurement(self) -> Measurement:
        measured = self._measure(self.splits)
        if self.skips_undefined and not np.isnan(measured.scores[measured.undefined]).all():
            defined = self._measure(self.splits & ~measured.undefined)
            return replace(defined, undefined=measured.undefined)
        return measured

    def _measure(self, splits: Array) -> Measurement:
        if self.pooled and self.record.splits.test.sizes[splits].any():
            return measure_pooled(self.record, self.name, self.metric, splits, influence=True)
        return measure(self.record, self.name, self.metric, chosen=splits, influence=True)

    @cached_property
    def tested(self) -> Tested:
        """Of the splits that have a score."""
        scores = self.measurement.scores
        missing = np.isnan(scores.reshape(len(scores), -1)).all(axis=1)
        return Tested(self.record, np.asarray(~missing))

    @property
    def n_scores(self) -> int:
        return int(self.tested.splits.sum())

    @property
    def is_defined(self) -> bool:
        """It has a score that is more than a convention."""
        return bool((self.tested.splits & ~self.measurement.undefined).any())

    @cached_property
    def estimate(self) -> Any:
        scores = self.measurement.scores[self.tested.splits]
        return scores[0] if self.pooled else scores.mean(axis=0)

    @property
    def method(self) -> str:
        return self.metric.method_among(self.record.responses(self.name, "test"), self.name)

    @cached_property
    def rests_on_extremes(self) -> bool:
        """Whether a test set's few worst rows set a user's metric. Half-samples misjudge those."""
        target, n_sets = self.record.target, self.n_scores
        n_rows = self.tested.n_rows if self.pooled else self.tested.n_predictions // max(n_sets, 1)
        is_of_values = self.metric.kernel.is_own and target.classes is None
        return is_of_values and reads_only_extremes(self.metric.kernel, target.y, n_rows)

    def batch(self, tested: Tested | None = None, *, pooled: bool = True) -> Batch:
        """The scored predictions, or those of ``tested``."""
        splits = (tested or self.tested).splits
        return self.record.batch_of_splits(self.name, self.method, splits, pooled=pooled)[1]


def doubles_with_the_rows(record: Record, name: str, metric: Metric) -> bool:
    """Whether the value changes by half when each row of a test set is there twice."""
    metric.kernel.check_follows_rows(record.splits.test.sizes)
    split, responses = int(record.usable(name).argmax()), record.responses(name, "test")
    method, test = metric.method_among(responses, name), record.splits.test
    places = np.arange(len(test.values))[test.span(split)]
    once, twice = (
        metric.kernel.measure(
            record.batch(test.values[each], method, responses[method][each])
        ).values[0]
        for each in (places, np.tile(places, 2))
    )
    return bool(abs(twice) > 1.5 * abs(once))


def true_zeros(record: Record, metric: Metric) -> Note | None:
    """Names the tested rows whose true value is 0, if there are any."""
    tested = Tested.of_all(record)
    zeros = np.flatnonzero((record.target.y == 0) & (tested.times > 0))
    rows = listed([*map(str, record.target.row_ids[zeros])])
    found = note("true_zeros", metric=metric.name, n=len(zeros), n_rows=tested.n_rows, rows=rows)
    return found if len(zeros) else None

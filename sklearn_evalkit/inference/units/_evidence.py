"""One model's scores under one metric."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..._validation import Array
from ...evaluation import Measurement, Record, measure, measure_pooled
from ...metrics import Batch, Metric, reads_only_extremes
from ...stats import noise_of
from ._effects import Effects, effects_of_halves, effects_of_influence
from ._reach import Extremes, Reach, reach_of
from ._tested import Tested

#: How many test sets show what an unseen row would do, if they can be pooled and if not.
_POOLED_FOR_REACH, _APART_FOR_REACH = 10, 3


@dataclass(frozen=True, eq=False)
class Evidence:
    """On some splits of a record or a view."""

    record: Record
    name: str
    metric: Metric
    splits: Array
    #: All the predictions are scored as one test set.
    pooled: bool
    extremes: Extremes
    #: The metric grows with the number of rows.
    is_total: bool = False
    #: A subgroup often lacks a class, and a conventional 0 would then count against the model.
    skips_undefined: bool = False
    #: Which of the seeded ways to deal many units into bundles.
    deal: int = 0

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
    def noise(self) -> Any:
        """The size below which a difference from its estimate is rounding."""
        return noise_of(self.measurement.scores[self.tested.splits]).mean(axis=0)

    @cached_property
    def scores(self) -> Array:
        """Those that exist, with the scorer's sign. Of a pooled score, each split's part in it."""
        scores: Array = self.measurement.scores[self.tested.splits]
        parts = self.effects.by_split if self.pooled else None
        return scores if parts is None else scores + len(scores) * parts

    @property
    def method(self) -> str:
        return self.metric.method_among(self.record.responses(self.name, "test"), self.name)

    @property
    def is_right_or_wrong(self) -> bool:
        are_labels = self.method == "predict" and self.extremes.are_labels
        # A curve weighs the two kinds of error differently at each point.
        return (are_labels and not self.metric.kernel.shape) or self.metric.kernel.is_pass_or_fail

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

    @cached_property
    def rightness(self) -> Array:
        """The share of each row's labels that are right."""
        tested = self.tested
        rows, batch = self.record.batch_of_splits(
            self.name, self.method, tested.splits, pooled=True
        )
        n_right = np.bincount(rows, batch.response == batch.y, len(tested.times))
        return np.asarray(n_right / np.maximum(tested.times, 1))

    @cached_property
    def reach(self) -> Reach:
        pooled = self.pooled or (self.metric.kernel.poolable and not self.is_total)
        most = _POOLED_FOR_REACH if pooled else _APART_FOR_REACH
        batch = self.batch(self.tested if self.pooled else self.tested.thinned(most), pooled=pooled)
        unseen = self.extremes.unseen_rows(self.name, self.metric.kernel, batch, self.tested)
        return reach_of(self.metric, batch, unseen, self.tested, is_defined=self.is_defined)

    @cached_property
    def effects(self) -> Effects:
        influence = self.measurement.influence
        return (
            effects_of_halves(self) if influence is None else effects_of_influence(self, influence)
        )

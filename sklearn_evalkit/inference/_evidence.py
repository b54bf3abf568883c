"""A model's measurement, and the contrast of one or two that a rule is asked about."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .._validation import Array
from ..evaluation._measure import Measurement, measure, measure_pooled
from ..evaluation._record import Record
from ..metrics._kernels import Batch, Metric, SmoothKernel
from ..stats._ties import differences, noise_of
from ._effects import Influence, Tested, Variances


@dataclass(frozen=True, eq=False)
class Evidence:
    """One model under one metric, on some splits of a record or a view."""

    record: Record
    name: str
    metric: Metric
    splits: Array
    #: All the predictions are scored as one test set.
    pooled: bool
    units: Array | None

    @cached_property
    def measurement(self) -> Measurement:
        return self._measure(self.record, influence=True)

    def _measure(self, record: Record, *, influence: bool = False) -> Measurement:
        if self.pooled and self.splits.any():
            return measure_pooled(record, self.name, self.metric, self.splits)
        return measure(record, self.name, self.metric, chosen=self.splits, influence=influence)

    @cached_property
    def tested(self) -> Tested:
        """Of the splits that have a score."""
        scores = self.measurement.scores
        missing = np.isnan(scores.reshape(len(scores), -1)).all(axis=1)
        return Tested(self.record, np.asarray(~missing), self.units)

    @property
    def n_scores(self) -> int:
        return int(self.tested.splits.sum())

    @cached_property
    def scores(self) -> Array:
        """Those that exist, with the scorer's sign."""
        return np.asarray(self.measurement.scores[self.tested.splits])

    @cached_property
    def estimate(self) -> Any:
        return self.scores[0] if self.pooled else self.scores.mean(axis=0)

    @property
    def method(self) -> str:
        return self.metric.method_among(self.record.responses(self.name, "test"), self.name)

    def batch(self) -> Batch:
        """All the scored predictions, as one test set."""
        splits = self.tested.splits
        return self.record.batch_of_splits(self.name, self.method, splits, pooled=True)[1]

    @cached_property
    def effects(self) -> Influence | None:
        influence = self.measurement.influence
        if influence is None or self.tested.n_units < 2:
            return None
        return Influence(self.tested, influence)

    def count_interval(self, inflation: float, z: float) -> tuple[Any, Any] | None:
        """The one-test-set interval of the pooled counts, on fewer rows by ``inflation``."""
        kernel, sums = self.metric.kernel, self.measurement.sums
        if not isinstance(kernel, SmoothKernel):
            return None
        squares = sums
        if self.record.target.weight is not None:
            squares = self._measure(self.record.squared_weights).sums
        scale = self.tested.n_rows / self.tested.n_predictions / inflation
        return kernel.count_interval(self.metric.sign * self.estimate, sums, squares, scale, z)


@dataclass(frozen=True, eq=False)
class Contrast:
    """One model's score, or its score minus another's."""

    first: Evidence
    second: Evidence | None = None

    @property
    def sides(self) -> list[Evidence]:
        return [self.first] if self.second is None else [self.first, self.second]

    @cached_property
    def scores(self) -> Array:
        if self.second is None:
            return self.first.scores
        return differences(self.first.scores, self.second.scores)[0]

    @cached_property
    def noise(self) -> Any:
        """The size below which a difference is rounding."""
        return np.max([noise_of(side.scores).mean(axis=0) for side in self.sides], axis=0)

    @cached_property
    def estimate(self) -> Any:
        if self.second is None:
            return self.first.estimate
        gap = self.first.estimate - self.second.estimate
        return np.where(np.abs(gap) > self.noise, gap, 0.0)

    @cached_property
    def variances(self) -> Variances | None:
        effects: Any = self.first.effects
        if effects is not None and self.second is not None:
            effects = effects - self.second.effects
        return None if effects is None else effects.variances()

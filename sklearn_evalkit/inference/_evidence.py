"""A model's measurement, and the contrast of one or two that a rule is asked about."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from .._validation import Array
from ..evaluation import Measurement, Record, measure, measure_pooled
from ..metrics import Batch, Metric
from ..stats import differences, noise_of
from ._effects import Influence, Tested, Variances
from ._resampling import Draws, resample, with_few_splits
from ._spread import Spread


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
    #: A subgroup often lacks a class in a test set, and a conventional 0 there would bias it.
    skips_undefined: bool = False

    @cached_property
    def measurement(self) -> Measurement:
        measured = self.rescore(self.record, influence=True)
        defined = self.splits & ~measured.undefined & (self.record.splits.test.sizes > 0)
        is_conventional = ~np.isnan(measured.scores[measured.undefined]).all()
        if self.skips_undefined and is_conventional and defined.any():
            again = measure(self.record, self.name, self.metric, chosen=defined, influence=True)
            return replace(again, undefined=measured.undefined)
        return measured

    def rescore(self, record: Record, *, influence: bool = False) -> Measurement:
        """Measure in the same way a record that differs in its weights or responses."""
        if self.pooled and record.splits.test.sizes[self.splits].any():
            return measure_pooled(record, self.name, self.metric, self.splits, influence=influence)
        return measure(record, self.name, self.metric, chosen=self.splits, influence=influence)

    @cached_property
    def tested(self) -> Tested:
        """Of the splits that have a score."""
        scores = self.measurement.scores
        missing = np.isnan(scores.reshape(len(scores), -1)).all(axis=1)
        return Tested(self.record, np.asarray(~missing), self.units)

    def affordable(self) -> "Evidence":
        """For scoring again: a slow metric keeps only the splits that are resampled."""
        if self.pooled or not self.metric.kernel.is_slow:
            return self
        few = with_few_splits(self.tested)
        return self if few is self.tested else replace(self, splits=few.splits)

    @property
    def n_scores(self) -> int:
        return int(self.tested.splits.sum())

    @cached_property
    def estimate(self) -> Any:
        scores = self.measurement.scores[self.tested.splits]
        return scores[0] if self.pooled else scores.mean(axis=0)

    @property
    def has_split_scores(self) -> bool:
        return not self.pooled or self.measurement.influence is not None

    @cached_property
    def scores(self) -> Array:
        """Those that exist, with the scorer's sign. Of a pooled score, each split's part in it."""
        splits, influence = self.tested.splits, self.measurement.influence
        scores: Array = self.measurement.scores[splits]
        if not self.pooled or influence is None:
            return scores
        test = self.record.splits.test
        totals, is_filled = np.zeros(len(splits)), test.sizes > 0
        totals[is_filled] = np.add.reduceat(influence, np.array(test.offsets[:-1])[is_filled])
        shares = totals[splits] * len(scores) / self.tested.weight
        return np.asarray(scores + self.metric.sign * shares)

    @property
    def method(self) -> str:
        return self.metric.method_among(self.record.responses(self.name, "test"), self.name)

    def batch(self) -> Batch:
        """All the scored predictions, as one test set."""
        splits = self.tested.splits
        return self.record.batch_of_splits(self.name, self.method, splits, pooled=True)[1]

    @cached_property
    def effects(self) -> Influence | Draws | None:
        """How the rows move the score. None if there are too few to tell."""
        if self.tested.n_units < 2:
            return None
        if self.measurement.influence is not None:
            return Influence(self.tested, self.measurement.influence)
        return resample(self.tested, self.name, self.method, self.metric, pooled=self.pooled)

    def count_interval(self, inflation: float, z: float) -> tuple[Any, Any] | None:
        """The one-test-set interval of the pooled counts, on fewer rows by ``inflation``."""
        kernel, sums = self.metric.kernel, self.measurement.sums
        squares = sums
        if self.record.target.weight is not None and np.size(sums):
            squares = self.rescore(self.record.squared_weights).sums
        scale = self.tested.n_rows / self.tested.n_predictions / inflation
        return kernel.count_interval(self.metric.sign * self.estimate, sums, squares, scale, z)


@dataclass(frozen=True, eq=False)
class Contrast:
    """One model's score, or its score minus another's."""

    first: Evidence
    second: Evidence | None = None
    #: It will be set against the same fits' score on other rows, so what they share cancels.
    against_other_rows: bool = field(default=False, kw_only=True)

    @property
    def is_difference(self) -> bool:
        return self.second is not None or self.against_other_rows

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
    def effects(self) -> Influence | Draws | None:
        """The two sides must have the same splits."""
        if self.first.effects is None or self.second is None:
            return self.first.effects
        second: Any = self.second.effects
        gap: Influence | Draws = self.first.effects - second
        return gap

    @cached_property
    def variances(self) -> Variances | None:
        return None if self.effects is None else self.effects.variances()

    @property
    def variance_of_mean(self) -> Spread | None:
        """U, for which the two sides need only have the same rows."""
        first: Any = self.first.effects
        if first is None or self.second is None:
            return self.variances and self.variances.of_mean
        gap: Spread = first.variance_of_gap(self.second.effects)
        return gap

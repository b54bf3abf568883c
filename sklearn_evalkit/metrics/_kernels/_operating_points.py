"""Metrics of one point on the ROC curve. They jump with the rows at the cut, so are resampled."""

from dataclasses import dataclass

import numpy as np

from ..._validation import Array
from .. import _levels as levels
from ._base import Batch, Measured
from ._ranking import LevelKernel


@dataclass(frozen=True)
class OperatingPointKernel(LevelKernel):
    #: The specificity, sensitivity or share of rows that sets the threshold.
    target: float
    decides = finds_a_cut_off = True

    def is_defined(self, positives: Array, negatives: Array) -> Array:
        return np.array(True)  # the value itself is NaN where it is not

    def measure(self, batch: Batch) -> Measured:
        values = self.value(*self.rank(batch).totals(batch.weight))
        return Measured.of_values(values)

    def no_information(self, batch: Batch) -> float:
        # Unrelated scores have the same class shares at every level.
        totals = self.rank(batch).totals(batch.weight).reshape(2, -1)
        return float(self.value(*np.outer(totals.sum(axis=1), totals.sum(axis=0) / totals.sum())))


class SensitivityKernel(OperatingPointKernel):
    is_optimistic = True

    def value(self, positives: Array, negatives: Array) -> Array:
        return levels.sensitivity_at_specificity(positives, negatives, self.target)


class SpecificityKernel(OperatingPointKernel):
    is_optimistic = True

    def value(self, positives: Array, negatives: Array) -> Array:
        return levels.specificity_at_sensitivity(positives, negatives, self.target)


class TopPrecisionKernel(OperatingPointKernel):
    def value(self, positives: Array, negatives: Array) -> Array:
        return levels.precision_at_top(positives, negatives, self.target)


class TopRecallKernel(OperatingPointKernel):
    def value(self, positives: Array, negatives: Array) -> Array:
        return levels.recall_at_top(positives, negatives, self.target)

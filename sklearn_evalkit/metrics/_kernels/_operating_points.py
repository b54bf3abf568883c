"""Metrics of one point on the ROC curve. They jump with the rows at the cut, so are resampled."""

from dataclasses import dataclass

import numpy as np

from ..._validation import Array
from .._levels import AtTarget
from ._base import Batch, Measured
from ._ranking import LevelKernel


@dataclass(frozen=True)
class OperatingPointKernel(LevelKernel):
    formula: AtTarget
    #: The specificity, sensitivity or share of rows that sets the threshold.
    target: float
    is_optimistic: bool = False
    decides = finds_a_cut_off = True

    def value(self, positives: Array, negatives: Array) -> Array:
        return self.formula(positives, negatives, self.target)

    def is_defined(self, positives: Array, negatives: Array) -> Array:
        return np.array(True)  # the value itself is NaN where it is not

    def measure(self, batch: Batch) -> Measured:
        values = self.value(*self.rank(batch).totals(batch.weight))
        return Measured.of_values(values)

    def no_information(self, batch: Batch) -> float:
        # Unrelated scores have the same class shares at every level.
        totals = self.rank(batch).totals(batch.weight).reshape(2, -1)
        return float(self.value(*np.outer(totals.sum(axis=1), totals.sum(axis=0) / totals.sum())))

"""Metrics of one point on the ROC curve. They jump with the rows at the cut, so are resampled."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from ..._validation import Array
from .. import _levels as levels
from .._binomial_bounds import unseen_rows, wilson
from ._base import Batch, Measured
from ._ranking import LevelKernel


@dataclass(frozen=True)
class OperatingPointKernel(LevelKernel):
    """The sums are the weights of the positives and of the negatives."""

    #: The specificity, sensitivity or share of rows that sets the threshold.
    target: float

    @abstractmethod
    def n_trials(self, sums: Array, squares: Array) -> float:
        """The rows of which the metric is a share."""

    def is_defined(self, positives: Array, negatives: Array) -> Array:
        return np.array(True)  # the value itself is NaN where it is not

    def measure(self, batch: Batch) -> Measured:
        totals = self.rank(batch).totals(batch.weight)
        values, sums = self.value(*totals), totals.sum(axis=-1, dtype=np.float64).T
        return Measured(values, np.isnan(values), sums, np.empty(0))

    def no_information(self, batch: Batch) -> float:
        # Unrelated scores have the same class shares at every level.
        totals = self.rank(batch).totals(batch.weight).reshape(2, -1)
        return float(self.value(*np.outer(totals.sum(axis=1), totals.sum(axis=0) / totals.sum())))

    def count_interval(
        self, value: float, sums: Array, squares: Array, scale: float, z: float
    ) -> tuple[float, float]:
        """The doubt that would remain if the threshold were known."""
        low, high = wilson(min(value, 1.0), scale * self.n_trials(sums, squares), z)
        return float(low), float(high)


class SensitivityKernel(OperatingPointKernel):
    is_optimistic = True

    def value(self, positives: Array, negatives: Array) -> Array:
        return levels.sensitivity_at_specificity(positives, negatives, self.target)

    def n_trials(self, sums: Array, squares: Array) -> float:
        return float(sums[0] ** 2 / squares[0])


class SpecificityKernel(OperatingPointKernel):
    is_optimistic = True

    def value(self, positives: Array, negatives: Array) -> Array:
        return levels.specificity_at_sensitivity(positives, negatives, self.target)

    def n_trials(self, sums: Array, squares: Array) -> float:
        return float(sums[1] ** 2 / squares[1])


class TopPrecisionKernel(OperatingPointKernel):
    def value(self, positives: Array, negatives: Array) -> Array:
        return levels.precision_at_top(positives, negatives, self.target)

    def n_trials(self, sums: Array, squares: Array) -> float:
        return float(self.target * sums.sum() ** 2 / squares.sum())


class TopRecallKernel(OperatingPointKernel):
    def value(self, positives: Array, negatives: Array) -> Array:
        return levels.recall_at_top(positives, negatives, self.target)

    def n_trials(self, sums: Array, squares: Array) -> float:
        return float(sums[0] ** 2 / squares[0])

    def count_interval(
        self, value: float, sums: Array, squares: Array, scale: float, z: float
    ) -> tuple[float, float]:
        # The top holds a fixed number of rows, so Wilson's interval would overstate the doubt.
        return unseen_rows(value, scale * self.n_trials(sums, squares), z, self.bounds)

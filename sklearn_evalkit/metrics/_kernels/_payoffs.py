"""What decisions cost or gain, row by row."""

import math

import numpy as np

from ..._validation import Array, CodedCosts
from .._binomial_bounds import unseen_rows, wilson
from .._decisions import net_gains
from ._base import Batch, Measured
from ._losses import LossKernel


class CostKernel(LossKernel):
    def __init__(self, costs: CodedCosts) -> None:
        self.costs, self.bounds = costs, costs.bounds

    def row_values(self, batch: Batch) -> Array:
        return self.costs.incurred(batch.y, batch.response, batch.rows)

    def no_information(self, batch: Batch) -> float:
        # A row keeps its own costs, whichever prediction it is paired with.
        share = batch.weight_or_ones / batch.total_weight
        mean_costs = [
            share @ self.costs.incurred(batch.y, np.full_like(batch.y, code), batch.rows)
            for code in range(len(self.costs.matrix))
        ]
        return float(np.bincount(batch.response, share, len(mean_costs)) @ mean_costs)

    def count_interval(
        self, value: float, sums: Array, squares: Array, scale: float, z: float
    ) -> tuple[float, float]:
        """Errors that were not seen would be of typical size, not all on the dearest row."""
        n = float(scale * sums[1] ** 2 / squares[1])
        return unseen_rows(value, n, z, self.costs.typical_bounds)


class NetBenefitKernel(LossKernel):
    """The sums end with the weights of the true and the false positives."""

    def __init__(self, positive: int, threshold: float) -> None:
        self.positive, self.threshold = positive, threshold
        self.odds = threshold / (1 - threshold)
        self.bounds = (-self.odds, 1.0)

    def _treated(self, batch: Batch) -> Array:
        return batch.response[:, self.positive] >= self.threshold

    def row_values(self, batch: Batch) -> Array:
        return net_gains(batch.y == self.positive, self._treated(batch), self.threshold)

    def measure(self, batch: Batch) -> Measured:
        measured, is_positive = super().measure(batch), batch.y == self.positive
        treated = self._treated(batch).astype(np.float64)
        hits, alarms = batch.total(treated * is_positive), batch.total(treated * ~is_positive)
        return measured._replace(sums=np.column_stack([measured.sums, hits, alarms]))

    def no_information(self, batch: Batch) -> float:
        prevalence = np.average(batch.y == self.positive, weights=batch.weight)
        treated = np.average(self._treated(batch), weights=batch.weight)
        return float(treated * (prevalence - (1 - prevalence) * self.odds))

    def count_interval(
        self, value: float, sums: Array, squares: Array, scale: float, z: float
    ) -> tuple[float, float]:
        """Move each of the two shares to its Wilson limits, and add the effects in squares."""
        shares = np.minimum(sums[2:] / sums[1], 1)
        least, most = wilson(shares, float(scale * sums[1] ** 2 / squares[1]), z)
        (fewer_hits, fewer_alarms), (more_hits, more_alarms) = shares - least, most - shares
        return (
            value - math.hypot(fewer_hits, self.odds * more_alarms),
            value + math.hypot(more_hits, self.odds * fewer_alarms),
        )

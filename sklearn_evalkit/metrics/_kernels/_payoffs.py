"""What decisions cost or gain, row by row."""

import numpy as np

from ..._validation import Array, CodedCosts
from .._decisions import net_gains
from ._base import Batch
from ._losses import LossKernel


class CostKernel(LossKernel):
    def __init__(self, costs: CodedCosts) -> None:
        self.costs, self.bounds = costs, costs.bounds

    @property
    def row_arguments(self) -> list[Array]:
        return list(self.costs.by_row.values())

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


class NetBenefitKernel(LossKernel):
    decides = True

    def __init__(self, positive: int, threshold: float) -> None:
        self.positive, self.threshold = positive, threshold
        self.odds = threshold / (1 - threshold)
        self.bounds = (-self.odds, 1.0)

    def _treated(self, batch: Batch) -> Array:
        return batch.response[:, self.positive] >= self.threshold

    def row_values(self, batch: Batch) -> Array:
        return net_gains(batch.y == self.positive, self._treated(batch), self.threshold)

    def no_information(self, batch: Batch) -> float:
        prevalence = np.average(batch.y == self.positive, weights=batch.weight)
        treated = np.average(self._treated(batch), weights=batch.weight)
        return float(treated * (prevalence - (1 - prevalence) * self.odds))

"""Scores that were given item by item."""

from dataclasses import dataclass

import numpy as np

from ..._validation import Array
from ._base import Batch
from ._losses import LossKernel


@dataclass(frozen=True)
class MeanKernel(LossKernel):
    bounds: tuple[float, float] = (-np.inf, np.inf)
    is_pass_or_fail: bool = False

    @property
    def classic_test(self) -> str | None:  # type: ignore[override]
        return "mcnemar" if self.is_pass_or_fail else None

    def row_values(self, batch: Batch) -> Array:
        return batch.response

    def no_information(self, batch: Batch) -> float:
        return float(np.average(batch.response, weights=batch.weight))

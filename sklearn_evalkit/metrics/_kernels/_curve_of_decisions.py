"""Net benefit and cost, over a grid of thresholds."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._validation import Array
from .._levels import divide
from .._ordering import search
from ._base import Batch
from ._curve_base import CurveKernel


def rows_up_to(totals: Array) -> tuple[Array, Array]:
    """The positives and the negatives whose bin is at most each point's number."""
    running = totals.cumsum(axis=-1)[..., :-1]
    return running[..., 0, :], running[..., 1, :]


@dataclass(frozen=True, eq=False)
class NetBenefitCurve(CurveKernel):
    """The response is each row's bin: the number of the rising thresholds ``x`` that it reaches."""

    positive: int
    x: Array
    is_mean = True

    @property
    def bounds(self) -> tuple[Any, Any]:  # type: ignore[override]
        return -self.odds, np.ones(len(self.x))

    @property
    def odds(self) -> Array:
        return np.asarray(self.x / (1 - self.x))

    def bins_of(self, proba: Array) -> Array:
        # In the model's precision, so that a float32 of 0.7 reaches the threshold 0.7.
        reached = search(self.x.astype(proba.dtype), proba[:, self.positive], "right")
        return reached.astype(np.min_scalar_type(len(self.x)))

    def classify(self, batch: Batch) -> tuple[Array, Array]:
        return batch.y == self.positive, batch.response

    def surest(self, classes: Array, batch: Batch) -> Array:
        return self.bins_of(np.eye(2)[classes])

    def labels_in(self, batch: Batch) -> Array:
        is_flagged = batch.response > np.abs(self.x - 0.5).argmin()
        return np.where(is_flagged, self.positive, 1 - self.positive)

    def value(self, totals: Array) -> Array:
        shares = divide(totals, totals.sum(axis=(-2, -1), keepdims=True), np.nan)
        hits, alarms = rows_up_to(shares[..., ::-1])
        return np.asarray(hits[..., ::-1] - self.odds * alarms[..., ::-1])


@dataclass(frozen=True, eq=False)
class HeldOutCostCurve(CurveKernel):
    """Normalised cost at the rising probability costs ``x``.

    The response is each row's bin: the first point from which its threshold flags it.
    """

    positive: int
    x: Array
    #: Of all the test sets together.
    pooled: Array
    is_mean = is_cross_fitted = True

    def classify(self, batch: Batch) -> tuple[Array, Array]:
        return batch.y == self.positive, batch.response

    def surest(self, classes: Array, batch: Batch) -> Array:
        return np.array([0, len(self.x)])

    @property
    def pooled_rates(self) -> tuple[Array, Array]:
        """The true and the false positive rate."""
        tpr, fpr = rows_up_to(self.pooled / self.pooled.sum(axis=-1, keepdims=True))
        return tpr.clip(0, 1), fpr.clip(0, 1)

    def value(self, totals: Array) -> Array:
        # A test set's rates are the pooled ones, plus its surplus of flagged rows over the class
        # sizes that it has on average. So they exist even if it lacks a class, and class shares
        # that vary add no noise of their own.
        sizes = totals.sum(axis=-1, keepdims=True)
        usual = sizes.sum(axis=-2, keepdims=True) * self.pooled.sum(axis=-1, keepdims=True)
        surplus, (tpr, fpr) = totals.cumsum(axis=-1)[..., :-1], self.pooled_rates
        surplus -= sizes * np.stack([tpr, fpr])
        surplus *= divide(self.pooled.sum(), usual, np.nan)
        pooled_cost = self.x * (1 - tpr) + (1 - self.x) * fpr
        return np.asarray(
            pooled_cost - self.x * surplus[..., 0, :] + (1 - self.x) * surplus[..., 1, :]
        )

"""The ROC curve at a grid of false positive rates, and its dual, the envelope of the costs."""

from dataclasses import dataclass

import numpy as np

from ..._validation import Array
from .._levels import divide
from .._ordering import evenly_spaced, search
from ._base import Batch
from ._curve_base import CurveKernel
from ._ranking import scores_of

_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class _OfThresholds(CurveKernel):
    """Each test set has its own bins: at some of its negatives' scores, and between them.

    With no more distinct negatives than ``n_cuts`` that is all of them, and the curve is exact.
    """

    positive: int
    x: Array
    n_cuts: int
    poolable = False

    @property
    def n_bins(self) -> int:
        return 2 * self.n_cuts + 1

    def classify(self, batch: Batch) -> tuple[Array, Array]:
        is_positive = batch.y == self.positive
        falling = -scores_of(self.positive, batch.method, batch.response)
        bins = np.zeros(len(falling), dtype=np.intp)
        for rows in batch.slices:
            negatives = np.sort(falling[rows][~is_positive[rows]])
            if len(negatives):
                places = evenly_spaced(len(negatives), self.n_cuts)
                cuts = np.unique(negatives[places])
                passed = search(cuts, falling[rows])
                bins[rows] = 2 * passed + (cuts.take(passed, mode="clip") == falling[rows])
        return is_positive, bins

    def rates(self, totals: Array) -> Array:
        """For each test set in turn, the true and the false positive rate at each threshold."""
        flagged = np.insert(totals.reshape(-1, 2, self.n_bins), 0, 0, axis=-1).cumsum(axis=-1)
        return divide(flagged, flagged[..., -1:])

    def where_defined(self, curves: Array, totals: Array) -> Array:
        has_both = np.asarray(totals.any(axis=-1).all(axis=-1))
        return np.where(has_both[..., None], curves.reshape(*has_both.shape, -1), np.nan)


class RocCurve(_OfThresholds):
    def value(self, totals: Array) -> Array:
        rates = self.rates(totals)
        # Laid side by side, all the curves take one interpolation. A vertical step gives its top.
        starts = 2.0 * np.arange(len(rates))[:, None]
        wanted = starts + np.minimum(self.x + _ROUNDING, 1)
        tpr = np.interp(wanted, (starts + rates[:, 1]).ravel(), rates[:, 0].ravel())
        return self.where_defined(tpr, totals)


class CostEnvelope(_OfThresholds):
    """The least normalised cost of any threshold, at the probability costs ``x``."""

    is_optimistic = True

    @property
    def bounds(self) -> tuple[Array, Array]:  # type: ignore[override]
        return np.zeros_like(self.x), np.minimum(self.x, 1 - self.x)

    def value(self, totals: Array) -> Array:
        slopes = np.column_stack([-self.x, 1 - self.x])
        least = [self.x + (slopes @ rates).min(axis=1) for rates in self.rates(totals)]
        return self.where_defined(np.array(least), totals)

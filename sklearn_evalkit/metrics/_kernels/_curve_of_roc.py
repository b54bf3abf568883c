"""The ROC curve, read off at a grid of false positive rates."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._validation import Array
from .._binomial_bounds import wilson
from .._levels import divide
from .._ordering import evenly_spaced, search
from ._base import Batch, Measured
from ._curve_base import CurveKernel, effective_size, measured_curves
from ._ranking import scores_of

_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class RocCurve(CurveKernel):
    """Each test set has its own bins: at some of its negatives' scores, and between them.

    With no more distinct negatives than ``n_cuts`` that is all of them, and the curve is exact.
    """

    positive: int
    fpr: Array
    n_cuts: int
    poolable = False

    @property
    def shape(self) -> tuple[int]:  # type: ignore[override]
        return (len(self.fpr),)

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

    def value(self, totals: Array) -> Array:
        flagged = np.insert(totals.reshape(-1, 2, self.n_bins), 0, 0, axis=-1).cumsum(axis=-1)
        rates = divide(flagged, flagged[..., -1:])
        # Laid side by side, all the curves take one interpolation. A vertical step gives its top.
        starts = 2.0 * np.arange(len(rates))[:, None]
        wanted = starts + np.minimum(self.fpr + _ROUNDING, 1)
        tpr = np.interp(wanted, (starts + rates[:, 1]).ravel(), rates[:, 0].ravel())
        tpr[~flagged[..., -1].all(axis=1)] = np.nan
        return np.asarray(tpr.reshape(*totals.shape[:-2], -1))

    def measure(self, batch: Batch) -> Measured:
        totals = self.totals(batch)
        return measured_curves(self.value(totals), totals.sum(axis=-1))

    def count_interval(
        self, value: Any, sums: Array, squares: Array, scale: float, z: float
    ) -> Any:
        """Both rates of a threshold are in doubt: move each to its Wilson limits, in squares."""
        n_positives, n_negatives = effective_size(sums, squares, scale)
        lowest, highest = wilson(value.clip(0, 1), n_positives, z)
        left, right = wilson(self.fpr, n_negatives, z)
        # No test set shows the curve left of its first negative, where it falls to the origin.
        first = min(1 / n_negatives, 1)
        at_left = np.interp(left, self.fpr, value) * np.minimum(left / first, 1)
        at_right = np.interp(right, self.fpr, value)
        return (
            value - np.hypot(value - lowest, value - at_left),
            value + np.hypot(highest - value, at_right - value),
        )

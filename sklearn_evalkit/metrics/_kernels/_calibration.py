"""Whether probabilities are right: the isotonic curve, and three statistics."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..._validation import Array, row_blocks
from .._levels import divide, rising_shares, rising_totals
from .._ordering import search
from ._base import Batch, Measured
from ._curve_base import CurveKernel

STATISTICS = ("observed_expected", "miscalibration", "discrimination")
_MOST_BINS = 200
_SAMPLE_FOR_BINS = 50_000
_DRAWS_BY_CHANCE = 40


def claims_of(y: Array, proba: Array, positive: int | None) -> tuple[Array, Array]:
    """Whether each claim came true, and its probability; for None, the most probable class's."""
    if positive is None:
        came_true, probability = proba.argmax(axis=1) == y, proba.max(axis=1)
    else:
        came_true, probability = y == positive, proba[:, positive]
    return came_true, np.minimum(probability, 1).astype(np.float64, copy=False)


def probability_grid(probability: Array) -> Array:
    """The distinct probabilities, or some of them spread by rank and some by value."""
    sample = probability[:: 1 + len(probability) // _SAMPLE_FOR_BINS]
    distinct = np.unique(np.append(sample, [probability.min(), probability.max()]))
    if len(distinct) <= _MOST_BINS:
        return distinct
    steps = np.linspace(0, 1, _MOST_BINS // 2)
    by_value = distinct.searchsorted(distinct[0] + steps * np.ptp(distinct))
    places = np.append(by_value, (steps * (len(distinct) - 1)).round().astype(np.intp))
    return np.unique(distinct.take(places, mode="clip"))


def isotonic_shares(totals: Array) -> Array:
    """The rising fit of the share of positives, from totals of shape (..., 2, levels)."""
    return rising_shares(totals[..., 0, :], totals.sum(axis=-2), np.nan)


def _brier(probability: Array, totals: Array) -> Array:
    """A level without rows may have the probability NaN."""
    misses = np.zeros(totals.shape[:-2])
    for block in row_blocks(totals.shape[-1]):
        said = probability[..., block]
        positives, negatives = totals[..., 0, block], totals[..., 1, block]
        misses += np.nansum(positives * (1 - said) ** 2 + negatives * said**2, axis=-1)
    return divide(misses, totals.sum(axis=(-2, -1)), np.nan)


@dataclass(frozen=True, eq=False)
class _Calibration(CurveKernel):
    """The estimate uses the exact probabilities. Resamples round them to the nearest of a grid."""

    positive: int | None
    x: Array
    needs_all_rows = True

    @property
    def n_bins(self) -> int:
        return len(self.x)

    def classify(self, batch: Batch) -> tuple[Array, Array]:
        came_true, probability = claims_of(batch.y, batch.response, self.positive)
        return came_true, search((self.x[1:] + self.x[:-1]) / 2, probability)

    def of_levels(self, probability: Array, totals: Array) -> Array:
        raise NotImplementedError

    def value(self, totals: Array) -> Array:
        return self.of_levels(self.x, totals)

    def measure(self, batch: Batch) -> Measured:
        came_true, probability = claims_of(batch.y, batch.response, self.positive)
        middles, values, sums = (self.x[1:] + self.x[:-1]) / 2, [], []
        for rows in batch.slices:
            weight = None if batch.weight is None else batch.weight[rows]
            levels, totals = rising_totals(came_true[rows], probability[rows], weight)
            values.append(self.of_levels(levels, totals))
            ends = np.append(levels.searchsorted(middles, side="right"), len(levels))
            running = np.where(ends > 0, totals.cumsum(axis=1)[:, ends - 1], 0)
            sums.append(np.diff(running, prepend=0))
        return Measured.of_values(np.array(values), np.array(sums))


class ReliabilityCurve(_Calibration):
    def surest(self, classes: Array, batch: Batch) -> Array:
        """Anything less would leave the curve's ends out of reach, and without doubt."""
        return np.asarray(np.eye(batch.response.shape[1])[classes])

    def of_levels(self, probability: Array, totals: Array) -> Array:
        shares = isotonic_shares(totals)
        curves = np.full((*shares.shape[:-1], len(self.x)), np.nan)
        for index in np.ndindex(shares.shape[:-1]):
            known = ~np.isnan(shares[index])
            if known.any():
                curves[index] = np.interp(self.x, probability[known], shares[index][known])
        return curves


@dataclass(frozen=True, eq=False)
class CalibrationStatistics(_Calibration):
    """In the order of STATISTICS. The last two are those of Dimitriadis, Gneiting and Jordan."""

    #: The place of the one that is wanted, or all of them.
    wanted: int | slice = field(default_factory=lambda: slice(None))

    decides = False

    @property
    def shape(self) -> tuple[int, ...]:  # type: ignore[override]
        return tuple(np.shape(self.bounds[0]))

    @property
    def bounds(self) -> tuple[Any, Any]:  # type: ignore[override]
        return np.zeros(3)[self.wanted], np.array([np.inf, 1, 0.25])[self.wanted]

    def of_levels(self, probability: Array, totals: Array) -> Array:
        positives, rows = totals[..., 0, :].sum(axis=-1), totals.sum(axis=-2)
        share = divide(positives, rows.sum(axis=-1), np.nan)
        recalibrated = _brier(isotonic_shares(totals), totals)
        statistics = [
            divide(positives, rows @ probability, np.nan),
            np.maximum(_brier(probability, totals) - recalibrated, 0),
            np.maximum(share * (1 - share) - recalibrated, 0),
        ]
        return np.stack(statistics, axis=-1)[..., self.wanted]

    def miscalibration_by_chance(self, sums: Array, n_rows: int) -> float:
        """What right probabilities like these would show on so many rows."""
        running = sums.sum(axis=0).cumsum()
        trials = np.diff(np.rint(running / running[-1] * n_rows).astype(np.int64), prepend=0)
        rng = np.random.default_rng(0)  # the same record always gives the same table
        positives = rng.binomial(trials, self.x, (_DRAWS_BY_CHANCE, len(trials)))
        totals = np.stack([positives, trials - positives], axis=1).astype(np.float64)
        return float(np.mean(_brier(self.x, totals) - _brier(isotonic_shares(totals), totals)))

"""Bands of a difference between curves, and bands that hold at every point at once."""

import numpy as np
from scipy import special

from .._validation import Array
from ..metrics import Levels, divide
from ..stats import band_of_levels, critical_value
from ._evidence import Contrast, Evidence
from ._inquiry import Inquiry
from ._intervals import Interval
from ._resampling import Draws

_MULTIPLIER_DRAWS = 2000
_ROUNDING = 1e-12


def difference_band(inquiry: Inquiry, a: Evidence, b: Evidence, level: float) -> Interval:
    """The pointwise band of one curve minus another."""
    a, b = inquiry.paired(a, b)
    if not (a.n_scores and b.n_scores):
        return Interval()
    contrast, obstacle = Contrast(a, b), inquiry.obstacle(a.name, b.name)
    spread = None if obstacle else inquiry.spread(contrast)
    if spread is None:
        return Interval(
            contrast.estimate, reason=obstacle or "too few rows or splits have a score."
        )
    estimate, margin = contrast.estimate, spread.margin(level)
    return Interval(estimate, estimate - margin, estimate + margin, inquiry.rule.method)


def simultaneous_level(curves: list[Evidence], weights: Array, level: float) -> float:
    """The level at which pointwise bands of a contrast hold at all its points together.

    The contrast is the sum of the curves, times ``weights`` of shape (curves, points). The largest
    of its standardised errors is simulated by giving each resample a Gaussian multiplier.
    """
    draws = [curve.effects for curve in curves if isinstance(curve.effects, Draws)]
    if len(draws) < len(curves):
        return level
    errors = np.sum([each.of_mean() for each in draws] * weights[:, None], axis=0)
    errors = errors[:, np.any(weights, axis=0)]
    if not errors.size:
        return level
    length = np.linalg.norm(errors, axis=0)
    directions = divide(errors, length * (length > _ROUNDING))
    rng = np.random.default_rng(0)  # the same record always gives the same table
    multipliers = rng.standard_normal((_MULTIPLIER_DRAWS, len(directions)), dtype=np.float32)
    largest = np.quantile(np.abs(multipliers @ directions).max(axis=1), level)
    return max(float(2 * special.ndtr(largest) - 1), level)


def envelope_band(
    inquiry: Inquiry, levels: Levels, x: Array, level: float
) -> tuple[Array, Array] | None:
    """The band of a cost curve on one test set. It needs plain, independent rows."""
    if (
        inquiry.rule.obstacle
        or inquiry.units is not None
        or inquiry.record.target.weight is not None
    ):
        return None
    return band_of_levels(levels, x, critical_value(level), 200, np.random.default_rng(0))

"""Logistic regression of the outcome on the claimed log-odds, for many resamples at once.

The log-odds rise, and the totals have the shape (..., 2, levels), with the positives first.
"""

import numpy as np

from ..._validation import Array, row_blocks
from .._levels import divide

_MOST_STEPS = 200
# Newton's steps shrink as squares, so after one this small the error is near rounding.
_LAST_STEP = 1e-6
_LONGEST_STEP = 4.0
# On more levels than this, a fit to runs of them first gives a start that needs two steps.
_RUNS = 2000


def _in_runs(log_odds: Array, totals: Array) -> tuple[Array, Array]:
    starts = np.arange(0, len(log_odds), len(log_odds) // _RUNS + 1)
    means = np.add.reduceat(log_odds, starts) / np.diff(starts, append=len(log_odds))
    return means, np.add.reduceat(totals, starts, axis=-1)


def _moments(intercept: Array, slope: Array, log_odds: Array, totals: Array) -> Array:
    """The likelihood's two derivatives in the line, and the three entries of its curvature."""
    sums = np.zeros((5, *intercept.shape))
    for block in row_blocks(len(log_odds)):
        x, positives = log_odds[block], totals[..., 0, block]
        with np.errstate(over="ignore"):  # NumPy's exp is vectorised, and SciPy's expit is not
            fitted = 1 / (1 + np.exp(-intercept[..., None] - slope[..., None] * x))
        expected = (positives + totals[..., 1, block]) * fitted
        residual, curvature = positives - expected, expected * (1 - fitted)
        sums[:2] += residual.sum(axis=-1), residual @ x
        sums[2:] += curvature.sum(axis=-1), curvature @ x, curvature @ x**2
    return sums


def calibration_intercept(log_odds: Array, totals: Array) -> Array:
    """With the slope held at 1. NaN without both classes."""
    is_defined = totals.any(axis=-1).all(axis=-1)
    intercept = np.zeros(is_defined.shape)
    if len(log_odds) > _RUNS:
        intercept = np.nan_to_num(calibration_intercept(*_in_runs(log_odds, totals)))
    # The root stays bracketed, and a step that would leave the bracket halves it.
    low, high = np.full(is_defined.shape, -np.inf), np.full(is_defined.shape, np.inf)
    for _ in range(_MOST_STEPS):
        shortfall, _, curvature, _, _ = _moments(intercept, np.ones(()), log_odds, totals)
        shortfall, curvature = shortfall * is_defined, curvature + 1e-300
        low, high = (
            np.where(shortfall > 0, intercept, low),
            np.where(shortfall < 0, intercept, high),
        )
        step = np.clip(shortfall, -_LONGEST_STEP * curvature, _LONGEST_STEP * curvature) / curvature
        step = np.clip(step, 0.9 * (low - intercept), 0.9 * (high - intercept))
        intercept = intercept + step
        if np.abs(step).max() < _LAST_STEP:
            break
    return np.where(is_defined & (np.abs(step) < _LAST_STEP), intercept, np.nan)


def calibration_slope(log_odds: Array, totals: Array) -> Array:
    """NaN unless the classes overlap: a constant or a separating probability has no slope."""
    return np.asarray(_line(log_odds, totals)[1])


def _classes_overlap(log_odds: Array, totals: Array) -> Array:
    filled = totals > 0
    lowest, highest = (
        log_odds[filled.argmax(axis=-1)],
        log_odds[::-1][filled[..., ::-1].argmax(axis=-1)],
    )
    return np.asarray((filled.any(axis=-1) & (lowest < highest[..., ::-1])).all(axis=-1))


def _line(log_odds: Array, totals: Array) -> Array:
    is_defined = _classes_overlap(log_odds, totals)
    line = np.zeros((2, *is_defined.shape))  # a flat start is safe, however extreme the log-odds
    if len(log_odds) > _RUNS:
        line = np.nan_to_num(_line(*_in_runs(log_odds, totals)))
    for _ in range(_MOST_STEPS):
        r0, r1, c0, c1, c2 = _moments(line[0], line[1], log_odds, totals)
        step = divide(
            np.array([c2 * r0 - c1 * r1, c0 * r1 - c1 * r0]), (c0 * c2 - c1**2) * is_defined
        )
        line = line + step
        is_settled = (np.abs(step) < _LAST_STEP * (1 + np.abs(line))).all(axis=0)
        if is_settled.all():
            break
    return np.where(is_defined & is_settled, line, np.nan)

"""The calibration slope and intercept: a logistic regression of outcomes on claimed log-odds."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from ..._validation import Array, row_blocks
from ._base import Batch, Cells, Measured, SmoothKernel
from ._calibration import claims_of

#: No log-odds count as surer than this. A float32 cannot tell more near 1, and 0 and 1 have none.
SUREST = 2.0**-23
_MOST_STEPS = 200
# Newton's steps shrink as squares, so after one this small the error is near rounding.
_LAST_STEP = 1e-6
# A fit to so many of the rows gives a start from which two steps are enough.
_ROWS_TO_START = 20_000
_FURTHEST_INTERCEPT = 100.0


@dataclass(frozen=True)
class CalibrationLine(SmoothKernel):
    """Cox's (1958) slope, or the intercept with the slope held at 1."""

    positive: int | None
    is_slope: bool
    bounds = (-np.inf, np.inf)
    needs_all_rows = True
    has_worst_rows = False

    def measure(self, batch: Batch) -> Measured:
        came_true, probability = claims_of(batch.y, batch.response, self.positive)
        log_odds, weight = probability.clip(SUREST, 1 - SUREST), batch.weight_or_ones
        for block in row_blocks(len(log_odds)):  # in place, and within the processor's cache
            log_odds[block] = np.log(log_odds[block] / (1 - log_odds[block]))
        fit = _slope if self.is_slope else _intercept
        values, terms = np.full(len(batch.sizes), np.nan), np.zeros(len(log_odds))
        for test_set, rows in enumerate(batch.slices):
            if found := fit(came_true[rows], log_odds[rows], weight[rows]):
                values[test_set], terms[rows] = found
        return Measured(values, np.isnan(values), np.zeros(len(values)), terms)

    def influence(self, terms: Array, y: Array, sums: Array) -> Array:
        return terms

    def cells(self, batch: Batch) -> Cells:
        raise TypeError("The calibration line has a formula for its influence.")

    def no_information(self, batch: Batch) -> float:
        raise TypeError("The calibration line has no single value by chance.")


def _intercept(y: Array, x: Array, weight: Array) -> tuple[float, Array] | None:
    """With each row's influence: its residual over the mean information. None with one class."""
    if not (weight @ y and weight @ ~y):
        return None
    if len(y) > _ROWS_TO_START and (line := _newton(y, x, weight, slope=1.0)) is not None:
        intercept = line[0]
    else:
        ends = -_FURTHEST_INTERCEPT, _FURTHEST_INTERCEPT
        intercept = brentq(lambda a: weight @ (y - _fitted(a, 1, x)), *ends, xtol=1e-13)
    fitted = _fitted(intercept, 1, x)
    return intercept, (y - fitted) * (weight.sum() / ((weight * fitted) @ (1 - fitted)))


def _slope(y: Array, x: Array, weight: Array) -> tuple[float, Array] | None:
    """With each row's influence, from the sandwich (Huber, 1967).

    None unless the classes overlap: a constant or a separating probability has no slope.
    """
    if not any(_overlap(y[b], x[b], weight[b]) for b in (slice(_ROWS_TO_START), slice(None))):
        return None
    if (line := _newton(y, x, weight)) is None:
        return None
    fitted = _fitted(line[0], line[1], x)
    information = weight * fitted * (1 - fitted)
    centred = x - information @ x / information.sum()
    return line[1], (y - fitted) * centred * (weight.sum() / (information @ centred**2))


def _overlap(y: Array, x: Array, weight: Array) -> bool:
    positives, negatives = x[y & (weight > 0)], x[~y & (weight > 0)]
    if not (len(positives) and len(negatives)):
        return False
    return bool(positives.min() < negatives.max() and negatives.min() < positives.max())


def _fitted(intercept: float, slope: float, x: Array) -> Array:
    """NumPy's exp is vectorised, and SciPy's expit is not."""
    odds = x * -slope
    odds -= intercept
    with np.errstate(over="ignore"):
        np.exp(odds, out=odds)
    odds += 1
    return np.asarray(np.reciprocal(odds, out=odds))


def _newton(y: Array, x: Array, weight: Array, slope: float | None = None) -> Array | None:
    """The intercept and the slope of greatest likelihood, or None if the steps do not settle."""
    line = np.array([0.0, slope or 0.0])  # a flat start is safe, however extreme the log-odds
    if (every := len(y) // _ROWS_TO_START) > 1:
        start = _newton(y[::every], x[::every], weight[::every], slope)
        line = line if start is None else start
    for _ in range(_MOST_STEPS):
        moments = [_moments(line, y[b], x[b], weight[b]) for b in row_blocks(len(y))]
        r0, r1, c0, c1, c2 = np.sum(moments, axis=0)
        if not (determinant := c0 if slope else c0 * c2 - c1**2) > 0:
            return None
        step = np.array([r0, 0] if slope else [c2 * r0 - c1 * r1, c0 * r1 - c1 * r0]) / determinant
        line = line + step
        if (np.abs(step) < _LAST_STEP * (1 + np.abs(line))).all():
            return np.asarray(line)
    return None


def _moments(line: Array, y: Array, x: Array, weight: Array) -> Array:
    """The likelihood's two derivatives in the line, and the three entries of its curvature."""
    fitted = _fitted(line[0], line[1], x)
    residual, curvature = weight * (y - fitted), weight * fitted * (1 - fitted)
    return np.array(
        [residual.sum(), residual @ x, curvature.sum(), curvature @ x, curvature @ x**2]
    )

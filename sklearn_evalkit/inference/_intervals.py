"""The interval of one model's score, or the band of its curve."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._validation import Array
from ..metrics._levels import divide
from ..stats._interval import interval_of_batch
from ..stats._results import critical_value
from ._evidence import Contrast, Evidence
from ._inquiry import Inquiry

_LARGEST_EXPONENT = 700


@dataclass(frozen=True)
class Interval:
    """Numbers, or arrays for a curve. What cannot be computed is None."""

    estimate: Any = None
    low: Any = None
    high: Any = None
    method: str | None = None
    #: Why there are no limits, unless the design's obstacle says so.
    reason: str | None = None


def interval(inquiry: Inquiry, evidence: Evidence, level: float) -> Interval:
    rule, metric = inquiry.rule, evidence.metric
    if not evidence.n_scores:
        return Interval()
    estimate = plain(evidence.estimate)
    if rule.obstacle:
        return Interval(estimate)
    if rule.is_one_test_set and inquiry.units is None:
        rng = np.random.default_rng(0)  # the same record always gives the same table
        classes = inquiry.record.target.classes
        result, _ = interval_of_batch(metric, evidence.batch(), classes, level, rng)
        return Interval(estimate, result.low, result.high, result.method)

    spread = rule.spread(Contrast(evidence))
    if spread is None:
        return Interval(estimate, reason="it needs several splits' scores")
    value = metric.sign * estimate
    low, high = _about(value, spread.margin(level), log_scale=metric.is_skewed_loss)
    counted = evidence.count_interval(rule.floor(metric.kernel), critical_value(level))
    if counted is not None:
        low, high = np.minimum(low, counted[0]), np.maximum(high, counted[1])
    low, high = np.clip(low, *metric.kernel.bounds), np.clip(high, *metric.kernel.bounds)
    if metric.sign < 0:
        low, high = 0.0 - high, 0.0 - low
    low, high = np.minimum(low, estimate), np.maximum(high, estimate)
    return Interval(estimate, plain(low), plain(high), rule.method.replace("paired", "grouped"))


def plain(values: Any) -> Any:
    """A float, or the array of a curve."""
    return values if np.ndim(values) else float(values)


def _about(value: Any, margin: Array, *, log_scale: bool) -> tuple[Array, Array]:
    if not log_scale or np.any(value <= 0):
        return value - margin, value + margin
    factor = np.exp(np.minimum(divide(margin, value), _LARGEST_EXPONENT))
    return value / factor, value * factor

"""The interval of one model's score, or the band of its curve."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._validation import Array
from ..metrics import SmoothKernel, divide
from ..stats import critical_value, interval_of_batch
from ._evidence import Contrast, Evidence
from ._inquiry import Inquiry
from ._resampling import Draws
from ._unseen import unseen_rows_interval

_LARGEST_EXPONENT = 700
# On more rows of one test set, a thousand resamples take long and give the t interval again.
_MOST_ROWS_TO_BOOTSTRAP = 10_000


@dataclass(frozen=True)
class Interval:
    """Numbers, or arrays for a curve. What cannot be computed is None."""

    estimate: Any = None
    low: Any = None
    high: Any = None
    method: str | None = None
    #: Why there are no limits.
    reason: str | None = None


def interval(inquiry: Inquiry, evidence: Evidence, level: float) -> Interval:
    if not evidence.n_scores:
        return Interval()
    metric, estimate = evidence.metric, plain(evidence.estimate)
    obstacle = inquiry.obstacle(evidence.name)
    if obstacle:
        return Interval(estimate, reason=obstacle)
    limits, method = _limits(inquiry, evidence, level)
    if not limits:
        return Interval(estimate, reason="too few rows or splits have a score.")
    low, high = np.clip([np.min(limits, axis=0), np.max(limits, axis=0)], *metric.kernel.bounds)
    if np.allclose(low, high, rtol=1e-12, atol=0):
        return Interval(estimate, reason="the rows are too few or too alike to show its doubt.")
    if metric.sign < 0:
        low, high = 0.0 - high, 0.0 - low
    return Interval(
        estimate, plain(np.minimum(low, estimate)), plain(np.maximum(high, estimate)), method
    )


def plain(values: Any) -> Any:
    """A float, or the array of a curve."""
    return values if np.ndim(values) else float(values)


def _limits(inquiry: Inquiry, evidence: Evidence, level: float) -> tuple[list[Any], str]:
    """Values that the interval must hold, before the scorer's sign, and the method's name."""
    rule, metric, z = inquiry.rule, evidence.metric, critical_value(level)
    if rule.is_one_test_set and inquiry.units is None and evidence.n_scores == 1:
        if metric.kernel.closed_form:
            return [*evidence.count_interval(1.0, z)], metric.kernel.closed_form  # type: ignore[misc]
        is_borrowing = inquiry.borrows_variance(evidence)
        if (
            not (metric.kernel.shape or is_borrowing)
            and evidence.tested.n_rows <= _MOST_ROWS_TO_BOOTSTRAP
        ):
            rng = np.random.default_rng(0)  # the same record always gives the same table
            classes = inquiry.record.target.classes
            result, _ = interval_of_batch(metric, evidence.batch(), classes, level, rng)
            return [metric.sign * result.low, metric.sign * result.high], result.method

    spread, counted = (
        inquiry.spread(Contrast(evidence)),
        least_doubt(evidence, rule.floor(metric.kernel), z),
    )
    if spread is None:
        # A subgroup of one row has no variance, but its count still speaks.
        is_one_row = inquiry.whole is not None and evidence.tested.n_rows == 1
        return (counted if is_one_row else []), "counts"
    value = metric.sign * evidence.estimate
    low, high = _about(value, spread.margin(level), log_scale=_is_skewed(evidence))
    low = low - metric.kernel.bias(evidence.measurement.sums, evidence.tested.effective_rows)
    return [low, high, *counted], rule.method.replace("paired", "one-sample")


def least_doubt(evidence: Evidence, inflation: float, z: float) -> list[Any]:
    """Limits from the counts alone, which hold where a variance sees too little."""
    kernel = evidence.metric.kernel
    counted = evidence.count_interval(inflation, z)
    is_classifier = evidence.record.target.classes is not None
    if (
        counted is None
        and is_classifier
        and not kernel.shape
        and not isinstance(kernel, SmoothKernel)
    ):
        counted = unseen_rows_interval(evidence, inflation, z)
    return list(counted or ())


def _is_skewed(evidence: Evidence) -> bool:
    """A user's loss has no stated range, so its resamples must show that it is never negative."""
    metric, effects = evidence.metric, evidence.effects
    if metric.kernel.is_slow and metric.sign < 0 and isinstance(effects, Draws):
        return bool(metric.is_skewed_loss or not (effects.values <= 0).any())
    return metric.is_skewed_loss


def _about(value: Any, margin: Array, *, log_scale: bool) -> tuple[Array, Array]:
    if not log_scale or np.any(value <= 0):
        return value - margin, value + margin
    factor = np.exp(np.minimum(divide(margin, value), _LARGEST_EXPONENT))
    return value / factor, value * factor

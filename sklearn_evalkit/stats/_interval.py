"""The bootstrap interval of a score on one test set."""

import math
from dataclasses import dataclass, field

import numpy as np

from .._validation import Array
from ..metrics import Batch, Kernel, LossKernel, Metric, divide
from ._bootstrap import draw_totals


@dataclass(frozen=True)
class ScoreInterval:
    """The result of :func:`score_interval`."""

    estimate: float
    low: float
    high: float
    method: str
    #: None for a bootstrap, and where there are no limits.
    standard_error: float | None = field(default=None, repr=False)


def bootstrap_limits(
    metric: Metric,
    batch: Batch,
    value: float,
    level: float,
    n_resamples: int,
    rng: np.random.Generator,
) -> tuple[float, float] | None:
    """They hold ``value``, and have its sign. None if the resamples show no doubt."""
    kernel, tails, drawn = metric.kernel, np.array([1 - level, 1 + level]) / 2, None
    is_of_labels = batch.method == "predict" and batch.y.dtype.kind != "f"
    if isinstance(kernel, LossKernel) and not is_of_labels:
        drawn = _studentized(kernel, batch, tails, n_resamples, rng)
    limits = [metric.sign * value, *(drawn or _percentile(kernel, batch, tails, n_resamples, rng))]
    if math.isclose(min(limits), max(limits), rel_tol=1e-12):
        return None
    return metric.signed(min(limits), max(limits))


def _percentile(
    kernel: Kernel, batch: Batch, tails: Array, n_resamples: int, rng: np.random.Generator
) -> tuple[float, float]:
    cells = kernel.cells(batch)
    values = np.concatenate([*map(cells.score, draw_totals(cells, n_resamples, rng))])
    defined = values[np.isfinite(values)]
    low, high = np.quantile(defined, tails) if len(defined) else kernel.bounds
    return float(low), float(high)


def _studentized(
    kernel: LossKernel, batch: Batch, tails: Array, n_resamples: int, rng: np.random.Generator
) -> tuple[float, float] | None:
    """Losses are skewed, and percentiles cut their interval short. None if they hardly vary."""
    losses = kernel.row_values(batch)
    mean = np.average(losses, weights=batch.weight)
    powers = np.column_stack([np.ones(len(losses)), losses - mean, (losses - mean) ** 2])
    chunks = draw_totals(kernel.cells(batch), n_resamples, rng)
    weight, total, squares = np.concatenate([totals @ powers for totals in chunks]).T
    spread = weight * squares - total**2
    if (spread <= 1e-12 * weight * squares).any():
        return None
    pivots = np.quantile(divide(total, np.sqrt(spread)), tails)
    deviation = math.sqrt(np.average(powers[:, 2], weights=batch.weight))
    high, low = kernel.finish(np.maximum(mean - pivots * deviation, kernel.bounds[0]))
    return float(low), float(high)

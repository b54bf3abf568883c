"""The points that displays draw for one scored test set."""

from typing import NamedTuple

import numpy as np

from .._validation import Array
from ._levels import Levels, divide
from ._ordering import evenly_spaced

# More than this cannot be seen, and would make figures slow and large.
_MOST_POINTS = 2000
_MOST_LINES = 200


def _thinned(length: int, most: int) -> Array:
    return np.unique(evenly_spaced(length, min(length, most)))


def prevalence_of(levels: Levels) -> float:
    return float(levels.positives.sum() / (levels.positives.sum() + levels.negatives.sum()))


def cost_lines(levels: Levels) -> Array:
    """Each threshold's false positive and false negative rate: the two ends of its line."""
    shown = _thinned(len(levels.scores), _MOST_LINES)
    fpr, tpr = (each.cumsum()[shown] / each.sum() for each in (levels.negatives, levels.positives))
    return np.column_stack([np.append(0, fpr), np.append(1, 1 - tpr)])


def cost_ratio_at(prevalence: float, x: Array) -> Array:
    """The inverse of ``probability_cost``."""
    return divide(x * (1 - prevalence), (1 - x) * prevalence, np.inf)


def segment_at(corners: Array, x: float) -> int:
    return int(np.clip(np.searchsorted(corners, x, side="right") - 1, 0, len(corners) - 2))


class ThresholdTrace(NamedTuple):
    """Metrics from the highest threshold to the lowest."""

    thresholds: Array
    precision: Array
    recall: Array
    f1: Array
    cost: Array | None
    #: The share of the rows' weight that is called positive.
    flagged: Array


def threshold_trace(levels: Levels, costs: Array | None) -> ThresholdTrace:
    """``costs`` has the negative class first. The threshold of least cost is always kept."""
    shown = _thinned(len(levels.scores), _MOST_POINTS)
    hits, alarms = levels.positives.cumsum(), levels.negatives.cumsum()
    positives, negatives = hits[-1], alarms[-1]
    cost = None
    if costs is not None:
        cells = np.array([negatives - alarms, alarms, positives - hits, hits])
        every_cost = costs.ravel() @ cells / (positives + negatives)
        shown = np.union1d(shown, [every_cost.argmin()])
        cost = every_cost[shown]
    hits, alarms = hits[shown], alarms[shown]
    return ThresholdTrace(
        levels.scores[shown],
        hits / (hits + alarms),
        hits / positives,
        2 * hits / (hits + alarms + positives),
        cost,
        (hits + alarms) / (positives + negatives),
    )


def least_cost(trace: ThresholdTrace, costs: Array) -> tuple[float, float]:
    """The cheapest threshold and its cost. It is infinite where flagging nothing is cheaper."""
    assert trace.cost is not None
    best, prevalence = trace.cost.argmin(), trace.precision[-1]
    idle = float(costs[0, 0] * (1 - prevalence) + costs[1, 0] * prevalence)
    if idle < trace.cost[best] and not np.isclose(idle, trace.cost[best], rtol=1e-12, atol=0):
        return np.inf, idle
    return float(trace.thresholds[best]), float(trace.cost[best])

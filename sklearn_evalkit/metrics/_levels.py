"""The class totals at each distinct score: all that a ranking metric depends on.

Levels run along the last axis from the highest score to the lowest. The functions here take
any leading axes, so they score many splits or resamples at once. An empty level changes nothing.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from .._validation import Array, BinaryScores
from ._ordering import order_of

#: From the positives and negatives at each level, and a target for the threshold, to a metric.
AtTarget = Callable[[Array, Array, float], Array]


class Levels(NamedTuple):
    scores: Array
    positives: Array
    negatives: Array


def divide(numerator: Array | float, denominator: Array | float, otherwise: float = 0.0) -> Array:
    """A ratio that is ``otherwise`` where the denominator is zero."""
    if np.count_nonzero(denominator) == np.size(denominator):  # a masked division is slow
        return np.asarray(np.divide(numerator, denominator), dtype=np.float64)
    out = np.full(np.broadcast(numerator, denominator).shape, otherwise)
    np.divide(numerator, denominator, out=out, where=denominator != 0)
    return out


def rising_totals(positive: Array, score: Array, weight: Array | None) -> tuple[Array, Array]:
    """The distinct scores from the lowest up, and the positives and negatives at each, as rows."""
    order, is_new = order_of(score)
    totals = np.empty((2, len(order)))
    totals[0] = positive.take(order)
    np.subtract(1, totals[0], out=totals[1])
    if weight is not None:
        totals *= weight.take(order)
    if not is_new.all():
        starts = np.flatnonzero(is_new)
        order, totals = order.take(starts), np.add.reduceat(totals, starts, axis=1)
    return score.take(order), totals


def tally_levels(data: BinaryScores) -> Levels:
    scores, totals = rising_totals(data.positive, data.score, data.weight)
    kind = np.intp if data.weight is None else np.float64
    return Levels(scores[::-1].astype(np.float64), *totals[:, ::-1].astype(kind))


def weight_above(totals: Array) -> Array:
    """The weight that outscores each level, counting a tie as half."""
    above: Array = -0.5 * totals
    above += totals.cumsum(axis=-1)
    return above


def roc_auc(positives: Array, negatives: Array) -> Array:
    # Kept in the counts' own type until the last step: this is the bootstrap's inner loop.
    true_positives = positives.cumsum(axis=-1)
    doubled_wins = 2 * _dot(true_positives, negatives) - _dot(positives, negatives)
    return divide(doubled_wins, 2.0 * true_positives[..., -1] * negatives.sum(axis=-1), np.nan)


def average_precision(positives: Array, negatives: Array) -> Array:
    true_positives = positives.cumsum(axis=-1)
    precision = divide(true_positives, true_positives + negatives.cumsum(axis=-1))
    return divide(_dot(precision, positives), true_positives[..., -1])


def share_in_top(positives: Array, negatives: Array, n_top: Array) -> Array:
    """How much of each level lies among the top rows."""
    rows = positives + negatives
    return divide(n_top[..., None] - (rows.cumsum(axis=-1) - rows), rows).clip(0, 1)


def _hits_in_top(positives: Array, negatives: Array, n_top: Array) -> Array:
    is_above_the_cut = (positives + negatives).cumsum(axis=-1) < n_top[..., None]
    n_levels = np.count_nonzero(is_above_the_cut.any(axis=tuple(range(n_top.ndim)))) + 1
    positives, negatives = positives[..., :n_levels], negatives[..., :n_levels]
    return _dot(share_in_top(positives, negatives, n_top), positives)


def precision_at_top(positives: Array, negatives: Array, top: float) -> Array:
    n_top = top * (positives.sum(axis=-1) + negatives.sum(axis=-1))
    hits = _hits_in_top(positives, negatives, n_top)
    return np.asarray(np.minimum(divide(hits, n_top, np.nan), 1))


def recall_at_top(positives: Array, negatives: Array, top: float) -> Array:
    n_top = top * (positives.sum(axis=-1) + negatives.sum(axis=-1))
    hits = _hits_in_top(positives, negatives, n_top)
    return np.asarray(np.minimum(divide(hits, positives.sum(axis=-1), np.nan), 1))


def sensitivity_at_specificity(positives: Array, negatives: Array, specificity: float) -> Array:
    hits, alarms = positives.cumsum(axis=-1), negatives.cumsum(axis=-1)
    # 1 - 0.9 is a little under 0.1, and must still allow one alarm in ten.
    allowed = alarms <= (1 - specificity + 1e-12) * alarms[..., -1:]
    best = divide(np.where(allowed, hits, 0).max(axis=-1), hits[..., -1], np.nan)
    return np.where(alarms[..., -1] > 0, best, np.nan)


def specificity_at_sensitivity(positives: Array, negatives: Array, sensitivity: float) -> Array:
    return sensitivity_at_specificity(negatives[..., ::-1], positives[..., ::-1], sensitivity)


def break_even_point(positives: Array, negatives: Array) -> Array:
    hits = _hits_in_top(positives, negatives, positives.sum(axis=-1))
    defined = negatives.any(axis=-1)
    return divide(hits, positives.sum(axis=-1) * defined, np.nan)


def rising_shares(part: Array, whole: Array, otherwise: float = 0.0) -> Array:
    """The isotonic fit of ``part / whole`` over the levels; ``otherwise`` at an empty one."""
    shares = divide(part, whole, otherwise)
    for index in np.ndindex(whole.shape[:-1]):
        filled = slice(None) if whole[index].all() else whole[index] > 0
        fit = isotonic_regression(shares[index][filled], weights=whole[index][filled])
        shares[index][filled] = fit.x
    return shares


def switching_cost(positives: Array, negatives: Array) -> Array:
    """For each level, the probability cost above which it is best called positive."""
    hits = divide(positives, positives.sum(axis=-1, keepdims=True))
    alarms = divide(negatives, negatives.sum(axis=-1, keepdims=True))
    return rising_shares(alarms, hits + alarms)


def area_under_cost_curve(positives: Array, negatives: Array) -> Array:
    defined = negatives.any(axis=-1)
    doubled = _dot(switching_cost(positives, negatives), positives)
    return divide(doubled, 2 * positives.sum(axis=-1) * defined, np.nan)


def _dot(left: Array, right: Array) -> Array:
    product: Array = np.einsum("...l,...l->...", left, right)
    return product

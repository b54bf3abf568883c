"""A confidence band for a cost curve."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._validation import Array, Seed, check_binary_scores, check_count, make_rng
from ..metrics import (
    Levels,
    hull_of_levels,
    numbers_of_any_shape,
    tally_levels,
)
from ._results import critical_value


def cost_curve_band(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    probability_cost: ArrayLike,
    confidence_level: float = 0.95,
    n_resamples: int = 200,
    pos_label: Any = None,
    random_state: Seed = None,
) -> tuple[Array, Array]:
    """Compute a pointwise confidence band for one fitted model's true cost curve.

    The band combines Wilson's limits for the two error rates at the best threshold, and is
    raised by the optimism of having picked that threshold, which resampling measures. This is a
    heuristic with no paper behind it, checked by simulation.

    Parameters
    ----------
    y_true : array-like of shape (n_samples,)
        Labels of two classes.
    y_score : array-like of shape (n_samples,)
        Scores, higher for the positive class.
    probability_cost : float or array-like
        The points, from 0 to 1, at which to compute the band.
    confidence_level : float, default=0.95
        The intended coverage at each point.
    n_resamples : int, default=200
        Resamples for the optimism.
    pos_label : label, optional
        The positive class. Needed unless the labels are 0/1, -1/1 or bool.
    random_state : int, RandomState or None, default=None
        Seeds the resamples.

    Returns
    -------
    low, high : ndarray
        The limits, in the shape of ``probability_cost``.

    See Also
    --------
    cost_curve : The curve itself.
    compare_costs : Costs and winners over resampled splits.

    Examples
    --------
    >>> from sklearn_evalkit import cost_curve_band
    >>> low, high = cost_curve_band([0] * 20 + [1] * 20, range(40), probability_cost=[0.5])
    >>> low.tolist(), high.round(3).tolist()
    ([0.0], [0.114])
    """
    data = check_binary_scores(y_true, y_score, pos_label).with_both_classes()
    x = numbers_of_any_shape(probability_cost, "probability_cost")
    if ((x < 0) | (x > 1)).any():
        raise ValueError(
            "probability_cost must lie from 0 to 1. Convert a cost ratio with probability_cost()."
        )
    levels, z = tally_levels(data), critical_value(confidence_level)
    n_resamples, rng = check_count(n_resamples, "n_resamples"), make_rng(random_state)
    hull, n_levels = hull_of_levels(levels), len(levels.scores)
    best, cost = hull.best_at(x), hull.cost_at(x)
    classes = [np.repeat(np.arange(n_levels), counts) for counts in levels[1:]]
    resampled = np.zeros_like(cost)
    for _ in range(n_resamples):
        drawn = (rows.take(rng.integers(len(rows), size=len(rows))) for rows in classes)
        totals = (np.bincount(rows, minlength=n_levels) for rows in drawn)
        resampled += hull_of_levels(Levels(levels.scores, *totals)).cost_at(x)
    optimism = np.maximum(cost - resampled / n_resamples, 0)
    misses = x * _wilson_margins(1 - hull.tpr[best], len(classes[0]), z)
    alarms = (1 - x) * _wilson_margins(hull.fpr[best], len(classes[1]), z)
    below, above = np.hypot(misses, alarms)
    trivial = np.minimum(x, 1 - x)
    return np.clip(cost - below, 0, trivial), np.clip(cost + above + optimism, 0, trivial)


def _wilson_margins(share: Array, n: int, z: float) -> Array:
    """How far below and above a share of ``n`` trials Wilson's limits lie."""
    shift, spread = z**2 * (0.5 - share), z * np.sqrt(n * share * (1 - share) + z**2 / 4)
    return np.asarray(np.array([spread - shift, spread + shift]) / (n + z**2))

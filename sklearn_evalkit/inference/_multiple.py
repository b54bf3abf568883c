"""Answers that must hold together: many tests, or all the points of a curve."""

import numpy as np
from scipy import special

from .._validation import Array
from ..metrics import divide
from ..stats import holm
from .influence import Evidence

_MULTIPLIER_DRAWS = 2000
_ROUNDING = 1e-12


def adjusted(pvalues: list[float | None]) -> list[float | None]:
    """Holm's adjustment over the tests that could be made."""
    raised = iter(holm(np.array([each for each in pvalues if each is not None])).tolist())
    return [None if each is None else next(raised) for each in pvalues]


def holm_level(pvalues: list[float | None], alpha: float) -> float:
    """The level of Holm's last step, at which just the tests that it rejects are rejected."""
    n_left = sum(each > alpha for each in adjusted(pvalues) if each is not None)
    return alpha / max(n_left, 1)


def simultaneous_level(curves: list[Evidence], weights: Array, level: float) -> float:
    """The level at which pointwise bands of a contrast hold at all its points together.

    The contrast is the sum of the curves, times ``weights`` of shape (curves, points). The largest
    of its standardised errors is simulated by giving each cluster a Gaussian multiplier
    (Chernozhukov, Chetverikov and Kato, 2013).
    """
    errors = np.sum([each.influence.by_cluster for each in curves] * weights[:, None], axis=0)
    errors = errors[:, np.any(weights, axis=0)]
    if not errors.size:
        return level
    length = np.linalg.norm(errors, axis=0)
    directions = divide(errors, length * (length > _ROUNDING))
    rng = np.random.default_rng(0)  # the same record always gives the same table
    multipliers = rng.standard_normal((_MULTIPLIER_DRAWS, len(directions)), dtype=np.float32)
    largest = np.quantile(np.abs(multipliers @ directions).max(axis=1), level)
    return max(float(2 * special.ndtr(largest) - 1), level)

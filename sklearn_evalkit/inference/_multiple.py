"""The level at which all the points of a curve hold together."""

import numpy as np
from scipy import special

from .._validation import Array
from ..metrics import divide
from .influence import Evidence

_MULTIPLIER_DRAWS = 2000
_ROUNDING = 1e-12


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

"""Intervals from the counts of one test set."""

import numpy as np
from scipy.optimize import brentq

from .._validation import Array


def wilson(share: Array | float, n: float, z: float) -> tuple[Array, Array]:
    """Wilson's score interval for a proportion of ``n`` trials."""
    spread = z * np.sqrt(np.maximum(n * share * (1 - share), 0) + z**2 / 4)
    centre, total = n * share + z**2 / 2, n + z**2
    # Rounding must not push a limit past a share of exactly 0 or 1.
    return np.clip((centre - spread) / total, 0, share), np.clip(
        (centre + spread) / total, share, 1
    )


def unseen_rows(
    value: float, n: float, z: float, bounds: tuple[float, float]
) -> tuple[float, float]:
    """How far a bounded score moves if z² more rows are all at one end.

    At a perfect score this is Wilson's interval. It shrinks as 1 / n, so with plenty of rows and
    errors any other interval holds it.
    """
    low, high = (value + (end - value) * z**2 / (n + z**2) for end in bounds)
    return low, high


def newcombe(auc: float, n_positives: float, n_negatives: float, z: float) -> tuple[float, float]:
    """Newcombe's score interval for an AUC (2006, method 5)."""
    pairs, others = n_positives * n_negatives, max((n_positives + n_negatives) / 2 - 1, 0)

    def lower_limit(area: float) -> float:
        def excess(t: float) -> float:
            variance = t * (1 - t) / pairs * (1 + others * ((1 - t) / (2 - t) + t / (1 + t)))
            return (area - t) ** 2 - z**2 * variance

        # At an area of 1 the variance vanishes too, so the search stops short of that root.
        inside = min(area, 1 - 1e-15)
        return float(brentq(excess, 0, inside, xtol=1e-14)) if area > 0 else 0.0

    return lower_limit(auc), 1 - lower_limit(1 - auc)

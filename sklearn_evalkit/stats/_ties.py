"""Aggregated scores that differ only by rounding count as equal.

0.83 - 0.80 and 0.73 - 0.70 are different floats. Left so, they would split a tie, or give a
constant difference a variance of 1e-33. Prediction scores never pass through here.
"""

import numpy as np
from numpy.typing import ArrayLike

from .._validation import Array, check_numbers, check_same_length

_RELATIVE_NOISE = 1e-12


def noise_of(*scores: Array) -> Array:
    noise: Array = _RELATIVE_NOISE * np.abs(scores).max(axis=0)
    return noise


def unless_noise(value: float, noise: Array) -> float:
    return float(value) if abs(value) > noise.mean() else 0.0


def differences(a: Array, b: Array) -> tuple[Array, Array]:
    """``a - b``, and the size below which each difference is rounding."""
    noise = noise_of(a, b)
    return np.where(np.abs(a - b) > noise, a - b, 0.0), noise


def check_paired_scores(scores_a: ArrayLike, scores_b: ArrayLike) -> tuple[Array, Array]:
    """The differences and their noise. A number as ``scores_b`` is a fixed value."""
    a = check_numbers(scores_a, "scores_a")
    b = check_numbers(np.full(len(a), scores_b) if np.isscalar(scores_b) else scores_b, "scores_b")
    check_same_length(scores_a=a, scores_b=b)
    if len(a) < 2:
        raise ValueError("scores_a holds one score, which has no variance. Pass two or more.")
    return differences(a, b)


def mid_ranks(values: Array, noise: Array) -> Array:
    """Ranks from 1 for the least value; values within their noise share the mean rank."""
    order = values.argsort()
    noise = noise[order]
    is_new = np.diff(values[order]) > np.maximum(noise[1:], noise[:-1])
    tie = np.append(0, is_new.cumsum())
    sizes = np.bincount(tie)
    ranks = np.empty(len(values))
    ranks[order] = (sizes.cumsum() - (sizes - 1) / 2)[tie]
    return ranks

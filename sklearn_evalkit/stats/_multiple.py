"""Levels and p-values for many tests at once."""

import numpy as np
from scipy import special

from .._validation import Array

_NODES, _WEIGHTS = special.roots_hermitenorm(48)


def dunnett_tail(z: float, n_rivals: int, correlation: float) -> float:
    """The chance that the greatest of so many standard normals exceeds z."""
    given_shared = (z + np.sqrt(correlation) * _NODES) / np.sqrt(1 - correlation)
    tails = -np.expm1(n_rivals * special.log_ndtr(given_shared))
    return max(float(_WEIGHTS @ tails / _WEIGHTS.sum()), float(special.ndtr(-z)))


def holm(pvalues: Array) -> Array:
    """Holm's step-down adjustment."""
    order = pvalues.argsort()
    adjusted = np.empty(len(pvalues))
    adjusted[order] = np.maximum.accumulate(pvalues[order] * np.arange(len(pvalues), 0, -1))
    return adjusted.clip(max=1.0)


def adjusted(pvalues: list[float | None]) -> list[float | None]:
    """Holm's adjustment over the tests that could be made."""
    raised = iter(holm(np.array([each for each in pvalues if each is not None])).tolist())
    return [None if each is None else next(raised) for each in pvalues]


def holm_level(pvalues: list[float | None], alpha: float) -> float:
    """The level of Holm's last step, at which just the tests that it rejects are rejected."""
    n_left = sum(each > alpha for each in adjusted(pvalues) if each is not None)
    return alpha / max(n_left, 1)

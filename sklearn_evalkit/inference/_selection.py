"""How much picking the best of many models flatters its score."""

import numpy as np

from ..stats import chunk_sizes, draw_counts
from .influence import Evidence, random_groups

_MOST_GROUPS = 1000


def regret(
    candidates: list[Evidence], best: int, n_resamples: int, rng: np.random.Generator
) -> float:
    """How far the pick of a resample of the clusters trails the best, on those left out.

    Scoring both on the same clusters cancels their luck, and a metric's small-sample bias.
    """
    group = random_groups(len(candidates[0].influence.by_cluster), _MOST_GROUPS)
    influence = np.array([np.bincount(group, each.influence.by_cluster) for each in candidates]).T
    estimates, found = np.array([each.estimate for each in candidates]), []
    for size in chunk_sizes(n_resamples, 4 * len(influence)):
        counts = draw_counts(len(influence), size, rng)
        counts = counts[(counts == 0).any(axis=1)]
        # Ties go to the first model, whatever the rounding.
        drawn = estimates + counts @ influence
        noise = 1e-7 * np.abs(influence).max()
        picks = (drawn >= drawn.max(axis=1, keepdims=True) - noise).argmax(axis=1)
        is_out = counts == 0
        left_out = estimates + is_out @ influence / is_out.mean(axis=1, keepdims=True)
        found.append(left_out[:, best] - left_out[np.arange(len(picks)), picks])
    shortfalls = np.concatenate(found)
    return max(float(shortfalls.mean()), 0.0) if len(shortfalls) else 0.0

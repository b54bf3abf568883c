"""How much picking the best of many models flatters its score."""

import numpy as np

from ..stats import chunk_sizes, draw_counts
from .units import Evidence, bundles_of

_MOST_BUNDLES = 1000


def regret(
    candidates: list[Evidence], best: int, n_resamples: int, rng: np.random.Generator
) -> float:
    """How far the pick of a resample of the units falls short of the best, on those left out.

    Scoring both on the same units cancels those units' luck, and a metric's small-sample bias.
    """
    bundle = bundles_of(len(candidates[0].effects.by_unit), _MOST_BUNDLES)
    effects = np.column_stack([np.bincount(bundle, each.effects.by_unit) for each in candidates])
    estimates, found = np.array([each.estimate for each in candidates]), []
    for size in chunk_sizes(n_resamples, 4 * len(effects)):
        counts = draw_counts(len(effects), size, rng)
        counts = counts[(counts == 0).any(axis=1)]
        # Ties go to the first model, whatever the rounding.
        drawn = estimates + counts @ effects
        noise = 1e-7 * np.abs(effects).max()
        picks = (drawn >= drawn.max(axis=1, keepdims=True) - noise).argmax(axis=1)
        is_out = counts == 0
        left_out = estimates + is_out @ effects / is_out.mean(axis=1, keepdims=True)
        found.append(left_out[:, best] - left_out[np.arange(len(picks)), picks])
    shortfalls = np.concatenate(found)
    return max(float(shortfalls.mean()), 0.0) if len(shortfalls) else 0.0

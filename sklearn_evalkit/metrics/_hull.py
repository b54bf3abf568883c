"""The ROC convex hull and its dual, the lower envelope of the cost lines."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import isotonic_regression

from .._validation import Array, BinaryScores
from ._levels import Levels, tally_levels

# With many positives, a hull of every _STRIDE-th one first rules out most of the others.
_STRIDE = 32
_PRUNE_FROM = 20_000


@dataclass(frozen=True)
class Hull:
    """Vertices from "always negative" to "always positive", as counts or weights."""

    false_positives: Array
    true_positives: Array
    thresholds: Array

    @property
    def fpr(self) -> Array:
        return self.false_positives / float(self.false_positives[-1])

    @property
    def tpr(self) -> Array:
        return self.true_positives / float(self.true_positives[-1])

    @property
    def handovers(self) -> Array:
        """The probability cost at which each vertex hands over to the next."""
        run, rise = np.diff(self.fpr), np.diff(self.tpr)
        x: Array = run / (run + rise)
        return x

    def best_at(self, x: Array) -> Array:
        """The cheapest vertex at each probability cost."""
        return np.searchsorted(self.handovers, x)

    def cost_at(self, x: Array) -> Array:
        best = self.best_at(x)
        cost: Array = x * (1 - self.tpr[best]) + (1 - x) * self.fpr[best]
        return cost

    def envelope(self) -> tuple[Array, Array, Array]:
        """The corners, and the best threshold between each two."""
        x = np.concatenate([[0.0], self.handovers, [1.0]])
        # After a vertical first edge or before a level last one, a trivial vertex is never best.
        ever_best = np.diff(x) > 0
        corners = np.append(x[:-1][ever_best], 1.0)
        return corners, self.cost_at(corners), self.thresholds[ever_best]


def hull_of_scores(data: BinaryScores) -> Hull:
    if data.weight is not None:
        return hull_of_levels(tally_levels(data))
    # Sorting each class's values is much quicker than an argsort of all rows.
    positives, negatives = data.score.compress(data.positive), data.score.compress(~data.positive)
    positives.sort()
    negatives.sort()
    candidates = positives
    if len(positives) >= _PRUNE_FROM:
        candidates = _possible_thresholds(positives, negatives)
    return _hull_among(candidates, positives, negatives)


def hull_of_levels(levels: Levels) -> Hull:
    # Only a threshold that takes in a positive can be a vertex.
    gains = levels.positives > 0
    false_positives, true_positives = levels.negatives.cumsum(), levels.positives.cumsum()
    return _upper_hull(
        false_positives[gains], true_positives[gains], levels.scores[gains], false_positives[-1]
    )


def _count_from(sorted_scores: Array, thresholds: Array) -> Array:
    return len(sorted_scores) - np.searchsorted(sorted_scores, thresholds)


def _hull_among(candidates: Array, positives: Array, negatives: Array) -> Hull:
    """All three are sorted, and the candidates start at the lowest positive."""
    distinct = candidates[np.append(True, candidates[1:] != candidates[:-1])]
    return _upper_hull(
        _count_from(negatives, distinct)[::-1],
        _count_from(positives, distinct)[::-1],
        distinct[::-1],
        len(negatives),
    )


def _possible_thresholds(positives: Array, negatives: Array) -> Array:
    marks = positives[::_STRIDE]
    coarse = _hull_among(marks, positives, negatives)
    # No point between two marks has more hits than the lower or fewer alarms than the higher.
    most_hits = len(positives) - _STRIDE * np.arange(len(marks))
    fewest_alarms = np.append(_count_from(negatives, marks[1:]), 0)
    floor = np.interp(fewest_alarms, coarse.false_positives, coarse.true_positives)
    possible = most_hits + 0.5 >= floor
    # The marks stay, since a tie may begin in a stretch that is ruled out.
    kept = np.repeat(possible, _STRIDE)[: len(positives)]
    kept[::_STRIDE] = True
    return positives.compress(kept)


def _upper_hull(alarms: Array, hits: Array, thresholds: Array, n_negatives: float) -> Hull:
    alarms = np.concatenate([[0], alarms, [n_negatives]])
    hits = np.concatenate([[0], hits, hits[-1:]])
    thresholds = np.concatenate([[np.inf], thresholds, [-np.inf]])
    run, rise = np.diff(alarms), np.diff(hits)
    moves = np.flatnonzero(run + rise > 0)
    length = (run + rise)[moves]
    # Pooling adjacent steps until their slopes fall is isotonic regression.
    blocks = isotonic_regression(run[moves] / length, weights=length).blocks
    vertices = np.concatenate([[0], moves[blocks[1:-1]], [len(alarms) - 1]])

    # Rounding can leave a vertex between two edges of equal slope. Counts settle that exactly.
    run, rise = np.diff(alarms[vertices]), np.diff(hits[vertices])
    before, after = rise[:-1] * run[1:], rise[1:] * run[:-1]
    whole = not ((run % 1).any() or (rise % 1).any())
    turns = before > (after if whole else after * (1 + 1e-10))
    vertices = vertices[np.concatenate([[True], turns, [True]])]
    return Hull(alarms[vertices], hits[vertices], thresholds[vertices])

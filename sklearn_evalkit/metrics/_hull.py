"""The ROC convex hull and its dual, the lower envelope of the cost lines."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import isotonic_regression

from .._validation import Array, BinaryScores, row_blocks
from ._levels import Levels, tally_levels
from ._ordering import Grid, evenly_spaced

# With many rows, the hull of a histogram first rules out most of them, which need no sort.
_PRUNE_FROM = 20_000
_ROWS_A_CELL, _MOST_CELLS = 16, 2**18
_SAMPLE = 1000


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


@dataclass(frozen=True)
class _Cells:
    """A histogram's cells. They narrow toward both ends, where confident scores crowd."""

    least: float
    greatest: float
    grid: Grid

    def of(self, score: Array) -> Array:
        return self.grid.cell_of(_log_odds(score, self.least, self.greatest))


def _log_odds(score: Array, least: float, greatest: float) -> Array:
    """On a rough scale: a float's bits rise as its logarithm does, and no rounding swaps two."""
    with np.errstate(divide="ignore", over="ignore"):
        odds = np.subtract(score, least, dtype=np.float64)
        odds /= np.subtract(greatest, score, dtype=np.float64)
    return np.asarray(np.abs(odds, out=odds).view(np.int64))  # -0.0 must tie with 0.0


def hull_of_scores(data: BinaryScores) -> Hull:
    if data.weight is not None:
        return hull_of_levels(tally_levels(data))
    cells = _cells_for(data.score)
    points = _points(data.score, data.positive) if cells is None else _possible_points(data, cells)
    return _upper_hull(*points, len(data.score) - int(np.count_nonzero(data.positive)))


def hull_of_levels(levels: Levels) -> Hull:
    # Only a threshold that takes in a positive can be a vertex.
    gains = levels.positives > 0
    false_positives, true_positives = levels.negatives.cumsum(), levels.positives.cumsum()
    return _upper_hull(
        false_positives[gains], true_positives[gains], levels.scores[gains], false_positives[-1]
    )


def _points(score: Array, positive: Array) -> tuple[Array, Array, Array]:
    """The alarms and hits from each distinct score of a positive on, and those scores, falling."""
    # Sorting each class's values is much quicker than an argsort of all rows.
    positives, negatives = score.compress(positive), score.compress(~positive)
    positives.sort()
    negatives.sort()
    first = np.flatnonzero(np.append(True, positives[1:] != positives[:-1]))
    thresholds = positives[first]
    alarms = len(negatives) - negatives.searchsorted(thresholds)
    return alarms[::-1], len(positives) - first[::-1], thresholds[::-1]


def _possible_points(data: BinaryScores, cells: _Cells) -> tuple[Array, Array, Array]:
    """Those of ``_points`` that lie in a cell where the hull may turn."""
    cell = np.empty(len(data.score), dtype=np.int32)
    counts = np.zeros(2 * cells.grid.size, dtype=np.intp)
    for block in row_blocks(len(cell)):
        cell[block] = found = cells.of(data.score[block])
        np.add.at(counts, 2 * found + data.positive[block], 1)
    negatives, positives = counts.reshape(-1, 2).T
    is_kept = _may_hold_a_vertex(positives[::-1], negatives[::-1])[::-1].copy()
    kept = np.flatnonzero(is_kept.take(cell))
    alarms, hits, thresholds = _points(data.score.take(kept), data.positive.take(kept))

    def left_out_above(totals: Array) -> Array:
        running = (totals * ~is_kept).cumsum()
        return np.asarray(running[-1] - running[cells.of(thresholds)])

    return alarms + left_out_above(negatives), hits + left_out_above(positives), thresholds


def _cells_for(score: Array) -> _Cells | None:
    """None if the scores are few, or so tied that most would stay."""
    if len(score) < _PRUNE_FROM:
        return None
    least, greatest = float(score.min()), float(score.max())
    sample = np.sort(score[evenly_spaced(len(score), _SAMPLE)])
    inside = sample[(sample > least) & (sample < greatest)]
    if len(inside) < _SAMPLE // 4:
        return None
    low, high = _log_odds(inside[[2, -3]], least, greatest).tolist()
    grid = Grid(low, high, min(len(score) // _ROWS_A_CELL, _MOST_CELLS))
    cells = _Cells(least, greatest, grid)
    is_spread = grid.is_usable and np.median(np.diff(cells.of(inside[::4]))) > 0
    return cells if is_spread else None


def _may_hold_a_vertex(positives: Array, negatives: Array) -> Array:
    """For cells from the highest down: whether it would reach the hull with its positives first."""
    coarse = hull_of_levels(Levels(np.zeros(len(positives)), positives, negatives))
    floor = np.interp(negatives.cumsum() - negatives, coarse.false_positives, coarse.true_positives)
    return np.asarray((positives > 0) & (positives.cumsum() + 0.5 >= floor))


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

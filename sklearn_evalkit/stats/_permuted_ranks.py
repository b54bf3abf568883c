"""Friedman's p-value, from permuting the ranks within each data set."""

from itertools import permutations

import numpy as np
from scipy import special

from .._validation import Array
from ._bootstrap import chunk_sizes

_MOST_MODELS_COUNTED = 8
_MOST_SUMS_COUNTED = 400_000
_MOST_CELLS_DRAWN = 1_000
_DRAWS = 19_999


def permutation_pvalue(ranks: Array) -> float:
    """The chance that equal models' rank sums lie at least as far apart as these."""
    # Doubled, the centred mid-ranks are whole, so sums compare exactly.
    centred = np.rint(2 * ranks - (ranks.shape[1] + 1)).astype(np.int64)
    observed = float(_spread(centred.sum(axis=0)))
    rows = np.sort(centred[centred.any(axis=1)], axis=1)
    if len(rows) < 2 or not observed:
        return 1.0
    rows = rows[np.lexsort(rows.T)]  # so that the table's order cannot move the draws
    counted = _counted(rows, observed)
    if counted is not None:
        return counted
    return _drawn(rows, observed) if rows.size <= _MOST_CELLS_DRAWN else _fitted(rows, observed)


def _spread(sums: Array) -> Array:
    spread: Array = np.square(sums, dtype=np.float64).sum(axis=-1)
    return spread


def _counted(rows: Array, observed: float) -> float | None:
    """Follow the chance of each set of rank sums, row by row. None if there are too many."""
    n, k = rows.shape
    if k > _MOST_MODELS_COUNTED:
        return None
    orders = np.array(list(permutations(range(k))))
    sums, chances, work = rows[:1], np.ones(1), 0
    for done, row in enumerate(rows[1:], 1):
        step = len(sums) * len(orders)
        if work + step * (n - done) > _MOST_SUMS_COUNTED:
            return None
        work += step
        # The models are exchangeable, so sums that differ only in their order are one case.
        sums = np.sort((sums[:, None] + row[orders]).reshape(-1, k), axis=1)
        order = np.lexsort(sums.T)
        sums, chances = sums[order], np.repeat(chances / len(orders), len(orders))[order]
        starts = np.flatnonzero(np.append(True, np.diff(sums, axis=0).any(axis=1)))
        sums, chances = sums[starts], np.add.reduceat(chances, starts)
    return min(float(chances[_spread(sums) >= observed].sum()), 1.0)


def _drawn(rows: Array, observed: float) -> float:
    rng = np.random.default_rng(0)  # the same table always gives the same verdict
    as_far = 0
    for size in chunk_sizes(_DRAWS, rows.size):
        tables = rng.permuted(np.broadcast_to(rows, (size, *rows.shape)), axis=2)
        as_far += int(np.count_nonzero(_spread(tables.sum(axis=1)) >= observed))
    return (as_far + 1) / (_DRAWS + 1)


def _fitted(rows: Array, observed: float) -> float:
    """The beta distribution with the permutations' exact mean and variance."""
    squares = _spread(rows)
    most = np.sqrt(squares).sum() ** 2
    mean = squares.sum() / most
    variance = 2 * (squares.sum() ** 2 - squares @ squares) / (rows.shape[1] - 1) / most**2
    size = mean * (1 - mean) / variance - 1
    return float(special.betainc((1 - mean) * size, mean * size, max(1 - observed / most, 0)))

"""A quick screen of all segments of one or two conditions. It ranks them, and proves nothing."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import special

from .._validation import Array
from ..evaluation import Conditions
from ..inference import tuned
from ..metrics import divide

_MOST_CANDIDATES, _BLOCK = 10, 2**16


class Segment(NamedTuple):
    #: A column's position and one of its conditions; once or twice.
    parts: tuple[tuple[int, int], ...]
    #: The one-sided level at which it is tested.
    alpha: float


def _sums(cells: Array, values: Array | None, n_cells: int) -> Array:
    """In blocks, since bincount widens its input, and that copy should stay in the cache."""
    blocks = (slice(start, start + _BLOCK) for start in range(0, len(cells), _BLOCK))
    sums = (np.bincount(cells[b], None if values is None else values[b], n_cells) for b in blocks)
    return sum(sums, np.zeros(n_cells))


class Search:
    def __init__(self, columns: list[Conditions], least_rows: int, alpha: float) -> None:
        self._columns, self._least_rows = columns, least_rows
        self._sizes = list(self._totals(None))
        counts = [0, 0]
        for places, sizes in self._sizes:
            counts[len(places) - 1] += int(self._are_sizeable(sizes).sum())
        self.n_segments = sum(counts)
        share = 0.5 if counts[1] else 1.0
        #: Bonferroni's, for one condition and for two. Each kind has half of alpha.
        self.alphas = alpha * share / max(counts[0], 1), alpha * (1 - share) / max(counts[1], 1)

    def _are_sizeable(self, sizes: Array) -> Array:
        return (sizes >= self._least_rows) & (sizes < len(self._columns[0].bins))

    def _totals(self, values: Array | None) -> Iterator[tuple[tuple[int, ...], Array]]:
        for place, column in enumerate(self._columns):
            yield (place,), column.holds @ _sums(column.bins, values, column.holds.shape[1])
        for (i, a), (j, b) in combinations(enumerate(self._columns), 2):
            shape = a.holds.shape[1], b.holds.shape[1]
            cells = a.bins * np.min_scalar_type(shape[0] * shape[1]).type(shape[1]) + b.bins
            table = _sums(cells, values, shape[0] * shape[1]).reshape(shape)
            yield (i, j), a.holds[a.is_coarse] @ table @ b.holds[b.is_coarse].T

    def candidates(self, losses: Array, weight: Array) -> list[Segment]:
        """Those that would pass if rows were independent, best first. Some weights may be 0."""
        if not weight.any():
            return []
        terms, squares = weight * (losses - np.average(losses, weights=weight)), weight**2
        total, found = squares.sum(), []
        variance = terms @ terms / total
        of_squares = self._sizes if (weight == 1).all() else self._totals(squares)
        for (places, sizes), (_, sums), (_, own) in zip(
            self._sizes, self._totals(terms), of_squares, strict=True
        ):
            z = divide(sums, np.sqrt(variance * own * np.maximum(1 - own / total, 0)))
            alpha = self.alphas[len(places) - 1]
            for at in np.argwhere(self._are_sizeable(sizes) & (z > -special.ndtri(alpha))):
                if len(places) == 2:
                    coarse = (np.flatnonzero(self._columns[each].is_coarse) for each in places)
                    conditions = [int(each[k]) for each, k in zip(coarse, at, strict=True)]
                else:
                    conditions = at.tolist()
                merit = z[tuple(at)] ** 2 - tuned.PRICE_OF_A_CONDITION * len(places)
                found.append((-merit, Segment(tuple(zip(places, conditions, strict=True)), alpha)))
        return [segment for _, segment in sorted(found)[:_MOST_CANDIDATES]]

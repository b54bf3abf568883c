"""Positions in ordered values. Finding them takes most of the time of a large question."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from .._validation import Array, row_blocks

# Below this many values NumPy's own functions are as quick.
_MANY = 4000
_CELLS_AN_EDGE, _MOST_CELLS = 32, 2**16


def order_of(values: Array) -> tuple[Array, Array]:
    """The rising order of finite values, and where in it each distinct value begins.

    Sorting integers is quicker than finding an order. So each value's leading bits
    are packed with its position into one integer.
    """
    is_new = np.ones(len(values) + 1, dtype=bool)
    if len(values) < _MANY or values.dtype.kind != "f":
        order = values.argsort()
        ranked = values[order]
        is_new[1:-1] = ranked[1:] != ranked[:-1]
        return order, is_new[:-1]
    low_bits = (1 << len(values).bit_length()) - 1
    keys = np.add(values, 0.0, dtype=np.float64).view(np.int64)  # which turns -0.0 into 0.0
    if keys.min() < 0:
        keys ^= (keys >> 63) & np.iinfo(np.int64).max  # negative floats sort backwards
    keys &= ~low_bits
    keys |= np.arange(len(values))
    keys.sort()
    is_new[1:-1] = (keys[1:] ^ keys[:-1]).view(np.uint64) > low_bits
    order = np.bitwise_and(keys, low_bits, out=keys)

    # Only values that share their leading bits with another are looked up.
    close = np.flatnonzero(~(is_new[:-1] & is_new[1:]))
    positions = order.take(close)
    ranked = values[positions]
    if (ranked[1:] < ranked[:-1]).any():
        mended = ranked.argsort(kind="stable")  # quick on what is nearly in order
        order[close], ranked = positions.take(mended), ranked.take(mended)
    is_new[close[1:]] = ranked[1:] != ranked[:-1]
    return order, is_new[:-1]


@dataclass(frozen=True)
class Grid:
    """Equal cells over a range, and some for what lies outside. A cell takes no sort to find."""

    low: float
    high: float
    n_inside: int

    @property
    def is_usable(self) -> bool:
        return 1e-300 < self.high / 2 - self.low / 2 < 1e300

    @property
    def size(self) -> int:
        return self.n_inside + 5  # rounding may double the width of the two outer cells

    def cell_of(self, numbers: Array) -> Array:
        """A greater number is never in a lower cell."""
        width = (self.high - self.low) / self.n_inside
        scaled = np.clip(numbers, self.low - width, self.high + width, dtype=np.float64)
        scaled -= self.low - width
        scaled /= width
        return np.asarray(scaled.astype(np.intp))


def search(edges: Array, values: Array, side: Literal["left", "right"] = "left") -> Array:
    """``edges.searchsorted(values, side)``, for finite values.

    Equal cells are laid over the edges. Only a value that shares its cell with one is searched for.
    """
    finite = edges[np.isfinite(edges)]
    if len(values) < _MANY or len(finite) < 2:
        return edges.searchsorted(values, side)
    grid = Grid(float(finite[0]), float(finite[-1]), min(_CELLS_AN_EDGE * len(edges), _MOST_CELLS))
    if not grid.is_usable:
        return edges.searchsorted(values, side)
    n_edges = np.bincount(grid.cell_of(edges), minlength=grid.size)
    place_of_cell = np.where(n_edges, -1, n_edges.cumsum())
    places = np.empty(len(values), dtype=np.intp)
    for block in row_blocks(len(values)):
        found, some = places[block], values[block]
        place_of_cell.take(grid.cell_of(some), out=found, mode="clip")
        unsure = np.flatnonzero(found < 0)
        found[unsure] = edges.searchsorted(some[unsure], side)
    return places


def evenly_spaced(length: int, count: int) -> Array:
    """Positions from the first of ``length`` to the last. They repeat if ``count`` is greater."""
    return np.linspace(0, length - 1, count).round().astype(np.intp)

"""Positions in ordered values. Finding them takes most of the time of a large question."""

from typing import Literal

import numpy as np

from .._validation import Array

# Below this many values NumPy's own functions are as quick.
_MANY = 4000
_CELLS_AN_EDGE, _MOST_CELLS = 32, 2**16


def sorted_with_order(values: Array) -> tuple[Array, Array]:
    """``values[order]`` and ``order``, for finite floats.

    Sorting integers is quicker than finding an order. So each value's leading bits
    are packed with its position into one integer.
    """
    if len(values) < _MANY or values.dtype.kind != "f":
        order = values.argsort()
        return values[order], order
    low_bits = (1 << len(values).bit_length()) - 1
    keys = values.astype(np.float64).view(np.int64)
    if keys.min() < 0:
        keys ^= (keys >> 63) & np.iinfo(np.int64).max  # negative floats sort backwards
    keys &= ~low_bits
    keys |= np.arange(len(values))
    keys.sort()
    keys &= low_bits
    ranked = values.take(keys)
    if (ranked[1:] < ranked[:-1]).any():
        # A few differ only in their last bits. This sort is quick on what is nearly in order.
        mended = ranked.argsort(kind="stable")
        return ranked.take(mended), keys.take(mended)
    return ranked, keys


def search(edges: Array, values: Array, side: Literal["left", "right"] = "left") -> Array:
    """``edges.searchsorted(values, side)``, for finite values.

    Equal cells are laid over the edges. Only a value that shares its cell with one is searched for.
    """
    finite = edges[np.isfinite(edges)]
    if (
        len(values) < _MANY
        or len(finite) < 2
        or not 1e-300 < finite[-1] / 2 - finite[0] / 2 < 1e300
    ):
        return edges.searchsorted(values, side)
    n_cells = min(_CELLS_AN_EDGE * len(edges), _MOST_CELLS)
    first, last = float(finite[0]), float(finite[-1])
    width = (last - first) / n_cells

    def cell_of(numbers: Array) -> Array:
        scaled = np.clip(numbers.astype(np.float64, copy=False), first - width, last + width)
        scaled -= first - width
        scaled /= width
        return np.asarray(scaled.astype(np.intp))

    n_edges = np.bincount(cell_of(edges), minlength=n_cells + 4)
    places: Array = np.where(n_edges, -1, n_edges.cumsum()).take(cell_of(values))
    unsure = np.flatnonzero(places < 0)
    places[unsure] = edges.searchsorted(values[unsure], side)
    return places


def evenly_spaced(length: int, count: int) -> Array:
    """Positions from the first of ``length`` to the last. They repeat if ``count`` is greater."""
    return np.linspace(0, length - 1, count).round().astype(np.intp)

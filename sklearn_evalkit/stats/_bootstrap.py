"""Resampling of stored predictions, in chunks so that memory does not grow with the resamples."""

from collections.abc import Iterator

import numpy as np

from .._progress import with_progress
from .._validation import Array
from ..metrics import Cells, count_cells

# Small enough to stay in the processor's cache.
_CHUNK_ELEMENTS = 2**17


def chunk_sizes(n_resamples: int, elements_each: int) -> Iterator[int]:
    most = max(_CHUNK_ELEMENTS // elements_each, 1)
    for done in range(0, n_resamples, most):
        yield min(most, n_resamples - done)


def draw_counts(n_clusters: int, n_resamples: int, rng: np.random.Generator) -> Array:
    """How often each unit is drawn in each resample."""
    drawn = rng.integers(n_clusters, size=(n_resamples, n_clusters))
    drawn += n_clusters * np.arange(n_resamples)[:, None]
    return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)


def draw_totals(cells: Cells, n_resamples: int, rng: np.random.Generator) -> Iterator[Array]:
    """Chunks of cell totals, for resamples of one test set's rows."""
    n = len(cells.index)
    if cells.weight is None and 16 * cells.size < n:
        # With few cells, drawing their counts outright costs nothing in n.
        shares = count_cells(cells.index, None, cells.size) / n
        for size in chunk_sizes(n_resamples, 16 * cells.size):
            yield rng.multinomial(n, shares, size)
        return
    sizes = list(chunk_sizes(n_resamples, max(n, cells.size)))
    for size in with_progress(sizes, len(sizes), "resampling"):
        yield np.array([_totals_of(cells, drawn) for drawn in rng.integers(n, size=(size, n))])


def _totals_of(cells: Cells, drawn: Array) -> Array:
    weight = None if cells.weight is None else cells.weight.take(drawn)
    return np.bincount(cells.index.take(drawn), weight, cells.size)

"""The effect of the rows on any metric, by drawing them again."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from .._progress import with_progress
from .._validation import Array
from ..evaluation import Record
from ..metrics import Cells, Metric, divide, evenly_spaced
from ..stats import chunk_sizes, draw_counts
from ._effects import Tested, Variances, lasting_variance
from ._spread import Spread

_FEW_DRAWS, _MANY_DRAWS = 60, 200
#: How many test sets are scored again, over all the draws.
_SLOW_SCORES, _QUICK_SCORES = 1800, 3000
_BLOCKS_AT_ONCE = 16
# More splits than this add little to a variance of the rows.
_MOST_SPLITS = 30
_CHEAP_PREDICTIONS = 50_000
# Many units are dealt at random into this many bundles, which are as independent as they are.
_BUNDLES, _BUNDLE_FROM = 1000, 5000


@dataclass(frozen=True, eq=False)
class Draws:
    """A score on each test set, under draws of the rows that all splits and models share."""

    #: The splits that were scored again, which may be fewer than have a score.
    tested: Tested
    #: Of shape (draws, test sets), and then the points of a curve. NaN where undefined.
    values: Array
    #: The rows that all the splits tested.
    n_rows: int

    def __sub__(self, other: "Draws") -> "Draws":
        return Draws(self.tested, self.values - other.values, self.n_rows)

    @cached_property
    def _deviations(self) -> Array:
        """From each test set's mean, scaled so that their squares add up to its variance."""
        known, n_units = np.isfinite(self.values), self.tested.n_units
        count: Any = len(known)
        if known.all():
            deviations = self.values - self.values.mean(axis=0)
        else:
            count, values = known.sum(axis=0), np.where(known, self.values, 0.0)
            deviations = (values - divide(values.sum(axis=0), count)) * known
        deviations *= np.sqrt(divide(n_units / (n_units - 1), np.maximum(count - 1, 0)))
        return np.asarray(deviations)

    def of_mean(self) -> Array:
        """Each draw's deviation in the mean over the test sets."""
        return np.asarray(self._deviations.mean(axis=1))

    def _spread(self, variance: Any) -> Spread:
        return Spread(variance, min(len(self.values), self.tested.n_units) - 1)

    def variance_of_gap(self, other: "Draws") -> Spread:
        """U for a difference, where the two need not have the same splits."""
        return self._spread(np.square(self.of_mean() - other.of_mean()).sum(axis=0))

    def variances(self) -> Variances:
        tested, deviations = self.tested, self._deviations
        test_size = tested.n_predictions / deviations.shape[1]
        per_row = (
            np.einsum("ds...,ds...->...", deviations, deviations) / deviations.shape[1] * test_size
        )
        of_mean = np.square(deviations.mean(axis=1)).sum(axis=0)
        lasting = lasting_variance(tested, per_row, of_mean)
        if deviations.shape[1] == 1:  # pooled predictions do not show how a row's effect splits up
            per_row = lasting = of_mean * self.n_rows
        parts = per_row / self.n_rows, lasting / self.n_rows, of_mean
        return Variances(*map(self._spread, parts))


def bundles_of(units: Array | None, n_rows: int) -> tuple[Array, int]:
    """What each row is drawn with, and how many of those there are."""
    n_units = n_rows if units is None else int(units.max()) + 1
    n_bundles = n_units if n_units <= _BUNDLE_FROM else _BUNDLES
    bundle = np.resize(np.arange(n_bundles, dtype=np.int16), n_units)  # narrow, for the cache
    if n_bundles < n_units:
        np.random.default_rng(0).shuffle(bundle)
    if units is not None:
        bundle = bundle[units]
    return bundle, n_bundles


def resample(tested: Tested, name: str, method: str, metric: Metric, *, pooled: bool) -> Draws:
    record, kernel = tested.record, metric.kernel
    used = tested if pooled else with_few_splits(tested)
    rows, batch = record.batch_of_splits(name, method, used.splits, pooled=pooled)
    cells = kernel.cells(batch)
    bundle, n_bundles = bundles_of(tested.units, record.splits.n_rows)
    membership = _membership(cells, bundle.take(rows), n_bundles)

    n_draws = _count_draws(record, metric, pooled=pooled)
    counts = draw_counts(n_bundles, n_draws, np.random.default_rng(0)).astype(np.float64)

    def blocks() -> Iterator[Array]:
        """Totals are made many at a time, and scored in blocks that stay in the cache."""
        for many in _in_chunks(counts, cells.size // _BLOCKS_AT_ONCE + 1):
            yield from _in_chunks((membership @ many.T).T, cells.size)

    values = [
        cells.score(np.ascontiguousarray(block))
        for block in with_progress(blocks(), None, metric.name)
    ]
    return Draws(used, np.concatenate(values), tested.n_rows)


def _membership(cells: Cells, bundle: Array, n_bundles: int) -> Any:
    """The matrix of the weight that each bundle brings to each cell."""
    shape = cells.size, n_bundles
    if cells.size * n_bundles <= len(bundle):
        entry = cells.index.astype(np.intp, copy=False) * n_bundles + bundle
        return np.bincount(entry, cells.weight, shape[0] * n_bundles).reshape(shape)
    weight = np.ones(len(bundle)) if cells.weight is None else cells.weight
    return sparse.coo_array((weight, (cells.index, bundle)), shape)


def _count_draws(record: Record, metric: Metric, *, pooled: bool) -> int:
    """Only the record and the metric decide, so that all models get the same draws."""
    if len(record.splits.test.values) > _CHEAP_PREDICTIONS:
        return _FEW_DRAWS
    n_sets = 1 if pooled else min(len(record.splits), _MOST_SPLITS)
    affordable = (_SLOW_SCORES if metric.kernel.is_slow else _QUICK_SCORES) // n_sets
    return min(max(affordable, _FEW_DRAWS), _MANY_DRAWS)


def _in_chunks(draws: Array, elements_each: int) -> list[Array]:
    return np.split(draws, np.cumsum(list(chunk_sizes(len(draws), elements_each)))[:-1])


def with_few_splits(tested: Tested) -> Tested:
    scored = np.flatnonzero(tested.splits)
    if len(scored) <= _MOST_SPLITS:
        return tested
    chosen = np.zeros_like(tested.splits)
    chosen[scored[evenly_spaced(len(scored), _MOST_SPLITS)]] = True
    return Tested(tested.record, chosen, tested.units)

"""Influence values of a metric with no formula, by balanced repeated replication.

The metric is scored again on balanced half-samples of the clusters (McCarthy, 1969). A cluster's
influence is half the gap between the half-samples that hold it and the others. Where there are more
clusters than half-samples, they are first dealt into random groups (Wolter, 2007).
"""

import functools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..._progress import with_progress
from ..._validation import Array
from ...evaluation import Tested
from ...metrics import Batch, Cells, Metric, divide
from ...stats import chunk_sizes
from ._values import Influence

# Budgets. Paley's design needs a prime of the form 4k + 3, and large records get the smaller one.
_FEW_HALVES, _MANY_HALVES = 59, 199
#: For each, the prime whose halves and their complements are about as many.
_MIRRORED = {_FEW_HALVES: 31, _MANY_HALVES: 103}
_FEW_TEST_SETS, _FEW_PREDICTIONS, _MOST_SPLITS, _BLOCKS_AT_ONCE = 10, 50_000, 30, 16
#: Groups of so many clusters come out as good as equal, if each cluster draws its own.
_EVEN_BY_CHANCE = 1000


class Replication(NamedTuple):
    """One model's score, to be measured again."""

    metric: Metric
    tested: Tested
    #: From some of the splits to their predictions.
    batch_of: Callable[[Tested], Batch]
    pooled: bool
    #: The metric grows with the number of rows, so a half-sample's value is doubled.
    is_total: bool
    #: Kish's effective number of clusters.
    effective_size: float
    #: Which of the seeded ways to deal the random groups.
    deal: int

    def influence(self) -> Influence:
        tested, splits = self.tested, self.tested.record.splits
        used = tested if self.pooled else tested.thinned(_MOST_SPLITS)
        batch, is_used = self.batch_of(used), used.splits.repeat(splits.test.sizes)
        cells = self.metric.kernel.cells(batch)
        # Only the record decides, so that all its models get the same halves.
        is_small = self.pooled or len(splits) <= _FEW_TEST_SETS
        prime = _MANY_HALVES if is_small and len(is_used) <= _FEW_PREDICTIONS else _FEW_HALVES
        project = functools.partial(self._project, batch, cells, prime)

        rows = splits.test.values if is_used.all() else splits.test.values[is_used]
        cluster = rows if tested.clusters is None else tested.clusters[rows]
        if tested.record.target.time is None:
            group = self._at_random(batch, cluster, tested.has_cluster, prime)
        else:  # neighbouring periods share a group, so that the series keeps its shape
            place = tested.has_cluster.cumsum() - 1
            group = (place.clip(0) * min(prime, tested.n_clusters) // tested.n_clusters)[cluster]
        values, bias, by_split = project(group)
        if self.metric.kernel.is_optimistic:  # that bias shrinks as n^(-2/3), so halves show less
            bias /= 2 ** (2 / 3) - 1
        n_sets, tests_per_row = len(batch.sizes), used.n_predictions / tested.n_rows
        in_a_set = self.effective_size * (1 if self.pooled else tests_per_row / n_sets)
        values *= _small_sample_scale(self.effective_size, max(in_a_set, 2))

        by_fit, by_split = values.reshape(-1, *values.shape[2:]), by_split / n_sets
        if self.pooled:  # it has one score, so the fits and the splits are halved in their turn
            cell = tested.cluster_in_fit
            in_fits = self._at_random(batch, cell[is_used], np.bincount(cell, is_used) > 0, prime)
            by_fit = project(in_fits)[0][:, 0] * (1 - 1 / (self.effective_size * tests_per_row))
            by_split = _by_split(splits.test.sizes[tested.splits], prime, project)
        return Influence(used, by_fit, n_sets, values.mean(axis=1), by_split, bias)

    def _at_random(self, batch: Batch, cluster: Array, exists: Array, prime: int) -> Array:
        """Each prediction's random group."""
        if exists.all() and len(exists) > prime:
            return np.asarray(random_groups(len(exists), prime, self.deal).take(cluster))
        group, members = np.zeros(len(exists), dtype=np.int16), np.flatnonzero(exists)
        # A fit on few clusters depends much on the halves, so row order must not choose them.
        if self.metric.kernel.needs_all_rows and len(members) <= prime:
            of_truth = batch.response[np.arange(len(batch.y)), batch.y]
            means = divide(np.bincount(cluster, of_truth), np.bincount(cluster))
            members = members[means[members].argsort()]
        group[members] = random_groups(len(members), prime, self.deal)
        return np.asarray(group[cluster])

    def _project(
        self, batch: Batch, cells: Cells, prime: int, group: Array
    ) -> tuple[Array, Any, Array]:
        """Each group's influence in each test set; a half's lead over all; each set's deviation."""
        n_sets, n_groups = len(batch.sizes), int(group.max()) + 1
        halves = _halves_of(n_groups, prime)
        scores = self.metric.sign * _scores_of(cells, group, halves, self.metric.name)
        known = np.isfinite(scores) & np.isfinite(scores[0])
        changes = np.where(known, scores * (1 + self.is_total) - scores[0], 0.0)
        bias = divide(changes[1:].sum(axis=0), known[1:].sum(axis=0)).mean(axis=0)
        changes -= known * divide(changes.sum(axis=0), known.sum(axis=0))
        values = divide(np.tensordot(2 * halves.T - 1, changes, 1), known.sum(axis=0))
        # A total's terms are measured from their mean, as those of any other metric are already.
        cell = group if n_sets == 1 else group * np.intp(n_sets) + batch.split
        sizes = np.bincount(cell, batch.weight, n_groups * n_sets).reshape(n_groups, n_sets)
        values -= np.einsum("gs,s...->gs...", sizes / batch.total_weight, values.sum(axis=0))
        whole = np.where(known[0], scores[0], 0.0)
        return values, bias, known[0] * (whole - divide(whole.sum(axis=0), known[0].sum(axis=0)))


def _small_sample_scale(n: float, m: float) -> float:
    """From half-samples of a test set of m clusters, of n in all, to the formula's values.

    For a mean, the gap between halves is the jackknife's, which divides by m - 1 in place of m.
    And of the 2^m subsets, the one that is empty has no score, which widens that gap further.
    """
    for_empty_halves = (1 - 2**-m) / (1 - 2 ** (1 - m))
    return float(np.sqrt((1 - 1 / n) * (1 - 1 / m)) * for_empty_halves)


def random_groups(n_clusters: int, most: int, deal: int = 0) -> Array:
    """Clusters dealt at random into groups, which are as independent as they are."""
    rng = np.random.default_rng(deal)  # the same record always gives the same table
    if n_clusters > _EVEN_BY_CHANCE * most:  # a shuffle takes five times as long
        return rng.integers(most, size=n_clusters, dtype=np.int16)
    return rng.permutation(np.resize(np.arange(most, dtype=np.int16), n_clusters))


@functools.cache
def _halves(prime: int) -> Array:
    """Paley's design: all the groups, and then halves in which any two meet equally often."""
    numbers = np.arange(prime)
    is_square = np.isin(numbers, numbers[1:] ** 2 % prime)
    return np.vstack([np.ones(prime), is_square[np.add.outer(numbers, numbers) % prime]])


def _halves_of(n_groups: int, prime: int) -> Array:
    """With its complement beside each half, no pair of groups passes for a third."""
    if n_groups > _MIRRORED[prime]:
        return _halves(prime)[:, :n_groups]
    halves = _halves(_MIRRORED[prime])[:, :n_groups]
    return np.vstack([halves, 1 - halves[1:]])


def _by_split(
    sizes: Array, prime: int, project: Callable[[Array], tuple[Array, Any, Array]]
) -> Array:
    """With more splits than halves, neighbours share a value, so that a series keeps its shape."""
    n_filled = int(np.count_nonzero(sizes))
    block = np.arange(n_filled) * min(prime, n_filled) // n_filled
    of_blocks = project(block.repeat(sizes[sizes > 0]))[0][:, 0]
    values = np.zeros((len(sizes), *of_blocks.shape[1:]))
    values[sizes > 0] = (of_blocks[block].T / np.bincount(block)[block]).T
    return values * (1 - 1 / len(of_blocks))


def _scores_of(cells: Cells, group: Array, halves: Array, what: str) -> Array:
    """Of shape (half-samples, test sets), and then the points of a curve."""
    shape = cells.size, halves.shape[1]
    if shape[0] * shape[1] <= len(group):
        cell = cells.index * np.intp(shape[1]) + group
        membership = np.bincount(cell, cells.weight, shape[0] * shape[1]).reshape(shape)
    else:
        weight = np.ones(len(group)) if cells.weight is None else cells.weight
        membership = sparse.coo_array((weight, (cells.index, group)), shape)

    def blocks() -> Iterator[Array]:
        """Totals are made many at a time, and scored in blocks that stay in the cache."""
        for many in in_chunks(halves, cells.size // _BLOCKS_AT_ONCE + 1):
            yield from in_chunks((membership @ many.T).T, cells.size)

    scores = (cells.score(np.ascontiguousarray(block)) for block in blocks())
    return np.concatenate([*with_progress(scores, None, what)])


def in_chunks(values: Array, elements_each: int) -> list[Array]:
    return np.split(values, np.cumsum(list(chunk_sizes(len(values), elements_each)))[:-1])

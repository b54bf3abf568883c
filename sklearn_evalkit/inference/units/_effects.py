"""How each unit moves a score: from the metric's derivative, or else from half-samples."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from ..._progress import with_progress
from ..._validation import Array
from ...metrics import Batch, Cells, divide
from ...stats import chunk_sizes
from ._tested import Tested

if TYPE_CHECKING:
    from ._evidence import Evidence

# Primes of the form 4k + 3. Many test sets, or large ones, get the fewer half-samples.
_FEW_HALVES, _MANY_HALVES = 59, 199
#: For each, the prime whose halves and their complements are about as many.
_MIRRORED = {_FEW_HALVES: 31, _MANY_HALVES: 103}
_FEW_TEST_SETS, _FEW_PREDICTIONS = 10, 50_000
# More splits than this add little to a variance of the rows.
_MOST_SPLITS = 30
_BLOCKS_AT_ONCE = 16
#: Bundles of so many units come out as good as equal, if each unit draws its own.
_EVEN_BY_CHANCE = 1000


@dataclass(frozen=True, eq=False)
class Effects:
    """Terms in the error of a score, with its sign. A curve has a last axis for its points."""

    #: The splits that they come from, which may be fewer than have a score.
    tested: Tested
    #: One term for each unit in each fit, before they are divided by ``total``.
    by_fit: Array
    total: float
    #: One for each tested unit, or bundle of units.
    by_unit: Array
    #: Of a pooled score, one for each split.
    by_split: Array | None
    #: How far the score lies above that of plentiful rows.
    bias: Any

    def __sub__(self, other: "Effects") -> "Effects":
        """Training runs are not paired, so their terms by fit mean nothing afterwards."""
        is_paired = self.by_fit.shape == other.by_fit.shape
        return replace(
            self,
            by_fit=self.by_fit - other.by_fit if is_paired else self.by_fit,
            by_unit=self.by_unit - other.by_unit,
            bias=self.bias - other.bias,
        )


def _unit_in_fit(tested: Tested) -> Array:
    """A number for each stored prediction. The rows of a unit err together, and share one."""
    test, units = tested.record.splits.test, tested.units
    if units is None:
        return np.arange(len(test.values))
    split = np.repeat(np.arange(len(test.sizes)), test.sizes)
    return np.unique(split * len(tested.has_unit) + units[test.values], return_inverse=True)[1]


def effects_of_influence(evidence: "Evidence", influence: Array) -> Effects:
    tested, sign = evidence.tested, evidence.metric.sign
    total, has_unit = sign * tested.weight, tested.has_unit
    if evidence.metric.kernel.averages_classes:
        total *= np.sqrt(_seen_within_classes(tested))
    by_fit = influence if tested.units is None else np.bincount(_unit_in_fit(tested), influence)
    by_unit = tested.by_unit(tested.by_row(influence))[has_unit] / total
    by_split = None
    if evidence.pooled:
        split = np.repeat(np.arange(len(tested.splits)), tested.record.splits.test.sizes)
        by_split = np.bincount(split, influence, len(tested.splits))[tested.splits] / total
    bias = sign * evidence.measurement.bias
    return Effects(tested, by_fit, total, by_unit, by_split, bias)


def _seen_within_classes(tested: Tested) -> float:
    """The share of a variance that shows when a class's m units are measured from their mean."""
    rows = np.flatnonzero(tested.times)
    y = tested.record.target.y[rows]
    sizes = np.bincount(
        y if tested.units is None else np.unique([tested.units[rows], y], axis=1)[1]
    )
    inverse = 1 / sizes[sizes > 0]
    return max(1 - float(inverse @ inverse / inverse.sum()), 0.25)


def bundles_of(n_units: int, most: int, deal: int = 0) -> Array:
    """Units dealt at random into bundles, which are as independent as they are."""
    rng = np.random.default_rng(deal)  # the same record always gives the same table
    if n_units > _EVEN_BY_CHANCE * most:  # a shuffle takes five times as long
        return rng.integers(most, size=n_units, dtype=np.int16)
    return rng.permutation(np.resize(np.arange(most, dtype=np.int16), n_units))


@functools.cache
def _halves(prime: int) -> Array:
    """Paley's design: all the bundles, and then halves in which any two meet equally often."""
    numbers = np.arange(prime)
    is_square = np.isin(numbers, numbers[1:] ** 2 % prime)
    return np.vstack([np.ones(prime), is_square[np.add.outer(numbers, numbers) % prime]])


def _halves_of(n_bundles: int, prime: int) -> Array:
    """With its complement beside each half, no pair of bundles passes for the effect of a third."""
    if n_bundles > _MIRRORED[prime]:
        return _halves(prime)[:, :n_bundles]
    halves = _halves(_MIRRORED[prime])[:, :n_bundles]
    return np.vstack([halves, 1 - halves[1:]])


def effects_of_halves(evidence: "Evidence") -> Effects:
    tested, splits = evidence.tested, evidence.record.splits
    used = tested if evidence.pooled else tested.thinned(_MOST_SPLITS)
    batch = evidence.batch(used, pooled=evidence.pooled)
    is_used = used.splits.repeat(splits.test.sizes)
    cells, q = evidence.metric.kernel.cells(batch), evidence.reach.concentration(tested)
    # Only the record decides, so that all its models get the same halves.
    is_small = evidence.pooled or len(splits) <= _FEW_TEST_SETS
    prime = _MANY_HALVES if is_small and len(is_used) <= _FEW_PREDICTIONS else _FEW_HALVES

    def at_random(numbers: Array, exists: Array) -> Array:
        if exists.all() and len(exists) > prime:
            return np.asarray(bundles_of(len(exists), prime, evidence.deal).take(numbers[is_used]))
        bundle, members = np.zeros(len(exists), dtype=np.int16), np.flatnonzero(exists)
        # A fit on few units depends much on which halves are drawn, so row order must not choose.
        if evidence.metric.kernel.needs_all_rows and len(members) <= prime:
            members = members[_mean_claims(batch, numbers[is_used])[members].argsort()]
        bundle[members] = bundles_of(len(members), prime, evidence.deal)
        return np.asarray(bundle[numbers[is_used]])

    unit = splits.test.values if tested.units is None else tested.units[splits.test.values]
    if evidence.record.target.time is None:
        bundle = at_random(unit, tested.has_unit)
    else:  # neighbouring periods share a bundle, so that the series keeps its shape
        place = tested.has_unit.cumsum() - 1
        bundle = (place.clip(0) * min(prime, tested.n_units) // tested.n_units)[unit[is_used]]
    effects, bias = _project(evidence, batch, cells, bundle, prime)
    if evidence.metric.kernel.is_optimistic:  # that bias shrinks as n^(-2/3), so halves show less
        bias /= 2 ** (2 / 3) - 1
    # Half-samples give a mean of m units the effects of the jackknife, with m - 1 for m.
    n_sets, tests_per_row = len(batch.sizes), used.n_predictions / tested.n_rows
    in_a_set = q if evidence.pooled else min(q * n_sets / tests_per_row, 0.5)
    # And of very few units, some halves hold none.
    effects *= np.sqrt((1 - q) * (1 - in_a_set)) / (2 - 1 / (1 - 2 ** (-1 / in_a_set)))
    by_fit, by_split = effects.reshape(-1, *effects.shape[2:]), None
    if evidence.pooled:  # it has one score, so the fits and the splits are halved in their turn
        cell = _unit_in_fit(tested)
        in_fits = at_random(cell, np.bincount(cell, is_used) > 0)
        by_fit = _project(evidence, batch, cells, in_fits, prime)[0][:, 0] * (1 - q / tests_per_row)
        by_split = _by_split(evidence, batch, cells, prime)
    return Effects(used, by_fit, n_sets, effects.mean(axis=1), by_split, bias)


def _mean_claims(batch: Batch, unit: Array) -> Array:
    """Each unit's mean probability of the true class, which no class's name changes."""
    claims = batch.response[np.arange(len(batch.y)), batch.y]
    return divide(np.bincount(unit, claims), np.bincount(unit))


def _by_split(evidence: "Evidence", batch: Batch, cells: Cells, prime: int) -> Array:
    """With more splits than halves, neighbours share an effect: a series keeps its shape."""
    sizes = evidence.record.splits.test.sizes[evidence.tested.splits]
    n_filled = int(np.count_nonzero(sizes))
    block = np.arange(n_filled) * min(prime, n_filled) // n_filled
    of_blocks = _project(evidence, batch, cells, block.repeat(sizes[sizes > 0]), prime)[0][:, 0]
    effects = np.zeros((len(sizes), *of_blocks.shape[1:]))
    effects[sizes > 0] = (of_blocks[block].T / np.bincount(block)[block]).T
    return effects * (1 - 1 / len(of_blocks))


def _project(
    evidence: "Evidence", batch: Batch, cells: Cells, bundle: Array, prime: int
) -> tuple[Array, Any]:
    """Each bundle's effect in each test set, and how much better a half scores than the whole.

    An effect is half the gap between the half-samples that hold the bundle and the others.
    """
    metric, n_sets, n_bundles = evidence.metric, len(batch.sizes), int(bundle.max()) + 1
    halves = _halves_of(n_bundles, prime)
    values = metric.sign * _scores_of(cells, bundle, halves, metric.name)
    known = np.isfinite(values) & np.isfinite(values[0])
    changes = np.where(known, values * (1 + evidence.is_total) - values[0], 0.0)
    bias = divide(changes[1:].sum(axis=0), known[1:].sum(axis=0)).mean(axis=0)
    changes -= known * divide(changes.sum(axis=0), known.sum(axis=0))
    effects = divide(np.tensordot(2 * halves.T - 1, changes, 1), known.sum(axis=0))
    # A total's terms are measured from their mean, as those of any other metric are already.
    sizes = np.bincount(bundle * np.intp(n_sets) + batch.split, batch.weight, n_bundles * n_sets)
    shares = sizes.reshape(n_bundles, n_sets) / batch.total_weight
    return effects - np.einsum("bs,s...->bs...", shares, effects.sum(axis=0)), bias


def _scores_of(cells: Cells, bundle: Array, halves: Array, what: str) -> Array:
    """Of shape (half-samples, test sets), and then the points of a curve."""
    shape = cells.size, halves.shape[1]
    weight = np.ones(len(bundle)) if cells.weight is None else cells.weight
    membership = sparse.coo_array((weight, (cells.index, bundle)), shape)
    if shape[0] * shape[1] <= len(bundle):
        membership = membership.toarray()

    def blocks() -> Iterator[Array]:
        """Totals are made many at a time, and scored in blocks that stay in the cache."""
        for many in in_chunks(halves, cells.size // _BLOCKS_AT_ONCE + 1):
            yield from in_chunks((membership @ many.T).T, cells.size)

    scores = (cells.score(np.ascontiguousarray(block)) for block in blocks())
    return np.concatenate([*with_progress(scores, None, what)])


def in_chunks(values: Array, elements_each: int) -> list[Array]:
    return np.split(values, np.cumsum(list(chunk_sizes(len(values), elements_each)))[:-1])

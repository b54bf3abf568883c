"""ROC AUC of more than two classes.

Let ``areas[i, j]`` be the AUC of column ``i`` on the rows of classes ``i`` and ``j``. Each of the
four averages is a weighted sum of these, whose weights depend only on the class shares. So one
sort of each column serves all pairs.
"""

from dataclasses import dataclass

import numpy as np

from ..._validation import Array
from .._levels import divide, weight_above
from ._base import Batch, Cells, Measured, SmoothKernel

# Cells read at once. This bounds the working memory, however many the classes.
_BLOCK = 2**17


class _RankedColumns:
    """One test set, with its rows in order of class. Arrays of two axes are (column, row).

    In each column, a row's cell says where it stands among the rows of that column's class: tied
    with some of them, or in a gap between them.
    """

    def __init__(self, y: Array, proba: Array) -> None:
        n, k = proba.shape
        self.rows = y.argsort(kind="stable")
        self.y, self.sizes = y.take(self.rows).astype(np.intp), np.bincount(y, minlength=k)
        self.starts = self.sizes.cumsum() - self.sizes
        self.first_cells = 2 * self.starts + np.arange(k)
        self.cell = np.empty((k, n), dtype=np.int32)
        for column, (start, size) in enumerate(zip(self.starts, self.sizes, strict=True)):
            scores = -proba[self.rows, column]
            order, own = scores.argsort(), np.sort(scores[start : start + size])
            ranked = scores.take(order)  # in order, the searches are several times quicker
            place = own.searchsorted(ranked) + own.searchsorted(ranked, "right")
            self.cell[column, order] = self.first_cells[column] + place
        self.own_cell = self.cell[self.y, np.arange(n)]
        step = max(_BLOCK // n, 1)
        self.blocks = [slice(first, first + step) for first in range(0, k, step)]

    def totals(self, cell: Array, amounts: Array) -> Array:
        return np.bincount(cell.ravel(), amounts.ravel(), 2 * len(self.y) + len(self.sizes))

    def above(self, totals: Array) -> Array:
        """For each cell, the total that outscores it in its column."""
        before = (totals.cumsum() - totals)[self.first_cells]
        return np.asarray(weight_above(totals) - before.repeat(2 * self.sizes + 1))

    def areas(self, weight: Array) -> tuple[Array, Array, Array]:
        """The class weights, the share of its column's class above each cell, and the areas."""
        weight, k = weight.take(self.rows), len(self.sizes)
        class_weight, areas = np.bincount(self.y, weight, k), np.zeros((k, k))
        share = divide(weight, class_weight[self.y])
        beaten_by = self.above(self.totals(self.own_cell, share))
        for block in self.blocks if class_weight.all() else []:
            of_rows = beaten_by.take(self.cell[block])
            of_rows *= share
            areas[block] = np.add.reduceat(of_rows, self.starts, axis=1)
        return class_weight, beaten_by, areas

    def in_order(self, pair_weights: Array, share: Array, beaten_by: Array) -> Array:
        """The weight of each row's pairs that are in order, with the rows as they were given."""
        share, in_order = share.take(self.rows), pair_weights.sum(axis=1)[self.y]
        totals = np.zeros(len(beaten_by))
        for block in self.blocks:
            against = pair_weights[block].repeat(self.sizes, axis=1)
            totals += self.totals(self.cell[block], against * share)
            in_order += (against * beaten_by.take(self.cell[block])).sum(axis=0)
        in_order[self.rows] = in_order - self.above(totals).take(self.own_cell)
        return np.asarray(in_order)


@dataclass(frozen=True)
class MulticlassAucKernel(SmoothKernel):
    """A prediction's term is its placement: the weighted share of its pairs that are in order.

    The sums have a row for each class ``j``: its weight, its weighted terms, and its weight times
    ``areas[:, j]``.
    """

    n_classes: int
    one_vs_one: bool
    weighted: bool
    poolable = False
    is_mean = True

    def _pair_weights(self, class_weight: Array) -> Array:
        shares = class_weight / class_weight.sum()
        own = shares if self.weighted else np.ones_like(shares)
        weights = (
            np.add.outer(own, own) if self.one_vs_one else np.outer(own / (1 - shares), shares)
        )
        np.fill_diagonal(weights, 0)
        return np.asarray(weights / weights.sum())

    def _class_mass(self, class_weight: Array) -> Array:
        """The weight of the pairs that each class is in."""
        weights = self._pair_weights(class_weight)
        return np.asarray(weights.sum(axis=0) + weights.sum(axis=1))

    def _value(self, class_weight: Array, areas: Array) -> float:
        if not class_weight.all():
            return np.nan
        return min(float((self._pair_weights(class_weight) * areas).sum()), 1.0)

    def measure(self, batch: Batch) -> Measured:
        k, weights = self.n_classes, batch.weight_or_ones
        values, terms = np.full(len(batch.sizes), np.nan), np.zeros(len(batch.y))
        sums = np.zeros((len(values), k, 2 + k))
        for split, rows in enumerate(batch.slices):
            ranked, weight = _RankedColumns(batch.y[rows], batch.response[rows]), weights[rows]
            class_weight, beaten_by, areas = ranked.areas(weight)
            values[split] = self._value(class_weight, areas)
            if np.isnan(values[split]):
                continue
            y, pair_weights = batch.y[rows], self._pair_weights(class_weight)
            in_order = ranked.in_order(pair_weights, weight / class_weight[y], beaten_by)
            terms[rows] = in_order / self._class_mass(class_weight)[y]
            sums[split] = np.column_stack(
                [class_weight, np.bincount(y, weight * terms[rows]), (areas * class_weight).T]
            )
        return Measured(values, np.isnan(values), sums, terms)

    def influence(self, terms: Array, y: Array, sums: Array) -> Array:
        class_weight = sums[:, 0]
        if not class_weight.all():
            return np.zeros(len(y))
        shares, areas = class_weight / class_weight.sum(), sums[:, 2:].T / class_weight
        centred = terms - (sums[:, 1] / class_weight)[y]
        within_class = centred * (self._class_mass(class_weight) / shares)[y]
        return np.asarray(within_class + self._slopes_in_shares(shares, areas)[y])

    def _slopes_in_shares(self, shares: Array, areas: Array) -> Array:
        """How the average moves as each class grows at the others' cost, with the areas fixed."""
        k = self.n_classes
        others = 1 - np.eye(k)
        if self.one_vs_one:
            by_class = ((areas + areas.T) * others).sum(axis=1) / (2 * (k - 1))
            slopes = np.zeros(k)
        else:
            by_class = (areas * others) @ shares / (1 - shares)
            own = shares if self.weighted else np.full(k, 1 / k)
            slopes = own / (1 - shares) @ ((areas - by_class[:, None]) * others)
        if self.weighted:
            slopes = slopes + by_class
        return np.asarray(slopes - shares @ slopes)

    def cells(self, batch: Batch) -> Cells:
        test_sets = [
            (rows, _RankedColumns(batch.y[rows], batch.response[rows])) for rows in batch.slices
        ]

        def score(totals: Array) -> Array:
            values = np.empty((len(totals), len(test_sets)))
            for split, (rows, ranked) in enumerate(test_sets):
                for resample, weight in enumerate(totals[:, rows]):
                    class_weight, _, areas = ranked.areas(weight)
                    values[resample, split] = self._value(class_weight, areas)
            return values

        return Cells(np.arange(len(batch.y)), batch.weight, len(batch.y), score)

    def no_information(self, batch: Batch) -> float:
        return 0.5

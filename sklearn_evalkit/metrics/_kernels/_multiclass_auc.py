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


class _RankedColumns:
    """One test set. Arrays of two axes are (column, row)."""

    def __init__(self, y: Array, proba: Array) -> None:
        scores = np.ascontiguousarray(proba.T)
        self.y, self.columns = y.astype(np.intp), np.arange(len(scores))[:, None]
        order = scores.argsort(axis=1)[:, ::-1]
        ranked = np.take_along_axis(scores, order, axis=1)
        level = np.zeros(scores.shape, dtype=np.intp)
        level[:, 1:] = (ranked[:, 1:] != ranked[:, :-1]).cumsum(axis=1)
        self.cell = np.empty_like(level)
        np.put_along_axis(self.cell, order, level + len(y) * self.columns, axis=1)

    def above(self, amounts: Array) -> Array:
        """In each column, the total of the ``amounts`` that outscore each row."""
        totals = np.bincount(self.cell.ravel(), amounts.ravel(), self.cell.size)
        return weight_above(totals.reshape(self.cell.shape)).take(self.cell)

    def areas(self, weight: Array) -> tuple[Array, Array, Array]:
        """The class weights, the share of each column's class above each row, and the areas."""
        k = len(self.columns)
        class_weight = np.bincount(self.y, weight, k)
        share = divide(weight, class_weight[self.y])
        beaten_by = self.above(share * (self.y == self.columns))
        pair = k * self.columns + self.y
        areas = np.bincount(pair.ravel(), (beaten_by * share).ravel(), k * k).reshape(k, k)
        return class_weight, beaten_by, areas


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
            y, pair_weights = ranked.y, self._pair_weights(class_weight)
            against = pair_weights[:, y]
            above = ranked.above(against * (weight / class_weight[y]))[y, np.arange(len(y))]
            in_order = pair_weights.sum(axis=1)[y] - above + (against * beaten_by).sum(axis=0)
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

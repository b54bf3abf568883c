"""Metrics of the confusion matrix.

They depend only on its diagonal and margins, so the sums have shape (..., 3, classes): hits,
true rows and predicted rows. A macro average has a fourth row: above 0 for a class that
rows without weight name.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..._validation import Array, encode
from .._levels import divide
from ._base import FEW_CELLS, Batch, Cells, Measured, SmoothKernel, count_cells

#: From sums to (values, undefined).
Formula = Callable[[Array], tuple[Array, Array]]
#: From hits, true rows and predicted rows to each class's numerator and denominator.
Ratio = Callable[[Array, Array, Array], tuple[Array, Array]]


def _unstack(sums: Array) -> tuple[Array, Array, Array]:
    return sums[..., 0, :], sums[..., 1, :], sums[..., 2, :]


def precision(hits: Array, true: Array, predicted: Array) -> tuple[Array, Array]:
    return hits, predicted


def recall(hits: Array, true: Array, predicted: Array) -> tuple[Array, Array]:
    return hits, true


def miss_rate(hits: Array, true: Array, predicted: Array) -> tuple[Array, Array]:
    return true - hits, true


def jaccard(hits: Array, true: Array, predicted: Array) -> tuple[Array, Array]:
    return hits, true + predicted - hits


def f_score(beta: float) -> Ratio:
    return lambda hits, true, predicted: ((1 + beta**2) * hits, beta**2 * true + predicted)


@dataclass(frozen=True)
class OfClass:
    """One class's ratio; for None, that of the totals over the classes."""

    ratio: Ratio
    label: int | None
    otherwise: float = 0.0
    #: It is undefined without rows of the class, even if some are predicted to be of it.
    needs_rows: bool = False

    def __call__(self, sums: Array) -> tuple[Array, Array]:
        chosen = slice(None) if self.label is None else slice(self.label, self.label + 1)
        hits, true, predicted = (each[..., chosen].sum(axis=-1) for each in _unstack(sums))
        top, bottom = self.ratio(hits, true, predicted)
        return divide(top, bottom, self.otherwise), (bottom == 0) | (self.needs_rows & (true == 0))


@dataclass(frozen=True)
class Averaged:
    """As in scikit-learn, a class that is neither true nor predicted does not count."""

    ratio: Ratio
    #: "macro", "weighted", or "present" for the classes that have rows.
    average: str
    flags_conventions: bool = True

    def _by_class(self, sums: Array) -> tuple[Array, Array, Array]:
        """Each class's ratio, its weight in the mean, and its denominator."""
        hits, true, predicted = _unstack(sums)
        top, bottom = self.ratio(hits, true, predicted)
        is_named = sums[..., 1:, :].sum(axis=-2) > 0
        weight = {"macro": is_named, "weighted": true, "present": true > 0}[self.average]
        return divide(top, bottom), weight, bottom

    def __call__(self, sums: Array) -> tuple[Array, Array]:
        ratios, weight, bottom = self._by_class(sums)
        value = divide((ratios * weight).sum(axis=-1), weight.sum(axis=-1))
        return value, ((bottom == 0) & (weight > 0)).any(axis=-1) & self.flags_conventions

    def bias(self, sums: Array, split: Array, label: Array, parts: Array, count: Any) -> Array:
        """The jackknife's: the changes from leaving out each unit's ``parts`` of a class's sums."""
        before, value = sums[split, :3, label], self(sums)[0][split]
        after = before - parts
        after[after < 1e-12 * before] = 0
        (old, old_weight, _), (new, new_weight, _) = (
            self._by_class(each[..., None]) for each in (before, after)
        )
        changes = new_weight * (new - value[:, None]) - old_weight * (old - value[:, None])
        return divide(
            np.bincount(split, count * changes[:, 0], len(sums)),
            self._by_class(sums)[1].sum(axis=-1),
        )


def matthews(sums: Array) -> tuple[Array, Array]:
    hits, true, predicted = _unstack(sums)

    def spread(margin: Array) -> Array:
        squares: Array = (margin * (margin.sum(axis=-1, keepdims=True) - margin)).sum(axis=-1)
        return squares

    covariance = hits.sum(axis=-1) * true.sum(axis=-1) - (true * predicted).sum(axis=-1)
    scale = np.sqrt(np.maximum(spread(true) * spread(predicted), 0))
    return divide(covariance, scale), scale == 0


@dataclass(frozen=True)
class ConfusionKernel(SmoothKernel):
    n_classes: int
    formula: Formula
    bounds: tuple[float, float] = (0.0, 1.0)
    per_row: bool = False
    is_mean: bool = False
    classic_test: str | None = None
    #: scikit-learn's macro averages count a class that only rows without weight name, as 0.
    counts_weightless: bool = False
    #: The last class stands for answers of no class, and has no part in a mean over the classes.
    skips_last: bool = False

    @property
    def averages_classes(self) -> bool:  # type: ignore[override]
        return isinstance(self.formula, Averaged)

    @property
    def reads_one_class(self) -> bool:
        formula = self.formula
        is_of_a_class = isinstance(formula, OfClass) and formula.label is not None
        return is_of_a_class and getattr(formula, "ratio", None) in (recall, miss_rate)

    def with_strays(self) -> "ConfusionKernel":
        return replace(self, n_classes=self.n_classes + 1, skips_last=self.averages_classes)

    def for_subgroups(self) -> "ConfusionKernel":
        formula = self.formula
        if isinstance(formula, OfClass):
            formula = replace(formula, needs_rows=True)
        if isinstance(formula, Averaged):
            formula = Averaged(formula.ratio, formula.average.replace("macro", "present"), False)
        return replace(self, formula=formula)

    def _pairs(self, batch: Batch) -> Array:
        """Each prediction's cell of the matrix, in the narrowest type, which is the quickest."""
        narrow = np.min_scalar_type(-(self.n_classes**2))
        pairs: Array = batch.y.astype(narrow) * self.n_classes + batch.response.astype(narrow)
        return pairs

    def _sums(self, group: Array | int, pairs: Array, weight: Array | None, n_groups: int) -> Array:
        k = self.n_classes
        if n_groups * k * k <= 4 * len(pairs):  # the whole matrix is small: count it in one pass
            cell = pairs if n_groups == 1 else group * (k * k) + pairs
            matrix = count_cells(cell, weight, n_groups * k * k)
            matrix = matrix.reshape(n_groups, k, k)
            margins = [np.einsum(each, matrix) for each in ("gii->gi", "gij->gi", "gij->gj")]
        else:
            true, predicted = np.divmod(pairs, k)
            correct = (true == predicted) * (1.0 if weight is None else weight)
            margins = [
                np.bincount(group * k + label, amount, n_groups * k).reshape(n_groups, k)
                for label, amount in ((true, correct), (true, weight), (predicted, weight))
            ]
        return self._counted(np.stack(margins, axis=1, dtype=np.float64))

    def _counted(self, sums: Array) -> Array:
        if self.skips_last:
            sums[..., -1] = 0
        return sums

    def _weightless(self, batch: Batch) -> Array:
        """The fourth row of each test set's sums; no row if the metric has none."""
        named = np.zeros((len(batch.sizes), int(self.counts_weightless), self.n_classes))
        if self.counts_weightless and batch.weight is not None:
            rows = np.flatnonzero(batch.weight == 0)
            for codes in (batch.y, batch.response):
                named[batch.split[rows], 0, codes[rows]] = 1
        return self._counted(named)

    def measure(self, batch: Batch) -> Measured:
        pairs = self._pairs(batch)
        n_sets = len(batch.sizes)
        sums = self._sums(batch.split if n_sets > 1 else 0, pairs, batch.weight, n_sets)
        sums = np.concatenate([sums, self._weightless(batch)], axis=1)
        return Measured(*self.formula(sums), sums, pairs)

    def pooled(self, sums: Array) -> float:
        return float(self.formula(sums)[0])

    def influence(self, terms: Array, y: Array, sums: Array) -> Array:
        shares, slopes = sums / sums[1].sum(), np.zeros((3, self.n_classes))
        filled = np.argwhere(shares[:3])
        for some in np.array_split(filled, 1 + len(filled) * self.n_classes // 2**16):
            # The step is relative to each sum, so that rare classes keep their precision.
            nudge, steps = np.zeros((len(some), *sums.shape)), 1e-5 * shares[*some.T]
            nudge[np.arange(len(some)), *some.T] = steps
            above, below = self.formula(shares + np.stack([nudge, -nudge]))[0]
            slopes[*some.T] = (above - below) / (2 * steps)
        of_pairs = np.add.outer(slopes[1], slopes[2]) + np.diag(slopes[0])
        return np.asarray(of_pairs.take(terms.astype(np.intp)))

    def bias(self, batch: Batch, sums: Array, units: Array | None) -> Array | float:
        if not isinstance(self.formula, Averaged):
            return 0.0
        count: Array = np.ones(len(batch.y))
        split = batch.split
        if units is None and batch.weight is None:  # predictions of one kind have one effect
            n_pairs = self.n_classes**2
            kinds, kind = encode(split * n_pairs + self._pairs(batch))
            count, (split, pair) = np.bincount(kind), np.divmod(kinds, n_pairs)
            true, said = np.divmod(pair, self.n_classes)
            batch = Batch.single(true, batch.method, said, None)
        # A prediction is part of its true class's sums and, if wrong, of the predicted class's.
        weight, is_right = batch.weight_or_ones, batch.y == batch.response
        wrong = np.flatnonzero(~is_right)
        place, label = (
            np.append(np.arange(len(weight)), wrong),
            np.append(batch.y, batch.response[wrong]),
        )
        parts = np.zeros((len(place), 3))
        parts[: len(weight)] = np.column_stack([weight * is_right, weight, weight * is_right])
        parts[len(weight) :, 2] = weight[wrong]
        split, count = split[place], count[place]
        if units is not None:
            key = (split * (int(units.max()) + 1) + units[place]) * self.n_classes + label
            _, first, cell = np.unique(key, return_index=True, return_inverse=True)
            split, label, count = split[first], label[first], count[first]
            parts = np.column_stack([np.bincount(cell, each) for each in parts.T])
        return self.formula.bias(sums, split, label, parts, count)

    def cells(self, batch: Batch) -> Cells:
        n_sets, n_pairs = len(batch.sizes), self.n_classes**2
        index = self._pairs(batch)
        if n_sets > 1:
            index = index + n_pairs * batch.split
        if n_pairs > FEW_CELLS:
            filled, index = encode(index)  # most of a large matrix is empty
        else:
            filled = np.arange(n_sets * n_pairs)
        split, pairs = np.divmod(filled.astype(np.intp), n_pairs)
        weightless = self._weightless(batch)

        def score(totals: Array) -> Array:
            n = len(totals)
            group = (n_sets * np.arange(n)[:, None] + split).ravel()
            sums = self._sums(group, np.tile(pairs, n), totals.ravel(), n * n_sets)
            sums = np.concatenate([sums, np.tile(weightless, (n, 1, 1))], axis=1)
            values = np.where(sums[:, 1].any(axis=1), self.formula(sums)[0], np.nan)
            return values.reshape(n, n_sets)

        return Cells(index, batch.weight, len(filled), score)

    def no_information(self, batch: Batch) -> float:
        sums = self.measure(batch).sums[0]
        sums[0] = sums[1] * sums[2] / sums[1].sum()
        return self.pooled(sums)

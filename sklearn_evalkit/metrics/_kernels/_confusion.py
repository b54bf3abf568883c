"""Metrics of the confusion matrix.

They depend only on its diagonal and margins, so the sums have shape (..., 3, classes): hits,
true rows and predicted rows. A macro average has a fourth row: above 0 for a class that
rows without weight name.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..._validation import Array, encode
from .._binomial_bounds import wilson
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


def fraction_of(ratio: Ratio, sums: Array, label: int | None) -> tuple[Array, Array]:
    """One class's numerator and denominator; for None, the totals over the classes."""
    top, bottom = ratio(*_unstack(sums))
    if label is None:
        return top.sum(axis=-1), bottom.sum(axis=-1)
    return top[..., label], bottom[..., label]


def of_class(ratio: Ratio, label: int | None, otherwise: float = 0.0) -> Formula:
    def formula(sums: Array) -> tuple[Array, Array]:
        top, bottom = fraction_of(ratio, sums, label)
        return divide(top, bottom, otherwise), bottom == 0

    return formula


def averaged(ratio: Ratio, average: str) -> Formula:
    """As in scikit-learn, a class that is neither true nor predicted does not count."""

    def formula(sums: Array) -> tuple[Array, Array]:
        hits, true, predicted = _unstack(sums)
        top, bottom = ratio(hits, true, predicted)
        is_named = sums[..., 1:, :].sum(axis=-2) > 0
        weight = {"macro": is_named, "weighted": true, "present": true > 0}[average]
        value = divide((divide(top, bottom) * weight).sum(axis=-1), weight.sum(axis=-1))
        return value, ((bottom == 0) & (weight > 0)).any(axis=-1)

    return formula


def matthews(sums: Array) -> tuple[Array, Array]:
    hits, true, predicted = _unstack(sums)

    def spread(margin: Array) -> Array:
        squares: Array = (margin * (margin.sum(axis=-1, keepdims=True) - margin)).sum(axis=-1)
        return squares

    covariance = hits.sum(axis=-1) * true.sum(axis=-1) - (true * predicted).sum(axis=-1)
    scale = np.sqrt(np.maximum(spread(true) * spread(predicted), 0))
    return divide(covariance, scale), scale == 0


@dataclass(frozen=True)
class Proportion:
    """The share of trials that a metric is, or is a rising function of."""

    ratio: Ratio
    label: int | None
    to_metric: Callable[[float], float] = float


@dataclass(frozen=True)
class ConfusionKernel(SmoothKernel):
    n_classes: int
    formula: Formula
    proportion: Proportion | None = None
    bounds: tuple[float, float] = (0.0, 1.0)
    per_row: bool = False
    follows_one_class: bool = False
    is_mean: bool = False
    classic_test: str | None = None
    #: scikit-learn's macro averages count a class that only rows without weight name, as 0.
    counts_weightless: bool = False

    @property
    def closed_form(self) -> str | None:
        return None if self.proportion is None else "wilson"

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
        return np.stack(margins, axis=1, dtype=np.float64)

    def _weightless(self, batch: Batch) -> Array:
        """The fourth row of each test set's sums; no row if the metric has none."""
        named = np.zeros((len(batch.sizes), int(self.counts_weightless), self.n_classes))
        if self.counts_weightless and batch.weight is not None:
            rows = np.flatnonzero(batch.weight == 0)
            for codes in (batch.y, batch.response):
                named[batch.split[rows], 0, codes[rows]] = 1
        return named

    def measure(self, batch: Batch) -> Measured:
        pairs = self._pairs(batch)
        n_sets = len(batch.sizes)
        sums = self._sums(batch.split if n_sets > 1 else 0, pairs, batch.weight, n_sets)
        sums = np.concatenate([sums, self._weightless(batch)], axis=1)
        return Measured(*self.formula(sums), sums, pairs)

    def pooled(self, sums: Array) -> float:
        return float(self.formula(sums)[0])

    def influence(self, terms: Array, y: Array, sums: Array) -> Array:
        pairs, index = encode(terms.astype(np.intp))
        shares = sums / sums[1].sum()
        slopes = []
        for some in np.array_split(pairs, 1 + len(pairs) * self.n_classes // 2**18):
            one_row = np.zeros((len(some), *sums.shape))
            one_row[:, :3] = self._sums(np.arange(len(some)), some, None, len(some))
            # The step is relative to each cell's own margins, so that rare classes keep precision.
            reach = np.where(one_row > 0, shares, np.inf).min(axis=(1, 2), keepdims=True)
            reach = np.maximum(1e-5 * reach, 1e-20)
            nudged = self.formula(shares + reach * np.stack([one_row, -one_row]))[0]
            slopes.append((nudged[0] - nudged[1]) / (2 * reach.ravel()))
        return np.concatenate(slopes).take(index)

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

    def count_interval(
        self, value: float, sums: Array, squares: Array, scale: float, z: float
    ) -> tuple[float, float] | None:
        if self.proportion is None:
            return self._class_by_class(value, sums, squares, scale, z)
        ratio, label = self.proportion.ratio, self.proportion.label
        successes, trials = map(float, fraction_of(ratio, sums, label))
        if not trials:
            return self.bounds
        size = trials**2 / float(fraction_of(ratio, squares, label)[1])
        low, high = wilson(min(successes / trials, 1.0), scale * size, z)
        return self.proportion.to_metric(float(low)), self.proportion.to_metric(float(high))

    def _class_by_class(
        self, value: float, sums: Array, squares: Array, scale: float, z: float
    ) -> tuple[float, float]:
        """Move each class's recall to its Wilson limits, and add the effects in squares."""
        (hits, true, predicted), effects = _unstack(sums), np.zeros(2)
        pooled = self.pooled(sums)
        for label in np.flatnonzero(true).tolist():
            size = scale * true[label] ** 2 / squares[1, label]
            limits = np.array(wilson(min(hits[label] / true[label], 1.0), size, z))
            gained, own = limits * true[label] - hits[label], np.arange(len(true)) == label
            # Errors go to the other classes evenly, and come back from their wrong predictions.
            shares = np.stack([~own, (predicted - hits) * ~own])
            shares = divide(shares, shares.sum(axis=1, keepdims=True))
            moved = np.stack([sums, sums])
            moved[:, 0, label] += gained
            moved[:, 2] += gained[:, None] * (own - shares)
            change = self.formula(moved)[0] - pooled
            effects += np.square([min(change.min(), 0), max(change.max(), 0)])
        below, above = np.sqrt(effects).tolist()
        return value - below, value + above

"""Metrics of how scores rank two classes. Each test set is sorted once, by itself."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..._validation import Array
from .. import _levels as levels
from .._levels import divide
from .._ordering import order_of
from ._base import Batch, Cells, Kernel, Measured, SmoothKernel


def scores_of(positive: int, method: str, response: Array) -> Array:
    """A stored two-class response as scores that favour the class ``positive``."""
    if method == "predict_proba":
        return response[:, positive]
    if method == "decision_function":
        return response if positive else -response
    return np.asarray(response == positive, dtype=np.float64)


class Ranked(NamedTuple):
    """A batch from each test set's highest score down. In that order, memory is read in turn."""

    order: Array
    #: In that order, each prediction's position in an array of ``shape``.
    cell: Array
    #: Classes, test sets and levels.
    shape: tuple[int, int, int]

    def totals(self, weight: Array | None) -> Array:
        weight = None if weight is None else weight.take(self.order)
        return np.bincount(self.cell, weight, math.prod(self.shape)).reshape(self.shape)

    def of_predictions(self, of_cells: Array) -> Array:
        """The value of each prediction's cell, in the batch's own order."""
        values = np.empty(len(self.order), of_cells.dtype)
        values[self.order] = of_cells.take(self.cell)
        return values


@dataclass(frozen=True)
class LevelKernel(Kernel):
    """A metric of the class totals at each distinct score."""

    positive: int
    poolable = False
    #: Neighbouring levels of only positives score as if they were tied.
    merges_positives = True

    @abstractmethod
    def value(self, positives: Array, negatives: Array) -> Array:
        """The metric, from the totals at each level."""

    def rank(self, batch: Batch) -> Ranked:
        score = scores_of(self.positive, batch.method, batch.response)
        order, steps = np.empty(len(score), np.intp), np.zeros(len(score), np.intp)
        for rows in batch.slices:
            rising, is_new = order_of(score[rows])
            np.add(rising[::-1], rows.start, out=order[rows])
            steps[rows][:0:-1] = is_new[1:]
        last_levels = np.add.reduceat(steps, batch.starts)
        n_sets, n_levels = len(batch.sizes), int(last_levels.max()) + 1
        steps[batch.starts[1:]] = n_levels - last_levels[:-1]  # on to the next set's first level
        cell = steps.cumsum(out=steps)
        cell += n_sets * n_levels * (batch.y != self.positive).take(order)
        return Ranked(order, cell, (2, n_sets, n_levels))

    def _runs(self, ranked: Ranked) -> tuple[Array, tuple[int, int, int]]:
        """Each cell's run: neighbouring levels of one class score as one, under any weights."""
        has_positives, has_negatives = ranked.totals(None) > 0
        joins = ~(has_positives[:, 1:] | has_positives[:, :-1])
        if self.merges_positives:
            joins |= ~(has_negatives[:, 1:] | has_negatives[:, :-1])
        run = np.zeros(ranked.shape, dtype=np.intp)
        run[:, :, 1:] = (~joins).cumsum(axis=1)
        n_sets, n_runs = ranked.shape[1], int(run.max()) + 1
        run += n_runs * np.arange(2 * n_sets).reshape(2, n_sets, 1)
        return run, (2, n_sets, n_runs)

    def is_defined(self, positives: Array, negatives: Array) -> Array:
        return np.asarray(positives.any(axis=-1) & negatives.any(axis=-1))

    def cells(self, batch: Batch) -> Cells:
        ranked = self.rank(batch)
        run, shape = self._runs(ranked)

        def score(totals: Array) -> Array:
            positives, negatives = totals.reshape(-1, *shape).swapaxes(0, 1)
            defined = self.is_defined(positives, negatives)
            return np.where(defined, self.value(positives, negatives), np.nan)

        return Cells(ranked.of_predictions(run), batch.weight, math.prod(shape), score)


class RankingKernel(LevelKernel, SmoothKernel):
    """The sums have shape (2, 2): the weight and the weighted terms of positives and negatives."""

    #: The class shares do not matter, so each class's terms are measured from their own mean.
    ignores_prevalence = True

    @abstractmethod
    def terms(self, positives: Array, negatives: Array, value: Array) -> tuple[Array, Array]:
        """At each level, the derivative in a positive's and in a negative's share of its class."""

    def measure(self, batch: Batch) -> Measured:
        ranked = self.rank(batch)
        totals = ranked.totals(batch.weight)
        values, weights = self.value(*totals), totals.sum(axis=-1).T
        terms = np.stack(self.terms(totals[0], totals[1], np.nan_to_num(values)[:, None]))
        sums = np.stack([weights, np.einsum("csl,csl->sc", terms, totals)], axis=1)
        return Measured(values, ~weights.all(axis=1), sums, ranked.of_predictions(terms))

    def measure_without_terms(self, batch: Batch) -> Measured:
        totals = self.rank(batch).totals(batch.weight)
        weights = totals.sum(axis=-1).T
        return Measured(self.value(*totals), ~weights.all(axis=1), weights[:, None], np.empty(0))

    def influence(self, terms: Array, y: Array, sums: Array) -> Array:
        side = (y != self.positive).astype(np.intp)
        centre = divide(sums[1], sums[0]) * self.ignores_prevalence
        influence: Array = terms - centre.take(side)
        influence *= divide(sums[0].sum(), sums[0]).take(side)
        return influence

    def no_information(self, batch: Batch) -> float:
        # Unrelated scores have the same class shares at every level, as if all were tied.
        is_positive = batch.y == self.positive
        return float(self.value(batch.total(is_positive * 1.0), batch.total(~is_positive * 1.0)))


class RocAucKernel(RankingKernel):
    is_mean = True
    classic_test = "delong"
    value = staticmethod(levels.roc_auc)

    def terms(self, positives: Array, negatives: Array, value: Array) -> tuple[Array, Array]:
        def share_above(totals: Array) -> Array:
            return divide(levels.weight_above(totals), totals.sum(axis=-1, keepdims=True))

        return 1 - share_above(negatives), share_above(positives)


class CostAreaKernel(RankingKernel):
    bounds = (0.0, 0.25)
    is_optimistic = True
    value = staticmethod(levels.area_under_cost_curve)

    def terms(self, positives: Array, negatives: Array, value: Array) -> tuple[Array, Array]:
        # A positive is missed at every probability cost below its switch, a negative above it.
        switch = levels.switching_cost(positives, negatives)
        return switch**2 / 2, (1 - switch) ** 2 / 2


def _odds_against(positives: Array, negatives: Array) -> Array:
    return divide(negatives.sum(axis=-1, keepdims=True), positives.sum(axis=-1, keepdims=True))


class AveragePrecisionKernel(RankingKernel):
    merges_positives = False
    ignores_prevalence = False
    value = staticmethod(levels.average_precision)

    def terms(self, positives: Array, negatives: Array, value: Array) -> tuple[Array, Array]:
        flagged = (positives + negatives).cumsum(axis=-1)
        precision = divide(positives.cumsum(axis=-1), flagged)

        def from_here_down(change: Array) -> Array:
            # A row moves the precision of every positive at or below its level.
            return divide(positives * change, flagged)[..., ::-1].cumsum(axis=-1)[..., ::-1]

        return (
            precision - value + from_here_down(1 - precision),
            -from_here_down(precision) * _odds_against(positives, negatives),
        )


class BreakEvenKernel(RankingKernel):
    ignores_prevalence = False
    decides = finds_a_cut_off = True
    value = staticmethod(levels.break_even_point)

    def terms(self, positives: Array, negatives: Array, value: Array) -> tuple[Array, Array]:
        # The exact derivative jumps with the one row at the cut. F1 equals the break-even point
        # there and is smooth, so its derivative stands in.
        top = levels.share_in_top(positives, negatives, positives.sum(axis=-1))
        return (
            top * (1 - value) - (1 - top) * value / 2,
            -top * value / 2 * _odds_against(positives, negatives),
        )

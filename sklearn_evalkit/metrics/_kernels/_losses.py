"""Means of a per-row loss, and R²."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..._validation import Array
from .._levels import divide
from .._risk import log_losses, log_probabilities
from ._base import Batch, Cells, Measured, SmoothKernel

#: From the targets and the response to each row's loss.
Loss = Callable[[Array, Array], Array]
#: From the targets, the response and weights that sum to 1 to the mean loss over all pairs.
LossByChance = Callable[[Array, Array, Array], float]


def squared_error(y: Array, predicted: Array) -> Array:
    squares: Array = np.square(y - predicted)
    return squares


def absolute_error(y: Array, predicted: Array) -> Array:
    sizes: Array = np.abs(y - predicted)
    return sizes


def _size_of(y: Array) -> Array:
    """As in scikit-learn, a target of 0 gives a huge relative error, not an infinite one."""
    sizes: Array = np.maximum(np.abs(y), np.finfo(np.float64).eps)
    return sizes


def relative_error(y: Array, predicted: Array) -> Array:
    errors: Array = absolute_error(y, predicted) / _size_of(y)
    return errors


def pinball(alpha: float, y: Array, predicted: Array) -> Array:
    losses: Array = np.maximum(alpha * (y - predicted), (1 - alpha) * (predicted - y))
    return losses


def log_loss(y: Array, proba: Array) -> Array:
    """Of two columns a scorer passes on the last, which matters where that is nearly 1."""
    if proba.shape[1] == 2:
        return -log_probabilities(np.where(y, proba[:, 1], 1 - proba[:, 1]))
    return log_losses(y, proba)


def squared_error_by_chance(y: Array, predicted: Array, share: Array) -> float:
    centre = share @ y
    return float(share @ np.square(y - centre) + share @ np.square(predicted - centre))


def _shortfall_and_excess(
    y: Array, y_share: Array, predicted: Array, predicted_share: Array
) -> tuple[float, float]:
    """Over all pairs, the weighted sums of how far a prediction is below, and above, a target."""
    # A gap between two sorted values counts for every pair that lies on both sides of it.
    values, nothing = np.concatenate([y, predicted]), np.zeros(len(y))
    order = values.argsort()
    gaps = np.diff(values[order])

    def pairs_across(lower: Array, upper: Array) -> float:
        return float(gaps @ (lower.cumsum()[:-1] * upper[::-1].cumsum()[-2::-1]))

    targets = np.concatenate([y_share, nothing])[order]
    predictions = np.concatenate([nothing, predicted_share])[order]
    return pairs_across(predictions, targets), pairs_across(targets, predictions)


def absolute_error_by_chance(y: Array, predicted: Array, share: Array) -> float:
    return sum(_shortfall_and_excess(y, share, predicted, share))


def relative_error_by_chance(y: Array, predicted: Array, share: Array) -> float:
    return sum(_shortfall_and_excess(y, share / _size_of(y), predicted, share))


def pinball_by_chance(alpha: float, y: Array, predicted: Array, share: Array) -> float:
    shortfall, excess = _shortfall_and_excess(y, share, predicted, share)
    return alpha * shortfall + (1 - alpha) * excess


def class_by_class(loss: Loss) -> LossByChance:
    def by_chance(y: Array, response: Array, share: Array) -> float:
        priors = enumerate(np.bincount(y, share))
        return float(sum(p * (share @ loss(np.full_like(y, code), response)) for code, p in priors))

    return by_chance


class LossKernel(SmoothKernel):
    """The mean of one loss or gain a row, or its root. The sums are the total and the weight."""

    root = False
    per_row = True

    @property
    def is_mean(self) -> bool:  # type: ignore[override]
        return not self.root

    @abstractmethod
    def row_values(self, batch: Batch) -> Array:
        """Each prediction's loss or gain."""

    def finish(self, mean: Array) -> Array:
        return np.sqrt(mean) if self.root else mean

    def measure(self, batch: Batch) -> Measured:
        losses = self.row_values(batch)
        sums = np.column_stack([batch.total(losses), batch.total_weight])
        values = self.finish(divide(sums[:, 0], sums[:, 1], np.nan))
        return Measured(values, np.isnan(values), sums, losses)

    def pooled(self, sums: Array) -> float:
        return float(self.finish(sums[0] / sums[1]))

    def influence(self, terms: Array, y: Array, sums: Array) -> Array:
        centred: Array = terms - sums[0] / sums[1]
        return divide(centred, 2 * self.pooled(sums)) if self.root else centred

    def cells(self, batch: Batch) -> Cells:
        losses = self.row_values(batch)
        batch = replace(batch, response=losses, rows=None)  # lets the responses go

        def score(totals: Array) -> Array:
            total, weight = batch.resampled_total(totals, losses), batch.resampled_total(totals)
            return self.finish(divide(total, weight, np.nan))

        return Cells(np.arange(len(losses)), batch.weight, len(losses), score)


@dataclass(frozen=True)
class PointwiseKernel(LossKernel):
    loss: Loss
    by_chance: LossByChance
    bounds: tuple[float, float] = (0.0, np.inf)
    root: bool = False

    @property
    def is_log_loss(self) -> bool:  # type: ignore[override]
        return self.loss is log_loss

    def row_values(self, batch: Batch) -> Array:
        return self.loss(batch.y, batch.response)

    def no_information(self, batch: Batch) -> float:
        share = batch.weight_or_ones / batch.total_weight
        return float(self.finish(np.asarray(self.by_chance(batch.y, batch.response, share))))


@dataclass(frozen=True)
class R2Kernel(SmoothKernel):
    #: Taken off the targets before they are squared, so that a large mean costs no precision.
    centre: float
    bounds = (-np.inf, 1.0)

    def measure(self, batch: Batch) -> Measured:
        errors, shifted = squared_error(batch.y, batch.response), batch.y - self.centre
        weight, residual = batch.total_weight, batch.total(errors)
        # Measured from its own first value, a constant test set has a spread of exactly 0.
        local = batch.y - np.repeat(batch.y[batch.starts], batch.sizes)
        spread = batch.total(
            (local - np.repeat(divide(batch.total(local), weight), batch.sizes)) ** 2
        )
        # scikit-learn's conventions for a constant target, and for a single row.
        values = np.where(spread > 0, 1 - divide(residual, spread), residual == 0)
        values[batch.sizes < 2] = np.nan
        sums = np.column_stack([weight, residual, batch.total(shifted), batch.total(shifted**2)])
        return Measured(values, spread == 0, sums, errors)

    def influence(self, terms: Array, y: Array, sums: Array) -> Array:
        _, error, mean, square = sums / sums[0]
        variance = max(square - mean**2, 0.0)
        deviations = (y - self.centre - mean) ** 2
        return divide(divide(error, variance) * deviations - terms, variance)

    def cells(self, batch: Batch) -> Cells:
        errors = squared_error(batch.y, batch.response)
        local = batch.y - np.repeat(batch.y[batch.starts], batch.sizes)

        def score(totals: Array) -> Array:
            weight, residual, total, squares = (
                batch.resampled_total(totals, values) for values in (None, errors, local, local**2)
            )
            spread = squares - divide(total**2, weight)
            spread[spread <= 1e-12 * squares] = 0  # a constant target, but for rounding
            values: Array = 1 - divide(residual, spread, np.nan)
            return values

        return Cells(np.arange(len(errors)), batch.weight, len(errors), score)

    def no_information(self, batch: Batch) -> float:
        share = batch.weight_or_ones / batch.total_weight
        variance = share @ np.square(batch.y - share @ batch.y)
        error = squared_error_by_chance(batch.y, batch.response, share)
        return float(1 - divide(error, variance, 1.0))

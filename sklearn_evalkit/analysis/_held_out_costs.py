"""Each split's cost, at thresholds that were chosen on other rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .._validation import Array
from ..evaluation._design import forward_order
from ..evaluation._record import Record
from ..metrics._hull import hull_of_levels
from ..metrics._kernels import scores_of
from ..metrics._levels import Levels, class_totals, level_of_rows

# More predictions of the same rows hardly move a threshold, and would make the time grow with
# the square of the splits.
_PREDICTIONS_PER_ROW = 5


def response_method(record: Record, name: str) -> str:
    """The response that a threshold applies to, chosen as ``FixedThresholdClassifier`` does."""
    stored = record.responses(name, "test")
    if not stored:
        raise ValueError(f"Every fit of the model {name!r} failed. Leave it out.")
    return next(m for m in ("predict_proba", "decision_function", "predict") if m in stored)


def positive_scores(record: Record, name: str) -> Array:
    """All of a model's test predictions, as scores for the positive class."""
    method = response_method(record, name)
    return scores_of(record.target.positive(), method, record.responses(name, "test")[method])


def shared_splits(record: Record) -> Array:
    """The splits on which every model has predictions, but for those that have none."""
    shared: Array = np.all([record.usable(name) for name in record.fitted_names], axis=0)
    if not (record.fitted_names and shared.any()):
        raise ValueError(
            "There is no split that every model was fitted on. Leave out those that fail."
        )
    return shared


@dataclass(frozen=True)
class HeldOutErrors:
    """One model's error rates, of shape (probability costs, splits); NaN for unused splits.

    A split's rates are its errors over the class sizes that a test set of its size has on
    average. So they exist even if it lacks a class, and class shares that vary add no noise of
    their own to a cost.
    """

    x: Array
    fnr: Array
    fpr: Array
    #: The best threshold on all stored predictions, at each probability cost.
    thresholds: Array

    @property
    def costs(self) -> Array:
        costs: Array = self.x[:, None] * self.fnr + (1 - self.x[:, None]) * self.fpr
        return costs


class CostStudy:
    """The splits of a record that can be scored at thresholds from other rows."""

    def __init__(self, record: Record) -> None:
        self.record, target = record, record.target
        self._is_positive = target.y == target.positive()
        if record.design.kind == "single_split":
            raise ValueError(
                "A single split leaves no other rows to choose thresholds on. Evaluate with "
                "hold-outs or k-fold."
            )
        self._weight = np.ones(len(target.y)) if target.weight is None else target.weight
        self._shared = shared_splits(record)
        test = record.splits.test
        self._in_pool = np.repeat(self._shared, test.sizes)
        self._in_pool &= self._in_pool.cumsum() <= _PREDICTIONS_PER_ROW * len(target.y)
        self._pool_rows = test.values[self._in_pool]
        #: Each split's weight of positives and of negatives; NaN if it cannot be scored.
        self._class_weights = np.full((2, len(test.sizes)), np.nan)
        for split, allowed in self._choosing_weights():
            rows = test[split]
            if self._weight[rows].any() and np.bincount(self._is_positive, allowed, 2).all():
                totals = np.bincount(~self._is_positive[rows], self._weight[rows], 2)
                self._class_weights[:, split] = totals
        self.scored = ~np.isnan(self._class_weights[0])
        if self.scored.sum() < 2 or not np.nansum(self._class_weights, axis=1).all():
            raise ValueError(
                "Fewer than two splits have predictions of both classes outside their test set "
                "(or before it, in a time series) to choose thresholds on. Use more splits or rows."
            )
        sizes = self._class_weights.sum(axis=0)
        self._expected = np.nansum(self._class_weights, axis=1)[:, None] / np.nansum(sizes) * sizes

    def _choosing_weights(self) -> Iterator[tuple[int, Array]]:
        """For each split, the weight that each row has in choosing its thresholds."""
        splits, groups = self.record.splits, self.record.target.groups
        pooled = self._weight * (np.bincount(self._pool_rows, minlength=splits.n_rows) > 0)
        order = forward_order(splits) if self.record.design.kind == "forward" else None
        if order is not None:
            earlier = np.zeros(splits.n_rows)
            for split in order[self._shared[order]].tolist():
                yield split, earlier.copy()
                earlier[splits.test[split]] = pooled[splits.test[split]]
            return
        for split in np.flatnonzero(self._shared).tolist():
            rows, allowed = splits.test[split], pooled.copy()
            allowed[rows if groups is None else np.isin(groups, groups[rows])] = 0
            yield split, allowed

    def trivial(self, x: Array, *, positive: bool) -> HeldOutErrors:
        """The classifier that always, or never, says positive."""
        wrong = self._class_weights / self._expected * [[not positive], [positive]]
        fnr, fpr = (np.tile(rates, (len(x), 1)) for rates in wrong)
        return HeldOutErrors(x, fnr, fpr, np.full(len(x), -np.inf if positive else np.inf))

    def errors(self, name: str, x: Array) -> HeldOutErrors:
        test, score = self.record.splits.test, positive_scores(self.record, name)
        distinct, level = level_of_rows(score[self._in_pool].astype(np.float64))
        pool_positive = self._is_positive[self._pool_rows]

        def choose(weight: Array) -> Array:
            totals = class_totals(level, pool_positive, weight[self._pool_rows], len(distinct))
            return _best_thresholds(Levels(distinct, *totals), x)

        wrong = np.full((2, len(x), len(test.sizes)), np.nan)
        for split, allowed in self._choosing_weights():
            if self.scored[split]:
                own = score[test.span(split)]
                order = own.argsort()
                rows = test[split][order]
                n_below = np.searchsorted(own[order].astype(np.float64), choose(allowed))
                weight, is_positive = self._weight[rows], self._is_positive[rows]
                missed = np.append(0, (weight * is_positive).cumsum())
                flagged = np.append((weight * ~is_positive)[::-1].cumsum()[::-1], 0)
                wrong[:, :, split] = missed[n_below], flagged[n_below]
        fnr, fpr = wrong / self._expected[:, None, :]
        return HeldOutErrors(x, fnr, fpr, choose(self._weight))

    @property
    def class_sizes(self) -> tuple[float, float]:
        """The effective numbers of positives and negatives that were tested."""
        weight = self._weight * (self.record.splits.times_tested > 0)
        positives, negatives = (
            float(each.sum() ** 2 / (each @ each))
            for each in (weight[self._is_positive], weight[~self._is_positive])
        )
        return positives, negatives


def _best_thresholds(levels: Levels, x: Array) -> Array:
    """Halfway to the next lower score: new rows fall on both sides of the last one seen."""
    hull = hull_of_levels(levels)
    lowest_flagged = hull.thresholds[hull.best_at(x)]
    seen = levels.scores[levels.positives + levels.negatives > 0][::-1]
    next_lower = np.append(-np.inf, seen)[np.searchsorted(seen, lowest_flagged)]
    middle = lowest_flagged / 2 + next_lower / 2
    # Between neighbouring floats the middle rounds to one of them.
    return np.where((middle > next_lower) | np.isinf(middle), middle, lowest_flagged)

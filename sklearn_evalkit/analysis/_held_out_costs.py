"""Each split's cost, at thresholds that were chosen on other rows."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._validation import Array
from ..evaluation import Record, time_of_rows, time_of_splits, with_responses
from ..inference import Evidence, Inquiry
from ..metrics import (
    HeldOutCostCurve,
    Levels,
    Metric,
    evenly_spaced,
    hull_of_levels,
    scores_of,
    search,
)

# More predictions of the same rows hardly move a threshold, and would make the time grow with
# the square of the splits.
_PREDICTIONS_PER_ROW = 5
# Nor do more candidates than this from each class.
_CANDIDATES = 1024
# They are spread evenly enough by a sample of this size.
_MOST_TO_SORT = 2**16
_SPLITS_AT_ONCE, _FOLDS = 8, 10


def response_method(record: Record, name: str) -> str:
    """The response that a threshold applies to, chosen as ``FixedThresholdClassifier`` does."""
    stored = record.responses(name, "test")
    if not stored:
        raise ValueError(f"Every fit of the model {name!r} failed. Leave it out.")
    method = next(m for m in ("predict_proba", "decision_function", "predict") if m in stored)
    if method == "predict":
        record.check_no_strays("A threshold", name)
    return method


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


class HeldOutCosts(NamedTuple):
    """One model at each probability cost."""

    evidence: Evidence
    #: The best threshold on all stored predictions.
    thresholds: Array
    tpr: Array
    fpr: Array


class CostStudy:
    """The splits of a record that can be scored at thresholds from other rows."""

    def __init__(self, inquiry: Inquiry, x: Array) -> None:
        self.inquiry, self.x = inquiry, x
        record, target = inquiry.record, inquiry.record.target
        self._is_positive = target.y == target.positive()
        self._weight = np.ones(len(target.y)) if target.weight is None else target.weight
        shared, test = shared_splits(record), record.splits.test
        n_before = (test.sizes * shared).cumsum() - test.sizes
        self._in_pool = test.places(shared & (n_before < _PREDICTIONS_PER_ROW * len(target.y)))
        self._pool_rows = test.values[self._in_pool]
        has_say = (self._weight > 0) & (np.bincount(self._pool_rows, minlength=len(target.y)) > 0)
        choosers = [has_say & self._is_positive, has_say & ~self._is_positive]
        if inquiry.is_one_test_set:
            self.scored = np.ones_like(shared)
            if not all((~fold & rows).any() for fold in self._folds() for rows in choosers):
                raise ValueError(
                    "The test set holds too few rows of one class, or too few groups, to choose "
                    "thresholds on some and score them on others. Test on more of both classes."
                )
            return
        self.scored = np.zeros_like(shared)
        for split, allowed in self._other_rows(shared):
            can_choose = all((allowed & rows).any() for rows in choosers)
            self.scored[split] = can_choose and self._weight[test[split]].any()
        tested = test.values[np.repeat(self.scored, test.sizes)]
        has_both_classes = np.bincount(self._is_positive[tested], self._weight[tested], 2).all()
        if self.scored.sum() < 2 or not has_both_classes:
            raise ValueError(
                "Fewer than two splits have predictions of both classes outside their test set "
                "(or before it, in a time series) to choose thresholds on. Use more splits or rows."
            )

    def _folds(self) -> list[Array]:
        """Masks that part one test set's rows: whole groups at random, or stretches of time."""
        record = self.inquiry.record
        units, is_tested = record.target.clusters, record.splits.times_tested > 0
        units = np.arange(len(is_tested)) if units is None else units
        tested, fold = np.unique(units[is_tested]), np.full(units.max() + 1, -1)
        in_order = np.arange(len(tested)) * _FOLDS // len(tested)
        is_in_time = self.inquiry.is_in_time
        fold[tested] = in_order if is_in_time else np.random.default_rng(0).permutation(in_order)
        return [fold[units] == each for each in np.unique(in_order)]

    def _other_rows(self, chosen: Array) -> Iterator[tuple[int, Array]]:
        """For each split, a mask of the rows that may choose its thresholds."""
        splits, groups = self.inquiry.record.splits, self.inquiry.record.target.groups
        if self.inquiry.is_in_time:
            of_splits = time_of_splits(splits, self.inquiry.record.target.periods)
            of_rows = time_of_rows(splits, of_splits)
            for split in np.flatnonzero(chosen).tolist():
                yield split, of_rows < of_splits[split]
            return
        for split in np.flatnonzero(chosen).tolist():
            is_free = np.ones(splits.n_rows, dtype=bool)
            rows = splits.test[split].astype(np.intp)
            is_free[rows if groups is None else groups[rows]] = False
            yield split, is_free if groups is None else is_free[groups]

    def _held_out(self, n_predictions: int) -> Iterator[tuple[slice | Array, Array]]:
        """Places among the predictions, and a mask of the rows that choose their thresholds."""
        test = self.inquiry.record.splits.test
        if self.inquiry.is_one_test_set:
            return ((fold[test.values[:n_predictions]], ~fold) for fold in self._folds())
        return ((test.span(split), rows) for split, rows in self._other_rows(self.scored))

    def costs(self, name: str) -> HeldOutCosts:
        record, x = self.inquiry.record, self.x
        score, scored = positive_scores(record, name).astype(np.float64), self.scored
        scored = scored & record.usable(name)
        is_positive = self._is_positive.take(self._pool_rows)
        pool = score[self._in_pool]
        candidates = _candidates(pool, is_positive)
        level = len(candidates) - search(candidates, pool, "right")
        cell = level + len(candidates) * ~is_positive
        shape = 2 * len(candidates), record.splits.n_rows
        membership = sparse.coo_array(
            (self._weight.take(self._pool_rows), (cell, self._pool_rows)), shape
        )

        def choose(masks: Iterable[Array]) -> list[Array]:
            # One pass over the pool serves several splits.
            totals = membership @ np.stack(list(masks), axis=1).astype(np.float64)
            levels = (Levels(candidates[::-1], *each.reshape(2, -1)) for each in totals.T)
            return [_best_thresholds(each, x) for each in levels]

        first_flagged = np.zeros(len(score), dtype=np.min_scalar_type(len(x)))
        others = self._held_out(len(score))
        while some := list(islice(others, _SPLITS_AT_ONCE)):
            for (places, _), thresholds in zip(some, choose(rows for _, rows in some), strict=True):
                # The thresholds fall as a miss costs more.
                first_flagged[places] = search(-thresholds, -score[places])
        decisions = with_responses(record, name, first_flagged=first_flagged)
        kernel = HeldOutCostCurve(record.target.positive(), x, np.empty(0))
        _, batch = decisions.batch_of_splits(name, "first_flagged", scored, pooled=True)
        kernel = replace(kernel, pooled=kernel.totals(batch)[0])
        metric = Metric("cost", kernel, 1, ("first_flagged",))
        evidence = replace(self.inquiry, record=decisions).measure(name, metric, scored)
        return HeldOutCosts(evidence, choose([np.ones(shape[1])])[0], *kernel.pooled_rates)


def _candidates(score: Array, is_positive: Array) -> Array:
    """The scores at which a threshold may fall, rising: all, or evenly many of each class."""
    chosen = []
    for of_class in (score.compress(is_positive), score.compress(~is_positive)):
        sample = np.sort(of_class[:: 1 + len(of_class) // _MOST_TO_SORT])
        places = evenly_spaced(len(sample), min(len(sample), _CANDIDATES))
        chosen += [sample[places], np.array([of_class.min(), of_class.max()])]
    return np.unique(np.concatenate(chosen))


def _best_thresholds(levels: Levels, x: Array) -> Array:
    """Halfway to the next lower score: new rows fall on both sides of the last one seen."""
    hull = hull_of_levels(levels)
    lowest_flagged = hull.thresholds[hull.best_at(x)]
    seen = levels.scores[levels.positives + levels.negatives > 0][::-1]
    next_lower = np.append(-np.inf, seen)[np.searchsorted(seen, lowest_flagged)]
    middle = lowest_flagged / 2 + next_lower / 2
    # Between neighbouring floats the middle rounds to one of them.
    return np.where((middle > next_lower) | np.isinf(middle), middle, lowest_flagged)

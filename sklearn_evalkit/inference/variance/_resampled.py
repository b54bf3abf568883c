"""One variance for all random splits of the rows."""

from typing import Any

import numpy as np

from ..._sentences import Note, note
from ..._validation import Array
from .. import _constants as tuned
from ._base import Components, VarianceEstimator
from ._variance import Variance, added

#: A bootstrap tests the 36.8% of the rows that it did not draw.
_OUT_OF_BAG_RATIO = 0.368 / 0.632


def variance_of_random_splits(parts: Components) -> Variance:
    """SE² = a U + b (V - U) + max(c T, d √(H U)): test rows, fits and threshold.

    U alone is the variance of one test set, and Bayle, Bayle, Janson and Mackey's (2020) of
    cross-validation. The other terms are covariances between a row's influence when it is tested
    and when it trains, which one sample cannot show. Each is taken in proportion to something that
    it does show, so the sum is a heuristic. A difference of labels has no second term.
    """
    test_rows, df = parts.test_rows
    one_test = np.maximum(parts.one_test.value, test_rows)
    if parts.is_fitted_away:
        return parts.test_rows
    of_fits = 0.0 if parts.is_gap_of_labels else tuned.CHANGING * (one_test - test_rows)
    flags = parts.flags[0] + tuned.DOUBT_OF_FLAGS * parts.flags[1]
    of_flags = np.minimum(tuned.FLAGS * np.sqrt(flags * test_rows), tuned.MOST_FOR_FLAGS * one_test)
    of_threshold = np.maximum(tuned.CLASS_SHARES * parts.class_shares, of_flags)
    return Variance(parts.inflation * test_rows + of_fits + of_threshold, df)


class HoldOuts(VarianceEstimator):
    are_random_splits = True

    def _shortcoming(self) -> Note | None:
        is_of_some_rows = self.design.one_row_tests and self.design.kind != "leave_one_out"
        return note("design.one_row") if is_of_some_rows else None

    def hides_class_shares(self, y: Array) -> bool:
        return True

    @property
    def _overlap(self) -> float:
        """Nadeau and Bengio's ratio. Rows that a split leaves unused lessen it."""
        test_size = float(self.splits.test.sizes.mean())
        others = np.count_nonzero(self.splits.times_tested) - test_size
        return min(self.design.test_train_ratio, test_size / others if others > 0 else np.inf)

    def of_scores(self, scores: Array, splits: Array) -> Variance | None:
        """Nadeau and Bengio's (2003) corrected variance."""
        if len(scores) < 2:
            return None
        return Variance((1 / len(scores) + self._overlap) * scores.var(ddof=1), len(scores) - 1)

    def variance(self, parts: Components) -> Variance | None:
        if len(parts.scores) < 2:
            return None
        # What influence values miss, such as each split's own denominator of R², is left to Nadeau
        # and Bengio.
        n_splits, of_rows = len(parts.scores), variance_of_random_splits(parts)
        unexplained = np.maximum(parts.seen - tuned.TEST_ROWS * parts.explained, 0)
        unexplained *= 1 / n_splits + self._overlap
        value, df = added(of_rows, Variance(self.beyond_rows(parts) + unexplained, n_splits - 1))
        return Variance(value, np.minimum(df, of_rows.df))

    def beyond_rows(self, parts: Components) -> Any:
        """What the fits differ by, beyond the luck of their test rows as that is counted."""
        of_fits = np.minimum(parts.seen, parts.explained) - tuned.TEST_ROWS * parts.luck
        return np.maximum(of_fits, 0) / len(parts.scores)


class KFold(HoldOuts):
    def of_scores(self, scores: Array, splits: Array) -> Variance | None:
        """Repeating k-fold adds no data, so it is believed no more than one pass."""
        n_folds = self.design.n_splits // self.design.n_repeats
        if self.design.n_repeats == 1 or n_folds == 2 or len(scores) < 2:
            return super().of_scores(scores, splits)
        return Variance((1 / n_folds + 1 / (n_folds - 1)) * scores.var(ddof=1), len(scores) - 1)


class Bootstraps(HoldOuts):
    @property
    def estimand(self) -> str:
        return f"{super().estimand} drawn with repeats"

    def hides_class_shares(self, y: Array) -> bool:
        """Only if it is stratified."""
        return len({int(y[train].sum()) for train, _ in self.splits[:10]}) == 1

    @property
    def _overlap(self) -> float:
        return _OUT_OF_BAG_RATIO

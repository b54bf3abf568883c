"""The rules for random splits of the rows. The manual states their formulas."""

from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ..._sentences import Note, note
from ..._validation import Array
from ...metrics import divide
from .._guard import Caution
from .._spread import Spread, averaged, widest
from ._base import Parts, Rule

#: Multiples of V below which the cautious rule believes no variance: in general, and for recall,
#: which follows one class's errors. It also caps what rows that sway a whole fit may add.
_FLOOR, _ONE_CLASS_FLOOR = 1.5, 3.0
_LEAST_SWAY = 0.5
_OUT_OF_BAG_RATIO = 0.368 / 0.632
# With fewer repeats, the variance of their means is too noisy to use.
_REPEATS_TO_TRUST_THEIR_SPREAD = 5
# With fewer tests of a row, what stays with it cannot be told from what changes with the fit.
_TESTS_TO_PART_THE_VARIANCE = 3


class Sharpness(NamedTuple):
    """With S = Vb + M, SE² = S + min(a √(S Ve), c S)."""

    a: float
    c: float


_OF_A_SCORE = Sharpness(2.0, 2.0)


def sharp_spread(parts: Parts, split_noise: Spread, constants: Sharpness) -> Spread:
    once = parts.once.variance
    lasting = np.clip(parts.lasting.variance, 0.02 * once, once)
    seen = lasting + split_noise.variance
    # A row also acts on the others through the fit. That adds a covariance of its effects in
    # testing and in training, which is of the size of this root and can about double the rest.
    unseen = np.minimum(constants.a * np.sqrt(seen * (once - lasting)), constants.c * seen)
    df_of_splits = divide(split_noise.df, divide(split_noise.variance, seen) ** 2, np.inf)
    return Spread(seen + unseen, np.minimum(parts.lasting.df, df_of_splits))


def _sway(parts: Parts) -> Array:
    """What a fit's threshold adds, where a few training rows move it for many test rows."""
    share = parts.tests_per_row / len(parts.scores)
    from_test_rows = parts.once.variance / share - np.maximum(parts.lasting.variance, 0)
    excess = np.maximum(parts.scores.var(axis=0, ddof=1) - from_test_rows, 0)
    # Splits of one sample differ in few training rows, and fresh samples in all.
    swayed = np.minimum(excess * (1 - share) / share, _ONE_CLASS_FLOOR * parts.once.variance)
    return np.asarray(swayed + _LEAST_SWAY * parts.once.variance)


def _of_mean(values: Array) -> Spread:
    return Spread(values.var(axis=0, ddof=1) / len(values), len(values) - 1)


class HoldOuts(Rule):
    # The constants for a difference allow for heavy tails already.
    cautions = Caution(_FLOOR), Caution(1, 1, extra_unit=0)

    @property
    def of_difference(self) -> Sharpness:
        return Sharpness(1.4, 1.0)

    @property
    def classic_tests(self) -> tuple[str, ...]:
        return () if self.obstacle else ("corrected_t", "paired_t")

    def _shortcoming(self) -> Note | None:
        return note("design.one_row") if self.design.one_row_tests else None

    def hides_class_shares(self, y: Array) -> bool:
        return True

    @property
    def _overlap(self) -> float:
        """Nadeau and Bengio's ratio. Rows that a split leaves unused lessen it."""
        test_size = float(self.splits.test.sizes.mean())
        others = np.count_nonzero(self.splits.times_tested) - test_size
        return min(self.design.test_train_ratio, test_size / others if others > 0 else np.inf)

    def _variance_of_scores(self, scores: Array, splits: Array) -> Array:
        return np.asarray((1 / len(scores) + self._overlap) * scores.var(axis=0, ddof=1))

    def spread_of_scores(self, scores: Array, splits: Array) -> Spread | None:
        if len(scores) < 2:
            return None
        return Spread(self._variance_of_scores(scores, splits), len(scores) - 1)

    def split_noise(self, scores: Array, splits: Array) -> Spread:
        """M: what more splits would remove."""
        return _of_mean(scores)

    def spread(self, parts: Parts) -> Spread | None:
        if len(parts.scores) < 2:
            return None
        if parts.is_refitted:
            return parts.of_mean
        if parts.tests_per_row < _TESTS_TO_PART_THE_VARIANCE:
            return self.cautious_spread(parts)
        constants = self.of_difference if parts.is_difference else _OF_A_SCORE
        sharp = sharp_spread(parts, self.split_noise(parts.scores, parts.splits), constants)
        return Spread(sharp.variance + parts.lean * _sway(parts), sharp.df)

    def beyond_rows(self, parts: Parts) -> Any:
        """What the splits' scores vary by, clearly beyond the luck of their test rows."""
        df = len(parts.scores) - 1
        of_test_rows = parts.once.variance * len(parts.scores) / parts.tests_per_row
        by_chance = of_test_rows * special.chdtri(df, 0.01) / df
        return np.maximum(parts.scores.var(axis=0, ddof=1) - by_chance, 0) / len(parts.scores)

    def cautious_spread(self, parts: Parts) -> Spread:
        """Join what the splits' scores show with a multiple of V."""
        scores = parts.scores
        from_scores = Spread(self._variance_of_scores(scores, parts.splits), len(scores) - 1)
        from_rows = parts.once.times(_FLOOR + parts.lean * (_ONE_CLASS_FLOOR - _FLOOR))
        if not parts.is_difference:
            return widest(from_scores, from_rows)
        # The greater of two noisy estimates is too large, and would cost a fifth of the power.
        # One class's rate also moves with the fitted threshold, unseen, so its floor stays whole.
        return widest(
            averaged(from_scores, from_rows),
            parts.once.times(1 + parts.lean * (_ONE_CLASS_FLOOR - 1)),
        )


class KFold(HoldOuts):
    @property
    def of_difference(self) -> Sharpness:
        # Every repeat tests every row, so M is small, and covers less of what is unseen. With more
        # folds it is smaller still.
        is_in_halves = self.design.n_splits == 2 * self.design.n_repeats
        return Sharpness(1.6, 1.2 if is_in_halves else 2.0)

    @property
    def classic_tests(self) -> tuple[str, ...]:
        tests = super().classic_tests
        if tests and (self.design.n_splits, self.design.n_repeats) == (10, 5):
            return (*tests, "5x2cv_t", "5x2cv_f")
        return tests

    def follows_row_order(self, y: Array | None) -> bool:
        if self.design.n_repeats > 1:
            return False
        rows = self.splits.test.values
        of_classes = [rows] if y is None else [rows[y[rows] == label] for label in np.unique(y)]
        return all((np.diff(each) > 0).all() for each in of_classes)

    def _repeat_means(self, scores: Array, splits: Array) -> Array:
        repeat = np.flatnonzero(splits) // (self.design.n_splits // self.design.n_repeats)
        sizes = np.bincount(repeat)
        sizes = sizes[sizes > 0]
        return np.asarray((np.add.reduceat(scores, sizes.cumsum() - sizes).T / sizes).T)

    def _variance_of_scores(self, scores: Array, splits: Array) -> Array:
        n_folds = self.design.n_splits // self.design.n_repeats
        if self.design.n_repeats == 1 or n_folds == 2:
            return super()._variance_of_scores(scores, splits)
        # Repeating k-fold adds no data, so it is believed no more than one pass.
        means, variance = self._repeat_means(scores, splits), scores.var(axis=0, ddof=1)
        of_one_repeat = variance * len(means) / len(scores)
        one_pass = of_one_repeat + variance / (n_folds - 1)
        if len(means) < _REPEATS_TO_TRUST_THEIR_SPREAD:
            return np.asarray(one_pass)
        instability = (n_folds - 1) / 2 * means.var(axis=0, ddof=1)
        return np.asarray(np.minimum(one_pass, of_one_repeat + instability))

    def split_noise(self, scores: Array, splits: Array) -> Spread:
        return _of_mean(self._repeat_means(scores, splits))


class Bootstraps(HoldOuts):
    @property
    def subject(self) -> str:
        return f"{super().subject} drawn with repeats"

    def hides_class_shares(self, y: Array) -> bool:
        """Only if it is stratified."""
        return len({int(y[train].sum()) for train, _ in self.splits[:10]}) == 1

    @property
    def _overlap(self) -> float:
        return _OUT_OF_BAG_RATIO


class LeaveOneOut(Rule):
    cautions = Caution(2), Caution(2, 1)

    @property
    def method(self) -> str:
        return "pooled t"

    def _shortcoming(self) -> None:
        return None

    def hides_class_shares(self, y: Array) -> bool:
        return True

    def spread_of_scores(self, scores: Array, splits: Array) -> Spread | None:
        if len(scores) < 2:
            return None
        return Spread(2 * scores.var(axis=0, ddof=1) / len(scores), len(scores) - 1)

    def spread(self, parts: Parts) -> Spread:
        return parts.once.times(1 if parts.is_refitted else 2)

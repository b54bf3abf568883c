"""What each design implies: one rule for each. The manual states their formulas."""

import numpy as np

from .._validation import Array
from ..evaluation._design import Design
from ..metrics._kernels import Kernel
from ._evidence import Contrast
from ._spread import Spread, averaged, widest

#: Multiples of the one-test-set variance V below which no resampled variance is believed: in
#: general, and for recall, F and the like, which follow one class's errors.
_FLOOR, _ONE_CLASS_FLOOR = 1.5, 2.0
_OUT_OF_BAG_RATIO = 0.368 / 0.632
# Blocks in time share their past training rows, so they vary less than independent ones would.
_SHARED_PAST = 1.5
# With fewer repeats, the variance of their means is too noisy to use.
_REPEATS_TO_TRUST_THEIR_SPREAD = 5


class Rule:
    """The standard error of a score or a difference under one design."""

    method = "corrected t"
    #: Why there is no interval and no test, if so.
    obstacle: str | None = None
    #: The tests that ``compare`` can be asked for by name.
    classic_tests: tuple[str, ...] = ()
    #: The answers are about the fitted models, on one test set.
    is_one_test_set = False

    def __init__(self, design: Design) -> None:
        self.design = design

    def subject(self, train_sizes: Array) -> str:
        """What the intervals are for."""
        about = "about " if np.ptp(train_sizes) else ""
        return (
            f"each learner's expected score when trained on {about}{train_sizes.mean():,.0f} rows"
        )

    def floor(self, kernel: Kernel) -> float:
        """How many times V the variance is taken to be, where nothing shows more."""
        return _ONE_CLASS_FLOOR if kernel.follows_one_class else _FLOOR

    def variance_of_scores(self, scores: Array, splits: Array) -> Array:
        """Of the mean of ``scores``, which are those of the ``splits`` that have one."""
        factor = 1 / len(scores) + self.design.test_train_ratio
        return np.asarray(factor * scores.var(axis=0, ddof=1))

    def spread_of_scores(self, scores: Array, splits: Array) -> Spread | None:
        """What the splits' scores alone show."""
        if len(scores) < 2:
            return None
        return Spread(self.variance_of_scores(scores, splits), len(scores) - 1)

    def spread(self, contrast: Contrast) -> Spread | None:
        """Join what the scores show with what the rows imply."""
        from_scores = self.spread_of_scores(contrast.scores, contrast.first.tested.splits)
        if from_scores is None or contrast.variances is None:
            return from_scores
        kernel, once = contrast.first.metric.kernel, contrast.variances.once
        from_rows = once.times(self.floor(kernel))
        if contrast.second is None:
            return widest(from_scores, from_rows)
        # The greater of two noisy estimates is too large, and would cost a fifth of the power.
        # One class's rate also moves with the fitted threshold, unseen, so its floor stays whole.
        least = from_rows if kernel.follows_one_class else once
        return widest(averaged(from_scores, from_rows), least)


class NoTest(Rule):
    def __init__(self, design: Design, obstacle: str) -> None:
        super().__init__(design)
        self.obstacle = obstacle


class HoldOuts(Rule):
    classic_tests = ("corrected_t", "paired_t")


class KFold(Rule):
    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self.classic_tests = ("corrected_t", "paired_t")
        if (design.n_splits, design.n_repeats) == (10, 5):
            self.classic_tests += ("5x2cv_t", "5x2cv_f")

    def _repeat_means(self, scores: Array, splits: Array) -> Array:
        repeat = np.flatnonzero(splits) // (self.design.n_splits // self.design.n_repeats)
        return np.array([scores[repeat == each].mean(axis=0) for each in np.unique(repeat)])

    def variance_of_scores(self, scores: Array, splits: Array) -> Array:
        n_folds = self.design.n_splits // self.design.n_repeats
        if self.design.n_repeats == 1 or n_folds == 2:
            return super().variance_of_scores(scores, splits)
        # Repeating k-fold adds no data, so it is believed no more than one pass.
        means, variance = self._repeat_means(scores, splits), scores.var(axis=0, ddof=1)
        of_one_repeat = variance * len(means) / len(scores)
        one_pass = of_one_repeat + variance / (n_folds - 1)
        if len(means) < _REPEATS_TO_TRUST_THEIR_SPREAD:
            return np.asarray(one_pass)
        instability = (n_folds - 1) / 2 * means.var(axis=0, ddof=1)
        return np.asarray(np.minimum(one_pass, of_one_repeat + instability))


class Bootstraps(Rule):
    classic_tests = ("corrected_t", "paired_t")

    def subject(self, train_sizes: Array) -> str:
        return f"{super().subject(train_sizes)} drawn with repeats"

    def variance_of_scores(self, scores: Array, splits: Array) -> Array:
        return np.asarray((1 / len(scores) + _OUT_OF_BAG_RATIO) * scores.var(axis=0, ddof=1))


class LeaveOneOut(Rule):
    method = "pooled t"

    def floor(self, kernel: Kernel) -> float:
        return 2.0

    def variance_of_scores(self, scores: Array, splits: Array) -> Array:
        return np.asarray(2 * scores.var(axis=0, ddof=1) / len(scores))

    def spread(self, contrast: Contrast) -> Spread | None:
        return contrast.variances and contrast.variances.once.times(2)


class Forward(Rule):
    method = "block t"
    classic_tests = ("corrected_t", "paired_t")

    def subject(self, train_sizes: Array) -> str:
        return f"{super().subject(train_sizes)}, if the data do not drift"

    def floor(self, kernel: Kernel) -> float:
        return 1.0

    def variance_of_scores(self, scores: Array, splits: Array) -> Array:
        return np.asarray(_SHARED_PAST * scores.var(axis=0, ddof=1) / len(scores))

    def spread(self, contrast: Contrast) -> Spread | None:
        from_scores = self.spread_of_scores(contrast.scores, contrast.first.tested.splits)
        if from_scores is None or contrast.variances is None:
            return from_scores
        return widest(from_scores, contrast.variances.once)


class OneTestSet(Rule):
    method = "paired t"
    is_one_test_set = True

    def subject(self, train_sizes: Array) -> str:
        return "these fitted models only, not what another training set would give"

    def floor(self, kernel: Kernel) -> float:
        return 1.0

    def spread_of_scores(self, scores: Array, splits: Array) -> Spread | None:
        return None

    def spread(self, contrast: Contrast) -> Spread | None:
        return contrast.variances and contrast.variances.once


_RULES: dict[str, type[Rule]] = {
    "hold_out": HoldOuts,
    "k_fold": KFold,
    "bootstrap": Bootstraps,
    "leave_one_out": LeaveOneOut,
    "forward": Forward,
    "single_split": OneTestSet,
}
_LEAKS = {
    "rows": "some rows are on both sides of a split, so the scores are too good. Mend the splits.",
    "groups": "a group is on both sides of a split, so the scores are too good for new groups. Use "
    "a group splitter, such as GroupKFold.",
}
_OBSTACLES = {
    "disjoint": "disjoint training sets are for bias_variance. Use hold-outs or k-fold.",
    "other": "no method is known to be valid for these splits. Use hold-outs, k-fold or a "
    "bootstrap; if the splits are by group, pass groups.",
}


def rule_for(design: Design) -> Rule:
    if design.leak:
        return NoTest(design, _LEAKS[design.leak])
    if design.one_row_tests and design.kind not in ("leave_one_out", "disjoint"):
        reason = "each test set has one row, so their scores do not show the error. Test in blocks."
        return NoTest(design, reason)
    if design.kind in _OBSTACLES:
        return NoTest(design, _OBSTACLES[design.kind])
    return _RULES[design.kind](design)

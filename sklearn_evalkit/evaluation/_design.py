"""What kind of resampling a list of splits is, read from its row positions alone."""

from dataclasses import dataclass

import numpy as np

from .._validation import Array
from ._splits import Splits


@dataclass(frozen=True)
class Design:
    """The resampling design, which decides the intervals and tests."""

    #: "single_split", "hold_out", "k_fold", "leave_one_out", "bootstrap", "forward",
    #: "disjoint" or "other".
    kind: str
    n_splits: int
    n_repeats: int
    #: Test rows over distinct training rows, on average.
    test_train_ratio: float
    #: "rows" or "groups" if some split has the same ones on both sides.
    leak: str | None = None
    #: Several splits of one test row each, whose predictions are scored together.
    one_row_tests: bool = False

    def __str__(self) -> str:
        folds = f"{self.n_splits // self.n_repeats}-fold cross-validation"
        return {
            "single_split": "a single split",
            "fitted": "fitted models on one test set",
            "hold_out": f"{self.n_splits} hold-outs",
            "k_fold": folds if self.n_repeats == 1 else f"{self.n_repeats} x {folds}",
            "leave_one_out": "leave-one-out",
            "bootstrap": f"{self.n_splits} bootstrap resamples",
            "forward": f"{self.n_splits} splits forward in time",
            "disjoint": f"{self.n_repeats} repeats of disjoint training sets",
            "other": f"{self.n_splits} splits of no standard design",
        }[self.kind]


def read_design(splits: Splits, groups: Array | None) -> Design:
    if not splits.train_sizes.any():
        return Design("fitted", len(splits), 1, 0.0)
    distinct, leak = splits.train_sizes.copy(), None
    # An implied training set is all the other rows, once each, so only its groups can leak.
    for position in (
        range(len(splits)) if groups is not None else np.flatnonzero(splits.train.sizes)
    ):
        train, test = splits[int(position)]
        in_train = _mask(train, splits.n_rows)
        distinct[position] = np.count_nonzero(in_train)
        if np.count_nonzero(in_train[test]):
            leak = "rows"
        elif groups is not None and _mask(groups[train], splits.n_rows)[groups[test]].any():
            leak = leak or "groups"
    kind, n_repeats = ("other", 1) if leak == "rows" else _kind(splits, distinct, groups)
    ratio = float(splits.test.sizes.sum() / distinct.sum())
    one_row_tests = len(splits) > 1 and bool((splits.test.sizes == 1).all())
    return Design(kind, len(splits), n_repeats, ratio, leak, one_row_tests)


def _mask(rows: Array, n_rows: int) -> Array:
    mask = np.zeros(n_rows, dtype=bool)
    mask[rows] = True
    return mask


def _kind(splits: Splits, distinct: Array, groups: Array | None) -> tuple[str, int]:
    n_splits, n_rows, sizes = len(splits), splits.n_rows, splits.test.sizes
    if n_splits == 1:
        return "single_split", 1
    has_repeats = (distinct < splits.train_sizes).any()
    if has_repeats and (splits.train_sizes == n_rows).all():
        return "bootstrap", n_splits
    if forward_order(splits) is not None:
        return "forward", 1
    n_sets = _disjoint_sets(splits)
    if n_sets:
        return "disjoint", n_splits // n_sets
    n_folds = _folds(splits)
    if n_folds == n_splits:
        return ("leave_one_out" if (sizes == 1).all() else "k_fold"), 1
    # The same splits over and over would pass for fresh ones, and shrink the variance.
    if _repeats_itself(splits, n_folds or 1):
        return "other", 1
    if n_folds:
        return "k_fold", n_splits // n_folds
    if has_repeats and np.ptp(sizes) and (distinct + sizes == n_rows).all():
        return "bootstrap", n_splits  # of groups of unequal size
    if _equal_sized(splits, distinct, groups) and not _always_ahead(splits):
        return "hold_out", n_splits
    return "other", 1


def _always_ahead(splits: Splits) -> bool:
    return all(len(test) and train.max() < test.min() for train, test in splits)


def forward_order(splits: Splits) -> Array | None:
    """The splits in order of time, if each tests a fresh block that lies after its training."""
    if splits.times_tested.max() > 1 or not splits.test.sizes.all():
        return None
    if _always_ahead(splits):
        return np.argsort([splits.test[position].min() for position in range(len(splits))])
    # The rows need not be sorted by time: then each block is new, and later joins the training.
    seen, previous = np.zeros(splits.n_rows, dtype=bool), None
    for train, test in splits:
        seen[train] = True
        if seen[test].any() or not (
            previous is None or any(_hold(train, each) for each in previous)
        ):
            return None
        previous = train, test
    return np.arange(len(splits))


def _hold(rows: Array, part: Array) -> bool:
    return bool(np.isin(part, rows).all())


def _same_test_set(splits: Splits, first: int, second: int) -> bool:
    return np.array_equal(np.sort(splits.test[first]), np.sort(splits.test[second]))


def _repeats_itself(splits: Splits, period: int) -> bool:
    return all(_same_test_set(splits, j - period, j) for j in range(period, len(splits)))


def _disjoint_sets(splits: Splits) -> int:
    """How many training sets that share no row each test set has; 0 if that is not the design."""
    n_sets, used = 1, _mask(splits[0][0], splits.n_rows)
    while n_sets < len(splits) and _same_test_set(splits, 0, n_sets):
        train = splits[n_sets][0]
        if used[train].any():
            break
        used[train] = True
        n_sets += 1
    if n_sets == 1 or len(splits) % n_sets:
        return 0
    for first in range(0, len(splits), n_sets):
        members = range(first, first + n_sets)
        rows = np.concatenate([splits[j][0] for j in members])
        if np.bincount(rows).max() > 1 or not all(
            _same_test_set(splits, first, j) for j in members
        ):
            return 0
    return n_sets


def _folds(splits: Splits) -> int:
    """The k for which each run of k test sets covers the rows in use once; 0 if there is none."""
    tested, test = splits.times_tested > 0, splits.test
    n_repeats = int(splits.times_tested.max())
    n_folds, odd = divmod(len(splits), n_repeats)
    if odd or n_folds < 2 or (splits.times_tested[tested] != n_repeats).any():
        return 0
    if not (tested.all() or all(tested[train].all() for train, _ in splits)):
        return 0
    for first in range(0, len(splits), n_folds):
        if not np.array_equal(
            _mask(test.values[test.span(first, first + n_folds)], len(tested)), tested
        ):
            return 0
    return n_folds


def _equal_sized(splits: Splits, distinct: Array, groups: Array | None) -> bool:
    if max(np.ptp(splits.test.sizes), np.ptp(distinct)) <= 1:
        return True
    if groups is None:
        return False
    counts = {tuple(len(np.unique(groups[rows])) for rows in split) for split in splits}
    return len(counts) == 1

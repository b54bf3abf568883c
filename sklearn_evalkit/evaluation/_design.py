"""What kind of resampling a list of splits is, read from its row positions alone."""

from dataclasses import dataclass, replace

import numpy as np

from .._validation import Array
from ._splits import Splits

# Training sets are as good as one if together they hold only this many times the rows of one.
_ALMOST_THE_SAME = 1.1
# Test sets that share this many times more rows than random ones would are near copies.
_TOO_MUCH_OVERLAP = 1.5
_SPLITS_TO_JUDGE_CHANCE = 5


@dataclass(frozen=True)
class Design:
    """The resampling design, which decides the intervals and tests."""

    #: "single_split", "fitted", "items", "hold_out", "k_fold", "leave_one_out", "bootstrap",
    #: "forward", "rolling", "one_training_set", "disjoint" or "other".
    kind: str
    n_splits: int
    n_repeats: int
    #: Test rows over distinct training rows, on average.
    test_train_ratio: float
    #: "rows" or "groups" if some split has the same ones on both sides; "time" if it trains on a
    #: test row's future.
    leak: str | None = None
    #: Several splits of one test row each, whose predictions are scored together.
    one_row_tests: bool = False

    def __str__(self) -> str:
        folds = f"{self.n_splits // self.n_repeats}-fold cross-validation"
        return {
            "single_split": "a single split",
            "fitted": "fitted models on one test set",
            "items": "the scores of items",
            "hold_out": f"{self.n_splits} hold-outs",
            "k_fold": folds if self.n_repeats == 1 else f"{self.n_repeats} x {folds}",
            "leave_one_out": "leave-one-out",
            "bootstrap": f"{self.n_splits} bootstrap resamples",
            "forward": f"{self.n_splits} splits forward in time",
            "rolling": f"{self.n_splits} overlapping windows forward in time",
            "one_training_set": f"{self.n_splits} test sets after one training set",
            "disjoint": f"{self.n_repeats} repeats of disjoint training sets",
            "other": f"{self.n_splits} splits of no standard design",
        }[self.kind]


def read_design(splits: Splits, groups: Array | None, periods: Array | None = None) -> Design:
    """With ``periods`` the question is about the future, of the same groups too."""
    groups = groups if periods is None else None
    distinct, leak = splits.train_sizes.copy(), None
    # An implied training set is all the other rows, once each, so only its groups can leak.
    positions = np.flatnonzero(splits.train.sizes) if groups is None else range(len(splits))
    for position in positions:
        train, test = splits[int(position)]
        in_train = _mask(train, splits.n_rows)
        distinct[position] = np.count_nonzero(in_train)
        if np.count_nonzero(in_train[test]):
            leak = "rows"
        elif groups is not None and _mask(groups[train], splits.n_rows)[groups[test]].any():
            leak = leak or "groups"
    if periods is not None and not leak and _trains_on_the_future(splits, periods):
        leak = "time"
    if periods is not None and not leak:
        kind, n_repeats = _kind_in_time(splits, distinct), 1
    else:
        kind, n_repeats = ("other", 1) if leak == "rows" else _kind(splits, distinct, groups)
    ratio = float(splits.test.sizes.sum() / distinct.sum())
    one_row_tests = len(splits) > 1 and bool((splits.test.sizes == 1).all())
    return Design(kind, len(splits), n_repeats, ratio, leak, one_row_tests)


def _trains_on_the_future(splits: Splits, periods: Array) -> bool:
    return any(len(test) and periods[train].max() > periods[test].min() for train, test in splits)


def _kind_in_time(splits: Splits, distinct: Array) -> str:
    if len(splits) == 1:
        return "single_split"
    if _has_one_training_set(splits, distinct):
        return "one_training_set"
    return "forward" if splits.times_tested.max() == 1 else "rolling"


def as_hold_outs(design: Design, n_splits: int) -> Design:
    return replace(design, kind="hold_out", n_splits=n_splits, n_repeats=n_splits)


def _mask(rows: Array, n_rows: int) -> Array:
    mask = np.zeros(n_rows, dtype=bool)
    mask[rows] = True
    return mask


def _kind(splits: Splits, distinct: Array, groups: Array | None) -> tuple[str, int]:
    n_splits, n_rows, sizes = len(splits), splits.n_rows, splits.test.sizes
    if n_splits == 1:
        return "single_split", 1
    n_folds = _folds(splits)
    has_repeats = (distinct < splits.train_sizes).any()
    # Oversampling can also give n training rows with repeats, but its test sets are not random.
    is_oversampled = (n_folds and (n_splits > 2 or np.ptp(sizes) <= 1)) or (
        n_splits >= _SPLITS_TO_JUDGE_CHANCE and not np.ptp(sizes)
    )
    if has_repeats and (splits.train_sizes == n_rows).all() and not is_oversampled:
        return "bootstrap", n_splits
    n_sets = _disjoint_sets(splits)
    if n_sets:
        return "disjoint", n_splits // n_sets
    if _repeats_itself(splits, 1):
        return "other", 1
    if not n_folds and _has_one_training_set(splits, distinct):
        return "one_training_set", 1
    if _is_forward(splits):
        return ("forward" if splits.times_tested.max() == 1 else "rolling"), 1
    if n_folds == n_splits:
        return ("leave_one_out" if (sizes == 1).all() else "k_fold"), 1
    # The same splits over and over would pass for fresh ones, and shrink the variance.
    if n_folds and _repeats_itself(splits, n_folds):
        return "other", 1
    if n_folds:
        return "k_fold", n_splits // n_folds
    if _are_near_copies(splits):
        return "other", 1
    if has_repeats and np.ptp(sizes) and (distinct + sizes == n_rows).all():
        return "bootstrap", n_splits  # of groups of unequal size
    if _equal_sized(splits, distinct, groups):
        return "hold_out", n_splits
    return "other", 1


def _ever_trained_on(splits: Splits, most: float) -> Array:
    """A mask of the rows in any training set. It stops once there are more than ``most``."""
    trained = np.zeros(splits.n_rows, dtype=bool)
    for train, _ in splits:
        trained[train] = True
        if np.count_nonzero(trained) > most:
            break
    return trained


def _has_one_training_set(splits: Splits, distinct: Array) -> bool:
    """Or as good as one, beside test rows that are mostly never trained on."""
    most = _ALMOST_THE_SAME * distinct.min()
    trained, tested = _ever_trained_on(splits, most), splits.times_tested > 0
    if np.count_nonzero(trained) > most:
        return False
    return bool(trained[tested].mean() < 0.25)


def _are_near_copies(splits: Splits) -> bool:
    times, n_splits = splits.times_tested, len(splits)
    if n_splits < _SPLITS_TO_JUDGE_CHANCE:
        return False
    in_use = np.count_nonzero(_ever_trained_on(splits, splits.n_rows - 1) | (times > 0))
    retests = int(times @ times - times.sum()) / 2
    by_chance = n_splits * (n_splits - 1) / 2 * splits.test.sizes.mean() ** 2 / in_use
    # A group's rows are retested together, so chance is judged as if a whole test set were one.
    slack = 3 * np.sqrt(by_chance * splits.test.sizes.mean())
    return bool(retests > max(_TOO_MUCH_OVERLAP * by_chance, by_chance + slack))


def _always_ahead(splits: Splits) -> bool:
    return all(len(test) and train.max() < test.min() for train, test in splits)


def _is_forward(splits: Splits) -> bool:
    """Whether each split tests rows that lie after its training rows."""
    if not splits.test.sizes.all():
        return False
    if _always_ahead(splits):
        return True
    # The rows need not be sorted by time: then no test row was trained on before, and each
    # training set grows out of the split before it.
    seen, previous = np.zeros(splits.n_rows, dtype=bool), None
    for train, test in splits:
        seen[train] = True
        if seen[test].any():
            return False
        if previous and max(np.isin(rows, train).mean() for rows in previous) < 0.5:
            return False
        previous = train, test
    return True


def periods_of_rows(splits: Splits, periods: Array | None) -> Array | None:
    """Those that were given, or else the positions if every split tests later ones."""
    return np.arange(splits.n_rows) if periods is None and _always_ahead(splits) else periods


def time_of_splits(splits: Splits, periods: Array | None) -> Array:
    """Each split's place in time, for a design that runs forward."""
    test, periods = splits.test, periods_of_rows(splits, periods)
    if periods is None or not test.sizes.all():
        return np.arange(len(splits))
    starts = np.minimum.reduceat(periods[test.values], test.offsets[:-1])
    return np.asarray(starts.argsort(kind="stable").argsort())


def time_of_rows(splits: Splits, of_splits: Array) -> Array:
    """The place in time of the last split that tests each row; -1 if none does."""
    latest = np.full(splits.n_rows, -1)
    np.maximum.at(latest, splits.test.values, np.repeat(of_splits, splits.test.sizes))
    return latest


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
        rows = test.values[test.span(first, first + n_folds)]
        if not np.array_equal(_mask(rows, len(tested)), tested):
            return 0
    return n_folds


def _equal_sized(splits: Splits, distinct: Array, groups: Array | None) -> bool:
    if max(np.ptp(splits.test.sizes), np.ptp(distinct)) <= 1:
        return True
    if groups is None:
        return False
    counts = {tuple(len(np.unique(groups[rows])) for rows in split) for split in splits}
    return len(counts) == 1


def time_of_training_rows(splits: Splits, periods: Array | None) -> Array:
    """A number for each row that rises with its time, as far as the splits show that."""
    if (known := periods_of_rows(splits, periods)) is not None:
        return known
    if all(train.min() > test.max() for train, test in splits):  # the newest rows come first
        return -np.arange(splits.n_rows)
    joined = np.zeros(splits.n_rows, dtype=np.intp)
    for position in reversed(range(len(splits))):
        joined[splits[position][0]] = position
    return joined

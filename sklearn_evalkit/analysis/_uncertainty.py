"""The standard error of a resampled score or difference. The manual states these rules."""

import math
from typing import NamedTuple

import numpy as np

from .._validation import Array
from ..evaluation._design import Design
from ..evaluation._record import Record
from ..metrics._kernels import Kernel
from ..stats._results import critical_value

#: Multiples of the one-test-set variance below which no resampled variance is believed: in
#: general, and for recall, F and the like, which follow one class's errors.
FLOOR, ONE_CLASS_FLOOR = 1.5, 2.0
_OUT_OF_BAG_RATIO = 0.368 / 0.632
# Blocks in time share their past training rows, so they vary less than independent ones would.
_SHARED_PAST = 1.5
# With fewer repeats, the variance of their means is too noisy to use.
_REPEATS_TO_TRUST_THEIR_SPREAD = 5

METHOD_NAMES = {"forward": "block t", "leave_one_out": "pooled t", "single_split": "paired t"}


class Spread(NamedTuple):
    error: float
    df: float


def method_name(design: Design) -> str:
    return METHOD_NAMES.get(design.kind, "corrected t")


def obstacle(design: Design) -> str | None:
    """Why this design allows no interval and no test, if so."""
    if design.leak == "rows":
        return (
            "some rows are on both sides of a split, so the scores are too good. Mend the splits."
        )
    if design.leak == "groups":
        return (
            "a group is on both sides of a split, so the scores are too good for new groups. Use "
            "a group splitter, such as GroupKFold."
        )
    if design.kind == "disjoint":
        return "disjoint training sets are for bias_variance. Use hold-outs or k-fold."
    if design.one_row_tests and design.kind != "leave_one_out":
        return "each test set has one row, so their scores do not show the error. Test in blocks."
    if design.kind == "other":
        return (
            "no method is known to be valid for these splits. Use hold-outs, k-fold or a "
            "bootstrap; if the splits are by group, pass groups."
        )
    return None


def variance_from_scores(values: Array, design: Design) -> Array:
    """The variance of the mean over the last axis, one value a split; NaN values are left out."""
    known = ~np.isnan(values.reshape(-1, design.n_splits)[0])
    n_known, n_folds = int(known.sum()), design.n_splits // design.n_repeats
    variance: Array = values[..., known].var(axis=-1, ddof=1)
    if design.kind == "forward":
        return np.asarray(_SHARED_PAST * variance / n_known)
    if design.kind == "leave_one_out":
        return np.asarray(2 * variance / n_known)
    if design.kind == "bootstrap":
        return np.asarray(variance * (1 / n_known + _OUT_OF_BAG_RATIO))
    if design.kind != "k_fold" or design.n_repeats == 1 or n_folds == 2:
        return np.asarray(variance * (1 / n_known + design.test_train_ratio))

    # Repeating k-fold adds no data, so it is believed no more than one pass.
    counts = known.reshape(-1, n_folds).sum(axis=1)
    folds = counts[counts > 0].mean()
    one_pass: Array = variance * (1 / folds + 1 / (n_folds - 1))
    if np.count_nonzero(counts) < _REPEATS_TO_TRUST_THEIR_SPREAD:
        return one_pass
    totals = np.nansum(values.reshape(*values.shape[:-1], -1, n_folds), axis=-1)
    repeat_means = totals[..., counts > 0] / counts[counts > 0]
    instability = (n_folds - 1) / 2 * repeat_means.var(axis=-1, ddof=1)
    return np.asarray(np.minimum(one_pass, variance / folds + instability))


class Tested(NamedTuple):
    """How much data some splits tested. Rows without weight do not count."""

    #: How often each row was tested.
    times: Array
    predictions: int
    rows: int
    #: The independent units: groups, or else rows.
    units: int
    weight: float


def tested_in(record: Record, chosen: Array) -> Tested:
    splits, weight, groups = record.splits, record.target.weight, record.target.groups
    times = splits.times_tested.copy()
    for split in np.flatnonzero(~chosen).tolist():
        np.subtract.at(times, splits.test[split], 1)
    if weight is not None:
        times[weight == 0] = 0
    predictions, rows = int(times.sum()), int(np.count_nonzero(times))
    return Tested(
        times,
        predictions,
        rows,
        rows if groups is None else len(np.unique(groups[times > 0])),
        predictions if weight is None else float(times @ weight),
    )


def one_set_variance(record: Record, influence: Array, chosen: Array) -> tuple[float, int]:
    """The variance if each row had been tested once on one model, and the units behind it."""
    test, groups, tested = record.splits.test, record.target.groups, tested_in(record, chosen)
    if groups is None and chosen.all():
        squares = float(np.einsum("i,i", influence, influence))
    else:
        squares = 0.0
        for split in np.flatnonzero(chosen).tolist():
            part = influence[test.span(split)]
            # The rows of a group err together.
            part = part if groups is None else np.bincount(groups[test[split]], part)
            squares += float(np.einsum("i,i", part, part))
    return squares * tested.predictions / (tested.weight**2 * tested.rows), tested.units


def floor_of(kernel: Kernel) -> float:
    return ONE_CLASS_FLOOR if kernel.follows_one_class else FLOOR


def floor_multiple(design: Design, floor_factor: float) -> float:
    """How many times the one-test-set variance the design's variance is at least."""
    return {"leave_one_out": 2.0, "forward": 1.0, "single_split": 1.0}.get(
        design.kind, floor_factor
    )


def spread_of(
    record: Record,
    values: Array,
    influence: Array | None,
    floor_factor: float,
    *,
    is_difference: bool = False,
) -> Spread | None:
    """Join what the splits' scores show with what the rows imply; None if neither can."""
    design, from_scores = record.design, None
    if design.kind not in ("leave_one_out", "single_split"):
        from_scores = spread_from_scores(values, design)
        if from_scores is None:
            return None
    if influence is None:
        return from_scores
    variance, units = one_set_variance(record, influence, ~np.isnan(values))
    if units < 2:
        return from_scores
    one_set = Spread(math.sqrt(variance * units / (units - 1)), units - 1)
    from_rows = Spread(one_set.error * math.sqrt(floor_multiple(design, floor_factor)), units - 1)
    if from_scores is None:
        return from_rows
    if is_difference and design.kind != "forward":
        # The greater of two noisy estimates is too large, and would cost a fifth of the power.
        # One class's rate also moves with the fitted threshold, unseen, so its floor stays whole.
        least = from_rows if floor_factor >= ONE_CLASS_FLOOR else one_set
        return widest(_mean_variance(from_scores, from_rows), least)
    return widest(from_scores, from_rows)


def widest(*spreads: Spread) -> Spread:
    return max(spreads, key=lambda each: each.error * critical_value(0.95, each.df))


def _mean_variance(first: Spread, second: Spread) -> Spread:
    """The mean of two variances, with Satterthwaite's degrees of freedom."""
    total = math.hypot(first.error, second.error)
    if not total:
        return first
    df = 1 / sum((each.error / total) ** 4 / each.df for each in (first, second))
    return Spread(total / math.sqrt(2), min(df, max(first.df, second.df)))


def spread_from_scores(values: Array, design: Design) -> Spread | None:
    df = int(np.count_nonzero(~np.isnan(values))) - 1
    return Spread(math.sqrt(variance_from_scores(values, design)), df) if df > 0 else None

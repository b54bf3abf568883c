"""Comparing two fitted models on one test set."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .._validation import Array
from ..metrics._kernels import Metric, scores_of
from ..stats import delong_test, mcnemar_test
from ..stats._bootstrap import chunk_sizes, draw_counts, scorer_of_counts
from ..stats._results import critical_value, difference_test
from ._evidence import Evidence
from ._inquiry import Inquiry
from ._outcome import Outcome
from ._spread import Spread

_RESAMPLES = 500


def classic_test(inquiry: Inquiry, metric: Metric) -> str | None:
    """The classic test for this metric, if the record is one plain test set."""
    record, target = inquiry.record, inquiry.record.target
    if not inquiry.rule.is_one_test_set or inquiry.units is not None:
        return None
    if target.weight is not None and np.ptp(target.weight):
        return None
    if metric.kernel.classic_test == "delong":
        counts = np.bincount(target.y[record.splits.test[0]], minlength=2)
        return "delong" if counts.min() > 1 else None
    return metric.kernel.classic_test


def classic_outcome(
    first: Evidence, second: Evidence, difference: float, method: str, alpha: float
) -> Outcome:
    a, b = first.batch(), second.batch()
    if first.metric.kernel.classic_test == "delong":
        scores = (scores_of(1, each.method, each.response) for each in (a, b))
        z_test = delong_test(a.y, *scores)
        if method == "delong":
            return Outcome.of(z_test, method, alpha)
        # The variance is known only as well as the smaller class shows it.
        df = int(np.bincount(a.y).min()) - 1
        t_test = difference_test(z_test.estimate, z_test.standard_error, df)
        return Outcome.of(t_test, "delong t", alpha)
    test = mcnemar_test(a.y, a.response, b.response)
    if test.estimate * difference < 0:  # the scorer rewards errors
        test = mcnemar_test(a.y, b.response, a.response)
    low, high = test.confidence_interval(1 - alpha)
    error = (high - low) / (2 * critical_value(1 - alpha))
    return Outcome(test.estimate, test.pvalue, "mcnemar", (low, high), (error, None))


def _units(evidence: Evidence) -> tuple[Array, int]:
    """Each test row's independent unit (its group, or itself), and how many there are."""
    rows, groups = evidence.record.splits.test[0], evidence.units
    units, unit = np.unique(rows if groups is None else groups[rows], return_inverse=True)
    return unit, len(units)


def _spread(
    draw_gaps: Callable[[int, np.random.Generator], Array], elements_each: int, n_units: int
) -> Spread | None:
    rng = np.random.default_rng(0)  # the same record always gives the same table
    gaps = np.concatenate([draw_gaps(n, rng) for n in chunk_sizes(_RESAMPLES, elements_each)])
    gaps = gaps[~np.isnan(gaps)]
    return Spread(float(gaps.var(ddof=1)), n_units - 1) if min(len(gaps), n_units) > 1 else None


def bootstrap_spread(first: Evidence, second: Evidence) -> Spread | None:
    unit, n_units = _units(first)
    a, b = (
        scorer_of_counts(each.metric.kernel.cells(each.batch()), unit, n_units)
        for each in (first, second)
    )

    def draw_gaps(size: int, rng: np.random.Generator) -> Array:
        counts = draw_counts(n_units, size, rng)
        return np.asarray(a(counts) - b(counts))

    return _spread(draw_gaps, len(unit), n_units)


def swapped_spread(first: Evidence, second: Evidence) -> Spread | None:
    """The spread of a difference when the models trade their labels at random, unit by unit.

    It is the spread between equal models. That of the observed differences is too small when
    the few rows that differ all favour one model.
    """
    a, b = first.batch(), second.batch()
    unit, n_units = _units(first)
    # Trading changes nothing where the models agree, so all those rows are one unit.
    traded, unit = np.unique(np.where(a.response != b.response, unit, -1), return_inverse=True)
    both = replace(
        a,
        y=np.tile(a.y, 2),
        response=np.concatenate([a.response, b.response]),
        weight=None if a.weight is None else np.tile(a.weight, 2),
        sizes=2 * a.sizes,
        rows=None if a.rows is None else np.tile(a.rows, 2),
    )
    cells = first.metric.kernel.cells(both)
    score = scorer_of_counts(cells, np.append(unit, unit + len(traded)), 2 * len(traded))

    def draw_gaps(size: int, rng: np.random.Generator) -> Array:
        kept = rng.integers(2, size=(size, len(traded)), dtype=bool)
        return np.asarray(score(np.hstack([kept, ~kept])) - score(np.hstack([~kept, kept])))

    return _spread(draw_gaps, max(2 * len(traded), cells.size), n_units)

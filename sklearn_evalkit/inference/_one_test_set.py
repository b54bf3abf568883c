"""Comparing two fitted models on one test set."""

from dataclasses import replace

import numpy as np

from ..metrics import Metric, scores_of
from ..stats import (
    chunk_sizes,
    critical_value,
    delong_test,
    difference_test,
    mcnemar_test,
    scorer_of_counts,
)
from ._evidence import Evidence
from ._inquiry import Inquiry
from ._outcome import Outcome
from ._resampling import bundles_of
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


def swapped_spread(first: Evidence, second: Evidence) -> Spread | None:
    """The spread of a difference when the models trade their labels at random, unit by unit.

    It is the spread between equal models. That of the observed differences is too small when
    the few rows that differ all favour one model.
    """
    a, b = first.batch(), second.batch()
    rows, n_units = first.record.splits.test[0], first.tested.n_units
    unit = bundles_of(first.units, first.record.splits.n_rows)[0][rows]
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

    rng, gaps = np.random.default_rng(0), []  # the same record always gives the same table
    for size in chunk_sizes(_RESAMPLES, max(2 * len(traded), cells.size)):
        kept = rng.integers(2, size=(size, len(traded)), dtype=bool)
        gaps += (score(np.hstack([kept, ~kept])) - score(np.hstack([~kept, kept]))).tolist()
    defined = [gap for gap in gaps if np.isfinite(gap)]
    return Spread(float(np.var(defined, ddof=1)), n_units - 1) if len(defined) > 1 else None

"""What a smaller study returns: a measured figure beside its limit."""

from typing import NamedTuple

import numpy as np

MOST_FALSE_POSITIVES, LEAST_COVERAGE = 0.075, 0.90
LEAST_COVERAGE_HEAVY_TAILS, MOST_ERRORS_OF_A_LIMIT = 0.88, 0.06


class Finding(NamedTuple):
    what: str
    value: float
    #: The Monte Carlo standard error.
    error: float
    least: float = -np.inf
    most: float = np.inf
    #: Of a coverage: the median width over that of an interval that knows the true variance.
    width: float = np.nan

    @property
    def limit(self):
        if self.least == self.most:
            return f"= {self.least:.3f}"
        limits = (("≥", self.least), ("≤", self.most))
        return " ".join(f"{sign} {value:g}" for sign, value in limits if np.isfinite(value))

    @property
    def holds(self):
        return self.least - 2 * self.error <= self.value <= self.most + 2 * self.error


def mean_of(what, values, **limits):
    return Finding(what, np.mean(values), np.std(values, ddof=1) / np.sqrt(len(values)), **limits)


def _width_of_gaps(rows):
    low, high, gap = np.array([(row.low, row.high, row.difference) for row in rows], float).T
    with np.errstate(all="ignore"):
        return np.nanmedian(high - low) / (3.92 * np.nanstd(gap))


def false_winners(what, rows):
    return mean_of(
        what, [row.winner is not None for row in rows], most=MOST_FALSE_POSITIVES
    )._replace(width=_width_of_gaps(rows))


def interval_of(row):
    return row.low, row.high, row.estimate


def coverage(what, intervals, truth, least=LEAST_COVERAGE):
    """Of (low, high, estimate), one a run; for bands, at the worst point. No interval is a miss."""
    low, high, estimate = np.moveaxis(np.array(intervals, dtype=float), 1, 0)
    covered = ((low <= truth) & (truth <= high)).reshape(len(low), -1)
    with np.errstate(all="ignore"):
        widths = np.nanmedian(high - low, axis=0) / (3.92 * np.nanstd(estimate - truth, axis=0))
    finding = mean_of(what, covered[:, covered.mean(axis=0).argmin()], least=least)
    return finding._replace(width=np.nanmedian(widths))


def worse_limit(what, rows, truth):
    """Of the two limits of a difference, the one that more often lies on the wrong side of it."""
    low, high = np.array([(row.low, row.high) for row in rows], dtype=float).T
    errors = max(~(low <= truth), ~(truth <= high), key=np.mean)
    return mean_of(what, errors, most=MOST_ERRORS_OF_A_LIMIT)._replace(width=_width_of_gaps(rows))

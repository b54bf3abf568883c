"""A variance estimate with its degrees of freedom, and ways to join several."""

from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ..._validation import Array
from ...metrics import divide


class Variance(NamedTuple):
    """Each field is a number, or one for each point of a curve."""

    value: Any
    df: Any

    @property
    def standard_error(self) -> Array:
        return np.asarray(np.sqrt(self.value))

    def times(self, factor: Any) -> "Variance":
        return Variance(self.value * factor, self.df)


def widest(first: Variance, second: Variance) -> Variance:
    """The one whose 95% t interval is the wider, point by point."""
    margins = [special.stdtrit(each.df, 0.975) * each.standard_error for each in (first, second)]
    keep = margins[0] >= margins[1]
    return Variance(np.where(keep, first.value, second.value), np.where(keep, first.df, second.df))


def added(*variances: Variance) -> Variance:
    """The sum of independent estimates, with Satterthwaite's (1946) degrees of freedom."""
    total = sum(each.value for each in variances)
    inverse_df = sum(divide(each.value, total) ** 2 / each.df for each in variances)
    return Variance(total, np.where(total > 0, divide(1.0, inverse_df), variances[0].df))

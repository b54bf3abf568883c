"""A standard error with its degrees of freedom, and ways to join several."""

from typing import Any, NamedTuple

import numpy as np
from scipy import special

from .._validation import Array
from ..metrics import divide


class Spread(NamedTuple):
    """Each field is a number, or one for each point of a curve."""

    variance: Any
    df: Any

    @property
    def error(self) -> Array:
        return np.asarray(np.sqrt(self.variance))

    def margin(self, level: float) -> Array:
        return np.asarray(special.stdtrit(self.df, (1 + level) / 2) * self.error)

    def times(self, factor: Any) -> "Spread":
        return Spread(self.variance * factor, self.df)


def widest(first: Spread, second: Spread) -> Spread:
    keep = first.margin(0.95) >= second.margin(0.95)
    return Spread(
        np.where(keep, first.variance, second.variance), np.where(keep, first.df, second.df)
    )


def added(*spreads: Spread) -> Spread:
    """The sum of the variances, with Satterthwaite's degrees of freedom."""
    total = sum(each.variance for each in spreads)
    doubt = sum(divide(each.variance, total) ** 2 / each.df for each in spreads)
    df = np.where(total > 0, divide(1.0, doubt), spreads[0].df)
    return Spread(total, df)


def averaged(first: Spread, second: Spread) -> Spread:
    """The mean of two estimates of one variance. They share data, so their df do not add up."""
    variance, df = added(first, second)
    return Spread(variance / 2, np.minimum(df, np.maximum(first.df, second.df)))

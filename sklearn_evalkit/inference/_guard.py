"""The one small-sample guard: Wilson's idea, for any contrast. The manual states its formulas.

A variance is what the data show at the estimate. The guard asks what it would be at the limit.
Arrays have a first axis for the two sides, down and up, where the sides can differ.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from .._validation import Array
from ..metrics import divide
from ._spread import Spread

# A bias is measured between n rows and fewer, and few rows hide some of it.
_TIMES_THE_BIAS = 2
# How soon Wilson's limits give way, as the units stop being all right or all wrong.
_WILSON_POWER = 4
# An exact limit would not shrink to the estimate as z falls to 0.
_MOST_OVER_WILSON = 2
# Earlier SciPy cannot invert a beta of many more, and the two kinds of limit agree by then.
_MOST_EXACT_TRIALS = 1e8


class Caution(NamedTuple):
    """How far a design lets the guard go."""

    #: The worst case is that of so many times fewer units.
    thinning: float = 1.0
    #: Up to this many times the units' own variance is taken to be as skewed as they are.
    most_inflation: float = 3.0
    #: How much of one more unit like the largest is supposed on each side.
    extra_unit: float = 0.5


class Shape(NamedTuple):
    """What the units show beyond a variance."""

    #: Of the units' effects: the sums of their squares and cubes, and the greatest size.
    squares: Any
    cubes: Any
    largest: Any
    #: The sum of the units' squared shares.
    q: float
    #: k unseen rows could move the estimate by ``slope k / (1 + dilution k)``.
    slope: Array
    dilution: Array
    #: In rows, a typical unit and a typical row. A row is 0 unless it is right or wrong.
    unit_size: float
    row_size: float
    #: The share of a whole unit's worst case that the data have not yet ruled out.
    fade: Any
    bias: Any
    #: The standard error that the differences within the units imply by themselves.
    least_error: float = 0.0


@dataclass(frozen=True, eq=False)
class Guard:
    spread: Spread
    shape: Shape
    caution: Caution = field(default_factory=Caution)
    #: The units are those of one test set, whose outcomes may all be right or wrong.
    may_be_binomial: bool = False
    #: Clopper and Pearson's limits then take the place of Wilson's.
    is_exact: bool = False

    @classmethod
    def of_spread(cls, spread: Spread, slope: float = 0.0, dilution: float = 0.0) -> "Guard":
        """For a variance whose units are not at hand. With no slope, the limits are Student's."""
        zero = np.zeros(np.shape(spread.variance))
        of_sides = np.zeros((2, *zero.shape))
        return cls(
            spread, Shape(zero, zero, zero, 0, of_sides + slope, of_sides + dilution, 1, 0, 1, zero)
        )

    def distances(self, z: float) -> Array:
        """From the estimate to the two limits that lie ``z`` normal deviations out."""
        shape = self.shape
        t = np.abs(special.stdtrit(self.spread.df, special.ndtr(-z)))
        growth = z**2 * self._step
        h = growth / (1 + growth * divide(shape.dilution, shape.slope)) / 2  # it stops at the worst
        skewed = h + np.hypot(t * self.spread.error, h)

        def unseen(size: float) -> Array:
            n_rows = self._unseen_trials(z) * self.caution.thinning * size
            return np.asarray(shape.slope * n_rows / (1 + shape.dilution * n_rows))

        worst = np.maximum(shape.fade * unseen(shape.unit_size), unseen(shape.row_size))
        distances = np.maximum(skewed, worst).clip(min=z * shape.least_error)
        if self.wilson_share:
            binomial = self._exact(z) if self.is_exact else self._wilson(z)
            distances = self.wilson_share * binomial + (1 - self.wilson_share) * distances
        return np.asarray(distances + self._for_bias)

    def _unseen_trials(self, z: float) -> float:
        """How many more that went wrong would give the limit, if none was seen to."""
        if not (self.is_exact and self.shape.q):
            return z**2
        exact = np.expm1(-self.shape.q * special.log_ndtr(-z)) / self.shape.q
        return float(min(exact, _MOST_OVER_WILSON * z**2))

    @cached_property
    def _for_bias(self) -> Array:
        """A bias that is small beside the standard error hardly changes what an interval covers."""
        bias = np.maximum(np.multiply.outer([1, -1], self.shape.bias), 0)
        return _TIMES_THE_BIAS * divide(bias**2, np.hypot(bias, self.spread.error))

    @cached_property
    def _step(self) -> Array:
        """How fast the variance grows toward each limit."""
        shape, (_, most_inflation, extra) = self.shape, self.caution
        cubes = np.multiply.outer([-1, 1], shape.cubes) + extra * shape.largest**3
        inflation = np.clip(divide(self.spread.variance, shape.squares), 1, most_inflation)
        return divide(inflation * np.maximum(cubes, 0), shape.squares + extra * shape.largest**2)

    @cached_property
    def _binomial(self) -> tuple[Array, float, float]:
        """If each unit were all right or all wrong: its reach, its share, and the variance."""
        reach = self.shape.slope * self.shape.unit_size
        q = float((self.shape.dilution * (reach > 0)).max() * self.shape.unit_size)
        return reach, q, float(divide(reach.prod(), q))

    @cached_property
    def wilson_share(self) -> float:
        """1 where the units are all right or all wrong, and soon 0 as they come to differ."""
        if not self.may_be_binomial:
            return 0.0
        shape, (reach, q, variance) = self.shape, self._binomial
        shown = self.spread.variance * (1 - shape.q)
        likeness = divide(min(shape.squares, variance), max(shown, variance), 1.0)
        if reach.all():  # both sides must speak of the same trials
            likeness *= divide(shape.dilution.min(), shape.dilution.max())
        return float(likeness**_WILSON_POWER) if q else 0.0

    def _wilson(self, z: float) -> Array:
        reach, q, variance = self._binomial
        h = z**2 * (reach - reach[::-1]) / 2
        return np.asarray((h + np.sqrt(h**2 + z**2 * variance * (1 + z**2 * q))) / (1 + z**2 * q))

    def _exact(self, z: float) -> Array:
        reach, q, _ = self._binomial
        if q * _MOST_EXACT_TRIALS < 1:
            return self._wilson(z)
        shares = divide(reach, reach.sum())  # of the trials that went well, and of the others
        least = special.betaincinv(shares / q, shares[::-1] / q + 1, special.ndtr(-z))
        return np.asarray(reach.sum() / q * (shares - np.nan_to_num(least)))

"""The one result. Limits, p-value and a rope's chances all come from its margins."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special
from scipy.optimize import brentq

from .._sentences import Note
from .._validation import Array
from ..stats import Posterior, critical_value
from ._limits import Margins
from ._verdict import Verdict, exceeds

# The tail beyond is 1e-197, which is as near to certainty as an estimate comes.
_MOST_DEVIATIONS = 30.0
_TINY = 1e-300


@dataclass(frozen=True, eq=False)
class Estimate:
    """A number, or an array for a curve. What cannot be computed is None."""

    value: Any = None
    #: Why there are no limits.
    reason: Note | None = None
    method: str | None = None
    #: One, or one for each of two sets of rows. The second set is subtracted.
    margins: tuple[Margins, ...] = ()
    bounds: tuple[Any, Any] = (-np.inf, np.inf)
    #: A classic test's p-value on the same clusters. It replaces our own, or is the least allowed.
    classic_pvalue: float | None = None
    least_pvalue: float = 0.0
    #: A classic test's statistic points against the difference.
    is_contrary: bool = False
    #: Of an extreme, the side on which the truth lies, however far: -1 below and 1 above.
    open_side: int = 0

    def _distances(self, z: float) -> Array:
        """Two independent sets of rows are joined in squares (Newcombe, 1998)."""
        first, *subtracted = (each.distances(z) for each in self.margins)
        return np.hypot(first, subtracted[0][::-1]) if subtracted else first

    @property
    def has_width(self) -> bool:
        return bool(np.any(self._distances(1.0) > 1e-12 * np.abs(self.value)))

    def limits(self, level: float) -> tuple[Any, Any]:
        if self.open_side:
            return (None, self.value) if self.open_side < 0 else (self.value, None)
        if not self.margins:
            return None, None
        below, above = self._distances(critical_value(level))
        low = np.minimum(np.maximum(self.value - below, self.bounds[0]), self.value)
        high = np.maximum(np.minimum(self.value + above, self.bounds[1]), self.value)
        # Whether the limits hold 0 is the verdict of a test that has the last word.
        if max(self.classic_pvalue or 0, self.least_pvalue) > 1 - level:
            low, high = min(low, 0.0), max(high, 0.0)
        elif self.classic_pvalue:
            low, high = (max(low, _TINY), high) if self.value > 0 else (low, min(high, -_TINY))
        return plain(low), plain(high)

    @property
    def standard_error(self) -> Any:
        """None where there are no limits."""
        variances = [each.variance.value for each in self.margins]
        return plain(np.sqrt(sum(variances))) if variances else None

    def is_positive(self, alpha: float) -> Verdict:
        """By a two-sided test. A classic test with no interval shows the sign alone."""
        if self.margins or self.pvalue is None:
            return exceeds(*self.limits(1 - alpha), 0)
        sign = self.value if self.pvalue <= alpha and not self.is_contrary else None
        return exceeds(sign, sign, 0)

    @cached_property
    def pvalue(self) -> float | None:
        """Two-sided, against 0."""
        if self.classic_pvalue or not self.margins:
            return self.classic_pvalue
        own = 2 * self.tail(0.0, int(self.value < 0)) if self.value else 1.0
        return max(own, self.least_pvalue)

    def chances(self, rope: float) -> Posterior | None:
        """That the truth is above, within and below the rope."""
        if not self.margins:
            return None
        above = self.tail(rope, 1) if rope >= self.value else 1 - self.tail(rope, 0)
        below = self.tail(-rope, 0) if -rope <= self.value else 1 - self.tail(-rope, 1)
        return Posterior(above, max(1 - above - below, 0.0), below)

    def tail(self, point: float, side: int) -> float:
        """The one-sided level at which the limit on that side reaches ``point``."""

        def overshoot(z: float) -> float:
            return float(self._distances(z)[side] - abs(point - self.value))

        z = _MOST_DEVIATIONS
        if overshoot(z) > 0:
            z = brentq(overshoot, 0, z, xtol=1e-12) if overshoot(0) < 0 else 0.0
        return float(special.ndtr(-z))

    def exact(self) -> "Estimate":
        """Where one limit decides, or one far out, counts need limits that keep their level."""
        return replace(self, margins=tuple(replace(each, is_exact=True) for each in self.margins))

    def widened(self, factor: float) -> "Estimate":
        """With so many times the variance."""
        margins = (replace(each, variance=each.variance.times(factor)) for each in self.margins)
        return replace(self, margins=tuple(margins))

    def lowered(self, amount: float) -> "Estimate":
        return replace(self, value=max(self.value - amount, self.bounds[0]))


def plain(values: Any) -> Any:
    """A float, or the array of a curve."""
    return values if np.ndim(values) else float(values) + 0.0

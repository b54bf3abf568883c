"""What an estimate's limits would be with more rows, if they were like those of a pilot."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special
from scipy.optimize import brentq

from ..metrics import divide
from ..stats import critical_value
from . import _constants as tuned
from ._estimate import Estimate
from ._infer import estimate
from ._inquiry import Inquiry
from ._limits import Margins
from .influence import Evidence
from .variance import Variance, added

#: Budgets: random groups make a variance good to a tenth only, so several deals are averaged.
_DEALS, _DEALS_OF_A_FUNCTION = 10, 3
_LEAST_CLUSTERS, _MOST_GROWTH = 4, 1e9

#: From a pilot and a growth of its rows to a distance that falls as they grow.
Distance = Callable[["Pilot", float], float]


@dataclass(frozen=True, eq=False)
class Pilot:
    result: Estimate
    #: Of its variance, the part that more runs or splits would lessen, and more rows would not.
    beyond_rows: Any
    #: The degrees of freedom of the other part. Heavy tails and rare errors leave few.
    df: float
    n_clusters: int
    #: Its clusters were dealt into random groups, and a study's would be too.
    is_grouped: bool

    @classmethod
    def of(cls, inquiry: Inquiry, *sides: Evidence) -> "Pilot | Estimate":
        """The bare estimate if it has no limits."""
        result = estimate(inquiry, *sides)
        if not result.margins:
            return result
        (margins,), parts = result.margins, result.margins[0].components
        if parts is None:  # they are one model
            return cls(result, 0.0, 1.0, sides[0].tested.n_clusters, False)
        n_groups, n_deals = len(parts.influence), 1
        if is_grouped := n_groups < parts.n_clusters:
            n_deals = _DEALS_OF_A_FUNCTION if sides[0].metric.kernel.is_own else _DEALS
        others = (
            estimate(inquiry, *(replace(s, deal=i) for s in sides)) for i in range(1, n_deals)
        )
        values = [each.margins[0].variance.value for each in (result, *others) if each.margins]
        variance = Variance(np.mean(values, axis=0), margins.variance.df)
        # Satterthwaite's degrees of freedom of a sum of squares, from their own spread.
        squares = np.square(parts.influence)
        df = float(divide(2 * squares.sum() ** 2, n_groups * squares.var(), 1.0))
        df = min(df, float(np.min(variance.df)))
        if is_grouped:  # more deals lessen the luck of the groups, but not the heavy tails
            of_tails = max(1 / max(df, 1) - 1 / n_groups, 0)
            df = 1 / (of_tails + 1 / parts.n_clusters + 1 / (n_groups * n_deals))
        return cls(
            replace(result, margins=(replace(margins, variance=variance),)),
            np.minimum(inquiry.variance_estimator.beyond_rows(parts), variance.value),
            max(df if margins.step else df / tuned.PILOT_DF, 1),
            parts.n_clusters,
            is_grouped,
        )

    @property
    def shows_variation(self) -> bool:
        return bool(self.result.standard_error > 0)

    def grown(self, factor: float, least_variance: Any = 0.0) -> Margins:
        (margins,) = self.result.margins
        now = margins.variance
        of_rows = np.maximum(now.value - self.beyond_rows, least_variance) / factor
        df = np.minimum(now.df, self.n_clusters * factor) if self.is_grouped else now.df * factor
        # The rest is known only as well as the runs or splits showed it.
        rest = Variance(self.beyond_rows, np.minimum(now.df, self.n_clusters - 1))
        return margins.grown(factor, added(Variance(of_rows, np.maximum(df, 1)), rest))

    def growth(self, distance: Distance, wanted: float) -> float | None:
        """By what factor the rows must grow for that distance to be so small, if any will do."""

        def excess(log_factor: float) -> float:
            return distance(self, math.exp(log_factor)) - wanted

        least, most = math.log(min(_LEAST_CLUSTERS / self.n_clusters, 1)), math.log(_MOST_GROWTH)
        if not excess(most) < 0:
            return None
        return math.exp(least if excess(least) <= 0 else brentq(excess, least, most, xtol=1e-7))

    def extremes(self, level: float) -> list["Pilot"]:
        """The same with the least and the greatest variance that these rows allow."""
        (margins,) = self.result.margins
        of_rows, df, pilots = margins.variance.value - self.beyond_rows, margins.variance.df, []
        for tail in ((1 - level) / 2, (1 + level) / 2):
            variance = self.beyond_rows + of_rows * self.df / special.chdtri(self.df, tail)
            changed = replace(margins, variance=Variance(variance, df), least_trials=0)
            pilots.append(replace(self, result=replace(self.result, margins=(changed,))))
        return pilots


def width_at(level: float) -> Distance:
    def width(pilot: Pilot, factor: float) -> float:
        now = pilot.result
        bare = Estimate(now.value, margins=(pilot.grown(factor),), bounds=now.bounds)
        low, high = bare.limits(level)
        return float(high - low)

    return width


def margin_at(
    level: float, power: float, difference: float = 0.0, side: int | None = None
) -> Distance:
    """The true distance from a point at which a limit clears it so often."""

    def margin(pilot: Pilot, factor: float) -> float:
        # Where rows are right or wrong, a true difference needs at least so many that differ.
        margins = pilot.grown(factor, difference * pilot.result.margins[0].step)
        distances = margins.distances(critical_value(level))
        distance = distances.mean() if side is None else distances[side]
        return float(distance + special.ndtri(power) * margins.variance.standard_error)

    return margin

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
from ._estimate import Estimate
from ._guard import Guard
from ._infer import estimate, parts_of_units
from ._inquiry import Inquiry
from ._spread import Spread
from .units import Evidence, Units

#: Random bundles make a variance good to a tenth or worse, so several deals are averaged.
_DEALS, _DEALS_OF_A_FUNCTION = 10, 3
#: Effects are measured from the pilot's own estimates, which their fourth moments do not show.
_REFITTED = 3
_ROUNDING = 1e-28
_LEAST_UNITS, _MOST_GROWTH = 4, 1e9

#: From a pilot and a growth of its rows to a distance that falls as they grow.
Distance = Callable[["Pilot", float], float]


@dataclass(frozen=True, eq=False)
class Pilot:
    result: Estimate
    #: Of its variance, the part that more runs or splits would lessen, and more rows would not.
    beyond_rows: Any
    #: The degrees of freedom of the other part. Heavy tails and rare errors leave few.
    df: float
    n_units: int
    #: Then so is a study's, which has no more degrees of freedom than bundles.
    is_bundled: bool
    #: Which of several statistics is meant.
    point: Any = ()

    @classmethod
    def of(cls, inquiry: Inquiry, *sides: Evidence, point: Any = ()) -> "Pilot | Estimate":
        """The bare estimate if it has no limits."""
        result = estimate(inquiry, *sides)
        if not result.guards:
            return result
        units, (guard,) = Units(*inquiry.paired(*sides)), result.guards
        parts = parts_of_units(inquiry, units, is_difference=len(sides) > 1)
        n_deals, is_bundled = 1, len(parts.effects) < parts.n_units
        if is_bundled:
            n_deals = _DEALS_OF_A_FUNCTION if sides[0].metric.kernel.is_own else _DEALS
        others = (
            estimate(inquiry, *(replace(s, deal=i) for s in sides)) for i in range(1, n_deals)
        )
        variances = [each.guards[0].spread.variance for each in (result, *others) if each.guards]
        spread = Spread(np.mean(variances, axis=0), guard.spread.df)
        squares = np.square(parts.effects[(slice(None), *np.atleast_1d(point).astype(int))])
        unsure = len(squares) * squares.var()
        df = min(float(divide(2 * squares.sum() ** 2, unsure, 1.0)), float(np.min(spread.df)))
        if is_bundled:  # more deals lessen the luck of the bundles, but not the units' heavy tails
            of_tails = max(1 / max(df, 1) - 1 / len(squares), 0)
            df = 1 / (of_tails + 1 / parts.n_units + 1 / (len(squares) * n_deals))
        if not guard.shape.row_size:
            df /= _REFITTED
        return cls(
            replace(result, guards=(replace(guard, spread=spread),)),
            np.minimum(inquiry.rule.beyond_rows(parts), spread.variance),
            max(df, 1),
            parts.n_units,
            is_bundled,
            point,
        )

    @property
    def shows_variation(self) -> bool:
        (guard,) = self.result.guards
        return bool(np.asarray(guard.shape.squares)[self.point] > _ROUNDING)

    def grown(self, factor: float, least_variance: Any = 0.0) -> Guard:
        (guard,) = self.result.guards
        spread, shape = guard.spread, guard.shape
        of_rows = np.maximum(spread.variance - self.beyond_rows, least_variance) / factor
        variance = of_rows + self.beyond_rows
        # The rest is known only as well as the runs or splits showed it.
        share = divide(self.beyond_rows, variance)
        df_of_rest = np.minimum(spread.df, self.n_units - 1)
        df_of_rows = spread.df * factor
        if self.is_bundled:
            df_of_rows = np.minimum(spread.df, self.n_units * factor)
        df = 1 / (share**2 / df_of_rest + (1 - share) ** 2 / np.maximum(df_of_rows, 1))
        shape = shape._replace(
            squares=shape.squares / factor,
            cubes=shape.cubes / factor**2,
            largest=shape.largest / max(factor, math.sqrt(factor)),  # few rows lack the extremes
            q=min(shape.q / factor, 0.5),
            slope=shape.slope / factor,
            dilution=shape.dilution / factor,
            fade=shape.fade**factor,
            bias=shape.bias / factor,
            least_error=shape.least_error / math.sqrt(factor),
        )
        return replace(guard, spread=Spread(variance, df), shape=shape)

    def growth(self, distance: Distance, wanted: float) -> float | None:
        """By what factor the rows must grow for that distance to be so small, if any will do."""

        def excess(log_factor: float) -> float:
            return distance(self, math.exp(log_factor)) - wanted

        least, most = math.log(min(_LEAST_UNITS / self.n_units, 1)), math.log(_MOST_GROWTH)
        if not excess(most) < 0:
            return None
        return math.exp(least if excess(least) <= 0 else brentq(excess, least, most, xtol=1e-7))

    def extremes(self, level: float) -> list["Pilot"]:
        """The same with the least and the greatest variance that these rows allow."""
        (guard,) = self.result.guards
        of_rows, pilots = guard.spread.variance - self.beyond_rows, []
        for tail in ((1 - level) / 2, (1 + level) / 2):
            variance = self.beyond_rows + of_rows * self.df / special.chdtri(self.df, tail)
            spread = guard.spread._replace(variance=variance)
            # Wilson's limits would ignore that variance.
            changed = replace(guard, spread=spread, may_be_binomial=False)
            pilots.append(replace(self, result=replace(self.result, guards=(changed,))))
        return pilots


def width_at(level: float) -> Distance:
    def width(pilot: Pilot, factor: float) -> float:
        bare = Estimate(
            pilot.result.value, guards=(pilot.grown(factor),), bounds=pilot.result.bounds
        )
        low, high = bare.limits(level)
        return float(np.asarray(high - low)[pilot.point])

    return width


def margin_at(
    level: float, power: float, difference: float = 0.0, side: int | None = None
) -> Distance:
    """The true distance from a point at which a limit clears it so often."""

    def margin(pilot: Pilot, factor: float) -> float:
        # Where rows are right or wrong, a true difference needs at least so many that differ.
        shape = pilot.result.guards[0].shape
        guard = pilot.grown(factor, difference * shape.slope.min() * shape.row_size)
        distances = guard.distances(critical_value(level))
        distance = distances.mean() if side is None else distances[side]
        return float(distance + special.ndtri(power) * guard.spread.error)

    return margin

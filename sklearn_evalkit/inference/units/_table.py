"""One model's score, or its score minus another's, as a table of independent units."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..._validation import Array
from ...metrics import divide
from ...stats import differences
from .._guard import Shape
from .._spread import Spread
from ..rules import Parts
from ._effects import Effects
from ._evidence import Evidence
from ._reach import concentration_of, relative

# Beside what one unit could do, a smaller effect is rounding.
_ROUNDING = 1e-7
#: The worst case fades by e with so many labels that differ from the rest of their unit, or so many
#: real values that vary. At a twentieth a label, a wrong one never narrows an interval by much.
_LABELS_TO_FADE, _VALUES_TO_FADE = 20, 5


@dataclass(frozen=True, eq=False)
class Units:
    """Two sides must have the same rows and, unless they are training runs, the same splits."""

    first: Evidence
    second: Evidence | None = None

    @property
    def sides(self) -> list[Evidence]:
        return [self.first] if self.second is None else [self.first, self.second]

    @cached_property
    def estimate(self) -> Any:
        if self.second is None:
            return self.first.estimate
        noise = np.max([side.noise for side in self.sides], axis=0)
        gap = self.first.estimate - self.second.estimate
        return np.where(np.abs(gap) > noise, gap, 0.0)

    @property
    def bounds(self) -> tuple[Any, Any]:
        of_classes = self.first.extremes.are_labels
        bounds = [side.reach.bounds(side.metric, of_classes=of_classes) for side in self.sides]
        if self.second is None:
            return bounds[0]
        return bounds[0][0] - bounds[1][1], bounds[0][1] - bounds[1][0]

    @cached_property
    def effects(self) -> Effects:
        return self.first.effects - self.second.effects if self.second else self.first.effects

    @cached_property
    def _errors(self) -> Array:
        """Each unit's effect on the estimate."""
        effects, reach = self.effects.by_unit, self._furthest[0].max(axis=0) * self.first.reach.size
        return np.where(np.abs(effects) > _ROUNDING * reach, effects, 0.0)

    @cached_property
    def _leverage(self) -> Array:
        return relative(sum(side.reach.leverage for side in self.sides))  # type: ignore[arg-type]

    @cached_property
    def _row_leverage(self) -> Array:
        return self.first.reach.of_rows(self._leverage)

    @cached_property
    def _row_weights(self) -> Array:
        """How much each row counts in this metric. One of mean weight counts 1 at most."""
        tested = self.first.tested
        return np.asarray(tested.mass * (tested.n_rows / tested.weight) * self._row_leverage)

    @cached_property
    def _weights(self) -> Array:
        return self.first.tested.by_unit(self._row_weights)

    @cached_property
    def _q(self) -> float:
        return concentration_of(self._weights)

    @property
    def are_equal(self) -> bool:
        """Whether the units that count at all count alike."""
        weights = self._weights[self._weights > _ROUNDING]
        return bool(np.ptp(weights) < _ROUNDING * weights[0])

    # What the rules are told.

    def parts(self, *, is_difference: bool) -> Parts:
        first, tested, leverage = self.first, self.first.tested, self._leverage
        scores = first.scores
        if self.second is not None and self.second.n_scores == first.n_scores:
            scores = differences(scores, self.second.scores)[0]
        once, lasting, of_mean = self._variances()
        return Parts(
            once,
            lasting,
            of_mean,
            scores,
            splits=tested.splits,
            tests_per_row=tested.n_predictions / tested.n_rows,
            is_difference=is_difference,
            lean=float(np.ptp(leverage) / (1 + leverage.min())) * first.is_right_or_wrong,
            is_refitted=first.metric.kernel.needs_all_rows,
            effects=self._errors,
            n_units=tested.n_units,
        )

    def _variances(self) -> list[Spread]:
        effects, n_rows = self.effects, self.first.tested.n_rows
        n_predictions, times = effects.tested.n_predictions, effects.tested.times
        df = max(min(1 / self._q, len(effects.by_unit)) - 1, 1.0)
        own = np.einsum("i...,i...->...", effects.by_fit, effects.by_fit) / effects.total**2
        together = np.square(self._errors).sum(axis=0)
        once = lasting = own * n_predictions / n_rows
        if n_retests := int(times @ times) - n_predictions:
            # The covariance of two predictions of a row is what their sum holds beyond its terms.
            lasting = (together - own) * n_predictions**2 / n_retests / n_rows
        return [Spread(each / (1 - self._q), df) for each in (once, lasting, together)]

    @cached_property
    def delong(self) -> Spread | None:
        """DeLong's variance of a difference in AUC, if the units are equal and of one class."""
        tested = self.first.tested
        if self.second is None or self.first.metric.kernel.classic_test != "delong":
            return None
        mass = tested.by_unit(tested.mass)[tested.has_unit]
        share = tested.by_unit(tested.mass * tested.record.target.y)[tested.has_unit] / mass
        sizes = np.array([np.count_nonzero(share == label) for label in (0, 1)])
        if np.ptp(mass) > 1e-9 * mass[0] or sizes.sum() < len(mass) or sizes.min() < 2:
            return None
        squares = np.bincount(share == 1, np.square(self._errors))
        # The variance is known only as well as the smaller class shows it.
        return Spread(squares @ (sizes / (sizes - 1)), sizes.min() - 1)

    # What the guard is told.

    @cached_property
    def _furthest(self) -> tuple[Array, Array]:
        """A difference falls furthest where one model is wrong and the other is right."""
        slope, dilution = self.first.reach.by_side
        if self.second is not None:
            other_slope, other_dilution = (each[::-1] for each in self.second.reach.by_side)
            together = slope * dilution + other_slope * other_dilution
            slope = slope + other_slope
            dilution = divide(together, slope)
        slope, dilution = self.first.reach.furthest(slope, dilution, axis=1)
        # An unseen row may favour the other model as much as the usual row favours this one.
        reversal = np.multiply.outer([2, -2], self.estimate) / self.first.tested.n_rows
        return slope if self.second is None else np.maximum(slope, reversal), dilution

    @cached_property
    def shape(self) -> Shape:
        first, errors, squares = self.first, self._errors, np.square(self._errors)
        of_equal_rows = _typical(self._leverage, first.reach.n_rows)
        unit_size = of_a_row = _typical(self._weights) / of_equal_rows
        if first.tested.units is not None:
            of_a_row = _typical(self._row_weights) / of_equal_rows
        row_size = min(of_a_row / self._distinct_share(), unit_size)
        return Shape(
            squares=squares.sum(axis=0),
            cubes=np.einsum("i...,i...->...", squares, errors),
            largest=np.sqrt(squares.max(axis=0)),
            q=self._q,
            slope=self._furthest[0],
            dilution=self._furthest[1],
            unit_size=unit_size,
            row_size=row_size * (first.is_right_or_wrong or first.metric.kernel.decides),
            fade=self._fade(row_size),
            bias=self.effects.bias,
            least_error=self._least_error() if self._within_units.any() else 0.0,
        )

    @cached_property
    def _outcomes(self) -> Array:
        """Of labels: how often each row is right, less how often under the second model."""
        return self.first.rightness - (self.second.rightness if self.second else 0)

    def _fade(self, row_size: float) -> Any:
        if self.first.is_right_or_wrong:
            return self._fade_of_labels()
        if not self.first.metric.kernel.decides:
            return self._fade_of_values(row_size)
        # The decisions are not at hand, but the variance tells about how many of them differ.
        reach = self._furthest[0].sum(axis=0) * row_size
        return np.exp(-divide(np.square(self._errors).sum(axis=0), reach**2) / _VALUES_TO_FADE)

    @cached_property
    def _within_units(self) -> Array:
        """Of labels: each row's squared gap from the rest of its unit, if it has any."""
        tested, weights = self.first.tested, np.square(self._row_weights)
        if tested.units is None or not self.first.is_right_or_wrong:
            return np.zeros(len(weights))
        means = divide(tested.by_unit(weights * self._outcomes), tested.by_unit(weights))
        return np.asarray(np.square(self._outcomes - means[tested.units]))

    def _least_error(self) -> float:
        """Groups that happen to agree are not believed more than their rows would be."""
        changes = sum(side.reach.slope / (1 + side.reach.dilution) for side in self.sides)
        of_a_row = np.ptp(changes, axis=1).max() / len(self.sides)
        return float(of_a_row * np.sqrt(np.square(self._row_weights) @ self._within_units))

    def _fade_of_labels(self) -> float:
        """Rows that differ within their unit show that a unit is not all right or all wrong."""
        weights = divide(self._row_weights, _typical(self._row_weights)).clip(max=1)
        return float(np.exp(-np.square(weights) @ self._within_units / _LABELS_TO_FADE))

    def _fade_of_values(self, row_size: float) -> Any:
        """Real values show their own spread, once enough of the rows that count have varied."""
        tested, gaps = self.first.tested, np.abs(self._errors - np.median(self._errors, axis=0))
        varied = divide(gaps.sum(axis=0) ** 2, np.square(gaps).sum(axis=0)) / len(gaps)
        dilution = self._furthest[1] * (not any(side.reach.is_foreign for side in self.sides))
        n_trials = np.minimum(divide(1.0, dilution, np.inf), tested.n_rows) / row_size
        return np.exp(-varied * n_trials / _VALUES_TO_FADE)

    def _distinct_share(self) -> float:
        """Of the largest test set's predictions, those that repeat no other of their unit."""
        first, units, test = self.first, self.first.tested.units, self.first.record.splits.test
        if units is None or first.is_right_or_wrong:
            return 1.0
        span = test.span(int((test.sizes * first.tested.splits).argmax()))
        rows, stored = test.values[span], first.record.responses(first.name, "test")
        # A curve may read bins, and two rows of one bin are no copies.
        is_binned = stored[first.method].dtype.kind == "u" and "predict_proba" in stored
        said = stored["predict_proba" if is_binned else first.method]
        values = said[span].reshape(len(rows), -1)[:, -1] + np.pi * first.record.target.y[rows]
        return len(np.unique(units[rows] + 1j * values)) / len(rows)

    def discordance(self) -> tuple[float, float] | None:
        """Of two models' labels: the units on which just one is right, and its lead in such units.

        None unless each unit is all one model's or all the other's. Unequal ones count as Kish's.
        """
        first, tested = self.first, self.first.tested
        if self.second is None or not first.is_right_or_wrong or first.metric.kernel.row_arguments:
            return None
        outcomes = divide(tested.by_unit(self._row_weights * self._outcomes), self._weights)
        if np.abs(outcomes - outcomes.round()).max() > _ROUNDING:
            return None
        weights = np.abs(outcomes) * self._weights
        n_units = float(divide(weights.sum() ** 2, weights @ weights))
        if_equal = self.shape.squares + self.estimate**2 * self._q
        lead = float(np.sqrt(divide(n_units * self.estimate**2, if_equal)))
        return max(n_units, lead), lead


def _typical(weights: Array, counts: Array | None = None) -> float:
    """The weight of the units that make the variance, which are the heavy ones."""
    squares = np.square(weights) if counts is None else counts * np.square(weights)
    return float(divide(squares @ weights, squares.sum(), 1.0))

"""One model's score, or its score minus another's, as a sum over independent clusters."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..._validation import Array
from ...metrics import divide
from ...stats import differences
from .._limits import Margins, WorstCase, skew_of
from ..variance import Components, Variance
from ._evidence import Evidence, effective_size
from ._values import Influence

_ROUNDING = 1e-7


@dataclass(frozen=True, eq=False)
class Contrast:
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
        gap = self.first.estimate - self.second.estimate
        return np.where(np.abs(gap) > self._noise, gap, 0.0)

    @property
    def _noise(self) -> Any:
        return np.max([side.noise for side in self.sides], axis=0)

    @property
    def bounds(self) -> tuple[Any, Any]:
        if self.second is None:
            return self.first.bounds
        (low, high), (other_low, other_high) = self.first.bounds, self.second.bounds
        return low - other_high, high - other_low

    @cached_property
    def _influence(self) -> Influence:
        return self.first.influence - self.second.influence if self.second else self.first.influence

    @cached_property
    def _values(self) -> Array:
        """Each cluster's influence value. Beside its worst case, a tiny one is rounding."""
        values = self._influence.by_cluster
        furthest = self._furthest[0].max(axis=0) * self.first.tested.n_rows
        least = np.maximum(_ROUNDING * furthest, self._noise) / len(values)
        return np.where(np.abs(values) > least, values, 0.0)

    @cached_property
    def _sum_of_squares(self) -> Any:
        return np.einsum("i...,i...->...", self._values, self._values)

    @cached_property
    def _row_weights(self) -> Array:
        return self.first.row_weights(np.sum([side.leverage for side in self.sides], axis=0))

    @cached_property
    def _weights(self) -> Array:
        return self.first.tested.by_cluster(self._row_weights)

    def components(
        self, class_shares: float = 0.0, flags: tuple[float, float] = (0.0, 0.0)
    ) -> Components:
        """Each variance is a sum of squared influence values (Liang and Zeger, 1986)."""
        first, tested, influence = self.first, self.first.tested, self._influence
        scores, kernel = first.scores, first.metric.kernel
        if self.second is not None and self.second.n_scores == first.n_scores:
            scores = differences(scores, self.second.scores)[0]
        n = effective_size(self._weights)
        bessel, df = n / (n - 1), max(min(n, len(self._values)) - 1, 1.0)
        of_clusters = bessel * self._sum_of_squares
        of_fits = bessel * influence.sum_of_squares
        has_all_splits = len(influence.by_split) == len(scores)
        return Components(
            test_rows=Variance(of_clusters, df),
            one_test=Variance(of_fits * influence.tested.n_predictions / tested.n_rows, df),
            luck=bessel * influence.luck,
            explained=influence.between_splits if has_all_splits else np.inf,
            flags=flags,
            class_shares=class_shares,
            is_gap_of_labels=self.second is not None and first.is_right_or_wrong,
            scores=scores,
            splits=tested.splits,
            influence=self._values,
            n_clusters=tested.n_clusters,
            span=tested.n_clusters,
            is_fitted_away=kernel.needs_all_rows,
            is_cross_fitted=kernel.is_cross_fitted,
        )

    def margins(self, variance: Variance, components: Components, *, are_trials: bool) -> Margins:
        """``are_trials``: nothing but the test rows adds to the variance."""
        first, worst_case = self.first, self._worst_case
        low, high = (-np.inf, np.inf) if self.second else self.bounds
        room = np.array([self.estimate - low, high - self.estimate])
        room = np.where(room > self._noise, room, 0.0)
        is_a_count = first.is_right_or_wrong
        # No share varies more than one whose clusters are all right or all wrong. That has no
        # variance to estimate, and needs no allowance for few degrees of freedom.
        is_a_share = is_a_count and are_trials and np.isfinite(room).all()
        trials = float(divide(room.prod(), self._sum_of_squares)) if is_a_share else 0.0
        is_binomial = is_a_share and self._is_binomial(room)
        if first.sensitivity is None:
            # With no worst case, heavy tails must show in the degrees of freedom: Satterthwaite's
            # for a sum of squares, with one more cluster like the largest.
            of_tails = 2 * (_n_varying(self._values) + 1)
            variance = Variance(variance.value, np.minimum(variance.df, of_tails))
        rows_a_step = max(worst_case.of_clusters * worst_case.cluster_size, worst_case.row_size)
        return Margins(
            variance,
            room,
            0.0 if is_binomial else skew_of(self._values),
            worst_case,
            self._influence.bias,
            least_trials=min(trials, worst_case.n_trials),
            step=is_a_count * float(worst_case.slope.mean()) * rows_a_step,
            is_binomial=is_binomial,
            components=components,
        )

    @cached_property
    def _furthest(self) -> tuple[Array, Array]:
        """The slope and the dilution of the worst row for each side, down and up.

        A difference falls furthest where one model is wrong and the other is right. Where rows have
        no worst case, one may favour the other model as much as the usual row favours this one.
        """
        first, n_rows = self.first.sensitivity, self.first.tested.n_rows
        reversal = np.multiply.outer([2, -2], self.estimate).clip(0) / n_rows * bool(self.second)
        if first is None:
            return reversal, np.full_like(reversal, 1 / n_rows)
        slope, dilution = first.by_side
        if self.second is not None and self.second.sensitivity is not None:
            other_slope, other_dilution = (each[::-1] for each in self.second.sensitivity.by_side)
            together = slope * dilution + other_slope * other_dilution
            slope = slope + other_slope
            dilution = divide(together, slope)
        slope, dilution = first.furthest(slope, dilution, axis=1)
        return np.maximum(slope, reversal), dilution

    @cached_property
    def _worst_case(self) -> WorstCase:
        """What lessens it is seen in each model alone, so two that agree are never punished."""
        first, tested = self.first, self.first.tested
        equal_rows, usual = np.sum([side.leverage for side in self.sides], axis=0), 1.0
        if first.sensitivity is not None and np.ptp(equal_rows):
            kinds = first.sensitivity.kind[tested.times > 0]
            usual = _typical((equal_rows / equal_rows.max()).take(kinds))
        cluster_size = row_size = _typical(self._weights) / usual
        if tested.clusters is not None:
            row_size = min(_typical(self._row_weights) / usual, cluster_size)
        if first.sensitivity is None:
            return WorstCase(*self._furthest, cluster_size, cluster_size)
        n_differing = min(map(self._n_differing, self.sides))
        n_varying: Any = 0.0
        if not (first.is_right_or_wrong or first.metric.kernel.decides):
            n_varying = np.min([_n_varying(Contrast(s)._values) for s in self.sides], axis=0)
            n_varying *= 1 + n_differing / tested.n_clusters  # a cluster of unlike rows shows more
        return WorstCase(*self._furthest, row_size, cluster_size, n_differing, n_varying)

    def _n_differing(self, side: Evidence) -> float:
        """The sum of the rows' squared gaps from the mean outcome of their cluster."""
        tested = side.tested
        if tested.clusters is None:
            return 0.0
        weights = np.square(divide(self._row_weights, _typical(self._row_weights)).clip(max=1))
        means = divide(tested.by_cluster(weights * side.outcomes), tested.by_cluster(weights))
        return float(weights @ np.square(side.outcomes - means[tested.clusters]))

    # What the classic tests of one test set need.

    @property
    def are_equal(self) -> bool:
        """Whether the clusters that count at all count alike."""
        weights = self._weights[self._weights > _ROUNDING]
        return bool(np.ptp(weights) < _ROUNDING * weights[0])

    @cached_property
    def delong(self) -> Variance | None:
        """DeLong's variance of a difference in AUC, if the clusters are equal and of one class."""
        tested = self.first.tested
        if self.second is None or self.first.metric.kernel.classic_test != "delong":
            return None
        mass = tested.by_cluster(tested.mass)[tested.has_cluster]
        share = tested.by_cluster(tested.mass * tested.record.target.y)[tested.has_cluster] / mass
        sizes = np.array([np.count_nonzero(share == label) for label in (0, 1)])
        if np.ptp(mass) > 1e-9 * mass[0] or sizes.sum() < len(mass) or sizes.min() < 2:
            return None
        squares = np.bincount(share == 1, np.square(self._values))
        # The variance is known only as well as the smaller class shows it.
        return Variance(squares @ (sizes / (sizes - 1)), sizes.min() - 1)

    def _is_binomial(self, room: Array) -> bool:
        """Whether it is a share of equal clusters that are each all right or all wrong."""
        binomial = divide(room.prod(), self._worst_case.n_trials)
        are_whole = self._worst_case.n_differing < _ROUNDING
        return are_whole and bool(np.isclose(binomial, self._sum_of_squares, rtol=1e-4, atol=0))

    def discordance(self) -> tuple[float, float] | None:
        """Of two models' labels: the clusters on which just one is right, and its lead in those.

        None unless each is all one model's or all the other's. Unequal ones count as Kish's.
        """
        first, tested = self.first, self.first.tested
        if self.second is None or not first.is_right_or_wrong or first.metric.kernel.row_arguments:
            return None
        of_rows = self._row_weights * (first.outcomes - self.second.outcomes)
        outcomes = divide(tested.by_cluster(of_rows), self._weights)
        if np.abs(outcomes - outcomes.round()).max() > _ROUNDING:
            return None
        weights = np.abs(outcomes) * self._weights
        n_clusters = float(divide(weights.sum() ** 2, weights @ weights))
        if_equal = self._sum_of_squares + self.estimate**2 / effective_size(self._weights)
        lead = float(np.sqrt(divide(n_clusters * self.estimate**2, if_equal)))
        return max(n_clusters, lead), lead


def _n_varying(values: Array) -> Array:
    """How many clusters share the variance: Kish's number, for their squared influence values."""
    squares = np.square(divide(values, np.abs(values).max(axis=0)))
    return divide(squares.sum(axis=0) ** 2, np.einsum("i...,i...->...", squares, squares))


def _typical(weights: Array) -> float:
    """The weight of the clusters that make the variance, which are the heavy ones."""
    squares = np.square(weights)
    return float(divide(squares @ weights, squares.sum(), 1.0))

"""From a variance and a metric's range to the distances of the limits from the estimate.

The range decides the family. Between two bounds the interval is Wilson's, beside one it is a t
interval of the logarithm, and with none it is a score interval that allows for skew. Arrays have a
first axis for the two sides, down and up, and then one for the points of a curve.
"""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from .._validation import Array
from ..metrics import divide
from . import _constants as tuned
from .variance import Components, Variance

#: Earlier SciPy cannot invert a beta of many more, and Wilson's limits are the same by then.
_MOST_EXACT_TRIALS = 1e8
_LARGEST_EXPONENT, _LARGEST_T = 200.0, 1e100


class WorstCase(NamedTuple):
    """Rows that were not seen: k of them could move the estimate by slope k / (1 + dilution k).

    Wilson's limit for no error in n trials is where z² more errors would put the share. This is the
    same for any metric, and it is the least distance that a limit keeps.
    """

    slope: Any = 0.0
    dilution: Any = 0.0
    #: In rows of mean weight: a typical row, and a typical cluster.
    row_size: float = 1.0
    cluster_size: float = 1.0
    #: The rows that differ from the rest of their cluster, and so show that it errs only in part.
    n_differing: float = 0.0
    #: The clusters whose real values vary, and so show their own spread. 0 for decisions.
    n_varying: Any = 0.0

    @property
    def of_clusters(self) -> float:
        """This weight, like that of real values, is a prior's, as in Bühlmann's credibility."""
        return tuned.ROWS_THAT_DIFFER / (tuned.ROWS_THAT_DIFFER + self.n_differing)

    def distances(self, n_unseen: float) -> Array:
        def moved(n_rows: float) -> Array:
            return np.asarray(self.slope * n_rows / (1 + self.dilution * n_rows))

        of_values = tuned.CLUSTERS_THAT_VARY / (tuned.CLUSTERS_THAT_VARY + self.n_varying)
        by_clusters = self.of_clusters * moved(n_unseen * self.cluster_size)
        return np.asarray(of_values * np.maximum(by_clusters, moved(n_unseen * self.row_size)))

    @property
    def n_trials(self) -> float:
        """For a share, the clusters that it is a share of."""
        return float(divide(1.0, np.max(self.dilution * (self.slope > 0)) * self.cluster_size))


@dataclass(frozen=True, eq=False)
class Margins:
    """With only a variance, they are Student's."""

    variance: Variance
    #: From the estimate to the two ends of the metric's range. A difference has none.
    room: Any = np.inf
    #: How fast the variance grows toward each limit.
    skew: Any = 0.0
    worst_case: WorstCase = field(default_factory=WorstCase)
    #: How far the estimate lies above that of plentiful rows.
    bias: Any = 0.0
    #: A share is worth at least so many trials, however few degrees of freedom its variance has.
    least_trials: float = 0.0
    #: What one decision moves the estimate by; 0 for real values.
    step: float = 0.0
    #: Counts then get Clopper and Pearson's limits, or a continuity correction.
    is_exact: bool = False
    #: The variance over that of the counts themselves, whose tails the exact limits are for.
    inflation: float = 1.0
    #: It is a plain count of trials, so its limits are Wilson's to the letter.
    is_binomial: bool = False
    #: What the variance was made of, if that is at hand.
    components: Components | None = None

    def distances(self, z: float) -> Array:
        """From the estimate to the two limits that lie ``z`` normal deviations out."""
        t = np.minimum(np.abs(special.stdtrit(self.variance.df, special.ndtr(-z))), _LARGEST_T)
        margin = t * self.variance.standard_error
        room = self.room + np.zeros((2, *margin.shape))
        n_bounds, is_exact = np.isfinite(room).sum(axis=0), self.is_exact and self.step > 0
        skew = self.skew + np.zeros_like(room)
        distances = _score_interval(margin, z, skew)
        if n_bounds.any():
            finite = np.where(np.isfinite(room), room, 0.0)
            of_a_share = self._of_a_share(margin, z, finite, is_exact)
            of_a_loss = self._on_the_log_scale(margin, z, finite.sum(axis=0), np.isfinite(room))
            of_family = np.where(n_bounds == 2, of_a_share, of_a_loss)
            # The influence values may be more skewed than the family supposes. Its bounds still
            # shorten a wide interval.
            shortened = np.minimum(divide(of_family.mean(axis=0), margin), 1)
            of_family = np.maximum(of_family, shortened * distances * (skew > 1.001 * skew[::-1]))
            distances = np.where(n_bounds > 0, of_family, distances)
        elif is_exact:
            distances += self.step / 2 * min(z, 1)  # Yates's, but it must vanish with z
        n_unseen = _exactly_unseen(z, self.worst_case.n_trials) if is_exact else z**2
        least = self.worst_case.distances(n_unseen)
        return np.asarray(np.maximum(distances, least) + self._for_bias)

    def _on_the_log_scale(self, margin: Array, z: float, size: Array, is_bound: Array) -> Array:
        """The t interval of log(size), whose standard error is SE / size by the delta method.

        Few clusters seldom show a long tail, so the far side has Bonett's (2006) factor 1 + z / n.
        """
        n = (self.components.test_rows if self.components else self.variance).df + 1
        exponent = divide(margin, size) * np.where(is_bound, -1, 1 + z / n)
        return np.asarray(size * np.abs(np.expm1(np.minimum(exponent, _LARGEST_EXPONENT))))

    def _of_a_share(self, margin: Array, z: float, room: Array, is_exact: bool) -> Array:
        """Wilson's (1927) interval, or Clopper and Pearson's, at the effective number of trials.

        That number is p (1 - p) / SE² times (z / t)², as in Korn and Graubard (1998).
        """
        width = room.sum(axis=0)
        p = divide(room, width)  # its first row is the share, and its second 1 less that
        n = np.maximum(divide(room.prod(axis=0) * z**2, margin**2), self.least_trials)
        half = z**2 * (p - p[::-1]) / 2
        share = divide(half + np.sqrt(half**2 + z**2 * p.prod(axis=0) * (n + z**2)), n + z**2)
        if is_exact and 0 < (trials := n * self.inflation) < _MOST_EXACT_TRIALS:
            least = special.betaincinv(trials * p, trials * p[::-1] + 1, special.ndtr(-z))
            share = np.maximum(p - np.nan_to_num(least), share * (self.inflation > 1))
        return np.where(n > 0, width * share, np.minimum(margin, room))

    @property
    def _for_bias(self) -> Array:
        """A bias that is small beside the standard error hardly changes what an interval covers."""
        bias = np.maximum(np.multiply.outer([1, -1], self.bias + 0 * self.variance.value), 0)
        return tuned.TIMES_THE_BIAS * divide(bias**2, np.hypot(bias, self.variance.standard_error))

    @property
    def unit_variance(self) -> float:
        """The family's variance function at the estimate: p (1 - p), a loss squared, or 1."""
        finite = [each for each in np.broadcast_to(self.room, 2) if np.isfinite(each)]
        return float(np.prod(finite) ** (2 / len(finite))) if finite else 1.0

    def grown(self, factor: float, variance: Variance) -> "Margins":
        """With so many times the rows, which have that variance."""
        worst = self.worst_case
        worst = worst._replace(
            slope=worst.slope / factor,
            dilution=worst.dilution / factor,
            n_differing=worst.n_differing * factor,
            n_varying=worst.n_varying * factor,
        )
        return replace(
            self,
            variance=variance,
            skew=self.skew / factor,
            worst_case=worst,
            bias=self.bias / factor,
            least_trials=self.least_trials * factor,
            step=self.step / factor,
        )


def skew_of(influence: Array) -> Array:
    """The slope of the variance in the estimate, toward each side: the sum of e³ over that of e².

    Half a cluster like the largest is added on that side, as Agresti and Min (2005) add a half to
    each cell, so that a few that happen to balance do not pass for symmetry.
    """
    squares = np.square(influence)
    largest, cubes = np.sqrt(squares.max(axis=0)), np.einsum("i...,i...->...", squares, influence)
    cubes = np.multiply.outer([-1, 1], cubes) + tuned.EXTRA_CLUSTER * largest**3
    return divide(np.maximum(cubes, 0), squares.sum(axis=0) + tuned.EXTRA_CLUSTER * largest**2)


def _score_interval(margin: Array, z: float, skew: Any) -> Array:
    """The d with d² = margin² + z² skew d: the variance is taken at the limit, as Wilson takes it.

    For a difference of paired shares that is close to Tango's (1998) interval.
    """
    half = z**2 * skew / 2
    return np.asarray(half + np.hypot(margin, half))


def _exactly_unseen(z: float, n_trials: float) -> float:
    """The errors that, added to n trials without one, give Clopper and Pearson's limit.

    That limit does not shrink to the estimate as z falls to 0, so twice Wilson's z² is the most.
    """
    exact = n_trials * np.expm1(min(-special.log_ndtr(-z) / max(n_trials, 1), _LARGEST_EXPONENT))
    return float(min(exact, 2 * z**2))

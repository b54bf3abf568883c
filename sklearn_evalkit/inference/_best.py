"""Each model against the best, when the data chose which that is (Hsu, 1984)."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import special
from scipy.optimize import brentq

from .._validation import Array
from ..metrics import divide
from ._estimate import Estimate
from ._infer import estimate
from ._inquiry import Inquiry
from .units import Evidence

#: A model is set against this many rivals: those that the units' effects show to matter most.
_RIVALS = 2
#: That of two differences from one model, if all the models vary alike and apart.
_MOST_CORRELATION = 0.5
_NODES, _WEIGHTS = special.roots_hermitenorm(48)


def dunnett_tail(z: float, n_rivals: int, correlation: float) -> float:
    """The chance that the greatest of so many standard normals exceeds z."""
    given_shared = (z + np.sqrt(correlation) * _NODES) / np.sqrt(1 - correlation)
    tails = -np.expm1(n_rivals * special.log_ndtr(given_shared))
    return max(float(_WEIGHTS @ tails / _WEIGHTS.sum()), float(special.ndtr(-z)))


@dataclass(frozen=True, eq=False)
class Contest:
    """Models go by their positions."""

    values: Array
    #: Of shape (models, models): the covariance of the values, up to a factor near 1.
    covariance: Array
    #: The estimate of the first model's score less the second's.
    estimate_gap: Callable[[int, int], Estimate]
    _gaps: dict[tuple[int, int], Estimate] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, inquiry: Inquiry, models: list[Evidence]) -> "Contest":
        """Each of them must have a score."""
        shared = inquiry.paired(*models)
        effects = np.zeros((len(models), 1))
        if all(each.n_scores for each in shared) and len({s.tested.n_units for s in shared}) == 1:
            effects = np.array([each.effects.by_unit for each in shared])
        return cls(
            np.array([each.estimate for each in models]),
            effects @ effects.T,
            lambda first, second: estimate(inquiry, models[first], models[second]),
        )

    @property
    def leader(self) -> int:
        return int(np.nanargmax(self.values))

    def gap(self, first: int, second: int) -> Estimate:
        if (first, second) not in self._gaps:
            self._gaps[first, second] = self.estimate_gap(first, second)
        return self._gaps[first, second]

    @cached_property
    def _errors(self) -> Array:
        """Of each pair's difference. No pair is taken to be free of doubt."""
        own = self.covariance.diagonal()
        variances = (own[:, None] + own - 2 * self.covariance).clip(0)
        return np.asarray(np.sqrt(variances + 1e-3 * variances.mean()))

    @cached_property
    def _correlations(self) -> Array:
        """For each model, the mean correlation of the others' differences from it."""
        n_models, found = len(self.values), []
        for model, errors in enumerate(self._errors):
            own = self.covariance[model]
            products = self.covariance - own - own[:, None] + own[model]
            correlations = divide(products, np.outer(errors, errors))
            found.append(correlations.sum() - correlations.trace())
        means = np.array(found) / max((n_models - 1) * (n_models - 2), 1)
        return np.asarray(means.clip(0, _MOST_CORRELATION))

    def _tail(self, z: float, model: int) -> float:
        return dunnett_tail(z, len(self.values) - 1, self._correlations[model])

    def _quantile(self, model: int, alpha: float) -> float:
        return float(brentq(lambda z: self._tail(z, model) - alpha, 0, 30, xtol=1e-6))

    def _limits(self, first: int, second: int, z: float) -> tuple[float | None, float | None]:
        return self.gap(first, second).limits(2 * special.ndtr(z) - 1)

    def could_be_best(self, alpha: float) -> list[bool]:
        return [not self._trails(i, self._quantile(i, alpha)) for i in range(len(self.values))]

    def limits_of_lead(self, model: int, alpha: float) -> tuple[float | None, float | None]:
        """Of the leader over a model. They hold 0 unless its adjusted p-value is below alpha."""
        return self._limits(self.leader, model, self._quantile(model, alpha / 2))

    def against_the_best(self, alpha: float) -> tuple[list[bool], list[float | None]]:
        """Whether each could be the best, and the most by which it may trail it.

        Both are wrong only if the true best is ahead by less than its limits say, for some model.
        """
        n_models = len(self.values)
        if n_models == 1:
            return [True], [0.0]
        quantiles = np.array([self._quantile(model, alpha) for model in range(n_models)])
        could_be_best = [not self._trails(model, quantiles[model]) for model in range(n_models)]
        contenders = np.flatnonzero(could_be_best)
        return could_be_best, [self._shortfall(i, contenders, quantiles) for i in range(n_models)]

    def _trails(self, model: int, z: float) -> bool:
        leads = self.values - self.values[model]
        ahead = np.flatnonzero(leads > 0)
        surest = ahead[np.argsort(-divide(leads, self._errors[model], 1.0)[ahead], kind="stable")]
        return any(
            (self._limits(rival, model, z)[0] or 0) > 0 for rival in surest[:_RIVALS].tolist()
        )

    def _shortfall(self, model: int, contenders: Array, quantiles: Array) -> float | None:
        rivals = contenders[contenders != model]
        reach = self.values[rivals] + quantiles[rivals] * self._errors[model, rivals]
        furthest = rivals[np.argsort(-reach, kind="stable")[:_RIVALS]].tolist()
        limits = [self._limits(rival, model, quantiles[rival])[1] for rival in furthest]
        return None if None in limits else max([0.0, *(each or 0.0 for each in limits)])

    def adjusted(self, pvalue: float | None, model: int) -> float | None:
        """The two-sided p-value of a model against the leader, allowing for how that was chosen."""
        if pvalue is None or len(self.values) == 2:
            return pvalue
        return min(2 * self._tail(float(-special.ndtri(pvalue / 2)), model), 1.0)

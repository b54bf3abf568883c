"""Each model against the best, when the data chose which that is (Hsu, 1984)."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy import special
from scipy.optimize import brentq

from .._validation import Array
from ..metrics import divide
from ..stats import dunnett_tail, holm_level
from ._estimate import Estimate
from ._infer import estimate
from ._inquiry import Inquiry
from ._verdict import Verdict, exceeds
from .influence import Evidence

#: A model is set against this many rivals: those that the influence values show to matter most.
_RIVALS = 2
#: That of two differences from one model, if all the models vary alike and apart.
_MOST_CORRELATION = 0.5


@dataclass(frozen=True, eq=False)
class Contest:
    """Models go by their positions."""

    values: Array
    #: Of shape (models, models): the covariance of the values, up to a factor near 1.
    covariance: Array
    #: The estimate of the first model's score less the second's.
    estimate_gap: Callable[[int, int], Estimate]
    #: Some pairs share splits that others lack, so ``values`` do not show who leads in a pair.
    is_ragged: bool = False
    _gaps: dict[tuple[int, int], Estimate] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, inquiry: Inquiry, models: list[Evidence]) -> "Contest":
        """They must share a split. Each pair is tested on all that it shares, as in compare."""
        shared = inquiry.paired(*models)
        influence = np.zeros((len(models), 1))
        if len({s.tested.n_clusters for s in shared}) == 1:
            influence = np.array([each.influence.by_cluster for each in shared])
        return cls(
            np.array([each.estimate for each in shared]),
            influence @ influence.T,
            lambda first, second: estimate(inquiry, models[first], models[second]),
            is_ragged=any(own is not each for own, each in zip(models, shared, strict=True)),
        )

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
        return dunnett_tail(z, max(len(self.values) - 1, 1), self._correlations[model])

    def _quantile(self, model: int, alpha: float) -> float:
        return float(brentq(lambda z: self._tail(z, model) - alpha, 0, 30, xtol=1e-9))

    def _limits(self, first: int, second: int, z: float) -> tuple[float | None, float | None]:
        return self.gap(first, second).limits(2 * special.ndtr(z) - 1)

    def contenders(self, alpha: float, alpha_of_pairs: float) -> list[int]:
        """The models that are not shown to trail another, here or by ``compare`` of all pairs."""
        left = [i for i in range(len(self.values)) if not self._trails(i, self._quantile(i, alpha))]
        doubtful = [i for i in left if self._trails(i, -special.ndtri(alpha_of_pairs / 2))]
        if doubtful and (level := self.level_of_pairs(alpha_of_pairs)):
            return [i for i in left if not self._trails(i, -special.ndtri(level / 2))]
        return left

    def level_of_pairs(self, alpha: float) -> float:
        """Holm's, for all pairs; 0 once so many are undecided that Dunnett's is surely higher."""
        closeness = divide(np.abs(self.values[:, None] - self.values), self._errors)
        pairs = sorted(combinations(range(len(self.values)), 2), key=closeness.__getitem__)
        pvalues, n_undecided = [], 0
        for pair in pairs:
            pvalues.append(self.gap(*pair).pvalue)
            n_undecided += (pvalues[-1] or 0) > alpha
            if n_undecided >= len(self.values):
                return 0.0
        return holm_level(pvalues, alpha)

    def against(self, top: int, model: int, alpha: float) -> tuple[float, float | None]:
        """The two-sided level for a model's gap to the top one, and that gap's adjusted p-value."""
        pvalue = self.gap(top, model).pvalue
        if len(self.values) == 2:
            return alpha, pvalue
        if pvalue is not None:
            pvalue = min(2 * self._tail(float(-special.ndtri(pvalue / 2)), model), 1.0)
        return float(2 * special.ndtr(-self._quantile(model, alpha / 2))), pvalue

    def shortfalls(self, alpha: float, contenders: list[int]) -> list[float | None]:
        """The most by which each model may trail the best.

        They are wrong only if the true best is ahead by more than its limits say, for some model.
        """
        models = range(len(self.values))
        quantiles = np.array([self._quantile(model, alpha) for model in models])
        return [self._shortfall(i, np.array(contenders, np.intp), quantiles) for i in models]

    def _trails(self, model: int, z: float) -> bool:
        leads = self.values - self.values[model]
        ahead = np.flatnonzero(leads > 0)
        surest = ahead[np.argsort(-divide(leads, self._errors[model], 1.0)[ahead], kind="stable")]
        rivals = np.delete(np.arange(len(leads)), model) if self.is_ragged else surest[:_RIVALS]
        limits = (self._limits(rival, model, z) for rival in rivals.tolist())
        return any(exceeds(*each, 0) is Verdict.SHOWN for each in limits)

    def _shortfall(self, model: int, contenders: Array, quantiles: Array) -> float | None:
        rivals = contenders[contenders != model]
        reach = self.values[rivals] + quantiles[rivals] * self._errors[model, rivals]
        furthest = rivals[np.argsort(-reach, kind="stable")[:_RIVALS]].tolist()
        limits = [self._limits(rival, model, quantiles[rival])[1] for rival in furthest]
        return None if None in limits else max([0.0, *(each or 0.0 for each in limits)])

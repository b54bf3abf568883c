"""The test of a subgroup against all the other rows."""

from dataclasses import replace

import numpy as np

from .._validation import Array
from ..evaluation import with_responses
from ..metrics import Metric
from ..stats import noise_of, unless_noise
from ._estimate import Estimate
from ._guard import Guard
from ._infer import guard_of
from ._inquiry import Inquiry
from .units import Evidence, Units

# Leaving out so small a share of the rows changes the doubt of a gap by under a thousandth.
_SLIVER = 0.02


class AgainstTheRest:
    """Tests one model's score in subgroups. What all the rows show is measured once."""

    def __init__(self, inquiry: Inquiry, name: str, metric: Metric) -> None:
        # The rest is most of the rows, once for each subgroup, so only what is scored is copied.
        stored = inquiry.record.responses(name, "test")
        scored = {method: stored[method] for method in metric.methods if method in stored}
        record = with_responses(inquiry.record, name, **scored)
        self._inquiry = replace(inquiry, record=record, whole=inquiry)
        self._name, self._metric = name, metric
        self._all_rows = self._inquiry.measure(name, metric)

    def estimate(self, subgroup: Inquiry, rows: Array) -> Estimate:
        if self._metric.kernel.averages_classes:
            return self._on_shared_classes(rows)
        own, all_rows = subgroup.measure(self._name, self._metric), self._all_rows
        of_sums = getattr(own.metric.kernel, "pooled", None)
        if of_sums and own.n_scores and (all_rows.pooled or all_rows.n_scores == 1):
            tested, of_all = own.tested, all_rows.tested
            if max(tested.n_rows / of_all.n_rows, tested.weight / of_all.weight) < _SLIVER:
                rest = own.metric.sign * of_sums(all_rows.measurement.sums - own.measurement.sums)
                return _gap((subgroup, own), (self._inquiry, all_rows), rest)
        others = np.delete(np.arange(self._inquiry.record.splits.n_rows), rows)
        return _gap((subgroup, own), self._measured(others))

    def _on_shared_classes(self, rows: Array) -> Estimate:
        """A mean over the classes is compared on those that both sides have."""
        y, is_tested = self._inquiry.record.target.y, self._all_rows.tested.times > 0
        is_inside = np.zeros(len(y), dtype=bool)
        is_inside[rows] = True
        is_shared = np.isin(y, np.intersect1d(y[is_inside & is_tested], y[~is_inside & is_tested]))
        sides = (np.flatnonzero(side & is_shared) for side in (is_inside, ~is_inside))
        return _gap(*map(self._measured, sides))

    def _measured(self, rows: Array) -> tuple[Inquiry, Evidence]:
        (inquiry,) = self._inquiry.within([rows])
        return inquiry, inquiry.measure(self._name, self._metric)


def _gap(
    own: tuple[Inquiry, Evidence], rest: tuple[Inquiry, Evidence], of_rest: float | None = None
) -> Estimate:
    (inquiry, first), second = own, rest[1]
    if not (first.is_defined and second.is_defined):
        return Estimate()
    scores = np.array([[first.estimate], [second.estimate if of_rest is None else of_rest]])
    gap = unless_noise(scores[0, 0] - scores[1, 0], noise_of(*scores))
    if inquiry.obstacle(first.name) or min(first.tested.n_units, second.tested.n_units) < 2:
        return Estimate(gap)
    guards = [_guard(*side) for side in (own, rest)]
    if guards[0] is None or guards[1] is None:
        return Estimate(gap)
    (low, high), (least, most) = Units(first).bounds, Units(second).bounds
    result = Estimate(
        gap, None, inquiry.rule.method, (guards[0], guards[1]), (low - most, high - least)
    )
    return Estimate(gap) if np.allclose(*result.limits(0.95), rtol=1e-12, atol=0) else result


def _guard(inquiry: Inquiry, side: Evidence) -> Guard | None:
    """Wilson's short side is too short for the small levels that many subgroups are tested at."""

    def make() -> Guard | None:
        guard = guard_of(inquiry, Units(side), is_difference=True)
        return guard and replace(guard, may_be_binomial=False)

    guard: Guard | None = inquiry.remembered(("guard", side.name), make)
    return guard

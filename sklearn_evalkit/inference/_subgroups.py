"""The test of a subgroup against all the other rows."""

import numpy as np

from .._validation import Array
from ..stats._results import critical_value
from ..stats._ties import noise_of, unless_noise
from ._differences import tested
from ._evidence import Contrast, Evidence
from ._inquiry import Inquiry
from ._intervals import least_doubt
from ._outcome import Outcome
from ._spread import Spread, added, widest

# Without a subgroup this small, the other rows have all the rows' variance, near enough.
_SLIVER = 0.02


class AgainstTheRest:
    """Tests one model's score in subgroups. What all the rows show is measured once."""

    def __init__(self, inquiry: Inquiry, all_rows: Evidence) -> None:
        self._inquiry, self._all_rows = inquiry, all_rows
        self._contrast = Contrast(all_rows)
        self._spread = inquiry.rule.spread(self._contrast) if all_rows.n_scores else None

    def outcome(self, subgroup: Inquiry, rows: Array, alpha: float) -> Outcome:
        name, metric = self._all_rows.name, self._all_rows.metric
        own = subgroup.measure(name, metric)
        if not _is_defined(own):
            return Outcome()
        rest, of_rest = self._rest(own, rows)
        if rest is None:
            return Outcome()
        noise = noise_of(np.array([own.estimate]), np.array([rest]))
        gap = unless_noise(own.estimate - rest, noise)
        of_own = None if subgroup.obstacle(name) else subgroup.rule.spread(Contrast(own))
        if of_own is None or of_rest is None or self._contrast.variances is None:
            return Outcome(gap)
        # A small subgroup that errs little also seems to vary little. If it is like the others,
        # its rows vary as theirs do, and its counts leave the usual doubt.
        growth = self._all_rows.tested.n_units / own.tested.n_units
        lasting = self._contrast.variances.lasting
        of_own = widest(of_own, Spread(max(lasting.variance, 0) * growth, lasting.df))
        z = critical_value(1 - alpha)
        limits = metric.sign * np.array(least_doubt(subgroup, own, z))
        if len(limits):
            reach = own.estimate - limits.min() if gap > 0 else limits.max() - own.estimate
            of_own = widest(of_own, Spread((reach / z) ** 2, self._all_rows.tested.n_units - 1))
        return tested(gap, added(of_own, of_rest), float(noise[0]), "two-sample t", alpha)

    def _rest(self, own: Evidence, rows: Array) -> tuple[float | None, Spread | None]:
        all_rows, metric = self._all_rows, own.metric
        share = max(
            own.tested.n_rows / all_rows.tested.n_rows, own.tested.weight / all_rows.tested.weight
        )
        of_sums = getattr(metric.kernel, "pooled", None)
        if of_sums and share < _SLIVER and (all_rows.pooled or all_rows.n_scores == 1):
            value = of_sums(all_rows.measurement.sums - own.measurement.sums)
            return metric.sign * value, self._spread and self._spread.times(1 / (1 - share))
        others = np.delete(np.arange(self._inquiry.record.splits.n_rows), rows)
        if not len(others):
            return None, None
        (inquiry,) = self._inquiry.within([others])
        rest = inquiry.measure(own.name, metric)
        if not _is_defined(rest):
            return None, None
        return float(rest.estimate), inquiry.rule.spread(Contrast(rest))


def _is_defined(evidence: Evidence) -> bool:
    """It has a score, and one that is more than a convention."""
    return bool((evidence.tested.splits & ~evidence.measurement.undefined).any())

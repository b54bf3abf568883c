"""The test of a subgroup against all the other rows."""

from dataclasses import replace

import numpy as np

from .._validation import Array
from ..evaluation import with_responses
from ..stats import critical_value, noise_of, unless_noise
from ._differences import tested, within_range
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
        # The rest is most of the rows, once for each subgroup, so only what is scored is copied.
        stored = inquiry.record.responses(all_rows.name, "test")
        scored = {method: stored[method] for method in all_rows.metric.methods if method in stored}
        record = with_responses(inquiry.record, all_rows.name, **scored)
        self._inquiry, self._all_rows = replace(inquiry, record=record), all_rows
        self._contrast = Contrast(all_rows, against_other_rows=True)
        self._spread = None
        if all_rows.n_scores:
            self._spread = inquiry.rule.spread(self._contrast)

    def outcome(self, subgroup: Inquiry, rows: Array, alpha: float) -> Outcome:
        own = subgroup.measure(self._all_rows.name, self._all_rows.metric)
        if not _is_defined(own):
            return Outcome()
        rest, of_rest = self._rest(own, rows, alpha)
        if rest is None:
            return Outcome()
        noise = noise_of(np.array([own.estimate]), np.array([rest]))
        gap = unless_noise(own.estimate - rest, noise)
        if of_rest is None or subgroup.obstacle(own.name):
            return Outcome(gap)
        of_own = self._spread_of(subgroup, own, rest, alpha)
        spread = of_own and added(of_own, of_rest)
        return within_range(tested(gap, spread, float(noise[0]), "two-sample t", alpha), own.metric)

    def _spread_of(
        self, inquiry: Inquiry, side: Evidence, other: float, alpha: float
    ) -> Spread | None:
        """Few rows that err little also seem to vary little.

        If they are like the others, they vary as those do, and their counts leave the usual doubt
        in the direction of the ``other`` side's score.
        """
        spread, variances = (
            inquiry.spread_of_design(Contrast(side, against_other_rows=True)),
            self._contrast.variances,
        )
        if spread is None or variances is None:
            return None
        n_units, z = self._all_rows.tested.n_units, critical_value(1 - alpha)
        usual = max(variances.lasting.variance, 0) * n_units / side.tested.n_units
        reaches = side.metric.sign * np.array(least_doubt(side, 1.0, z)) - side.estimate
        reach = np.abs(reaches[reaches * (other - side.estimate) >= 0]).max(initial=0)
        floor = widest(Spread(usual, variances.lasting.df), Spread((reach / z) ** 2, n_units - 1))
        return widest(spread, floor)

    def _rest(self, own: Evidence, rows: Array, alpha: float) -> tuple[float | None, Spread | None]:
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
        return float(rest.estimate), self._spread_of(inquiry, rest, float(own.estimate), alpha)


def _is_defined(evidence: Evidence) -> bool:
    """It has a score, and one that is more than a convention."""
    return bool((evidence.tested.splits & ~evidence.measurement.undefined).any())

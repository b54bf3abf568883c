"""The test of a subgroup against all the other rows."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .._validation import Array
from ..evaluation import Rest, Subgroup, with_responses
from ..metrics import Metric, divide
from ..stats import noise_of, unless_noise
from ._estimate import Estimate
from ._infer import margins_of
from ._inquiry import Inquiry
from ._limits import Margins
from .influence import Contrast, Evidence
from .variance import widest


class _Side(NamedTuple):
    value: float | None = None
    margins: Margins | None = None
    bounds: tuple[float, float] = (-np.inf, np.inf)


class AgainstTheRest:
    """Tests one model's score in subgroups. What all the rows show is measured once."""

    def __init__(self, inquiry: Inquiry, name: str, metric: Metric) -> None:
        # The rest is most of the rows, once for each subgroup, so only what is read is copied.
        stored = inquiry.record.responses(name, "test")
        read = (*metric.methods, "predict_proba") if metric.scores_labels else metric.methods
        scored = {method: stored[method] for method in read if method in stored}
        record = with_responses(inquiry.record, name, **scored)
        self._inquiry = replace(inquiry.as_subgroup(), record=record)
        self._name, self._metric, self._rows = name, metric, np.arange(record.splits.n_rows)
        self._all_rows = self._inquiry.measure(name, metric)
        self._rest = Rest(self._all_rows)

    def estimate(self, inquiry: Inquiry, subgroup: Subgroup) -> Estimate:
        record = self._inquiry.record
        rows = record.splits.test.values if subgroup.is_of_predictions else self._rows
        if self._metric.kernel.averages_classes:
            inside, outside = self._on_shared_classes(rows, subgroup.rows)
            sides = subgroup._replace(rows=inside), subgroup._replace(rows=outside)
            return _gap(*map(self._side_of, sides))
        own = inquiry.measure(self._name, self._metric)
        # The rest is about as well known as all the rows, unless it is other periods than these.
        is_of_rows = not (subgroup.is_a_group or subgroup.is_of_predictions)
        if inquiry.is_in_time:
            is_of_rows &= 2 * own.tested.n_clusters > self._all_rows.tested.n_clusters
        if is_of_rows and (rest := self._rest.score_without(own, subgroup.rows)) is not None:
            return _gap(self._side(inquiry, own), self._whole._replace(value=rest))
        others = np.delete(np.arange(len(rows)), subgroup.rows)
        return _gap(self._side(inquiry, own), self._side_of(subgroup._replace(rows=others)))

    def if_scored(self, inquiry: Inquiry) -> Estimate:
        """The gap to all the rows, if some of them had scored as in this view."""
        return _gap(self._side(inquiry, inquiry.measure(self._name, self._metric)), self._whole)

    def _on_shared_classes(self, rows: Array, own: Array) -> list[Array]:
        """A mean over the classes is compared on those that both sides have."""
        y, is_tested = self._inquiry.record.target.y[rows], self._all_rows.tested.times[rows] > 0
        is_inside = np.zeros(len(y), dtype=bool)
        is_inside[own] = True
        is_shared = np.isin(y, np.intersect1d(y[is_inside & is_tested], y[~is_inside & is_tested]))
        return [np.flatnonzero(side & is_shared) for side in (is_inside, ~is_inside)]

    @cached_property
    def _whole(self) -> _Side:
        return self._unfloored(self._inquiry, self._all_rows)

    def _side_of(self, subgroup: Subgroup) -> _Side:
        (inquiry,) = self._inquiry.within([subgroup])
        return self._side(inquiry, inquiry.measure(self._name, self._metric))

    def _unfloored(self, inquiry: Inquiry, evidence: Evidence) -> _Side:
        if not evidence.is_defined:
            return _Side()
        contrast = Contrast(evidence)
        is_untested = inquiry.obstacle(self._name) or self._metric.open_side
        if evidence.tested.n_clusters < 2 or is_untested or evidence.rests_on_extremes:
            return _Side(float(evidence.estimate))
        return _Side(float(evidence.estimate), margins_of(inquiry, contrast), contrast.bounds)

    def _side(self, inquiry: Inquiry, evidence: Evidence) -> _Side:
        """If its rows are like the others, as the test supposes, they vary as much as those do."""
        side, whole = self._unfloored(inquiry, evidence), self._whole.margins
        if side.margins is None or whole is None or whole.components is None:
            return side
        times_fewer = self._all_rows.tested.n_clusters / evidence.tested.n_clusters
        at_its_level = divide(side.margins.unit_variance, whole.unit_variance)
        if_alike = whole.components.test_rows.times(times_fewer * at_its_level)
        variance = widest(side.margins.variance, if_alike)
        return side._replace(margins=replace(side.margins, variance=variance))


def _gap(own: _Side, rest: _Side) -> Estimate:
    if own.value is None or rest.value is None:
        return Estimate()
    gap = unless_noise(own.value - rest.value, noise_of(*np.array([[own.value], [rest.value]])))
    if own.margins is None or rest.margins is None:
        return Estimate(gap)
    bounds = own.bounds[0] - rest.bounds[1], own.bounds[1] - rest.bounds[0]
    # Many subgroups are tested at levels that are too small for Wilson's limits.
    result = Estimate(gap, margins=(own.margins, rest.margins), bounds=bounds).exact()
    return result if result.has_width else Estimate(gap)

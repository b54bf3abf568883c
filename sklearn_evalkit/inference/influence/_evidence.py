"""One model's scores under one metric."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..._validation import Array
from ...evaluation import Scored
from ...metrics import divide
from ...stats import noise_of
from ._replication import Replication
from ._values import Influence, by_formula
from ._worst_case import Sensitivity, sensitivity_of

#: Budgets: how many test sets show what an unseen row would do, if they can be pooled and if not.
_POOLED_SETS, _SEPARATE_SETS = 10, 3


@dataclass(frozen=True, eq=False, kw_only=True)
class Evidence(Scored):
    """With what each cluster did to them, and what rows that were not seen could do."""

    #: Whether ``predict`` is right or wrong, as it also is where all values are 0 or 1.
    are_labels: bool
    #: The metric grows with the number of rows.
    is_total: bool = False
    #: Which of the seeded ways to deal many clusters into random groups.
    deal: int = 0

    @property
    def noise(self) -> Any:
        """The size below which a difference from its estimate is rounding."""
        return noise_of(self.measurement.scores[self.tested.splits]).mean(axis=0)

    @cached_property
    def scores(self) -> Array:
        """Those that exist, with the scorer's sign. Of a pooled score, each split's part in it."""
        scores: Array = self.measurement.scores[self.tested.splits]
        return scores + len(scores) * self.influence.by_split if self.pooled else scores

    @property
    def is_right_or_wrong(self) -> bool:
        are_labels = self.method == "predict" and self.are_labels
        # A curve weighs the two kinds of error differently at each point.
        return (are_labels and not self.metric.kernel.shape) or self.metric.kernel.is_pass_or_fail

    @cached_property
    def outcomes(self) -> Array:
        """For each row, from 0 to 1: the share of its tests that went right, or its item score."""
        tested, record, kernel = self.tested, self.record, self.metric.kernel
        rows, batch = record.batch_of_splits(self.name, self.method, tested.splits, pooled=True)
        if record.target.scores:
            return np.bincount(rows, batch.response / np.ptp(kernel.bounds), len(tested.times))
        is_right = kernel.labels_in(batch) == batch.y
        return divide(np.bincount(rows, is_right, len(tested.times)), tested.times)

    @cached_property
    def sensitivity(self) -> Sensitivity | None:
        """None where no row has a worst case, as in a regression."""
        kernel = self.metric.kernel
        is_bounded = self.record.target.scores and np.isfinite(kernel.bounds).all()
        if not (is_bounded or (self.are_labels and kernel.has_worst_rows)):
            return None
        pooled = self.pooled or (kernel.poolable and not self.is_total)
        some = self.tested.thinned(_POOLED_SETS if pooled else _SEPARATE_SETS)
        batch = self.batch(self.tested if self.pooled else some, pooled=pooled)
        return sensitivity_of(self.metric, batch, self.tested, self.is_defined)

    @property
    def leverage(self) -> Array:
        """By kind of row, how much it counts in this metric. A negative counts 0 in recall."""
        return np.ones(1) if self.sensitivity is None else self.sensitivity.leverage

    def row_weights(self, leverage: Array) -> Array:
        """How much each row counts. One of mean weight and of the greatest leverage counts 1."""
        weights: Array = self.tested.mass * (self.tested.n_rows / self.tested.weight)
        if self.sensitivity is None or not np.ptp(leverage):
            return weights
        return np.asarray(weights * (leverage / leverage.max()).take(self.sensitivity.kind))

    @cached_property
    def bounds(self) -> tuple[Any, Any]:
        """The metric's range, with the scorer's sign. Item scores above 0 are taken to stay so."""
        metric, bounds = self.metric, np.array(self.metric.kernel.bounds)
        if self.record.target.scores and bounds[0] == -np.inf and self.batch().response.min() > 0:
            bounds[0] = 0
        low, high = np.sort(metric.sign * bounds, axis=0) + 0.0
        if metric.kernel.is_own and self.sensitivity is not None:
            return self.sensitivity.narrowed(low, high, metric.sign)
        return low, high

    @cached_property
    def influence(self) -> Influence:
        if self.measurement.influence is not None:
            return by_formula(self.metric, self.measurement, self.tested)
        size = effective_size(self.tested.by_cluster(self.row_weights(self.leverage)))
        batch_of = partial(self.batch, pooled=self.pooled)
        scored = self.metric, self.tested, batch_of, self.pooled
        return Replication(*scored, self.is_total, size, self.deal).influence()


def effective_size(weights: Array) -> float:
    """Kish's (1965): how many equal clusters these are worth. At least two, to have a variance."""
    return max(float(divide(weights.sum() ** 2, weights @ weights)), 2.0)

"""The way in: a record with the rule of its design."""

from dataclasses import dataclass

import numpy as np

from .._validation import Array
from ..evaluation._record import Record
from ..metrics._kernels import Metric
from ._evidence import Evidence
from ._rules import Rule, rule_for


@dataclass(frozen=True, eq=False)
class Inquiry:
    """Measures the models of a record as its design requires."""

    record: Record
    rule: Rule
    #: Each row's independent unit; None if it is its own.
    units: Array | None

    @classmethod
    def of(cls, record: Record) -> "Inquiry":
        return cls(record, rule_for(record.design), record.target.groups)

    @property
    def subject(self) -> str:
        return self.rule.subject(self.record.splits.train_sizes)

    @property
    def averages_splits(self) -> bool:
        """Whether an estimate is a mean over test sets, whose size may bias it."""
        return len(self.record.splits) > 1 and not self.record.design.one_row_tests

    def can_score(self, metric: Metric) -> bool:
        return metric.kernel.poolable or not self.record.design.one_row_tests

    def measure(self, name: str, metric: Metric, splits: Array | None = None) -> Evidence:
        """On all the model's splits, or on those of them that are in ``splits``."""
        usable = self.record.usable(name)
        if usable.any():
            metric.method_among(self.record.responses(name, "test"), name)
        if not self.can_score(metric):
            usable = np.zeros_like(usable)
        chosen = usable if splits is None else usable & splits
        return Evidence(
            self.record, name, metric, chosen, self.record.design.one_row_tests, self.units
        )

    def paired(self, *sides: Evidence) -> list[Evidence]:
        """The same measurements, on the splits that all of them have."""
        shared = np.all([side.tested.splits for side in sides], axis=0)
        return [
            side
            if np.array_equal(side.tested.splits, shared)
            else self.measure(side.name, side.metric, shared)
            for side in sides
        ]

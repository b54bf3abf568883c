"""The way in: a record with the rule of its design."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from .._validation import Array
from ..evaluation._design import Design
from ..evaluation._record import Record
from ..evaluation._splits import Splits
from ..evaluation._view import renumbered, row_views, without_copies
from ..metrics._kernels import Metric, SmoothKernel
from ._class_shares import ClassShares, doubt_of_shares
from ._evidence import Contrast, Evidence
from ._fitted_rules import OneTestSet
from ._resampled_rules import Bootstraps, HoldOuts, KFold, LeaveOneOut
from ._rules import Disjoint, Rule
from ._spread import Spread, added
from ._time_rules import Forward, OneTrainingSet

_RULES: dict[str, type[Rule]] = {
    "hold_out": HoldOuts,
    "k_fold": KFold,
    "bootstrap": Bootstraps,
    "leave_one_out": LeaveOneOut,
    "forward": Forward,
    "rolling": Forward,
    "one_training_set": OneTrainingSet,
    "single_split": OneTestSet,
    "fitted": OneTestSet,
    "disjoint": Disjoint,
    "other": Rule,
}
# A subgroup with fewer rows than this in a test set is scored on all its predictions together.
_FEW_ROWS = 30
_TILT_WORTH_A_WORD = 0.05


def rule_for(design: Design, splits: Splits) -> Rule:
    return _RULES[design.kind](design, splits)


@dataclass(frozen=True, eq=False)
class Inquiry:
    """Measures the models of a record, or of some of its rows, as its design requires."""

    #: As it was given, and as it is measured: without copies, and perhaps of some rows only.
    given: Record
    record: Record
    rule: Rule
    #: Each row's independent unit; None if it is its own.
    units: Array | None
    #: The inquiry into all the rows, if this is into a subgroup.
    whole: "Inquiry | None" = None
    _shares: dict[str, ClassShares] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, given: Record) -> "Inquiry":
        record = without_copies(given)
        rule = rule_for(record.design, record.splits)
        return cls(given, record, rule, rule.units(record.target.groups))

    def within(self, parts: list[Array]) -> Iterator["Inquiry"]:
        """An inquiry into each of some sets of rows, which do not overlap."""
        for view in row_views(self.record, parts):
            yield replace(self, record=view, units=renumbered(self.units, view.rows), whole=self)

    def obstacle(self, *names: str) -> str | None:
        """Why these models can have no interval and no test, if so."""
        if self.rule.obstacle is None and any(self.record.models[name].frozen for name in names):
            return (
                "a part of the model was fitted beforehand, perhaps on the rows that test it. For "
                "a fitted model pass cv='prefit' and new rows; if the part never saw these rows, "
                "pass trust_frozen=True."
            )
        return self.rule.obstacle

    def can_score(self, metric: Metric) -> bool:
        return metric.kernel.poolable or not self.record.design.one_row_tests

    def pools(self, metric: Metric) -> bool:
        """Whether the predictions of all splits are scored as one test set."""
        kernel = metric.kernel
        if self.rule.is_one_test_set or not kernel.poolable:
            return False
        if self.record.design.one_row_tests or kernel.needs_all_rows:
            return True
        if self.whole is None:
            return False
        return isinstance(kernel, SmoothKernel) or self.record.splits.test.sizes.min() < _FEW_ROWS

    def measure(self, name: str, metric: Metric, splits: Array | None = None) -> Evidence:
        """On all the model's splits, or on those of them that are in ``splits``."""
        chosen = (self.whole or self).record.usable(name)
        if chosen.any():
            metric.method_among(self.record.responses(name, "test"), name)
        if not self.can_score(metric):
            chosen = np.zeros_like(chosen)
        if splits is not None:
            chosen = chosen & splits
        return Evidence(self.record, name, metric, chosen, self.pools(metric), self.units)

    def paired(self, *sides: Evidence) -> list[Evidence]:
        """The same measurements, on the splits that all of them have. Runs are not paired."""
        if self.rule.is_one_test_set:
            return list(sides)
        shared = np.all([side.tested.splits for side in sides], axis=0)
        return [
            side if np.array_equal(side.tested.splits, shared) else replace(side, splits=shared)
            for side in sides
        ]

    @cached_property
    def hides_class_shares(self) -> bool:
        if self.whole is not None:
            return self.whole.hides_class_shares
        target = self.record.target
        return target.classes is not None and self.rule.hides_class_shares(target.y)

    def class_shares(self, name: str) -> ClassShares:
        if name not in self._shares:
            doubt = doubt_of_shares(self.given)
            self._shares[name] = ClassShares(self.record, name, doubt)
        return self._shares[name]

    def _follows_class_shares(self, evidence: Evidence) -> bool:
        return evidence.metric.scores_labels and self.hides_class_shares

    def is_tilted(self, evidence: Evidence) -> bool:
        """Whether the splits make the model do much worse than guessing."""
        if not self._follows_class_shares(evidence):
            return False
        return self.class_shares(evidence.name).tilt > _TILT_WORTH_A_WORD

    def cannot_see_class_shares(self, evidence: Evidence) -> bool:
        if not (evidence.metric.kernel.follows_one_class and self._follows_class_shares(evidence)):
            return False
        return not (self.whole or self).class_shares(evidence.name).are_visible

    def variance_of_class_shares(self, contrast: Contrast) -> float:
        """What they add to the rule's variance, unseen by the splits."""
        if not self._follows_class_shares(contrast.first):
            return 0.0
        shifts = [self.class_shares(side.name).shift_of(side) for side in contrast.sides]
        tilts = [self.class_shares(side.name).tilt_of(side) for side in contrast.sides]
        return (shifts[0] - sum(shifts[1:])) ** 2 + max(tilts) ** 2

    def spread(self, contrast: Contrast) -> Spread | None:
        """The standard error of a score or a difference."""
        spread = self.rule.spread(contrast)
        if spread is None or not (unseen := self.variance_of_class_shares(contrast)):
            return spread
        return added(spread, Spread(unseen, self.given.splits.n_rows - 1))

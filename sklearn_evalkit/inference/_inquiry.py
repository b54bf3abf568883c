"""The way in: a record with the rule of its design."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from .._validation import Array
from ..evaluation import Design, Record, Splits, renumbered, row_views, without_copies
from ..metrics import Metric, SmoothKernel, divide
from ._class_shares import ClassShares, doubt_of_shares
from ._evidence import Contrast, Evidence
from ._fitted_rules import OneTestSet
from ._resampled_rules import Bootstraps, HoldOuts, KFold, LeaveOneOut
from ._rules import Disjoint, Rule
from ._spread import Spread, added, widest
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


def _doubles(record: Record, name: str, metric: Metric) -> bool:
    """Whether the value changes by half when each row of a test set is there twice."""
    split, responses = int(record.usable(name).argmax()), record.responses(name, "test")
    method, test = metric.method_among(responses, name), record.splits.test
    places = np.arange(len(test.values))[test.span(split)]
    once, twice = (
        metric.kernel.measure(
            record.batch(test.values[each], method, responses[method][each])
        ).values[0]
        for each in (places, np.tile(places, 2))
    )
    return bool(abs(twice) > 1.5 * abs(once))


@dataclass(frozen=True, eq=False)
class Inquiry:
    """Measures the models of a record, or of some of its rows, as its design requires."""

    #: As it was given, and as it is measured: without copies, and perhaps of some rows only.
    given: Record
    record: Record
    rule: Rule
    #: Each row's independent unit; None if it is its own.
    units: Array | None
    #: Each row's stretch of time, if the splits run forward.
    stretches: Array | None
    #: The inquiry into all the rows, if this is into a subgroup.
    whole: "Inquiry | None" = None
    _shares: dict[str, ClassShares] = field(default_factory=dict, init=False)
    _totals: dict[str, bool] = field(default_factory=dict, init=False)
    _contrasts: dict[tuple[str, ...], Contrast] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, given: Record) -> "Inquiry":
        record = without_copies(given)
        rule = rule_for(record.design, record.splits)
        return cls(given, record, rule, record.target.groups, rule.stretches())

    def within(self, parts: list[Array]) -> Iterator["Inquiry"]:
        """An inquiry into each of some sets of rows, which do not overlap."""
        for view in row_views(self.record, parts):
            stretches = renumbered(self.stretches, view.rows)
            yield Inquiry(self.given, view, self.rule, view.target.groups, stretches, self)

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
        if isinstance(kernel, SmoothKernel):
            return True
        return self.record.splits.test.sizes.min() < _FEW_ROWS and not self.is_a_total(metric)

    def is_a_total(self, metric: Metric) -> bool:
        """Whether a user's metric grows with the number of rows, as a sum of profits does."""
        if self.whole is not None:
            return self.whole.is_a_total(metric)
        if metric.name not in self._totals:
            names = self.record.fitted_names if metric.kernel.is_slow else []
            self._totals[metric.name] = any(_doubles(self.record, name, metric) for name in names)
        return self._totals[metric.name]

    def measure(self, name: str, metric: Metric, splits: Array | None = None) -> Evidence:
        """On all the model's splits, or on those of them that are in ``splits``."""
        chosen = (self.whole or self).record.usable(name)
        if chosen.any():
            metric.method_among(self.record.responses(name, "test"), name)
        if not self.can_score(metric):
            chosen = np.zeros_like(chosen)
        if splits is not None:
            chosen = chosen & splits
        pooled, units, is_part = self.pools(metric), self.units, self.whole is not None
        # Pooled resamples have no series of scores, so they keep neighbours in time together.
        if pooled and self.stretches is not None and not isinstance(metric.kernel, SmoothKernel):
            units = self.stretches
        if is_part:
            metric = replace(metric, kernel=metric.kernel.for_subgroups())
        return Evidence(self.record, name, metric, chosen, pooled, units, skips_undefined=is_part)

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
        return (self.whole or self).class_shares(evidence.name).tilt > _TILT_WORTH_A_WORD

    def cannot_see_class_shares(self, evidence: Evidence) -> bool:
        if not (evidence.metric.kernel.follows_one_class and self._follows_class_shares(evidence)):
            return False
        return not (self.whole or self).class_shares(evidence.name).are_visible

    def variance_of_class_shares(self, contrast: Contrast) -> float:
        """What they add to the rule's variance, unseen by the splits."""
        if not self._follows_class_shares(contrast.first):
            return 0.0
        shifts = [self.class_shares(side.name).shift_of(side) for side in contrast.sides]
        whole = self.whole or self
        tilts = [
            self.class_shares(side.name).tilt_of(side) if whole.class_shares(side.name).tilt else 0
            for side in contrast.sides
        ]
        return (shifts[0] - sum(shifts[1:])) ** 2 + max(tilts) ** 2

    def _of_all_rows(self, contrast: Contrast) -> Contrast:
        """The same contrast as a subgroup's, measured once for all the subgroups."""
        metric, names = contrast.first.metric, [side.name for side in contrast.sides]
        if (metric.name, *names) not in self._contrasts:
            sides = self.paired(*(self.measure(name, metric) for name in names))
            self._contrasts[metric.name, *names] = Contrast(*sides)
        return self._contrasts[metric.name, *names]

    def borrows_variance(self, evidence: Evidence) -> bool:
        """A user's metric has no counts that would keep a few like rows from looking certain."""
        is_own = evidence.metric.kernel.is_slow
        return self.whole is not None and is_own and evidence.tested.n_units < _FEW_ROWS

    def spread_of_design(self, contrast: Contrast) -> Spread | None:
        """The rule's spread. A subgroup borrows from all the rows what it is too small to show."""
        spread, own, evidence = self.rule.spread(contrast), contrast.variances, contrast.first
        if self.whole is None or spread is None or own is None:
            return spread
        is_few = self.borrows_variance(evidence)
        is_period = self.rule.is_in_time and evidence.has_split_scores
        if not (is_few or is_period):
            return spread
        of_all = self.whole._of_all_rows(contrast)
        usual, usual_spread = of_all.variances, self.rule.spread(of_all)
        if usual is None or usual_spread is None:
            return None
        if is_few and not self.is_a_total(evidence.metric):
            growth = of_all.first.tested.n_units / evidence.tested.n_units
            spread = widest(spread, usual_spread.times(growth))
        if is_period:  # its neighbouring rows are as alike as any
            inflation = divide(own.once.variance, usual.once.variance)
            spread = widest(spread, usual_spread.times(inflation))
        return spread

    def spread(self, contrast: Contrast) -> Spread | None:
        """The standard error of a score or a difference."""
        spread = self.spread_of_design(contrast)
        if spread is None or not (unseen := self.variance_of_class_shares(contrast)):
            return spread
        return added(spread, Spread(unseen, self.given.splits.n_rows - 1))

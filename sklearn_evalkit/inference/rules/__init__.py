"""Arrays in, variance out: what each design implies. A rule sees no record and no kernel."""

from ..._validation import Array
from ...evaluation import Design, Splits
from ._base import Disjoint, Parts as Parts, Rule as Rule
from ._fitted import OneTestSet, WithinGroup
from ._resampled import Bootstraps, HoldOuts, KFold, LeaveOneOut
from ._time import Forward, OneTestSetInTime, OneTrainingSet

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
    "items": OneTestSet,
    "disjoint": Disjoint,
    "other": Rule,
}


def rule_for(design: Design, splits: Splits, periods: Array | None = None) -> Rule:
    rule = _RULES[design.kind]
    if periods is not None and not rule.is_in_time:
        rule = OneTestSetInTime if rule.is_one_test_set else Forward
    return rule(design, splits, periods)


def rule_within_a_group(rule: Rule) -> Rule:
    return rule if rule.is_one_test_set else WithinGroup(rule.design, rule.splits)

"""Arrays in, variance out: what each design implies. A rule sees no record and no kernel."""

from ...evaluation import Design, Splits
from ._base import Disjoint, Parts as Parts, Rule as Rule
from ._fitted import OneTestSet
from ._resampled import Bootstraps, HoldOuts, KFold, LeaveOneOut
from ._time import Forward, OneTrainingSet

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


def rule_for(design: Design, splits: Splits) -> Rule:
    return _RULES[design.kind](design, splits)

"""Arrays in, variance out: what each design implies. It sees no record and no kernel."""

from ..._validation import Array
from ...evaluation import Design, Splits
from ._base import Components as Components, VarianceEstimator as VarianceEstimator
from ._fitted import OneTestSet, WithinGroup as WithinGroup
from ._resampled import Bootstraps, HoldOuts, KFold
from ._time import Forward, OneTestSetInTime, OneTrainingSet
from ._variance import Variance as Variance, added as added, widest as widest

_BY_DESIGN: dict[str, type[VarianceEstimator]] = {
    "hold_out": HoldOuts,
    "k_fold": KFold,
    "bootstrap": Bootstraps,
    "leave_one_out": HoldOuts,
    "forward": Forward,
    "rolling": Forward,
    "one_training_set": OneTrainingSet,
    "single_split": OneTestSet,
    "fitted": OneTestSet,
    "items": OneTestSet,
    "disjoint": VarianceEstimator,
    "other": VarianceEstimator,
}


def variance_estimator_for(
    design: Design, splits: Splits, periods: Array | None = None
) -> VarianceEstimator:
    kind = _BY_DESIGN[design.kind]
    if periods is not None and not kind.is_in_time:
        kind = OneTestSetInTime if kind.is_one_test_set else Forward
    return kind(design, splits, periods)

"""Metrics, scorers and cost-sensitive decisions."""

from ._classification import average_confusion_matrices, expected_cost
from ._curves import (
    break_even_point_score,
    cost_curve,
    cost_curve_area,
    envelope_area as envelope_area,
    numbers_of_any_shape as numbers_of_any_shape,
    probability_cost,
    roc_convex_hull,
)
from ._decisions import (
    net_benefit_score,
    precision_at_top_score,
    recall_at_top_score,
    sensitivity_at_specificity_score,
    specificity_at_sensitivity_score,
)
from ._dominance import curve_dominance
from ._hull import hull_of_levels as hull_of_levels
from ._kernels._base import (
    Batch as Batch,
    Cells as Cells,
    Kernel as Kernel,
    Measured as Measured,
    SmoothKernel as SmoothKernel,
    count_cells as count_cells,
)
from ._kernels._calibration import (
    STATISTICS as STATISTICS,
    CalibrationStatistics as CalibrationStatistics,
    ReliabilityCurve as ReliabilityCurve,
    claims_of as claims_of,
    probability_grid as probability_grid,
)
from ._kernels._calibration_line import SUREST as SUREST, CalibrationLine as CalibrationLine
from ._kernels._curve_of_decisions import (
    HeldOutCostCurve as HeldOutCostCurve,
    NetBenefitCurve as NetBenefitCurve,
)
from ._kernels._curve_of_roc import CostEnvelope as CostEnvelope, RocCurve as RocCurve
from ._kernels._items import MeanKernel as MeanKernel
from ._kernels._losses import (
    LossKernel as LossKernel,
    absolute_error as absolute_error,
    squared_error as squared_error,
)
from ._kernels._metric import (
    Metric as Metric,
    Scoring as Scoring,
    name_of as name_of,
    named_scorings as named_scorings,
    several_scorings as several_scorings,
)
from ._kernels._probes import reads_only_extremes as reads_only_extremes
from ._kernels._ranking import scores_of as scores_of
from ._kernels._replay import NO_CLASS as NO_CLASS
from ._kernels._sweep import (
    share_flagged as share_flagged,
    values_at_thresholds as values_at_thresholds,
)
from ._levels import (
    Levels as Levels,
    break_even_point as break_even_point,
    divide as divide,
    tally_levels as tally_levels,
)
from ._minimum_cost import MinimumCostClassifier
from ._ordering import (
    evenly_spaced as evenly_spaced,
    order_of as order_of,
    search as search,
)
from ._risk import (
    brier_losses as brier_losses,
    brier_scale as brier_scale,
    empirical_risk,
    log_losses as log_losses,
    log_probabilities as log_probabilities,
    pointwise_loss,
    structural_risk,
)
from ._scorers import (
    get_scorer,
    make_cost_scorer,
    priced_on as priced_on,
    register_our_scorers as register_our_scorers,
    register_scorer,
)
from ._traces import (
    ThresholdTrace as ThresholdTrace,
    cost_lines as cost_lines,
    cost_ratio_at as cost_ratio_at,
    least_cost as least_cost,
    prevalence_of as prevalence_of,
    segment_at as segment_at,
    threshold_trace as threshold_trace,
)

__all__ = [
    "MinimumCostClassifier",
    "average_confusion_matrices",
    "break_even_point_score",
    "cost_curve",
    "cost_curve_area",
    "curve_dominance",
    "empirical_risk",
    "expected_cost",
    "get_scorer",
    "make_cost_scorer",
    "net_benefit_score",
    "pointwise_loss",
    "precision_at_top_score",
    "probability_cost",
    "recall_at_top_score",
    "register_scorer",
    "roc_convex_hull",
    "sensitivity_at_specificity_score",
    "specificity_at_sensitivity_score",
    "structural_risk",
]

"""Metrics, scorers and cost-sensitive decisions."""

from ._classification import average_confusion_matrices, expected_cost
from ._curves import (
    break_even_point_score,
    cost_curve,
    cost_curve_area,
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
from ._minimum_cost import MinimumCostClassifier
from ._risk import empirical_risk, pointwise_loss, structural_risk
from ._scorers import get_scorer, make_cost_scorer, register_scorer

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

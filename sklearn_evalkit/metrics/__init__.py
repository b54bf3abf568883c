"""Metrics, scorers and cost-sensitive decisions."""

from ._classification import average_confusion_matrices, expected_cost
from ._curves import (
    break_even_point_score,
    cost_curve,
    cost_curve_area,
    probability_cost,
    roc_convex_hull,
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
    "pointwise_loss",
    "probability_cost",
    "register_scorer",
    "roc_convex_hull",
    "structural_risk",
]

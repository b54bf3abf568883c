"""Displays. They draw what the other layers compute, and import matplotlib only to draw."""

from ._bias_variance import BiasVarianceDisplay
from ._comparison import ComparisonDisplay
from ._cost_curve import CostCurve, CostCurveDisplay
from ._critical_difference import CriticalDifferenceDisplay
from ._threshold import ThresholdDisplay

__all__ = [
    "BiasVarianceDisplay",
    "ComparisonDisplay",
    "CostCurve",
    "CostCurveDisplay",
    "CriticalDifferenceDisplay",
    "ThresholdDisplay",
]

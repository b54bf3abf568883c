"""Displays. They draw what the other layers compute, and import matplotlib only to draw."""

from ._bias_variance import BiasVarianceDisplay
from ._canvas import (
    MOST_BANDS as MOST_BANDS,
    Look as Look,
    model_style as model_style,
    own_look as own_look,
)
from ._comparison import ComparisonDisplay
from ._confusion import ConfusionDisplay
from ._cost_curve import CostCurve, CostCurveDisplay
from ._critical_difference import CriticalDifferenceDisplay
from ._decision_curve import DecisionCurveDisplay
from ._importance import ImportanceDisplay
from ._learning import LearningDisplay
from ._race import RaceDisplay
from ._reliability import ReliabilityDisplay
from ._residual import ResidualDisplay
from ._roc import RocDisplay
from ._score import ScoreDisplay
from ._threshold import ThresholdDisplay

__all__ = [
    "BiasVarianceDisplay",
    "ComparisonDisplay",
    "ConfusionDisplay",
    "CostCurve",
    "CostCurveDisplay",
    "CriticalDifferenceDisplay",
    "DecisionCurveDisplay",
    "ImportanceDisplay",
    "LearningDisplay",
    "RaceDisplay",
    "ReliabilityDisplay",
    "ResidualDisplay",
    "RocDisplay",
    "ScoreDisplay",
    "ThresholdDisplay",
]

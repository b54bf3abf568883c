"""Weighted metrics that score many splits or resamples at once."""

from ._base import FLOOR, ONE_CLASS_FLOOR, Batch, Cells, Kernel, SmoothKernel, count_cells
from ._confusion import ConfusionKernel
from ._losses import LossKernel
from ._metric import Metric, Scoring, several_scorings
from ._ranking import CostAreaKernel, RocAucKernel, scores_of

__all__ = [
    "FLOOR",
    "ONE_CLASS_FLOOR",
    "Batch",
    "Cells",
    "ConfusionKernel",
    "CostAreaKernel",
    "Kernel",
    "LossKernel",
    "Metric",
    "RocAucKernel",
    "Scoring",
    "SmoothKernel",
    "count_cells",
    "scores_of",
    "several_scorings",
]

"""Weighted metrics that score many splits or resamples at once."""

from ._base import Batch, Cells, Kernel, Measured, SmoothKernel, count_cells
from ._confusion import ConfusionKernel
from ._losses import LossKernel
from ._metric import Metric, Scoring, several_scorings
from ._probes import reads_only_extremes as reads_only_extremes
from ._ranking import CostAreaKernel, RocAucKernel, scores_of

__all__ = [
    "Batch",
    "Cells",
    "ConfusionKernel",
    "CostAreaKernel",
    "Kernel",
    "LossKernel",
    "Measured",
    "Metric",
    "RocAucKernel",
    "Scoring",
    "SmoothKernel",
    "count_cells",
    "scores_of",
    "several_scorings",
]

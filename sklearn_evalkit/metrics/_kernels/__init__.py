"""Weighted metrics that score many splits or resamples at once."""

from ._base import Batch as Batch, SmoothKernel as SmoothKernel
from ._metric import Scoring as Scoring

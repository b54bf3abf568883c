"""Fit once, and keep the out-of-sample predictions."""

from ._evaluate import evaluate
from ._evaluation import Evaluation

__all__ = ["Evaluation", "evaluate"]

"""Fit once, and keep the out-of-sample predictions."""

from ._derived import one_vs_rest as one_vs_rest
from ._evaluate import evaluate
from ._evaluation import Evaluation

__all__ = ["Evaluation", "evaluate"]

"""Questions asked of an Evaluation, and the Table that answers them."""

from ._bias_variance import bias_variance
from ._candidates import compare_candidates
from ._compare import compare
from ._costs import compare_costs
from ._point632 import point632
from ._rank import rank_models
from ._select_best import select_best
from ._summarize import summarize
from ._table import Table

__all__ = [
    "Table",
    "bias_variance",
    "compare",
    "compare_candidates",
    "compare_costs",
    "point632",
    "rank_models",
    "select_best",
    "summarize",
]

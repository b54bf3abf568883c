"""Questions asked of an Evaluation, and the Table that answers them."""

from ._bias_variance import bias_variance
from ._calibration import calibration
from ._candidates import compare_candidates
from ._classes import summarize_classes
from ._compare import compare
from ._costs import compare_costs
from ._hard_rows import hard_rows
from ._learning import learning_gain
from ._point632 import point632
from ._rank import rank_models
from ._select_best import select_best
from ._subgroups import compare_subgroups
from ._summarize import summarize
from ._table import Table

__all__ = [
    "Table",
    "bias_variance",
    "calibration",
    "compare",
    "compare_candidates",
    "compare_costs",
    "compare_subgroups",
    "hard_rows",
    "learning_gain",
    "point632",
    "rank_models",
    "select_best",
    "summarize",
    "summarize_classes",
]

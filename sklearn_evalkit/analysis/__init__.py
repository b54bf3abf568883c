"""Questions asked of an Evaluation, and the Table that answers them."""

from .._sentences import Note
from ._bias_variance import (
    bias_variance,
    check_request as check_request,
    choose_loss as choose_loss,
    sets_needed as sets_needed,
)
from ._calibration import calibration
from ._candidates import compare_candidates
from ._claims import metric_of as metric_of
from ._classes import summarize_classes
from ._compare import compare
from ._conditions import undoing as undoing
from ._confusions import Confusion as Confusion, confusions as confusions, one_pass as one_pass
from ._costs import (
    compare_costs,
    ratio_grid as ratio_grid,
    share_of_positives as share_of_positives,
)
from ._curves import (
    Curve as Curve,
    decision_curves as decision_curves,
    reliability_curves as reliability_curves,
    roc_curves as roc_curves,
)
from ._gate import gate
from ._hard_rows import consensus as consensus, hard_rows
from ._importance import feature_importance
from ._leaderboard import against_the_leader as against_the_leader, leaderboard
from ._learning import learning_gain
from ._markup import latex_text as latex_text
from ._point632 import point632
from ._profiles import (
    cost_difference as cost_difference,
    cost_profiles as cost_profiles,
    mean_precision_recall as mean_precision_recall,
    pooled_thresholds as pooled_thresholds,
    precision_by_chance as precision_by_chance,
)
from ._rank import (
    RankTable as RankTable,
    group_letter as group_letter,
    rank_caption as rank_caption,
    rank_models,
)
from ._residuals import Residuals as Residuals, residuals as residuals
from ._rows_needed import rounded_up as rounded_up, rows_needed
from ._score_interval import score_interval
from ._select_best import select_best
from ._subgroups import compare_subgroups
from ._summarize import default_scorings as default_scorings, summarize
from ._table import Table, subgroup_text as subgroup_text
from ._threshold import choose_threshold
from ._weak_segments import weak_segments

__all__ = [
    "Note",
    "Table",
    "bias_variance",
    "calibration",
    "choose_threshold",
    "compare",
    "compare_candidates",
    "compare_costs",
    "compare_subgroups",
    "feature_importance",
    "gate",
    "hard_rows",
    "leaderboard",
    "learning_gain",
    "point632",
    "rank_models",
    "rows_needed",
    "score_interval",
    "select_best",
    "summarize",
    "summarize_classes",
    "weak_segments",
]

"""Model evaluation for scikit-learn: fit once, ask everything, trust the answer."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._help import for_help as _for_help
from .metrics import *
from .metrics import register_our_scorers as _register_our_scorers
from .model_selection import *

# The scorer names must exist on import. These layers load when a name of theirs is first used.
_LATER_LAYERS = ("stats", "evaluation", "analysis", "plotting", "reporting")

if TYPE_CHECKING:
    from .analysis import *
    from .evaluation import *
    from .plotting import *
    from .reporting import *
    from .stats import *
else:

    def __getattr__(name: str) -> object:
        if name in _LATER_LAYERS:
            return import_module(f".{name}", __name__)
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        layers = (import_module(f".{layer}", __name__) for layer in _LATER_LAYERS)
        home = next(layer for layer in layers if name in layer.__all__)
        return globals().setdefault(name, _for_help(getattr(home, name)))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__version__ = "0.4.0"

__all__ = [
    "BiasVarianceDisplay",
    "Bootstrap",
    "ComparisonDisplay",
    "ConfusionDisplay",
    "CostCurve",
    "CostCurveDisplay",
    "CriticalDifferenceDisplay",
    "DecisionCurveDisplay",
    "DisjointHoldOut",
    "EarlyStopping",
    "Evaluation",
    "GroupBootstrap",
    "ImportanceDisplay",
    "LearningDisplay",
    "MinimumCostClassifier",
    "Note",
    "RaceDisplay",
    "RaceSearchCV",
    "ReliabilityDisplay",
    "RepeatedStratifiedHoldOut",
    "Report",
    "ResidualDisplay",
    "RocDisplay",
    "RollingOrigin",
    "ScoreDisplay",
    "Table",
    "ThresholdDisplay",
    "average_confusion_matrices",
    "bayesian_correlated_ttest",
    "bayesian_signed_rank_test",
    "bias_variance",
    "binomial_test",
    "break_even_point_score",
    "calibration",
    "choose_threshold",
    "cochran_q_test",
    "compare",
    "compare_candidates",
    "compare_costs",
    "compare_subgroups",
    "cost_curve",
    "cost_curve_area",
    "cost_curve_band",
    "curve_dominance",
    "delong_test",
    "empirical_risk",
    "evaluate",
    "expected_cost",
    "feature_importance",
    "friedman_test",
    "ftest_5x2cv",
    "gate",
    "get_scorer",
    "hard_rows",
    "leaderboard",
    "learning_gain",
    "make_cost_scorer",
    "mcnemar_test",
    "net_benefit_score",
    "point632",
    "pointwise_loss",
    "posthoc_test",
    "precision_at_top_score",
    "probability_cost",
    "rank_models",
    "recall_at_top_score",
    "register_scorer",
    "report",
    "resampled_ttest",
    "roc_convex_hull",
    "rows_needed",
    "score_interval",
    "select_best",
    "sensitivity_at_specificity_score",
    "simplest_near_best",
    "specificity_at_sensitivity_score",
    "structural_risk",
    "summarize",
    "summarize_classes",
    "ttest_5x2cv",
    "weak_segments",
]

_register_our_scorers()
for _name in globals().keys() & __all__:
    _for_help(globals()[_name])

"""Model evaluation for scikit-learn: fit once, ask everything, trust the answer."""

from importlib import import_module
from typing import TYPE_CHECKING

from .metrics import (
    MinimumCostClassifier,
    average_confusion_matrices,
    break_even_point_score,
    cost_curve,
    cost_curve_area,
    curve_dominance,
    empirical_risk,
    expected_cost,
    get_scorer,
    make_cost_scorer,
    net_benefit_score,
    pointwise_loss,
    precision_at_top_score,
    probability_cost,
    recall_at_top_score,
    register_our_scorers as _register_our_scorers,
    register_scorer,
    roc_convex_hull,
    sensitivity_at_specificity_score,
    specificity_at_sensitivity_score,
    structural_risk,
)
from .model_selection import Bootstrap, DisjointHoldOut, GroupBootstrap, RepeatedStratifiedHoldOut

# The scorer names must exist on import. These layers load when a name of theirs is first used.
_LATER_LAYERS = ("stats", "evaluation", "analysis", "plotting", "reporting")

if TYPE_CHECKING:
    from .analysis import (
        Table,
        bias_variance,
        calibration,
        compare,
        compare_candidates,
        compare_costs,
        compare_subgroups,
        hard_rows,
        learning_gain,
        point632,
        rank_models,
        score_interval,
        select_best,
        summarize,
        summarize_classes,
    )
    from .evaluation import Evaluation, evaluate
    from .plotting import (
        BiasVarianceDisplay,
        ComparisonDisplay,
        ConfusionDisplay,
        CostCurve,
        CostCurveDisplay,
        CriticalDifferenceDisplay,
        DecisionCurveDisplay,
        LearningDisplay,
        ReliabilityDisplay,
        ResidualDisplay,
        RocDisplay,
        ScoreDisplay,
        ThresholdDisplay,
    )
    from .reporting import Report, report
    from .stats import (
        bayesian_correlated_ttest,
        bayesian_signed_rank_test,
        binomial_test,
        cochran_q_test,
        cost_curve_band,
        delong_test,
        friedman_test,
        ftest_5x2cv,
        mcnemar_test,
        posthoc_test,
        resampled_ttest,
        ttest_5x2cv,
    )
else:

    def __getattr__(name: str) -> object:
        if name in _LATER_LAYERS:
            return import_module(f".{name}", __name__)
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        layers = (import_module(f".{layer}", __name__) for layer in _LATER_LAYERS)
        home = next(layer for layer in layers if name in layer.__all__)
        return globals().setdefault(name, getattr(home, name))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__version__ = "0.1.0"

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
    "Evaluation",
    "GroupBootstrap",
    "LearningDisplay",
    "MinimumCostClassifier",
    "ReliabilityDisplay",
    "RepeatedStratifiedHoldOut",
    "Report",
    "ResidualDisplay",
    "RocDisplay",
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
    "friedman_test",
    "ftest_5x2cv",
    "get_scorer",
    "hard_rows",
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
    "score_interval",
    "select_best",
    "sensitivity_at_specificity_score",
    "specificity_at_sensitivity_score",
    "structural_risk",
    "summarize",
    "summarize_classes",
    "ttest_5x2cv",
]

_register_our_scorers()

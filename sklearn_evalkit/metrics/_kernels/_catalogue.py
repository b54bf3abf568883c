"""Which kernel computes which metric."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn import metrics as sk

from ..._sklearn import ScorerParts
from ..._validation import Array, check_costs
from .. import _score_functions as ours
from .._classification import expected_cost
from .._curves import break_even_point_score, cost_curve_area
from .._risk import brier_losses, brier_scale
from . import _confusion as confusion
from . import _losses as losses
from . import _ranking as ranking
from ._base import Kernel
from ._confusion import ConfusionKernel, Proportion
from ._losses import LossKernel

_RATIOS = {
    sk.precision_score: confusion.precision,
    sk.recall_score: confusion.recall,
    sk.jaccard_score: confusion.jaccard,
}
_F_SCORES = (sk.f1_score, sk.fbeta_score, ours.f_beta)
_RANKINGS: dict[Callable[..., Any], Callable[[int], Kernel]] = {
    sk.roc_auc_score: ranking.RocAucKernel,
    sk.average_precision_score: ranking.AveragePrecisionKernel,
    cost_curve_area: ranking.CostAreaKernel,
    break_even_point_score: ranking.BreakEvenKernel,
    ours.break_even: ranking.BreakEvenKernel,
}
_SQUARED = (losses.squared_error, losses.squared_error_by_chance)
_REGRESSION: dict[Callable[..., Any], Kernel] = {
    sk.mean_squared_error: LossKernel(*_SQUARED),
    sk.root_mean_squared_error: LossKernel(*_SQUARED, root=True),
    sk.mean_absolute_error: LossKernel(losses.absolute_error, losses.absolute_error_by_chance),
}

#: Metrics that make no sense for a regression.
OF_CLASSES = {
    *_RATIOS,
    *_F_SCORES,
    sk.accuracy_score,
    sk.balanced_accuracy_score,
    sk.matthews_corrcoef,
    sk.cohen_kappa_score,
    sk.zero_one_loss,
    expected_cost,
    ours.error_rate,
    ours.specificity,
    ours.false_positive_rate,
    ours.mean_cost,
}
#: Metrics with a ``pos_label`` whose value is the same for either class.
SYMMETRIC = {sk.brier_score_loss, cost_curve_area, getattr(sk, "d2_brier_score", None)}

_RANGES = {
    (0.0, 1.0): "average_precision_score balanced_accuracy_score completeness_score f1_score "
    "fbeta_score fowlkes_mallows_score homogeneity_score jaccard_score precision_score "
    "normalized_mutual_info_score rand_score recall_score roc_auc_score top_k_accuracy_score "
    "v_measure_score",
    (-1.0, 1.0): "adjusted_mutual_info_score adjusted_rand_score cohen_kappa_score",
    (-np.inf, 1.0): "d2_absolute_error_score d2_brier_score d2_log_loss_score d2_pinball_score "
    "d2_tweedie_score explained_variance_score r2_score",
    (0.0, np.inf): "log_loss max_error mean_absolute_error mean_absolute_percentage_error "
    "mean_gamma_deviance mean_pinball_loss mean_poisson_deviance mean_squared_error "
    "mean_squared_log_error median_absolute_error mutual_info_score negative_likelihood_ratio "
    "positive_likelihood_ratio root_mean_squared_error root_mean_squared_log_error",
}


def range_of(parts: ScorerParts) -> tuple[float, float]:
    """The values that a replayed metric can take, where we know them."""
    if getattr(parts.metric, "__module__", "").startswith("sklearn.") and not parts.kwargs.get(
        "adjusted"
    ):
        for bounds, names in _RANGES.items():
            if parts.metric.__name__ in names.split():
                return bounds
    return -np.inf, np.inf


def fast_kernel(
    parts: ScorerParts, y: Array, classes: Array | None, positive: int
) -> Kernel | None:
    """The kernel for an unbound scorer; None if its metric or any option is new to us."""
    metric, options = parts.metric, parts.kwargs
    if classes is None:
        if options:
            return None
        return (
            losses.R2Kernel(float(y.mean())) if metric is sk.r2_score else _REGRESSION.get(metric)
        )
    if parts.methods == ("predict",):
        return _of_labels(metric, options, classes, positive)
    k = len(classes)
    if metric in _RANKINGS and k == 2 and set(options) <= {"multi_class", "average"}:
        return _RANKINGS[metric](positive)
    if options or parts.methods != ("predict_proba",):
        return None
    if metric is sk.log_loss:
        return LossKernel(losses.log_loss, losses.class_by_class(losses.log_loss))
    if metric is sk.brier_score_loss:
        worst = 2 * brier_scale(k)
        return LossKernel(brier_losses, losses.class_by_class(brier_losses), (0.0, worst))
    return None


def _of_labels(
    metric: Callable[..., Any], options: dict[str, Any], classes: Array, positive: int
) -> Kernel | None:
    k = len(classes)
    if metric is ours.mean_cost:
        return _cost_kernel(check_costs(options["costs"], None).among(classes))
    if metric is expected_cost:
        costs = check_costs(options.get("cost_matrix"), options.get("labels"))
        return _cost_kernel(costs.among(classes))
    if (metric in _RATIOS or metric in _F_SCORES) and set(options) <= {
        "average",
        "beta",
        "zero_division",
    }:
        if options.get("zero_division", 0) not in (0, "warn"):
            return None
        return _ratio_kernel(metric, options, k, positive)
    if options:
        return None
    if metric is sk.accuracy_score:
        return _proportion_kernel(k, confusion.recall, None)
    if metric in (ours.error_rate, sk.zero_one_loss):
        return _proportion_kernel(k, confusion.miss_rate, None)
    if metric in (ours.specificity, ours.false_positive_rate):
        ratio = confusion.recall if metric is ours.specificity else confusion.miss_rate
        return _proportion_kernel(k, ratio, 1 - positive, np.nan, follows_one_class=True)
    if metric is sk.balanced_accuracy_score:
        return ConfusionKernel(k, confusion.averaged(confusion.recall, "present"))
    if metric is sk.matthews_corrcoef:
        return ConfusionKernel(k, confusion.matthews, bounds=(-1.0, 1.0))
    return None


def _cost_kernel(matrix: Array) -> Kernel:
    def cost(y: Array, predicted: Array) -> Array:
        costs: Array = matrix[y, predicted]
        return costs

    return LossKernel(cost, losses.class_by_class(cost), (matrix.min(), matrix.max()))


def _proportion_kernel(
    k: int,
    ratio: confusion.Ratio,
    label: int | None,
    otherwise: float = 0.0,
    follows_one_class: bool = False,
) -> Kernel:
    formula = confusion.of_class(ratio, label, otherwise)
    return ConfusionKernel(
        k,
        formula,
        Proportion(ratio, label),
        per_row=label is None,
        follows_one_class=follows_one_class,
        is_mean=label is None,
        classic_test="mcnemar" if label is None else None,
    )


def _ratio_kernel(
    metric: Callable[..., Any], options: dict[str, Any], k: int, positive: int
) -> Kernel | None:
    average, beta = options.get("average", "binary"), options.get("beta", 1)
    ratio = _RATIOS.get(metric) or confusion.f_score(beta)
    follows_one_class = metric is not sk.precision_score
    if average in ("macro", "weighted"):
        return ConfusionKernel(
            k, confusion.averaged(ratio, average), follows_one_class=follows_one_class
        )
    if average == "micro" and metric is not sk.jaccard_score:
        return _proportion_kernel(k, confusion.recall, None)  # it is accuracy
    if average == "micro":
        return ConfusionKernel(k, confusion.of_class(ratio, None))
    if average != "binary":
        return None
    if metric in _RATIOS:
        return _proportion_kernel(k, ratio, positive, follows_one_class=follows_one_class)
    # F1 is 2j / (1 + j) for the Jaccard index j, which is a proportion.
    via_jaccard = Proportion(confusion.jaccard, positive, lambda j: 2 * j / (1 + j))
    formula = confusion.of_class(ratio, positive)
    return ConfusionKernel(
        k, formula, via_jaccard if beta == 1 else None, follows_one_class=follows_one_class
    )

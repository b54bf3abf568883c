"""Every metric that we know, declared once. Any other function is replayed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn import metrics as sk

from ..._sklearn import metric_of
from .. import _decisions as decisions, _score_functions as ours
from .._classification import expected_cost
from .._curves import break_even_point_score, cost_curve_area
from . import _builders as build, _confusion as confusion, _ranking as ranking
from ._declaration import Declaration, Takes

VALUES, LABELS, RANKS, PROBABILITIES = Takes
SHARE, SIGNED, UP_TO_ONE, FROM_ZERO = (0.0, 1.0), (-1.0, 1.0), (-np.inf, 1.0), (0.0, np.inf)
ANY = (-np.inf, np.inf)

score = Declaration
loss = partial(Declaration, greater_is_better=False)

_OF_LABELS = [
    score(sk.accuracy_score, LABELS, SHARE, build.accuracy),
    score(sk.balanced_accuracy_score, LABELS, SHARE, build.balanced_accuracy),
    score(sk.matthews_corrcoef, LABELS, SIGNED, build.matthews),
    score(sk.cohen_kappa_score, LABELS, SIGNED),
    score(sk.precision_score, LABELS, SHARE, build.ratio(confusion.precision)),
    score(sk.recall_score, LABELS, SHARE, build.ratio(confusion.recall)),
    score(sk.jaccard_score, LABELS, SHARE, build.ratio(confusion.jaccard)),
    score(sk.f1_score, LABELS, SHARE, build.f_score),
    score(sk.fbeta_score, LABELS, SHARE, build.f_score),
    score(ours.f_beta, LABELS, SHARE, build.f_score),
    loss(sk.zero_one_loss, LABELS, SHARE, build.error_rate),
    loss(sk.hamming_loss, LABELS, SHARE, build.error_rate),
    loss(ours.error_rate, LABELS, SHARE, build.error_rate),
    score(ours.specificity, LABELS, SHARE, build.of_negatives(confusion.recall)),
    loss(ours.false_positive_rate, LABELS, SHARE, build.of_negatives(confusion.miss_rate)),
    score(metric_of("positive_likelihood_ratio"), LABELS, FROM_ZERO, positive_class="greater"),
    loss(metric_of("neg_negative_likelihood_ratio"), LABELS, FROM_ZERO, positive_class="greater"),
    loss(expected_cost, LABELS, ANY, build.cost("cost_matrix"), is_cost=True),
    loss(ours.mean_cost, LABELS, ANY, build.cost("costs"), positive_class="none", is_cost=True),
]

_OF_RANKS = [
    score(sk.roc_auc_score, RANKS, SHARE, build.roc_auc),
    score(sk.average_precision_score, RANKS, SHARE, build.ranking(ranking.AveragePrecisionKernel)),
    score(sk.top_k_accuracy_score, RANKS, SHARE),
    loss(
        cost_curve_area,
        RANKS,
        (0.0, 0.25),
        build.ranking(ranking.CostAreaKernel),
        positive_class="either",
    ),
    score(break_even_point_score, RANKS, SHARE, build.ranking(ranking.BreakEvenKernel)),
    score(ours.break_even, RANKS, SHARE, build.ranking(ranking.BreakEvenKernel)),
    score(decisions.sensitivity_at_specificity_score, RANKS, SHARE, build.best_sensitivity),
    score(decisions.specificity_at_sensitivity_score, RANKS, SHARE, build.best_specificity),
    score(decisions.precision_at_top_score, RANKS, SHARE, build.top_precision),
    score(decisions.recall_at_top_score, RANKS, SHARE, build.top_recall),
]

_OF_PROBABILITIES = [
    loss(sk.log_loss, PROBABILITIES, FROM_ZERO, build.log_loss),
    loss(sk.brier_score_loss, PROBABILITIES, (0.0, 2.0), build.brier, positive_class="either"),
    score(sk.d2_log_loss_score, PROBABILITIES, UP_TO_ONE),
    score(decisions.net_benefit_score, PROBABILITIES, UP_TO_ONE, build.net_benefit),
]
if hasattr(sk, "d2_brier_score"):  # from scikit-learn 1.8
    _OF_PROBABILITIES.append(
        score(sk.d2_brier_score, PROBABILITIES, UP_TO_ONE, positive_class="either")
    )

_OF_VALUES = [
    score(sk.r2_score, VALUES, UP_TO_ONE, build.r2),
    score(sk.explained_variance_score, VALUES, UP_TO_ONE),
    score(sk.d2_absolute_error_score, VALUES, UP_TO_ONE),
    score(sk.d2_pinball_score, VALUES, UP_TO_ONE),
    score(sk.d2_tweedie_score, VALUES, UP_TO_ONE),
    loss(sk.mean_squared_error, VALUES, FROM_ZERO, build.squared_error),
    loss(sk.root_mean_squared_error, VALUES, FROM_ZERO, build.root_squared_error),
    loss(sk.mean_absolute_error, VALUES, FROM_ZERO, build.absolute_error),
    loss(sk.mean_absolute_percentage_error, VALUES, FROM_ZERO, build.relative_error),
    loss(sk.mean_pinball_loss, VALUES, FROM_ZERO, build.pinball),
    loss(sk.median_absolute_error, VALUES, FROM_ZERO),
    loss(sk.max_error, VALUES, FROM_ZERO),
    loss(sk.mean_squared_log_error, VALUES, FROM_ZERO),
    loss(sk.root_mean_squared_log_error, VALUES, FROM_ZERO),
    loss(sk.mean_gamma_deviance, VALUES, FROM_ZERO),
    loss(sk.mean_poisson_deviance, VALUES, FROM_ZERO),
    loss(sk.mean_tweedie_deviance, VALUES, FROM_ZERO),
    # Agreement of two clusterings.
    score(sk.adjusted_mutual_info_score, VALUES, SIGNED),
    score(sk.adjusted_rand_score, VALUES, SIGNED),
    score(sk.completeness_score, VALUES, SHARE),
    score(sk.fowlkes_mallows_score, VALUES, SHARE),
    score(sk.homogeneity_score, VALUES, SHARE),
    score(sk.mutual_info_score, VALUES, FROM_ZERO),
    score(sk.normalized_mutual_info_score, VALUES, SHARE),
    score(sk.rand_score, VALUES, SHARE),
    score(sk.v_measure_score, VALUES, SHARE),
]

DECLARATIONS = (*_OF_LABELS, *_OF_RANKS, *_OF_PROBABILITIES, *_OF_VALUES)

#: The scorer strings that we add, each with its metric and options.
STRINGS: dict[str, tuple[Callable[..., Any], dict[str, Any]]] = {
    "f2": (ours.f_beta, {"beta": 2}),
    "f0_5": (ours.f_beta, {"beta": 0.5}),
    "neg_error_rate": (ours.error_rate, {}),
    "specificity": (ours.specificity, {}),
    "neg_false_positive_rate": (ours.false_positive_rate, {}),
    "neg_cost_curve_area": (cost_curve_area, {}),
    "break_even_point": (ours.break_even, {}),
    "sensitivity_at_specificity": (decisions.sensitivity_at_specificity_score, {}),
    "specificity_at_sensitivity": (decisions.specificity_at_sensitivity_score, {}),
    "precision_at_top": (decisions.precision_at_top_score, {}),
    "recall_at_top": (decisions.recall_at_top_score, {}),
    "net_benefit": (decisions.net_benefit_score, {}),
    "neg_mean_pinball_loss": (sk.mean_pinball_loss, {"alpha": 0.5}),
}


def declaration_of(function: Callable[..., Any]) -> Declaration | None:
    return next((each for each in DECLARATIONS if each.function is function), None)

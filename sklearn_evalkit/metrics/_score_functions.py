"""The functions inside our scorers.

Pickled searches refer to these by module and name, so they cannot move or lose an argument.
None has an argument called ``labels``, which ``LogisticRegressionCV`` would overwrite.
"""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import fbeta_score, roc_auc_score

from .._validation import (
    Array,
    check_labels,
    check_no_cost_a_row,
    check_weights,
    encode_together,
    positive_index,
    positive_rows,
    priced,
)
from ._classification import expected_cost
from ._curves import break_even_point_score, undefined
from ._decisions import net_benefit_score
from ._risk import empirical_risk

Weights = ArrayLike | None


def _how_to_bind(name: str) -> str:
    return f"scoring=sklearn_evalkit.get_scorer({name!r}, pos_label=...)"


def _as_masks(y_true: ArrayLike, y_pred: ArrayLike, pos_label: Any, name: str) -> list[Array]:
    classes, codes = encode_together(y_true=y_true, y_pred=y_pred)
    positive = positive_index(classes, pos_label, fix=_how_to_bind(name))
    return [each == positive for each in codes]


def _alarm_rate(true: Array, predicted: Array, sample_weight: Weights) -> float:
    weight = check_weights(sample_weight, len(true))
    negatives = ~true if weight is None else weight * ~true
    if not negatives.any():
        return undefined("y_true holds no negatives")
    return float(np.average(predicted, weights=negatives))


def error_rate(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: Weights = None) -> float:
    return empirical_risk(y_true, y_pred, loss="zero_one", sample_weight=sample_weight)


def specificity(
    y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = None, sample_weight: Weights = None
) -> float:
    true, predicted = _as_masks(y_true, y_pred, pos_label, "specificity")
    return 1 - _alarm_rate(true, predicted, sample_weight)


def false_positive_rate(
    y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = None, sample_weight: Weights = None
) -> float:
    true, predicted = _as_masks(y_true, y_pred, pos_label, "neg_false_positive_rate")
    return _alarm_rate(true, predicted, sample_weight)


def f_beta(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: float,
    pos_label: Any = None,
    sample_weight: Weights = None,
) -> float:
    true, predicted = _as_masks(y_true, y_pred, pos_label, f"f{beta:g}".replace(".", "_"))
    weight = check_weights(sample_weight, len(true))
    return float(fbeta_score(true, predicted, beta=beta, sample_weight=weight))


def break_even(
    y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Any = None, sample_weight: Weights = None
) -> float:
    classes = np.unique(check_labels(y_true, "y_true"))
    positive_index(classes, pos_label, fix=_how_to_bind("break_even_point"))
    return break_even_point_score(y_true, y_score, pos_label=pos_label, sample_weight=sample_weight)


def mean_cost(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    costs: Any,
    pos_label: Any = None,
    sample_weight: Weights = None,
) -> float:
    """``pos_label`` is only for ``TunedThresholdClassifierCV``, which reads it from the scorer."""
    if any(map(callable, costs.values())):
        raise ValueError(
            "This cost is a function of X, and the caller does not pass X on. No one threshold "
            "suits such costs: give them to MinimumCostClassifier, which decides row by row."
        )
    check_no_cost_a_row(costs)
    return expected_cost(y_true, y_pred, cost_matrix=costs, sample_weight=sample_weight)


def _mean_cost_given_X(X: Any, costs: Any, pos_label: Any = None) -> Callable[..., float]:
    check_no_cost_a_row(costs)
    amounts = priced(costs, X)

    def cost(y_true: Any, y_pred: Any, sample_weight: Weights = None, **_: Any) -> float:
        return expected_cost(y_true, y_pred, cost_matrix=amounts, sample_weight=sample_weight)

    return cost


mean_cost.given_X = _mean_cost_given_X  # type: ignore[attr-defined]


def labels_of_class(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    metric: Callable[..., float],
    pos_label: Any,
    sample_weight: Weights = None,
) -> float:
    """Serve a metric that always takes the greater label as positive."""
    true, predicted = _as_masks(y_true, y_pred, pos_label, metric.__name__)
    return metric(true, predicted, **_weights_if_given(sample_weight))


def unweighted_labels_of_class(
    y_true: ArrayLike, y_pred: ArrayLike, *, metric: Callable[..., float], pos_label: Any
) -> float:
    return labels_of_class(y_true, y_pred, metric=metric, pos_label=pos_label)


def scores_of_class(
    y_true: ArrayLike,
    y_score: Array,
    *,
    metric: Callable[..., float],
    metric_kwargs: dict[str, Any],
    positive_class: Any,
    probabilities: bool | None,
    sample_weight: Weights = None,
) -> float:
    """Turn the greater label's scores into ``positive_class``'s, and apply the metric.

    Among several scorers, scikit-learn reuses one set of scores whatever their ``pos_label``.
    So the class goes under another name, and every scorer asks for the same scores.
    """
    labels = check_labels(y_true, "y_true")
    is_positive, _ = positive_rows(labels, positive_class)
    kwargs = {**metric_kwargs, **_weights_if_given(sample_weight)}
    score: Callable[[Array], float]
    if metric is roc_auc_score:  # it has no pos_label, though a partial area depends on it
        score = partial(metric, is_positive, **kwargs)
    else:
        score = partial(metric, labels, pos_label=positive_class, **kwargs)
    if probabilities is None:
        probabilities = bool(y_score.min() >= 0 and y_score.max() <= 1)
    turned = 1 - y_score if probabilities else -y_score
    if metric is net_benefit_score:
        # 1 - 0.8 is a little under 0.2, and must still reach a threshold of 0.2.
        turned = np.minimum(turned + np.finfo(turned.dtype).eps, 1)
    if not is_positive.all():
        return score(y_score if positive_class > labels[is_positive.argmin()] else turned)
    value = score(y_score)
    if np.isnan(value) or np.isclose(value, score(turned)):
        return value
    return undefined("y_true holds only the positive class, which hides whose scores these are")


def unweighted_scores_of_class(
    y_true: ArrayLike,
    y_score: Array,
    *,
    metric: Callable[..., float],
    metric_kwargs: dict[str, Any],
    positive_class: Any,
    probabilities: bool | None,
) -> float:
    return scores_of_class(
        y_true,
        y_score,
        metric=metric,
        metric_kwargs=metric_kwargs,
        positive_class=positive_class,
        probabilities=probabilities,
    )


def accepts(metric: Callable[..., Any], keyword: str) -> bool:
    """By name, or among any keywords."""
    parameters = inspect.signature(metric).parameters.values()
    return any(each.name == keyword or each.kind is each.VAR_KEYWORD for each in parameters)


def _weights_if_given(sample_weight: Weights) -> dict[str, Any]:
    return {} if sample_weight is None else {"sample_weight": sample_weight}

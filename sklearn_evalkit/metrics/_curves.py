"""Cost curves, the ROC convex hull and the break-even point."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import UndefinedMetricWarning

from .._validation import Array, check_binary_scores, check_numbers
from .._warn import warn
from ._hull import hull_of_scores
from ._levels import break_even_point, tally_levels


def undefined(reason: str) -> float:
    warn(f"{reason}, so the score is undefined.", UndefinedMetricWarning)
    return float("nan")


def roc_convex_hull(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> tuple[Array, Array, Array]:
    """Compute the ROC points that are best for some costs and class shares.

    Parameters
    ----------
    y_true : array-like of shape (n_samples,)
        Labels of two classes.
    y_score : array-like of shape (n_samples,)
        Scores, higher for the positive class.
    pos_label : label, optional
        The positive class. Needed unless the labels are 0/1, -1/1 or bool.
    sample_weight : array-like of shape (n_samples,), optional
        Weights, which act as repeats of the rows.

    Returns
    -------
    fpr, tpr : ndarray
        The hull's corners, from (0, 0) to (1, 1).
    thresholds : ndarray
        Each corner's threshold, from ``inf`` to ``-inf``: positive when ``score >= threshold``.

    See Also
    --------
    cost_curve : The same thresholds, in terms of cost.
    RocDisplay : The whole ROC curve, with a band.

    References
    ----------
    Provost and Fawcett (2001). Robust classification for imprecise environments. Machine Learning
    42.

    Examples
    --------
    >>> from sklearn_evalkit import roc_convex_hull
    >>> fpr, tpr, thresholds = roc_convex_hull([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    >>> fpr.tolist(), tpr.tolist()
    ([0.0, 0.0, 0.5, 1.0], [0.0, 0.5, 1.0, 1.0])
    """
    data = check_binary_scores(y_true, y_score, pos_label, sample_weight)
    hull = hull_of_scores(data.with_both_classes())
    return hull.fpr, hull.tpr, hull.thresholds


def cost_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> tuple[Array, Array, Array]:
    """Compute the lowest cost that any threshold reaches, at every probability cost.

    The thresholds are chosen on the rows that score them, so the curve is optimistic.
    :func:`compare_costs` chooses them on other rows.

    Parameters
    ----------
    y_true : array-like of shape (n_samples,)
        Labels of two classes.
    y_score : array-like of shape (n_samples,)
        Scores, higher for the positive class.
    pos_label : label, optional
        The positive class. Needed unless the labels are 0/1, -1/1 or bool.
    sample_weight : array-like of shape (n_samples,), optional
        Weights, which act as repeats of the rows.

    Returns
    -------
    probability_cost, normalized_cost : ndarray of shape (n_corners,)
        The envelope's corners, from (0, 0) to (1, 0). See :func:`probability_cost`.
    thresholds : ndarray of shape (n_corners - 1,)
        The best threshold between each corner and the next: positive when
        ``score >= threshold``, so ``inf`` and ``-inf`` are the trivial classifiers.

    See Also
    --------
    CostCurve : The curve as a picture.
    cost_curve_band : Its confidence band.
    compare_costs : Costs at thresholds that were chosen on other rows.

    References
    ----------
    Drummond and Holte (2006). Cost curves: an improved method for visualizing classifier
    performance. Machine Learning 65.

    Examples
    --------
    >>> from sklearn_evalkit import cost_curve
    >>> x, cost, thresholds = cost_curve([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    >>> x.tolist(), cost.tolist(), thresholds.tolist()
    ([0.0, 0.5, 1.0], [0.0, 0.25, 0.0], [0.8, 0.35])
    """
    data = check_binary_scores(y_true, y_score, pos_label, sample_weight)
    return hull_of_scores(data.with_both_classes()).envelope()


def envelope_area(x: Array, cost: Array) -> float:
    return float(np.diff(x) @ (cost[1:] + cost[:-1]) / 2)


def cost_curve_area(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Compute the area under the cost curve: the mean cost over all operating conditions.

    Parameters
    ----------
    y_true : array-like of shape (n_samples,)
        Labels of two classes.
    y_score : array-like of shape (n_samples,)
        Scores, higher for the positive class.
    pos_label : label, optional
        The class that the scores favour; by default the greater label.
    sample_weight : array-like of shape (n_samples,), optional
        Weights, which act as repeats of the rows.

    Returns
    -------
    float
        From 0 (perfect) to 0.25 (chance). NaN, with a warning, if only one class occurs.

    See Also
    --------
    cost_curve : The curve itself.

    References
    ----------
    Drummond and Holte (2006). Cost curves: an improved method for visualizing classifier
    performance. Machine Learning 65.

    Examples
    --------
    >>> from sklearn_evalkit import cost_curve_area
    >>> cost_curve_area([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    0.125
    """
    data = check_binary_scores(y_true, y_score, pos_label, sample_weight, symmetric=True)
    if not data.has_both_classes:
        return undefined("y_true holds only one class")
    return envelope_area(*hull_of_scores(data).envelope()[:2])


def break_even_point_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Compute the precision at the cut where it equals recall.

    That is the expected precision among as many top scores as there are positives, with ties
    broken at random.

    Parameters
    ----------
    y_true : array-like of shape (n_samples,)
        Labels of two classes.
    y_score : array-like of shape (n_samples,)
        Scores, higher for the positive class.
    pos_label : label, optional
        The positive class. Needed unless the labels are 0/1, -1/1 or bool.
    sample_weight : array-like of shape (n_samples,), optional
        Weights, which act as repeats of the rows.

    Returns
    -------
    float
        From 0 to 1. NaN, with a warning, if only one class occurs.

    See Also
    --------
    ThresholdDisplay : With ``kind="pr"``, the curve that it lies on.
    precision_at_top_score : The precision among any share of the rows.

    Examples
    --------
    >>> from sklearn_evalkit import break_even_point_score
    >>> break_even_point_score([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    0.5
    """
    data = check_binary_scores(y_true, y_score, pos_label, sample_weight)
    if not data.has_both_classes:
        return undefined("y_true holds only one class")
    levels = tally_levels(data)
    return float(break_even_point(levels.positives, levels.negatives))


def probability_cost(prevalence: ArrayLike, cost_ratio: ArrayLike) -> Any:
    """Convert a class share and a cost ratio to a position on the cost curve's x axis.

    Parameters
    ----------
    prevalence : float or array-like
        The share ``p`` of positives where the model will be used.
    cost_ratio : float or array-like
        The cost ``r`` of a miss, in false alarms.

    Returns
    -------
    float or ndarray
        ``p r / (p r + 1 - p)``.

    See Also
    --------
    cost_curve : The cost at each probability cost.

    References
    ----------
    Drummond and Holte (2006). Cost curves: an improved method for visualizing classifier
    performance. Machine Learning 65.

    Examples
    --------
    >>> from sklearn_evalkit import probability_cost
    >>> probability_cost(0.2, 4)
    0.5
    """
    share = numbers_of_any_shape(prevalence, "prevalence")
    ratio = numbers_of_any_shape(cost_ratio, "cost_ratio")
    if ((share < 0) | (share > 1)).any():
        raise ValueError("prevalence must be a share from 0 to 1, not a percentage or a count.")
    if (ratio <= 0).any():
        raise ValueError("cost_ratio must be positive: the cost of a miss, in false alarms.")
    x = share * ratio / (share * ratio + (1 - share))
    return x if x.ndim else float(x)


def numbers_of_any_shape(values: Any, name: str) -> Array:
    if np.ndim(values):
        return check_numbers(values, name, vector=False)
    return check_numbers([values], name).reshape(())

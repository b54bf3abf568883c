"""What acting on scores achieves: net benefit, and the points at which a model is run."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._validation import (
    Array,
    BinaryScores,
    check_binary_scores,
    check_fraction,
    check_labels,
    check_probabilities,
    encode,
    positive_index,
)
from . import _levels as levels
from ._curves import undefined


def net_benefit_score(
    y_true: ArrayLike,
    y_prob: ArrayLike,
    *,
    threshold: float = 0.5,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Compute the net benefit of treating the rows whose probability reaches a threshold.

    It is ``TP / n - FP / n * threshold / (1 - threshold)``: true positives a row, less the false
    ones at the price that the threshold implies. Treating nobody scores 0.

    Parameters
    ----------
    y_true : array-like of shape (n_samples,)
        Labels of two classes.
    y_prob : array-like of shape (n_samples,)
        Probabilities of the positive class.
    threshold : float, default=0.5
        The least probability that is treated. At 0.1, one true positive is worth nine false ones.
    pos_label : label, optional
        The positive class. Needed unless the labels are 0/1, -1/1 or bool.
    sample_weight : array-like of shape (n_samples,), optional
        Weights, which act as repeats of the rows.

    Returns
    -------
    float
        At most the share of positives. NaN, with a warning, at a threshold of 1.

    See Also
    --------
    expected_cost : The cost of predicted labels, in your own units.

    References
    ----------
    Vickers and Elkin (2006). Decision curve analysis: a novel method for evaluating prediction
    models. Medical Decision Making 26(6).

    Examples
    --------
    >>> from sklearn_evalkit import net_benefit_score
    >>> net_benefit_score([1, 1, 0, 0, 0], [0.9, 0.2, 0.3, 0.1, 0], threshold=0.2)
    0.35
    """
    threshold = check_fraction(threshold, "threshold", closed=True)
    data = _checked("net_benefit", y_true, y_prob, pos_label, sample_weight, "y_prob")
    check_probabilities(data.score, "y_prob", 2)
    if threshold == 1:
        return undefined("A false positive has no finite price at threshold=1")
    gains = net_gains(data.positive, data.score >= threshold, threshold)
    return float(np.average(gains, weights=data.weight))


def sensitivity_at_specificity_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    specificity: float = 0.9,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Compute the highest sensitivity of any threshold that meets a specificity.

    Only real thresholds count: nothing is interpolated between points of the ROC curve.

    Parameters
    ----------
    y_true : array-like of shape (n_samples,)
        Labels of two classes.
    y_score : array-like of shape (n_samples,)
        Scores, higher for the positive class.
    specificity : float, default=0.9
        The least share of the negatives to leave unflagged.
    pos_label : label, optional
        The positive class. Needed unless the labels are 0/1, -1/1 or bool.
    sample_weight : array-like of shape (n_samples,), optional
        Weights, which act as repeats of the rows.

    Returns
    -------
    float
        The share of the positives flagged. NaN, with a warning, if there is only one class.

    See Also
    --------
    specificity_at_sensitivity_score : The same with the roles reversed.

    Examples
    --------
    >>> from sklearn_evalkit import sensitivity_at_specificity_score
    >>> sensitivity_at_specificity_score([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], specificity=0.9)
    0.5
    """
    least = check_fraction(specificity, "specificity", closed=True)
    data = _checked("sensitivity_at_specificity", y_true, y_score, pos_label, sample_weight)
    return _of_levels(levels.sensitivity_at_specificity, data, least)


def specificity_at_sensitivity_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    sensitivity: float = 0.9,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Compute the highest specificity of any threshold that meets a sensitivity.

    Only real thresholds count: nothing is interpolated between points of the ROC curve.

    Parameters
    ----------
    y_true : array-like of shape (n_samples,)
        Labels of two classes.
    y_score : array-like of shape (n_samples,)
        Scores, higher for the positive class.
    sensitivity : float, default=0.9
        The least share of the positives to flag.
    pos_label : label, optional
        The positive class. Needed unless the labels are 0/1, -1/1 or bool.
    sample_weight : array-like of shape (n_samples,), optional
        Weights, which act as repeats of the rows.

    Returns
    -------
    float
        The share of the negatives left unflagged. NaN, with a warning, if there is only one class.

    See Also
    --------
    sensitivity_at_specificity_score : The same with the roles reversed.

    Examples
    --------
    >>> from sklearn_evalkit import specificity_at_sensitivity_score
    >>> specificity_at_sensitivity_score([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], sensitivity=0.9)
    0.5
    """
    least = check_fraction(sensitivity, "sensitivity", closed=True)
    data = _checked("specificity_at_sensitivity", y_true, y_score, pos_label, sample_weight)
    return _of_levels(levels.specificity_at_sensitivity, data, least)


def precision_at_top_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    top: float = 0.1,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Compute the share of positives among the rows with the highest scores.

    A row or a tie that straddles the cut counts in part, so the order of the rows does not matter.

    Parameters
    ----------
    y_true : array-like of shape (n_samples,)
        Labels of two classes.
    y_score : array-like of shape (n_samples,)
        Scores, higher for the positive class.
    top : float, default=0.1
        The share of the rows, or of their weight, to flag.
    pos_label : label, optional
        The positive class. Needed unless the labels are 0/1, -1/1 or bool.
    sample_weight : array-like of shape (n_samples,), optional
        Weights, which act as repeats of the rows.

    Returns
    -------
    float
        The precision of the flagged rows.

    See Also
    --------
    recall_at_top_score : The share of all positives that those rows hold.
    break_even_point_score : Its value when ``top`` is the share of positives.

    Examples
    --------
    >>> from sklearn_evalkit import precision_at_top_score
    >>> precision_at_top_score([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], top=0.5)
    0.5
    """
    data = _checked("precision_at_top", y_true, y_score, pos_label, sample_weight)
    return _of_levels(levels.precision_at_top, data, check_top(top))


def recall_at_top_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    top: float = 0.1,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Compute the share of all positives that the rows with the highest scores hold.

    A row or a tie that straddles the cut counts in part, so the order of the rows does not matter.

    Parameters
    ----------
    y_true : array-like of shape (n_samples,)
        Labels of two classes.
    y_score : array-like of shape (n_samples,)
        Scores, higher for the positive class.
    top : float, default=0.1
        The share of the rows, or of their weight, to flag.
    pos_label : label, optional
        The positive class. Needed unless the labels are 0/1, -1/1 or bool.
    sample_weight : array-like of shape (n_samples,), optional
        Weights, which act as repeats of the rows.

    Returns
    -------
    float
        The recall of the flagged rows. NaN, with a warning, if there are no positives.

    See Also
    --------
    precision_at_top_score : The share of those rows that are positive.

    Examples
    --------
    >>> from sklearn_evalkit import recall_at_top_score
    >>> recall_at_top_score([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], top=0.25)
    0.5
    """
    data = _checked("recall_at_top", y_true, y_score, pos_label, sample_weight)
    return _of_levels(levels.recall_at_top, data, check_top(top))


def net_gains(is_positive: Array, treated: Array, threshold: float) -> Array:
    gains: Array = np.where(is_positive, 1.0, -threshold / (1 - threshold))
    gains[~treated] = 0
    return gains


def check_top(top: Any) -> float:
    share = check_fraction(top, "top, a share of the rows,", closed=True)
    if not share:
        raise ValueError("top=0 flags no rows. Pass a share above 0, such as 0.05.")
    return share


def _checked(
    scoring: str,
    y_true: ArrayLike,
    y_score: ArrayLike,
    pos_label: Any,
    sample_weight: ArrayLike | None,
    name: str = "y_score",
) -> BinaryScores:
    if pos_label is None:
        fix = f"pos_label=..., or scoring=sklearn_evalkit.get_scorer({scoring!r}, pos_label=...)"
        positive_index(encode(check_labels(y_true, "y_true"))[0], None, fix=fix)
    return check_binary_scores(y_true, y_score, pos_label, sample_weight, name=name)


def _of_levels(metric: levels.AtTarget, data: BinaryScores, target: float) -> float:
    _, positives, negatives = levels.tally_levels(data)
    value = float(metric(positives, negatives, target))
    return undefined("y_true holds only one class") if np.isnan(value) else value

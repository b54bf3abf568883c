"""Metrics of predicted labels."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._validation import (
    Array,
    check_choice,
    check_costs,
    check_non_negative,
    check_numbers,
    check_weights,
    encode_together,
)
from ._curves import undefined
from ._levels import divide


def expected_cost(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    cost_matrix: Any,
    labels: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Compute the mean cost of the predictions: the cost-sensitive error rate.

    Parameters
    ----------
    y_true, y_pred : array-like of shape (n_samples,)
        True and predicted labels, of any number of classes.
    cost_matrix : mapping, DataFrame or array-like
        ``{(true, predicted): cost}``, where correct predictions cost 0 unless given; or a frame
        or array with a row for each true class and a column for each predicted one. A value in
        the mapping may be one cost a row, by position.
    labels : array-like, optional
        The order of an array's rows and columns. Needed unless the labels are 0..k-1 or bool.
    sample_weight : array-like of shape (n_samples,), optional
        Weights, which act as repeats of the rows.

    Returns
    -------
    float
        The cost per row.

    See Also
    --------
    make_cost_scorer : The same, as a scorer.
    MinimumCostClassifier : Predictions that make it small.

    Examples
    --------
    >>> from sklearn_evalkit import expected_cost
    >>> costs = {("bad", "good"): 5, ("good", "bad"): 1}
    >>> expected_cost(["bad", "good"], ["good", "good"], cost_matrix=costs)
    2.5
    >>> costs = {("bad", "good"): [900, 300], ("good", "bad"): 200}
    >>> expected_cost(["bad", "good"], ["good", "bad"], cost_matrix=costs)
    550.0
    """
    classes, (true, predicted) = encode_together(y_true=y_true, y_pred=y_pred)
    weight = check_weights(sample_weight, len(true))
    costs = check_costs(cost_matrix, labels, by_row=True).for_data(classes, len(true))
    return float(np.average(costs.incurred(true, predicted, np.arange(len(true))), weights=weight))


@dataclass(frozen=True)
class AveragedScores:
    """The result of :func:`average_confusion_matrices`."""

    precision: float
    recall: float
    fscore: float
    fscore_of_means: float


def average_confusion_matrices(
    matrices: ArrayLike, *, average: str = "macro", beta: float = 1.0, pos_index: int | None = None
) -> AveragedScores:
    """Average precision, recall and F over many confusion matrices.

    Parameters
    ----------
    matrices : array-like of shape (n_matrices, k, k) or (k, k)
        In scikit-learn's orientation: rows are true classes, so a 2 x 2 matrix is
        ``[[tn, fp], [fn, tp]]``. A larger one counts as its ``k`` one-against-the-rest matrices,
        less those of classes that it does not hold.
    average : {"macro", "micro"}, default="macro"
        Macro averages each matrix's scores, with 0 for an undefined one as in scikit-learn, and
        a warning. Micro averages the cells first.
    beta : float, default=1.0
        How many times more recall matters than precision.
    pos_index : int, optional
        The row of the positive class, to score that class alone. By default the second row of
        2 x 2 matrices; pass 0 if your positive class sorts first, as "bad" does before "good".

    Returns
    -------
    AveragedScores
        ``precision``, ``recall``, and both meanings of macro F: ``fscore`` is the mean of the F
        scores (scikit-learn's), ``fscore_of_means`` the F of the two means (Zhou's).

    See Also
    --------
    Evaluation.confusion_matrices : A matrix for each split.
    summarize_classes : Each class's scores, with intervals.

    Examples
    --------
    >>> from sklearn_evalkit import average_confusion_matrices
    >>> scores = average_confusion_matrices([[[5, 0], [3, 1]], [[2, 3], [0, 1]]])
    >>> scores.precision, scores.recall, scores.fscore, scores.fscore_of_means
    (0.625, 0.625, 0.4, 0.625)
    """
    check_choice(average, "average", ("macro", "micro"))
    recall_weight = check_non_negative(beta, "beta") ** 2
    margins = _margins(matrices, pos_index)
    if average == "micro":
        margins = margins.sum(axis=1, keepdims=True)
    hits, true, predicted = margins
    n_undefined = np.count_nonzero((true == 0) | (predicted == 0))
    if n_undefined:
        undefined(
            f"{n_undefined} of the matrices count as 0 in precision or recall: they have no true "
            "or no predicted positives"
        )
    precision, recall = float(divide(hits, predicted).mean()), float(divide(hits, true).mean())
    fscore = divide((1 + recall_weight) * hits, recall_weight * true + predicted).mean()
    of_means = divide((1 + recall_weight) * precision * recall, recall_weight * precision + recall)
    return AveragedScores(precision, recall, float(fscore), float(of_means))


def _margins(matrices: ArrayLike, pos_index: int | None) -> Array:
    """Hits, true positives and predicted positives of each two-class problem, as three rows."""
    cells = check_numbers(matrices, "matrices", vector=False)
    if cells.ndim not in (2, 3) or not cells.shape[-1] == cells.shape[-2] > 1 or not cells.any():
        raise ValueError(
            f"matrices has shape {cells.shape} or is empty. Pass square confusion matrices, of "
            "shape (n_matrices, k, k)."
        )
    if cells.min() < 0:
        raise ValueError("matrices has negative cells. Pass counts or weights.")
    k = cells.shape[-1]
    cells = cells.reshape(-1, k, k)
    margins = np.stack([cells.diagonal(axis1=1, axis2=2), cells.sum(axis=2), cells.sum(axis=1)])
    if pos_index is None and k > 2:
        return margins.reshape(3, -1).compress(margins.any(axis=0).ravel(), axis=1)
    if pos_index not in (None, *range(k)):
        raise ValueError(f"pos_index must be a row from 0 to {k - 1}; got {pos_index!r}.")
    return margins[:, :, 1 if pos_index is None else pos_index]

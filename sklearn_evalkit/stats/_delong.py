"""DeLong's test, from mid-ranks in n log n."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._validation import Array, BinaryScores, check_binary_scores
from ..metrics import order_of
from ._results import DifferenceResult, difference_test


@dataclass(frozen=True)
class DeLongResult(DifferenceResult):
    """A z test of ``auc_a - auc_b``."""

    auc_a: float
    auc_b: float


def delong_test(
    y_true: ArrayLike,
    y_score_a: ArrayLike,
    y_score_b: ArrayLike,
    *,
    pos_label: Any = None,
    alternative: str = "two-sided",
) -> DeLongResult:
    """Test whether two fitted models have the same ROC AUC, on one test set.

    Parameters
    ----------
    y_true : array-like of shape (n_samples,)
        Labels of two classes, with two rows or more of each.
    y_score_a, y_score_b : array-like of shape (n_samples,)
        The models' scores. They are never flipped, so an AUC may be below 0.5.
    pos_label : label, optional
        The class that the scores favour; by default the greater label.
    alternative : {"two-sided", "greater", "less"}, default="two-sided"
        "greater" is that ``a`` has the greater AUC.

    Returns
    -------
    result
        With ``statistic`` (z), ``pvalue``, ``auc_a``, ``auc_b``, ``estimate`` and
        ``standard_error``.
        ``confidence_interval(confidence_level=0.95)`` gives (low, high):
        the normal interval for the difference in AUC.

    See Also
    --------
    compare : The same question of an Evaluation, under any design.
    score_interval : An interval for one AUC.

    References
    ----------
    DeLong, DeLong and Clarke-Pearson (1988). Comparing the areas under two or more correlated
    receiver operating characteristic curves: a nonparametric approach. Biometrics 44.

    Examples
    --------
    >>> from sklearn_evalkit import delong_test
    >>> result = delong_test([0, 0, 1, 1], [1, 2, 3, 4], [1, 3, 2, 4])
    >>> result.auc_a, result.auc_b, round(result.pvalue, 3)
    (1.0, 0.75, 0.48)
    """
    a, b = (
        check_binary_scores(y_true, score, pos_label, symmetric=True, name=name)
        for name, score in (("y_score_a", y_score_a), ("y_score_b", y_score_b))
    )
    positives, negatives = np.flatnonzero(a.positive), np.flatnonzero(~a.positive)
    m, n = len(positives), len(negatives)
    if min(m, n) < 2:
        raise ValueError(
            f"y_true has {m} positive and {n} negative rows, so the variance of an AUC is "
            "undefined. Pass at least two rows of each class."
        )
    wins_a, wins_b = _doubled_wins(a), _doubled_wins(b)
    gaps = wins_a - wins_b  # whole numbers, so a constant gap has a variance of exactly 0
    variance = gaps.take(positives).var(ddof=1) / (m * n**2) + gaps.take(negatives).var(ddof=1) / (
        n * m**2
    )
    # Every pair is counted from both of its rows.
    total_a, total_b, scale = int(wins_a.sum()), int(wins_b.sum()), 4 * m * n
    test = difference_test((total_a - total_b) / scale, math.sqrt(variance) / 2, None, alternative)
    return DeLongResult(**vars(test), auc_a=total_a / scale, auc_b=total_b / scale)


def _doubled_wins(data: BinaryScores) -> Array:
    """For each row, twice the number of its pairs that are in the right order."""
    order, is_new = order_of(data.score)
    positive = data.positive.take(order)
    # Twice the positives and twice the rows below each row, where a tie and itself count half.
    counted = np.append(0, positive.cumsum())
    if is_new.all():
        positives, rows = counted[:-1] + counted[1:], np.arange(1, 2 * len(order), 2)
    else:
        edges = np.append(np.flatnonzero(is_new), len(order))
        positives, rows = (
            np.repeat(each[:-1] + each[1:], np.diff(edges)) for each in (counted[edges], edges)
        )
    wins = np.empty_like(rows)
    wins[order] = np.where(positive, rows, 2 * counted[-1]) - positives
    return wins

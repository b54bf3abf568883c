"""Whether one model's curve encloses another's."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .._validation import Array, BinaryScores, check_binary_scores, check_choice, read_only
from ._hull import hull_of_scores
from ._levels import tally_levels


@dataclass(frozen=True)
class Dominance:
    """The result of :func:`curve_dominance`."""

    winner: Literal["a", "b"] | None
    crossings: Array


def curve_dominance(
    y_true: ArrayLike,
    y_score_a: ArrayLike,
    y_score_b: ArrayLike,
    *,
    curve: str = "roc",
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> Dominance:
    """Find whether one curve is nowhere worse than the other, and else where they cross.

    This describes the curves of one test set; it is not a significance test.

    Parameters
    ----------
    y_true : array-like of shape (n_samples,)
        Labels of two classes.
    y_score_a, y_score_b : array-like of shape (n_samples,)
        The two models' scores, higher for the positive class.
    curve : {"roc", "pr", "cost"}, default="roc"
        ROC and PR curves always have the same winner. Cost curves compare only the thresholds
        that are ever best.
    pos_label : label, optional
        The positive class. Needed unless the labels are 0/1, -1/1 or bool.
    sample_weight : array-like of shape (n_samples,), optional
        Weights, which act as repeats of the rows.

    Returns
    -------
    Dominance
        ``winner`` is ``"a"`` or ``"b"``, or None if the curves cross or coincide. ``crossings``
        holds the points on the x axis where the lead changes: false positive rates, recalls or
        probability costs. Where the curves run together first, it is the middle of that stretch.

    See Also
    --------
    compare : Whether a difference is more than noise.

    References
    ----------
    Davis and Goadrich (2006). The relationship between precision-recall and ROC curves. ICML.

    Examples
    --------
    >>> from sklearn_evalkit import curve_dominance
    >>> curve_dominance([0, 0, 1, 1], [1, 2, 3, 4], [1, 3, 2, 4]).winner
    'a'
    """
    check_choice(curve, "curve", ("roc", "pr", "cost"))
    a, b = (
        check_binary_scores(y_true, score, pos_label, sample_weight, name=name).with_both_classes()
        for name, score in (("y_score_a", y_score_a), ("y_score_b", y_score_b))
    )
    trace = _negated_cost if curve == "cost" else _hits_by_depth
    (x_a, height_a), (x_b, height_b) = trace(a), trace(b)
    knots = np.union1d(x_a, x_b)
    lead = np.interp(knots, x_a, height_a) - np.interp(knots, x_b, height_b)
    apart = np.flatnonzero(np.abs(lead) > 1e-13)  # rounding in the interpolation
    changes = np.flatnonzero(np.diff(lead[apart] > 0))
    left, right = apart[changes], apart[changes + 1]
    crossings = np.where(
        right == left + 1,
        knots[left] + (knots[right] - knots[left]) * lead[left] / (lead[left] - lead[right]),
        (knots[left + 1] + knots[right - 1]) / 2,
    )
    if curve != "cost":
        hits = np.interp(crossings, x_a, height_a)
        prevalence = height_a[-1]
        crossings = hits / prevalence if curve == "pr" else (crossings - hits) / (1 - prevalence)
    if len(crossings) or not len(apart):
        return Dominance(None, read_only(crossings))
    return Dominance("a" if lead[apart[0]] > 0 else "b", read_only(crossings))


def _negated_cost(data: BinaryScores) -> tuple[Array, Array]:
    x, cost, _ = hull_of_scores(data).envelope()
    return x, -cost


def _hits_by_depth(data: BinaryScores) -> tuple[Array, Array]:
    """The ROC curve, sheared so that it has no vertical steps: hits against rows flagged."""
    levels = tally_levels(data)
    flagged = np.append(0, (levels.positives + levels.negatives).cumsum())
    return flagged / flagged[-1], np.append(0, levels.positives.cumsum()) / flagged[-1]

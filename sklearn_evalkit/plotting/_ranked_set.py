"""Displays of one test set's scores, from an array or from a fitted classifier."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from .._validation import (
    BinaryScores,
    check_binary_scores,
    check_choice,
    check_labels,
    codes_in,
    positive_index,
)
from ..evaluation import SCORE_METHODS, stated_kind
from ..metrics import scores_of


def estimator_scores(
    estimator: Any,
    X: Any,
    y: ArrayLike,
    sample_weight: ArrayLike | None,
    response_method: str,
    pos_label: Any,
) -> BinaryScores:
    """As in scikit-learn's displays, the positive class is ``classes_[-1]`` by default."""
    check_choice(response_method, "response_method", ("auto", *SCORE_METHODS))
    if stated_kind(estimator) != "classifier":
        raise ValueError(f"estimator must be a binary classifier; got {type(estimator).__name__}.")
    check_is_fitted(estimator)
    classes = check_labels(estimator.classes_, "classes_")
    positive = positive_index(classes, classes[-1] if pos_label is None else pos_label)
    codes_in(classes, check_labels(y, "y"), "y")
    wanted = SCORE_METHODS if response_method == "auto" else (response_method,)
    method = next((each for each in wanted if hasattr(estimator, each)), None)
    if method is None:
        raise ValueError(f"estimator has no {' or '.join(wanted)}. Use a model that gives scores.")
    score = scores_of(positive, method, np.asarray(getattr(estimator, method)(X)))
    return check_binary_scores(
        y, score, classes[positive].item(), sample_weight
    ).with_both_classes()


class FromScores:
    """The constructors of a display that is made from one ranking of a test set."""

    @classmethod
    def _draw_scores(
        cls, data: BinaryScores, y: ArrayLike, name: str, ax: Any, **options: Any
    ) -> Self:
        raise NotImplementedError

    @classmethod
    def from_predictions(
        cls,
        y_true: ArrayLike,
        y_score: ArrayLike,
        *,
        sample_weight: ArrayLike | None = None,
        pos_label: Any = None,
        name: str | None = None,
        ax: Any = None,
        **plot_options: Any,
    ) -> Self:
        """Draw the curve of some scores.

        Parameters
        ----------
        y_true, y_score, sample_weight, pos_label
            As in :func:`cost_curve`.
        name, ax, **plot_options
            As in :meth:`plot`.

        Returns
        -------
        display
            Of this class.
        """
        data = check_binary_scores(y_true, y_score, pos_label, sample_weight).with_both_classes()
        name = "Classifier" if name is None else name
        return cls._draw_scores(data, y_true, name, ax, **plot_options)

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: ArrayLike,
        *,
        sample_weight: ArrayLike | None = None,
        response_method: str = "auto",
        pos_label: Any = None,
        name: str | None = None,
        ax: Any = None,
        **plot_options: Any,
    ) -> Self:
        """Draw the curve of a fitted classifier on a test set.

        Parameters
        ----------
        estimator : fitted classifier
            Of two classes.
        X, y, sample_weight : array-like
            The test set.
        response_method : {"auto", "predict_proba", "decision_function"}, default="auto"
            "auto" tries them in that order.
        pos_label : label, optional
            By default ``estimator.classes_[-1]``.
        name, ax, **plot_options
            As in :meth:`plot`.

        Returns
        -------
        display
            Of this class.
        """
        data = estimator_scores(estimator, X, y, sample_weight, response_method, pos_label)
        name = type(estimator).__name__ if name is None else name
        return cls._draw_scores(data, y, name, ax, **plot_options)

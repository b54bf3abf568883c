"""A fitted classifier's scores on one test set, for the displays of a ranking."""

from typing import Any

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

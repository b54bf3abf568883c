"""Losses, and the risks built from them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from .._validation import (
    Array,
    check_choice,
    check_labels,
    check_non_negative,
    check_numbers,
    check_probabilities,
    check_same_length,
    check_weights,
    codes_in,
    encode_together,
    positive_index,
)

_LOSSES = ("zero_one", "squared", "absolute", "log", "brier")
_NORMS: dict[str, Callable[[Array], Any]] = {
    "l0": np.count_nonzero,
    "l1": lambda coefficients: np.abs(coefficients).sum(),
    "l2": lambda coefficients: np.square(coefficients).sum(),
}


def log_probabilities(proba: Array) -> Array:
    """Clipped as scikit-learn clips, at the precision that the model computed in."""
    eps = float(np.finfo(proba.dtype).eps)
    clipped: Array = np.clip(proba, eps, 1 - eps, dtype=np.float64)
    return np.asarray(np.log(clipped, out=clipped))


def log_losses(codes: Array, proba: Array) -> Array:
    losses: Array = -log_probabilities(proba[np.arange(len(codes)), codes])
    return losses


def brier_scale(n_classes: int) -> float:
    """scikit-learn halves the two-class sum, to the usual ``(y - p) ** 2``."""
    return 0.5 if n_classes == 2 else 1.0


def brier_losses(codes: Array, proba: Array) -> Array:
    if proba.shape[1] == 2:
        return np.asarray(np.square(proba[:, 1].astype(np.float64) - codes))
    errors = proba.astype(np.float64)
    errors[np.arange(len(codes)), codes] -= 1
    return np.asarray(np.square(errors).sum(axis=1))


def pointwise_loss(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    loss: str,
    labels: ArrayLike | None = None,
    pos_label: Any = None,
) -> Array:
    """Compute each row's loss.

    Its mean over the training rows is the :func:`empirical_risk`; that plus a penalty on
    complexity is the :func:`structural_risk`; and its mean over new data is the expected risk,
    which :func:`summarize` estimates.

    Parameters
    ----------
    y_true : array-like of shape (n_samples,)
        Labels or values.
    y_pred : array-like of shape (n_samples,) or (n_samples, n_classes)
        Labels for ``"zero_one"``, values for ``"squared"`` and ``"absolute"``, probabilities for
        ``"log"`` and ``"brier"``.
    loss : {"zero_one", "squared", "absolute", "log", "brier"}
        Log and Brier loss are scaled and clipped as in scikit-learn.
    labels : array-like, optional
        The classes of the probability columns, in order; by default the sorted labels of
        ``y_true``.
    pos_label : label, optional
        The class whose probability a vector ``y_pred`` holds; by default the greater label.

    Returns
    -------
    ndarray of shape (n_samples,)
        The losses.

    See Also
    --------
    empirical_risk : The mean of these losses.
    hard_rows : The rows of an Evaluation with the greatest loss.

    Examples
    --------
    >>> from sklearn_evalkit import pointwise_loss
    >>> pointwise_loss([1.0, 2.0], [1.5, 4.0], loss="squared").tolist()
    [0.25, 4.0]
    """
    check_choice(loss, "loss", _LOSSES)
    if loss == "zero_one":
        _, (true, predicted) = encode_together(y_true=y_true, y_pred=y_pred)
        return np.asarray(true != predicted, dtype=np.float64)
    if loss in ("squared", "absolute"):
        true, predicted = check_numbers(y_true, "y_true"), check_numbers(y_pred, "y_pred")
        check_same_length(y_true=true, y_pred=predicted)
        errors: Array = np.abs(true - predicted)
        return errors**2 if loss == "squared" else errors
    true = check_labels(y_true, "y_true")
    classes = np.unique(true) if labels is None else check_labels(labels, "labels")
    if len(classes) == 1:
        if classes[0].item() not in (-1, 0, 1):
            raise ValueError("y_true holds only one class. Pass labels=[...] to name them all.")
        classes = np.array([min(int(classes[0]), 0), 1])
    column = positive_index(classes, pos_label, symmetric=True) if len(classes) == 2 else 1
    proba = check_probabilities(y_pred, "y_pred", len(classes), column)
    check_same_length(y_true=true, y_pred=proba)
    return (log_losses if loss == "log" else brier_losses)(codes_in(classes, true, "y_true"), proba)


def empirical_risk(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    loss: str,
    sample_weight: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    pos_label: Any = None,
) -> float:
    """Compute the mean :func:`pointwise_loss` of a sample.

    On the training rows it understates the expected risk, the mean loss on new data, which
    :func:`summarize` estimates. :func:`structural_risk` adds a penalty in place of that gap.

    Parameters
    ----------
    y_true : array-like of shape (n_samples,)
        The true labels or values.
    y_pred : array-like
        Labels for ``"zero_one"``, values for ``"squared"`` and ``"absolute"``, and probabilities
        for ``"log"`` and ``"brier"``.
    loss : {"zero_one", "squared", "absolute", "log", "brier"}
        The loss of one row.
    sample_weight : array-like of shape (n_samples,), optional
        Weights, which act as repeats of the rows.
    labels : array-like, optional
        The classes of the columns of probabilities; by default the sorted labels.
    pos_label : label, optional
        The class whose probability a vector ``y_pred`` holds; by default the greater label.

    Returns
    -------
    float
        The mean loss.

    See Also
    --------
    structural_risk : The same, plus a price for complexity.
    summarize : The expected risk, on new rows.

    Examples
    --------
    >>> from sklearn_evalkit import empirical_risk
    >>> empirical_risk(["a", "b", "b", "b"], ["a", "a", "b", "b"], loss="zero_one")
    0.25
    """
    losses = pointwise_loss(y_true, y_pred, loss=loss, labels=labels, pos_label=pos_label)
    return float(np.average(losses, weights=check_weights(sample_weight, len(losses))))


def structural_risk(
    estimator: Any,
    X: Any,
    y: ArrayLike,
    *,
    loss: str,
    complexity: str | Callable[[Any], float],
    alpha: float,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Compute a fitted model's :func:`empirical_risk` plus ``alpha`` times its complexity.

    Regularised learners minimise this as a stand-in for the expected risk. To estimate the
    expected risk itself, use :func:`evaluate` and :func:`summarize`.

    Parameters
    ----------
    estimator : fitted estimator
        It is not refitted.
    X, y : array-like
        The rows to measure the loss on, usually the training rows.
    loss : {"zero_one", "squared", "absolute", "log", "brier"}
        The loss of one row.
    complexity : {"l0", "l1", "l2", "n_leaves"} or callable
        The number of non-zero coefficients, the sum of their sizes or of their squares (never
        the intercept), or the leaves of a tree or of all trees in an ensemble. These look
        inside a pipeline or a search. A callable is given ``estimator``.
    alpha : float
        The price of a unit of complexity. The loss is a mean, so ``Ridge(alpha=a)`` minimises
        the risk with ``alpha=a / n_samples``.
    sample_weight : array-like of shape (n_samples,), optional
        Weights, which act as repeats of the rows.

    Returns
    -------
    float
        The penalised risk.

    See Also
    --------
    empirical_risk : The loss alone.

    Examples
    --------
    >>> from sklearn.linear_model import LinearRegression
    >>> from sklearn_evalkit import structural_risk
    >>> X, y = [[0], [1], [2]], [0, 2, 4]
    >>> line = LinearRegression().fit(X, y)
    >>> round(structural_risk(line, X, y, loss="squared", complexity="l2", alpha=0.1), 6)
    0.4
    """
    check_choice(loss, "loss", _LOSSES)
    price = check_non_negative(alpha, "alpha")
    check_is_fitted(estimator)
    size = complexity(estimator) if callable(complexity) else _complexity(estimator, complexity)
    if loss not in ("log", "brier"):
        predicted, labels = estimator.predict(X), None
    elif hasattr(estimator, "predict_proba"):
        predicted, labels = estimator.predict_proba(X), estimator.classes_
    else:
        raise ValueError(f"loss={loss!r} needs an estimator with predict_proba; pick another loss.")
    risk = empirical_risk(y, predicted, loss=loss, sample_weight=sample_weight, labels=labels)
    return risk + price * check_non_negative(size, "complexity")


def _complexity(model: Any, kind: str) -> float:
    check_choice(kind, "complexity", (*_NORMS, "n_leaves"))
    while isinstance(model, Pipeline) or hasattr(model, "best_estimator_"):
        model = model[-1] if isinstance(model, Pipeline) else model.best_estimator_
    if kind in _NORMS and hasattr(model, "coef_"):
        coefficients = model.coef_.toarray() if sparse.issparse(model.coef_) else model.coef_
        return float(_NORMS[kind](np.asarray(coefficients)))
    members = getattr(model, "estimators_", [model])
    trees = members.ravel() if isinstance(members, np.ndarray) else members
    if kind == "n_leaves" and all(hasattr(tree, "get_n_leaves") for tree in trees):
        return float(sum(tree.get_n_leaves() for tree in trees))
    raise ValueError(
        f"complexity={kind!r} does not apply to {type(model).__name__}: the norms need coef_, "
        "and 'n_leaves' needs trees. Pass a function of the estimator."
    )

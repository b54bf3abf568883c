"""The one resampling loop that calls ``fit``."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..._validation import Seed, check_non_negative
from .._evaluation import Evaluation
from .._size import MAX_BYTES
from ._plan import Plan


def evaluate(
    estimators: Any,
    X: Any,
    y: ArrayLike,
    *,
    cv: Any = None,
    groups: ArrayLike | None = None,
    time: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    ids: ArrayLike | None = None,
    keep: Any = None,
    params: Mapping[str, Any] | None = None,
    pos_label: Any = None,
    include_train: bool = False,
    n_jobs: int | None = None,
    memory: Any = None,
    error_score: Any = "raise",
    max_bytes: float = MAX_BYTES,
    progress: bool | str = "auto",
    random_state: Seed = None,
    trust_frozen: bool = False,
) -> Evaluation:
    """Fit each model on each split, and store its out-of-sample predictions.

    Parameters
    ----------
    estimators : estimator or dict of str to estimator
        Classifiers or regressors, not both. Each fit uses a clone. With ``cv="prefit"`` they are
        fitted models, which need only ``predict``, and a dict's value may be a list of them, one
        a training run.
    X : array-like of shape (n_samples, ...)
        Anything that the estimators take. Rows go by position. If it is a frame, ``y``,
        ``groups``, ``time``, ``sample_weight`` and ``ids`` may name its columns, which the
        estimators then do not see. To make such a column a feature too, pass its values.
    y : array-like of shape (n_samples,)
        The target.
    cv : int, splitter, iterable of (train, test) or "prefit", optional
        By default 30 hold-outs of a third: by group if there are ``groups``, and else
        stratified for classifiers. With ``time`` it is :class:`RollingOrigin`.
        Under a bootstrap each model is also fitted on all rows.
        An int gives that many folds, not shuffled and blind to ``groups``, as in scikit-learn.
        "prefit" fits nothing, and tests the models as they are on all the rows.
    groups : array-like of shape (n_samples,), optional
        Rows that belong together. They go to the splitter, and intervals allow for them.
    time : array-like of shape (n_samples,), optional
        Each row's date or number, in any order. Rows of one time are one period, and intervals
        allow for neighbouring periods being alike. Splits that train on a test row's future are
        a leak. Beside ``groups``, the question is about the future of those same groups.
    sample_weight : array-like of shape (n_samples,), optional
        Weights for the scores only. Weights for fitting go in ``params``.
    ids : array-like of shape (n_samples,), optional
        A label for each row, for :func:`hard_rows`. By default the index of a pandas X or y.
    keep : str, list of str, DataFrame or dict, optional
        Columns to store, so that ``by`` can name them: names of X's, which stay features, or
        the columns themselves. Groups that are given by name are kept too.
    params : dict, optional
        Arguments of ``fit``; those with a value for each row are resampled with the rows. For
        arguments that differ by model, pass ``{model name: dict}``. Under scikit-learn's metadata
        routing, each model gets those that it requests, and ``groups`` too.
    pos_label : label, optional
        The positive class of every later question.
    include_train : bool, default=False
        Also store the predictions on the training rows.
    n_jobs : int, optional
        Parallel fits, through joblib. ``joblib.parallel_config`` chooses the backend.
    memory : path or joblib.Memory, optional
        Where to keep each fit's predictions, to resume a run or add a model. The splits must be
        seeded. So must the models: each one's first fit is always made anew, and the others are
        reused only if it predicts as before.
    error_score : "raise" or NaN, default="raise"
        With NaN a failed fit is left out, with a warning.
    max_bytes : int, default=8 GiB
        Refuse a run whose record would be larger, or that has over a million splits.
    progress : "auto" or bool, default="auto"
        "auto" shows a bar in a terminal or a notebook once the run has taken three seconds.
    random_state : int, RandomState or None, default=None
        Seeds the default ``cv``, or a random splitter that has no seed. It seeds no estimator.
    trust_frozen : bool, default=False
        Your word that the parts of the models that stay fitted, such as a ``FrozenEstimator``,
        never saw these rows. Without it such a model gets a warning, and no intervals or tests.

    Returns
    -------
    Evaluation
        The record that :func:`summarize`, :func:`compare` and the rest take.

    See Also
    --------
    Evaluation.from_test_set : The same record, from predictions made by any tool.
    sklearn.model_selection.cross_validate : Keeps scores in place of predictions.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from sklearn_evalkit import evaluate
    >>> ev = evaluate(GaussianNB(), *load_iris(return_X_y=True), cv=3)
    >>> ev.scores("accuracy")["GaussianNB"].tolist()
    [0.92, 0.94, 0.96]
    """
    if progress not in ("auto", True, False):
        raise ValueError(f"progress must be 'auto', True or False; got {progress!r}.")
    is_nan = isinstance(error_score, Real) and np.isnan(float(error_score))
    if error_score != "raise" and not is_nan:
        raise ValueError(
            f"error_score must be 'raise' or float('nan'); got {error_score!r}. No one number "
            "could stand for a failed fit under every metric."
        )
    max_bytes = check_non_negative(max_bytes, "max_bytes")
    about_rows = {"groups": groups, "sample_weight": sample_weight, "time": time}
    about_rows |= {"ids": ids, "keep": keep}
    plan = Plan.of(
        estimators,
        X,
        y,
        about_rows,
        cv=cv,
        pos_label=pos_label,
        memory=memory,
        random_state=random_state,
        trust_frozen=trust_frozen,
        params=params,
        include_train=include_train,
        raises=not is_nan,
        max_bytes=max_bytes,
    )
    return Evaluation(plan.record(plan.fits(n_jobs), progress))

"""The one resampling loop that calls ``fit``."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn import get_config
from sklearn.utils import indexable

from ..._sklearn import count_rows
from ..._validation import Seed, as_vector, check_non_negative, check_same_length
from .._design import read_design
from .._evaluation import Evaluation
from .._record import Record, Target
from .._sheet import take_named
from ._collecting import collect
from ._estimators import are_classifiers, check_estimators, classifies_when_fitted
from ._memory import check_memory, run_with_memory
from ._parts import (
    inner_groups,
    is_refitted,
    searches_in,
    warn_if_frozen,
    warn_of_inner_leak,
    warn_of_inner_splits,
)
from ._prefit import check_runs, splits_of_runs, target_of_runs
from ._resampling import (
    Budget,
    check_repeatable,
    choose_splitter,
    groups_for,
    make_splits,
    with_time,
)
from ._routing import route
from ._tasks import Data, Task, is_pairwise, run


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
    max_bytes: float = 8 * 2**30,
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
        An int gives that many folds, not shuffled, as in scikit-learn.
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
    raises = _check_options(error_score, progress)
    max_bytes = check_non_negative(max_bytes, "max_bytes")
    about_rows = {"groups": groups, "sample_weight": sample_weight, "time": time}
    about_rows |= {"ids": ids, "keep": keep}
    if isinstance(cv, str):
        _check_prefit(cv, params, include_train)
        runs = check_runs(estimators)
        fitted = [model for own in runs.values() for model in own]
        X, y, about_rows = take_named(X, y, about_rows, fitted)
        target = target_of_runs(runs, y, pos_label=pos_label, **about_rows)
        data, splits = _data(X, y, target, {}), splits_of_runs(runs, target, max_bytes)
        tasks = (
            Task(name, number, model, *splits[number], raises)
            for name, own in runs.items()
            for number, model in enumerate(own)
        )
        n_runs = {name: len(own) for name, own in runs.items()}
        records = collect(run(tasks, data, n_jobs), n_runs, splits, False, progress)
        return Evaluation(Record.of_runs(target, records))

    models, memory = check_estimators(estimators), check_memory(memory)
    X, y, about_rows = take_named(X, y, about_rows)
    fit_params, groups, sample_weight = route(params or {}, models, cv, about_rows)
    about_rows = with_time(cv, about_rows | {"groups": groups, "sample_weight": sample_weight})
    target, data = target_and_data(models, X, y, fit_params, pos_label=pos_label, **about_rows)
    if not get_config()["enable_metadata_routing"]:
        for name, model in models.items():
            fit_params[name] = inner_groups(model, target) | fit_params[name]
    splitter = choose_splitter(cv, models, target, random_state)
    groups = groups_for(splitter, cv, target, groups)
    splits = make_splits(splitter, data, groups, Budget(models, target, include_train, max_bytes))
    if memory is not None:
        check_repeatable(splitter, splits, data, groups)
    design = read_design(splits, target.groups, target.periods)
    on_all_rows = design.kind == "bootstrap"
    if on_all_rows:
        warn_of_inner_splits(models, splits.n_rows)
    frozen = {name: not trust_frozen and warn_if_frozen(name, models[name]) for name in models}
    inner_leaks = {name: warn_of_inner_leak(name, models[name], target) for name in models}

    def tasks_of(name: str) -> Iterator[Task]:
        model, rows = models[name], np.arange(splits.n_rows)
        traits = {"pairwise": is_pairwise(model), "holds_a_search": bool(searches_in(model))}
        for split, (train, test) in enumerate(splits):
            yield Task(name, split, model, train, test, raises, include_train, **traits)
        if on_all_rows:
            yield Task(name, None, model, rows, rows, raises, False, **traits)

    n_fits = len(splits) + on_all_rows
    if memory is None:
        results = run((task for name in models for task in tasks_of(name)), data, n_jobs)
    else:
        results = run_with_memory(memory, list(models), tasks_of, n_fits, data, n_jobs)
    records = collect(results, dict.fromkeys(models, n_fits), splits, include_train, progress)
    for name, model in models.items():
        records[name] = replace(
            records[name],
            frozen=frozen[name],
            refitted=is_refitted(model),
            inner_leak=inner_leaks[name],
        )
    return Evaluation(Record(target, splits, records, design))


def _check_prefit(cv: str, params: Mapping[str, Any] | None, include_train: bool) -> None:
    if cv != "prefit":
        raise ValueError(f"cv must be an int, a splitter, splits or 'prefit'; got {cv!r}.")
    if params or include_train:
        raise ValueError(
            "cv='prefit' fits nothing and has no training rows. Leave out params and include_train."
        )


def target_and_data(
    models: dict[str, Any], X: Any, y: ArrayLike, params: dict[str, Any], **about_rows: Any
) -> tuple[Target, Data]:
    name, first = next(iter(models.items()))
    by_a_trial = partial(classifies_when_fitted, first, X, params.get(name, {}))
    classify = are_classifiers(models.values(), y, about_rows["pos_label"], by_a_trial)
    target = Target.of(y, classify, **about_rows)
    return target, _data(X, y, target, params)


def _data(X: Any, y: ArrayLike, target: Target, params: dict[str, dict[str, Any]]) -> Data:
    check_same_length(X=range(count_rows(X)), y=target.y)
    labels = as_vector(y, "y") if target.classes is None else target.decode(target.y)
    return Data(indexable(X)[0], labels, target.classes, params)


def _check_options(error_score: Any, progress: Any) -> bool:
    """Whether a failed fit raises."""
    if progress not in ("auto", True, False):
        raise ValueError(f"progress must be 'auto', True or False; got {progress!r}.")
    if error_score != "raise" and not (
        isinstance(error_score, Real) and np.isnan(float(error_score))
    ):
        raise ValueError(
            f"error_score must be 'raise' or float('nan'); got {error_score!r}. No one number "
            "could stand for a failed fit under every metric."
        )
    return bool(error_score == "raise")

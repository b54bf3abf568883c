"""The one resampling loop that calls ``fit``."""

import copy
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral, Real
from typing import Any

import joblib
import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.exceptions import FitFailedWarning
from sklearn.model_selection import GroupShuffleSplit, ShuffleSplit, check_cv
from sklearn.utils import get_tags, indexable

from .._sklearn import count_rows
from .._validation import Array, Seed, as_vector, check_non_negative, check_same_length
from ..model_selection import RepeatedStratifiedHoldOut
from ._design import read_design
from ._evaluation import Evaluation
from ._fitting import Data, Fitted, Task, is_pairwise, run
from ._imports import check_names
from ._record import ModelRecord, Record, Target
from ._responses import METHODS, ResponseWriter
from ._splits import MOST_SPLITS, Splits, is_implied

_SECONDS_BEFORE_PROGRESS = 3


def evaluate(
    estimators: Any,
    X: Any,
    y: ArrayLike,
    *,
    cv: Any = None,
    groups: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    params: Mapping[str, Any] | None = None,
    pos_label: Any = None,
    include_train: bool = False,
    n_jobs: int | None = None,
    memory: Any = None,
    error_score: Any = "raise",
    max_bytes: float = 8 * 2**30,
    progress: bool | str = "auto",
    random_state: Seed = None,
) -> Evaluation:
    """Fit each model on each split, and store its out-of-sample predictions.

    Parameters
    ----------
    estimators : estimator or dict of str to estimator
        Classifiers or regressors, not both. Each fit uses a clone.
    X : array-like of shape (n_samples, ...)
        Anything that the estimators take. Rows go by position.
    y : array-like of shape (n_samples,)
        The target.
    cv : int, splitter or iterable of (train, test), optional
        By default 30 hold-outs of a third: by group if there are ``groups``, and else
        stratified for classifiers. Under a bootstrap each model is also fitted on all rows.
    groups : array-like of shape (n_samples,), optional
        Rows that belong together. They go to the splitter, and intervals allow for them.
    sample_weight : array-like of shape (n_samples,), optional
        Weights for the scores only. Weights for fitting go in ``params``.
    params : dict, optional
        Arguments of ``fit``; those with a value for each row are resampled with the rows. For
        arguments that differ by model, pass ``{model name: dict}``.
    pos_label : label, optional
        The positive class of every later question.
    include_train : bool, default=False
        Also store the predictions on the training rows.
    n_jobs : int, optional
        Parallel fits, through joblib. ``joblib.parallel_config`` chooses the backend.
    memory : path or joblib.Memory, optional
        Where to keep each fit's predictions, to resume a run or add a model. The splits must be
        seeded. A fit is known by the data, the parameters, and your own code with the values
        that it reads; files and environment variables that it reads are not watched.
    error_score : "raise" or NaN, default="raise"
        With NaN a failed fit is left out, with a warning.
    max_bytes : int, default=8 GiB
        Refuse a run whose record would be larger, or that has over a million splits.
    progress : "auto" or bool, default="auto"
        "auto" shows a bar once the run has taken three seconds.
    random_state : int, RandomState or None, default=None
        Seeds the default ``cv``, or a random splitter that has no seed. It seeds no estimator.

    Returns
    -------
    Evaluation
        The record that :func:`summarize`, :func:`compare` and the rest take.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from sklearn_evalkit import evaluate
    >>> ev = evaluate(GaussianNB(), *load_iris(return_X_y=True), cv=3)
    >>> ev.scores("accuracy")["GaussianNB"].tolist()
    [0.92, 0.94, 0.96]
    """
    models = _check_estimators(estimators)
    raises = _check_options(error_score, progress)
    classify = is_classifier(next(iter(models.values())))
    target = Target.of(y, classify, groups=groups, sample_weight=sample_weight, pos_label=pos_label)
    check_same_length(X=range(count_rows(X)), y=target.y)
    labels = target.decode(target.y) if classify else as_vector(y, "y")
    data = Data(indexable(X)[0], labels, target.classes, _params_by_model(params, models))

    budget = _Budget(models, target, include_train, check_non_negative(max_bytes, "max_bytes"))
    splitter = _splitter(cv, target, labels, random_state)
    groups = target.groups if cv is None else groups  # their names must not change the splits
    splits = _make_splits(splitter, data, groups, budget)
    if memory is not None:
        memory = _check_memory(memory, splitter, splits, data, groups)
    design = read_design(splits, target.groups)
    if design.kind == "bootstrap":
        _warn_of_inner_splits(models, splits.n_rows)

    on_all_rows = design.kind == "bootstrap"
    tasks = _tasks(models, splits, on_all_rows, include_train, raises)
    results = _with_progress(
        run(tasks, data, n_jobs, memory), len(models) * (len(splits) + on_all_rows), progress
    )
    records = _collect(results, list(models), splits, on_all_rows, include_train)
    return Evaluation(Record(target, splits, records, design))


def _check_estimators(estimators: Any) -> dict[str, Any]:
    if isinstance(estimators, Mapping):
        models = check_names(estimators, "estimators")
    else:
        models = {type(estimators).__name__: estimators}
    for name, model in models.items():
        if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
            raise TypeError(
                f"estimators must be an instance with fit and predict, or a dict of them by name; "
                f"{name!r} is {model!r}."
            )
        if not hasattr(model, "__sklearn_tags__"):
            raise TypeError(
                f"The model {name!r} in estimators does not say what kind it is. Derive it from "
                "ClassifierMixin or RegressorMixin, and BaseEstimator."
            )
    kinds = {get_tags(model).estimator_type or "regressor" for model in models.values()}
    if kinds not in ({"classifier"}, {"regressor"}):
        raise TypeError(
            f"estimators must be all classifiers or all regressors; got {sorted(kinds)}."
        )
    return models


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


def _params_by_model(params: Mapping[str, Any] | None, models: dict[str, Any]) -> dict[str, Any]:
    params = params or {}
    by_model = all(key in models and isinstance(value, Mapping) for key, value in params.items())
    chosen = {name: params.get(name, {}) if by_model else params for name in models}
    return {name: dict(each) for name, each in chosen.items()}


def _splitter(cv: Any, target: Target, labels: Array, random_state: Seed) -> Any:
    classify = target.classes is not None
    if isinstance(random_state, np.random.Generator):
        random_state = np.random.RandomState(random_state.bit_generator)
    is_unseeded = getattr(cv, "random_state", 0) is None and getattr(cv, "shuffle", True)
    if is_unseeded and random_state is not None:
        cv = copy.copy(cv)
        cv.random_state = random_state
    if cv is not None:
        # check_cv would run a generator to its end, however long.
        is_iterable = isinstance(cv, Iterable) and not isinstance(cv, str)
        return cv if is_iterable else check_cv(cv, labels, classifier=classify)
    if target.groups is not None:
        return GroupShuffleSplit(30, test_size=1 / 3, random_state=random_state)
    splitter = RepeatedStratifiedHoldOut if classify else ShuffleSplit
    return splitter(30, test_size=1 / 3, random_state=random_state)


class _Budget:
    """Refuses splits whose record would be too large, before it is made."""

    def __init__(
        self, models: dict[str, Any], target: Target, include_train: bool, max_bytes: float
    ) -> None:
        k = 0 if target.classes is None else len(target.classes)
        widths = dict(zip(METHODS, (1 if k else 8, 8 * k, 8 if k == 2 else 8 * k), strict=True))
        self._row_bytes = sum(
            width
            for model in models.values()
            for method, width in widths.items()
            if hasattr(model, method)
        )
        self._n_rows, self._include_train, self._max_bytes = len(target.y), include_train, max_bytes

    def watch(self, pairs: Iterable[Any], n_splits: int) -> Iterator[Any]:
        """``n_splits`` is how many to expect; 0 if that is not known."""
        used = 0
        for done, (train, test) in enumerate(pairs, 1):
            if not len(test):
                raise ValueError(f"Split {done - 1} of cv has no test rows; remove it.")
            stored = len(test) + len(train) * (not is_implied(train, test, self._n_rows))
            used += 4 * stored + self._row_bytes * (len(test) + self._include_train * len(train))
            expected = max(n_splits, done)
            # Splits by group or time vary in size, so only a gross excess is refused early.
            estimate = used * expected // done
            if used > self._max_bytes or estimate > 2 * self._max_bytes or expected > MOST_SPLITS:
                raise ValueError(
                    f"{expected:,} splits would store about {estimate:,} bytes, and the limits "
                    f"are max_bytes={self._max_bytes:,.0f} and {MOST_SPLITS:,} splits. Use fewer "
                    "splits or models, or raise max_bytes."
                )
            yield train, test


def _pairs(splitter: Any, data: Data, groups: ArrayLike | None) -> tuple[Iterable[Any], int]:
    if not hasattr(splitter, "split"):
        return splitter, 0
    arguments = data.X, data.y, None if groups is None else as_vector(groups, "groups")
    count = splitter.get_n_splits(*arguments) if hasattr(splitter, "get_n_splits") else 0
    return splitter.split(*arguments), int(count) if isinstance(count, Integral) else 0


def _make_splits(splitter: Any, data: Data, groups: ArrayLike | None, budget: _Budget) -> Splits:
    return Splits.collect(budget.watch(*_pairs(splitter, data, groups)), len(data.y), "cv")


def _check_memory(
    memory: Any, splitter: Any, splits: Splits, data: Data, groups: ArrayLike | None
) -> Any:
    if isinstance(memory, str | os.PathLike):
        memory = joblib.Memory(os.fspath(memory), verbose=0)
    if not hasattr(memory, "cache"):
        raise TypeError(f"memory must be a path or a joblib.Memory; got {memory!r}.")
    if hasattr(splitter, "split"):
        again = zip(splits, _pairs(splitter, data, groups)[0], strict=False)
        if not all(all(map(np.array_equal, first, second)) for first, second in again):
            raise ValueError(
                "memory could never resume this run, because the splits differ on every call. "
                "Pass an int as random_state: to the splitter, or to evaluate."
            )
    return memory


def _splits_again(model: Any, n_rows: int) -> bool:
    # Gradient boosting stops early if it has a patience; its histogram kind, on many rows.
    stops = getattr(model, "early_stopping", getattr(model, "n_iter_no_change", None) is not None)
    holds_rows_back = getattr(model, "validation_fraction", None) is not None and (
        n_rows > 10_000 if stops == "auto" else stops
    )
    return bool(holds_rows_back) or not isinstance(getattr(model, "cv", "prefit"), str)


def _warn_of_inner_splits(models: dict[str, Any], n_rows: int) -> None:
    for name, model in models.items():
        parts = [model, *(each for each in model.get_params().values() if hasattr(each, "fit"))]
        if any(_splits_again(part, n_rows) for part in parts):
            warnings.warn(
                f"The model {name!r} splits its training set again (an inner cv). Under a "
                "bootstrap, copies of a row straddle those inner folds, so it tunes itself on "
                "leaked rows. Evaluate it with hold-outs or k-fold, or fix its settings first.",
                stacklevel=3,
            )


def _tasks(
    models: dict[str, Any], splits: Splits, on_all_rows: bool, include_train: bool, raises: bool
) -> Iterator[Task]:
    for name, model in models.items():
        pairwise = is_pairwise(model)
        for split, (train, test) in enumerate(splits):
            yield Task(name, split, model, pairwise, train, test, include_train, raises)
        if on_all_rows:
            rows = np.arange(splits.n_rows)
            yield Task(name, None, model, pairwise, rows, rows, False, raises)


def _with_progress(
    results: Iterator[Fitted | str], total: int, progress: bool | str
) -> Iterator[Fitted | str]:
    if not progress:
        return results
    from tqdm import tqdm  # on first use, to keep importing the package quick

    delay = _SECONDS_BEFORE_PROGRESS if progress == "auto" else 0
    return iter(tqdm(results, total=total, desc="evaluate", unit="fit", delay=delay))


def _collect(
    results: Iterator[Fitted | str],
    names: list[str],
    splits: Splits,
    on_all_rows: bool,
    include_train: bool,
) -> dict[str, ModelRecord]:
    sides = {on: splits.rows(on) for on in ("test", "train")[: 1 + include_train]}
    records, failures = {}, []
    for name in names:
        writers = {on: ResponseWriter(rows) for on, rows in sides.items()}
        failed, full = np.zeros(len(splits), dtype=bool), {}
        for split in range(len(splits) + on_all_rows):
            result = next(results)
            if isinstance(result, str):
                failures.append(result)
                failed[split : split + 1] = True
            elif split == len(splits):
                full = {"full": result["test"]}
            else:
                for on, writer in writers.items():
                    writer.write(split, result[on])
        records[name] = ModelRecord(
            {on: each.finish() for on, each in writers.items()} | full, failed
        )
    next(results, None)  # lets the progress bar and joblib close
    if all(record.failed.all() for record in records.values()):
        raise ValueError(f"Every fit failed. {failures[0]}")
    if failures:
        message = f"{len(failures)} fits failed and are left out. {failures[0]}"
        warnings.warn(message, FitFailedWarning, stacklevel=3)
    return records

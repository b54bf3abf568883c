"""Would more data help?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import FitFailedWarning

from .._sentences import note
from .._validation import (
    Array,
    Seed,
    as_vector,
    check_choice,
    check_fraction,
    check_numbers,
    make_rng,
)
from .._warn import warn
from ..evaluation import (
    AVERAGES,
    AllFitsFailedError,
    Budget,
    ModelRecord,
    Record,
    Splits,
    check_estimators,
    choose_splitter,
    evaluate,
    groups_for,
    make_splits,
    methods_of,
    record_of,
    take_named,
    target_and_data,
    time_of_training_rows,
    with_time,
)
from ..inference import Estimate, Inquiry, estimate, variance_estimator_for
from ..metrics import Metric, Scoring, priced_on
from ..model_selection import order_at_random, order_by_group, prefix
from . import _notes
from ._table import Table

_MOST_BYTES_A_SIZE = 8 * 2**30


@dataclass(frozen=True)
class LearningRow:
    model: str
    train_size: int
    estimate: float | None
    low: float | None
    high: float | None
    gain: float | None = None
    gain_low: float | None = None
    gain_high: float | None = None
    standard_error: float | None = None


def learning_gain(
    estimators: Any,
    X: Any,
    y: ArrayLike,
    scoring: Any,
    *,
    train_sizes: ArrayLike = (0.125, 0.25, 0.5, 1.0),
    cv: Any = None,
    groups: ArrayLike | None = None,
    time: ArrayLike | None = None,
    pos_label: Any = None,
    n_jobs: int | None = None,
    memory: Any = None,
    random_state: Seed = None,
    confidence_level: float = 0.95,
    trust_frozen: bool = False,
    average: str = "auto",
) -> Table[LearningRow]:
    """Score each model at several training sizes, and measure what each step up gains.

    This fits every model on every split at every size. All sizes share the test sets, and each
    smaller training set lies inside the next: stratified for classes, of whole groups where
    there are groups, and of the latest rows under splits forward in time.

    Parameters
    ----------
    estimators : estimator or dict of str to estimator
        Classifiers or regressors. Each fit uses a clone.
    X : array-like of shape (n_samples, ...)
        Anything that the estimator takes.
    y : array-like of shape (n_samples,)
        The target.
    scoring : str or scorer
        A scorer's name or a ``make_scorer`` object.
    train_sizes : array-like, default=(0.125, 0.25, 0.5, 1.0)
        Shares of each split's training rows, or whole numbers of rows.
    cv : int, splitter or iterable of splits, optional
        By default 30 hold-outs of a third, by group if there are ``groups``; with ``time``, splits
        forward in time.
    groups : array-like of shape (n_samples,), optional
        Rows that belong together, such as a patient's visits. Intervals allow for them.
    time : array-like of shape (n_samples,), optional
        Each row's date or number. Rows of one time are one period.
    pos_label : label, optional
        The positive class of two. Needed unless the labels are 0/1, -1/1 or bool.
    n_jobs : int, optional
        How many fits run at a time.
    memory : path or joblib.Memory, optional
        Where to keep each fit's predictions, to resume a run. The splits and models must be seeded.
    trust_frozen : bool, default=False
        Your word that the parts of a model that stay fitted never saw these rows. Without it such a
        model gets no intervals.
    random_state : int, RandomState or None, default=None
        Seeds the default splits, and the choice of the smaller sets, which is otherwise always the
        same for the same splits.
    confidence_level : float, default=0.95
        The intended coverage of each interval.
    average : {"auto", "splits", "rows"}, default="auto"
        Take the mean over the splits, or score all their predictions together. "auto" does the
        second where the test sets are unequal or small.

    Returns
    -------
    Table
        A row for each model and size: ``model``, ``train_size`` (in rows), ``estimate``, ``low``,
        ``high``, and the ``gain`` over the size before with ``gain_low`` and ``gain_high``.
        ``standard_error`` is that of the estimate.

    See Also
    --------
    LearningDisplay : This table as a picture.
    bias_variance : Variance is the part of the loss that more data removes.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from sklearn_evalkit import learning_gain
    >>> X, y = load_iris(return_X_y=True)
    >>> small, large = learning_gain(
    ...     KNeighborsClassifier(), X, y, "accuracy", train_sizes=[6, 100], random_state=0
    ... )
    >>> large.gain_low > 0
    True
    """
    models = check_estimators(estimators)
    level = check_fraction(confidence_level, "confidence_level")
    if isinstance(cv, str):
        raise ValueError(
            f"learning_gain must fit the models, so cv cannot be {cv!r}. Pass a splitter."
        )
    check_choice(average, "average", AVERAGES)
    X, y, about_rows = take_named(X, y, {"groups": groups, "time": time, "ids": None, "keep": None})
    about_rows = with_time(cv, about_rows)
    target, data = target_and_data(models, X, y, {}, pos_label=pos_label, **about_rows)
    splitter = choose_splitter(cv, models, target, random_state)
    groups = groups_for(splitter, cv, target, about_rows["groups"])
    budget = Budget(target, _MOST_BYTES_A_SIZE, [*map(methods_of, models.values())])
    splits = make_splits(splitter, data, groups, budget)
    whole = replace(Record.of(target, splits, {}), average=average)
    chosen = Scoring.of(priced_on(X, scoring))
    whole.metric(chosen)  # fails before the fits
    rng = make_rng(0 if random_state is None else random_state)
    is_in_time = variance_estimator_for(whole.design, splits, target.periods).is_in_time
    orders = list(_orders(whole, is_in_time, rng))

    fits: dict[str, ModelRecord] = {}
    options: dict[str, Any] = about_rows | {
        "pos_label": pos_label,
        "n_jobs": n_jobs,
        "memory": memory,
        "error_score": np.nan,
        "trust_frozen": trust_frozen,
    }
    steps = []
    all_sizes = _sizes(train_sizes, splits)
    for sizes in all_sizes:
        pairs = [
            (prefix(train, order, size, target.periods if is_in_time else target.groups), test)
            for (train, test), order, size in zip(splits, orders, sizes, strict=True)
        ]
        size = round(float(np.mean([len(train) for train, _ in pairs])))
        if size in steps:
            continue
        try:
            fitted = record_of(evaluate(models, X, y, cv=pairs, **options)).models
        except AllFitsFailedError as error:
            if sizes is all_sizes[-1] and all(each.failed.all() for each in fits.values()):
                raise
            warn(f"On {size:,} rows: {error}", FitFailedWarning)
            fitted = dict.fromkeys(
                models, ModelRecord({"test": {}}, np.ones(len(splits), dtype=bool))
            )
        fits |= {_key(name, size): model for name, model in fitted.items()}
        steps.append(size)
    record = replace(whole, models=fits)
    return gain_table(record, record.metric(chosen), list(models), steps, level)


def _key(name: str, size: int) -> str:
    return f"{name} on {size:,} rows"


def _orders(record: Record, is_in_time: bool, rng: np.random.Generator) -> Iterator[Array]:
    """For each split, the order in which its training rows join the smaller sets."""
    target, splits = record.target, record.splits
    strata = None if target.classes is None else target.y
    time = time_of_training_rows(splits, target.periods) if is_in_time else None
    for train, _ in splits:
        if time is not None:
            yield time[train].argsort(kind="stable")[::-1]
        elif target.groups is not None:
            yield order_by_group(train, target.groups, strata, rng)
        else:
            yield order_at_random(train, strata, rng)


def _sizes(train_sizes: ArrayLike, splits: Splits) -> list[Array]:
    """For each step, rising, each split's number of rows."""
    steps = np.unique(check_numbers(train_sizes, "train_sizes"))
    are_counts, most = as_vector(train_sizes, "train_sizes").dtype.kind in "iu", splits.train_sizes
    if steps[0] <= 0 or steps[-1] > (most.min() if are_counts else 1) or len(steps) < 2:
        raise ValueError(
            f"train_sizes must be two or more shares above 0 and up to 1.0, or whole numbers of "
            f"rows up to {most.min():,}; got {train_sizes!r}."
        )
    rows = (np.full(len(most), step) if are_counts else np.rint(step * most) for step in steps)
    return [np.maximum(each, 1).astype(np.intp) for each in rows]


def gain_table(
    record: Record, metric: Metric, names: list[str], sizes: list[int], level: float
) -> Table[LearningRow]:
    """The record has the full splits, and a model for each name and size."""
    inquiry, rows = Inquiry.of(record), []
    notes = [
        note("scope.learning", metric=metric.name),
        _notes.scope(inquiry, level),
        note("reading.gain"),
        *_notes.about_record(inquiry),
    ]
    for name in names:
        before = None
        for size in sizes:
            evidence = inquiry.measure(_key(name, size), metric)
            score = estimate(inquiry, evidence)
            gain = Estimate() if before is None else estimate(inquiry, evidence, before)
            numbers = score.value, *score.limits(level), gain.value, *gain.limits(level)
            rows.append(LearningRow(name, size, *numbers, score.standard_error))
            notes += [*_notes.about_scores(inquiry, evidence), score.reason, gain.reason]
            before = evidence
    return Table(rows, notes + _notes.about_metrics(inquiry, [metric]))

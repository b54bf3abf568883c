"""An interval for a score on one test set, from arrays."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import UndefinedMetricWarning

from .._sentences import listed, note
from .._validation import (
    Array,
    Seed,
    as_array,
    as_vector,
    check_choice,
    check_count,
    check_fraction,
    check_labels,
    check_numbers,
    check_probabilities,
    check_same_length,
    codes_in,
    encode,
    encode_together,
    make_rng,
    positive_index,
)
from .._warn import warn
from ..evaluation import ModelRecord, Record, Target
from ..inference import Inquiry, estimate
from ..metrics import Batch, Metric, Scoring
from ..stats import ScoreInterval, bootstrap_limits

_FEW_VALUES = 20


def score_interval(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    scoring: Any,
    method: str = "auto",
    confidence_level: float = 0.95,
    n_resamples: int = 1000,
    pos_label: Any = None,
    random_state: Seed = None,
) -> ScoreInterval:
    """Estimate one fitted model's score, with an interval, from one test set.

    Parameters
    ----------
    y_true : array-like of shape (n_samples,)
        Labels or values.
    y_pred : array-like of shape (n_samples,) or (n_samples, n_classes)
        What the metric takes: labels, values, the positive class's scores, or a column of
        probabilities for each class in sorted order.
    scoring : str or scorer
        A scorer's name or a ``make_scorer`` object. The result keeps its sign.
    method : {"auto", "bootstrap"}, default="auto"
        ``"auto"`` is the interval of :func:`summarize`, which for a proportion is Wilson's.
        ``"bootstrap"`` is studentized for a mean loss, and by percentiles for the rest; where all
        resamples agree, as for a perfect score, it gives way to ``"auto"``.
    confidence_level : float, default=0.95
        The intended coverage.
    n_resamples : int, default=1000
        The resamples of ``"bootstrap"``.
    pos_label : label, optional
        The positive class, and the one that a vector of scores favours.
    random_state : int, RandomState or None, default=None
        Seeds ``"bootstrap"``.

    Returns
    -------
    result
        With ``estimate``, ``low``, ``high`` and ``method``. The limits are NaN where the rows
        are too few or too alike to show any doubt.

    See Also
    --------
    summarize : Intervals from an Evaluation, under any design.

    References
    ----------
    Wilson (1927). Probable inference, the law of succession, and statistical inference. JASA 22.

    Examples
    --------
    >>> from sklearn_evalkit import score_interval
    >>> result = score_interval([0, 1] * 10, [0, 1] * 10, scoring="accuracy")
    >>> result.estimate, round(result.low, 3), result.method
    (1.0, 0.839, 'wilson')
    """
    check_choice(method, "method", ("auto", "bootstrap"))
    check_count(n_resamples, "n_resamples", 2)
    level = check_fraction(confidence_level, "confidence_level")
    chosen = Scoring.of(scoring)
    chosen.check_direction()
    own = chosen.favours
    if own is not None and pos_label not in (None, own):
        raise ValueError(f"pos_label={pos_label!r}, but scoring is bound to {own!r}. Drop one.")
    pos_label = own if pos_label is None else pos_label
    classes, batch = _as_batch(y_true, y_pred, chosen, pos_label)
    metric = chosen.metric(batch.y, classes, pos_label, "pos_label=...")
    rng = make_rng(random_state)
    if metric.meets_zeros:
        zeros = np.flatnonzero(batch.y == 0)
        counts = {"n": len(zeros), "n_rows": len(batch.y), "rows": listed([*map(str, zeros)])}
        warn(str(note("true_zeros", metric=metric.name, **counts)), UndefinedMetricWarning)
        return ScoreInterval(math.nan, math.nan, math.nan, "undefined")
    measured = metric.kernel.measure_without_terms(batch)
    value, limits = metric.sign * float(measured.values[0]) + 0.0, None
    if method == "bootstrap" and not (math.isnan(value) or metric.open_side):
        limits = bootstrap_limits(metric, batch, value, level, n_resamples, rng)
    if measured.undefined[0]:
        warn(
            f"{metric.name} is undefined on these rows: a class is never true or never predicted, "
            "or the target is constant.",
            UndefinedMetricWarning,
        )
    if limits:
        return ScoreInterval(value, *limits, "bootstrap")
    return _as_summarized(metric, batch, classes, value, level)


def _as_summarized(
    metric: Metric, batch: Batch, classes: Array | None, value: float, level: float
) -> ScoreInterval:
    model = ModelRecord({"test": {batch.method: batch.response}}, np.zeros(1, dtype=bool), 1)
    target = Target(batch.y, classes, None, None, None)
    inquiry = Inquiry.of(Record.of_runs(target, {"model": model}))
    result = estimate(inquiry, inquiry.measure("model", metric))
    low, high = (math.nan if limit is None else limit for limit in result.limits(level))
    return ScoreInterval(value, low, high, result.method or "undefined", result.standard_error)


def _as_batch(
    y_true: ArrayLike, y_pred: ArrayLike, scoring: Scoring, pos_label: Any
) -> tuple[Array | None, Batch]:
    methods, true = scoring.parts.methods, as_vector(y_true, "y_true")
    classes: Array | None
    if not (scoring.needs_classes or true.dtype.kind == "U" or _are_codes(scoring, true, y_pred)):
        classes, method = None, "predict"
        y, response = check_numbers(true, "y_true"), check_numbers(y_pred, "y_pred")
    elif methods == ("predict",):
        method = "predict"
        classes, (y, response) = encode_together(y_true=true, y_pred=y_pred)
        classes, y, response = _with_two_classes(classes, pos_label, y, response)
    else:
        classes, y = _scored_classes(check_labels(true, "y_true"), y_pred, scoring, pos_label)
        k = len(classes)
        favoured = positive_index(classes, pos_label, symmetric=True) if k == 2 else 1
        is_table = as_array(y_pred, "y_pred").shape[1:] not in ((), (1,))
        if "decision_function" not in methods or (is_table and k == 2):
            method, response = "predict_proba", check_probabilities(y_pred, "y_pred", k, favoured)
        else:
            method = "decision_function"
            response = check_numbers(y_pred, "y_pred", vector=k == 2) * (1 if favoured else -1)
    check_same_length(y_true=y, y_pred=response)
    return classes, replace(Batch.single(y, method, response, None), rows=np.arange(len(y)))


def _are_codes(scoring: Scoring, true: Array, y_pred: ArrayLike) -> bool:
    """A user's function may score classes that are given as a few whole numbers."""
    predicted = as_array(y_pred, "y_pred")
    are_whole = true.dtype.kind in "iu" and predicted.dtype.kind in "iu"
    return (
        scoring.declared is None and are_whole and len(np.union1d(true, predicted)) <= _FEW_VALUES
    )


def _scored_classes(
    labels: Array, y_pred: ArrayLike, scoring: Scoring, pos_label: Any
) -> tuple[Array, Array]:
    """The classes that scores speak of, which a test set need not all hold, and its codes."""
    named = scoring.parts.kwargs.get("labels")
    if named is not None:
        classes = np.unique(check_labels(named, "labels"))
        return classes, codes_in(classes, labels, "y_true")
    classes, y = encode(labels)
    if len(classes) > 1:
        return classes, y
    only = classes[0].item()
    if "decision_function" in scoring.parts.methods:
        raise ValueError("y_true holds only one class. Pass a test set with all the classes.")
    is_vector = as_array(y_pred, "y_pred").shape[1:] in ((), (1,))
    # The other class's name matters only for the order of a table's columns.
    if only not in (-1, 0, 1) and (pos_label is None or (pos_label == only and not is_vector)):
        raise ValueError(
            f"y_true holds only one class, {only!r}, which hides whose probabilities y_pred holds. "
            "Pass one column of them, and name its class with pos_label."
        )
    classes, y = _with_two_classes(classes, pos_label, y)
    return classes, y


def _with_two_classes(classes: Array, pos_label: Any, *codes: Array) -> tuple[Array, ...]:
    """Add the class that a test set of a single label lacks."""
    if len(classes) > 1:
        return classes, *codes
    only = classes[0].item()
    if pos_label is not None and positive_index(classes, pos_label) < 0:
        other = pos_label
    else:
        other = f"not {only}" if isinstance(only, str) else int(only != 1)
    both = np.unique([only, other])
    return both, *(each + both.tolist().index(only) for each in codes)

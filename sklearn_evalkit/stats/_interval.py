"""An interval for a score on one test set."""

import math
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit
from sklearn.exceptions import UndefinedMetricWarning

from .._progress import with_clock
from .._validation import (
    Array,
    Seed,
    as_array,
    as_vector,
    check_choice,
    check_count,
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
from ..metrics import (
    Batch,
    Kernel,
    LossKernel,
    Measured,
    Metric,
    Scoring,
    SmoothKernel,
    divide,
)
from ._bootstrap import draw_totals
from ._results import critical_value

# With more responses than this, a single sort or pass may keep the user waiting.
_VALUES_IN_A_LONG_STEP = 1_000_000
_FEW_VALUES = 20


@dataclass(frozen=True)
class ScoreInterval:
    """The result of :func:`score_interval`."""

    estimate: float
    low: float
    high: float
    method: str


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
        ``"auto"`` is Wilson's interval for a proportion, Newcombe's for ROC AUC, a normal one
        on the logit scale for the AUC of many classes, and else the bootstrap: studentized for a
        mean loss, by percentiles for the rest, and widened where a class has too few rows or
        errors to show its doubt.
    confidence_level : float, default=0.95
        The intended coverage.
    n_resamples : int, default=1000
        Bootstrap resamples.
    pos_label : label, optional
        The positive class, and the one that a vector of scores favours.
    random_state : int, RandomState or None, default=None
        Seeds the bootstrap.

    Returns
    -------
    result
        With ``estimate``, ``low``, ``high`` and ``method``.

    See Also
    --------
    summarize : Intervals from an Evaluation, under any design.

    References
    ----------
    Wilson (1927). Probable inference, the law of succession, and statistical inference. JASA 22.

    Newcombe (2006). Confidence intervals for an effect size measure based on the Mann-Whitney
    statistic. Part 2. Statistics in Medicine 25.

    Examples
    --------
    >>> from sklearn_evalkit import score_interval
    >>> result = score_interval([0, 1] * 10, [0, 1] * 10, scoring="accuracy")
    >>> result.estimate, round(result.low, 3), result.method
    (1.0, 0.839, 'wilson')
    """
    check_choice(method, "method", ("auto", "bootstrap"))
    check_count(n_resamples, "n_resamples", 2)
    chosen = Scoring.of(scoring)
    own = chosen.favours
    if own is not None and pos_label not in (None, own):
        raise ValueError(f"pos_label={pos_label!r}, but scoring is bound to {own!r}. Drop one.")
    pos_label = own if pos_label is None else pos_label
    classes, batch = _as_batch(y_true, y_pred, chosen, pos_label)
    metric = chosen.metric(batch.y, classes, pos_label, "pos_label=...")
    rng = make_rng(random_state)
    # Starting a clock takes as long as a whole quick interval, whose resamples have their own bar.
    has_long_steps = metric.kernel.is_slow or batch.response.size > _VALUES_IN_A_LONG_STEP
    with with_clock("score_interval") if has_long_steps else nullcontext():
        interval, undefined = interval_of_batch(
            metric, batch, classes, confidence_level, rng, method, n_resamples
        )
    if undefined:
        warn(
            f"{metric.name} is undefined on these rows: a class is never true or never predicted, "
            "or the target is constant.",
            UndefinedMetricWarning,
        )
    return interval


def _as_batch(
    y_true: ArrayLike, y_pred: ArrayLike, scoring: Scoring, pos_label: Any
) -> tuple[Array | None, Batch]:
    methods, true = scoring.parts.methods, as_vector(y_true, "y_true")
    classes: Array | None
    if not scoring.needs_classes and true.dtype.kind != "U":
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


def interval_of_batch(
    metric: Metric,
    batch: Batch,
    classes: Array | None,
    confidence_level: float,
    rng: np.random.Generator,
    method: str = "auto",
    n_resamples: int = 1000,
) -> tuple[ScoreInterval, bool]:
    """The interval, and whether the value is undefined or a mere convention."""
    kernel, z = metric.kernel, critical_value(confidence_level)
    measured = kernel.measure(batch)
    value = float(measured.values[0])
    if math.isnan(value):
        return ScoreInterval(value, value, value, "undefined"), True
    limits, name = [value], "bootstrap"
    if method == "auto":
        squares = measured.sums
        if batch.weight is not None and squares.size:
            squares = kernel.measure(replace(batch, weight=batch.weight**2)).sums
        limits += kernel.count_interval(value, measured.sums[0], squares[0], 1.0, z) or ()
        name = kernel.closed_form or name
        if isinstance(kernel, SmoothKernel) and kernel.has_logit_interval:
            limits += _logit_interval(kernel, batch, measured, z)
            name = "logit"
    if name == "bootstrap":
        tails, drawn = np.array([1 - confidence_level, 1 + confidence_level]) / 2, None
        if isinstance(kernel, LossKernel) and (classes is None or batch.method != "predict"):
            drawn = _studentized(kernel, batch, tails, n_resamples, rng)
        limits += drawn or _percentile(kernel, batch, tails, n_resamples, rng)
        # A user's function may score classes that are given as numbers.
        may_be_bounded = classes is not None or kernel.is_slow
        if may_be_bounded and np.isclose(min(limits), max(limits), rtol=1e-12, atol=0):
            doubted = _with_contrary_rows(batch, classes)
            limits += _percentile(kernel, doubted, tails, n_resamples, rng)
    low, high = metric.signed(min(limits), max(limits))
    return ScoreInterval(metric.sign * value + 0.0, low, high, name), bool(measured.undefined[0])


def _logit_interval(
    kernel: SmoothKernel, batch: Batch, measured: Measured, z: float
) -> tuple[float, float]:
    value, weight = float(measured.values[0]), batch.weight_or_ones
    if not 1e-12 < value < 1 - 1e-12:
        return value, value
    effects = weight / weight.sum() * kernel.influence(measured.terms, batch.y, measured.sums[0])
    # Each class's rows are measured from their own mean, which costs one of them.
    sizes = np.bincount(batch.y, weight > 0)[batch.y]
    error = math.sqrt(effects**2 @ (sizes / np.maximum(sizes - 1, 1)))
    margin = z * error / (value * (1 - value))
    return float(expit(logit(value) - margin)), float(expit(logit(value) + margin))


def _percentile(
    kernel: Kernel, batch: Batch, tails: Array, n_resamples: int, rng: np.random.Generator
) -> tuple[float, float]:
    cells = kernel.cells(batch)
    values = np.concatenate([*map(cells.score, draw_totals(cells, n_resamples, rng))])
    defined = values[np.isfinite(values)]
    low, high = np.quantile(defined, tails) if len(defined) else kernel.bounds
    return float(low), float(high)


def _studentized(
    kernel: LossKernel, batch: Batch, tails: Array, n_resamples: int, rng: np.random.Generator
) -> tuple[float, float] | None:
    """Losses are skewed, and percentiles cut their interval short. None if they hardly vary."""
    losses = kernel.row_values(batch)
    mean = np.average(losses, weights=batch.weight)
    powers = np.column_stack([np.ones(len(losses)), losses - mean, (losses - mean) ** 2])
    chunks = draw_totals(kernel.cells(batch), n_resamples, rng)
    weight, total, squares = np.concatenate([totals @ powers for totals in chunks]).T
    spread = weight * squares - total**2
    if (spread <= 1e-12 * weight * squares).any():
        return None
    pivots = np.quantile(divide(total, np.sqrt(spread)), tails)
    deviation = math.sqrt(np.average(powers[:, 2], weights=batch.weight))
    high, low = kernel.finish(np.maximum(mean - pivots * deviation, kernel.bounds[0]))
    return float(low), float(high)


def _with_contrary_rows(batch: Batch, classes: Array | None) -> Batch:
    """Add a right and a wrong row of each class.

    Every resample of a perfect score is perfect. A row that is there once turns up three times
    or more in 8% of resamples, so this gives about the width of the rule of three.
    """
    codes = _values_as_classes(batch.y) if classes is None else np.arange(len(classes))
    predicted = np.concatenate([codes, np.roll(codes, 1)])
    if batch.method == "predict":
        added = predicted
    elif batch.response.ndim == 1:
        added = np.array([batch.response.min() - 1, batch.response.max() + 1])[predicted]
    else:
        added = np.eye(len(codes), dtype=batch.response.dtype)[predicted]
    weight, size = batch.weight, len(batch.y) + len(added)
    return Batch(
        np.concatenate([batch.y, codes, codes]),
        batch.method,
        np.concatenate([batch.response, added]),
        None if weight is None else np.append(weight, np.full(len(added), weight.mean())),
        np.array([size]),
        None if batch.rows is None else np.resize(batch.rows, size),  # they borrow rows' costs
    )


def _values_as_classes(y: Array) -> Array:
    """The distinct values if they are few, and else the two extremes."""
    values = np.unique(y)
    if len(values) == 1:
        return np.append(values, float(values[0] != 1))
    return values if len(values) <= _FEW_VALUES else values[[0, -1]]

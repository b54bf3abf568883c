"""How good is each model?"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._validation import check_fraction
from ..evaluation._evaluation import Evaluation, record_of
from ..evaluation._measure import Measurement, measure, measure_pooled
from ..evaluation._record import Record
from ..metrics._kernels import Metric, Scoring, SmoothKernel, several_scorings
from ..stats._interval import interval_of_batch
from ..stats._results import critical_value
from . import _notes
from ._table import Table
from ._uncertainty import floor_multiple, floor_of, method_name, obstacle, spread_of, tested_in


@dataclass(frozen=True)
class SummaryRow:
    model: str
    metric: str
    estimate: float | None = None
    low: float | None = None
    high: float | None = None
    method: str | None = None


def summarize(ev: Evaluation, scoring: Any, *, confidence_level: float = 0.95) -> Table[SummaryRow]:
    """Estimate each model's scores, with the interval that fits the design.

    For a loss this is the expected risk, negated: the mean :func:`pointwise_loss` on new data,
    which :func:`empirical_risk` on the training rows understates.

    Parameters
    ----------
    ev : Evaluation
        The stored predictions.
    scoring : str, scorer, or a list or dict of them
        Scorer names or ``make_scorer`` objects.
    confidence_level : float, default=0.95
        The intended coverage of each interval.

    Returns
    -------
    Table
        A row for each model and metric: ``model``, ``metric``, ``estimate``, ``low``, ``high``
        and ``method``. Greater is better. The estimate is the mean over the splits; where each
        tests one row, the score of all predictions together.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from sklearn_evalkit import evaluate, summarize
    >>> ev = evaluate(GaussianNB(), *load_iris(return_X_y=True), cv=10)
    >>> row = summarize(ev, "accuracy")[0]
    >>> round(row.estimate, 3), row.low < 0.9 < row.high
    (0.953, True)
    """
    record, level = record_of(ev), check_fraction(confidence_level, "confidence_level")
    metrics = [record.metric(each) for each in several_scorings(scoring)]
    blocked = obstacle(record.design)
    notes = [
        f"From {record.design}. There are no intervals, because {blocked}"
        if blocked
        else f"From {record.design}, with {100 * level:g}% intervals for {_notes.subject(record)}.",
        *_notes.failed_fits(record),
    ]
    rows = [
        _row(record, name, metric, level, notes) for name in record.models for metric in metrics
    ]
    return Table(rows, notes + _notes.cautions(record, metrics))


def estimate_of(ev: Evaluation, scoring: Any) -> tuple[dict[str, float | None], list[str]]:
    """Each model's estimate alone, and what was left out of it."""
    record = record_of(ev)
    metric, notes = record.metric(Scoring.of(scoring)), _notes.failed_fits(record)
    if record.design.leak:
        notes.append(f"Beware: {obstacle(record.design)}")
    estimates = {}
    for name in record.models:
        found = measure_for_design(record, name, metric)
        notes.append(note_gaps(record, name, metric, found))
        estimates[name] = None if np.isnan(found.scores).all() else float(np.nanmean(found.scores))
    return estimates, notes


def measure_for_design(record: Record, name: str, metric: Metric) -> Measurement:
    """Each split's score; for test sets of one row the pooled one, if the metric allows pooling."""
    usable = record.usable(name)
    if not record.design.one_row_tests or not usable.any():
        return measure(record, name, metric, influence=True)
    if metric.kernel.poolable:
        return measure_pooled(record, name, metric, usable)
    metric.method_among(record.responses(name, "test"), name)
    return Measurement(np.full(len(usable), np.nan), np.zeros_like(usable), None, None)


def note_gaps(record: Record, name: str, metric: Metric, found: Measurement) -> str:
    if record.design.one_row_tests and not metric.kernel.poolable:
        return _notes.cannot_pool(metric)
    return _notes.undefined_splits(name, metric, found.scores, found.undefined)


def _row(record: Record, name: str, metric: Metric, level: float, notes: list[str]) -> SummaryRow:
    found = measure_for_design(record, name, metric)
    notes.append(note_gaps(record, name, metric, found))
    known = ~np.isnan(found.scores)
    if not known.any():
        return SummaryRow(name, metric.name)
    estimate = float(found.scores[known].mean())
    if obstacle(record.design):
        return SummaryRow(name, metric.name, estimate)
    if record.design.kind == "single_split" and record.target.groups is None:
        method = metric.method_among(record.responses(name, "test"), name)
        _, batch = record.batch_of_splits(name, method, known, pooled=True)
        rng = np.random.default_rng(0)  # the same record always gives the same table
        result, _ = interval_of_batch(metric, batch, record.target.classes, level, rng)
        return SummaryRow(name, metric.name, estimate, result.low, result.high, result.method)

    spread = spread_of(record, found.scores, found.influence, floor_of(metric.kernel))
    if spread is None:
        notes.append(f"{name}: {metric.name} has no interval, which needs several splits' scores.")
        return SummaryRow(name, metric.name, estimate)
    value, margin = metric.sign * estimate, critical_value(level, spread.df) * spread.error
    low, high = value - margin, value + margin
    if metric.sign < 0 < value and metric.kernel.bounds[0] >= 0 and not metric.kernel.closed_form:
        # A loss is skewed: its interval is symmetric on a log scale.
        factor = math.exp(min(margin / value, 700))
        low, high = value / factor, value * factor
    counted = _count_interval(record, name, metric, found, value, level)
    if counted is not None:
        low, high = min(low, counted[0]), max(high, counted[1])
    low, high = metric.signed(low, high)
    method = method_name(record.design).replace("paired", "grouped")
    return SummaryRow(name, metric.name, estimate, min(low, estimate), max(high, estimate), method)


def _count_interval(
    record: Record, name: str, metric: Metric, found: Measurement, value: float, level: float
) -> tuple[float, float] | None:
    """The one-test-set interval of the pooled counts, scaled down to the data set's size."""
    kernel = metric.kernel
    if not isinstance(kernel, SmoothKernel):
        return None
    squares = found.sums
    if record.target.weight is not None:
        squares = measure_for_design(record.squared_weights, name, metric).sums
    tested = tested_in(record, ~np.isnan(found.scores))
    scale = tested.rows / tested.predictions / floor_multiple(record.design, floor_of(kernel))
    return kernel.count_interval(value, found.sums, squares, scale, critical_value(level))

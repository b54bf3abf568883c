"""How good is each model?"""

from dataclasses import dataclass
from typing import Any

from .._validation import check_fraction
from ..evaluation._evaluation import Evaluation, record_of
from ..inference import Inquiry, interval
from ..metrics._kernels import Metric, Scoring, several_scorings
from . import _notes
from ._table import Table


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
    inquiry = Inquiry.of(record)
    blocked = inquiry.rule.obstacle
    notes = [
        f"From {record.design}. There are no intervals, because {blocked}"
        if blocked
        else f"From {record.design}, with {100 * level:g}% intervals for {inquiry.subject}.",
        *_notes.failed_fits(record),
    ]
    rows = [
        _row(inquiry, name, metric, level, notes) for name in record.models for metric in metrics
    ]
    return Table(rows, notes + _notes.cautions(inquiry, metrics))


def estimate_of(ev: Evaluation, scoring: Any) -> tuple[dict[str, float | None], list[str]]:
    """Each model's estimate alone, and what was left out of it."""
    record = record_of(ev)
    metric, notes = record.metric(Scoring.of(scoring)), _notes.failed_fits(record)
    inquiry, estimates = Inquiry.of(record), {}
    if record.design.leak:
        notes.append(f"Beware: {inquiry.rule.obstacle}")
    for name in record.models:
        evidence = inquiry.measure(name, metric)
        notes.append(_notes.gaps(inquiry, evidence))
        estimates[name] = float(evidence.estimate) if evidence.n_scores else None
    return estimates, notes


def _row(inquiry: Inquiry, name: str, metric: Metric, level: float, notes: list[str]) -> SummaryRow:
    evidence = inquiry.measure(name, metric)
    result = interval(inquiry, evidence, level)
    notes.append(_notes.gaps(inquiry, evidence))
    if result.reason:
        notes.append(f"{name}: {metric.name} has no interval, because {result.reason}.")
    return SummaryRow(name, metric.name, result.estimate, result.low, result.high, result.method)

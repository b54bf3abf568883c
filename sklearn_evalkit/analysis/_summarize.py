"""How good is each model?"""

from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from .._validation import check_fraction
from ..evaluation import Evaluation, Record, record_of
from ..inference import Evidence, Inquiry, estimate
from ..metrics import Metric, Scoring
from . import _notes
from ._by import in_order, parts_of
from ._claims import measured, metrics_of
from ._notes import Notes
from ._table import Table


@dataclass(frozen=True)
class SummaryRow:
    model: str
    metric: str
    column: str | None = field(default=None, kw_only=True)
    subgroup: Any = field(default=None, kw_only=True)
    n: int | None = field(default=None, kw_only=True)
    estimate: float | None = None
    low: float | None = None
    high: float | None = None
    method: str | None = None
    standard_error: float | None = None


# The name under which earlier releases pickled it.
SubgroupSummaryRow = SummaryRow


def summarize(
    ev: Evaluation,
    scoring: Any = None,
    *,
    confidence_level: float = 0.95,
    by: Any = None,
    average: str = "auto",
) -> Table[Any]:
    """Estimate each model's scores, with the interval that fits the design.

    For a loss this is the expected risk, negated: the mean :func:`pointwise_loss` on new data,
    which :func:`empirical_risk` on the training rows understates.

    Parameters
    ----------
    ev : Evaluation
        The stored predictions.
    scoring : str, scorer, or a list or dict of them, optional
        Scorer names or ``make_scorer`` objects; the metrics of :func:`calibration`; or the names
        of scores of items. By default, those of :func:`report` that every model can give.
    confidence_level : float, default=0.95
        The intended coverage of each interval.
    by : str, array-like of shape (n_samples,), DataFrame or dict, optional
        Each row's subgroup, by position; or the name of a kept column, or a list of such names.
        Missing values are a subgroup of their own, and numbers with over 20 distinct values are
        cut at their quartiles. Several columns are taken in turn. Over 1,000 subgroups are refused.
    average : {"auto", "splits", "rows"}, default="auto"
        "splits" is the mean of the splits' scores, as ``cross_validate`` gives it. "rows" scores
        all the predictions together. "auto" is the first where the test sets are alike in size and
        large enough for the metric, and else the second.

    Returns
    -------
    Table
        A row for each model and metric: ``model``, ``metric``, ``estimate``, ``low``, ``high`` and
        ``method``. Greater is better. With ``by`` there is a row for each subgroup too, with
        ``subgroup``, its tested rows ``n``, and for several columns ``column``. Each row also has
        its ``standard_error``.

    See Also
    --------
    compare : Whether two models really differ. Overlapping intervals do not settle that.
    ScoreDisplay : This table as a picture.
    score_interval : One score from arrays.

    References
    ----------
    Nadeau and Bengio (2003), "Inference for the generalization error", Machine Learning 52.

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
    record = record_of(ev, average, takes_items=True)
    level = check_fraction(confidence_level, "confidence_level")
    inquiry = Inquiry.of(record)
    metrics = _default_metrics(inquiry) if scoring is None else metrics_of(record, scoring)
    notes = [_notes.scope(inquiry, level), *_notes.about_record(inquiry)]
    by_part = []
    for part in parts_of(inquiry, by):
        rows = [
            summary_row(part.inquiry, name, metric, level, notes)
            for name, metric in product(record.models, metrics)
        ]
        by_part.append([replace(row, **part.fields(row.model)) for row in rows])
        if by is not None:
            notes += [*_notes.about_subgroups(part.inquiry, metrics), part.note]
        notes += _notes.about_metrics(part.inquiry, metrics)
    return Table(in_order(by_part), notes)


def default_scorings(record: Record) -> tuple[str, ...]:
    target = record.target
    if target.scores:
        return tuple(target.scores)
    if target.classes is None:
        return "neg_root_mean_squared_error", "neg_mean_absolute_error", "r2"
    if len(target.classes) == 2:
        return "roc_auc", "balanced_accuracy", "accuracy", "neg_brier_score"
    return "balanced_accuracy", "accuracy", "f1_macro", "neg_log_loss"


def _default_metrics(inquiry: Inquiry) -> list[Metric]:
    record = inquiry.given
    names = [
        name
        for name in default_scorings(record)
        if record.target.scores
        or record.having(Scoring.of(name).parts.methods) == record.fitted_names
    ]
    if metrics := [each for each in map(record.metric, names) if inquiry.can_score(each)]:
        return metrics
    raise ValueError("No default metric can score all these models. Pass scoring.")


def estimate_of(
    ev: Evaluation, scoring: Any, average: str
) -> tuple[dict[str, float | None], Notes]:
    """Each model's estimate alone, on the splits that they share, and what was left out of it."""
    record = record_of(ev, average, takes_items=True)
    inquiry, metric = Inquiry.of(record), record.metric(scoring)
    metric.check_can_rank()
    own = [inquiry.measure(name, metric) for name in record.models]
    shared = inquiry.on_shared_splits(own)
    notes = [*_notes.flaws(inquiry), _notes.row_order(inquiry), *metric.notes]
    notes += _notes.averages(inquiry, [metric]) if inquiry.pools(metric) else []
    notes += [*(_notes.missing_scores(inquiry, e) for e in own), _notes.shared_splits(own, shared)]
    return {each.name: float(each.estimate) if each.n_scores else None for each in shared}, notes


def summary_row(
    inquiry: Inquiry, name: str, metric: Metric, level: float, notes: Notes
) -> SummaryRow:
    return summary_of(*measured(inquiry, name, metric), level, notes)


def summary_of(inquiry: Inquiry, evidence: Evidence, level: float, notes: Notes) -> SummaryRow:
    name, metric, result = evidence.name, evidence.metric, estimate(inquiry, evidence)
    notes += _notes.about_scores(inquiry, evidence)
    notes.append(None if inquiry.obstacle(name) else result.reason)
    numbers = result.value, *result.limits(level)
    return SummaryRow(name, metric.name, *numbers, result.method, result.standard_error)

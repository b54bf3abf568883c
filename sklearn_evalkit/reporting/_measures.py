"""The metrics of a report, under the names that a reader knows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..analysis import default_scorings
from ..evaluation import Evaluation, Record, record_of
from ..inference import Inquiry
from ..metrics import Metric, Scoring, named_scorings
from ._page import Argument, PageCell
from ._words import Interval

_RESPONSES: dict[tuple[str, ...], str] = {
    ("predict",): "predictions",
    ("predict_proba",): "probabilities",
}
_LABELS = {
    "roc_auc": "ROC AUC",
    "roc_auc_ovr": "mean ROC AUC",
    "f1": "F1",
    "f1_macro": "macro F1",
    "r2": "R\N{SUPERSCRIPT TWO}",
    "neg_brier_score": "Brier loss",
    "neg_root_mean_squared_error": "RMS error",
}


@dataclass(frozen=True)
class Measure:
    """A metric as the page shows it: by a plain name, and a loss as a positive number."""

    scoring: Argument
    label: str
    metric: Metric
    #: Those that have the response which it needs.
    models: list[str]

    @property
    def is_loss(self) -> bool:
        return self.metric.sign < 0

    @property
    def needs(self) -> str:
        """What a model lacks, if it is not among ``models``."""
        return f"the {_RESPONSES.get(self.metric.methods, 'scores')} that {self.label} needs"

    @property
    def direction(self) -> str:
        return "lower is better" if self.is_loss else "higher is better"

    @property
    def heading(self) -> PageCell:
        return PageCell(self.label, "lower is better" if self.is_loss else "")

    def shown(self, estimate: Interval) -> Interval:
        return estimate.negated() if self.is_loss else estimate


def measures_of(ev: Evaluation, inquiry: Inquiry, scoring: Any) -> list[Measure]:
    """The first one leads."""
    if scoring is None and inquiry.given.target.scores:
        scoring = default_scorings(inquiry.given)
    measures = _default_measures(ev, inquiry) if scoring is None else _measures(ev, scoring)
    return [_under_its_true_name(each, inquiry.given) for each in measures]


def named_measure(ev: Evaluation, scoring: str) -> Measure:
    return measure_of(ev, Argument(scoring, repr(scoring)))


def _under_its_true_name(measure: Measure, record: Record) -> Measure:
    if not record.ranks_within_clusters(measure.metric.kernel):
        return measure
    return replace(measure, label=f"{measure.label} within {record.target.cluster_noun}s")


def measure_of(ev: Evaluation, scoring: Argument, name: str | None = None) -> Measure:
    """``name`` is the user's own for it, if there is one."""
    record = record_of(ev, takes_items=True)
    if record.target.scores:
        metric = record.metric(scoring.value, name)
        # A column's name, such as "correct", need not be a noun.
        label = metric.name if name or metric.name == "score" else f'"{metric.name}" score'
        return Measure(scoring, label, metric, ev.names)
    parsed = Scoring.of(scoring.value, name)
    models = record.having(parsed.parts.methods)
    metric = record_of(ev.select(models or record.fitted_names)).metric(parsed)
    if not models:
        first = record.fitted_names[0]
        metric.method_among(record.responses(first, "test"), first)  # raises, with the fix
    label = parsed.name.removeprefix("neg_") if metric.sign < 0 else parsed.name
    if name is None:
        label = _LABELS.get(parsed.name, label.replace("_", " "))
    return Measure(scoring, label, metric, models)


def _measures(ev: Evaluation, scoring: Any) -> list[Measure]:
    named_scorings(scoring)  # refuses an empty list, and one name twice
    if isinstance(scoring, set):
        raise TypeError("The first scoring leads the report, and a set has no first. Pass a list.")
    if isinstance(scoring, Mapping):
        return [
            measure_of(ev, _argument(each, f"scoring[{key!r}]"), str(key))
            for key, each in scoring.items()
        ]
    if isinstance(scoring, list | tuple):
        return [measure_of(ev, _argument(each, f"scoring[{i}]")) for i, each in enumerate(scoring)]
    return [measure_of(ev, _argument(scoring, "scoring"))]


def _argument(scoring: Any, code: str) -> Argument:
    return Argument(scoring, repr(scoring) if isinstance(scoring, str) else code)


def _default_measures(ev: Evaluation, inquiry: Inquiry) -> list[Measure]:
    """Those that can be scored here. The first has a value, and for the most models."""
    measures = [
        named_measure(ev, name)
        for name in default_scorings(inquiry.given)
        if inquiry.given.having(Scoring.of(name).parts.methods)
    ]
    measures = [each for each in measures if inquiry.can_score(each.metric)]
    for lead in sorted(measures, key=lambda each: -len(each.models)):
        is_for_all = not any(inquiry.ranks_only_fits(name, lead.metric) for name in lead.models)
        if is_for_all and inquiry.measure(lead.models[0], lead.metric).n_scores:
            return [lead, *(each for each in measures if each is not lead)]
    raise ValueError("No default metric can score these predictions. Pass scoring.")

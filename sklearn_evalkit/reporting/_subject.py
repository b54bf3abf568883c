"""What a report is about: the user's arguments, checked, and the metrics that fit the task."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from .._validation import check_costs
from ..evaluation import Evaluation, Record, record_of, subgroups_of
from ..inference import Inquiry
from ..metrics import Metric, Scoring, named_scorings
from ._page import Argument, Section
from ._words import Estimate, all_named

ALPHA = 0.05
#: Beyond the scores and their tests, the page examines this many of the top models.
MOST_EXAMINED = 12
_ENOUGH_PREDICTIONS, _ENOUGH_SPLITS = 1_000_000, 5

_OF_TWO_CLASSES = ("roc_auc", "balanced_accuracy", "accuracy", "neg_brier_score")
_OF_MANY_CLASSES = ("balanced_accuracy", "accuracy", "f1_macro", "neg_log_loss")
_OF_VALUES = ("neg_root_mean_squared_error", "neg_mean_absolute_error", "r2")
_RESPONSES: dict[tuple[str, ...], str] = {
    ("predict",): "predictions",
    ("predict_proba",): "probabilities",
}
_LABELS = {
    "roc_auc": "ROC AUC",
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

    def shown(self, estimate: Estimate) -> Estimate:
        return estimate.negated() if self.is_loss else estimate


@dataclass(frozen=True)
class Subject:
    ev: Evaluation
    inquiry: Inquiry
    #: The first one decides the opening.
    measures: list[Measure]
    by: Argument | None
    #: ``cost_matrix`` and perhaps ``labels``, as keyword arguments. Empty without costs.
    costs: dict[str, Any]
    #: How many of the splits its views hold; None for all.
    n_splits: int | None = None

    @classmethod
    def of(
        cls, ev: Evaluation, scoring: Any, by: Any, cost_matrix: Any, labels: Any, average: str
    ) -> "Subject":
        record = record_of(ev, average, takes_items=True)
        if not record.fitted_names:
            raise ValueError("Every fit failed, so there is nothing to report. Mend the models.")
        if by is not None:
            subgroups_of(by, record)
        costs, inquiry = _checked_costs(record, cost_matrix, labels), Inquiry.of(record)
        if scoring is None and record.target.scores:
            scoring = list(record.target.scores)
        measures = _default_measures(ev, inquiry) if scoring is None else _measures(ev, scoring)
        measures = [_under_its_true_name(each, record) for each in measures]
        return cls(ev, inquiry, measures, None if by is None else Argument(by, "by"), costs)

    @property
    def record(self) -> Record:
        return self.inquiry.given

    def for_details(self) -> "Subject":
        """Millions of predictions of the same rows draw no other curve than a part of them."""
        design, sizes = self.record.design, self.record.splits.test.sizes
        n_splits = max(int(sizes.cumsum().searchsorted(_ENOUGH_PREDICTIONS)) + 1, _ENOUGH_SPLITS)
        are_alike = design.kind in ("hold_out", "bootstrap") and not design.leak
        has_failed = any(model.failed.any() for model in self.record.models.values())
        is_spared = are_alike and not has_failed and n_splits < len(sizes)
        return replace(self, n_splits=n_splits) if is_spared else self

    def section(self, title: str) -> Section:
        section = Section(title, average=self.record.average)
        if self.n_splits is not None:
            section.say(f"From the first {self.n_splits} of the {len(self.record.splits)} splits.")
        return section

    @property
    def noun(self) -> str:
        return self.record.target.noun

    def with_intervals(self, caption: str) -> str:
        return caption if self.inquiry.rule.obstacle else f"{caption}, with 95% intervals"

    def view(self, names: Sequence[str]) -> Argument:
        if self.n_splits is not None:
            code = f"ev.select({list(names)!r}, n_splits={self.n_splits})"
            return Argument(self.ev.select(names, n_splits=self.n_splits), code)
        if list(names) == self.ev.names:
            return Argument(self.ev, "ev")
        return Argument(self.ev.select(names), f"ev.select({list(names)!r})")

    def having(self, *methods: str) -> list[str]:
        return _having(self.record, methods)

    def left_out(self, names: Sequence[str], lacking: str) -> str:
        """A sentence on the models that were fitted, but are not among ``names``."""
        others = [name for name in self.record.fitted_names if name not in names]
        if not others:
            return ""
        return f"Left out, for lack of {lacking}: {all_named(others)}."


def _under_its_true_name(measure: Measure, record: Record) -> Measure:
    if not record.ranks_within_units(measure.metric.kernel):
        return measure
    return replace(measure, label=f"{measure.label} within {record.target.unit_noun}s")


def _having(record: Record, methods: tuple[str, ...]) -> list[str]:
    return [
        name
        for name in record.fitted_names
        if not set(methods).isdisjoint(record.responses(name, "test"))
        and record.models[name].fault_among(methods) is None
    ]


def _checked_costs(record: Record, cost_matrix: Any, labels: Any) -> dict[str, Any]:
    if cost_matrix is None:
        if labels is not None:
            raise ValueError("labels gives the order of a cost_matrix. Pass that too, or neither.")
        return {}
    if record.target.classes is None:
        have = "ev holds scores of items" if record.target.scores else "the models are regressors"
        raise ValueError(f"cost_matrix needs classifiers, but {have}.")
    costs = check_costs(cost_matrix, labels, by_row=True)
    costs.for_data(record.target.classes, record.splits.n_rows)
    return {"cost_matrix": cost_matrix} | ({} if labels is None else {"labels": labels})


def measure_of(ev: Evaluation, scoring: Argument, name: str | None = None) -> Measure:
    """``name`` is the user's own for it, if there is one."""
    record = record_of(ev, takes_items=True)
    if record.target.scores:
        metric = record.metric(scoring.value, name)
        return Measure(scoring, metric.name, metric, ev.names)
    parsed = Scoring.of(scoring.value, name)
    models = _having(record, parsed.parts.methods)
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
    names: tuple[str, ...] = _OF_VALUES
    if ev.classes is not None:
        names = _OF_TWO_CLASSES if len(ev.classes) == 2 else _OF_MANY_CLASSES
    measures = [
        measure_of(ev, Argument(name, repr(name)))
        for name in names
        if _having(inquiry.given, Scoring.of(name).parts.methods)
    ]
    measures = [each for each in measures if inquiry.can_score(each.metric)]
    for lead in sorted(measures, key=lambda each: -len(each.models)):
        is_for_all = not any(inquiry.only_leans(name, lead.metric) for name in lead.models)
        if is_for_all and inquiry.measure(lead.models[0], lead.metric).n_scores:
            return [lead, *(each for each in measures if each is not lead)]
    raise ValueError("No default metric can score these predictions. Pass scoring.")

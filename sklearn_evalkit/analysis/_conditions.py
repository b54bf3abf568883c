"""What is required of a model, and the evidence on it. A gate and a threshold share both."""

import math
import re
from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from .._sentences import listed, note
from ..evaluation import Record, Tested
from ..inference import Estimate, Evidence, Inquiry, estimate
from ..metrics import Metric
from . import _notes
from ._by import Part
from ._claims import is_of_calibration, measured, metric_of
from ._notes import Notes

#: The kinds of caution under which a condition cannot be judged, and each in a few words.
_UNDOING = {
    "empty_subgroup": "it has no tested rows",
    "leak": "the splits leak",
    "frozen": "a part of a model was fitted beforehand",
    "design": "these splits allow no test",
    "failed_fits": "some fits failed",
    "true_zeros": "some true values are zero",
    "stand_in": "the metric is undefined on some or all of the rows",
    "direction": "the metric may point the wrong way",
    "scorer": "the metric may not score what was meant",
    "optimistic": "the metric is optimistic",
    "neighbours": "neighbours err alike",
    "row_order": "the folds follow the order of the rows",
}


class Condition(NamedTuple):
    metric: Metric
    required: float
    #: The model that the score is a difference from.
    against: str | None = None
    #: ``required`` is a share of that model's score.
    is_relative: bool = False
    #: 1 for a minimum, and -1 for a maximum.
    way: int = 1


class Check(NamedTuple):
    """One condition, on all the rows or in one subgroup."""

    condition: Condition
    part: Part
    inquiry: Inquiry
    sides: list[Evidence]
    result: Estimate
    #: In a few words, why it cannot be judged, if so. The result then has no limits.
    doubt: str | None
    notes: Notes
    #: A subgroup that lacks a class shows no success, but it can show a failure.
    can_only_fail: bool = False

    @property
    def required(self) -> float:
        if not self.condition.is_relative:
            return self.condition.required
        other = self.inquiry.paired(*self.sides)[1]
        return self.condition.required * abs(float(other.estimate)) if other.n_scores else 0.0


def margins_of(record: Record, margins: Any, against: str | None) -> list[Condition]:
    if bool(margins) != (against is not None):
        raise ValueError(
            "margins and against go together, as in against='old', margins={'roc_auc': 0.01}. For "
            "a fixed level, pass minimums alone."
        )
    conditions = []
    for metric, given in _read(record, margins, "margins"):
        percent = (
            re.fullmatch(r"\s*([-+]?[\d.]+)\s*%\s*", given) if isinstance(given, str) else None
        )
        margin = float(percent[1]) / 100 if percent else _number(given, "margins")
        low, high = metric.signed(*metric.kernel.bounds)
        if is_of_calibration(metric):
            raise ValueError(f"{metric.name} is not compared between models. Pass it in within.")
        if abs(margin) >= high - low:
            raise ValueError(
                f"{metric.name} runs from {low:g} to {high:g}, so a margin of {margin:g} decides "
                "nothing. For one percentage point, pass 0.01."
            )
        conditions.append(Condition(metric, 0.0 - margin, against, is_relative=bool(percent)))
    return conditions


def minimums_of(record: Record, minimums: Any) -> list[Condition]:
    if "miscalibration" in (minimums or ()) and not record.target.scores:
        raise ValueError(
            "Less miscalibration is better. Pass within={'miscalibration': (0, most)}."
        )
    given = _read(record, minimums, "minimums")
    return [_bound(record, metric, _number(least, "minimums"), 1) for metric, least in given]


def ranges_of(record: Record, within: Any) -> list[Condition]:
    """A minimum and a maximum for each. An end that is the metric's own asks nothing."""
    conditions = []
    for metric, ends in _read(record, within, "within"):
        if np.shape(ends) != (2,) or not _number(ends[0], "within") < _number(ends[1], "within"):
            raise ValueError(f"within takes (least, most), such as (0.8, 1.25); got {ends!r}.")
        own = metric.signed(*metric.kernel.bounds)
        asked = [(end, way) for end, way in zip(ends, (1, -1), strict=True) if end != own[way < 0]]
        conditions += [_bound(record, metric, float(end), way) for end, way in asked]
    return conditions


def _bound(record: Record, metric: Metric, required: float, way: int) -> Condition:
    low, high = metric.signed(*metric.kernel.bounds)
    if record.target.scores and metric.sign < 0 and _is_never_negative(record, metric):
        high = min(high, 0.0)
    if not low < required <= high:
        fix, size = "Pass a share, not a percentage.", abs(required)
        if metric.sign < 0:
            fix = f"A loss is negated: for one of at most {size:g}, pass {-size:g}"
            fix += "." if way > 0 else " in minimums."
        raise ValueError(
            f"{metric.name} runs from {low:g} to {high:g}, so a "
            f"{'minimum' if way > 0 else 'maximum'} of {required:g} decides nothing. {fix}"
        )
    return Condition(metric, required, way=way)


def _is_never_negative(record: Record, score: Metric) -> bool:
    return all(
        record.responses(name, "test")[score.methods[0]].min() >= 0 for name in record.models
    )


def _read(record: Record, given: Any, argument: str) -> list[tuple[Metric, Any]]:
    if not isinstance(given, Mapping | None):
        _number(None, argument)
    return [(metric_of(record, scoring), each) for scoring, each in (given or {}).items()]


def _number(value: Any, argument: str) -> float:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise TypeError(
            f"{argument} must be a dict from a scorer or its name to a finite number, such as "
            f"{{'recall': 0.8}}; got {value!r}."
        )
    return float(value)


def check(condition: Condition, part: Part, model: str, of_record: Notes) -> Check:
    metric = condition.metric
    names = [model] if condition.against is None else [model, condition.against]
    (inquiry, *_), sides = zip(*(measured(part.inquiry, n, metric) for n in names), strict=True)
    result = estimate(inquiry, *sides).exact()
    notes = [each for side in sides for each in _notes.about_scores(inquiry, side)]
    notes += [result.reason, *_notes.about_metrics(inquiry, [metric])]
    if part.subgroup is not None:
        notes += [*_notes.about_subgroups(inquiry, [metric]), part.note]
        if not Tested.of_all(inquiry.record).n_rows:
            noun = inquiry.record.target.noun
            notes = [note("empty_subgroup", noun=noun, subgroup=part.text)]
    doubt = undoing([*of_record, *notes], names)
    can_only_fail = False
    if doubt != _UNDOING["empty_subgroup"] and _lacks_a_class(part, metric):
        can_only_fail = doubt is None and part.subgroup is not None
        doubt = f"no tested row is of class {listed(inquiry.record.absent_classes)}"
    if doubt is None and result.limits(0.5) == (None, None):
        doubt = "it has no value" if result.value is None else "it has no limits"
    result = Estimate(result.value) if doubt and not can_only_fail else result
    return Check(condition, part, inquiry, [*sides], result, doubt, notes, can_only_fail)


def undoing(notes: Notes, names: list[str]) -> str | None:
    """In a few words, the caution under which no verdict on these models stands, if any."""
    kinds = {
        each.kind
        for each in notes
        if each and each.level == "caution" and (not each.models or {*each.models} & {*names})
    }
    return next((words for kind, words in _UNDOING.items() if kind in kinds), None)


def _lacks_a_class(part: Part, metric: Metric) -> bool:
    """Whether the metric needs a class that none of these rows has.

    A mean over the rows needs none in particular. But where all the tested rows are of one class,
    no such mean tells a classifier from a constant.
    """
    record, kernel = part.inquiry.record, metric.kernel
    if not record.absent_classes or kernel.reads_one_class:
        return False
    n_present = len(np.asarray(record.target.classes)) - len(record.absent_classes)
    return not kernel.per_row or (part.subgroup is None and n_present < 2)

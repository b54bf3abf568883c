"""May this model ship?"""

import copy
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from .._sentences import Note, listed, note
from ..evaluation import Evaluation, Record, Tested, record_of
from ..inference import (
    Estimate,
    Evidence,
    Inquiry,
    Pilot,
    Verdict,
    estimate,
    exceeds,
    margin_at,
)
from ..metrics import Metric
from ..stats import holm_level
from . import _notes
from ._by import Part, parts_of
from ._leaderboard import check_one_sided
from ._notes import Notes
from ._rows_needed import more_fits_would, rounded_up
from ._table import Table

_MOST_STOPS = 5
_POWER = 0.8
_STATUS = {Verdict.SHOWN: "pass", Verdict.RULED_OUT: "fail", Verdict.NOT_KNOWN: "undecided"}
#: The kinds of caution under which a condition cannot be judged, and each in a few words.
_UNDOING = {
    "empty_subgroup": "it has no tested rows",
    "leak": "the splits leak",
    "frozen": "a part of a model was fitted beforehand",
    "design": "these splits allow no test",
    "failed_fits": "some fits failed",
    "true_zeros": "some true values are zero",
    "stand_in": "it is undefined on some or all of the rows",
    "direction": "it may point the wrong way",
    "scorer": "it may not score what was meant",
    "optimistic": "it is optimistic",
    "neighbours": "neighbouring rows err alike",
    "row_order": "the folds follow the order of the rows",
}


@dataclass(frozen=True)
class GateRow:
    metric: str
    column: str | None
    subgroup: Any
    n: int
    estimate: float | None
    low: float | None
    high: float | None
    required: float
    status: str
    #: The model that ``estimate`` is a difference from, if any.
    against: str | None
    standard_error: float | None = None


class Gate(Table[GateRow]):
    """The result of :func:`gate`. It is true only on a pass."""

    def __init__(self, rows: list[GateRow], notes: Notes) -> None:
        super().__init__(rows, notes)
        self._status = _status_of(rows)
        is_shown = {
            "column": any(row.column for row in rows),
            "against": len({row.against for row in rows}) > 1,  # tells a margin from a minimum
        }
        self._unused = {field for field, shown in is_shown.items() if not shown}

    @property
    def status(self) -> str:
        """``"pass"`` if every row passes, ``"fail"`` if any fails, and else ``"undecided"``."""
        return self._status

    def _of(self, rows: Iterable[GateRow], *more_notes: Note) -> "Gate":
        """A slice keeps the verdict of the whole, so that it cannot pass in its place."""
        some = copy.copy(self)
        some._rows, some._notes = tuple(rows), (*self._notes, *more_notes)
        return some

    def __bool__(self) -> bool:
        return self.status == "pass"

    def _text_of(self, field: str, values: Sequence[Any], digits: int | None) -> list[str]:
        texts = super()._text_of(field, values, digits)
        if field != "subgroup":
            return texts
        return ["(all)" if v is None else text for v, text in zip(values, texts, strict=True)]

    def _facts(self) -> dict[str, Any]:
        return {"status": self.status}


def _status_of(rows: list[GateRow]) -> str:
    statuses = {row.status for row in rows}
    return "fail" if "fail" in statuses else "pass" if statuses == {"pass"} else "undecided"


class _Condition(NamedTuple):
    metric: Metric
    required: float
    against: str | None


class _Check(NamedTuple):
    """One condition, on all the rows or in one subgroup."""

    condition: _Condition
    part: Part
    sides: list[Evidence]
    result: Estimate
    #: In a few words, why it cannot be judged, if so. The result then has no limits.
    doubt: str | None


def gate(
    ev: Evaluation,
    model: str,
    *,
    against: str | None = None,
    margins: Mapping[Any, float] | None = None,
    minimums: Mapping[Any, float] | None = None,
    by: Any = None,
    alpha: float = 0.05,
    average: str = "auto",
) -> Gate:
    """Decide whether a model is shown to meet some conditions: pass, fail or undecided.

    The result is true only on a pass, so ``assert gate(...)`` stops a release, also one that was
    tested on too little data.

    Parameters
    ----------
    ev : Evaluation
        The stored predictions.
    model : str
        The model that is to ship.
    against : str, optional
        The model that ``margins`` speak of, such as the one in use.
    margins : dict, optional
        From a scorer's name or a scorer to the most by which ``model`` may be worse than
        ``against``, as in ``{"roc_auc": 0.01}``. A negative margin asks for a gain.
    minimums : dict, optional
        Likewise, to the least score, as in ``{"recall": 0.8}``. A scorer negates a loss, so write
        ``{"neg_log_loss": -0.3}``.
    by : str, array-like of shape (n_samples,), DataFrame or dict, optional
        Each row's subgroup. Every condition must then hold in each of them too. Numbers with over
        20 distinct values are refused: pass them as text, or cut them first.
    alpha : float, default=0.05
        The accepted chance of passing a model that misses a condition, and that of failing one
        that meets them all. It is below 0.5.
    average : {"auto", "splits", "rows"}, default="auto"
        Take the mean over the splits, or score all their predictions together. "auto" does the
        second where the test sets are unequal or small.

    Returns
    -------
    Table
        A row for each condition, margins first, on all rows (``subgroup`` is None) and in each
        subgroup: ``metric``, ``subgroup``, ``n``, ``estimate`` (for a margin, the difference), its
        one-sided limits ``low`` and ``high``, ``required`` and ``status``; and ``against``, if
        there are both margins and minimums. A row passes just if ``low`` is above ``required``, and
        fails just if ``high`` is below it. The table's own ``status`` is "pass" only if every row's
        is, and "fail" if any row's is.

    See Also
    --------
    rows_needed : How large a test must be to decide.
    compare : Whether two models differ at all.

    References
    ----------
    Berger (1982), "Multiparameter hypothesis testing and acceptance sampling", Technometrics 24.

    Examples
    --------
    >>> from sklearn_evalkit import Evaluation, gate
    >>> for y in ([0, 1] * 5, [0, 1] * 50):
    ...     ev = Evaluation.from_test_set(y, {"new": {"predict": y}})
    ...     print(gate(ev, "new", minimums={"recall": 0.8}).status)
    undecided
    pass
    """
    record, alpha = record_of(ev, average, takes_items=True), check_one_sided(alpha)
    record = _of_models(record, model, against)
    conditions = _conditions(record, against, margins, minimums)
    inquiry = Inquiry.of(record)
    of_record = _notes.about_record(inquiry)
    notes = [_notes.scope(inquiry, 1 - alpha, "one-sided limits"), *of_record]
    notes += [note("reading.margin", model=model, against=against)] * (against is not None)
    notes += [note("reading.gate", level=1 - alpha)] * (not inquiry.obstacle())
    parts = [Part(inquiry, None), *(() if by is None else parts_of(inquiry, by, with_empty=True))]
    _check_uncut(parts)
    checks = []
    for condition, part in product(conditions, parts):
        check, own = _check(condition, part, model, of_record)
        checks.append(check)
        notes += own
    # All must pass, so passing needs no adjustment. Any one may fail, so failing takes Holm's.
    alpha_of_failing = holm_level([_pvalue_of_failing(each, alpha) for each in checks], alpha)
    rows = [_row(check, alpha, alpha_of_failing) for check in checks]
    return Gate(rows, [*_verdict(rows, checks, model, alpha), *notes])


def _check_uncut(parts: list[Part]) -> None:
    for subgroup in (part.subgroup for part in parts if part.subgroup and part.subgroup.n_cut):
        raise ValueError(
            f"{subgroup.column or 'by'} has {subgroup.n_cut:,} distinct numbers or times, and a "
            "gate does not choose their ranges. If they are names, as the numbers of hospitals "
            "are, pass them as text; else cut them first, as with pandas.cut."
        )


def _of_models(record: Record, model: str, against: str | None) -> Record:
    """Another model's faults are no concern of this gate."""
    if model == against:
        raise ValueError(f"model and against are both {model!r}. Name the model in use as against.")
    names = [model] if against is None else [model, against]
    return replace(record, models={name: record.model(name) for name in names})


def _conditions(
    record: Record, against: str | None, margins: Any, minimums: Any
) -> list[_Condition]:
    if bool(margins) != (against is not None):
        raise ValueError(
            "margins and against go together, as in against='old', margins={'roc_auc': 0.01}. For "
            "a fixed level, pass minimums alone."
        )
    conditions = []
    for metric, margin in _read(record, margins, "margins"):
        low, high = metric.signed(*metric.kernel.bounds)
        if abs(margin) >= high - low:
            raise ValueError(
                f"{metric.name} runs from {low:g} to {high:g}, so a margin of {margin:g} decides "
                "nothing. For one percentage point, pass 0.01."
            )
        conditions.append(_Condition(metric, 0.0 - margin, against))
    for metric, least in _read(record, minimums, "minimums"):
        low, high = metric.signed(*metric.kernel.bounds)
        if record.target.scores and metric.sign < 0 and _is_never_negative(record, metric):
            high = min(high, 0.0)
        if not low < least <= high:
            fix = "Pass a share, not a percentage."
            if metric.sign < 0:
                fix = f"A loss is negated: for one of at most {abs(least):g}, pass {-abs(least):g}."
            raise ValueError(
                f"{metric.name} runs from {low:g} to {high:g}, so a minimum of {least:g} decides "
                f"nothing. {fix}"
            )
        conditions.append(_Condition(metric, least, None))
    if not conditions:
        raise ValueError("A gate needs a condition. Pass margins with against, or minimums.")
    return conditions


def _is_never_negative(record: Record, score: Metric) -> bool:
    return all(
        record.responses(name, "test")[score.methods[0]].min() >= 0 for name in record.models
    )


def _read(record: Record, given: Any, argument: str) -> list[tuple[Metric, float]]:
    given = {} if given is None else given
    if not isinstance(given, Mapping) or not all(
        isinstance(each, Real) and math.isfinite(each) for each in given.values()
    ):
        raise TypeError(
            f"{argument} must be a dict from a scorer or its name to a finite number, such as "
            f"{{'recall': 0.8}}; got {given!r}."
        )
    return [(record.metric(scoring), float(number)) for scoring, number in given.items()]


def _check(condition: _Condition, part: Part, model: str, of_record: Notes) -> tuple[_Check, Notes]:
    inquiry, metric = part.inquiry, condition.metric
    names = [model] if condition.against is None else [model, condition.against]
    sides = [inquiry.measure(name, metric) for name in names]
    result = estimate(inquiry, *sides).exact()
    notes = [each for side in sides for each in _notes.about_scores(inquiry, side)]
    notes += [result.reason, *_notes.about_metrics(inquiry, [metric])]
    if part.subgroup is not None:
        notes += [*_notes.about_subgroups(inquiry, [metric]), part.note]
        if not Tested.of_all(inquiry.record).n_rows:
            noun = inquiry.record.target.noun
            notes = [note("empty_subgroup", noun=noun, subgroup=part.text)]
    kinds = {
        each.kind
        for each in (*of_record, *notes)
        if each and each.level == "caution" and (not each.models or {*each.models} & {*names})
    }
    doubt = next((words for kind, words in _UNDOING.items() if kind in kinds), None)
    if "empty_subgroup" not in kinds and _lacks_a_class(part, metric):
        doubt = f"no tested row is of class {listed(inquiry.record.absent_classes)}"
    if doubt is None and result.limits(0.5) == (None, None):
        doubt = "it has no value" if result.value is None else "it has no limits"
    return _Check(condition, part, sides, Estimate(result.value) if doubt else result, doubt), notes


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


def _pvalue_of_failing(check: _Check, alpha: float) -> float | None:
    result, required = check.result, check.condition.required
    if not result.margins:
        return None
    is_short = exceeds(*result.limits(1 - 2 * alpha), required) is Verdict.RULED_OUT
    return result.tail(required, 1) if is_short else 1.0


def _row(check: _Check, alpha: float, alpha_of_failing: float) -> GateRow:
    (metric, required, against), part, sides, result, _ = check
    low, high = result.limits(1 - 2 * alpha)[0], result.limits(1 - 2 * alpha_of_failing)[1]
    column, label = (None, None) if part.subgroup is None else part.subgroup[:2]
    n = part.inquiry.n_rows(*(side.name for side in sides))
    status = _STATUS[exceeds(low, high, required)]
    numbers = result.value, low, high, required
    return GateRow(metric.name, column, label, n, *numbers, status, against, result.standard_error)


def _verdict(rows: list[GateRow], checks: list[_Check], model: str, alpha: float) -> list[Note]:
    if _status_of(rows) == "pass":
        record = checks[0].part.inquiry.record
        metrics = dict.fromkeys(_notes.by_metric(record, each.condition.metric) for each in checks)
        directions = f" on {listed([*metrics])}" if record.target.scores else ""
        return [note("verdict.pass", model, directions=directions)]
    stops = [each for each in zip(rows, checks, strict=True) if each[0].status != "pass"]
    stops.sort(key=lambda each: each[0].status != "fail")
    lines = [_why(*each, model, alpha) for each in stops[:_MOST_STOPS]]
    return lines + [note("verdict.more", n=len(stops) - len(lines))] * (len(stops) > len(lines))


def _why(row: GateRow, check: _Check, model: str, alpha: float) -> Note:
    metric, record = check.condition.metric, check.part.inquiry.record
    what = "negated " * bool(record.target.scores and metric.sign < 0)
    what += f"{_notes.by_metric(record, metric)} of {model}"
    what += "" if row.against is None else f" minus {row.against}"
    what += "" if check.part.text is None else f" in {check.part.text}"
    if check.doubt or row.estimate is None:
        return note("verdict.unjudged", model, what=what, why=check.doubt)
    gap = row.estimate - row.required
    side = "above" if gap > 0 else "short of"
    standing = f"{row.estimate:.4g}, {abs(gap):.3g} {side} the required {row.required:g}"
    if row.status == "fail":
        return note("verdict.fail", model, what=what, standing=standing, high=row.high)
    if row.low is None or row.high is None:
        return note("verdict.unjudged", model, what=what, why="no sample can bound an extreme")
    limits, outlook = f"{row.low:.4g} to {row.high:.4g}", _outlook(check, gap, alpha)
    return note(
        "verdict.undecided", model, what=what, standing=standing, range=limits, outlook=outlook
    )


def _outlook(check: _Check, gap: float, alpha: float) -> str:
    """What would settle a condition, if its estimate is the truth."""
    inquiry = check.part.inquiry
    pilot = Pilot.of(inquiry, *check.sides)
    if not isinstance(pilot, Pilot) or inquiry.is_a_total(check.condition.metric):
        return ""
    pilot = replace(pilot, result=pilot.result.exact())
    growth = pilot.growth(margin_at(1 - 2 * alpha, _POWER, side=int(gap < 0)), abs(gap))
    if growth is None:
        words = f" At that estimate, no number of {inquiry.record.target.noun}s would settle it"
        is_of_fits = gap and np.any(pilot.beyond_rows)
        return f"{words}, {more_fits_would(inquiry.record)}" if is_of_fits else f"{words}."
    needed = _size(inquiry, max(growth, 1.1)) + " of that subgroup" * bool(check.part.subgroup)
    return f" If that estimate holds, about {needed} would make it {'pass' if gap > 0 else 'fail'}."


def _size(inquiry: Inquiry, growth: float) -> str:
    """Further rows of the same groups or periods would not do."""
    target = inquiry.record.target
    rows = f"{rounded_up(growth * len(target.y), digits=2):,} {target.noun}s"
    if target.clusters is None:
        return rows
    n_clusters = rounded_up(growth * len(np.unique(target.clusters)), digits=2)
    return f"{rows} in {n_clusters:,} {target.cluster_noun}s"

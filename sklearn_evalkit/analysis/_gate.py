"""May this model ship?"""

import copy
import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..evaluation import Evaluation, Record, record_of
from ..inference import Estimate, Evidence, Inquiry, Pilot, Tested, adjusted, estimate, margin_at
from ..metrics import Metric
from . import _notes
from ._by import Part, parts_of
from ._leaderboard import check_one_sided
from ._rows_needed import more_fits_would, rounded_up
from ._table import Table, subgroup_text

_MOST_STOPS = 5
_POWER = 0.8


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


class Gate(Table[GateRow]):
    """The result of :func:`gate`. It is true only on a pass."""

    def __init__(self, rows: list[GateRow], verdict: list[str], notes: list[str]) -> None:
        super().__init__(rows, [*verdict, *notes])
        self._status = _status_of(rows)
        self._n_verdict = len(dict.fromkeys(verdict))
        is_shown = {
            "column": any(row.column for row in rows),
            "against": len({row.against for row in rows}) > 1,  # tells a margin from a minimum
        }
        self._unused = {field for field, shown in is_shown.items() if not shown}

    @property
    def status(self) -> str:
        """``"pass"`` if every row passes, ``"fail"`` if any fails, and else ``"undecided"``."""
        return self._status

    def _of(self, rows: Iterable[GateRow], *more_notes: str) -> "Gate":
        """A slice keeps the verdict of the whole, so that it cannot pass in its place."""
        some = copy.copy(self)
        some._rows, some._notes = tuple(rows), (*self._notes, *more_notes)
        return some

    def __bool__(self) -> bool:
        return self.status == "pass"

    def __repr__(self) -> str:
        # pytest shows only the start and the end of a long repr, so the verdict comes first.
        notes = [textwrap.fill(note, 88) for note in self._notes]
        verdict, others = notes[: self._n_verdict], notes[self._n_verdict :]
        return "\n".join([*verdict, "", self._layout("simple", str), "", *others])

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
    row: GateRow
    inquiry: Inquiry
    sides: list[Evidence]
    result: Estimate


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
        Each row's subgroup. Every condition must then hold in each of them too.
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
        one-sided limits ``low`` and ``high``, ``required`` and ``status``; and ``against``,
        if there are both margins and minimums. The table's own
        ``status`` is "pass" only if every row's is, and "fail" if any row's is.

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
    inquiry = replace(Inquiry.of(record), is_strict=True)
    metrics = [each.metric for each in conditions]
    notes = [_opening(inquiry, model, conditions, alpha), *_notes.about_record(inquiry)]
    by_part = []
    for part in (Part(inquiry, None), *(() if by is None else parts_of(inquiry, by))):
        by_part.append([_check(part, model, each, alpha, notes) for each in conditions])
        if part.subgroup is not None:
            notes += [*_notes.about_subgroups(part.inquiry, metrics), part.note]
        notes += _notes.about_metrics(part.inquiry, metrics)
    checks = _with_failures([check for each in zip(*by_part, strict=True) for check in each], alpha)
    return Gate([check.row for check in checks], _verdict(checks, model, alpha), notes)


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


def _check(part: Part, model: str, condition: _Condition, alpha: float, notes: list[str]) -> _Check:
    metric, required, against = condition
    inquiry = part.inquiry
    sides = [inquiry.measure(name, metric) for name in (model, against) if name is not None]
    result = estimate(inquiry, *sides)
    notes += [note for side in sides for note in _notes.about_scores(inquiry, side)]
    # A model that failed on some rows is not shown to be fit for them, nor is a convention a score.
    has_failed = inquiry.record.models[model].failed[: inquiry.record.models[model].n_entries].any()
    if result.guards and (has_failed or not all(side.is_defined for side in sides)):
        reason = "some of its fits failed." if has_failed else f"{metric.name} is undefined there."
        result = Estimate(result.value, reason)
    low, high = result.limits(1 - 2 * alpha)
    passes = low is not None and low > required
    where = part.fields.get("column"), part.fields.get("subgroup")
    n = Tested.of_all(inquiry.record).n_rows
    status = "pass" if passes else "undecided"
    row = GateRow(metric.name, *where, n, result.value, low, high, required, status, against)
    return _Check(row, inquiry, sides, result)


def _with_failures(checks: list[_Check], alpha: float) -> list[_Check]:
    """All must pass, so passing needs no adjustment. Any one may fail, so failing takes Holm's."""

    def pvalue(check: _Check) -> float | None:
        if check.row.high is None:
            return None
        is_short = check.row.high < check.row.required
        return check.result.tail(check.row.required, 1) if is_short else 1.0

    return [
        check._replace(row=replace(check.row, status="fail"))
        if p is not None and p <= alpha
        else check
        for check, p in zip(checks, adjusted([*map(pvalue, checks)]), strict=True)
    ]


def _opening(inquiry: Inquiry, model: str, conditions: list[_Condition], alpha: float) -> str:
    words = f"From {inquiry.record.design}."
    if margins := [each for each in conditions if each.against is not None]:
        which = "estimate" if len(margins) == len(conditions) else "For a margin, estimate"
        words += f" {which} is {model} minus {margins[0].against}."
    if inquiry.rule.obstacle:
        return f"{words} There are no limits, because {inquiry.rule.obstacle}"
    return (
        f"{words} A row passes if low is above required, and fails if high is below it, allowing "
        f"for the number of conditions. Each limit is one-sided, at {1 - alpha:.4g}, and is for "
        f"{inquiry.rule.subject}."
    )


def _verdict(checks: list[_Check], model: str, alpha: float) -> list[str]:
    status = _status_of([check.row for check in checks])
    if status == "pass":
        return [f"PASS: {model} meets every condition."]
    stops = [check for check in checks if check.row.status != "pass"]
    stops.sort(key=lambda check: check.row.status != "fail")
    lines = [f"{c.row.status.upper()}: {_why(c, model, alpha)}" for c in stops[:_MOST_STOPS]]
    more = len(stops) - len(lines)
    return [*lines, f"{more:,} more do not pass; see the table."] if more else lines


def _why(check: _Check, model: str, alpha: float) -> str:
    row, noun = check.row, check.inquiry.record.target.noun
    what = f"{row.metric} of {model}" + ("" if row.against is None else f" minus {row.against}")
    if row.subgroup is not None:
        what += f" in {subgroup_text(row.subgroup, row.column)}"
    if row.estimate is None or row.low is None or row.high is None:
        return f"{what} has no limits, because {check.result.reason or 'it has no value.'}"
    gap = row.estimate - row.required
    side = "above" if gap > 0 else "short of"
    words = f"{what} is {row.estimate:.4g}, {abs(gap):.3g} {side} the required {row.required:g}"
    if row.status == "fail":
        return f"{words}, and at most {row.high:.4g}."
    words += f", but may be {row.low:.4g} to {row.high:.4g}."
    pilot, growth = Pilot.of(check.inquiry, *check.sides), None
    if isinstance(pilot, Pilot):
        growth = pilot.growth(margin_at(1 - 2 * alpha, _POWER, side=int(gap < 0)), abs(gap))
    if growth is None:
        words += f" At that estimate, no number of {noun}s would settle it"
        is_of_fits = gap and isinstance(pilot, Pilot) and np.any(pilot.beyond_rows)
        return f"{words}, {more_fits_would(check.inquiry.record)}" if is_of_fits else f"{words}."
    needed = _size(check.inquiry, max(growth, 1.1))
    if row.subgroup is not None:
        needed += " of that subgroup"
    outcome = "pass" if gap > 0 else "fail"
    return f"{words} If that estimate holds, about {needed} would make it {outcome}."


def _size(inquiry: Inquiry, growth: float) -> str:
    """Further rows of the same groups or periods would not do."""
    target = inquiry.record.target
    rows = f"{rounded_up(growth * len(target.y), digits=2):,} {target.noun}s"
    if target.units is None:
        return rows
    n_units = rounded_up(growth * len(np.unique(target.units)), digits=2)
    return f"{rows} in {n_units:,} {target.unit_noun}s"

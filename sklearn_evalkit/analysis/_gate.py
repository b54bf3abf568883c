"""May this model ship?"""

import copy
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from .._sentences import Note, listed, note
from .._validation import check_choice
from ..evaluation import Evaluation, Record, record_of
from ..inference import (
    Inquiry,
    Pilot,
    Verdict,
    exceeds,
    margin_at,
)
from ..metrics import divide
from ..stats import holm_level
from . import _notes
from ._by import Part, parts_of
from ._conditions import Check, check, margins_of, minimums_of, ranges_of
from ._leaderboard import check_one_sided
from ._notes import Notes
from ._rows_needed import more_fits_would, rounded_up
from ._table import Table, subgroup_text

_MOST_STOPS = 3
_POWER = 0.8
_STATUS = {Verdict.SHOWN: "pass", Verdict.RULED_OUT: "fail", Verdict.NOT_KNOWN: "undecided"}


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
    #: "minimum" or "maximum": what ``required`` is.
    bound: str = "minimum"


class Gate(Table[GateRow]):
    """The result of :func:`gate`. It is true only on a pass."""

    def __init__(self, rows: list[GateRow], notes: Notes, status: str) -> None:
        super().__init__(rows, notes)
        self._status = status
        is_shown = {
            "column": any(row.column for row in rows),
            "against": len({row.against for row in rows}) > 1,  # tells a margin from a minimum
            "bound": any(row.bound == "maximum" for row in rows),
        }
        self._unused = {field for field, shown in is_shown.items() if not shown}

    @property
    def status(self) -> str:
        """``"fail"`` if any row fails, ``"pass"`` if all pass that must, else ``"undecided"``."""
        return self._status

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if all(row.bound == "minimum" for row in self):  # an earlier release did not list it
            self._unused = {*self._unused, "bound"}

    def _of(self, rows: Iterable[GateRow], *more_notes: Note) -> "Gate":
        """A slice keeps the verdict of the whole, so that it cannot pass in its place."""
        some = copy.copy(self)
        some._rows, some._notes = tuple(rows), (*self._notes, *more_notes)
        return some

    def __bool__(self) -> bool:
        return self.status == "pass"

    def _text_of(self, field: str, digits: int | None) -> list[str]:
        if field == "subgroup":
            return ["(all)" if v is None else subgroup_text(v) for v in self._column(field)]
        return super()._text_of(field, digits)

    def _facts(self) -> dict[str, Any]:
        return {"status": self.status}


def gate(
    ev: Evaluation,
    model: str,
    *,
    against: str | None = None,
    margins: Mapping[Any, float | str] | None = None,
    minimums: Mapping[Any, float] | None = None,
    within: Mapping[Any, tuple[float, float]] | None = None,
    by: Any = None,
    subgroups: str = "pass",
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
        ``against``, as in ``{"roc_auc": 0.01}``. A negative margin asks for a gain, and ``"2%"`` is
        that share of the score of ``against``.
    minimums : dict, optional
        Likewise, to the least score, as in ``{"recall": 0.8}``. A scorer negates a loss, so write
        ``{"neg_log_loss": -0.3}``.
    within : dict, optional
        Likewise, to a range, as in ``{"slope": (0.8, 1.25)}``. Each end gets a row. Here and in
        ``minimums``, the metrics of :func:`calibration` serve too.
    by : str, array-like of shape (n_samples,), DataFrame or dict, optional
        Each row's subgroup. Every condition must then hold in each of them too. Numbers with over
        20 distinct values are refused: pass them as text, or cut them first.
    subgroups : {"pass", "not_fail"}, default="pass"
        With "not_fail" only all the rows together must pass, and a subgroup stops the release just
        if it is shown to fail. A small subgroup can then be harmed unseen.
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
        fails just if ``high`` is below it; the reverse where its ``bound`` is "maximum". The
        table's own ``status`` is "fail" if any row's is, and "pass" if all pass that must. Several
        columns of ``by`` add ``column``. Each row also has its ``standard_error``.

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
    check_choice(subgroups, "subgroups", ("pass", "not_fail"))
    conditions = margins_of(record, margins, against)
    conditions += minimums_of(record, minimums) + ranges_of(record, within)
    if not conditions:
        raise ValueError("A gate needs a condition. Pass margins with against, minimums or within.")
    inquiry = Inquiry.of(record)
    of_record = _notes.about_record(inquiry)
    notes = [_notes.scope(inquiry, 1 - alpha, "one-sided limits"), *of_record]
    notes += [note("reading.margin", model=model, against=against)] * (against is not None)
    notes += [note("reading.gate", level=1 - alpha)] * (not inquiry.obstacle())
    parts = [Part(inquiry, None), *(() if by is None else parts_of(inquiry, by, with_empty=True))]
    _check_uncut(parts)
    checks = [check(each, part, model, of_record) for each, part in product(conditions, parts)]
    # All must pass, so passing needs no adjustment. Any one may fail, so failing takes Holm's.
    alpha_of_failing = holm_level([_pvalue_of_failing(each, alpha) for each in checks], alpha)
    judged = [(_row(each, alpha, alpha_of_failing), each) for each in checks]
    stops = [
        (row, each)
        for row, each in judged
        if row.status == "fail"
        or (row.status == "undecided" and (subgroups == "pass" or each.part.subgroup is None))
    ]
    stops.sort(key=lambda each: (each[0].status != "fail", _standard_errors_to_spare(each[1])))
    verdict = [_why(*each, model, alpha) for each in stops[:_MOST_STOPS]]
    verdict += [note("verdict.more", n=len(stops) - _MOST_STOPS)] * (len(stops) > _MOST_STOPS)
    unjudged = _unjudged(judged)
    notes = [*(verdict or [_pass(checks, model, bool(unjudged))]), unjudged, *notes]
    notes += [own for each in checks for own in each.notes]
    return Gate([row for row, _ in judged], notes, stops[0][0].status if stops else "pass")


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


def _pvalue_of_failing(found: Check, alpha: float) -> float | None:
    result, way = found.result, found.condition.way
    if not result.margins:
        return None
    is_short = _meets(found, *result.limits(1 - 2 * alpha)) is Verdict.RULED_OUT
    return result.tail(found.required, int(way > 0)) if is_short else 1.0


def _meets(found: Check, low: float | None, high: float | None) -> Verdict:
    if found.condition.way > 0:
        return exceeds(low, high, found.required)
    return exceeds(high and -high, low and -low, -found.required)


def _row(found: Check, alpha: float, alpha_of_failing: float) -> GateRow:
    (metric, _, against, _, way), part, result = found.condition, found.part, found.result
    alphas = (alpha, alpha_of_failing)[::way]
    low, high = (result.limits(1 - 2 * each)[side] for side, each in enumerate(alphas))
    if found.can_only_fail:
        low, high = (None, high) if way > 0 else (low, None)
    column, label = (None, None) if part.subgroup is None else part.subgroup[:2]
    n = part.inquiry.n_rows(*(side.name for side in found.sides))
    numbers = result.value, low, high, found.required, _STATUS[_meets(found, low, high)]
    bound = "minimum" if way > 0 else "maximum"
    return GateRow(metric.name, column, label, n, *numbers, against, result.standard_error, bound)


def _standard_errors_to_spare(found: Check) -> float:
    """By this the worst comes first. What cannot be judged at all comes last."""
    if not found.result.margins:
        return math.inf
    spare = found.condition.way * (found.result.value - found.required)
    low, high = found.result.limits(0.68)  # a share of 0 or 1 has limits, but no standard error
    return float(divide(spare, (high - low) / 2))


def _pass(checks: list[Check], model: str, has_unjudged: bool) -> Note:
    record = checks[0].part.inquiry.record
    metrics = dict.fromkeys(_notes.by_metric(record, each.condition.metric) for each in checks)
    directions = f" on {listed([*metrics])}" if record.target.scores else ""
    key = "verdict.pass_on_the_whole" if has_unjudged else "verdict.pass"
    return note(key, model, directions=directions, noun=record.target.noun)


def _unjudged(judged: list[tuple[GateRow, Check]]) -> Note | None:
    statuses: dict[str, set[str]] = {}
    doubts: dict[str, str] = {}
    for row, found in judged:
        if (name := found.part.text) is not None:
            statuses.setdefault(name, set()).add(row.status)
            doubts |= {name: f" ({found.doubt})"} if found.doubt else {}
    names = [name for name, own in statuses.items() if "undecided" in own and "fail" not in own]
    # Those for which more rows would not do come first.
    names = [name + doubts.get(name, "") for name in sorted(names, key=lambda n: n not in doubts)]
    fields = {"subgroups": listed(names), "n": len(names), "n_all": len(statuses)}
    return note("verdict.subgroups", **fields) if names else None


def _why(row: GateRow, found: Check, model: str, alpha: float) -> Note:
    metric, record = found.condition.metric, found.part.inquiry.record
    what = "negated " * bool(record.target.scores and metric.sign < 0)
    what += f"{_notes.by_metric(record, metric)} of {model}"
    what += "" if row.against is None else f" minus {row.against}"
    what += "" if found.part.text is None else f" in {found.part.text}"
    if (found.doubt and row.status != "fail") or row.estimate is None:
        return note("verdict.unjudged", model, what=what, why=found.doubt)
    way = found.condition.way
    gap = way * (row.estimate - row.required)
    sides = ("short of the required", "above the required", "over the allowed", "under the allowed")
    side = sides[2 * (way < 0) + (gap > 0)]
    standing = f"{row.estimate:.4g}, {abs(gap):.3g} {side} {row.required:.4g}"
    if row.status == "fail":
        limit = f"at most {row.high:.4g}" if way > 0 else f"at least {row.low:.4g}"
        return note("verdict.fail", model, what=what, standing=standing, limit=limit)
    if row.low is None or row.high is None:
        return note("verdict.unjudged", model, what=what, why="no sample can bound an extreme")
    limits, outlook = f"{row.low:.4g} to {row.high:.4g}", _outlook(found, gap, alpha)
    return note(
        "verdict.undecided", model, what=what, standing=standing, range=limits, outlook=outlook
    )


def _outlook(found: Check, gap: float, alpha: float) -> str:
    """What would settle a condition, if its estimate is the truth."""
    inquiry = found.inquiry
    pilot = Pilot.of(inquiry, *found.sides)
    if not isinstance(pilot, Pilot) or inquiry.is_a_total(found.condition.metric):
        return ""
    pilot = replace(pilot, result=pilot.result.exact())
    growth = pilot.growth(
        margin_at(1 - 2 * alpha, _POWER, side=int(found.condition.way * gap < 0)), abs(gap)
    )
    if growth is None:
        words = f" At that estimate, no number of {inquiry.record.target.noun}s would settle it"
        is_of_fits = gap and np.any(pilot.beyond_rows)
        return f"{words}, {more_fits_would(inquiry.record)}" if is_of_fits else f"{words}."
    needed = _size(inquiry, max(growth, 1.1)) + " of that subgroup" * bool(found.part.subgroup)
    return f" If that estimate holds, about {needed} would make it {'pass' if gap > 0 else 'fail'}."


def _size(inquiry: Inquiry, growth: float) -> str:
    """Further rows of the same groups or periods would not do."""
    target = inquiry.record.target
    rows = f"{rounded_up(growth * len(target.y), digits=2):,} {target.noun}s"
    if target.clusters is None:
        return rows
    n_clusters = rounded_up(growth * len(np.unique(target.clusters)), digits=2)
    return f"{rows} in {n_clusters:,} {target.cluster_noun}s"

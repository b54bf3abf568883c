"""The section on where the top model fails, found by a search of X."""

from typing import Any

from ..analysis import hard_rows, weak_segments
from ..inference import Verdict
from ..metrics import get_scorer
from ._checks import Check, why_not_known
from ._measures import Measure
from ._page import (
    Argument,
    PageCell,
    PageColumn,
    Section,
    Tabular,
    count_column,
    estimate_cells,
    text_column,
)
from ._subject import Subject
from ._words import Interval, counted, decimals_for, named, number

_FAULT = "A weak segment of the columns"


def segments(subject: Subject, ranked: list[str]) -> Section:
    section, top, lead = subject.section("Weak segments"), ranked[0], subject.measures[0]
    loss: Any = "zero_one"
    what = "share of errors"
    if subject.record.target.scores:
        loss, what = lead.metric.methods[0], lead.label if lead.is_loss else f"loss of {lead.label}"
    elif subject.costs or (subject.ev.classes is None and _is_a_mean_loss(lead)):
        loss, what = _as_a_scorer(lead.scoring), lead.label
    elif subject.ev.classes is None:
        loss, what = "absolute", "mean absolute error"
    elif top in subject.having("predict_proba"):
        loss, what = "brier", "Brier loss"
    with section.attempt("The weak segments", _FAULT):
        table = section.ask(weak_segments, subject.view([top]), subject.X, loss=loss)
        if not table:
            why = why_not_known(table.notes, table.notes[0].text)
            section.checks.append(Check(_FAULT, Verdict.NOT_KNOWN, why))
            return section
        values = [Interval(value) for row in table for value in (row.loss, row.rest)]
        cells, decimals = estimate_cells(values), decimals_for(values)
        gaps = [Interval(row.gap, row.low, row.high) for row in table]
        columns = [
            text_column("Segment", [row.segment for row in table]),
            count_column(f"{subject.noun.title()}s", [row.n for row in table]),
            PageColumn(PageCell("There"), cells[::2]),
            PageColumn(PageCell("Elsewhere"), cells[1::2]),
            PageColumn(PageCell("Gap"), estimate_cells(gaps, decimals)),
        ]
        caption = (
            f"Where the {what} of {named(top)} is surely higher than elsewhere. The intervals "
            "allow for the search. Such a segment may be hard, or costly, for any model."
        )
        section.blocks.append(Tabular(caption, columns))
        first = table[0]
        caveat = " Such rows may be hard for any model."
        caveat += f" By {lead.label} that need not be so." * lead.metric.kernel.is_own
        words = (
            f"By {what}, {named(top)} does worst where {named(first.segment)} "
            f"({counted(first.n, subject.noun)}): {number(first.loss, decimals)} there, and "
            f"{number(first.rest, decimals)} elsewhere.{caveat}"
        )
        section.checks.append(Check(_FAULT, Verdict.SHOWN, words))
    return section


def outliers(subject: Subject, ranked: list[str]) -> Section:
    """It has nothing to show, but may have a caution."""
    section, lead = subject.section("Outliers"), subject.measures[0]
    is_of_rows = lead.is_loss and _is_a_mean_loss(lead) and not lead.metric.meets_zeros
    if not subject.record.target.scores and (is_of_rows or subject.ev.classes is None):
        with section.attempt("The hardest rows"):
            loss = _as_a_scorer(lead.scoring) if is_of_rows else "squared"
            table = section.ask(hard_rows, subject.view(ranked[:1]), loss=loss, n=1)
            section.heed([each for each in table.notes if each.kind == "outliers"])
    return section


def _is_a_mean_loss(measure: Measure) -> bool:
    return measure.metric.kernel.per_row and measure.metric.kernel.is_mean


def _as_a_scorer(scoring: Argument) -> Argument:
    if not isinstance(scoring.value, str):
        return scoring
    return Argument(get_scorer(scoring.value), f"get_scorer({scoring.code})")

"""The section on where the top model fails, found by a search of X."""

from typing import Any

from ..analysis import weak_segments
from ..metrics import get_scorer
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
    if subject.inquiry.obstacle(top):
        section.unchecked.append("weak segments (the splits allow no test)")
        return section
    with section.attempt("The weak segments", unchecked="weak segments"):
        table = section.ask(weak_segments, subject.view([top]), subject.X, loss=loss)
        if not table:
            section.checked.append(
                f"a search of the columns finds no weak segment for {named(top)}"
            )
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
        caveat = f" By {lead.label} that need not be so." if lead.metric.kernel.is_own else ""
        section.findings.append(
            f"By {what}, {named(top)} does worst where {named(first.segment)} "
            f"({counted(first.n, subject.noun)}): {number(first.loss, decimals)} there, and "
            f"{number(first.rest, decimals)} elsewhere.{caveat}"
        )
    return section


def _is_a_mean_loss(measure: Measure) -> bool:
    return measure.metric.kernel.per_row and measure.metric.kernel.is_mean


def _as_a_scorer(scoring: Argument) -> Argument:
    if not isinstance(scoring.value, str):
        return scoring
    return Argument(get_scorer(scoring.value), f"get_scorer({scoring.code})")

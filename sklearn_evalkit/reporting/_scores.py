"""The sections on scores and their differences."""

from dataclasses import replace
from typing import Any

from .._sentences import merged
from ..analysis import ComparisonRow, summarize
from ..plotting import ComparisonDisplay, ScoreDisplay
from ._cautions import HEADINGS
from ._figures import add_figure
from ._measures import Measure
from ._page import (
    PageCell,
    PageColumn,
    Section,
    Tabular,
    estimate_cells,
    model_column,
    number_column,
)
from ._standing import Standing
from ._subject import Subject
from ._words import Interval, joined, named, pvalue, rounded

#: The kinds of note that the opening has, or that are not true of the page.
_TOLD_ELSEWHERE = {*HEADINGS, "independence", "mean_of_splits", "negated", "own_decisions", "runs"}


def summaries(section: Section, subject: Subject) -> list[Any]:
    """An error here is the fault of the user's scoring, so it is not caught."""
    tables = []
    for measure in subject.measures:
        view = subject.view(measure.models)
        options = section.note_call(summarize, view, measure.scoring)
        # Under its label, which the notes then use.
        scoring = {measure.label.partition(" within ")[0]: measure.scoring.value}
        tables.append(summarize(view.value, scoring, **options))
    return tables


def draw_scores(subject: Subject, measure: Measure, rows: list[Any]) -> ScoreDisplay:
    shown = []
    for row in rows:
        value, low, high = measure.shown(Interval(row.estimate, row.low, row.high))
        label = f"{measure.label} ({measure.direction})"
        shown.append(replace(row, metric=label, estimate=value, low=low, high=high))
    return ScoreDisplay(table=shown, models=subject.ev.names).plot()


def fill_scores(section: Section, subject: Subject, ranked: list[str], tables: list[Any]) -> None:
    names = list(dict.fromkeys([*ranked, *subject.ev.names]))
    columns, notes = [model_column(names)], []
    for measure, table in zip(subject.measures, tables, strict=True):
        known = {r.model: measure.shown(Interval(r.estimate, r.low, r.high)) for r in table}
        cells = estimate_cells([known.get(name, Interval(None)) for name in names])
        columns.append(PageColumn(measure.heading, cells))
        section.notes.append(subject.left_out(measure.models, measure.needs))
        notes += table.notes[1:]  # the first says what the intervals are for, as the opening does
    told = _TOLD_ELSEWHERE | ({"decisions"} if subject.costs else set())
    section.notes += [each.text for each in merged(notes) if each.kind not in told]
    caption = "Each model's scores on rows that it was not trained on"
    if subject.record.target.scores:
        caption = "Each model's mean score over the items"
    if subject.inquiry.record.design.leak:
        caption = "Each model's scores, which the leak makes too good"
    section.blocks.append(Tabular(f"{subject.with_intervals(caption)}.", columns))
    lead, by_name = subject.measures[0], {r.model: r for r in tables[0] if r.estimate is not None}
    rows = [by_name[name] for name in names if name in by_name]
    if len(rows) < 2:
        return
    in_words = [f"{r.model} {rounded(lead.shown(Interval(r.estimate)).value)}" for r in rows]
    with section.attempt("The figure of the scores"):
        add_figure(
            section,
            lambda: draw_scores(subject, lead, rows),
            "Each mark is a model's score and its line the 95% interval, if it has one. The models "
            f"are compared on the same {subject.noun}s, so two can differ although their lines "
            "overlap.",
            f"Dot plot of {lead.label} by model: {joined(in_words)}.",
        )


def fill_differences(section: Section, standing: Standing) -> None:
    measure, duels = standing.measure, standing.duels
    if not duels:
        return
    columns = [
        model_column([duel.second for duel in duels], "Against"),
        PageColumn(
            PageCell("Lead"), estimate_cells([d.lead for d in duels], standing.decimals_of_leads)
        ),
        number_column("p-value", [duel.pvalue for duel in duels], pvalue),
        PageColumn(PageCell("That model"), [duel.verdict for duel in duels], is_numeric=False),
    ]
    caption = f"How much better {named(standing.top)} scores than another by {measure.label}."
    if len(duels) > 1:
        caption += (
            f" The intervals and p-values allow for its being the top one of {len(duels) + 1:,}."
        )
    section.blocks.insert(0, Tabular(caption, columns))
    if len(duels) == 1 or all(duel.pvalue is None for duel in duels):
        return
    rows = [
        ComparisonRow(
            d.first, d.second, d.lead.value, d.lead.low, d.lead.high, d.pvalue, d.winner, None
        )
        for d in duels
    ]
    name = f"negated {measure.label}" if measure.is_loss else measure.label
    n_decided = sum(duel.winner is not None for duel in duels)
    with section.attempt("The figure of the differences"):
        add_figure(
            section,
            ComparisonDisplay(table=rows, name=name).plot,
            "A filled mark is a difference that is more than noise, and an open one is a "
            "difference that the data cannot tell from zero.",
            f"Dot plot of differences in {measure.label}, with intervals. Pairs with a winner: "
            f"{n_decided} of {len(duels)}.",
        )

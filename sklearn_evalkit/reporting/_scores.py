"""The sections on scores and their differences."""

from dataclasses import replace
from typing import Any

from .._sentences import merged
from ..analysis import select_best
from ..plotting import ComparisonDisplay, ScoreDisplay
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
from ._words import Interval, joined, named, pvalue, rounded, with_interval

#: The kinds of detail that the opening has, or that are not true of the page.
_TOLD_ELSEWHERE = ("scope", "mean_of_splits", "negated", "own_decisions", "decisions", "runs")


def draw_scores(subject: Subject, measure: Measure, rows: list[Any]) -> ScoreDisplay:
    shown = []
    for row in rows:
        value, low, high = measure.shown(Interval.of(row))
        label = f"{measure.label} ({measure.direction})"
        shown.append(replace(row, metric=label, estimate=value, low=low, high=high))
    return ScoreDisplay(table=shown, models=subject.ev.names).plot()


def fill_scores(section: Section, subject: Subject, ranked: list[str]) -> None:
    """An error here is the fault of the user's scoring, so it is not caught."""
    names = list(dict.fromkeys([*ranked, *subject.ev.names]))
    tables = [subject.scores(section, measure) for measure in subject.measures]
    columns = [model_column(names)]
    for measure, table in zip(subject.measures, tables, strict=True):
        known = {row.model: measure.shown(Interval.of(row)) for row in table}
        cells = estimate_cells([known.get(name, Interval(None)) for name in names])
        columns.append(PageColumn(measure.heading, cells))
        section.notes.append(subject.left_out(measure.models, measure.needs))
    asked = [each for table in tables[: subject.n_asked] for each in table.notes]
    section.heed([each for each in asked if each.kind not in _TOLD_ELSEWHERE])
    section.cautions += section.notes[:1]
    notes = merged(each for table in tables for each in table.notes)
    texts = (each.text for each in notes if each.kind not in _TOLD_ELSEWHERE)
    section.notes += [text for text in texts if text not in section.cautions]
    caption = "Each model's scores on rows that it was not trained on"
    if subject.record.target.scores:
        caption = f"Each model's mean score over the {subject.noun}s"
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


def columns_of_duels(standing: Standing) -> list[PageColumn]:
    duels = standing.duels.values()
    leads = estimate_cells([Interval.of(duel.row) for duel in duels], standing.decimals_of_leads)
    return [
        PageColumn(PageCell("Lead"), leads),
        number_column("p-value", [duel.row.pvalue for duel in duels], pvalue),
        PageColumn(PageCell("That model"), [duel.verdict for duel in duels], is_numeric=False),
    ]


def fill_differences(section: Section, standing: Standing) -> None:
    measure, rows = standing.measure, [duel.row for duel in standing.duels.values()]
    if not rows:
        return
    columns = [model_column(list(standing.duels), "Against"), *columns_of_duels(standing)]
    caption = f"How much better {named(standing.top)} scores than another by {measure.label}."
    if len(rows) > 1:
        caption += f" The intervals and p-values allow for its being the top of {len(rows) + 1:,}."
    section.blocks.insert(0, Tabular(caption, columns))
    if len(rows) == 1 or all(row.pvalue is None for row in rows):
        return
    name = f"negated {measure.label}" if measure.is_loss else measure.label
    with section.attempt("The figure of the differences"):
        add_figure(
            section,
            ComparisonDisplay(table=rows, name=name).plot,
            "A filled mark is a difference that is more than noise, and an open one is a "
            "difference that the data cannot tell from zero.",
            f"Dot plot of the {len(rows)} differences in {measure.label}, with intervals.",
        )


def allow_for_picking(section: Section, standing: Standing) -> None:
    measure, view = standing.measure, standing.subject.view(standing.measure.models)
    if standing.contenders and not standing.subject.inquiry.obstacle(*measure.models):
        with section.attempt("The score after picking"):
            (row,) = section.ask(select_best, view, measure.scoring, random_state=0)
            if row.corrected_score is not None:
                expected = measure.shown(Interval(row.corrected_score, row.low, row.high))
                section.notes.append(
                    f"Picking the top one of several tends to flatter its {measure.label}. "
                    f"Allowing for that, expect {with_interval(expected, standing.decimals)}."
                )

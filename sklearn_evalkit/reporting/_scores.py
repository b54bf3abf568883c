"""The sections on scores and their differences."""

from dataclasses import replace
from typing import Any

from ..analysis import ComparisonRow, select_best, summarize
from ..plotting import ComparisonDisplay, ScoreDisplay
from ._figures import add_figure
from ._page import Cell, Column, Section, Tabular, estimate_cells, model_column, text_column
from ._standing import Duel, Standing
from ._subject import ALPHA, Measure, Subject
from ._words import Estimate, joined, merged_notes, named, number, pvalue, with_interval


def scores_and_differences(subject: Subject) -> tuple[Standing, list[Section]]:
    """An error here is the fault of the user's scoring, so it is not caught."""
    scores, differences = subject.section("Scores"), subject.section("Differences")
    tables = [
        scores.ask(summarize, subject.view(measure.models), measure.scoring)
        for measure in subject.measures
    ]
    lead = subject.measures[0]
    standing = Standing.of(differences, subject.view(lead.models), lead, tables[0])
    _fill_scores(scores, subject, standing, tables)
    if not standing.duels:
        return standing, [scores]
    _fill_differences(differences, standing)
    if not standing.is_settled and not subject.inquiry.obstacle(*standing.scores):
        with differences.attempt("The allowance for picking the top model"):
            _allow_for_picking(differences, subject, standing)
    return standing, [scores, differences]


def ranked_names(subject: Subject, standing: Standing) -> list[str]:
    """All the models that were fitted, from the top one down."""
    return list(dict.fromkeys([*standing.scores, *subject.record.fitted_names]))


def draw_scores(subject: Subject, measure: Measure, rows: list[Any]) -> ScoreDisplay:
    shown = []
    for row in rows:
        value, low, high = measure.shown(Estimate(row.estimate, row.low, row.high))
        label = f"{measure.label} ({measure.direction})"
        shown.append(replace(row, metric=label, estimate=value, low=low, high=high))
    return ScoreDisplay(table=shown, models=subject.ev.names).plot()


def score_column(
    measure: Measure, table: Any, names: list[str], heading: str, decimals: int | None = None
) -> Column:
    known = {row.model: measure.shown(Estimate(row.estimate, row.low, row.high)) for row in table}
    cells = estimate_cells([known.get(name, Estimate(None)) for name in names], decimals)
    return Column(Cell(heading, "lower is better" if measure.is_loss else ""), cells)


def _fill_scores(section: Section, subject: Subject, standing: Standing, tables: list[Any]) -> None:
    lead = standing.measure
    names = list(dict.fromkeys([*standing.scores, *subject.ev.names]))
    columns, notes = [model_column(names)], []
    for measure, table in zip(subject.measures, tables, strict=True):
        columns.append(score_column(measure, table, names, measure.label))
        notes.append(subject.left_out(measure.models, measure.needs))
        notes += table.footer.splitlines()[1:]
    caption = "Each model's scores on rows that it was not trained on"
    if subject.record.target.scores:
        caption = "Each model's mean score over the items"
    if subject.inquiry.record.design.leak:
        caption = "Each model's scores, which the leak makes too good"
    notes = list(dict.fromkeys(filter(None, notes)))
    shown = merged_notes(notes, subject.ev.names)
    section.blocks.append(Tabular(f"{subject.with_intervals(caption)}.", columns, shown))
    section.notes = [note for note in section.notes if note not in notes]
    if len(standing.scores) < 2:
        return
    by_name = {row.model: row for row in tables[0]}
    in_words = [f"{n} {number(s.value, standing.decimals)}" for n, s in standing.scores.items()]
    with section.attempt("The figure of the scores"):
        add_figure(
            section,
            lambda: draw_scores(subject, lead, [by_name[name] for name in standing.scores]),
            "Each mark is a model's score and its line the 95% interval, if it has one; two models "
            "can differ even where their lines overlap.",
            f"Dot plot of {lead.label} by model: {joined(in_words)}.",
        )


def duel_table(standing: Standing) -> Tabular:
    duels, label = standing.duels, standing.measure.label
    columns = [
        model_column([duel.second for duel in duels], "Against"),
        Column(Cell("Lead"), estimate_cells([d.lead for d in duels], standing.decimals_of_leads)),
        text_column("p-value", [pvalue(duel.pvalue) for duel in duels], is_numeric=True),
        Column(Cell("Verdict"), [*map(_verdict, duels)], is_numeric=False),
    ]
    caption = f"How much better {named(standing.top)} scores than another by {label}."
    if len(duels) > 1:
        caption += (
            f" The p-values allow for its being the top one of {len(duels) + 1:,}; the 95% "
            "intervals do not."
        )
    return Tabular(caption, columns)


def _verdict(duel: Duel) -> Cell:
    if duel.winner is None:
        return Cell("no test" if duel.pvalue is None else "cannot tell")
    return Cell("significant", is_strong=True)


def _fill_differences(section: Section, standing: Standing) -> None:
    section.blocks.append(duel_table(standing))
    measure, duels = standing.measure, standing.duels
    if all(duel.pvalue is None for duel in duels):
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
            f"A filled mark is a difference that is more than noise at the {ALPHA:g} level, and an "
            "open one is a difference that the data cannot tell from zero.",
            f"Dot plot of differences in {measure.label}, with intervals. Pairs with a winner: "
            f"{n_decided} of {len(duels)}.",
        )


def _allow_for_picking(section: Section, subject: Subject, standing: Standing) -> None:
    measure = standing.measure
    view = subject.view([name for name in measure.models if name in standing.scores])
    (row,) = section.ask(select_best, view, measure.scoring, random_state=0)
    words = f"Picking the top one of {len(standing.scores)} models tends to flatter its score."
    if row.corrected_score is not None and row.model == standing.top:
        expected = measure.shown(Estimate(row.corrected_score, row.low, row.high))
        words += f" Allowing for that, expect {with_interval(expected, standing.decimals)}."
    section.findings.append(words)

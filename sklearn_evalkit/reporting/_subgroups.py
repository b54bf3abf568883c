"""The section on whom the models serve worse."""

from dataclasses import replace
from typing import Any

from ..analysis import compare_subgroups, subgroup_text, summarize
from ._figures import add_figure
from ._page import Column, Section, Tabular, estimate_cells, model_cell, text_column
from ._scores import draw_scores
from ._subject import Subject
from ._words import (
    Estimate,
    all_named,
    counted,
    decimals_for,
    joined,
    named,
    p_equals,
    with_interval,
)

_MOST_MODELS = 3
_MOST_SHOWN = 16


def subgroups(subject: Subject, ranked: list[str]) -> Section:
    section, measure = subject.section("Subgroups"), subject.measures[0]
    having = [name for name in ranked if name in measure.models]
    names = having[:_MOST_MODELS]
    if len(names) < len(having):
        section.say(f"Only the top {len(names)} of the {len(having)} models are examined here.")
    with section.attempt("The subgroups"):
        view = subject.view(names)
        gaps = list(section.ask(compare_subgroups, view, measure.scoring, by=subject.by))
        by_model = [[row for row in gaps if row.model == name] for name in names]
        shown = _positions_to_show(by_model)
        _warn_of_weak_subgroups(section, subject, gaps)
        section.blocks.append(_gap_table(subject, by_model, shown))

        scores = section.ask(summarize, view, measure.scoring, by=subject.by)
        n_subgroups = len(by_model[0])
        rows = [row for i, row in enumerate(scores) if i % n_subgroups in shown]
        add_figure(
            section,
            lambda: draw_scores(subject, measure, rows),
            "Each mark is a model's score within a subgroup and its line the 95% interval, which "
            f"is long where the {subject.noun}s are few.",
            f"Dot plot of {measure.label} in {len(shown)} subgroups for {joined(names)}.",
        )
    return section


def _title(row: Any) -> str:
    return subgroup_text(row.subgroup, row.column)


def _weakness(row: Any) -> tuple[bool, float, float]:
    """Sorts the surest shortfalls first. The adjusted p-values of most subgroups tie at 1."""
    is_short = row.difference is not None and row.difference < 0
    pvalue = 1.0 if row.pvalue is None else row.pvalue
    return not is_short, pvalue, float("inf") if row.high is None else row.high


def _positions_to_show(by_model: list[list[Any]]) -> list[int]:
    weakness = [min(map(_weakness, rows)) for rows in zip(*by_model, strict=True)]
    return sorted(sorted(range(len(weakness)), key=weakness.__getitem__)[:_MOST_SHOWN])


def _gap_table(subject: Subject, by_model: list[list[Any]], shown: list[int]) -> Tabular:
    first = [by_model[0][position] for position in shown]
    columns = [
        text_column("Subgroup", [*map(_title, first)]),
        text_column(f"{subject.noun.title()}s", [f"{row.n:,}" for row in first], is_numeric=True),
    ]
    rows = [of_model[position] for of_model in by_model for position in shown]
    gaps = [Estimate(row.difference, row.low, row.high) for row in rows]
    cells = estimate_cells(gaps, decimals_for(gaps, 2))
    cells = [replace(c, is_strong=bool(row.differs)) for c, row in zip(cells, rows, strict=True)]
    for start in range(0, len(rows), len(shown)):
        columns.append(Column(model_cell(rows[start].model), cells[start : start + len(shown)]))
    caption = (
        f"How much better the {subject.measures[0].label} is in each subgroup than on all other "
        f"{subject.noun}s; below zero it is worse."
    )
    if n_tests := sum(row.pvalue is not None for of_model in by_model for row in of_model):
        caption += (
            f" A gap in bold is more than noise, allowing for {counted(n_tests, 'test')}; the 95% "
            "intervals make no such allowance."
        )
    if len(shown) < len(by_model[0]):
        caption += (
            f" These are the {len(shown)} of {len(by_model[0]):,} subgroups with the most evidence "
            "of a shortfall, so their gaps are likely to be overstated."
        )
    return Tabular(caption, columns)


def _warn_of_weak_subgroups(section: Section, subject: Subject, gaps: list[Any]) -> None:
    weak = [row for row in gaps if row.differs and row.difference < 0]
    if not weak:
        return
    # The gaps come in the models' ranking, and the reader cares most for the top one.
    model = weak[0].model
    own = sorted((row for row in weak if row.model == model), key=_weakness)
    worst = own[0]
    shortfall = Estimate(worst.difference, worst.low, worst.high).negated()
    words = (
        f"In the subgroup {named(_title(worst))} ({counted(worst.n, subject.noun)}), the "
        f"{subject.measures[0].label} of {named(model)} is worse than on the other "
        f"{subject.noun}s by {with_interval(shortfall, decimals_for([shortfall], 2))}, with "
        f"{p_equals(worst.pvalue)} after allowing for all the subgroups."
    )
    if own[1:]:
        words += f" It also does worse in {all_named([*map(_title, own[1:])])}."
    if others := list(dict.fromkeys(row.model for row in weak if row.model != model)):
        words += f" A weak subgroup shows for {all_named(others)} too."
    section.cautions.append(("A weak subgroup", words))

"""The sections on whom, and when, the models serve worse."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..analysis import compare, subgroup_text, summarize
from ._figures import add_figure
from ._measures import Measure
from ._page import (
    Argument,
    PageCell,
    PageColumn,
    Section,
    Tabular,
    count_column,
    estimate_cells,
    model_cell,
    text_column,
)
from ._scores import draw_scores
from ._subject import MOST_EXAMINED, Subject
from ._weakness import Weaknesses
from ._words import DASH, Interval, all_named, joined, named

_MOST_SHOWN, _MOST_DRAWN, _MOST_TOLD = 30, 5, 3


def subgroups(subject: Subject, ranked: list[str]) -> Section:
    assert subject.by is not None
    return _by(
        subject, ranked, subject.section("Subgroups"), subject.by, "A weak subgroup", "subgroup"
    )


def over_time(subject: Subject, ranked: list[str]) -> Section:
    time, is_tested = subject.record.target.time, subject.record.splits.times_tested > 0
    assert time is not None
    periods = np.unique(time.codes[is_tested])
    codes = np.where(is_tested, periods.searchsorted(time.codes), -1)
    by = Argument(replace(time, levels=time.levels[periods], codes=codes), "time")
    name = subject.record.target.time_name
    what = "stretch of time" + (f" by {name}" if name else "")
    return _by(subject, ranked, subject.section("Over time"), by, f"A breakdown in a {what}", what)


def _by(
    subject: Subject, ranked: list[str], section: Section, by: Argument, fault: str, what: str
) -> Section:
    """The first of ``ranked`` is the one that is checked."""
    ranked = [name for name in ranked if name in subject.measures[0].models]
    with section.attempt(f"The scores by {what}", fault):
        weak = Weaknesses.of(section, subject, ranked[0], by)
        columns = {row.column for row in weak.subgroups}
        if len(columns) == 1 and (column := columns.pop()):
            fault, what = f"{fault} by {column}", column
        section.checks.append(weak.check(fault))
        tables = _Tables(section, subject, weak, what, _shown(subject, weak))
        if tables.shown:
            tables.of_the_checked_model()
            tables.of_all_models(ranked, by)
    return section


def _shown(subject: Subject, weak: Weaknesses) -> list[int]:
    """In their own order. Of too many, the weak ones and then those of the worst score."""
    rows, found = weak.subgroups, {place for place, _ in weak.found}
    # The score of a single row is somebody's record.
    listed = [i for i, row in enumerate(rows) if row.n > 1 or subject.n_listed]
    listed.sort(key=lambda i: (i not in found, rows[i].estimate is None, rows[i].estimate))
    return sorted(listed[:_MOST_SHOWN])


@dataclass(frozen=True)
class _Tables:
    section: Section
    subject: Subject
    weak: Weaknesses
    #: What one subgroup is called, and the places of those that are shown.
    what: str
    shown: list[int]

    def _add(self, caption: str, remark: str, columns: list[PageColumn]) -> None:
        rows = [self.weak.subgroups[i] for i in self.shown]
        titles = [
            subgroup_text(row.subgroup, None if row.column == self.what else row.column)
            for row in rows
        ]
        cells = [PageCell(title, order=place) for place, title in enumerate(titles)]
        heading = self.what if self.what == rows[0].column else self.what.capitalize()
        first = PageColumn(PageCell(heading), cells, is_numeric=False)
        sizes = count_column(f"{self.subject.noun.title()}s", [row.n for row in rows])
        if n_left_out := len(self.weak.subgroups) - len(rows):
            remark += (
                f" {n_left_out:,} are left out: the best, or those of one {self.subject.noun}."
            )
        caption = f"{self.subject.with_intervals(f'{caption} in each {self.what}')}.{remark}"
        self.section.blocks.append(Tabular(caption, [first, sizes, *columns]))

    def _cells(self, measure: Measure, rows: list[Any], strong: set[int]) -> list[PageCell]:
        values = [measure.shown(Interval.of(rows[i])) for i in self.shown]
        cells = estimate_cells(values, self.weak.decimals(measure))
        return [replace(c, is_strong=i in strong) for i, c in zip(self.shown, cells, strict=True)]

    def of_the_checked_model(self) -> None:
        weak, columns = self.weak, []
        for measure in weak.measures:
            strong = {place for place, label in weak.found if label == measure.label}
            cells = self._cells(measure, weak.scores[measure.label], strong)
            columns.append(PageColumn(measure.heading, cells))
        remark = f" Bold is surely worse than on the other {self.subject.noun}s." * bool(weak.found)
        self._add(f"How {named(weak.model)} does", remark, columns)

    def of_all_models(self, ranked: list[str], by: Argument) -> None:
        subject, section, model = self.subject, self.section, self.weak.model
        measure, (names, remark) = self.weak.measures[0], subject.top(ranked, MOST_EXAMINED)
        scores = {model: self.weak.subgroups}
        if others := [name for name in names if name != model]:
            table = section.ask(summarize, subject.view(others), measure.scoring, by=by)
            scores |= {name: self.weak.aligned(table, model=name) for name in others}
            view = subject.view(names)
            gaps = section.ask(compare, view, measure.scoring, baseline=model, by=by)
            self._tabulate_models(measure, scores, gaps, remark)
        drawn, remark = subject.top(ranked, _MOST_DRAWN)
        rows = [scores[name][i] for name in drawn for i in self.shown]
        with section.attempt("The figure of the scores"):
            add_figure(
                section,
                lambda: draw_scores(subject, measure, rows),
                f"Each mark is a model's score within one {self.what}, and its line the 95% "
                f"interval, which is long where the {subject.noun}s are few.{remark}",
                f"Dot plot of {measure.label} by {self.what} for {joined(drawn)}.",
            )

    def _tabulate_models(
        self, measure: Measure, scores: dict[str, list[Any]], gaps: Any, remark: str
    ) -> None:
        model, columns, ahead = self.weak.model, [], dict[int, list[str]]()
        for name, rows in scores.items():
            wins = [row for row in gaps if row.winner == name != model]
            places = {self.weak.place_of(row) for row in wins}
            columns.append(PageColumn(model_cell(name), self._cells(measure, rows, places)))
            for place in places:
                ahead.setdefault(place, []).append(name)
        leaders = []
        for i in self.shown:
            known = {
                n: rows[i].estimate for n, rows in scores.items() if rows[i].estimate is not None
            }
            leaders.append(joined([n for n in known if known[n] == max(known.values())] or [DASH]))
        remark += f" Bold is surely better than {named(model)}. Any other lead may be chance."
        self._add(
            f"Each model's {measure.label}", remark, [text_column("Leads", leaders), *columns]
        )
        titles = {place: named(self.weak.title(place)) for place in sorted(ahead)}
        where = "in" if self.weak.subgroups[0].column else f"in the {self.what}"
        if clauses := [f"{where} {titles[place]} by {all_named(ahead[place])}" for place in titles]:
            words = f"{named(model)} is surely beaten {joined(clauses, most=_MOST_TOLD)}."
            is_a_step_back = any(self.subject.baseline in names for names in ahead.values())
            (self.section.reservations if is_a_step_back else self.section.cautions).append(words)

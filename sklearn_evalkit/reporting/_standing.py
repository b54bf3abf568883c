"""Who leads on one measure, and who else could be the best."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..analysis import against_the_leader, compare, leaderboard, rounded_up, rows_needed
from ..evaluation import Record, record_of
from ..inference import Inquiry
from ._measures import Measure
from ._page import Argument, PageCell, Section
from ._subject import ALPHA
from ._words import Interval, counted, decimals_for, named, rounded

#: Past so many times the data at hand, a number of rows is no plan.
_MOST_GROWTH = 100


@dataclass(frozen=True)
class Duel:
    """A test of the top model against another. Its interval and p-value allow for the picking."""

    first: str
    second: str
    #: How much better the first is, on the splits that both have.
    lead: Interval
    pvalue: float | None
    winner: str | None
    #: It is not shown to trail any model.
    could_be_best: bool

    @property
    def verdict(self) -> PageCell:
        if self.pvalue is None:
            return PageCell("is not tested")
        if self.winner is not None:
            return PageCell(
                "is worse" if self.winner == self.first else "is better", is_strong=True
            )
        return PageCell("could be best" if self.could_be_best else "trails another")


@dataclass(frozen=True)
class Standing:
    measure: Measure
    view: Argument
    #: As the page shows them, from the best down. A model without a score is missing.
    scores: dict[str, Interval]
    duels: list[Duel]

    @classmethod
    def of(cls, section: Section, view: Argument, measure: Measure, table: Any) -> "Standing":
        """``table`` is the summary of this measure."""
        rows = [row for row in table if row.estimate is not None]
        rows.sort(key=lambda row: -row.estimate)
        scores = {r.model: measure.shown(Interval(r.estimate, r.low, r.high)) for r in rows}
        if len(scores) < 2:
            return cls(measure, view, scores, [])
        # Half of alpha makes each verdict agree with a two-sided interval.
        section.note_call(leaderboard, view, measure.scoring, alpha=ALPHA / 2)
        section.note_call(compare, view, measure.scoring, baseline=next(iter(scores)))
        duels = [
            Duel(
                r.model_a,
                r.model_b,
                Interval(r.difference, r.low, r.high),
                r.pvalue,
                r.winner,
                could,
            )
            for r, could in against_the_leader(
                view.value, measure.scoring.value, ALPHA, section.average
            )
        ]
        ranked = [duel.first for duel in duels[:1]] + [duel.second for duel in duels]
        return cls(measure, view, {name: scores[name] for name in ranked} or scores, duels)

    @property
    def top(self) -> str:
        return next(iter(self.scores))

    def against(self, name: str | None) -> Duel | None:
        return next((duel for duel in self.duels if duel.second == name), None)

    @property
    def twins(self) -> list[str]:
        """Those that the measure cannot but score as it does the top one."""
        record, methods = record_of(self.view.value, takes_items=True), self.measure.metric.methods
        return [d.second for d in self.duels if say_the_same(record, d.first, d.second, methods)]

    @property
    def decimals(self) -> int:
        return decimals_for(self.scores.values())

    @property
    def decimals_of_leads(self) -> int:
        return max(self.decimals, decimals_for([duel.lead for duel in self.duels], 1))

    def data_to_tell(self, section: Section, duel: Duel, rival: str | None = None) -> str:
        """A sentence on how much data would settle a duel, if its lead is the true one."""
        record, rival = record_of(self.view.value, takes_items=True), rival or named(duel.second)
        target, rows, groups = record.target, None, None
        if Inquiry.of(record).is_a_total(self.measure.metric):
            return ""
        if duel.lead.value is not None and duel.lead.value > 0:
            options = {
                "difference": float(f"{duel.lead.value:.3g}"),
                "alpha": ALPHA / len(self.duels),
            }
            models = duel.first, duel.second
            (row,) = section.ask(
                rows_needed, self.view, self.measure.scoring, models=models, **options
            )
            rows, groups = row.rows, row.groups
            if rows is None and any((record.model(each).n_runs or 0) > 1 for each in models):
                return (
                    f"The runs vary by too much for more {target.noun}s to tell. Train more runs."
                )
        if rows is None or rows > _MOST_GROWTH * len(target.y):
            return (
                f"The lead over {rival} is so small that no likely number of {target.noun}s would "
                "tell."
            )
        needed, have = counted(rounded_up(rows, 2), target.noun), len(target.y)
        if target.time is not None:
            times = rounded(rows / len(target.y), 2)
            return (
                f"If the lead over {rival} is real, {times} times as long a history would show it."
            )
        if groups is not None:
            needed, have = (
                counted(rounded_up(groups, 2), "group"),
                np.asarray(target.groups).max() + 1,
            )
        return (
            f"If the lead over {rival} is real, about {needed} would show it; there are {have:,}."
        )


def say_the_same(record: Record, a: str, b: str, methods: tuple[str, ...] = ()) -> bool:
    """By the first of ``methods`` that both have, or else by every response."""
    first, second = (record.responses(name, "test") for name in (a, b))
    shared = [method for method in methods if method in first and method in second][:1]
    if not methods and first.keys() == second.keys():
        shared = list(first)
    return bool(shared) and all(np.array_equal(first[each], second[each]) for each in shared)

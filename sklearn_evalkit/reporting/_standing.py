"""Who leads on one measure, and who else could be the best."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..analysis import against_the_leader, leaderboard
from ..evaluation import Record
from ._measures import Measure
from ._page import PageCell, Section
from ._subject import ALPHA, Subject
from ._words import Interval, decimals_for, with_interval


class Duel(NamedTuple):
    """A test of the top model against another. Its interval and p-value allow for the picking."""

    #: A row as those of ``compare``, on the splits that both have.
    row: Any
    #: The other is not shown to trail any model.
    could_be_best: bool

    @property
    def is_won(self) -> bool:
        return bool(self.row.winner == self.row.model_a)

    @property
    def verdict(self) -> PageCell:
        if self.row.pvalue is None:
            return PageCell("is not tested")
        if self.row.winner is not None:
            return PageCell("is worse" if self.is_won else "is better", is_strong=True)
        return PageCell("could be best" if self.could_be_best else "trails another")


@dataclass(frozen=True)
class Standing:
    subject: Subject
    #: As the page shows them, from the best down. A model without a score is missing.
    scores: dict[str, Interval]
    #: By the name of the top model's rival.
    duels: dict[str, Duel]

    @classmethod
    def of(cls, section: Section, subject: Subject) -> "Standing":
        measure = subject.measures[0]
        rows = [row for row in subject.scores(section, measure) if row.estimate is not None]
        rows.sort(key=lambda row: -row.estimate)
        scores = {row.model: measure.shown(Interval.of(row)) for row in rows}
        if len(scores) < 2:
            return cls(subject, scores, {})
        view = subject.view(measure.models)
        section.note_call(leaderboard, view, measure.scoring, alpha=ALPHA / 2)  # two-sided
        tests = against_the_leader(view.value, measure.scoring.value, ALPHA, section.average)
        duels = {row.model_b: Duel(row, could_be_best) for row, could_be_best in tests}
        ranked = [tests[0][0].model_a, *duels] if tests else list(scores)
        return cls(subject, {name: scores[name] for name in ranked}, duels)

    @property
    def measure(self) -> Measure:
        return self.subject.measures[0]

    @property
    def top(self) -> str:
        return next(iter(self.scores))

    @property
    def ranked(self) -> list[str]:
        return list(dict.fromkeys([*self.scores, *self.subject.record.fitted_names]))

    @property
    def twins(self) -> list[str]:
        """Those that the measure cannot but score as it does the top one."""
        record, methods = self.subject.record, self.measure.metric.methods
        return [name for name in self.duels if say_the_same(record, self.top, name, methods)]

    @property
    def contenders(self) -> list[str]:
        """The others that could be the best."""
        twins = self.twins
        return [n for n, duel in self.duels.items() if duel.could_be_best and n not in twins]

    @property
    def decimals(self) -> int:
        return decimals_for(self.scores.values())

    @property
    def decimals_of_leads(self) -> int:
        """Enough for the least of them."""
        leads = (Interval.of(duel.row) for duel in self.duels.values())
        return max([self.decimals, *(decimals_for([lead], 1) for lead in leads)])

    def lead_over(self, name: str) -> str:
        return with_interval(Interval.of(self.duels[name].row), self.decimals_of_leads)


def say_the_same(record: Record, a: str, b: str, methods: tuple[str, ...] = ()) -> bool:
    """By the first of ``methods`` that both have, or else by every response."""
    first, second = (record.responses(name, "test") for name in (a, b))
    shared = [method for method in methods if method in first and method in second][:1]
    if not methods and first.keys() == second.keys():
        shared = list(first)
    return bool(shared) and all(np.array_equal(first[each], second[each]) for each in shared)

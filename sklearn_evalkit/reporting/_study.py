"""Some models in each subgroup: their scores, and where they are surely weak."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..analysis import calibration, compare_subgroups, subgroup_text, summarize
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
    text_column,
)
from ._scores import draw_scores
from ._subject import ALPHA, Subject
from ._words import Interval, all_named, counted, decimals_for, joined, named, number, p_equals

#: Up to the first number, subgroups keep their order. Past the second, only the worst are shown.
_FEW, _MOST_SHOWN = 12, 30
#: With plentiful rows every subgroup differs. A smaller share of a score than this is no weakness.
_HARMLESS, _HARMLESS_MISCOUNT = 0.02, 0.1
_EVENTS = "observed_expected"
_MEANINGS = {
    "sensitivity": ", the share of class {} that it finds,",
    "specificity": ", the share of the other class that it leaves unflagged,",
}


@dataclass(frozen=True)
class _Weakness:
    model: str
    position: int
    #: Its column among the measures, or the one after them for calibration.
    column: int
    #: Sorts the gravest first.
    urgency: tuple[float, float]
    words: str


@dataclass
class Study:
    """Some models in each subgroup. Lists of rows have one entry for each subgroup."""

    subject: Subject
    section: Section
    by: Argument
    measures: list[Measure]
    names: list[str]
    with_calibration: bool = False

    def run(self) -> None:
        self.alpha = round(ALPHA / (len(self.measures) + self.with_calibration), 4)
        self.scores: dict[tuple[str, int], list[Any]] = {}
        self.weak: list[_Weakness] = []
        self.is_tested: set[int] = set()
        for column, measure in enumerate(self.measures):
            self._test(column, measure)
        self.subgroups = self.scores[self.names[0], 0]
        # The score of a single row is somebody's record.
        self.listed = [
            i for i, row in enumerate(self.subgroups) if row.n > 1 or self.subject.n_listed
        ]
        if self.with_calibration:
            self._test_calibration(len(self.measures))
        self.weak.sort(key=lambda each: (self.names.index(each.model), each.urgency))

    def _by_model(self, table: Any, name: str) -> list[Any]:
        return [row for row in table if row.model == name and row.n]

    def _test(self, column: int, measure: Measure) -> None:
        names = [name for name in self.names if name in measure.models]
        if not names:
            return
        view, scoring = self.subject.view(names), measure.scoring
        scores = self.section.ask(summarize, view, scoring, by=self.by)
        gaps: Any = []
        if not self.subject.inquiry.is_a_total(measure.metric):
            gaps = self.section.ask(compare_subgroups, view, scoring, by=self.by, alpha=self.alpha)
        for name in names:
            own = self.scores[name, column] = self._by_model(scores, name)
            for position, (row, gap) in enumerate(
                zip(own, self._by_model(gaps, name), strict=False)
            ):
                if gap.pvalue is not None:
                    self.is_tested.add(position)
                if gap.differs and -gap.difference > _HARMLESS * abs(row.estimate):
                    urgency = max(gap.pvalue, 1e-3), gap.difference / (abs(row.estimate) or 1e-9)
                    words = self._in_words(measure, row, gap)
                    self.weak.append(_Weakness(name, position, column, urgency, words))

    def _in_words(self, measure: Measure, row: Any, gap: Any) -> str:
        own, rest = (measure.shown(Interval(row.estimate - each)) for each in (0, gap.difference))
        decimals = max(decimals_for([own, rest], 2), decimals_for([Interval(gap.difference)], 1))
        meaning = _MEANINGS.get(measure.label, "").format(named(self.subject.positive))
        return (
            f"the {measure.label} of {named(row.model)}{meaning} is {number(own.value, decimals)}, "
            "against "
            f"{number(rest.value, decimals)} on the other {self.subject.noun}s "
            f"({p_equals(min(gap.pvalue * ALPHA / self.alpha, 1))}, allowing for the many tests)"
        )

    def _test_calibration(self, column: int) -> None:
        names = [name for name in self.names if name in self.subject.having("predict_proba")]
        view, level = self.subject.view(names), 1 - self.alpha / len(names) / len(self.subgroups)
        options: dict[str, Any] = {"average": "auto", "confidence_level": round(level, 6)}
        overall = self.section.ask(calibration, view, **options)
        table = self.section.ask(calibration, view, by=self.by, **options)
        self.level = level
        for name in names:
            (usual,) = [
                row.estimate for row in overall if (row.model, row.metric) == (name, _EVENTS)
            ]
            own = [row for row in self._by_model(table, name) if row.metric == _EVENTS]
            self.scores[name, column] = own
            for position, row in enumerate(own):
                if row.low is None or abs(row.estimate - 1) <= _HARMLESS_MISCOUNT:
                    continue
                # A fault of all the rows is the calibration's own, and no subgroup's.
                if not any(row.low <= right <= row.high for right in (1, usual or 1)):
                    words = (
                        f"there are {number(row.estimate, 2)} times the events that the "
                        f"probabilities of {named(name)} promise"
                    )
                    self.weak.append(_Weakness(name, position, column, (1, 0), words))

    def shown(self) -> list[int]:
        """Of many subgroups, the weak ones and then those of the lowest score."""
        if len(self.listed) <= _FEW:
            return self.listed
        weak = {each.position for each in self.weak}
        scores = [np.inf if row.estimate is None else row.estimate for row in self.subgroups]
        return sorted(self.listed, key=lambda i: (i not in weak, scores[i]))[:_MOST_SHOWN]

    def table(self, name: str, heading: str) -> Tabular:
        shown, noun = self.shown(), self.subject.noun
        columns = [
            text_column(heading, [_title(self.subgroups[i]) for i in shown]),
            count_column(f"{noun.title()}s", [self.subgroups[i].n for i in shown]),
        ]
        weak = {(each.position, each.column) for each in self.weak if each.model == name}
        for column in [column for model, column in self.scores if model == name]:
            rows = [self.scores[name, column][i] for i in shown]
            values, title = (
                [Interval(r.estimate, r.low, r.high) for r in rows],
                PageCell("Calibration", "1 is right"),
            )
            if column < len(self.measures):
                measure = self.measures[column]
                values, title = [*map(measure.shown, values)], measure.heading
            cells = estimate_cells(
                values, max(decimals_for(values, 2), min(decimals_for(values), 2))
            )
            cells = [
                replace(c, is_strong=(i, column) in weak) for i, c in zip(shown, cells, strict=True)
            ]
            columns.append(PageColumn(title, cells))
        caption = self.subject.with_intervals(f"How {named(name)} does in each {heading.lower()}")
        caption += "."
        if weak:
            caption += (
                f" Bold is surely worse than on the other {noun}s, allowing for the many tests."
            )
        if (name, len(self.measures)) in self.scores:
            caption += (
                " Calibration is the number of events over that which the probabilities promise."
            )
            if not self.subject.inquiry.obstacle(name):
                caption += f" Its intervals are at {100 * self.level:.4g}%, to hold together."
        if len(self.listed) > _FEW:
            caption += " The weak ones come first, and then the others from the worst score up."
        if len(shown) < len(self.listed):
            caption += f" The best {len(self.listed) - len(shown):,} are left out."
        if len(self.listed) < len(self.subgroups):
            caption += f" Those of a single {noun} are not listed."
        return Tabular(caption, columns)

    def draw(self, what: str) -> None:
        shown, measure = self.shown(), self.measures[0]
        names = self.names if len(shown) <= _FEW else self.names[:1]
        rows = [self.scores[name, 0][i] for name in names for i in shown]
        add_figure(
            self.section,
            lambda: draw_scores(self.subject, measure, rows),
            f"Each mark is a model's score within a {what}, and its line the 95% interval, which "
            f"is long where the {self.subject.noun}s are few.",
            f"Dot plot of {measure.label} in {counted(len(shown), what)} for {joined(names)}.",
        )

    def caution(self) -> str:
        """The reader cares most for the top model."""
        model = self.weak[0].model
        own = [each for each in self.weak if each.model == model]
        # One subgroup's gain is the other's loss, so each measure is told once.
        told = list({each.column: each for each in reversed(own)}.values())
        told = sorted(told, key=lambda each: each.urgency)[:2]
        sentences = []
        for each in told:
            row = self.subgroups[each.position]
            sentences.append(
                f"In {named(_title(row))} ({counted(row.n, self.subject.noun)}), {each.words}."
            )
        further = dict.fromkeys(
            e.position for e in own if e.position not in [t.position for t in told]
        )
        if further:
            sentences.append(
                f"It also does worse in {all_named([_title(self.subgroups[i]) for i in further])}."
            )
        others = [name for name in self.names if name != model]
        if weak := [name for name in others if any(each.model == name for each in self.weak)]:
            sentences.append(f"A weakness shows for {all_named(weak)} too.")
        if sound := [name for name in others if name not in weak]:
            sentences.append(f"None shows for {all_named(sound, 'or')}.")
        return " ".join(sentences)


def _title(row: Any) -> str:
    return subgroup_text(row.subgroup, row.column)

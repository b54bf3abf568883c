"""The sections on whom, and when, the models serve worse."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..analysis import calibration, compare_subgroups, subgroup_text, summarize
from ._figures import add_figure
from ._measures import Measure, named_measure
from ._page import (
    Argument,
    Cell,
    Column,
    Section,
    Tabular,
    count_column,
    estimate_cells,
    text_column,
)
from ._scores import draw_scores
from ._subject import ALPHA, Subject
from ._words import Estimate, all_named, counted, decimals_for, joined, named, number, p_equals

_MOST_MODELS = 3
#: Up to the first number, subgroups keep their order. Past the second, only the worst are shown.
_FEW, _MOST_SHOWN = 12, 30
#: With plentiful rows every subgroup differs. A smaller share of a score than this is no weakness.
_HARMLESS, _HARMLESS_MISCOUNT = 0.02, 0.1
_EVENTS = "observed_expected"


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
class _Study:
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
        own, rest = (measure.shown(Estimate(row.estimate - each)) for each in (0, gap.difference))
        decimals = max(decimals_for([own, rest], 2), decimals_for([Estimate(gap.difference)], 1))
        return (
            f"the {measure.label} of {named(row.model)} is {number(own.value, decimals)}, against "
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
        if len(self.subgroups) <= _FEW:
            return list(range(len(self.subgroups)))
        weak = {each.position for each in self.weak}
        scores = [np.inf if row.estimate is None else row.estimate for row in self.subgroups]
        order = sorted(range(len(scores)), key=lambda i: (i not in weak, scores[i]))
        return order[:_MOST_SHOWN]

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
                [Estimate(r.estimate, r.low, r.high) for r in rows],
                Cell("Calibration", "1 is right"),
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
            columns.append(Column(title, cells))
        caption = self.subject.with_intervals(f"How {named(name)} does in each {heading.lower()}")
        caption += f". Bold is surely worse than on the other {noun}s, allowing for the many tests."
        if (name, len(self.measures)) in self.scores:
            caption += (
                " Calibration is the number of events over that which the probabilities promise, "
                f"with {100 * self.level:.5g}% intervals."
            )
        if len(self.subgroups) > _FEW:
            caption += " The weak ones come first, and then the others from the worst score up."
        if len(shown) < len(self.subgroups):
            caption += f" The best {len(self.subgroups) - len(shown):,} are left out."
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
        others = dict.fromkeys(
            e.position for e in own if e.position not in [t.position for t in told]
        )
        if others:
            sentences.append(
                f"It also does worse in {all_named([_title(self.subgroups[i]) for i in others])}."
            )
        if models := list(dict.fromkeys(each.model for each in self.weak if each.model != model)):
            sentences.append(f"A weakness shows for {all_named(models)} too.")
        return " ".join(sentences)


def _title(row: Any) -> str:
    return subgroup_text(row.subgroup, row.column)


def _top_models(subject: Subject, ranked: list[str]) -> list[str]:
    return [name for name in ranked if name in subject.measures[0].models][:_MOST_MODELS]


def _with_error_rates(subject: Subject) -> list[Measure]:
    """Subgroups can rank alike, and yet one of them be missed far more often."""
    measures = subject.measures[: subject.n_asked]
    if subject.positive is None or not subject.having("predict"):
        return measures
    asked = {each.scoring.code: each for each in measures}
    for scoring, label in (("recall", "sensitivity"), ("specificity", "specificity")):
        asked[repr(scoring)] = replace(named_measure(subject.ev, scoring), label=label)
    return list(asked.values())


def subgroups(subject: Subject, ranked: list[str]) -> Section:
    section, names = subject.section("Subgroups"), _top_models(subject, ranked)
    assert subject.by is not None
    if len(names) < len(ranked):
        section.say(f"Only the top {len(names)} of the {len(ranked)} models are examined here.")
    has_risks = subject.positive is not None and set(names) & set(subject.having("predict_proba"))
    study = _Study(subject, section, subject.by, _with_error_rates(subject), names, bool(has_risks))
    with section.attempt("The subgroups", unchecked="subgroups"):
        study.run()
        section.blocks += [study.table(name, "Subgroup") for name in names]
        total, n_tested = len(study.subgroups), len(study.is_tested)
        if study.weak:
            section.cautions.append(("A weak subgroup", study.caution()))
        if n_tested:
            looks = [each.label for each in study.measures] + ["calibration"] * bool(has_risks)
            found = (
                "" if study.weak else ", and none is surely weak, though a small one may hide it"
            )
            section.checked.append(
                f"{counted(n_tested, 'subgroup')} by {joined(looks, most=8)}{found}"
            )
        if n_tested < total:
            why = (
                "the splits allow no test"
                if subject.inquiry.obstacle(*names)
                else f"too few {subject.noun}s"
            )
            section.unchecked.append(f"{total - n_tested:,} of the {total:,} subgroups ({why})")
    if section.blocks and isinstance(section.blocks[-1], Tabular):
        with section.attempt("The figure of the subgroups"):
            study.draw("subgroup")
    return section


def over_time(subject: Subject, ranked: list[str]) -> Section:
    section, names = subject.section("Over time"), _top_models(subject, ranked)
    time, is_tested = subject.record.target.time, subject.record.splits.times_tested > 0
    assert time is not None
    periods = np.unique(time.codes[is_tested])
    codes = np.where(is_tested, periods.searchsorted(time.codes), -1)
    by = Argument(replace(time, levels=time.levels[periods], codes=codes, is_scale=True), "time")
    study = _Study(subject, section, by, subject.measures[: subject.n_asked], names)
    with section.attempt("The scores over time", unchecked="a change over time"):
        study.run()
        section.blocks.append(study.table(names[0], "Stretch of time"))
        if study.weak:
            words = f"{study.caution()} The future may be like that stretch, and not like the mean."
            section.cautions.append(("A change over time", words))
        elif study.is_tested:
            section.checked.append("no stretch of the tested time is surely worse than the rest")
        else:
            section.unchecked.append("a change over time (too few periods)")
    if section.blocks and isinstance(section.blocks[-1], Tabular):
        with section.attempt("The figure of the scores over time"):
            study.draw("stretch of time")
    return section

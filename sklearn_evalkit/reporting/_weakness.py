"""Is a model weak in any subgroup? What ``compare_subgroups`` finds, and what it rules out."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..analysis import Table, compare_subgroups, metric_of, subgroup_text, summarize
from ..evaluation import Evaluation, record_of, with_constant
from ..inference import Verdict
from ._checks import Check, above, any_of, below, why_not_known
from ._measures import Measure, named_measure
from ._page import Argument, Section
from ._subject import Subject
from ._words import Interval, all_named, counted, decimals_for, joined, named, number

#: The gap that matters, as a share of the model's score or loss on all the rows.
_OF_A_SCORE, _OF_A_LOSS = 0.05, 0.2
#: The events that a subgroup may have for each one that the probabilities promise.
_EVENTS, _FEWEST_EVENTS, _MOST_EVENTS = "ratio of events to those promised", 0.8, 1.25

_MEANINGS = {
    "sensitivity": ", the share of class {} that it finds,",
    "specificity": ", the share of the other class that it leaves unflagged,",
}


@dataclass
class Weaknesses:
    """Subgroups go by their places, and measures by their labels."""

    subject: Subject
    model: str
    measures: list[Measure]
    #: The rows of ``summarize``, one for each subgroup.
    scores: dict[str, list[Any]] = field(default_factory=dict)
    #: On the claim that a subgroup is weak by a measure; and the row that tests its gap.
    verdicts: dict[tuple[int, str], Verdict] = field(default_factory=dict)
    gaps: dict[tuple[int, str], Any] = field(default_factory=dict)
    #: Why some verdict is missing, if the intervals' width is not the reason.
    doubt: str = ""

    @classmethod
    def of(cls, section: Section, subject: Subject, model: str, by: Argument) -> "Weaknesses":
        weak, view = cls(subject, model, _measures(subject, model)), subject.view([model])
        for measure in weak.measures:
            table = section.ask(summarize, view, measure.scoring, by=by)
            section.notes += [
                n.text for n in table.notes if (n.kind, n.level) == ("subgroups", "caution")
            ]
            weak.scores[measure.label] = (
                weak.aligned(table) if weak.scores else [r for r in table if r.n]
            )
        tested = [each for each in weak.measures if not subject.inquiry.is_a_total(each.metric)]
        if tested:
            weak._judge(section, tested, by)
        if weak.found and subject.positive is not None:
            weak._allow_for_prevalence(section, by)
        return weak

    @property
    def subgroups(self) -> list[Any]:
        return self.scores[self.measures[0].label]

    @cached_property
    def _places(self) -> dict[Any, int]:
        return {(row.column, row.subgroup): place for place, row in enumerate(self.subgroups)}

    def place_of(self, row: Any) -> int:
        return self._places[row.column, row.subgroup]

    def aligned(self, table: Table[Any], model: str | None = None) -> list[Any]:
        rows = {(r.column, r.subgroup): r for r in table if r.model == (model or self.model)}
        return [rows[key] for key in self._places]

    def title(self, place: int) -> str:
        return subgroup_text(self.subgroups[place].subgroup, self.subgroups[place].column)

    def decimals(self, measure: Measure) -> int:
        values = [*map(Interval.of, self.scores[measure.label])]
        return max(decimals_for(values, 2), min(decimals_for(values), 2))

    @property
    def found(self) -> list[tuple[int, str]]:
        """The sure ones first; and of those, by measure and from the widest gap."""
        keys = [key for key, verdict in self.verdicts.items() if verdict is Verdict.SHOWN]
        labels, gaps = list(self.scores), self.gaps
        keys.sort(key=lambda key: (labels.index(key[1]), gaps[key].difference))
        return sorted(keys, key=lambda key: max(gaps[key].pvalue, 0.001))

    def _judge(self, section: Section, measures: list[Measure], by: Argument) -> None:
        code = ", ".join(f"{each.label!r}: {each.scoring.code}" for each in measures)
        scoring = Argument({each.label: each.scoring.value for each in measures}, f"{{{code}}}")
        table = section.ask(compare_subgroups, self.subject.view([self.model]), scoring, by=by)
        self.doubt = why_not_known(table.notes, "") or self.doubt
        for gap in (row for row in table if row.n):
            key = place, label = self.place_of(gap), str(gap.metric)
            own, rows = Interval.of(self.scores[label][place]), self.scores[label]
            if label == _EVENTS:  # a fault of all the rows is no subgroup's own
                is_off = any_of([above(own, 1), below(own, 1)]) is Verdict.SHOWN
                matters = any_of([above(own, _MOST_EVENTS), below(own, _FEWEST_EVENTS)])
            else:
                is_loss = next(each.is_loss for each in measures if each.label == label)
                size = abs(_mean(rows)) * (_OF_A_LOSS if is_loss else _OF_A_SCORE)
                is_off, matters = (gap.difference or 0) < 0, below(Interval.of(gap), -size)
            is_real = Verdict.SHOWN if gap.differs and is_off else Verdict.NOT_KNOWN
            self.verdicts[key] = matters if matters is Verdict.RULED_OUT else is_real
            self.gaps[key] = gap

    def _allow_for_prevalence(self, section: Section, by: Argument) -> None:
        """Right probabilities flag more of a subgroup with more positives, which moves most scores.

        So where the share of positives differs, only calibration and the ranking are judged.
        """
        subject, record = self.subject, record_of(self.subject.view([self.model]).value)
        flagging = with_constant(record, f"not {self.model}", record.target.positive())
        everybody = Argument(Evaluation(flagging).select(f"not {self.model}"), "flagging_everybody")
        shares = section.ask(compare_subgroups, everybody, "accuracy", by=by)
        places = {self.place_of(row) for row in shares if row.differs}
        has_scores = self.model in subject.having("predict_proba", "decision_function")
        fair = named_measure(subject.ev, "roc_auc" if has_scores else "balanced_accuracy")
        explained = [k for k in self.found if k[0] in places and k[1] not in (_EVENTS, fair.label)]
        if not explained:
            return
        if fair.label not in self.scores:
            table = section.ask(summarize, subject.view([self.model]), fair.scoring, by=by)
            self.measures.append(fair)
            self.scores[fair.label] = self.aligned(table)
            self._judge(section, [fair], by)
        self.verdicts |= dict.fromkeys(explained, Verdict.NOT_KNOWN)
        self.doubt = (
            f"There are gaps in {joined([*dict.fromkeys(label for _, label in explained)])}, "
            f"but also in the share of class {named(subject.positive)}, which alone can cause that."
        )

    def check(self, fault: str) -> Check:
        verdict = any_of(self.verdicts.values())
        if verdict is Verdict.SHOWN:
            return Check(fault, verdict, self._evidence())
        size = f"{_OF_A_LOSS if self.measures[0].is_loss else _OF_A_SCORE:.0%}"
        by = joined([each.label for each in self.measures], most=6)
        by += ", one column at a time" * (len({row.column for row in self.subgroups}) > 1)
        if verdict is Verdict.RULED_OUT and not self.doubt:
            return Check(fault, verdict, f"None is {size} worse than the rest. Looked at: {by}.")
        unknown = {place for (place, _), each in self.verdicts.items() if each is Verdict.NOT_KNOWN}
        too_few = (
            f"None is shown, but the data are too few to rule out a gap of {size} in "
            f"{len(unknown)} of the {len(self.subgroups)}. Looked at: {by}."
        )
        if not self.verdicts:
            too_few = f"A total, such as {by}, grows with a subgroup's size."
        return Check(fault, Verdict.NOT_KNOWN, self.doubt or too_few)

    def _evidence(self) -> str:
        (place, label), *others = self.found
        measure = next(each for each in self.measures if each.label == label)
        row, gap, noun = self.scores[label][place], self.gaps[place, label], self.subject.noun
        own, rest = (
            number(measure.shown(Interval(row.estimate - each)).value, self.decimals(measure))
            for each in (0, gap.difference)
        )
        meaning = _MEANINGS.get(label, "").format(named(self.subject.positive))
        words = (
            f"In {named(self.title(place))} ({counted(row.n, noun)}), the {label} of "
            f"{named(self.model)}{meaning} is {own}, against {rest} on the other {noun}s."
        )
        # Of two subgroups, one's gain is the other's loss.
        further = [*dict.fromkeys(self.title(other) for other, _ in others if other != place)]
        if further and len(self.subgroups) > 2:
            words += f" It also does worse in {all_named(further)}."
        return words


def _mean(rows: list[Any]) -> float:
    known = [row for row in rows if row.estimate is not None]
    return float(sum(row.n * row.estimate for row in known) / max(sum(row.n for row in known), 1))


def _measures(subject: Subject, model: str) -> list[Measure]:
    """Subgroups can rank alike, and yet one of them be missed far more often."""
    asked = {m.scoring.code: m for m in subject.measures[: subject.n_asked] if model in m.models}
    if subject.positive is not None and model in subject.having("predict"):
        for scoring, label in (("recall", "sensitivity"), ("specificity", "specificity")):
            asked[repr(scoring)] = replace(named_measure(subject.ev, scoring), label=label)
    if subject.positive is not None and model in subject.having("predict_proba"):
        scoring, record = "observed_expected", record_of(subject.view([model]).value)
        metric = metric_of(record, scoring)
        asked[scoring] = Measure(Argument(scoring, repr(scoring)), _EVENTS, metric, [model])
    return list(asked.values())

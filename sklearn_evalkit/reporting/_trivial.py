"""Do the models do better than doing nothing?"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..analysis import compare, summarize
from ..evaluation import Evaluation, Tested, record_of, with_constant
from ._measures import named_measure
from ._page import Section
from ._subject import MOST_EXAMINED, Subject
from ._words import Interval, all_named, decimals_for, named, number, with_interval

#: A score that is surely within this of chance is no better. One so far below it is no accident.
_SLIGHT = 0.1


class _Score(NamedTuple):
    """One model's score, beside that of guessing."""

    label: str
    score: Interval
    chance: float

    @property
    def beats_chance(self) -> bool:
        value, low, _ = self.score
        return bool(value is not None and (value if low is None else low) > self.chance)

    @property
    def is_surely_slight(self) -> bool:
        return self.score.high is not None and self.score.high < self.chance + _SLIGHT

    @property
    def is_far_worse(self) -> bool:
        value, _, high = self.score
        return value is not None and high is not None and max(high, value + _SLIGHT) < self.chance


@dataclass
class Trivial:
    #: If no model is of any use.
    headline: str = ""
    #: By name, what each model does that gives every row one label.
    constants: dict[str, str] = field(default_factory=dict)


def against_doing_nothing(section: Section, subject: Subject, ranked: list[str]) -> Trivial:
    """Adds its cautions to the section."""
    target, names, found = subject.record.target, ranked[:MOST_EXAMINED], Trivial()
    if target.scores:
        return found
    nothing = "predicting the mean" if target.classes is None else "guessing"
    if target.classes is not None:
        found.constants = _constant_labels(section, subject, names)
    if subject.inquiry.obstacle(*names):
        section.unchecked.append(f"whether the models beat {nothing} (there is no test)")
        return found
    looks = (_of_values if target.classes is None else _of_classes)(section, subject, names)
    if looks is None:
        section.unchecked.append(f"whether the models beat {nothing} (only one class was tested)")
        return found
    if not looks:
        section.checked.append(f"{'it beats' if len(names) == 1 else 'each model beats'} {nothing}")
    can_swap = target.classes is not None and len(target.classes) == 2
    by_kind: dict[tuple[str, str], list[str]] = {}
    for name, look in looks.items():
        kind = (
            f"Perhaps no better than {nothing}",
            f"The data are too few to tell {{}} from {nothing}.",
        )
        if look.is_far_worse and can_swap:
            kind = (
                "Swapped classes?",
                "{} would do well with the two classes swapped. Check the labels.",
            )
        elif look.is_far_worse:
            kind = f"Worse than {nothing}", "That holds for {}."
        elif look.is_surely_slight:
            kind = f"No better than {nothing}", "That holds for {}."
        by_kind.setdefault(kind, []).append(name)
    for (title, words), own in by_kind.items():
        label, score, chance = looks[own[0]]
        evidence = (
            f"The {label} of {named(own[0])} is "
            f"{with_interval(score, max(decimals_for([score], 0), 2))}"
        )
        evidence += f", where {nothing} gives {number(chance, 2)}."
        section.cautions.append((title, f"{words.replace('{}', all_named(own))} {evidence}"))
    if len(looks) == len(ranked) and all(look.is_surely_slight for look in looks.values()):
        found.headline = _headline(ranked, [*looks.values()], nothing, can_swap)
    return found


def _headline(names: list[str], looks: list[_Score], nothing: str, can_swap: bool) -> str:
    who = f"{named(names[0])} is" if len(names) == 1 else "Every model is"
    if all(look.is_far_worse for look in looks):
        return f"{who} worse than {nothing}{', as if the classes were swapped' * can_swap}."
    return (
        f"{who} no better than {nothing}."
        if len(names) == 1
        else f"No model is better than {nothing}."
    )


def _constant_labels(section: Section, subject: Subject, names: list[str]) -> dict[str, str]:
    record, constants = subject.record, {}
    for name in [name for name in names if name in subject.having("predict")]:
        said = record.batch_of_splits(name, "predict", record.usable(name), pooled=True)[1].response
        if said.min() == said.max():
            label = record.target.decode(said[:1]).tolist()[0]
            constants[name] = f"says {named(label)} for every row"
            if subject.positive is not None:
                constants[name] = "flags everybody" if label == subject.positive else "flags nobody"
    for words in dict.fromkeys(constants.values()):
        own = [name for name in constants if constants[name] == words]
        who = all_named(own) if len(own) == 1 else f"Each of {all_named(own)}"
        section.cautions.append(("One answer for all", f"{who} {words}."))
    return constants


def _look(
    section: Section,
    subject: Subject,
    names: list[str],
    scoring: str,
    chance: float,
    **options: Any,
) -> dict[str, _Score]:
    view = subject.view(names)
    label, table = (
        named_measure(view.value, scoring).label,
        section.ask(summarize, view, scoring, **options),
    )
    rows = [row for row in table if row.estimate is not None]
    return {r.model: _Score(label, Interval(r.estimate, r.low, r.high), chance) for r in rows}


def _of_classes(section: Section, subject: Subject, names: list[str]) -> dict[str, _Score] | None:
    """The models that beat guessing neither by their labels nor by their ranking."""
    record, looks = subject.record, {}
    n_classes = np.count_nonzero(np.bincount(record.target.y, Tested.of_all(record).times))
    if n_classes < 2:
        return None
    if labelled := [name for name in names if name in subject.having("predict")]:
        looks = _look(section, subject, labelled, "balanced_accuracy", 1 / n_classes)
    is_binary = len(np.asarray(record.target.classes)) == 2
    having = subject.having("predict_proba", *["decision_function"] * is_binary)
    if ranking := [n for n in names if n in having and not (n in looks and looks[n].beats_chance)]:
        looks |= _look(section, subject, ranking, "roc_auc" if is_binary else "roc_auc_ovr", 0.5)
    return {name: looks[name] for name in names if name in looks and not looks[name].beats_chance}


def _of_values(section: Section, subject: Subject, names: list[str]) -> dict[str, _Score]:
    """Outliers can hide a gain in squared error, and a model may aim at another loss."""
    looks = _look(section, subject, names, "r2", 0, average="rows")
    looks = {name: look for name, look in looks.items() if not look.beats_chance}
    return {name: look for name, look in looks.items() if not _beats_constants(subject, name)}


def _beats_constants(subject: Subject, name: str) -> bool:
    record = record_of(subject.view([name]).value)
    y = record.target.y[record.splits.times_tested > 0]
    pairs = [
        Evaluation(with_constant(record, f"{name} ", each)) for each in (y.mean(), np.median(y))
    ]
    scorings = "neg_mean_absolute_error", subject.measures[0].scoring.value
    return any(all(compare(pair, each)[0].winner == name for pair in pairs) for each in scorings)

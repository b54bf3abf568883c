"""The answer in plain words, and what it must be read with."""

from dataclasses import dataclass

import numpy as np

from ..analysis import neighbours
from ..evaluation import inner_leak_in_words
from ._page import Section
from ._standing import Standing
from ._subject import Subject
from ._words import all_named, counted, joined, named, pieces

# With fewer rows of a class than this, its recall is known no better than to about 0.2.
_FEW_OF_A_CLASS = 30


@dataclass(frozen=True)
class Opening:
    headline: str
    paragraphs: list[str]
    #: Each has a name and some sentences.
    cautions: list[tuple[str, str]]

    @classmethod
    def of(cls, subject: Subject, standing: Standing, sections: list[Section]) -> "Opening":
        paragraphs = [standing.details(), *(each for s in sections for each in s.findings)]
        cautions = [
            *_of_design(subject),
            *_of_dependence(subject),
            *_of_fits(subject),
            *_of_measures(subject),
            *_of_rare_classes(subject),
            *(each for section in sections for each in section.cautions),
        ]
        return cls(standing.headline(subject.inquiry), paragraphs, cautions)

    def __str__(self) -> str:
        cautions = (f"{name}. {words}" for name, words in self.cautions)
        text = "\n".join([self.headline, *self.paragraphs, *cautions])
        return "".join(pieces(text)).replace("\N{NO-BREAK SPACE}", " ")


def facts(subject: Subject) -> list[str]:
    """For the line under the title."""
    ev, target = subject.ev, subject.record.target
    rows = counted(len(target.y), ("" if target.weight is None else "weighted ") + target.noun)
    if target.units is not None:
        rows += f" in {counted(target.units.max() + 1, target.unit_noun)}"
    if target.scores:
        return [counted(len(ev.names), "model"), rows]
    task = "regression" if ev.classes is None else f"{len(ev.classes):,} classes"
    if target.singled_out is not None:
        task = f"{target.singled_out} against the rest"
    elif target.pos_label is not None:
        task += f" (positive: {target.pos_label})"
    return [counted(len(ev.names), "model"), rows, task, str(subject.inquiry.record.design)]


def _of_design(subject: Subject) -> list[tuple[str, str]]:
    inquiry = subject.inquiry
    if inquiry.rule.obstacle:
        name = "A leak" if inquiry.record.design.leak else "No tests"
        return [(name, f"There are no intervals and no tests, because {inquiry.rule.obstacle}")]
    if blocked := [name for name in subject.ev.names if inquiry.obstacle(name)]:
        words = f"{all_named(blocked)}: nothing is tested, because {inquiry.obstacle(*blocked)}"
        return [("A possible leak", words)]
    return []


def _of_dependence(subject: Subject) -> list[tuple[str, str]]:
    words = neighbours(subject.inquiry)
    cautions = [(f"The {subject.noun}s may not be independent", words)] if words else []
    for what in ("groups", "time"):
        models = subject.record.models.items()
        if names := [name for name, model in models if model.inner_leak == what]:
            cautions.append(("Tuning", f"{all_named(names)}: it {inner_leak_in_words(what)}"))
    return cautions


def _of_fits(subject: Subject) -> list[tuple[str, str]]:
    models = subject.inquiry.record.models
    failed = {name: model.failed[: model.n_entries] for name, model in models.items()}
    counts = [
        f"{named(name)} on {splits.sum()} of {len(splits)} splits"
        for name, splits in failed.items()
        if splits.any()
    ]
    if not counts:
        return []
    words = f"The fit failed for {joined(counts)}. Those are left out, which may flatter a model."
    return [("Failed fits", words)]


def _of_measures(subject: Subject) -> list[tuple[str, str]]:
    lead = subject.measures[0]
    traps = dict.fromkeys(trap for each in subject.measures for trap in each.metric.cautions)
    cautions = [("The metric", trap) for trap in traps]
    if words := subject.left_out(lead.models, lead.needs):
        cautions.append(("Not all models are ranked", words))
    return cautions


def _of_rare_classes(subject: Subject) -> list[tuple[str, str]]:
    record, target = subject.record, subject.record.target
    is_tested = record.splits.times_tested > 0
    if target.weight is not None:
        is_tested = is_tested & (target.weight > 0)
    if target.classes is None:
        return []
    sizes = np.bincount(target.y[is_tested], minlength=len(target.classes))
    rare = [
        f"{named(target.classes[code])} ({counted(sizes[code], 'row')})"
        for code in sizes.argsort(kind="stable")
        if sizes[code] < _FEW_OF_A_CLASS
    ]
    if not rare:
        return []
    words = (
        f"Few tested rows are of {'class' if len(rare) == 1 else 'the classes'} {joined(rare)}, so "
        "any score that rests on them is rough, and so is its interval."
    )
    return [("Too few rows", words)]

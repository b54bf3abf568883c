"""The answer in plain words, and what it must be read with."""

from dataclasses import dataclass

import numpy as np

from ._answer import Answer
from ._cautions import cautions_of
from ._page import Section
from ._subject import Subject
from ._words import counted, pieces


@dataclass(frozen=True)
class Opening:
    headline: str
    #: The paragraph that goes with the headline. The cautions come next, to be on the first screen.
    details: str
    #: Each has a name and some sentences.
    cautions: list[tuple[str, str]]
    paragraphs: list[str]
    #: What the answer is about, and what was checked.
    scope: list[str]

    @classmethod
    def of(
        cls, subject: Subject, ranked: list[str], answer: Answer, sections: list[Section]
    ) -> "Opening":
        details, *paragraphs = answer.paragraphs
        paragraphs += [each for section in sections for each in section.findings]
        cautions = cautions_of(subject, ranked, answer.headline)
        cautions += [each for section in sections for each in section.cautions]
        scope = [_units(subject)]
        if checked := [each for section in sections for each in section.checked]:
            scope.append(f"Checked: {'; '.join(checked)}.")
        if unchecked := [each for section in sections for each in section.unchecked]:
            scope.append(f"Not checked: {'; '.join(unchecked)}.")
        return cls(answer.headline, details, cautions, paragraphs, [*filter(None, scope)])

    def __str__(self) -> str:
        cautions = (f"{titled(name)} {words}" for name, words in self.cautions)
        text = "\n".join([self.headline, self.details, *cautions, *self.paragraphs, *self.scope])
        return "".join(pieces(text)).replace("\N{NO-BREAK SPACE}", " ")


def titled(name: str) -> str:
    return name if name.endswith("?") else f"{name}."


def _units(subject: Subject) -> str:
    inquiry, target = subject.inquiry, subject.record.target
    if inquiry.obstacle():
        return ""
    words = f"The intervals are for {inquiry.estimand}."
    if target.time is not None:
        n_periods = len(np.unique(target.time.codes[subject.record.splits.times_tested > 0]))
        return (
            f"{words} They rest on {counted(n_periods, 'tested period')}, and allow for "
            "neighbouring ones being alike."
        )
    if target.groups is not None:
        return (
            f"{words} They are about new groups, so they rest on the number of groups, "
            f"{target.groups.max() + 1:,}, and not on that of {subject.noun}s."
        )
    return words


def facts(subject: Subject) -> list[str]:
    """For the line under the title."""
    ev, target = subject.ev, subject.record.target
    rows = counted(len(target.y), ("" if target.weight is None else "weighted ") + target.noun)
    if target.clusters is not None:
        rows += f" in {counted(target.clusters.max() + 1, target.cluster_noun)}"
    if target.scores:
        return [counted(len(ev.names), "model"), rows]
    task = "regression" if ev.classes is None else f"{len(ev.classes):,} classes"
    if target.singled_out is not None:
        task = f"{target.singled_out} against the rest"
    elif target.pos_label is not None:
        task += f" (positive: {target.pos_label})"
    return [counted(len(ev.names), "model"), rows, task, str(subject.inquiry.record.design)]

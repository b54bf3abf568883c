"""The answer in plain words, and what it must be read with."""

from dataclasses import dataclass

from ._checks import Check
from ._subject import Subject
from ._words import counted, named, pieces


@dataclass(frozen=True)
class Opening:
    headline: str
    advice: str
    cautions: list[str]
    #: The numbers behind the headline, and what the intervals are for.
    paragraphs: list[str]
    #: The model that the checks are of.
    checked: str
    checks: list[Check]

    def __str__(self) -> str:
        lines = [self.headline, self.advice, *(f"Caution: {each}" for each in self.cautions)]
        lines += [*self.paragraphs, f"Checks of {named(self.checked)}:"]
        lines += [f"- {each.fault}: {each.status.lower()}. {each.words}" for each in self.checks]
        return "".join(pieces("\n".join(filter(None, lines)))).replace("\N{NO-BREAK SPACE}", " ")


def facts(subject: Subject) -> list[str]:
    """For the line under the title."""
    ev, target = subject.ev, subject.record.target
    rows = counted(len(target.y), ("" if target.weight is None else "weighted ") + target.noun)
    if target.clusters is not None:
        rows += f" in {counted(target.clusters.max() + 1, target.cluster_noun)}"
        rows += f" of {target.time_name}" if target.time_name else ""
    if target.scores:
        return [counted(len(ev.names), "model"), rows]
    task = "regression" if ev.classes is None else f"{len(ev.classes):,} classes"
    if target.singled_out is not None:
        task = f"{target.singled_out} against the rest"
    elif target.pos_label is not None:
        task += f" (positive: {target.pos_label})"
    return [counted(len(ev.names), "model"), rows, task, str(subject.inquiry.record.design)]

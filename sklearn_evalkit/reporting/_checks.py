"""What was looked for, and whether that fault was found, ruled out or could not be judged."""

from collections.abc import Iterable
from typing import NamedTuple

from .._sentences import Note
from ..inference import Verdict, exceeds
from ._words import Interval

_STATUS = {
    Verdict.SHOWN: "Found",
    Verdict.RULED_OUT: "Ruled out",
    Verdict.NOT_KNOWN: "Could not be judged",
}
#: The kinds of note that say why a number has no limits.
_REASONS = ("leak", "design", "frozen", "empty_subgroup", "absent_class", "undefined", "too_few")


class Check(NamedTuple):
    fault: str
    #: On the claim that the fault is there.
    verdict: Verdict
    #: The evidence, the size that is ruled out, or why there is no verdict.
    words: str

    @property
    def status(self) -> str:
        return _STATUS[self.verdict]


def any_of(verdicts: Iterable[Verdict]) -> Verdict:
    """One fault is enough to be found. To be ruled out, each must be."""
    distinct = set(verdicts)
    if Verdict.SHOWN in distinct:
        return Verdict.SHOWN
    return Verdict.RULED_OUT if distinct == {Verdict.RULED_OUT} else Verdict.NOT_KNOWN


def above(estimate: Interval, size: float) -> Verdict:
    return exceeds(estimate.low, estimate.high, size)


def below(estimate: Interval, size: float) -> Verdict:
    return above(estimate.negated(), -size)


def why_not_known(notes: Iterable[Note], otherwise: str) -> str:
    reasons = (each for each in notes if each.level == "caution" and each.kind in _REASONS)
    return next((each.text for each in reasons), otherwise)

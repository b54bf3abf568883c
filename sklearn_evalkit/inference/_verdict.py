"""The one function by which any claim is shown, ruled out or not known."""

from enum import Enum, auto


class Verdict(Enum):
    SHOWN = auto()
    RULED_OUT = auto()
    NOT_KNOWN = auto()


def exceeds(low: float | None, high: float | None, size: float) -> Verdict:
    """The claim that the truth, which lies between these limits, is above ``size``.

    A limit that is missing is no evidence either way.
    """
    if low is not None and low > size:
        return Verdict.SHOWN
    if high is not None and high < size:
        return Verdict.RULED_OUT
    return Verdict.NOT_KNOWN

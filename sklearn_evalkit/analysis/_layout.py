"""Where a table's notes stand, in any form of print."""

from collections.abc import Sequence
from typing import NamedTuple

from .._sentences import Note, merged

#: The kinds of detail that are printed.
_ABOVE, _BELOW = ("verdict",), ("scope", "negated")


class Layout(NamedTuple):
    """Paragraphs."""

    #: The verdict, if there is one.
    above: list[str]
    #: What the numbers are for, and then each caution.
    below: list[str]
    #: Not printed.
    details: list[str]

    @classmethod
    def of(cls, notes: Sequence[Note]) -> "Layout":
        verdict, scope = ([str(n) for n in notes if n.kind in kinds] for kinds in (_ABOVE, _BELOW))
        cautions = merged(each for each in notes if each.level == "caution")
        details = [n for n in notes if n.level == "detail" and n.kind not in _ABOVE + _BELOW]
        below = [" ".join(scope)] * bool(scope) + [*map(str, cautions)]
        return cls(verdict, below, [*map(str, details)])

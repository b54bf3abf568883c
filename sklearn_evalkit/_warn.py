"""Warnings: ours name the caller's line, and those of a user's metric can be held back."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from traceback import walk_stack
from typing import Any

_held: ContextVar[list[type] | None] = ContextVar("held", default=None)


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    level = 1
    for frame, _ in walk_stack(sys._getframe()):
        if frame.f_globals.get("__name__", "").partition(".")[0] != __package__:
            break
        level += 1
    warnings.warn(message, category, stacklevel=level)


class _MatchesWhileHeld(type):
    def __subclasscheck__(cls, category: type) -> bool:
        held = _held.get()
        if held is not None:
            held.append(category)
        return held is not None


class _Held(Warning, metaclass=_MatchesWhileHeld):
    """To a filter, any warning of a thread that holds its warnings back, and no other."""


@contextmanager
def warnings_held_back() -> Iterator[list[type]]:
    """Collect the categories of this thread's warnings, in place of showing them.

    ``catch_warnings`` would swap the filters of all threads. This adds one that is inert for them.
    """
    held: list[type] = []
    filters: Any = warnings.filters
    entry, token = ("ignore", None, _Held, None, 0), _held.set(held)
    filters.insert(0, entry)
    warnings.simplefilter("ignore", _Held, append=True)  # adds none, but forgets what was shown
    try:
        yield held
    finally:
        _held.reset(token)
        with suppress(ValueError):  # the metric may have reset the filters
            filters.remove(entry)

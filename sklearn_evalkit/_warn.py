"""Warnings that name the caller's line, however deep in the package they arise."""

import sys
import warnings
from traceback import walk_stack

# contextlib holds the frame of a context manager that decorates one of our functions.
_PASSED_THROUGH = (__package__, "contextlib")


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    level = 1
    for frame, _ in walk_stack(sys._getframe()):
        if frame.f_globals.get("__name__", "").partition(".")[0] not in _PASSED_THROUGH:
            break
        level += 1
    warnings.warn(message, category, stacklevel=level)

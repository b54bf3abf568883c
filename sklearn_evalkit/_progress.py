"""One progress bar, for work that turns out to be slow. It leaves nothing behind."""

import os
import sys
import threading
import time
from collections.abc import Generator, Iterable
from contextlib import suppress
from shutil import get_terminal_size
from typing import Any, TypeVar

Item = TypeVar("Item")

SECONDS_BEFORE_PROGRESS = 3.0
_SECONDS_BETWEEN_FRAMES = 0.2
#: Held by the one loop that has the bar.
_turn = threading.Lock()


class _Line:
    """A line of a terminal, or an output of a notebook, that is written over."""

    def __init__(self, is_asked_for: bool) -> None:
        self._is_asked_for, self._length = is_asked_for, 0
        self._output: Any = None

    def show(self, text: str) -> None:
        with suppress(Exception):  # a closed or missing stream must not end a run
            ipython = sys.modules.get("IPython")
            if ipython and hasattr(ipython.get_ipython(), "kernel"):
                self._output = self._output or ipython.display.display(display_id=True)
                self._output.update({"text/plain": text}, raw=True)
            elif self._is_asked_for or sys.stderr.isatty():  # a log would keep every frame
                sys.stderr.write(f"\r{text:{self._length}}\r")
                sys.stderr.flush()
                self._length = len(text)


def with_progress(
    items: Iterable[Item], total: int | None, what: str, shown: bool | str = "auto"
) -> Generator[Item, None, None]:
    """Yield the items, with a bar: always, never, or once they have taken a few seconds."""
    start, line = time.monotonic(), None
    due = start + SECONDS_BEFORE_PROGRESS * (shown == "auto")
    try:
        for done, item in enumerate(items, 1):
            is_due = shown and time.monotonic() >= due and not os.environ.get("TQDM_DISABLE")
            if is_due and (line or _turn.acquire(blocking=False)):
                line = line or _Line(shown != "auto")
                from tqdm import tqdm  # on first use, to keep importing the package quick

                width, spent = min(get_terminal_size().columns - 1, 79), time.monotonic() - start
                line.show(tqdm.format_meter(done, total or 0, spent, width, what, ascii=True))
                due = time.monotonic() + _SECONDS_BETWEEN_FRAMES
            yield item
    finally:
        if line:
            _turn.release()
            line.show("")

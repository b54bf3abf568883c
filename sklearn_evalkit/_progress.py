"""A sign of life from work that turns out to be slow."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain
from typing import TypeVar

Item = TypeVar("Item")

SECONDS_BEFORE_PROGRESS = 3.0
_is_timed = ContextVar("is_timed", default=False)


def with_progress(items: Iterable[Item], total: int | None, what: str) -> Iterator[Item]:
    """Yield the items, with a bar once they have taken a few seconds."""
    deadline, remaining = time.monotonic() + SECONDS_BEFORE_PROGRESS, iter(items)
    # Most loops are over in a millisecond, which is less than making a hidden bar costs.
    for done, item in enumerate(remaining):
        if time.monotonic() >= deadline:
            from tqdm import tqdm

            yield from tqdm(chain([item], remaining), what, total, leave=False, initial=done)
            return
        yield item


@contextmanager
def with_clock(what: str) -> Iterator[None]:
    """Show the time that a question has taken, also through one long sort that no loop counts."""
    if _is_timed.get() or sys.platform == "emscripten":  # a browser's Python has no threads
        yield
        return
    token, start, is_done = _is_timed.set(True), time.monotonic(), threading.Event()
    clock = threading.Thread(target=_tick, args=(what, start, is_done), daemon=True)
    clock.start()
    try:
        yield
    finally:
        is_done.set()
        if time.monotonic() - start >= SECONDS_BEFORE_PROGRESS:  # it has a line to clear
            clock.join()
        _is_timed.reset(token)


def _tick(what: str, start: float, is_done: threading.Event) -> None:
    if is_done.wait(SECONDS_BEFORE_PROGRESS):
        return
    from tqdm import tqdm

    with tqdm(desc=what, bar_format="{desc}", leave=False) as line:
        while not is_done.wait(0.5):
            line.set_description_str(f"{what}: {time.monotonic() - start:.0f} s")

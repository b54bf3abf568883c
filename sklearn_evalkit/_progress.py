"""A sign of life from work that turns out to be slow."""

import time
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TypeVar

Item = TypeVar("Item")

SECONDS_BEFORE_PROGRESS = 3.0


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

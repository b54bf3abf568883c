"""Numbers and lists as a reader wants them."""

import math
import re
from collections.abc import Iterable, Sequence
from statistics import median
from typing import Any, NamedTuple

from .._sentences import counted as counted

DASH = "\N{EN DASH}"
_MINUS = "\N{MINUS SIGN}"
_SPACE = "\N{NO-BREAK SPACE}"
_MOST_NAMED = 4
_MOST_DECIMALS = 7
_LARGEST_IN_FULL = 1e12
# Unicode's own brackets for text of unknown direction. The page sets what they hold in italics.
_BEFORE_NAME, _AFTER_NAME = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"
_NAME = re.compile(f"{_BEFORE_NAME}(.*?){_AFTER_NAME}", re.DOTALL)


class Interval(NamedTuple):
    value: float | None
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, row: Any) -> "Interval":
        """From a row of any question's table."""
        return cls(
            row.difference if hasattr(row, "difference") else row.estimate, row.low, row.high
        )

    def negated(self) -> "Interval":
        value, low, high = (None if each is None else -each for each in self)
        return Interval(value, high, low)


def decimals_for(estimates: Iterable[Interval], significant: int = 3) -> int:
    """Enough for a typical one of a column, and to keep its limits apart."""
    known = [each for each in estimates if each.value is not None]
    sizes = [max(abs(number) for number in each if number is not None) for each in known]
    widths = [high - low for _, low, high in known if low is not None and high is not None]
    return max(_decimals(sizes, significant), _decimals(widths, 1))


def _decimals(sizes: list[float], significant: int) -> int:
    positive = [size for size in sizes if 0 < size < math.inf]
    return max(significant - math.ceil(math.log10(median(positive))), 0) if positive else 0


def number(value: float | None, decimals: int) -> str:
    if value is None:
        return DASH
    is_extreme = decimals > _MOST_DECIMALS or abs(value) >= _LARGEST_IN_FULL
    text = f"{value:z.3g}" if is_extreme else f"{value:z,.{decimals}f}"
    return text.replace("-", _MINUS).replace("inf", "\N{INFINITY}")


def rounded(value: float | None, significant: int = 3) -> str:
    return number(value, decimals_for([Interval(value)], significant))


def plain_number(value: float) -> str:
    """As it was given."""
    return f"{value:z,.10g}".replace("-", _MINUS)


def percent(share: float) -> str:
    """Only none and all are 0% and 100%."""
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{share:.1%}" if 0 < min(share, 1 - share) < 0.05 else f"{share:.0%}"


def limits(estimate: Interval, decimals: int) -> str:
    if estimate.low is None or estimate.high is None:
        return ""
    return f"{number(estimate.low, decimals)}{_SPACE}to {number(estimate.high, decimals)}"


def with_interval(estimate: Interval, decimals: int) -> str:
    value, interval = number(estimate.value, decimals), limits(estimate, decimals)
    return f"{value} (95% interval {interval})" if interval else value


def pvalue(value: float | None) -> str:
    if value is None:
        return DASH
    if value < 0.001:
        return f"<{_SPACE}0.001"
    return f">{_SPACE}0.999" if value > 0.999 else f"{value:.3f}"


def p_equals(value: float) -> str:
    text = pvalue(value)
    return f"p{_SPACE}{text}" if text[0] in "<>" else f"p{_SPACE}={_SPACE}{text}"


def joined(items: Sequence[str], word: str = "and", most: int = _MOST_NAMED) -> str:
    """As in "a, b and c". A long list ends in a count."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} others"]
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else items[0]


def named(name: Any) -> str:
    """A user's name within a sentence, marked so that the reader sees where it ends."""
    return f"{_BEFORE_NAME}{name}{_AFTER_NAME}"


def all_named(names: Sequence[Any], word: str = "and") -> str:
    return joined([*map(named, names)], word)


def pieces(sentence: str) -> list[str]:
    """Plain text and names in turn, starting with the former."""
    return _NAME.split(sentence)

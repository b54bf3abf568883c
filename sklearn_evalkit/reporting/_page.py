"""The parts of a page. They hold plain text, which the template escapes."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import isfinite
from typing import Any, ClassVar, NamedTuple, TypeVar

from .._sentences import Note, merged
from ..inference import Verdict
from ._checks import Check
from ._words import Interval, decimals_for, limits, number

Answer = TypeVar("Answer")


class Argument(NamedTuple):
    """A value, and the code that stands for it where its ``repr`` would not do."""

    value: Any
    code: str


@dataclass(frozen=True)
class PageCell:
    text: str
    #: In small type under the text: an interval, as a rule.
    detail: str = ""
    is_strong: bool = False
    #: The model whose marker it gets.
    model: str | None = None
    #: The numbers behind the text, for sorting and for a spreadsheet.
    estimate: Interval | None = None
    #: What a text sorts by, if it is a range or has an order of its own.
    order: float | None = None

    @property
    def data(self) -> dict[str, str]:
        if self.estimate is None:
            texts = {"text": self.text, "detail": self.detail or None, "order": self.order}
            return {key: str(each) for key, each in texts.items() if each is not None}
        known = zip(("value", "low", "high"), self.estimate, strict=True)
        return {key: str(each) for key, each in known if each is not None and isfinite(each)}


def model_cell(name: str) -> PageCell:
    return PageCell(name, model=name)


def estimate_cells(estimates: Sequence[Interval], decimals: int | None = None) -> list[PageCell]:
    """A column, with the same decimals throughout."""
    if decimals is None:
        decimals = decimals_for(estimates)
    return [PageCell(number(e.value, decimals), limits(e, decimals), estimate=e) for e in estimates]


@dataclass(frozen=True)
class PageColumn:
    heading: PageCell
    cells: Sequence[PageCell]
    is_numeric: bool = True


def text_column(heading: str, texts: Sequence[str]) -> PageColumn:
    return PageColumn(PageCell(heading), [*map(PageCell, texts)], is_numeric=False)


def number_column(heading: str, values: Sequence[Any], written: Callable[[Any], str]) -> PageColumn:
    return PageColumn(
        PageCell(heading), [PageCell(written(each), estimate=Interval(each)) for each in values]
    )


def count_column(heading: str, counts: Sequence[int]) -> PageColumn:
    return number_column(heading, counts, "{:,}".format)


def model_column(names: Sequence[str], heading: str = "Model") -> PageColumn:
    return PageColumn(PageCell(heading), [*map(model_cell, names)], is_numeric=False)


@dataclass(frozen=True)
class Tabular:
    kind: ClassVar[str] = "table"
    caption: str
    columns: Sequence[PageColumn]


@dataclass(frozen=True)
class Figure:
    kind: ClassVar[str] = "figure"
    #: A data URI.
    source: str
    how_to_read: str
    alternative: str


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar[str] = "paragraph"
    text: str


@dataclass(frozen=True)
class Gap:
    """Stands where something could not be computed."""

    kind: ClassVar[str] = "gap"
    what: str
    reason: str


@dataclass(eq=False)
class Section:
    """Collects its blocks, what the opening should say of them, and the calls behind them."""

    title: str
    blocks: list[Tabular | Figure | Paragraph | Gap] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    #: The cautions that speak against the recommendation, and so stand in it.
    reservations: list[str] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    #: The report's, for each call that takes one.
    average: str = "auto"

    @property
    def anchor(self) -> str:
        return self.title.lower().replace(" ", "-")

    @property
    def has_content(self) -> bool:
        return not all(isinstance(block, Paragraph) for block in self.blocks)

    def say(self, text: str) -> None:
        if text:
            self.blocks.append(Paragraph(text))

    def ask(self, function: Callable[..., Answer], *arguments: Any, **options: Any) -> Answer:
        """Make a call and write it down, so that the page lists the very calls that were made."""
        options = self.note_call(function, *arguments, **options)
        return function(
            *map(_value, arguments), **{key: _value(each) for key, each in options.items()}
        )

    def note_call(self, function: Any, *arguments: Any, **options: Any) -> dict[str, Any]:
        """Returns the options, with the report's own."""
        if self.average != "auto" and "average" in inspect.signature(function).parameters:
            options.setdefault("average", self.average)
        if options.get("average") == "auto":
            del options["average"]
        codes = [*map(_code, arguments), *(f"{key}={_code(each)}" for key, each in options.items())]
        owner = getattr(function, "__self__", None)
        name = function.__name__ if owner is None else f"{owner.__name__}.{function.__name__}"
        self.calls.append(f"{name}({', '.join(codes)})")
        return options

    def heed(self, notes: Sequence[Note]) -> None:
        """A question's cautions go to the opening, in its own words."""
        self.cautions += [each.text for each in merged(notes) if each.level == "caution"]

    @contextmanager
    def attempt(self, what: str, check: str | None = None) -> Iterator[None]:
        """What fails in here leaves its reason on the page, and spoils nothing else."""
        try:
            yield
        except Exception as error:
            kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
            self.blocks.append(Gap(what, f"{kind}{error}"))
            if check is not None:
                why = f"The section {self.title} says why."
                self.checks.append(Check(check, Verdict.NOT_KNOWN, why))


def _value(argument: Any) -> Any:
    return argument.value if isinstance(argument, Argument) else argument


def _code(argument: Any) -> str:
    return argument.code if isinstance(argument, Argument) else repr(argument)

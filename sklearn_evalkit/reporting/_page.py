"""The parts of a page. They hold plain text, which the template escapes."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, TypeVar

from ..analysis import Table
from ._words import Estimate, decimals_for, limits, number

Answer = TypeVar("Answer")


class Argument(NamedTuple):
    """A value, and the code that stands for it where its ``repr`` would not do."""

    value: Any
    code: str


@dataclass(frozen=True)
class Cell:
    text: str
    #: In small type under the text: an interval, as a rule.
    detail: str = ""
    is_strong: bool = False
    #: The text is a model's name, and gets that model's marker.
    is_model: bool = False


def model_cell(name: str) -> Cell:
    return Cell(name, is_model=True)


def estimate_cells(estimates: Sequence[Estimate], decimals: int | None = None) -> list[Cell]:
    """A column, with the same decimals throughout."""
    if decimals is None:
        decimals = decimals_for(estimates)
    return [Cell(number(each.value, decimals), limits(each, decimals)) for each in estimates]


@dataclass(frozen=True)
class Column:
    heading: Cell
    cells: Sequence[Cell]
    is_numeric: bool = True


def text_column(heading: str, texts: Sequence[str], *, is_numeric: bool = False) -> Column:
    return Column(Cell(heading), [*map(Cell, texts)], is_numeric)


def model_column(names: Sequence[str], heading: str = "Model") -> Column:
    return Column(Cell(heading), [*map(model_cell, names)], is_numeric=False)


@dataclass(frozen=True)
class Tabular:
    kind: ClassVar[str] = "table"
    caption: str
    columns: Sequence[Column]
    notes: Sequence[str] = ()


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
    findings: list[str] = field(default_factory=list)
    cautions: list[tuple[str, str]] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    #: The report's, for each call that takes one.
    average: str = "auto"

    def say(self, text: str) -> None:
        if text:
            self.blocks.append(Paragraph(text))

    def ask(self, function: Callable[..., Answer], *arguments: Any, **options: Any) -> Answer:
        """Make a call and write it down, so that the page lists the very calls that were made."""
        options = self.note_call(function, *arguments, **options)
        answer = function(
            *map(_value, arguments), **{key: _value(each) for key, each in options.items()}
        )
        if isinstance(answer, Table):
            self.notes += answer.footer.splitlines()
        return answer

    def note_call(self, function: Any, *arguments: Any, **options: Any) -> dict[str, Any]:
        """Returns the options, with the report's own."""
        if self.average != "auto" and "average" in inspect.signature(function).parameters:
            options["average"] = self.average
        codes = [*map(_code, arguments), *(f"{key}={_code(each)}" for key, each in options.items())]
        owner = getattr(function, "__self__", None)
        name = function.__name__ if owner is None else f"{owner.__name__}.{function.__name__}"
        self.calls.append(f"{name}({', '.join(codes)})")
        return options

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """What fails in here leaves its reason on the page, and spoils nothing else."""
        try:
            yield
        except ValueError as error:
            self.blocks.append(Gap(what, str(error)))
        except Exception as error:
            self.blocks.append(Gap(what, f"{type(error).__name__}: {error}"))


def _value(argument: Any) -> Any:
    return argument.value if isinstance(argument, Argument) else argument


def _code(argument: Any) -> str:
    return argument.code if isinstance(argument, Argument) else repr(argument)

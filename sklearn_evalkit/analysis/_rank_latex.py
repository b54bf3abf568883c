"""The table of every score and rank, set for a paper."""

from collections.abc import Sequence
from typing import NamedTuple

from ._layout import Layout
from ._markup import booktabs, latex_number, latex_text

_DAGGER = r"$^\dagger$"


class RankCell(NamedTuple):
    score: float
    rank: float
    interval: tuple[float, float] | None
    #: It is not the best, but cannot be told from it.
    is_marked: bool


class RankColumn(NamedTuple):
    model: str
    cells: Sequence[RankCell]
    average_rank: float
    groups: tuple[str, ...]
    is_marked: bool


def rank_tabular(
    columns: Sequence[RankColumn],
    data_sets: Sequence[str],
    title: str | None,
    digits: int,
    layout: Layout,
) -> str:
    def number(value: float) -> str:
        return latex_number(f"{value + 0.0:.{digits}f}")

    def score(cell: RankCell, best_rank: float) -> str:
        text = number(cell.score)
        if cell.rank == best_rank:
            text = f"\\textbf{{{text}}}"
        return f"{_marked(text, cell.is_marked)} ({cell.rank:g})"

    def limits(cell: RankCell) -> str:
        if cell.interval is None:
            return ""
        return f"{{\\scriptsize [{', '.join(map(number, cell.interval))}]}}"

    head = [["Data set", *(latex_text(column.model) for column in columns)]]
    if title is not None:
        head.insert(0, [f"\\multicolumn{{{len(columns) + 1}}}{{c}}{{{latex_text(title)}}}"])
    body = []
    for position, name in enumerate(data_sets):
        cells = [column.cells[position] for column in columns]
        best_rank = min(cell.rank for cell in cells)
        body.append([latex_text(name), *(score(cell, best_rank) for cell in cells)])
        if any(cell.interval for cell in cells):
            body.append(["", *map(limits, cells)])
    summary = [
        ["Average rank", *(_marked(f"{c.average_rank:.2f}", c.is_marked) for c in columns)],
        ["Group", *(" ".join(column.groups) for column in columns)],
    ]
    return booktabs("l" + "r" * len(columns), [head, body, summary], layout)


def _marked(text: str, is_marked: bool) -> str:
    return text + _DAGGER if is_marked else text

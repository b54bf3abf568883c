"""A y axis of labelled rows, for estimates with their intervals."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..analysis import subgroup_text
from ._canvas import ink, literal, name_ticks, shorten_numbers, tune_ticks
from ._edges import View

MOST_ROWS = 1500
LABEL_WIDTH = 30
_LINE_INCHES = 0.15
#: Of fewer estimates than this, none is an outlier.
_MANY_POINTS = 8


def check_row_count(total: int) -> None:
    if total > MOST_ROWS:
        raise ValueError(
            f"This figure would have {total:,} rows, and the limit is {MOST_ROWS:,}. Draw fewer "
            "subgroups or models at a time, or read the table."
        )


def subgroup_title(row: Any) -> str | None:
    """Of a table's row; None if the table has no subgroups."""
    if getattr(row, "subgroup", None) is None:
        return None
    text = subgroup_text(row.subgroup, getattr(row, "column", None))
    return f"{text} (n\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{row.n:,})"


class Rows:
    """From the top down. A row is as tall as its label, or as the ``points`` that it must hold."""

    def __init__(
        self, labels: Sequence[str], points: int = 1, headings: Sequence[int] = ()
    ) -> None:
        self.labels, self.headings = labels, headings
        lines = np.array([max(1.15 * label.count("\n") + 1, 0.75 * points) for label in labels])
        self.heights = _LINE_INCHES * (lines + 0.6)
        self.centres = self.heights.cumsum() - self.heights / 2
        self.inches = float(self.heights.sum())
        self._points = points

    def position(self, row: int, point: int = 0) -> float:
        offset = point - (self._points - 1) / 2
        return float(self.centres[row] + 0.75 * _LINE_INCHES * offset)

    def draw(self, ax: Any) -> None:
        name_ticks(ax.yaxis, self.centres, self.labels, fontsize="small")
        ax.set_ylim(self.inches, 0)
        ax.tick_params(axis="y", length=0)
        ax.tick_params(labeltop=self.inches > 7)
        ax.set_axisbelow(True)
        ax.grid(axis="x", color=ink(0.08))
        tune_ticks(ax.xaxis, nbins=5)
        ticks = ax.get_yticklabels()
        for row in self.headings:
            ticks[row].set_fontweight("bold")
        for row in self.headings[1:] if self.headings else range(1, len(self.labels)):
            ax.axhline(self.centres[row] - self.heights[row] / 2, color=ink(0.08), lw=0.8, zorder=0)


def draw_estimates(
    ax: Any, points: Sequence[tuple[float, Any, Any, Any]], style: dict[str, Any]
) -> Any:
    """Each point is (y, estimate, low, high). One without an estimate says so, in its row."""
    for y, estimate, low, high in points:
        if estimate is None:
            look = {"va": "center", "fontsize": "x-small", "color": style["color"]}
            ax.text(0.01, y, literal("no estimate"), transform=ax.get_yaxis_transform(), **look)
        elif low is not None and high is not None:
            ax.hlines(y, low, high, color=style["color"], linewidth=1.5)
    known = [point for point in points if point[1] is not None]
    return ax.plot([point[1] for point in known], [point[0] for point in known], **style)[0]


def frame_estimates(
    ax: Any, points: Sequence[tuple[Any, ...]], keep: Sequence[float] = ()
) -> list[Any]:
    """Cut the few intervals that would flatten the others. Returns a legend's entry, if so."""
    table = np.array([point[-4:] for point in points], dtype=float).reshape(-1, 4)
    y, estimates, values = table[:, 0], table[:, 1], table[:, 1:]
    kept = np.append(keep, estimates if len(table) < _MANY_POINTS else [])
    view, known = View.of(values, kept, tail=0.1), values[np.isfinite(values)]
    shorten_numbers(ax.xaxis, np.abs(view).max())
    if ((view.low <= known) & (known <= view.high)).all():
        return []
    return view.show(ax, "x", values.ravel(), y.repeat(3), ink(0.7))

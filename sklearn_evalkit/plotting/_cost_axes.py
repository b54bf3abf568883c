"""The parts of a cost-curve figure, drawn against either x axis."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from .._validation import Array
from ..metrics import cost_ratio_at, probability_cost
from ._canvas import FROM_0_TO_1, faded, ink, literal, positive_note, width_of

_STRIP_HEIGHT = 0.07
#: About how many small characters fit across the axes.
_CHARACTERS_ACROSS = 70
_TRIVIAL_COLOR = "0.5"


@dataclass(frozen=True)
class CostAxes:
    ax: Any
    #: The ratios shown, with the prevalence that they assume; None for the probability cost.
    ratios: Array | None
    prevalence: float

    def position(self, x: Any) -> Any:
        return x if self.ratios is None else cost_ratio_at(self.prevalence, np.asarray(x))

    def trace(self, x: Array, *heights: Array) -> list[Array]:
        """Piecewise linear curves, resampled where the log axis bends them."""
        if self.ratios is None and self.ax.get_xscale() == "linear":
            return [x, *heights]
        share = self.prevalence
        grid = FROM_0_TO_1 if self.ratios is None else probability_cost(share, self.ratios)
        grid = np.union1d(grid, x[(x > grid[0]) & (x < grid[-1])])
        return [self.position(grid), *(np.interp(grid, x, each) for each in heights)]

    def label(self, pos_label: Any, y_label: str) -> None:
        ax = self.ax
        if self.ratios is None:
            ax.set_xlim(FROM_0_TO_1[int(ax.get_xscale() == "log")], 1)
            ax.set_xlabel(literal(f"Probability cost{positive_note(pos_label)}"))
        else:
            ax.set(xscale="log", xlim=self.ratios[[0, -1]])
            ax.xaxis.set_major_formatter("{x:g}")
            assumed = f"{self.prevalence:.1%} positives{positive_note(pos_label)}"
            ax.set_xlabel(f"Cost ratio: a miss, in false alarms\n{literal(assumed)}")
        ax.set_ylabel(y_label)

    def threshold_lines(self, ends: Array, color: Any) -> Any:
        from matplotlib.collections import LineCollection

        segments = [np.column_stack(self.trace(np.array([0.0, 1.0]), pair)) for pair in ends]
        lines = LineCollection(segments, colors=color, linewidths=0.4, alpha=0.3, zorder=1)
        return self.ax.add_collection(lines, autolim=False)

    def operating_point(self, x: float, cost: float, label: str) -> Any:
        ring = {"marker": "o", "markersize": 9, "markerfacecolor": ink(0), "color": ink()}
        (point,) = self.ax.plot(self.position(x), cost, ls="none", zorder=4, label=label, **ring)
        return point

    def strip(self, ranges: Sequence[Any], prevalence: float, lines: dict[str, Any]) -> Any:
        """A bar above the curves that names the cheapest model, or shows its marker."""
        strip = self.ax.inset_axes([0, 1.015, 1, _STRIP_HEIGHT], sharex=self.ax)
        strip.tick_params(which="both", bottom=False, labelbottom=False)
        strip.set(yticks=[], ylim=(0, 1))
        strip.set_title("Cheapest (hatched: the data cannot tell)", fontsize="small", loc="left")
        to_fraction = (self.ax.transScale + self.ax.transLimits).transform

        def span(first: Any, last: Any) -> Array:
            edges = self.position(probability_cost(prevalence, [first.start, last.stop]))
            return np.asarray(np.clip(edges, *self.ax.get_xlim()))

        for model, run in groupby(ranges, lambda row: row.model):
            rows, line = list(run), lines.get(model)
            color = _TRIVIAL_COLOR if line is None else line.get_color()
            for row in rows:
                look = (
                    {"facecolor": faded(color, 0.45)}
                    if row.resolved
                    else {"facecolor": ink(0), "hatch": "////"}
                )
                strip.axvspan(*span(row, row), edgecolor=faded(color, 0.6), linewidth=0, **look)
            edges = span(rows[0], rows[-1])
            strip.vlines(edges, 0, 1, color=ink(), linewidth=0.6)
            left, right = to_fraction(np.column_stack([edges, [0, 0]]))[:, 0]
            centre, room = (left + right) / 2, (right - left) * _CHARACTERS_ACROSS
            if room > width_of(model) + 1:
                box = {"facecolor": ink(0), "edgecolor": "none", "pad": 1}
                middle = {"ha": "center", "va": "center", "fontsize": "small", "bbox": box}
                strip.text(centre, 0.45, literal(model), transform=strip.transAxes, **middle)
            elif room > 1 and line is not None:
                look = {"marker": line.get_marker(), "color": color, "markeredgecolor": ink()}
                strip.plot(centre, 0.5, transform=strip.transAxes, **look)
        return strip


def trivial_key(ranges: Sequence[Any], models: Collection[str]) -> list[Any]:
    """The legend's entry for the strip's grey parts, which are often too short for a name."""
    from matplotlib.patches import Patch

    trivial = dict.fromkeys(row.model for row in ranges if row.model not in models)
    if not trivial:
        return []
    label = literal(f"Grey: no model beats {' or '.join(map(repr, trivial))}", 34)
    return [Patch(facecolor=(_TRIVIAL_COLOR, 0.45), label=label)]

"""What every display does alike: its axes or panels, its chance level and its legend."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple, Self

from . import _canvas as canvas
from ._canvas import Style

#: In inches. At a phone's width, text in a figure this wide can still be read.
WIDTH = 6.0
MOST_PANELS = 120

_MOST_ENTRIES_INSIDE = 3


class Panels(NamedTuple):
    """Panels in reading order."""

    total: int
    n_columns: int

    @classmethod
    def of(cls, total: int) -> "Panels":
        return cls(total, 1 if total == 1 else 2 if total <= 8 else 3)

    @property
    def n_rows(self) -> int:
        return math.ceil(self.total / self.n_columns)

    @property
    def characters(self) -> int:
        """About how many fit across a panel."""
        return 60 // self.n_columns

    def is_left(self, position: int) -> bool:
        return position % self.n_columns == 0

    def is_lowest(self, position: int) -> bool:
        return position + self.n_columns >= self.total


class Display:
    """A subclass holds its data as fields; its ``plot`` opens, draws, and finishes.

    A new field needs a default, which also serves the displays that earlier releases pickled.
    """

    ax_: Any
    figure_: Any
    axes_: list[Any]
    line_: Any
    chance_level_: Any

    def _open(self, ax: Any, height: float = 4.2, width: float = WIDTH) -> Any:
        """Take the user's axes, or make a figure of this size in inches."""
        self._owns_figure, self._legend_room = ax is None, None
        if ax is None:
            ax = canvas.new_axes(width, height)
        self.ax_, self.figure_, self.axes_ = ax, ax.figure, [ax]
        self.line_, self.chance_level_ = [], None
        self._scales = {"xscale": ax.get_xscale(), "yscale": ax.get_yscale()}
        is_on_x = any(each.has_data() for each in ax.get_shared_x_axes().get_siblings(ax))
        is_on_y = any(each.has_data() for each in ax.get_shared_y_axes().get_siblings(ax))
        self._in_view = ax.get_xbound() if is_on_x else (), ax.get_ybound() if is_on_y else ()
        return ax

    def _open_panels(
        self, ax: Any, grid: Panels, height: float | None = None, width: float = WIDTH
    ) -> list[Any]:
        """Panels ``height`` inches tall that tile ``ax_``, which stays as their invisible frame."""
        if grid.total > MOST_PANELS:
            raise ValueError(
                f"This figure would have {grid.total} panels, and the limit is {MOST_PANELS}. "
                "Draw fewer subgroups, classes or models at a time."
            )
        if grid.total == 1:
            return [self._open(ax, height or 4.2, width)]
        height = height or 0.6 + 4 / grid.n_columns
        frame = self._open(ax, 0.4 + height * grid.n_rows, width)
        frame.set_axis_off()
        cell = frame.get_subplotspec()
        if cell is None:
            left, bottom, right, top = frame.get_position().extents
            cell = self.figure_.add_gridspec(left=left, bottom=bottom, right=right, top=top)[0]
        # Constrained layout adds the room that labels take. Otherwise the gaps must hold them.
        gap = 0.03 if self.figure_.get_constrained_layout() else 0.45
        room = cell.subgridspec(2, 1, height_ratios=[1, 1e-3], hspace=gap - 0.03)
        cells = room[0].subgridspec(grid.n_rows, grid.n_columns, hspace=gap + 0.04, wspace=gap)
        self._legend_room = room
        self.axes_ = [self.figure_.add_subplot(cells[i], **self._scales) for i in range(grid.total)]
        return self.axes_

    def _draw_chance(self, draw: Any, *where: Any, style: Style | None, **default: Any) -> None:
        """``draw`` is a method of the axes, such as ``plot`` or ``axhline``."""
        look = {"color": canvas.ink(), **canvas.CHANCE_STYLE, **default}
        drawn = draw(*where, **canvas.restyled(look, style))
        self.chance_level_ = drawn[0] if isinstance(drawn, list) else drawn

    def _finish(
        self, despine: bool, handles: Sequence[Any] | None = None, *, inside: str | None = None
    ) -> Self:
        """Add the legend. ``inside`` is where the axes have room for a short one, if anywhere."""
        self._mend_limits()
        if despine:
            for panel in self.axes_:
                panel.spines[["top", "right"]].set_visible(False)
        if handles is None:
            handles = self.axes_[0].get_legend_handles_labels()[0]
        if not handles:
            return self
        is_short = len(handles) <= _MOST_ENTRIES_INSIDE
        if self._legend_room is not None:
            self._legend_under_panels(handles, self._legend_room)
        elif inside and (is_short or not self._owns_figure):
            self.ax_.legend(handles=handles, fontsize="small", handlelength=3, loc=inside)
        else:
            self._legend_under_axes(handles)
        return self

    def _mend_limits(self) -> None:
        """A log axis has no 0 to start from, and what shared axes showed must stay in view."""
        for panel, name in product(self.axes_, "xy"):
            if self._scales[f"{name}scale"] == "log":
                panel.autoscale(axis=name)
        ax = self.ax_
        x, y = self._in_view[0] + ax.get_xbound(), self._in_view[1] + ax.get_ybound()
        ax.set(xbound=(min(x), max(x)), ybound=(min(y), max(y)))

    def _legend_under_panels(self, handles: Sequence[Any], room: Any) -> None:
        above = self._inches(self.figure_ if self._owns_figure else self.ax_)[1]
        slot = self.figure_.add_subplot(room[1])
        slot.set_axis_off()
        place = {"bbox_to_anchor": (0.5, 0), "bbox_transform": slot.transAxes, "borderaxespad": 0}
        height = self._add_legend(handles, loc="lower center", **place)
        room.set_height_ratios([above, height])
        for axes in (*self.axes_, slot):  # without a layout engine, nothing else would move them
            axes.set_subplotspec(axes.get_subplotspec())

    def _legend_under_axes(self, handles: Sequence[Any]) -> None:
        from matplotlib.transforms import blended_transform_factory, offset_copy

        across = self.figure_.transSubfigure if self._owns_figure else self.ax_.transAxes
        anchor = blended_transform_factory(across, self.ax_.transAxes)
        label = self.ax_.xaxis.label
        drop = label.get_fontsize() * (3.2 + 1.25 * label.get_text().count("\n"))
        below = offset_copy(anchor, self.figure_.figure, y=-drop, units="points")
        self._add_legend(handles, loc="upper center", bbox_to_anchor=(0.5, 0), bbox_transform=below)

    def _add_legend(self, handles: Sequence[Any], **place: Any) -> float:
        """In as many columns as fit. A figure of our own grows by its height, which is returned."""
        room = 0.92 * self._inches(self.figure_ if self._owns_figure else self.ax_)[0]
        look = {"fontsize": "small", "handlelength": 3, "frameon": False, "columnspacing": 1.2}
        for n_columns in range(min(len(handles), 4), 0, -1):
            legend = self.ax_.legend(handles=handles, ncols=n_columns, **look, **place)
            width, height = self._inches(legend)
            if width <= room:
                break
        if self._owns_figure:
            self.figure_.set_figheight(self.figure_.get_figheight() + height + 0.1)
        return height + 0.1

    def _inches(self, artist: Any) -> tuple[float, float]:
        box = artist.get_window_extent()
        return box.width / self.figure_.dpi, box.height / self.figure_.dpi

"""The base of the displays that set estimates against zero, each with a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from ._base import Display
from ._canvas import Style, ink, restyled
from ._rows import Rows, check_row_count, draw_estimates, frame_estimates


@dataclass(kw_only=True, eq=False, repr=False)
class VerdictsDisplay(Display):
    """A dot and an interval for each row of a table. The dot is filled if the data can tell."""

    #: What the legend calls the filled dots.
    _decided: ClassVar[str]

    table: Sequence[Any]
    name: str | None = None

    def plot(
        self,
        ax: Any = None,
        *,
        name: str | None = None,
        curve_kwargs: Style | None = None,
        plot_chance_level: bool = True,
        chance_level_kw: Style | None = None,
        despine: bool = False,
    ) -> Self:
        """Draw the estimates with their intervals.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        name : str, optional
            The metric's name, for the axis.
        curve_kwargs : dict, optional
            Passed to matplotlib's ``plot``.
        plot_chance_level : bool, default=True
            Whether to draw a line at zero.
        chance_level_kw : dict, optional
            The style of that line, such as ``{"color": "red"}``.
        despine : bool, default=False
            Whether to remove the top and right spines.

        Returns
        -------
        display
            This display.
        """
        check_row_count(len(self.table))
        rows, points = self._rows_and_points()
        ax = self._open(ax, 1 + max(rows.inches, 0.5))
        self._draw_background(ax)
        if plot_chance_level:
            self._draw_chance(ax.axvline, 0, style=chance_level_kw, label=None)
        self._draw_verdicts(ax, points, curve_kwargs)
        rows.draw(ax)
        ax.set_xlabel(self._x_label(name or self.name or "score"))
        return self._finish(despine)

    def _draw_verdicts(self, ax: Any, points: list[tuple[Any, ...]], chosen: Style | None) -> None:
        looks_sure = any(
            not sure and (low or 0) * (high or 0) > 0 for sure, *_, low, high in points
        )
        unsure = "Cannot tell" + ", among so many tests" * looks_sure
        for is_decided, label, look in (
            (True, self._decided, {"color": ink()}),
            (False, unsure, {"color": "0.45", "markerfacecolor": ink(0)}),
        ):
            own = [point[1:] for point in points if point[0] == is_decided]
            style = {"marker": "o", "linestyle": "none", "label": label if own else "_", **look}
            self.line_.append(draw_estimates(ax, own, restyled(style, chosen)))
        if marks := frame_estimates(ax, points, keep=[0]):
            ax.add_line(marks[0])

    def _draw_background(self, ax: Any) -> None:
        """Whatever lies behind the dots."""

    def _rows_and_points(self) -> tuple[Rows, list[tuple[Any, ...]]]:
        """Each point is (is decided, y, estimate, low, high)."""
        raise NotImplementedError

    def _x_label(self, metric: str) -> str:
        raise NotImplementedError

"""The base of the displays that draw a curve with a band for each model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from ..analysis import Curve
from ..evaluation import Evaluation, record_of
from . import _canvas as canvas
from ._base import Display, Panels
from ._canvas import Names, Style, Styles, literal, one_each, unless_single
from ._test_set import FromTestSet


@dataclass(kw_only=True, eq=False, repr=False)
class CurvesDisplay(FromTestSet, Display):
    """A panel for each subgroup or class. A subclass names the axes and draws the references."""

    #: The analysis behind ``from_evaluation``.
    _curves_of: ClassVar[Callable[..., Sequence[Curve]]]
    #: Where a panel is empty enough for a short legend.
    _legend_corner: ClassVar[str] = "best"

    curves: Sequence[Curve]
    models: Sequence[str] | None = None
    pos_label: Any = None

    @classmethod
    def from_evaluation(
        cls,
        ev: Evaluation,
        *,
        by: Any = None,
        confidence_level: float = 0.95,
        average: str = "auto",
        ax: Any = None,
        **plot_options: Any,
    ) -> Self:
        """Draw each model's curve from its stored predictions, with a pointwise band.

        Parameters
        ----------
        ev : Evaluation
            Of classifiers that give scores; for a reliability curve, probabilities.
        by : str, array-like, DataFrame or dict, optional
            Each row's subgroup, as in :func:`summarize`. Each gets a panel, up to 120.
        confidence_level : float, default=0.95
            Of the bands, at each point.
        average : {"auto", "splits", "rows"}, default="auto"
            Take the mean over the splits, or score all their predictions together. "auto" does the
            second where the test sets are unequal or small. A reliability curve always does the
            second, and takes only "auto" or "rows".
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        **plot_options
            Further arguments of :meth:`plot`.

        Returns
        -------
        display
            Of this class.
        """
        curves = cls._curves_of(ev, by=by, confidence_level=confidence_level, average=average)
        return cls._of(ev, curves).plot(ax, **plot_options)

    @classmethod
    def _of(cls, ev: Evaluation, curves: Sequence[Curve]) -> Self:
        is_binary = ev.classes is not None and len(ev.classes) == 2
        pos_label = record_of(ev).target.positive_label() if is_binary else None
        return cls(curves=curves, models=ev.names, pos_label=pos_label)

    def plot(
        self,
        ax: Any = None,
        *,
        name: Names = None,
        curve_kwargs: Styles = None,
        plot_chance_level: bool = True,
        chance_level_kw: Style | None = None,
        despine: bool = False,
        plot_band: bool | None = None,
    ) -> Self:
        """Draw the curves.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        name : str or list of str, optional
            Shown in place of the models' names.
        curve_kwargs : dict or list of dict, optional
            Passed to matplotlib's ``plot``, for all the models or for each.
        plot_chance_level : bool, default=True
            Whether to draw what a model must match or beat: guessing, perfect calibration or
            treating none.
        chance_level_kw : dict, optional
            The style of that line, such as ``{"color": "red"}``.
        despine : bool, default=False
            Whether to remove the top and right spines.
        plot_band : bool, optional
            Whether to shade the intervals; by default for up to three curves.

        Returns
        -------
        display
            This display.
        """
        shown = list(dict.fromkeys(c.model for c in self.curves if c.model is not None))
        if not shown:
            raise ValueError("There is no curve to draw: no model has predictions on these rows.")
        names, looks = canvas.renamed(shown, name), self._looks(shown)
        chosen = dict(zip(shown, one_each(curve_kwargs, len(shown), "curve_kwargs"), strict=True))
        if plot_band is None:
            plot_band = len(shown) <= canvas.MOST_BANDS
        parts = list(dict.fromkeys(curve.part for curve in self.curves))
        grid, bands = Panels.of(len(parts)), []
        keys: dict[str, Any] = {}
        panels = self._open_panels(ax, grid, 4.8 if grid.total == 1 else None)
        for position, (panel, part) in enumerate(zip(panels, parts, strict=True)):
            own, drawn = [curve for curve in self.curves if curve.part == part], []
            for curve in own:
                if curve.model is None:
                    continue
                label = canvas.legend_label(names[curve.model], self._note(curve.model))
                style = canvas.restyled({**looks[curve.model], "label": label}, chosen[curve.model])
                line = self._draw_curve(panel, curve, _scaled(style, grid))
                drawn.append((curve, line))
                keys.setdefault(curve.model, line)
                if plot_band and curve.low is not None:
                    shade = {"color": line.get_color(), "alpha": 0.15, "linewidth": 0}
                    bands.append(panel.fill_between(curve.x, curve.low, curve.high, **shade))
            self.line_ += [line for _, line in drawn]
            if plot_chance_level:
                self._draw_references(panel, own, chance_level_kw)
            self._frame(panel, drawn, grid)
            self._label(panel, part, position, grid)
        self.line_, self.band_ = unless_single(self.line_), bands or None
        if grid.total == 1:
            return self._finish(despine, inside=self._legend_corner)
        in_first = panels[0].get_legend_handles_labels()[0]
        references = [each for each in in_first if each not in keys.values()]
        return self._finish(despine, [*keys.values(), *references])

    def _looks(self, shown: list[str]) -> dict[str, Style]:
        places, total = canvas.places(shown, self.models)
        return {m: canvas.curve_style(place, total) for m, place in zip(shown, places, strict=True)}

    def _draw_curve(self, panel: Any, curve: Curve, style: dict[str, Any]) -> Any:
        known = np.isfinite(curve.y)
        if len(np.unique(curve.x[known])) < 2:  # a lone point has no line to show it
            style = {"marker": "o"} | style | {"markevery": None}
        return panel.plot(curve.x, curve.y, **style)[0]

    def _label(self, panel: Any, part: str | None, position: int, grid: Panels) -> None:
        size = "medium" if grid.n_columns < 3 else "small"
        if part is not None:
            panel.set_title(literal(self._title(part), grid.characters), fontsize=size)
        x_label, y_label = self._axis_labels()
        panel.tick_params(labelsize=size)
        if grid.is_lowest(position):
            note = literal(canvas.positive_note(self.pos_label).strip(), grid.characters + 4)
            gap = " " if grid.total == 1 and len(note) < 30 else "\n"
            text = literal(x_label, grid.characters + 4) + gap + note
            panel.set_xlabel(text.strip(), fontsize=size)
        if grid.is_left(position):
            panel.set_ylabel(literal(y_label, grid.characters), fontsize=size)

    def _title(self, part: str) -> str:
        return part

    def _note(self, model: str) -> str:
        """What the legend adds to a model's name."""
        return ""

    def _axis_labels(self) -> tuple[str, str]:
        raise NotImplementedError

    def _draw_references(self, panel: Any, curves: list[Curve], style: Style | None) -> None:
        raise NotImplementedError

    def _frame(self, panel: Any, drawn: list[tuple[Curve, Any]], grid: Panels) -> None:
        """Set the limits, and add whatever else goes with the curves and their lines."""
        raise NotImplementedError


def _scaled(style: dict[str, Any], grid: Panels) -> dict[str, Any]:
    """Small panels take thinner lines, and fewer and smaller markers."""
    if grid.total == 1:
        return style
    scaled = {"linewidth": 1.2, **style}
    if isinstance(style.get("markevery"), tuple) and "markersize" in style:
        scaled["markevery"] = tuple(2 * each for each in style["markevery"])
        scaled["markersize"] = 0.8 * style["markersize"]
    return scaled

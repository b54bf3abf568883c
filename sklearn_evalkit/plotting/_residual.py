"""Out-of-sample residuals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..analysis import Residuals, residuals
from ..evaluation import Evaluation
from . import _canvas as canvas
from ._base import Display, Panels
from ._canvas import Names, Style, Styles, literal, one_each, unless_single
from ._edges import View
from ._rows import check_row_count
from ._test_set import FromTestSet

_RESIDUAL = "True \N{MINUS SIGN} predicted"
_TAIL = 0.04
_SPREAD = {"color": "0.45", "linewidth": 0.9}


@dataclass(kw_only=True, eq=False, repr=False)
class ResidualDisplay(FromTestSet, Display):
    """True values minus predictions, against the prediction or a column; a panel for each model.

    A mean that leaves zero is a pattern that the model missed. A spread that changes is an error
    that depends on x. The dots are up to 1,500 single predictions, sampled by weight. The mean and
    the 10th and 90th percentiles use them all, each row's together counting once; they describe
    these rows, and are no confidence band. Build one with :meth:`from_evaluation`,
    :meth:`from_estimator`, or :meth:`from_predictions` of values.

    Parameters
    ----------
    residuals : list of Residuals
        Each has ``model``, the dots ``x`` and ``residual``, and for each bin or category its
        ``centre``, ``mean``, ``low`` and ``high``.
    models : list of str, optional
        All the models of the evaluation, so that each keeps its colour where some are not drawn.
    x_label : str, default="Prediction"
        For an x that has no name of its own.

    Attributes
    ----------
    ax_, figure_ : matplotlib Axes and Figure
        Where it was drawn. Several panels lie inside ``ax_``.
    axes_ : list of Axes
        The panels.
    line_ : Line2D or list of Line2D
        The mean residuals.
    scatter_ : PathCollection or list of PathCollection
        The dots.
    chance_level_ : Line2D or None
        The line at zero, if drawn.

    See Also
    --------
    hard_rows : The rows with the largest errors, which a sample of dots may miss.
    compare_subgroups : Whether a subgroup's error really differs.

    Examples
    --------
    >>> from sklearn_evalkit import ResidualDisplay
    >>> disp = ResidualDisplay.from_predictions([1, 2, 5, 6], [1, 3, 3, 4], by=list("aabb"))
    >>> disp.residuals[0].mean.tolist()
    [-0.5, 2.0]
    """

    _response = "predict"
    _is_of_classes = False

    residuals: Sequence[Residuals]
    models: Sequence[str] | None = None
    x_label: str = "Prediction"

    def plot(
        self,
        ax: Any = None,
        *,
        name: Names = None,
        curve_kwargs: Styles = None,
        plot_chance_level: bool = True,
        chance_level_kw: Style | None = None,
        despine: bool = False,
    ) -> Self:
        """Draw the residuals, on one scale in all panels.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        name : str or list of str, optional
            Shown in place of the models' names.
        curve_kwargs : dict or list of dict, optional
            Passed to matplotlib's ``plot`` for the line of the mean, for all the models or for
            each.
        plot_chance_level : bool, default=True
            Whether to draw a line at a residual of zero.
        chance_level_kw : dict, optional
            The style of that line, such as ``{"color": "red"}``.
        despine : bool, default=False
            Whether to remove the top and right spines.

        Returns
        -------
        ResidualDisplay
            This display.
        """
        shown = list(dict.fromkeys(each.model for each in self.residuals))
        names, (places, _) = canvas.renamed(shown, name), canvas.places(shown, self.models)
        styles = one_each(curve_kwargs, len(shown), "curve_kwargs")
        grid = Panels(len(self.residuals), min(len(self.residuals), 2))
        width = 28 if grid.total == 1 else 18
        labels = [[literal(c, width) for c in each.categories or ()] for each in self.residuals]
        most = max(len(own) * (1 + max(c.count("\n") for c in own)) if own else 0 for own in labels)
        check_row_count(max(map(len, labels)) * grid.n_rows)
        titles = {model: literal(text, grid.characters - 8) for model, text in names.items()}
        height = max(3.8 if grid.total == 1 else 2.4, 1 + 0.17 * most)
        height += 0.2 * max(title.count("\n") for title in titles.values())
        panels = self._open_panels(ax, grid, height)
        view, dots, marks = self._view(), [], []
        for i, (panel, each) in enumerate(zip(panels, self.residuals, strict=True)):
            position = shown.index(each.model)
            look = canvas.model_style(places[position])
            mean = look | {"markersize": 0.8 * look["markersize"]}
            mean |= {"linestyle": "-", "color": canvas.ink(), "markerfacecolor": look["color"]}
            x_label = literal(self._x_label(each), grid.characters)
            if each.categories is None:
                dots.append(self._draw_along(panel, each, look, mean, styles[position]))
                along = View.of(each.x, keep=each.centre[1:-1], tail=_TAIL)
                marks += view.show(panel, "y", each.residual, each.x.clip(*along), look["color"])
                marks += along.show(panel, "x", each.x, each.residual.clip(*view), look["color"])
                canvas.shorten_numbers(panel.yaxis, np.abs(view).max())
                panel.set(xlabel=x_label)
                panel.set_ylabel(literal(_RESIDUAL) if grid.is_left(i) else "")
            else:
                dots.append(self._draw_across(panel, each, look, mean, styles[position]))
                canvas.name_ticks(panel.yaxis, range(len(labels[i])), labels[i], fontsize="small")
                marks += view.show(panel, "x", each.residual, each.x, look["color"])
                panel.set(xlabel=literal(_RESIDUAL))
                is_named = grid.is_left(i) or each.column != self.residuals[i - 1].column
                panel.set_ylabel(x_label if is_named else "")
                panel.tick_params(labelleft=is_named)
            canvas.tune_ticks(panel.xaxis, nbins=7 // grid.n_columns)  # more would collide
            canvas.shorten_numbers(panel.xaxis, np.abs(panel.get_xlim()).max())
            if plot_chance_level:
                zero = panel.axhline if each.categories is None else panel.axvline
                self._draw_chance(zero, 0, style=chance_level_kw, color="0.4", label=None)
            panel.set_title(titles[each.model], fontsize="medium")
        self.line_, self.scatter_ = unless_single(self.line_), unless_single(dots)
        keys = [
            canvas.key_line("Mean", {"color": canvas.ink()}),
            canvas.key_line("10th and 90th percentiles", _SPREAD),
        ]
        return self._finish(despine, keys + marks[:1])

    def _x_label(self, each: Residuals) -> str:
        label = self.x_label if each.column is None else str(each.column)
        return f"{label} (missing in {each.n_missing:,} rows)" if each.n_missing else label

    def _view(self) -> View:
        spread = np.concatenate([[0], *(part for r in self.residuals for part in (r.low, r.high))])
        residuals = np.concatenate([each.residual for each in self.residuals])
        return View.of(residuals, keep=np.append(np.quantile(spread, [0.1, 0.9]), 0), tail=_TAIL)

    def _draw_along(
        self, panel: Any, each: Residuals, look: Style, mean: Style, chosen: Style | None
    ) -> Any:
        mark = {"marker": "_"} if len(each.centre) == 1 else {}
        panel.plot(each.centre, np.column_stack([each.low, each.high]), **_SPREAD, **mark)
        self.line_ += panel.plot(each.centre, each.mean, **canvas.restyled(mean, chosen))
        return _scatter(panel, each.x, each.residual, look)

    def _draw_across(
        self, panel: Any, each: Residuals, look: Style, mean: Style, chosen: Style | None
    ) -> Any:
        """Categories go down the side, where their names have room."""
        panel.hlines(each.centre, each.low, each.high, **_SPREAD)
        style = canvas.restyled({**mean, "linestyle": "none"}, chosen)
        self.line_ += panel.plot(each.mean, each.centre, **style)
        panel.set_ylim(len(each.categories or ()) - 0.5, -0.5)
        jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(each.x))
        return _scatter(panel, each.residual, each.x + jitter, look)

    @classmethod
    def from_evaluation(
        cls, ev: Evaluation, *, by: Any = None, ax: Any = None, **plot_options: Any
    ) -> Self:
        """Draw each model's residuals from its stored predictions.

        Parameters
        ----------
        ev : Evaluation
            Of regressors.
        by : array-like, DataFrame or dict, optional
            One value a row, to draw against instead of the prediction; or several such columns.
            Numbers with many values get an axis, and anything else a line for each value.
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        **plot_options
            Further arguments of :meth:`plot`.

        Returns
        -------
        ResidualDisplay
            The display.
        """
        x_label = "Prediction" if by is None else ""
        display = cls(residuals=residuals(ev, by=by), models=ev.names, x_label=x_label)
        return display.plot(ax, **plot_options)


def _scatter(panel: Any, x: Any, y: Any, look: Style) -> Any:
    alpha = float(np.clip(120 / len(x), 0.2, 0.7))
    return panel.scatter(x, y, 9, color=look["color"], alpha=alpha, linewidths=0, rasterized=True)

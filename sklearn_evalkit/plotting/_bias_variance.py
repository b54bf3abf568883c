"""Bias, variance and noise, by model or along a parameter."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from .._validation import Array, Seed
from ..analysis import bias_variance, check_request, choose_loss, sets_needed
from ..evaluation import Evaluation, evaluate, stated_kind
from ..model_selection import DisjointHoldOut
from . import _canvas as canvas
from ._base import Display
from ._canvas import Style, literal

_LOSS_NAMES = {
    "squared": "Squared error",
    "brier": "Brier loss",
    "log": "Log loss",
    "zero_one": "0-1 loss",
}
_HATCHES = ("", "////", "....")


@dataclass(kw_only=True, eq=False, repr=False)
class BiasVarianceDisplay(Display):
    """The parts of the loss: as bars by model, or as curves along a parameter.

    Build one with :meth:`from_evaluation` or :meth:`from_estimator`.

    Parameters
    ----------
    table : Table
        From :func:`bias_variance`.
    name : str, optional
        The loss's name, for the axis.
    param_name : str, optional
        The parameter that varies from row to row.
    param_range : sequence, optional
        Its values. With them the parts are drawn as curves.

    Attributes
    ----------
    ax_, figure_ : matplotlib Axes and Figure
        Where it was drawn.
    line_ : list of Line2D
        The curves of the parts, if any, and last the total loss.
    bars_ : list of BarContainer
        The bars of the parts, if any.
    chance_level_ : None
        This display has none.

    See Also
    --------
    bias_variance : The parts as a table.
    LearningDisplay : Whether more data would help.

    References
    ----------
    Domingos (2000). A unified bias-variance decomposition for zero-one and squared loss. AAAI.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> from sklearn_evalkit import BiasVarianceDisplay
    >>> X, y = load_diabetes(return_X_y=True)
    >>> disp = BiasVarianceDisplay.from_estimator(
    ...     DecisionTreeRegressor(), X, y, param_name="max_depth", param_range=[1, 8]
    ... )
    >>> disp.table[0].variance < disp.table[1].variance
    True
    """

    table: Sequence[Any]
    name: str | None = None
    param_name: str | None = None
    param_range: Sequence[Any] | None = None

    def plot(
        self,
        ax: Any = None,
        *,
        name: str | None = None,
        curve_kwargs: Style | None = None,
        despine: bool = False,
    ) -> Self:
        """Draw the parts.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        name : str, optional
            The name of the loss.
        curve_kwargs : dict, optional
            Passed to matplotlib's ``plot``.
        despine : bool, default=False
            Whether to remove the top and right spines.

        Returns
        -------
        BiasVarianceDisplay
            This display.
        """
        has_noise = any(row.noise is not None for row in self.table)
        fields = {"Bias" if has_noise else "Bias + noise": "bias", "Variance": "variance"}
        fields |= ({"Noise": "noise"} if has_noise else {}) | {"Total loss": "loss"}
        parts = {
            label: np.array([getattr(row, field) for row in self.table], dtype=np.float64)
            for label, field in fields.items()
        }
        self.bars_: list[Any] = []
        loss = literal(name or self.name or "Loss")
        if self.param_range is None:
            self._open(ax, 0.9 + 0.42 * len(self.table)).set_xlabel(loss)
            return self._finish(despine, self._draw_bars(parts, curve_kwargs))
        self._open(ax).set_ylabel(loss)
        self._draw_curves(parts, self.param_range, curve_kwargs)
        return self._finish(despine, inside="best")

    def _draw_bars(self, parts: dict[str, Array], style: Style | None) -> list[Any]:
        """Each bar has its model's colour. Returns the legend's entries, which have none."""
        from matplotlib.patches import Patch

        ax, rows = self.ax_, np.arange(len(self.table))
        *stacked, (total_label, total) = parts.items()
        right, left = np.zeros(len(rows)), np.zeros(len(rows))
        colors, keys = [canvas.model_style(row)["color"] for row in range(len(rows))], []
        for number, (label, values) in enumerate(stacked):
            alpha = 0.7 - 0.28 * number
            look: Style = {"label": label, "hatch": _HATCHES[number], "edgecolor": canvas.ink(0.75)}
            fills = [canvas.faded(color, alpha) for color in colors]
            starts = np.where(values < 0, left, right)  # a negative part extends to the left
            self.bars_.append(ax.barh(rows, values, 0.6, starts, color=fills, **look))
            keys.append(Patch(facecolor=("0.4", alpha), **look))
            right, left = right + values.clip(0), left + values.clip(max=0)
        mark = {"marker": "D", "linestyle": "none", "color": canvas.ink(), "label": total_label}
        self.line_ += ax.plot(total, rows, **canvas.restyled(mark, style))
        canvas.name_ticks(ax.yaxis, rows, [literal(r.model, 30) for r in self.table], size="small")
        ax.set_ylim(len(rows) - 0.4, -0.6)
        return [*keys, *self.line_]

    def _draw_curves(
        self, parts: dict[str, Array], values: Sequence[Any], style: Style | None
    ) -> None:
        ax = self.ax_
        x = np.arange(len(values), dtype=np.float64)
        if all(isinstance(value, Real) and np.isfinite(float(value)) for value in values):
            x = np.array(values, dtype=np.float64)
            if x.min() > 0 and x.max() > 50 * x.min():
                ax.set_xscale("log")
                ax.xaxis.set_major_formatter("{x:g}")
            elif (x % 1 == 0).all():
                canvas.tune_ticks(ax.xaxis, integer=True)
        else:
            canvas.name_ticks(ax.xaxis, x, [literal(value, 16) for value in values])
        order = x.argsort()
        for number, (label, part) in enumerate(parts.items(), 1):
            look = canvas.model_style(number) | {"color": f"C{number - 1}"}
            if number == len(parts):
                look = {"color": canvas.ink(), "marker": "o"}
            self.line_ += ax.plot(
                x[order], part[order], **canvas.restyled(look | {"label": label}, style)
            )
        ax.set_xlabel(literal(self.param_name or "Parameter"))

    @classmethod
    def from_evaluation(
        cls,
        ev: Evaluation,
        *,
        loss: str = "auto",
        truth: ArrayLike | None = None,
        replicates: ArrayLike | None = None,
        ax: Any = None,
        **plot_options: Any,
    ) -> Self:
        """Draw the result of :func:`bias_variance`, with a bar for each model.

        Parameters
        ----------
        ev : Evaluation
            The stored predictions.
        loss : {"auto", "squared", "brier", "log", "zero_one"}, default="auto"
            The loss to take apart. "auto" is squared for regressors and 0-1 for classifiers.
        truth : array-like, optional
            Each row's true mean or class probabilities, if known. It separates noise from bias.
        replicates : array-like of shape (n_samples,), optional
            An id that is the same for rows with the same x. It also separates noise from bias.
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        **plot_options
            Further arguments of :meth:`plot`.

        Returns
        -------
        BiasVarianceDisplay
            The display.
        """
        table = bias_variance(ev, loss=loss, truth=truth, replicates=replicates)
        name = _LOSS_NAMES[choose_loss(loss, ev.classes is not None)]
        return cls(table=table, name=name).plot(ax, **plot_options)

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: ArrayLike,
        *,
        param_name: str,
        param_range: Iterable[Any],
        loss: str = "auto",
        truth: ArrayLike | None = None,
        replicates: ArrayLike | None = None,
        cv: Any = None,
        n_jobs: int | None = None,
        random_state: Seed = None,
        ax: Any = None,
        **plot_options: Any,
    ) -> Self:
        """Evaluate an estimator at each value of a parameter, and draw the parts along it.

        Parameters
        ----------
        estimator : estimator
            A classifier or a regressor. Each fit uses a clone.
        X : array-like of shape (n_samples, ...)
            Anything that the estimator takes.
        y : array-like of shape (n_samples,)
            The target.
        param_name : str
            The parameter to vary.
        param_range : iterable
            Its values.
        loss : {"auto", "squared", "brier", "log", "zero_one"}, default="auto"
            The loss to take apart. "auto" is squared for regressors and 0-1 for classifiers.
        truth : array-like, optional
            Each row's true mean or class probabilities, if known. It separates noise from bias.
        replicates : array-like of shape (n_samples,), optional
            An id that is the same for rows with the same x. It also separates noise from bias.
        cv : splitter, optional
            By default :class:`DisjointHoldOut`, with five sets for log and 0-1 loss.
        n_jobs : int, optional
            How many fits run at a time.
        random_state : int, RandomState or None, default=None
            Seeds the default splits, or a splitter that has no seed.
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        **plot_options
            Further arguments of :meth:`plot`.

        Returns
        -------
        BiasVarianceDisplay
            The display.
        """
        canvas.require_matplotlib()  # before the fits, not after
        values = list(param_range)
        loss = check_request(y, stated_kind(estimator) == "classifier", loss, truth, replicates)
        models = {
            f"{param_name}={value}": clone(estimator).set_params(**{param_name: value})
            for value in values
        }
        if not values or len(models) < len(values):
            raise ValueError(f"param_range must hold one or more distinct values; got {values}.")
        if cv is None:
            cv = DisjointHoldOut(n_sets=sets_needed(loss), random_state=random_state)
        table = bias_variance(
            evaluate(models, X, y, cv=cv, n_jobs=n_jobs),
            loss=loss,
            truth=truth,
            replicates=replicates,
        )
        display = cls(
            table=table, name=_LOSS_NAMES[loss], param_name=param_name, param_range=values
        )
        return display.plot(ax, **plot_options)

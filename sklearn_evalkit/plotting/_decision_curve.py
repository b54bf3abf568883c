"""Does acting on the probabilities help?"""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..analysis import Curve, decision_curves
from ..evaluation import Evaluation
from ._base import Panels
from ._canvas import Style, ink
from ._curves import CurvesDisplay

#: The share of the axis below zero. A model that does harm leaves the picture there.
_BELOW_ZERO = 0.15


class DecisionCurveDisplay(CurvesDisplay):
    """Net benefit at each threshold, beside treating everyone and treating no one.

    A model is worth using at the thresholds where it lies above both. Build one with
    :meth:`from_evaluation`, :meth:`from_estimator`, or :meth:`from_predictions` of probabilities.

    Parameters
    ----------
    curves : list of Curve
        Each has ``model``, ``part`` (its subgroup or class), ``x``, ``y``, and the band's limits
        ``low`` and ``high``. Treating everyone has no model; a difference lacks it.
    models : list of str, optional
        All the models of the evaluation, so that each keeps its colour where some are not drawn.
    pos_label : label, optional
        The positive class, for the axis.

    Attributes
    ----------
    ax_, figure_ : matplotlib Axes and Figure
        Where it was drawn. Several panels lie inside ``ax_``.
    axes_ : list of Axes
        The panels.
    line_ : Line2D or list of Line2D
        The models' curves, panel by panel.
    band_ : list of Artist or None
        The bands, if drawn.
    chance_level_ : Line2D or None
        The line at zero, if drawn.

    See Also
    --------
    net_benefit_score : The value at one threshold.

    References
    ----------
    Vickers and Elkin (2006). Decision curve analysis: a novel method for evaluating prediction
    models. Medical Decision Making 26.

    Examples
    --------
    >>> from sklearn_evalkit import DecisionCurveDisplay
    >>> y, p = [1, 1, 0, 0, 0], [0.9, 0.2, 0.3, 0.1, 0]
    >>> DecisionCurveDisplay.from_predictions(y, p, thresholds=[0, 0.2]).curves[0].y.round(2)
    array([0.4 , 0.35])
    """

    _legend_corner = "upper right"

    @classmethod
    def from_evaluation(
        cls,
        ev: Evaluation,
        *,
        thresholds: ArrayLike | None = None,
        difference: tuple[str, str] | None = None,
        by: Any = None,
        confidence_level: float = 0.95,
        average: str = "auto",
        ax: Any = None,
        **plot_options: Any,
    ) -> Self:
        """Draw each model's net benefit, with a pointwise band.

        Parameters
        ----------
        ev : Evaluation
            Of classifiers of two classes that give probabilities.
        thresholds : array-like, optional
            The probabilities from which one would treat; by default 0.01 to 0.99.
        difference : (str, str), optional
            Draw the first model's net benefit minus the second's: above zero the first is better.
        by : str, array-like, DataFrame or dict, optional
            Each row's subgroup. Each gets a panel, up to 120.
        confidence_level : float, default=0.95
            Of the bands, at each point.
        average : {"auto", "splits", "rows"}, default="auto"
            Take the mean over the splits, or score all their predictions together. "auto" does the
            second where the test sets are unequal or small.
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        **plot_options
            Further arguments of :meth:`plot`.

        Returns
        -------
        DecisionCurveDisplay
            The display.
        """
        curves = decision_curves(
            ev,
            thresholds=thresholds,
            by=by,
            difference=difference,
            confidence_level=confidence_level,
            average=average,
        )
        return cls._of(ev, curves).plot(ax, **plot_options)

    @property
    def _is_difference(self) -> bool:
        return all(curve.model is not None for curve in self.curves)

    def _looks(self, shown: list[str]) -> dict[str, Style]:
        if self._is_difference:
            return {model: {"color": ink()} for model in shown}
        return super()._looks(shown)

    def _axis_labels(self) -> tuple[str, str]:
        what = "Difference in net benefit" if self._is_difference else "Net benefit"
        return "Threshold probability", what

    def _draw_references(self, panel: Any, curves: list[Curve], style: Style | None) -> None:
        for curve in curves:
            if curve.model is None:
                look = {"color": "0.6", "linewidth": 2.2, "zorder": 1.5, "label": "Treat all"}
                self._draw_curve(panel, curve, look)
        label = "No difference" if self._is_difference else "Treat none"
        self._draw_chance(panel.axhline, 0, style=style, label=label)

    def _frame(self, panel: Any, drawn: list[tuple[Curve, Any]], grid: Panels) -> None:
        """All panels share one scale, which the wide bands near a threshold of 1 do not set."""
        values = np.concatenate([curve.y for curve in self.curves])
        panel.margins(x=0)
        if not self._is_difference:
            top = 1.15 * np.nanmax(values, initial=0) or 0.1
            panel.set_ylim(-_BELOW_ZERO * top, top)
            return
        limits = [each for c in self.curves for each in (c.low, c.high) if each is not None]
        sizes = np.abs(np.concatenate([values, *limits]))
        sizes = sizes[np.isfinite(sizes)]
        usual = 1.5 * np.quantile(sizes, 0.9) if len(sizes) else 0
        reach = max(usual, 1.05 * np.nanmax(np.abs(values), initial=0)) or 0.1
        panel.set_ylim(-reach, reach)

"""Are the probabilities right?"""

from typing import Any

from ..analysis import Curve, reliability_curves
from ._base import Panels
from ._canvas import FROM_0_TO_1, Style, ink
from ._curves import CurvesDisplay

# The histogram stands below the curves, in the units of their axis.
_FLOOR, _HISTOGRAM_HEIGHT = -0.22, 0.17


class ReliabilityDisplay(CurvesDisplay):
    """How often the event happens at each predicted probability, over their histogram.

    The curve is an isotonic fit, so there are no bins to choose. Below the diagonal the
    probabilities are too high. With many classes it is that of the most probable one. Build one
    with :meth:`from_evaluation`, :meth:`from_estimator`, or :meth:`from_predictions` of
    probabilities.

    Parameters
    ----------
    curves : list of Curve
        Each has ``model``, ``part`` (its subgroup or class), ``x``, ``y``, and the band's limits
        ``low`` and ``high``. Its ``histogram`` holds the edges and shares of some bins.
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
        The diagonal of perfect calibration, if drawn.

    See Also
    --------
    calibration : The same question, in numbers.

    References
    ----------
    Dimitriadis, Gneiting and Jordan (2021). Stable reliability diagrams for probabilistic
    classifiers. PNAS 118.

    Examples
    --------
    >>> from sklearn_evalkit import ReliabilityDisplay
    >>> disp = ReliabilityDisplay.from_predictions([1] * 6 + [0] * 4, [0.3] * 10)
    >>> disp.line_.get_xydata().round(2).tolist()
    [[0.3, 0.6]]
    """

    _curves_of = staticmethod(reliability_curves)
    _legend_corner = "upper left"

    def _axis_labels(self) -> tuple[str, str]:
        if self.pos_label is None:
            return "Probability of the predicted class", "Share that is right"
        return "Predicted probability", "Observed share"

    def _draw_references(self, panel: Any, curves: list[Curve], style: Style | None) -> None:
        look = {"color": "0.5", "label": "Perfect calibration"}
        self._draw_chance(panel.plot, *[FROM_0_TO_1] * 2, style=style, **look)

    def _frame(self, panel: Any, drawn: list[tuple[Curve, Any]], grid: Panels) -> None:
        histograms = [(c.histogram, line) for c, line in drawn if c.histogram is not None]
        tallest = max((shares.max() for (_, shares), _ in histograms), default=1)
        for (edges, shares), line in histograms:
            heights = _FLOOR + _HISTOGRAM_HEIGHT * shares / tallest
            look = {"color": line.get_color(), "linestyle": line.get_linestyle(), "linewidth": 1}
            if len(histograms) == 1:
                look |= {"fill": True, "alpha": 0.4}
            panel.stairs(heights, edges, baseline=_FLOOR, **look)
        ticks = [0, 0.2, 0.4, 0.6, 0.8, 1] if grid.total == 1 else [0, 0.5, 1]
        panel.axhline(-0.03, color=ink(0.35), linewidth=0.6)
        panel.set(xlim=(-0.02, 1.02), ylim=(_FLOOR, 1.02), xticks=ticks, yticks=ticks)
        panel.set_yticks([_FLOOR + _HISTOGRAM_HEIGHT / 2], ["Rows"], minor=True, size="x-small")
        panel.tick_params(axis="y", which="minor", length=0)

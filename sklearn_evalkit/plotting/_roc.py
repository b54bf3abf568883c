"""Mean ROC curves."""

from typing import Any

import numpy as np

from ..analysis import Curve, roc_curves
from . import _canvas as canvas
from ._base import Panels
from ._canvas import Style
from ._curves import CurvesDisplay


class RocDisplay(CurvesDisplay):
    """Each model's mean ROC curve, with a pointwise band and its AUC.

    It is the splits' mean true positive rate at each false positive rate. With many classes there
    is a panel for each class against the rest, up to 120. Build one with :meth:`from_evaluation`,
    :meth:`from_estimator`, or :meth:`from_predictions` of scores.

    Parameters
    ----------
    curves : list of Curve
        Each has ``model``, ``part`` (its subgroup or class), ``x``, ``y``, and the band's limits
        ``low`` and ``high``. Its ``score`` is the AUC.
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
        The diagonal, if drawn.

    See Also
    --------
    CostCurve : The same rankings, in terms of cost.
    compare : Whether two AUCs differ, which overlapping bands do not tell.

    References
    ----------
    Fawcett (2006). An introduction to ROC analysis. Pattern Recognition Letters 27.

    Examples
    --------
    >>> from sklearn_evalkit import RocDisplay
    >>> RocDisplay.from_predictions([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).curves[0].score
    0.75
    """

    _response = "decision_function"
    _curves_of = staticmethod(roc_curves)
    _legend_corner = "lower right"

    def _axis_labels(self) -> tuple[str, str]:
        return "False positive rate", "True positive rate"

    def _title(self, part: str) -> str:
        return f"Class {part}" if self.pos_label is None else part

    def _note(self, model: str) -> str:
        own = [curve.score for curve in self.curves if curve.model == model]
        scores = [score for score in own if score is not None]
        if not scores:
            return ""
        return f"{'AUC' if len(own) == 1 else 'mean AUC'} {np.mean(scores):.3f}"

    def _draw_references(self, panel: Any, curves: list[Curve], style: Style | None) -> None:
        self._draw_chance(panel.plot, *[canvas.FROM_0_TO_1] * 2, style=style, color="0.5")

    def _frame(self, panel: Any, drawn: list[tuple[Curve, Any]], grid: Panels) -> None:
        panel.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        for curve, line in drawn:  # the hits that come before any false alarm
            panel.plot([0, 0], [0, curve.y[0]], color=line.get_color(), lw=line.get_linewidth())
        if grid.total == 1:
            return
        panel.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        if len(drawn) <= canvas.MOST_BANDS:
            labels = ["no AUC" if c.score is None else f"AUC {c.score:.3f}" for c, _ in drawn]
            look = {"fontsize": "x-small", "frameon": False, "borderaxespad": 0.1}
            panel.legend([line for _, line in drawn], labels, loc="lower right", **look)

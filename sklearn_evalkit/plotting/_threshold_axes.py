"""The parts of a figure of metrics against the threshold, or of precision against recall."""

from typing import Any

import numpy as np

from .._validation import Array
from . import _canvas as canvas
from ._canvas import Style

#: Those with no colour take their model's, and the cost that of the text.
METRIC_STYLES: dict[str, Style] = {
    "Precision": {"linestyle": "--", "linewidth": 1.2},
    "Recall": {"linestyle": "-.", "linewidth": 1.2},
    "F1": {"linestyle": "-", "linewidth": 2},
    "Cost (right axis)": {"linestyle": ":"},
    "Share flagged": {"color": "0.65", "linestyle": "-", "linewidth": 1},
}


def cost_axis(panel: Any, costs: list[Array]) -> Any:
    """A second y axis, on one scale for all the panels."""
    twin = panel.inset_axes([0, 0, 1, 1], sharex=panel, frame_on=False)
    twin.xaxis.set_visible(False)
    twin.yaxis.tick_right()
    least, most = min(map(np.min, costs)), max(map(np.max, costs))
    twin.set_ylim(min(0, 1.05 * least), 1.02 * max(most, 0) or 1)
    return twin


def mark_least_cost(twin: Any, threshold: float, cost: float) -> tuple[Any, str]:
    """The ring, and what it marks in words."""
    ring = {"marker": "o", "markersize": 8, "markerfacecolor": canvas.ink(0), "color": canvas.ink()}
    (mark,) = twin.plot(threshold, cost, ls="none", label="Least cost", clip_on=False, **ring)
    if np.isinf(threshold):
        mark.set_data([], [])
        return mark, f"Least cost {cost:.3g}: flag no row"
    twin.axvline(threshold, color="0.6", linewidth=0.8, zorder=1)
    return mark, f"Least cost {cost:.3g} at {threshold:.3g}"


def mark_chosen(panels: list[Any], names: list[Any], chosen: Any) -> list[Any]:
    """A line at each model's threshold, if it has one. Returns the legend's entry."""
    by_model = dict.fromkeys(names, chosen) if np.isscalar(chosen) else chosen
    if not isinstance(by_model, dict):
        by_model = {row.model: row.threshold for row in chosen}
    if by_model.keys().isdisjoint(names):
        raise ValueError(f"chosen is of the models {list(by_model)}, and this display of {names}.")
    return [
        panel.axvline(by_model[name], color=canvas.ink(), linewidth=1.2, label="Chosen threshold")
        for panel, name in zip(panels, names, strict=False)
        if by_model.get(name) is not None
    ][:1]


def draw_precision_recall(
    ax: Any, curve: Array, point: float | None, name: str | None, look: Style, chosen: Style | None
) -> Any:
    """One model's curve, with its break-even point."""
    note = "" if point is None else f"break-even {point:.3f}"
    label = canvas.legend_label("Classifier" if name is None else name, note)
    # Straight lines between PR points would show precisions that no threshold gives.
    style = {**look, "label": label, "drawstyle": "steps-pre"}
    if "markevery" in look:  # along steps, matplotlib can space markers only by count
        start, spacing = (round(share * len(curve[0])) for share in look["markevery"])
        style["markevery"] = slice(start, None, max(spacing, 1))
    (line,) = ax.plot(*curve, **canvas.restyled(style, chosen))
    if point is not None:
        mark = {"marker": look.get("marker", "o"), "markersize": 9, "markeredgecolor": canvas.ink()}
        ax.plot(point, point, color=line.get_color(), zorder=3, **mark)
    return line

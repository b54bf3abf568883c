"""Axes, styles and text that all displays share."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

Style: TypeAlias = Mapping[str, Any]
Styles: TypeAlias = Style | Sequence[Style] | None
Names: TypeAlias = str | Sequence[str] | None

CHANCE_STYLE = {"color": "black", "linestyle": "--", "linewidth": 1, "label": "Chance level"}

# Dashes and markers keep the models apart in greyscale.
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_MARKERS = "osD^vPX*h<>p"


def require_matplotlib() -> Any:
    try:
        import matplotlib.pyplot as plt
    except ImportError as error:
        raise ImportError(
            "Drawing needs matplotlib. Install the 'plot' extra, sklearn-evalkit[plot], or run: "
            "pip install matplotlib"
        ) from error
    return plt


def axes_for(ax: Any, size: tuple[float, float] | None = None) -> Any:
    plt = require_matplotlib()
    return plt.subplots(figsize=size, layout="constrained")[1] if ax is None else ax


def literal(text: Any, width: int | None = None) -> str:
    """A user's text as matplotlib must be given it, wrapped to ``width`` characters.

    Dollar signs would start mathematics, and a legend skips a label that starts with ``_``.
    """
    shown = str(text) if width is None else textwrap.fill(str(text), width)
    return "\u200b" * shown.startswith("_") + shown.replace("$", r"\$")


def translucent(color: Any, alpha: float) -> tuple[float, ...]:
    from matplotlib.colors import to_rgba

    return to_rgba(color, alpha)


def series_style(position: int, total: int) -> dict[str, Any]:
    """The style of one among several curves. A lone curve follows the axes' colour cycle."""
    if total == 1:
        return {}
    return {
        "color": f"C{position % 10}",
        "linestyle": _DASHES[position % len(_DASHES)],
        "marker": _MARKERS[position % len(_MARKERS)],
        "markersize": 5,
        "markevery": (0.15 * position / total, 0.15),
    }


def restyled(default: Style, chosen: Style | None) -> dict[str, Any]:
    """The user's style over ours, whichever of matplotlib's aliases it uses."""
    from matplotlib.cbook import normalize_kwargs
    from matplotlib.lines import Line2D

    return {**default, **normalize_kwargs(dict(chosen or {}), Line2D)}


def one_each(value: Any, total: int, argument: str) -> list[Any]:
    """A value for each curve, from one for all or a list."""
    if not isinstance(value, list | tuple):
        return [value] * total
    if len(value) != total:
        raise ValueError(
            f"{argument} has {len(value)} entries for {total} curves. Pass one, or {total}."
        )
    return list(value)


def as_curves(value: Any) -> list[Any]:
    """Displays hold one curve as an array and several as a list of them, as scikit-learn's do."""
    return value if isinstance(value, list) and hasattr(value[0], "__len__") else [value]


def unless_single(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values


def positive_note(pos_label: Any) -> str:
    return "" if pos_label is None else f" (Positive label: {literal(pos_label)})"


def finish(ax: Any, despine: bool, *, legend_beside: bool = False) -> None:
    if despine:
        ax.spines[["top", "right"]].set_visible(False)
    if ax.get_legend_handles_labels()[0]:
        place = {"loc": "upper left", "bbox_to_anchor": (1.01, 1)} if legend_beside else {}
        ax.legend(fontsize="small", handlelength=3, **place)

"""Styles and text that all displays share."""

import copy
import textwrap
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeAlias
from unicodedata import east_asian_width

import numpy as np

from ..analysis import latex_text

Style: TypeAlias = Mapping[str, Any]
Styles: TypeAlias = Style | Sequence[Style] | None
Names: TypeAlias = str | Sequence[str] | None

CHANCE_STYLE = {"linestyle": "--", "linewidth": 1, "label": "Chance level"}
#: More bands than this would hide each other, so they are drawn only on request.
MOST_BANDS = 3

_CYCLE, _MORE_COLORS = tuple(f"C{number}" for number in range(10)), ("#5254b3", "#0b8a6b")
# Dashes and markers keep the models apart in greyscale.
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_MARKERS = "osD^vPX*h<>p"
_MARKER_SPACING = 0.2
_LEGEND_WIDTH = 34
_PAD = "\0"
#: Enough points for a straight line to bend as it should on a log axis.
FROM_0_TO_1 = np.append(0, np.geomspace(1e-3, 1, 100))


class Look(NamedTuple):
    """What a report puts in the place of matplotlib's settings, which belong to the user."""

    ink: str
    paper: str
    palette: tuple[str, ...]
    #: From a width and a height in inches.
    new_axes: Callable[[float, float], Any]


own_look: ContextVar[Look | None] = ContextVar("own_look", default=None)


def require_matplotlib() -> Any:
    try:
        import matplotlib
    except ImportError as error:
        raise ImportError(
            "Drawing needs matplotlib. Install the 'plot' extra, sklearn-evalkit[plot], or run: "
            "pip install matplotlib"
        ) from error
    return matplotlib


def new_axes(width: float, height: float) -> Any:
    if look := own_look.get():
        return look.new_axes(width, height)
    require_matplotlib()
    from matplotlib.pyplot import subplots

    return subplots(figsize=(width, height), layout="constrained")[1]


def ink(strength: float = 1.0) -> str:
    """From the style's background at 0 to its text colour at 1, so a dark style works too."""
    from matplotlib import colors, rcParams

    given = own_look.get() or (rcParams["text.color"], rcParams["axes.facecolor"])
    full, paper = (np.array(colors.to_rgba(color)) for color in given[:2])
    paper = paper if paper[3] else 1 - full.round()  # a transparent one has no colour
    return colors.to_hex(tuple(paper + strength * (full - paper))[:3])


def faded(color: Any, alpha: float) -> Any:
    """matplotlib 3.8 takes no pair of "C0" and an alpha."""
    from matplotlib.colors import to_rgba

    return to_rgba(color, alpha)


def width_of(text: str) -> int:
    """In Latin characters, of which a Chinese one takes two."""
    return len(_padded(text))


def _padded(text: str) -> str:
    return "".join(each + _PAD * (east_asian_width(each) in "WF") for each in text)


def _wrapped(text: str, width: int) -> str:
    lines = (line.replace(_PAD, "") for line in textwrap.wrap(_padded(text), width))
    return "\n".join(filter(None, lines))


def literal(text: Any, width: int | None = None) -> str:
    """Text as matplotlib must be given it to draw it unchanged, wrapped to ``width`` characters."""
    settings = require_matplotlib().rcParams
    shown = str(text) if width is None else _wrapped(str(text), width)
    if settings["text.usetex"]:
        return shown if own_look.get() else "\n".join(map(latex_text, shown.splitlines()))
    if shown.startswith("_"):
        shown = "\N{ZERO WIDTH SPACE}" + shown  # or a legend would skip it
    return shown.replace("$", r"\$") if settings["text.parse_math"] else shown


def tune_ticks(axis: Any, **options: Any) -> None:
    """Unless the user's axis places its ticks in a way of its own, as a log axis does."""
    from matplotlib.ticker import AutoLocator

    if type(locator := axis.get_major_locator()) is AutoLocator:
        locator.set_params(**options)


def shorten_numbers(axis: Any, largest: float) -> None:
    """As in 250k, since long numbers along an axis run into each other."""
    from matplotlib.ticker import EngFormatter, ScalarFormatter

    if largest >= 1e4 and type(axis.get_major_formatter()) is ScalarFormatter:
        axis.set_major_formatter(EngFormatter(sep="", usetex=False, useMathText=False))


def name_ticks(axis: Any, places: Any, names: Sequence[str], **look: Any) -> None:
    """Shared axes have one set of ticks, which would put these names on a neighbour's rows."""
    axis.major = copy.copy(axis.major)
    axis.set_tick_params(label1On=True)
    axis.set_ticks(places, names, **look)


def model_style(position: int) -> dict[str, Any]:
    """The look of the model at this position in ``Evaluation.names``, in every display."""
    marker = _MARKERS[position % len(_MARKERS)]
    colors = (look.palette if (look := own_look.get()) else _CYCLE) + _MORE_COLORS
    return {
        "color": colors[position % len(colors)],
        "linestyle": _DASHES[position % len(_DASHES)],
        "marker": marker,
        "markersize": {"*": 8, "D": 4.5, "P": 6, "X": 6}.get(marker, 5),
    }


def curve_style(position: int, total: int) -> dict[str, Any]:
    """A lone curve follows the axes' colour cycle, so that displays can be laid over each other."""
    if total == 1:
        return {}
    first_marker = _MARKER_SPACING * (position + 0.5) / total
    return model_style(position) | {"markevery": (first_marker, _MARKER_SPACING)}


def places(shown: Sequence[Any], models: Sequence[str] | None) -> tuple[list[int], int]:
    """Where the models ``shown`` stand among all ``models``, and how many those are."""
    if models is None or not set(shown) <= set(models):
        return list(range(len(shown))), len(shown)
    return [models.index(name) for name in shown], len(models)


def restyled(default: Style, chosen: Style | None) -> dict[str, Any]:
    """The user's style over ours, whichever of matplotlib's aliases it uses."""
    from matplotlib.cbook import normalize_kwargs
    from matplotlib.lines import Line2D

    return {**default, **normalize_kwargs(dict(chosen or {}), Line2D)}


def key_line(label: str, style: Style) -> Any:
    """A legend's entry for a line that is drawn in several colours or panels."""
    from matplotlib.lines import Line2D

    look: Style = {**style, "label": label, "markevery": None}
    return Line2D([], [], **look)


def one_each(value: Any, total: int, argument: str) -> list[Any]:
    """A value for each curve, from one for all or a list."""
    if not isinstance(value, list | tuple):
        return [value] * total
    if len(value) != total:
        raise ValueError(
            f"{argument} has {len(value)} entries for {total} curves. Pass one, or {total}."
        )
    return list(value)


def renamed(models: Sequence[str], name: Names) -> dict[str, str]:
    """What to call each model: by its own name, unless ``name`` gives another."""
    names = one_each(name, len(models), "name")
    return {model: model if new is None else new for model, new in zip(models, names, strict=True)}


def as_curves(value: Any) -> list[Any]:
    """Displays hold one curve as an array and several as a list of them, as scikit-learn's do."""
    is_several = isinstance(value, list) and (value[0] is None or hasattr(value[0], "__len__"))
    return list(value) if is_several else [value]


def unless_single(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values


def unless_absent(values: list[Any]) -> Any:
    """A part that only some curves may have: None if none has it."""
    return None if all(each is None for each in values) else unless_single(values)


def legend_label(name: Any, note: str = "") -> str:
    """Narrow enough for a legend of two columns."""
    if name is None:
        return literal(note)
    label = literal(name, _LEGEND_WIDTH)
    if not note:
        return label
    fits = width_of(label.rpartition("\n")[2]) + len(note) + 3 <= _LEGEND_WIDTH
    return label + (" " if fits else "\n") + literal(f"({note})")


def positive_note(pos_label: Any) -> str:
    return "" if pos_label is None else f" (Positive label: {pos_label})"

"""From a display to an image that is part of the page."""

import base64
import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from ..plotting import model_style
from ._page import Figure, Section
from ._subject import Subject

_INK = "#30343a"
_PALETTE = (
    *("#2b6a9f", "#d9822b", "#3d8f63", "#b23a48", "#8a6bb5"),
    *("#7d5a44", "#d378ae", "#6e757c", "#a3a02c", "#36a5b5"),
)
_SETTINGS = {
    # Larger than usual, since a phone shows a figure at two thirds of its size.
    "font.size": 12,
    # The browser sets the text, with fonts for scripts that matplotlib's lack. Verdana is as
    # wide as the font that the layout is made with.
    "svg.fonttype": "none",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "svg.hashsalt": "report",
    "figure.max_open_warning": 0,
    "text.color": _INK,
    "axes.labelcolor": _INK,
    "axes.edgecolor": "#8a8f96",
    "xtick.color": "#8a8f96",
    "ytick.color": "#8a8f96",
    "xtick.labelcolor": _INK,
    "ytick.labelcolor": _INK,
    "xtick.labelsize": "small",
    "ytick.labelsize": "small",
    "axes.labelsize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.edgecolor": "none",
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_DOTS_PER_INCH = 150


class Marker(NamedTuple):
    color: str
    #: The corners of a polygon around the origin, up to 50 away.
    points: str


@contextmanager
def _own_style() -> Iterator[None]:
    """Draw apart from the user's settings, and close whatever was opened."""
    import matplotlib.pyplot as plt
    from matplotlib.rcsetup import cycler

    settings: Any = {**_SETTINGS, "axes.prop_cycle": cycler(color=_PALETTE)}
    already_open = set(plt.get_fignums())
    with (
        plt.ioff(),
        plt.style.context("default"),
        plt.rc_context(settings),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        try:
            yield
        finally:
            for number in set(plt.get_fignums()) - already_open:
                plt.close(number)


def add_figure(section: Section, draw: Callable[[], Any], how_to_read: str, shows: str) -> Any:
    """``draw`` returns a display that it has plotted, and so does this."""
    with _own_style():
        display, text = draw(), io.StringIO()
        display.figure_.savefig(
            text,
            format="svg",
            dpi=_DOTS_PER_INCH,
            bbox_inches="tight",
            pad_inches=0.04,
            metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]),
        )
    svg = _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", text.getvalue())
    source = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    section.blocks.append(Figure(source, how_to_read, shows))
    return display


def drawing(
    section: Section, subject: Subject, display: Any, names: Sequence[str], **options: Any
) -> Callable[[], Any]:
    """Draws some of the models, each in the colour that it has among them all."""

    def draw() -> Any:
        drawn = section.ask(display.from_evaluation, subject.view(names), **options)
        if getattr(drawn, "models", subject.ev.names) != subject.ev.names:
            drawn.models = subject.ev.names
            drawn.plot(**options)
        return drawn

    return draw


def markers(names: Sequence[str]) -> dict[str, Marker]:
    """Each model's marker in the figures, for the tables."""
    from matplotlib.colors import to_hex
    from matplotlib.markers import MarkerStyle

    by_name = {}
    with _own_style():
        for position, name in enumerate(names):
            style = model_style(position)
            shape: Any = MarkerStyle(style["marker"])
            scale = 15 * style["markersize"]
            to_page = shape.get_transform().frozen().scale(scale, -scale)
            (corners,) = shape.get_path().to_polygons(to_page)
            points = " ".join(f"{x:.0f},{y:.0f}" for x, y in corners)
            by_name[name] = Marker(to_hex(style["color"]), points)
    return by_name

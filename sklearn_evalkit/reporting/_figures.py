"""From a display to an image that is part of the page."""

import base64
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from ..plotting import model_style, own_look
from ._page import Figure, Section
from ._subject import Subject


class Marker(NamedTuple):
    color: str
    #: The corners of a polygon around the origin, up to 50 away.
    points: str


@contextmanager
def _own_style() -> Iterator[None]:
    from ._sheet import LOOK  # it needs matplotlib

    token = own_look.set(LOOK)
    try:
        yield
    finally:
        own_look.reset(token)


def add_figure(section: Section, draw: Callable[[], Any], how_to_read: str, shows: str) -> Any:
    """``draw`` returns a display that it has plotted, and so does this."""
    from ._sheet import as_svg

    with _own_style():
        display = draw()
    svg = as_svg(display.figure_)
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

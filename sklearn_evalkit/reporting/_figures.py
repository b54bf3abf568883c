"""From a display to an image that is part of the page."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..plotting import model_style
from ._page import Figure, Section
from ._subject import Subject


class Marker(NamedTuple):
    color: str
    #: The corners of a polygon around the origin, up to 50 away.
    points: str


def add_figure(section: Section, draw: Callable[[], Any], how_to_read: str, shows: str) -> Any:
    """``draw`` returns a display that it has plotted, and so does this."""
    from ._svg import in_own_look, source_of  # it needs matplotlib

    display = in_own_look(draw)
    section.blocks.append(Figure(source_of(display.figure_), how_to_read, shows))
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
    from matplotlib.markers import MarkerStyle

    from ._svg import in_own_look

    by_name = {}
    for position, name in enumerate(names):
        style = in_own_look(model_style, position)
        shape: Any = MarkerStyle(style["marker"])
        scale = 15 * style["markersize"]
        (corners,) = shape.get_path().to_polygons(
            shape.get_transform().frozen().scale(scale, -scale)
        )
        by_name[name] = Marker(style["color"], " ".join(f"{x:.0f},{y:.0f}" for x, y in corners))
    return by_name

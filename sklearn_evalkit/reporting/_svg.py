"""The figures of a report: plain ones, which need no pyplot and change no setting."""

import base64
import io
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib import cbook, rcParams
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import FigureCanvasSVG, RendererSVG
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from ..plotting import Look, own_look

_INK, _FRAME = "#30343a", "#8a8f96"
_PALETTE = (
    *("#2b6a9f", "#d9822b", "#3d8f63", "#b23a48", "#8a6bb5"),
    *("#7d5a44", "#d378ae", "#6e757c", "#a3a02c", "#36a5b5"),
)
#: Larger than usual, since a phone shows a figure at two thirds of its size.
_TYPE_SIZE = 12
_DOTS_PER_INCH = 180
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _plain(text: str) -> str:
    """Under some styles, matplotlib wraps an axis's numbers in TeX."""
    return cbook.strip_math(text) if text.startswith(r"$\mathdefault") else text


class _Renderer(RendererSVG):
    """The browser sets the text, with fonts for scripts that matplotlib's lack."""

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> Any:
        font = prop.copy()
        font.set_family("DejaVu Sans")
        has_glyph = get_font(findfont(font)).get_char_index
        measured = "".join(each if has_glyph(ord(each)) else "W" for each in _plain(s))
        return super().get_text_width_height_descent(measured, font, False)

    def draw_text(self, gc: Any, x: Any, y: Any, s: str, prop: Any, angle: Any, **_: Any) -> None:
        # Verdana is as wide as the font that the layout is made with.
        font = f"{prop.get_weight()} {prop.get_size():.3g}px 'DejaVu Sans', Verdana, sans-serif"
        style = f"font: {font}; fill: {to_hex(gc.get_rgb())}; white-space: pre"
        place = f"translate({x:.2f} {y:.2f}) rotate({-angle:g})"
        self.writer.element("text", _plain(s), style=style, transform=place)

    draw_tex = draw_text


class _Canvas(FigureCanvasSVG):
    def get_renderer(self, file: io.StringIO | None = None) -> Any:
        unsigned = dict.fromkeys(["Date", "Creator", "Format", "Type"])
        size, file = self.figure.bbox.size, file or io.StringIO()
        return _Renderer(*size, file, image_dpi=_DOTS_PER_INCH, metadata=unsigned)


def _new_axes(width: float, height: float) -> Any:
    """Type has the size of the user's settings, so the figure is scaled to it, and later back."""
    scale = rcParams["font.size"] / _TYPE_SIZE
    figure = Figure((width * scale, height * scale), dpi=72, frameon=False, layout="constrained")
    _Canvas(figure)
    return figure.add_subplot(prop_cycle=cycler(color=_PALETTE))


def in_own_look(draw: Callable[..., Any], *arguments: Any) -> Any:
    token = own_look.set(Look(_INK, "white", _PALETTE, _new_axes))
    try:
        return draw(*arguments)
    finally:
        own_look.reset(token)


def _restyle(figure: Any) -> None:
    """Whatever took its colour from the user's settings."""
    for text in figure.findobj(Text):
        text.set_color(_INK if text.get_color() == rcParams["text.color"] else text.get_color())
    for outer in figure.axes:
        outer.spines[["top", "right"]].set_visible(False)
        for label in (outer.xaxis.label, outer.yaxis.label):
            label.set(color=_INK, fontsize=0.92 * rcParams["font.size"])
        for ax in (outer, *outer.child_axes):
            ax.set_facecolor("white")
            ax.spines[:].set_color(_FRAME)
            ax.tick_params(which="both", color=_FRAME, labelcolor=_INK)
            for label in (*ax.get_xticklabels(), *ax.get_yticklabels()):
                label.set_fontsize(min(float(label.get_fontsize()), 0.83 * rcParams["font.size"]))
        if legend := outer.get_legend():
            legend.get_frame().set(facecolor="white", edgecolor="none")


def source_of(figure: Any) -> str:
    """A data URI of the figure as SVG, cut to what was drawn."""
    _restyle(figure)
    vector = figure.canvas.get_renderer(file := io.StringIO())
    width, height = figure.get_size_inches()
    figure.draw(MixedModeRenderer(figure, width, height, _DOTS_PER_INCH, vector))
    vector.finalize()
    # Older matplotlib leaves out the ends of a label that is wider than its axes.
    labels = [ax.xaxis.label.get_window_extent() for ax in figure.axes if ax.get_xlabel()]
    drawn = Bbox.union([figure.get_tightbbox().transformed(figure.dpi_scale_trans), *labels])
    left, bottom, width, height = drawn.padded(3).bounds
    box = f"{left:.1f} {figure.bbox.height - bottom - height:.1f} {width:.1f} {height:.1f}"
    width, height = np.array([width, height]) * _TYPE_SIZE / rcParams["font.size"]
    frame = (
        f'width="{width:.0f}pt" height="{height:.0f}pt" viewBox="{box}" style="background: white"'
    )
    svg = re.sub(r'width="[^>]*?viewBox="[^"]*"', frame, file.getvalue(), count=1)
    # matplotlib salts its ids at random, and the same record should give the same page.
    for number, name in enumerate(re.findall(r'<(?!g )\w+ [^>]*?\bid="(\w{11,})"', svg)):
        svg = svg.replace(name, f"part{number}")
    svg = _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", svg)
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()

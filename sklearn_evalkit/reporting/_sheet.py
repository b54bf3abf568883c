"""The figures of a report: plain ones, which need no pyplot and change no setting."""

import io
import re
from typing import Any

from matplotlib import cbook, rcParams
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import FigureCanvasSVG, RendererSVG
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.text import Text

from ..plotting import Look

_INK, _FRAME = "#30343a", "#8a8f96"
_PALETTE = (
    *("#2b6a9f", "#d9822b", "#3d8f63", "#b23a48", "#8a6bb5"),
    *("#7d5a44", "#d378ae", "#6e757c", "#a3a02c", "#36a5b5"),
)
#: Larger than usual, since a phone shows a figure at two thirds of its size.
_TYPE_SIZE = 12
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _plain(text: str) -> str:
    """Under some styles, matplotlib wraps an axis's numbers in TeX."""
    return cbook.strip_math(text) if text.startswith(r"$\mathdefault") else text


class _Renderer(RendererSVG):
    """The browser sets the text, with fonts for scripts that matplotlib's lack."""

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> Any:
        font = FontProperties(["DejaVu Sans"], "normal", weight=prop.get_weight(), stretch="normal")
        font.set_size(prop.get_size())
        has_glyph = get_font(findfont(font)).get_char_index
        measured = "".join(each if has_glyph(ord(each)) else "W" for each in _plain(s))
        return super().get_text_width_height_descent(measured, font, False)

    def draw_text(self, gc: Any, x: Any, y: Any, s: str, prop: Any, angle: Any, **_: Any) -> None:  # type: ignore[override]
        # Verdana is as wide as the font that the layout is made with.
        font = f"{prop.get_weight()} {prop.get_size():.3g}px 'DejaVu Sans', Verdana, sans-serif"
        style = f"font: {font}; fill: {to_hex(gc.get_rgb())}; white-space: pre"
        place = f"translate({x:.2f} {y:.2f}) rotate({-angle:g})"
        self.writer.element("text", _plain(s), style=style, transform=place)

    draw_tex = draw_text  # type: ignore[assignment]


class _Canvas(FigureCanvasSVG):
    def print_svg(self, filename: Any, *, bbox_inches_restore: Any = None, **_: Any) -> None:  # type: ignore[override]
        dpi, self.figure.dpi = self.figure.dpi, 72
        width, height = self.figure.get_size_inches()
        unsigned = dict.fromkeys(["Date", "Creator", "Format", "Type"])
        vector = _Renderer(72 * width, 72 * height, filename, image_dpi=dpi, metadata=unsigned)
        self.figure.draw(
            MixedModeRenderer(self.figure, width, height, dpi, vector, None, bbox_inches_restore)
        )
        vector.finalize()

    def get_renderer(self) -> _Renderer:
        return _Renderer(*self.figure.bbox.size, io.StringIO())


def _new_axes(width: float, height: float) -> Any:
    """Type has the size of the user's settings, so the figure is scaled to it, and later back."""
    scale = rcParams["font.size"] / _TYPE_SIZE
    figure = Figure((width * scale, height * scale), dpi=72, layout="constrained")
    _Canvas(figure)
    ax = figure.add_subplot()
    ax.set_prop_cycle(color=_PALETTE)
    return ax


LOOK = Look(_INK, "white", _PALETTE, _new_axes)


def as_svg(figure: Figure) -> str:
    size = rcParams["font.size"]
    for text in figure.findobj(Text):
        if text.get_color() == rcParams["text.color"]:
            text.set_color(_INK)
    for ax in figure.axes:
        ax.spines[["top", "right"]].set_visible(False)
        ax.xaxis.label.set(color=_INK, fontsize=0.92 * size)
        ax.yaxis.label.set(color=_INK, fontsize=0.92 * size)
    for ax in [inset for each in figure.axes for inset in (each, *each.child_axes)]:
        ax.set_facecolor("white")
        ax.spines[:].set_color(_FRAME)
        ax.tick_params(which="both", color=_FRAME, labelcolor=_INK)
        if legend := ax.get_legend():
            legend.get_frame().set(facecolor="white", edgecolor="none")
    file = io.StringIO()
    margins = {"bbox_inches": "tight", "pad_inches": 0.04, "facecolor": "white"}
    figure.savefig(file, format="svg", dpi=150 * _TYPE_SIZE / size, **margins)
    svg = _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", file.getvalue())
    svg = re.sub(
        r'([\d.]+)pt"', lambda pt: f'{float(pt[1]) * _TYPE_SIZE / size:.1f}pt"', svg, count=2
    )
    # matplotlib salts its ids at random, and the same record should give the same page.
    ids = re.findall(r'<(?:path|clipPath|pattern|image)\b[^>]*? id="(\w+)"', svg)
    for number, name in enumerate(ids):
        svg = svg.replace(name, f"part{number}")
    return svg

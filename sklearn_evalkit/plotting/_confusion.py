"""Which classes are taken for which."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..analysis import Confusion, confusions
from ..evaluation import Evaluation, record_of
from ..metrics import NO_CLASS
from . import _canvas as canvas
from ._base import WIDTH, Display, Panels
from ._canvas import Names, Style, literal, unless_single, width_of
from ._test_set import FromTestSet

# Of classes, across the figure's whole width.
_MOST_WITH_NUMBERS = 12
_MOST_WITH_COUNTS = 6
_MOST_TICKS = 50
_LABEL_WIDTH = 18
_LONGEST_LABEL = _LABEL_WIDTH + len("...")


@dataclass(kw_only=True, eq=False, repr=False)
class ConfusionDisplay(FromTestSet, Display):
    """The share of each true class that goes to each predicted one, with a panel for each model.

    A row that several splits or runs predict counts once, shared among its predictions. So the
    counts in brackets add up to the tested rows, or to their weight. With too many classes for a
    number in each cell, the worst confusions are named above. Long names that would look alike
    if shortened are numbered, and the x axis shows only the numbers. Build one with
    :meth:`from_evaluation`, :meth:`from_estimator`, or :meth:`from_predictions` of labels.

    Parameters
    ----------
    confusions : list of Confusion
        Each has ``model``, and ``counts`` and ``shares`` by true (row) and predicted class.
    classes : sequence
        The labels, in the order of those rows and columns.

    Attributes
    ----------
    ax_, figure_ : matplotlib Axes and Figure
        Where it was drawn. Several panels lie inside ``ax_``.
    axes_ : list of Axes
        The panels.
    im_ : AxesImage or list of AxesImage
        The matrices.
    chance_level_ : None
        This display has none.

    See Also
    --------
    summarize_classes : Each class's precision and recall, with intervals.

    Examples
    --------
    >>> from sklearn_evalkit import ConfusionDisplay
    >>> disp = ConfusionDisplay.from_predictions(list("aabb"), list("abbb"))
    >>> disp.confusions[0].shares.tolist()
    [[0.5, 0.5], [0.0, 1.0]]
    """

    _response = "predict"

    confusions: Sequence[Confusion]
    classes: Sequence[Any]

    def plot(
        self,
        ax: Any = None,
        *,
        name: Names = None,
        im_kw: Style | None = None,
        include_values: bool | None = None,
        despine: bool = False,
    ) -> Self:
        """Draw the matrices.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        name : str or list of str, optional
            Shown in place of the models' names.
        despine : bool, default=False
            Whether to remove the top and right spines.
        im_kw : dict, optional
            Passed to matplotlib's ``imshow``, such as ``{"cmap": "Blues"}``.
        include_values : bool, optional
            Write the share in each cell, by default where there is room. Otherwise a colour bar
            is drawn, whose scale spreads out the small shares.

        Returns
        -------
        ConfusionDisplay
            This display.
        """
        canvas.require_matplotlib()
        from matplotlib.colors import PowerNorm

        names = canvas.renamed([each.model for each in self.confusions], name)
        k, total = self.confusions[0].counts.shape[1], len(self.confusions)
        on_x, on_y = _tick_labels(self.classes, k)
        x_length, y_length = max(map(width_of, on_x)), max(map(width_of, on_y))
        width = WIDTH + 0.07 * max(y_length - _LONGEST_LABEL, 0)  # so the matrix keeps its room
        fits_twice = total > 1 and 2 * k <= _MOST_WITH_NUMBERS
        grid = Panels(total, 2 if fits_twice else 1)
        across = k * grid.n_columns
        if include_values is None:
            include_values = across <= _MOST_WITH_NUMBERS
        is_upright = x_length * across > 48
        side = min((width - 0.9 - 0.07 * y_length) / grid.n_columns, 1.5 + 0.6 * k)
        height = side + (0.07 * x_length if is_upright else 0) + (0.5 if total > 1 else 0.9)
        room = max(grid.characters - 6 - min(y_length, _LONGEST_LABEL) // grid.n_columns, 14)
        titles = {model: literal(text, room) for model, text in names.items()}
        height += 0.2 * max(title.count("\n") for title in titles.values())
        look = {"cmap": "Greys", "interpolation": "nearest", **(im_kw or {})}
        if not {"vmin", "vmax", "norm"} & set(look):
            look["norm"] = PowerNorm(1 if include_values else 0.5, 0, 1)

        images, step = [], math.ceil(k / _MOST_TICKS)
        size = "small" if k <= 25 else "xx-small"
        panels = self._open_panels(ax, grid, height, width)
        for i, (panel, confusion) in enumerate(zip(panels, self.confusions, strict=True)):
            images.append(panel.imshow(confusion.shares, **look))
            if width > WIDTH:  # centred, it would leave the layout too little margin for the names
                panel.set_anchor("W")
            title = titles[confusion.model]
            if include_values:
                _write_values(images[-1], confusion, across)
            else:
                _add_colorbar(images[-1])
                # A number stands for its class only if every class has its tick.
                title += _worst_in_words(confusion, on_x if step == 1 else on_y)
            panel.set_title(title, fontsize="medium")
            ticks = range(0, k, step), [*map(literal, on_x[::step])]
            canvas.name_ticks(panel.xaxis, *ticks, size=size, rotation=90 * (is_upright or k > 25))
            true = range(0, len(self.classes), step)
            canvas.name_ticks(panel.yaxis, true, [literal(on_y[row]) for row in true], size=size)
            panel.tick_params(length=2, labelleft=grid.is_left(i))
            panel.set_xlabel("Predicted class" if grid.is_lowest(i) or not fits_twice else None)
            panel.set_ylabel("True class" if grid.is_left(i) else None)
        self.im_ = unless_single(images)
        return self._finish(despine, [])

    @classmethod
    def from_evaluation(cls, ev: Evaluation, *, ax: Any = None, **plot_options: Any) -> Self:
        """Draw each model's confusions from its stored predictions.

        Parameters
        ----------
        ev : Evaluation
            Of classifiers.
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        **plot_options
            Further arguments of :meth:`plot`.

        Returns
        -------
        ConfusionDisplay
            The display.
        """
        display = cls(confusions=confusions(ev), classes=record_of(ev).target.classes_in_order)
        return display.plot(ax, **plot_options)


def _tick_labels(classes: Sequence[Any], n_columns: int) -> tuple[list[str], list[str]]:
    """For x and y. Classes that no short labels tell apart are numbered, and named on y only."""
    texts = [" ".join(str(label).split()) for label in [*classes, NO_CLASS][:n_columns]]
    short = _short_labels(texts)
    if len(set(short)) == len(short):
        return short, short
    names, no_class = texts[: len(classes)], texts[len(classes) :]
    numbers = [str(number) for number in range(1, len(names) + 1)]
    numbered = [f"{i}: {_without_middle(name, 60)}" for i, name in enumerate(names, 1)]
    return numbers + no_class, numbered + no_class


def _short_labels(texts: list[str]) -> list[str]:
    """Long ones lose what all of them share, and then their middle."""
    long = [text for text in texts if width_of(text) > _LONGEST_LABEL]
    short = [*map(_without_middle, texts)]
    if len(set(short)) < len(short) and len(long) > 1:
        words = [text.split() for text in long]
        start = max(_n_shared(words) - 1, 0)  # one word stays, as in "category 3"
        stop = _n_shared([each[::-1] for each in words])
        cores = (" ".join(each[start : len(each) - stop]).strip(",;") for each in words)
        core_of = dict(zip(long, cores, strict=True))
        short = [_without_middle(core_of.get(text) or text) for text in texts]
    return short


def _n_shared(words: list[list[str]]) -> int:
    """How many words all of them start with."""
    return next((i for i, own in enumerate(zip(*words, strict=False)) if len(set(own)) > 1), 0)


def _without_middle(text: str, width: int = _LABEL_WIDTH) -> str:
    half = width * len(text) // max(width_of(text), 1) // 2
    return text if width_of(text) <= width + 3 else f"{text[:half]}...{text[-half:]}"


def _percent(share: float) -> str:
    """Only none and all are shown as 0% and 100%."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _write_values(image: Any, confusion: Confusion, across: int) -> None:
    for (true, predicted), share in np.ndenumerate(confusion.shares):
        if np.isnan(share) or (not share and across > _MOST_WITH_COUNTS):
            continue
        text, count = _percent(share), confusion.counts[true, predicted]
        if across <= _MOST_WITH_COUNTS:
            text += f"\n({count:,.0f})" if count >= 10 else f"\n({count:.2g})"
        is_dark = np.dot(image.to_rgba(share)[:3], [0.3, 0.6, 0.1]) < 0.5
        look = {"color": "1" if is_dark else "0", "ha": "center", "va": "center"}
        size = "medium" if across <= 4 else "small" if across <= 8 else "x-small"
        image.axes.text(predicted, true, literal(text), fontsize=size, **look)


def _add_colorbar(image: Any) -> None:
    shares = [0, 0.01, 0.1, 0.25, 0.5, 1]
    bar = image.figure.colorbar(image, cax=image.axes.inset_axes([1.02, 0, 0.025, 1]))
    bar.set_ticks(shares, labels=[literal(f"{share:.0%}") for share in shares], fontsize="small")


def _worst_in_words(confusion: Confusion, labels: list[str]) -> str:
    shares = confusion.shares
    mistakes = [
        f"{labels[true]} as {labels[predicted]} ({_percent(shares[true, predicted])})"
        for true, predicted in confusion.worst(3)
    ]
    if not mistakes:
        return ""
    return "\n" + literal(f"Most mistaken: {', '.join(mistakes)}", 44)

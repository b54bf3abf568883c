"""Demšar's critical-difference diagram."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

from ..analysis import RankTable, group_letter, rank_caption, rank_models
from . import _canvas as canvas
from ._base import WIDTH, Display
from ._canvas import Style, literal

_NAME_WIDTH = 20
_CAPTION_WIDTH = 80
# Heights are in inches, below the axis of ranks.
_BAR_SPACING = 0.14
_LINE = 0.17


@dataclass(kw_only=True, eq=False, repr=False)
class CriticalDifferenceDisplay(Display):
    """Average ranks, with a bar over each group of models that cannot be told apart.

    Build one with :meth:`from_results`. The caption names the test, and says so if it could not
    have told any two models apart. A group may skip a model. Then its bar is dotted where it passes
    that model, and bars and names carry the letters of :func:`rank_models`.

    Parameters
    ----------
    table : Table
        From :func:`rank_models`.
    name : str, optional
        The metric's name, for the axis.

    Attributes
    ----------
    ax_, figure_ : matplotlib Axes and Figure
        Where it was drawn.
    line_ : list of Line2D
        Each model's line, best first.
    bars_ : list of Line2D
        The groups.
    chance_level_ : Line2D or None
        The rank that equal models would have, if drawn.

    See Also
    --------
    rank_models : The ranks and groups as a table.

    References
    ----------
    Demšar (2006). Statistical comparisons of classifiers over multiple data sets. JMLR 7.

    Examples
    --------
    >>> from sklearn_evalkit import CriticalDifferenceDisplay
    >>> scores = [[3, 2, 1], [3, 1.5, 1.5], [3, 2, 1], [3, 2, 1]]
    >>> len(CriticalDifferenceDisplay.from_results(scores, method="nemenyi").bars_)
    2
    """

    table: RankTable
    name: str | None = None

    def plot(
        self,
        ax: Any = None,
        *,
        name: str | None = None,
        curve_kwargs: Style | None = None,
        plot_chance_level: bool = False,
        chance_level_kw: Style | None = None,
        despine: bool = True,
    ) -> Self:
        """Draw the diagram.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        name : str, optional
            The metric's name.
        curve_kwargs : dict, optional
            Passed to matplotlib's ``plot``.
        plot_chance_level : bool, default=False
            Whether to draw the rank that equal models would have.
        chance_level_kw : dict, optional
            The style of that line, such as ``{"color": "red"}``.
        despine : bool, default=True
            Show no frame but the axis of ranks.

        Returns
        -------
        CriticalDifferenceDisplay
            This display.
        """
        ranks = {row.model: row.average_rank for row in self.table}
        posthoc = self.table.posthoc
        groups = {
            group_letter(number): group
            for number, group in enumerate(posthoc.groups if posthoc else ())
            if len(group) > 1
        }
        skips = any(_passed(group, ranks) for group in groups.values())
        labels = [
            literal(f"{row.model} ({row.average_rank:.2f})", _NAME_WIDTH)
            + (f" [{' '.join(row.groups)}]" if skips else "")
            for row in self.table
        ]
        critical, k = posthoc.critical_difference if posthoc else None, len(ranks)
        top = _BAR_SPACING * (len(groups) + 1)
        left, right = labels[: math.ceil(k / 2)], labels[math.ceil(k / 2) :]
        (down_left, left_end), (down_right, right_end) = _stack(left, top), _stack(right[::-1], top)
        depth = max(left_end, right_end) + (0 if critical is None else 0.35)
        caption = self._caption(skips)
        ax = self._open(ax, 0.75 + depth + 0.15 * (caption.count("\n") + 1), max(WIDTH, 0.3 * k))

        edges = 1 - 0.05 * k, max(k, 1 + (critical or 0)) + 0.05 * k
        self._draw_models(labels, edges, down_left + down_right[::-1], curve_kwargs)
        self.bars_ = [
            self._draw_bar(group, ranks, _BAR_SPACING * number, letter if skips else "")
            for number, (letter, group) in enumerate(groups.items(), 1)
        ]
        if critical is not None:
            ax.plot(
                [1, 1 + critical], [depth - 0.07] * 2, color=canvas.ink(), marker="|", linewidth=1
            )
            ax.text(1, depth - 0.15, f"Critical difference: {critical:.2f}", fontsize="small")
        if plot_chance_level:
            self._draw_chance(ax.axvline, (k + 1) / 2, style=chance_level_kw)
        across = "subfigure fraction" if self._owns_figure else "axes fraction"
        look = {"ha": "center", "va": "top", "fontsize": "small", "textcoords": "offset points"}
        ax.annotate(caption, (0.5, 0), (0, -6), xycoords=(across, "axes fraction"), **look)

        metric = name or self.name or rank_caption(self.table).metric
        ax.set(xlim=edges, ylim=(depth, 0), yticks=[], xticks=range(1, k + 1, 1 + k // 13))
        by = "" if metric is None else f" by {metric}"
        ax.set_xlabel(literal(f"Average rank{by} (1 is best)", 60))
        ax.xaxis.tick_top()
        ax.xaxis.set_label_position("top")
        ax.spines[["left", "right", "bottom"]].set_visible(not despine)
        return self

    def _caption(self, skips: bool) -> str:
        words = rank_caption(self.table)
        caption = (
            f"A bar joins models that {words.test} cannot tell apart on "
            f"{len(self.table.data_sets)} data sets."
        )
        if not words.test:
            caption = ""
        if skips:
            caption += " Where dotted, it passes models outside its group: see the letters."
        return "\n".join(
            literal(each, _CAPTION_WIDTH) for each in (caption, words.why_powerless) if each
        )

    def _draw_models(
        self,
        labels: list[str],
        edges: tuple[float, float],
        depths: list[float],
        style: Style | None,
    ) -> None:
        """The better half is named on the left, and the rest on the right."""
        for position, (row, label) in enumerate(zip(self.table, labels, strict=True)):
            on_left = position < len(labels) / 2
            y = depths[position]
            edge, rank = edges[0 if on_left else 1], row.average_rank
            look = canvas.model_style(self.table.models.index(row.model))
            look |= {"linewidth": 1, "markevery": [2], "clip_on": False}
            self.line_ += self.ax_.plot(
                [rank, rank, edge], [0, y, y], **canvas.restyled(look, style)
            )
            self.ax_.annotate(
                label,
                (edge, y),
                (-7 if on_left else 7, 0),
                textcoords="offset points",
                ha="right" if on_left else "left",
                va="center",
                annotation_clip=False,
            )

    def _draw_bar(
        self, group: Sequence[str], ranks: Mapping[str, float], y: float, letter: str
    ) -> Any:
        outsiders, x = _passed(group, ranks), [ranks[group[0]]]
        for start, stop in pairwise(ranks[model] for model in group):
            if any(start <= rank <= stop for rank in outsiders):
                self.ax_.plot([start, stop], [y, y], color=canvas.ink(), linestyle=":", linewidth=1)
                x.append(math.nan)
            x.append(stop)
        if letter:
            place = {"textcoords": "offset points", "ha": "right", "va": "center"}
            box = {"facecolor": canvas.ink(0), "edgecolor": "none", "pad": 0}
            self.ax_.annotate(letter, (x[0], y), (-5, 0), fontsize="small", bbox=box, **place)
        return self.ax_.plot(x, [y] * len(x), color=canvas.ink(), lw=3, marker="o", markersize=5)[0]

    @classmethod
    def from_results(
        cls,
        results: Any,
        scoring: Any = None,
        *,
        method: str = "wilcoxon",
        alpha: float = 0.05,
        greater_is_better: bool = True,
        control: str | None = None,
        average: str = "auto",
        ax: Any = None,
        **plot_options: Any,
    ) -> Self:
        """Draw the result of :func:`rank_models`.

        Parameters
        ----------
        results : dict, DataFrame or array-like
            ``{data set: Evaluation}``, or a table of scores with a row a data set and a column a
            model.
        scoring : str or scorer, optional
            The metric. Needed for Evaluations.
        method : {"wilcoxon", "nemenyi", "bonferroni_dunn"}, default="wilcoxon"
            The test of each pair: Wilcoxon's signed ranks with Holm's adjustment, or one of mean
            ranks.
        alpha : float, default=0.05
            The accepted chance of any false difference.
        greater_is_better : bool, default=True
            Pass False for a table of errors.
        control : str, optional
            Test only this model against each other one. Choose it before you see the scores.
        average : {"auto", "splits", "rows"}, default="auto"
            Take the mean over the splits, or score all their predictions together. "auto" does the
            second where the test sets are unequal or small.
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        **plot_options
            Further arguments of :meth:`plot`.

        Returns
        -------
        CriticalDifferenceDisplay
            The display.
        """
        table = rank_models(
            results,
            scoring,
            method=method,
            alpha=alpha,
            greater_is_better=greater_is_better,
            control=control,
            average=average,
        )
        return cls(table=table, name=rank_caption(table).metric).plot(ax, **plot_options)


def _stack(labels: list[str], top: float) -> tuple[list[float], float]:
    """The middle of each label when they hang one below another, and where the last one ends."""
    middles = []
    for label in labels:
        height = 0.08 + _LINE * (label.count("\n") + 1)
        middles.append(top + height / 2)
        top += height
    return middles, top


def _passed(group: Sequence[str], ranks: Mapping[str, float]) -> list[float]:
    """The ranks of the models outside a group that lie within its span."""
    first, last = ranks[group[0]], ranks[group[-1]]
    return [rank for model, rank in ranks.items() if model not in group and first <= rank <= last]

"""Demšar's critical-difference diagram."""

import math
from typing import Any, Self

from ..analysis._rank import RankTable, rank_models
from . import _canvas as canvas
from ._canvas import Style, literal

_NAME_WIDTH = 30
_BAR_SPACING = 0.4


class CriticalDifferenceDisplay:
    """Average ranks, with a bar over each group of models that cannot be told apart.

    Build one with :meth:`from_results`. A bar has a dot on each of its members, since under
    Wilcoxon's test a group may skip a model.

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

    Examples
    --------
    >>> from sklearn_evalkit import CriticalDifferenceDisplay
    >>> scores = [[3, 2, 1], [3, 1.5, 1.5], [3, 2, 1], [3, 2, 1]]
    >>> len(CriticalDifferenceDisplay.from_results(scores, method="nemenyi").bars_)
    2
    """

    def __init__(self, *, table: RankTable, name: str | None = None) -> None:
        self.table = table
        self.name = name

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
        ax, name, curve_kwargs, plot_chance_level, chance_level_kw
            As in :meth:`CostCurve.plot`.
        despine : bool, default=True
            Show no frame but the axis of ranks.

        Returns
        -------
        CriticalDifferenceDisplay
            This display.
        """
        ranks = {row.model: row.average_rank for row in self.table}
        groups = [group for group in self.table.posthoc.groups if len(group) > 1]
        critical = self.table.posthoc.critical_difference
        labels = [f"{literal(model, _NAME_WIDTH)} ({rank:.2f})" for model, rank in ranks.items()]
        k, n_left = len(ranks), math.ceil(len(ranks) / 2)
        step = 0.2 + 0.6 * (max(label.count("\n") for label in labels) + 1)
        first_label = _BAR_SPACING * (len(groups) + 2)
        depth = first_label + step * (n_left - 0.5) + 1.2 * (critical is not None)
        widest = max(len(line) for label in labels for line in label.splitlines())
        self.ax_ = ax = canvas.axes_for(ax, (3.5 + 0.15 * k + 0.16 * widest, 0.8 + 0.3 * depth))
        self.figure_, self.line_, self.bars_, self.chance_level_ = ax.figure, [], [], None

        left, right = 1 - 0.03 * k, max(k, 1 + (critical or 0)) + 0.03 * k
        style = canvas.restyled({"color": "0.35", "linewidth": 1}, curve_kwargs)
        for position, (rank, label) in enumerate(zip(ranks.values(), labels, strict=True)):
            on_left = position < n_left
            y = first_label + step * (position if on_left else k - 1 - position)
            edge = left if on_left else right
            self.line_ += ax.plot([rank, rank, edge], [0, y, y], **style)
            side = {"xytext": (-4 if on_left else 4, 0), "ha": "right" if on_left else "left"}
            ax.annotate(
                label,
                (edge, y),
                textcoords="offset points",
                va="center",
                annotation_clip=False,
                **side,
            )
        for number, group in enumerate(groups, 1):
            points = [ranks[model] for model in group], [_BAR_SPACING * number] * len(group)
            self.bars_ += ax.plot(*points, color="black", linewidth=3, marker="o", markersize=5)
        if critical is not None:
            ax.plot([1, 1 + critical], [depth - 0.25] * 2, color="black", marker="|", linewidth=1)
            ax.text(1, depth - 0.5, f"Critical difference: {critical:.2f}", fontsize="small")
        if plot_chance_level:
            look = canvas.restyled(canvas.CHANCE_STYLE, chance_level_kw)
            self.chance_level_ = ax.axvline((k + 1) / 2, **look)

        metric = self.name if name is None else name
        ax.set(xlim=(left, right), ylim=(depth, 0), yticks=[], xticks=range(1, k + 1, 1 + k // 21))
        ax.set_xlabel(
            f"Average rank{'' if metric is None else ' by ' + literal(metric)} (1 is best)"
        )
        ax.xaxis.tick_top()
        ax.xaxis.set_label_position("top")
        ax.spines[["left", "right", "bottom"]].set_visible(not despine)
        return self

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
        ax: Any = None,
        **plot_options: Any,
    ) -> Self:
        """Draw the result of :func:`rank_models`.

        Parameters
        ----------
        results, scoring, method, alpha, greater_is_better, control
            As in :func:`rank_models`.
        ax, **plot_options
            As in :meth:`plot`.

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
        )
        name = scoring if isinstance(scoring, str) else None
        return cls(table=table, name=name).plot(ax, **plot_options)

"""Differences between models, with their intervals."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from ..analysis import compare
from ..evaluation import Evaluation
from ..metrics._kernels import Scoring
from . import _canvas as canvas
from ._canvas import Style, literal

_ONE_LINE = 56


class ComparisonDisplay:
    """Each pair's difference with its interval, against zero and the region of equivalence.

    Build one with :meth:`from_evaluation`, or from the table of :func:`compare_candidates`.

    Parameters
    ----------
    table : Table
        From :func:`compare` or :func:`compare_candidates`.
    name : str, optional
        The metric's name, for the axis.
    rope : float, optional
        Differences up to this size are shaded.

    Attributes
    ----------
    ax_, figure_ : matplotlib Axes and Figure
        Where it was drawn.
    line_ : list of Line2D
        The points: of pairs with a winner, and of pairs without.
    chance_level_ : Line2D or None
        The line at zero, if drawn.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.dummy import DummyClassifier
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from sklearn_evalkit import ComparisonDisplay, evaluate
    >>> models = {"bayes": GaussianNB(), "guess": DummyClassifier()}
    >>> ev = evaluate(models, *load_iris(return_X_y=True))
    >>> ComparisonDisplay.from_evaluation(ev, "accuracy", rope=0.01).table[0].winner
    'bayes'
    """

    def __init__(
        self, *, table: Sequence[Any], name: str | None = None, rope: float | None = None
    ) -> None:
        self.table = table
        self.name = name
        self.rope = rope

    def plot(
        self,
        ax: Any = None,
        *,
        name: str | None = None,
        curve_kwargs: Style | None = None,
        plot_chance_level: bool = True,
        chance_level_kw: Style | None = None,
        despine: bool = False,
    ) -> Self:
        """Draw the differences.

        Parameters
        ----------
        ax, name, curve_kwargs, plot_chance_level, chance_level_kw, despine
            As in :meth:`CostCurve.plot`. The chance level is a difference of zero.

        Returns
        -------
        ComparisonDisplay
            This display.
        """
        labels = [_pair_label(row.model_a, row.model_b) for row in self.table]
        widest = max(len(line) for label in labels for line in label.splitlines())
        heights = np.array([1 + 0.7 * label.count("\n") for label in labels])
        positions = heights.cumsum() - heights / 2
        self.ax_ = ax = canvas.axes_for(ax, (5 + 0.07 * widest, 1.6 + 0.22 * heights.sum()))
        self.figure_, self.line_, self.chance_level_ = ax.figure, [], None
        if self.rope is not None:
            ax.axvspan(-self.rope, self.rope, color="0.85", lw=0, label="Too small to matter")
        if plot_chance_level:
            style = canvas.restyled(canvas.CHANCE_STYLE | {"label": None}, chance_level_kw)
            self.chance_level_ = ax.axvline(0, **style)
        for decided, label in ((True, "Has a winner"), (False, "Cannot tell")):
            rows = {
                position: row
                for position, row in zip(positions, self.table, strict=True)
                if (row.winner is not None) == decided and row.difference is not None
            }
            style = {"marker": "o", "linestyle": "none", "color": "C0" if decided else "0.35"}
            style |= {"label": label if rows else "_"} | (
                {} if decided else {"markerfacecolor": "white"}
            )
            style = canvas.restyled(style, curve_kwargs)
            for position, row in rows.items():
                if row.low is not None:
                    ax.hlines(position, row.low, row.high, color=style["color"], linewidth=1.5)
            self.line_ += ax.plot([row.difference for row in rows.values()], list(rows), **style)
        ax.set_yticks(positions, labels, fontsize="small")
        ax.set_ylim(heights.sum(), 0)
        ax.grid(axis="y", color="0.93")
        ax.set_axisbelow(True)
        ax.tick_params(labeltop=len(labels) > 25)
        metric = literal(name or self.name or "score")
        ax.set_xlabel(f"Difference in {metric}\nRight of zero: the first model is better")
        if despine:
            ax.spines[["top", "right"]].set_visible(False)
        above = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "ncols": 3}
        ax.legend(
            fontsize="small", frameon=False, borderaxespad=0.3 + 2 * (len(labels) > 25), **above
        )
        return self

    @classmethod
    def from_evaluation(
        cls,
        ev: Evaluation,
        scoring: Any,
        *,
        alpha: float = 0.05,
        method: str = "auto",
        rope: float | None = None,
        baseline: str | None = None,
        ax: Any = None,
        **plot_options: Any,
    ) -> Self:
        """Draw the result of :func:`compare`.

        The intervals are not adjusted for the number of pairs and the verdicts are, so an
        interval can clear zero where the data still cannot tell.

        Parameters
        ----------
        ev, scoring, alpha, method, rope, baseline
            As in :func:`compare`.
        ax, **plot_options
            As in :meth:`plot`.

        Returns
        -------
        ComparisonDisplay
            The display.
        """
        table = compare(ev, scoring, alpha=alpha, method=method, rope=rope, baseline=baseline)
        return cls(table=table, name=Scoring.of(scoring).name, rope=rope).plot(ax, **plot_options)


def _pair_label(a: str, b: str) -> str:
    gap = " " if len(a) + len(b) < _ONE_LINE else "\n"
    return f"{literal(a, _ONE_LINE)}{gap}\N{MINUS SIGN} {literal(b, _ONE_LINE)}"

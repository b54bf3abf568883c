"""Differences between models, with their intervals."""

from collections.abc import Sequence
from typing import Any, Self

from ..analysis import compare
from ..evaluation import Evaluation, record_of
from ..metrics import name_of
from . import _canvas as canvas
from ._base import Display
from ._canvas import Style, literal
from ._rows import LABEL_WIDTH, Rows, check_row_count, draw_verdicts, subgroup_title


class ComparisonDisplay(Display):
    """Each pair's difference with its interval, against zero and the region of equivalence.

    Build one with :meth:`from_evaluation`, or from the table of :func:`compare_candidates`.

    Parameters
    ----------
    table : Table
        From :func:`compare`, with or without ``by``, or from :func:`compare_candidates`.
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

    See Also
    --------
    ScoreDisplay : Each model's own score.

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
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        name : str, optional
            The metric's name, for the axis.
        curve_kwargs : dict, optional
            Passed to matplotlib's ``plot``.
        plot_chance_level : bool, default=True
            Whether to draw a line at a difference of zero.
        chance_level_kw : dict, optional
            The style of that line, such as ``{"color": "red"}``.
        despine : bool, default=False
            Whether to remove the top and right spines.

        Returns
        -------
        ComparisonDisplay
            This display.
        """
        check_row_count(len(self.table))
        pairs = {(row.model_a, row.model_b) for row in self.table}
        is_one_pair = len(pairs) == 1 and hasattr(self.table[0], "subgroup")
        labels, headings, places = self._labels(is_one_pair)
        rows = Rows(labels)
        ax = self._open(ax, 1 + max(rows.inches, 0.5))
        if self.rope is not None:
            ax.axvspan(
                -self.rope, self.rope, color=canvas.ink(0.12), lw=0, label="Too small to matter"
            )
        if plot_chance_level:
            self._draw_chance(ax.axvline, 0, style=chance_level_kw, label=None)
        points = [
            (row.winner is not None, rows.position(place), row.difference, row.low, row.high)
            for place, row in zip(places, self.table, strict=True)
        ]
        self.line_ += draw_verdicts(ax, points, "Has a winner", curve_kwargs)
        rows.draw(ax, headings)
        what, first = f"Difference in {name or self.name or 'score'}", "the first model"
        if is_one_pair:
            first, second = pairs.pop()
            what += f": {first} \N{MINUS SIGN} {second}"
        ax.set_xlabel(f"{literal(what, 44)}\n{literal(f'Right of zero: {first} is better', 44)}")
        return self._finish(despine)

    def _labels(self, is_one_pair: bool) -> tuple[list[str], list[int], list[int]]:
        """The axis's labels, those of them that head a subgroup, and each table row's label."""
        titles = [subgroup_title(row) for row in self.table]
        if is_one_pair:
            return [literal(title, LABEL_WIDTH) for title in titles], [], [*range(len(titles))]
        labels: list[str] = []
        headings, places = [], [0] * len(titles)
        for title in dict.fromkeys(titles):
            if title is not None:
                headings.append(len(labels))
                labels.append(literal(title, LABEL_WIDTH))
            for position, row in enumerate(self.table):
                if titles[position] == title:
                    places[position] = len(labels)
                    labels.append(_pair_label(row.model_a, row.model_b))
        return labels, headings, places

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
        by: Any = None,
        average: str = "auto",
        ax: Any = None,
        **plot_options: Any,
    ) -> Self:
        """Draw the result of :func:`compare`.

        The intervals are not adjusted for the number of pairs and the verdicts are, so an
        interval can clear zero where the data still cannot tell.

        Parameters
        ----------
        ev : Evaluation
            The stored predictions.
        scoring : str, scorer, or a list or dict of them
            Scorer names, such as ``"roc_auc"``, or ``make_scorer`` objects.
        alpha : float, default=0.05
            The accepted chance of any false difference.
        method : str, default="auto"
            "auto" follows the design. :func:`compare` lists the classic tests that it may name.
        rope : float, optional
            The largest difference that does not matter. It is shaded.
        baseline : str, optional
            Compare each other model with this one only.
        by : str, array-like, DataFrame or dict, optional
            Each row's subgroup, or several such columns.
        average : {"auto", "splits", "rows"}, default="auto"
            Take the mean over the splits, or score all their predictions together. "auto" does the
            second where the test sets are unequal or small.
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        **plot_options
            Further arguments of :meth:`plot`.

        Returns
        -------
        ComparisonDisplay
            The display.
        """
        name = name_of(scoring)  # it refuses a list
        table = compare(
            ev,
            scoring,
            alpha=alpha,
            method=method,
            rope=rope,
            baseline=baseline,
            by=by,
            average=average,
        )
        if average == "splits":  # a ranking's name may then say that it is within groups
            name = record_of(ev, average, takes_items=True).metric(scoring).name
        return cls(table=table, name=name, rope=rope).plot(ax, **plot_options)


def _pair_label(a: str, b: str) -> str:
    gap = " " if len(a) + len(b) + 3 <= LABEL_WIDTH else "\n"
    return literal(a, LABEL_WIDTH) + gap + literal(f"\N{MINUS SIGN} {b}", LABEL_WIDTH)

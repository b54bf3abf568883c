"""Differences between models, with their intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from ..analysis import compare
from ..evaluation import Evaluation, record_of
from ..metrics import name_of
from ._canvas import ink, literal
from ._rows import LABEL_WIDTH, Rows, subgroup_title
from ._verdicts import VerdictsDisplay


@dataclass(kw_only=True, eq=False, repr=False)
class ComparisonDisplay(VerdictsDisplay):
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

    _decided = "Has a winner"

    rope: float | None = None

    @property
    def _is_one_pair(self) -> bool:
        """In several subgroups, which then name the rows."""
        pairs = {(row.model_a, row.model_b) for row in self.table}
        return len(pairs) == 1 and self.table[0].subgroup is not None

    def _rows_and_points(self) -> tuple[Rows, list[tuple[Any, ...]]]:
        rows, places = self._rows()
        return rows, [
            (row.winner is not None, rows.position(place), row.difference, row.low, row.high)
            for place, row in zip(places, self.table, strict=True)
        ]

    def _rows(self) -> tuple[Rows, Sequence[int]]:
        """The axis, where a subgroup heads its pairs, and each table row's place on it."""
        titles = [subgroup_title(row) for row in self.table]
        if self._is_one_pair:
            return Rows([literal(title, LABEL_WIDTH) for title in titles]), range(len(titles))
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
        return Rows(labels, headings=headings), places

    def _draw_background(self, ax: Any) -> None:
        if self.rope is not None:
            ax.axvspan(-self.rope, self.rope, color=ink(0.12), lw=0, label="Too small to matter")

    def _x_label(self, metric: str) -> str:
        what, first = f"Difference in {metric}", "the first model"
        if self._is_one_pair:
            first, second = self.table[0].model_a, self.table[0].model_b
            what += f": {first} \N{MINUS SIGN} {second}"
        return f"{literal(what, 44)}\n{literal(f'Right of zero: {first} is better', 44)}"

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

"""Each feature's importance, with its interval."""

from typing import Any, Self

from numpy.typing import ArrayLike

from ..analysis import feature_importance
from ..metrics import name_of
from ._canvas import Style, literal
from ._rows import LABEL_WIDTH, Rows
from ._verdicts import VerdictsDisplay


class ImportanceDisplay(VerdictsDisplay):
    """The score that is lost without each feature, and whether that is more than noise.

    Parameters
    ----------
    table : Table
        From :func:`feature_importance`, or a slice of it, such as ``table[:20]``.
    name : str, optional
        The metric's name, for the axis.

    Attributes
    ----------
    ax_, figure_ : matplotlib Axes and Figure
        Where it was drawn.
    line_ : list of Line2D
        The points: of features that matter, and of the others.
    chance_level_ : Line2D or None
        The line at zero, if drawn.

    See Also
    --------
    feature_importance : The table.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from sklearn_evalkit import ImportanceDisplay
    >>> X, y = load_iris(return_X_y=True)
    >>> len(ImportanceDisplay.from_estimator(GaussianNB(), X, y, "accuracy", cv=3).table)
    4
    """

    _decided = "Matters"

    def _rows_and_points(self) -> tuple[Rows, list[tuple[Any, ...]]]:
        rows = Rows([literal(str(row.feature), LABEL_WIDTH) for row in self.table])
        return rows, [
            (bool(row.matters), rows.position(place), row.importance, row.low, row.high)
            for place, row in enumerate(self.table)
        ]

    def _x_label(self, metric: str) -> str:
        return literal(f"Importance, in {metric}", 44)

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: ArrayLike,
        scoring: Any,
        *,
        ax: Any = None,
        name: str | None = None,
        curve_kwargs: Style | None = None,
        plot_chance_level: bool = True,
        chance_level_kw: Style | None = None,
        despine: bool = False,
        **options: Any,
    ) -> Self:
        """Measure the importances, and draw the greatest 30.

        Parameters
        ----------
        estimator : estimator
            A classifier or a regressor. Each fit uses a clone.
        X : array-like of shape (n_samples, ...)
            Anything that the estimator takes.
        y : array-like of shape (n_samples,)
            The target.
        scoring : str or scorer
            The metric, such as ``"roc_auc"``.
        **options
            Further arguments of :func:`feature_importance`, such as ``features`` and ``cv``.
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        name : str, optional
            The metric's name, for the axis.
        curve_kwargs : dict, optional
            Passed to matplotlib's ``plot``.
        plot_chance_level : bool, default=True
            Whether to draw a line at an importance of zero.
        chance_level_kw : dict, optional
            The style of that line, such as ``{"color": "red"}``.
        despine : bool, default=False
            Whether to remove the top and right spines.

        Returns
        -------
        ImportanceDisplay
            The display.
        """
        table = feature_importance(estimator, X, y, scoring, **options)
        return cls(table=table[:30], name=name_of(scoring)).plot(
            ax,
            name=name,
            curve_kwargs=curve_kwargs,
            plot_chance_level=plot_chance_level,
            chance_level_kw=chance_level_kw,
            despine=despine,
        )

"""Each model's score, with its interval."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from ..analysis import summarize
from ..evaluation import Evaluation, record_of
from ..metrics import several_scorings
from . import _canvas as canvas
from ._base import Display, Panels
from ._canvas import Names, Styles, literal, one_each
from ._rows import (
    LABEL_WIDTH,
    Rows,
    check_row_count,
    draw_estimates,
    frame_estimates,
    subgroup_title,
)
from ._test_set import FromTestSet


@dataclass(kw_only=True, eq=False, repr=False)
class ScoreDisplay(FromTestSet, Display):
    """Each model's estimate and interval, with a panel for each metric; by subgroup too.

    Build one with :meth:`from_evaluation`. :meth:`from_estimator` and :meth:`from_predictions`
    take ``scoring`` as a keyword, and the latter takes whatever that metric scores.
    A figure holds up to 1,500 estimates.

    Parameters
    ----------
    table : Table
        From :func:`summarize` or :func:`calibration`, with or without ``by``.
    models : list of str, optional
        All the models of the evaluation, so that each keeps its colour where some are not drawn.
    pos_label : label, optional
        The positive class, for the axis.

    Attributes
    ----------
    ax_, figure_ : matplotlib Axes and Figure
        Where it was drawn. Several panels lie inside ``ax_``.
    axes_ : list of Axes
        The panels.
    line_ : list of Line2D
        The points of each model, panel by panel.
    chance_level_ : None
        This display has none.

    See Also
    --------
    ComparisonDisplay : Whether models differ, which overlapping intervals do not tell.

    Examples
    --------
    >>> from sklearn_evalkit import ScoreDisplay
    >>> y, predicted, site = [0, 1, 1, 0], [0, 1, 0, 0], ["a", "a", "b", "b"]
    >>> disp = ScoreDisplay.from_predictions(y, predicted, scoring="accuracy", by=site)
    >>> [(row.subgroup, row.estimate) for row in disp.table]
    [('a', 1.0), ('b', 0.5)]
    """

    _needs_positive = False  # a metric that does will ask

    table: Sequence[Any]
    models: Sequence[str] | None = None
    pos_label: Any = None

    def plot(
        self,
        ax: Any = None,
        *,
        name: Names = None,
        curve_kwargs: Styles = None,
        despine: bool = False,
    ) -> Self:
        """Draw the scores.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        name : str or list of str, optional
            Shown in place of the models' names.
        curve_kwargs : dict or list of dict, optional
            Passed to matplotlib's ``plot``, for all the models or for each.
        despine : bool, default=False
            Whether to remove the top and right spines.

        Returns
        -------
        ScoreDisplay
            This display.
        """
        check_row_count(len(self.table))
        shown = list(dict.fromkeys(row.model for row in self.table))
        names, (places, _) = canvas.renamed(shown, name), canvas.places(shown, self.models)
        chosen = one_each(curve_kwargs, len(shown), "curve_kwargs")
        titles = list(dict.fromkeys(map(subgroup_title, self.table)))
        has_subgroups = titles != [None]
        if has_subgroups:
            rows = Rows([literal(title, LABEL_WIDTH) for title in titles], len(shown))
        else:
            rows = Rows([literal(names[model], LABEL_WIDTH) for model in shown])

        def position(row: Any) -> float:
            if has_subgroups:
                return rows.position(titles.index(subgroup_title(row)), shown.index(row.model))
            return rows.position(shown.index(row.model))

        metrics = list(dict.fromkeys(row.metric for row in self.table))
        panels = self._open_panels(ax, Panels(len(metrics), 1), 0.65 + max(rows.inches, 0.4))
        marks = []
        for panel, metric in zip(panels, metrics, strict=True):
            for model, place, style in zip(shown, places, chosen, strict=True):
                points = [
                    (position(row), row.estimate, row.low, row.high)
                    for row in self.table
                    if (row.model, row.metric) == (model, metric)
                ]
                look = {"linestyle": "none", "label": canvas.legend_label(names[model])}
                look = canvas.restyled(canvas.model_style(place) | look, style)
                self.line_.append(draw_estimates(panel, points, look))
            own = [row for row in self.table if row.metric == metric]
            marks += frame_estimates(panel, [(position(r), r.estimate, r.low, r.high) for r in own])
            rows.draw(panel)
            panel.set_xlabel(literal(metric + canvas.positive_note(self.pos_label), 48))
        return self._finish(despine, self.line_[: len(shown) * has_subgroups] + marks[:1])

    @classmethod
    def _read_as(cls, options: Mapping[str, Any]) -> tuple[str, bool]:
        if "scoring" not in options:
            raise TypeError("ScoreDisplay needs a metric. Pass scoring=..., such as 'accuracy'.")
        scorings = several_scorings(options["scoring"])
        shared = [
            m for m in scorings[0].parts.methods if all(m in s.parts.methods for s in scorings)
        ]
        if not shared:
            raise ValueError(
                "Some of these metrics score labels and some scores, and y_pred cannot be both. "
                "Use from_estimator, or pass both to Evaluation.from_test_set."
            )
        return shared[0], any(scoring.needs_classes for scoring in scorings)

    @classmethod
    def from_evaluation(
        cls,
        ev: Evaluation,
        scoring: Any,
        *,
        by: Any = None,
        confidence_level: float = 0.95,
        average: str = "auto",
        ax: Any = None,
        **plot_options: Any,
    ) -> Self:
        """Draw the result of :func:`summarize`.

        Parameters
        ----------
        ev : Evaluation
            The stored predictions.
        scoring : str, scorer, or a list or dict of them
            Scorer names, such as ``"roc_auc"``, or ``make_scorer`` objects.
        by : str, array-like, DataFrame or dict, optional
            Each row's subgroup, or several such columns.
        confidence_level : float, default=0.95
            The intended coverage of each interval.
        average : {"auto", "splits", "rows"}, default="auto"
            Take the mean over the splits, or score all their predictions together. "auto" does the
            second where the test sets are unequal or small.
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        **plot_options
            Further arguments of :meth:`plot`.

        Returns
        -------
        ScoreDisplay
            The display.
        """
        table = summarize(ev, scoring, by=by, confidence_level=confidence_level, average=average)
        # A scorer that is bound to a class of its own would belie the Evaluation's.
        pos_label = record_of(ev, takes_items=True).target.pos_label
        if pos_label is not None and any(s.bound_to is not None for s in several_scorings(scoring)):
            pos_label = None
        return cls(table=table, models=ev.names, pos_label=pos_label).plot(ax, **plot_options)

"""Metrics against the threshold, and precision against recall."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._validation import (
    Array,
    BinaryScores,
    check_binary_scores,
    check_choice,
    check_costs,
    check_labels,
)
from ..analysis import mean_precision_recall, pooled_thresholds, precision_by_chance
from ..evaluation import Evaluation, record_of
from ..metrics import (
    ThresholdTrace,
    break_even_point,
    least_cost,
    prevalence_of,
    tally_levels,
    threshold_trace,
)
from . import _canvas as canvas
from ._base import Display, Panels
from ._canvas import Names, Style, Styles, as_curves, literal, one_each, unless_single
from ._ranked_set import estimator_scores
from ._threshold_axes import (
    METRIC_STYLES,
    cost_axis,
    draw_precision_recall,
    mark_chosen,
    mark_least_cost,
)


@dataclass(kw_only=True, eq=False, repr=False)
class ThresholdDisplay(Display):
    """Precision, recall, F1 and cost against the threshold; or precision against recall.

    Build one with :meth:`from_estimator`, :meth:`from_predictions` or :meth:`from_evaluation`.
    For several models, each parameter that describes one model is a list.

    The marked threshold is the cheapest on these very rows, so its cost is a little too low.
    :func:`compare_costs` scores thresholds on other rows than chose them.

    Parameters
    ----------
    thresholds : ndarray
        From the highest to the lowest: positive when ``score >= threshold``.
    precision, recall, f1 : ndarray
        The metrics at those thresholds.
    cost : ndarray, optional
        The cost per row.
    pr_curve : ndarray of shape (2, n_points), optional
        Recall and precision, for ``kind="pr"``.
    break_even_point : float, optional
        Marked on that curve.
    name : str, optional
        The model's name.
    pos_label : label, optional
        The positive class, for the axes.
    prevalence : float, optional
        The share of positives, which is the precision of guessing.
    kind : {"threshold", "pr"}, default="threshold"
        What :meth:`plot` draws unless told otherwise.
    flagged : ndarray, optional
        The share of the rows called positive at each threshold.
    least_cost : ndarray of shape (2,), optional
        The cheapest threshold and its cost. The threshold is infinite if no row should be flagged.
    models : list of str, optional
        All the models of the evaluation, so that each keeps its colour where some are not drawn.

    Attributes
    ----------
    ax_, figure_ : matplotlib Axes and Figure
        Where it was drawn. Against the threshold, several models get a panel each inside ``ax_``.
    axes_ : list of Axes
        The panels.
    line_ : Line2D or list of Line2D
        The curves.
    chance_level_ : Line2D or None
        The chance level, if drawn.
    least_cost_ : Line2D, list of Line2D or None
        The marks of the cheapest thresholds, if there are costs.

    See Also
    --------
    CostCurve : The cost at the best threshold, for every cost ratio.

    Examples
    --------
    >>> from sklearn_evalkit import ThresholdDisplay
    >>> disp = ThresholdDisplay.from_predictions([0, 0, 1, 1], [1, 3, 2, 4], kind="pr")
    >>> disp.break_even_point
    0.5
    """

    thresholds: Any
    precision: Any
    recall: Any
    f1: Any
    cost: Any = None
    pr_curve: Any = None
    break_even_point: Any = None
    name: Names = None
    pos_label: Any = None
    prevalence: float | None = None
    kind: str = "threshold"
    flagged: Any = None
    least_cost: Any = None
    models: Sequence[str] | None = None

    def plot(
        self,
        ax: Any = None,
        *,
        name: Names = None,
        curve_kwargs: Styles = None,
        plot_chance_level: bool = False,
        chance_level_kw: Style | None = None,
        despine: bool = False,
        kind: str | None = None,
        plot_flagged: bool = False,
        chosen: Any = None,
    ) -> Self:
        """Draw the curves.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        name : str or list of str, optional
            Shown in place of the models' names.
        curve_kwargs : dict or list of dict, optional
            Passed to matplotlib's ``plot``, for all the models or for each.
        plot_chance_level : bool, default=False
            Whether to draw the precision of guessing.
        chance_level_kw : dict, optional
            The style of that line, such as ``{"color": "red"}``.
        despine : bool, default=False
            Whether to remove the top and right spines.
        kind : {"threshold", "pr"}, optional
            By default the kind that the display was made with.
        plot_flagged : bool, default=False
            Against the threshold, also draw the share of the rows that are called positive.
        chosen : Table, float or dict, optional
            Against the threshold, mark what :func:`choose_threshold` returned, or your own.

        Returns
        -------
        ThresholdDisplay
            This display.
        """
        kind = self.kind if kind is None else kind
        check_choice(kind, "kind", ("threshold", "pr"))
        if kind == "pr" and self.pr_curve is None:
            raise ValueError("This display holds no PR curve. Make it with kind='pr'.")
        if plot_flagged and (kind == "pr" or self.flagged is None):
            raise ValueError("plot_flagged needs kind='threshold', and the shares in flagged.")
        if chosen is not None and kind == "pr":
            raise ValueError("chosen marks a threshold, so it needs kind='threshold'.")
        total = len(as_curves(self.thresholds))
        names = one_each(self.name if name is None else name, total, "name")
        styles = one_each(curve_kwargs, total, "curve_kwargs")
        own_names = one_each(self.name, total, "name")
        places, n_models = canvas.places(own_names, self.models)
        self.least_cost_ = None
        if kind == "pr":
            looks = [canvas.curve_style(place, n_models) for place in places]
            self._draw_pr(ax, names, looks, styles)
        else:
            keys = self._draw_panels(ax, names, places, styles, plot_flagged)
            if chosen is not None:
                keys += mark_chosen(self.axes_, own_names, chosen)
        self.line_ = unless_single(self.line_)
        if plot_chance_level and self.prevalence is not None:
            for panel in self.axes_:
                self._draw_chance(
                    panel.axhline, self.prevalence, style=chance_level_kw, color="0.5"
                )
        if kind == "pr":
            return self._finish(despine, inside="best")
        return self._finish(despine, keys + ([self.chance_level_] if self.chance_level_ else []))

    def _draw_pr(self, ax: Any, names: list[Any], looks: list[Any], styles: list[Any]) -> None:
        ax = self._open(ax, 4.4)
        points = one_each(self.break_even_point, len(names), "break_even_point")
        ax.plot(*[canvas.FROM_0_TO_1] * 2, color=canvas.ink(0.2), linewidth=0.8, zorder=1)
        for model in zip(as_curves(self.pr_curve), points, names, looks, styles, strict=True):
            self.line_.append(draw_precision_recall(ax, *model))
        note = canvas.positive_note(self.pos_label)
        ax.set(xlabel=literal(f"Recall{note}"), xlim=(0, 1.02))
        ax.set(ylabel=literal(f"Precision{note}"), ylim=(0, 1.02))

    def _draw_panels(
        self, ax: Any, names: list[Any], places: list[int], styles: list[Any], plot_flagged: bool
    ) -> list[Any]:
        """A panel for each model, in its colour. Returns the legend's entries."""
        grid = Panels(len(names), min(len(names), 2))
        flagged = self.flagged if plot_flagged else None
        every = (self.precision, self.recall, self.f1, self.cost, flagged)
        metrics = {
            label: as_curves(values)
            for label, values in zip(METRIC_STYLES, every, strict=True)
            if values is not None
        }
        marks = []
        for i, panel in enumerate(self._open_panels(ax, grid)):
            thresholds = as_curves(self.thresholds)[i]
            color = canvas.model_style(places[i])["color"]
            twin = None if self.cost is None else cost_axis(panel, as_curves(self.cost))
            for label, values in metrics.items():
                target = twin if twin and label.startswith("Cost") else panel
                look = {"color": color if target is panel else canvas.ink(), **METRIC_STYLES[label]}
                look["drawstyle"] = "steps-post"
                look = canvas.restyled(look | {"label": label}, styles[i])
                self.line_ += target.plot(thresholds, values[i], **look)
            title = "" if names[i] is None else literal(names[i], grid.characters)
            if twin and self.least_cost is not None:
                mark, words = mark_least_cost(twin, *as_curves(self.least_cost)[i])
                marks.append(mark)
                title += "\n" + words
            panel.set(ylim=(0, 1.02), ylabel="Score" if grid.is_left(i) else None)
            panel.set_title(title.strip(), fontsize="medium")
            if grid.is_lowest(i):
                panel.set_xlabel(literal(f"Threshold{canvas.positive_note(self.pos_label)}", 34))
        self.least_cost_ = unless_single(marks) if marks else None
        if grid.total == 1:
            return [*self.line_, *marks]
        keys = [
            canvas.key_line(label, {"color": "0.4", **METRIC_STYLES[label]}) for label in metrics
        ]
        return keys + marks[:1]

    @classmethod
    def _of_traces(cls, traces: list[ThresholdTrace], costs: Array | None, **rest: Any) -> Self:
        columns = zip(ThresholdTrace._fields, zip(*traces, strict=True), strict=True)
        held = {key: unless_single(list(each)) for key, each in columns if each[0] is not None}
        if costs is not None:
            held["least_cost"] = unless_single([np.array(least_cost(t, costs)) for t in traces])
        return cls(**held, **rest)

    @classmethod
    def _of_scores(cls, data: BinaryScores, costs: Array | None, name: str, kind: str) -> Self:
        levels = tally_levels(data)
        trace = threshold_trace(levels, costs)
        return cls._of_traces(
            [trace],
            costs,
            pr_curve=np.array([[0, *trace.recall], [trace.precision[0], *trace.precision]]),
            break_even_point=float(break_even_point(levels.positives, levels.negatives)),
            name=name,
            pos_label=data.pos_label,
            prevalence=prevalence_of(levels),
            kind=kind,
        )

    @classmethod
    def from_predictions(
        cls,
        y_true: ArrayLike,
        y_score: ArrayLike,
        *,
        kind: str = "threshold",
        cost_matrix: Any = None,
        labels: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        pos_label: Any = None,
        name: str | None = None,
        ax: Any = None,
        **plot_options: Any,
    ) -> Self:
        """Draw the curves of some scores.

        Parameters
        ----------
        y_true : array-like of shape (n_samples,)
            The true labels.
        y_score : array-like of shape (n_samples,)
            Scores or probabilities, higher for the positive class.
        kind : {"threshold", "pr"}, default="threshold"
            Metrics against the threshold, or the PR curve with its break-even point.
        cost_matrix : mapping, DataFrame or array-like, optional
            ``{(true, predicted): cost}``, or a matrix with a row for each true class. Adds the
            cost, and marks the cheapest threshold.
        labels : array-like, optional
            The order of the classes in a ``cost_matrix`` that is an array.
        sample_weight : array-like of shape (n_samples,), optional
            How much each row counts in a score.
        pos_label : label, optional
            The positive class of two. Needed unless the labels are 0/1, -1/1 or bool.
        name : str, optional
            The model's name.
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        **plot_options
            Further arguments of :meth:`plot`.

        Returns
        -------
        ThresholdDisplay
            The display.
        """
        data = check_binary_scores(y_true, y_score, pos_label, sample_weight).with_both_classes()
        costs = _costs(cost_matrix, labels, y_true, data.pos_label)
        name = "Classifier" if name is None else name
        return cls._of_scores(data, costs, name, kind).plot(ax, **plot_options)

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: ArrayLike,
        *,
        kind: str = "threshold",
        cost_matrix: Any = None,
        labels: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        response_method: str = "auto",
        pos_label: Any = None,
        name: str | None = None,
        ax: Any = None,
        **plot_options: Any,
    ) -> Self:
        """Draw the curves of a fitted classifier on a test set.

        Parameters
        ----------
        estimator : fitted classifier
            Of two classes.
        X : array-like
            The test rows.
        y : array-like of shape (n_samples,)
            Their labels.
        kind : {"threshold", "pr"}, default="threshold"
            Metrics against the threshold, or the precision-recall curve.
        cost_matrix : mapping, DataFrame or array-like, optional
            ``{(true, predicted): cost}``, or a matrix with a row for each true class. Adds the
            cost, and marks the cheapest threshold.
        labels : array-like, optional
            The order of the classes in a ``cost_matrix`` that is an array.
        sample_weight : array-like of shape (n_samples,), optional
            How much each row counts in a score.
        response_method : {"auto", "predict_proba", "decision_function"}, default="auto"
            Which of the model's scores to use. "auto" tries them in that order.
        pos_label : label, optional
            The positive class; by default ``estimator.classes_[-1]``.
        name : str, optional
            The model's name.
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        **plot_options
            Further arguments of :meth:`plot`.

        Returns
        -------
        ThresholdDisplay
            The display.
        """
        data = estimator_scores(estimator, X, y, sample_weight, response_method, pos_label)
        costs = _costs(cost_matrix, labels, y, data.pos_label)
        name = type(estimator).__name__ if name is None else name
        return cls._of_scores(data, costs, name, kind).plot(ax, **plot_options)

    @classmethod
    def from_evaluation(
        cls,
        ev: Evaluation,
        *,
        kind: str = "threshold",
        cost_matrix: Any = None,
        labels: ArrayLike | None = None,
        average: str = "auto",
        ax: Any = None,
        **plot_options: Any,
    ) -> Self:
        """Draw each model's curves from its stored predictions.

        Against the threshold, the splits' counts are added up. A PR curve is the mean of the
        splits' precisions at each recall, and its mark is their mean break-even point.

        Parameters
        ----------
        ev : Evaluation
            Of classifiers of two classes.
        kind : {"threshold", "pr"}, default="threshold"
            Metrics against the threshold, or the precision-recall curve.
        cost_matrix : mapping, DataFrame or array-like, optional
            ``{(true, predicted): cost}``, or a matrix with a row for each true class. Adds the
            cost, and marks the cheapest threshold.
        labels : array-like, optional
            The order of the classes in a ``cost_matrix`` that is an array.
        average : {"auto", "splits", "rows"}, default="auto"
            Take the mean over the splits, or score all their predictions together. "auto" does the
            second where the test sets are unequal or small.
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        **plot_options
            Further arguments of :meth:`plot`.

        Returns
        -------
        ThresholdDisplay
            The display.
        """
        record, curves = record_of(ev, average), {}
        names, pos_label = record.fitted_names, record.target.positive_label()
        costs = _costs(cost_matrix, labels, record.target.decode(np.arange(2)), pos_label)
        if kind == "pr":
            means = [mean_precision_recall(record, name) for name in names]
            curves["pr_curve"] = unless_single([np.array(each[:2]) for each in means])
            curves["break_even_point"] = unless_single([each[2] for each in means])
        display = cls._of_traces(
            [pooled_thresholds(record, name, costs) for name in names],
            costs,
            models=ev.names,
            name=unless_single(names),
            pos_label=pos_label,
            prevalence=precision_by_chance(record, kind),
            kind=kind,
            **curves,
        )
        return display.plot(ax, **plot_options)


def _costs(
    cost_matrix: Any, labels: ArrayLike | None, y: ArrayLike, pos_label: Any
) -> Array | None:
    if cost_matrix is None:
        return None
    classes = np.unique(check_labels(y, "y_true"))
    return check_costs(cost_matrix, labels).among(classes[np.argsort(classes == pos_label)])

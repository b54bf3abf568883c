"""Metrics against the threshold, and precision against recall."""

import math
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
from ..analysis._profiles import mean_precision_recall, pooled_thresholds
from ..evaluation._evaluation import Evaluation, record_of
from ..metrics._levels import break_even_point, tally_levels
from ..metrics._traces import ThresholdTrace, prevalence_of, threshold_trace
from . import _canvas as canvas
from ._canvas import Names, Style, Styles, as_curves, literal, one_each, unless_single
from ._scores import estimator_scores

_KINDS = ("threshold", "pr")
_METRIC_STYLES: dict[str, Style] = {
    "Precision": {"color": "C0", "linestyle": "--"},
    "Recall": {"color": "C1", "linestyle": "-."},
    "F1": {"color": "C2", "linestyle": "-"},
    "Cost (right axis)": {"color": "black", "linestyle": ":"},
}


class ThresholdDisplay:
    """Precision, recall, F1 and cost against the threshold; or precision against recall.

    Build one with :meth:`from_estimator`, :meth:`from_predictions` or :meth:`from_evaluation`.
    For several models, each of the first eight parameters is a list.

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

    Examples
    --------
    >>> from sklearn_evalkit import ThresholdDisplay
    >>> display = ThresholdDisplay.from_predictions([0, 0, 1, 1], [1, 3, 2, 4], kind="pr")
    >>> display.break_even_point
    0.5
    """

    def __init__(
        self,
        *,
        thresholds: Any,
        precision: Any,
        recall: Any,
        f1: Any,
        cost: Any = None,
        pr_curve: Any = None,
        break_even_point: Any = None,
        name: Names = None,
        pos_label: Any = None,
        prevalence: float | None = None,
        kind: str = "threshold",
    ) -> None:
        self.thresholds = thresholds
        self.precision = precision
        self.recall = recall
        self.f1 = f1
        self.cost = cost
        self.pr_curve = pr_curve
        self.break_even_point = break_even_point
        self.name = name
        self.pos_label = pos_label
        self.prevalence = prevalence
        self.kind = kind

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
    ) -> Self:
        """Draw the curves.

        Parameters
        ----------
        ax, name, curve_kwargs, plot_chance_level, chance_level_kw, despine
            As in :meth:`CostCurve.plot`. The chance level is the precision of guessing.
        kind : {"threshold", "pr"}, optional
            By default the kind that the display was made with.

        Returns
        -------
        ThresholdDisplay
            This display.
        """
        kind = self.kind if kind is None else kind
        check_choice(kind, "kind", _KINDS)
        if kind == "pr" and self.pr_curve is None:
            raise ValueError("This display holds no PR curve. Make it with kind='pr'.")
        total = len(as_curves(self.thresholds))
        names = one_each(self.name if name is None else name, total, "name")
        styles = one_each(curve_kwargs, total, "curve_kwargs")
        beside = ax is None and total > 1
        lines = (self._draw_pr if kind == "pr" else self._draw_panels)(ax, names, styles)
        self.figure_, self.line_, self.chance_level_ = self.ax_.figure, unless_single(lines), None
        for panel in self.axes_:
            if plot_chance_level and self.prevalence is not None:
                style = canvas.restyled(canvas.CHANCE_STYLE | {"color": "0.5"}, chance_level_kw)
                self.chance_level_ = panel.axhline(self.prevalence, **style)
            panel.spines[["top", "right"]].set_visible(not despine)
        if kind == "pr":
            canvas.finish(self.ax_, despine, legend_beside=beside)
        else:
            shown = lines[: len(lines) // total] + [self.chance_level_] * bool(self.chance_level_)
            above = {"loc": "lower center", "bbox_to_anchor": (0.5, 1.07), "ncols": 5}
            self.ax_.legend(handles=shown, fontsize="small", frameon=False, **above)
        return self

    def _draw_pr(self, ax: Any, names: list[Any], styles: list[Any]) -> list[Any]:
        total = len(names)
        self.ax_ = canvas.axes_for(ax, (8.6, 4.8) if total > 1 else None)
        self.axes_, lines = [self.ax_], []
        points = one_each(self.break_even_point, total, "break_even_point")
        self.ax_.plot([0, 1], [0, 1], color="0.8", linewidth=0.8, zorder=1)
        for i, curve in enumerate(as_curves(self.pr_curve)):
            label = literal("Classifier" if names[i] is None else names[i], 40)
            label += "" if points[i] is None else f" (break-even {points[i]:.3f})"
            # Straight lines between PR points would show precisions that no threshold gives.
            style = {**canvas.series_style(i, total), "label": label, "drawstyle": "steps-pre"}
            if total > 1:
                style["markevery"] = slice(10 + 5 * i, None, 45)
            lines += self.ax_.plot(*curve, **canvas.restyled(style, styles[i]))
            if points[i] is not None:
                look = {
                    "marker": style.get("marker", "o"),
                    "markersize": 9,
                    "markeredgecolor": "black",
                }
                self.ax_.plot(points[i], points[i], color=lines[-1].get_color(), zorder=3, **look)
        note = canvas.positive_note(self.pos_label)
        self.ax_.set(
            xlabel=f"Recall{note}", ylabel=f"Precision{note}", xlim=(0, 1.02), ylim=(0, 1.02)
        )
        return lines

    def _draw_panels(self, ax: Any, names: list[Any], styles: list[Any]) -> list[Any]:
        total, lines = len(names), []
        n_rows = math.ceil(total / 4)
        n_columns = math.ceil(total / n_rows)
        self.ax_ = canvas.axes_for(
            ax, None if total == 1 else (3.5 * n_columns, 2.9 * n_rows + 0.9)
        )
        self.axes_ = [self.ax_] if total == 1 else _panels(self.ax_, total, n_rows, n_columns)
        metrics = [self.precision, self.recall, self.f1] + [self.cost] * (self.cost is not None)
        for i, (panel, thresholds) in enumerate(
            zip(self.axes_, as_curves(self.thresholds), strict=True)
        ):
            for values, (label, style) in zip(metrics, _METRIC_STYLES.items(), strict=False):
                target = (
                    panel if values is not self.cost else _cost_axis(panel, as_curves(self.cost))
                )
                look = canvas.restyled(
                    {**style, "label": label, "drawstyle": "steps-post"}, styles[i]
                )
                lines += target.plot(thresholds, as_curves(values)[i], **look)
            panel.set(ylim=(0, 1.02), ylabel="Score" if i % n_columns == 0 else None)
            panel.set_xlabel(f"Threshold{canvas.positive_note(self.pos_label)}")
            panel.set_title("" if names[i] is None else literal(names[i], 36), fontsize="medium")
        return lines

    @classmethod
    def _of_traces(cls, traces: list[ThresholdTrace], **rest: Any) -> Self:
        columns = zip(ThresholdTrace._fields, zip(*traces, strict=True), strict=True)
        held = {key: unless_single(list(each)) for key, each in columns if each[0] is not None}
        return cls(**held, **rest)

    @classmethod
    def _of_scores(cls, data: BinaryScores, costs: Array | None, name: str, kind: str) -> Self:
        levels = tally_levels(data)
        trace = threshold_trace(levels, costs)
        return cls._of_traces(
            [trace],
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
        y_true, y_score
            As in :func:`cost_curve`.
        kind : {"threshold", "pr"}, default="threshold"
            Metrics against the threshold, or the PR curve with its break-even point.
        cost_matrix, labels : optional
            As in :func:`expected_cost`; adds the cost.
        sample_weight, pos_label : optional
            As in :func:`cost_curve`.
        name, ax, **plot_options
            As in :meth:`plot`.

        Returns
        -------
        ThresholdDisplay
            The display.
        """
        data = check_binary_scores(y_true, y_score, pos_label, sample_weight).with_both_classes()
        costs = _costs(cost_matrix, labels, y_true, data.pos_label)
        return cls._of_scores(data, costs, name or "Classifier", kind).plot(ax, **plot_options)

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
        estimator, X, y
            As in :meth:`CostCurve.from_estimator`.
        kind, cost_matrix, labels
            As in :meth:`from_predictions`.
        sample_weight, response_method, pos_label
            As in :meth:`CostCurve.from_estimator`.
        name, ax, **plot_options
            As in :meth:`plot`.

        Returns
        -------
        ThresholdDisplay
            The display.
        """
        data = estimator_scores(estimator, X, y, sample_weight, response_method, pos_label)
        costs = _costs(cost_matrix, labels, y, data.pos_label)
        display = cls._of_scores(data, costs, name or type(estimator).__name__, kind)
        return display.plot(ax, **plot_options)

    @classmethod
    def from_evaluation(
        cls,
        ev: Evaluation,
        *,
        kind: str = "threshold",
        cost_matrix: Any = None,
        labels: ArrayLike | None = None,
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
        kind, cost_matrix, labels
            As in :meth:`from_predictions`.
        ax, **plot_options
            As in :meth:`plot`.

        Returns
        -------
        ThresholdDisplay
            The display.
        """
        record, curves = record_of(ev), {}
        names, pos_label = record.fitted_names, record.target.positive_label()
        costs = _costs(cost_matrix, labels, ev.y, pos_label)
        if kind == "pr":
            found = [mean_precision_recall(record, name) for name in names]
            curves["pr_curve"] = unless_single([np.array(each[:2]) for each in found])
            curves["break_even_point"] = unless_single([each[2] for each in found])
        display = cls._of_traces(
            [pooled_thresholds(record, name, costs) for name in names],
            name=unless_single(names),
            pos_label=pos_label,
            prevalence=record.target.prevalence(),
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


def _panels(ax: Any, total: int, n_rows: int, n_columns: int) -> list[Any]:
    """Axes that tile ``ax``, which stays as their invisible frame."""
    ax.set_axis_off()
    width, height = 1 / n_columns, 1 / n_rows
    return [
        ax.inset_axes(
            [
                (i % n_columns + 0.1) * width,
                1 - (i // n_columns + 0.82) * height,
                0.72 * width,
                0.7 * height,
            ]
        )
        for i in range(total)
    ]


def _cost_axis(panel: Any, costs: list[Array]) -> Any:
    """A second y axis, on one scale for all the panels."""
    twin = panel.inset_axes([0, 0, 1, 1], sharex=panel, frame_on=False)
    twin.xaxis.set_visible(False)
    twin.yaxis.tick_right()
    twin.set_ylim(
        min(0, *(each.min() for each in costs)), 1.02 * max(each.max() for each in costs) or 1
    )
    return twin

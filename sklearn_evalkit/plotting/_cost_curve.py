"""The cost-curve display."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._sklearn import count_rows
from .._validation import (
    Array,
    BinaryScores,
    check_binary_scores,
    check_choice,
    check_fraction,
    check_labels,
    check_same_length,
    check_weights,
)
from ..analysis import cost_difference, cost_profiles, ratio_grid, share_of_positives
from ..evaluation import Evaluation, features, fitted_splits, is_pairwise, record_of
from ..metrics import (
    cost_lines,
    envelope_area,
    hull_of_levels,
    prevalence_of,
    probability_cost as to_probability_cost,
    segment_at,
    tally_levels,
)
from . import _canvas as canvas
from ._base import Display
from ._canvas import Names, Style, Styles, as_curves, one_each, unless_single
from ._cost_axes import CostAxes, trivial_key
from ._ranked_set import estimator_scores

_FOLD_STYLE: Style = {"alpha": 0.5, "linewidth": 1}


@dataclass(kw_only=True, eq=False, repr=False)
class CostCurve(Display):
    """Cost curves: the normalised expected cost under every operating condition.

    Build one with :meth:`from_estimator`, :meth:`from_predictions`, :meth:`from_cv_results` or
    :meth:`from_evaluation`. ``CostCurveDisplay`` is another name for this class. For several
    curves, each of the first six parameters is a list, with None for a curve that lacks it.

    Parameters
    ----------
    probability_cost, normalized_cost : ndarray
        The curve's corners.
    thresholds : ndarray, optional
        The best threshold between each corner and the next.
    area : float, optional
        The area under the curve, for the legend.
    lines : ndarray of shape (n_thresholds, 2), optional
        Each threshold's false positive and false negative rate.
    band : ndarray of shape (2, n_corners), optional
        The lower and upper limits.
    name : str or list of str, optional
        One name for several curves marks them as folds of one model.
    pos_label : label, optional
        The positive class, for the axis.
    prevalence : float, optional
        The share of positives that cost ratios assume.
    ranges : Table, optional
        From :func:`compare_costs`, at that prevalence.
    is_difference : bool, default=False
        The curve is one model's cost minus another's.
    models : list of str, optional
        All of an Evaluation's names. A model's position among them fixes its colour and marker.

    Attributes
    ----------
    ax_, figure_ : matplotlib Axes and Figure
        Where it was drawn.
    line_ : Line2D or list of Line2D
        The curves.
    chance_level_, operating_point_, threshold_lines_, band_, strip_ : Artist, list or None
        The optional parts; None where not drawn.

    See Also
    --------
    compare_costs : The cheapest model at each cost ratio, as a table.

    References
    ----------
    Drummond and Holte (2006). Cost curves: an improved method for visualizing classifier
    performance. Machine Learning 65.

    Examples
    --------
    >>> from sklearn_evalkit import CostCurve
    >>> disp = CostCurve.from_predictions([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], cost_ratio=5)
    >>> disp.area
    0.125
    """

    probability_cost: Any
    normalized_cost: Any
    thresholds: Any = None
    area: Any = None
    lines: Any = None
    band: Any = None
    name: Names = None
    pos_label: Any = None
    prevalence: float | None = None
    ranges: Sequence[Any] | None = None
    is_difference: bool = False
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
        plot_lines: bool = False,
        plot_band: bool | None = None,
        plot_winner: bool = True,
        x_axis: str = "probability_cost",
        cost_ratio: float | None = None,
        cost_ratio_range: tuple[float, float] = (0.01, 100),
        prevalence: float | None = None,
    ) -> Self:
        """Draw the curves.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            By default a new figure's.
        name : str or list of str, optional
            Replaces the stored names.
        curve_kwargs : dict or list of dict, optional
            Passed to matplotlib's ``plot``, for all curves or for each.
        plot_chance_level : bool, default=False
            Draw the cost of the better trivial classifier.
        chance_level_kw : dict, optional
            Passed to ``plot`` for that line.
        despine : bool, default=False
            Remove the top and right spines.
        plot_lines : bool, default=False
            Draw each threshold's line, up to 200 a curve.
        plot_band : bool, optional
            Draw the stored bands; by default for up to three curves.
        plot_winner : bool, default=True
            Draw the stored ranges, as a strip that names the cheapest model.
        x_axis : {"probability_cost", "cost_ratio"}, default="probability_cost"
            A cost ratio of 5 means that a miss costs 5 false alarms.
        cost_ratio : float, optional
            Mark this operating point on the cheapest curve, with its threshold.
        cost_ratio_range : (float, float), default=(0.01, 100)
            The extent of the cost-ratio axis.
        prevalence : float, optional
            The share of positives in use; by default that in the data.

        Returns
        -------
        CostCurve
            This display.
        """
        check_choice(x_axis, "x_axis", ("probability_cost", "cost_ratio"))
        share = self.prevalence if prevalence is None else check_fraction(prevalence, "prevalence")
        if share is None and (x_axis == "cost_ratio" or cost_ratio is not None):
            raise ValueError("A cost ratio needs the share of positives. Pass prevalence.")
        if plot_lines and self.lines is None:
            raise ValueError("plot_lines needs one test set's curve. Use from_predictions.")
        if cost_ratio is not None and np.ndim(cost_ratio):
            raise ValueError("cost_ratio marks one ratio. For a range, pass cost_ratio_range.")
        marked = None if cost_ratio is None else to_probability_cost(share or 0, cost_ratio)
        ratios = ratio_grid(cost_ratio_range) if x_axis == "cost_ratio" else None
        xs = [*map(np.asarray, as_curves(self.probability_cost))]
        costs = [*map(np.asarray, as_curves(self.normalized_cost))]
        name = self.name if name is None else name
        folds = len(xs) > 1 and not isinstance(name, list | tuple)
        labels = self._labels(name, len(xs), folds)
        styles = one_each(curve_kwargs, len(xs), "curve_kwargs")
        ax = self._open(ax, 4.4)
        axes = CostAxes(ax, ratios, share or 0.5)
        what = "Difference in normalised cost" if self.is_difference else "Normalised expected cost"
        axes.label(self.pos_label, what)

        own_names = one_each(self.name, len(xs), "name")
        places, n_models = canvas.places(own_names, self.models)
        drawn: list[Any] = []
        for x, cost, place, label, chosen in zip(xs, costs, places, labels, styles, strict=True):
            style = dict(_FOLD_STYLE) if folds else canvas.curve_style(place, n_models)
            if self.is_difference and self._owns_figure:
                style["color"] = canvas.ink()  # any other is some model's
            if folds and drawn:
                style["color"] = drawn[0].get_color()
            drawn += ax.plot(
                *axes.trace(x, cost), **canvas.restyled(style | {"label": label}, chosen)
            )
        self.line_ = unless_single(drawn)
        self.band_ = self.threshold_lines_ = self.operating_point_ = self.strip_ = None
        if plot_band is None:
            plot_band = len(xs) <= canvas.MOST_BANDS
        if self.band is not None and plot_band:
            self.band_ = [
                ax.fill_between(*axes.trace(x, *band), color=line.get_color(), alpha=0.15, lw=0)
                for x, band, line in zip(xs, as_curves(self.band), drawn, strict=True)
                if band is not None
            ]
        if plot_lines:
            pairs = zip(as_curves(self.lines), drawn, strict=True)
            self.threshold_lines_ = [
                axes.threshold_lines(ends, line.get_color()) for ends, line in pairs
            ]
        if self.is_difference:
            zero = axes.trace(np.array([0, 0.5, 1]), np.zeros(3))
            self._draw_chance(ax.plot, *zero, style=chance_level_kw, label="No difference")
        elif plot_chance_level:
            tent = axes.trace(np.array([0, 0.5, 1]), np.array([0, 0.5, 0]))
            self._draw_chance(ax.plot, *tent, style=chance_level_kw)
        if marked is not None:
            self._mark(axes, marked, f"Cost ratio {cost_ratio:g}", xs, costs, folds)
        if not self.is_difference:
            ax.set_ylim(bottom=0, auto=None)
        handles = ax.get_legend_handles_labels()[0]
        if plot_winner and self.ranges is not None and self.prevalence is not None:
            by_name = dict(zip(own_names, drawn, strict=True))
            self.strip_ = axes.strip(self.ranges, self.prevalence, by_name)
            after = len(drawn)
            handles[after:after] = trivial_key(self.ranges, by_name)
        has_room = self.strip_ is None or not self._owns_figure
        return self._finish(despine, handles, inside="best" if has_room else None)

    def _labels(self, name: Names, total: int, folds: bool) -> list[str | None]:
        areas = one_each(self.area, total, "area")
        notes = ["" if area is None else f"area = {area:.3f}" for area in areas]
        if folds and self.area is not None:
            notes = [f"area = {np.mean(areas):.3f} +/- {np.std(areas):.3f}"]
        names = one_each(name, total, "name")
        labels = [canvas.legend_label(*each) or None for each in zip(names, notes, strict=False)]
        return [labels[0], *[None] * (total - 1)] if folds else labels

    def _mark(
        self, axes: CostAxes, x: float, label: str, xs: list[Array], costs: list[Array], folds: bool
    ) -> None:
        heights = [float(np.interp(x, *curve)) for curve in zip(xs, costs, strict=True)]
        shown = range(len(xs)) if folds else [int(np.argmin(heights))]
        thresholds = as_curves([None] * len(xs) if self.thresholds is None else self.thresholds)
        if all(thresholds[i] is not None for i in shown):
            best = sorted(thresholds[i][segment_at(xs[i], x)] for i in shown)
            what = "median threshold" if folds else "threshold"
            label += f": {what} {best[len(best) // 2]:.4g}"
        self.operating_point_ = axes.operating_point(x, np.take(heights, shown).mean(), label)

    @classmethod
    def _of_scores(cls, test_sets: list[BinaryScores], name: Names) -> Self:
        levels = [tally_levels(each) for each in test_sets]
        envelopes = [hull_of_levels(each).envelope() for each in levels]
        x, cost, thresholds = (unless_single(list(each)) for each in zip(*envelopes, strict=True))
        return cls(
            probability_cost=x,
            normalized_cost=cost,
            thresholds=thresholds,
            area=unless_single([envelope_area(*each[:2]) for each in envelopes]),
            lines=unless_single([cost_lines(each) for each in levels]),
            name=name,
            pos_label=test_sets[0].pos_label,
            prevalence=float(np.mean([prevalence_of(each) for each in levels])),
        )

    @classmethod
    def from_predictions(
        cls,
        y_true: ArrayLike,
        y_score: ArrayLike,
        *,
        sample_weight: ArrayLike | None = None,
        pos_label: Any = None,
        name: str | None = None,
        ax: Any = None,
        **plot_options: Any,
    ) -> Self:
        """Draw the curve of some scores.

        Parameters
        ----------
        y_true : array-like of shape (n_samples,)
            The true labels.
        y_score : array-like of shape (n_samples,)
            Scores or probabilities, higher for the positive class.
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
        CostCurve
            The display.
        """
        data = check_binary_scores(y_true, y_score, pos_label, sample_weight).with_both_classes()
        name = "Classifier" if name is None else name
        return cls._of_scores([data], name).plot(ax, **plot_options)

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: ArrayLike,
        *,
        sample_weight: ArrayLike | None = None,
        response_method: str = "auto",
        pos_label: Any = None,
        name: str | None = None,
        ax: Any = None,
        **plot_options: Any,
    ) -> Self:
        """Draw the curve of a fitted classifier on a test set.

        Parameters
        ----------
        estimator : fitted classifier
            Of two classes.
        X, y, sample_weight : array-like
            The test set.
        response_method : {"auto", "predict_proba", "decision_function"}, default="auto"
            "auto" tries them in that order.
        pos_label : label, optional
            By default ``estimator.classes_[-1]``.
        name : str, optional
            The model's name.
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        **plot_options
            Further arguments of :meth:`plot`.

        Returns
        -------
        CostCurve
            The display.
        """
        data = estimator_scores(estimator, X, y, sample_weight, response_method, pos_label)
        name = type(estimator).__name__ if name is None else name
        return cls._of_scores([data], name).plot(ax, **plot_options)

    @classmethod
    def from_cv_results(
        cls,
        cv_results: Mapping[str, Any],
        X: Any,
        y: ArrayLike,
        *,
        sample_weight: ArrayLike | None = None,
        response_method: str = "auto",
        pos_label: Any = None,
        name: Names = None,
        ax: Any = None,
        **plot_options: Any,
    ) -> Self:
        """Draw a cost curve for each split of ``cross_validate``.

        Parameters
        ----------
        cv_results : dict
            From ``cross_validate(..., return_estimator=True, return_indices=True)``.
        X, y, sample_weight : array-like
            The data that it was given.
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
        CostCurve
            The display.
        """
        labels = check_labels(y, "y")
        check_same_length(X=range(count_rows(X)), y=labels)
        weight, test_sets = check_weights(sample_weight, len(labels)), []
        for model, (train, test) in zip(*fitted_splits(cv_results, len(labels)), strict=True):
            rows = features(model, is_pairwise(model), X, test, train)
            own = None if weight is None else weight[test]
            test_sets.append(
                estimator_scores(model, rows, labels[test], own, response_method, pos_label)
            )
        # RocCurveDisplay spells this option differently in this one method.
        if "chance_level_kwargs" in plot_options:
            plot_options["chance_level_kw"] = plot_options.pop("chance_level_kwargs")
        return cls._of_scores(test_sets, name).plot(ax, **plot_options)

    @classmethod
    def from_evaluation(
        cls,
        ev: Evaluation,
        *,
        difference: tuple[str, str] | None = None,
        confidence_level: float = 0.95,
        prevalence: float | None = None,
        cost_ratio: float | None = None,
        cost_ratio_range: tuple[float, float] = (0.01, 100),
        average: str = "auto",
        ax: Any = None,
        **plot_options: Any,
    ) -> Self:
        """Draw each model's cost with a pointwise band, and the winners of :func:`compare_costs`.

        Thresholds are chosen on other rows than those scored. A single split has no other rows,
        so there the curves are envelopes, with bands that allow for their optimism, and no
        winner is named.

        Parameters
        ----------
        ev : Evaluation
            Of classifiers of two classes.
        difference : (str, str), optional
            Draw the first model's cost minus the second's: below zero the first is cheaper.
        confidence_level : float, default=0.95
            Of the bands and of the winners.
        average : {"auto", "splits", "rows"}, default="auto"
            Take the mean over the splits, or score all their predictions together. "auto" does the
            second where the test sets are unequal or small.
        prevalence : float, optional
            The share of positives in use; by default that in the data.
        cost_ratio : float, optional
            Mark the point at which a miss costs so many false alarms.
        cost_ratio_range : (float, float), default=(0.01, 100)
            The least and the greatest such ratio.
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        **plot_options
            Further arguments of :meth:`plot`.

        Returns
        -------
        CostCurve
            The display.
        """
        record, level = record_of(ev, average), check_fraction(confidence_level, "confidence_level")
        share = share_of_positives(record, prevalence)
        ratios = np.append(ratio_grid(cost_ratio_range), [] if cost_ratio is None else cost_ratio)
        x = np.union1d(np.linspace(0.002, 0.998, 84), to_probability_cost(share, ratios))
        ranges = None
        if difference is not None:
            a, b = one_each(difference, 2, "difference")
            profiles = {f"{a} minus {b}": cost_difference(record, a, b, x, level)}
        else:
            profiles, ranges = cost_profiles(record, x, level, ratio_grid(cost_ratio_range), share)
        curves = list(profiles.values())
        thresholds = [None if each.thresholds is None else each.thresholds[:-1] for each in curves]
        bands = [None if each.band is None else np.array(each.band) for each in curves]
        display = cls(
            probability_cost=unless_single([x] * len(curves)),
            normalized_cost=unless_single([each.cost for each in curves]),
            thresholds=canvas.unless_absent(thresholds),
            band=canvas.unless_absent(bands),
            name=unless_single(list(profiles)),
            pos_label=record.target.positive_label(),
            prevalence=share,
            ranges=ranges,
            is_difference=difference is not None,
            models=ev.names,
        )
        return display.plot(
            ax, cost_ratio=cost_ratio, cost_ratio_range=cost_ratio_range, **plot_options
        )


CostCurveDisplay = CostCurve

"""The one road from measured scores to an estimate: influence, then variance, then limits."""

from dataclasses import replace

import numpy as np
from scipy import special

from .._sentences import Note, note
from .._validation import Array
from ..evaluation import RowView
from ..metrics import divide
from ._estimate import Estimate, plain
from ._inquiry import Inquiry
from ._limits import Margins
from .influence import Contrast, Evidence
from .variance import Components, Variance, added, widest

_ROUNDING = 1e-6


def estimate(inquiry: Inquiry, *sides: Evidence) -> Estimate:
    """One model's score or curve, or that minus a second model's."""
    contrast = Contrast(*inquiry.paired(*sides))
    if not all(side.n_scores for side in contrast.sides):
        return Estimate()
    value, metric = plain(contrast.estimate), sides[0].metric
    names, is_difference = [side.name for side in sides], len(sides) > 1
    obstacle = why_untested(inquiry, *contrast.sides) if is_difference else inquiry.obstacle(*names)
    if obstacle:
        return Estimate(value, obstacle)
    if metric.open_side:
        return Estimate(value, note("extreme", metric=metric.name), open_side=metric.open_side)
    if sides[0].rests_on_extremes:
        return Estimate(value, note("extreme.tail", metric=metric.name))

    where = "" if inquiry.whole is None else " in some subgroups or classes"
    margins = margins_of(inquiry, contrast)
    if margins is None:
        units = "rows" if inquiry.record.target.time is None else "periods"
        too_few = note("too_few.units", *names, metric=metric.name, where=where, units=units)
        return Estimate(value, too_few)
    result = Estimate(value, None, inquiry.variance_estimator.method, (margins,), contrast.bounds)
    if is_difference and _are_one_model(inquiry, *sides):
        return replace(result, margins=(Margins(margins.variance.times(0)),))
    if not result.has_width:
        return Estimate(value, note("too_few.alike", *names, metric=metric.name, where=where))
    return _with_classic_test(result, contrast) if _is_one_sample(inquiry) else result


def why_untested(inquiry: Inquiry, *sides: Evidence) -> Note | None:
    """Why these scores can take no part in a comparison, if so."""
    metric = sides[0].metric
    if obstacle := inquiry.obstacle(*(side.name for side in sides)):
        return obstacle
    if conventional := [side.name for side in sides if not side.is_defined]:
        return note("stand_in.no_test", *conventional, metric=metric.name)
    if metric.open_side:
        return note("extreme", metric=metric.name)
    return next((each for each in metric.notes if each.kind == "direction"), None)


def _is_one_sample(inquiry: Inquiry) -> bool:
    return inquiry.is_one_test_set and not inquiry.is_in_time


def margins_of(inquiry: Inquiry, contrast: Contrast) -> Margins | None:
    """None if one cluster is all there is. A single label is enough, since it is right or wrong."""
    first = contrast.first
    if first.tested.n_clusters < 2 and not (first.tested.n_rows == 1 and first.is_right_or_wrong):
        return None
    parts = _components(inquiry, contrast)
    variance = inquiry.variance_estimator.variance(parts)
    if variance is None:
        return None
    if inquiry.is_in_time and inquiry.whole is not None:
        variance = widest(variance, _at_the_design_effect_of_all(inquiry.whole, contrast, parts))
    if np.any(bias := inquiry.stratification_bias(contrast.sides)):
        variance = added(variance, Variance(np.square(bias), parts.test_rows.df))
    is_of_rows = np.allclose(variance.value, parts.test_rows.value, rtol=1e-9, atol=0)
    margins = contrast.margins(variance, parts, are_trials=is_of_rows and _is_one_sample(inquiry))
    is_inflated = inquiry.variance_estimator.are_random_splits and not parts.is_fitted_away
    return _on_random_splits(margins, contrast, parts.inflation) if is_inflated else margins


def _on_random_splits(margins: Margins, contrast: Contrast, inflation: float) -> Margins:
    """A row that also trains counts for more, and so does one that was not seen."""
    margins, worst = replace(margins, inflation=inflation), margins.worst_case
    if contrast.first.sensitivity is None:
        return margins
    if contrast.second is not None:  # most of its variance is then that of the fits
        return replace(margins, skew=0.0)
    worst = worst._replace(slope=inflation * worst.slope, dilution=inflation * worst.dilution)
    return replace(margins, worst_case=worst)


def _components(inquiry: Inquiry, contrast: Contrast) -> Components:
    parts = contrast.components(*inquiry.variances_of_threshold(contrast.sides))
    parts = parts._replace(share=inquiry.record.splits.n_rows / inquiry.root.record.splits.n_rows)
    if (periods := _tested_periods(inquiry.root, contrast.first)) is not None:
        parts = parts._replace(span=int(np.ptp(periods)) + 1)
    if not inquiry.is_one_test_set:
        return parts
    runs = tuple(Contrast(side).components() for side in contrast.sides if side.n_scores > 1)
    return parts._replace(test_rows=contrast.delong or parts.test_rows, runs=runs)


def _tested_periods(whole: Inquiry, part: Evidence) -> Array | None:
    """Those of a subgroup of the rows, as the whole record numbers them."""
    periods = whole.record.target.periods
    if periods is None or not isinstance(part.record, RowView):
        return None
    return np.asarray(periods[part.record.rows[part.tested.times > 0]])


def _at_the_design_effect_of_all(whole: Inquiry, contrast: Contrast, own: Components) -> Variance:
    """A short stretch of time cannot show how alike neighbours are, so all the periods tell.

    They tell by their residuals from two levels, the subgroup's and that of the other periods, as
    in a regression on a dummy. Else a breakdown would pass for slow noise, and so hide itself.
    A subgroup that has only some of the periods in its span has only that share of the neighbours.
    """
    metric, names = contrast.first.metric, [side.name for side in contrast.sides]

    def of_all_rows() -> Contrast:
        return Contrast(*whole.paired(*(whole.measure(name, metric) for name in names)))

    overall = whole.remembered(("time", metric, *names), of_all_rows)
    if not all(side.is_defined for side in overall.sides):
        return own.one_test
    parts, is_tested = overall.components(), overall.first.tested.times > 0
    periods, n_levels = _tested_periods(whole, contrast.first), 0
    if periods is not None and own.n_clusters < parts.n_clusters:
        is_own = np.isin(np.unique(np.asarray(whole.record.target.periods)[is_tested]), periods)
        residuals, n_levels = parts.influence.copy(), 1
        for side in (is_own, ~is_own):
            residuals[side] -= residuals[side].mean(axis=0)
        kept = divide(np.square(residuals).sum(axis=0), np.square(parts.influence).sum(axis=0))
        of_rows, one_test = parts.test_rows.times(kept), parts.one_test.times(kept)
        parts = parts._replace(influence=residuals, test_rows=of_rows, one_test=one_test)
    variance, df = whole.variance_estimator.variance(parts) or parts.one_test
    df_left = np.maximum(df - n_levels, 1)
    effect = divide(variance, parts.one_test.value) * df / df_left
    return Variance(own.one_test.value * (1 + (effect - 1) * own.n_clusters / own.span), df_left)


def _are_one_model(inquiry: Inquiry, a: Evidence, b: Evidence) -> bool:
    """Labels and grades can agree by chance, and so can two values that stand for labels."""
    if inquiry.record.target.scores:
        return False
    first, second = (inquiry.root.record.responses(side.name, "test") for side in (a, b))
    shared = first.keys() & second.keys()
    if not all(np.array_equal(first[method], second[method]) for method in shared):
        return False
    values = [first[method] for method in shared if first[method].dtype.kind == "f"]
    between = ((each != each.min(axis=0)) & (each != each.max(axis=0)) for each in values)
    return inquiry.record.target.classes is None or any(map(np.any, between))


def _with_classic_test(result: Estimate, contrast: Contrast) -> Estimate:
    """Wilson, McNemar and DeLong, where the clusters of one test set are what they assume."""
    (margins,) = result.margins
    if discordance := contrast.discordance():
        n_discordant, lead = discordance
        counts = np.array([n_discordant + lead, n_discordant - lead]) / 2
        are_whole = np.abs(counts - counts.round()).max() < _ROUNDING * max(n_discordant, 1)
        wins, losses = counts.round() if are_whole else counts
        pvalue = min(2 * special.betainc(wins, losses + 1, 0.5), 1.0) if wins else 1.0
        if are_whole and contrast.are_equal:
            return replace(result, method="mcnemar", classic_pvalue=float(pvalue))
        return replace(result, least_pvalue=float(pvalue))
    if contrast.delong and margins.variance.value == contrast.delong.value:
        return replace(result, method="delong t", margins=(replace(margins, skew=0.0),))
    return replace(result, method="wilson") if margins.is_binomial else result

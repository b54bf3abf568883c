"""The one route from measured scores to an estimate: units, then the rule, then the guard."""

from dataclasses import replace

import numpy as np
from scipy import special

from .._sentences import Note, note
from ..metrics import divide
from ._estimate import Estimate, plain
from ._guard import Guard
from ._inquiry import Inquiry
from ._spread import Spread, added, widest
from .rules import Parts, Rule
from .units import Evidence, Units

_ROUNDING = 1e-6


def estimate(inquiry: Inquiry, *sides: Evidence) -> Estimate:
    """One model's score or curve, or that minus a second model's."""
    units = Units(*inquiry.paired(*sides))
    if not all(side.n_scores for side in units.sides):
        return Estimate()
    value, rule = plain(units.estimate), inquiry.rule
    names, metric = [side.name for side in sides], sides[0].metric
    if (
        obstacle := why_untested(inquiry, *units.sides)
        if len(sides) > 1
        else inquiry.obstacle(*names)
    ):
        return Estimate(value, obstacle)
    if metric.open_side:
        return Estimate(value, note("extreme", metric=metric.name), open_side=metric.open_side)
    if sides[0].rests_on_extremes:
        return Estimate(value, note("extreme.tail", metric=metric.name))
    where = "" if inquiry.whole is None else " in some subgroups or classes"
    guard = guard_of(inquiry, units, is_difference=len(sides) > 1)
    if guard is None:
        unit = "rows" if inquiry.record.target.time is None else "periods"
        too_few = note("too_few.units", *names, metric=metric.name, where=where, units=unit)
        return Estimate(value, too_few)
    result = Estimate(value, None, rule.method, (guard,), units.bounds)
    if len(sides) > 1 and not inquiry.is_strict and _are_one_model(inquiry, *sides):
        return replace(result, guards=(Guard.of_spread(guard.spread.times(0)),))
    if not result.has_width:
        return Estimate(value, note("too_few.alike", *names, metric=metric.name, where=where))
    return _with_classic_test(result, units) if _has_trials(rule) else result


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


def _has_trials(rule: Rule) -> bool:
    return rule.is_one_test_set and not rule.is_in_time


def parts_of_units(inquiry: Inquiry, units: Units, *, is_difference: bool) -> Parts:
    parts = units.parts(is_difference=is_difference)
    if not inquiry.rule.is_one_test_set:
        return parts._replace(lean=max(parts.lean, inquiry.rule.least_lean))
    runs = [Units(side).parts(is_difference=False) for side in units.sides if side.n_scores > 1]
    return parts._replace(of_mean=units.delong or parts.of_mean, runs=tuple(runs))


def guard_of(inquiry: Inquiry, units: Units, *, is_difference: bool) -> Guard | None:
    """None if one unit is all there is. A single label is enough, since it is right or wrong."""
    first, rule = units.first, inquiry.rule
    if first.tested.n_units < 2 and not (first.tested.n_rows == 1 and first.is_right_or_wrong):
        return None
    parts = parts_of_units(inquiry, units, is_difference=is_difference)
    spread = rule.spread(parts)
    if spread is None:
        return None
    spread = spread.times(rule.inflation)
    if rule.is_in_time and inquiry.whole is not None:
        # A short period cannot show how alike neighbouring rows are, so all the rows tell.
        spread = widest(spread, _inflation_in_time(inquiry.whole, units).times(parts.once.variance))
    if np.any(unseen := inquiry.variance_of_class_shares(units.sides)):
        spread = added(spread, Spread(unseen, inquiry.root.n_units - 1))
    may_be_binomial = _has_trials(rule) and first.is_right_or_wrong
    caution = rule.cautions[units.second is not None]
    return Guard(spread, units.shape, caution, may_be_binomial, inquiry.is_strict)


def _inflation_in_time(whole: Inquiry, units: Units) -> Spread:
    metric, names = units.first.metric, [side.name for side in units.sides]

    def of_all_rows() -> Spread:
        sides = whole.paired(*(whole.measure(name, metric) for name in names))
        parts = Units(*sides).parts(is_difference=len(sides) > 1)
        spread = whole.rule.spread(parts) or parts.once
        return spread.times(divide(1.0, parts.once.variance))

    return whole.remembered(("time", metric, *names), of_all_rows)


def _are_one_model(inquiry: Inquiry, a: Evidence, b: Evidence) -> bool:
    """Labels and grades can agree by chance. Real values cannot."""
    if inquiry.record.target.scores:
        return False
    first, second = (inquiry.root.record.responses(side.name, "test") for side in (a, b))
    shared = first.keys() & second.keys()
    if not all(np.array_equal(first[method], second[method]) for method in shared):
        return False
    values = [first[method] for method in shared if first[method].dtype.kind == "f"]
    return any(((each != 0) & (each != 1)).any() for each in values)


def _with_classic_test(result: Estimate, units: Units) -> Estimate:
    """Wilson, McNemar and DeLong, where the units of one test set are what they assume."""
    (guard,) = result.guards
    if discordance := units.discordance():
        n_units, lead = discordance
        counts = np.array([n_units + lead, n_units - lead]) / 2
        are_whole = np.abs(counts - counts.round()).max() < _ROUNDING * max(n_units, 1)
        wins, losses = counts.round() if are_whole else counts
        pvalue = min(2 * special.betainc(wins, losses + 1, 0.5), 1.0) if wins else 1.0
        if are_whole and units.are_equal:
            return replace(result, method="mcnemar", classic_pvalue=float(pvalue))
        return replace(result, least_pvalue=float(pvalue))
    if units.delong and guard.spread.variance == units.delong.variance:
        unskewed = replace(guard, shape=guard.shape._replace(cubes=0.0, largest=0.0))
        return replace(result, method="delong t", guards=(unskewed,))
    is_wilson = units.second is None and guard.wilson_share > 0.999
    return replace(result, method="wilson") if is_wilson else result

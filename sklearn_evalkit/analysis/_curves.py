"""ROC, decision and reliability curves with their bands, for the displays."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._validation import Array, check_fraction, check_numbers
from ..evaluation import Evaluation, Record, one_vs_rest, record_of, with_responses
from ..inference import Estimate, Inquiry, estimate
from ..metrics import Metric, NetBenefitCurve, ReliabilityCurve, RocCurve, probability_grid
from ._by import parts_of
from ._calibration import pooled_record_of
from ._claims import check_probabilities_stored, claims_in

_FALSE_POSITIVE_RATES = np.linspace(0, 1, 101)
_MOST_CUTS = 401
_THRESHOLDS = np.arange(1, 100) / 100
_MOST_THRESHOLDS = 2000
_HISTOGRAM_BINS = 20


@dataclass(frozen=True, eq=False)
class Curve:
    """One line of a display."""

    model: str | None
    #: The subgroup or the class, in words.
    part: str | None
    x: Array
    y: Array
    low: Array | None
    high: Array | None
    score: float | None = None
    #: The edges of some bins along x, and the share of the weight in each.
    histogram: tuple[Array, Array] | None = None


def _curve(
    model: str, part: str | None, x: Array, result: Estimate, level: float, **more: Any
) -> Curve:
    y = np.full(len(x), np.nan) if result.value is None else result.value
    return Curve(model, part, x, y, *result.limits(level), **more)


def roc_curves(
    ev: Evaluation,
    *,
    by: Any = None,
    confidence_level: float = 0.95,
    average: str = "auto",
) -> list[Curve]:
    """The splits' mean true positive rate at each false positive rate, and their mean AUC."""
    record, level = record_of(ev, average), check_fraction(confidence_level, "confidence_level")
    classes = record.target.classes
    if classes is None:
        raise ValueError("A ROC curve needs classifiers, but the models are regressors.")
    if len(classes) == 2:
        curves = _roc_curves(record, None, by, level)
    else:
        curves = [
            curve
            for label in classes.tolist()
            for curve in _roc_curves(one_vs_rest(record, label), str(label), by, level)
        ]
    if all(curve.score is None for curve in curves):
        advice = "Evaluate with larger test sets" if by is None else "Pass larger subgroups"
        raise ValueError(f"No test set holds both classes. {advice}.")
    return sorted(curves, key=lambda curve: ev.names.index(str(curve.model)))


def _roc_curves(record: Record, of_class: str | None, by: Any, level: float) -> list[Curve]:
    whole, area, curves = Inquiry.of(record), record.metric("roc_auc"), []
    if unscored := whole.why_unscored(area):
        raise ValueError(str(unscored))
    for part in parts_of(whole, by):
        inquiry, title = part.inquiry, ", ".join(filter(None, (of_class, part.text))) or None
        sizes = inquiry.record.splits.test.sizes
        is_a_group = part.subgroup and part.subgroup.is_a_group
        pooled = inquiry.pools(area) if is_a_group else pools_rankings(inquiry)
        n_cuts = int(np.clip(sizes.sum() if pooled else sizes.max(), 1, _MOST_CUTS))
        kernel = RocCurve(record.target.positive(), _FALSE_POSITIVE_RATES, n_cuts)
        metric = Metric("A ROC curve", kernel, 1, area.methods)
        for name in record.fitted_names:
            band = estimate(inquiry, inquiry.measure(name, metric))
            auc = inquiry.measure(name, area)
            score = float(auc.estimate) if auc.n_scores else None
            curves.append(_curve(name, title, _FALSE_POSITIVE_RATES, band, level, score=score))
    return curves


def decision_curves(
    ev: Evaluation,
    *,
    thresholds: Any = None,
    by: Any = None,
    difference: tuple[str, str] | None = None,
    confidence_level: float = 0.95,
    average: str = "auto",
) -> list[Curve]:
    """Net benefit at each threshold. The curve without a model is that of treating everyone."""
    record, level = record_of(ev, average), check_fraction(confidence_level, "confidence_level")
    if difference is not None:
        if isinstance(difference, str) or len(difference) != 2 or difference[0] == difference[1]:
            raise ValueError(f"difference must name two models, as in (a, b); got {difference!r}.")
        record = record_of(ev.select(list(difference)), average)
    check_probabilities_stored(record, "A decision curve")
    x = _THRESHOLDS if thresholds is None else _check_thresholds(thresholds)
    kernel = NetBenefitCurve(record.target.positive(), x)
    metric, curves = Metric("net benefit", kernel, 1, ("reached",)), []
    for name in record.fitted_names:
        stored = record.responses(name, "test")
        binned = with_responses(
            record, name, **stored, reached=kernel.bins_of(stored["predict_proba"])
        )
        record = replace(record, models=record.models | binned.models)
    for part in parts_of(Inquiry.of(record), by):
        inquiry = part.inquiry
        measured = {name: inquiry.measure(name, metric) for name in record.models}
        if difference is not None:
            a, b = difference
            band = estimate(inquiry, measured[a], measured[b])
            curves.append(_curve(f"{a} minus {b}", part.text, x, band, level))
            continue
        for name in record.fitted_names:
            curves.append(_curve(name, part.text, x, estimate(inquiry, measured[name]), level))
        share = share_of_tested_positives(inquiry.record, pooled=inquiry.pools(metric))
        curves.append(Curve(None, part.text, x, share - (1 - share) * kernel.odds, None, None))
    return curves


def pools_rankings(inquiry: Inquiry) -> bool:
    """For a curve, which has no name that could say that it ranks within groups."""
    ranking = Metric("a ranking", RocCurve(1, _FALSE_POSITIVE_RATES, 1), 1, ("predict_proba",))
    if inquiry.root.record.ranks_within_clusters(ranking.kernel):
        raise ValueError(
            f"Each split would rank rows only within {inquiry.record.target.cluster_noun}s. "
            "Leave out average."
        )
    return inquiry.pools(ranking)


def share_of_tested_positives(record: Record, *, pooled: bool) -> float:
    """For a reference line, which must be averaged as its curve is."""
    target, test = record.target, record.splits.test
    usable = np.any([record.usable(name) for name in record.models], axis=0)
    if not usable.any():
        return np.nan
    rows = test.values[test.places(usable)]
    batch = record.batch(rows, "predict", rows, None if pooled else test.sizes[usable])
    totals, positives = batch.total_weight, batch.total(1.0 * (batch.y == target.positive()))
    return float(np.mean(positives[totals > 0] / totals[totals > 0])) if totals.any() else np.nan


def _check_thresholds(thresholds: Any) -> Array:
    x = np.unique(check_numbers(np.atleast_1d(thresholds), "thresholds"))
    if x[0] < 0 or x[-1] >= 1 or len(x) > _MOST_THRESHOLDS:
        raise ValueError(
            f"thresholds must be up to {_MOST_THRESHOLDS:,} probabilities from 0 to below 1, not "
            "percentages. At 1 the net benefit is undefined."
        )
    return x


def reliability_curves(
    ev: Evaluation,
    *,
    by: Any = None,
    confidence_level: float = 0.95,
    average: str = "auto",
) -> list[Curve]:
    """The share of claims that come true at each probability, as an isotonic fit."""
    record = pooled_record_of(ev, average)
    level = check_fraction(confidence_level, "confidence_level")
    check_probabilities_stored(record, "A reliability curve")
    curves = []
    for part in parts_of(Inquiry.of(record), by):
        for name in record.fitted_names:
            claims = claims_in(part.inquiry, name)
            if claims is None:
                continue
            kernel = ReliabilityCurve(claims.positive, probability_grid(claims.probability))
            metric = Metric("reliability", kernel, 1, ("predict_proba",))
            band = estimate(claims.inquiry, claims.inquiry.measure(name, metric))
            totals, edges = np.histogram(
                claims.probability, _HISTOGRAM_BINS, (0, 1), weights=claims.weight
            )
            histogram = edges, totals / totals.sum()
            curves.append(_curve(name, part.text, kernel.x, band, level, histogram=histogram))
    return curves

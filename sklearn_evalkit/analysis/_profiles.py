"""The curves that displays draw for an Evaluation."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .._validation import Array, BinaryScores
from ..evaluation import Record
from ..inference import Estimate, Inquiry, estimate
from ..metrics import (
    CostEnvelope,
    Levels,
    Metric,
    ThresholdTrace,
    break_even_point,
    hull_of_levels,
    tally_levels,
    threshold_trace,
)
from ._costs import CostRangeRow, cost_table
from ._curves import pools_rankings, share_of_tested_positives
from ._held_out_costs import CostStudy, positive_scores, response_method, shared_splits
from ._table import Table

_RECALLS = np.linspace(0, 1, 201)
_CUTS_FOR_A_BAND = 101


class CostProfile(NamedTuple):
    cost: Array
    #: The best threshold at each probability cost.
    thresholds: Array | None
    band: tuple[Array, Array] | None


def _levels(record: Record, score: Array, span: slice | Array) -> Levels:
    rows, target = record.splits.test.values[span], record.target
    kept = slice(None) if target.weight is None else target.weight[rows] > 0
    weight = None if target.weight is None else target.weight[rows][kept]
    is_positive = target.y[rows][kept] == target.positive()
    return tally_levels(BinaryScores(is_positive, score[span][kept], weight, None))


def _splits_to_draw(record: Record, name: str) -> Array:
    """Those that all models have; but each model has its own training runs."""
    return shared_splits(record) if record.model(name).n_runs is None else record.usable(name)


def _levels_by_split(record: Record, name: str) -> list[Levels]:
    """Of the splits that hold both classes, or of all together if rankings are pooled."""
    score, test = positive_scores(record, name), record.splits.test
    drawn = _splits_to_draw(record, name)
    spans = (
        [test.places(drawn)]
        if pools_rankings(Inquiry.of(record))
        else map(test.span, np.flatnonzero(drawn).tolist())
    )
    of_splits = (_levels(record, score, span) for span in spans)
    usable = [each for each in of_splits if each.positives.any() and each.negatives.any()]
    if not usable:
        raise ValueError(
            "No test set holds both classes, and the scores of different fits must not be pooled "
            f"into one ranking. Evaluate with {Inquiry.of(record).variance_estimator.advice}."
        )
    return usable


def cost_profiles(
    record: Record, x: Array, level: float, ratios: Array, prevalence: float
) -> tuple[dict[str, CostProfile], Table[CostRangeRow] | None]:
    """Each model's held-out cost, and the table of ``compare_costs`` for ratios that lie in ``x``.

    On one test set they are envelopes, and there is no table.
    """
    inquiry, names = Inquiry.of(record), record.fitted_names
    if inquiry.is_one_test_set:
        return {name: _envelope_profile(inquiry, name, x, level) for name in names}, None
    study = CostStudy(inquiry, x)
    models = {name: study.costs(name) for name in names}
    profiles = {
        name: _profile(estimate(inquiry, costs.evidence), level, costs.thresholds)
        for name, costs in models.items()
    }
    return profiles, cost_table(study, models, ratios, prevalence, 1 - level)


def cost_difference(record: Record, a: str, b: str, x: Array, level: float) -> CostProfile:
    record.model(a), record.model(b)
    inquiry = Inquiry.of(record)
    if inquiry.is_one_test_set:
        first, second = (_envelope_profile(inquiry, name, x, None).cost for name in (a, b))
        return CostProfile(first - second, None, None)
    study = CostStudy(inquiry, x)
    return _profile(estimate(inquiry, study.costs(a).evidence, study.costs(b).evidence), level)


def _profile(curve: Estimate, level: float, thresholds: Array | None = None) -> CostProfile:
    return CostProfile(curve.value, thresholds, curve.limits(level) if curve.margins else None)


def _envelope_profile(inquiry: Inquiry, name: str, x: Array, level: float | None) -> CostProfile:
    record = inquiry.record
    hulls = [hull_of_levels(levels) for levels in _levels_by_split(record, name)]
    cost = np.mean([hull.cost_at(x) for hull in hulls], axis=0)
    thresholds = hulls[0].thresholds[hulls[0].best_at(x)] if len(hulls) == 1 else None
    if level is None:
        return CostProfile(cost, thresholds, None)
    # The doubt of the envelope over some of the thresholds stands for that of the exact one.
    kernel = CostEnvelope(record.target.positive(), x, _CUTS_FOR_A_BAND)
    metric = Metric("cost", kernel, 1, (response_method(record, name),))
    curve = estimate(inquiry, inquiry.measure(name, metric))
    return _profile(replace(curve, value=cost), level, thresholds)


def pooled_thresholds(record: Record, name: str, costs: Array | None) -> ThresholdTrace:
    """The counts of all splits at each fixed threshold, which is no ranking of their scores."""
    kept = record.splits.test.places(_splits_to_draw(record, name))
    levels = _levels(record, positive_scores(record, name), kept)
    if not (levels.positives.any() and levels.negatives.any()):
        raise ValueError("The test rows hold only one class. Test on rows of both.")
    return threshold_trace(levels, costs)


def mean_precision_recall(record: Record, name: str) -> tuple[Array, Array, float]:
    """The splits' mean precision at each recall, and their mean break-even point."""
    by_split, precisions = _levels_by_split(record, name), []
    for levels in by_split:
        trace = threshold_trace(levels, None)
        reached = np.searchsorted(trace.recall, np.maximum(_RECALLS - 1e-12, 1e-300))
        precisions.append(trace.precision[reached])
    points = [break_even_point(levels.positives, levels.negatives) for levels in by_split]
    return _RECALLS, np.mean(precisions, axis=0), float(np.mean(points))


def precision_by_chance(record: Record, kind: str) -> float:
    pooled = kind != "pr" or pools_rankings(Inquiry.of(record))
    return share_of_tested_positives(record, pooled=pooled)

"""The curves that displays draw for an Evaluation."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .._validation import Array, BinaryScores
from ..evaluation._record import Record
from ..inference import rule_for
from ..metrics._hull import hull_of_levels
from ..metrics._levels import Levels, break_even_point, tally_levels
from ..metrics._traces import ThresholdTrace, threshold_trace
from ..stats._band import band_of_levels, cost_margins
from ..stats._results import critical_value
from ._held_out_costs import CostStudy, positive_scores, shared_splits

_RECALLS = np.linspace(0, 1, 201)


class CostProfile(NamedTuple):
    cost: Array
    #: The best threshold at each probability cost.
    thresholds: Array | None
    band: tuple[Array, Array] | None


def _levels(record: Record, score: Array, span: slice | Array) -> Levels:
    rows, target = record.splits.test.values[span], record.target
    data = BinaryScores(target.y[rows] == target.positive(), score[span], None, None)
    if target.weight is not None:
        weight = target.weight[rows]
        data = BinaryScores(
            data.positive[weight > 0], data.score[weight > 0], weight[weight > 0], None
        )
    return tally_levels(data)


def _levels_by_split(record: Record, name: str) -> Iterator[Levels]:
    """Of the splits that hold both classes."""
    score = positive_scores(record, name)
    for split in np.flatnonzero(shared_splits(record)).tolist():
        levels = _levels(record, score, record.splits.test.span(split))
        if levels.positives.any() and levels.negatives.any():
            yield levels


def _at_least_one(found: list[Levels]) -> list[Levels]:
    if not found:
        raise ValueError(
            "No test set holds both classes, and the scores of different fits must not be pooled "
            "into one ranking. Evaluate with stratified hold-outs or k-fold."
        )
    return found


def cost_profiles(record: Record, x: Array, level: float) -> dict[str, CostProfile]:
    """Each model's held-out cost; on a single split, its envelope."""
    z = critical_value(level)
    if record.design.kind == "single_split":
        return {name: _envelope_profile(record, name, x, z) for name in record.fitted_names}
    study, profiles = CostStudy(record), {}
    for name in record.fitted_names:
        errors = study.errors(name, x)
        cost, margin = _mean_and_margin(study, errors.costs, level)
        band = None
        if margin is not None:
            fnr, fpr = (np.nanmean(each, axis=1).clip(0, 1) for each in (errors.fnr, errors.fpr))
            n_positives, n_negatives = (size / 1.5 for size in study.class_sizes)
            below, above = np.maximum(
                cost_margins(x, fnr, fpr, n_positives, n_negatives, z), margin
            )
            band = (cost - below).clip(0), (cost + above).clip(max=1)
        profiles[name] = CostProfile(cost, errors.thresholds, band)
    return profiles


def cost_difference(record: Record, a: str, b: str, x: Array, level: float) -> CostProfile:
    record.model(a), record.model(b)
    if record.design.kind == "single_split":
        first, second = (_envelope_profile(record, name, x, None).cost for name in (a, b))
        return CostProfile(first - second, None, None)
    study = CostStudy(record)
    gap, margin = _mean_and_margin(
        study, study.errors(a, x).costs - study.errors(b, x).costs, level
    )
    return CostProfile(gap, None, None if margin is None else (gap - margin, gap + margin))


def _mean_and_margin(study: CostStudy, values: Array, level: float) -> tuple[Array, Array | None]:
    design, mean = study.record.design, values[:, study.scored].mean(axis=1)
    if rule_for(design).obstacle:
        return mean, None
    critical = critical_value(level, int(study.scored.sum()) - 1)
    return mean, critical * np.sqrt(
        rule_for(design).variance_of_scores(values.T[study.scored], study.scored)
    )


def _envelope_profile(record: Record, name: str, x: Array, z: float | None) -> CostProfile:
    (levels,) = _at_least_one(list(_levels_by_split(record, name)))
    hull, target, band = hull_of_levels(levels), record.target, None
    if z is not None and target.weight is None and target.groups is None and not record.design.leak:
        band = band_of_levels(levels, x, z, 200, np.random.default_rng(0))
    return CostProfile(hull.cost_at(x), hull.thresholds[hull.best_at(x)], band)


def pooled_thresholds(record: Record, name: str, costs: Array | None) -> ThresholdTrace:
    """The counts of all splits at each fixed threshold, which is no ranking of their scores."""
    kept = np.repeat(shared_splits(record), record.splits.test.sizes)
    levels = _levels(record, positive_scores(record, name), kept)
    if not (levels.positives.any() and levels.negatives.any()):
        raise ValueError("The test rows hold only one class. Evaluate with a stratified splitter.")
    return threshold_trace(levels, costs)


def mean_precision_recall(record: Record, name: str) -> tuple[Array, Array, float]:
    """The splits' mean precision at each recall, and their mean break-even point."""
    found, precisions = _at_least_one(list(_levels_by_split(record, name))), []
    for levels in found:
        trace = threshold_trace(levels, None)
        reached = np.searchsorted(trace.recall, np.maximum(_RECALLS - 1e-12, 1e-300))
        precisions.append(trace.precision[reached])
    points = [break_even_point(levels.positives, levels.negatives) for levels in found]
    return _RECALLS, np.mean(precisions, axis=0), float(np.mean(points))

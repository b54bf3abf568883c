"""Sentences that several footers share."""

import numpy as np

from .._validation import Array
from ..evaluation._record import Record
from ..inference import Evidence, Inquiry
from ..metrics._kernels import Metric

# Below these sizes of a test set, the mean of a ratio over splits drifts from its value on
# plentiful data.
_FEW_OF_A_CLASS = 10
_FEW_ROWS = 30


def failed_fits(record: Record) -> list[str]:
    return [
        f"{name}: the fit failed on {model.failed.sum()} of {len(model.failed)} splits, which are "
        "left out."
        for name, model in record.models.items()
        if model.failed.any()
    ]


def undefined_splits(name: str, metric: Metric, scores: Array, undefined: Array) -> str:
    if not undefined.any():
        return ""
    outcome = (
        "which are left out"
        if np.isnan(scores[undefined]).all()
        else "which take scikit-learn's conventional value"
    )
    count = f"{undefined.sum()} of {len(scores)} splits"
    return f"{name}: {metric.name} is undefined on {count}, {outcome}."


def cannot_pool(metric: Metric) -> str:
    return (
        f"{metric.name} has no value on test sets of one row, as under leave-one-out: one row "
        "cannot be ranked, and the scores of different fits must not be pooled into one ranking. "
        "Use hold-outs or k-fold."
    )


def gaps(inquiry: Inquiry, evidence: Evidence) -> str:
    """Why some or all of a model's splits have no score."""
    metric, measurement = evidence.metric, evidence.measurement
    if not inquiry.can_score(metric):
        return cannot_pool(metric)
    return undefined_splits(evidence.name, metric, measurement.scores, measurement.undefined)


def cautions(inquiry: Inquiry, metrics: list[Metric]) -> list[str]:
    """What is known to weaken these metrics' estimates or intervals on this record."""
    record, averages = inquiry.record, inquiry.averages_splits
    notes = []

    def names(wanted: list[bool]) -> str:
        return ", ".join(metric.name for metric, keep in zip(metrics, wanted, strict=True) if keep)

    replayed = names([each.kernel.is_slow for each in metrics])
    if replayed and averages:
        notes.append(
            f"For {replayed} only the splits' scores are used, so intervals may be too narrow."
        )
    ratios = names([not each.kernel.is_mean for each in metrics])
    if ratios and averages and _has_small_test_sets(record):
        notes.append(
            f"The test sets are small, so the mean of {ratios} over them can be biased. Larger "
            "test sets (fewer folds) reduce that."
        )
    areas = names([each.kernel.is_optimistic for each in metrics])
    if areas:
        notes.append(f"{areas} picks its thresholds on the test rows, so it is optimistic.")
    return notes


def _has_small_test_sets(record: Record) -> bool:
    size, target = record.splits.test.sizes.mean(), record.target
    if target.classes is None:
        return bool(size < _FEW_ROWS)
    return bool(size * np.bincount(target.y).min() / len(target.y) < _FEW_OF_A_CLASS)

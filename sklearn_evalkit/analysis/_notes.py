"""Sentences that several footers share."""

import numpy as np

from .._validation import Array
from ..evaluation._record import Record
from ..metrics._kernels import (
    CostAreaKernel,
    Kernel,
    LossKernel,
    Metric,
    RocAucKernel,
    SmoothKernel,
)

# Below these sizes of a test set, the mean of a ratio over splits drifts from its value on
# plentiful data.
_FEW_OF_A_CLASS = 10
_FEW_ROWS = 30


def subject(record: Record) -> str:
    if record.design.kind == "single_split":
        return "these fitted models only, not what another training set would give"
    sizes = record.splits.train_sizes
    rows = f"{sizes.mean():,.0f} rows" + " drawn with repeats" * (record.design.kind == "bootstrap")
    steady = ", if the data do not drift" * (record.design.kind == "forward")
    about = "about " * bool(np.ptp(sizes))
    return f"each learner's expected score when trained on {about}{rows}{steady}"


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


def cautions(record: Record, metrics: list[Metric]) -> list[str]:
    """What is known to weaken these metrics' estimates or intervals on this record."""
    averages = record.design.kind != "single_split" and not record.design.one_row_tests
    notes = []

    def names(wanted: list[bool]) -> str:
        return ", ".join(metric.name for metric, keep in zip(metrics, wanted, strict=True) if keep)

    replayed = names([not isinstance(each.kernel, SmoothKernel) for each in metrics])
    if replayed and averages:
        notes.append(
            f"For {replayed} only the splits' scores are used, so intervals may be too narrow."
        )
    ratios = names([not _is_a_mean(each.kernel) for each in metrics])
    if ratios and averages and _has_small_test_sets(record):
        notes.append(
            f"The test sets are small, so the mean of {ratios} over them can be biased. Larger "
            "test sets (fewer folds) reduce that."
        )
    areas = names([isinstance(each.kernel, CostAreaKernel) for each in metrics])
    if areas:
        notes.append(f"{areas} picks its thresholds on the test rows, so it is optimistic.")
    return notes


def _is_a_mean(kernel: Kernel) -> bool:
    """Of rows or of pairs, so that the size of a test set does not bias it."""
    is_root = isinstance(kernel, LossKernel) and kernel.root
    return (kernel.per_row and not is_root) or isinstance(kernel, RocAucKernel)


def _has_small_test_sets(record: Record) -> bool:
    size, target = record.splits.test.sizes.mean(), record.target
    if target.classes is None:
        return bool(size < _FEW_ROWS)
    return bool(size * np.bincount(target.y).min() / len(target.y) < _FEW_OF_A_CLASS)

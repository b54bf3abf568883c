"""Each split's score and confusion matrix, as scikit-learn would give them."""

from typing import Any

import numpy as np
from sklearn import metrics
from sklearn.exceptions import UndefinedMetricWarning

from .._validation import Array
from .._warn import warn
from ..metrics import Scoring
from ._measure import measure
from ._record import Record

# On a constant target scikit-learn gives these a conventional value, mostly with no warning.
_RELATIVE_TO_SPREAD = (
    metrics.explained_variance_score,
    metrics.r2_score,
    metrics.d2_absolute_error_score,
    metrics.d2_pinball_score,
    metrics.d2_tweedie_score,
    metrics.matthews_corrcoef,
    metrics.adjusted_rand_score,
    metrics.adjusted_mutual_info_score,
    metrics.normalized_mutual_info_score,
    metrics.homogeneity_score,
    metrics.v_measure_score,
)


def split_scores(record: Record, scoring: Any, on: str) -> dict[str, Array]:
    metric = record.metric_as_given(scoring)
    record.check_responses(metric.name, metric.methods, on)
    measured = {name: measure(record, name, metric, on=on) for name in record.models}
    constant = _constant_targets(record, scoring, on)
    counts = {
        name: int((each.undefined | (constant & ~record.models[name].failed)).sum())
        for name, each in measured.items()
    }
    if any(counts.values()):
        warn(
            f"{metric.name} is undefined on some splits, where a class is never true or never "
            f"predicted, or the target is constant, as it is on one row. Splits by model: "
            f"{counts}.",
            UndefinedMetricWarning,
        )
    return {name: each.scores[: record.models[name].n_entries] for name, each in measured.items()}


def _constant_targets(record: Record, scoring: Any, on: str) -> Array:
    """The splits whose target does not vary, if the metric is relative to that variation."""
    constant = np.zeros(len(record.splits), dtype=bool)
    if not record.target.scores and Scoring.of(scoring).parts.metric in _RELATIVE_TO_SPREAD:
        rows, target = record.splits.rows(on), record.target
        for split in np.flatnonzero(rows.sizes).tolist():
            own = rows[split]
            y = target.y[own if target.weight is None else own[target.weight[own] > 0]]
            constant[split] = (y == y[:1]).all()
    return constant


def confusion_matrices(record: Record) -> dict[str, Array]:
    classes, test = record.target.classes, record.splits.test
    if classes is None:
        raise ValueError("Confusion matrices need classifiers, but the models are regressors.")
    k, matrices = len(classes), {}
    n_columns = k + bool(record.strays)
    for name, model in record.models.items():
        failed = model.failed[: model.n_entries]
        exact = record.target.weight is None and not failed.any()
        cells = np.zeros((len(failed), k * n_columns), dtype=np.int64 if exact else np.float64)
        for split in np.flatnonzero(record.usable(name)).tolist():
            if "predict" not in model.responses["test"]:
                raise ValueError(f"The model {name!r} has no predicted labels. Store 'predict'.")
            predicted = model.responses["test"]["predict"][test.span(split)]
            batch = record.batch(test[split], "predict", predicted)
            pairs = batch.y.astype(int) * n_columns + predicted
            cells[split] = np.bincount(pairs, batch.weight, k * n_columns)
        if failed.any():
            cells[failed] = np.nan
        matrices[name] = cells.reshape(-1, k, n_columns)
    return matrices

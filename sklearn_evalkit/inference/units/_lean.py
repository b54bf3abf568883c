"""How far the fits' leaning moves a ranking of all their scores together.

The classes of a test set are missing from its training set, so its fit scores them lower. A model
that knows only the class shares then ranks nearly every pair of rows from two splits wrongly.
"""

import numpy as np

from ..._validation import Array
from ...evaluation import Record, measure_pooled, with_responses
from ...metrics import Metric, divide

_DIGITS = 9


def leaning_of_splits(record: Record) -> Array:
    """By split and class: the log of its share of all the rows over that of the training rows."""
    y, k = record.target.y, len(np.asarray(record.target.classes))
    counts = np.array([np.bincount(y[train], minlength=k) for train, _ in record.splits]).clip(0.5)
    shares = counts / counts.sum(axis=1, keepdims=True)
    return np.asarray(np.log(shares.mean(axis=0) / shares))


def effect_of_leaning(
    record: Record, name: str, metric: Metric, splits: Array, lean: Array
) -> Array:
    """The change in the pooled score if it is undone; 0 unless the fits are seen to lean."""
    method, sizes = (
        metric.method_among(record.responses(name, "test"), name),
        record.splits.test.sizes,
    )
    scores, shift = record.responses(name, "test")[method], lean.repeat(sizes, axis=0)
    if method == "predict_proba":
        level = scores * np.exp(shift)
        level = divide(level, level.sum(axis=1, keepdims=True))
    else:
        level = scores + (shift if scores.ndim > 1 else shift[:, 1] - shift[:, 0])
    filled = splits & (sizes > 0)

    def spread_of_splits(values: Array) -> float:
        totals = np.add.reduceat(values, (sizes.cumsum() - sizes)[sizes > 0])[filled[sizes > 0]]
        return float((totals.T / sizes[filled]).var(axis=-1).sum())

    if filled.sum() < 2 or spread_of_splits(level) >= spread_of_splits(scores):
        return np.zeros(metric.kernel.shape)
    levelled = with_responses(record, name, **{method: level.round(_DIGITS)})
    before, after = (
        measure_pooled(each, name, metric, splits).scores[splits][0] for each in (record, levelled)
    )
    return np.asarray(np.nan_to_num(after - before))

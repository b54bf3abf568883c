"""The stratification bias of a ranking that pools several fits (Parker, Günter and Bedo, 2007).

The classes of a test set are missing from its training set, so its fit scores them lower. A model
that knows only the class shares then ranks nearly every pair of rows from two splits wrongly.
"""

import numpy as np

from ..._validation import Array
from ...evaluation import Record, measure_pooled, with_responses
from ...metrics import Metric, divide

_DIGITS = 9


def prior_shifts(record: Record) -> Array:
    """By split and class: the log of its share of all the rows over that of the training rows."""
    y, k = record.target.y, len(np.asarray(record.target.classes))
    counts = np.array([np.bincount(y[train], minlength=k) for train, _ in record.splits]).clip(0.5)
    shares = counts / counts.sum(axis=1, keepdims=True)
    return np.asarray(np.log(shares.mean(axis=0) / shares))


def stratification_bias(record: Record, name: str, metric: Metric, shifts: Array) -> Array:
    """The change in the pooled score once each fit's class shares are evened out.

    It is 0 unless that brings the splits' mean scores closer together.
    """
    splits, sizes = record.usable(name), record.splits.test.sizes
    method = metric.method_among(record.responses(name, "test"), name)
    scores, shift = record.responses(name, "test")[method], shifts.repeat(sizes, axis=0)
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

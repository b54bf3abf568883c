"""The least doubt in a classifier's score, for a metric that has no interval from its counts.

Resampling sees no doubt in a class without errors. So add the z² rows of Wilson's interval to a
class, all wrong or all right, and see how far the metric moves. For a perfect accuracy or recall
this gives Wilson's own limit.
"""

import numpy as np

from .._validation import Array
from ..metrics import Batch
from ._evidence import Evidence

_TEST_SETS, _RAREST_CLASSES = 3, 2


def unseen_rows_interval(evidence: Evidence, inflation: float, z: float) -> tuple[float, float]:
    """Before the scorer's sign."""
    splits = evidence.tested.splits
    if not evidence.pooled:
        splits = splits & (splits.cumsum() <= _TEST_SETS)
    record, kernel = evidence.record, evidence.metric.kernel
    _, batch = record.batch_of_splits(
        evidence.name, evidence.method, splits, pooled=evidence.pooled
    )
    wanted = z**2 * inflation * batch.sizes.mean() / evidence.tested.n_rows
    n_added = max(round(wanted), 1)
    before, counts = kernel.measure(batch).values, np.bincount(batch.y, minlength=2)
    rarest = counts.argsort(kind="stable")[:_RAREST_CLASSES].tolist()

    changes = [0.0]
    for response_of in (_typical_response, _extreme_response):
        for said in rarest:
            response = response_of(batch, said)
            for true in rarest:
                moved = kernel.measure(_with_rows(batch, true, response, n_added)).values - before
                if np.isfinite(moved).any():
                    changes.append(moved[np.isfinite(moved)].mean() * wanted / n_added)
        if any(changes):
            break
    value = evidence.metric.sign * float(evidence.estimate)
    return value + min(changes), value + max(changes)


def _strength(batch: Batch, label: int) -> Array:
    """How much each response favours a class."""
    if batch.response.ndim == 2:
        return batch.response[:, label]
    return batch.response if label else -batch.response


def _typical_response(batch: Batch, label: int) -> Array:
    """What the model says of the middle row of a class."""
    rows = np.flatnonzero(batch.y == label)
    if batch.method == "predict" or not len(rows):
        return _extreme_response(batch, label)
    middle = rows[_strength(batch, label)[rows].argsort()[len(rows) // 2]]
    return np.asarray(batch.response[middle])


def _extreme_response(batch: Batch, label: int) -> Array:
    """For a model whose scores are all alike."""
    response = batch.response
    if batch.method == "predict":
        return np.asarray(label, dtype=response.dtype)
    if response.ndim == 1:
        return np.asarray(response.max() + 1 if label else response.min() - 1)
    top = 1 if batch.method == "predict_proba" else np.abs(response).max() + 1
    sure = top * (np.arange(response.shape[1]) == label)
    return np.asarray((response[0] + sure) / 2, dtype=response.dtype)


def _with_rows(batch: Batch, true: int, response: Array, count: int) -> Batch:
    """Each test set with ``count`` more rows."""
    places = np.repeat(batch.starts, count)
    weight = batch.weight
    return Batch(
        np.insert(batch.y, places, true),
        batch.method,
        np.insert(batch.response, places, response, axis=0),
        None if weight is None else np.insert(weight, places, weight @ weight / weight.sum()),
        batch.sizes + count,
    )

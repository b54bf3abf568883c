"""Scoring a record's stored predictions."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._validation import Array
from ..metrics._kernels import Metric, SmoothKernel
from ._record import Record, chunks


@dataclass(frozen=True)
class Measurement:
    """One model under one metric."""

    #: One a split, with the scorer's sign; NaN where the fit failed or the metric is undefined.
    scores: Array
    #: The fitted splits whose score is NaN or a convention.
    undefined: Array
    #: The kernel's sums over the splits that have a score.
    sums: Any
    #: Each prediction's weighted influence on the pooled value, before the scorer's sign.
    influence: Array | None


def measure(
    record: Record,
    name: str,
    metric: Metric,
    *,
    on: str = "test",
    chosen: Array | None = None,
    influence: bool = False,
) -> Measurement:
    rows, kernel = record.splits.rows(on), metric.kernel
    responses, usable = record.responses(name, on), ~record.models[name].failed & (rows.sizes > 0)
    if chosen is not None:
        usable &= chosen
    scores, undefined = np.full(len(usable), np.nan), np.zeros(len(usable), dtype=bool)
    if not usable.any():
        return Measurement(scores, undefined, None, None)
    method, sums = metric.method_among(responses, name), 0.0
    terms = np.zeros(len(rows.values)) if influence and isinstance(kernel, SmoothKernel) else None
    for splits, span in chunks(rows, usable):
        batch = record.batch(rows.values[span], method, responses[method][span], rows.sizes[splits])
        found = kernel.measure(batch)
        weighs = batch.total_weight > 0
        scores[splits] = np.where(weighs, metric.sign * found.values + 0.0, np.nan)
        undefined[splits] = found.undefined | ~weighs
        sums = sums + found.sums[~np.isnan(scores[splits])].sum(axis=0)
        if terms is not None:
            terms[span] = found.terms
    if terms is not None and isinstance(kernel, SmoothKernel):
        for _, span in chunks(rows, ~np.isnan(scores)):
            terms[span] = _influence(record, kernel, terms[span], rows.values[span], sums)
    return Measurement(scores, undefined, sums, terms)


def measure_pooled(record: Record, name: str, metric: Metric, chosen: Array) -> Measurement:
    """Score the chosen splits' predictions as one test set, whose score all of them get."""
    kernel = metric.kernel
    method = metric.method_among(record.responses(name, "test"), name)
    rows, batch = record.batch_of_splits(name, method, chosen, pooled=True)
    found, terms = kernel.measure(batch), None
    if isinstance(kernel, SmoothKernel):
        terms = np.zeros(len(record.splits.test.values))
        kept = np.repeat(chosen, record.splits.test.sizes)
        terms[kept] = _influence(record, kernel, found.terms, rows, found.sums[0])
    scores = np.where(chosen, metric.sign * found.values[0] + 0.0, np.nan)
    return Measurement(scores, chosen & found.undefined[0], found.sums[0], terms)


def _influence(record: Record, kernel: SmoothKernel, terms: Array, rows: Array, sums: Any) -> Array:
    y, weight = record.target.y, record.target.weight
    influence = kernel.influence(terms, y.take(rows), sums)
    return influence if weight is None else influence * weight.take(rows)

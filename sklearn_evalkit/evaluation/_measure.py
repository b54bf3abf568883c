"""Scoring a record's stored predictions."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._validation import Array
from ..metrics import Batch, Measured, Metric, SmoothKernel
from ._record import Record, chunks


@dataclass(frozen=True)
class Measurement:
    """One model under one metric."""

    #: A number or a curve for each split, with the scorer's sign. NaN where there is none.
    scores: Array
    #: The fitted splits whose score is NaN or a convention.
    undefined: Array
    #: The kernel's sums over the splits that have a score.
    sums: Any
    #: Each prediction's weighted influence on the pooled value, before the scorer's sign.
    influence: Array | None
    #: With an influence: how far the mean value lies above that of plentiful rows, likewise.
    bias: float = 0.0


def measure(
    record: Record,
    name: str,
    metric: Metric,
    *,
    on: str = "test",
    chosen: Array | None = None,
    influence: bool = False,
) -> Measurement:
    record, rows, kernel = record.seen_by(metric), record.splits.rows(on), metric.kernel
    responses, usable = record.responses(name, on), ~record.models[name].failed & (rows.sizes > 0)
    if chosen is not None:
        usable &= chosen
    scores = np.full((len(usable), *kernel.shape), np.nan)
    bias = np.zeros(len(usable))
    undefined, scored = np.zeros((2, len(usable)), dtype=bool)
    if not usable.any():
        return Measurement(scores, undefined, None, None)
    method, sums = metric.method_among(responses, name), 0.0
    terms = np.zeros(len(rows.values)) if influence and isinstance(kernel, SmoothKernel) else None
    for splits, span in chunks(rows, usable):
        batch = record.batch(rows.values[span], method, responses[method][span], rows.sizes[splits])
        measured = kernel.measure_without_terms(batch) if terms is None else kernel.measure(batch)
        scores[splits] = _signed_values(metric, measured, batch)
        undefined[splits] = measured.undefined | (batch.total_weight == 0)
        scored[splits] = ~np.isnan(scores[splits]).reshape(len(batch.sizes), -1).all(axis=1)
        sums = sums + measured.sums[scored[splits]].sum(axis=0)
        if terms is not None and isinstance(kernel, SmoothKernel):
            terms[span] = measured.terms
            bias[splits] = kernel.bias(batch, measured.sums, _groups(record, rows.values[span]))
    if terms is not None and isinstance(kernel, SmoothKernel):
        for _, span in chunks(rows, scored):
            terms[span] = _influence(record, kernel, terms[span], rows.values[span], sums)
        for _, span in chunks(rows, usable & ~scored):
            terms[span] = 0
    return Measurement(scores, undefined, sums, terms, bias[scored].sum() / max(scored.sum(), 1))


def measure_pooled(
    record: Record, name: str, metric: Metric, chosen: Array, *, influence: bool = False
) -> Measurement:
    """Score the chosen splits' predictions as one test set, whose score all of them get."""
    record, kernel = record.seen_by(metric), metric.kernel
    method = metric.method_among(record.responses(name, "test"), name)
    rows, batch = record.batch_of_splits(name, method, chosen, pooled=True)
    measured, terms, bias = kernel.measure(batch), None, 0.0
    scores = np.full((len(chosen), *kernel.shape), np.nan)
    scores[chosen] = _signed_values(metric, measured, batch)
    if influence and isinstance(kernel, SmoothKernel) and not np.isnan(scores).all():
        terms = np.zeros(len(record.splits.test.values))
        kept = np.repeat(chosen, record.splits.test.sizes)
        terms[kept] = _influence(record, kernel, measured.terms, rows, measured.sums[0])
        units = rows if record.target.clusters is None else _groups(record, rows)
        bias = float(np.mean(kernel.bias(batch, measured.sums, units)))
    return Measurement(scores, chosen & measured.undefined[0], measured.sums[0], terms, bias)


def _groups(record: Record, rows: Array) -> Array | None:
    return None if record.target.clusters is None else record.target.clusters.take(rows)


def _signed_values(metric: Metric, measured: Measured, batch: Batch) -> Array:
    values: Array = metric.sign * measured.values + 0.0
    values[batch.total_weight == 0] = np.nan
    return values


def _influence(record: Record, kernel: SmoothKernel, terms: Array, rows: Array, sums: Any) -> Array:
    y, weight = record.target.y, record.target.weight
    influence = kernel.influence(terms, y.take(rows), sums)
    return influence if weight is None else influence * weight.take(rows)

"""Bootstrap estimates that blend the training and the out-of-bag score."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._sentences import note
from .._validation import Array
from ..evaluation import Evaluation, Record, Tested, chunks, measure, record_of
from ..inference import Inquiry
from ..metrics import Metric
from . import _notes
from ._notes import Notes
from ._table import Table

# The share of the way from .632+ to the apparent score at which Harrell's is called flattering.
_DISAGREEMENT = 0.5


@dataclass(frozen=True)
class Point632Row:
    model: str
    metric: str
    apparent: float | None = None
    out_of_bag: float | None = None
    no_information: float | None = None
    point632: float | None = None
    point632_plus: float | None = None
    optimism_corrected: float | None = None


def point632(ev: Evaluation, scoring: Any) -> Table[Point632Row]:
    """Estimate the score of the model fitted on all rows, from a bootstrap.

    Parameters
    ----------
    ev : Evaluation
        Made under a bootstrap, such as :class:`Bootstrap`.
    scoring : str, scorer, or a list or dict of them
        Scorer names or ``make_scorer`` objects.

    Returns
    -------
    Table
        A row for each model and metric, in which greater is better: ``model``, ``metric``,
        ``apparent`` (on the training rows), ``out_of_bag``, ``no_information`` (if labels and
        predictions were unrelated), ``point632`` and ``point632_plus`` (Efron and Tibshirani,
        1997), and ``optimism_corrected`` (Harrell's; None without ``include_train=True``).

    See Also
    --------
    Bootstrap : The splitter that this needs.
    summarize : Estimates with intervals, for a model trained on part of the rows.

    References
    ----------
    Efron and Tibshirani (1997), "Improvements on cross-validation: the .632+ bootstrap method",
    Journal of the American Statistical Association 92.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from sklearn_evalkit import Bootstrap, evaluate, point632
    >>> X, y = load_iris(return_X_y=True)
    >>> ev = evaluate(KNeighborsClassifier(1), X, y, cv=Bootstrap(20, random_state=0))
    >>> (row,) = point632(ev, "accuracy")
    >>> row.out_of_bag < row.point632_plus < row.point632 < row.apparent
    True
    """
    record = record_of(ev)
    inquiry = Inquiry.of(record)
    if record.design.kind != "bootstrap":
        fix = "Evaluate unfitted models with cv=Bootstrap()."
        if inquiry.is_in_time:
            fix = "A bootstrap of rows in time order would leak the future: use summarize."
        raise ValueError(f"point632 needs a bootstrap, but ev is from {record.design}. {fix}")
    if not any("full" in each.responses or each.failed.any() for each in record.models.values()):
        raise ValueError(
            "point632 needs each model's fit on all rows. Use evaluate, or give from_predictions "
            "the full_predictions."
        )
    metrics = record.metrics(scoring)
    notes = [
        note("scope.point632", design=record.design, n_rows=record.splits.n_rows),
        *_notes.about_record(replace(inquiry, record=record)),
        *(each for metric in metrics for each in (*metric.notes, inquiry.why_unscored(metric))),
        *_notes.whose_decisions(record, metrics),
    ]
    rows = [_row(record, name, metric, notes) for name in record.models for metric in metrics]
    return Table(rows, notes)


def _row(record: Record, name: str, metric: Metric, notes: Notes) -> Point632Row:
    record = record.seen_by(metric)
    stored, measured = record.models[name].responses, measure(record, name, metric)
    notes.append(_notes.undefined_splits(name, metric, measured.scores, measured.undefined))
    if np.isnan(measured.scores).all() or metric.meets_zeros:
        return Point632Row(name, metric.name)
    kernel, out_of_bag = metric.kernel, float(np.nanmean(measured.scores))
    if kernel.per_row and hasattr(kernel, "pooled"):
        out_of_bag = metric.sign * kernel.pooled(_sums_row_by_row(record, name, metric)) + 0.0
    if not stored.get("full"):
        notes.append(note("failed_fits.full", name))
        return Point632Row(name, metric.name, out_of_bag=out_of_bag)

    method = metric.method_among(stored["full"], name)
    full = record.batch(np.arange(record.splits.n_rows), method, stored["full"][method])
    apparent = metric.sign * float(kernel.measure_without_terms(full).values[0]) + 0.0
    chance = metric.sign * metric.kernel.no_information(full)
    if not np.isfinite(apparent + chance):
        notes.append(note("undefined.full", name, metric=metric.name))
        return Point632Row(name, metric.name, out_of_bag=out_of_bag)
    plain, plus = _blend(apparent, out_of_bag, chance)

    harrell = None
    if "train" in stored:
        optimism = _optimism(record, name, metric)
        if optimism is not None:
            value = metric.sign * (apparent - optimism)
            harrell = metric.signed(value, value)[0]
            gap = apparent - plus
            if harrell - plus > _DISAGREEMENT * gap and gap > 0.05 * abs(apparent - chance):
                notes.append(note("flattering", name, metric=metric.name))
    if harrell is None:
        notes.append(note("reading.optimism"))
    return Point632Row(name, metric.name, apparent, out_of_bag, chance, plain, plus, harrell)


def _blend(apparent: float, out_of_bag: float, chance: float) -> tuple[float, float]:
    """.632 and .632+, for scores where greater is better."""
    plain = 0.368 * apparent + 0.632 * out_of_bag
    if out_of_bag >= apparent or chance >= apparent:
        return plain, plain
    drop = apparent - max(out_of_bag, chance)
    overfitting = drop / (apparent - chance)
    return plain, plain - drop * 0.368 * 0.632 * overfitting / (1 - 0.368 * overfitting)


def _sums_row_by_row(record: Record, name: str, metric: Metric) -> Array:
    """Pool the out-of-bag predictions so that each row counts once, however often it is out."""
    kernel, test, usable = metric.kernel, record.splits.test, record.usable(name)
    responses, times = record.responses(name, "test"), Tested(record, usable).times
    method, sums = metric.method_among(responses, name), 0.0
    for _, span in chunks(test, usable):
        rows = test.values[span]
        batch = record.batch(rows, method, responses[method][span])
        weight = batch.weight_or_ones / np.maximum(times[rows], 1)
        sums = sums + kernel.measure(replace(batch, weight=weight)).sums[0]
    return np.asarray(sums)


def _optimism(record: Record, name: str, metric: Metric) -> float | None:
    """The mean gap between a resample's model on its own draws and on all rows."""
    stored, n_rows = record.models[name].responses, record.splits.n_rows
    sides = {on: record.splits.rows(on) for on in ("train", "test")}
    method = metric.method_among(stored["train"], name)
    if method not in stored["test"]:
        return None
    gaps = measure(record, name, metric, on="train").scores
    everywhere = np.empty(
        (n_rows, *stored["train"][method].shape[1:]), stored["train"][method].dtype
    )
    for split in np.flatnonzero(~np.isnan(gaps)).tolist():
        covered = np.zeros(n_rows, dtype=bool)
        for on, rows in sides.items():
            everywhere[rows[split]] = stored[on][method][rows.span(split)]
            covered[rows[split]] = True
        if not covered.all():
            return None
        batch = record.batch(np.arange(n_rows), method, everywhere)
        gaps[split] -= metric.sign * metric.kernel.measure_without_terms(batch).values[0]
    return None if np.isnan(gaps).all() else float(np.nanmean(gaps))

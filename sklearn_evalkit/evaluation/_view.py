"""Views of a record: some of its rows, or its splits without their copies."""

import math
import weakref
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from .._validation import Array
from ..metrics import Batch
from ._design import as_hold_outs, read_design
from ._record import ModelRecord, Record
from ._splits import Ragged, Splits

_originals: "weakref.WeakKeyDictionary[Splits, Array | None]" = weakref.WeakKeyDictionary()


@dataclass(frozen=True, eq=False, kw_only=True)
class RowView(Record):
    """The test predictions of some rows, numbered from 0. The design is still the whole's."""

    #: The rows' positions in the data set.
    rows: Array

    def batch(self, rows: Array, method: str, response: Array, sizes: Array | None = None) -> Batch:
        return replace(super().batch(rows, method, response, sizes), rows=self.rows.take(rows))


def _with_predictions(model: ModelRecord, positions: Array) -> ModelRecord:
    """The ``positions`` rise, and may run past the model's last run."""
    kept = {
        method: values.take(positions[: positions.searchsorted(len(values))], axis=0)
        for method, values in model.responses["test"].items()
    }
    return replace(model, responses={"test": kept})


def row_views(record: Record, parts: list[Array]) -> Iterator[RowView]:
    """A view of each part. The parts share no row, so one pass sorts out all the predictions."""
    test = record.splits.test
    part_of_row = np.full(record.splits.n_rows, len(parts), dtype=np.min_scalar_type(len(parts)))
    number_in_part = np.zeros(record.splits.n_rows, dtype=test.values.dtype)
    for number, rows in enumerate(parts):
        part_of_row[rows] = number
        number_in_part[rows] = np.arange(len(rows))
    part_of_prediction = part_of_row[test.values]
    if len(parts) == 1:
        of_parts = [np.flatnonzero(part_of_prediction == 0)]
    else:
        ends = np.bincount(part_of_prediction, minlength=len(parts)).cumsum()
        of_parts = np.split(part_of_prediction.argsort(kind="stable"), ends)
    for rows, places in zip(parts, of_parts, strict=False):
        yield _view(record, rows, places, number_in_part[test.values[places]])


def prediction_view(record: Record, places: Array) -> RowView:
    """A view of some predictions, which may leave out others of the same rows."""
    rows, numbers = np.unique(record.splits.test.values[places], return_inverse=True)
    return _view(record, rows, places, numbers)


def _view(record: Record, rows: Array, places: Array, numbers: Array) -> RowView:
    sizes = np.diff(places.searchsorted(record.splits.test.offsets))
    return RowView(
        replace(record.target, ids=None, kept=None).take(rows),
        Splits(len(rows), Ragged(numbers[:0], np.zeros_like(sizes)), Ragged(numbers, sizes)),
        {name: _with_predictions(model, places) for name, model in record.models.items()},
        record.design,
        record.average,
        rows=rows,
    )


def with_responses(record: Record, name: str, **responses: Array) -> Record:
    """A record of one model, with other test responses in place of its own."""
    return replace(
        record, models={name: replace(record.models[name], responses={"test": responses})}
    )


def distinct_runs(record: Record, name: str) -> Array:
    """The model's usable splits, less the further copies if its whole list of runs is repeated."""
    usable = record.usable(name)
    if not record.splits.is_fitted or usable.sum() < 2:
        return usable
    test, stored = record.splits.test, record.responses(name, "test").values()
    copies: dict[tuple[int, ...], list[int]] = {}
    for run in np.flatnonzero(usable).tolist():
        key = tuple(hash(values[test.span(run)].tobytes()) for values in stored)
        copies.setdefault(key, []).append(run)
    n_lists = math.gcd(*map(len, copies.values()))
    for runs in copies.values():
        usable[runs[len(runs) // n_lists :]] = False
    return usable


def without_copies(record: Record) -> Record:
    """Each split once, and each of its test rows once. It is ``record`` if nothing repeats."""
    splits, design = record.splits, record.design
    if design.leak or splits.is_fitted:
        return record
    if splits not in _originals:
        _originals[splits] = _original_predictions(splits)
    is_original = _originals[splits]
    if is_original is None:
        return record
    test = splits.test
    kept = [split for split in range(len(splits)) if is_original[test.span(split)].any()]
    pairs = ((splits[split][0], test[split][is_original[test.span(split)]]) for split in kept)
    distinct = Splits.collect(pairs, splits.n_rows, "splits")
    models = {
        name: replace(
            _with_predictions(model, np.flatnonzero(is_original)), failed=model.failed[kept]
        )
        for name, model in record.models.items()
    }
    reread = read_design(distinct, record.target.groups, record.target.periods)
    # Random splits of few groups repeat by chance, and what is left is no less random.
    if reread.kind == "other" and design.kind in ("hold_out", "k_fold"):
        reread = as_hold_outs(reread, reread.n_splits)
    return replace(record, splits=distinct, models=models, design=reread)


def _original_predictions(splits: Splits) -> Array | None:
    """A mask of the predictions that repeat no earlier one; None if that is all of them."""
    test = splits.test
    if splits.times_tested.max() <= 1:
        return None
    distinct = distinct_splits(splits)
    if len(distinct) == len(splits) and _each_rises(test):
        return None
    is_original = np.zeros(len(test.values), dtype=bool)
    first_place = np.zeros(splits.n_rows, dtype=np.intp)
    for split in distinct:
        rows = test[split]
        places = np.arange(len(rows))
        first_place[rows[::-1]] = places[::-1]
        is_original[test.span(split)] = first_place[rows] == places
    return None if is_original.all() else is_original


def _each_rises(vectors: Ragged) -> bool:
    is_in_order = np.ones(len(vectors.values) + 1, dtype=bool)
    is_in_order[1:-1] = vectors.values[1:] > vectors.values[:-1]
    is_in_order[vectors.offsets] = True
    return bool(is_in_order.all())


def distinct_splits(splits: Splits) -> list[int]:
    """The splits whose training and test rows, in any order, no earlier split has."""
    kept, by_checksum = [], dict[int, list[int]]()
    for split in range(len(splits)):
        rows = splits.test[split].astype(np.int64)
        alike = by_checksum.setdefault(int(rows @ rows), [])
        if not any(_same_rows(splits, split, other) for other in alike):
            alike.append(split)
            kept.append(split)
    return kept


def _same_rows(splits: Splits, first: int, second: int) -> bool:
    sides = zip(splits[first], splits[second], strict=True)
    return all(np.array_equal(np.sort(one), np.sort(other)) for one, other in sides)

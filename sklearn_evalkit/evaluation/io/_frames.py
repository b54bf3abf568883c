"""A record as a long table with a line for each prediction, and back."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import FitFailedWarning

from ..._validation import Array, as_vector, check_labels, encode, read_only
from ..._warn import warn
from ...metrics import evenly_spaced
from ...model_selection import rows_outside
from .._record import Record
from .._splits import Splits, as_pair
from ._frame_columns import ResponseColumns, column, response_values
from ._imports import record_of_predictions, record_of_test_set

_MOST_NAMED = 5


def frame_of_record(record: Record) -> Any:
    import pandas as pd

    target, test, frames = record.target, record.splits.test, []
    split = np.repeat(np.arange(len(test.sizes)), test.sizes)
    for name, model in record.models.items():
        columns = {
            "model": name,
            "run" if record.splits.is_fitted else "split": split,
            "row": test.values,
            "y_true": target.decode(target.y[test.values]),
        }
        for method, values in model.responses["test"].items():
            if target.classes is not None and values.ndim == 2:
                columns |= {f"{method}_{c}": values[:, i] for i, c in enumerate(target.classes)}
            else:
                columns[method] = target.decode(values) if method == "predict" else values
        frames.append(pd.DataFrame(columns)[~model.failed[split]])
    return pd.concat(frames, ignore_index=True)


@dataclass(frozen=True)
class _Lines:
    """The columns that say whose prediction each line of the frame is."""

    model: Array
    #: "run" or "split".
    unit: str
    fit: Array
    row: Array

    def by_fit(self) -> dict[str, dict[Any, Array]]:
        """By model and by run or split, the lines in order of their rows."""
        model, fit = encode(self.model)[1], encode(self.fit)[1]
        order = np.lexsort((self.row, fit, model))
        starts = np.flatnonzero(np.diff(model[order]) | np.diff(fit[order])) + 1
        first_lines = np.sort(np.unique(model, return_index=True)[1])
        lines: dict[str, dict[Any, Array]] = {str(name): {} for name in self.model[first_lines]}
        for own in np.split(order, starts):
            lines[str(self.model[own[0]])][self.fit[own[:1]].tolist()[0]] = own
        return lines

    def in_order(self, own: Array, rows: Array) -> Array:
        """One fit's lines, matched to the ``rows`` that it tests."""
        order, given = rows.argsort(kind="stable"), self.row[own]
        if not np.array_equal(rows[order], given):
            size = max(rows.max(initial=0), given.max()) + 1
            wanted, counted = np.bincount(rows, minlength=size), np.bincount(given, minlength=size)
            faults = {
                "missing": counted < wanted,
                "doubled": (counted > wanted) & (wanted > 0),
                "not in its test set": (counted > 0) & (wanted == 0),
            }
            listed = "; ".join(
                f"{fault}: {_some(np.flatnonzero(marked))}"
                for fault, marked in faults.items()
                if marked.any()
            )
            raise ValueError(
                f"frame must have one line for each model, {self.unit} and tested row. Of the "
                f"model {str(self.model[own[0]])!r}, {self.unit} {self.fit[own[0]]}, these rows "
                f"(counted from 0) are {listed}. Tell several fits of a model apart by a run or "
                "split column."
            )
        matched = np.empty_like(own)
        matched[order] = own
        return matched


def _some(values: Array) -> str:
    more = f" and {len(values) - _MOST_NAMED} more" if len(values) > _MOST_NAMED else ""
    return f"{values[:_MOST_NAMED].tolist()}{more}"


def record_of_frame(
    frame: Any, splits: Any, classes: ArrayLike | None, y: ArrayLike | None, **about_rows: Any
) -> Record:
    if isinstance(splits, Splits) and splits.is_fitted:
        splits = None
    lines = _read_lines(frame, splits)
    pairs = None if splits is None or isinstance(splits, str) else _as_pairs(splits)
    per_row = (y, about_rows["groups"], about_rows["sample_weight"])
    length = next((len(np.asarray(each)) for each in per_row if each is not None), None)
    if pairs is None and _counts_from_one(lines.row, length):
        lines = replace(lines, row=lines.row - 1)
    n_rows = _count_rows(lines, pairs, length)
    target, unlabelled = _read_target(column(frame, "y_true"), lines, n_rows, y)
    responses = ResponseColumns.of(frame, target, classes)

    if lines.unit == "run":
        rows, runs = np.arange(n_rows), {}
        for name, fits in lines.by_fit().items():
            parts = [lines.in_order(own, rows) for own in fits.values()]
            given = response_values(responses, name, parts, lines.row)
            runs[name] = [{key: each[i] for key, each in given.items()} for i in range(len(parts))]
        return record_of_test_set(target, runs, responses.classes, **about_rows)

    if pairs is None:
        lines = replace(lines, fit=encode(lines.fit)[1])
        pairs = _against_the_rest(lines, n_rows)
    checked = Splits.collect(pairs, n_rows, "splits")
    predictions = _by_split(lines, checked, responses)
    record = record_of_predictions(
        target, checked, {"test": predictions}, responses.classes, **about_rows
    )
    return replace(record, target=replace(record.target, unlabelled=unlabelled))


def _read_lines(frame: Any, splits: Any) -> _Lines:
    if not hasattr(frame, "columns"):
        raise TypeError(f"frame must be a pandas or polars DataFrame; got {type(frame).__name__}.")
    names = list(frame.columns)
    lacking = [name for name in ("model", "row", "y_true") if name not in names]
    if lacking:
        raise ValueError(f"frame lacks the columns {lacking}; it has {names}. Add or rename them.")
    if "split" in names and "run" in names:
        raise ValueError(
            "frame has both a run and a split column. Keep run for training runs on one test "
            "set, or split for resampling; for both, give each run its own model name."
        )
    is_rest = isinstance(splits, str) and splits == "rest"
    if "split" in names and not is_rest and (splits is None or isinstance(splits, str)):
        raise ValueError(
            "frame has a split column, but does not say what each split trained on. Pass splits: "
            "the (train, test) pairs, or 'rest' if each split trained on all other rows."
        )
    if "split" not in names and splits is not None:
        raise ValueError("frame has no split column. Add it, or leave out splits.")
    unit, row = "split" if "split" in names else "run", column(frame, "row")
    if row.dtype.kind not in "iuf" or not ((row >= 0) & (row < 2**53) & (row == row.round())).all():
        raise ValueError(
            "The column 'row' of frame must hold each row's position in the data: 0, 1, 2 and so "
            "on. Convert ids to positions."
        )
    fit = column(frame, unit) if unit in names else np.zeros(len(row), dtype=int)
    return _Lines(column(frame, "model"), unit, fit, row.astype(np.intp))


def _as_pairs(splits: Any) -> list[tuple[Any, Any]]:
    if not isinstance(splits, Iterable):
        raise TypeError(
            "splits must be 'rest' or a list of (train, test) row positions, such as "
            f"list(cv.split(X, y)); got {splits!r}."
        )
    return [as_pair(split) for split in splits]


def _counts_from_one(row: Array, length: int | None) -> bool:
    """As R does."""
    last = row.max()
    return bool(row.min() == 1 and length in (None, last) and len(np.unique(row)) == last)


def _count_rows(lines: _Lines, pairs: list[tuple[Any, Any]] | None, length: int | None) -> int:
    n_rows = int(lines.row.max()) + 1
    if lines.unit == "run":
        distinct = np.unique(lines.row)
        if len(distinct) < n_rows:
            gap = (distinct != np.arange(len(distinct))).argmax()
            raise ValueError(
                f"In frame, row {gap} is missing for every model. The column 'row' must hold "
                "positions, with no gaps: add the missing rows, or convert ids to positions."
            )
        return n_rows
    if pairs:
        sides = [np.asarray(side) for pair in pairs for side in pair]
        last = (len(s) - 1 if s.dtype == bool else s.max(initial=0) for s in sides)
        n_rows = max(n_rows, int(max(last)) + 1)
    # With fewer values than lines, these are one a row, and may cover rows that no split uses.
    is_one_a_line = length == len(lines.row) and len(np.unique(lines.row)) < len(lines.row)
    return n_rows if length is None or is_one_a_line else max(n_rows, length)


def _read_target(
    y_true: Array, lines: _Lines, n_rows: int, y: ArrayLike | None
) -> tuple[Array, Array | None]:
    """One value a row, and the rows for which it is a stand-in."""
    line_of = np.full(n_rows, -1)
    line_of[lines.row] = np.arange(len(y_true))
    target = y_true[line_of] if y is None else as_vector(y, "y")
    if len(target) != n_rows:
        raise ValueError(f"y has {len(target)} values, but the data has {n_rows} rows.")
    differs = np.flatnonzero(target[lines.row] != y_true)
    if len(differs):
        line, row = differs[0], lines.row[differs[0]]
        source = "in y" if y is not None else f"for the model {str(lines.model[line_of[row]])!r}"
        raise ValueError(
            f"y_true disagrees on the rows {_some(np.unique(lines.row[differs]))} of frame: row "
            f"{row} is {y_true[line]} for the model {str(lines.model[line])!r}, but {target[row]} "
            f"{source}. Number the rows in the same way throughout."
        )
    unlabelled = line_of < 0
    if y is not None or not unlabelled.any():
        return target, None
    known = np.sort(target[~unlabelled])
    target[unlabelled] = known[evenly_spaced(len(known), int(unlabelled.sum()))]
    return target, read_only(unlabelled)


def _against_the_rest(lines: _Lines, n_rows: int) -> list[tuple[Array, Array]]:
    split, row = np.divmod(np.unique(lines.fit * n_rows + lines.row), n_rows)
    tests = np.split(row, np.flatnonzero(np.diff(split)) + 1)
    return [(rows_outside(test, n_rows), test) for test in tests]


def _by_split(lines: _Lines, splits: Splits, responses: ResponseColumns) -> dict[str, Any]:
    numbers = check_labels(np.unique(lines.fit), "The column 'split' of frame").tolist()
    strays = [number for number in numbers if number not in range(len(splits))]
    if strays:
        raise ValueError(
            f"The column 'split' of frame holds {_some(np.array(strays))}, but splits has "
            f"{len(splits)} pairs. Number them from 0, in the order of splits."
        )
    predictions = {}
    for name, fits in lines.by_fit().items():
        parts = [lines.in_order(own, splits.test[int(split)]) for split, own in fits.items()]
        position = {split: number for number, split in enumerate(fits)}
        predictions[name] = {
            method: [each[position[j]] if j in position else None for j in range(len(splits))]
            for method, each in response_values(responses, name, parts, lines.row).items()
        }
        absent = np.setdiff1d(np.flatnonzero(splits.test.sizes), list(fits))
        if len(absent):
            warn(
                f"In frame, the splits {_some(absent)} of the model {name!r} are missing. They "
                "count as failed fits.",
                FitFailedWarning,
            )
    return predictions

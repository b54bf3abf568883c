"""A record of a long table with a line for each prediction."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import FitFailedWarning

from ..._validation import Array, as_vector, check_labels, encode, read_only, spelling
from ..._warn import warn
from ...metrics import evenly_spaced
from ...model_selection import rows_outside
from .._record import Record
from .._responses import METHODS
from .._sheet import Sheet, some
from .._splits import Splits, as_pair
from ._about import About, as_written
from ._frame_columns import ResponseColumns, response_values
from ._frame_rows import describe_rows, kept_columns, named_by_default
from ._imports import record_of_predictions, record_of_test_set
from ._items import record_of_scores
from ._to_frame import header_of
from ._wide import long_call

_HEADERS = ("model", "row", "y_true", "run", "split", *METHODS)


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
                f"{fault}: {some(np.flatnonzero(marked))}"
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


def record_of_frame(
    sheet: Sheet,
    splits: Any,
    classes: ArrayLike | None,
    y: ArrayLike | None,
    pos_label: Any,
    max_bytes: float,
    **about_rows: Any,
) -> Record:
    about = About.of(sheet)
    named = named_by_default(sheet, about, about_rows)
    if "scores" in about.shared:
        return about.applied_to(_record_of_items(sheet, about, named, max_bytes))
    if isinstance(splits, Splits) and splits.is_fitted:
        splits = None
    if splits is None and "split" in sheet.names:
        splits = about.shared.get("splits")
    lines = _read_lines(sheet, splits, named)
    pairs = None if splits is None or isinstance(splits, str) else _as_pairs(splits)
    per_row = (each for each in (y, named["groups"], named["sample_weight"]) if each is not None)
    length = next((len(np.asarray(each)) for each in per_row if not isinstance(each, str)), None)
    if "untested" in about.shared:
        length = length or max(int(lines.row.max()), *about.shared["untested"]["row"]) + 1
    elif pairs is None and _counts_from_one(lines.row, length):
        lines = replace(lines, row=lines.row - 1)
    n_rows = _count_rows(lines, pairs, length)
    target, unlabelled = _read_target(_y_true(sheet, about), lines, n_rows, y, about)
    responses = ResponseColumns.of(sheet, target, classes, about.shared.get("classes"))
    options = describe_rows(sheet, about, named, lines.row, n_rows) | {
        "pos_label": about.shared.get("pos_label") if pos_label is None else pos_label,
        "known": responses.classes,
        "is_regression": "regression" in about.shared and classes is None,
    }
    listed = responses.classes if responses.are_listed else None

    if lines.unit == "run":
        rows, runs = np.arange(n_rows), {}
        for name, fits in lines.by_fit().items():
            parts = [lines.in_order(own, rows) for own in fits.values()]
            given = response_values(responses, name, parts, lines.row)
            runs[name] = [{key: each[i] for key, each in given.items()} for i in range(len(parts))]
        return about.applied_to(record_of_test_set(target, runs, listed, max_bytes, **options))

    if pairs is None:
        lines = replace(lines, fit=encode(lines.fit)[1])
        pairs = _against_the_rest(lines, n_rows)
    checked = Splits.collect(pairs, n_rows, "splits")
    predictions = _by_split(lines, checked, responses, about)
    record = record_of_predictions(
        target, checked, {"test": predictions}, listed, max_bytes, **options
    )
    return about.applied_to(replace(record, target=replace(record.target, unlabelled=unlabelled)))


def _record_of_items(sheet: Sheet, about: About, named: dict[str, Any], max_bytes: float) -> Record:
    scores = about.shared["scores"]
    if str(named["time"]) == "time":
        named["time"] = as_written(sheet["time"], about.kind_of_time, "time")
    record = record_of_scores(
        sheet,
        {name: header_of(name) for name in scores},
        "model",
        "item",
        {name: each[0] for name, each in scores.items()},
        {name: each[1:] for name, each in scores.items()},
        max_bytes,
        **named | {"keep": named["keep"] or kept_columns(sheet, about)},
    )
    if len(record.models) * len(record.target.y) < len(sheet):
        raise ValueError(
            "frame has several lines for a model and item, where to_frame wrote one. If names such "
            "as '3.1' and '3.10' became one number, read the columns model and item as text."
        )
    return record


def _y_true(sheet: Sheet, about: About) -> Array:
    title = sheet.title("y_true")
    if sheet.gaps("y_true").any():
        raise ValueError(
            f"{title} has missing values. Fill them in, or remove those rows; if a label is 'NA' "
            "or 'None', give read_csv keep_default_na=False and na_values=['']."
        )
    if "classes" not in about.shared:
        return as_vector(sheet["y_true"], title)
    return as_vector(as_written(sheet["y_true"], about.shared["classes"], title).values, title)


def _read_lines(sheet: Sheet, splits: Any, named: dict[str, Any]) -> _Lines:
    names, used = sheet.names, [each for each in named.values() if isinstance(each, str)]
    sheet.check_headers(_HEADERS, used)
    folds = [name for name in names if spelling(name) == "fold" and name not in used]
    if folds and "split" not in names:
        raise ValueError(
            f"{sheet.title(folds[0])} would be passed over, and several fits taken for one. Rename "
            "it to 'split' and pass splits, or drop it."
        )
    lacking = [name for name in ("model", "row", "y_true") if name not in names]
    if lacking:
        raise ValueError(
            f"frame lacks the columns {lacking}; it has {names}. Add or rename them. On one test "
            f"set, {long_call(sheet, '<the truth>', {'predict': '<the predictions>'})} takes your "
            "own headers. For scores of items, use Evaluation.from_scores."
        )
    if "split" in names and "run" in names:
        raise ValueError(
            "frame has both a run and a split column. Keep run for training runs on one test "
            "set, or split for resampling; for both, give each run its own model name."
        )
    is_rest = isinstance(splits, str) and splits == "rest"
    if "split" in names and not is_rest and (splits is None or isinstance(splits, str)):
        raise ValueError(
            "frame has a split column, but does not say what each split trained on. Pass splits: "
            "the (train, test) pairs, such as ev.splits; or 'rest' if each split trained on all "
            "other rows, which splits in time do not."
        )
    if "split" not in names and splits is not None:
        raise ValueError("frame has no split column. Add it, or leave out splits.")

    def column(name: str) -> Array:
        return as_vector(sheet[name], sheet.title(name))

    unit, row = "split" if "split" in names else "run", column("row")
    if row.dtype.kind not in "iuf" or not ((row >= 0) & (row < 2**53) & (row == row.round())).all():
        raise ValueError(
            "The column 'row' of frame must hold each row's position in the data: 0, 1, 2 and so "
            "on. Convert ids to positions."
        )
    fit = column(unit) if unit in names else np.zeros(len(row), dtype=int)
    return _Lines(as_vector(sheet.key("model").values, "model"), unit, fit, row.astype(np.intp))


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
    y_true: Array, lines: _Lines, n_rows: int, y: ArrayLike | None, about: About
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
            f"y_true disagrees on the rows {some(np.unique(lines.row[differs]))} of frame: row "
            f"{row} is {y_true[line]} for the model {str(lines.model[line])!r}, but {target[row]} "
            f"{source}. Number the rows in the same way throughout."
        )
    unlabelled = line_of < 0
    if y is not None or not unlabelled.any():
        return target, None
    if written := about.untested("y_true", np.flatnonzero(unlabelled)):
        target = target.astype(np.result_type(target, np.array(written)))
        target[unlabelled] = written
        return target, None
    known = np.sort(target[~unlabelled])
    target[unlabelled] = known[evenly_spaced(len(known), int(unlabelled.sum()))]
    return target, read_only(unlabelled)


def _against_the_rest(lines: _Lines, n_rows: int) -> list[tuple[Array, Array]]:
    split, row = np.divmod(np.unique(lines.fit * n_rows + lines.row), n_rows)
    tests = np.split(row, np.flatnonzero(np.diff(split)) + 1)
    return [(rows_outside(test, n_rows), test) for test in tests]


def _by_split(
    lines: _Lines, splits: Splits, responses: ResponseColumns, about: About
) -> dict[str, Any]:
    numbers = check_labels(np.unique(lines.fit), "The column 'split' of frame").tolist()
    strays = [number for number in numbers if number not in range(len(splits))]
    if strays:
        raise ValueError(
            f"The column 'split' of frame holds {some(np.array(strays))}, but splits has "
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
        absent = np.setdiff1d(np.flatnonzero(splits.test.sizes), [*fits, *about.failed(name)])
        if len(absent):
            warn(
                f"In frame, the splits {some(absent)} of the model {name!r} are missing. They "
                "count as failed fits.",
                FitFailedWarning,
            )
    return predictions

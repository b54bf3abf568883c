"""A record of a table of one test set: with columns for each model, or with lines for each."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..._sklearn import take_rows
from ..._validation import Array, Column, as_vector, check_numbers
from .._record import Record
from .._sheet import Sheet, from_lines_to_rows, some
from ._imports import record_of_test_set

_MODELS, _IDS = "(model|system|algorithm)( name| id)?", "ids?|item|row|case"


def record_of_columns(
    sheet: Sheet,
    y: Any,
    responses: dict[str, Any],
    model: str | None,
    classes: Any,
    pos_label: Any,
    max_bytes: float,
    **about_rows: Any,
) -> Record:
    given: dict[str, dict[str, Any]] = {}
    for method, columns in responses.items():
        of_all_lines = columns if model is None or columns is None else {"": columns}
        for name, headers in _by_model(of_all_lines, method).items():
            if isinstance(y, str) and y in headers:
                raise ValueError(f"{method} names {y!r}, which is the target. Leave it out.")
            given.setdefault(name, {})[method] = _response(sheet, headers, method)
    if not given:
        raise ValueError(
            "Name the models' columns in predict, predict_proba or decision_function, as in "
            f"predict_proba=['old', 'new']. frame has {sheet.names}."
        )
    if model is None and not isinstance(responses["predict_proba"], Mapping):
        _check_not_classes(given)
    target = sheet.values(y)
    about = sheet.about_lines(sheet.with_self_evident(about_rows))
    as_vector(target, sheet.title(y) if isinstance(y, str) else "y")  # a message names the column
    if model is None:
        _check_not_long(sheet, about, long_call(sheet, y, responses, about_rows["ids"]))
        about["ids"] = sheet.ids if about["ids"] is None else about["ids"]
    else:
        rows, lines = _lines_of_models(sheet, model, about_rows["ids"])
        about = from_lines_to_rows(about | {"y": target}, rows, "id")
        del about["y"]
        target = take_rows(target, next(iter(lines.values())))
        given = {
            name: {method: take_rows(values, own) for method, values in given[""].items()}
            for name, own in lines.items()
        }
    sheet.check_no_splits()
    return record_of_test_set(target, given, classes, max_bytes, pos_label=pos_label, **about)


def long_call(sheet: Sheet, y: Any, responses: dict[str, Any], ids: Any = None) -> str:
    """The call that reads a line for each model and row, in the frame's own headers."""
    ids = ids if isinstance(ids, str) else next(iter(sheet.called(_IDS)), "<the rows' ids>")
    model = next(iter(sheet.called(_MODELS)), "<the models' names>")
    keywords = {
        method: next(iter(columns.values())) if isinstance(columns, Mapping) else columns
        for method, columns in responses.items()
        if columns is not None
    }
    text = ", ".join(f"{k}={v!r}" for k, v in (keywords | {"model": model, "ids": ids}).items())
    return f"Evaluation.from_columns(frame, {repr(y) if isinstance(y, str) else 'y'}, {text})"


def _check_not_long(sheet: Sheet, about: dict[str, Any], call: str) -> None:
    """Several lines of one row would count as so many independent rows."""
    for name in sheet.called(_MODELS):
        if name in sheet.unread and sheet.n_values(name) > 1:
            raise ValueError(
                f"{sheet.title(name)} suggests lines of several models, which would be taken as "
                f"one model's rows. Call {call}. If it only describes the rows, pass keep={name!r}."
            )
    if about["groups"] is not None or about["time"] is not None:
        return
    counts = {name: sheet.n_values(name) for name in sheet.called(_IDS) if name in sheet.unread}
    if about["ids"] is not None:
        counts = {getattr(about["ids"], "name", "ids"): len(Column.of(about["ids"], "ids").levels)}
    for name in (name for name, count in counts.items() if count < len(sheet)):
        raise ValueError(
            f"The ids in {name!r} repeat. If the lines of one id are several models', call {call}. "
            f"If they are rows that belong together, pass groups={name!r}; if copies, drop them."
        )


def _lines_of_models(sheet: Sheet, model: str, ids: Any) -> tuple[Column, dict[str, Array]]:
    """Each line's row; and for each model, its line of each row."""
    if not isinstance(ids, str):
        raise TypeError("With model, ids must name the column that says which row each line is of.")
    models, rows, lines = sheet.key(model), sheet.key(ids), {}
    for code, name in enumerate(map(str, models.levels.tolist())):
        own = np.flatnonzero(models.codes == code)
        counts = np.bincount(rows.codes[own], minlength=len(rows.levels))
        for fault, is_so in (("no line", counts == 0), ("several lines", counts > 1)):
            if is_so.any():
                raise ValueError(
                    f"The model {name!r} has {fault} for the ids {some(rows.levels[is_so])}. Each "
                    "model needs one for each id. For several runs or splits, use from_frame."
                )
        lines[name] = own[rows.codes[own].argsort()]
    return rows, lines


def _by_model(columns: Any, method: str) -> dict[str, list[Any]]:
    if columns is None:
        return {}
    if isinstance(columns, Mapping):
        return {str(model): _as_list(names, method) for model, names in columns.items()}
    return {str(name): [name] for name in _as_list(columns, method)}


def _as_list(names: Any, method: str) -> list[Any]:
    listed = [names] if isinstance(names, str | int) else list(names)
    if not listed or not all(isinstance(name, str | int) for name in listed):
        raise TypeError(
            f"{method} must name columns of frame: a list with one for each model, or "
            "{model: column or columns}. Pass arrays to Evaluation.from_test_set."
        )
    return listed


def _response(sheet: Sheet, names: list[Any], method: str) -> Any:
    for name in names if method != "predict" else ():
        if (gaps := sheet.gaps(name)).any():
            raise ValueError(
                f"{sheet.title(name)} has {gaps.sum():,} missing values, the first at position "
                f"{gaps.argmax()}. Fill them in, or remove those lines for all models."
            )
        check_numbers(sheet[name], sheet.title(name))
    if len(names) > 1 and method == "predict":
        raise ValueError(
            f"predict has the columns {names} for one model. Several targets are not supported: "
            "see Evaluation.from_scores. For several training runs, see Evaluation.from_test_set."
        )
    return sheet[names[0]] if len(names) == 1 else sheet.only(names)


def _check_not_classes(given: dict[str, dict[str, Any]]) -> None:
    """A list of one model's columns, one a class, would be read as so many models."""
    columns = {name: own["predict_proba"] for name, own in given.items() if "predict_proba" in own}
    values = [
        check_numbers(each, f"The column {name!r} of frame") for name, each in columns.items()
    ]
    if len(values) > 1 and np.ptp(values) and np.allclose(sum(values), 1, rtol=0, atol=1e-3):
        raise ValueError(
            f"The columns {list(columns)} sum to 1, so they seem to be one model's classes and not "
            f"models. Pass predict_proba={{'model': {list(columns)}}}; or a dict of each model."
        )

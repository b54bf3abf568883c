"""A record of a wide table: a line for each row, and columns for each model."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..._validation import as_vector, check_numbers
from .._record import Record
from .._sheet import Sheet
from ._imports import record_of_test_set


def record_of_columns(
    sheet: Sheet,
    y: Any,
    responses: dict[str, Any],
    classes: Any,
    pos_label: Any,
    max_bytes: float,
    **about_rows: Any,
) -> Record:
    given: dict[str, dict[str, Any]] = {}
    for method, columns in responses.items():
        for model, names in _by_model(columns, method).items():
            if isinstance(y, str) and y in names:
                raise ValueError(f"{method} names {y!r}, which is the target. Leave it out.")
            given.setdefault(model, {})[method] = _response(sheet, names, method)
    if not given:
        raise ValueError(
            "Name the models' columns in predict, predict_proba or decision_function, as in "
            f"predict_proba=['old', 'new']. frame has {sheet.names}."
        )
    if not isinstance(responses["predict_proba"], Mapping):
        _check_not_classes(given)
    target = sheet.values(y)
    about_lines = sheet.about_lines(sheet.with_self_evident(about_rows))
    sheet.check_no_splits()
    if about_lines["ids"] is None:
        about_lines["ids"] = sheet.ids
    as_vector(target, sheet.title(y) if isinstance(y, str) else "y")  # a message names the column
    return record_of_test_set(target, given, classes, max_bytes, pos_label=pos_label, **about_lines)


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

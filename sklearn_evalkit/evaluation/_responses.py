"""Bringing predictions, a model's or a user's, into the stored form."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from .._validation import (
    Array,
    as_array,
    check_labels,
    check_numbers,
    check_probabilities,
    codes_in,
    read_only,
)
from ._record import Responses, Target, code_type
from ._splits import Ragged

METHODS = ("predict", "predict_proba", "decision_function")


def respond(
    model: Any, fresh_rows: Callable[[], Any], n_rows: int, classes: Array | None
) -> Responses:
    """Everything that a fitted model can say about some rows.

    Each method gets its own copy of them, since a transformer may work in place.
    """
    columns = None
    if classes is not None:
        own = getattr(model, "classes_", classes)
        if np.asarray(own).tolist() != classes.tolist():
            columns = codes_in(classes, check_labels(own, "classes_"), "classes_")
    responses = {}
    for method in METHODS[: 1 if classes is None else None]:
        predict = getattr(model, method, None)
        if predict is None:
            continue
        values = predict(fresh_rows())
        k = 0 if classes is None else len(classes if columns is None else columns)
        if method == "decision_function" and k > 2 and np.shape(values)[1:] != (k,):
            continue  # one column for each pair of classes, which no scorer can use
        responses[method] = stored_form(method, values, classes, columns, f"The output of {method}")
        if len(responses[method]) != n_rows:
            raise ValueError(f"{method} returned {len(responses[method])} rows for {n_rows}.")
    return responses


def stored_form(
    method: str, values: Any, classes: Array | None, columns: Array | None, name: str
) -> Array:
    """``columns`` are the codes of the classes that the values cover; None for all of them."""
    if classes is None:
        return check_numbers(values, name)
    if method == "predict":
        return codes_in(classes, check_labels(values, name), name).astype(code_type(classes))
    k, given = len(classes), len(classes if columns is None else columns)
    if method == "predict_proba":
        table = check_probabilities(values, name, given)
        absent = 0.0
    else:
        table = check_numbers(values, name, vector=given <= 2, keep_float32=True)
        if k == 2:
            return table if columns is None or columns[-1] else -table
        if given <= 2:
            table = np.column_stack([-table, table][-given:])
        if table.shape[1:] != (given,):
            raise ValueError(f"{name} has shape {table.shape}. Pass a column for each class.")
        absent = float(np.finfo(table.dtype).min)
    if columns is None:
        return table
    aligned = np.full((len(table), k), absent, dtype=table.dtype)
    aligned[:, columns] = table
    return aligned


class ResponseWriter:
    """Fills one array a method, split by split, so that predictions are held only once."""

    def __init__(self, rows: Ragged) -> None:
        self._rows = rows
        self._arrays: Responses | None = None

    def write(self, split: int, responses: Responses) -> None:
        if self._arrays is None:
            self._arrays = {
                method: np.zeros((len(self._rows.values), *values.shape[1:]), values.dtype)
                for method, values in responses.items()
            }
        # A search can pick models with different methods in different splits.
        for method in self._arrays.keys() - responses.keys():
            del self._arrays[method]
        for method, array in self._arrays.items():
            array[self._rows.span(split)] = responses[method]

    def finish(self) -> Responses:
        return {method: read_only(array) for method, array in (self._arrays or {}).items()}


def gather(
    given: Any, rows: Ragged, target: Target, columns: Array | None, name: str
) -> tuple[Responses, Array]:
    """A user's ``{method: [array a split]}`` in stored form, and the splits given as None."""
    classes = target.classes
    allowed = METHODS[: 1 if classes is None else None]
    if not isinstance(given, Mapping) or not set(given) <= set(allowed):
        raise ValueError(
            f"{name} must be a dict with keys among {allowed}."
            + (" For classifiers, pass classes=[...]." if classes is None else "")
        )
    responses, failed = {}, np.zeros(len(rows.sizes), dtype=bool)
    for method, vectors in given.items():
        failed |= _gaps(vectors, len(failed), f"{name}[{method!r}]")
    present = np.flatnonzero(~failed & (rows.sizes > 0))
    if not given or not len(present):
        return {}, np.ones_like(failed)
    for method, vectors in given.items():
        label = f"{name}[{method!r}]"
        parts = [as_array(vectors[split], label) for split in present]
        wrong = np.flatnonzero(rows.sizes[present] != [*map(len, parts)])
        if len(wrong):
            split = present[wrong[0]]
            raise ValueError(
                f"{label} has {len(parts[wrong[0]])} rows for split {split}, which has "
                f"{rows.sizes[split]}. Pass one prediction for each row, in the split's order."
            )
        if method == "predict_proba" and parts[0].shape[1:] in ((), (1,)):
            _check_lone_column(target, columns, label)
        values = stored_form(method, np.concatenate(parts), classes, columns, label)
        if failed.any():
            known, values = values, np.zeros((len(rows.values), *values.shape[1:]), values.dtype)
            values[np.repeat(~failed, rows.sizes)] = known
        responses[method] = read_only(values)
    return responses, failed


def _check_lone_column(target: Target, columns: Array | None, name: str) -> None:
    last = 1 if columns is None else columns[-1]
    if target.pos_label is not None and target.positive() != last:
        raise ValueError(
            f"{name} has one column, which could be the probability of pos_label or of the last "
            "of classes. Pass both columns, or put pos_label last in classes."
        )


def _gaps(vectors: Any, n_splits: int, name: str) -> list[bool]:
    if not isinstance(vectors, Sequence | np.ndarray) or len(vectors) != n_splits:
        raise ValueError(f"{name} must be a list of {n_splits} arrays, one for each split.")
    return [vector is None for vector in vectors]

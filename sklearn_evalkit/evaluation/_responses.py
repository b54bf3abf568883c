"""Bringing predictions, a model's or a user's, into the stored form."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .._validation import (
    Array,
    check_labels,
    check_numbers,
    check_probabilities,
    codes_in,
    read_only,
)
from ._record import Responses
from ._splits import Ragged
from ._target import code_type

SCORE_METHODS = ("predict_proba", "decision_function")
METHODS = ("predict", *SCORE_METHODS)


def respond(
    model: Any,
    fresh_rows: Callable[[], Any],
    n_rows: int,
    classes: Array | None,
    only: str | None = None,
) -> tuple[Responses, dict[str, str]]:
    """Everything that a fitted model can say about some rows, and why some method could not.

    Each method gets its own copy of the rows, since a transformer may work in place.
    """
    columns = None
    if classes is not None:
        own = getattr(model, "classes_", classes)
        if np.asarray(own).tolist() != classes.tolist():
            columns = codes_in(classes, check_labels(own, "classes_"), "classes_")

    def response(method: str) -> Array:
        values = getattr(model, method)(fresh_rows())
        if method == "decision_function" and np.ndim(values) > 1 and _scores_pairs(model):
            raise ValueError(
                "Its columns are pairs of classes. Give the SVC decision_function_shape='ovr'."
            )
        stored = stored_form(method, values, classes, columns, f"the output of {method}")
        if len(stored) != n_rows:
            raise ValueError(f"{method} returned {len(stored)} rows for {n_rows}.")
        if method == "predict_proba" and is_lone_column(values) and not _orders(model, classes):
            raise ValueError("It is one column, and the model has no classes_ to say whose.")
        return stored

    if only is not None:
        return {only: response(only)}, {}
    responses, faults = {"predict": response("predict")}, {}
    for method in () if classes is None else SCORE_METHODS:
        if hasattr(model, method):
            try:
                responses[method] = response(method)
            except Exception as error:
                faults[method] = f"{type(error).__name__}: {str(error).rstrip('.')}."
    return responses, faults


def _scores_pairs(model: Any) -> bool:
    """Whether ``decision_function`` is that of an SVC with "ovo", through whatever wraps it."""
    if hasattr(model, "steps"):  # a pipeline, perhaps a frozen one
        return _scores_pairs(model.steps[-1][1])
    for inner in ("best_estimator_", "final_estimator_", "estimator_"):
        # Boosting has a decision function of its own.
        if hasattr(model, inner) and not hasattr(model, "estimator_weights_"):
            return _scores_pairs(getattr(model, inner))
    return getattr(model, "decision_function_shape", None) == "ovo"


def is_lone_column(values: Any) -> bool:
    return np.shape(values)[1:] in ((), (1,))


def _orders(model: Any, classes: Array | None) -> bool:
    """Whether it is plain which class the model takes as its last."""
    return hasattr(model, "classes_") or np.asarray(classes).tolist() in ([0, 1], [-1, 1])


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

    def __init__(self, rows: Ragged, unit: str = "split") -> None:
        self._rows, self._unit = rows, unit
        self._arrays: Responses = {}
        self._written = np.zeros(len(rows.sizes), dtype=bool)
        #: By method, the splits that gave it.
        self._given: dict[str, Array] = {}
        self.faults: dict[str, str] = {}
        self.mixed_scores = False

    def write(self, split: int, responses: Responses, faults: Mapping[str, str]) -> None:
        self._written[split] = True
        for method, fault in faults.items():
            self.faults.setdefault(method, f"On {self._unit} {split}, {method} failed with {fault}")
        for method, values in responses.items():
            if method not in self._arrays:
                shape = len(self._rows.values), *values.shape[1:]
                self._arrays[method] = np.zeros(shape, values.dtype)
                self._given[method] = np.zeros_like(self._written)
            if values.itemsize > self._arrays[method].itemsize:
                self._arrays[method] = self._arrays[method].astype(values.dtype)
            self._arrays[method][self._rows.span(split)] = values
            self._given[method][split] = True

    def finish(self) -> Responses:
        """The methods that every split gave. A search can pick models that have different ones."""
        lacking = {method: self._written & ~given for method, given in self._given.items()}
        kept = {method: self._arrays[method] for method in lacking if not lacking[method].any()}
        for method in lacking.keys() - kept.keys():
            split = lacking[method].argmax()
            self.faults.setdefault(method, f"On {self._unit} {split} it has no {method}.")
        if all(method in lacking and method not in kept for method in SCORE_METHODS):
            self.mixed_scores = not (lacking["predict_proba"] & lacking["decision_function"]).any()
        if self.mixed_scores:
            kept["decision_function"] = self._either_score(lacking["decision_function"])
        return {method: read_only(kept[method]) for method in METHODS if method in kept}

    def _either_score(self, takes_probability: Array) -> Array:
        """What a ranking scorer of scikit-learn would get on each split."""
        scores = self._arrays["decision_function"].astype(np.float64)
        rows = np.repeat(takes_probability, self._rows.sizes)
        proba = self._arrays["predict_proba"][rows]
        scores[rows] = proba[:, 1] if scores.ndim == 1 else proba
        return scores

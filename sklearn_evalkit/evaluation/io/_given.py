"""Predictions that were made elsewhere: whose each column is, and which answers are classes."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..._validation import (
    Array,
    as_array,
    as_vector,
    check_labels,
    check_numbers,
    codes_in,
    column_names,
    distinct,
    is_missing,
    read_only,
    spelling,
)
from .._record import Responses
from .._responses import METHODS, SCORE_METHODS, is_lone_column, stored_form
from .._splits import Ragged
from .._target import Target, code_type
from ._headers import class_of_lone_column, classes_of_columns

# scikit-learn refuses probabilities whose sum is ten times as far from 1.
_ROUNDING_OF_A_SUM = 1e-6
_NOT_LABELS = "Pass probabilities as predict_proba, and other scores as decision_function."


@dataclass(frozen=True)
class Reader:
    target: Target
    #: The codes of the classes as the user listed them; None if they were not listed.
    listed: Array | None

    @classmethod
    def of(
        cls,
        y: ArrayLike,
        classes: ArrayLike | None,
        models: Iterable[Any],
        known: Array | None = None,
        is_regression: bool = False,
        **about_rows: Any,
    ) -> "Reader":
        """``known`` are the sorted classes, if something other than the user's list shows them."""
        if classes is None:
            given = [model for model in models if isinstance(model, Mapping)]
            labels = as_vector(y, "y")
            if known is None and not is_regression and _are_zero_or_one(labels, given):
                known = np.array([0, 1], dtype=labels.dtype)
            classify = (
                known is not None
                or about_rows["pos_label"] is not None
                or labels.dtype.kind in "US"
                or any(method in model for model in given for method in SCORE_METHODS)
            )
            return cls(Target.of(y, classify, classes=known, **about_rows), None)
        classes = check_labels(classes, "classes")
        ordered = np.unique(classes)
        if len(ordered) < len(classes):
            raise ValueError(
                "classes repeats a label. Name each class once, in the columns' order."
            )
        target = Target.of(y, True, classes=ordered, **about_rows)
        is_graded = classes.dtype.kind == "U" and len(classes) > 2 and (ordered != classes).any()
        if is_graded and target.order is None:
            target = replace(target, order=classes)
        return cls(target, codes_in(ordered, classes, "classes"))

    @property
    def _classes(self) -> Array:
        assert self.target.classes is not None
        return self.target.classes

    def gather(self, given: Any, rows: Ragged, name: str) -> tuple[Responses, Array]:
        """A user's ``{method: [array a split]}`` in stored form, and the splits given as None."""
        classes = self.target.classes
        allowed = METHODS[: 1 if classes is None else None]
        if not isinstance(given, Mapping) or not set(given) <= set(allowed):
            raise ValueError(
                f"{name} must be a dict with keys among {allowed}."
                + (" For classifiers, pass classes=[...]." if classes is None else "")
            )
        failed = np.zeros(len(rows.sizes), dtype=bool)
        for method, vectors in given.items():
            failed |= _gaps(vectors, len(failed), f"{name}[{method!r}]")
        present = np.flatnonzero(~failed & (rows.sizes > 0))
        if not given or not len(present):
            return {}, np.ones_like(failed)
        parts = {method: [given[method][split] for split in present] for method in given}
        for method, own in parts.items():
            _check_sizes(own, rows.sizes[present], present, f"{name}[{method!r}]")
        if classes is None:
            label = f"{name}['predict']"
            responses = {"predict": check_numbers(_joined(parts["predict"], label), label)}
        else:
            responses = self._of_classes(parts, name)
        for method, values in responses.items():
            if failed.any():
                values = with_zeros(values, failed.repeat(rows.sizes))
            responses[method] = read_only(values)
        return responses, failed

    def _of_classes(self, parts: dict[str, list[Any]], name: str) -> Responses:
        responses, orders = {}, {}
        has_table = "predict_proba" in parts and not is_lone_column(parts["predict_proba"][0])
        for method in (each for each in SCORE_METHODS if each in parts):
            label = f"{name}[{method!r}]"
            order = self._order_of(parts[method], method, has_table, label)
            responses[method] = self._scores(_joined(parts[method], label), method, order, label)
            orders[method] = order
        if "predict" in parts:
            labels = self._labels(parts["predict"], f"{name}['predict']")
            self._check_sides(responses.get("decision_function"), labels, name)
        else:
            method = next(iter(responses))
            likeliest = self._most_probable(responses[method], orders[method])
            if likeliest is None:
                return responses
            labels = likeliest
        return {"predict": labels.astype(code_type(self._classes), copy=False)} | responses

    def _order_of(self, parts: list[Any], method: str, has_table: bool, name: str) -> Array:
        """The class of each column. A lone one is that of the last of the two that are returned."""
        k = len(self._classes)
        by_place = np.arange(k) if self.listed is None else self.listed
        if len({str(column_names(part)) for part in parts}) > 1:
            raise ValueError(f"{name} has other columns in some splits. Give all the same ones.")
        if k > 2 or not is_lone_column(parts[0]):
            headers = column_names(parts[0])
            is_sorted = self.target.classes_in_order == self._classes.tolist()
            if headers == [*range(k)] and self.listed is None and not is_sorted:
                raise ValueError(
                    f"The columns of {name} could be in the order of y's categories, or sorted. "
                    "Name each for its class, or pass their order as classes."
                )
            return classes_of_columns(headers, self._classes, self.listed, name)
        if method == "decision_function" and has_table:  # both are as an estimator gave them
            return by_place
        labels = self._classes.tolist()
        (header,) = column_names(parts[0]) or [getattr(parts[0], "name", None)]
        is_a_class = isinstance(header, str) and header in labels
        owner = labels.index(header) if is_a_class else self._owner(method, name)
        if class_of_lone_column(header, labels) == 1 - owner:
            raise ValueError(
                f"{name} would be read as the score of {labels[owner]!r}, but its column "
                f"{header!r} is named for {labels[1 - owner]!r}. Make that pos_label, or rename it."
            )
        return np.array([1 - owner, owner])

    def _owner(self, method: str, name: str) -> int:
        labels = self._classes.tolist()
        last = None if self.listed is None else self.listed[-1]
        positive = self.target.known_positive
        if last is not None and self.target.pos_label is None:
            return int(last)
        if positive is None:
            raise ValueError(
                f"{name} is one column, and nothing says whether it is the score of {labels[0]!r} "
                f"or of {labels[1]!r}. Pass that class as pos_label."
            )
        if method == "decision_function" and last not in (None, positive):
            raise ValueError(
                f"{name} is one column, which could favour pos_label or the last of classes. Put "
                "pos_label last in classes, and negate the values if they favour the other class."
            )
        return positive

    def _scores(self, values: Array, method: str, order: Array, name: str) -> Array:
        is_sorted = np.array_equal(order, np.arange(len(order)))
        if method == "decision_function" and values.shape[1:] == (2,) == order.shape:
            values = np.diff(check_numbers(values, name, vector=False))
        table = stored_form(method, values, self._classes, None if is_sorted else order, name)
        if method == "predict_proba" and len(order) > 2:
            total = table.sum(axis=1, dtype=np.float64)
            is_rounded = np.abs(total - 1) > _ROUNDING_OF_A_SUM
            table[is_rounded] /= total[is_rounded, None]
        if method == "predict_proba" and is_lone_column(values) and not is_sorted:
            return np.column_stack([table[:, 0], complement(table[:, 0])])
        return table

    def _most_probable(self, scores: Array, order: Array) -> Array | None:
        """A tie goes to the negative class, or else to the first column, whatever their names."""
        positive = self.target.known_positive
        first, second, *_ = order if positive is None else (1 - positive, positive)
        if scores.ndim == 1:
            # Scores that are all of one sign are not margins, so 0 is not their threshold.
            is_second = scores > 0 if second else scores < 0
            return np.where(is_second, second, first) if scores.min() < 0 < scores.max() else None
        if len(order) == 2:
            return np.asarray((scores[:, second] > scores[:, first]) == second)
        return np.asarray(order[scores[:, order].argmax(axis=1)])

    def _check_sides(self, margin: Array | None, labels: Array, name: str) -> None:
        if margin is None or margin.ndim > 1 or not margin.min() < 0 < margin.max():
            return
        if np.array_equal(margin < 0, labels):
            raise ValueError(
                f"In {name}, decision_function contradicts predict on every row. A lone column is "
                "read as the positive class's: negate it, or pass the other class as pos_label."
            )

    def _labels(self, parts: list[Any], name: str) -> Array:
        try:
            return stored_form("predict", _joined(parts, name), self._classes, None, name)
        except (TypeError, ValueError) as error:
            said = np.concatenate([np.asarray(part).ravel() for part in parts])
            if said.dtype.kind == "f" and (np.nan_to_num(said) % 1).any():
                raise ValueError(f"{name} holds continuous values. {_NOT_LABELS}") from None
            if self.listed is None:
                raise type(error)(
                    f"{error} If a model gave no answer, or one that is no class, pass "
                    "classes=[...]: it then counts as wrong."
                ) from None
            answers = np.concatenate([np.asarray(part, dtype=object) for part in parts])
            if answers.shape[1:] not in ((), (1,)):
                raise
        return codes_of_answers(answers.ravel(), self._classes, name)


def with_zeros(values: Array, is_failed: Array) -> Array:
    """Make room for the predictions of failed fits, which ``is_failed`` marks among all."""
    filled = np.zeros((len(is_failed), *values.shape[1:]), values.dtype)
    filled[~is_failed] = values
    return filled


def complement(probability: Array) -> Array:
    """1 - p. Where rounding would tie two values, the lesser moves down to the next float."""
    rest: Array = 1 - probability.astype(np.float64)
    if probability.min(where=probability > 0, initial=1) > 1e-6:
        return rest
    _, first, codes = np.unique(probability, return_index=True, return_inverse=True)
    # Read as integers, the bits of a positive float count the floats below it.
    rank = np.arange(len(first))
    places = np.minimum.accumulate(rest[first].clip(0).view(np.int64) + rank) - rank
    return np.asarray(places.clip(0).view(np.float64)[codes])


def as_read_from_text(value: Any) -> Any:
    """What a label has in common with itself after a trip through a CSV file."""
    with suppress(TypeError, ValueError):
        return float({"true": 1, "false": 0}.get(str(value).lower(), value))
    return value


def codes_of_answers(answers: Array, classes: Array, name: str) -> Array:
    """An answer of no class gets the code after the last class's."""
    labels, (said, codes) = classes.tolist(), distinct(answers)
    code_of = {as_read_from_text(label): code for code, label in enumerate(labels)}
    code_of |= {label: code for code, label in enumerate(labels)}
    found = [code_of.get(each, code_of.get(as_read_from_text(each), len(labels))) for each in said]
    strays = [each for each, code in zip(said, found, strict=True) if code == len(labels)]
    near = {spelling(label): label for label in labels}
    for stray in (each for each in strays if not is_missing(each)):
        if spelling(stray) in near:
            raise ValueError(
                f"{name} holds {stray!r}, where the class is {near[spelling(stray)]!r}. Spell them "
                "alike, as with .str.strip().str.lower()."
            )
        if isinstance(stray, float) and stray % 1:
            raise ValueError(f"{name} holds continuous values. {_NOT_LABELS}")
    # A number in the place of a class that is never predicted is a sign of another coding.
    numbers = [each for each in strays if isinstance(each, Real) and not is_missing(each)]
    if len(strays) == len(said) or (numbers and len(set(found)) <= len(labels)):
        raise ValueError(
            f"{name} holds the label {(numbers or strays)[0]!r}, which is not among the classes "
            f"{labels}. Use the same labels throughout, and None where there is no answer."
        )
    return np.asarray(np.array(found)[codes])


def _joined(parts: list[Any], name: str) -> Array:
    arrays = [as_array(part, name) for part in parts]
    # NumPy would join signed and unsigned integers as floats, and numbers and text as text.
    kinds = {array.dtype.kind for array in arrays}
    return np.concatenate(arrays, dtype=object if len(kinds) > 1 else None)


def _are_zero_or_one(y: Array, models: list[Mapping[str, Any]]) -> bool:
    """Fractions that are predicted for such a target make it a regression."""
    given = (model.get("predict") for model in models)
    vectors = [each for own in given if isinstance(own, Sequence | np.ndarray) for each in own]
    arrays = [y, *(np.asarray(each) for each in vectors if each is not None)]
    if len(arrays) == 1 or any(each.dtype.kind not in "biufO" for each in arrays):
        return False
    with suppress(TypeError):  # pandas' NA has no truth
        return all(((each == 0) | (each == 1)).all() for each in arrays)
    return False


def _gaps(vectors: Any, n_splits: int, name: str) -> list[bool]:
    if not isinstance(vectors, Sequence | np.ndarray) or len(vectors) != n_splits:
        raise ValueError(f"{name} must be a list of {n_splits} arrays, one for each split.")
    return [vector is None for vector in vectors]


def _check_sizes(parts: list[Any], sizes: Array, splits: Array, name: str) -> None:
    for part, size, split in zip(parts, sizes, splits, strict=True):
        length = len(part if hasattr(part, "__len__") else as_array(part, name))
        if length != size:
            raise ValueError(
                f"{name} has {length} rows for split {split}, which has {size}. Pass one "
                "prediction for each row, in the split's order."
            )

"""Class labels, groups and the positive class."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import (
    Array,
    as_vector,
    check_numbers,
    check_same_length,
    check_weights,
    missing_values_error,
    read_only,
    unwrap,
)
from ._columns import Column, check_spellings


def check_labels(values: ArrayLike, name: str, *, if_continuous: str = "") -> Array:
    labels = as_vector(values, name)
    if labels.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must hold class labels.")
    if labels.dtype.kind not in "biufU":
        raise TypeError(
            f"{name} holds labels of type {type(labels[0]).__name__}. Convert them to strings, "
            "or to integers of at most 64 bits."
        )
    if labels.dtype.kind == "f":
        if not np.isfinite(labels).all():
            raise missing_values_error(name)
        if (labels != np.rint(labels)).any():
            raise ValueError(
                f"{name} holds continuous values where class labels are needed. "
                + (if_continuous or "Pass labels, not scores or probabilities.")
            )
    return labels


def encode(labels: Array) -> tuple[Array, Array]:
    """The sorted classes, and each row's position among them."""
    least, most = (labels.min(), labels.max()) if labels.dtype.kind in "bi" else (-1, -1)
    if (least, most) == (0, 1):
        return np.arange(2).astype(labels.dtype), read_only(labels.astype(np.intp, copy=False))
    if least >= 0 and most < len(labels):
        present = np.bincount(labels) > 0  # counting is far quicker than sorting
        classes = np.flatnonzero(present).astype(labels.dtype)
        return classes, (np.cumsum(present) - 1).take(labels)
    classes = np.unique(labels)
    return classes, np.searchsorted(classes, labels)


def _of_one_sign(vectors: list[Array]) -> list[Array]:
    """NumPy would compare uint64 with signed integers as floats, which merges huge neighbours."""
    kinds = {vector.dtype.kind for vector in vectors}
    if kinds == {"i", "u"} and all(vector.min() >= 0 for vector in vectors):
        is_wide = any(vector.dtype == np.uint64 for vector in vectors)
        return [vector.astype(np.uint64) for vector in vectors] if is_wide else vectors
    return vectors


def encode_together(**named: ArrayLike) -> tuple[Array, list[Array]]:
    """Encode true and predicted labels over the classes that occur in any of them."""
    vectors = {name: check_labels(values, name) for name, values in named.items()}
    check_same_length(**vectors)
    text = [name for name, vector in vectors.items() if vector.dtype.kind == "U"]
    if 0 < len(text) < len(vectors):
        numeric = next(name for name in vectors if name not in text)
        raise TypeError(
            f"{text[0]} holds strings but {numeric} holds numbers. Use the same labels in both."
        )
    encoded = [encode(vector) for vector in _of_one_sign(list(vectors.values()))]
    classes = np.unique(np.concatenate([own for own, _ in encoded]))
    return classes, [
        codes if len(own) == len(classes) else classes.searchsorted(own).take(codes)
        for own, codes in encoded
    ]


def codes_in(classes: Array, labels: Array, name: str) -> Array:
    """Each label's position in ``classes``, which need not be sorted."""
    if labels.dtype == np.intp and classes.tolist() == list(range(len(classes))):
        is_known = labels.view(np.uintp) < len(classes)  # a negative label reads as a huge one
        if np.count_nonzero(is_known) == len(labels):
            return read_only(labels)
    classes, labels = _of_one_sign([classes, labels])
    stray = labels[0]
    if (classes.dtype.kind == "U") == (labels.dtype.kind == "U"):
        order = classes.argsort()
        codes: Array = order.take(classes.searchsorted(labels, sorter=order), mode="clip")
        known = classes.take(codes) == labels
        if known.all():
            return codes
        stray = labels[known.argmin()]
    raise ValueError(
        f"{name} holds the label {stray.item()!r}, which is not among the classes "
        f"{classes.tolist()}. Use the same labels throughout."
    )


def encode_groups(groups: Any, n_rows: int, name: str = "groups") -> Array:
    """Number the groups in order of appearance, so that renaming them changes nothing."""
    column = Column.of(groups, name).full(name)
    check_same_length(**{"the data": range(n_rows), name: range(len(column))})
    check_spellings(column.levels, name)
    return column.in_order_of_appearance().codes


def positive_index(
    classes: Array, pos_label: Any, *, symmetric: bool = False, fix: str = "pos_label=..."
) -> int:
    """Where the positive class is in ``classes``; -1 if they are just the negative one.

    A ``symmetric`` result is the same for either class, so the greater label will do.
    """
    labels, pos_label = classes.tolist(), unwrap(pos_label)
    if len(labels) > 2:
        raise ValueError(
            f"This needs two classes, but the labels hold {len(labels)}: {labels[:10]}. Compare "
            "one class with the rest, as in ev.one_vs_rest(label) or y == label, or use a "
            "multiclass metric such as 'f1_macro'."
        )
    if pos_label is None:
        if set(labels) <= {0, 1} or set(labels) <= {-1, 1}:
            pos_label = 1
        elif symmetric:
            pos_label = max(labels)
        else:
            raise ValueError(
                f"The result depends on which of {labels} is the positive class, and that is "
                f"not guessed. Pass {fix}."
            )
    if pos_label in labels:
        return int(labels.index(pos_label))
    if len(labels) == 1 and isinstance(pos_label, str) == isinstance(labels[0], str):
        return -1
    raise ValueError(f"pos_label={pos_label!r} is not a label here. Pass one of {labels}.")


def positive_rows(labels: Array, pos_label: Any, *, symmetric: bool = False) -> tuple[Array, Any]:
    """A mask of the positive rows, and their label. Two labels need no sort."""
    differs = labels != labels[0]
    second = int(differs.argmax())
    is_binary = not second or np.array_equal(labels == labels[second], differs)
    classes = np.unique(labels[[0, second]] if is_binary else labels)
    index = positive_index(classes, pos_label, symmetric=symmetric)
    if index < 0:
        return differs, pos_label
    return (~differs if classes[index] == labels[0] else differs), classes[index].item()


class BinaryScores(NamedTuple):
    """A scored test set, less its rows of zero weight."""

    positive: Array
    score: Array
    weight: Array | None
    pos_label: Any

    @property
    def has_both_classes(self) -> bool:
        return bool(self.positive.any() and not self.positive.all())

    def with_both_classes(self) -> "BinaryScores":
        if not self.has_both_classes:
            raise ValueError(
                "y_true holds only one class (among the rows that have weight), so the result "
                "is undefined. Pass rows of both classes; a stratified splitter ensures that."
            )
        return self


def check_binary_scores(
    y_true: ArrayLike,
    y_score: ArrayLike,
    pos_label: Any,
    sample_weight: ArrayLike | None = None,
    *,
    symmetric: bool = False,
    name: str = "y_score",
) -> BinaryScores:
    labels = check_labels(y_true, "y_true")
    score = check_numbers(y_score, name, keep_float32=True)
    check_same_length(**{"y_true": labels, name: score})
    weight = check_weights(sample_weight, len(labels))
    if weight is not None and not weight.all():
        kept = weight > 0
        # A class that only weightless rows have may still be the one that pos_label names.
        if len(np.unique(labels)) <= 2:
            pos_label = positive_rows(labels, pos_label, symmetric=symmetric)[1]
        labels, score, weight = labels[kept], score[kept], weight[kept]
    positive, pos_label = positive_rows(labels, pos_label, symmetric=symmetric)
    return BinaryScores(positive, score, weight, pos_label)

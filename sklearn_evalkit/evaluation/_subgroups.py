"""From a user's ``by`` to the rows of each subgroup."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any, NamedTuple

import numpy as np

from .._validation import Array, as_vector

MISSING = "(missing)"
MOST_SUBGROUPS = 1000
#: A numeric column with more distinct values is cut at its quartiles.
_MOST_NUMBERS = 20


class Subgroup(NamedTuple):
    #: The column's name, if ``by`` has several.
    column: str | None
    label: Any
    rows: Array


def subgroups_of(by: Any, n_rows: int) -> list[Subgroup]:
    """Those of each column in turn, in sorted order, with the missing values last."""
    if not isinstance(by, Mapping) and not hasattr(by, "columns"):
        return _of_column(by, None, n_rows)
    keys = list(getattr(by, "columns", by))
    if not keys or len(set(map(str, keys))) < len(keys):
        raise ValueError(f"by must have one or more columns with distinct names; got {keys}.")
    return [each for key in keys for each in _of_column(by[key], str(key), n_rows)]


def _of_column(column: Any, name: str | None, n_rows: int) -> list[Subgroup]:
    argument = "by" if name is None else f"by[{name!r}]"
    values = _as_column(column, argument, n_rows)
    labels, codes = _distinct(values)
    is_missing = (
        np.array([*map(_is_missing, labels)]) if labels.dtype == object else labels != labels
    )
    present = np.flatnonzero(~is_missing)
    known = labels[:0] if is_missing.all() else as_vector(labels[present], argument)
    order = _order_of(known, column)
    is_category = str(getattr(column, "dtype", "")) == "category"
    is_many = len(known) > _MOST_NUMBERS and not is_category
    if is_many and (known.dtype.kind in "iufmM" or isinstance(known[0], date | timedelta)):
        sizes = np.bincount(codes)[present[order]]
        names, part = _quartiles(known[order], sizes)
    elif len(known) > MOST_SUBGROUPS:
        raise ValueError(
            f"{argument} has {len(known):,} distinct values, and the limit is {MOST_SUBGROUPS:,}. "
            "Such a column is an id: pass it to evaluate as groups, or merge its values."
        )
    else:
        names, part = _plain(known[order]), np.arange(len(known))
    part_of_label = np.full(len(labels), len(names), dtype=np.int16)
    part_of_label[present[order]] = part
    part_of_row = part_of_label[codes]
    ends = np.bincount(part_of_row).cumsum()
    members = np.split(part_of_row.argsort(kind="stable"), ends[:-1])
    return [Subgroup(name, *each) for each in zip([*names, MISSING], members, strict=False)]


def _as_column(column: Any, argument: str, n_rows: int) -> Array:
    if isinstance(column, str):
        raise TypeError(
            f"{argument} must hold the column's values, as in X[{column!r}], not its name: an "
            "Evaluation does not keep X."
        )
    # As objects, since NumPy would turn the NaN in ["a", nan] into text, and round huge integers.
    is_boxed = isinstance(column, list | tuple) or np.ma.isMaskedArray(column)
    values = np.array(_plain(column), dtype=object) if is_boxed else np.asarray(column)
    if values.shape not in ((n_rows,), (n_rows, 1)):
        raise ValueError(
            f"{argument} has shape {values.shape}, but the Evaluation has {n_rows:,} rows. Pass "
            "one value for each row of y, in its order; for several columns, a frame or a dict."
        )
    return values.ravel()


def _plain(values: Any) -> list[Any]:
    if isinstance(values, list | tuple):
        return list(values)
    if values.dtype.kind == "M":
        return np.datetime_as_string(values, unit="auto").tolist()  # type: ignore[no-any-return]
    if values.dtype.kind == "m":
        return [*map(str, values.astype("m8[us]").tolist())]
    return list(values.tolist())


def _distinct(values: Array) -> tuple[Array, Array]:
    if values.dtype != object:
        labels = np.unique(values)
        return labels, labels.searchsorted(values)
    # Hashing is far quicker than sorting objects, and takes None beside text.
    items = values.tolist()
    code_of = {label: code for code, label in enumerate(dict.fromkeys(items))}
    codes = np.fromiter(map(code_of.__getitem__, items), np.intp, len(items))
    return np.fromiter(code_of, object, len(code_of)), codes


def _is_missing(value: Any) -> bool:
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def _order_of(labels: Array, column: Any) -> Array:
    categories = getattr(getattr(column, "dtype", None), "categories", None)
    if hasattr(categories, "get_indexer"):
        return np.argsort(categories.get_indexer(labels))  # type: ignore[union-attr]
    return labels.argsort()


def _quartiles(values: Array, sizes: Array) -> tuple[list[str], Array]:
    """The names of up to four ranges, and the range of each sorted value. A tie stays whole."""
    rows_below = sizes.cumsum() - sizes
    _, starts, part = np.unique(
        4 * rows_below // sizes.sum(), return_index=True, return_inverse=True
    )
    ends = np.append(starts[1:], len(values)) - 1
    edges = np.unique([starts, ends])
    text = dict(zip(edges.tolist(), _distinct_texts(values[edges]), strict=True))
    ranges = zip(starts.tolist(), ends.tolist(), strict=True)
    return [text[a] if a == b else f"{text[a]} to {text[b]}" for a, b in ranges], part


def _distinct_texts(values: Array) -> list[str]:
    """With as few digits as tell the values apart."""
    if values.dtype.kind == "f":
        for digits in range(4, 17):
            texts = [
                np.format_float_positional(value, digits, fractional=False, trim="-")
                for value in values
            ]
            if len(set(texts)) == len(texts):
                return texts
    return [*map(str, _plain(values))]

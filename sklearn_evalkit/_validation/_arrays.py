"""From any container to a plain NumPy array. Rows go by position, never by index."""

from collections.abc import Callable, Sized
from enum import Enum
from numbers import Integral, Number
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]

# Probabilities that were rounded for a file, or computed in float32, do not sum to 1 exactly.
_PROBABILITY_SUM_TOLERANCE = 0.01
# From here on, float64 cannot hold every integer.
_FIRST_GAP_IN_FLOATS = 2**53
_BLOCK_ROWS = 2**15
_ONE_COLUMN = "Pass a single column; of two classes' scores, the positive one's."
_SEVERAL_TARGETS = (
    "Several targets, or several labels a row, take a long table: see the manual's page "
    "guide/multilabel. Or evaluate each column in turn, or pass a score for each row to "
    "Evaluation.from_scores. If the columns mark one class a row, pass that class."
)


def missing_values_error(name: str) -> ValueError:
    return ValueError(
        f"{name} has missing or infinite values (None, NaN or inf). Nothing is dropped "
        "silently: remove those rows from every input, or fill them in."
    )


def as_array(values: ArrayLike, name: str) -> Array:
    """Convert, keeping the values' own type: bool, integer, float or text."""
    if np.ma.isMaskedArray(values) and np.ma.getmaskarray(values).any():
        raise missing_values_error(name)
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} has rows of unequal length; pass a regular array.") from error
    # NumPy turns ["a", nan] and ["a", 1] into text, which would hide the fault.
    hides_types = array.dtype.kind == "T" or (array.dtype.kind == "U" and array is not values)
    # And it turns [2**63, -1] into floats, which would merge neighbours.
    may_round = isinstance(values, list | tuple) and array.dtype.kind == "f" and _is_huge(array)
    if hides_types or may_round:
        array = np.asarray(values, dtype=object)
    if array.ndim == 0:
        raise TypeError(f"{name} must be a list, array or series; got {type(values).__name__}.")
    return _unbox(array, name) if array.dtype.kind == "O" else array


def _is_huge(array: Array) -> bool:
    return max(float(array.max(initial=0)), -float(array.min(initial=0))) >= _FIRST_GAP_IN_FLOATS


def _each(function: Callable[[Any], Any], array: Array) -> Array:
    result: Array = np.frompyfunc(function, 1, 1)(array)
    return result


def unwrap(value: Any) -> Any:
    """An Enum's member stands for its value."""
    return value.value if isinstance(value, Enum) else value


def _unbox(array: Array, name: str) -> Array:
    kinds = set(map(type, array.flat))
    if any(issubclass(kind, Enum) for kind in kinds):
        return _unbox(_each(unwrap, array), name)
    if all(issubclass(kind, str) for kind in kinds):
        # A subclass may print as something other than its text.
        return (array if kinds <= {str, np.str_} else _each(str.__str__, array)).astype(str)
    if all(issubclass(kind, bool | np.bool_) for kind in kinds):
        return array.astype(bool)
    if all(issubclass(kind, Integral | np.bool_) for kind in kinds):
        return _integers(array)
    if all(issubclass(kind, Number | np.bool_) for kind in kinds):
        floats = array.astype(np.float64)
        if all(issubclass(kind, float) for kind in kinds) or not np.isfinite(floats).all():
            return floats
        if _is_huge(floats) and all(value == int(value) for value in array.flat):
            return _integers(array)
        return floats if len(np.unique(floats)) == len(set(array.flat)) else array
    names = sorted(kind.__name__ for kind in kinds)
    if {"NoneType", "NAType", "NaTType"} & set(names) or any(
        isinstance(value, float) and np.isnan(value) for value in array.flat
    ):
        raise missing_values_error(name)
    if len(kinds) > 1:
        raise TypeError(
            f"{name} mixes values of types {', '.join(names)}. Convert them all to numbers or "
            "all to strings."
        )
    return array


def _integers(array: Array) -> Array:
    """As int64 or uint64 if either holds them all, and else as Python's own."""
    array = _each(int, array)
    least, most = array.min(), array.max()
    for kind in (np.int64, np.uint64):
        if np.iinfo(kind).min <= least and most <= np.iinfo(kind).max:
            return array.astype(kind)
    return array


def as_vector(values: ArrayLike, name: str) -> Array:
    """One value a row; a single column counts as a vector."""
    array = as_array(values, name)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        fix = _SEVERAL_TARGETS if name in ("y", "y_true") else _ONE_COLUMN
        raise ValueError(f"{name} must hold one value a row, but has shape {array.shape}. {fix}")
    if not len(array):
        raise ValueError(f"{name} is empty; pass at least one row.")
    return array


def check_numbers(
    values: ArrayLike, name: str, *, vector: bool = True, keep_float32: bool = False
) -> Array:
    """Finite numbers, as float64, in exactly the order that they had."""
    array = as_vector(values, name) if vector else as_array(values, name)
    if array.size and array.dtype.kind not in "biuf" and not _are_boxed_numbers(array):
        raise TypeError(
            f"{name} must hold numbers, but holds values such as {array.flat[0]!s}. Convert "
            "it to floats."
        )
    if not (keep_float32 and array.dtype == np.float32):
        array = _as_floats(array)
    if not np.isfinite(array).all():
        raise missing_values_error(name)
    return array


def _are_boxed_numbers(array: Array) -> bool:
    return array.dtype.kind == "O" and isinstance(array.flat[0], Number)


def _as_floats(array: Array) -> Array:
    """Where rounding would tie two numbers, the greater moves up to the next float."""
    floats = array.astype(np.float64, copy=False)
    kind = array.dtype.kind
    may_tie = kind == "O" or array.itemsize > 8 or (kind in "iu" and _is_huge(floats))
    if not (may_tie and array.size and np.isfinite(floats).all()):
        return floats
    distinct, codes = np.unique(array.ravel(), return_inverse=True)
    # Read as integers, the bits of a positive float count the floats below it.
    rounded, rank = distinct.astype(np.float64), np.arange(len(distinct))
    places = np.abs(rounded).view(np.int64) * np.where(rounded < 0, -1, 1)
    places = np.maximum.accumulate(places - rank) + rank
    apart: Array = np.abs(places).view(np.float64) * np.sign(places)
    return apart[codes].reshape(array.shape)


def check_probabilities(values: ArrayLike, name: str, n_classes: int, column: int = 1) -> Array:
    """One column a class. With two classes, a vector is the probability of ``column``."""
    array = check_numbers(values, name, vector=False, keep_float32=True)
    is_lone = n_classes == 2 and array.shape[1:] in ((), (1,))
    if not is_lone and array.shape[1:] != (n_classes,):
        raise ValueError(
            f"{name} has shape {array.shape}, but there are {n_classes} classes. Pass one "
            "column of probabilities for each class."
        )
    # A vote share may overshoot 1 by a rounding error.
    if array.size and (array.min() < -1e-6 or array.max() > 1 + 1e-6):
        raise ValueError(f"{name} has values outside [0, 1]; pass probabilities.")
    if is_lone:
        given = array.reshape(-1)
        return np.column_stack([1 - given, given] if column else [given, 1 - given])
    gap = np.abs(array @ np.ones(n_classes) - 1).max(initial=0)
    if gap > _PROBABILITY_SUM_TOLERANCE and not _is_gap_of_whole_percents(array, gap):
        raise ValueError(f"The rows of {name} do not sum to 1; pass every class's probability.")
    return array


def _is_gap_of_whole_percents(proba: Array, gap: float) -> bool:
    """Whether rounding to two decimals explains a sum that is this far from 1."""
    n_classes, percents = proba.shape[1], 100 * proba
    # The worst case, or else five standard deviations of the sum of the rounding errors.
    most = min(0.005 * n_classes, 0.015 * n_classes**0.5) + 1e-6
    return gap <= most and np.allclose(percents, percents.round(), rtol=0, atol=1e-4)


def check_same_length(**arrays: Sized | None) -> None:
    lengths = {name: len(array) for name, array in arrays.items() if array is not None}
    if len(set(lengths.values())) > 1:
        sizes = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise ValueError(f"The inputs differ in length: {sizes}. Pass one value for each row.")


def check_weights(sample_weight: ArrayLike | None, n_rows: int) -> Array | None:
    if sample_weight is None:
        return None
    weight = check_numbers(sample_weight, "sample_weight")
    check_same_length(y=range(n_rows), sample_weight=weight)
    if weight.min() < 0:
        raise ValueError("sample_weight has negative values. Use 0 to leave a row out.")
    if not weight.any():
        raise ValueError("sample_weight is zero for every row. Give some row a positive weight.")
    return weight


def row_blocks(n_rows: int) -> list[slice]:
    """Runs of rows whose temporary arrays stay in the processor's cache, and are soon reused."""
    return [slice(start, start + _BLOCK_ROWS) for start in range(0, n_rows, _BLOCK_ROWS)]


def read_only(array: Array) -> Array:
    """A view that cannot be written to."""
    view = array.view()
    view.flags.writeable = False
    return view

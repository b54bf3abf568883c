"""From any container to a plain NumPy array. Rows go by position, never by index."""

from collections.abc import Sized
from numbers import Integral, Number
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]

# Probabilities that were rounded for a file, or computed in float32, do not sum to 1 exactly.
_PROBABILITY_SUM_TOLERANCE = 0.01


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
    if array.dtype.kind == "T" or (array.dtype.kind == "U" and array is not values):
        array = np.asarray(values, dtype=object)
    if array.ndim == 0:
        raise TypeError(f"{name} must be a list, array or series; got {type(values).__name__}.")
    return _unbox(array, name) if array.dtype.kind == "O" else array


def _unbox(array: Array, name: str) -> Array:
    kinds = set(map(type, array.flat))
    if all(issubclass(kind, str) for kind in kinds):
        return array.astype(str)
    if all(issubclass(kind, bool | np.bool_) for kind in kinds):
        return array.astype(bool)
    if all(issubclass(kind, Integral | np.bool_) for kind in kinds):
        return array.astype(np.int64)
    if all(issubclass(kind, Number | np.bool_) for kind in kinds):
        return array.astype(np.float64)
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


def as_vector(values: ArrayLike, name: str) -> Array:
    """One value a row; a single column counts as a vector."""
    array = as_array(values, name)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise ValueError(
            f"{name} must hold one value a row, but has shape {array.shape}. Pass a single "
            "column, such as the positive class's column of predict_proba."
        )
    if not len(array):
        raise ValueError(f"{name} is empty; pass at least one row.")
    return array


def check_numbers(
    values: ArrayLike, name: str, *, vector: bool = True, keep_float32: bool = False
) -> Array:
    """Finite numbers, as float64."""
    array = as_vector(values, name) if vector else as_array(values, name)
    if array.size and array.dtype.kind not in "biuf":
        raise TypeError(
            f"{name} must hold numbers, but holds values such as {array.flat[0]!s}. Convert "
            "it to floats."
        )
    if not (keep_float32 and array.dtype == np.float32):
        array = array.astype(np.float64, copy=False)
    if not np.isfinite(array).all():
        raise missing_values_error(name)
    return array


def check_probabilities(values: ArrayLike, name: str, n_classes: int, column: int = 1) -> Array:
    """One column a class. With two classes, a vector is the probability of ``column``."""
    array = check_numbers(values, name, vector=False, keep_float32=True)
    if n_classes == 2 and array.shape[1:] in ((), (1,)):
        given = array.reshape(-1)
        array = np.column_stack([1 - given, given] if column else [given, 1 - given])
    if array.shape[1:] != (n_classes,):
        raise ValueError(
            f"{name} has shape {array.shape}, but there are {n_classes} classes. Pass one "
            "column of probabilities for each class."
        )
    # A vote share may overshoot 1 by a rounding error.
    if array.size and (array.min() < -1e-6 or array.max() > 1 + 1e-6):
        raise ValueError(f"{name} has values outside [0, 1]; pass probabilities.")
    if (np.abs(array @ np.ones(n_classes) - 1) > _PROBABILITY_SUM_TOLERANCE).any():
        raise ValueError(f"The rows of {name} do not sum to 1; pass every class's probability.")
    return array


def check_same_length(**arrays: Sized | None) -> None:
    lengths = {name: len(array) for name, array in arrays.items() if array is not None}
    if len(set(lengths.values())) > 1:
        found = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise ValueError(f"The inputs differ in length: {found}. Pass one value for each row.")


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


def read_only(array: Array) -> Array:
    """A view that cannot be written to."""
    view = array.view()
    view.flags.writeable = False
    return view

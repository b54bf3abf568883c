"""Keys for stored fits."""

from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any

import numpy as np
from joblib.hashing import NumpyHasher
from scipy.stats import rv_continuous, rv_discrete


def fingerprint(*objects: Any) -> str:
    return str(_Hasher(coerce_mmap=True).hash(objects))


class _Hasher(NumpyHasher):  # type: ignore[misc]
    """joblib's hash knows code by its name alone, and so cannot take a lambda or see an edit."""

    def save(self, obj: Any) -> None:
        if isinstance(obj, np.ma.MaskedArray):
            obj = obj.data, obj.mask
        elif isinstance(obj, frozenset):
            obj = set(obj)  # joblib puts only a set in order
        elif isinstance(obj, rv_continuous | rv_discrete):
            # It carries NumPy's global generator, which a search does not use, and itself.
            obj = (
                type(obj).__name__,
                obj.__getstate__() | {"_random_state": None, "vecentropy": None},
            )
        elif isinstance(obj, FunctionType):
            obj = obj.__qualname__, obj.__code__, _settings_of(obj)
        elif isinstance(obj, CodeType):
            obj = obj.co_code, list(obj.co_names), list(obj.co_consts)
        elif isinstance(obj, type):
            members = (each for base in obj.__mro__ for each in vars(base).values())
            obj = obj.__qualname__, [each for each in members if isinstance(each, FunctionType)]
        super().save(obj)


def _settings_of(function: FunctionType) -> list[Any]:
    """The numbers and words that it reads: defaults, and variables around it."""
    values = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    values += [function.__globals__.get(name) for name in function.__code__.co_names]
    with suppress(ValueError):  # a cell may be empty
        values += [cell.cell_contents for cell in function.__closure__ or ()]
    return [value for value in values if np.isscalar(value)]

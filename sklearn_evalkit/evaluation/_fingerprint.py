"""Keys for stored fits: the data, the parameters, the versions, and the user's source."""

import inspect
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType
from typing import Any, NamedTuple

from joblib.hashing import NumpyHasher
from scipy.stats import rv_continuous, rv_discrete

_STANDARD_LIBRARY = "standard library"


class Fingerprint(NamedTuple):
    key: str
    #: Such code may read anything, so an equal key does not promise an equal fit.
    has_users_code: bool


def fingerprint(*objects: Any) -> Fingerprint:
    hasher = _Hasher()
    return Fingerprint(str(hasher.hash(objects)), hasher.has_users_code)


class _Hasher(NumpyHasher):  # type: ignore[misc]
    """joblib's hash knows a function or class by name only. This adds its version or source."""

    def __init__(self) -> None:
        super().__init__(coerce_mmap=True)
        self.has_users_code = False

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, rv_continuous | rv_discrete):
            # It carries the state of NumPy's global generator, which a search does not use.
            state = obj.__getstate__() | {"_random_state": None}
            return list, ([type(obj)],), state
        if isinstance(obj, frozenset):
            return list, (["frozenset", set(obj)],)  # joblib puts only a set in order
        if isinstance(obj, FunctionType | type):
            return self._describe(obj)
        if hasattr(type(obj), "cache_info"):  # functools.lru_cache, which pickles as a name
            return list, ([obj.__wrapped__],)
        return NotImplemented

    def _describe(self, code: FunctionType | type) -> Any:
        name = f"{code.__module__}.{code.__qualname__}"
        version = _version(code)
        if version == _STANDARD_LIBRARY:
            return NotImplemented
        if version is None:
            self.has_users_code = True
            return list, ([name, *_sources(code)],)
        return list, ([name, version],)


def _version(code: FunctionType | type) -> str | None:
    """The version of the installed package that defines it; None for the user's code."""
    package = str(code.__module__).partition(".")[0]
    # A decorator's wrapper takes the name of what it wraps, and hides its own.
    if "<" in code.__qualname__ or (
        isinstance(code, FunctionType)
        and _package_version(code.__globals__.get("__name__", "").partition(".")[0]) is None
    ):
        return None
    return _package_version(package)


def _package_version(package: str) -> str | None:
    module = sys.modules.get(package)
    file = getattr(module, "__file__", None) or ""
    if "-packages" in file or package == "sklearn_evalkit":
        version = getattr(module, "__version__", None)
        return None if version is None else str(version)
    in_python = not file or file.startswith(sysconfig.get_path("stdlib"))
    return _STANDARD_LIBRARY if package in sys.stdlib_module_names and in_python else None


def _sources(code: FunctionType | type) -> Iterator[str]:
    if isinstance(code, FunctionType):
        yield _source(code)
        # Functions from one factory share their source, and differ in these.
        settings = [*(code.__defaults__ or ()), *(code.__kwdefaults__ or {}).values()]
        for cell in code.__closure__ or ():
            with suppress(ValueError):  # a cell may be empty
                settings.append(cell.cell_contents)
        yield from (repr(each) for each in settings if isinstance(each, int | float | str))
        return
    for base in code.__mro__:
        # A notebook keeps the source of a class's methods, but not of the class.
        methods = (each for each in vars(base).values() if isinstance(each, FunctionType))
        yield _version(base) or _source(base) or "".join(map(_source, methods))


def _source(code: FunctionType | type) -> str:
    try:
        return inspect.getsource(code)
    except (OSError, TypeError, SyntaxError):
        return ""

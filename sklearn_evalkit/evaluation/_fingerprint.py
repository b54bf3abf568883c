"""Keys for stored fits: equal only if the fit would be the same."""

import sys
from types import CodeType, FunctionType
from typing import Any

from joblib.hashing import NumpyHasher


class _CodeHasher(NumpyHasher):  # type: ignore[misc]
    """joblib's hash, which knows a function or class by name only, taught to read its code.

    Library code goes by its version instead.
    """

    def __init__(self) -> None:
        super().__init__(coerce_mmap=True)
        self._open: set[int] = set()

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, CodeType):
            return list, ((obj.co_code, obj.co_consts, obj.co_names),)
        if not isinstance(obj, FunctionType | type):
            return NotImplemented
        package = str(obj.__module__).partition(".")[0]
        if package in sys.stdlib_module_names and "<" not in obj.__qualname__:
            return NotImplemented
        version = getattr(sys.modules.get(package), "__version__", None)
        identity = [obj.__module__, obj.__qualname__, str(version)]
        is_library = version is not None and "<" not in obj.__qualname__
        if not is_library and id(obj) not in self._open:
            self._open.add(id(obj))
            # A hash of its own, since pickle cannot describe an object that contains itself.
            inner = _CodeHasher()
            inner._open = self._open
            identity.append(inner.hash(_contents(obj)))
            self._open.remove(id(obj))
        return list, (identity,)


def _contents(obj: FunctionType | type) -> list[Any]:
    if isinstance(obj, type):
        methods = [each for each in vars(obj).values() if isinstance(each, FunctionType)]
        return [obj.__bases__, [(each.__code__, _inputs(each, plain=True)) for each in methods]]
    return [obj.__code__, _inputs(obj, plain=False)]


def _inputs(function: FunctionType, *, plain: bool) -> list[Any]:
    """The defaults, and what the function reads from around it.

    Mutable globals are left out: they are mostly logs and counters, which would change the key
    on every run. For a method (``plain``) the same holds of its closure.
    """
    constants = (FunctionType, int, float, str, bytes, tuple)
    scope = function.__globals__
    named = [scope[name] for name in function.__code__.co_names if name in scope]
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    return [
        function.__defaults__,
        function.__kwdefaults__,
        [value for value in named if isinstance(value, constants)],
        [
            value
            for value in enclosed
            if (isinstance(value, constants) if plain else not isinstance(value, type(sys)))
        ],
    ]


def fingerprint(*objects: Any) -> str:
    return str(_CodeHasher().hash(objects))

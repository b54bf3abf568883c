"""Keys for stored fits: equal only if the fit would be the same."""

import dis
import sys
from collections.abc import Iterator, Mapping
from pickle import PicklingError
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from joblib.hashing import NumpyHasher

_MUTATORS = {"add", "append", "extend", "update", "write"}


class _CodeHasher(NumpyHasher):  # type: ignore[misc]
    """joblib's hash, which knows a function or class by name only, taught to read its code.

    Installed code goes by its version instead.
    """

    def __init__(self, open_ids: frozenset[int] = frozenset()) -> None:
        super().__init__(coerce_mmap=True)
        self._open = open_ids

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, CodeType):
            return list, ((obj.co_code, obj.co_consts, obj.co_names),)
        if not isinstance(obj, FunctionType | type):
            return NotImplemented
        package, is_local = str(obj.__module__).partition(".")[0], "<" in obj.__qualname__
        if package in sys.stdlib_module_names and not is_local:
            return NotImplemented
        version = getattr(sys.modules.get(package), "__version__", None)
        identity = [obj.__module__, obj.__qualname__, str(version)]
        if (is_local or not _is_installed(package)) and id(obj) not in self._open:
            identity += [self._hash_within(obj, each) for each in _contents(obj)]
        return list, (identity,)

    def _hash_within(self, owner: Any, value: Any) -> str:
        """A hash of its own, since pickle cannot describe an object that contains itself."""
        try:
            return str(_CodeHasher(self._open | {id(owner)}).hash(value))
        except (PicklingError, TypeError):
            return type(value).__name__  # a lock, an open file or a connection


def _is_installed(package: str) -> bool:
    module = sys.modules.get(package)
    in_site = "-packages" in str(getattr(module, "__file__", ""))
    return package in (*sys.stdlib_module_names, "sklearn_evalkit") or (
        in_site and hasattr(module, "__version__")
    )


class _Written(NamedTuple):
    """What some code writes to: its logs and counters, which would change the key on every run."""

    variables: set[str]
    attributes: set[str]


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


def _written_by(functions: list[FunctionType]) -> _Written:
    written = _Written(set(), set())
    for code in (each for function in functions for each in _with_nested(function.__code__)):
        # In `calls["n"] += 1` and `calls.append(1)`, the name and the write start at one place.
        steps = [
            (step, step.positions and step.positions[::2]) for step in dis.get_instructions(code)
        ]
        writes = {
            start
            for step, start in steps
            if step.opname in ("STORE_ATTR", "STORE_GLOBAL", "STORE_SUBSCR")
            or (step.opname == "STORE_DEREF" and step.argval in code.co_freevars)
            or (step.opname in ("LOAD_ATTR", "LOAD_METHOD") and step.argval in _MUTATORS)
        }
        for step, start in steps:
            if start in writes and step.opname.endswith(("_GLOBAL", "_DEREF")):
                written.variables.add(step.argval)
            elif start in writes and step.opname.endswith("_ATTR"):
                written.attributes.add(step.argval)
    return written


def _contents(obj: FunctionType | type) -> Iterator[Any]:
    members: Mapping[str, Any] = vars(obj) if isinstance(obj, type) else {"": obj}
    functions, settings = [], {}
    for name, member in members.items():
        inner = getattr(member, "__func__", getattr(member, "fget", member))
        if isinstance(inner, FunctionType):
            functions.append(inner)
        elif not name.startswith("__") and not hasattr(type(member), "__get__"):
            settings[name] = member
    written = _written_by(functions)
    yield getattr(obj, "__bases__", None)
    yield from (item for item in settings.items() if item[0] not in written.attributes)
    for function in functions:
        yield function.__code__, function.__defaults__, function.__kwdefaults__
        yield from _surroundings(function, written)


def _surroundings(function: FunctionType, written: _Written) -> Iterator[Any]:
    """What a function reads from its module and its closure."""
    code, scope = function.__code__, function.__globals__
    steps = [step for each in _with_nested(code) for step in dis.get_instructions(each)]
    used = [step.argval for step in steps if step.opname == "LOAD_GLOBAL"]
    values = {name: scope[name] for name in used if name in scope}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        values[name] = cell.cell_contents
    for name, value in values.items():
        if not isinstance(value, ModuleType):
            yield None if name in written.variables else value
        elif not _is_installed(value.__name__.partition(".")[0]):
            read = (step.argval for step in steps if step.opname in ("LOAD_ATTR", "LOAD_METHOD"))
            yield from (vars(value).get(each) for each in read if each not in written.attributes)


def fingerprint(*objects: Any) -> str:
    return str(_CodeHasher().hash(objects))

"""The scorers behind scoring strings."""

import difflib
import functools
from collections.abc import Callable
from typing import Any

import sklearn.metrics

from ._catalogue import STRINGS, declaration_of


def _scorer_of(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    declared = declaration_of(function)
    assert declared is not None
    methods = declared.takes.methods
    return sklearn.metrics.make_scorer(
        function,
        greater_is_better=declared.greater_is_better,
        response_method=methods if len(methods) > 1 else methods[0],
        **options,
    )


OURS = {
    name: _scorer_of(function, options)
    for name, (function, options) in STRINGS.items()
    if name not in sklearn.metrics.get_scorer_names()
}
REGISTERED: dict[str, Any] = {}


def look_up(name: str) -> Any:
    """The shared scorer of that name: copy it before changing it."""
    if not isinstance(name, str):
        raise TypeError(f"name must be a scorer's name; got {name!r}.")
    # Our own copy, in case this scikit-learn did not take the names.
    known = {**OURS, **REGISTERED}
    return known[name] if name in known else _scikit_learn_scorer(name)


@functools.cache
def _scikit_learn_scorer(name: str) -> Any:
    names = sklearn.metrics.get_scorer_names()
    if name not in names:
        # The nearest spelling of "sensitivity" is its opposite.
        close = ["recall"] if name == "sensitivity" else difflib.get_close_matches(name, names)
        raise ValueError(
            f"{name!r} is not a scoring name. "
            + (f"Did you mean {' or '.join(map(repr, close))}? " if close else "")
            + "sklearn.metrics.get_scorer_names() lists them all. For any other metric, pass "
            "sklearn.metrics.make_scorer(function)."
        )
    return sklearn.metrics.get_scorer(name)

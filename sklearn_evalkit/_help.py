"""What ``help`` and a notebook's ``?`` show above a docstring."""

import inspect
from typing import Any


def for_help(public: Any) -> Any:
    """Leave the types out of its signatures: spelled out, ArrayLike alone fills several lines."""
    owners = public.__mro__ if inspect.isclass(public) else ()
    members = [getattr(each, "__func__", each) for owner in owners for each in vars(owner).values()]
    for function in filter(inspect.isfunction, [public, *members]):
        if function.__module__.startswith(__package__):
            signature = inspect.signature(function)
            bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
            function.__signature__ = inspect.Signature(bare)  # type: ignore[attr-defined]
    return public

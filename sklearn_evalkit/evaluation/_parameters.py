"""The parameters that a search chose, as plain data that needs no pickle."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline


def chosen_parameters(model: Any) -> dict[str, Any] | None:
    """None unless the fitted model is a search, or a pipeline that ends in one."""
    while isinstance(model, Pipeline):
        model = model.steps[-1][1]
    chosen = getattr(model, "best_params_", None)
    return plain(chosen) if isinstance(chosen, Mapping) else None


def plain(value: Any) -> Any:
    """Numbers, text and containers of them as they are, and any other object as its repr."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, Mapping):
        return {plain(key): plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return [plain(each) for each in value]
    if isinstance(value, tuple):
        return tuple(plain(each) for each in value)
    return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))  # an address differs in each worker


def to_json(value: Any) -> Any:
    """Plain data, tagged where JSON lacks it: tuples, keys other than text, NaN and infinity."""
    if isinstance(value, float) and not np.isfinite(value):
        return {"float": str(value)}
    if isinstance(value, dict):
        return {"dict": [[to_json(key), to_json(each)] for key, each in value.items()]}
    if isinstance(value, tuple):
        return {"tuple": [to_json(each) for each in value]}
    return [to_json(each) for each in value] if isinstance(value, list) else value


def from_json(value: Any) -> Any:
    if isinstance(value, dict) and "float" in value:
        return float(value["float"])
    if isinstance(value, dict) and "dict" in value:
        return {from_json(key): from_json(each) for key, each in value["dict"]}
    if isinstance(value, dict):
        return tuple(from_json(each) for each in value["tuple"])
    return [from_json(each) for each in value] if isinstance(value, list) else value

"""Searches inside a model: what they chose, and whether they had anything to choose by."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from ._parameters import plain


def chosen_parameters(model: Any) -> dict[str, Any] | None:
    """None unless the fitted model is a search, or a pipeline that ends in one."""
    while isinstance(model, Pipeline):
        model = model.steps[-1][1]
    chosen = getattr(model, "best_params_", None)
    return plain(chosen) if isinstance(chosen, Mapping) else None


def check_searches(model: Any) -> None:
    """With no score to go by, a search takes its first candidate as the best."""
    for search in searches_in(model):
        ranked_by = search.refit if isinstance(search.refit, str) else "score"
        results = getattr(search, "cv_results_", {})
        if np.isnan(results.get(f"mean_test_{ranked_by}", results.get("mean_test_score", 0))).all():
            raise ValueError(
                f"Every candidate of its {type(search).__name__} scored NaN, so nothing was tuned. "
                "Give the search error_score='raise' to see why."
            )


def searches_in(value: Any, seen: set[int] | None = None) -> Iterator[Any]:
    """At any depth of a model, fitted or not."""
    seen = set() if seen is None else seen
    members = value if isinstance(value, list | tuple) else ()
    is_model = hasattr(type(value), "fit") or hasattr(type(value), "predict_proba")
    if is_model and id(value) not in seen:
        seen.add(id(value))
        state = getattr(value, "__dict__", {})
        members = list(state.values())
        if {"refit", "scoring", "cv"} <= state.keys():
            yield value
    for member in members:
        yield from searches_in(member, seen)

"""The estimators inside a model: those that stay fitted, split their rows again, or search."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from numbers import Integral
from types import MethodType, SimpleNamespace
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import TimeSeriesSplit
from sklearn.pipeline import Pipeline

from ..._sentences import Note, note
from ..._sklearn import is_fitted
from ..._warn import warn
from ...model_selection import EarlyStopping, RollingOrigin, splitter_of, stopping_params
from .._record import Record
from .._target import Target


def _members(value: Any) -> Iterable[Any]:
    if isinstance(value, Mapping):
        return value.values()
    if isinstance(value, list | tuple | set | frozenset):
        return value
    if isinstance(value, np.ndarray) and value.dtype == object:
        return value.flat
    if isinstance(value, MethodType):
        return [value.__self__]
    if isinstance(value, partial):
        return [value.func, *value.args, *value.keywords.values()]
    signs = ("fit", "predict_proba", "__dataclass_fields__")
    is_holder = isinstance(value, SimpleNamespace) or any(hasattr(type(value), s) for s in signs)
    return getattr(value, "__dict__", {}).values() if is_holder else ()


def _parts(value: Any, around: tuple[int, ...] = ()) -> Iterator[Any]:
    """At any depth, the outer ones first."""
    if hasattr(type(value), "get_params") and hasattr(value, "fit"):
        yield value
    for member in _members(value):
        if not isinstance(member, str | int | float) and id(member) not in around:
            yield from _parts(member, (*around, id(value)))


def searches_in(model: Any) -> list[Any]:
    return [part for part in _parts(model) if {"refit", "scoring", "cv"} <= vars(part).keys()]


def check_searches(fitted: Any) -> None:
    """With no score to go by, a search takes its first candidate as the best."""
    for search in searches_in(fitted):
        results = getattr(search, "cv_results_", {})
        scores = results.get(f"mean_test_{search.refit}", results.get("mean_test_score", 0))
        if np.isnan(scores).all():
            raise ValueError(
                f"Every candidate of its {type(search).__name__} scored NaN, so nothing was tuned. "
                "Give the search error_score='raise' to see why."
            )


def _learned(estimator: Any) -> set[str]:
    names = (name for name, value in vars(estimator).items() if value is not None)
    return {name for name in names if name.endswith("_") and not name.startswith("__")}


def _holds_a_fit(estimator: Any) -> bool:
    if isinstance(estimator, FrozenEstimator):
        return True
    # Some estimators give such attributes a first value in __init__.
    learned = _learned(estimator)
    return bool(learned and learned - _learned(type(estimator)(**estimator.get_params(deep=False))))


def is_refitted(model: Any) -> bool:
    """Whether the model comes with a fit that cloning throws away."""
    with suppress(Exception):  # each of its fits will fail, and say why
        return is_fitted(model) and not is_fitted(clone(model))
    return False


def warn_if_frozen(name: str, model: Any) -> bool:
    """Whether some part of the model stays fitted when it is cloned."""
    part = None
    with suppress(Exception):  # likewise
        part = next(filter(_holds_a_fit, _parts(clone(model))), None)
    if part is not None:
        warn(
            f"The model {name!r} holds a {type(part).__name__} that was fitted beforehand and "
            "stays frozen on every split. If it saw these rows, its scores are too good, so it "
            "gets no intervals or tests. Pass the part unfitted; or give evaluate the fitted "
            "model, new rows and cv='prefit'; or, if it never saw these rows, trust_frozen=True.",
        )
    return part is not None


def _stops_early(model: Any, n_rows: int) -> bool:
    # Gradient boosting stops early if it has a patience; its histogram kind, on many rows.
    stops = getattr(model, "early_stopping", getattr(model, "n_iter_no_change", None) is not None)
    return getattr(model, "validation_fraction", None) is not None and bool(
        n_rows > 10_000 if stops == "auto" else stops
    )


def _splits_again(model: Any, n_rows: int) -> bool:
    holds_rows_back = isinstance(model, EarlyStopping) or _stops_early(model, n_rows)
    return holds_rows_back or not isinstance(getattr(model, "cv", "prefit"), str)


def stoppers_in(model: Any) -> list[EarlyStopping]:
    return [part for part in _parts(model) if isinstance(part, EarlyStopping)]


def warn_of_inner_splits(models: dict[str, Any], n_rows: int) -> None:
    for name, model in models.items():
        if any(_splits_again(part, n_rows) for part in _parts(model)):
            warn(
                f"The model {name!r} splits its training set again (an inner cv). Under a "
                "bootstrap, copies of a row straddle those inner folds, so it tunes itself on "
                "leaked rows. Evaluate it with hold-outs or k-fold, or fix its settings first.",
            )


_INNER_FIXES = {
    "groups": "cv=GroupKFold()",
    "time": "cv=RollingOrigin()",
}


def _takes_groups(cv: Any) -> bool:
    routing = getattr(cv, "get_metadata_routing", None)
    return routing is not None and bool(routing().consumes("split", ["groups"]))


def splits_in_time(model: Any) -> bool:
    return any(isinstance(splitter_of(part), RollingOrigin) for part in _parts(model))


def inner_groups(model: Any, target: Target) -> dict[str, Any]:
    """Without metadata routing: what a search needs, also at the end of a pipeline."""
    prefix = ""
    while isinstance(model, Pipeline):
        prefix, model = f"{prefix}{model.steps[-1][0]}__", model.steps[-1][1]
    if model not in searches_in(model)[:1] or not _takes_groups(splitter_of(model)):
        return {}
    groups = target.times if isinstance(model.cv, RollingOrigin) else target.groups
    return {} if groups is None else {f"{prefix}groups": groups}


def _respects(cv: Any, what: str) -> bool:
    if isinstance(cv, RollingOrigin) or (what == "time" and isinstance(cv, TimeSeriesSplit)):
        return True
    if cv is None or isinstance(cv, Integral):
        return False
    if not hasattr(cv, "get_metadata_routing"):  # "prefit", or splits that only the user knows
        return True
    return what == "groups" and _takes_groups(cv)


def warn_of_inner_leak(name: str, model: Any, record: Record, params: dict[str, Any]) -> str | None:
    """What the splits ignore that some part of the model makes of its own training rows."""
    what, groups = record.target.dependence, record.target.groups
    if what == "groups" and (groups is None or groups.max() + 1 == len(groups)):
        return None
    parts = [] if isinstance(model, FrozenEstimator) else [*_parts(model)]
    stopped = [each.estimator for each in stoppers_in(model)]
    n_rows = record.splits.train_sizes.max()
    is_told = not stopped or what in params or stopping_params(model, what, ())
    stops_blindly = any(_stops_early(part, n_rows) for part in parts if part not in stopped)
    if is_told and not stops_blindly and all(_respects(splitter_of(each), what) for each in parts):
        return None
    warn(str(inner_leak_note(what, name)))
    return what


def inner_leak_note(what: str, *names: str) -> Note:
    return note("inner_leak", *names, what=what, fix=_INNER_FIXES[what])

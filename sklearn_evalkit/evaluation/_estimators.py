"""What ``evaluate`` must know of the estimators before it fits them."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from types import MethodType, SimpleNamespace
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from .._warn import warn


def check_names(named: Any, argument: str) -> dict[str, Any]:
    if not isinstance(named, Mapping) or not named or not all(isinstance(k, str) for k in named):
        raise TypeError(
            f"{argument} must be a non-empty dict whose keys are the models' names (str)."
        )
    return {str(name): value for name, value in named.items()}


def check_estimators(estimators: Any) -> dict[str, Any]:
    if isinstance(estimators, Mapping):
        models = check_names(estimators, "estimators")
    else:
        models = {type(estimators).__name__: estimators}
    for name, model in models.items():
        if not isinstance(model, type) and not hasattr(model, "__sklearn_tags__"):
            raise TypeError(
                f"The model {name!r} in estimators does not say what kind it is. Derive it from "
                "ClassifierMixin or RegressorMixin, and BaseEstimator. Fitted models and lists of "
                "their runs go to evaluate with cv='prefit'."
            )
        if isinstance(model, type) or not hasattr(model, "fit") or _only_transforms(model):
            raise TypeError(
                "estimators must be an instance with fit and predict, or a dict of them by name; "
                f"{name!r} is {model!r}."
            )
    return models


def _only_transforms(model: Any) -> bool:
    """Stacking and searches may gain ``predict`` only when they are fitted."""
    tags = get_tags(model)
    return not (hasattr(model, "predict") or tags.estimator_type or tags.transformer_tags is None)


def _is_fitted(model: Any) -> bool:
    try:
        check_is_fitted(model)
    except NotFittedError:
        return False
    return True


def is_refitted(model: Any) -> bool:
    """Whether the model comes with a fit that cloning throws away."""
    try:
        return _is_fitted(model) and not _is_fitted(clone(model))
    except Exception:
        return False  # each of its fits will fail, and say why


def _learned(estimator: Any) -> set[str]:
    state = getattr(estimator, "__dict__", {})
    return {
        name
        for name, value in state.items()
        if name.endswith("_") and not name.startswith("__") and value is not None
    }


def _holds_a_fit(estimator: Any) -> bool:
    if isinstance(estimator, FrozenEstimator):
        return True
    # Some estimators give such attributes a first value in __init__.
    learned = _learned(estimator)
    return bool(learned and learned - _learned(type(estimator)(**estimator.get_params(deep=False))))


def _is_estimator(value: Any) -> bool:
    return hasattr(value, "get_params") and hasattr(value, "fit") and not isinstance(value, type)


def _members(value: Any) -> Iterable[Any]:
    if _is_estimator(value):
        return list(value.get_params(deep=False).values())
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
    if isinstance(value, SimpleNamespace) or hasattr(type(value), "__dataclass_fields__"):
        return list(getattr(value, "__dict__", {}).values())
    return ()


def _fitted_parts(value: Any) -> Iterator[Any]:
    if _is_estimator(value) and _holds_a_fit(value):
        yield value
    else:
        for member in _members(value):
            yield from _fitted_parts(member)


def warn_if_frozen(name: str, model: Any) -> bool:
    """Whether some part of the model stays fitted when it is cloned."""
    try:
        part = next(_fitted_parts(clone(model)), None)
    except Exception:
        return False  # each of its fits will fail, and say why
    if part is not None:
        warn(
            f"The model {name!r} holds a {type(part).__name__} that was fitted beforehand and "
            "stays frozen on every split. If it saw these rows, its scores are too good, so it "
            "gets no intervals or tests. Pass the part unfitted; or give evaluate the fitted "
            "model, new rows and cv='prefit'; or, if it never saw these rows, trust_frozen=True.",
        )
    return part is not None


def _splits_again(model: Any, n_rows: int) -> bool:
    # Gradient boosting stops early if it has a patience; its histogram kind, on many rows.
    stops = getattr(model, "early_stopping", getattr(model, "n_iter_no_change", None) is not None)
    holds_rows_back = getattr(model, "validation_fraction", None) is not None and (
        n_rows > 10_000 if stops == "auto" else stops
    )
    return bool(holds_rows_back) or not isinstance(getattr(model, "cv", "prefit"), str)


def warn_of_inner_splits(models: dict[str, Any], n_rows: int) -> None:
    for name, model in models.items():
        parts = [model, *(each for each in model.get_params().values() if hasattr(each, "fit"))]
        if any(_splits_again(part, n_rows) for part in parts):
            warn(
                f"The model {name!r} splits its training set again (an inner cv). Under a "
                "bootstrap, copies of a row straddle those inner folds, so it tunes itself on "
                "leaked rows. Evaluate it with hold-outs or k-fold, or fix its settings first.",
            )

"""What ``evaluate`` must know of the estimators before it fits them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin, RegressorMixin, clone
from sklearn.utils import get_tags

from ..._validation import Array, as_vector
from ...model_selection import check_settings
from .._responses import SCORE_METHODS
from ._parts import searches_in, stoppers_in


def check_names(named: Any, argument: str) -> dict[str, Any]:
    if not isinstance(named, Mapping) or not named or not all(isinstance(k, str) for k in named):
        raise TypeError(
            f"{argument} must be a non-empty dict whose keys are the models' names (str)."
        )
    return {str(name): value for name, value in named.items()}


def by_name(estimators: Any) -> dict[str, Any]:
    models = {type(estimators).__name__: estimators}
    if isinstance(estimators, Mapping):
        models = check_names(estimators, "estimators")
    for name, own in models.items():
        if type(own[0] if isinstance(own, list) and own else own).__name__ == "Booster":
            raise TypeError(
                f"{name!r} is a native Booster, whose predict gives no labels. Pass what it says: "
                f"Evaluation.from_test_set(y, {{{name!r}: {{'predict_proba': p}}}}), where p is "
                "booster.predict(X), for XGBoost of DMatrix(X). For a regression, write 'predict'."
            )
    return models


def check_estimators(estimators: Any) -> dict[str, Any]:
    models = by_name(estimators)
    for name, model in models.items():
        # Stacking and searches may gain predict only when they are fitted.
        may_predict = hasattr(model, "predict") or stated_kind(model) or searches_in(model)
        if isinstance(model, type) or not (hasattr(model, "fit") and may_predict):
            raise TypeError(
                f"estimators must be an instance with fit and predict, or a dict of them by name; "
                f"{name!r} is {model!r}. Fitted models and their runs need cv='prefit' in evaluate."
            )
        for part in stoppers_in(model):
            check_settings(part)
        if not hasattr(model, "__sklearn_tags__"):
            raise TypeError(
                f"The model {name!r} in estimators does not say what kind it is. Derive it from "
                "ClassifierMixin or RegressorMixin, and BaseEstimator."
            )
    return models


def stated_kind(model: Any) -> str | None:
    """None means unknown, and not a regressor."""
    try:
        kind: str | None = get_tags(model).estimator_type
    except (AttributeError, TypeError):
        kind = None
    if kind := kind or getattr(model, "_estimator_type", None):
        return kind
    # A mixin that comes after BaseEstimator sets no tag.
    if isinstance(model, RegressorMixin):
        return "regressor"
    has_signs = any(hasattr(model, sign) for sign in ("classes_", *SCORE_METHODS))
    return "classifier" if has_signs or isinstance(model, ClassifierMixin) else None


def are_classifiers(
    models: Iterable[Any], y: ArrayLike, pos_label: Any, of_whole_numbers: Callable[[Array], bool]
) -> bool:
    """The last argument decides where neither the models nor the target tell."""
    if kinds := sorted({kind for kind in map(stated_kind, models) if kind}):
        if kinds not in (["classifier"], ["regressor"]):
            raise TypeError(f"estimators must be all classifiers or all regressors; got {kinds}.")
        return kinds == ["classifier"]
    y = as_vector(y, "y")
    if pos_label is not None or y.dtype.kind not in "iuf":
        return True
    return bool((y == np.rint(y)).all()) and of_whole_numbers(y)


def classifies_when_fitted(model: Any, X: Any, params: dict[str, Any], y: Array) -> bool:
    """A search over a pipeline's last step, for one, shows its kind only after a fit."""
    try:
        fitted = clone(model).fit(X, y, **params)
        kind = stated_kind(getattr(fitted, "best_estimator_", fitted))
        is_binary = len(np.union1d(y, y if kind else fitted.predict(X))) == 2
    except Exception as error:
        raise TypeError(
            f"{type(model).__name__} does not say whether it is a classifier, and a trial fit "
            f"failed ({error}). Derive it from ClassifierMixin or RegressorMixin."
        ) from error
    return kind == "classifier" if kind else is_binary

"""How each library of boosting is told to stop. None of them is imported until it is met."""

from collections.abc import Callable
from contextlib import nullcontext
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import is_classifier
from sklearn.utils.validation import has_fit_parameter

from .._validation import Array
from .._warn import warnings_held_back

#: Arguments of ``fit`` that ``predict`` would need too, and those that hold rows to stop on.
OFFSETS = ("init_score", "base_margin")
VALIDATION_SETS = ("eval_set", "eval_X", "X_val", "validation_data")


class Rows(NamedTuple):
    X: Any
    y: Array
    weight: Array | None


#: Fits the model on the first rows until the second stop it, and gives the rounds that it keeps.
Stopper = Callable[[Any, Rows, Rows, int, dict[str, Any]], int]


def _weights_to_stop_by(model: Any, train: Rows, held: Rows) -> Array | None:
    """The libraries weigh the positives in the loss that they fit, not in the one they watch."""
    settings, (labels, sizes) = model.get_params(), np.unique(train.y, return_counts=True)
    factor = (
        sizes[0] / sizes[-1] if settings.get("is_unbalance") else settings.get("scale_pos_weight")
    )
    if not (factor and is_classifier(model) and len(labels) == 2):
        return held.weight
    weight = np.where(held.y.ravel() == labels[1], factor, 1.0)
    return weight if held.weight is None else weight * held.weight


def _lightgbm(model: Any, train: Rows, held: Rows, patience: int, params: dict[str, Any]) -> int:
    stop = import_module("lightgbm").early_stopping(patience, first_metric_only=True, verbose=False)
    params = params | {"callbacks": [*params.get("callbacks", ()), stop]}
    # 4.7 warns of eval_set, but does not code the labels of its successor, so they must be codes.
    labels = np.unique(train.y).tolist() if is_classifier(model) else []
    are_codes = labels == [*range(len(labels))]
    if are_codes and has_fit_parameter(model, "eval_X"):
        params |= {"eval_X": held.X, "eval_y": held.y}
    else:
        params |= {"eval_set": [held[:2]]}
    if model.class_weight is not None:  # or it would stop by another loss than it is fitted to
        params |= {"eval_class_weight": [model.class_weight]}
    params |= {
        "sample_weight": train.weight,
        "eval_sample_weight": [_weights_to_stop_by(model, train, held)],
    }
    with nullcontext() if are_codes else warnings_held_back():
        model.fit(train.X, train.y, **params)
    return int(model.best_iteration_)


def _xgboost(model: Any, train: Rows, held: Rows, patience: int, params: dict[str, Any]) -> int:
    params = {"verbose": False, "eval_set": [held[:2]], **params}
    model.set_params(early_stopping_rounds=patience)
    model.fit(
        *train[:2],
        sample_weight=train.weight,
        sample_weight_eval_set=[_weights_to_stop_by(model, train, held)],
        **params,
    )
    return int(model.best_iteration) + 1


def _histogram(model: Any, train: Rows, held: Rows, patience: int, params: dict[str, Any]) -> int:
    model.set_params(early_stopping=True, n_iter_no_change=patience)
    model.fit(*train, X_val=held.X, y_val=held.y, sample_weight_val=held.weight, **params)
    return int(model.n_iter_)


def stopper_of(model: Any) -> Stopper:
    """Refuses a model that cannot be stopped, or cannot go back to its best round."""
    kinds = {each.__name__ for each in type(model).__mro__}
    settings = model.get_params() if "BaseEstimator" in kinds else {}
    ways = {settings.get(key) for key in ("boosting_type", "boosting", "booster")}
    if not ways & {"dart", "rf", "gblinear"} and not kinds & {"XGBRFClassifier", "XGBRFRegressor"}:
        if kinds & {"LGBMClassifier", "LGBMRegressor"}:
            return _lightgbm
        if kinds & {"XGBClassifier", "XGBRegressor"}:
            return _xgboost
        if "BaseHistGradientBoosting" in kinds and has_fit_parameter(model, "X_val"):
            return _histogram
    raise TypeError(
        f"EarlyStopping cannot stop this {type(model).__name__}. It takes the boosted trees of "
        "LightGBM and XGBoost (not dart, rf or gblinear), and from scikit-learn 1.7 its histogram "
        "boosting. In a pipeline, wrap only the last step."
    )

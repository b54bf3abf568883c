"""Records from work that was done elsewhere."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.utils import indexable

from .._sklearn import count_rows
from .._validation import Array, check_labels, check_same_length, codes_in
from ._fitting import features, is_pairwise
from ._record import ModelRecord, Record, Target
from ._responses import ResponseWriter, gather, respond
from ._splits import Splits


def check_names(named: Any, argument: str) -> dict[str, Any]:
    if not isinstance(named, Mapping) or not named or not all(isinstance(k, str) for k in named):
        raise TypeError(
            f"{argument} must be a non-empty dict whose keys are the models' names (str)."
        )
    return {str(name): value for name, value in named.items()}


def fitted_splits(cv_results: Mapping[str, Any], n_rows: int) -> tuple[list[Any], Splits]:
    """The fitted models of ``cross_validate``, and their splits."""
    if not isinstance(cv_results, Mapping) or not {"estimator", "indices"} <= set(cv_results):
        raise ValueError(
            "cv_results lacks the fitted models or their rows. Call cross_validate with "
            "return_estimator=True and return_indices=True."
        )
    pairs = zip(cv_results["indices"]["train"], cv_results["indices"]["test"], strict=True)
    return list(cv_results["estimator"]), Splits.collect(pairs, n_rows, "cv_results")


def record_of_cv_results(
    cv_results: Mapping[str, Any], X: Any, y: ArrayLike, name: str | None, **about_rows: Any
) -> Record:
    models, splits = fitted_splits(cv_results, count_rows(X))
    target = Target.of(y, is_classifier(models[0]), **about_rows)
    check_same_length(X=range(splits.n_rows), y=target.y)
    X, writer = indexable(X)[0], ResponseWriter(splits.test)
    for split, (model, (train, test)) in enumerate(zip(models, splits, strict=True)):
        try:
            rows = partial(features, model, is_pairwise(model), X, test, train)
            writer.write(split, respond(model, rows, len(test), target.classes))
        except Exception as error:
            raise ValueError(
                f"The model of split {split} in cv_results cannot predict: {error} Pass the X and "
                "y that cross_validate was given, from a run in which every fit succeeded."
            ) from error
    model = ModelRecord({"test": writer.finish()}, np.zeros(len(splits), dtype=bool))
    return Record.of(target, splits, check_names({name or type(models[0]).__name__: model}, "name"))


def record_of_predictions(
    y: ArrayLike,
    pairs: Iterable[Any],
    given: dict[str, Any],
    classes: ArrayLike | None,
    **about_rows: Any,
) -> Record:
    """``given`` holds the predictions by the rows predicted: "test", "train" and "full"."""
    ordered = columns = None
    if classes is not None:
        ordered, columns = _sorted_classes(check_labels(classes, "classes"))
    try:
        target = Target.of(y, classes is not None, classes=ordered, **about_rows)
    except TypeError as error:
        raise TypeError(f"{error} For classifiers, pass classes=[...].") from error
    splits, models = Splits.collect(pairs, len(target.y), "splits"), {}
    names = list(check_names(given["test"], "predictions"))
    arguments = {"test": "predictions", "train": "train_predictions", "full": "full_predictions"}
    for on, predictions in given.items():
        if predictions is not None and not set(check_names(predictions, arguments[on])) <= set(
            names
        ):
            raise ValueError(f"{arguments[on]} names other models than {names}. Use those names.")
    for name in names:
        responses, failed = {}, np.zeros(len(splits), dtype=bool)
        for on, predictions in given.items():
            if predictions is None or name not in predictions:
                continue
            own = predictions[name]
            if on == "full" and isinstance(own, Mapping):
                own = {method: [values] for method, values in own.items()}
            label = f"{arguments[on]}[{name!r}]"
            responses[on], lacking = gather(own, splits.rows(on), target, columns, label)
            failed |= lacking & (on != "full")
        models[name] = ModelRecord(responses, failed)
    return Record.of(target, splits, models)


def _sorted_classes(classes: Array) -> tuple[Array, Array | None]:
    ordered = np.unique(classes)
    if len(ordered) < len(classes):
        raise ValueError("classes repeats a label. Name each class once, in the columns' order.")
    return ordered, None if np.array_equal(ordered, classes) else codes_in(
        ordered, classes, "classes"
    )

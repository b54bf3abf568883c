"""Records from work that was done elsewhere."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import indexable

from ..._sklearn import count_rows
from ..._validation import (
    Array,
    as_array,
    as_vector,
    check_labels,
    check_same_length,
    codes_in,
    read_only,
)
from .._record import ModelRecord, Record, Target
from .._responses import SCORE_METHODS, gather
from .._splits import Ragged, Splits
from ..fitting._collecting import ModelWriter
from ..fitting._estimators import are_classifiers, check_names
from ..fitting._parts import check_searches, warn_if_frozen
from ..fitting._tasks import Data, Fit, Task, is_pairwise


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
    cv_results: Mapping[str, Any],
    X: Any,
    y: ArrayLike,
    name: str | None,
    trust_frozen: bool,
    **about_rows: Any,
) -> Record:
    models, splits = fitted_splits(cv_results, count_rows(X))
    classify = are_classifiers(models[:1], y, about_rows["pos_label"], lambda _: False)
    target = Target.of(y, classify, **about_rows)
    check_same_length(X=range(splits.n_rows), y=target.y)
    data, writer = (
        Data(indexable(X)[0], target.y, target.classes, {}),
        ModelWriter(splits, len(splits)),
    )
    seconds = cv_results.get("fit_time", np.full(len(splits), np.nan))
    for split, (model, (train, test)) in enumerate(zip(models, splits, strict=True)):
        check_searches(model)
        task = Task("", split, model, train, test, True, pairwise=is_pairwise(model))
        try:
            writer.write(split, Fit.of(model, seconds[split], task, data))
        except Exception as error:
            raise ValueError(
                f"The model of split {split} in cv_results cannot predict: {error} Pass the X and "
                "y that cross_validate was given, from a run in which every fit succeeded."
            ) from error
    name = name or type(models[0]).__name__
    frozen = not trust_frozen and warn_if_frozen(name, models[0])
    record = replace(writer.finish(), frozen=frozen)
    return Record.of(target, splits, check_names({name: record}, "name"))


def record_of_predictions(
    y: ArrayLike,
    pairs: Iterable[Any],
    given: dict[str, Any],
    classes: ArrayLike | None,
    **about_rows: Any,
) -> Record:
    """``given`` holds the predictions by the rows predicted: "test", "train" and "full"."""
    tested = check_names(given["test"], "predictions")
    target, columns = _target(y, classes, tested.values(), **about_rows)
    splits, names, models = Splits.collect(pairs, len(target.y), "splits"), list(tested), {}
    arguments = {"test": "predictions", "train": "train_predictions", "full": "full_predictions"}
    given = {on: each for on, each in given.items() if each is not None}
    for on, predictions in given.items():
        if not set(check_names(predictions, arguments[on])) <= set(names):
            raise ValueError(f"{arguments[on]} names other models than {names}. Use those names.")
    for name in names:
        responses, failed = {}, np.zeros(len(splits), dtype=bool)
        for on, predictions in given.items():
            if name not in predictions:
                continue
            own = _as_one_split(predictions[name]) if on == "full" else predictions[name]
            label = f"{arguments[on]}[{name!r}]"
            responses[on], lacking = gather(own, splits.rows(on), target, columns, label)
            failed |= lacking & (on != "full")
        models[name] = ModelRecord(responses, failed)
    return Record.of(target, splits, models)


def record_of_test_set(
    y: ArrayLike, predictions: Any, classes: ArrayLike | None, **about_rows: Any
) -> Record:
    runs = {
        name: _check_runs(given, f"predictions[{name!r}]")
        for name, given in check_names(predictions, "predictions").items()
    }
    every_run = [run for own in runs.values() for run in own.values()]
    target, columns = _target(y, classes, every_run, **about_rows)
    splits = Splits.fitted(len(target.y), max(map(len, runs.values())))
    one_run, models = Ragged(splits.test[0], splits.test.sizes[:1]), {}
    for name, own in runs.items():
        _check_lengths(own, splits.n_rows)
        stored = (gather(run, one_run, target, columns, label)[0] for label, run in own.items())
        if len(splits) == 1:  # spares a copy
            failed = read_only(np.zeros(1, dtype=bool))
            models[name] = ModelRecord({"test": next(stored)}, failed, n_runs=1)
            continue
        writer = ModelWriter(splits, len(own))
        for run, responses in enumerate(stored):
            writer.write(run, Fit({"test": responses}, {"test": {}}))
        models[name] = writer.finish()
    return Record.of(target, splits, models)


def _check_runs(given: Any, name: str) -> dict[str, Any]:
    """Each run in the form of a single split, under the name that messages give it."""
    runs = {name: given}
    if isinstance(given, list | tuple) and given:
        runs = {f"{name}[{position}]": run for position, run in enumerate(given)}
    if not all(
        isinstance(run, Mapping) and run and all(values is not None for values in run.values())
        for run in runs.values()
    ):
        raise TypeError(
            f"{name} must be a dict of arrays by method, such as {{'predict_proba': array}}, or a "
            "list of such dicts, one a training run."
        )
    return {label: _as_one_split(run) for label, run in runs.items()}


def _check_lengths(runs: dict[str, Any], n_rows: int) -> None:
    for label, run in runs.items():
        for method, (values,) in run.items():
            if hasattr(values, "__len__") and len(values) != n_rows:
                raise ValueError(
                    f"The inputs differ in length: {label}[{method!r}] has {len(values)} rows, but "
                    f"y has {n_rows}. Pass one "
                    "prediction for each row, and several training runs as a list of dicts."
                )


def _as_one_split(responses: Any) -> Any:
    if not isinstance(responses, Mapping):
        return responses
    return {method: [values] for method, values in responses.items()}


def _target(
    y: ArrayLike, classes: ArrayLike | None, models: Iterable[Any], **about_rows: Any
) -> tuple[Target, Array | None]:
    """The target, and the code of the class in each column if they are not in sorted order."""
    y = as_vector(y, "y")
    if classes is None:
        given = [model for model in models if isinstance(model, Mapping)]
        classify = about_rows["pos_label"] is not None or _are_of_classes(y, given)
        return Target.of(y, classify, **about_rows), None
    classes = check_labels(classes, "classes")
    ordered = np.unique(classes)
    if len(ordered) < len(classes):
        raise ValueError("classes repeats a label. Name each class once, in the columns' order.")
    columns = None if np.array_equal(ordered, classes) else codes_in(ordered, classes, "classes")
    return Target.of(y, True, classes=ordered, **about_rows), columns


def _are_of_classes(y: Array, models: list[Mapping[str, Any]]) -> bool:
    if y.dtype.kind in "US" or any(method in model for model in models for method in SCORE_METHODS):
        return True
    # Fractions predicted for a true-or-false target are a regression.
    return y.dtype.kind == "b" and not any(_has_fractions(model.get("predict")) for model in models)


def _has_fractions(vectors: Any) -> bool:
    vectors = vectors if isinstance(vectors, Sequence | np.ndarray) else ()
    arrays = (as_array(vector, "predictions") for vector in vectors if vector is not None)
    return any(array.dtype.kind == "f" and (array % 1).any() for array in arrays)

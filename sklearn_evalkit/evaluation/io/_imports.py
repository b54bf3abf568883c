"""Records from arrays of predictions."""

from collections.abc import Iterable, Mapping, Sized
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._record import LIKELIEST, ModelRecord, Record
from .._size import Budget
from .._splits import Splits
from ..fitting._collecting import ModelWriter
from ..fitting._estimators import check_names
from ..fitting._tasks import Fit
from ._given import Reader


def record_of_predictions(
    y: ArrayLike,
    pairs: Iterable[Any],
    given: dict[str, Any],
    classes: ArrayLike | None,
    max_bytes: float,
    **about_rows: Any,
) -> Record:
    """``given`` holds the predictions by the rows predicted: "test", "train" and "full"."""
    tested = check_names(given["test"], "predictions")
    reader = Reader.of(y, classes, tested.values(), **about_rows)
    if isinstance(pairs, Iterable) and not isinstance(pairs, str):
        budget = Budget(
            reader.target, max_bytes, [*tested.values()], given.get("train") is not None
        )
        pairs = budget.watch(pairs, len(pairs) if isinstance(pairs, Sized) else 0)
    splits, names, models = Splits.collect(pairs, len(reader.target.y), "splits"), list(tested), {}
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
            responses[on], lacking = reader.gather(own, splits.rows(on), label)
            failed |= lacking & (on != "full")
        models[name] = _with_decision(ModelRecord(responses, failed), tested[name])
    return Record.of(reader.target, splits, models)


def record_of_test_set(
    y: ArrayLike, predictions: Any, classes: ArrayLike | None, max_bytes: float, **about_rows: Any
) -> Record:
    runs = {
        name: _check_runs(given, f"predictions[{name!r}]")
        for name, given in check_names(predictions, "predictions").items()
    }
    every_run = [run for own in runs.values() for run in own.values()]
    reader = Reader.of(y, classes, every_run, **about_rows)
    Budget(reader.target, max_bytes, every_run).check_one_test_set()
    one_run, models = Splits.fitted(len(reader.target.y), 1), {}
    for name, own in runs.items():
        _check_lengths(own, one_run.n_rows)
        stored = (reader.gather(run, one_run.test, label)[0] for label, run in own.items())
        if len(own) == 1:  # spares a copy
            models[name] = ModelRecord({"test": next(stored)}, np.zeros(1, dtype=bool))
            continue
        writer = ModelWriter(one_run, len(own))
        for run, responses in enumerate(stored):
            writer.write(run, Fit({"test": responses}, {"test": {}}))
        models[name] = writer.finish()
    models = {name: _with_decision(models[name], *own.values()) for name, own in runs.items()}
    return Record.of_runs(reader.target, models)


def _with_decision(model: ModelRecord, *given: Mapping[str, Any]) -> ModelRecord:
    is_derived = "predict" in model.responses["test"] and not any("predict" in g for g in given)
    return replace(model, decision=LIKELIEST) if is_derived else model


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
                    f"y has {n_rows}. Pass one prediction for each row, and several training runs "
                    "as a list of dicts."
                )


def _as_one_split(responses: Any) -> Any:
    if not isinstance(responses, Mapping):
        return responses
    return {method: [values] for method, values in responses.items()}

"""Records made from records: some of the models, the models of several, one class of many."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from .._validation import Array, check_labels, codes_in, read_only
from ._record import ModelRecord, Record, Responses, Target, code_type
from ._splits import Ragged, Splits


def selected(record: Record, names: list[str]) -> Record:
    models = {name: record.model(name) for name in names}
    if not names or len(models) < len(names):
        raise ValueError(f"names must hold one or more models, each once; got {names}.")
    return _with_models(record, models)


def renamed(record: Record, names: Mapping[str, str]) -> Record:
    for old in names:
        record.model(old)
    models = {names.get(name, name): model for name, model in record.models.items()}
    if len(models) < len(record.models) or not all(isinstance(name, str) for name in models):
        raise ValueError(f"names must leave each model a text name of its own; got {names}.")
    return replace(record, models=models)


def merged(records: list[Record]) -> Record:
    counts = Counter(name for record in records for name in record.models)
    doubled = [name for name, count in counts.items() if count > 1]
    if doubled:
        raise ValueError(
            f"More than one of the evaluations has the models {doubled}. Give them other names "
            "with Evaluation.rename, or leave them out of all but one with Evaluation.select."
        )
    first, target, models = records[0], records[0].target, dict(records[0].models)
    for other in records[1:]:
        target = _common_target(target, other.target)
        both_fitted = first.splits.is_fitted and other.splits.is_fitted
        models |= other.models if both_fitted else _on_splits_of(first, other)
    return _with_models(replace(first, target=target), models)


def _with_models(record: Record, models: dict[str, ModelRecord]) -> Record:
    if not record.splits.is_fitted:
        return replace(record, models=models)
    splits = Splits.fitted(record.splits.n_rows, max(each.n_entries for each in models.values()))
    padded = {name: _padded(model, splits) for name, model in models.items()}
    return Record.of(record.target, splits, padded)


def _padded(model: ModelRecord, splits: Splits) -> ModelRecord:
    """A fitted model's runs, cut or filled up to one a split."""
    n_splits = len(splits)
    if len(model.failed) == n_splits:
        return model

    def resized(array: Array, length: int, filler: Any) -> Array:
        result = np.full((length, *array.shape[1:]), filler, array.dtype)
        result[: len(array)] = array[:length]
        return read_only(result)

    n_predictions, chosen = len(splits.test.values), model.best_params
    test = {key: resized(each, n_predictions, 0) for key, each in model.responses["test"].items()}
    return replace(
        model,
        responses={"test": test},
        failed=resized(model.failed, n_splits, True),
        n_runs=model.n_entries,
        fit_times=None if model.fit_times is None else resized(model.fit_times, n_splits, np.nan),
        best_params=None if chosen is None else (*chosen, *[None] * n_splits)[:n_splits],
    )


def _refusal(difference: str) -> ValueError:
    return ValueError(
        f"Only evaluations of the same rows and splits can be merged, but these differ in "
        f"{difference}. Evaluate the new models on the same data and options, with cv=ev.splits "
        "(or, for fitted models, cv='prefit')."
    )


def _common_target(first: Target, second: Target) -> Target:
    if len(first.y) != len(second.y):
        raise _refusal(f"their number of rows ({len(first.y)} and {len(second.y)})")
    known = np.ones(len(first.y), dtype=bool)
    for target in (first, second):
        if target.unlabelled is not None:
            known &= ~target.unlabelled
    compared: dict[str, tuple[Any, Any]] = {
        "their classes": (first.classes, second.classes),
        "y": (first.y[known], second.y[known]),
        "sample_weight": (first.weight, second.weight),
        "groups": (first.groups, second.groups),
    }
    for what, (own, other) in compared.items():
        if not np.array_equal(own, other):
            raise _refusal(what)
    named = {first.pos_label, second.pos_label} - {None}
    if len(named) > 1:
        raise _refusal(f"pos_label ({first.pos_label!r} and {second.pos_label!r})")
    fuller = first if first.unlabelled is None else second
    return replace(fuller, pos_label=next(iter(named), None))


def _on_splits_of(first: Record, other: Record) -> dict[str, ModelRecord]:
    """The other's models, with each split's rows in the first's order."""
    own, theirs = first.splits, other.splits
    if _are_equal(own.test, theirs.test) and _are_equal(own.train, theirs.train):
        return other.models
    orders = {on: _order(own.rows(on), theirs.rows(on)) for on in ("test", "train")}

    def reordered(on: str, responses: Responses) -> Responses:
        order = orders.get(on, slice(None))
        return {method: read_only(values[order]) for method, values in responses.items()}

    return {
        name: replace(model, responses={on: reordered(on, r) for on, r in model.responses.items()})
        for name, model in other.models.items()
    }


def _are_equal(first: Ragged, second: Ragged) -> bool:
    return np.array_equal(first.sizes, second.sizes) and np.array_equal(first.values, second.values)


def _order(wanted: Ragged, given: Ragged) -> Array:
    """Where in ``given`` each of the ``wanted`` rows is."""
    if not np.array_equal(wanted.sizes, given.sizes):
        raise _refusal("their splits")
    split = np.repeat(np.arange(len(wanted.sizes)), wanted.sizes)
    order = np.empty_like(split)
    order[np.lexsort((wanted.values, split))] = np.lexsort((given.values, split))
    if not np.array_equal(given.values[order], wanted.values):
        raise _refusal("their splits")
    return order


def one_vs_rest(record: Record, label: Any) -> Record:
    """The classes become False and True, for ``y == label``."""
    target = record.target
    if target.classes is None:
        raise ValueError("one_vs_rest needs classifiers, but the models are regressors.")
    code = int(codes_in(target.classes, check_labels([label], "label"), "label")[0])
    classes = read_only(np.array([False, True]))
    y = read_only((target.y == code).astype(code_type(classes)))
    models = {
        name: replace(
            model, responses={on: _of_class(each, code) for on, each in model.responses.items()}
        )
        for name, model in record.models.items()
    }
    return replace(
        record, target=replace(target, y=y, classes=classes, pos_label=True), models=models
    )


def _of_class(responses: Responses, code: int) -> Responses:
    binary = {}
    if "predict" in responses:
        binary["predict"] = (responses["predict"] == code).astype(np.uint8)
    proba, scores = responses.get("predict_proba"), responses.get("decision_function")
    if proba is not None:
        rest = proba[:, 1 - code] if proba.shape[1] == 2 else (1 - proba[:, code]).clip(0)
        binary["predict_proba"] = np.column_stack([rest, proba[:, code]])
    if scores is not None and scores.ndim == 1:
        binary["decision_function"] = scores if code else -scores
    # Scorers would prefer it to the probability, though one logit of many ranks rows worse.
    elif scores is not None and proba is None:
        binary["decision_function"] = scores[:, code].copy()
    return {method: read_only(values) for method, values in binary.items()}

"""Records made from records: some of the models, the models of several, one class of many."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from .._validation import (
    Array,
    as_list,
    check_count,
    check_labels,
    codes_in,
    encode_groups,
    read_only,
)
from ._record import ModelRecord, Record, Responses
from ._splits import Ragged, Splits
from ._target import ItemScore, Target, code_type


def selected(record: Record, names: list[str]) -> Record:
    models = {name: record.model(name) for name in names}
    if not names or len(models) < len(names):
        raise ValueError(f"names must hold one or more models, each once; got {names}.")
    return record.with_models(models)


def with_first_splits(record: Record, n_splits: int) -> Record:
    splits = record.splits
    if splits.is_fitted:
        raise ValueError("Fitted models on one test set have no splits. Leave out n_splits.")
    if check_count(n_splits, "n_splits") > len(splits):
        raise ValueError(f"n_splits is {n_splits}, but there are only {len(splits)} splits.")
    train, test = (
        Ragged(each.values[each.span(0, n_splits)], each.sizes[:n_splits])
        for each in (splits.train, splits.test)
    )
    places = {"test": slice(len(test.values)), "train": slice(splits.train_sizes[:n_splits].sum())}
    models = {
        name: replace(
            _taken(model, **places),
            failed=model.failed[:n_splits],
            fit_times=None if model.fit_times is None else model.fit_times[:n_splits],
            best_params=model.best_params and model.best_params[:n_splits],
        )
        for name, model in record.models.items()
    }
    return Record.of(record.target, Splits(splits.n_rows, train, test), models)


def _taken(model: ModelRecord, **places: Array | slice) -> ModelRecord:
    """With the "test" or "train" responses at these places. The others stay whole."""
    responses = {}
    for on, stored in model.responses.items():
        own = places.get(on, slice(None))
        responses[on] = {method: read_only(values[own]) for method, values in stored.items()}
    return replace(model, responses=responses)


def with_constant(
    record: Record, name: str, value: float, among: dict[str, ModelRecord] | None = None
) -> Record:
    """With a first model that says the same of every row: a value, or a class's code."""
    splits, classes = record.splits, record.target.classes
    sizes = splits.test.sizes[:1] if splits.is_fitted else splits.test.sizes
    said = np.full(sizes.sum(), value, np.float64 if classes is None else code_type(classes))
    constant = ModelRecord({"test": {"predict": said}}, np.zeros(len(sizes), dtype=bool))
    return record.with_models({name: constant, **(among or record.models)})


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
        if target.scores or other.target.scores:
            other = _on_items_of(first, other)
        target = _common_target(target, other.target)
        both_fitted = first.splits.is_fitted and other.splits.is_fitted
        models |= other.models if both_fitted else _on_splits_of(first, other)
    return replace(first, target=target).with_models(models)


def without_padding(record: Record) -> Record:
    """Up to format 2, each fitted model's runs were filled up to the most that any had."""
    if not record.splits.is_fitted:
        return record
    models = {
        name: _taken(model, test=slice(model.n_entries * record.splits.n_rows))
        for name, model in record.models.items()
    }
    return replace(record, models=models)


def _on_items_of(first: Record, other: Record) -> Record:
    """Items go by their ids, since two files need not list them in one order."""
    kinds = [
        {name: score.greater_is_better for name, score in (each.target.scores or {}).items()}
        for each in (first, other)
    ]
    if kinds[0] != kinds[1]:
        raise ValueError(
            f"Only evaluations of the same scores can be merged, but these have greater_is_better="
            f"{kinds[0]} and {kinds[1]}. Make both with from_scores, and the same arguments."
        )
    own, theirs = (each.target.row_ids.tolist() for each in (first, other))
    if unshared := set(own) ^ set(theirs):
        raise ValueError(
            f"Only evaluations of the same items can be merged, but {len(unshared):,} are in just "
            f"one of them, such as {min(unshared, key=str)!r}. Score every model on every item."
        )
    place = {item: position for position, item in enumerate(theirs)}
    rows = np.array([place[item] for item in own])
    models = {name: _taken(model, test=rows) for name, model in other.models.items()}
    return replace(other, target=other.target.take(rows), models=models)


def _refusal(difference: str) -> ValueError:
    return ValueError(
        f"Only evaluations of the same rows and splits can be merged, but these differ in "
        f"{difference}. Evaluate the new models on the same data and options, with cv=ev.splits "
        "(or, for fitted models, cv='prefit')."
    )


def _common_target(first: Target, second: Target) -> Target:
    if len(first.y) != len(second.y):
        raise _refusal(f"their number of rows ({len(first.y)} and {len(second.y)})")
    _check_same_ids(first.ids, second.ids)
    known = np.ones(len(first.y), dtype=bool)
    for target in (first, second):
        if target.unlabelled is not None:
            known &= ~target.unlabelled
    compared: dict[str, tuple[Any, Any]] = {
        "their classes": (first.classes, second.classes),
        "y": (first.y[known], second.y[known]),
        "sample_weight": (first.weight, second.weight),
        "groups": (_numbered(first.groups), _numbered(second.groups)),
        "time": (first.time and first.time.codes, second.time and second.time.codes),
        "the class that is set against the rest": (first.singled_out, second.singled_out),
    }
    for what, (own, other) in compared.items():
        if not np.array_equal(own, other):
            raise _refusal(what)
    if len({first.known_positive, second.known_positive} - {None}) > 1:
        raise _refusal(f"pos_label ({first.positive_label()!r} and {second.positive_label()!r})")
    either = {
        name: getattr(second if getattr(first, name) is None else first, name)
        for name in ("pos_label", "ids", "order")
    }
    kept = dict(first.kept or {})
    for name, column in (second.kept or {}).items():
        if not np.array_equal(kept.setdefault(name, column).codes, column.codes):
            raise _refusal(f"the kept column {name!r}")
    return replace(
        first if first.unlabelled is None else second,
        kept=kept or None,
        scores=_widest(first, second),
        **either,
    )


def _widest(first: Target, second: Target) -> dict[str, ItemScore] | None:
    """A model that earned no partial credit was given the bounds of a pass or a fail."""
    if not (first.scores and second.scores):
        return None
    pairs = {name: (own, second.scores[name]) for name, own in first.scores.items()}
    return {
        name: a._replace(low=min(a.low, b.low), high=max(a.high, b.high))
        for name, (a, b) in pairs.items()
    }


def _numbered(groups: Array | None) -> Array | None:
    return None if groups is None else encode_groups(groups, len(groups))


def _check_same_ids(first: Array | None, second: Array | None) -> None:
    if first is None or second is None or np.array_equal(first, second):
        return
    for row, ids in enumerate(zip(as_list(first), as_list(second), strict=True)):
        if ids[0] != ids[1] and str(ids[0]) != str(ids[1]):  # a file makes text of a date
            raise ValueError(
                f"The evaluations differ in their rows, or in the order of their rows, as their "
                f"ids show: row {row} is {ids[0]!r} in one and {ids[1]!r} in the other. Make both "
                "of the same rows, sorted by their ids."
            )


def _on_splits_of(first: Record, other: Record) -> dict[str, ModelRecord]:
    """The other's models, with each split's rows in the first's order."""
    own, theirs = first.splits, other.splits
    if _are_equal(own.test, theirs.test) and _are_equal(own.train, theirs.train):
        return other.models
    orders = {on: _order(own.rows(on), theirs.rows(on)) for on in ("test", "train")}
    return {name: _taken(model, **orders) for name, model in other.models.items()}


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
    classes, k = read_only(np.array([False, True])), len(target.classes)
    y = read_only((target.y == code).astype(code_type(classes)))

    def of_class(model: ModelRecord) -> ModelRecord:
        sides = model.responses.items()
        return replace(model, responses={on: _of_class(each, code, k) for on, each in sides})

    # Once more against the rest, True is still that class, or else all the others.
    label = target.classes[code].item()
    if target.singled_out is not None:
        label = target.singled_out if label else f"not {target.singled_out}"
    target = replace(target, y=y, classes=classes, pos_label=True, order=None, singled_out=label)
    models = {name: of_class(model) for name, model in record.models.items()}
    return replace(record, target=target, models=models)


def _of_class(responses: Responses, code: int, n_classes: int) -> Responses:
    binary = {}
    if "predict" in responses:
        recoded = np.append(np.arange(n_classes) == code, 2).astype(np.uint8)
        binary["predict"] = recoded.take(responses["predict"])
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

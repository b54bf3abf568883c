"""A record of the models that ``cross_validate`` fitted."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.metrics import get_scorer_names
from sklearn.utils import indexable

from ..._sklearn import count_rows
from ..._validation import Array, check_same_length
from ..._warn import warn, warnings_held_back
from ...metrics import Scoring
from .._measure import measure
from .._record import Record
from .._sheet import take_named
from .._size import Budget, methods_of
from .._splits import Splits
from .._target import Target
from ..fitting._collecting import ModelWriter
from ..fitting._estimators import are_classifiers, check_names
from ..fitting._parts import check_searches, warn_if_frozen
from ..fitting._tasks import Data, Fit, Task, is_pairwise

#: Scores of these names have no options that would change them.
_UNMISTAKABLE = ("accuracy", "balanced_accuracy", "roc_auc", "r2", "neg_log_loss")


def fitted_splits(cv_results: Mapping[str, Any], n_rows: int) -> tuple[list[Any], Splits]:
    """The fitted models of ``cross_validate``, and their splits."""
    if not isinstance(cv_results, Mapping) or not {"estimator", "indices"} <= set(cv_results):
        raise ValueError(
            "cv_results lacks the fitted models or their rows. Call cross_validate with "
            "return_estimator=True and return_indices=True. For a search, use compare_candidates."
        )
    pairs = zip(cv_results["indices"]["train"], cv_results["indices"]["test"], strict=True)
    return list(cv_results["estimator"]), Splits.collect(pairs, n_rows, "cv_results")


def record_of_cv_results(
    cv_results: Mapping[str, Any],
    X: Any,
    y: Any,
    name: str | None,
    trust_frozen: bool,
    pos_label: Any,
    max_bytes: float,
    **about_rows: Any,
) -> Record:
    models, splits = fitted_splits(cv_results, count_rows(X))
    X, y, about_rows = take_named(X, y, about_rows, models)
    classify = are_classifiers(models[:1], y, pos_label, lambda _: False)
    target = Target.of(y, classify, pos_label=pos_label, **about_rows)
    check_same_length(X=range(splits.n_rows), y=target.y)
    for _ in Budget(target, max_bytes, [methods_of(models[0])]).watch(splits, len(splits)):
        pass
    data = Data(indexable(X)[0], target.y, target.classes, {})
    writer = ModelWriter(splits, len(splits))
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
    fits = replace(writer.finish(), frozen=frozen)
    record = Record.of(target, splits, check_names({name: fits}, "name"))
    if models[0] is not models[-1] or len(models) == 1:  # or else only its last fit is left
        _check_rows(record, cv_results)
    return record


def _check_rows(record: Record, cv_results: Mapping[str, Any]) -> None:
    """In another order, a split's positions would point to rows that its model was trained on."""
    given = {
        key.removeprefix("test_"): np.asarray(scores, dtype=np.float64)
        for key, scores in cv_results.items()
        if key.startswith("test_") and np.isfinite(scores).all()
    }
    if not given or any(_is_reproduced(record, key, scores) for key, scores in given.items()):
        return
    words = (
        f"These X and y do not give the {[f'test_{key}' for key in given]} of cv_results. Pass the "
        "rows that cross_validate was given, in that order. If you did, and the scores came from a "
        "scorer of your own or are random, delete those entries from cv_results."
    )
    if given.keys() & set(_UNMISTAKABLE) or _are_accuracies(record, given.get("score")):
        raise ValueError(words)
    warn(words)


def _are_accuracies(record: Record, scores: Array | None) -> bool:
    if scores is None or record.target.classes is None or not np.any((scores > 0) & (scores < 1)):
        return False
    hits = scores * record.splits.test.sizes
    return bool(np.allclose(hits, hits.round(), rtol=0, atol=1e-9) and hits.max() > 10)


def _is_reproduced(record: Record, key: str, scores: Array) -> bool:
    """By any scorer that has a name, with the weights or without, for either positive class."""
    target, (name,), is_first = record.target, record.models, np.arange(len(scores)) == 0
    is_binary = target.classes is not None and len(target.classes) == 2
    views = [
        replace(record, target=replace(target, weight=weight, pos_label=label))
        for weight in ([None] if target.weight is None else [None, target.weight])
        for label in (np.asarray(target.classes).tolist() if is_binary else [None])
    ]
    for scoring in dict.fromkeys([key, "accuracy", "r2", *get_scorer_names()]):
        for view in views:
            with warnings_held_back(), suppress(TypeError, ValueError):
                metric = view.metric(Scoring.of(scoring))
                first = measure(view, name, metric, chosen=is_first).scores[0]
                if np.isclose(first, scores[0], 1e-5) and np.allclose(
                    measure(view, name, metric).scores, scores, 1e-5
                ):
                    return True
    return False

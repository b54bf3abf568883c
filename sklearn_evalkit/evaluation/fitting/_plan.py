"""The fits that a question needs, checked and laid out before any of them is made."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn import get_config
from sklearn.utils import indexable

from ..._sklearn import count_rows
from ..._validation import Seed, as_vector, check_same_length
from ...model_selection import stopping_params
from .._design import Design
from .._record import Record, Target
from .._sheet import take_named
from .._size import MAX_BYTES, Budget, methods_of
from .._splits import Splits
from ._collecting import collect
from ._estimators import are_classifiers, check_estimators, classifies_when_fitted
from ._memory import check_memory, run_with_memory
from ._params import check_fit_params
from ._parts import (
    inner_groups,
    is_refitted,
    searches_in,
    warn_if_frozen,
    warn_of_inner_leak,
    warn_of_inner_splits,
)
from ._prefit import check_runs, target_of_runs
from ._resampling import check_repeatable, choose_splitter, groups_for, make_splits, with_time
from ._routing import route
from ._tasks import Data, Fit, Task, is_pairwise, run


@dataclass(frozen=True, eq=False)
class Plan:
    #: The record without its models.
    bare: Record
    data: Data
    #: By name, an estimator; or in a fitted design, a list of training runs.
    models: dict[str, Any]
    #: By name, the fields of its ModelRecord that are known beforehand.
    traits: dict[str, dict[str, Any]]
    raises: bool
    include_train: bool = False
    memory: Any = None

    @classmethod
    def of(
        cls,
        estimators: Any,
        X: Any,
        y: ArrayLike,
        about_rows: dict[str, Any],
        *,
        cv: Any,
        pos_label: Any,
        memory: Any,
        random_state: Seed,
        trust_frozen: bool,
        params: Mapping[str, Any] | None = None,
        include_train: bool = False,
        raises: bool = True,
        max_bytes: float = MAX_BYTES,
    ) -> "Plan":
        if isinstance(cv, str):
            _check_prefit(cv, params, include_train)
            runs = check_runs(estimators)
            fitted = [model for own in runs.values() for model in own]
            X, y, about_rows = take_named(X, y, about_rows, fitted)
            target = target_of_runs(runs, y, pos_label=pos_label, **about_rows)
            data = _data(X, y, target, {})
            Budget(target, max_bytes, [*map(methods_of, fitted)]).check_one_test_set()
            splits = Splits.fitted(len(target.y), max(map(len, runs.values())))
            bare = Record(target, splits, {}, Design("fitted", len(splits), 1, 0.0))
            return cls(bare, data, runs, {name: {} for name in runs}, raises)

        models, memory = check_estimators(estimators), check_memory(memory)
        X, y, about_rows = take_named(X, y, about_rows)
        fit_params, groups, sample_weight = route(params or {}, models, cv, about_rows)
        about_rows = with_time(cv, about_rows | {"groups": groups, "sample_weight": sample_weight})
        target, data = target_and_data(models, X, y, fit_params, pos_label=pos_label, **about_rows)
        if not get_config()["enable_metadata_routing"]:
            for name, model in models.items():
                to_stop = stopping_params(model, target.dependence, target.clusters)
                fit_params[name] = inner_groups(model, target) | to_stop | fit_params[name]
        splitter = choose_splitter(cv, models, target, random_state)
        groups = groups_for(splitter, cv, target, groups)
        budget = Budget(target, max_bytes, [*map(methods_of, models.values())], include_train)
        bare = Record.of(target, make_splits(splitter, data, groups, budget), {})
        for name, own in fit_params.items():
            check_fit_params(name, own, data.X, bare.splits)
        if memory is not None:
            check_repeatable(splitter, bare.splits, data, groups)
        if bare.design.kind == "bootstrap":
            warn_of_inner_splits(models, bare.splits.n_rows)
        traits = {
            name: {
                "frozen": not trust_frozen and warn_if_frozen(name, model),
                "refitted": is_refitted(model),
                "inner_leak": warn_of_inner_leak(name, model, bare, fit_params[name]),
            }
            for name, model in models.items()
        }
        return cls(bare, data, models, traits, raises, include_train, memory)

    @property
    def splits(self) -> Splits:
        return self.bare.splits

    @property
    def n_fits(self) -> dict[str, int]:
        if self.splits.is_fitted:
            return {name: len(runs) for name, runs in self.models.items()}
        return dict.fromkeys(self.models, len(self.splits) + (self.bare.design.kind == "bootstrap"))

    def tasks_of(self, name: str) -> Iterator[Task]:
        model, rows, raises = self.models[name], np.arange(self.splits.n_rows), self.raises
        if self.splits.is_fitted:
            yield from (Task(name, i, run, *self.splits[i], raises) for i, run in enumerate(model))
            return
        traits = {"pairwise": is_pairwise(model), "holds_a_search": bool(searches_in(model))}
        for split, (train, test) in enumerate(self.splits):
            yield Task(name, split, model, train, test, raises, self.include_train, **traits)
        if self.bare.design.kind == "bootstrap":
            yield Task(name, None, model, rows, rows, raises, False, **traits)

    def fits(self, n_jobs: int | None) -> Iterator[Fit | str]:
        """Each model's first fit, where bad settings show, and then each one's others."""
        firsts = [next(self.tasks_of(name)) for name in self.models]
        others = (task for name in self.models for task in islice(self.tasks_of(name), 1, None))
        if self.memory is None:
            return run(chain(firsts, others), self.data, n_jobs)
        return run_with_memory(self.memory, firsts, others, self.data, n_jobs)

    def record(self, fits: Iterable[Fit | str], progress: bool | str = "auto") -> Record:
        models = collect(iter(fits), self.n_fits, self.splits, self.include_train, progress)
        models = {name: replace(model, **self.traits[name]) for name, model in models.items()}
        return self.bare.with_models(models)


def _check_prefit(cv: str, params: Mapping[str, Any] | None, include_train: bool) -> None:
    if cv != "prefit":
        raise ValueError(f"cv must be an int, a splitter, splits or 'prefit'; got {cv!r}.")
    if params or include_train:
        raise ValueError(
            "cv='prefit' fits nothing and has no training rows. Leave out params and include_train."
        )


def target_and_data(
    models: dict[str, Any], X: Any, y: ArrayLike, params: dict[str, Any], **about_rows: Any
) -> tuple[Target, Data]:
    name, first = next(iter(models.items()))
    by_a_trial = partial(classifies_when_fitted, first, X, params.get(name, {}))
    classify = are_classifiers(models.values(), y, about_rows["pos_label"], by_a_trial)
    target = Target.of(y, classify, **about_rows)
    return target, _data(X, y, target, params)


def _data(X: Any, y: ArrayLike, target: Target, params: dict[str, dict[str, Any]]) -> Data:
    check_same_length(X=range(count_rows(X)), y=target.y)
    labels = as_vector(y, "y") if target.classes is None else target.decode(target.y)
    return Data(indexable(X)[0], labels, target.classes, params)

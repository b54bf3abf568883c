"""Every use of scikit-learn's private API, so that a change there is mended in one place."""

import copy
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sklearn.metrics import get_scorer
from sklearn.metrics._scorer import _Scorer
from sklearn.model_selection._search import (
    BaseSearchCV as BaseSearchCV,
    _yield_masked_array_for_each_param,
)
from sklearn.utils import _safe_indexing
from sklearn.utils.metaestimators import _safe_split
from sklearn.utils.validation import _check_method_params, _is_fitted, _num_samples

from ._warn import warn

take_rows, split_rows = _safe_indexing, _safe_split
take_params, is_fitted, count_rows = _check_method_params, _is_fitted, _num_samples


@dataclass(frozen=True)
class ScorerParts:
    """What was passed to ``make_scorer``."""

    metric: Callable[..., Any]
    kwargs: dict[str, Any]
    sign: int
    methods: tuple[str, ...]


def scorer_parts(scorer: Any) -> ScorerParts | None:
    """Take a ``make_scorer`` object apart; None for any other callable."""
    if not hasattr(scorer, "_score_func"):
        return None
    methods = scorer._response_method
    return ScorerParts(
        scorer._score_func,
        dict(scorer._kwargs),
        scorer._sign,
        (methods,) if isinstance(methods, str) else tuple(methods),
    )


class ScorerOfX(_Scorer):  # type: ignore[misc]
    """A ``make_scorer`` object whose metric first reads the rows, through its ``given_X``."""

    def _score(self, method_caller: Any, estimator: Any, X: Any, y_true: Any, **params: Any) -> Any:
        of_rows = copy.copy(self)
        of_rows._score_func = self._score_func.given_X(X, **self._kwargs)
        return _Scorer._score(of_rows, method_caller, estimator, X, y_true, **params)


def parameter_columns(candidates: list[dict[str, Any]]) -> dict[str, Any]:
    """The entries of a search's ``cv_results_`` that describe its candidates."""
    return {**dict(_yield_masked_array_for_each_param(candidates)), "params": candidates}


@contextmanager
def subtask(
    search: Any, parent: dict[str, Any], name: str, n_tasks: int | None, is_sequential: bool = True
) -> Iterator[dict[str, Any]]:
    """Tell a search's callbacks of a step. Gives the keywords for its fits: none before 1.9."""
    if parent.get("callback_ctx") is None:
        yield {}
        return
    context = parent["callback_ctx"].subcontext(
        task_name=name, max_subtasks=n_tasks, sequential_subtasks=is_sequential
    )
    context.call_on_fit_task_begin(estimator=search)
    yield {"callback_ctx": context}
    context.call_on_fit_task_end(estimator=search)


def says_all_fits_failed(error: ValueError) -> bool:
    return str(error).startswith("\nAll the ")


def requests_of(scorer: Any) -> dict[str, Any]:
    """What ``set_score_request`` was told."""
    request = getattr(scorer, "_metadata_request", None)
    return {} if request is None else dict(request.score.requests)


def metric_of(name: str) -> Callable[..., Any]:
    """The function inside one of scikit-learn's scorers, which may have no public name."""
    metric: Callable[..., Any] = get_scorer(name)._score_func
    return metric


def replace_metric(scorer: Any, metric: Callable[..., Any], kwargs: dict[str, Any]) -> Any:
    """Copy a scorer with another metric, keeping its sign and its metadata requests."""
    replaced = copy.deepcopy(scorer)
    replaced._score_func, replaced._kwargs = metric, kwargs
    return replaced


def add_scorer_names(scorers: dict[str, Any]) -> None:
    """Make the names valid wherever scikit-learn takes a scoring string."""
    try:
        from sklearn.metrics._scorer import _SCORERS

        # Modules that are already loaded hold their own copies of the valid names.
        for names in _copies_of_scorer_names():
            names.update(scorers)
        for name, scorer in scorers.items():
            _SCORERS[name] = scorer
    except (ImportError, AttributeError, TypeError) as error:
        for name in scorers:
            warn(
                f"This scikit-learn does not let us add the scoring string {name!r} ({error}). "
                f"Pass sklearn_evalkit.get_scorer({name!r}) in its place.",
            )


def _copies_of_scorer_names() -> Iterator[set[str]]:
    for module_name, module in list(sys.modules.items()):
        if not module_name.startswith("sklearn.") or module is None:
            continue
        for member in list(vars(module).values()):
            if not callable(member):
                continue
            own = getattr(member, "__dict__", {})
            constraints = own.get("_parameter_constraints") or own.get("_skl_parameter_constraints")
            for constraint in constraints.get("scoring", ()) if constraints else ():
                names = getattr(constraint, "options", ())
                if isinstance(names, set) and "accuracy" in names:
                    yield names

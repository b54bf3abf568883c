"""Scorer strings, and binding a scorer to a positive class."""

import copy
import difflib
import functools
import inspect
from collections.abc import Callable
from typing import Any

import sklearn.metrics
from numpy.typing import ArrayLike
from sklearn.metrics import average_precision_score, make_scorer, roc_auc_score

from .._sklearn import ScorerParts, add_scorer_name, replace_metric, scorer_parts
from .._validation import check_costs
from . import _score_functions as functions
from ._curves import cost_curve_area

_SCORES = ("decision_function", "predict_proba")
_OURS = {
    "neg_cost_curve_area": make_scorer(
        cost_curve_area, greater_is_better=False, response_method=_SCORES
    ),
    "break_even_point": make_scorer(functions.break_even, response_method=_SCORES),
    "neg_error_rate": make_scorer(functions.error_rate, greater_is_better=False),
    "specificity": make_scorer(functions.specificity),
    "neg_false_positive_rate": make_scorer(functions.false_positive_rate, greater_is_better=False),
    "f2": make_scorer(functions.f_beta, beta=2),
    "f0_5": make_scorer(functions.f_beta, beta=0.5),
}
_registered: dict[str, Any] = {}
_RANKINGS = (average_precision_score, roc_auc_score, cost_curve_area, functions.break_even)
#: The attribute in which a scorer keeps a ``pos_label`` that its metric has no use for.
NAMED_CLASS = "_evalkit_pos_label"

# These depend on the positive class but have no argument for it.
_LIKELIHOOD_RATIOS = ("positive_likelihood_ratio", "negative_likelihood_ratio")
_NO_DEFAULT = inspect.Parameter.empty


def register_our_scorers() -> None:
    taken = set(sklearn.metrics.get_scorer_names())
    for name, scorer in _OURS.items():
        if name not in taken:
            add_scorer_name(name, scorer)


def register_scorer(name: str, scorer: Callable[..., float]) -> None:
    """Make a scorer usable as a string, wherever scikit-learn takes one.

    The name lasts for this process. Registering it again replaces it.

    Parameters
    ----------
    name : str
        A name that is neither scikit-learn's nor one of ours.
    scorer : callable
        A ``make_scorer`` object, or any function of ``(estimator, X, y)``.

    Examples
    --------
    >>> from sklearn.metrics import get_scorer_names
    >>> from sklearn_evalkit import make_cost_scorer, register_scorer
    >>> register_scorer("neg_loan_cost", make_cost_scorer([[0, 1], [5, 0]]))
    >>> "neg_loan_cost" in get_scorer_names()
    True
    """
    if not isinstance(name, str) or not name:
        raise TypeError(f"name must be a non-empty string; got {name!r}.")
    if name not in _registered and name in (*_OURS, *sklearn.metrics.get_scorer_names()):
        raise ValueError(
            f"name={name!r} is a built-in scorer and cannot be replaced. Pick another."
        )
    parts = scorer_parts(scorer)
    if parts is None and (not callable(scorer) or functions.takes(scorer, "y_true")):
        raise TypeError(
            "scorer must be a callable of (estimator, X, y). Wrap a metric with "
            "sklearn.metrics.make_scorer."
        )
    if parts is not None and bound_class(parts) is not None:
        scorer = bind(scorer, bound_class(parts))
    _registered[name] = scorer
    add_scorer_name(name, scorer)


def get_scorer(name: str, *, pos_label: Any = None) -> Any:
    """Look up a scorer, ours or scikit-learn's, and bind it to a positive class.

    The result also works where a string cannot: in a worker process that has not imported
    this package.

    Parameters
    ----------
    name : str
        Any name in ``sklearn.metrics.get_scorer_names()``.
    pos_label : label, optional
        The positive class. It changes nothing for a scorer that has none, such as
        ``"accuracy"`` or ``"roc_auc"``. The class's scores are derived from the greater label's,
        so probabilities that round to exactly 1 for that label count as ties.

    Returns
    -------
    scorer
        A ``make_scorer`` object, safe to use beside any scorer string in a multi-metric search.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> from sklearn_evalkit import get_scorer
    >>> X, y = [[0]] * 3, ["bad", "good", "good"]
    >>> get_scorer("specificity", pos_label="bad")(DummyClassifier().fit(X, y), X, y)
    1.0
    """
    scorer = copy.deepcopy(look_up(name))
    return scorer if pos_label is None else bind(scorer, pos_label)


def make_cost_scorer(cost_matrix: Any, *, labels: ArrayLike | None = None) -> Any:
    """Make a scorer of the negated :func:`expected_cost`, so that greater is better.

    Parameters
    ----------
    cost_matrix : mapping, DataFrame or array-like
        As in :func:`expected_cost`. It is checked and copied now.
    labels : array-like, optional
        The order of an array's rows and columns.

    Returns
    -------
    scorer
        A ``make_scorer`` object.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> from sklearn_evalkit import make_cost_scorer
    >>> X, y = [[0]] * 4, [1, 0, 0, 0]
    >>> make_cost_scorer([[0, 1], [5, 0]])(DummyClassifier().fit(X, y), X, y)
    -1.25
    """
    costs = check_costs(cost_matrix, labels).as_mapping()
    return make_scorer(functions.mean_cost, greater_is_better=False, costs=costs)


def look_up(name: str) -> Any:
    """The shared scorer of that name: copy it before changing it."""
    if not isinstance(name, str):
        raise TypeError(f"name must be a scorer's name; got {name!r}.")
    # Our own copy, in case this scikit-learn did not take the names.
    known = {**_OURS, **_registered}
    return known[name] if name in known else _scikit_learn_scorer(name)


@functools.cache
def _scikit_learn_scorer(name: str) -> Any:
    names = sklearn.metrics.get_scorer_names()
    if name not in names:
        close = difflib.get_close_matches(name, names)
        raise ValueError(
            f"{name!r} is not a scoring name. "
            + (f"Did you mean {' or '.join(map(repr, close))}? " if close else "")
            + "sklearn.metrics.get_scorer_names() lists them all."
        )
    return sklearn.metrics.get_scorer(name)


def unbound(parts: ScorerParts) -> ScorerParts:
    """The scorer's own metric and arguments, without the positive class or our wrappers."""
    metric, kwargs = parts.metric, parts.kwargs
    if metric in (functions.scores_of_class, functions.labels_of_class):
        metric, kwargs = kwargs["metric"], kwargs.get("metric_kwargs", {})
    kwargs = {key: value for key, value in kwargs.items() if key != "pos_label"}
    return ScorerParts(metric, kwargs, parts.sign, parts.methods)


def bound_class(parts: ScorerParts) -> Any:
    key = "positive_class" if parts.metric is functions.scores_of_class else "pos_label"
    if key in parts.kwargs:
        return parts.kwargs[key]
    # A metric may name its own class. A default of 1 is only scikit-learn's habit.
    default = defaults_of(parts.metric).get(key)
    is_chosen = key in getattr(parts.metric, "keywords", ()) or default not in (1, _NO_DEFAULT)
    return default if is_chosen else None


@functools.lru_cache(maxsize=256)
def defaults_of(metric: Callable[..., Any]) -> dict[str, Any]:
    return {name: each.default for name, each in inspect.signature(metric).parameters.items()}


def has_positive_class(parts: ScorerParts) -> bool:
    """Whether, on two classes, the unbound scorer takes one of them as positive."""
    arguments = {**defaults_of(parts.metric), **parts.kwargs}
    is_partial_auc = arguments.get("max_fpr") not in (None, 1)
    if _is_likelihood_ratio(parts) or (parts.metric is roc_auc_score and is_partial_auc):
        return True
    averages_classes = parts.methods == ("predict",) and arguments.get("average") in (
        "micro",
        "macro",
        "weighted",
        "samples",
    )
    return "pos_label" in arguments and not averages_classes


def _is_likelihood_ratio(parts: ScorerParts) -> bool:
    name, module = (getattr(parts.metric, key, "") for key in ("__name__", "__module__"))
    return name in _LIKELIHOOD_RATIOS and module.startswith("sklearn.")


def bind(scorer: Any, pos_label: Any) -> Any:
    wrapped = scorer_parts(scorer)
    if wrapped is None:
        raise TypeError(
            "pos_label cannot be bound to a plain function. Build the scorer with make_scorer."
        )
    parts = unbound(wrapped)
    if not has_positive_class(parts):
        scorer = copy.copy(scorer)
        setattr(scorer, NAMED_CLASS, pos_label)
        return scorer
    if _is_likelihood_ratio(parts):
        kwargs = {"metric": parts.metric, "pos_label": pos_label}
        return replace_metric(scorer, functions.labels_of_class, kwargs)
    if parts.methods == ("predict",):
        return replace_metric(scorer, parts.metric, {**parts.kwargs, "pos_label": pos_label})
    kwargs = {
        "metric": parts.metric,
        "metric_kwargs": parts.kwargs,
        "positive_class": pos_label,
        "probabilities": _gets_probabilities(parts),
    }
    return replace_metric(scorer, functions.scores_of_class, kwargs)


def _gets_probabilities(parts: ScorerParts) -> bool | None:
    """None if that depends on the model. For a ranking, negation is right for any score."""
    if parts.metric in _RANKINGS or "predict_proba" not in parts.methods:
        return False
    return True if len(parts.methods) == 1 else None

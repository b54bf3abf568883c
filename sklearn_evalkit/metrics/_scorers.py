"""Making, naming and looking up scorers."""

import copy
from collections.abc import Callable, Mapping
from typing import Any

import sklearn.metrics
from numpy.typing import ArrayLike
from sklearn.metrics import make_scorer

from .._sklearn import ScorerOfX, add_scorer_names, replace_metric, scorer_parts
from .._validation import check_costs, priced
from . import _score_functions as functions
from ._kernels._binding import OWN_NAME, bind, bound_class, defaults_of, unbound
from ._kernels._names import OURS as _OURS, REGISTERED, look_up


def register_our_scorers() -> None:
    add_scorer_names(_OURS)


def register_scorer(name: str, scorer: Callable[..., float]) -> None:
    """Make a scorer usable as a string, wherever scikit-learn takes one.

    The name lasts for this process. Registering it again replaces it.

    Parameters
    ----------
    name : str
        A name that is neither scikit-learn's nor one of ours.
    scorer : callable
        A ``make_scorer`` object, or any function of ``(estimator, X, y)``.

    See Also
    --------
    get_scorer : The scorer behind a name.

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
    if name not in REGISTERED and name in (*_OURS, *sklearn.metrics.get_scorer_names()):
        raise ValueError(
            f"name={name!r} is a built-in scorer and cannot be replaced. Pick another."
        )
    parts = scorer_parts(scorer)
    if parts is None and (not callable(scorer) or "y_true" in defaults_of(scorer)):
        raise TypeError(
            "scorer must be a callable of (estimator, X, y). Wrap a metric with "
            "sklearn.metrics.make_scorer."
        )
    if parts is not None and bound_class(parts) is not None:
        scorer = bind(scorer, bound_class(parts))
    REGISTERED[name] = scorer
    add_scorer_names({name: scorer})


def get_scorer(name: str, *, pos_label: Any = None, **options: Any) -> Any:
    """Look up a scorer, ours or scikit-learn's, and give it a positive class and options.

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
    **options
        Keyword arguments of the metric, such as ``threshold=0.1`` for ``"net_benefit"``.

    Returns
    -------
    scorer
        A ``make_scorer`` object, safe to use beside any scorer string in a multi-metric search.

    See Also
    --------
    register_scorer : Give the result a name of its own.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> from sklearn_evalkit import get_scorer
    >>> X, y = [[0]] * 3, ["bad", "good", "good"]
    >>> get_scorer("specificity", pos_label="bad")(DummyClassifier().fit(X, y), X, y)
    1.0
    >>> get_scorer("neg_mean_pinball_loss", alpha=0.9)
    make_scorer(mean_pinball_loss, greater_is_better=False, response_method='predict', alpha=0.9)
    """
    scorer = copy.deepcopy(look_up(name))
    if options:
        scorer = _with_options(name, scorer, options)
        settings = ", ".join(f"{key}={value}" for key, value in options.items())
        setattr(scorer, OWN_NAME, f"{name}({settings})")
    return scorer if pos_label is None else bind(scorer, pos_label)


def _with_options(name: str, scorer: Any, options: dict[str, Any]) -> Any:
    wrapped = scorer_parts(scorer)
    if wrapped is None:
        raise TypeError(f"{name!r} is a plain function, which takes no options. Use make_scorer.")
    parts, pos_label = unbound(wrapped), bound_class(wrapped)
    for option in options:
        if not functions.accepts(parts.metric, option):
            known = [each for each in [*defaults_of(parts.metric)][2:] if each != "sample_weight"]
            raise TypeError(f"{name!r} has no option {option!r}. Its options are {known}.")
    if pos_label is None:  # an explicit pos_label=None stays
        return replace_metric(scorer, wrapped.metric, wrapped.kwargs | options)
    kwargs = parts.kwargs | options | {"pos_label": pos_label}
    return bind(replace_metric(scorer, parts.metric, kwargs), pos_label)


def make_cost_scorer(
    cost_matrix: Any, *, labels: ArrayLike | None = None, pos_label: Any = None
) -> Any:
    """Make a scorer of the negated :func:`expected_cost`, so that greater is better.

    Parameters
    ----------
    cost_matrix : mapping, DataFrame or array-like
        ``{(true, predicted): cost}``, or a matrix with a row for each true class. Where a cost
        differs from row to row, give a function of ``X`` for scikit-learn's searches and
        ``cross_validate``; or one cost a row for an :class:`Evaluation`, which keeps no ``X``.
    labels : array-like, optional
        The order of an array's rows and columns.
    pos_label : label, optional
        The class whose threshold ``TunedThresholdClassifierCV`` tunes. The cost is the same.

    Returns
    -------
    scorer
        A ``make_scorer`` object.

    See Also
    --------
    Evaluation.decide : Make the decisions that these costs call for, before scoring them.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> from sklearn_evalkit import make_cost_scorer
    >>> X, y = [[0]] * 4, [1, 0, 0, 0]
    >>> make_cost_scorer([[0, 1], [5, 0]])(DummyClassifier().fit(X, y), X, y)
    -1.25
    """
    of_X = {}
    if isinstance(cost_matrix, Mapping):
        of_X = {pair: cost for pair, cost in cost_matrix.items() if callable(cost)}
        cost_matrix = {**cost_matrix, **dict.fromkeys(of_X, 0)}
    costs = check_costs(cost_matrix, labels, by_row=True)
    options: dict[str, Any] = {"costs": costs.as_mapping() | of_X}
    if pos_label is not None:
        if pos_label not in costs.labels:
            raise ValueError(f"pos_label={pos_label!r} has no costs. Pass one of {costs.labels}.")
        options["pos_label"] = pos_label
    if of_X:
        return ScorerOfX(functions.mean_cost, -1, options)
    return make_scorer(functions.mean_cost, greater_is_better=False, **options)


def priced_on(X: Any, scoring: Any) -> Any:
    """The same scoring, with the values on all the rows in place of any cost's function of X."""
    if isinstance(scoring, Mapping):
        return {name: priced_on(X, each) for name, each in scoring.items()}
    if isinstance(scoring, list | tuple):
        return [priced_on(X, each) for each in scoring]
    scorer = REGISTERED.get(scoring) if isinstance(scoring, str) else scoring
    if not isinstance(scorer, ScorerOfX) or (parts := scorer_parts(scorer)) is None:
        return scoring
    costs = priced(parts.kwargs["costs"], X)
    scorer = make_cost_scorer(costs, pos_label=parts.kwargs.get("pos_label"))
    if isinstance(scoring, str):
        setattr(scorer, OWN_NAME, scoring)
    return scorer

"""A scorer's positive class: finding it, and giving it one."""

import copy
import inspect
from collections.abc import Callable
from typing import Any

from sklearn.metrics import roc_auc_score

from ..._sklearn import ScorerParts, replace_metric, scorer_parts
from .. import _score_functions as functions
from ._catalogue import declaration_of
from ._declaration import Takes

#: The attribute in which a scorer keeps a ``pos_label`` that its metric has no use for.
NAMED_CLASS = "_evalkit_pos_label"
#: And the one in which it keeps its name with its options, for tables.
OWN_NAME = "_evalkit_name"

_SCORE_WRAPPERS = (functions.scores_of_class, functions.unweighted_scores_of_class)
_WRAPPERS = (*_SCORE_WRAPPERS, functions.labels_of_class, functions.unweighted_labels_of_class)
_AVERAGES = ("micro", "macro", "weighted", "samples")


def unbound(parts: ScorerParts) -> ScorerParts:
    """The scorer's own metric and arguments, without the positive class or our wrappers."""
    metric, kwargs = parts.metric, parts.kwargs
    if metric in _WRAPPERS:
        metric, kwargs = kwargs["metric"], kwargs.get("metric_kwargs", {})
    kwargs = {key: value for key, value in kwargs.items() if key != "pos_label"}
    return ScorerParts(metric, kwargs, parts.sign, parts.methods)


def bound_class(parts: ScorerParts) -> Any:
    key = "positive_class" if parts.metric in _SCORE_WRAPPERS else "pos_label"
    if key in parts.kwargs:
        return parts.kwargs[key]
    # A metric may name its own class. A default of 1 is only scikit-learn's habit.
    default = defaults_of(parts.metric).get(key)
    if key in getattr(parts.metric, "keywords", ()) or default not in (1, inspect.Parameter.empty):
        return default
    return None


def defaults_of(metric: Callable[..., Any]) -> dict[str, Any]:
    return {name: each.default for name, each in inspect.signature(metric).parameters.items()}


def _rule_for_positive_class(parts: ScorerParts) -> str:
    declared = declaration_of(parts.metric)
    return "argument" if declared is None else declared.positive_class


def has_positive_class(parts: ScorerParts) -> bool:
    """Whether, on two classes, the unbound scorer takes one of them as positive."""
    rule = _rule_for_positive_class(parts)
    if rule in ("greater", "none"):
        return rule == "greater"
    arguments = {**defaults_of(parts.metric), **parts.kwargs}
    if parts.metric is roc_auc_score:  # only a partial area depends on the class
        return arguments["max_fpr"] not in (None, 1)
    averages_classes = parts.methods == ("predict",) and arguments.get("average") in _AVERAGES
    return "pos_label" in arguments and not averages_classes


def bind(scorer: Any, pos_label: Any) -> Any:
    wrapped = scorer_parts(scorer)
    if wrapped is None:
        raise TypeError(
            "pos_label cannot be bound to a plain function. Build the scorer with make_scorer."
        )
    parts = unbound(wrapped)
    rule = _rule_for_positive_class(parts)
    # "none" keeps the argument for TunedThresholdClassifierCV, which reads it.
    if not has_positive_class(parts) and rule != "none":
        scorer = copy.copy(scorer)
        setattr(scorer, NAMED_CLASS, pos_label)
        return scorer
    # A search reads from the wrapper's signature whether to pass it weights.
    weighs = functions.accepts(parts.metric, "sample_weight")
    if rule == "greater":
        of_labels = functions.labels_of_class if weighs else functions.unweighted_labels_of_class
        return replace_metric(scorer, of_labels, {"metric": parts.metric, "pos_label": pos_label})
    if parts.methods == ("predict",):
        return replace_metric(scorer, parts.metric, {**parts.kwargs, "pos_label": pos_label})
    kwargs = {
        "metric": parts.metric,
        "metric_kwargs": parts.kwargs,
        "positive_class": pos_label,
        "probabilities": _gets_probabilities(parts),
    }
    of_scores = functions.scores_of_class if weighs else functions.unweighted_scores_of_class
    return replace_metric(scorer, of_scores, kwargs)


def _gets_probabilities(parts: ScorerParts) -> bool | None:
    """None if that depends on the model. For a ranking, negation is right for any score."""
    declared = declaration_of(parts.metric)
    if (declared and declared.takes is Takes.RANKS) or "predict_proba" not in parts.methods:
        return False
    return True if len(parts.methods) == 1 else None

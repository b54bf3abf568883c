"""Scorers that run, and silently score something other than what was meant."""

from typing import Any

from sklearn.metrics import cohen_kappa_score

from ..._sklearn import ScorerParts
from ..._validation import Array
from ._base import Kernel
from ._catalogue import declaration_of
from ._probes import direction, is_symmetric


def traps_of(
    name: str,
    parts: ScorerParts,
    kernel: Kernel,
    y: Array,
    classes: Array | None,
    *,
    is_bound: bool,
    pos_label: Any,
) -> tuple[str, ...]:
    """A sentence for each trap, with its fix. ``is_bound``: the function is told the class."""
    declared = declaration_of(parts.metric)
    if declared is not None:
        is_right = declared.greater_is_better == (parts.sign > 0)
        traps = () if is_right else (_backwards(name, parts.sign),)
        if reads_order(parts) and classes is not None and classes.dtype.kind == "U":
            return (*traps, _alphabetical(name)) if len(classes) > 2 else traps
        return traps

    method = "predict_proba" if "predict_proba" in parts.methods else parts.methods[0]
    rewards = parts.sign * direction(kernel, method, y, classes)
    if classes is None or len(classes) > 2 or method == "predict" or is_bound:
        return (_backwards(name, parts.sign),) if rewards < 0 else ()

    lesser, greater = classes.tolist()
    given = f"the {'probabilities' if method == 'predict_proba' else 'scores'} of {greater!r}"
    fix = (
        "Give the function an argument pos_label=None and compare y_true with it: it then gets "
        "the positive class and that class's scores."
    )
    if pos_label == lesser and not (rewards and is_symmetric(kernel, method)):
        return (f"{name} is given {given}, not those of pos_label={lesser!r}. {fix}",)
    if rewards >= 0:
        return ()
    if greater == 1 and pos_label != lesser:  # of 0/1 labels, functions expect the scores of 1
        return (_backwards(name, parts.sign),)
    other_cause = f"Or it is given {given}, and expects those of {lesser!r}. {fix}"
    return (f"{_backwards(name, parts.sign)} {other_cause}",)


def reads_order(parts: ScorerParts) -> bool:
    """Whether it weighs an error by how far apart the labels lie, and is not told their order."""
    is_weighted = parts.metric is cohen_kappa_score and bool(parts.kwargs.get("weights"))
    return is_weighted and parts.kwargs.get("labels") is None


def _alphabetical(name: str) -> str:
    return (
        f"{name} ranks the labels alphabetically. Make y an ordered categorical, or give "
        "make_scorer labels=[...] from the lowest to the highest."
    )


def unmet_requests(name: str, requests: dict[str, Any], is_weighted: bool) -> tuple[str, ...]:
    fixes = {key: f"Pass it to make_scorer, as {key}=..." for key in requests}
    fixes["sample_weight"] = "" if is_weighted else "Make the Evaluation with sample_weight=..."
    return tuple(
        f"{name} requests {key}, and is scored without it. {fixes[key]}"
        for key, is_wanted in requests.items()
        if is_wanted and fixes[key]
    )


def _backwards(name: str, sign: int) -> str:
    kind, meant = ("a loss", False) if sign > 0 else ("a score", True)
    return (
        f"{name} rates perfect predictions below wrong ones, so the worst model looks best. For "
        f"{kind}, pass greater_is_better={meant} to make_scorer."
    )

"""Scorers that run, and silently score something other than what was meant.

What is known to be wrong is an error. What a probe only suggests is a caution.
"""

from typing import Any

from sklearn.metrics import cohen_kappa_score

from ..._sentences import Note, note
from ..._sklearn import ScorerParts
from ..._validation import Array
from ._base import Kernel
from ._catalogue import declaration_of
from ._probes import direction, is_symmetric


def check_direction(name: str, parts: ScorerParts) -> None:
    """Refuse a known loss that is given as a score, and the reverse."""
    declared = declaration_of(parts.metric)
    if declared is not None and declared.greater_is_better != (parts.sign > 0):
        raise ValueError(str(_backwards("direction.backwards", name, parts.sign)))


def traps_of(
    name: str,
    parts: ScorerParts,
    kernel: Kernel,
    y: Array,
    classes: Array | None,
    *,
    is_bound: bool,
    pos_label: Any,
) -> list[Note]:
    """A caution for each trap. ``is_bound``: the function is told the class."""
    if declaration_of(parts.metric) is not None:
        are_words = classes is not None and classes.dtype.kind == "U" and len(classes) > 2
        return [note("scorer.alphabetical", metric=name)] * (are_words and reads_order(parts))

    method = "predict_proba" if "predict_proba" in parts.methods else parts.methods[0]
    rewards = parts.sign * direction(kernel, method, y, classes)
    backwards = [_backwards("direction.backwards", name, parts.sign)] * (rewards < 0)
    if classes is None or len(classes) > 2 or method == "predict" or is_bound:
        return backwards

    lesser, greater = classes.tolist()
    given = f"the {'probabilities' if method == 'predict_proba' else 'scores'} of {greater!r}"
    if pos_label == lesser and not (rewards and is_symmetric(kernel, method)):
        raise ValueError(
            str(note("direction.other_class", metric=name, given=given, expected=lesser))
        )
    # Of 0/1 labels, functions expect the scores of 1.
    if rewards >= 0 or (greater == 1 and pos_label != lesser):
        return backwards
    return [_backwards("direction.or_other_class", name, parts.sign, given=given, expected=lesser)]


def reads_order(parts: ScorerParts) -> bool:
    """Whether it weighs an error by how far apart the labels lie, and is not told their order."""
    is_weighted = parts.metric is cohen_kappa_score and bool(parts.kwargs.get("weights"))
    return is_weighted and parts.kwargs.get("labels") is None


def unmet_requests(name: str, requests: dict[str, Any], is_weighted: bool) -> list[Note]:
    fixes = {key: f"Pass it to make_scorer, as {key}=..." for key in requests}
    fixes["sample_weight"] = "" if is_weighted else "Make the Evaluation with sample_weight=..."
    return [
        note("scorer.request", metric=name, key=key, fix=fixes[key])
        for key, is_wanted in requests.items()
        if is_wanted and fixes[key]
    ]


def _backwards(key: str, name: str, sign: int, **fields: Any) -> Note:
    return note(
        key, metric=name, kind="a loss" if sign > 0 else "a score", meant=sign < 0, **fields
    )

"""Scorers that run, and silently score something other than what was meant.

What is known to be wrong is an error. What a probe only suggests is a caution.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.metrics import cohen_kappa_score

from ..._sentences import Note, note
from ..._sklearn import ScorerParts
from ..._validation import Array
from ._base import Kernel
from ._catalogue import declaration_of
from ._declaration import Takes
from ._probes import direction, is_symmetric, value_on_guesses
from ._replay import ReplayKernel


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


def in_order_of_grades(
    kernel: ReplayKernel, order: Array | None, n_rows: int
) -> tuple[ReplayKernel, list[Note]]:
    """A function that reads the order of text labels, and not their names, gets their ranks."""
    declared, labels = declaration_of(kernel.function), np.asarray(kernel.labels)
    if labels.dtype.kind != "U" or "labels" in kernel.options:
        return kernel, []
    if declared is not None and declared.takes is not Takes.VALUES:
        return kernel, []
    alphabetical = np.arange(len(labels))
    ranks = np.roll(alphabetical, 1)  # with no order given, any other shows whether it is read
    if order is not None:
        ranks = np.array([*map(order.tolist().index, labels.tolist())])
    graded = replace(kernel, labels=ranks, columns=ranks.argsort())
    as_text, as_sorted, as_graded = (
        value_on_guesses(each, len(labels), n_rows)
        for each in (kernel, replace(kernel, labels=alphabetical), graded)
    )
    needs_numbers = np.isnan(as_text) and np.isfinite(as_graded)
    reads_ranks = np.isclose(as_text, as_sorted) and not np.isclose(as_text, as_graded)
    if order is not None:
        return (graded if needs_numbers or reads_ranks else kernel), []
    if needs_numbers:
        raise ValueError(
            f"{kernel.name} needs numbers, but the labels are {labels.tolist()[:5]}. If they are "
            "grades, make y an ordered categorical, and it then gets their ranks."
        )
    return kernel, [note("scorer.alphabetical", metric=kernel.name)] * bool(
        reads_ranks and len(labels) > 2
    )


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

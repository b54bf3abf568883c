"""Which class a column of scores is named for."""

import re
from typing import Any

import numpy as np

from ..._validation import Array

_NEGATIONS = ("not", "non", "no")
_SHORTEST_ABBREVIATION = 3


def classes_of_columns(
    names: list[Any] | None, classes: Array, by_place: Array, argument: str
) -> Array | None:
    """Each column's class, if they are named as "fraud", "P(fraud)" or "p1" are."""
    counters = [[*range(len(classes))], [f"column_{place}" for place in range(len(classes))]]
    if names is None or len(names) != len(classes) or names in counters:
        return None
    found = np.array([class_named(name, classes.tolist()) for name in names])
    if sorted(found) == [*range(len(classes))]:
        return found
    if classes.dtype.kind == "U" and ((found >= 0) & (found != by_place)).any():
        raise ValueError(
            f"{argument} has the columns {names}, of which only some are named for the classes "
            f"{classes.tolist()}. Name each for its class."
        )
    return None


def class_of_lone_column(name: Any, labels: list[Any]) -> int:
    """A number in it may count models, as in "model_0", unless it follows a word such as "prob"."""
    is_probability = re.match(r"(p|prob|proba|probability|predict_proba)[\W_]", str(name).lower())
    may_name = isinstance(name, str) and (isinstance(labels[0], str) or is_probability)
    return class_named(name, labels, abbreviates=False) if may_name else -1


def class_named(name: Any, labels: list[Any], *, abbreviates: bool = True) -> int:
    """The code of the longest label among its words; -1 if there is none."""
    if name in labels:
        return labels.index(name)
    words = _words(name)
    spelled = [
        (each, code)
        for code, label in enumerate(labels)
        for each in (
            [_words(label), _words(int(label))] if isinstance(label, bool) else [_words(label)]
        )
    ]
    found = [
        (len(each), code, each) for each, code in spelled if each and f" {each} " in f" {words} "
    ]
    if found:
        _, code, label = max(found)
        is_negated = any(f" {word} {label} " in f" {words} " for word in _NEGATIONS)
        return 1 - code if is_negated and len(labels) == 2 else code
    last = words.rpartition(" ")[2]
    begun = [code for each, code in spelled if each.startswith(last) and last.isalpha()]
    is_clear = abbreviates and len(begun) == 1 and len(last) >= _SHORTEST_ABBREVIATION
    return begun[0] if is_clear else -1


def _words(name: Any) -> str:
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).casefold().removesuffix(".0")
    return " ".join(re.findall(r"(?:(?<![^\W_])-)?\d+|[^\W\d_]+", text))

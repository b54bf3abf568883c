"""Which class a column of scores is named for."""

import re
from itertools import takewhile
from typing import Any

import numpy as np

from ..._validation import Array

_NEGATIONS = ("not", "non", "no")
_SHORTEST_ABBREVIATION = 3


def classes_of_columns(
    names: list[Any] | None, classes: Array, listed: Array | None, argument: str
) -> Array:
    """Each column's class: by names such as "fraud", "P(fraud)" or "p1", or as the user listed.

    Columns with no names are sorted, as an estimator gives them.
    """
    k, labels = len(classes), classes.tolist()
    counters = [[*range(k)], [f"column_{place}" for place in range(k)]]
    if names is None or len(names) != k or names in counters:
        return np.arange(k) if listed is None else listed
    # What all the headers start or end with is the model's name, even if it holds a digit.
    words = [_words(name).split() for name in names]
    start, end = _n_shared(words), _n_shared([each[::-1] for each in words])
    for headers in ([" ".join(each[start : len(each) - end]) for each in words], names):
        found = np.array([class_named(header, labels) for header in headers])
        if sorted(found) == [*range(k)]:
            return found
    if listed is None or ((found >= 0) & (found != listed)).any():
        how_many = "only some" if found.max() >= 0 else "none"
        raise ValueError(
            f"{argument} has the columns {names}, of which {how_many} are named for the classes "
            f"{labels}. Name each for its class, or pass their order as classes."
        )
    return listed


def _n_shared(words: list[list[str]]) -> int:
    """How many of their first words are the same in all."""
    return len([*takewhile(lambda each: len(set(each)) == 1, zip(*words, strict=False))])


def class_of_lone_column(name: Any, labels: list[Any]) -> int:
    """A number in it may count models, as in "model_0", unless it follows a word such as "prob"."""
    is_probability = re.match(r"(p|prob|proba|probability|predict_proba)[\W_\d]", str(name).lower())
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
            [_words(bool(label)), _words(int(label))] if labels == [0, 1] else [_words(label)]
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
    return " ".join(re.findall(r"(?:(?<![^\W_])-)?\d+|[^\W\d_]+|[<>=+]+|-$", text))

"""Models that are fitted already, on one test set."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..._validation import Array, check_labels, check_spellings, encode
from ..._warn import warn
from .._target import Target
from ._estimators import are_classifiers, by_name

#: By name, a model's training runs.
Runs = dict[str, list[Any]]


def check_runs(estimators: Any) -> Runs:
    runs = {
        name: [*own] if isinstance(own, list | tuple) and own is not estimators else [own]
        for name, own in by_name(estimators).items()
    }
    for name, own in runs.items():
        if not own or any(isinstance(each, type) or not hasattr(each, "predict") for each in own):
            raise TypeError(
                "With cv='prefit', estimators must be a fitted model with predict, or a dict by "
                f"name of such models or of lists of them; {name!r} is not. Pass predictions made "
                "elsewhere to Evaluation.from_test_set."
            )
    return runs


def target_of_runs(runs: Runs, y: ArrayLike, **about_rows: Any) -> Target:
    models = [model for own in runs.values() for model in own]
    classify = are_classifiers(models, y, about_rows["pos_label"], _refuse_to_guess)
    return Target.of(y, classify, classes=_classes(runs, y) if classify else None, **about_rows)


def _refuse_to_guess(y: Array) -> bool:
    raise TypeError(
        "The models do not say what kind they are, and the whole numbers in y could be classes "
        "or amounts. Give a classifier the attribute classes_, or a regressor the attribute "
        "_estimator_type = 'regressor'; or pass their predictions to Evaluation.from_test_set."
    )


def _classes(runs: Runs, y: ArrayLike) -> Array:
    """The labels of y, and those that the models know and this test set happens to lack."""
    labels = encode(check_labels(y, "y", if_continuous="For a numeric target, use regressors."))[0]
    check_spellings(labels.tolist(), "y", by_case=True)
    classes, seen = labels, set(labels.tolist())
    for name, own in runs.items():
        for model in own:
            known = check_labels(getattr(model, "classes_", labels), "classes_")
            absent = [label not in seen for label in known.tolist()]
            mismatch = (
                f"The model {name!r} was fitted on the labels {known.tolist()}, but y holds "
                f"{labels.tolist()}. Code y as the model's training target was coded."
            )
            if all(absent):
                raise ValueError(mismatch)
            if any(absent):
                classes = np.union1d(classes, known)
                if not seen <= set(known.tolist()):
                    warn(mismatch)
    return classes

"""A record whose predicted labels follow a decision rule."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._validation import Array, check_costs, check_fraction, read_only, row_blocks
from ._record import Record
from ._target import code_type

#: From probabilities, and their rows' positions in the data set, to class codes.
Rule = Callable[[Array, Array], Array]


def decided(
    record: Record, *, threshold: Any, cost_matrix: Any = None, labels: ArrayLike | None = None
) -> Record:
    """Replace every model's ``predict`` by one rule on its probabilities."""
    classes = record.target.classes
    if classes is None:
        raise ValueError("decide needs classifiers, but the models are regressors.")
    if (threshold is None) == (cost_matrix is None):
        raise ValueError("decide takes one rule. Pass either threshold or cost_matrix.")
    if isinstance(threshold, Mapping):
        models = dict(record.models)
        for name, own in threshold.items():
            alone = replace(record, models={name: record.model(name)})
            own = check_fraction(own, f"threshold[{name!r}]", closed=True)
            models |= decided(alone, threshold=own, labels=labels).models
        return replace(record, models=models)
    if threshold is None:
        given = check_costs(cost_matrix, labels, by_row=True)
        costs = given.for_data(classes, len(record.target.y))
        costs.check_errors_cost_more(classes)
        # A tie goes to the negative class or else to the first one listed, whatever their names.
        positive, places = record.target.known_positive, [*map(given.labels.index, classes)]
        preference = np.argsort(places) if positive is None else (1 - positive, positive)
        rule: Rule = costs._replace(preference=tuple(preference)).cheapest
        words = "the class of least expected cost"
    elif labels is not None:
        raise ValueError("labels gives the order of a cost_matrix. With threshold, leave it out.")
    else:
        rule, words = _threshold_rule(record, classes, threshold)

    models = {}
    for name, model in record.models.items():
        responses = dict(model.responses)
        for on, stored in model.responses.items():
            if not stored:  # its fits failed
                continue
            if "predict_proba" not in stored:
                raise ValueError(
                    f"decide needs probabilities, and the model {name!r} has none. Wrap it in "
                    "CalibratedClassifierCV, or leave it out with Evaluation.select."
                )
            proba = stored["predict_proba"]
            rows = record.splits.rows(on).values[: len(proba)]
            predicted = np.empty(len(proba), code_type(classes))
            for block in row_blocks(len(proba)):
                predicted[block] = rule(proba[block], rows[block])
            responses[on] = {**stored, "predict": read_only(predicted)}
        models[name] = replace(model, responses=responses, decision=words)
    return replace(record, models=models)


def _threshold_rule(record: Record, classes: Array, threshold: float) -> tuple[Rule, str]:
    if len(classes) > 2:
        raise ValueError(
            f"A threshold needs two classes, but there are {len(classes)}. Pass a cost_matrix, "
            "or take one class with Evaluation.one_vs_rest."
        )
    least, positive = check_fraction(threshold, "threshold", closed=True), record.target.positive()

    def rule(proba: Array, rows: Array) -> Array:
        return np.where(proba[:, positive] >= least, positive, 1 - positive)

    label = record.target.positive_label()
    return rule, f"predicting {label!r} where its probability is at least {least:g}"

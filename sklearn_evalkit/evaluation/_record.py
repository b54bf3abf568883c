"""The stored data behind an Evaluation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._validation import (
    Array,
    check_labels,
    check_numbers,
    check_weights,
    codes_in,
    encode,
    encode_groups,
    positive_index,
    read_only,
)
from ..metrics import Batch, Metric, Scoring
from ._design import Design, read_design
from ._splits import Ragged, Splits

#: By method, the responses for all predicted rows, end to end. Labels are class codes.
Responses = dict[str, Array]

# Predictions scored at once. This bounds the working memory, whatever the record's size.
_CHUNK_ROWS = 2**17


def code_type(classes: Array) -> np.dtype[Any]:
    return np.min_scalar_type(len(classes))


@dataclass(frozen=True, eq=False)
class Target:
    """What is known of each row. ``y`` holds class codes, or values if ``classes`` is None."""

    y: Array
    classes: Array | None
    weight: Array | None
    groups: Array | None
    pos_label: Any
    #: The rows that no split tests and whose target was never given. Their entries in ``y`` are
    #: stand-ins, spread as the other rows' are.
    unlabelled: Array | None = None

    @classmethod
    def of(
        cls,
        y: ArrayLike,
        classify: bool,
        *,
        classes: Array | None = None,
        groups: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        pos_label: Any = None,
    ) -> "Target":
        if classify:
            labels = check_labels(y, "y", if_continuous="For a numeric target, use regressors.")
            classes, values = (
                encode(labels) if classes is None else (classes, codes_in(classes, labels, "y"))
            )
            if len(classes) < 2:
                raise ValueError(
                    "y holds only one class. Pass rows of two or more or, with predictions made "
                    "elsewhere, name them all in classes=[...]."
                )
            if pos_label is not None:
                pos_label = classes[positive_index(classes, pos_label)].item()
            classes, values = read_only(classes), values.astype(code_type(classes))
        elif pos_label is not None:
            raise ValueError("pos_label has no meaning in a regression. Leave it out.")
        else:
            values = check_numbers(y, "y").copy()
        weight = check_weights(sample_weight, len(values))
        return cls(
            read_only(values),
            classes,
            None if weight is None else read_only(weight.copy()),
            None if groups is None else read_only(encode_groups(groups, len(values))),
            pos_label,
        )

    def decode(self, values: Array) -> Array:
        return values if self.classes is None else self.classes.take(values)

    def positive(self) -> int:
        """The positive class's code, for a question that needs one."""
        if self.classes is None:
            raise ValueError(
                "This needs classifiers of two classes, but the models are regressors."
            )
        return positive_index(self.classes, self.pos_label, fix=_BIND_POSITIVE)

    def positive_label(self) -> Any:
        return self.decode(np.array(self.positive())).item()

    def prevalence(self) -> float:
        known = slice(None) if self.unlabelled is None else ~self.unlabelled
        weight = None if self.weight is None else self.weight[known]
        return float(np.average(self.y[known] == self.positive(), weights=weight))


_BIND_POSITIVE = "pos_label=... when making the Evaluation"


@dataclass(frozen=True, eq=False)
class ModelRecord:
    #: By the rows predicted: "test", and perhaps "train" and "full".
    responses: dict[str, Responses]
    #: The splits whose fit failed. Their responses are zeros, and are never read.
    failed: Array
    #: In a fitted design, its training runs. The splits after them count as failed.
    n_runs: int | None = None
    #: Part of it was fitted beforehand, perhaps on the rows that test it.
    frozen: bool = False
    #: It came fitted, and was fitted again on each split.
    refitted: bool = False
    #: In words, the rule that its predicted labels follow, if not its own ``predict``.
    decision: str | None = None
    #: The seconds that each split's fit took; NaN or None where that is not known.
    fit_times: Array | None = None
    #: For a search, the parameters that it chose on each split; None for a failed fit.
    best_params: tuple[dict[str, Any] | None, ...] | None = None
    #: By method, why a response that some fit has was not kept for every split.
    faults: dict[str, str] | None = None
    #: Its ``decision_function`` holds probabilities on the splits whose fit has no such method.
    mixed_scores: bool = False

    @property
    def n_entries(self) -> int:
        """Its own splits or training runs, which come first."""
        return len(self.failed) if self.n_runs is None else self.n_runs

    def fault_among(self, methods: tuple[str, ...], on: str = "test") -> str | None:
        """Why a metric that takes the first of ``methods`` cannot score it, if a fault is why."""
        faults, stored = self.faults or {}, set(self.responses.get(on, ()))
        if self.mixed_scores and "predict_proba" not in methods:
            stored.discard("decision_function")
        reasons: list[str] = []
        for method in methods:
            # One kind of score may stand in for the other, but labels may not.
            if method in stored and not (reasons and method == "predict"):
                return None
            if method in faults:
                reasons.append(faults[method])
        return " ".join(reasons) or None


@dataclass(frozen=True, eq=False)
class Record:
    target: Target
    splits: Splits
    models: dict[str, ModelRecord]
    design: Design

    @classmethod
    def of(cls, target: Target, splits: Splits, models: dict[str, ModelRecord]) -> "Record":
        return cls(target, splits, models, read_design(splits, target.groups))

    def metric(self, scoring: Scoring) -> Metric:
        target = self.target
        if target.classes is None and scoring.needs_classes and not (target.y % 1).any():
            raise ValueError(
                f"{scoring.name} scores classifiers, but this is a regression. Use a regression "
                "scoring, such as 'r2'; or, if these are imported predictions of labels, pass "
                "classes=[...] when making the Evaluation."
            )
        metric = scoring.metric(
            target.y, target.classes, target.pos_label, _BIND_POSITIVE, target.weight is not None
        )
        self.check_responses(metric.name, metric.methods)
        return metric

    def seen_by(self, metric: Metric) -> "Record":
        if not metric.declines_weights:
            return self
        return replace(self, target=replace(self.target, weight=None))

    def check_responses(self, asker: str, methods: tuple[str, ...], on: str = "test") -> None:
        """Name the model and the cause, if ``asker`` needs a response that was bad."""
        for name, model in self.models.items():
            fault = model.fault_among(methods, on)
            if fault is not None:
                raise ValueError(
                    f"{asker} needs {' or '.join(methods)}, which the model {name!r} did not "
                    f"give throughout. {fault} Use another scoring, or leave the model out with "
                    "Evaluation.select."
                )

    def model(self, name: str) -> ModelRecord:
        if name not in self.models:
            raise ValueError(f"There is no model {name!r}. Pass one of {list(self.models)}.")
        return self.models[name]

    def responses(self, name: str, on: str) -> Responses:
        if on not in self.model(name).responses:
            if self.splits.is_fitted:
                raise ValueError("Fitted models have no training rows here. Leave out on='train'.")
            raise ValueError(
                f"The training rows' predictions of {name!r} were not stored. Pass "
                "include_train=True to evaluate."
            )
        return self.models[name].responses[on]

    def usable(self, name: str) -> Array:
        """The splits on which the model has test predictions."""
        usable: Array = ~self.models[name].failed & (self.splits.test.sizes > 0)
        return usable

    @property
    def fitted_names(self) -> list[str]:
        """The models that did not fail everywhere."""
        return [name for name in self.models if self.usable(name).any()]

    @property
    def has_plain_rows(self) -> bool:
        """Whether the rows weigh alike, and no two share a group."""
        weight, groups = self.target.weight, self.target.groups
        are_equal = weight is None or not np.ptp(weight)
        return are_equal and (groups is None or bool(groups.max() == len(groups) - 1))

    def batch(self, rows: Array, method: str, response: Array, sizes: Array | None = None) -> Batch:
        y, weight = self.target.y, self.target.weight
        return Batch(
            y.take(rows),
            method,
            response,
            None if weight is None else weight.take(rows),
            np.array([len(rows)]) if sizes is None else sizes,
            rows,
        )

    def batch_of_splits(
        self, name: str, method: str, chosen: Array, *, pooled: bool
    ) -> tuple[Array, Batch]:
        """The rows and the test predictions of the ``chosen`` splits, all at once."""
        test = self.splits.test
        kept = slice(None) if chosen.all() else np.repeat(chosen, test.sizes)
        rows, response = test.values[kept], self.responses(name, "test")[method][kept]
        return rows, self.batch(rows, method, response, None if pooled else test.sizes[chosen])


def chunks(rows: Ragged, chosen: Array) -> Iterator[tuple[slice, slice]]:
    """Runs of chosen splits that are small enough to score at once, and where their rows lie."""
    if not chosen.any():
        return
    step = max(_CHUNK_ROWS // int(rows.sizes.max()), 1)
    if chosen.all():
        runs = [[0, len(chosen)]]
    else:
        runs = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2).tolist()
    for first, last in runs:
        for start in range(first, last, step):
            stop = min(start + step, last)
            yield slice(start, stop), rows.span(start, stop)

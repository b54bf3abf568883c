"""From a user's ``scoring`` to a metric that can score stored predictions."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._sklearn import ScorerParts, scorer_parts
from ..._validation import Array, positive_index
from .._scorers import (
    NAMED_CLASS,
    bind,
    bound_class,
    defaults_of,
    has_positive_class,
    look_up,
    unbound,
)
from ._base import Kernel
from ._catalogue import OF_CLASSES, SYMMETRIC, fast_kernel, range_of
from ._replay import ReplayKernel


@dataclass(frozen=True)
class Metric:
    name: str
    kernel: Kernel
    #: -1 where the scorer negates the kernel's value, so that greater is better.
    sign: int
    methods: tuple[str, ...]
    #: Sentences for a table's footer: a scorer's traps, and what its value does not say.
    cautions: tuple[str, ...] = ()

    @property
    def scores_labels(self) -> bool:
        return self.methods == ("predict",)

    @property
    def is_skewed_loss(self) -> bool:
        """A loss that is never negative, and has no interval of its own."""
        return self.sign < 0 and self.kernel.bounds[0] >= 0 and not self.kernel.closed_form

    def method_among(self, stored: Collection[str], model: str) -> str:
        for method in self.methods:
            if method in stored:
                return method
        raise ValueError(
            f"{self.name} needs {' or '.join(self.methods)}, but the model {model!r} has only "
            f"{' and '.join(stored)}. Use another scoring, or a model with that method."
        )

    def signed(self, low: float, high: float) -> tuple[float, float]:
        """An interval of the kernel's values, kept in its range and given the scorer's sign."""
        floor, ceiling = self.kernel.bounds
        low, high = (float(min(max(limit, floor), ceiling)) for limit in (low, high))
        return (low, high) if self.sign > 0 else (-high, 0.0 - low)


@dataclass(frozen=True)
class Scoring:
    """A ``make_scorer`` object, taken apart."""

    name: str
    scorer: Any
    parts: ScorerParts
    bound_to: Any

    @classmethod
    def of(cls, scoring: Any, name: str | None = None) -> "Scoring":
        scorer = look_up(scoring) if isinstance(scoring, str) else scoring
        if isinstance(scoring, list | tuple | set | Mapping):
            raise TypeError(
                f"scoring must be one scorer here; got {scoring!r}. Ask for each in turn."
            )
        wrapped = scorer_parts(scorer)
        if wrapped is None:
            raise TypeError(
                f"scoring must be one scorer name or make_scorer object; got {scoring!r}. Only "
                "predictions are at hand, not X or the models, so wrap a metric with "
                "sklearn.metrics.make_scorer."
            )
        parts = unbound(wrapped)
        if name is None:
            called = getattr(parts.metric, "__name__", "score")
            name = scoring if isinstance(scoring, str) else "neg_" * (parts.sign < 0) + called
        return cls(name, scorer, parts, bound_class(wrapped))

    @property
    def favours(self) -> Any:
        """The class that the user named for this scorer, even if its value is the same for both."""
        return getattr(self.scorer, NAMED_CLASS, None) if self.bound_to is None else self.bound_to

    @property
    def needs_classes(self) -> bool:
        parts = self.parts
        return (
            "predict" not in parts.methods
            or parts.metric in OF_CLASSES
            or has_positive_class(parts)
        )

    def metric(self, y: Array, classes: Array | None, pos_label: Any, fix: str) -> Metric:
        """Fit the scoring to a target. ``pos_label`` binds a scorer that has none of its own."""
        parts, scorer, positive = self.parts, self.scorer, 1
        if classes is None and self.needs_classes:
            raise ValueError(
                f"{self.name} scores classifiers, but this is a regression. Use a regression "
                "scoring, such as 'r2' or 'neg_mean_squared_error'."
            )
        # Scores of many classes are averaged over them, but labels need a binary target.
        if (
            classes is not None
            and has_positive_class(parts)
            and (len(classes) == 2 or parts.methods == ("predict",) or self.bound_to is not None)
        ):
            symmetric = parts.metric in SYMMETRIC
            wanted = pos_label if self.bound_to is None else self.bound_to
            found = positive_index(classes, wanted, symmetric=symmetric, fix=fix)
            positive = 1 if symmetric else found
            if self.bound_to is None:
                scorer = bind(scorer, classes[positive].item())
        kernel = fast_kernel(parts, y, classes, positive) or replayed(self.name, scorer, classes)
        return Metric(self.name, kernel, parts.sign, parts.methods)


def replayed(name: str, scorer: Any, classes: Array | None) -> ReplayKernel:
    """A kernel that calls the scorer's own function, without our wrappers around it."""
    wrapped = scorer_parts(scorer)
    assert wrapped is not None
    parts, label = unbound(wrapped), bound_class(wrapped)
    options, labels, scored_class = wrapped.kwargs, classes, 1
    if classes is not None and len(classes) == 2 and label is not None:
        scored_class = positive_index(classes, label)
    if parts.metric is not wrapped.metric:
        options = parts.kwargs
        if "pos_label" in defaults_of(parts.metric):
            options = {**options, "pos_label": label}
        else:  # it takes the greater label as positive
            labels = np.arange(2) == scored_class
    return ReplayKernel(
        name, parts.metric, options, labels, scored_class, parts.methods, range_of(parts)
    )


def several_scorings(scoring: Any) -> list[Scoring]:
    """A name or scorer, or a list or dict of them."""
    if isinstance(scoring, Mapping):
        scorings = [Scoring.of(each, str(name)) for name, each in scoring.items()]
    elif isinstance(scoring, list | tuple | set):
        ordered = sorted(scoring, key=repr) if isinstance(scoring, set) else scoring
        scorings = [Scoring.of(each) for each in ordered]
    else:
        scorings = [Scoring.of(scoring)]
    names = [each.name for each in scorings]
    if not names or len(set(names)) < len(names):
        raise ValueError(
            f"scoring must hold one or more scorers with distinct names; got {names}. Name them "
            "in a dict."
        )
    return scorings

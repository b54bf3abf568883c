"""From a user's ``scoring`` to a metric that can score stored predictions."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np
from sklearn.metrics import d2_log_loss_score, log_loss, top_k_accuracy_score

from ..._sentences import Note, note
from ..._sklearn import ScorerParts, replace_metric, requests_of, scorer_parts
from ..._validation import Array, positive_index
from ..._warn import warn
from ._base import Kernel
from ._binding import (
    NAMED_CLASS,
    OWN_NAME,
    bind,
    bound_class,
    defaults_of,
    has_positive_class,
    unbound,
)
from ._catalogue import declaration_of
from ._declaration import Declaration, KernelRequest, Takes
from ._names import look_up
from ._probes import bounds_of_values, divides_by_zero, open_side
from ._replay import ReplayKernel, length_of
from ._traps import check_direction, in_order_of_grades, reads_order, traps_of, unmet_requests

# Unless they are told the classes, they refuse a test set that lacks one.
_READ_COLUMNS_BY_LABEL = (top_k_accuracy_score, log_loss, d2_log_loss_score)
#: Options that decide what a known metric measures, though its name does not show them.
_TELLING_OPTIONS = (
    "alpha",
    "beta",
    "k",
    "max_fpr",
    "power",
    "sensitivity",
    "specificity",
    "threshold",
    "top",
)


@dataclass(frozen=True, eq=False)
class Metric:
    """Two metrics may share a name, so each is equal only to itself."""

    name: str
    kernel: Kernel
    #: -1 where the scorer negates the kernel's value, so that greater is better.
    sign: int
    methods: tuple[str, ...]
    #: A scorer's traps.
    notes: tuple[Note, ...] = ()
    #: What its name does not say, such as "alpha=0.9".
    options: str = ""
    #: Its value is in the units of a cost matrix.
    is_cost: bool = False
    #: Its scorer asks to be given no sample_weight.
    declines_weights: bool = False
    #: If one extreme row sets it: -1 where more rows could only lower the score, 1 where raise it.
    open_side: int = 0
    #: It divides by the true value, and some are 0.
    meets_zeros: bool = False

    @property
    def scores_labels(self) -> bool:
        return self.methods == ("predict",)

    def check_can_rank(self) -> None:
        """For a question whose whole answer is an order."""
        for each in self.notes:
            if each.kind == "direction":
                raise ValueError(str(each))

    def method_among(self, stored: Collection[str], model: str) -> str:
        for method in self.methods:
            if method in stored:
                return method
        way_out = "a model with that method"
        if "predict_proba" in self.methods:
            way_out = "wrap the model in CalibratedClassifierCV, which gives probabilities"
        raise ValueError(
            f"{self.name} needs {' or '.join(self.methods)}, but the model {model!r} has only "
            f"{' and '.join(stored)}. Use another scoring, or {way_out}."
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
    #: A question may fit its scoring to many views, and should warn of each trap once.
    _warned: set[Note] = field(default_factory=set, compare=False, repr=False)

    @classmethod
    def of(cls, scoring: Any, name: str | None = None) -> "Scoring":
        if scoring is None:
            raise TypeError("There is no default metric. Pass scoring, such as 'accuracy' or 'r2'.")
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
            name = (
                scoring if isinstance(scoring, str) else getattr(scorer, OWN_NAME, _name_of(parts))
            )
        return cls(name, scorer, parts, bound_class(wrapped))

    @property
    def favours(self) -> Any:
        """The class that the user named for this scorer, even if its value is the same for both."""
        return getattr(self.scorer, NAMED_CLASS, None) if self.bound_to is None else self.bound_to

    @property
    def declared(self) -> Declaration | None:
        return declaration_of(self.parts.metric)

    @property
    def needs_classes(self) -> bool:
        if self.declared is not None and self.declared.takes is Takes.LABELS:
            return True
        return "predict" not in self.parts.methods or has_positive_class(self.parts)

    def check_direction(self) -> None:
        check_direction(self.name, self.parts)

    def _options(self) -> str:
        function = self.parts.metric
        options = defaults_of(function) | self.parts.kwargs
        words = [
            f"{key}={options[key]:g}"
            for key in _TELLING_OPTIONS
            if isinstance(options.get(key), Real)
        ]
        return ", ".join(words)

    def metric(
        self,
        y: Array,
        classes: Array | None,
        pos_label: Any,
        fix: str,
        is_weighted: bool = False,
        order: Array | None = None,
    ) -> Metric:
        """Fit the scoring to a target. ``pos_label`` binds a scorer that has none of its own."""
        parts, declared, scorer, positive = self.parts, self.declared, self.scorer, 1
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
            symmetric = declared is not None and declared.positive_class == "either"
            wanted = pos_label if self.bound_to is None else self.bound_to
            named = positive_index(classes, wanted, symmetric=symmetric, fix=fix)
            positive = 1 if symmetric else named
            if self.bound_to is None:
                scorer = bind(scorer, classes[positive].item())
        if order is not None and reads_order(parts):
            parts = replace(parts, kwargs=parts.kwargs | {"labels": order})
            scorer = replace_metric(scorer, parts.metric, parts.kwargs)
        kernel: Kernel | None = None
        cautions: list[Note] = []
        if declared is not None:
            known = np.zeros(0) if classes is None else classes
            task = KernelRequest(parts.kwargs, parts.methods, y, known, positive)
            kernel = declared.kernel_for(task)
        if kernel is None:
            kernel = replayed(self.name, scorer, classes, len(y))
            if declared is None and classes is None:
                kernel = replace(kernel, bounds=bounds_of_values(kernel, y))
            if classes is not None and classes.dtype.kind == "U" and not reads_order(parts):
                kernel, cautions = in_order_of_grades(kernel, order, len(y))
        cautions += traps_of(
            self.name,
            parts,
            kernel,
            y,
            classes,
            is_bound=self.bound_to is not None or has_positive_class(parts),
            pos_label=pos_label if self.favours is None else self.favours,
        )
        requests = requests_of(self.scorer)
        cautions += unmet_requests(self.name, requests, is_weighted)
        for caution in cautions:
            if caution not in self._warned:
                self._warned.add(caution)
                warn(str(caution))
        declines = is_weighted and requests.get("sample_weight") is False
        notes = cautions + [note("weights.declined", metric=self.name)] * declines
        is_of_values = classes is None
        return Metric(
            self.name,
            kernel,
            parts.sign,
            parts.methods,
            tuple(notes),
            options=self._options(),
            is_cost=declared is not None and declared.is_cost,
            declines_weights=declines,
            open_side=parts.sign * open_side(kernel, y) if is_of_values and kernel.is_own else 0,
            meets_zeros=is_of_values and divides_by_zero(kernel, y),
        )


def _name_of(parts: ScorerParts) -> str:
    name = getattr(parts.metric, "__name__", "score")
    return f"neg_{name}" if parts.sign < 0 else name


def replayed(name: str, scorer: Any, classes: Array | None, n_rows: int) -> ReplayKernel:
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
    declared = declaration_of(parts.metric)
    bounds = (-np.inf, np.inf) if declared is None else declared.bounds_for(options)
    if (
        parts.metric in _READ_COLUMNS_BY_LABEL
        and labels is not None
        and parts.methods != ("predict",)
    ):
        options = {"labels": labels, **options}
    options = {**getattr(parts.metric, "keywords", {}), **options}
    by_row = {key: each for key, each in options.items() if length_of(key, each) == n_rows}
    return ReplayKernel(
        name, parts.metric, options, by_row, labels, scored_class, parts.methods, bounds
    )


def name_of(scoring: Any) -> str:
    """Also of an item's score, which no scorer knows."""
    return scoring if isinstance(scoring, str) else Scoring.of(scoring).name


def named_scorings(scoring: Any) -> dict[str, Any]:
    """A name or scorer, or a list or dict of them."""
    if isinstance(scoring, Mapping):
        pairs = [(str(name), each) for name, each in scoring.items()]
    elif isinstance(scoring, list | tuple | set):
        ordered = sorted(scoring, key=repr) if isinstance(scoring, set) else scoring
        pairs = [(name_of(each), each) for each in ordered]
    else:
        pairs = [(name_of(scoring), scoring)]
    names = [name for name, _ in pairs]
    if not names or len(set(names)) < len(names):
        raise ValueError(
            f"scoring must hold one or more scorers with distinct names; got {names}. Name them "
            "in a dict."
        )
    return dict(pairs)


def several_scorings(scoring: Any) -> list[Scoring]:
    return [Scoring.of(each, name) for name, each in named_scorings(scoring).items()]

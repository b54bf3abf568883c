"""The facts that make up a metric."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Literal

import numpy as np

from ..._validation import Array
from ._base import Kernel


class Takes(Enum):
    """What a metric reads."""

    #: Whatever ``predict`` gives, in a regression too.
    VALUES = auto()
    LABELS = auto()
    #: Scores, of which only the order matters.
    RANKS = auto()
    PROBABILITIES = auto()

    @property
    def methods(self) -> tuple[str, ...]:
        """What a scorer of such a metric asks a model for."""
        if self is Takes.RANKS:
            return ("decision_function", "predict_proba")
        return ("predict_proba",) if self is Takes.PROBABILITIES else ("predict",)


@dataclass(frozen=True)
class KernelRequest:
    """What a kernel is built for."""

    #: The scorer's keyword arguments, without the positive class.
    options: dict[str, Any]
    methods: tuple[str, ...]
    #: The whole data set's class codes, or values.
    y: Array
    #: Empty in a regression.
    classes: Array
    positive: int

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    def has_only(self, *options: str) -> bool:
        return set(self.options) <= set(options)


#: It gives None for options that are new to it, and the function itself is then replayed.
Builder = Callable[[KernelRequest], Kernel | None]


@dataclass(frozen=True)
class Declaration:
    function: Callable[..., Any]
    takes: Takes
    bounds: tuple[float, float] = (-np.inf, np.inf)
    kernel: Builder | None = None
    greater_is_better: bool = True
    #: "argument": ``pos_label`` names it, if the function has that argument. "either": it names
    #: whose scores are given, and the value is the same for both. "greater": the function always
    #: takes the greater label. "none": the value does not depend on one.
    positive_class: Literal["argument", "either", "greater", "none"] = "argument"
    #: Its value is in the units of a cost matrix.
    is_cost: bool = False

    def kernel_for(self, task: KernelRequest) -> Kernel | None:
        """None unless the scorer hands the function what it is declared to take."""
        if self.takes is Takes.VALUES:
            suits = task.n_classes == 0
        elif self.takes is Takes.RANKS:
            suits = task.methods != ("predict",)
        else:
            suits = task.methods == self.takes.methods
        return self.kernel(task) if self.kernel is not None and suits else None

    def bounds_for(self, options: dict[str, Any]) -> tuple[float, float]:
        is_rescaled = options.get("adjusted") or not options.get("normalize", True)
        return (-np.inf, np.inf) if is_rescaled else self.bounds

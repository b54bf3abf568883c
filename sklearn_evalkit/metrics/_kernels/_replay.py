"""Any other metric: its own function, called on what its scorer would pass."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.exceptions import UndefinedMetricWarning

from ..._validation import Array
from .._score_functions import accepts
from ._base import Batch, Cells, Kernel, Measured
from ._probes import follows_one_class
from ._ranking import scores_of

#: The no-information value pairs every label with every prediction up to this many pairs.
_MOST_PAIRS = 250_000


@dataclass(frozen=True)
class ReplayKernel(Kernel):
    name: str
    function: Callable[..., Any]
    options: dict[str, Any]
    #: What the function calls each class; None in a regression.
    labels: Array | None
    #: Of two classes, the one whose scores the function is given.
    scored_class: int
    methods: tuple[str, ...]
    bounds: tuple[float, float] = (-np.inf, np.inf)
    #: On a test set of fewer rows, a failure of the function means that it has no value there.
    least_rows: int = 0
    is_slow = True

    @property
    def poolable(self) -> bool:  # type: ignore[override]
        return self.methods == ("predict",)

    @cached_property
    def follows_one_class(self) -> bool:  # type: ignore[override]
        if self.labels is None or self.methods != ("predict",):
            return False
        return follows_one_class(self, len(self.labels))

    @cached_property
    def _call(self) -> Callable[..., Any]:
        return partial(self.function, **self.options)

    @cached_property
    def _takes_weights(self) -> bool:
        return accepts(self.function, "sample_weight")

    def _arguments(self, batch: Batch) -> tuple[Array, Array]:
        """The function's ``y_true`` and ``y_pred``, for the whole batch."""
        if batch.weight is not None and not self._takes_weights:
            raise ValueError(
                f"{self.name} takes no sample_weight, so it cannot score weighted rows. Give the "
                "function that argument, use another scoring, or evaluate without sample_weight."
            )
        if self.labels is None:
            return batch.y, batch.response
        if batch.method == "predict":
            y_pred = self.labels.take(batch.response)
        elif len(self.labels) == 2:
            y_pred = scores_of(self.scored_class, batch.method, batch.response)
        else:
            y_pred = batch.response
        return self.labels.take(batch.y), y_pred

    def _score(self, y_true: Array, y_pred: Array, weight: Array | None) -> float:
        if weight is None:
            value = self._call(y_true, y_pred)
        elif np.count_nonzero(weight):
            value = self._call(y_true, y_pred, sample_weight=weight)
        else:
            return math.nan
        if isinstance(value, float):
            return value
        if np.ndim(value) or not hasattr(value, "__float__"):
            returned = "several numbers" if np.ndim(value) else f"a {type(value).__name__}"
            raise TypeError(
                f"{self.name} returns {returned}, but a score is one number. Average them, or "
                "make a scorer for each."
            )
        return float(value)

    def _score_test_set(self, y_true: Array, y_pred: Array, weight: Array | None) -> float:
        try:
            # Copies, since a metric may write to its input.
            return self._score(
                y_true.copy(), y_pred.copy(), None if weight is None else weight.copy()
            )
        except ZeroDivisionError:
            return math.nan
        except (ArithmeticError, IndexError, ValueError) as error:
            lacks_a_class = self.labels is not None and len(np.unique(y_true)) < len(self.labels)
            may_fail = isinstance(error, ValueError) or self.least_rows > 0
            if len(y_true) < self.least_rows or (lacks_a_class and may_fail):
                return math.nan
            raise

    def for_subgroups(self) -> "ReplayKernel":
        return self._forgiving

    @cached_property
    def _forgiving(self) -> "ReplayKernel":
        return replace(self, least_rows=10)

    def measure(self, batch: Batch) -> Measured:
        y_true, y_pred = self._arguments(batch)
        values, flagged = [], []
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            for rows in batch.slices:
                weight = None if batch.weight is None else batch.weight[rows]
                values.append(self._score_test_set(y_true[rows], y_pred[rows], weight))
                flagged.append(any(issubclass(w.category, UndefinedMetricWarning) for w in caught))
                caught.clear()
        undefined = np.array(flagged) | ~np.isfinite(values)
        no_sums = np.zeros((len(values), 0))
        return Measured(np.array(values), undefined, no_sums, np.zeros(len(batch.y)))

    def cells(self, batch: Batch) -> Cells:
        y_true, y_pred = map(np.ascontiguousarray, self._arguments(batch))  # or take copies them
        positions, test_sets = np.arange(len(y_true)), batch.slices

        def score_test_set(rows: slice, counts: Array) -> float:
            drawn = positions[rows].repeat(counts[rows].astype(np.intp))
            if not len(drawn):
                return math.nan
            weight = None if batch.weight is None else batch.weight.take(drawn)
            try:
                return self._score(y_true.take(drawn), y_pred.take(drawn, axis=0), weight)
            except (ArithmeticError, IndexError, ValueError):
                return math.nan  # a resample may lack the rows that the metric needs

        def score(totals: Array) -> Array:
            with warnings.catch_warnings(), config_context(skip_parameter_validation=True):
                warnings.simplefilter("ignore")
                values = [[score_test_set(rows, each) for rows in test_sets] for each in totals]
            return np.where(np.isfinite(values), values, np.nan)

        return Cells(positions, None, len(positions), score)

    def no_information(self, batch: Batch) -> float:
        return float(self.measure(paired_at_random(batch)).values[0])


def paired_at_random(batch: Batch) -> Batch:
    """One test set of every label with every prediction, or of many such pairs."""
    n = len(batch.y)
    n_shifts = min(n, math.ceil(_MOST_PAIRS / n))
    # Shifts of a shuffled order: all n of them make every pair once.
    order = np.random.default_rng(0).permutation(n)
    left = np.tile(order, n_shifts)
    right = np.concatenate([np.roll(order, shift + 1) for shift in range(n_shifts)])
    weight = None if batch.weight is None else batch.weight[left] * batch.weight[right]
    return Batch.single(batch.y[left], batch.method, batch.response[right], weight)

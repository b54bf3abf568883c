"""Any other metric: its own function, called on what its scorer would pass."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.exceptions import UndefinedMetricWarning

from ..._sklearn import count_rows, take_rows
from ..._validation import Array
from ..._warn import warnings_held_back
from .._score_functions import accepts
from ._base import Batch, Cells, Kernel, Measured
from ._catalogue import declaration_of
from ._declaration import Takes
from ._ranking import scores_of

NO_CLASS = "(no class)"
#: The no-information value pairs every label with every prediction up to this many pairs.
_MOST_PAIRS = 250_000
#: In a subgroup of fewer rows, a failure of the function means that it has no value there.
_FEW_ROWS = 10


def length_of(key: str, option: Any) -> int | None:
    """Of an option that could hold one value a row."""
    is_sequence = isinstance(option, list | tuple) or len(getattr(option, "shape", ())) > 0
    return int(count_rows(option)) if is_sequence and key != "labels" else None


@dataclass(frozen=True)
class ReplayKernel(Kernel):
    name: str
    function: Callable[..., Any]
    options: dict[str, Any]
    #: The options that have one value for each row of the data set.
    by_row: dict[str, Any]
    #: What the function calls each class; None in a regression.
    labels: Array | None
    #: Of two classes, the one whose scores the function is given.
    scored_class: int
    methods: tuple[str, ...]
    bounds: tuple[float, float] = (-np.inf, np.inf)
    in_subgroup: bool = False
    #: What the function calls an answer of no class, if there are any.
    stray: Any = None
    #: The order in which it is given the classes' columns, if they are grades.
    columns: Array | None = None
    is_own = True

    @property
    def averages_classes(self) -> bool:  # type: ignore[override]
        return str(self.options.get("average")) in ("macro", "weighted")

    @property
    def row_arguments(self) -> list[Array]:
        return [np.asarray(each) for each in self.by_row.values()]

    def with_strays(self) -> "ReplayKernel | None":
        """A metric that weighs errors by their size has none for such an answer."""
        assert self.labels is not None
        declared = declaration_of(self.function)
        is_graded = self.options.get("weights") or self.columns is not None
        if is_graded or (declared and declared.takes is Takes.VALUES):
            return None
        if self.labels.dtype.kind == "U":
            return replace(self, stray=NO_CLASS)
        return replace(self, stray=int(self.labels.max()) + 1 if declared else np.nan)

    def for_subgroups(self) -> "ReplayKernel":
        return replace(self, in_subgroup=True)

    @property
    def poolable(self) -> bool:  # type: ignore[override]
        return self.methods == ("predict",)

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
            labels = self.labels if self.stray is None else np.append(self.labels, self.stray)
            y_pred = labels.take(batch.response)
        elif len(self.labels) == 2:
            y_pred = scores_of(self.scored_class, batch.method, batch.response)
        else:
            y_pred = batch.response if self.columns is None else batch.response[:, self.columns]
        return self.labels.take(batch.y), y_pred

    def _score(self, batch: Batch, y_true: Array, y_pred: Array, chosen: Array) -> float:
        """On the ``chosen`` predictions. The function gets copies, and may write to them."""
        options, y_true = dict(self.options), y_true.take(chosen)
        if batch.rows is not None:
            rows = batch.rows.take(chosen)
            options |= {key: take_rows(each, rows) for key, each in self.by_row.items()}
        if batch.weight is not None:
            options["sample_weight"] = batch.weight.take(chosen)
            if not options["sample_weight"].any():
                return math.nan
        y_pred = y_pred.take(chosen, axis=0)
        if self.averages_classes and accepts(self.function, "labels"):
            if self.in_subgroup:
                options = {"labels": np.unique(y_true), **options}
            elif self.stray is not None:
                options = {"labels": np.union1d(y_true, y_pred[y_pred != self.stray]), **options}
        value = self.function(y_true, y_pred, **options)
        if isinstance(value, float):
            return value
        if np.ndim(value) or not hasattr(value, "__float__"):
            returned = "several numbers" if np.ndim(value) else f"a {type(value).__name__}"
            raise TypeError(
                f"{self.name} returns {returned}, but a score is one number. Average them, or "
                "make a scorer for each."
            )
        return float(value)

    def _score_test_set(self, batch: Batch, y_true: Array, y_pred: Array, rows: slice) -> float:
        try:
            return self._score(batch, y_true, y_pred, np.arange(rows.start, rows.stop))
        except ZeroDivisionError:
            return math.nan
        except (ArithmeticError, IndexError, ValueError) as error:
            true = y_true[rows]
            lacks_a_class = self.labels is not None and len(np.unique(true)) < len(self.labels)
            if lacks_a_class and isinstance(error, ValueError):
                return math.nan
            if self.in_subgroup and (lacks_a_class or len(true) < _FEW_ROWS):
                return math.nan
            if self.stray is not None:
                error.add_note(
                    f"{self.name} was given {self.stray!r} for each answer outside the classes. "
                    "Allow for that, or use a scorer's name, such as 'f1'."
                )
            raise

    def measure(self, batch: Batch) -> Measured:
        y_true, y_pred = self._arguments(batch)
        values, flagged = [], []
        with warnings_held_back() as caught:
            for rows in batch.slices:
                values.append(self._score_test_set(batch, y_true, y_pred, rows))
                flagged.append(any(issubclass(each, UndefinedMetricWarning) for each in caught))
                caught.clear()
        undefined = np.array(flagged) | ~np.isfinite(values)
        return Measured.of_values(np.array(values))._replace(undefined=undefined)

    def cells(self, batch: Batch) -> Cells:
        y_true, y_pred = map(np.ascontiguousarray, self._arguments(batch))  # or take copies them
        positions, test_sets = np.arange(len(y_true)), batch.slices

        def score_test_set(rows: slice, counts: Array) -> float:
            drawn = positions[rows].repeat(counts[rows].astype(np.intp))
            try:
                return self._score(batch, y_true, y_pred, drawn) if len(drawn) else math.nan
            except (ArithmeticError, IndexError, ValueError):
                return math.nan  # a resample may lack the rows that the metric needs

        def score(totals: Array) -> Array:
            with warnings_held_back(), config_context(skip_parameter_validation=True):
                values = [[score_test_set(rows, each) for rows in test_sets] for each in totals]
            return np.where(np.isfinite(values), values, np.nan)

        return Cells(positions, None, len(positions), score)

    def check_follows_rows(self, test_sizes: Array) -> None:
        for key, option in self.options.items():
            length = length_of(key, option) or 0
            if key not in self.by_row and length >= _FEW_ROWS and (test_sizes == length).all():
                raise ValueError(
                    f"{self.name} has {length} values in {key}, one for each row of a test set, so "
                    "they cannot follow their rows. Pass one value for each row of y."
                )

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
    paired = Batch.single(batch.y[left], batch.method, batch.response[right], weight)
    return replace(paired, rows=None if batch.rows is None else batch.rows[left])

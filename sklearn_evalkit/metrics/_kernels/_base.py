"""What every kernel takes and gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..._validation import Array

FEW_CELLS = 9
_SURE = 0.999


def count_cells(index: Array, weight: Array | None, size: int) -> Array:
    """``np.bincount``. For a few cells, a vectorised pass for each is several times as quick."""
    if weight is None and size <= FEW_CELLS:
        return np.array([np.count_nonzero(index == cell) for cell in range(size)])
    return np.bincount(index, weight, size)


@dataclass(frozen=True)
class Batch:
    """One model's predictions on some test sets, end to end. No test set is empty."""

    y: Array  # class codes, or values
    method: str
    response: Array
    weight: Array | None
    sizes: Array
    #: Each prediction's position in the data set, for a metric with one cost a row.
    rows: Array | None = None

    @classmethod
    def single(cls, y: Array, method: str, response: Array, weight: Array | None) -> "Batch":
        return cls(y, method, response, weight, np.array([len(y)]))

    @cached_property
    def starts(self) -> Array:
        starts: Array = self.sizes.cumsum() - self.sizes
        return starts

    @cached_property
    def split(self) -> Array:
        """Each prediction's test set."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @property
    def slices(self) -> list[slice]:
        return list(map(slice, self.starts.tolist(), (self.starts + self.sizes).tolist()))

    @property
    def weight_or_ones(self) -> Array:
        return np.ones(len(self.y)) if self.weight is None else self.weight

    def total(self, values: Array) -> Array:
        """The weighted sum of ``values`` in each test set."""
        return np.add.reduceat(values if self.weight is None else values * self.weight, self.starts)

    def resampled_total(self, totals: Array, values: Array | None = None) -> Array:
        """Like ``total``, under each row of ``totals`` in place of the weights."""
        if values is None:
            return np.add.reduceat(totals, self.starts, axis=1)
        if len(self.sizes) == 1:
            return np.asarray(totals @ values)[:, None]
        return np.add.reduceat(totals * values, self.starts, axis=1)

    @property
    def total_weight(self) -> Array:
        if self.weight is None:
            return self.sizes.astype(np.float64)
        return np.add.reduceat(self.weight, self.starts)


class Measured(NamedTuple):
    """A kernel's findings on a batch, before the scorer's sign."""

    values: Array  # one a test set
    undefined: Array  # where the value is NaN or a convention
    sums: Array  # one row a test set; adding rows pools the test sets
    terms: Array  # one a prediction, for Kernel.influence

    @classmethod
    def of_values(cls, values: Array, sums: Array | None = None) -> "Measured":
        """For a kernel with no influence. A curve is undefined if all its points are."""
        undefined = np.asarray(np.isnan(values).reshape(len(values), -1).all(axis=1))
        return cls(values, undefined, np.zeros(len(values)) if sums is None else sums, np.empty(0))


@dataclass(frozen=True)
class Cells:
    """A batch reduced to what is needed to score it again under other weights.

    Prediction ``i`` adds ``weight[i]`` to cell ``index[i]`` each time it is drawn. ``score``
    maps cell totals of shape (resamples, size) to values of shape (resamples, test sets), which
    are NaN where the metric is undefined or a test set has no rows left.
    """

    index: Array
    weight: Array | None
    size: int
    score: Callable[[Array], Array]


class Kernel(ABC):
    """A metric, computed for many test sets or resamples at once."""

    bounds: tuple[float, float] = (0.0, 1.0)
    #: The shape of its value: that of a number, or of a curve.
    shape: tuple[int, ...] = ()
    #: It is a fit that one test set is too small for, so all splits are always pooled.
    needs_all_rows = False
    #: The metric is a function of a mean of per-row losses.
    per_row = False
    #: Predictions of different fits may be scored as one test set. A ranking may not.
    poolable = True
    #: It counts decisions, which are right or wrong, although it reads real-valued scores.
    decides = False
    #: It is a mean over the classes, so it changes when one is missing.
    averages_classes = False
    #: The metric is a mean over rows or pairs, so the size of a test set does not bias it.
    is_mean = False
    #: The metric picks its thresholds on the rows that it scores.
    is_optimistic = False
    #: It decides at a cut-off that depends on the other rows, such as the top tenth's.
    finds_a_cut_off = False
    #: A probability of 0 for the true class would make it infinite, but for a clip.
    is_log_loss = False
    #: A row that is surely wrong moves it by a bounded amount.
    has_worst_rows = True
    #: Its thresholds were chosen on other tested rows, so each row also acts on the others.
    is_cross_fitted = False
    #: It is the user's function, which may be a total, and fail on few rows.
    is_own = False
    #: It is the mean of grades that are all 0 or 1.
    is_pass_or_fail = False
    #: The test that compares two models on one plain test set: "mcnemar" or "delong".
    classic_test: str | None = None

    @abstractmethod
    def measure(self, batch: Batch) -> Measured:
        """Score each test set."""

    def measure_without_terms(self, batch: Batch) -> Measured:
        """The same, but it may leave out what only an influence needs."""
        return self.measure(batch)

    @abstractmethod
    def cells(self, batch: Batch) -> Cells:
        """Prepare for resampling."""

    @abstractmethod
    def no_information(self, batch: Batch) -> float:
        """The value if labels and predictions of this one test set were paired at random."""

    @property
    def row_arguments(self) -> list[Array]:
        """What it reads of each row of the data set beside the target, such as its own cost."""
        return []

    @property
    def reads_one_class(self) -> bool:
        """Whether it is a rate within one class, as recall is, and so needs no rows of another."""
        return False

    def labels_in(self, batch: Batch) -> Array:
        """The classes that the responses come to. Bare scores flag as many rows as are positive."""
        said = batch.response
        if said.ndim > 1:
            return np.asarray(said.argmax(axis=1))
        if batch.method == "predict":
            return said
        last_negative = max(int(np.count_nonzero(batch.y == 0)) - 1, 0)
        return np.asarray(said > np.partition(said, last_negative)[last_negative])

    def surest(self, classes: Array, batch: Batch) -> Array:
        """For each of the classes, the response of a model that is sure of it."""
        response = batch.response
        if batch.method == "predict":
            return classes
        if response.ndim == 1:
            return np.array([response.min() - 1, response.max() + 1])
        ends = response.max() + 1, response.min() - 1
        if batch.method == "predict_proba":
            # A ranking needs the very top. A log loss would be all but infinite there.
            sure = _SURE if self.poolable else max((1 + float(response.max())) / 2, _SURE)
            ends = sure, (1 - sure) / (response.shape[1] - 1)
        return np.asarray(np.where(classes[:, None] == np.arange(response.shape[1]), *ends))

    def check_follows_rows(self, test_sizes: Array) -> None:  # noqa: B027
        """Refuse an argument that holds one value for each row of a test set, not of the data."""

    def with_strays(self) -> "Kernel | None":
        """The same for labels among which the code after the last class's is always wrong."""
        return None

    def for_subgroups(self) -> "Kernel":
        """The same for rows that may lack a class, which must then not count against a model."""
        return self


class SmoothKernel(Kernel):
    """A kernel whose metric has a derivative in each prediction's weight."""

    @abstractmethod
    def influence(self, terms: Array, y: Array, sums: Array) -> Array:
        """That derivative at the pooled ``sums``, per unit share of the total weight."""

    def bias(self, batch: Batch, sums: Array, units: Array | None) -> Array | float:
        """How far each test set's value lies above that of plentiful rows, on average."""
        return 0.0

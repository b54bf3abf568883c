"""What every kernel takes and gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..._validation import Array

FEW_CELLS = 9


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
    #: Recall, F and the like follow one class's errors, which move with a fit's threshold.
    follows_one_class = False
    #: The metric is a mean over rows or pairs, so the size of a test set does not bias it.
    is_mean = False
    #: The metric picks its thresholds on the rows that it scores.
    is_optimistic = False
    #: Each resample is a call of the user's function, so few can be afforded.
    is_slow = False
    #: On one test set, a normal interval of its logit, from the influence, spares a bootstrap.
    has_logit_interval = False
    #: The test that compares two models on one plain test set: "mcnemar" or "delong".
    classic_test: str | None = None

    @property
    def closed_form(self) -> str | None:
        """The name of ``count_interval``'s method, if it is a whole interval by itself."""
        return None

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

    def count_interval(
        self, value: float, sums: Array, squares: Array, scale: float, z: float
    ) -> tuple[float, float] | None:
        """What the counts of one test set imply: its interval, or else the least to allow.

        A variance or a bootstrap sees no doubt in a class without errors, however few its rows.
        ``squares`` are the sums under squared weights: with them a sample's size is Kish's
        ``sum(w) ** 2 / sum(w ** 2)``, never its weight. That size is multiplied by ``scale``.
        """
        return None

    def for_subgroups(self) -> "Kernel":
        """The same, but giving NaN where a test set has too few rows for a user's function."""
        return self

    def bias(self, sums: Array, n_rows: int) -> Array | float:
        """How far above its true value the estimate is known to lie, on average."""
        return 0.0


class SmoothKernel(Kernel):
    """A kernel whose metric has a derivative in each prediction's weight."""

    @abstractmethod
    def influence(self, terms: Array, y: Array, sums: Array) -> Array:
        """That derivative at the pooled ``sums``, per unit share of the total weight."""

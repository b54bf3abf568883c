"""Kernels whose value is a vector: a curve on a grid, or several statistics of one fit."""

from abc import abstractmethod

import numpy as np

from ..._validation import Array
from ._base import Batch, Cells, Kernel, Measured


class CurveKernel(Kernel):
    """It sorts each prediction into a class and a bin, and the curve follows from their totals.

    Totals have the shape (..., 2, bins), with the positives first.
    """

    #: The grid.
    x: Array
    decides = True

    @property
    def shape(self) -> tuple[int]:  # type: ignore[override]
        return (len(self.x),)

    @property
    def n_bins(self) -> int:
        """The bins of each class."""
        return len(self.x) + 1

    @abstractmethod
    def classify(self, batch: Batch) -> tuple[Array, Array]:
        """Whether each prediction is of a positive, and its bin."""

    @abstractmethod
    def value(self, totals: Array) -> Array:
        """The curve, along the last axis."""

    def _index(self, batch: Batch) -> tuple[Array, tuple[int, int, int]]:
        is_positive, bins = self.classify(batch)
        narrow = np.min_scalar_type(2 * self.n_bins)  # which is several times as quick
        index = (~is_positive * narrow.type(self.n_bins) + bins.astype(narrow)).astype(np.intp)
        if len(batch.sizes) > 1:
            index += 2 * self.n_bins * batch.split
        return index, (len(batch.sizes), 2, self.n_bins)

    def totals(self, batch: Batch) -> Array:
        index, shape = self._index(batch)
        return np.bincount(index, batch.weight, np.prod(shape)).reshape(shape).astype(np.float64)

    def measure(self, batch: Batch) -> Measured:
        return Measured.of_values(self.value(self.totals(batch)))

    def cells(self, batch: Batch) -> Cells:
        index, shape = self._index(batch)

        def score(totals: Array) -> Array:
            return self.value(totals.reshape(-1, *shape))

        return Cells(index, batch.weight, int(np.prod(shape)), score)

    def no_information(self, batch: Batch) -> float:
        raise TypeError("A curve has no single value by chance.")

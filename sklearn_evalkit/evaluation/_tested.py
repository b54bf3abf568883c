"""Which rows some splits tested, and how often."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._validation import Array
from ..metrics import evenly_spaced
from ._record import Record


@dataclass(frozen=True, eq=False)
class Tested:
    """Rows without weight do not count."""

    record: Record
    splits: Array

    @classmethod
    def of_all(cls, record: Record) -> "Tested":
        return cls(record, np.ones(len(record.splits), dtype=bool))

    @property
    def clusters(self) -> Array | None:
        """Each row's cluster: its group or its period. None if it is its own."""
        return self.record.target.clusters

    @cached_property
    def times(self) -> Array:
        """How often each row was tested."""
        splits, weight = self.record.splits, self.record.target.weight
        times = splits.times_tested.copy()
        for split in np.flatnonzero(~self.splits).tolist():
            np.subtract.at(times, splits.test[split], 1)
        if weight is not None:
            times[weight == 0] = 0
        return times

    @cached_property
    def mass(self) -> Array:
        """Each row's weight, over all its predictions."""
        weight = self.record.target.weight
        return self.times * (1.0 if weight is None else weight)

    @cached_property
    def weight(self) -> float:
        return float(self.mass.sum())

    @cached_property
    def n_predictions(self) -> int:
        return int(self.times.sum())

    @cached_property
    def n_rows(self) -> int:
        return int(np.count_nonzero(self.times))

    @cached_property
    def has_cluster(self) -> Array:
        return self.by_cluster(self.times) > 0

    @cached_property
    def n_clusters(self) -> int:
        return int(np.count_nonzero(self.has_cluster))

    @property
    def cluster_in_fit(self) -> Array:
        """A number for each stored prediction, which the rows of a cluster in one split share."""
        test = self.record.splits.test
        if self.clusters is None:
            return np.arange(len(test.values))
        split = np.repeat(np.arange(len(test.sizes)), test.sizes)
        cells = split * len(self.has_cluster) + self.clusters[test.values]
        return np.unique(cells, return_inverse=True)[1]

    def by_cluster(self, of_rows: Array) -> Array:
        return of_rows if self.clusters is None else np.bincount(self.clusters, of_rows)

    def by_row(self, of_predictions: Array) -> Array:
        splits = self.record.splits
        if splits.is_fitted and len(splits) == 1:  # one prediction a row, in their order
            return of_predictions
        totals = np.zeros(splits.n_rows)
        np.add.at(totals, splits.test.values, of_predictions)
        return totals

    def by_split(self, of_predictions: Array) -> Array:
        test, totals = self.record.splits.test, np.zeros(len(self.splits))
        totals[test.sizes > 0] = np.add.reduceat(
            of_predictions, (test.sizes.cumsum() - test.sizes)[test.sizes > 0]
        )
        return np.asarray(totals[self.splits])

    def thinned(self, most_splits: int) -> "Tested":
        scored = np.flatnonzero(self.splits)
        if len(scored) <= most_splits:
            return self
        chosen = np.zeros_like(self.splits)
        chosen[scored[evenly_spaced(len(scored), most_splits)]] = True
        return Tested(self.record, chosen)

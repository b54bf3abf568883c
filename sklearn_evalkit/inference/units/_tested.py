"""Which rows some splits tested, and how often."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..._validation import Array
from ...evaluation import Record
from ...metrics import evenly_spaced


@dataclass(frozen=True, eq=False)
class Tested:
    """Rows without weight do not count."""

    record: Record
    splits: Array

    @classmethod
    def of_all(cls, record: Record) -> "Tested":
        return cls(record, np.ones(len(record.splits), dtype=bool))

    @property
    def units(self) -> Array | None:
        """Each row's independent unit; None if it is its own."""
        return self.record.target.units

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
    def has_unit(self) -> Array:
        return self.by_unit(self.times) > 0

    @cached_property
    def n_units(self) -> int:
        return int(np.count_nonzero(self.has_unit))

    def by_unit(self, of_rows: Array) -> Array:
        return of_rows if self.units is None else np.bincount(self.units, of_rows)

    def by_row(self, of_predictions: Array) -> Array:
        totals = np.zeros(self.record.splits.n_rows)
        np.add.at(totals, self.record.splits.test.values, of_predictions)
        return totals

    def thinned(self, most_splits: int) -> "Tested":
        scored = np.flatnonzero(self.splits)
        if len(scored) <= most_splits:
            return self
        chosen = np.zeros_like(self.splits)
        chosen[scored[evenly_spaced(len(scored), most_splits)]] = True
        return Tested(self.record, chosen)

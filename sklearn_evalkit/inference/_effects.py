"""How the rows move a score, and the variances that follow."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .._validation import Array
from ..evaluation import Record
from ._spread import Spread


@dataclass(frozen=True, eq=False)
class Tested:
    """What some splits of a record tested. Rows without weight do not count."""

    record: Record
    splits: Array
    #: Each row's independent unit, such as its group; None if it is its own.
    units: Array | None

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
    def n_predictions(self) -> int:
        return int(self.times.sum())

    @cached_property
    def n_rows(self) -> int:
        return int(np.count_nonzero(self.times))

    @cached_property
    def n_units(self) -> int:
        if self.units is None:
            return self.n_rows
        return int(np.count_nonzero(np.bincount(self.units, self.times)))

    @cached_property
    def effective_rows(self) -> int:
        """Kish's number of equal rows, as the weights and the repeated tests count them."""
        weight = self.record.target.weight
        if weight is None:
            return self.n_rows
        totals = self.times * weight
        return max(round(totals.sum() ** 2 / (totals @ totals)), 1)

    @cached_property
    def n_retests(self) -> int:
        """The ordered pairs of predictions of one row."""
        return int(self.times @ self.times) - self.n_predictions

    @cached_property
    def weight(self) -> float:
        weight = self.record.target.weight
        return self.n_predictions if weight is None else float(self.times @ weight)


class Variances(NamedTuple):
    """What the choice of rows adds to a score, with the fits held fixed."""

    #: V: if each row had been tested once, on one model.
    once: Spread
    #: Vb: the share of V that stays with a row from fit to fit. Its df allow for heavy tails.
    lasting: Spread
    #: U: of the mean over the splits as they are.
    of_mean: Spread


def lasting_variance(tested: Tested, per_row: Any, of_mean: Any) -> Any:
    """The covariance of two predictions of a row: what U holds beyond their own variances."""
    if not tested.n_retests:
        return per_row
    return (of_mean * tested.n_predictions**2 - per_row * tested.n_predictions) / tested.n_retests


@dataclass(frozen=True, eq=False)
class Influence:
    """Each prediction's weighted influence on a score."""

    tested: Tested
    values: Array

    def __sub__(self, other: "Influence") -> "Influence":
        return Influence(self.tested, self.values - other.values)

    @cached_property
    def by_row(self) -> Array:
        """Each row's term in the error of the mean over the splits."""
        totals = np.zeros(self.tested.record.splits.n_rows)
        np.add.at(totals, self.tested.record.splits.test.values, self.values)
        totals /= self.tested.weight
        return totals

    @cached_property
    def by_unit(self) -> Array:
        units = self.tested.units
        return self.by_row if units is None else np.bincount(units, self.by_row)

    def variance_of_gap(self, other: "Influence") -> Spread:
        """U for a difference, where the two need not have the same splits."""
        gaps, n_units = self.by_unit - other.by_unit, self.tested.n_units
        return Spread(gaps @ gaps * n_units / (n_units - 1), n_units - 1)

    def variances(self) -> Variances:
        tested, n_units = self.tested, self.tested.n_units
        unbiased = n_units / (n_units - 1)
        per_row = self._sum_of_squares() * tested.n_predictions / tested.weight**2 * unbiased
        of_mean = float(self.by_unit @ self.by_unit) * unbiased
        lasting = lasting_variance(tested, per_row, of_mean)
        return Variances(
            Spread(per_row / tested.n_rows, n_units - 1),
            Spread(lasting / tested.n_rows, self._df_of_tails()),
            Spread(of_mean, n_units - 1),
        )

    def _sum_of_squares(self) -> float:
        test, units = self.tested.record.splits.test, self.tested.units
        if units is None:
            return float(np.einsum("i,i", self.values, self.values))
        squares = 0.0
        for split in np.flatnonzero(self.tested.splits).tolist():
            # The rows of a unit err together.
            totals = np.bincount(units[test[split]], self.values[test.span(split)])
            squares += float(totals @ totals)
        return squares

    def _df_of_tails(self) -> float:
        """A variance that rests on a few large terms is known as poorly as one of few rows."""
        tested, n_units = self.tested, self.tested.n_units
        times = tested.times
        if tested.units is not None:
            times = np.bincount(tested.units, times) / np.maximum(np.bincount(tested.units), 1)
        squares = np.square(self.by_unit[times > 0] / times[times > 0])
        if not squares.any():
            return n_units - 1
        scatter = float((squares / squares.mean()).var())
        df = 2 * n_units / scatter if scatter else n_units
        return min(max(df, 3), n_units - 1)

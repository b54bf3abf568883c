"""The row positions of every split, stored end to end."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

import numpy as np

from .._validation import Array, read_only
from ..model_selection import rows_outside

MOST_SPLITS = 1_000_000
# Leave-one-out would store n² training rows. Sets this much larger than their test set are
# rebuilt on demand, if they are simply all the other rows in order.
_IMPLY_FROM_RATIO = 20


@dataclass(frozen=True, eq=False)
class Ragged:
    """Vectors of any length, end to end."""

    values: Array
    sizes: Array

    @classmethod
    def of(cls, vectors: list[Array]) -> "Ragged":
        return cls(read_only(np.concatenate(vectors)), np.array([*map(len, vectors)]))

    @cached_property
    def offsets(self) -> list[int]:
        return [0, *self.sizes.cumsum().tolist()]

    def span(self, start: int, stop: int | None = None) -> slice:
        """Where the vectors from ``start`` to before ``stop`` lie; by default just one."""
        return slice(self.offsets[start], self.offsets[start + 1 if stop is None else stop])

    def places(self, chosen: Array) -> slice | Array:
        """Where the ``chosen`` vectors lie."""
        n_chosen = int(chosen.sum())
        if chosen[:n_chosen].all():
            return self.span(0, n_chosen)
        return np.flatnonzero(chosen.repeat(self.sizes))

    def __getitem__(self, position: int) -> Array:
        return self.values[self.span(position)]


@dataclass(frozen=True, eq=False, repr=False)
class Splits(Sequence[tuple[Array, Array]]):
    """A sequence of (train, test) row positions, usable as ``cv``."""

    n_rows: int
    #: An empty entry stands for all the rows outside the test set.
    train: Ragged
    test: Ragged

    @classmethod
    def collect(cls, pairs: Iterable[Any], n_rows: int, name: str) -> "Splits":
        trains: list[Array] = []
        tests: list[Array] = []
        if not isinstance(pairs, Iterable) or isinstance(pairs, str):
            raise TypeError(
                f"{name} must be a list of (train, test) row positions, such as "
                f"list(cv.split(X, y)); got {pairs!r}. For fitted models on one test set, use "
                "Evaluation.from_test_set."
            )
        for train, test in map(as_pair, pairs):
            if len(tests) == MOST_SPLITS:
                raise ValueError(f"{name} has more than {MOST_SPLITS:,} splits. Use fewer.")
            train, test = _positions(train, n_rows, name), _positions(test, n_rows, name)
            if not len(train):
                raise ValueError(
                    f"Split {len(tests)} of {name} has no training rows; remove it. For fitted "
                    "models, use cv='prefit' or Evaluation.from_test_set."
                )
            trains.append(train[:0].copy() if is_implied(train, test, n_rows) else train)
            tests.append(test)
        if not any(map(len, tests)):
            raise ValueError(
                f"{name} gave no split with test rows. A generator can be used only once: pass "
                "the splitter, or a list."
            )
        return cls(n_rows, Ragged.of(trains), Ragged.of(tests))

    @classmethod
    def fitted(cls, n_rows: int, n_runs: int) -> "Splits":
        """A split for each training run, which tests every row and trains on none."""
        rows: Array = np.arange(n_rows, dtype=_position_type(n_rows))
        return cls(n_rows, Ragged.of([rows[:0]] * n_runs), Ragged.of([rows] * n_runs))

    @property
    def is_fitted(self) -> bool:
        return not self.train_sizes.any()

    def __len__(self) -> int:
        return len(self.test.sizes)

    @overload
    def __getitem__(self, index: int) -> tuple[Array, Array]: ...
    @overload
    def __getitem__(self, index: slice) -> list[tuple[Array, Array]]: ...
    def __getitem__(self, index: int | slice) -> Any:
        position = range(len(self))[index]
        if isinstance(position, range):
            return [self[each] for each in position]
        train, test = self.train[position], self.test[position].astype(np.intp)
        return (train.astype(np.intp) if len(train) else rows_outside(test, self.n_rows)), test

    def __repr__(self) -> str:
        return f"<{len(self)} splits of {self.n_rows} rows>"

    @cached_property
    def train_sizes(self) -> Array:
        return np.where(self.train.sizes, self.train.sizes, self.n_rows - self.test.sizes)

    def rows(self, on: str) -> Ragged:
        """The rows that were predicted: each split's test or training rows, or all once."""
        if on == "test":
            return self.test
        if on == "full":
            return Ragged.of([np.arange(self.n_rows)])
        return self.train if self.train.sizes.all() else Ragged.of([train for train, _ in self])

    @cached_property
    def times_tested(self) -> Array:
        times = np.zeros(self.n_rows, dtype=np.intp)
        np.add.at(times, self.test.values, 1)  # bincount would copy the positions to int64
        return times


def as_pair(split: Any) -> tuple[Any, Any]:
    try:
        train, test = split
    except (TypeError, ValueError) as error:
        raise ValueError(
            "Each split must be a (train, test) pair of row positions. For a single split, pass "
            "[(train, test)]; for a fold number a row, PredefinedSplit(folds).split()."
        ) from error
    return train, test


def is_implied(train: Array, test: Array, n_rows: int) -> bool:
    return (
        len(train) >= _IMPLY_FROM_RATIO * len(test)
        and len(train) + len(test) == n_rows
        and np.array_equal(train, rows_outside(test, n_rows))
    )


def _positions(rows: Any, n_rows: int, name: str) -> Array:
    array = np.asarray(rows)
    if array.dtype.kind == "b" and array.shape == (n_rows,):
        array = np.flatnonzero(array)
    if array.ndim != 1 or (
        array.size and (array.dtype.kind not in "iu" or array.min() < 0 or array.max() >= n_rows)
    ):
        raise ValueError(
            f"Each split of {name} must be a (train, test) pair of row positions from 0 to "
            f"{n_rows - 1}. Convert index labels to positions."
        )
    return array.astype(_position_type(n_rows))


def _position_type(n_rows: int) -> type:
    return np.int32 if n_rows < 2**31 else np.int64

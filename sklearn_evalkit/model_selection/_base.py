"""What the splitters share."""

import copy
import math
from abc import abstractmethod
from collections.abc import Iterator
from numbers import Integral
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import check_consistent_length

from .._sklearn import count_rows
from .._validation import Array, Seed, check_fraction, check_labels, encode, make_rng
from .._warn import warn

SplitIterator: TypeAlias = Iterator[tuple[Array, Array]]

_SHUFFLE_BY_SORTING_FROM = 100_000


class RandomSplitter(BaseCrossValidator):  # type: ignore[misc]
    """Overrides ``split``: the inherited one works from masks, which lose order and repeats."""

    random_state: Seed
    _uses_groups = False

    def split(
        self, X: Any, y: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> SplitIterator:
        """Generate the splits, one at a time.

        Parameters
        ----------
        X : array-like of shape (n_samples, ...)
            Only its length is used.
        y : array-like of shape (n_samples,), optional
            The target; needed to stratify.
        groups : array-like of shape (n_samples,), optional
            Each row's group; used by :class:`GroupBootstrap` only.

        Yields
        ------
        train, test : ndarray
            Row positions. The training rows are in random order, so that a prefix of them, as
            ``learning_curve`` takes, is a random sample.
        """
        if groups is not None and not self._uses_groups:
            warn(f"The groups parameter is ignored by {type(self).__name__}")
        check_consistent_length(X, y, groups)
        self.get_n_splits()  # checks the counts
        return self._draw(count_rows(X), y, groups, make_rng(self.random_state))

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Return the number of splits. The arguments are not used."""
        return self._count()

    @abstractmethod
    def _count(self) -> int:
        """The number of splits, once checked."""

    @abstractmethod
    def _draw(self, n_rows: int, y: Any, groups: Any, rng: np.random.Generator) -> SplitIterator:
        """Yield the splits."""

    def __sklearn_clone__(self) -> Self:
        return copy.deepcopy(self)


def count_test_rows(test_size: float, n_rows: int) -> int:
    if isinstance(test_size, Integral):
        n_test = int(test_size)
    else:
        check_fraction(test_size, "test_size")
        # In floats 0.07 * 100 is a hair above 7; str() reads a float32 as it was typed.
        n_test = math.ceil(float(str(test_size)) * n_rows * (1 - 1e-12))
    if not 0 < n_test < n_rows:
        raise ValueError(
            f"test_size={test_size!r} of {n_rows} rows leaves one side of the split empty. "
            f"Pass a fraction, or a count from 1 to {n_rows - 1}."
        )
    return n_test


def rows_of_each_class(y: ArrayLike | None, otherwise: str) -> list[Array]:
    """Classes come in order of appearance, so that relabelling does not change the splits."""
    if y is None:
        raise ValueError("y is needed to stratify. Call split(X, y).")
    classes, codes = encode(check_labels(y, "y", if_continuous=otherwise))
    sizes = np.bincount(codes)
    if sizes.min() < 2:
        may_be_amounts = classes.dtype.kind in "iuf" and np.median(sizes) < 2
        raise ValueError(
            f"The class {classes[sizes.argmin()].item()!r} has only one row in y, so it cannot "
            f"be both trained and tested on. Merge it with another or remove it."
            + f" {otherwise}"
            * bool(may_be_amounts)
        )
    # A stable sort of narrow integers is a radix sort.
    by_class = codes.astype(np.min_scalar_type(len(classes))).argsort(kind="stable")
    return sorted(np.split(by_class, sizes.cumsum()[:-1]), key=lambda rows: rows[0])


def shuffled(rows: Array, n_rows: int, rng: np.random.Generator, any_order: bool = False) -> Array:
    """``rows``, all below ``n_rows``, in random order.

    ``any_order`` skips the slow part but draws as much from ``rng``, so later splits are the same.
    """
    if len(rows) < _SHUFFLE_BY_SORTING_FROM:
        return rng.permutation(rows)
    # A sort on random high bits beats a shuffle's scattered swaps.
    low_bits = (1 << n_rows.bit_length()) - 1
    keys: Array = rng.integers(2**64, size=len(rows), dtype=np.uint64).view(np.int64)
    if any_order:
        return rows
    keys &= ~low_bits
    keys |= rows
    keys.sort()
    keys &= low_bits
    return keys


def rows_outside(rows: Array, n_rows: int) -> Array:
    outside = np.ones(n_rows, dtype=bool)
    outside[rows] = False
    return np.flatnonzero(outside)

"""Repeated stratified hold-out."""

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np

from .._validation import Array, Seed, check_count, check_numbers
from ._base import RandomSplitter, SplitIterator, count_test_rows, rows_of_each_class, shuffled


class RepeatedStratifiedHoldOut(RandomSplitter):
    """Random train/test splits that keep the class shares.

    Every class is on both sides of every split. Subject to that, each class is within one row
    of its share of the test set.

    Parameters
    ----------
    n_repeats : int, default=30
        The number of splits.
    test_size : float or int, default=1/3
        A fraction gives ``ceil(test_size * n_samples)`` test rows; an int, that many.
    even_coverage : bool, default=False
        Test the rows of a class equally often, give or take one.
    n_bins : int, optional
        Stratify a numeric target by this many quantile bins.
    random_state : int, RandomState or None, default=None
        An int gives the same splits on every call.

    See Also
    --------
    evaluate : Uses these splits by default.
    Bootstrap : Training sets drawn with repeats.

    Examples
    --------
    >>> from sklearn_evalkit import RepeatedStratifiedHoldOut
    >>> y = [1] * 2 + [0] * 38
    >>> cv = RepeatedStratifiedHoldOut(3, test_size=0.2, random_state=0)
    >>> [(len(test), sum(y[row] for row in test)) for _, test in cv.split(y, y)]
    [(8, 1), (8, 1), (8, 1)]
    """

    _any_order = False

    def __init__(
        self,
        n_repeats: int = 30,
        *,
        test_size: float = 1 / 3,
        even_coverage: bool = False,
        n_bins: int | None = None,
        random_state: Seed = None,
    ) -> None:
        self.n_repeats = n_repeats
        self.test_size = test_size
        self.even_coverage = even_coverage
        self.n_bins = n_bins
        self.random_state = random_state

    def _count(self) -> int:
        return check_count(self.n_repeats, "n_repeats")

    def _draw(self, n_rows: int, y: Any, groups: Any, rng: np.random.Generator) -> SplitIterator:
        strata = self._strata(y)
        n_test = count_test_rows(self.test_size, n_rows)
        if min(n_test, n_rows - n_test) < len(strata):
            raise ValueError(
                f"test_size={self.test_size!r} gives {n_rows - n_test} training and {n_test} test "
                f"rows, too few to hold all {len(strata)} classes on both sides. Change "
                "test_size, or merge classes."
            )
        quotas = _share_out(n_test, np.array([len(rows) for rows in strata]), rng)
        deal = _deal_evenly if self.even_coverage else _deal_independently
        dealers = [deal(rows, quota, rng) for rows, quota in zip(strata, quotas, strict=True)]
        for _ in range(self.n_repeats):
            in_test = np.zeros(n_rows, dtype=bool)
            for dealer in dealers:
                in_test[next(dealer)] = True
            train = shuffled(np.flatnonzero(~in_test), n_rows, rng, self._any_order)
            yield train, np.flatnonzero(in_test)

    def _strata(self, y: Any) -> list[Array]:
        if self.n_bins is None or y is None:
            return rows_of_each_class(y, "For a numeric target, pass n_bins.")
        values = check_numbers(y, "y")
        if 2 * check_count(self.n_bins, "n_bins") > len(values):
            raise ValueError(
                f"n_bins={self.n_bins} leaves bins of one row. Pass at most {len(values) // 2}."
            )
        return np.array_split(values.argsort(kind="stable"), self.n_bins)


def in_any_order(cv: Any) -> Any:
    """A splitter of the same sets of rows, for a reader that needs no shuffled training rows."""
    if isinstance(cv, RepeatedStratifiedHoldOut):
        cv = copy.copy(cv)
        cv._any_order = True
    return cv


def _share_out(n_test: int, sizes: Array, rng: np.random.Generator) -> Array:
    """Test rows for each class, by largest remainder, with a row left on both sides."""
    share = sizes * n_test / sizes.sum()
    quotas: Array = np.clip(share.astype(np.intp), 1, sizes - 1)
    share += rng.random(len(sizes)) * 1e-9  # breaks ties
    lacking = n_test - int(quotas.sum())
    step, limit = (1, sizes - 1) if lacking > 0 else (-1, 1)
    for _ in range(abs(lacking)):
        quotas[np.where(quotas != limit, step * (share - quotas), -np.inf).argmax()] += step
    return quotas


def _deal_independently(rows: Array, quota: int, rng: np.random.Generator) -> Iterator[Array]:
    while True:
        yield rng.choice(rows, quota, replace=False, shuffle=False)


def _deal_evenly(rows: Array, quota: int, rng: np.random.Generator) -> Iterator[Array]:
    """Deal as from a deck of cards: no row comes again until all have come."""
    deck = rng.permutation(rows)
    while True:
        hand, deck = deck[:quota], deck[quota:]
        if len(hand) < quota:
            others = rows[~np.isin(rows, hand)]
            top_up = rng.choice(others, quota - len(hand), replace=False)
            deck = rng.permutation(rows[~np.isin(rows, top_up)])
            hand = np.concatenate([hand, top_up])
        yield hand

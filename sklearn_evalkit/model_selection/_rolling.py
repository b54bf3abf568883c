"""Splits forward in time, for rows in any order."""

import copy
from itertools import pairwise
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import BaseCrossValidator

from .._sklearn import count_rows
from .._validation import Array, check_count, check_time
from ._base import SplitIterator


class RollingOrigin(BaseCrossValidator):  # type: ignore[misc]
    """Train on the past, and test on the periods that follow, from several origins.

    Rows of one time are one period, and a period is never cut. :func:`evaluate` gives it ``time``;
    anywhere else, pass each row's date or number as ``groups``.

    Parameters
    ----------
    n_splits : int, default=10
        The number of test blocks. They follow one another, and end with the last period.
    horizon : int, optional
        The periods in each block. By default the blocks share out the later half.
    gap : int, default=0
        The periods that are left out between training and testing.
    window : int, optional
        Train on at most so many periods, the latest. By default on all the past.

    See Also
    --------
    sklearn.model_selection.TimeSeriesSplit : The same for sorted rows, one a period.

    References
    ----------
    Tashman (2000). Out-of-sample tests of forecasting accuracy. International Journal of
    Forecasting 16.

    Examples
    --------
    >>> from sklearn_evalkit import RollingOrigin
    >>> day = [4, 1, 2, 3, 3, 4]
    >>> [(a.tolist(), b.tolist()) for a, b in RollingOrigin(2).split(day, groups=day)]
    [([1, 2], [3, 4]), ([1, 2, 3, 4], [0, 5])]
    """

    __metadata_request__split: ClassVar[dict[str, bool]] = {"groups": True}

    def __init__(
        self,
        n_splits: int = 10,
        *,
        horizon: int | None = None,
        gap: int = 0,
        window: int | None = None,
    ) -> None:
        self.n_splits = n_splits
        self.horizon = horizon
        self.gap = gap
        self.window = window

    def split(
        self, X: Any, y: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> SplitIterator:
        """Generate the splits, from the earliest origin on.

        Parameters
        ----------
        X : array-like of shape (n_samples, ...)
            Only its length is used.
        y : array-like, optional
            Not used.
        groups : array-like of shape (n_samples,)
            Each row's date or number. Periods are counted as they occur, whatever lies between.

        Yields
        ------
        train, test : ndarray
            Row positions, in order of time.
        """
        n_splits, gap = self.get_n_splits(), check_count(self.gap, "gap", minimum=0)
        window = None if self.window is None else check_count(self.window, "window")
        if groups is None:
            raise ValueError(
                "RollingOrigin needs each row's time. Pass it as groups; or to evaluate, as time. "
                "Inside a model that is no search, it needs scikit-learn's metadata routing."
            )
        period = check_time(groups, count_rows(X)).codes
        return _blocks(period, self._edges(int(period.max()) + 1, n_splits, gap), gap, window)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Return the number of splits. The arguments are not used."""
        return check_count(self.n_splits, "n_splits")

    def _edges(self, n_periods: int, n_splits: int, gap: int) -> Array:
        """The first period of each block, and then the one after the last."""
        if self.horizon is None:
            n_tested, needed = n_periods // 2, max(2 * n_splits, 2 * gap + 1)
        else:
            n_tested = n_splits * check_count(self.horizon, "horizon")
            needed = n_tested + gap + 1
        if n_periods < needed:
            raise ValueError(
                f"{self!r} needs at least {needed} periods, but the times have {n_periods} "
                "distinct values. Pass RollingOrigin fewer splits, or a shorter horizon or gap."
            )
        return n_periods - n_tested + np.arange(n_splits + 1) * n_tested // n_splits

    def __sklearn_clone__(self) -> Self:
        return copy.deepcopy(self)


def _blocks(period: Array, edges: Array, gap: int, window: int | None) -> SplitIterator:
    in_time = period.argsort(kind="stable")
    starts = np.append(0, np.bincount(period).cumsum())
    for first, stop in pairwise(edges):
        oldest = 0 if window is None else max(first - gap - window, 0)
        train, test = slice(*starts[[oldest, first - gap]]), slice(*starts[[first, stop]])
        yield in_time[train].copy(), in_time[test].copy()

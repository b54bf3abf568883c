"""Splits forward in time, for rows in any order."""

import copy
from datetime import timedelta
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import BaseCrossValidator

from .._sklearn import count_rows
from .._validation import Array, Column, check_count, check_time
from ._base import SplitIterator

Span = int | timedelta | np.timedelta64


class RollingOrigin(BaseCrossValidator):  # type: ignore[misc]
    """Train on the past, and test on the periods that follow, from several origins.

    Rows of one time are one period, and a period is never cut. :func:`evaluate` gives it ``time``;
    anywhere else, pass each row's date or number as ``groups``.

    Parameters
    ----------
    n_splits : int, default=10
        The number of test blocks. The last one ends with the last period.
    horizon : int or timedelta, optional
        The periods in each block. By default ``step``, or else the blocks share out the later half.
    gap : int or timedelta, default=0
        The periods that are left out between training and testing.
    window : int or timedelta, optional
        Train on at most so many periods, the latest. By default on all the past.
    step : int or timedelta, optional
        The periods from one origin to the next. By default ``horizon``; with fewer, blocks overlap.
        These four are all counts of the periods that occur, or all spans of the calendar.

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
    #: Earlier releases pickled none.
    step: Span | None = None

    def __init__(
        self,
        n_splits: int = 10,
        *,
        horizon: Span | None = None,
        gap: Span = 0,
        window: Span | None = None,
        step: Span | None = None,
    ) -> None:
        self.n_splits = n_splits
        self.horizon = horizon
        self.gap = gap
        self.window = window
        self.step = step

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
            Each row's date or number.

        Yields
        ------
        train, test : ndarray
            Row positions, in order of time.
        """
        n_splits = self.get_n_splits()
        if groups is None:
            raise ValueError(
                "RollingOrigin needs each row's time. Pass it as groups; or to evaluate, as time. "
                "Inside a model that is no search, it needs scikit-learn's metadata routing."
            )
        time = check_time(groups, count_rows(X))
        axis, (horizon, gap, window, step) = self._on_one_axis(time)
        if horizon is None and step is None:
            n_tested = len(axis) // 2
            edges = len(axis) - n_tested - 1 + np.arange(n_splits + 1) * n_tested // n_splits
            origins, ends = axis[edges[:-1]], axis[edges[1:]]
        else:
            horizon, step = horizon or step, step or horizon
            ends = axis[-1] - step * np.arange(n_splits)[::-1]
            origins = ends - horizon
        newest = origins if gap is None else origins - gap
        oldest = np.full(n_splits, axis[0] - 1) if window is None else newest - window
        # A block holds the periods after its first bound, up to and with its second.
        bounds = axis.searchsorted([oldest, newest, origins, ends], side="right")
        if (bounds[1::2] == bounds[::2]).any():
            raise ValueError(
                f"{self!r} leaves a split with no period to train or to test on: the times have "
                f"{len(axis)} distinct values. Pass RollingOrigin fewer splits, or another horizon "
                "or gap."
            )
        in_time, starts = time.codes.argsort(kind="stable"), np.bincount(time.codes).cumsum()
        places = np.append(0, starts)[bounds].T
        return ((in_time[a:b].copy(), in_time[c:d].copy()) for a, b, c, d in places)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Return the number of splits. The arguments are not used."""
        return check_count(self.n_splits, "n_splits")

    def _on_one_axis(self, time: Column) -> tuple[Array, list[Any]]:
        """The periods and the four spans, as counts or in the calendar. No gap is None."""
        spans = {"horizon": self.horizon, "gap": self.gap or None, "window": self.window}
        spans["step"] = self.step
        given = {name: span for name, span in spans.items() if span is not None}
        are_timed = [isinstance(span, timedelta | np.timedelta64) for span in given.values()]
        if not any(are_timed):
            counts = {name: check_count(span, name) for name, span in given.items()}
            return np.arange(len(time.levels)), [*map(counts.get, spans)]
        if not all(are_timed) or (dates := time.calendar) is None:
            raise TypeError(
                f"{self!r} has a timedelta, so the times must be dates, and each of {list(given)} "
                "a timedelta. Convert the others, or give all as numbers of periods."
            )
        deltas = {name: np.timedelta64(span, "us") for name, span in given.items()}
        if min(deltas.values()) <= np.timedelta64(0):
            raise ValueError(f"{self!r} has a timedelta that is not positive. Mend it.")
        return dates, [*map(deltas.get, spans)]

    def __sklearn_clone__(self) -> Self:
        return copy.deepcopy(self)

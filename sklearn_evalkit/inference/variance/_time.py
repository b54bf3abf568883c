"""The variance of rows that follow one another in time."""

from functools import cached_property

import numpy as np
from scipy.fft import dct

from ..._sentences import Note, note
from ..._validation import Array
from ...evaluation import time_of_splits
from ...metrics import divide
from .. import _constants as tuned
from ._base import Components, VarianceEstimator
from ._fitted import OneTestSet
from ._variance import Variance, widest

#: One cosine shows no spread, and a series must be twice as long as its cosines are many.
_LEAST_COSINES, _LEAST_PERIODS = 2, 4
#: Up to scikit-learn's usual ten blocks are taken as long ones, with all their degrees of freedom.
_DF_OF_BLOCKS = 9
_ADVICE = "time=... and RollingOrigin, with several test blocks of many rows each"


def _n_cosines(length: int) -> int:
    """Lazarus, Lewis, Stock and Watson's (2018) rule of thumb."""
    return max(round(0.4 * length ** (2 / 3)), _LEAST_COSINES)


def long_run(series: Array, n_cosines: int) -> Variance | None:
    """The variance of a sum whose neighbouring terms are alike, from its slowest cosines.

    That is Lazarus, Lewis, Stock and Watson's (2018), raised by as much as those cosines would
    understate it in an AR(1) series. The spectrum of such a series at frequency w, over that at 0,
    is 1 / (1 + r / (1 - r)² 4 sin²(w / 2)). Dividing by it is prewhitening (Andrews and Monahan,
    1992). In a series that is long enough, r has Kendall's (1954) correction for its bias.
    """
    n_cosines, centred = min(n_cosines, len(series) - 1), series - series.mean(axis=0)
    if n_cosines < 1:
        return None
    terms = dct(centred, axis=0, norm="ortho")[1 : n_cosines + 1]
    variance = Variance(len(series) * np.square(terms).mean(axis=0), n_cosines)
    r = divide((centred[1:] * centred[:-1]).sum(axis=0), np.square(centred).sum(axis=0))
    if len(series) > _DF_OF_BLOCKS + 1:
        r += (1 + 3 * r) / len(series)
    r = np.clip(r, 0, tuned.MOST_AUTOCORRELATION)
    frequencies = np.pi * np.arange(1, variance.df + 1) / len(series)
    spectrum = 1 / (1 + np.multiply.outer(r / (1 - r) ** 2, 4 * np.sin(frequencies / 2) ** 2))
    return variance.times(1 / spectrum.mean(axis=-1))


def _of_periods(parts: Components, most_cosines: float = np.inf) -> Variance | None:
    if parts.n_clusters < _LEAST_PERIODS:
        return None
    return long_run(parts.influence, int(min(_n_cosines(parts.span), most_cosines)))


class Forward(VarianceEstimator):
    """Diebold and Mariano's test, on the series of the periods, or else of the windows' scores."""

    advice = _ADVICE
    is_in_time = True

    @cached_property
    def _most_cosines(self) -> int:
        times, n_splits = self.splits.times_tested, len(self.splits)
        if self.periods is None:
            most = max(_n_cosines(n_splits), _DF_OF_BLOCKS)
            most = min(most, _n_cosines(int(np.count_nonzero(times))), n_splits - 1)
        else:  # a block's periods share the luck of its fit
            most = max(n_splits - 1, _DF_OF_BLOCKS)
        if times.max() > 1:  # a cosine must be long beside the windows that share a row
            most = min(most, n_splits // (2 * int(times.max())))
        return int(most)

    def most_df(self, n_clusters: int) -> int:
        return min(_n_cosines(n_clusters), self._most_cosines)

    @property
    def method(self) -> str:
        is_in_long_blocks = self.periods is None and self._most_cosines == len(self.splits) - 1
        return "block t" if is_in_long_blocks else "diebold-mariano"

    def _shortcoming(self) -> Note | None:
        is_too_short = self._most_cosines < _LEAST_COSINES and self.splits.times_tested.max() > 1
        return note("design.overlap") if is_too_short else None

    @property
    def estimand(self) -> str:
        return f"{super().estimand}, if the data do not drift"

    def of_scores(self, scores: Array, splits: Array) -> Variance | None:
        series = scores[time_of_splits(self.splits, self.periods)[splits].argsort()] / len(scores)
        variance = long_run(series, self._most_cosines)
        return variance and variance.times(tuned.SHARED_PAST)

    def variance(self, parts: Components) -> Variance | None:
        if self.periods is None:
            in_time = self.of_scores(parts.scores, parts.splits)
        else:
            in_time = _of_periods(parts, self._most_cosines)
            in_time = in_time and in_time.times(tuned.SHARED_PAST)
        return in_time and widest(in_time, parts.one_test)


class OneTrainingSet(Forward):
    """Later test blocks show nothing of what another training set would give."""

    @property
    def estimand(self) -> str:
        return (
            "these fitted models only: all the splits share one training set, so they do not "
            "show what another would give"
        )


class OneTestSetInTime(OneTestSet):
    method = "diebold-mariano"
    advice = _ADVICE
    is_in_time = True

    def most_df(self, n_clusters: int) -> int:
        return _n_cosines(n_clusters)

    @property
    def estimand(self) -> str:
        return f"{super().estimand}, if the data do not drift"

    def variance(self, parts: Components) -> Variance | None:
        if (in_time := _of_periods(parts)) is None:
            return None
        return super().variance(parts._replace(test_rows=widest(in_time, parts.test_rows)))

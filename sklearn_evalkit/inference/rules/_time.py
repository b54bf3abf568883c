"""The rules for rows that follow one another in time."""

from functools import cached_property

import numpy as np
from scipy.fft import dct

from ..._sentences import Note, note
from ..._validation import Array
from ...evaluation import time_of_splits
from ...metrics import divide
from .._spread import Spread, widest
from ._base import Parts, Rule
from ._fitted import OneTestSet

# Blocks in time share their past training rows, so they vary less than independent ones would.
_SHARED_PAST = 1.5
_LEAST_WAVES, _LEAST_PERIODS = 2, 4
#: Ten blocks are taken as long ones, and each of more than that may be a single period.
_WAVES_OF_BLOCKS = 9
_MOST_CORRELATION = 0.9
_ADVICE = "time=... and RollingOrigin, with several test blocks of many rows each"


def _waves_in(length: int) -> int:
    return max(round(0.4 * length ** (2 / 3)), _LEAST_WAVES)


def long_run(series: Array, n_waves: int) -> Spread | None:
    """The variance of a sum whose neighbouring terms are alike, from its slowest cosine waves.

    That is Lazarus, Lewis, Stock and Watson's (2018). With all the waves it is the plain variance.
    """
    n_waves = min(n_waves, len(series) - 1)
    if n_waves < 1:
        return None
    waves = dct(series - series.mean(axis=0), axis=0, norm="ortho")[1 : n_waves + 1]
    return Spread(len(series) * np.square(waves).mean(axis=0), n_waves)


def long_run_of_periods(parts: Parts, most_waves: float = np.inf) -> Spread | None:
    """Raised by as much as these waves understate it, if each period carries on the last."""
    if parts.n_units < _LEAST_PERIODS:
        return None
    series = parts.effects - parts.effects.mean(axis=0)
    spread = long_run(series, int(min(_waves_in(parts.n_units), most_waves)))
    if spread is None:
        return None
    carried = divide((series[1:] * series[:-1]).sum(axis=0), np.square(series).sum(axis=0))
    carried = np.clip(carried, 0, _MOST_CORRELATION)
    bends = np.square(2 * np.sin(np.pi * np.arange(1, spread.df + 1) / (2 * len(series))))
    seen = 1 / (1 + np.multiply.outer(carried / (1 - carried) ** 2, bends))
    return spread.times(1 / seen.mean(axis=-1))


class Forward(Rule):
    """Diebold and Mariano's test, on the series of the periods, or else of the windows' scores."""

    advice = _ADVICE
    is_in_time = True

    @cached_property
    def _n_waves(self) -> int:
        times, n_splits = self.splits.times_tested, len(self.splits)
        if self.periods is None:
            most = max(_waves_in(n_splits), _WAVES_OF_BLOCKS)
            most = min(most, _waves_in(int(np.count_nonzero(times))), n_splits - 1)
        else:  # a block's periods share the luck of its fit
            most = max(n_splits - 1, _WAVES_OF_BLOCKS)
        if times.max() > 1:  # a wave must be long beside the windows that share a row
            most = min(most, n_splits // (2 * int(times.max())))
        return int(most)

    def most_df(self, n_units: int) -> int:
        return min(_waves_in(n_units), self._n_waves)

    @property
    def method(self) -> str:
        is_in_long_blocks = self.periods is None and self._n_waves == len(self.splits) - 1
        return "block t" if is_in_long_blocks else "diebold-mariano"

    @property
    def classic_tests(self) -> tuple[str, ...]:
        is_plain = self.design.kind != "rolling" and not self.design.one_row_tests
        return ("corrected_t", "paired_t") if is_plain and not self.obstacle else ()

    def _shortcoming(self) -> Note | None:
        is_too_short = self._n_waves < _LEAST_WAVES and self.splits.times_tested.max() > 1
        return note("design.overlap") if is_too_short else None

    @property
    def subject(self) -> str:
        return f"{super().subject}, if the data do not drift"

    def spread_of_scores(self, scores: Array, splits: Array) -> Spread | None:
        series = scores[time_of_splits(self.splits, self.periods)[splits].argsort()]
        spread = long_run(series / len(series), self._n_waves)
        return spread and spread.times(_SHARED_PAST)

    def spread(self, parts: Parts) -> Spread | None:
        if self.periods is None:
            in_time = self.spread_of_scores(parts.scores, parts.splits)
        else:
            in_time = long_run_of_periods(parts, self._n_waves)
            in_time = in_time and in_time.times(_SHARED_PAST)
        return in_time and widest(in_time, parts.once)


class OneTrainingSet(Forward):
    """Later test blocks show nothing of what another training set would give."""

    @property
    def subject(self) -> str:
        return (
            "these fitted models only: all the splits share one training set, so they do not "
            "show what another would give"
        )

    @property
    def classic_tests(self) -> tuple[str, ...]:
        return super().classic_tests if self.splits.times_tested.max() == 1 else ()


class OneTestSetInTime(OneTestSet):
    advice = _ADVICE
    is_in_time = True

    def most_df(self, n_units: int) -> int:
        return _waves_in(n_units)

    @property
    def method(self) -> str:
        return "diebold-mariano"

    @property
    def subject(self) -> str:
        return f"{super().subject}, if the data do not drift"

    def spread(self, parts: Parts) -> Spread | None:  # type: ignore[override]
        in_time = long_run_of_periods(parts)
        return in_time and super().spread(parts._replace(of_mean=widest(in_time, parts.of_mean)))

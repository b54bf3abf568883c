"""The rules for test sets that follow one another in time."""

from functools import cached_property

import numpy as np
from scipy.fft import dct

from ..._validation import Array
from ...evaluation import time_of_splits
from .._spread import Spread, widest
from ._base import Parts, Rule

# Blocks in time share their past training rows, so they vary less than independent ones would.
_SHARED_PAST = 1.5
_LEAST_WAVES = 2


class Forward(Rule):
    """Diebold and Mariano's test on the series of the windows' scores.

    The long-run variance comes from the slowest cosine waves in the series (Lazarus, Lewis, Stock
    and Watson, 2018). With all the waves, as for a few long blocks, that is the plain variance.
    """

    advice = "TimeSeriesSplit, with several test blocks of many rows each"
    is_in_time = True

    @cached_property
    def _n_waves(self) -> int:
        times, n_splits = self.splits.times_tested, len(self.splits)
        most = max(round(0.4 * np.count_nonzero(times) ** (2 / 3)), _LEAST_WAVES)
        if times.max() > 1:  # a wave must be long beside the windows that share a row
            most = min(most, n_splits // (2 * int(times.max())))
        return int(min(most, n_splits - 1))

    @property
    def _is_in_long_blocks(self) -> bool:
        return self._n_waves == len(self.splits) - 1

    @property
    def method(self) -> str:
        return "block t" if self._is_in_long_blocks else "diebold-mariano"

    @property
    def classic_tests(self) -> tuple[str, ...]:
        is_plain = self.design.kind != "rolling" and not self.design.one_row_tests
        return ("corrected_t", "paired_t") if is_plain and not self.obstacle else ()

    def _shortcoming(self) -> str | None:
        if self._n_waves < _LEAST_WAVES and self.splits.times_tested.max() > 1:
            return (
                "the test windows overlap so much that they hold too few separate stretches of "
                f"time. Test over a longer time, or use {self.advice}."
            )
        return None

    @property
    def subject(self) -> str:
        return f"{super().subject}, if the data do not drift"

    def spread_of_scores(self, scores: Array, splits: Array) -> Spread | None:
        n_waves = min(self._n_waves, len(scores) - 1)
        if n_waves < 1:
            return None
        series = scores[time_of_splits(self.splits)[splits].argsort()]
        waves = dct(series - series.mean(axis=0), axis=0, norm="ortho")[1 : n_waves + 1]
        return Spread(_SHARED_PAST * np.square(waves).mean(axis=0) / len(scores), n_waves)

    def spread(self, parts: Parts) -> Spread | None:
        from_scores = self.spread_of_scores(parts.scores, parts.splits)
        return from_scores and widest(from_scores, parts.once)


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

"""The rules for models that are already fitted, on one test set."""

from typing import Any

import numpy as np

from .._spread import Spread, added
from ._base import Parts, Rule

_DOUBT_OF_FEW_RUNS = 4


class OneTestSet(Rule):
    """Each split is a training run, and all of them predict the same rows."""

    is_one_test_set = True

    @property
    def method(self) -> str:
        return "guarded t"

    def _shortcoming(self) -> None:
        return None

    @property
    def subject(self) -> str:
        if self.design.kind == "items":
            return "each model's mean score on more items like these"
        if len(self.splits) > 1:
            return (
                "each training procedure's mean score over its runs, on its one training set; "
                "not what another training set would give"
            )
        return "these fitted models only, not what another training set would give"

    def beyond_rows(self, parts: Parts) -> Any:
        """Runs also differ by their luck on these rows, which the rows' variance holds already."""
        total = 0.0
        for runs in parts.runs:
            residual = np.maximum(runs.once.variance - runs.lasting.variance, 0)
            total += np.maximum(runs.scores.var(axis=0, ddof=1) - residual, 0) / len(runs.scores)
        return total

    def spread(self, parts: Parts) -> Spread:
        total, upper_parts = parts.of_mean.variance + self.beyond_rows(parts), [parts.of_mean]
        for runs in parts.runs:
            n_runs, between = len(runs.scores), runs.scores.var(axis=0, ddof=1)
            # Two runs often agree by chance, and would then seem to cost no degrees of freedom.
            upper = between * (1 + _DOUBT_OF_FEW_RUNS / (n_runs - 1))
            upper_parts.append(Spread(upper / n_runs, n_runs - 1))
        return Spread(total, np.minimum(added(*upper_parts).df, parts.of_mean.df))


class WithinGroup(Rule):
    """One group's rows, as the fits that tested it predict them."""

    holds_fits = True

    @property
    def method(self) -> str:
        return "guarded t"

    def _shortcoming(self) -> None:
        return None

    def spread(self, parts: Parts) -> Spread:
        return parts.of_mean

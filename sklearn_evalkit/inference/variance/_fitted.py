"""The variance of models that are already fitted, on one test set."""

from typing import Any

import numpy as np

from .. import _constants as tuned
from ._base import Components, VarianceEstimator
from ._variance import Variance, added


class WithinGroup(VarianceEstimator):
    """One group's rows, as the fits that tested it predict them."""

    holds_fits = True
    method = "guarded t"

    def _shortcoming(self) -> None:
        return None

    def variance(self, parts: Components) -> Variance | None:
        return parts.test_rows


class OneTestSet(WithinGroup):
    """Each split is a training run, and all of them predict the same rows."""

    is_one_test_set = True

    @property
    def estimand(self) -> str:
        if self.design.kind == "items":
            return "each model's mean score on more items like these"
        if len(self.splits) > 1:
            return (
                "each training procedure's mean score over its runs, on its one training set; "
                "not what another training set would give"
            )
        return "these fitted models only, not what another training set would give"

    def beyond_rows(self, parts: Components) -> Any:
        """The seeds' variance component, over the number of runs."""
        return sum(np.maximum(runs.seen - runs.luck, 0) / len(runs.scores) for runs in parts.runs)

    def variance(self, parts: Components) -> Variance | None:
        """U and the seeds, as in a two-way analysis of variance of rows and runs."""
        test_rows = parts.test_rows.times(tuned.TEST_ROWS if parts.is_cross_fitted else 1)
        for_df = [test_rows]
        for runs in parts.runs:
            n_runs, between = len(runs.scores), runs.scores.var(axis=0, ddof=1)
            at_most = between * (1 + tuned.FEW_RUNS / (n_runs - 1))
            for_df.append(Variance(at_most / n_runs, n_runs - 1))
        df = np.minimum(added(*for_df).df, test_rows.df)
        return Variance(test_rows.value + self.beyond_rows(parts), df)

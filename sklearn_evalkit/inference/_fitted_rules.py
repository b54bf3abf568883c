"""The rules for models that are already fitted, on one test set."""

import numpy as np

from ..metrics._levels import divide
from ._evidence import Contrast
from ._rules import Rule
from ._spread import Spread


class OneTestSet(Rule):
    """Each split is a training run, and all of them predict the same rows."""

    is_one_test_set = True

    @property
    def method(self) -> str:
        return "paired t"

    def _shortcoming(self) -> None:
        return None

    @property
    def subject(self) -> str:
        if len(self.splits) > 1:
            return (
                "each training procedure's mean score over its runs, on its one training set; "
                "not what another training set would give"
            )
        return "these fitted models only, not what another training set would give"

    def spread(self, contrast: Contrast) -> Spread | None:
        from_rows = contrast.variance_of_mean
        if from_rows is None:
            return None
        total, doubt = from_rows.variance, from_rows.variance**2 / from_rows.df
        for side in contrast.sides:
            n_runs = side.n_scores
            variances = Contrast(side).variances if n_runs > 1 else None
            if variances is None:
                continue
            # Runs also differ by their luck on these rows, which the rows' variance holds already.
            residual = np.maximum(variances.once.variance - variances.lasting.variance, 0)
            between = side.scores.var(axis=0, ddof=1)
            total = total + np.maximum(between - residual, 0) / n_runs
            doubt = doubt + (between / n_runs) ** 2 / (n_runs - 1)
        return Spread(total, np.clip(divide(total**2, doubt, np.inf), 1, from_rows.df))

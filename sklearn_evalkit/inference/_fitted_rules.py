"""The rules for models that are already fitted, on one test set."""

import numpy as np

from ._evidence import Contrast
from ._rules import Rule
from ._spread import Spread, added

_DOUBT_OF_FEW_RUNS = 4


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
        total, upper_parts = from_rows.variance, [from_rows]
        for side in contrast.sides:
            n_runs = side.n_scores
            variances = Contrast(side).variances if n_runs > 1 else None
            if variances is None:
                continue
            # Runs also differ by their luck on these rows, which the rows' variance holds already.
            residual = np.maximum(variances.once.variance - variances.lasting.variance, 0)
            between = side.scores.var(axis=0, ddof=1)
            total = total + np.maximum(between - residual, 0) / n_runs
            # Two runs often agree by chance, and would then seem to cost no degrees of freedom.
            upper = between * (1 + _DOUBT_OF_FEW_RUNS / (n_runs - 1))
            upper_parts.append(Spread(upper / n_runs, n_runs - 1))
        return Spread(total, np.minimum(added(*upper_parts).df, from_rows.df))

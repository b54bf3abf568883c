"""The components of a variance, and what every design's estimator must say."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..._sentences import Note, note
from ..._validation import Array
from ...evaluation import Design, Splits
from .. import _constants as tuned
from ._variance import Variance


class Components(NamedTuple):
    """What the clusters of a score or a difference show. The letters are those of the manual."""

    #: U: the cluster-robust variance of the estimate, with the fits held fixed.
    test_rows: Variance
    #: V: the same if each cluster had been tested once, on one fit.
    one_test: Variance
    #: L: what the splits' scores vary by through the luck of their test rows.
    luck: Any
    #: E: what they vary by as far as the influence values account for it.
    explained: Any
    #: T: the squared change in the estimate when the class shares move by their standard error.
    class_shares: float
    #: H, and its standard error: the variance between samples in how many rows a fit flags, in the
    #: metric's units.
    flags: tuple[float, float]
    #: It is the difference of two scores of labels.
    is_gap_of_labels: bool
    #: The scores of the ``splits`` that have one. Of a pooled score, their parts in it.
    scores: Array
    splits: Array
    #: Each cluster's influence value, or each random group's. Periods come in order of time.
    influence: Array
    n_clusters: int
    #: How many periods lie from the first tested one to the last, with any that are left out.
    span: int
    #: The metric is what each fit is made to get right, so other training rows add nothing to it.
    is_fitted_away: bool
    #: The metric's thresholds were chosen on the other tested rows.
    is_cross_fitted: bool
    #: Of all the rows, those that are in this subgroup.
    share: float = 1.0
    #: Of each model that has several training runs.
    runs: tuple["Components", ...] = ()

    @property
    def inflation(self) -> float:
        """What U is multiplied by, where the tested rows also train the other fits."""
        return tuned.TEST_ROWS * (1 - (1 - tuned.IN_A_SMALL_SUBGROUP) * (1 - self.share))

    @property
    def seen(self) -> Any:
        """S: the variance of the splits' scores."""
        return self.scores.var(axis=0, ddof=1)


@dataclass(frozen=True, eq=False)
class VarianceEstimator:
    """Of a score or a difference, under one design. This one allows no interval."""

    design: Design
    splits: Splits
    #: Each row's period, if that is known.
    periods: Array | None = None

    #: What to evaluate with, when a question needs several sizeable test sets.
    advice: ClassVar[str] = "hold-outs or k-fold; or for rows in time order, RollingOrigin"
    #: The answers are about fitted models, on one test set.
    is_one_test_set: ClassVar[bool] = False
    #: The answers are about the fits as they are, so nothing is added for other training rows.
    holds_fits: ClassVar[bool] = False
    #: Each row is tested in some splits, and trains the fits of the others.
    are_random_splits: ClassVar[bool] = False
    #: The rows are in time order, so no advice may send them to random splits.
    is_in_time: ClassVar[bool] = False

    @property
    def method(self) -> str:
        """For the column of that name."""
        return {"leave_one_out": "pooled t"}.get(self.design.kind, "influence t")

    @property
    def obstacle(self) -> Note | None:
        """Why there is no interval and no test, if so."""
        if self.design.leak is None:
            return self._shortcoming()
        fix = "Use a group splitter, such as GroupKFold."
        if self.is_in_time:
            fix = "To ask about the future of these same groups, pass time too."
        return note(f"leak.{self.design.leak}", fix=fix)

    def _shortcoming(self) -> Note | None:
        kind = "disjoint" if self.design.kind == "disjoint" else "unknown"
        return note(f"design.{kind}", splits=self.advice)

    @property
    def estimand(self) -> str:
        """What the intervals are for."""
        sizes = self.splits.train_sizes
        about = "about " if np.ptp(sizes) else ""
        return f"each learner's expected score when trained on {about}{sizes.mean():,.0f} rows"

    def most_df(self, n_clusters: int) -> int:
        """The degrees of freedom of a variance from so many clusters, at best."""
        return n_clusters - 1

    def hides_class_shares(self, y: Array) -> bool:
        """Whether the training sets' class shares vary less than those of fresh samples."""
        return False

    def of_scores(self, scores: Array, splits: Array) -> Variance | None:
        """From the scores alone, which are those of the ``splits`` that have one."""
        return None

    def variance(self, parts: Components) -> Variance | None:
        """None if there are too few splits or periods."""
        return None

    def beyond_rows(self, parts: Components) -> Any:
        """The part of the variance that more runs or splits would lessen, and more rows not."""
        return 0.0

"""What every design's rule must say, and which rule a design has."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from .._validation import Array
from ..evaluation import Design, Splits
from ..metrics import Kernel
from ._evidence import Contrast
from ._spread import Spread


@dataclass(frozen=True, eq=False)
class Rule:
    """The standard error of a score or a difference under one design. This one allows none."""

    design: Design
    splits: Splits

    #: What to evaluate with, when a question needs several sizeable test sets.
    advice: ClassVar[str] = "hold-outs or k-fold; or for rows in time order, TimeSeriesSplit"
    #: The answers are about fitted models, on one test set.
    is_one_test_set: ClassVar[bool] = False
    #: The rows are in time order, so no advice may send them to random splits.
    is_in_time: ClassVar[bool] = False

    @property
    def method(self) -> str:
        return "corrected t"

    @property
    def classic_tests(self) -> tuple[str, ...]:
        """Those that ``compare`` can be asked for by name."""
        return ()

    @property
    def obstacle(self) -> str | None:
        """Why there is no interval and no test, if so."""
        if self.design.leak == "rows":
            return (
                "some rows are on both sides of a split, so the scores are too good. Mend the "
                "splits."
            )
        if self.design.leak == "groups":
            fix = "Use a group splitter, such as GroupKFold."
            if self.is_in_time:
                fix = "To ask about the future of these same groups, leave groups out."
            return (
                "a group is on both sides of a split, so the scores are too good for new groups. "
                + fix
            )
        return self._shortcoming()

    def _shortcoming(self) -> str | None:
        return (
            f"no method is known to be valid for these splits. Use {self.advice}. If the splits "
            "are by group, pass groups."
        )

    @property
    def subject(self) -> str:
        """What the intervals are for."""
        sizes = self.splits.train_sizes
        about = "about " if np.ptp(sizes) else ""
        return f"each learner's expected score when trained on {about}{sizes.mean():,.0f} rows"

    def follows_row_order(self, y: Array | None) -> bool:
        """Whether random splits were meant, but these take each class's rows as they come."""
        return False

    def stretches(self) -> Array | None:
        """Each row's stretch of time, if the splits run forward."""
        return None

    def hides_class_shares(self, y: Array) -> bool:
        """Whether the training sets' class shares vary less than those of fresh samples."""
        return False

    def floor(self, kernel: Kernel) -> float:
        """How many times V the variance is taken to be, where nothing shows more."""
        return 1.0

    def spread_of_scores(self, scores: Array, splits: Array) -> Spread | None:
        """What the scores alone show. They are those of the ``splits`` that have one."""
        return None

    def spread(self, contrast: Contrast) -> Spread | None:
        """What the scores and the rows show together."""
        return None


class Disjoint(Rule):
    def _shortcoming(self) -> str:
        return "disjoint training sets are for bias_variance. Use hold-outs or k-fold."

"""What every design's rule must say."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..._sentences import Note, note
from ..._validation import Array
from ...evaluation import Design, Splits
from .._guard import Caution
from .._spread import Spread


class Parts(NamedTuple):
    """What the units of a score or a difference show, with the fits held fixed."""

    #: V: the variance if each row had been tested once, on one model.
    once: Spread
    #: Vb: the share of V that stays with a row from fit to fit.
    lasting: Spread
    #: U: that of the mean over the splits as they are.
    of_mean: Spread
    #: Those of the ``splits``. Of a pooled score, their parts in it.
    scores: Array
    splits: Array
    tests_per_row: float
    #: What the fits share cancels: against another model, or against other rows.
    is_difference: bool
    #: From 0 if the labels of all classes count alike to 1 if, as in recall, only one's do.
    lean: float
    #: It measures what each fit is made to get right, as calibration does.
    is_refitted: bool
    #: Each unit's effect on the estimate, or each bundle's. Periods come in order of time.
    effects: Array
    n_units: int
    #: Of each model that has several training runs.
    runs: tuple["Parts", ...] = ()


@dataclass(frozen=True, eq=False)
class Rule:
    """The standard error of a score or a difference under one design. This one allows none."""

    design: Design
    splits: Splits
    #: Each row's period, if that is known.
    periods: Array | None = None
    #: A multiple of the variance, where the question has fitted something that the rule cannot see.
    inflation: float = 1.0
    #: The question is about what the fits learned, so it takes this much of the term for sway.
    least_lean: float = 0.0

    #: For a score, and for a difference. What a rule adds to a difference is not skewed.
    cautions: ClassVar[tuple[Caution, Caution]] = Caution(), Caution(most_inflation=1)
    #: What to evaluate with, when a question needs several sizeable test sets.
    advice: ClassVar[str] = "hold-outs or k-fold; or for rows in time order, RollingOrigin"
    #: The answers are about fitted models, on one test set.
    is_one_test_set: ClassVar[bool] = False
    #: The answers are about the fits as they are, so nothing is added for other training rows.
    holds_fits: ClassVar[bool] = False
    #: The rows are in time order, so no advice may send them to random splits.
    is_in_time: ClassVar[bool] = False

    @property
    def method(self) -> str:
        return "influence t"

    @property
    def classic_tests(self) -> tuple[str, ...]:
        """Those that ``compare`` can be asked for by name."""
        return ()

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
        return note("design.unknown", splits=self.advice)

    @property
    def subject(self) -> str:
        """What the intervals are for."""
        sizes = self.splits.train_sizes
        about = "about " if np.ptp(sizes) else ""
        return f"each learner's expected score when trained on {about}{sizes.mean():,.0f} rows"

    def most_df(self, n_units: int) -> int:
        """The degrees of freedom of a variance from so many units, at best."""
        return n_units - 1

    def follows_row_order(self, y: Array | None) -> bool:
        """Whether random splits were meant, but these take each class's rows as they come."""
        return False

    def hides_class_shares(self, y: Array) -> bool:
        """Whether the training sets' class shares vary less than those of fresh samples."""
        return False

    def spread_of_scores(self, scores: Array, splits: Array) -> Spread | None:
        """What the scores alone show. They are those of the ``splits`` that have one."""
        return None

    def spread(self, parts: Parts) -> Spread | None:
        """What the scores and the rows show together."""
        return None

    def beyond_rows(self, parts: Parts) -> Any:
        """The part of the variance that more runs or splits would lessen, and more rows not."""
        return 0.0


class Disjoint(Rule):
    def _shortcoming(self) -> Note:
        return note("design.disjoint")

"""Measured scores in, intervals and tests out. Only this layer knows what a design implies."""

from . import _constants
from ._best import Contest as Contest
from ._classic import (
    CLASSIC_TESTS as CLASSIC_TESTS,
    check_test_applies as check_test_applies,
    classic_estimate as classic_estimate,
    estimate_of_scores as estimate_of_scores,
)
from ._estimate import Estimate as Estimate
from ._infer import estimate as estimate, why_untested as why_untested
from ._inquiry import Inquiry as Inquiry
from ._multiple import simultaneous_level as simultaneous_level
from ._planning import (
    Distance as Distance,
    Pilot as Pilot,
    margin_at as margin_at,
    width_at as width_at,
)
from ._selection import regret as regret
from ._subgroups import AgainstTheRest as AgainstTheRest
from ._verdict import Verdict as Verdict, exceeds as exceeds
from .influence import Evidence as Evidence
from .variance import (
    VarianceEstimator as VarianceEstimator,
    variance_estimator_for as variance_estimator_for,
)

tuned = _constants

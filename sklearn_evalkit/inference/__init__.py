"""Measured scores in, intervals and tests out. Only this layer knows what a design implies."""

from ._differences import (
    CLASSIC_TESTS as CLASSIC_TESTS,
    check_test_applies as check_test_applies,
    difference as difference,
    difference_of_scores as difference_of_scores,
)
from ._effects import Tested as Tested
from ._evidence import Contrast as Contrast, Evidence as Evidence
from ._families import (
    difference_band as difference_band,
    envelope_band as envelope_band,
    simultaneous_level as simultaneous_level,
)
from ._inquiry import Inquiry as Inquiry, rule_for as rule_for
from ._intervals import Interval as Interval, interval as interval
from ._outcome import Outcome as Outcome
from ._rules import Rule as Rule
from ._selection import regrets as regrets
from ._subgroups import AgainstTheRest as AgainstTheRest

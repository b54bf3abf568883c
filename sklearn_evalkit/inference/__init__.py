"""Measured scores in, intervals and tests out. Only this layer knows what a design implies."""

from ._differences import CLASSIC_TESTS as CLASSIC_TESTS
from ._differences import check_test_applies as check_test_applies
from ._differences import difference as difference
from ._differences import difference_of_scores as difference_of_scores
from ._effects import Tested as Tested
from ._evidence import Contrast as Contrast
from ._evidence import Evidence as Evidence
from ._families import difference_band as difference_band
from ._families import envelope_band as envelope_band
from ._families import simultaneous_level as simultaneous_level
from ._inquiry import Inquiry as Inquiry
from ._inquiry import rule_for as rule_for
from ._intervals import Interval as Interval
from ._intervals import interval as interval
from ._outcome import Outcome as Outcome
from ._rules import Rule as Rule
from ._selection import regrets as regrets
from ._subgroups import AgainstTheRest as AgainstTheRest

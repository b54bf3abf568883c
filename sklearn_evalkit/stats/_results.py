"""What tests return, and the rules for a zero denominator."""

import math
from dataclasses import dataclass, field

from scipy import special

from .._validation import check_choice, check_fraction
from .._warn import warn

ALTERNATIVES = ("two-sided", "greater", "less")


@dataclass(frozen=True)
class HypothesisResult:
    """A test's statistic, p-value and degrees of freedom (None where it has none)."""

    statistic: float
    pvalue: float
    df: float | tuple[int, int] | None


@dataclass(frozen=True)
class DifferenceResult(HypothesisResult):
    """A t or z test of the difference ``a - b``."""

    df: float | None
    estimate: float
    standard_error: float
    alternative: str = field(repr=False)

    def confidence_interval(self, confidence_level: float = 0.95) -> tuple[float, float]:
        """The interval for the difference; one-sided if the test is."""
        return interval_about(
            self.estimate, self.standard_error, self.df, confidence_level, self.alternative
        )


def cdf(statistic: float, df: float | None) -> float:
    """Student's distribution, or the normal one for ``df=None``."""
    return float(special.ndtr(statistic) if df is None else special.stdtr(df, statistic))


def critical_value(confidence_level: float, df: float | None = None, *, sides: int = 2) -> float:
    level = 1 - (1 - check_fraction(confidence_level, "confidence_level")) / sides
    return float(special.ndtri(level) if df is None else special.stdtrit(df, level))


def interval_about(
    centre: float,
    standard_error: float,
    df: float | None,
    confidence_level: float,
    alternative: str = "two-sided",
) -> tuple[float, float]:
    sides = 2 if alternative == "two-sided" else 1
    margin = critical_value(confidence_level, df, sides=sides) * standard_error
    return (
        -math.inf if alternative == "less" else centre - margin,
        math.inf if alternative == "greater" else centre + margin,
    )


def statistic_of(signal: float, noise: float) -> float:
    """``signal / noise``, where no signal is 0 and no noise is flagged."""
    if not signal:
        return 0.0
    if noise:
        return float(signal / noise)
    warn_of_certainty()
    return math.copysign(math.inf, signal)


def warn_of_certainty() -> None:
    warn(
        "The difference is the same every time, so the statistic is infinite and p = 0. Such "
        "certainty usually means too few or identical samples; check the input.",
    )


def difference_test(
    estimate: float, standard_error: float, df: float | None, alternative: str = "two-sided"
) -> DifferenceResult:
    check_choice(alternative, "alternative", ALTERNATIVES)
    statistic = statistic_of(estimate, standard_error)
    if not estimate and not standard_error:
        pvalue = 1.0
    elif alternative == "two-sided":
        pvalue = min(2 * cdf(-abs(statistic), df), 1.0)
    else:
        pvalue = cdf(statistic if alternative == "less" else -statistic, df)
    return DifferenceResult(
        statistic, pvalue, df, float(estimate), float(standard_error), alternative
    )

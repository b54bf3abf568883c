"""The result of testing one difference."""

from dataclasses import dataclass

from ..stats import DifferenceResult


@dataclass(frozen=True)
class Outcome:
    """One pair's result, before the adjustment for many pairs."""

    difference: float | None = None
    pvalue: float | None = None
    method: str | None = None
    limits: tuple[float, float] | tuple[None, None] = (None, None)
    #: The standard error and degrees of freedom, for the posterior.
    spread: tuple[float, float | None] | None = None
    #: The test's statistic points against the difference.
    contrary: bool = False

    @classmethod
    def of(cls, test: DifferenceResult, method: str, alpha: float) -> "Outcome":
        limits = test.confidence_interval(1 - alpha)
        return cls(test.estimate, test.pvalue, method, limits, (test.standard_error, test.df))

"""The classic tests that ``compare`` gives by name, and the test of a search's bare scores."""

from dataclasses import dataclass, replace

import numpy as np

from .._validation import Array
from ..metrics import Metric, scores_of
from ..stats import (
    critical_value,
    delong_test,
    differences,
    ftest_5x2cv,
    mcnemar_test,
    ttest_5x2cv,
    unless_noise,
)
from ._estimate import Estimate
from ._guard import Guard
from ._inquiry import Inquiry
from ._spread import Spread
from .rules import Rule
from .units import Evidence, Units

_RESAMPLED = "hold-outs, k-fold, a bootstrap or splits forward in time"
_FIVE_BY_TWO = "5 x 2-fold cross-validation, and no rope"
#: What each classic test needs.
CLASSIC_TESTS = {
    "corrected_t": _RESAMPLED,
    "paired_t": _RESAMPLED,
    "5x2cv_t": _FIVE_BY_TWO,
    "5x2cv_f": _FIVE_BY_TWO,
    "mcnemar": "accuracy on a single split without weights or groups",
    "delong": "roc_auc, with two rows of each class, on a single split without weights or groups",
}
# Student's distribution is then the normal one, to rounding.
_NORMAL = 1e15


@dataclass(frozen=True, eq=False)
class ClassicEstimate(Estimate):
    """A test with a p-value of its own, and perhaps limits of its own."""

    own_limits: tuple[float, float] | None = None

    @property
    def pvalue(self) -> float:
        return self.exact_pvalue

    def limits(self, level: float) -> tuple[float | None, float | None]:
        return self.own_limits or (None, None)


def check_test_applies(inquiry: Inquiry, metric: Metric, method: str, rope: float | None) -> None:
    offered: list[str | None] = [*inquiry.rule.classic_tests]
    record = inquiry.record
    if len(record.splits) == 1 and not inquiry.rule.obstacle and record.has_plain_rows:
        has_pairs = record.target.classes is None or _has_two_of_each(
            record.target.y[record.splits.test[0]]
        )
        offered.append(metric.kernel.classic_test if has_pairs or method == "mcnemar" else None)
    if method not in offered or (method.startswith("5x2cv") and rope is not None):
        leak = f" with {record.design.leak} on both sides" if record.design.leak else ""
        raise ValueError(
            f"method={method!r} needs {CLASSIC_TESTS[method]}; this is {metric.name} on "
            f"{record.design}{leak}. Use method='auto'."
        )


def _has_two_of_each(y: Array) -> bool:
    return bool(np.bincount(y, minlength=2).min() > 1)


def classic_estimate(
    inquiry: Inquiry, a: Evidence, b: Evidence, method: str, level: float
) -> Estimate:
    a, b = inquiry.paired(a, b)
    if not (a.n_scores and b.n_scores):
        return Estimate()
    value, n_scores = float(Units(a, b).estimate), a.n_scores
    if obstacle := inquiry.obstacle(a.name, b.name):
        return Estimate(value, obstacle)
    if method == "mcnemar":
        test = mcnemar_test(a.batch().y, a.batch().response, b.batch().response)
        low, high = test.confidence_interval(level)
        limits = (low, high) if test.estimate * value >= 0 else (-high, -low)
        guard = Guard.of_spread(Spread(((high - low) / (2 * critical_value(level))) ** 2, _NORMAL))
        return ClassicEstimate(value, None, method, (guard,), (-1, 1), test.pvalue, limits)
    if method == "delong" and _has_two_of_each(a.batch().y):
        scores = (scores_of(1, side.method, side.batch().response) for side in (a, b))
        spread = Spread(delong_test(a.batch().y, *scores).standard_error ** 2, _NORMAL)
        return _of_spread(value, spread, method, a.tested.n_units)
    if n_scores < (10 if method.startswith("5x2cv") else 2):
        return Estimate(value)
    if method.startswith("5x2cv"):
        result = (ttest_5x2cv if method == "5x2cv_t" else ftest_5x2cv)(a.scores, b.scores)
        pvalue = result.pvalue or _of_spread(value, Spread(0.0, 1), method, n_scores).pvalue or 1.0
        is_contrary = method == "5x2cv_t" and result.statistic * value < 0
        return ClassicEstimate(value, None, method, exact_pvalue=pvalue, is_contrary=is_contrary)
    ratio = inquiry.rule.design.test_train_ratio if method == "corrected_t" else 0.0
    gaps, noise = differences(a.scores, b.scores)
    spread = Spread((1 / n_scores + ratio) * gaps.var(ddof=1), n_scores - 1)
    return _of_spread(value, spread, method, n_scores, noise.mean())


def estimate_of_scores(rule: Rule, a: Array, b: Array) -> Estimate:
    """Where there are only the splits' scores, NaN for a failed fit, and no predictions."""
    shared = ~np.isnan(a + b)
    if not shared.any():
        return Estimate()
    gaps, noise = differences(a[shared], b[shared])
    value = unless_noise(gaps.mean(), noise)
    spread = None if rule.obstacle else rule.spread_of_scores(gaps, shared)
    return (
        _of_spread(value, spread, "split t", len(gaps), noise.mean()) if spread else Estimate(value)
    )


def _of_spread(value: float, spread: Spread, method: str, n: int, noise: float = 0.0) -> Estimate:
    """A t-test. Where all n units agree, one unseen might yet be as far the other way."""
    if spread.error > noise:
        return Estimate(value, None, method, (Guard.of_spread(spread),))
    if not value:
        return ClassicEstimate(value, None, method, exact_pvalue=1.0)
    guard = Guard.of_spread(spread.times(0))
    shape = guard.shape._replace(slope=np.full(2, 2 * abs(value) / n), dilution=np.full(2, 1 / n))
    return Estimate(value, None, method, (replace(guard, shape=shape),))

"""The classic tests that ``compare`` gives by name, and the test of a search's bare scores."""

from dataclasses import replace

import numpy as np

from .._validation import Array
from ..metrics import Metric, scores_of
from ..stats import delong_test, differences, ftest_5x2cv, ttest_5x2cv, unless_noise
from ._estimate import Estimate
from ._guard import Guard
from ._infer import estimate
from ._inquiry import Inquiry
from ._spread import Spread
from .rules import Rule
from .units import Evidence, Units

_RESAMPLED = "hold-outs, k-fold, a bootstrap or splits forward in time"
_FIVE_BY_TWO = "5 x 2-fold cross-validation, and no rope"
_PLAIN = "a single split or training run, without weights, groups or time"
#: What each classic test needs.
CLASSIC_TESTS = {
    "corrected_t": _RESAMPLED,
    "paired_t": _RESAMPLED,
    "5x2cv_t": _FIVE_BY_TWO,
    "5x2cv_f": _FIVE_BY_TWO,
    "mcnemar": f"accuracy on {_PLAIN}",
    "delong": f"roc_auc on {_PLAIN}",
}
# Student's distribution is then the normal one, to rounding.
_NORMAL = 1e15


def check_test_applies(inquiry: Inquiry, metric: Metric, method: str, rope: float | None) -> None:
    record, offered = inquiry.record.seen_by(metric), list[str | None](inquiry.rule.classic_tests)
    if len(record.splits) == 1 and not inquiry.rule.obstacle and record.has_plain_rows:
        offered.append(metric.kernel.classic_test)
    if method not in offered or (method.startswith("5x2cv") and rope is not None):
        leak = f" with a leak of {record.design.leak}" if record.design.leak else ""
        raise ValueError(
            f"method={method!r} needs {CLASSIC_TESTS[method]}; this is {metric.name} on "
            f"{record.design}{leak}. Use method='auto'."
        )


def classic_estimate(inquiry: Inquiry, a: Evidence, b: Evidence, method: str) -> Estimate:
    a, b = inquiry.paired(a, b)
    ours, n_scores = estimate(inquiry, a, b), a.n_scores
    if not ours.guards:
        return ours
    if method == "mcnemar":  # where it applies, it is our test too
        return replace(ours, method=method)
    if method == "delong" and (spread := Units(a, b).delong):
        result = _t_test(ours.value, Spread(spread.variance, _NORMAL), method, a.tested.n_units)
        scores = (scores_of(1, side.method, side.batch().response) for side in (a, b))
        pvalue = delong_test(a.batch().y, *scores).pvalue if spread.variance else result.pvalue
        return replace(result, classic_pvalue=pvalue, bounds=ours.bounds)
    if n_scores < (10 if method.startswith("5x2cv") else 2):
        return Estimate(ours.value)
    if method.startswith("5x2cv"):
        found = (ttest_5x2cv if method == "5x2cv_t" else ftest_5x2cv)(a.scores, b.scores)
        pvalue = found.pvalue or 0.5 ** (n_scores - 1)  # certainty gives way to the sign test
        is_contrary = method == "5x2cv_t" and found.statistic * ours.value < 0
        return Estimate(ours.value, method=method, classic_pvalue=pvalue, is_contrary=is_contrary)
    ratio = inquiry.rule.design.test_train_ratio if method == "corrected_t" else 0.0
    gaps, noise = differences(a.scores, b.scores)
    spread = Spread((1 / n_scores + ratio) * gaps.var(ddof=1), n_scores - 1)
    return _t_test(float(gaps.mean()), spread, method, n_scores, noise.mean())


def estimate_of_scores(rule: Rule, a: Array, b: Array) -> Estimate:
    """Where there are only the splits' scores, NaN for a failed fit, and no predictions."""
    shared = ~np.isnan(a + b)
    if not shared.any():
        return Estimate()
    gaps, noise = differences(a[shared], b[shared])
    value = unless_noise(gaps.mean(), noise)
    spread = None if rule.obstacle else rule.spread_of_scores(gaps, shared)
    return _t_test(value, spread, "split t", len(gaps), noise.mean()) if spread else Estimate(value)


def _t_test(value: float, spread: Spread, method: str, n: int, noise: float = 0.0) -> Estimate:
    """Where all n units agree, one that was not seen might yet be as far the other way."""
    if spread.error <= noise and not value:
        return Estimate(value, method=method, classic_pvalue=1.0)
    slope = 2 * abs(value) / n if spread.error <= noise else 0.0
    return Estimate(value, None, method, (Guard.of_spread(spread, slope, 1 / n),))

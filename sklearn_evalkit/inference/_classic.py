"""The classic tests that ``compare`` gives by name, and the test of a search's bare scores."""

from dataclasses import replace

import numpy as np

from .._validation import Array
from ..metrics import Metric, scores_of
from ..stats import delong_test, differences, ftest_5x2cv, ttest_5x2cv, unless_noise
from ._estimate import Estimate
from ._infer import estimate
from ._inquiry import Inquiry
from ._limits import Margins, WorstCase
from .influence import Contrast, Evidence
from .variance import Variance, VarianceEstimator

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


def _offered(inquiry: Inquiry, metric: Metric) -> list[str | None]:
    record, design = inquiry.record.seen_by(metric), inquiry.record.design
    if inquiry.obstacle() or design.one_row_tests:
        return []
    if inquiry.is_one_test_set:
        return [metric.kernel.classic_test] * (len(record.splits) == 1 and record.has_plain_rows)
    if inquiry.is_in_time and record.splits.times_tested.max() > 1:
        return []
    is_five_by_two = (design.kind, design.n_splits, design.n_repeats) == ("k_fold", 10, 5)
    return ["corrected_t", "paired_t", *["5x2cv_t", "5x2cv_f"] * is_five_by_two]


def check_test_applies(inquiry: Inquiry, metric: Metric, method: str, rope: float | None) -> None:
    record, offered = inquiry.record, _offered(inquiry, metric)
    if method not in offered or (method.startswith("5x2cv") and rope is not None):
        leak = f" with a leak of {record.design.leak}" if record.design.leak else ""
        raise ValueError(
            f"method={method!r} needs {CLASSIC_TESTS[method]}; this is {metric.name} on "
            f"{record.design}{leak}. Use method='auto'."
        )


def classic_estimate(inquiry: Inquiry, a: Evidence, b: Evidence, method: str) -> Estimate:
    a, b = inquiry.paired(a, b)
    ours, n_scores = estimate(inquiry, a, b), a.n_scores
    if not ours.margins:
        return ours
    if method == "mcnemar":  # where it applies, it is our test too
        return replace(ours, method=method)
    if method == "delong" and (variance := Contrast(a, b).delong):
        result = _t_test(ours.value, Variance(variance.value, _NORMAL), method, a.tested.n_clusters)
        scores = (scores_of(1, side.method, side.batch().response) for side in (a, b))
        pvalue = delong_test(a.batch().y, *scores).pvalue if variance.value else result.pvalue
        return replace(result, classic_pvalue=pvalue, bounds=ours.bounds)
    if n_scores < (10 if method.startswith("5x2cv") else 2):
        return Estimate(ours.value)
    if method.startswith("5x2cv"):
        found = (ttest_5x2cv if method == "5x2cv_t" else ftest_5x2cv)(a.scores, b.scores)
        pvalue = found.pvalue or 0.5 ** (n_scores - 1)  # certainty gives way to the sign test
        is_contrary = method == "5x2cv_t" and found.statistic * ours.value < 0
        return Estimate(ours.value, method=method, classic_pvalue=pvalue, is_contrary=is_contrary)
    ratio = inquiry.variance_estimator.design.test_train_ratio if method == "corrected_t" else 0.0
    gaps, noise = differences(a.scores, b.scores)
    variance = Variance((1 / n_scores + ratio) * gaps.var(ddof=1), n_scores - 1)
    return _t_test(float(gaps.mean()), variance, method, n_scores, noise.mean())


def estimate_of_scores(estimator: VarianceEstimator, a: Array, b: Array) -> Estimate:
    """Where there are only the splits' scores, NaN for a failed fit, and no predictions."""
    shared = ~np.isnan(a + b)
    if not shared.any():
        return Estimate()
    gaps, noise = differences(a[shared], b[shared])
    value = unless_noise(gaps.mean(), noise)
    variance = None if estimator.obstacle else estimator.of_scores(gaps, shared)
    if variance is None:
        return Estimate(value)
    return _t_test(value, variance, "split t", len(gaps), noise.mean())


def _t_test(value: float, variance: Variance, method: str, n: int, noise: float = 0.0) -> Estimate:
    """Where all n clusters agree, one that was not seen might yet be as far the other way."""
    if variance.standard_error <= noise and not value:
        return Estimate(value, method=method, classic_pvalue=1.0)
    slope = 2 * abs(value) / n if variance.standard_error <= noise else 0.0
    return Estimate(value, None, method, (Margins(variance, worst_case=WorstCase(slope, 1 / n)),))

"""The test of a difference between two models."""

from dataclasses import replace

import numpy as np

from .._validation import Array
from ..metrics import Metric
from ..stats import (
    critical_value,
    difference_test,
    differences,
    ftest_5x2cv,
    resampled_ttest,
    ttest_5x2cv,
    unless_noise,
)
from ._evidence import Contrast, Evidence
from ._inquiry import Inquiry
from ._intervals import least_doubt
from ._one_test_set import classic_outcome, classic_test, swapped_spread
from ._outcome import Outcome
from ._rules import Rule
from ._spread import Spread, widest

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


def check_test_applies(inquiry: Inquiry, metric: Metric, method: str, rope: float | None) -> None:
    offered: list[str | None] = [*inquiry.rule.classic_tests]
    if len(inquiry.record.splits) == 1 and not inquiry.rule.obstacle:
        offered.append(classic_test(inquiry, metric))
    if method not in offered or (method.startswith("5x2cv") and rope is not None):
        design = inquiry.record.design
        leak = f" with {design.leak} on both sides" if design.leak else ""
        raise ValueError(
            f"method={method!r} needs {CLASSIC_TESTS[method]}; this is {metric.name} on "
            f"{design}{leak}. Use method='auto'."
        )


def difference(
    inquiry: Inquiry, a: Evidence, b: Evidence, alpha: float, method: str = "auto"
) -> Outcome:
    a, b = inquiry.paired(a, b)
    if not (a.n_scores and b.n_scores):
        return Outcome()
    rule, metric, contrast = inquiry.rule, a.metric, Contrast(a, b)
    estimate = float(contrast.estimate)
    if inquiry.obstacle(a.name, b.name):
        return Outcome(estimate)
    is_one_run_each = rule.is_one_test_set and a.n_scores == b.n_scores == 1
    classic = classic_test(inquiry, metric) if is_one_run_each else None
    # DeLong's variance is 0 for a few rows that each model ranks all right or all wrong.
    if (
        method == "auto"
        and classic == "delong"
        and _has_no_doubt(inquiry.spread(contrast), contrast)
    ):
        classic = None
    if classic:
        return classic_outcome(a, b, estimate, method, alpha)
    if method in ("mcnemar", "delong"):  # a subgroup lacks the rows that it needs
        return Outcome(estimate)
    if method != "auto":
        return _classic_on_scores(rule, a.scores, b.scores, method, alpha)

    spread = inquiry.spread(contrast)
    if spread and is_one_run_each and a.record.target.classes is not None and metric.scores_labels:
        spread = widest(spread, swapped_spread(a, b) or spread)
    is_subgroup = inquiry.whole is not None
    if _has_no_doubt(spread, contrast) and (is_subgroup or not _are_twins(a, b)):
        spread = _spread_of_counts(inquiry, contrast, alpha)
        if is_subgroup and estimate and _has_no_doubt(spread, contrast):
            return Outcome(estimate)
    return within_range(tested(estimate, spread, contrast.noise, rule.method, alpha), metric)


def within_range(outcome: Outcome, metric: Metric) -> Outcome:
    """Two scores cannot differ by more than the metric's range."""
    if outcome.limits[0] is None:
        return outcome
    reach = float(metric.kernel.bounds[1] - metric.kernel.bounds[0])
    return replace(outcome, limits=(max(outcome.limits[0], -reach), min(outcome.limits[1], reach)))


def _has_no_doubt(spread: Spread | None, contrast: Contrast) -> bool:
    return spread is not None and bool(spread.error <= contrast.noise)


def _are_twins(a: Evidence, b: Evidence) -> bool:
    return np.array_equal(a.batch().response, b.batch().response)


def _spread_of_counts(inquiry: Inquiry, contrast: Contrast, alpha: float) -> Spread:
    """Two scores that no row moves, such as two perfect ones, keep the doubt of their counts."""
    z, variance = critical_value(1 - alpha), 0.0
    for side in contrast.sides:
        limits = side.metric.sign * np.array(
            least_doubt(side, inquiry.rule.floor(side.metric.kernel), z)
        )
        variance += (np.abs(limits - side.estimate).max(initial=0) / z) ** 2
    return Spread(variance, contrast.first.tested.n_units - 1)


def tested(
    estimate: float, spread: Spread | None, noise: float, method: str, alpha: float
) -> Outcome:
    """A t-test, in which an error no greater than ``noise`` is rounding."""
    if spread is None:
        return Outcome(estimate)
    error = float(spread.error) if spread.error > noise else 0.0
    return Outcome.of(difference_test(estimate, error, float(spread.df)), method, alpha)


def difference_of_scores(rule: Rule, a: Array, b: Array, alpha: float) -> Outcome:
    """Where there are only the splits' scores, NaN for a failed fit, and no predictions."""
    shared = ~np.isnan(a + b)
    if not shared.any():
        return Outcome()
    gaps, noise = differences(a[shared], b[shared])
    spread = None if rule.obstacle else rule.spread_of_scores(gaps, shared)
    return tested(unless_noise(gaps.mean(), noise), spread, noise.mean(), rule.method, alpha)


def _classic_on_scores(rule: Rule, a: Array, b: Array, method: str, alpha: float) -> Outcome:
    estimate = float((a - b).mean())
    if len(a) < (10 if method.startswith("5x2cv") else 2):
        return Outcome(estimate)
    if method.startswith("5x2cv"):
        test = (ttest_5x2cv if method == "5x2cv_t" else ftest_5x2cv)(a, b)
        contrary = method == "5x2cv_t" and test.statistic * estimate < 0
        return Outcome(estimate, test.pvalue, method, contrary=contrary)
    ratio = rule.design.test_train_ratio if method == "corrected_t" else 0.0
    return Outcome.of(resampled_ttest(a, b, test_train_ratio=ratio), method, alpha)

"""Tests and intervals on arrays. Nothing here knows an estimator."""

from ._band import cost_curve_band
from ._bayesian import bayesian_correlated_ttest, bayesian_signed_rank_test
from ._delong import delong_test
from ._error_counts import binomial_test, cochran_q_test, mcnemar_test
from ._friedman import friedman_test
from ._interval import score_interval
from ._posthoc import posthoc_test
from ._resampled import ftest_5x2cv, resampled_ttest, ttest_5x2cv

__all__ = [
    "bayesian_correlated_ttest",
    "bayesian_signed_rank_test",
    "binomial_test",
    "cochran_q_test",
    "cost_curve_band",
    "delong_test",
    "friedman_test",
    "ftest_5x2cv",
    "mcnemar_test",
    "posthoc_test",
    "resampled_ttest",
    "score_interval",
    "ttest_5x2cv",
]

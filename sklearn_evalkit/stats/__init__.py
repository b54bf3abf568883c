"""Tests and intervals on arrays. Nothing here knows an estimator."""

from ._band import cost_curve_band
from ._bayesian import (
    Posterior as Posterior,
    bayesian_correlated_ttest,
    bayesian_signed_rank_test,
)
from ._bootstrap import (
    chunk_sizes as chunk_sizes,
    draw_counts as draw_counts,
)
from ._delong import delong_test
from ._error_counts import binomial_test, cochran_q_test, mcnemar_test
from ._friedman import (
    FriedmanResult as FriedmanResult,
    friedman_of_table as friedman_of_table,
    friedman_test,
    rank_rows as rank_rows,
)
from ._interval import ScoreInterval as ScoreInterval, bootstrap_limits as bootstrap_limits
from ._multiple import (
    adjusted as adjusted,
    dunnett_tail as dunnett_tail,
    holm as holm,
    holm_level as holm_level,
)
from ._posthoc import (
    PosthocResult as PosthocResult,
    posthoc_of_table as posthoc_of_table,
    posthoc_test,
    too_few_data_sets as too_few_data_sets,
    wilcoxon_can_reject as wilcoxon_can_reject,
)
from ._resampled import ftest_5x2cv, resampled_ttest, ttest_5x2cv
from ._results import (
    critical_value as critical_value,
)
from ._score_table import (
    check_data_sets as check_data_sets,
    check_score_columns as check_score_columns,
    check_score_table as check_score_table,
)
from ._ties import differences as differences, noise_of as noise_of, unless_noise as unless_noise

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
    "ttest_5x2cv",
]

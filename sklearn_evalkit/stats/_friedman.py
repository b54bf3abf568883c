"""Friedman's test over many data sets."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from .._validation import Array, read_only
from ._permuted_ranks import permutation_pvalue
from ._results import HypothesisResult, statistic_of, warn_of_certainty
from ._score_table import check_score_table
from ._ties import mid_ranks, noise_of


@dataclass(frozen=True)
class FriedmanResult(HypothesisResult):
    """The statistic is Iman and Davenport's F. Rank 1 is best."""

    chi2: float
    chi2_pvalue: float
    average_ranks: Array
    #: None only in a result that an earlier release pickled.
    exact_pvalue: float | None = None


def rank_rows(table: Array) -> Array:
    return np.array([mid_ranks(-row, noise_of(row)) for row in table])


def friedman_test(
    scores: Any, *, greater_is_better: bool = True, tie_correction: bool = True
) -> FriedmanResult:
    """Test whether several models rank alike over several data sets.

    Parameters
    ----------
    scores : array-like or DataFrame of shape (n_data_sets, n_models)
        One score for each model on each data set. A column of names or ids is refused.
    greater_is_better : bool, default=True
        Pass False for errors and losses.
    tie_correction : bool, default=True
        Correct for ties, as R and SciPy do. Zhou's and Demšar's worked examples do not.

    Returns
    -------
    result
        With ``statistic`` (Iman and Davenport's F), ``pvalue``, ``df``, ``chi2``,
        ``chi2_pvalue``, ``average_ranks`` (1 is best) and ``exact_pvalue``. Judge by the last:
        the other two are approximations that fail on small tables.

    See Also
    --------
    posthoc_test : Which pairs differ.
    rank_models : Both tests, as a table.

    Notes
    -----
    ``exact_pvalue`` permutes the ranks within each data set. All permutations are counted where
    that is quick. Otherwise 19,999 seeded ones are drawn, so that it is at least 0.00005; and past
    1,000 scores it is read from the beta distribution with the permutations' mean and variance.

    References
    ----------
    Demšar (2006). Statistical comparisons of classifiers over multiple data sets. JMLR 7.

    Examples
    --------
    >>> from sklearn_evalkit import friedman_test
    >>> ranks = [[1, 2, 3], [1, 2.5, 2.5], [1, 2, 3], [1, 2, 3]]
    >>> round(friedman_test(ranks, greater_is_better=False, tie_correction=False).statistic, 3)
    24.429
    >>> friedman_test([[0.9, 0.85], [0.8, 0.6], [0.77, 0.76], [0.7, 0.8]]).exact_pvalue
    0.625
    """
    result = friedman_of_table(check_score_table(scores, greater_is_better), tie_correction)
    if math.isinf(result.statistic):
        warn_of_certainty()
    return result


def friedman_of_table(table: Array, tie_correction: bool) -> FriedmanResult:
    """With no warning, for a verdict that rests on ``exact_pvalue``."""
    ranks = rank_rows(table)
    n, k = ranks.shape
    # Mid-ranks are halves, so these sums are exact and perfect agreement leaves exactly 0.
    centred = ranks - (k + 1) / 2
    between = float(np.square(centred.sum(axis=0)).sum())
    total = float(np.square(centred).sum()) if tie_correction else n * k * (k * k - 1) / 12
    chi2 = statistic_of((k - 1) * between, total)
    within = n * total - between
    f = statistic_of((n - 1) * between, within) if within or not between else math.inf
    df = (k - 1, (k - 1) * (n - 1))
    return FriedmanResult(
        f,
        float(special.fdtrc(*df, f)),
        df,
        chi2,
        float(special.chdtrc(k - 1, chi2)),
        read_only(ranks.mean(axis=0)),
        permutation_pvalue(ranks),
    )

"""Friedman's test over many data sets."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from .._validation import Array, check_numbers, read_only
from ._results import HypothesisResult, statistic_of
from ._ties import mid_ranks, noise_of


@dataclass(frozen=True)
class FriedmanResult(HypothesisResult):
    """The statistic is Iman and Davenport's F. Rank 1 is best."""

    chi2: float
    chi2_pvalue: float
    average_ranks: Array


def check_score_table(scores: Any, greater_is_better: bool) -> Array:
    """Data sets x models, turned so that greater is better."""
    table = check_numbers(scores, "scores", vector=False)
    if table.ndim != 2 or min(table.shape) < 2:
        raise ValueError(
            f"scores has shape {table.shape}. Pass a row for each of two or more data sets, and "
            "a column for each of two or more models."
        )
    return table if greater_is_better else -table


def rank_rows(table: Array) -> Array:
    return np.array([mid_ranks(-row, noise_of(row)) for row in table])


def friedman_test(
    scores: Any, *, greater_is_better: bool = True, tie_correction: bool = True
) -> FriedmanResult:
    """Test whether several models rank alike over several data sets.

    Parameters
    ----------
    scores : array-like or DataFrame of shape (n_data_sets, n_models)
        One score for each model on each data set.
    greater_is_better : bool, default=True
        Pass False for errors and losses.
    tie_correction : bool, default=True
        Correct for ties, as R and SciPy do. Zhou's and Demšar's worked examples do not.

    Returns
    -------
    result
        With ``statistic`` (Iman and Davenport's F), ``pvalue``, ``df``, ``chi2``,
        ``chi2_pvalue`` and ``average_ranks`` (1 is best).

    Examples
    --------
    >>> from sklearn_evalkit import friedman_test
    >>> ranks = [[1, 2, 3], [1, 2.5, 2.5], [1, 2, 3], [1, 2, 3]]
    >>> round(friedman_test(ranks, greater_is_better=False, tie_correction=False).statistic, 3)
    24.429
    """
    ranks = rank_rows(check_score_table(scores, greater_is_better))
    n, k = ranks.shape
    # Mid-ranks are halves, so these sums are exact and perfect agreement leaves exactly 0.
    centred = ranks - (k + 1) / 2
    between = float(np.square(centred.sum(axis=0)).sum())
    total = float(np.square(centred).sum()) if tie_correction else n * k * (k * k - 1) / 12
    chi2 = statistic_of((k - 1) * between, total)
    f = statistic_of((n - 1) * between, n * total - between)
    df = (k - 1, (k - 1) * (n - 1))
    return FriedmanResult(
        f,
        float(special.fdtrc(*df, f)),
        df,
        chi2,
        float(special.chdtrc(k - 1, chi2)),
        read_only(ranks.mean(axis=0)),
    )

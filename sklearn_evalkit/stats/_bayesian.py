"""The probabilities that a model is better, or practically the same (Benavoli et al., 2017)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .._validation import Array, Seed, check_count, check_non_negative, make_rng
from ._bootstrap import chunk_sizes
from ._resampled import corrected_mean
from ._results import cdf
from ._ties import check_paired_scores

#: The weight of the prior's one observation, a difference of zero.
_PRIOR_STRENGTH = 0.5


@dataclass(frozen=True)
class Posterior:
    """Three probabilities that add up to 1."""

    a_better: float
    equivalent: float
    b_better: float


def bayesian_correlated_ttest(
    scores_a: ArrayLike,
    scores_b: ArrayLike,
    *,
    test_train_ratio: float,
    rope: float,
    greater_is_better: bool = True,
) -> Posterior:
    """Weigh "better", "equivalent" and "worse" from resampled scores on one data set.

    Parameters
    ----------
    scores_a, scores_b : array-like of shape (n_splits,)
        The models' scores on the same splits.
    test_train_ratio : float
        Test rows over training rows: ``1 / (k - 1)`` for k-fold.
    rope : float
        The region of practical equivalence: differences up to this size do not matter.
    greater_is_better : bool, default=True
        Pass False for errors and losses.

    Returns
    -------
    result
        With the probabilities ``a_better``, ``equivalent`` and ``b_better``.

    See Also
    --------
    compare : With ``rope``, the same question of an Evaluation.
    bayesian_signed_rank_test : Over many data sets.

    References
    ----------
    Benavoli, Corani, Demšar and Zaffalon (2017). Time for a change. JMLR 18.

    Examples
    --------
    >>> from sklearn_evalkit import bayesian_correlated_ttest
    >>> a, b = [0.9, 0.8, 0.85, 0.9, 0.8], [0.85, 0.8, 0.8, 0.8, 0.75]
    >>> round(bayesian_correlated_ttest(a, b, test_train_ratio=1 / 4, rope=0.05).a_better, 3)
    0.5
    """
    mean, error, df = corrected_mean(scores_a, scores_b, test_train_ratio)
    centre = mean if greater_is_better else -mean
    rope = check_non_negative(rope, "rope")
    if error:
        a_better, b_better = cdf((centre - rope) / error, df), cdf((-centre - rope) / error, df)
    else:
        edge = rope * (1 + 1e-9)  # a difference of exactly the rope lies within it
        a_better, b_better = float(centre > edge), float(centre < -edge)
    return Posterior(a_better, max(1 - (a_better + b_better), 0.0), b_better)


def bayesian_signed_rank_test(
    scores_a: ArrayLike,
    scores_b: ArrayLike,
    *,
    rope: float,
    greater_is_better: bool = True,
    n_resamples: int = 50_000,
    random_state: Seed = None,
) -> Posterior:
    """Weigh "better", "equivalent" and "worse" from one score on each of many data sets.

    Parameters
    ----------
    scores_a, scores_b : array-like of shape (n_data_sets,)
        The models' scores.
    rope : float
        The region of practical equivalence: differences up to this size do not matter.
    greater_is_better : bool, default=True
        Pass False for errors and losses.
    n_resamples : int, default=50000
        Draws from the posterior.
    random_state : int, RandomState or None, default=None
        Seeds the draws.

    Returns
    -------
    result
        ``a_better``, ``equivalent`` and ``b_better``: for each outcome, the probability that it
        is the likeliest one on a new data set.

    See Also
    --------
    rank_models : Several models over many data sets.
    bayesian_correlated_ttest : Over the splits of one data set.

    References
    ----------
    Benavoli, Corani, Demšar and Zaffalon (2017). Time for a change. JMLR 18.

    Examples
    --------
    >>> from sklearn_evalkit import bayesian_signed_rank_test
    >>> a, b = [0.9, 0.8, 0.7, 0.95, 0.6, 0.85], [0.8, 0.75, 0.6, 0.9, 0.5, 0.8]
    >>> bayesian_signed_rank_test(a, b, rope=0.01, random_state=0).a_better > 0.99
    True
    """
    width, rng = 2 * check_non_negative(rope, "rope"), make_rng(random_state)
    check_count(n_resamples, "n_resamples")
    gaps, noise = check_paired_scores(scores_a, scores_b)
    if not gaps.any():
        return Posterior(0.0, 1.0, 0.0)
    gaps = np.append(0.0, gaps if greater_is_better else -gaps)
    concentration = np.append(_PRIOR_STRENGTH, np.ones(len(gaps) - 1))
    votes, tolerance = np.zeros(3), float(np.median(noise))
    for size in chunk_sizes(n_resamples, len(gaps)):
        weights = rng.dirichlet(concentration, size)
        a, b = (_mass_beyond(side, weights, width, tolerance) for side in (gaps, -gaps))
        votes += np.bincount(np.argmax([a, 1 - a - b, b], axis=0), minlength=3)
    return Posterior(*(votes / n_resamples).tolist())


def _mass_beyond(gaps: Array, weights: Array, width: float, tolerance: float) -> Array:
    """The weight of the pairs whose gaps sum to more than ``width``; on the edge, half."""
    order = gaps.argsort()
    below = np.pad(weights[:, order].cumsum(axis=1), ((0, 0), (1, 0)))
    low = np.searchsorted(gaps[order], width - gaps - tolerance, side="left")
    high = np.searchsorted(gaps[order], width - gaps + tolerance, side="right")
    mass: Array = (weights * (1 - (below[:, low] + below[:, high]) / 2)).sum(axis=1)
    return mass

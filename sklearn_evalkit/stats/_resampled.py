"""Tests on the scores of resampled splits."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from .._validation import Array, check_choice, check_non_negative, check_numbers
from ._results import DifferenceResult, HypothesisResult, difference_test, statistic_of
from ._ties import check_paired_scores, differences, unless_noise


def corrected_mean(
    scores_a: ArrayLike, scores_b: ArrayLike, test_train_ratio: float
) -> tuple[float, float, int]:
    """The mean difference, Nadeau and Bengio's standard error, and its degrees of freedom."""
    ratio = check_non_negative(test_train_ratio, "test_train_ratio")
    gaps, noise = check_paired_scores(scores_a, scores_b)
    deviation = unless_noise(gaps.std(ddof=1), noise)
    return (
        unless_noise(gaps.mean(), noise),
        deviation * math.sqrt(1 / len(gaps) + ratio),
        len(gaps) - 1,
    )


def resampled_ttest(
    scores_a: ArrayLike,
    scores_b: ArrayLike,
    *,
    test_train_ratio: float,
    alternative: str = "two-sided",
) -> DifferenceResult:
    """Test a mean difference over splits that share rows (Nadeau and Bengio, 2003).

    With an :class:`Evaluation` at hand prefer :func:`compare`, which also guards against the
    variance that scores alone cannot show.

    Parameters
    ----------
    scores_a : array-like of shape (n_splits,)
        One model's scores.
    scores_b : array-like of shape (n_splits,) or float
        The other's, on the same splits; or a number, for a one-sample test.
    test_train_ratio : float
        Test rows over training rows: ``1 / (k - 1)`` for k-fold. 0 gives the plain paired
        t-test, which is valid only for independent splits.
    alternative : {"two-sided", "greater", "less"}, default="two-sided"
        "greater" is that ``a - b`` is positive.

    Returns
    -------
    result
        With ``statistic``, ``pvalue``, ``df``, ``estimate`` and ``standard_error``.
        ``confidence_interval(confidence_level=0.95)`` gives (low, high):
        Student's interval for the difference; one-sided if the test is.

    See Also
    --------
    compare : The test to prefer, from an Evaluation.
    bayesian_correlated_ttest : The probability that two models are equivalent.

    References
    ----------
    Nadeau and Bengio (2003). Inference for the generalization error. Machine Learning 52.

    Examples
    --------
    >>> from sklearn_evalkit import resampled_ttest
    >>> a, b = [0.9, 0.8, 0.85, 0.9, 0.8], [0.85, 0.8, 0.8, 0.8, 0.75]
    >>> round(resampled_ttest(a, b, test_train_ratio=1 / 4).statistic, 3)
    2.108
    """
    return difference_test(*corrected_mean(scores_a, scores_b, test_train_ratio), alternative)


def _five_by_two(scores_a: ArrayLike, scores_b: ArrayLike) -> tuple[Array, float, Array]:
    """The differences, their pooled deviation within a repeat, and their noise."""
    tables = []
    for name, scores in (("scores_a", scores_a), ("scores_b", scores_b)):
        table = check_numbers(scores, name, vector=False)
        if table.shape not in ((5, 2), (10,), (10, 1)):
            raise ValueError(
                f"{name} has shape {table.shape}. Pass 5 repeats x 2 folds, or those 10 scores "
                "in the order of RepeatedKFold."
            )
        tables.append(table.reshape(5, 2))
    gaps, noise = differences(*tables)
    return gaps, unless_noise(math.sqrt(gaps.var(axis=1, ddof=1).mean()), noise), noise


def ttest_5x2cv(
    scores_a: ArrayLike,
    scores_b: ArrayLike,
    *,
    numerator: str = "first_fold",
    alternative: str = "two-sided",
) -> DifferenceResult:
    """Run Dietterich's (1998) 5 x 2 cross-validated t-test.

    Parameters
    ----------
    scores_a, scores_b : array-like of shape (5, 2) or (10,)
        Scores by repeat and fold.
    numerator : {"first_fold", "first_repeat"}, default="first_fold"
        The first difference, as Dietterich has it, or the mean of the first two, as Zhou has
        it, which is more cautious.
    alternative : {"two-sided", "greater", "less"}, default="two-sided"
        "greater" is that ``a - b`` is positive.

    Returns
    -------
    result
        With ``statistic``, ``pvalue``, ``df``, ``standard_error``, and the numerator as
        ``estimate``.
        ``confidence_interval(confidence_level=0.95)`` gives (low, high):
        Student's interval for the difference; one-sided if the test is.

    See Also
    --------
    ftest_5x2cv : A test that reads all ten differences.
    compare : A test that fits any design.

    References
    ----------
    Dietterich (1998). Approximate statistical tests for comparing supervised classification
    learning algorithms. Neural Computation 10.

    Examples
    --------
    >>> from sklearn_evalkit import ttest_5x2cv
    >>> round(ttest_5x2cv([[0.9, 0.8]] * 5, [[0.7, 0.7]] * 5).statistic, 3)
    2.828
    """
    check_choice(numerator, "numerator", ("first_fold", "first_repeat"))
    gaps, deviation, noise = _five_by_two(scores_a, scores_b)
    estimate = gaps[0, 0] if numerator == "first_fold" else gaps[0].mean()
    return difference_test(unless_noise(estimate, noise), deviation, 5, alternative)


def ftest_5x2cv(scores_a: ArrayLike, scores_b: ArrayLike) -> HypothesisResult:
    """Run Alpaydin's (1999) combined 5 x 2 cross-validated F-test.

    Parameters
    ----------
    scores_a, scores_b : array-like of shape (5, 2) or (10,)
        Scores by repeat and fold.

    Returns
    -------
    result
        With ``statistic``, ``pvalue`` and ``df``.

    See Also
    --------
    ttest_5x2cv : The t-test on the same scores.
    compare : A test that fits any design.

    References
    ----------
    Alpaydin (1999). Combined 5 x 2 cv F test for comparing supervised classification learning
    algorithms. Neural Computation.

    Examples
    --------
    >>> from sklearn_evalkit import ftest_5x2cv
    >>> round(ftest_5x2cv([[0.9, 0.8]] * 5, [[0.7, 0.7]] * 5).statistic, 3)
    5.0
    """
    gaps, deviation, _ = _five_by_two(scores_a, scores_b)
    statistic = statistic_of(np.square(gaps).mean(), deviation**2)
    return HypothesisResult(statistic, float(special.fdtrc(10, 5, statistic)), (10, 5))

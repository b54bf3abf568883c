"""Tests on which rows of one test set were classified correctly."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from .._validation import check_choice, check_count, check_fraction, encode_together
from ._results import ALTERNATIVES, HypothesisResult, cdf, interval_about, statistic_of


@dataclass(frozen=True)
class BinomialResult(HypothesisResult):
    """The statistic is the observed error rate."""

    n_errors: int
    n_samples: int
    alternative: str = field(repr=False)

    def confidence_interval(self, confidence_level: float = 0.95) -> tuple[float, float]:
        """Clopper and Pearson's interval for the error rate; one-sided if the test is."""
        level = check_fraction(confidence_level, "confidence_level")
        test = stats.binomtest(self.n_errors, self.n_samples, alternative=self.alternative)
        low, high = test.proportion_ci(level)
        return float(low), float(high)


def binomial_test(
    n_errors: int, n_samples: int, error_rate: float, *, alternative: str = "greater"
) -> BinomialResult:
    """Test one model's error rate on one test set against a stated rate.

    Parameters
    ----------
    n_errors, n_samples : int
        The errors, and the rows of the test set.
    error_rate : float
        The rate under the null hypothesis.
    alternative : {"greater", "less", "two-sided"}, default="greater"
        "greater" is that the true rate is above ``error_rate``.

    Returns
    -------
    result
        With ``statistic`` (the observed rate) and ``pvalue``.
        ``confidence_interval(confidence_level=0.95)`` gives (low, high): Clopper and Pearson's
        interval for the error rate, which is one-sided if the test is.

    See Also
    --------
    score_interval : An interval for any score on one test set.
    mcnemar_test : One model against another.

    Examples
    --------
    >>> from sklearn_evalkit import binomial_test
    >>> binomial_test(3, 3, 0.5).pvalue
    0.125
    """
    check_choice(alternative, "alternative", ALTERNATIVES)
    errors, rows = check_count(n_errors, "n_errors", 0), check_count(n_samples, "n_samples")
    if errors > rows:
        raise ValueError(f"n_errors={errors} exceeds n_samples={rows}. Pass the errors first.")
    rate = check_fraction(error_rate, "error_rate", closed=True)
    pvalue = float(stats.binomtest(errors, rows, rate, alternative).pvalue)
    return BinomialResult(errors / rows, pvalue, None, errors, rows, alternative)


@dataclass(frozen=True)
class McNemarResult(HypothesisResult):
    """``only_a`` and ``only_b`` count the rows that just that model got right."""

    only_a: int
    only_b: int
    n_samples: int
    alternative: str = field(repr=False)

    @property
    def estimate(self) -> float:
        """The difference in accuracy."""
        return (self.only_a - self.only_b) / self.n_samples

    def confidence_interval(self, confidence_level: float = 0.95) -> tuple[float, float]:
        """Agresti and Min's interval for the difference: Wald's, with half a row in each cell."""
        n, lead = self.n_samples + 2, self.only_a - self.only_b
        error = math.sqrt(self.only_a + self.only_b + 1 - lead**2 / n) / n
        low, high = interval_about(lead / n, error, None, confidence_level, self.alternative)
        return max(low, -1.0), min(high, 1.0)


def mcnemar_test(
    y_true: ArrayLike,
    y_pred_a: ArrayLike,
    y_pred_b: ArrayLike,
    *,
    method: str = "exact",
    correction: bool = True,
    alternative: str = "two-sided",
) -> McNemarResult:
    """Test whether two fitted classifiers are equally accurate, on one test set.

    Parameters
    ----------
    y_true, y_pred_a, y_pred_b : array-like of shape (n_samples,)
        True and predicted labels, of any number of classes.
    method : {"exact", "midp", "chi2"}, default="exact"
        The binomial test on the rows where just one model is right, its less cautious mid-p
        form, or the chi-squared approximation.
    correction : bool, default=True
        Correct ``"chi2"`` for continuity.
    alternative : {"two-sided", "greater", "less"}, default="two-sided"
        "greater" is that ``a`` is more accurate.

    Returns
    -------
    result
        With ``statistic`` (chi-squared, or else ``only_a - only_b``), ``pvalue``, ``df``, the
        counts ``only_a`` and ``only_b`` of rows that just that model got right, ``estimate``
        (the difference in accuracy). ``confidence_interval(confidence_level=0.95)`` gives
        (low, high): Agresti and Min's interval for that difference.

    See Also
    --------
    cochran_q_test : The same for several models.
    compare : Any metric, from an Evaluation.

    References
    ----------
    McNemar (1947). Note on the sampling error of the difference between correlated proportions or
    percentages. Psychometrika 12.

    Examples
    --------
    >>> from sklearn_evalkit import mcnemar_test
    >>> mcnemar_test([1] * 6, [1] * 6, [0] * 6).pvalue
    0.03125
    """
    check_choice(method, "method", ("exact", "midp", "chi2"))
    check_choice(alternative, "alternative", ALTERNATIVES)
    _, (true, a, b) = encode_together(y_true=y_true, y_pred_a=y_pred_a, y_pred_b=y_pred_b)
    only_a, only_b = int(((a == true) & (b != true)).sum()), int(((a != true) & (b == true)).sum())
    discordant, lead = only_a + only_b, only_a - only_b
    two_sided = alternative == "two-sided"
    # The lead in the direction of the alternative.
    margin = abs(lead) if two_sided else lead if alternative == "greater" else -lead
    if method == "chi2":
        statistic = statistic_of(max(abs(lead) - correction, 0) ** 2, discordant)
        tail = cdf((correction - margin) / math.sqrt(max(discordant, 1)), None)
    else:
        statistic, losses = float(lead), (discordant - margin) // 2
        tail = stats.binom.cdf(losses, discordant, 0.5)
        if method == "midp":
            tail -= stats.binom.pmf(losses, discordant, 0.5) / 2
    no_evidence = not discordant or (two_sided and not lead)
    pvalue = 1.0 if no_evidence else min(float(tail) * (1 + two_sided), 1.0)
    df = 1 if method == "chi2" else None
    return McNemarResult(statistic, pvalue, df, only_a, only_b, len(true), alternative)


def cochran_q_test(y_true: ArrayLike, y_preds: Any) -> HypothesisResult:
    """Test whether several fitted classifiers are all equally accurate, on one test set.

    Parameters
    ----------
    y_true : array-like of shape (n_samples,)
        True labels.
    y_preds : sequence, dict or DataFrame
        One vector of predicted labels for each classifier; in a frame, one column.

    Returns
    -------
    result
        With ``statistic``, ``pvalue`` and ``df``.

    See Also
    --------
    mcnemar_test : Whether one pair differs.

    References
    ----------
    Cochran (1950). The comparison of percentages in matched samples. Biometrika 37.

    Examples
    --------
    >>> from sklearn_evalkit import cochran_q_test
    >>> cochran_q_test([1, 1, 1], [[1, 1, 1], [1, 1, 0], [0, 0, 0]]).statistic
    4.666...
    """
    vectors: Iterable[Any] = y_preds
    if isinstance(y_preds, Mapping) or hasattr(y_preds, "columns"):
        vectors = [y_preds[key] for key in getattr(y_preds, "columns", y_preds)]
    named = {f"y_preds[{position}]": vector for position, vector in enumerate(vectors)}
    k = len(named)
    if k < 2:
        raise ValueError("y_preds must hold a prediction vector for each of two or more models.")
    _, (true, *predicted) = encode_together(y_true=y_true, **named)
    correct = np.array([each == true for each in predicted])
    by_model, by_row = correct.sum(axis=1), correct.sum(axis=0)
    statistic = statistic_of(k * k * (k - 1) * by_model.var(), by_row @ (k - by_row))
    return HypothesisResult(statistic, float(special.chdtrc(k - 1, statistic)), k - 1)

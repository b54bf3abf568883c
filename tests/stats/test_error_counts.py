import numpy as np
import pandas as pd
import pytest
from scipy import stats

import sklearn_evalkit as ek
from tests.helpers import close, reference, verdict


@reference("binomial")
def test_binomial_reference(given, expected):
    counts = given["errors"], given["n"], given["epsilon0"]
    assert ek.binomial_test(*counts).pvalue == close(expected["p_greater"])
    for alternative, suffix in (("greater", "_greater"), ("less", "_less"), ("two-sided", "")):
        found = ek.binomial_test(*counts, alternative=alternative)
        assert found.pvalue == close(expected["p" + (suffix or "_two_sided")])
        assert found.confidence_interval() == pytest.approx(expected[f"ci95{suffix}"], abs=1e-9)


@reference("mcnemar")
def test_mcnemar_reference(given, expected):
    exact = ek.mcnemar_test(**given)
    assert (exact.only_a, exact.only_b) == (expected["b"], expected["c"])
    assert exact.pvalue == close(expected["p_exact"])
    assert ek.mcnemar_test(**given, method="midp").pvalue == close(expected["p_mid"])
    for correction, key in ((True, "chi2_corrected_r"), (False, "chi2")):
        found = ek.mcnemar_test(**given, method="chi2", correction=correction)
        assert (found.statistic, found.pvalue) == verdict(expected[key], expected[f"p_{key}"])


@pytest.mark.parametrize("alternative", ["greater", "less"])
def test_mcnemar_one_sided_and_interval(alternative):
    a = np.repeat([1, 0, 1], [9, 3, 8])
    rows = np.ones(20), a, np.where(np.arange(20) < 12, 1 - a, a)
    expected = stats.binomtest(9, 12, alternative=alternative).pvalue
    assert ek.mcnemar_test(*rows, alternative=alternative).pvalue == close(expected)
    assert ek.mcnemar_test(*rows, alternative=alternative, method="chi2").pvalue == pytest.approx(
        expected, abs=0.005
    )
    margin = stats.norm.ppf(0.975) * np.sqrt((9.5 + 3.5) - 6**2 / 22) / 22
    assert ek.mcnemar_test(*rows).confidence_interval() == close((6 / 22 - margin, 6 / 22 + margin))


@reference("cochran")
def test_cochran_reference(given, expected):
    by_name = {str(number): each for number, each in enumerate(given["y_preds"])}
    for predictions in (given["y_preds"], by_name, pd.DataFrame(by_name)):
        found = ek.cochran_q_test(given["y_true"], predictions)
        assert (found.statistic, found.pvalue) == verdict(expected["q"], expected["p_value"])
        assert found.df == expected["df"]


def test_refuses():
    with pytest.raises(ValueError, match="exceeds"):
        ek.binomial_test(100, 3, 0.1)
    with pytest.raises(ValueError, match="two or more"):
        ek.cochran_q_test([0, 1], [[0, 1]])
    with pytest.raises(TypeError, match="same labels"):
        ek.mcnemar_test([0, 1], ["0", "1"], [0, 1])

from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sklearn_evalkit import friedman_test, posthoc_test
from tests.helpers import close, reference, verdict

pytestmark = pytest.mark.filterwarnings("ignore:The difference is the same", "ignore:With . data")

# Zhou, Machine Learning, Table 2.5.
ZHOU = [[1, 2, 3], [1, 2.5, 2.5], [1, 2, 3], [1, 2, 3]]
# Demšar (2006), JMLR 7, Table 6: the printed ranks, a row for each of the four learners.
DEMSAR = np.transpose(
    [
        [4, 1, 4, 4, 4, 1, 3, 2.5, 4, 2.5, 4, 3, 4, 3],
        [3, 2, 1, 1, 2, 2.5, 2, 2.5, 3, 2.5, 2.5, 2, 1, 1],
        [2, 3, 2, 3, 3, 4, 4, 4, 2, 2.5, 1, 4, 2, 4],
        [1, 4, 3, 2, 1, 2.5, 1, 1, 1, 2.5, 2.5, 1, 3, 2],
    ]
)


def critical_difference(scores, method, alpha=0.05):
    return posthoc_test(scores, method=method, alpha=alpha).critical_difference


@reference("friedman")
def test_reference(given, expected):
    scores = given["scores"]
    for tie_correction, suffix in ((False, ""), (True, "_tie_corrected")):
        found = friedman_test(scores, tie_correction=tie_correction)
        assert (found.statistic, found.pvalue) == verdict(
            expected[f"f{suffix}"], expected[f"p_f{suffix}"]
        )
        assert (found.chi2, found.chi2_pvalue) == verdict(
            expected[f"chi2{suffix}"], expected[f"p_chi2{suffix}"]
        )
    assert found.average_ranks == close(expected["average_ranks"])
    assert list(found.df) == expected["df"]
    for method in ("nemenyi", "bonferroni_dunn"):
        for alpha, suffix in ((0.05, "05"), (0.1, "10")):
            assert critical_difference(scores, method, alpha) == close(
                expected[f"{method}_cd_{suffix}"], 1e-6
            )
    pairs = tuple(np.transpose(expected["pairs"]))
    nemenyi = posthoc_test(scores, method="nemenyi").pvalues
    assert nemenyi[pairs] == pytest.approx(expected["nemenyi_p"], abs=1e-6)
    wilcoxon = expected["wilcoxon"]["exact" if len(scores) <= 50 else "normal"]
    assert posthoc_test(scores).pvalues.T[pairs] == close(wilcoxon["p_holm"])


def test_printed_examples():
    options = {"greater_is_better": False, "tie_correction": False}
    assert round(friedman_test(ZHOU, **options).statistic, 3) == 24.429
    assert round(critical_difference(ZHOU, "nemenyi"), 3) == 1.657
    found = friedman_test(DEMSAR, **options)
    assert found.average_ranks.round(3).tolist() == [3.143, 2.0, 2.893, 1.964]
    assert (round(found.chi2, 2), round(found.statistic, 2)) == (9.28, 3.69)
    assert round(critical_difference(DEMSAR, "nemenyi"), 2) == 1.25
    assert round(critical_difference(DEMSAR, "bonferroni_dunn"), 3) == 1.168  # printed as 1.16


def test_many_data_sets_use_the_normal_approximation():
    a, b = np.random.default_rng(0).integers(9, size=(2, 70))
    expected = stats.wilcoxon(a, b, method="approx", correction=False).pvalue
    assert posthoc_test(np.column_stack([a, b]) / 10).pvalues[0, 1] == close(expected)


@pytest.mark.parametrize("control", ["C4.5", 0])
def test_against_a_control(control):
    ranks = pd.DataFrame(DEMSAR, columns=["C4.5", "m", "cf", "m+cf"])
    found = posthoc_test(ranks, method="bonferroni_dunn", control=control, greater_is_better=False)
    z = (DEMSAR[:, 0].mean() - DEMSAR[:, 3].mean()) / np.sqrt(4 * 5 / (6 * 14))
    assert found.pvalues[0, 3] == close(3 * 2 * stats.norm.sf(z))
    assert np.isnan(found.pvalues[1, 2])
    assert found.groups == (("m+cf",), ("m", "cf", "C4.5"))
    with pytest.raises(ValueError, match="not a model"):
        posthoc_test(ranks, control="other")


def test_float_noise_is_a_tie_and_a_huge_score_hides_nothing():
    found = friedman_test([[0.1 + 0.2, 0.3, -1e30], [0.31, 0.3, -1e30]])
    assert found.average_ranks.tolist() == [1.25, 1.75, 3]


def test_warns_when_wilcoxon_cannot_reject():
    with pytest.warns(UserWarning, match="Nemenyi"):
        posthoc_test(np.random.default_rng(0).random((8, 5)))
    with pytest.raises(ValueError, match="two or more data sets"):
        friedman_test([[1, 2, 3]])


def spread(table):
    return np.square(np.sum(table, axis=-2)).sum(axis=-1)


def test_exact_pvalue_by_hand():
    always_ahead = friedman_test([[0.9, 0.85], [0.8, 0.6], [0.77, 0.76]])
    assert (always_ahead.pvalue, always_ahead.exact_pvalue) == (0, 0.25)
    assert friedman_test(ZHOU).exact_pvalue == close(12 / 1296)
    assert friedman_test([[1, 1], [2, 2]]).exact_pvalue == 1


@pytest.mark.parametrize("shape", [(4, 3), (3, 4), (9, 2), (2, 5)])
def test_exact_pvalue_is_the_share_of_all_permutations(shape):
    scores = np.random.default_rng(1).integers(4, size=shape) + np.arange(shape[1]) // 2
    ranks = stats.rankdata(scores, axis=1)
    tables = np.array(list(product(*map(permutations, ranks))))
    assert friedman_test(scores).exact_pvalue == close(np.mean(spread(tables) >= spread(ranks)))


def test_two_models_get_the_sign_test():
    scores = np.column_stack([np.arange(300) < 170, np.full(300, 0.5)])
    assert friedman_test(scores).exact_pvalue == close(stats.binomtest(170, 300).pvalue)


@pytest.mark.parametrize("shape", [(12, 7), (3, 20), (150, 9), (3, 400)])
def test_larger_tables_agree_with_plain_shuffling_in_any_order(shape):
    rng = np.random.default_rng(2)
    scores = (rng.normal(size=shape) + np.linspace(0, 1.5, shape[1]) / shape[0] ** 0.5).round()
    ranks = stats.rankdata(scores, axis=1)
    shuffled = rng.permuted(np.tile(ranks, (4000, 1, 1)), axis=2)
    expected = np.mean(spread(shuffled) >= spread(ranks))
    pvalue = friedman_test(scores).exact_pvalue
    assert pvalue == pytest.approx(expected, abs=4 * np.sqrt(expected * (1 - expected) / 3000))
    assert friedman_test(scores[::-1, ::-1]).exact_pvalue == pvalue

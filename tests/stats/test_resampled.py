import numpy as np
import pytest
from scipy import stats

import sklearn_evalkit as ek
from tests.helpers import close, reference, verdict

pytestmark = pytest.mark.filterwarnings("ignore:The difference is the same")


@reference("resampled_t")
def test_resampled_reference(given, expected):
    scores, ratio = (given["scores_a"], given["scores_b"]), given["n_test"] / given["n_train"]
    plain = ek.resampled_ttest(*scores, test_train_ratio=0)
    assert (plain.statistic, plain.pvalue) == verdict(expected["t"], expected["p_value"])
    found = ek.resampled_ttest(*scores, test_train_ratio=ratio)
    assert (found.statistic, found.pvalue) == verdict(
        expected["corrected_t"], expected["corrected_p_value"]
    )
    assert (found.df, found.estimate) == close((expected["df"], expected["mean_difference"]))
    assert found.confidence_interval() == close(expected["corrected_ci95"])
    greater = ek.resampled_ttest(*scores, test_train_ratio=ratio, alternative="greater").pvalue
    assert greater == close(
        1 if expected["corrected_p_greater"] is None else expected["corrected_p_greater"]
    )
    chances = [expected[f"bayes_{key}"] for key in ("left_a_better", "rope", "right_b_better")]
    for greater_is_better, step in ((True, 1), (False, -1)):
        posterior = ek.bayesian_correlated_ttest(
            *scores, test_train_ratio=ratio, rope=given["rope"], greater_is_better=greater_is_better
        )
        assert list(vars(posterior).values()) == close(chances[::step])


@reference("five_by_two")
def test_five_by_two_reference(given, expected):
    flat = {key: np.ravel(value) for key, value in given.items()}
    for found, keys in (
        (ek.ttest_5x2cv(**given), ("dietterich_t", "dietterich_p")),
        (ek.ttest_5x2cv(**flat, numerator="first_repeat"), ("zhou_t", "zhou_p")),
        (ek.ftest_5x2cv(**given), ("alpaydin_f", "alpaydin_p")),
    ):
        assert (found.statistic, found.pvalue) == verdict(*(expected[key] for key in keys))


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
@pytest.mark.parametrize("scale", [1, 1e-14])
def test_one_sample_agrees_with_scipy(alternative, scale):
    scores = scale * np.array([0.7, 0.8, 0.75, 0.9])
    found = ek.resampled_ttest(scores, 0.7 * scale, test_train_ratio=0, alternative=alternative)
    expected = stats.ttest_1samp(scores / scale, 0.7, alternative=alternative)
    assert found.pvalue == close(expected.pvalue)
    limits = np.array(found.confidence_interval(0.9)) / scale + 0.7
    assert limits == close(np.array(expected.confidence_interval(0.9)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ek.resampled_ttest([1], [2], test_train_ratio=0), "two or more"),
        (lambda: ek.resampled_ttest([1, 2], [2, 2], test_train_ratio=-1), "test_train_ratio"),
        (
            lambda: ek.resampled_ttest([1, 2], 0, test_train_ratio=0, alternative="more"),
            "alternative",
        ),
        (lambda: ek.ttest_5x2cv(np.ones((2, 5)), np.ones((2, 5))), "5 repeats x 2 folds"),
    ],
)
def test_refuses(call, message):
    with pytest.raises(ValueError, match=message):
        call()

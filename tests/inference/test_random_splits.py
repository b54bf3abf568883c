"""The variance of random splits, against SciPy's standard errors and planted variances."""

from unittest import mock

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit
from sklearn import model_selection as ms

import sklearn_evalkit as ek
from sklearn_evalkit.inference import tuned
from tests.helpers import close, fixed, variance_of

N = 900
MAE = "neg_mean_absolute_error"
OF_ROWS = np.random.default_rng(0).normal(size=N)
DESIGNS = [
    ms.ShuffleSplit(60, test_size=300, random_state=0),
    ms.ShuffleSplit(60, train_size=100, test_size=400, random_state=0),
    ek.Bootstrap(60, random_state=0),
    ms.RepeatedKFold(n_splits=5, n_repeats=10, random_state=0),
    ms.RepeatedKFold(n_splits=2, n_repeats=10, random_state=0),
]


def with_losses(cv, of_predictions=0, of_fits=0):
    """Model a's loss is 9, plus a row's own part, plus noise of those standard deviations."""
    rng, splits = np.random.default_rng(1), list(cv.split(OF_ROWS))
    losses = [
        9 + OF_ROWS[test] + of_predictions * rng.normal(size=len(test)) + of_fits * rng.normal()
        for _, test in splits
    ]
    given = {"a": {"predict": losses}, "b": {"predict": [0 * each + 9 for each in losses]}}
    return ek.Evaluation.from_predictions(np.zeros(N), splits, given), losses


@pytest.mark.parametrize("cv", [*DESIGNS, ms.KFold(5), ms.LeaveOneOut()], ids=str)
def test_every_design_has_the_same_variance_where_only_the_rows_vary(cv):
    ev, _ = with_losses(cv)
    expected = close(np.sqrt(1.8) * stats.sem(OF_ROWS), 0.04)
    assert ek.summarize(ev, MAE)[0].standard_error == expected
    assert ek.compare(ev, MAE)[0].standard_error == expected


@pytest.mark.parametrize("cv", DESIGNS, ids=str)
def test_noise_that_changes_with_the_fit_widens_a_score_and_a_difference(cv):
    ev, losses = with_losses(cv, of_predictions=1.5)
    n_tests = sum(map(len, losses)) / N
    of_rows, of_one_test = (1 + 1.5**2 / n_tests) / N, (1 + 1.5**2) / N
    of_a_score = 1.8 * of_rows + 0.45 * (of_one_test - of_rows)
    assert variance_of(ev, MAE, "a")[1] ** 2 == close(of_a_score, 0.15)
    assert variance_of(ev, MAE)[1] ** 2 == close(of_a_score, 0.15)


@pytest.mark.parametrize("cv", [ms.KFold(5), *DESIGNS], ids=str)
def test_fits_that_differ_far_more_than_rows_are_not_taken_for_sure(cv):
    ev, losses = with_losses(cv, of_fits=2)
    _, error, df = variance_of(ev, MAE)
    assert error == close(stats.sem([each.mean() for each in losses]), 0.1)
    assert df < 1.2 * len(losses)


Y = np.arange(600) % 2
FOLDS = list(ms.StratifiedKFold(10).split(Y, Y))
DOUBT_OF_SHARES = 1 / np.sqrt(600 / 4)


def from_class_shares(method, said):
    """What recall's standard error has beyond that of a model whose probabilities never move."""
    labels = 1.0 * (said > 0.5)
    with mock.patch.multiple(tuned, FLAGS=0, CLASS_SHARES=1):
        moving, still = (
            variance_of(fixed(Y, FOLDS, *given[:1], m=given[1]), "recall")[1]
            for given in ((method, said), ("predict_proba", labels))
        )
    return np.sqrt(moving**2 - still**2)


def test_a_weak_learner_s_recall_moves_with_the_class_shares():
    log_odds = 0.6 * (np.random.default_rng(0).normal(size=600) + 0.6 * (Y - 0.5))
    moved = stats.norm.cdf(0.3 + DOUBT_OF_SHARES / 0.6) - stats.norm.cdf(0.3)
    assert from_class_shares("predict_proba", expit(log_odds)) == close(moved, 0.2)
    assert from_class_shares("predict", 1 * (log_odds > 0)) == close(moved, 0.3)


def test_votes_move_with_them_too():
    """Five neighbours, each of which is positive a little more often."""
    votes = np.random.default_rng(0).binomial(5, 0.5, 600)
    moved = stats.binom.sf(2, 5, expit(DOUBT_OF_SHARES)) - 0.5
    shift = from_class_shares("predict_proba", votes / 5)  # smoothing blurs so coarse a scale
    assert shift < moved < np.sqrt(tuned.CLASS_SHARES) * shift


def test_a_plain_bootstrap_shows_the_class_shares_itself():
    weak = expit(0.1 * (Y - 0.5) + 0.2 * np.random.default_rng(0).normal(size=600))
    plain, stratified = (
        variance_of(fixed(Y, cv.split(Y, Y), "predict_proba", m=weak), "recall")[1]
        for cv in (ek.Bootstrap(10, stratify=each, random_state=0) for each in (False, True))
    )
    assert stratified > 2 * plain


def test_fits_that_flag_unlike_shares_widen_recall_and_leave_accuracy():
    """Each fit has its own threshold, as where a few training rows are everyone's neighbours."""
    rng = np.random.default_rng(0)
    score, splits = (
        rng.normal(size=600) + Y - 0.5,
        list(ek.RepeatedStratifiedHoldOut(random_state=0).split(Y, Y)),
    )

    def errors(spread):
        said = [1.0 * (score[test] > spread * rng.normal()) for _, test in splits]
        ev = ek.Evaluation.from_predictions(Y, splits, {"m": {"predict_proba": said}})
        return np.array([variance_of(ev, each)[1] for each in ("recall", "accuracy")])

    recall, accuracy = errors(0.25) / errors(0)
    assert recall > 1.4 > 1.2 > accuracy

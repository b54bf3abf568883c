"""The rule for designs that test a row many times, worked out in plain NumPy."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit
from sklearn import model_selection as ms

import sklearn_evalkit as ek
from tests.helpers import close, fixed, variance_of

N = 90
MAE = "neg_mean_absolute_error"


def losses_of(cv, lasting_share):
    """A table of splits by rows, NaN where a row is not tested, and its Evaluation."""
    rng, splits = np.random.default_rng(0), list(cv.split(np.zeros(N)))
    of_rows, table = rng.normal(size=N), np.full((len(splits), N), np.nan)
    for row, (_, test) in zip(table, splits, strict=True):
        noise = np.sqrt(1 - lasting_share) * rng.normal(size=len(test))
        row[test] = 9 + np.sqrt(lasting_share) * of_rows[test] + noise
    given = {
        "a": {"predict": [row[test] for row, (_, test) in zip(table, splits, strict=True)]},
        "b": {"predict": [np.full(len(test), 9) for _, test in splits]},
    }
    return table, ek.Evaluation.from_predictions(np.zeros(N), splits, given)


def standard_error(table, n_means, a, c):
    psi, times = table - np.nanmean(table), np.isfinite(table).sum(axis=0)
    n_equal = times.sum() ** 2 / (times @ times)
    over_n = n_equal / (n_equal - 1) / N
    once = np.nanmean(psi**2) * over_n
    products = np.sum(np.nansum(psi, axis=0) ** 2) - np.nansum(psi**2)
    lasting = np.clip(products / np.sum(times * (times - 1)) * over_n, 0.02 * once, once)
    noise = np.nanmean(table, axis=1).reshape(n_means, -1).mean(axis=1).var(ddof=1) / n_means
    seen = lasting + noise
    df = min(n_equal - 1, (n_means - 1) * (seen / noise) ** 2)
    return np.sqrt(seen + min(a * np.sqrt(seen * (once - lasting)), c * seen)), df


@pytest.mark.parametrize("lasting_share", [0, 0.3, 0.9])
@pytest.mark.parametrize(
    ("cv", "n_means", "constants"),
    [
        (ms.ShuffleSplit(30, test_size=30, random_state=0), 30, (1.4, 1)),
        (ms.ShuffleSplit(30, train_size=10, test_size=40, random_state=0), 30, (1.4, 1)),
        (ek.Bootstrap(30, random_state=0), 30, (1.4, 1)),
        (ms.RepeatedKFold(n_splits=5, n_repeats=10, random_state=0), 10, (1.6, 2)),
        (ms.RepeatedKFold(n_splits=2, n_repeats=5, random_state=0), 5, (1.6, 1.2)),
    ],
)
def test_by_hand(cv, n_means, constants, lasting_share):
    table, ev = losses_of(cv, lasting_share)
    mean = np.nanmean(table, axis=1).mean()
    assert variance_of(ev, MAE) == close((9 - mean, *standard_error(table, n_means, *constants)))
    assert variance_of(ev, MAE, "a") == close((-mean, *standard_error(table, n_means, 2, 2)))


Y = np.arange(600) % 2
FOLDS = list(ms.StratifiedKFold(10).split(Y, Y))
DOUBT_OF_SHARES = 1 / np.sqrt(600 / 4)


def from_class_shares(method, said):
    """What recall's standard error has beyond that of a model whose probabilities never move."""
    labels = 1.0 * (said > 0.5)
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
    assert from_class_shares("predict_proba", votes / 5) == close(moved, 0.25)


def test_a_plain_bootstrap_shows_the_class_shares_itself():
    weak = expit(0.1 * (Y - 0.5) + 0.2 * np.random.default_rng(0).normal(size=600))
    plain, stratified = (
        variance_of(fixed(Y, cv.split(Y, Y), "predict_proba", m=weak), "recall")[1]
        for cv in (ek.Bootstrap(10, stratify=each, random_state=0) for each in (False, True))
    )
    assert stratified > 2 * plain


def test_rows_that_sway_a_whole_fit_widen_recall_and_leave_accuracy():
    """Each fit has its own threshold, as where a few training rows are everyone's neighbours."""
    rng = np.random.default_rng(0)
    score, splits = (
        rng.normal(size=600) + Y - 0.5,
        list(ek.RepeatedStratifiedHoldOut(random_state=0).split(Y, Y)),
    )

    def errors(sway):
        said = [1.0 * (score[test] > sway * rng.normal()) for _, test in splits]
        ev = ek.Evaluation.from_predictions(Y, splits, {"m": {"predict_proba": said}})
        return np.array([variance_of(ev, each)[1] for each in ("recall", "accuracy")])

    recall, accuracy = errors(0.25) / errors(0)
    assert recall > 1.6
    assert accuracy < 1.4

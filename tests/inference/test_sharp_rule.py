"""The rule for designs that test a row many times, worked out in plain NumPy."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit
from sklearn import model_selection as ms
from sklearn.metrics import recall_score

import sklearn_evalkit as ek
from tests.helpers import close, fixed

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
    once = np.nanmean(psi**2) / (N - 1)
    products = np.sum(np.nansum(psi, axis=0) ** 2) - np.nansum(psi**2)
    lasting = np.clip(products / np.sum(times * (times - 1)) / (N - 1), 0.02 * once, once)
    noise = np.nanmean(table, axis=1).reshape(n_means, -1).mean(axis=1).var(ddof=1) / n_means
    seen, squares = lasting + noise, np.nanmean(psi, axis=0) ** 2
    df = min(
        2 * N * squares.mean() ** 2 / squares.var(), N - 1, (n_means - 1) * (seen / noise) ** 2
    )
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
    mean, (error, df) = np.nanmean(table, axis=1).mean(), standard_error(table, n_means, *constants)
    posterior, (row,) = stats.t(df, 9 - mean, error), ek.compare(ev, MAE, rope=0.05)
    assert (row.low, row.high) == close(posterior.interval(0.95))
    assert row.a_better == close(posterior.sf(0.05))
    error, df = standard_error(table, n_means, 2, 2)
    assert ek.summarize(ev, MAE)[0].low == close(
        -mean * np.exp(stats.t.ppf(0.975, df) * error / mean)
    )


def test_a_weak_learner_s_recall_moves_with_the_class_shares():
    y, rng = np.arange(600) % 2, np.random.default_rng(0)
    log_odds = 0.1 * (y - 0.5) + 0.2 * rng.normal(size=600)
    folds = list(ms.StratifiedKFold(10).split(y, y))
    seen = ek.summarize(fixed(y, folds, "predict_proba", m=expit(log_odds)), "recall")
    unseen = ek.summarize(fixed(y, folds, m=1 * (log_odds > 0)), "recall")
    moved = recall_score(y, log_odds > -0.3) - recall_score(y, log_odds > 0.3)
    term = moved / 2 / np.sqrt(600 / 4) / 0.3
    margins = [(table[0].high - table[0].low) / 2 for table in (seen, unseen)]
    assert margins[0] == close(np.hypot(margins[1], 1.96 * term), 0.03)
    assert "Bootstrap()" in unseen.footer
    assert "class shares" not in seen.footer


@pytest.mark.parametrize("stratify", [False, True])
def test_a_plain_bootstrap_shows_the_class_shares_itself(stratify):
    y = np.arange(N) % 2
    splits = ek.Bootstrap(10, stratify=stratify, random_state=0).split(y, y)
    assert ("class shares" in ek.summarize(fixed(y, splits, m=y), "f1").footer) == stratify

"""Us against each peer, on the same input. A race starts only once the answers agree."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pauc
import rapidstats
from mlxtend.evaluate import BootstrapOutOfBag, bootstrap_point632_score
from numpy.testing import assert_allclose
from scipy.special import expit
from scipy.stats import bootstrap
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedShuffleSplit, cross_validate
from sklearn.naive_bayes import GaussianNB

import sklearn_evalkit as ek

from .measure import typical_times

METRICS = [
    "accuracy",
    "precision",
    "recall",
    "f1",
    "roc_auc",
    "average_precision",
    "neg_log_loss",
    "matthews_corrcoef",
]


class Race(NamedTuple):
    work: str
    peer: str
    ours: Callable
    theirs: Callable
    #: Raises unless the two answers agree; None against a mere yardstick.
    check: Callable | None
    #: The least ratio of their time to ours that we accept.
    must: float | None


def scored_rows(n):
    """Labels, 30% of them positive, and two models' scores."""
    rng = np.random.default_rng(0)
    y = (rng.random(n) < 0.3).astype(int)
    return y, y + rng.standard_normal(n), y + rng.standard_normal(n)


def cost_curves():
    y, score, _ = scored_rows(10_000_000)

    def ours():
        return ek.cost_curve(y, score)

    def is_lower_envelope(curve, roc):
        (x, cost, _), (fpr, tpr, _) = curve, roc
        for at in np.linspace(0, 1, 11):
            least = (at * (1 - tpr) + (1 - at) * fpr).min()
            assert_allclose(np.interp(at, x, cost), least, atol=1e-9)

    work = "cost_curve, 10M rows"
    yield Race(work, "roc_curve", ours, lambda: roc_curve(y, score), is_lower_envelope, 6)
    yield Race(work, "one np.sort", ours, lambda: np.sort(score), None, None)
    confident = expit(8 * score - 4)
    yield Race(
        "cost_curve, 10M probabilities, most near 0 or 1",
        "roc_curve",
        lambda: ek.cost_curve(y, confident),
        lambda: roc_curve(y, confident),
        is_lower_envelope,
        6,
    )


def delong():
    y, a, b = scored_rows(1_000_000)
    yield Race(
        "delong_test, 1M rows",
        "pauc",
        lambda: ek.delong_test(y, a, b),
        lambda: pauc.compare(pauc.ROC(y, a), pauc.ROC(y, b)),
        lambda ours, theirs: assert_allclose(ours.pvalue, theirs.p_value, rtol=1e-6),
        5,
    )


def _same_interval(ours, theirs):
    # A limit from 1,000 resamples has a standard error of 2% of the interval's width.
    assert_allclose([ours.low, ours.high], [theirs[0], theirs[-1]], atol=(ours.high - ours.low) / 8)


def intervals():
    y, score, _ = scored_rows(10_000)
    options = {"method": "bootstrap", "random_state": 0}

    def ours():
        return ek.score_interval(y, score, scoring="roc_auc", **options)

    def by_scipy():
        found = bootstrap(
            (y, score), roc_auc_score, n_resamples=1000, paired=True, method="percentile", rng=0
        )
        return found.confidence_interval

    work, peer = "score_interval, AUC, 10k rows x 1,000", rapidstats.Bootstrap(1000, seed=0)
    yield Race(work, "rapidstats", ours, lambda: peer.roc_auc(y, score), _same_interval, 4)
    yield Race(work, "scipy.stats.bootstrap", ours, by_scipy, _same_interval, 40)

    true, other, _ = scored_rows(100_000)
    labels = (other > 0.5).astype(int)
    yield Race(
        "score_interval, F1, 100k rows x 1,000",
        "rapidstats",
        lambda: ek.score_interval(true, labels, scoring="f1", **options),
        lambda: peer.confusion_matrix(true, labels).fbeta,
        _same_interval,
        250,
    )


def splitters():
    y = scored_rows(1_000_000)[0]
    X = np.zeros((len(y), 1))

    def run(cv):
        # As in a search, each split is dropped when the next comes.
        return lambda: deque(cv.split(X, y), maxlen=1)

    def same_sizes(tolerance):
        def check(*answers):
            sizes = [[(len(a), len(b), y[b].sum()) for a, b in splits] for splits in answers]
            assert_allclose(*sizes, rtol=tolerance)

        return check

    yield Race(
        "RepeatedStratifiedHoldOut, 1M rows x 10",
        "StratifiedShuffleSplit",
        run(ek.RepeatedStratifiedHoldOut(10, random_state=0)),
        run(StratifiedShuffleSplit(10, test_size=1 / 3, random_state=0)),
        same_sizes(1e-5),
        6,
    )
    yield Race(
        "Bootstrap, 1M rows x 10",
        "mlxtend's BootstrapOutOfBag",
        run(ek.Bootstrap(10, random_state=0)),
        run(BootstrapOutOfBag(10, random_seed=0)),
        same_sizes(0.02),
        40,
    )


def evaluations():
    (X, y), model = load_breast_cancer(return_X_y=True), GaussianNB()
    cv = RepeatedStratifiedKFold(n_splits=10, n_repeats=10, random_state=0)

    def ours():
        return ek.summarize(ek.evaluate(model, X, y, cv=cv), METRICS)

    def bare_loop():
        found = []
        for train, test in cv.split(X, y):
            fitted = clone(model).fit(X[train], y[train])
            found.append((test, fitted.predict(X[test]), fitted.predict_proba(X[test])))
        return found

    def same_scores(table, results):
        means = [results[f"test_{metric}"].mean() for metric in METRICS]
        assert_allclose([row.estimate for row in table], means, rtol=1e-12)

    def same_accuracy(table, found):
        accuracies = [np.mean(y[test] == labels) for test, labels, _ in found]
        assert_allclose(table[0].estimate, np.mean(accuracies), rtol=1e-12)

    work = "evaluate and summarize, 8 metrics"
    yield Race(
        work,
        "cross_validate",
        ours,
        lambda: cross_validate(model, X, y, cv=cv, scoring=METRICS),
        same_scores,
        6,
    )
    yield Race(work, "a bare loop of fits", ours, bare_loop, same_accuracy, 1 / 1.2)
    resamples = ek.Bootstrap(20, random_state=0)
    yield Race(
        "evaluate and point632, 20 resamples",
        "mlxtend's bootstrap_point632_score",
        lambda: ek.point632(ek.evaluate(model, X, y, cv=resamples), "accuracy"),
        lambda: bootstrap_point632_score(model, X, y, 20, method=".632+", random_seed=0),
        # The two draw different resamples.
        lambda table, scores: assert_allclose(table[0].point632_plus, scores.mean(), atol=0.01),
        30,
    )


def _text(ratio):
    return (
        f"{ratio:,.{0 if ratio >= 30 else 1}f}x faster"
        if ratio > 2
        else f"{1 / ratio:.2f}x its time"
    )


def run(groups=(cost_curves, delong, intervals, splitters, evaluations)):
    for group in groups:
        for race in group():
            if race.check:
                race.check(race.ours(), race.theirs())
            ours, theirs = typical_times(race.ours, race.theirs, enough_seconds=10)
            row = {
                "Work": race.work,
                "Against": race.peer,
                "Ours (ms)": f"{1000 * ours:,.1f}",
                "Theirs (ms)": f"{1000 * theirs:,.0f}",
                "Ratio": _text(theirs / ours),
                "Must": "" if race.must is None else _text(race.must),
            }
            yield row, theirs / ours >= (race.must or 0)

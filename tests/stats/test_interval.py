from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.exceptions import UndefinedMetricWarning

from sklearn_evalkit import delong_test, get_scorer, score_interval
from tests.helpers import close, named

rng = np.random.default_rng(0)
Y = 1 * (rng.random(300) < 0.3)
SCORE = rng.normal(size=300) + 1.3 * Y
LABELS, PROBA = 1 * (SCORE > 0.8), stats.norm.cdf(SCORE - 0.8)
TN, FP, FN, TP = metrics.confusion_matrix(Y, LABELS).ravel()


@pytest.mark.parametrize(
    ("scoring", "k", "n"),
    [
        ("accuracy", TP + TN, 300),
        ("precision", TP, TP + FP),
        ("recall", TP, TP + FN),
        ("specificity", TN, TN + FP),
        ("neg_error_rate", FP + FN, 300),
    ],
)
def test_wilson(scoring, k, n):
    found = score_interval(Y, LABELS, scoring=scoring, confidence_level=0.9)
    low, high = stats.binomtest(k, n).proportion_ci(0.9, "wilson")
    expected = (-k / n, -high, -low) if scoring.startswith("neg") else (k / n, low, high)
    assert (found.estimate, found.low, found.high) == close(expected)
    assert found.method == "wilson"


def test_an_auc_has_about_delong_s_interval():
    found, error = (
        score_interval(Y, SCORE, scoring="roc_auc"),
        delong_test(Y, SCORE, 0 * Y).standard_error,
    )
    assert found.estimate == close(metrics.roc_auc_score(Y, SCORE))
    assert found.high - found.low == close(2 * 1.96 * error, 0.02)
    assert found.estimate - found.low > found.high - found.estimate


def test_real_values_that_show_no_spread_get_no_interval():
    near = metrics.make_scorer(lambda y, p: np.mean(np.abs(y - p) < 0.5))
    found = score_interval(SCORE, SCORE, scoring=near)
    assert (found.estimate, found.method) == (1, "undefined")


@pytest.mark.parametrize("score", [Y, -Y])
def test_an_auc_at_an_end_has_the_doubt_of_the_rarer_class(score):
    found = score_interval(Y, score, scoring="roc_auc")
    assert found.high - found.low == close(
        stats.binomtest(0, Y.sum()).proportion_ci(method="wilson").high
    )


@pytest.mark.parametrize(
    ("scoring", "metric", "predicted"),
    [
        ("f1", lambda y, p: 2 * (y & p).sum() / (y.sum() + p.sum()), LABELS),
        ("roc_auc", lambda y, s: (s[y == 1, None] > s[y == 0]).mean(), SCORE),
        ("neg_median_absolute_error", lambda y, s: -np.median(np.abs(y - s)), SCORE),
        ("r2", lambda y, s: 1 - np.mean((y - s) ** 2) / y.var(), PROBA),
    ],
)
def test_bootstrap_agrees_with_scipy(scoring, metric, predicted):
    found = score_interval(Y, predicted, scoring=scoring, method="bootstrap", random_state=0)
    options = {"paired": True, "method": "percentile", "n_resamples": 2000, "random_state": 0}
    low, high = stats.bootstrap((Y, predicted), metric, **options).confidence_interval
    assert found.estimate == close(metric(Y, predicted))
    assert (found.low, found.high) == pytest.approx((low, high), abs=0.1 * (high - low))


def test_a_mean_loss_is_studentized():
    errors = np.random.default_rng(1).normal(size=40)
    losses = errors**2
    drawn = np.random.default_rng(2).choice(losses, (20_000, 40))
    pivots = np.quantile((drawn.mean(axis=1) - losses.mean()) / drawn.std(axis=1), [0.025, 0.975])
    found = score_interval(
        errors,
        0 * errors,
        scoring="neg_mean_squared_error",
        method="bootstrap",
        n_resamples=20_000,
        random_state=0,
    )
    assert (found.low, found.high) == pytest.approx(pivots * losses.std() - losses.mean(), rel=0.03)


@pytest.mark.parametrize("method", ["auto", "bootstrap"])
@pytest.mark.parametrize(
    "scoring",
    ["accuracy", "f1", "matthews_corrcoef", "roc_auc", "average_precision", "neg_brier_score"],
)
def test_a_perfect_score_has_some_width(scoring, method):
    found = score_interval(Y, Y, scoring=scoring, method=method, random_state=0)
    assert found.estimate - 0.15 < found.low < found.estimate == found.high


@pytest.mark.parametrize(
    "scoring", ["roc_auc", "average_precision", "neg_log_loss", "neg_brier_score"]
)
def test_scores_are_the_positive_class_s(scoring):
    expected = score_interval(Y, PROBA, scoring=scoring, random_state=0)
    for given in (PROBA, np.column_stack([PROBA, 1 - PROBA])):
        found = score_interval(named(Y), given, scoring=scoring, pos_label="bad", random_state=0)
        assert astuple(found)[:3] == close(astuple(expected)[:3])


def test_many_classes():
    proba, y = rng.dirichlet([1, 1, 1], 60), np.arange(60) % 3
    found = score_interval(y, proba, scoring="roc_auc_ovr", n_resamples=20, random_state=0)
    assert found.low < found.estimate == close(metrics.roc_auc_score(y, proba, multi_class="ovr"))


def test_one_class():
    for labels, pos_label in (([1] * 9, None), (["a"] * 9, "a")):
        assert score_interval(labels, labels, scoring="recall", pos_label=pos_label).estimate == 1
    assert score_interval(["a"] * 9, ["a"] * 9, scoring="specificity", pos_label="b").estimate == 1
    with pytest.warns(UndefinedMetricWarning):
        found = score_interval([0, 1], [0, 0], scoring="precision")
    assert (found.estimate, found.low, found.high) == (0, 0, 1)
    with pytest.warns(UndefinedMetricWarning):
        assert np.isnan(score_interval([1, 1], [0, 1], scoring="specificity").low)
    with pytest.raises(ValueError, match="one class"):
        score_interval([1, 1], [0.2, 0.3], scoring="roc_auc")


def test_two_positive_classes_are_refused():
    with pytest.raises(ValueError, match="bound to 0"):
        score_interval(Y, LABELS, scoring=get_scorer("f1", pos_label=0), pos_label=1)


@pytest.mark.parametrize("name", ["roc_auc", "neg_log_loss"])
def test_a_scorer_keeps_its_class_even_if_its_metric_is_symmetric(name):
    found = score_interval(named(Y), PROBA, scoring=get_scorer(name, pos_label="bad"))
    expected = metrics.roc_auc_score(Y, PROBA) if name == "roc_auc" else -metrics.log_loss(Y, PROBA)
    assert found.estimate == close(expected)


@pytest.mark.parametrize(
    ("y", "proba", "pos_label"),
    [
        ([1, 1], [0.9, 0.8], None),
        ([0, 0], [0.1, 0.2], None),
        ([1, 1], [[0.1, 0.9], [0.2, 0.8]], None),
        (["bad", "bad"], [0.9, 0.8], "bad"),
        (["good", "good"], [0.1, 0.2], "bad"),
    ],
)
def test_probabilities_of_one_class(y, proba, pos_label):
    result = score_interval(y, proba, scoring="neg_brier_score", pos_label=pos_label)
    assert result.low < result.estimate == close(-0.025)


def test_probabilities_of_one_class_with_no_name():
    with pytest.raises(ValueError, match="pos_label"):
        score_interval(["bad", "bad"], [0.9, 0.8], scoring="neg_brier_score")


@pytest.mark.parametrize("options", [{}, {"normalize": True}])
def test_a_scorer_s_labels_name_the_columns(options):
    proba = [[0.6, 0.3, 0.1], [0.3, 0.4, 0.3], [0.4, 0.5, 0.1], [0.2, 0.6, 0.2]]
    scorer = get_scorer("neg_log_loss", labels=[0, 1, 2], **options)
    result = score_interval([0, 0, 1, 1], proba, scoring=scorer, n_resamples=20)
    assert result.estimate == close(np.log([0.6, 0.3, 0.5, 0.6]).mean())


@pytest.mark.parametrize(
    ("y", "metric"),
    [
        (Y[:80], lambda y, p: np.mean(y == p)),
        (named(Y[:80]), lambda y, p: np.mean(y == p)),
        (np.ones(80), lambda y, p: np.mean(y == p)),
        (np.arange(240) % 3, lambda y, p: np.mean(p[y == 1] == 1)),
    ],
)
def test_a_perfect_score_of_one_s_own_has_about_wilson_s_width(y, metric):
    result = score_interval(y, y, scoring=metrics.make_scorer(metric), random_state=0)
    wilson = stats.binomtest(80, 80).proportion_ci(method="wilson").low
    assert (result.low, result.high) == pytest.approx((wilson, 1), abs=0.02)
    assert result.low < 1


def test_a_regressor_s_values_may_be_ranked():
    scorer = metrics.make_scorer(metrics.roc_auc_score)
    result = score_interval(Y, SCORE, scoring=scorer, n_resamples=5)
    assert result.estimate == close(metrics.roc_auc_score(Y, SCORE))

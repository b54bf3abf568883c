"""Scorers that score something other than what was meant."""

import warnings
from functools import partial

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import make_scorer
from sklearn.model_selection import KFold, cross_val_score

import sklearn_evalkit as ek
from sklearn_evalkit.metrics._kernels import Scoring
from sklearn_evalkit.metrics._kernels._catalogue import declaration_of
from tests.helpers import binary, close, named, regression

PROBA = {"response_method": "predict_proba"}
X, y = binary()


def cautions(scorer, labels, pos_label=None):
    """They are also warned of, once however often the scoring is used."""
    classes = None if labels is None else np.array(labels)
    target, scoring = regression()[1] if labels is None else y, Scoring.of(scorer)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        sentences, _ = (scoring.metric(target, classes, pos_label, "").cautions for _ in range(2))
    assert [str(each.message) for each in caught] == list(sentences)
    return " ".join(sentences)


def top_precision(y_true, y_prob):
    return np.mean(y_true[np.argsort(-y_prob)[:6]] == "bad")


def test_the_other_class_s_scores_and_the_way_out():
    def mended(y_true, y_prob, pos_label=None):
        return np.mean(y_true[np.argsort(-y_prob)[:6]] == pos_label)

    model, cv, scorer = LogisticRegression(), KFold(2), make_scorer(top_precision, **PROBA)
    ev = ek.evaluate({"m": model}, X, named(y), cv=cv, pos_label="bad")
    with pytest.warns(UserWarning, match="probabilities of 'good', not those of pos_label='bad'"):
        scores = ev.scores(scorer)["m"]
    assert scores == close(cross_val_score(model, X, named(y), cv=cv, scoring=scorer))
    right = make_scorer(mended, **PROBA)
    expected = cross_val_score(
        model, X, y, cv=cv, scoring=make_scorer(mended, pos_label=1, **PROBA)
    )
    assert ev.scores(right)["m"] == close(expected)
    assert not cautions(right, ["bad", "good"], "bad")


def test_more_ways_to_get_the_other_class():
    scorer, labels = make_scorer(top_precision, **PROBA), ["bad", "good"]
    assert "expects those of 'bad'" in cautions(scorer, labels)
    ek.register_scorer("top_precision", scorer)
    assert "not those of" in cautions(ek.get_scorer("top_precision", pos_label="bad"), labels)
    margin = make_scorer(lambda y, s: s[y == 1].mean(), response_method="decision_function")
    assert "the scores of 1, not those of pos_label=0" in cautions(margin, [0, 1], 0)
    reversed_auc = make_scorer(lambda y, p: metrics.roc_auc_score(y == "bad", p), **PROBA)
    assert "expects those of 'bad'" in cautions(reversed_auc, labels, "bad")


@pytest.mark.parametrize(
    ("function", "options", "labels"),
    [
        (metrics.mean_squared_error, {}, None),
        (metrics.median_absolute_error, {}, None),
        (metrics.log_loss, PROBA, [0, 1]),
        (ek.expected_cost, {"cost_matrix": [[0, 1], [5, 0]]}, [0, 1]),
        (partial(metrics.mean_pinball_loss, alpha=0.9), {}, None),
        (lambda y, p: np.mean(np.abs(y - p) / y), {}, None),
        (lambda y, p: np.mean(y != p), {}, ["a", "b", "c"]),
        (lambda y, p: np.mean(p[y == 0]), {}, [0, 1]),
        (lambda y, p: np.mean((y - p) ** 2), PROBA, [0, 1]),
        (metrics.hinge_loss, {"response_method": "decision_function"}, [0, 1, 2]),
    ],
)
def test_a_loss_left_as_a_score(function, options, labels):
    assert "greater_is_better=False" in cautions(make_scorer(function, **options), labels)
    assert not cautions(make_scorer(function, greater_is_better=False, **options), labels)


@pytest.mark.parametrize("function", [metrics.accuracy_score, lambda y, p: np.mean(y == p)])
def test_a_score_given_as_a_loss(function):
    scorer = make_scorer(function, greater_is_better=False)
    assert "greater_is_better=True" in cautions(scorer, [0, 1])


@pytest.mark.parametrize(
    ("function", "options", "labels"),
    [
        (lambda y, p: np.mean(p - y), {}, None),
        (lambda y, p: p.std(), {}, None),
        (lambda y, p: np.mean(p), {}, [0, 1]),
        (lambda y, p: np.mean(p == 1), {}, [0, 1, 2]),
        (lambda y, p: np.mean(p), PROBA, [0, 1]),
        (lambda y, p: len(y), {}, [0, 1]),
        (lambda y, p: {}["fails"], {}, [0, 1]),
    ],
)
@pytest.mark.parametrize("greater_is_better", [True, False])
def test_a_metric_without_a_direction(function, options, labels, greater_is_better):
    scorer = make_scorer(function, greater_is_better=greater_is_better, **options)
    assert not cautions(scorer, labels)


@pytest.mark.parametrize("metric", [metrics.roc_auc_score, lambda y, p: -metrics.log_loss(y, p)])
def test_a_symmetric_metric_may_get_either_class(metric):
    assert not cautions(make_scorer(lambda y, p: metric(y, p), **PROBA), ["bad", "good"], "bad")


def test_every_string_of_scikit_learn_is_declared_in_its_direction():
    for name in metrics.get_scorer_names():
        parts = getattr(metrics.get_scorer(name), "__dict__", {})
        if getattr(parts.get("_score_func"), "__module__", "").startswith("sklearn."):
            assert declaration_of(parts["_score_func"]).greater_is_better == (parts["_sign"] > 0)


def test_a_question_keeps_scikit_learn_s_value():
    (X, y), scorer = regression(), make_scorer(metrics.mean_squared_error)
    with pytest.warns(UserWarning, match="greater_is_better=False") as caught:
        table = ek.summarize(ek.evaluate(LinearRegression(), X, y, cv=KFold(3)), scorer)
    assert len(caught) == 1
    expected = cross_val_score(LinearRegression(), X, y, cv=KFold(3), scoring=scorer)
    assert table[0].estimate == close(expected.mean())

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
        notes, _ = (scoring.metric(target, classes, pos_label, "").notes for _ in range(2))
    sentences = [str(each) for each in notes if each.level == "caution"]
    assert [str(each.message) for each in caught] == sentences
    return " ".join(sentences)


def top_precision(y_true, y_prob):
    return np.mean(y_true[np.argsort(-y_prob)[:6]] == "bad")


def test_the_other_class_s_scores_and_the_way_out():
    def mended(y_true, y_prob, pos_label=None):
        return np.mean(y_true[np.argsort(-y_prob)[:6]] == pos_label)

    model, cv, scorer = LogisticRegression(), KFold(2), make_scorer(top_precision, **PROBA)
    ev = ek.evaluate({"m": model}, X, named(y), cv=cv, pos_label="bad")
    for ask in (ev.scores, partial(ek.summarize, ev)):
        with pytest.raises(ValueError, match="of 'good', not those of pos_label='bad'"):
            ask(scorer)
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
    with pytest.raises(ValueError, match="not those of"):
        cautions(ek.get_scorer("top_precision", pos_label="bad"), labels)
    margin = make_scorer(lambda y, s: s[y == 1].mean(), response_method="decision_function")
    with pytest.raises(ValueError, match="the scores of 1, not those of pos_label=0"):
        cautions(margin, [0, 1], 0)
    reversed_auc = make_scorer(lambda y, p: metrics.roc_auc_score(y == "bad", p), **PROBA)
    assert "expects those of 'bad'" in cautions(reversed_auc, labels, "bad")


@pytest.mark.parametrize(
    ("function", "options", "labels"),
    [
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


def test_a_score_given_as_a_loss():
    scorer = make_scorer(lambda y, p: np.mean(y == p), greater_is_better=False)
    assert "greater_is_better=True" in cautions(scorer, [0, 1])


@pytest.mark.parametrize(
    ("function", "options"),
    [
        (metrics.mean_squared_error, {}),
        (metrics.median_absolute_error, {}),
        (metrics.log_loss, PROBA),
        (ek.expected_cost, {"cost_matrix": [[0, 1], [5, 0]]}),
        (metrics.accuracy_score, {"greater_is_better": False}),
    ],
)
def test_a_known_metric_in_the_wrong_direction_is_refused(function, options):
    ev = ek.Evaluation.from_test_set(y, {"m": {"predict_proba": 0.2 + 0.6 * y}})
    with pytest.raises(ValueError, match=f"greater_is_better={'greater_is_better' in options}"):
        ek.summarize(ev, make_scorer(function, **options))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_suspected_direction_names_no_winner():
    said = {"good": {"predict": y}, "bad": {"predict": 1 - y}}
    ev, errors = ek.Evaluation.from_test_set(y, said), make_scorer(lambda y, p: np.mean(y != p))
    assert ek.summarize(ev, errors)[1].estimate == 1
    assert ek.compare(ev, errors)[0].winner is None
    assert [row.could_be_best for row in ek.leaderboard(ev, errors)] == [None, None]
    assert ek.gate(ev, "bad", minimums={errors: 0.5}).status == "undecided"
    for ask, given in ((ek.select_best, ev), (ek.rank_models, {"one": ev, "two": ev})):
        with pytest.raises(ValueError, match="greater_is_better=False"):
            ask(given, errors)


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


def test_the_splits_scores_keep_scikit_learn_s_value():
    (X, y), scorer = regression(), make_scorer(metrics.mean_squared_error)
    ev = ek.evaluate({"m": LinearRegression()}, X, y, cv=KFold(3))
    expected = cross_val_score(LinearRegression(), X, y, cv=KFold(3), scoring=scorer)
    assert ev.scores(scorer)["m"] == close(expected)

import sys

import numpy as np
import pytest
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    TunedThresholdClassifierCV,
    cross_val_score,
    cross_validate,
)

import sklearn_evalkit as ek
from tests.helpers import binary, close, named

X, y = binary()
NEED_A_CLASS = ["break_even_point", "specificity", "neg_false_positive_rate", "f2", "f0_5"]
OTHERS = ["average_precision", "neg_brier_score", "neg_cost_curve_area", "f1", "f1_macro"]


@pytest.mark.parametrize("model", [LogisticRegression(), RandomForestClassifier(9, random_state=0)])
@pytest.mark.parametrize("name", [*NEED_A_CLASS, *OTHERS, "positive_likelihood_ratio"])
def test_a_bound_scorer_is_right_alone_and_beside_others(name, model):
    options = {"cv": [(np.arange(70), np.arange(70, 120))], "error_score": "raise"}
    expected = cross_validate(model, X, y, scoring=[name, "roc_auc", "neg_log_loss"], **options)
    pairs = [(name, ek.get_scorer(name, pos_label="bad")), ("roc_auc",) * 2, ("neg_log_loss",) * 2]
    for scoring in (pairs[:1], pairs, pairs[::-1]):
        found = cross_validate(model, X, named(y), scoring=dict(scoring), **options)
        for key, _ in scoring:
            assert found[f"test_{key}"] == close(expected[f"test_{key}"])


def test_a_registered_scorer_with_a_positive_class_is_made_safe():
    by_hand = metrics.make_scorer(
        metrics.average_precision_score, response_method="decision_function", pos_label="bad"
    )
    ek.register_scorer("ap_bad", by_hand)
    found = cross_validate(LogisticRegression(), X, named(y), scoring=["ap_bad", "roc_auc"])
    for key, alone in (("ap_bad", by_hand), ("roc_auc", "roc_auc")):
        assert found[f"test_{key}"] == close(
            cross_val_score(LogisticRegression(), X, named(y), scoring=alone)
        )


@pytest.mark.parametrize("labels", [named(y), y + 1])
@pytest.mark.parametrize("name", NEED_A_CLASS)
def test_an_unbound_string_names_the_fix(name, labels):
    with pytest.raises(ValueError, match=rf"get_scorer\('{name}', pos_label="):
        cross_val_score(LogisticRegression(), X, labels, scoring=name, error_score="raise")


def test_threshold_tuning_follows_the_bound_class():
    tuned = [
        TunedThresholdClassifierCV(
            LogisticRegression(), scoring=scoring, cv=[(np.arange(70), np.arange(70, 120))]
        )
        .fit(X, labels)
        .best_threshold_
        for scoring, labels in (("f2", y), (ek.get_scorer("f2", pos_label="bad"), named(y)))
    ]
    assert tuned[0] == close(tuned[1], 1e-6)


def test_test_sets_of_one_class():
    model, bad = LogisticRegression().fit(X, named(y)), (X[y == 1], named(y)[y == 1])
    assert ek.get_scorer("average_precision", pos_label="bad")(model, *bad) == close(1)
    for name in ("specificity", "break_even_point", "neg_brier_score"):
        with pytest.warns(UndefinedMetricWarning):
            assert np.isnan(ek.get_scorer(name, pos_label="bad")(model, *bad))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ek.register_scorer("f1", ek.get_scorer("f2")), "built-in"),
        (lambda: ek.register_scorer("f2", ek.get_scorer("f1")), "built-in"),
        (lambda: ek.register_scorer("", ek.get_scorer("f1")), "non-empty"),
        (lambda: ek.register_scorer("metric", metrics.f1_score), "make_scorer"),
        (lambda: ek.get_scorer("rocauc"), "Did you mean 'roc_auc'"),
        (lambda: ek.get_scorer(None), "name"),
    ],
)
def test_refuses(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_any_callable_can_be_registered_but_not_bound():
    ek.register_scorer("n_rows", lambda model, X, y: len(y))
    assert cross_val_score(LogisticRegression(), X, y, scoring="n_rows", cv=2).tolist() == [60, 60]
    with pytest.raises(TypeError, match="plain function"):
        ek.get_scorer("n_rows", pos_label=1)


def test_warns_if_the_registry_has_moved(monkeypatch):
    monkeypatch.delattr(sys.modules["sklearn.metrics._scorer"], "_SCORERS")
    monkeypatch.setattr(metrics, "get_scorer_names", list)
    with pytest.warns(UserWarning, match="get_scorer"):
        ek.register_scorer("moved", ek.make_cost_scorer([[0, 1], [1, 0]]))
    assert ek.get_scorer("moved")(LogisticRegression().fit(X, y), X, y) < 0


def test_options_reach_the_metric_and_leave_the_string_alone():
    model = LogisticRegression().fit(X, y)
    for options in ({"alpha": 0.9}, {}):
        expected = -metrics.mean_pinball_loss(y, model.predict(X), **options)
        assert ek.get_scorer("neg_mean_pinball_loss", **options)(model, X, y) == close(expected)
    ek.register_scorer("top_of_0", ek.get_scorer("precision_at_top", pos_label=0))
    expected = ek.precision_at_top_score(y, -model.decision_function(X), top=0.7, pos_label=0)
    assert ek.get_scorer("top_of_0", top=0.7)(model, X, y) == close(expected)
    with pytest.raises(TypeError, match=r"no option 'treshold'.*'threshold'"):
        ek.get_scorer("net_benefit", treshold=0.1)
    ek.register_scorer("n_rows", lambda model, X, y: len(y))
    with pytest.raises(TypeError, match="takes no options"):
        ek.get_scorer("n_rows", top=0.1)


def mean_probability(y_true, y_prob, pos_label=1):
    return y_prob[y_true == pos_label].mean()


@pytest.mark.filterwarnings("ignore:The scoring")
@pytest.mark.parametrize("name", ["positive_likelihood_ratio", "mean_probability"])
def test_a_bound_scorer_claims_no_weights_that_its_metric_refuses(name):
    scorer = metrics.make_scorer(mean_probability, response_method="predict_proba")
    ek.register_scorer("mean_probability", scorer)
    scores = [
        GridSearchCV(LogisticRegression(), {"tol": [1e-4]}, scoring=scoring, cv=KFold(2))
        .fit(X, labels, sample_weight=1 + np.arange(len(y)) % 3)
        .best_score_
        for scoring, labels in ((name, y), (ek.get_scorer(name, pos_label="bad"), named(y)))
    ]
    assert np.isfinite(scores[0])
    assert scores[1] == close(scores[0], 1e-6)

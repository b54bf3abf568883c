"""Stored predictions give cross_validate's scores."""

from functools import partial

import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import load_breast_cancer
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold, LeaveOneOut, ShuffleSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB

import sklearn_evalkit as ek
from sklearn_evalkit.evaluation import _record
from tests.helpers import binary, close, fixed, multiclass, named, regression

CV = ShuffleSplit(3, test_size=0.4, random_state=0)
NAMES = metrics.get_scorer_names()
TASKS = {
    "binary": (LogisticRegression(), *binary(), 45),
    "bayes": (GaussianNB(), *binary(), 45),
    "overconfident": (GaussianNB(), *load_breast_cancer(return_X_y=True), 45),
    "multiclass": (LogisticRegression(), *multiclass(), 35),
    "regression": (LinearRegression(), *regression(), 11),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("task", TASKS)
def test_every_name_that_scikit_learn_can_score(task, weighted):
    model, X, y, at_least = TASKS[task]
    weight = np.random.default_rng(0).uniform(0.2, 3, len(y)) if weighted else None
    ev, n_compared = ek.evaluate({"m": model}, X, y, cv=CV, sample_weight=weight), 0
    fits = [(type(model)().fit(X[train], y[train]), test) for train, test in CV.split(X)]
    for name in NAMES:
        scorer = metrics.get_scorer(name)
        try:
            expected = [
                scorer(
                    fit, X[test], y[test], **({"sample_weight": weight[test]} if weighted else {})
                )
                for fit, test in fits
            ]
        except (ValueError, TypeError, AttributeError):
            continue
        assert ev.scores(name)["m"] == close(expected, 1e-12), name
        n_compared += 1
    assert n_compared >= at_least - 10 * weighted


def recall_of_good(y_true, y_pred, pos_label="good"):
    return metrics.recall_score(y_true, y_pred, pos_label=pos_label)


@pytest.mark.parametrize(
    "scorer",
    [
        metrics.make_scorer(metrics.fbeta_score, beta=3, pos_label="good"),
        metrics.make_scorer(metrics.precision_score, pos_label="bad", zero_division=1),
        metrics.make_scorer(metrics.f1_score, average="macro", labels=["bad"], pos_label=None),
        metrics.make_scorer(metrics.cohen_kappa_score),
        metrics.make_scorer(metrics.balanced_accuracy_score, adjusted=True),
        metrics.make_scorer(partial(metrics.recall_score, pos_label="good")),
        metrics.make_scorer(recall_of_good),
        metrics.make_scorer(
            metrics.average_precision_score, response_method="predict_proba", pos_label="bad"
        ),
        ek.get_scorer("positive_likelihood_ratio", pos_label="bad"),
        ek.get_scorer("break_even_point", pos_label="good"),
        ek.make_cost_scorer({("bad", "good"): 5, ("good", "bad"): 1}),
    ],
)
def test_scorer_objects(scorer):
    X, y = binary()
    ev = ek.evaluate({"m": LogisticRegression()}, X, named(y), cv=CV, pos_label="bad")
    y = named(y)
    expected = [scorer(LogisticRegression().fit(X[i], y[i]), X[j], y[j]) for i, j in CV.split(X, y)]
    assert ev.scores(scorer)["m"] == close(expected, 1e-12)


def test_training_scores_and_chunks(monkeypatch):
    monkeypatch.setattr(_record, "_CHUNK_ROWS", 100)
    X, y = binary(25)
    ev = ek.evaluate({"m": GaussianNB()}, X, y, cv=LeaveOneOut(), include_train=True)
    expected = [GaussianNB().fit(X[i], y[i]).score(X[i], y[i]) for i, _ in LeaveOneOut().split(X)]
    assert ev.scores("accuracy", on="train")["m"] == close(expected)
    with pytest.raises(ValueError, match="include_train"):
        ek.evaluate(GaussianNB(), X, y, cv=2).scores("accuracy", on="train")


def test_conventions_are_kept_and_counted():
    X, y = binary()
    ev = ek.evaluate({"m": DummyClassifier()}, X, y, cv=3)
    with pytest.warns(UndefinedMetricWarning, match="'m': 3"):
        assert ev.scores("precision")["m"].tolist() == [0, 0, 0]
    assert "undefined on 3 of 3 splits" in ek.summarize(ev, "precision").footer


@pytest.mark.filterwarnings("ignore")
def test_r2_of_constant_and_far_off_targets():
    y = np.array([0.5] * 6 + [1e9, 1e9 + 1, 1e9 + 3, 5])
    predicted = y + np.array([0, 0, 0, 1, 0, 0, 0.5, 0, 1, 1])
    splits = [([9], [0, 1, 2]), ([9], [3, 4, 5]), ([9], [6, 7, 8]), ([0], [9])]
    expected = [metrics.r2_score(y[test], predicted[test]) for _, test in splits]
    assert fixed(y, splits, classes=None, m=predicted).scores("r2")["m"] == close(expected, 1e-12)


def test_a_replayed_scorer_is_undefined_where_a_class_is_missing():
    y, proba = np.array([0, 1, 2, 0, 1, 1]), np.eye(3)[[0, 1, 2, 0, 1, 1]]
    ev = fixed(y, KFold(2).split(y), "predict_proba", [0, 1, 2], m=proba)
    with pytest.warns(UndefinedMetricWarning):
        assert ev.scores("roc_auc_ovr")["m"] == close([1, np.nan])


@pytest.mark.parametrize(
    ("task", "scoring", "message"),
    [
        ("regression", "accuracy", "scores classifiers"),
        ("regression", "neg_max_error", "takes no sample_weight"),
        ("multiclass", "f1", "two classes"),
        ("multiclass", "roc_auc", "multi_class"),
        (
            "multiclass",
            metrics.make_scorer(metrics.f1_score, average=None, pos_label=None),
            "two classes",
        ),
        ("binary", metrics.make_scorer(metrics.confusion_matrix), "several numbers"),
        ("binary", metrics.f1_score, "make_scorer"),
        (
            "bayes",
            metrics.make_scorer(metrics.hinge_loss, response_method="decision_function"),
            "has only",
        ),
    ],
)
def test_refuses(task, scoring, message):
    model, X, y, _ = TASKS[task]
    with pytest.raises((ValueError, TypeError), match=message):
        ek.evaluate(model, X, y, cv=CV, sample_weight=np.ones(len(y))).scores(scoring)


@pytest.mark.parametrize(
    ("metric", "options"),
    [
        (metrics.roc_auc_score, {"max_fpr": 0.3, "response_method": "predict_proba"}),
        (metrics.brier_score_loss, {"response_method": ("predict_proba", "decision_function")}),
        (
            lambda y, p, pos_label=1: p[y == pos_label].mean(),
            {"response_method": ("predict_proba", "decision_function")},
        ),
        (
            lambda y, p, pos_label=1: p[y == pos_label].mean(),
            {"response_method": ("decision_function", "predict_proba")},
        ),
    ],
)
def test_replayed_scores_are_those_of_the_positive_class(metric, options):
    (X, y), scorer = binary(), metrics.make_scorer(metric, **options)
    ev = ek.evaluate({"m": LogisticRegression()}, X, named(y), cv=CV, pos_label="bad")
    expected = cross_val_score(LogisticRegression(), X, y, cv=CV, scoring=scorer)
    assert ev.scores(scorer)["m"] == close(expected)

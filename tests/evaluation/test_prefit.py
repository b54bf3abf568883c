"""Fitted models, their training runs, and parts that stay fitted."""

import warnings
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.ensemble import VotingClassifier
from sklearn.exceptions import FitFailedWarning
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import sklearn_evalkit as ek
from sklearn_evalkit import Evaluation
from tests.evaluation.models import Logged, fits_in
from tests.helpers import binary, close, multiclass, named, regression

X, y = binary()
OLD, NEW = slice(60), slice(60, None)
TREES = [
    DecisionTreeClassifier(max_features=1, random_state=seed).fit(X[OLD], y[OLD])
    for seed in range(3)
]
BAYES = GaussianNB().fit(X[OLD], y[OLD])


def prefit(models, X=X[NEW], y=y[NEW], **options):
    return ek.evaluate(models, X, y, cv="prefit", **options)


def test_one_entry_for_each_real_run(tmp_path):
    logged = Logged(tmp_path / "log").fit(X[OLD], y[OLD])
    runs = {"trees": TREES, "bayes": [logged]}
    ev = prefit({"trees": TREES, "bayes": logged})
    assert (ev.design.kind, ev.design.n_splits, fits_in(tmp_path / "log")) == ("fitted", 3, 1)
    for name, own in runs.items():
        for scoring in ("accuracy", "roc_auc", "neg_brier_score"):
            expected = [metrics.get_scorer(scoring)(run, X[NEW], y[NEW]) for run in own]
            assert ev.scores(scoring)[name] == close(expected)
        predicted = [run.predict(X[NEW]) for run in own]
        assert np.array_equal(ev.predictions(name)["predict"], predicted)
        matrices = ev.confusion_matrices()[name]
        assert np.array_equal(matrices, [metrics.confusion_matrix(y[NEW], p) for p in predicted])
        assert matrices.dtype == np.int64
        assert np.isnan(ev.fit_times[name]).tolist() == [True] * len(own)
    assert ev.to_frame().groupby("model")["run"].nunique().to_dict() == {"trees": 3, "bayes": 1}
    given = {
        name: [{"predict_proba": run.predict_proba(X[NEW])} for run in own]
        for name, own in runs.items()
    }
    imported = Evaluation.from_test_set(y[NEW], given).to_frame()
    assert "likeliest class" in imported.pop("about")[0]
    assert imported.equals(ev.to_frame())


def test_the_caller_s_rows_are_untouched():
    model = make_pipeline(StandardScaler(copy=False), LogisticRegression()).fit(X[OLD] + 5, y[OLD])
    new = X[NEW] + 5
    scores = prefit(model, new).scores("neg_log_loss")["Pipeline"]
    assert np.array_equal(new, X[NEW] + 5)
    assert scores == close([-metrics.log_loss(y[NEW], model.predict_proba(new))])
    proba = np.array([[0.2, 0.3, 0.499]] * 3)
    ev = Evaluation.from_test_set([0, 1, 2], {"m": {"predict_proba": proba}})
    assert proba[0, 2] == 0.499
    proba[:] = 0
    assert ev.predictions("m")["predict_proba"][0].all()


def test_a_kernel_against_the_training_rows():
    model, kernel = SVC(kernel="precomputed").fit(X[:50] @ X[:50].T, y[:50]), X[NEW] @ X[:50].T
    assert prefit(model, kernel).scores("accuracy")["SVC"] == close([model.score(kernel, y[NEW])])


def test_a_class_that_the_test_set_lacks():
    X, y = multiclass()
    model, kept = GaussianNB().fit(X, y), y != 1
    ev = prefit(model, X[kept], y[kept])
    assert ev.classes.tolist() == [0, 1, 2]
    assert ev.scores("accuracy")["GaussianNB"] == close([model.score(X[kept], y[kept])])
    with pytest.warns(UserWarning, match=r"labels \[0, 1, 2\], but y holds \[1, 2, 3\]"):
        prefit(model, X, y + 1)


def duck(predict, **attributes):
    return type("Duck", (), {"predict": staticmethod(predict), **attributes})()


def test_models_from_other_libraries():
    rule = duck(lambda X: (X[:, 0] > 0).astype(int), classes_=[0, 1])
    accuracy = close([np.mean((X[NEW, 0] > 0) == y[NEW])])
    assert prefit(rule).scores("accuracy")["Duck"] == accuracy
    worded = duck(lambda X: named(rule.predict(X)))
    assert prefit(worded, y=named(y[NEW])).scores("accuracy")["Duck"] == accuracy
    silent = duck(rule.predict)
    assert prefit({"d": silent, "bayes": BAYES}).scores("accuracy")["d"] == accuracy
    with pytest.raises(TypeError, match="classes or amounts"):
        prefit(silent)
    Xr, yr = regression()
    ev = prefit(duck(lambda X: np.full((len(X), 1), 1000.0)), pd.DataFrame(Xr), yr)
    assert ev.scores("neg_mean_absolute_error")["Duck"] == close([-np.abs(yr - 1000).mean()])


def test_one_column_of_probabilities_must_say_whose_it_is():
    model = duck(lambda X: ["bad"] * len(X), predict_proba=lambda self, X: np.full(len(X), 0.9))
    with pytest.raises(ValueError, match="no classes_"):
        prefit(model, y=named(y[NEW])).scores("roc_auc")


def test_a_failed_run():
    with pytest.warns(FitFailedWarning, match="run 1"):
        ev = prefit({"m": [BAYES, GaussianNB()], "t": TREES}, error_score=np.nan)
    assert ev.scores("accuracy")["m"] == close([BAYES.score(X[NEW], y[NEW]), np.nan])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"estimators": GaussianNB()}, "Fit it first"),
        ({"estimators": TREES}, "dict"),
        ({"estimators": {"m": []}}, "'m' is not"),
        ({"estimators": {"m": TREES}, "cv": 3}, "need cv='prefit'"),
        ({"estimators": {"a": BAYES, "b": LinearRegression().fit(X, y)}}, "all classifiers"),
        ({"y": named(y)}, "fitted on the labels"),
        ({"y": y[1:]}, "length"),
        ({"cv": "fitted"}, "'prefit'"),
        ({"include_train": True}, "no training rows"),
        ({"params": {"sample_weight": y}}, "fits nothing"),
        ({"max_bytes": 100}, "max_bytes"),
    ],
)
def test_refuses(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ek.evaluate(**{"estimators": BAYES, "X": X, "y": y, "cv": "prefit"} | options)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([0, 1], "dict of arrays"),
        ([], "dict of arrays"),
        ({"predict": None}, "dict of arrays"),
        ([{"predict": [0, 1]}, {"predict": [0]}], r"\['m'\]\[1\]\['predict'\] has 1 rows"),
    ],
)
def test_from_test_set_refuses(given, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Evaluation.from_test_set([0, 1], {"m": given})


def test_a_fitted_model_under_another_cv_is_marked():
    models = {"fitted": BAYES, "fresh": GaussianNB(), "frozen": FrozenEstimator(BAYES)}
    records = ek.evaluate(models, X, y, cv=2, trust_frozen=True)._record.models
    assert [each.refitted for each in records.values()] == [True, False, False]
    assert not prefit({"m": BAYES})._record.models["m"].refitted


class Stubborn(GaussianNB):
    def __sklearn_clone__(self):
        return self


class Eager(GaussianNB):
    def __init__(self):
        super().__init__()
        self.history_ = []


FROZEN, FITTED_PCA = FrozenEstimator(BAYES), PCA(2).fit(X)


@pytest.mark.parametrize(
    "model",
    [
        FROZEN,
        make_pipeline(FrozenEstimator(FITTED_PCA), GaussianNB()),
        VotingClassifier([("a", GaussianNB()), ("b", FROZEN)]),
        GridSearchCV(Pipeline([("m", GaussianNB())]), [{"m": [GaussianNB(), FROZEN]}], cv=2),
        make_pipeline(FunctionTransformer(FITTED_PCA.transform), GaussianNB()),
        make_pipeline(FunctionTransformer(partial(PCA.transform, FITTED_PCA)), GaussianNB()),
        Stubborn().fit(X, y),
    ],
)
def test_a_frozen_part_is_named(model):
    keep = {"return_estimator": True, "return_indices": True}
    for make in (
        partial(ek.evaluate, {"m": model}, X, y, cv=2),
        partial(Evaluation.from_cv_results, cross_validate(model, X, y, **keep), X, y, name="m"),
    ):
        with pytest.warns(UserWarning, match="'m'.*frozen.*prefit.*trust_frozen") as caught:
            assert make()._record.models["m"].frozen
        assert caught[0].filename == __file__
        with warnings.catch_warnings(action="error"):
            assert not make(trust_frozen=True)._record.models["m"].frozen


@pytest.mark.filterwarnings("error")
def test_what_is_not_frozen():
    models = {"refit": make_pipeline(FITTED_PCA, BAYES), "eager": Eager()}
    assert not any(each.frozen for each in ek.evaluate(models, X, y, cv=2)._record.models.values())
    assert not prefit({"m": FROZEN})._record.models["m"].frozen


def test_questions_that_a_test_set_cannot_answer_say_why():
    ev = Evaluation.from_test_set([1, 2], {"m": {"predict": [1, 2]}})
    with pytest.raises(ValueError, match=r"regression.*pass classes="):
        ev.scores("accuracy")
    with pytest.raises(ValueError, match="no training rows"):
        ev.scores("r2", on="train")

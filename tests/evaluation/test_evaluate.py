import dataclasses
import gc
import weakref

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn import model_selection as ms
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.exceptions import FitFailedWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import sklearn_evalkit as ek
from tests.evaluation.models import Fussy, Logged, fits_in
from tests.helpers import binary, close, multiclass, named, regression, two_models

X, y = binary()


def agrees(model, X, y, scoring="accuracy", **options):
    (found,) = ek.evaluate(model, X, y, cv=3, **options).scores(scoring).values()
    return found == close(ms.cross_val_score(model, X, y, cv=3, scoring=scoring, **options), 1e-12)


@pytest.mark.parametrize(("cv", "fits"), [(4, 4), (ek.Bootstrap(4, random_state=0), 5)])
def test_one_fit_for_each_model_and_split(tmp_path, cv, fits):
    log = tmp_path / "log"
    ev = ek.evaluate({"a": Logged(log), "b": Logged(log, 1)}, X, y, cv=cv)
    ek.summarize(ev, ["f1", "roc_auc_ovr"])
    ek.compare(ev, "roc_auc")
    ek.compare_costs(ev)
    ek.select_best(ev, "accuracy")
    if fits == 5:
        ek.point632(ev, "accuracy")
        ek.bias_variance(ev)
    assert fits_in(log) == 2 * fits


def test_default_splits():
    ev = ek.evaluate(GaussianNB(), X, y, random_state=0)
    assert (ev.design.kind, ev.design.n_splits, ev.design.test_train_ratio) == ("hold_out", 30, 0.5)
    assert len({y[test].sum() for _, test in ev.splits}) == 1
    groups = np.sqrt(np.arange(len(y))).astype(int)
    by_group = ek.evaluate(GaussianNB(), X, y, groups=groups, random_state=np.random.default_rng(0))
    assert (by_group.design.kind, by_group.design.leak) == ("hold_out", None)
    assert ek.evaluate(LinearRegression(), *regression()).design.kind == "hold_out"


def test_a_messy_frame_reaches_the_pipeline_unchanged():
    frame = pd.DataFrame(
        {
            "number": np.where(np.arange(len(y)) % 9, X[:, 0], np.nan),
            "kind": np.where(X[:, 1] > 0, "up", "down"),
            "text": np.where(X[:, 2] > 0, "late again", "paid on time"),
        },
        index=np.random.default_rng(0).integers(50, size=len(y)),
    )
    columns = make_column_transformer(
        (SimpleImputer(), ["number"]), (OneHotEncoder(), ["kind"]), (CountVectorizer(), "text")
    )
    labels, before = pd.Series(named(y), index=frame.index[::-1]), frame.copy()
    assert agrees(make_pipeline(columns, LogisticRegression()), frame, labels, "roc_auc")
    pd.testing.assert_frame_equal(frame, before)
    assert agrees(
        make_pipeline(CountVectorizer(), LogisticRegression()), list(frame["text"]), labels
    )


def test_everything_follows_its_row():
    assert agrees(LogisticRegression(), sparse.coo_matrix(X), y)
    assert agrees(SVC(kernel="precomputed"), X @ X.T, y, "roc_auc")
    for hold in (pd.DataFrame, pl.DataFrame, np.ndarray.tolist):
        held = ek.evaluate(SVC(kernel="precomputed"), hold(X @ X.T), y, cv=3).scores("roc_auc")
        assert held["SVC"] == close(
            ms.cross_val_score(SVC(kernel="linear"), X, y, cv=3, scoring="roc_auc")
        )
    weight = pd.Series(1 + 9 * y, index=np.arange(len(y))[::-1])
    assert agrees(LogisticRegression(), X, y, "recall", params={"sample_weight": weight})
    models = {"plain": LogisticRegression(), "weighted": LogisticRegression()}
    ev = ek.evaluate(models, X, y, cv=3, params={"weighted": {"sample_weight": list(weight)}})
    assert ev.scores("recall")["weighted"].mean() > ev.scores("recall")["plain"].mean()


@pytest.mark.parametrize("n_classes", [3, 4])
def test_columns_line_up_when_training_lacks_a_class(n_classes):
    labels = np.append(np.arange(len(y) - 1) % (n_classes - 1) + 1, 0)
    train, test = np.arange(80), np.arange(80, 120)
    stored = ek.evaluate({"m": LogisticRegression()}, X, labels, cv=[(train, test)]).predictions(
        "m"
    )
    model = LogisticRegression().fit(X[train], labels[train])
    assert stored["predict_proba"][0] == close(
        np.pad(model.predict_proba(X[test]), ((0, 0), (1, 0)))
    )
    assert stored["decision_function"][0].argmax(axis=1).tolist() == model.predict(X[test]).tolist()


def test_only_methods_that_every_fit_has_are_kept():
    search = ms.GridSearchCV(
        make_pipeline(GaussianNB()), {"gaussiannb": [GaussianNB(), LogisticRegression()]}
    )
    assert set(ek.evaluate({"m": search}, X, y, cv=8).predictions("m")) == {
        "predict",
        "predict_proba",
    }
    pairwise = ek.evaluate({"m": SVC(decision_function_shape="ovo")}, X, np.arange(120) % 4, cv=2)
    assert set(pairwise.predictions("m")) == {"predict"}


def test_the_record_is_immutable_and_keeps_nothing_of_the_caller_s():
    model, own_X, own_y = LogisticRegression(warm_start=True).fit(X[:9], y[:9]), X.copy(), y.copy()
    coefficients, alive = model.coef_.copy(), weakref.ref(own_X)
    ev = ek.evaluate({"m": model}, own_X, own_y, cv=3)
    own_y[:] = 0
    ev.splits[0][1][:] = 0
    del own_X
    gc.collect()
    assert alive() is None
    assert np.array_equal(model.coef_, coefficients)
    assert ev.scores("roc_auc")["m"] == close(
        ms.cross_val_score(LogisticRegression(), X, y, cv=3, scoring="roc_auc")
    )
    for array in (ev.y, ev.classes, ev.predictions("m")["predict_proba"][0]):
        assert not array.flags.writeable
    with pytest.raises(dataclasses.FrozenInstanceError):
        ev.names = []


def test_one_bad_fit_costs_one_fit():
    models = {"fussy": Fussy(X[70, 0]), "plain": GaussianNB(), "broken": Fussy()}
    with pytest.raises(ValueError, match=r"'fussy' failed on split 2.*my row"):
        ek.evaluate({"fussy": models["fussy"]}, X, y, cv=ms.KFold(4))
    with pytest.warns(FitFailedWarning, match="5 fits failed"):
        ev = ek.evaluate(models, X, y, cv=ms.KFold(4), error_score=np.nan)
    scores = ev.scores("accuracy")
    assert scores["fussy"] == close(np.where(np.arange(4) == 2, np.nan, scores["plain"]))
    assert ev.predictions("fussy")["predict"][2] is None
    assert np.isnan(ev.confusion_matrices()["fussy"][2]).all()
    assert len(ev.to_frame()) == 90 + 120
    table = ek.compare(ev, "roc_auc")
    assert [(row.difference, row.pvalue) for row in table] == [(0, 1), (None, None), (None, None)]
    assert "failed on 1 of 4" in table.footer
    assert ek.summarize(ev, "accuracy")[2].estimate is None
    with pytest.raises(ValueError, match="Every fit failed"):
        ek.evaluate(Fussy(), X, y, error_score=np.nan)


def test_an_inner_cv_under_a_bootstrap_is_named():
    search = make_pipeline(ms.GridSearchCV(GaussianNB(), {}, cv=2))
    with pytest.warns(UserWarning, match="straddle.*hold-outs"):
        ek.evaluate(search, X, y, cv=ek.Bootstrap(2, random_state=0))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cv": ms.LeavePOut(5)}, "190,578,024 splits would store about"),
        ({"max_bytes": 5000}, "max_bytes=5,000"),
        ({"cv": ms.LeavePOut(5).split(X), "max_bytes": 5000}, "max_bytes"),
        ({"cv": iter([])}, "only once"),
        ({"cv": [([0, 1], [500])]}, "positions"),
        ({"cv": [([0, 1], [])]}, "no test rows"),
        ({"cv": [([], [1])]}, "no training rows"),
        ({"error_score": 0}, "error_score"),
        ({"progress": "yes"}, "progress"),
        ({"pos_label": "bad"}, "not a label"),
        ({"memory": 3}, "path"),
        ({"y": y[1:]}, "length"),
        ({"y": y * 0}, "one class"),
        ({"y": X[:, 0]}, "regressors"),
        ({"estimators": [GaussianNB()]}, "dict"),
        ({"estimators": {1: GaussianNB()}}, "names"),
        ({"estimators": KMeans()}, "all classifiers"),
        ({"estimators": LinearRegression(), "pos_label": 1}, "regression"),
    ],
)
def test_refuses_before_any_fit(tmp_path, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ek.evaluate(**{"estimators": Logged(tmp_path / "log"), "X": X, "y": y} | options)
    assert fits_in(tmp_path / "log") == 0


def test_confusion_matrices_and_frame():
    X, y = multiclass()
    weight = np.arange(len(y)) % 3
    ev = ek.evaluate(two_models(), X, y + 5, cv=3, sample_weight=weight)
    frame = ev.to_frame()
    for (name, split), rows in frame.groupby(["model", "split"]):
        expected = confusion_matrix(
            y[rows["row"]] + 5, rows["predict"], sample_weight=weight[rows["row"]]
        )
        assert np.array_equal(ev.confusion_matrices()[name][split], expected)
        assert np.array_equal(
            rows["predict_proba_7"], ev.predictions(name)["predict_proba"][split][:, 2]
        )
    with pytest.raises(ValueError, match="regressors"):
        ek.evaluate(LinearRegression(), X, y, cv=2).confusion_matrices()
    with pytest.raises(ValueError, match="no model 'other'"):
        ev.predictions("other")


def test_a_transformer_may_work_in_place():
    model = make_pipeline(StandardScaler(copy=False), LogisticRegression())
    assert agrees(model, 10 * X + 5, y, "neg_log_loss")


class Monitored(GaussianNB):
    def fit(self, X, y, eval_set):
        assert len(eval_set[0][1]) == 9
        return super().fit(X, y)


def test_params_that_are_not_arrays_pass_as_they_are():
    assert agrees(Monitored(), X, y, params={"eval_set": [(X[:9] + 1, y[:9])]})


def rows_tested(**options):
    return [test.tolist() for _, test in ek.evaluate(GaussianNB(), X, y, **options).splits]


@pytest.mark.parametrize("cv", [ek.Bootstrap(3), ms.KFold(shuffle=True), ms.KFold()], ids=repr)
def test_random_state_seeds_a_splitter_that_has_no_seed(cv):
    assert rows_tested(cv=cv, random_state=0) == rows_tested(cv=cv, random_state=0)
    assert cv.random_state is None


def test_the_names_of_groups_do_not_change_the_default_splits():
    groups = np.arange(len(y)) // 6
    renamed = rows_tested(groups=(50 - groups).astype(str), random_state=0)
    assert rows_tested(groups=groups, random_state=0) == renamed


def test_early_stopping_leaks_under_a_bootstrap():
    model = make_pipeline(GradientBoostingClassifier(n_estimators=2, n_iter_no_change=1))
    with pytest.warns(UserWarning, match="straddle"):
        ek.evaluate(model, X, y, cv=ek.Bootstrap(2))


def test_a_model_must_say_what_kind_it_is():
    duck = type("Duck", (), {"fit": print, "predict": print})()
    with pytest.raises(TypeError, match="BaseEstimator"):
        ek.evaluate(duck, X, y)

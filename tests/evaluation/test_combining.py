"""Long tables, merging, selecting, one class of many, and what is kept of each fit."""

import time

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics, model_selection as ms
from sklearn.exceptions import FitFailedWarning
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

import sklearn_evalkit as ek
from sklearn_evalkit import Evaluation
from tests.helpers import binary, close, multiclass, named, reference, regression, two_models

X, y = binary(60)
ROWS = {"groups": np.arange(60) // 2, "sample_weight": 1 + y, "pos_label": "bad"}
REGRESSORS = {"plain": LinearRegression(), "ridge": Ridge(9)}
CASES = [
    (two_models(), X, named(y), ms.GroupKFold(3), ROWS, ["f1", "roc_auc"]),
    (two_models(), X, y, ek.Bootstrap(4, random_state=0), {}, ["accuracy", "neg_log_loss"]),
    (two_models(), X, y > 0, ms.ShuffleSplit(3, test_size=20, random_state=0), {}, ["recall"]),
    (two_models(), *multiclass(60), ms.TimeSeriesSplit(3), {}, ["f1_macro"]),
    (REGRESSORS, *regression(40), ms.TimeSeriesSplit(3), {}, ["r2"]),
    (REGRESSORS, *regression(25), ms.LeaveOneOut(), {}, ["neg_mean_squared_error"]),
]


def shuffled(frame):
    """The first line stays, since it gives the order of the models."""
    return pd.concat([frame[:1], frame[1:].sample(frac=1, random_state=0)])


@pytest.mark.parametrize(("models", "X", "y", "cv", "rows", "scorings"), CASES)
def test_a_frame_and_a_merge_give_the_same_tables(models, X, y, cv, rows, scorings):
    ev = ek.evaluate(models, X, y, cv=cv, **rows)
    first, second = (ek.evaluate({n: m}, X, y, cv=cv, **rows) for n, m in models.items())
    frame = shuffled(ev.to_frame())
    for again in (
        first.merge(second),
        Evaluation.from_frame(frame, splits=ev.splits, y=y, **rows),
        Evaluation.from_frame(
            pl.DataFrame(frame.to_dict("list"), nan_to_null=True),
            splits=iter(ev.splits),
            y=y,
            **rows,
        ),
    ):
        assert again.to_frame().equals(ev.to_frame())
        assert ek.summarize(again, scorings) == ek.summarize(ev, scorings)
        assert ek.compare(again, scorings[0]) == ek.compare(ev, scorings[0])
    assert ev.select(second.names).to_frame().equals(second.to_frame())


def test_rows_that_no_split_tests_are_masked(tmp_path):
    ev = ek.evaluate(two_models(), X, y, cv=ms.TimeSeriesSplit(3))
    Evaluation.from_frame(ev.to_frame().drop(columns="about"), splits=ev.splits).save(
        tmp_path / "ev"
    )
    again = Evaluation.load(tmp_path / "ev")
    assert again.y.tolist() == [None] * 15 + y[15:].tolist()
    assert again._record.target.prevalence() == close(y[15:].mean())
    assert ek.summarize(again, "accuracy") == ek.summarize(ev, "accuracy")
    assert again.select("bayes").merge(ev.select("logistic")).y.tolist() == y.tolist()


def test_a_table_from_r(tmp_path):
    """Rows from 1, folds by name, one class's probability, and another column."""
    ev = ek.evaluate(two_models(), X, named(y), cv=ms.KFold(3, shuffle=True, random_state=0))
    frame = ev.to_frame()[["model", "split", "row", "y_true", "predict_proba_bad"]]
    frame.assign(row=frame.row + 1, split="Fold" + frame.split.astype(str)).to_csv(tmp_path / "t")
    for read in (pd.read_csv, pl.read_csv):
        again = Evaluation.from_frame(read(tmp_path / "t"), splits="rest")
        assert again.design == ev.design
        for scoring in ("accuracy", "neg_log_loss"):
            assert again.scores(scoring)["bayes"] == close(ev.scores(scoring)["bayes"])


def test_merging_lines_up_the_rows_within_a_split():
    splits = list(ek.RepeatedStratifiedHoldOut(3, random_state=0).split(X, y))
    turned = [(np.roll(train, 1), np.roll(test, 1)) for train, test in splits]
    first, second = (
        ek.evaluate({name: GaussianNB()}, X, y, cv=cv, include_train=True)
        for name, cv in (("a", splits), ("b", turned))
    )
    for on in ("test", "train"):
        a, b = (first.merge(second).predictions(name, on=on)["predict_proba"] for name in "ab")
        assert np.array(a) == close(np.array(b))


def runs(count):
    return [{"predict_proba": np.roll([0.1, 0.8, 0.3, 0.6], run)} for run in range(count)]


def test_fitted_models_with_different_numbers_of_runs():
    labels = [0, 1, 0, 1]
    whole = Evaluation.from_test_set(labels, {"one": runs(1), "three": runs(3), "two": runs(2)})
    one, three, two = map(whole.select, whole.names)
    assert [each.design.n_splits for each in (one, three, two)] == [1, 3, 2]
    frame = whole.to_frame()
    seeds = frame.assign(run=10 * frame.run + 7).sort_values(["row", "run"], kind="stable")
    for ev in (whole, one.merge(three, two), Evaluation.from_frame(seeds)):
        scores = {name: each.tolist() for name, each in ev.scores("accuracy").items()}
        assert scores == {"one": [1], "three": [1, 0, 1], "two": [1, 0]}
        assert ev.design == whole.design
        assert ev.to_frame().equals(frame)


FRAME = Evaluation.from_test_set([0, 1, 0, 1], {"a": runs(2), "b": runs(1)}).to_frame()
FOLDS = [([2, 3], [0, 1]), ([0, 1], [2, 3])]
SPLIT = FRAME[8:].drop(columns="run").assign(split=[0, 0, 1, 1])


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (FRAME.drop(6), {}, r"'a', run 1.*missing: \[2\]"),
        (pd.concat([FRAME, FRAME[9:10]]), {}, r"'b', run 0.*doubled: \[1\]"),
        (FRAME.drop(columns="run"), {}, "doubled.*run or split column"),
        (FRAME[FRAME.row != 2], {}, "row 2 is missing"),
        (FRAME.assign(y_true=[0, 1] * 5 + [1, 1]), {}, r"disagrees on the rows \[2\].*'a'.*'b'"),
        (FRAME, {"y": [0, 1, 1, 1]}, "disagrees.*in y"),
        (FRAME, {"y": [0, 1]}, "y has 2 values"),
        (FRAME.assign(predict=[None] + [0] * 11), {}, "'predict'.*missing.*'a' on row 0"),
        (FRAME.assign(row=FRAME.row.astype(str)), {}, "position"),
        (FRAME.assign(predict_proba_mean=1), {}, "does not end in a label"),
        (FRAME.assign(predict_proba_2=0), {"classes": [0, 1]}, "none of the classes"),
        (FRAME, {"classes": [0, 1, 2]}, r"lacks the columns \['predict_proba_2'\]"),
        (FRAME.drop(columns="y_true"), {}, r"lacks the columns \['y_true'\]"),
        (FRAME[["model", "run", "row", "y_true"]], {}, "no predictions among"),
        (FRAME[["model", "run", "row", "y_true"]].assign(predict=None), {}, "for the model 'a'"),
        (FRAME, {"groups": range(12)}, "length"),
        (FRAME, {"splits": "rest"}, "no split column"),
        (FRAME.assign(split=0), {}, "both"),
        (FRAME.to_numpy(), {}, "DataFrame"),
        (SPLIT, {}, "Pass splits"),
        (SPLIT, {"splits": ms.KFold(2)}, "cv.split"),
        (SPLIT, {"splits": FOLDS[::-1]}, r"missing: \[2, 3\]; not in its test set: \[0, 1\]"),
        (SPLIT.assign(split=SPLIT.split + 1), {"splits": FOLDS}, r"holds \[2\].*from 0"),
    ],
)
def test_a_frame_s_faults_are_named(frame, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Evaluation.from_frame(frame, **options)


def test_a_split_that_a_model_lacks_is_a_failed_fit():
    with pytest.warns(FitFailedWarning, match=r"splits \[0\] of the model 'c'"):
        ev = Evaluation.from_frame(pd.concat([SPLIT, SPLIT[2:].assign(model="c")]), splits="rest")
    assert ev.scores("accuracy")["c"] == close([np.nan, 1])


@pytest.mark.parametrize("columns", [{"a": [2, -1]}, {"b": [-2, 1]}, {"a": [5, 1], "b": [3, 2]}])
def test_a_decision_function_named_by_its_class(columns):
    frame = pd.DataFrame({"model": "m", "row": [0, 1], "y_true": ["a", "b"]})
    frame = frame.assign(**{f"decision_function_{c}": each for c, each in columns.items()})
    assert Evaluation.from_frame(frame).predictions("m")["decision_function"][0].tolist() == [-2, 1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"estimators": {"a": GaussianNB()}}, r"has the models \['a'\]"),
        ({"X": X[1:], "y": y[1:]}, "number of rows"),
        ({"y": y[::-1]}, "differ in y"),
        ({"y": y + 1}, "classes"),
        ({"cv": ms.KFold(4)}, "splits"),
        ({"cv": ms.KFold(3, shuffle=True, random_state=0)}, "splits"),
        ({"cv": [(train[1:], test) for train, test in ms.KFold(3).split(X)]}, "splits"),
        ({"cv": "prefit", "estimators": GaussianNB().fit(X, y)}, "splits"),
        ({"sample_weight": 1 + y}, "sample_weight"),
        ({"groups": np.arange(60) // 2}, "groups"),
        ({"pos_label": 0}, "pos_label"),
    ],
)
@pytest.mark.filterwarnings("ignore:The groups parameter")
def test_merge_refuses(change, message):
    run = {"X": X, "y": y, "cv": ms.KFold(3), "pos_label": 1}
    other = ek.evaluate(**run | {"estimators": GaussianNB()} | change)
    with pytest.raises(ValueError, match=message):
        ek.evaluate({"a": GaussianNB()}, **run).merge(other)


def test_select_and_merge_refuse_other_arguments():
    ev = Evaluation.from_frame(FRAME)
    for names, message in (([], "one or more"), (["a", "a"], "each once"), ("c", "no model 'c'")):
        with pytest.raises(ValueError, match=message):
            ev.select(names)
    with pytest.raises(TypeError, match="takes Evaluations"):
        ev.merge([ev])


@reference("multiclass_auc")
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.UndefinedMetricWarning")
def test_each_class_s_auc(given, expected):
    labels, proba = given.values()
    classes = range(len(proba[0]))
    ev = Evaluation.from_test_set(labels, {"m": {"predict_proba": proba}}, classes=classes)
    areas = [ev.one_vs_rest(label).scores("roc_auc")["m"][0] for label in classes]
    assert areas == close([np.nan if each is None else each for each in expected["one_vs_rest"]])


@pytest.mark.parametrize("data", [multiclass(), (X, named(y))])
def test_one_class_against_the_rest(data):
    X, y = data
    models = {"logistic": LogisticRegression().fit(X, y), "svm": LinearSVC().fit(X, y)}
    ev = ek.evaluate(models, X, y, cv="prefit")
    margins = models["svm"].decision_function(X)
    scores = {
        "logistic": models["logistic"].predict_proba(X),
        "svm": margins if margins.ndim == 2 else np.column_stack([-margins, margins]),
    }
    for code, label in enumerate(ev.classes):
        single = ev.one_vs_rest(label)
        assert np.array_equal(single.y, y == label)
        for name, model in models.items():
            f1 = metrics.f1_score(y, model.predict(X), average=None)[code]
            assert single.scores("f1")[name] == close([f1])
            area = metrics.roc_auc_score(y == label, scores[name][:, code])
            assert single.scores("roc_auc")[name] == close([area])
        loss = metrics.log_loss(y == label, scores["logistic"][:, code])
        assert single.select("logistic").scores("neg_log_loss")["logistic"] == close([-loss])
    with pytest.raises(ValueError, match="not among the classes"):
        ev.one_vs_rest(9)
    with pytest.raises(ValueError, match="regressors"):
        ek.evaluate(Ridge(), *regression(), cv=2).one_vs_rest(1)


def test_best_params_and_fit_times(tmp_path, monkeypatch):
    grid = {"tol": np.array([0.001, 1]), "class_weight": [{0: 1, 1: 2}]}
    search = ms.GridSearchCV(LogisticRegression(), grid, cv=2)
    results = ms.cross_validate(search, X, y, cv=3, return_estimator=True, return_indices=True)
    expected = [each.best_params_ for each in results["estimator"]]
    imported = Evaluation.from_cv_results(results, X, y, name="m")
    assert imported.best_params == {"m": expected}
    assert np.array_equal(imported.fit_times["m"], results["fit_time"])

    class Slow(GaussianNB):
        def fit(self, X, y):
            clock.append(clock[-1] + len(X))
            return super().fit(X, y)

    clock = [0]
    monkeypatch.setattr(time, "perf_counter", lambda: clock[-1])
    of_models = ms.GridSearchCV(Pipeline([("m", LinearSVC())]), {"m": [GaussianNB()]}, cv=2)
    models = {"m": search, "last": make_pipeline(search), "kinds": of_models, "slow": Slow()}
    ek.evaluate(models, X, y, cv=3).save(tmp_path / "ev")
    ev = Evaluation.load(tmp_path / "ev")
    assert ev.best_params == {"m": expected, "last": expected, "kinds": [{"m": "GaussianNB()"}] * 3}
    assert ev.fit_times["slow"].tolist() == [40, 40, 40]
    assert ev.select("slow").merge(imported).best_params == {"m": expected}


def test_decide_names_its_rule_and_keeps_the_original(tmp_path):
    ev = Evaluation.from_test_set([0, 1, 0, 1], {"a": runs(2), "b": runs(1)})
    ev.select("b").decide(cost_matrix=[[0, 1], [4, 0]]).merge(ev.select("a")).save(tmp_path / "ev")
    again = Evaluation.load(tmp_path / "ev")
    # A miss costs four false alarms, so the threshold is 0.2.
    assert again.predictions("b")["predict"][0].tolist() == [0, 1, 1, 1]
    assert ev.predictions("b")["predict"][0].tolist() == [0, 1, 0, 1]
    assert "least expected cost" in again._record.models["b"].decision


def test_two_decision_rules_of_one_model_can_be_compared():
    ev = Evaluation.from_test_set([0, 1, 1, 1], {"m": {"predict_proba": [0.1, 0.3, 0.4, 0.9]}})
    both = ev.merge(ev.decide(threshold=0.2).rename({"m": "eager"}))
    table = ek.compare(both, "accuracy")
    assert (table[0].model_b, table[0].difference) == ("eager", -0.5)
    assert "The decisions of eager come from" in table.footer
    for names, message in (({"m": "eager"}, "of its own"), ({"n": "x"}, "no model 'n'")):
        with pytest.raises(ValueError, match=message):
            both.rename(names)

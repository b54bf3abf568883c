"""A bad response costs only the metrics that need it."""

import numpy as np
import pytest
from sklearn import metrics, model_selection as ms
from sklearn.datasets import load_wine
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline
from sklearn.semi_supervised import LabelSpreading
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import sklearn_evalkit as ek
from tests.helpers import binary, close, multiclass, regression

X, y = binary()
WINE = load_wine(return_X_y=True)


class Spoilt(LogisticRegression):
    def __init__(self, spoil=None):
        super().__init__()
        self.spoil = spoil

    def predict_proba(self, X):
        return self.spoil(super().predict_proba(X))


def nan_on_one_split(proba):
    return proba * np.nan if len(proba) == 59 else proba


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (OneVsRestClassifier(DecisionTreeClassifier(random_state=0)), "do not sum to 1|missing"),
        (LabelSpreading(), "missing"),
        (Spoilt(lambda proba: 1 / 0), "split 0.*ZeroDivisionError"),
        (Spoilt(nan_on_one_split), "split 1.*missing"),
        (Spoilt(lambda proba: proba[1:]), "59 rows for 60"),
        (Spoilt(lambda proba: 100 * proba), "outside"),
    ],
)
def test_bad_probabilities(model, cause, tmp_path):
    ek.evaluate({"bad": model, "fine": GaussianNB()}, *WINE, cv=3).save(tmp_path / "ev")
    ev = ek.Evaluation.load(tmp_path / "ev")
    assert ev.scores("accuracy")["bad"] == close(ms.cross_val_score(model, *WINE, cv=3))
    for ask in (
        lambda: ev.scores("neg_log_loss"),
        lambda: ek.summarize(ev, "roc_auc_ovr"),
        lambda: ev.decide(cost_matrix=1 - np.eye(3)),
    ):
        with pytest.raises(ValueError, match=f"needs predict_proba.*'bad'.*({cause})") as caught:
            ask()
        assert "of The" not in str(caught.value)
    assert np.isfinite(ev.select("fine").scores("neg_log_loss")["fine"]).all()


def test_the_other_score_still_serves_but_labels_do_not():
    model = Spoilt(lambda proba: 1 / 0)
    ev = ek.evaluate({"m": model}, X, y, cv=3)
    expected = ms.cross_val_score(model, X, y, cv=3, scoring="roc_auc")
    assert ev.scores("roc_auc")["m"] == close(expected)
    either = metrics.make_scorer(
        metrics.roc_auc_score, response_method=["predict_proba", "predict"]
    )
    with pytest.raises(ValueError, match="ZeroDivisionError"):
        ev.scores(either)


def test_bad_probabilities_on_the_training_rows_only():
    model = Spoilt(lambda proba: proba if len(proba) == 40 else -proba)
    ev = ek.evaluate({"m": model}, X, y, cv=3, include_train=True)
    assert np.isfinite(ev.scores("neg_log_loss")["m"]).all()
    with pytest.raises(ValueError, match="outside"):
        ev.scores("neg_log_loss", on="train")


@pytest.mark.parametrize(
    ("data", "scoring"),
    [((X, y), "roc_auc"), ((X, y), "average_precision"), (multiclass(), "top_k_accuracy")],
)
def test_a_search_over_models_with_different_scores(data, scoring, tmp_path):
    def take_turns(results):
        return int(results["mean_test_score"].sum() * 1000) % 2

    grid = {"m": [GaussianNB(), LinearSVC()]}
    search = ms.GridSearchCV(Pipeline([("m", GaussianNB())]), grid, cv=2, refit=take_turns)
    ek.evaluate({"m": search}, *data, cv=8).save(tmp_path / "ev")
    ev = ek.Evaluation.load(tmp_path / "ev")
    assert {each["m"] for each in ev.best_params["m"]} == {"GaussianNB()", "LinearSVC()"}
    assert ev.scores(scoring)["m"] == close(
        ms.cross_val_score(search, *data, cv=8, scoring=scoring)
    )
    hinge = metrics.make_scorer(metrics.hinge_loss, response_method="decision_function")
    for needs, method in ((hinge, "decision_function"), ("neg_log_loss", "predict_proba")):
        with pytest.raises(ValueError, match=rf"On split \d it has no {method}"):
            ev.scores(needs)


def test_a_run_in_float32_does_not_round_the_others():
    runs = [np.float32([-1, 1]), np.array([1, 1 + 1e-12])]
    given = {"m": [{"predict": [0, 1], "decision_function": run} for run in runs]}
    assert ek.Evaluation.from_test_set([0, 1], given).scores("roc_auc")["m"].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("model", "data", "scoring"),
    [
        (LinearRegression(), regression(12), "explained_variance"),
        (LinearRegression(), regression(12), "r2"),
        (LinearRegression(), regression(12), "d2_absolute_error_score"),
        (DummyClassifier(), binary(12), "matthews_corrcoef"),
        (DummyClassifier(), binary(12), "adjusted_rand_score"),
    ],
)
def test_a_score_that_means_nothing_on_one_row(model, data, scoring):
    ev = ek.evaluate({"m": model}, *data, cv=ms.LeaveOneOut())
    with pytest.warns(UndefinedMetricWarning, match="constant.*'m': 12"):
        ev.scores(scoring)


def test_only_the_splits_with_a_constant_target_are_counted():
    given = {"m": {"predict": [[1, 2], [1, 2]]}}
    ev = ek.Evaluation.from_predictions([3, 3, 1, 2], ms.KFold(2).split(range(4)), given)
    with pytest.warns(UndefinedMetricWarning, match="'m': 1"):
        assert ev.scores("explained_variance")["m"].tolist() == [0, 1]

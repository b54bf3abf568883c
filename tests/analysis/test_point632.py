import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

import sklearn_evalkit as ek
from tests.evaluation.models import Fussy
from tests.helpers import binary, close, reference

CV = ek.Bootstrap(15, random_state=0)
FIELDS = {
    "apparent": "apparent_error",
    "out_of_bag": "loo_bootstrap_error",
    "no_information": "no_information_rate",
    "point632": "point632",
    "point632_plus": "point632_plus",
}


@reference("point632")
def test_reference(given, expected):
    y = given["y_true"]
    splits = [
        (np.resize(np.setdiff1d(range(len(y)), oob), len(y)), oob) for oob in given["oob_indices"]
    ]
    ev = ek.Evaluation.from_predictions(
        y,
        splits,
        {"m": {"predict": given["oob_predictions"]}},
        classes=np.unique(y),
        full_predictions={"m": {"predict": given["y_pred_full"]}},
    )
    error, accuracy = ek.point632(ev, ["neg_error_rate", "accuracy"])
    for field, key in FIELDS.items():
        assert (-getattr(error, field), 1 - getattr(accuracy, field)) == close((expected[key],) * 2)
    assert -np.nanmean(ev.scores("neg_error_rate")["m"]) == close(expected["mean_oob_error"])
    assert error.optimism_corrected is None


def test_auc_and_harrell_against_a_plain_loop():
    X, y = binary()

    def auc(train, test):
        return roc_auc_score(
            y[test], GaussianNB().fit(X[train], y[train]).predict_proba(X[test])[:, 1]
        )

    everything = slice(None)
    (row,) = ek.point632(ek.evaluate(GaussianNB(), X, y, cv=CV, include_train=True), "roc_auc")
    assert (row.apparent, row.no_information) == close((auc(everything, everything), 0.5))
    assert row.out_of_bag == close(np.mean([auc(*split) for split in CV.split(X)]))
    optimism = np.mean([auc(train, train) - auc(train, everything) for train, _ in CV.split(X)])
    assert row.optimism_corrected == close(row.apparent - optimism)


def test_results_stay_in_range_on_noise():
    X, y = np.random.default_rng(0).normal(size=(12, 3)), np.arange(12) % 2
    models = {"memory": KNeighborsClassifier(1), "majority": DummyClassifier()}
    table = ek.point632(
        ek.evaluate(models, X, y, cv=CV, include_train=True), ["accuracy", "f1", "roc_auc"]
    )
    for row in table:
        assert all(0 <= getattr(row, field) <= 1 for field in (*FIELDS, "optimism_corrected"))
    assert "flatters" in table.footer
    ev = ek.evaluate(LinearRegression(), X, y, cv=CV)
    for row in ek.point632(ev, ["neg_mean_squared_error", "neg_median_absolute_error"]):
        assert row.out_of_bag <= row.point632_plus <= row.point632 <= row.apparent <= 0


@pytest.mark.filterwarnings("ignore")
def test_failed_models_and_other_designs():
    ev = ek.evaluate({"a": Fussy(), "b": GaussianNB()}, *binary(), cv=CV, error_score=np.nan)
    assert [row.point632 is None for row in ek.point632(ev, "accuracy")] == [True, False]
    with pytest.raises(ValueError, match="needs a bootstrap"):
        ek.point632(ek.evaluate(GaussianNB(), *binary(), cv=3), "accuracy")

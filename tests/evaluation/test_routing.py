"""Under scikit-learn's metadata routing, the requests decide."""

from dataclasses import astuple

import numpy as np
import pytest
from sklearn import config_context, model_selection as ms
from sklearn.exceptions import UnsetMetadataPassedError
from sklearn.metrics import accuracy_score, make_scorer
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import sklearn_evalkit as ek
from tests.helpers import binary, close

X, y = binary()
WEIGHT, GROUPS = np.where(y, 9.0, 1.0), np.arange(len(y)) % 12


@pytest.fixture(autouse=True)
def _routing():
    with config_context(enable_metadata_routing=True):
        yield


def accuracy(request):
    return make_scorer(accuracy_score).set_score_request(sample_weight=request)


def bayes(request):
    return GaussianNB().set_fit_request(sample_weight=request)


def assert_as_cross_validate(model, scorer, cv, params):
    theirs = ms.cross_val_score(model, X, y, scoring=scorer, cv=cv, params=params)
    ev = ek.evaluate({"m": model}, X, y, cv=cv, params=params)
    assert ev.scores(scorer)["m"] == close(theirs)
    return ev


def test_an_alias_reaches_the_step_that_asks():
    assert_as_cross_validate(bayes("w"), accuracy(False), 3, {"w": WEIGHT})
    model = make_pipeline(StandardScaler().set_fit_request(sample_weight=False), bayes("w"))
    assert_as_cross_validate(model, accuracy(False), 3, {"w": WEIGHT})


def test_weights_that_only_the_scorer_wants():
    assert_as_cross_validate(bayes(False), accuracy(True), 3, {"sample_weight": WEIGHT})


@pytest.mark.parametrize("key", ["groups", "site"])
def test_groups_in_params_split_the_rows_and_are_the_units(key):
    cv = ms.GroupKFold(3).set_split_request(groups=key)
    search = ms.GridSearchCV(GaussianNB(), {"var_smoothing": [1e-9, 1]}, cv=cv)
    routed = assert_as_cross_validate(search, accuracy(False), cv, {key: GROUPS})
    named = ek.evaluate({"m": search}, X, y, cv=cv, groups=GROUPS)
    assert ek.summarize(routed, "accuracy") == ek.summarize(named, "accuracy")


def test_each_model_gets_only_what_it_requests():
    models = {"weighted": bayes(True), "plain": bayes(False), "near": KNeighborsClassifier()}
    scores = ek.evaluate(models, X, y, cv=3, params={"sample_weight": WEIGHT}).scores("accuracy")
    assert scores["plain"] == close(ms.cross_val_score(GaussianNB(), X, y, cv=3, params={}))
    assert scores["weighted"] != close(scores["plain"])


def test_what_nobody_requests_is_an_error():
    with pytest.raises(TypeError, match=r"\['wieght'\].*set_fit_request"):
        ek.evaluate(bayes("weight"), X, y, params={"wieght": WEIGHT})
    with pytest.raises(UnsetMetadataPassedError):
        ek.evaluate(bayes(None), X, y, params={"sample_weight": WEIGHT})


@pytest.mark.parametrize(
    "ask",
    [
        ek.summarize,
        ek.compare,
        ek.point632,
        lambda ev, scorer: ek.summarize(ev, scorer, by=GROUPS % 2),
        lambda ev, scorer: ek.compare_subgroups(ev, scorer, by=GROUPS % 2),
    ],
)
def test_a_scorer_that_declines_weights_gets_the_answer_without_them(ask):
    models, cv = {"a": GaussianNB(), "b": KNeighborsClassifier()}, ek.Bootstrap(8, random_state=0)
    weighted = ask(ek.evaluate(models, X, y, cv=cv, sample_weight=WEIGHT), accuracy(False))
    plain = ask(ek.evaluate(models, X, y, cv=cv), accuracy(False))
    for row, expected in zip(weighted, plain, strict=True):
        assert astuple(row) == pytest.approx(astuple(expected), abs=0.002)
    assert "declines sample_weight" in weighted.footer


def test_a_request_that_is_not_met_is_said():
    ev = ek.evaluate(bayes(True), X, y, cv=3, params={"sample_weight": WEIGHT})
    with pytest.warns(UserWarning, match="requests sample_weight, and is scored without"):
        assert "sample_weight=..." in ek.summarize(ev, accuracy(True)).footer

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer, roc_auc_score
from sklearn.model_selection import KFold, cross_validate

import sklearn_evalkit as ek
from sklearn_evalkit import Evaluation
from tests.helpers import binary, close, multiclass, named

X, y = binary()
FOLDS = [([2, 3], [0, 1]), ([0, 1], [2, 3])]


def test_from_cv_results():
    keep = {"return_estimator": True, "return_indices": True}
    results = cross_validate(
        LogisticRegression(), X, y, cv=ek.Bootstrap(3), scoring="roc_auc", **keep
    )
    ev = Evaluation.from_cv_results(results, X, y)
    assert ev.scores("roc_auc")["LogisticRegression"] == close(results["test_score"], 1e-12)
    with pytest.raises(ValueError, match="full_predictions"):
        ek.point632(ev, "accuracy")
    with pytest.raises(ValueError, match="cannot predict"):
        Evaluation.from_cv_results(results, X[:, :2], y)
    with pytest.raises(ValueError, match="return_indices"):
        Evaluation.from_cv_results({"test_score": [1]}, X, y)


@pytest.mark.parametrize(("data", "order"), [((X, named(y)), [1, 0]), (multiclass(), [2, 0, 1])])
def test_classes_give_the_order_of_the_columns(data, order):
    ev = ek.evaluate({"m": LogisticRegression()}, *data, cv=3)
    stored = ev.predictions("m")
    moved = {
        "predict": stored["predict"],
        "predict_proba": [each[:, order] for each in stored["predict_proba"]],
        "decision_function": [
            -d if d.ndim == 1 else d[:, order] for d in stored["decision_function"]
        ],
    }
    again = Evaluation.from_predictions(ev.y, ev.splits, {"m": moved}, classes=ev.classes[order])
    assert again.to_frame().equals(ev.to_frame())


def test_none_is_a_failed_fit():
    ev = Evaluation.from_predictions(
        [1, 2, 3, 4], FOLDS, {"m": {"predict": [None, [3, 6]]}, "n": {}}
    )
    assert ev.scores("neg_mean_squared_error")["m"] == close([np.nan, -2])


@pytest.mark.parametrize(
    ("predictions", "options", "message"),
    [
        ({"predict": [[0, 1]]}, {}, "list of 2 arrays"),
        ({"predict": [[0, 1, 1], [1]]}, {}, "3 rows for split 0"),
        ({"predict": [[2, 1], [1, 2]]}, {}, "label 2"),
        ({"predict": [["no", "yes"], ["yes", "yes"]]}, {}, "label 'no'"),
        ({"predict": [[0, 1], [1, 0.5]]}, {}, "continuous"),
        ({"proba": []}, {}, "keys among"),
        ({"decision_function": [np.ones((2, 2))] * 2}, {"classes": [0, 1, 2]}, "column for each"),
        ({"predict": [[0, 1]] * 2}, {"classes": [0, 1, 1]}, "repeats"),
        ({"predict": [[0, 1]] * 2}, {"full_predictions": {"other": {}}}, "other models"),
    ],
)
def test_refuses(predictions, options, message):
    with pytest.raises(ValueError, match=message):
        Evaluation.from_predictions(
            [0, 1, 0, 1], FOLDS, {"m": predictions}, **{"classes": [0, 1]} | options
        )


@pytest.mark.parametrize(
    ("labels", "given", "classes", "predicted"),
    [
        (list("baba"), {"predict": list("bbaa")}, ["a", "b"], list("bbaa")),
        ([True, False] * 2, {"predict": [True] * 4}, [False, True], [True] * 4),
        ([True, False] * 2, {"predict": [0.25] * 4}, None, [0.25] * 4),
        ([1, 2, 1, 2], {"predict": [1, 1, 2, 2]}, None, [1, 1, 2, 2]),
        ([0, 1, 0, 1], {"predict": [0, 0, 1, 1]}, [0, 1], [0, 0, 1, 1]),
        ([0, 1, 0, 1], {"predict_proba": [0.1, 0.5, 0.6, 1]}, [0, 1], [0, 0, 1, 1]),
        ([-1, 1, -1, 1], {"decision_function": [3, -1, 0, 2]}, [-1, 1], [1, -1, -1, 1]),
        ([5, 6, 7, 7], {"predict_proba": np.eye(3)[[2, 0, 1, 1]]}, [5, 6, 7], [7, 5, 6, 6]),
        ([5, 6, 7, 7], {"decision_function": np.eye(3)[[2, 0, 1, 1]]}, [5, 6, 7], [7, 5, 6, 6]),
    ],
)
def test_the_defaults_of_classes_and_predict(labels, given, classes, predicted):
    halves = {method: np.split(np.asarray(values), 2) for method, values in given.items()}
    for ev in (
        Evaluation.from_predictions(labels, KFold(2).split(labels), {"m": halves}),
        Evaluation.from_test_set(labels, {"m": given}),
    ):
        assert (None if ev.classes is None else ev.classes.tolist()) == classes
        assert np.concatenate(ev.predictions("m")["predict"]).tolist() == predicted


def test_scores_of_one_sign_name_no_threshold():
    ev = Evaluation.from_test_set([0, 1], {"m": {"decision_function": [300, 800]}})
    assert list(ev.predictions("m")) == ["decision_function"]


@pytest.mark.parametrize("splits", [None, KFold(2), 2, "rest", FOLDS[0][0], [[0, 1, 2], [3]]])
def test_splits_that_are_not_pairs(splits):
    with pytest.raises((TypeError, ValueError), match=r"\(train, test\)"):
        Evaluation.from_predictions([0, 1, 0, 1], splits, {"m": {"predict": [[0, 1]] * 2}})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("decimals", "n_classes"), [(4, 3), (2, 3), (2, 10)])
def test_rounded_probabilities(decimals, n_classes):
    labels = np.arange(200) % n_classes
    exact = np.random.default_rng(0).dirichlet(np.full(n_classes, 5), 200)
    rounded = exact.round(decimals)
    ev = Evaluation.from_test_set(labels, {"m": {"predict_proba": rounded}})
    whole = rounded / rounded.sum(axis=1, keepdims=True)
    for kind in ("ovr", "ovo"):
        expected = roc_auc_score(labels, whole, multi_class=kind)
        assert ev.scores(f"roc_auc_{kind}")["m"] == close([expected], 1e-3)
        own = make_scorer(
            lambda y, p, kind=kind: roc_auc_score(y, p, multi_class=kind),
            response_method="predict_proba",
        )
        assert ev.scores(own)["m"] == close([expected], 1e-3)
    with pytest.raises(ValueError, match="do not sum to 1"):
        Evaluation.from_test_set(labels, {"m": {"predict_proba": 0.98 * exact}})

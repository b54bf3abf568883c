"""Decision rules on stored probabilities, against plain loops."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

import sklearn_evalkit as ek
from sklearn_evalkit.evaluation._decide import decided
from tests.helpers import binary, multiclass, named, regression

X, y = binary()
CV = ek.Bootstrap(3, random_state=0)
AMOUNT = np.random.default_rng(0).uniform(10, 900, len(y))


def decide(ev, threshold=None, cost_matrix=None, labels=None):
    return decided(ev._record, threshold=threshold, cost_matrix=cost_matrix, labels=labels)


def parts(record):
    """The rows, probabilities of "bad" and predicted labels of each stored part."""
    responses = record.models["m"].responses
    assert set(responses) == {"test", "train", "full"}
    for on, stored in responses.items():
        rows = range(len(y)) if on == "full" else record.splits.rows(on).values
        yield rows, stored["predict_proba"][:, 0], record.target.decode(stored["predict"]).tolist()


def evaluated(model):
    return ek.evaluate({"m": model}, X, named(y), cv=CV, pos_label="bad", include_train=True)


def test_a_threshold_includes_its_own_value_and_leaves_the_original():
    ev = evaluated(KNeighborsClassifier(5))
    before, record = ev.scores("recall")["m"], decide(ev, threshold=0.2)
    for _, proba, predicted in parts(record):
        assert 0.2 in proba
        assert predicted == ["bad" if p >= 0.2 else "good" for p in proba]
    assert record.models["m"].decision == "predicting 'bad' where its probability is at least 0.2"
    assert ev.scores("recall")["m"].tolist() == before.tolist()


def test_each_row_has_its_own_cost():
    amount = pd.Series(AMOUNT, index=np.arange(len(y))[::-1])
    costs = {("bad", "good"): amount, ("good", "bad"): 200}
    record = decide(evaluated(LogisticRegression()), cost_matrix=costs)
    for rows, proba, predicted in parts(record):
        assert predicted == [
            "bad" if p * AMOUNT[row] > (1 - p) * 200 else "good"
            for row, p in zip(rows, proba, strict=True)
        ]


def test_many_classes_decide_as_the_classifier_does():
    (X, y), costs = multiclass(), [[0, 1, 2], [9, 0, 1], [3, 4, 0]]
    record = decide(ek.evaluate({"m": LogisticRegression()}, X, y, cv=CV), cost_matrix=costs)
    model = ek.MinimumCostClassifier(LogisticRegression(), costs)
    expected = np.concatenate([model.fit(X[i], y[i]).predict(X[j]) for i, j in CV.split(X)])
    assert record.responses("m", "test")["predict"].tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("model", "data", "rule", "message"),
    [
        (LinearSVC(), binary(), {"threshold": 0.2}, "'m' has none.*CalibratedClassifierCV"),
        (LinearRegression(), regression(), {"threshold": 0.2}, "regressors"),
        (LogisticRegression(), multiclass(), {"threshold": 0.2}, "two classes"),
        (LogisticRegression(), (X, named(y)), {"threshold": 0.2}, "pos_label"),
        (LogisticRegression(), binary(), {}, "one rule"),
        (LogisticRegression(), binary(), {"threshold": 0, "cost_matrix": np.eye(2)}, "one rule"),
        (LogisticRegression(), binary(), {"threshold": 20}, "from 0 to 1"),
        (LogisticRegression(), binary(), {"threshold": 0.2, "labels": [0, 1]}, "leave it out"),
        (LogisticRegression(), binary(), {"cost_matrix": {(0, 1): [1], (1, 0): 1}}, "120 rows"),
    ],
)
def test_refuses(model, data, rule, message):
    with pytest.raises(ValueError, match=message):
        decide(ek.evaluate({"m": model}, *data, cv=2), **rule)

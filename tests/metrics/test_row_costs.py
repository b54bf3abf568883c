"""One cost a row, against plain loops."""

from operator import itemgetter

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import TunedThresholdClassifierCV

import sklearn_evalkit as ek
from sklearn_evalkit.metrics._kernels import Batch, Scoring
from tests.helpers import binary, close, fixed, named

X, y = binary()
rng = np.random.default_rng(0)
TRUE, PREDICTED = named(y), named(1 * (X[:, 0] + rng.normal(size=120) > 0))
AMOUNT, WEIGHT = rng.uniform(10, 900, 120), rng.integers(3, size=120)
COSTS = {("bad", "good"): pd.Series(AMOUNT, index=rng.permutation(120)), ("good", "bad"): 200}
SCORER = ek.make_cost_scorer(COSTS)


def cost(row, predicted):
    if TRUE[row] == predicted:
        return 0
    return AMOUNT[row] if TRUE[row] == "bad" else 200


def mean_cost(rows):
    return np.average([cost(row, PREDICTED[row]) for row in rows], weights=WEIGHT[rows])


def test_expected_cost():
    value = ek.expected_cost(TRUE, PREDICTED, cost_matrix=COSTS, sample_weight=WEIGHT)
    assert value == close(mean_cost(np.arange(120)))
    assert ek.expected_cost(["good"], ["good"], cost_matrix=COSTS | {("bad", "good"): [7]}) == 0


def test_costs_follow_their_rows_under_a_bootstrap():
    splits = list(ek.Bootstrap(4, random_state=0).split(X))
    options = {"sample_weight": WEIGHT}
    ev = fixed(TRUE, splits, classes=["bad", "good"], options=options, m=PREDICTED)
    expected = [-mean_cost(test) for _, test in splits]
    assert ev.scores(SCORER)["m"] == close(expected)
    row = ek.summarize(ev, SCORER)[0]
    assert row.low < np.mean(expected) < row.high


def test_no_information_and_a_batch_without_rows():
    classes, rows = np.array(["bad", "good"]), rng.permutation(120)[:40]
    metric = Scoring.of(SCORER).metric(1 - y, classes, None, "")
    assert metric.is_cost
    assert not Scoring.of("accuracy").metric(1 - y, classes, None, "").is_cost
    arrays = 1 - y[rows], "predict", classes.searchsorted(PREDICTED[rows]), None
    expected = np.mean([cost(row, PREDICTED[other]) for row in rows for other in rows])
    assert metric.kernel.no_information(Batch(*arrays, np.array([40]), rows)) == close(expected)
    with pytest.raises(RuntimeError, match="position"):
        metric.kernel.measure(Batch.single(*arrays))


@pytest.mark.parametrize("method", ["auto", "bootstrap"])
def test_an_interval_without_errors(method):
    result = ek.score_interval(TRUE, TRUE, scoring=SCORER, method=method, random_state=0)
    assert -40 < result.low < result.estimate == result.high == 0


def test_the_classifier_calls_a_function_of_x():
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "amount": AMOUNT / 200})
    costs = {("bad", "good"): itemgetter("amount"), ("good", "bad"): 1}
    model = ek.MinimumCostClassifier(LogisticRegression(), costs).fit(frame[:70], TRUE[:70])
    rows = zip(model.predict_proba(frame[70:])[:, 0], AMOUNT[70:], strict=True)
    expected = ["bad" if p * amount > (1 - p) * 200 else "good" for p, amount in rows]
    assert model.predict(frame[70:]).tolist() == expected
    assert model.cost_matrix_ == close(np.array([[0, np.nan], [1, 0]]))


def test_threshold_tuning_follows_pos_label():
    def tuned(labels, scorer):
        cv = [(np.arange(70), np.arange(70, 120))]
        return TunedThresholdClassifierCV(LogisticRegression(), scoring=scorer, cv=cv).fit(
            X, labels
        )

    expected = tuned(y, ek.make_cost_scorer([[0, 1], [5, 0]])).best_threshold_
    costs = {("bad", "good"): 5, ("good", "bad"): 1}
    ek.register_scorer("neg_tuned_cost", ek.make_cost_scorer(costs))
    for scorer in (
        ek.make_cost_scorer(costs, pos_label="bad"),
        ek.get_scorer("neg_tuned_cost", pos_label="bad"),
    ):
        assert tuned(TRUE, scorer).best_threshold_ == close(expected, 1e-6)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: SCORER(LogisticRegression().fit(X, TRUE), X, TRUE), "evaluate"),
        (lambda: ek.evaluate(LogisticRegression(), X[:60], TRUE[:60], cv=2).scores(SCORER), "60"),
        (lambda: ek.MinimumCostClassifier(LogisticRegression(), COSTS).fit(X, TRUE), "function of"),
        (
            lambda: ek.expected_cost(TRUE, TRUE, cost_matrix=COSTS | {("bad", "good"): len}),
            "Pass its values",
        ),
        (lambda: ek.make_cost_scorer(COSTS | {("bad", "good"): [1, None]}), "missing"),
        (lambda: ek.make_cost_scorer(COSTS, pos_label="Bad"), "has no costs"),
        (
            lambda: ek.ThresholdDisplay.from_predictions(
                TRUE, AMOUNT, pos_label="bad", cost_matrix=COSTS
            ),
            "one number for each pair",
        ),
    ],
)
def test_refuses(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()

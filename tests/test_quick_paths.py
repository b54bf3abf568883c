"""The ways that large or plain input takes give what the general way gives."""

from dataclasses import astuple

import numpy as np
import pytest
from scipy.special import expit

import sklearn_evalkit as ek
from sklearn_evalkit._validation import _arrays

N = 6000
rng = np.random.default_rng(0)
Y, AMOUNTS = rng.integers(2, size=N), rng.exponential(size=N)
SPLITS = list(ek.Bootstrap(4, random_state=0).split(Y))
PROBA = [expit(Y[test] - 0.5 + rng.normal(size=len(test))) for _, test in SPLITS]
EV = ek.Evaluation.from_predictions(Y, SPLITS, {"m": {"predict_proba": PROBA}})

QUESTIONS = {
    "calibration": lambda: ek.calibration(EV),
    "decide": lambda: ek.summarize(EV.decide(cost_matrix={(1, 0): AMOUNTS, (0, 1): 1}), "f1"),
    "zero_one": lambda: ek.bias_variance(EV),
    "brier": lambda: ek.bias_variance(EV, loss="brier"),
    "log": lambda: ek.bias_variance(EV, loss="log"),
}


@pytest.mark.parametrize("question", QUESTIONS.values(), ids=QUESTIONS)
def test_many_blocks_of_rows_give_what_one_does(question, monkeypatch):
    def numbers():
        return [each for row in question() for each in astuple(row) if isinstance(each, float)]

    whole = numbers()
    monkeypatch.setattr(_arrays, "_BLOCK_ROWS", 701)
    assert len(whole) >= 3
    assert numbers() == pytest.approx(whole, rel=1e-9)


@pytest.mark.parametrize("n", [1, 7, N, N + 1])
def test_hard_rows_are_the_first_of_a_stable_sort(n):
    said = AMOUNTS.round()
    table = ek.hard_rows(ek.Evaluation.from_test_set(AMOUNTS * 0, {"m": {"predict": said}}), n=n)
    assert [row.row for row in table] == sorted(range(N), key=lambda row: -said[row])[:n]


@pytest.mark.parametrize("stray", [-1, 2])
def test_an_integer_outside_the_classes_is_refused(stray):
    with pytest.raises(ValueError, match=f"the label {stray}"):
        ek.Evaluation.from_test_set([0, 1], {"m": {"predict": [0, stray]}}, classes=[0, 1])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ([np.nan, 0.5], "missing"),
        ([np.inf, 0.5], "missing"),
        ([-0.5, 1.5], "outside"),
        ([0.4, 0.4], "sum to 1"),
    ],
)
def test_one_bad_row_of_probabilities_is_refused(row, message):
    with pytest.raises(ValueError, match=message):
        ek.Evaluation.from_test_set([0, 1], {"m": {"predict_proba": np.array([[0.5, 0.5], row])}})


def test_a_row_twice_in_an_ordered_test_set_counts_once():
    splits = [([4, 5], [0, 1, 1]), ([0, 1], [2, 3, 4])]
    said = {"m": {"predict": [[0.0, 3.0, 3.0], [0.0, 0.0, 0.0]]}}
    ev = ek.Evaluation.from_predictions(np.zeros(6), splits, said)
    assert ek.summarize(ev, "neg_mean_absolute_error")[0].estimate == -(1.5 + 0) / 2

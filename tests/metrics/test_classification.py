import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from sklearn_evalkit import average_confusion_matrices, expected_cost
from tests.helpers import close

TRUE, PREDICTED = ["bad", "bad", "good", "good"], ["good", "good", "bad", "good"]


@pytest.mark.parametrize(
    "costs",
    [
        {"cost_matrix": {("bad", "good"): 7, ("good", "bad"): 1}},
        {"cost_matrix": [[0, 1], [7, 0]], "labels": ["good", "bad"]},
        {"cost_matrix": pd.DataFrame({"bad": [1, 0], "good": [0, 7]}, index=["good", "bad"])},
    ],
)
def test_costs_in_every_form(costs):
    assert expected_cost(TRUE, PREDICTED, **costs) == 15 / 4


def test_bare_costs_and_a_diagonal():
    assert expected_cost([True, False], [False, False], cost_matrix=[[0, 1], [7, 0]]) == 3.5
    assert expected_cost([2, 2], [0, 2], cost_matrix=np.arange(9).reshape(3, 3)) == 7
    assert expected_cost([1], [1], cost_matrix={(0, 1): 1, (1, 0): 1, (1, 1): -2}) == -2


@pytest.mark.parametrize(
    ("costs", "labels", "message"),
    [
        ([[0, 1], [7, 0]], None, "labels="),
        ({("bad", "good"): 7}, None, r"lacks.*\('good', 'bad'\)"),
        ({"bad": 7}, None, "pairs"),
        ([[0, 1, 2], [7, 0, 1]], None, "square"),
        ([[0, 1], [7, 0]], ["bad", "bad"], "once"),
        ([[0, np.nan], [7, 0]], ["bad", "good"], "missing"),
        (pd.DataFrame({"bad": [0, 1], "good": [7, 0]}), None, "index"),
        (pd.DataFrame([[0, 1], [7, 0]]), [1, 0], "index"),
    ],
)
def test_ambiguous_costs_are_refused(costs, labels, message):
    with pytest.raises(ValueError, match=message):
        expected_cost(TRUE, PREDICTED, cost_matrix=costs, labels=labels)


@pytest.mark.parametrize("average", ["macro", "micro"])
def test_one_multiclass_matrix_agrees_with_scikit_learn(average):
    true, predicted = np.random.default_rng(0).integers(4, size=(2, 80))
    matrix = confusion_matrix(true, predicted, labels=range(5))
    found = average_confusion_matrices(matrix, average=average, beta=2)
    expected = precision_recall_fscore_support(true, predicted, average=average, beta=2)[:3]
    assert (found.precision, found.recall, found.fscore) == close(expected)


def test_many_binary_matrices_by_hand():
    matrices = np.array([[[100, 100], [25, 100]], [[120, 0], [90, 30]]], dtype=np.int8)
    macro = average_confusion_matrices(matrices)
    assert (macro.precision, macro.recall) == close((0.75, 0.525))
    assert macro.fscore == close((200 / 325 + 60 / 150) / 2)
    assert macro.fscore_of_means == close(2 * 0.75 * 0.525 / 1.275)
    micro = average_confusion_matrices(matrices, average="micro")
    assert (micro.precision, micro.recall) == close((130 / 230, 130 / 245))
    assert average_confusion_matrices(matrices[:, ::-1, ::-1], pos_index=0) == macro


def test_undefined_and_bad_matrices():
    with pytest.warns(UndefinedMetricWarning):
        assert average_confusion_matrices([[3, 0], [2, 0]]).precision == 0
    for bad, options in (([1, 2], {}), ([[1, -1], [0, 1]], {}), (np.eye(2), {"pos_index": 2})):
        with pytest.raises(ValueError, match=r"matrices|pos_index"):
            average_confusion_matrices(bad, **options)


def test_a_frame_without_an_index_must_be_in_the_order_of_labels():
    import polars as pl

    costs = pl.DataFrame({"good": [0, 5], "bad": [1, 0]})
    assert expected_cost(["bad"], ["good"], cost_matrix=costs, labels=["good", "bad"]) == 5
    with pytest.raises(ValueError, match="one order"):
        expected_cost(["bad"], ["good"], cost_matrix=costs, labels=["bad", "good"])

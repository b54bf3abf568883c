"""Confusions and residuals."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from sklearn_evalkit import Evaluation
from sklearn_evalkit.plotting import ConfusionDisplay, ResidualDisplay, ScoreDisplay
from tests.helpers import close

RNG = np.random.default_rng(0)
# Row 0 is tested three times, row 1 once, and row 3 never.
SPLITS = [([3], [0, 1]), ([3], [0, 2]), ([1, 3], [0, 2])]


def test_confusions_equal_scikit_learn_s():
    y, predicted, weight = RNG.choice(list("abc"), 90), RNG.choice(list("abcd"), 90), RNG.random(90)
    display = ConfusionDisplay.from_predictions(y, predicted, sample_weight=weight)
    expected = metrics.confusion_matrix(y, predicted, sample_weight=weight, normalize="true")
    assert display.im_.get_array()[:3].data == close(expected[:3])
    assert display.im_.get_array().mask[3].all()
    assert [text.get_text() for text in display.ax_.get_xticklabels()] == list("abcd")
    assert display.ax_.texts[1].get_text().startswith(f"{expected[0, 1]:.0%}")


def test_each_row_counts_once_and_a_failed_fit_not_at_all():
    said = {"m": [[0, 0], [1, 1], [1, 0]], "fails": [[0, 0], [1, 1], None]}
    predictions = {name: {"predict": labels} for name, labels in said.items()}
    ev = Evaluation.from_predictions([0, 0, 1, 1], SPLITS, predictions, classes=[0, 1])
    whole, partly = ConfusionDisplay.from_evaluation(ev).confusions
    assert whole.counts == close(np.array([[4 / 3, 2 / 3], [1 / 2, 1 / 2]]))
    assert partly.counts == close(np.array([[3 / 2, 1 / 2], [0, 1]]))


def test_many_classes_name_their_worst_confusions():
    y = np.repeat(np.arange(50), 400)
    predicted = y.copy()
    predicted[:100], predicted[-1] = 7, 3
    display = ConfusionDisplay.from_predictions(y, predicted)
    assert "Most mistaken: 0 as 7 (25%), 49 as 3 (<1%)" in display.ax_.get_title()
    assert (len(display.ax_.texts), len(display.ax_.get_yticks())) == (0, 50)


def test_residuals_are_single_predictions_and_each_row_counts_once():
    predictions = {"m": {"predict": [[1.0, 14], [2.0, 0], [6.0, 0]]}}
    ev = Evaluation.from_predictions([0.0, 10, 20, 30], SPLITS, predictions)
    display = ResidualDisplay.from_evaluation(ev, by=["a", "a", None, "untested"])
    assert display.line_.get_xydata() == close(np.array([[(-3 - 4) / 2, 0], [20, 2]]))
    names = [text.get_text() for text in display.ax_.get_yticklabels()]
    assert names == ["a", "untested", "(missing)"]
    dots = ResidualDisplay.from_evaluation(ev).scatter_.get_offsets().tolist()
    assert len(dots) == 3
    assert all(dot in [[1, -1], [14, -4], [2, -2], [0, 20], [6, -6]] for dot in dots)


def test_residuals_along_a_numeric_column_with_weights_as_repeats():
    n = 6000
    x, residual, weight = RNG.permutation(n) * 1.0, RNG.normal(size=n), RNG.integers(3, size=n)
    weight[x < 5] = 1
    column = pd.Series(np.where(x < 5, np.nan, x), name="age").astype("Float64")
    display = ResidualDisplay.from_predictions(x + residual, x, by=column, sample_weight=weight)
    frame = pd.DataFrame({"x": x, "r": residual}).loc[np.repeat(np.arange(n), weight * (x >= 5))]
    edges = np.quantile(frame["x"], np.arange(1, 20) / 20, method="inverted_cdf")
    bins = frame.groupby(pd.cut(frame["x"], [-1, *edges, n]), observed=True)
    assert display.line_.get_xydata() == close(bins.mean().to_numpy())
    for line, share in zip(display.ax_.lines, (0.1, 0.9), strict=False):
        expected = [np.quantile(own, share, method="inverted_cdf") for _, own in bins["r"]]
        assert line.get_ydata() == close(expected)
    dots = display.scatter_.get_offsets()
    assert len(dots) == 1500
    assert set(dots[:, 0]) <= set(frame["x"])
    assert display.ax_.get_xlabel() == "age (missing in 5 rows)"


def test_several_columns_and_few_numbers():
    by = pd.DataFrame({"rooms": [1, 2] * 20, "area": np.arange(40.0)})
    display = ResidualDisplay.from_predictions(by["rooms"] * 1.5, np.zeros(40), by=by)
    assert [each.categories for each in display.residuals] == [(1, 2), None]
    assert display.line_[0].get_xdata().tolist() == [1.5, 3]


def test_each_names_the_display_for_the_other_task():
    said = {"m": {"predict": [0, 1]}}
    with pytest.raises(ValueError, match="ResidualDisplay"):
        ConfusionDisplay.from_evaluation(Evaluation.from_test_set([0, 2], said))
    with pytest.raises(ValueError, match="ConfusionDisplay"):
        ResidualDisplay.from_evaluation(Evaluation.from_test_set([0, 1], said, classes=[0, 1]))


def test_outliers_are_marked_at_the_edge_and_flatten_nothing():
    y = np.random.default_rng(0).normal(size=20_000)
    y[[1, 2, 3]] = 500
    ax = ResidualDisplay.from_predictions(y, np.linspace(0, 1, len(y))).ax_
    (marks,) = [line for line in ax.lines if line.get_marker() == "^"]
    assert marks.get_ydata().tolist() == [ax.get_ylim()[1]] * 3
    assert ax.get_ylim()[1] < 6


def test_a_tiny_subgroup_s_interval_is_cut_at_the_edge():
    y, by = np.random.default_rng(0).normal(size=2002), np.arange(2002) // 100
    y[-2:] = 5, 40
    ev = Evaluation.from_test_set(y, {"m": {"predict": 0 * y}})
    ax = ScoreDisplay.from_evaluation(ev, "neg_mean_absolute_error", by=by.astype(str)).ax_
    assert ax.get_xlim()[0] > -10
    assert [line for line in ax.lines if line.get_marker() == "<"]


def test_confusions_keep_the_order_of_ordered_classes():
    grades = ["low", "middle", "high"]
    y, said = ["low", "low", "middle", "high"], ["low", "middle", "high", "high"]
    ordered = pd.Series(pd.Categorical(y, grades, ordered=True))
    display = ConfusionDisplay.from_evaluation(
        Evaluation.from_test_set(ordered, {"m": {"predict": said}})
    )
    assert [label.get_text() for label in display.ax_.get_xticklabels()] == grades
    assert np.array_equal(
        display.confusions[0].counts, metrics.confusion_matrix(y, said, labels=grades)
    )


def test_long_class_names_leave_the_matrix_its_room():
    def side(names):
        display = ConfusionDisplay.from_predictions(names, names)
        display.figure_.draw_without_rendering()
        return display.ax_.get_window_extent().width / display.figure_.dpi

    assert side([f"Two_Family_conversion_{i}_Styles_and_Ages" for i in range(10)]) > 3

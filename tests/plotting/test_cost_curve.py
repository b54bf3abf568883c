import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_validate
from sklearn.naive_bayes import GaussianNB

import sklearn_evalkit as ek
from sklearn_evalkit import CostCurve
from tests.helpers import binary, close, fixed, named, two_models

X, y = binary()
SMALL = [0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]


def legend_of(display):
    return [text.get_text() for text in display.ax_.get_legend().get_texts()]


def test_curve_lines_and_operating_point_by_hand():
    display = CostCurve.from_predictions(*SMALL, plot_lines=True, prevalence=0.2, cost_ratio=12)
    assert display.line_.get_xydata().tolist() == [[0, 0], [0.5, 0.25], [1, 0]]
    ends = [segment[:, 1].tolist() for segment in display.threshold_lines_[0].get_segments()]
    assert ends == [[0, 1], [0, 0.5], [0.5, 0.5], [0.5, 0], [1, 0]]
    assert display.operating_point_.get_xydata()[0] == close([0.75, 0.125])
    assert legend_of(display) == ["Classifier (area = 0.125)", "Cost ratio 12: threshold 0.35"]


def test_cost_ratio_axis():
    display = CostCurve.from_predictions(*SMALL, x_axis="cost_ratio", prevalence=0.2, cost_ratio=2)
    ratio, cost = display.line_.get_data()
    x = ratio / (ratio + 4)
    assert cost == close(np.minimum(x, 1 - x) / 2)
    assert display.operating_point_.get_xdata() == close([2])
    assert "20.0% positives" in display.ax_.get_xlabel()


@pytest.mark.parametrize("method", ["auto", "decision_function"])
def test_from_estimator_says_which_class_is_positive(method):
    model = LogisticRegression().fit(X, named(y))
    for pos_label, label, column in ((None, "good", 1), ("bad", "bad", 0)):
        display = CostCurve.from_estimator(
            model, X, named(y), pos_label=pos_label, response_method=method
        )
        expected = ek.cost_curve(named(y), model.predict_proba(X)[:, column], pos_label=label)
        assert close(np.array(expected[:2])) == display.line_.get_xydata().T
        assert f"Positive label: {label}" in display.ax_.get_xlabel()


def test_from_cv_results():
    keep = {"return_estimator": True, "return_indices": True, "scoring": "neg_cost_curve_area"}
    results = cross_validate(LogisticRegression(), X, y, cv=3, **keep)
    display = CostCurve.from_cv_results(
        results, X, y, cost_ratio=2, plot_chance_level=True, chance_level_kwargs={"label": "Guess"}
    )
    assert display.area == close(-results["test_score"])
    assert legend_of(display)[:2] == [
        f"area = {np.mean(display.area):.3f} +/- {np.std(display.area):.3f}",
        "Guess",
    ]
    assert len(legend_of(display.plot(name=list("abc")))) == 3


def test_from_evaluation_draws_what_compare_costs_finds():
    ev = ek.evaluate(two_models(), X, y, cv=5)
    display, (row,) = (
        CostCurve.from_evaluation(ev, cost_ratio=2),
        ek.compare_costs(ev, cost_ratio=2),
    )
    assert display.ranges == ek.compare_costs(ev)
    assert len(display.strip_.patches) == len(display.ranges)
    assert f"threshold {row.threshold:.4g}" in legend_of(display)[-1]
    for cost, (low, high) in zip(display.normalized_cost, display.band, strict=True):
        assert ((low <= cost) & (cost < high)).all()
    gap = CostCurve.from_evaluation(ev, difference=(row.runner_up, row.model), cost_ratio=2)
    assert gap.operating_point_.get_ydata() == close([row.saving])


def test_a_single_split_shows_envelopes():
    split = [(np.arange(20), np.arange(20, 120))]
    ev = fixed(y, split, "decision_function", a=X[:, 0], b=X[:, 1])
    display = CostCurve.from_evaluation(ev)
    x = display.probability_cost[0]
    envelopes = [np.interp(x, *ek.cost_curve(y[20:], X[20:, i])[:2]) for i in (0, 1)]
    assert np.array(display.normalized_cost) == close(np.array(envelopes))
    assert (display.strip_, len(display.band_)) == (None, 2)
    assert CostCurve.from_evaluation(ev, difference=("a", "b")).normalized_cost == close(
        np.subtract(*envelopes)
    )


BARE = CostCurve(probability_cost=[0, 1], normalized_cost=[0, 0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: BARE.plot(x_axis="cost_ratio"), "prevalence"),
        (lambda: BARE.plot(plot_lines=True), "plot_lines"),
        (lambda: BARE.plot(name=["a", "b"]), "2 entries for 1"),
        (lambda: CostCurve.from_estimator(LinearRegression().fit(X, y), X, y), "classifier"),
        (lambda: CostCurve.from_estimator(GaussianNB().fit(X, y), X, y + 1), "not among"),
        (
            lambda: CostCurve.from_estimator(
                GaussianNB().fit(X, y), X, y, response_method="decision_function"
            ),
            "has no",
        ),
    ],
)
def test_refuses(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_strip_s_grey_is_explained():
    display = CostCurve.from_evaluation(ek.evaluate(two_models(), X, y, cv=5))
    assert "always 0" in {row.model for row in display.ranges}
    assert any("no model beats 'always 0'" in text for text in legend_of(display))
    assert "none" not in [text.get_text() for text in display.strip_.texts]


def test_a_threshold_stays_with_its_model_where_another_has_several_runs():
    runs = [{"decision_function": X[:, 1]}, {"decision_function": X[:, 2]}]
    ev = ek.Evaluation.from_test_set(y, {"runs": runs, "perfect": {"decision_function": 4.0 * y}})
    display = CostCurve.from_evaluation(ev, cost_ratio=2)
    assert legend_of(display)[-1] == "Cost ratio 2: threshold 4"
    alone = CostCurve.from_evaluation(ev.select(["runs"]), cost_ratio=2)
    assert legend_of(alone)[-1] == "Cost ratio 2"


def test_labels_alone_on_one_test_set_have_a_band():
    true = np.arange(200) % 2
    said = np.where(np.arange(200) < 40, 1 - true, true)
    display = ek.CostCurve.from_evaluation(
        ek.Evaluation.from_test_set(true, {"m": {"predict": said}})
    )
    middle = np.searchsorted(display.probability_cost, 0.5)
    low, high = display.band[:, middle]
    assert 0.1 < low < display.normalized_cost[middle] == pytest.approx(0.2)
    assert 0.2 < high < 0.3

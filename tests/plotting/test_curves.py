"""ROC, reliability and decision curves, against values worked out elsewhere."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

from sklearn_evalkit import Evaluation
from sklearn_evalkit.plotting import DecisionCurveDisplay, ReliabilityDisplay, RocDisplay
from tests.helpers import binary, close, multiclass, named

X, y = binary(200)
P = LogisticRegression().fit(X, y).predict_proba(X)[:, 1].round(2)
WEIGHT, SITE = np.arange(200) % 3 + 1, np.array(["a", "b"] * 100)
THRESHOLDS = np.array([0.1, 0.3, 0.6])


def net_benefit(p, rows=slice(None)):
    gains = [np.where(y, 1, -t / (1 - t)) * (p >= t) for t in THRESHOLDS]
    return np.average(np.array(gains)[:, rows], axis=1, weights=WEIGHT[rows])


def test_roc_curve_and_area():
    display = RocDisplay.from_predictions(y, X[:, 0], sample_weight=WEIGHT, name="m")
    fpr, tpr, _ = metrics.roc_curve(y, X[:, 0], sample_weight=WEIGHT)
    x, drawn = display.line_.get_data()
    assert (np.interp(x - 1e-9, fpr, tpr, left=0) - 1e-6 <= drawn).all()
    assert (drawn <= np.interp(x + 1e-9, fpr, tpr) + 1e-6).all()
    area = metrics.roc_auc_score(y, X[:, 0], sample_weight=WEIGHT)
    assert display.line_.get_label() == f"m (AUC {area:.3f})"
    outline = display.band_[0].get_paths()[0].vertices
    middle = outline[np.isclose(outline[:, 0], 0.5), 1]
    assert sorted(middle) == close([display.curves[0].low[50], display.curves[0].high[50]])


def test_many_classes_get_a_panel_each():
    X, y = multiclass()
    model = LogisticRegression().fit(X, y)
    areas = metrics.roc_auc_score(y, model.predict_proba(X), multi_class="ovr", average=None)
    for display in (
        RocDisplay.from_estimator(model, X, y),
        RocDisplay.from_predictions(y, model.predict_proba(X)[:, ::-1], classes=[2, 1, 0]),
    ):
        assert [
            (panel.get_title(), panel.get_legend().get_texts()[0].get_text())
            for panel in display.axes_
        ] == [(f"Class {label}", f"AUC {area:.3f}") for label, area in enumerate(areas)]


@pytest.mark.parametrize("kind", [RocDisplay, ReliabilityDisplay, DecisionCurveDisplay])
def test_the_positive_class(kind):
    model = LogisticRegression().fit(X, named(y))
    both = model.predict_proba(X)
    for pos_label, label, column in ((None, "good", 1), ("bad", "bad", 0)):
        expected = kind.from_predictions(named(y) == label, both[:, column]).line_.get_xydata()
        for display in (
            kind.from_estimator(model, X, named(y), pos_label=pos_label),
            kind.from_predictions(named(y), both[:, column], pos_label=label),
            kind.from_predictions(named(y), both, pos_label=label),
        ):
            assert display.line_.get_xydata() == close(expected)
            assert f"Positive label: {label}" in display.ax_.get_xlabel()
    with pytest.raises(ValueError, match="Pass pos_label"):
        kind.from_predictions(named(y), P)


def test_reliability_by_subgroup():
    display = ReliabilityDisplay.from_predictions(y, P, sample_weight=WEIGHT, by=SITE)
    for site, panel, line in zip("ab", display.axes_, display.line_, strict=True):
        own = site == SITE
        fit = IsotonicRegression().fit(P[own], y[own], sample_weight=WEIGHT[own])
        x, drawn = line.get_data()
        assert (panel.get_title(), drawn) == (site, close(fit.predict(x)))
        bars = panel.patches[0].get_data()
        totals = np.histogram(P[own], bars.edges, weights=WEIGHT[own])[0]
        heights = bars.values - bars.baseline
        assert heights / heights.sum() == close(totals / totals.sum())


def test_a_constant_probability_is_one_visible_point():
    line = ReliabilityDisplay.from_predictions([1] * 6 + [0] * 4, [0.3] * 10).line_
    assert (line.get_xydata(), line.get_marker()) == (close(np.array([[0.3, 0.6]])), "o")


def test_net_benefit_of_training_runs_and_its_difference():
    runs = {"a": [{"predict_proba": P}, {"predict_proba": P**2}], "b": {"predict_proba": P / 2}}
    ev = Evaluation.from_test_set(y, runs, sample_weight=WEIGHT)
    display = DecisionCurveDisplay.from_evaluation(ev, thresholds=THRESHOLDS)
    drawn = {line.get_label(): np.array(line.get_ydata()) for line in display.ax_.lines}
    assert drawn["a"] == close((net_benefit(P) + net_benefit(P**2)) / 2)
    assert drawn["b"] == close(net_benefit(P / 2))
    assert drawn["Treat all"] == close(net_benefit(np.ones(200)))
    assert not drawn["Treat none"].any()
    gap = DecisionCurveDisplay.from_evaluation(
        ev, thresholds=THRESHOLDS, difference=("b", "a"), by=SITE
    )
    for site, line in zip("ab", gap.line_, strict=True):
        b, first, second = (net_benefit(p, site == SITE) for p in (P / 2, P, P**2))
        assert line.get_ydata() == close(b - (first + second) / 2)
    assert gap.chance_level_.get_label() == "No difference"


def test_subgroups_of_one_row_or_one_class_keep_their_panel():
    by = np.where(np.arange(200) == 0, "alone", np.where(y, "sick", "well"))
    ev = Evaluation.from_test_set(y, {"a": {"predict_proba": P}, "b": {"predict_proba": P / 2}})
    for kind in (ReliabilityDisplay, DecisionCurveDisplay):
        display = kind.from_evaluation(ev, by=by)
        display.figure_.canvas.draw()
        assert [panel.get_title() for panel in display.axes_] == ["alone", "sick", "well"]


def test_refuses_more_panels_than_can_be_read():
    with pytest.raises(ValueError, match="limit is 120"):
        DecisionCurveDisplay.from_predictions(y, P, by=np.arange(200).astype(str), thresholds=[0.5])

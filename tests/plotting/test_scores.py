"""Scores by model, by subgroup and by training size."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.model_selection import cross_val_score

import sklearn_evalkit as ek
from sklearn_evalkit.plotting import LearningDisplay, ScoreDisplay
from tests.helpers import binary, close, named, two_models

X, y = binary()
SITE = np.array(["a", "b", "c"] * 40)
SAID = {"first": (X[:, 0] > 0) * 1, "second": (X[:, 1] > 0) * 1, "right": y}
EV = ek.Evaluation.from_test_set(y, {m: {"predict": p} for m, p in SAID.items()}, classes=[0, 1])


def label_at(ax, height):
    return ax.get_yticklabels()[np.abs(ax.get_yticks() - height).argmin()].get_text()


def test_each_point_stands_in_its_subgroup_s_row():
    display = ScoreDisplay.from_evaluation(EV, "accuracy", by={"site": SITE})
    spans = {
        bar.get_segments()[0][0, 1]: bar.get_segments()[0][:, 0] for bar in display.ax_.collections
    }
    for line, (model, predicted) in zip(display.line_, SAID.items(), strict=True):
        assert line.get_label() == model
        for site, (estimate, height) in zip("abc", line.get_xydata(), strict=True):
            right = int((predicted == y)[site == SITE].sum())
            assert label_at(display.ax_, height).split() == ["site:", site, "(n", "=", "40)"]
            assert estimate == close(right / 40)
            assert spans[height] == close(stats.binomtest(right, 40).proportion_ci(method="wilson"))


def test_from_predictions_reads_what_the_metric_scores():
    score, bad = X[:, 0], {"pos_label": "bad"}
    for scoring, y_true, y_pred, options, expected in (
        ("roc_auc", named(y), score, bad, metrics.roc_auc_score(y, score)),
        ("roc_auc", named(y), score, {}, metrics.roc_auc_score(named(y), score)),
        ("f1", named(y), named(SAID["first"]), bad, metrics.f1_score(y, SAID["first"])),
        ("r2", y, score, {}, metrics.r2_score(y, score)),
    ):
        display = ScoreDisplay.from_predictions(y_true, y_pred, scoring=scoring, **options)
        assert display.line_[0].get_xdata() == close([expected])
        assert ("Positive label: bad" in display.ax_.get_xlabel()) == bool(options)
    with pytest.raises(ValueError, match="cannot be both"):
        ScoreDisplay.from_predictions(y, score, scoring=["f1", "roc_auc"])
    with pytest.raises(TypeError, match="scoring"):
        ScoreDisplay.from_predictions(y, score)


def test_a_subgroup_without_an_estimate_says_so():
    display = ScoreDisplay.from_predictions(y, X[:, 0], scoring="roc_auc", by=y)
    assert [text.get_text() for text in display.ax_.texts] == ["no estimate"] * 2


def test_comparisons_by_subgroup():
    display = ek.ComparisonDisplay.from_evaluation(EV, "accuracy", by=SITE)
    ax, points = display.ax_, np.concatenate([line.get_xydata() for line in display.line_])
    labels = dict(zip(ax.get_yticks(), (t.get_text() for t in ax.get_yticklabels()), strict=True))
    assert len(points) == 9
    for difference, height in points:
        heading = [text for at, text in labels.items() if at < height and "(n" in text][-1]
        a, b = (SAID[name] == y for name in labels[height].split(" \N{MINUS SIGN} "))
        own = heading[0] == SITE
        assert difference == close(a[own].mean() - b[own].mean())
    pair = ek.ComparisonDisplay.from_evaluation(EV.select(["first", "right"]), "accuracy", by=SITE)
    assert [text.get_text()[0] for text in pair.ax_.get_yticklabels()] == list("abc")
    assert "first \N{MINUS SIGN} right" in pair.ax_.get_xlabel()


def test_a_learning_curve_ends_at_the_cross_validated_score():
    display = LearningDisplay.from_estimator(two_models(), X, y, "accuracy", cv=3)
    for line, model in zip(display.line_, two_models().values(), strict=True):
        assert line.get_xdata().tolist() == [10, 20, 40, 80]
        assert line.get_ydata()[-1] == close(cross_val_score(model, X, y, cv=3).mean())
    limits = {limit for row in display.table[:4] for limit in (row.low, row.high)}
    assert set(display.band_[0].get_paths()[0].vertices[:, 1]) == limits
    assert display.plot(plot_band=False).band_ is None

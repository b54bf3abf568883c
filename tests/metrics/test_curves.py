from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given as for_all
from scipy.spatial import ConvexHull
from scipy.special import expit
from sklearn.metrics import roc_curve

import sklearn_evalkit as ek
from sklearn_evalkit.metrics import _hull
from tests.helpers import close, reference, scored_rows

GRID = np.linspace(0, 1, 21)


@reference("cost_curve")
def test_reference(given, expected):
    fpr, tpr, _ = ek.roc_convex_hull(**given)
    x, cost, _ = ek.cost_curve(**given)
    found = {
        "hull_fpr": fpr,
        "hull_tpr": tpr,
        "envelope_x": x,
        "envelope_y": cost,
        "envelope_at_grid": np.interp(GRID, x, cost),
        "area": ek.cost_curve_area(**given),
        "break_even_point": ek.break_even_point_score(**given),
    }
    for key, value in expected.items():
        assert found[key] == close(value), key


def cost_of(threshold, x, y, score, weight):
    missed = np.average(score < threshold, weights=weight * (y == 1))
    return x * missed + (1 - x) * np.average(score >= threshold, weights=weight * (y == 0))


@for_all(scored_rows())
def test_envelope_is_the_brute_force_minimum_and_its_thresholds_reach_it(rows):
    y, score, weight = rows
    x, cost, thresholds = ek.cost_curve(y, score, sample_weight=weight)
    least = np.min([cost_of(each, GRID, *rows) for each in (*score, np.inf)], axis=0)
    assert np.interp(GRID, x, cost) == close(least)
    for i, threshold in enumerate(thresholds):
        assert cost_of(threshold, x[i : i + 2], *rows) == close(cost[i : i + 2])
    assert (np.diff(np.diff(cost) / np.diff(x)) < -1e-9).all()


@for_all(scored_rows())
def test_weights_are_repeats_at_any_scale(rows):
    y, score, weight = rows
    for metric in (
        ek.cost_curve,
        ek.roc_convex_hull,
        ek.cost_curve_area,
        ek.break_even_point_score,
    ):
        repeated = metric(y.repeat(weight), score.repeat(weight))
        for scale in (1, 0.1):
            weighted = metric(y, score, sample_weight=weight * scale)
            assert np.hstack([weighted] if np.isscalar(weighted) else weighted) == close(
                np.hstack([repeated] if np.isscalar(repeated) else repeated)
            )


@pytest.mark.parametrize(
    ("decimals", "signal"), [(12, 1), (2, 1), (0, 1), (12, 0), (12, 9), (3, -1)]
)
def test_the_pruned_path_for_many_rows_equals_the_plain_one(decimals, signal):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=60_000)
    score = (rng.normal(size=len(y)) + signal * y).round(decimals)
    fast, plain = (
        ek.roc_convex_hull(y, score),
        ek.roc_convex_hull(y, score, sample_weight=y * 0 + 1),
    )
    np.testing.assert_array_equal(fast, plain)
    fpr, tpr, _ = roc_curve(y, score)
    assert (np.interp(fpr, fast[0], fast[1]) >= tpr - 1e-12).all()


SHAPES = {
    "probabilities": expit,
    "float32": np.float32,
    "outliers": lambda score: np.where(np.abs(score) > 3.5, score * 1e300, score),
    "narrow": lambda score: 1 + score * 1e-12,
    "a tied tail": lambda score: score.clip(-1, 2),
    "reversed": np.negative,
    "crowded": lambda score: np.exp(5 * score),
    "confident": lambda score: expit(8 * score - 4),
    "often exactly 1": lambda score: expit(30 * score - 15).astype(np.float32),
    "near 1": lambda score: expit(4 * score + 12),
    "both zeros on top": lambda score: np.where(score > 1, np.sin(99 * score) * 0, score - 1),
    # Either zero may come out as the greatest score.
    "their signs swapped": lambda score: np.where(score > 1, np.sin(-99 * score) * 0, score - 1),
    "all the floats": lambda score: np.tanh(score) * np.finfo(np.float64).max,
}


@pytest.mark.parametrize("prevalence", [0.0002, 0.3, 0.9998])
@pytest.mark.parametrize("shape", SHAPES)
def test_many_rows_of_any_shape_give_the_hull_of_all_roc_points(shape, prevalence):
    rng = np.random.default_rng(0)
    y = rng.random(70_000) < prevalence
    score = SHAPES[shape](rng.normal(size=len(y)) + y)
    fpr, tpr, thresholds = ek.roc_convex_hull(y, score)
    with np.errstate(invalid="ignore"):  # its check of the input adds the scores up
        all_fpr, all_tpr, _ = roc_curve(y, score)
    points = np.column_stack([[*all_fpr, 1], [*all_tpr, 0]])
    corners = points[ConvexHull(points).vertices]
    upper = [corner for corner in corners.tolist() if corner[1] >= corner[0]]
    assert np.column_stack([fpr, tpr]) == close(np.array(sorted(upper)))
    assert [(score[y] >= each).mean() for each in thresholds] == close(tpr)


@pytest.mark.parametrize("shape", ["probabilities", "crowded", "confident", "near 1"])
def test_most_rows_are_never_sorted(shape, monkeypatch):
    rng = np.random.default_rng(0)
    y = rng.random(200_000) < 0.3
    sort = Mock(wraps=_hull._points)
    monkeypatch.setattr(_hull, "_points", sort)
    ek.cost_curve(y, SHAPES[shape](rng.normal(size=len(y)) + y))
    (sorted_scores, _), _ = sort.call_args
    assert len(sorted_scores) < len(y) / 2


def test_float32_scores_are_counted_past_its_precision():
    n = 2**24 + 3
    y, score = np.ones(n + 1, dtype=bool), np.ones(n + 1, dtype=np.float32)
    y[0], score[:2] = False, 0
    assert ek.roc_convex_hull(y, score)[1][1] == (n - 1) / n


def test_probability_cost():
    assert ek.probability_cost(0.1, 5) == close(0.5 / 1.4)
    assert ek.probability_cost([0, 0.5, 1], 3) == close([0, 0.75, 1])
    for prevalence, ratio in ((15, 1), (0.5, 0), (np.nan, 1)):
        with pytest.raises(ValueError, match=r"prevalence|cost_ratio"):
            ek.probability_cost(prevalence, ratio)

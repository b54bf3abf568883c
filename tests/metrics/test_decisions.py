"""Net benefit and operating points."""

import numpy as np
import pytest
from hypothesis import given as for_all
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.model_selection import GridSearchCV, KFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

import sklearn_evalkit as ek
from tests.helpers import binary, close, multiclass, named, reference, scored_rows

X, y = binary()
OPTIONS = {
    "net_benefit": {"threshold": 0.2},
    "sensitivity_at_specificity": {"specificity": 0.7},
    "specificity_at_sensitivity": {"sensitivity": 0.6},
    "precision_at_top": {"top": 0.25},
    "recall_at_top": {"top": 0.25},
}


@reference("net_benefit")
def test_net_benefit(given, expected):
    values = [
        ek.net_benefit_score(given["y"], given["p"], threshold=t) for t in given["thresholds"]
    ]
    assert values == close([np.nan if v is None else v for v in expected["net_benefit"]])


def test_net_benefit_at_the_ends():
    y, p = [1, 1, 0, 0, 0], [0.9, 0.2, 0.3, 0.1, 0]
    assert [ek.net_benefit_score(y, p, threshold=t) for t in (0, 0.2)] == close([0.4, 0.35])
    with pytest.warns(UndefinedMetricWarning):
        assert np.isnan(ek.net_benefit_score(y, p, threshold=1))
    with pytest.warns(UndefinedMetricWarning):
        assert np.isnan(
            ek.score_interval(y, p, scoring=ek.get_scorer("net_benefit", threshold=1)).low
        )
    with pytest.raises(ValueError, match="pass probabilities"):
        ek.net_benefit_score([0, 1], [-2, 3])


@reference("operating_points")
def test_operating_points(given, expected):
    rows = given["y"], given["score"]
    values = {
        "sensitivity_at_specificity_80": ek.sensitivity_at_specificity_score(
            *rows, specificity=0.8
        ),
        "sensitivity_at_specificity_90": ek.sensitivity_at_specificity_score(*rows),
        "specificity_at_sensitivity_90": ek.specificity_at_sensitivity_score(*rows),
    }
    assert values == close({key: expected[f"attainable_{key}"] for key in values})


@for_all(scored_rows())
def test_the_top_is_that_of_rows_cut_into_tenths(rows):
    y, score, weight = rows
    tied_share = [np.average(y, weights=(weight + 1e-30) * (score == each)) for each in score]
    tenths = np.repeat(tied_share, 10 * weight)[np.argsort(-score.repeat(10 * weight))]
    flagged, options = tenths[: 3 * weight.sum()], {"top": 0.3, "sample_weight": weight}
    assert ek.precision_at_top_score(y, score, **options) == close(flagged.mean())
    assert ek.recall_at_top_score(y, score, **options) == close(flagged.sum() / tenths.sum())


@pytest.mark.parametrize("name", OPTIONS)
def test_options_and_the_class_reach_the_metric(name):
    """Five neighbours give probabilities of exactly 0.2, the threshold."""
    model, cv = KNeighborsClassifier(5), KFold(3)
    metric = getattr(ek, f"{name}_score")
    expected = [
        metric(y[j], model.fit(X[i], y[i]).predict_proba(X[j])[:, 1], **OPTIONS[name])
        for i, j in cv.split(X)
    ]
    scorer = ek.get_scorer(name, pos_label="bad", **OPTIONS[name])
    both = cross_validate(model, X, named(y), cv=cv, scoring={"auc": "roc_auc", name: scorer})
    assert both[f"test_{name}"] == close(expected)
    search = GridSearchCV(model, {"n_neighbors": [5]}, cv=cv, scoring=scorer).fit(X, named(y))
    assert search.best_score_ == close(np.mean(expected))
    ev = ek.evaluate({"m": model}, X, named(y), cv=cv, pos_label="bad")
    assert ev.scores(ek.get_scorer(name, **OPTIONS[name]))["m"] == close(expected)
    with pytest.raises(ValueError, match=rf"get_scorer\('{name}', pos_label="):
        cross_validate(model, X, named(y), scoring=name, error_score="raise")


@pytest.mark.parametrize("name", OPTIONS)
def test_a_perfect_score_has_doubt(name):
    result = ek.score_interval(y, y, scoring=name, random_state=0)
    assert result.low < result.estimate - 0.02


def test_treating_nobody_has_wilson_s_doubt():
    result, unseen = ek.score_interval(y, 0 * y, scoring="net_benefit"), 3.841459 / 123.841459
    assert (result.low, result.estimate, result.high) == close((-unseen, 0, unseen), 1e-6)


def test_a_negative_net_benefit_keeps_its_upper_limit():
    result = ek.score_interval(y, 1 - y, scoring="net_benefit", random_state=0)
    assert result.low < result.estimate < result.high < -0.4


@pytest.mark.parametrize(
    ("name", "options", "data", "message"),
    [
        ("precision_at_top", {"top": 20}, binary(), "a share of the rows"),
        ("recall_at_top", {"top": 0}, binary(), "flags no rows"),
        ("sensitivity_at_specificity", {"specificity": 90}, binary(), "from 0 to 1"),
        ("precision_at_top", {}, multiclass(), "one_vs_rest"),
        ("net_benefit", {}, binary(), "'m' has only.*CalibratedClassifierCV"),
    ],
)
def test_refuses(name, options, data, message):
    with pytest.raises(ValueError, match=message):
        ek.evaluate({"m": LinearSVC()}, *data, cv=2).scores(ek.get_scorer(name, **options))

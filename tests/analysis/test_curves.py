"""Curves and their bands."""

import numpy as np
import pytest
from scipy import stats
from sklearn import model_selection as ms
from sklearn.metrics import auc, roc_auc_score, roc_curve

import sklearn_evalkit as ek
from sklearn_evalkit.analysis._curves import decision_curves, roc_curves
from tests.helpers import close, fixed, reference

N = 600
rng = np.random.default_rng(0)
Y = np.arange(N) % 3 // 2
P, Q = (np.clip(0.3 + gap * Y + rng.normal(0, 0.2, N), 0, 1).round(2) for gap in (0.4, 0.1))
HOLD_OUTS = list(ek.RepeatedStratifiedHoldOut(20, random_state=0).split(Y, Y))
EV = fixed(Y, HOLD_OUTS, "predict_proba", good=P, poor=Q)


def one_test_set(y, p, **options):
    return ek.Evaluation.from_test_set(y, {"m": {"predict_proba": p}}, **options)


@pytest.mark.parametrize("weight", [None, np.arange(N) % 4])
def test_roc_is_the_mean_of_scikit_learn_s_curves(weight):
    (curve,) = roc_curves(
        fixed(Y, HOLD_OUTS, "predict_proba", options={"sample_weight": weight}, m=P)
    )
    heights, areas = [], []
    for _, rows in HOLD_OUTS:
        scored = {
            "y_true": Y[rows],
            "y_score": P[rows],
            "sample_weight": None if weight is None else weight[rows],
        }
        heights.append(np.interp(curve.x + 1e-12, *roc_curve(**scored)[:2]))
        areas.append(roc_auc_score(**scored))
    assert curve.y == pytest.approx(np.mean(heights, axis=0), abs=1e-6)
    assert curve.score == close(np.mean(areas))
    reach, binomial = (
        (curve.high - curve.low) / 2,
        1.96 * np.sqrt(curve.y * (1 - curve.y) / Y.sum()),
    )
    assert (binomial <= reach)[10:40].all()
    assert (reach < 3 * binomial)[10:40].all()


def test_roc_of_many_rows_and_many_classes():
    y, proba = np.arange(6000) % 3, np.random.default_rng(1).dirichlet([1, 1, 1], 6000)
    proba = (proba + 0.2 * np.eye(3)[y]) / 1.2
    for label, curve in enumerate(roc_curves(one_test_set(y, proba))):
        assert curve.part == str(label)
        expected = np.interp(curve.x + 1e-12, *roc_curve(y == label, proba[:, label])[:2])
        assert curve.y == pytest.approx(expected, abs=0.005)


@reference("net_benefit")
def test_decision_curve(given, expected):
    y, p, thresholds = map(np.array, given.values())
    model, everyone = decision_curves(
        one_test_set(y, p, classes=[0, 1]), thresholds=thresholds[thresholds < 1]
    )
    assert model.y == close(expected["net_benefit"][: len(model.y)])
    assert everyone.y == close(expected["treat_all"][: len(model.y)])


def gains(p, threshold):
    return (p >= threshold) * np.where(Y, 1, -threshold / (1 - threshold))


def test_the_decision_band_on_one_test_set_is_about_the_mean_s():
    curve, _ = decision_curves(one_test_set(Y, P), thresholds=[0.2, 0.5])
    # The band comes from half-samples, whose standard error is known to a twentieth.
    assert curve.high - curve.low == close([3.92 * stats.sem(gains(P, t)) for t in curve.x], 0.1)


def test_a_difference_in_net_benefit():
    (gap,) = decision_curves(EV, thresholds=[0.2, 0.5], difference=("good", "poor"))
    tested = np.concatenate([test for _, test in HOLD_OUTS])
    for point, threshold in enumerate(gap.x):
        of_rows = gains(P, threshold) - gains(Q, threshold)
        assert gap.y[point] == close(of_rows[tested].mean())
        assert 1 < (gap.high - gap.y)[point] / (1.96 * stats.sem(of_rows)) < 1.5


def test_decision_curves_by_subgroup():
    curves = decision_curves(one_test_set(Y, P), thresholds=0.3, by={"half": np.arange(N) % 2})
    assert [(each.model, each.part) for each in curves] == [
        (m, f"half: {i}") for i in (0, 1) for m in ("m", None)
    ]
    assert curves[2].y == close([gains(P, 0.3)[1::2].mean()])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: decision_curves(EV, thresholds=[5, 10]), "percentages"),
        (lambda: decision_curves(EV, difference="good"), "two models"),
        (lambda: roc_curves(fixed(P, HOLD_OUTS, classes=None, m=P)), "regressors"),
        (lambda: roc_curves(fixed(Y, ms.LeaveOneOut().split(Y), "predict_proba", m=P)), "one row"),
        (lambda: roc_curves(fixed(Y, [([2], [0, 1])], "predict_proba", m=P)), "both classes"),
    ],
)
def test_refuses(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def errors_of(flagged, x):
    """Each row's share in the normalised cost of fixed decisions, less its class's mean."""
    wrong = (flagged != Y) * np.where(Y, x / Y.mean(), (1 - x) / (1 - Y.mean()))
    return wrong - np.where(Y, wrong[Y == 1].mean(), wrong[Y == 0].mean())


def test_the_cost_band_has_the_width_that_the_rows_imply():
    """Models that say yes or no have one useful threshold, so their costs are plain means."""
    said = {"good": 1.0 * (P > 0.5), "poor": 1.0 * (Q > 0.35)}
    ev = fixed(Y, HOLD_OUTS, "decision_function", **said)
    display = ek.CostCurve.from_evaluation(ev)
    middle = np.abs(display.probability_cost[0] - 0.5).argmin()
    x = display.probability_cost[0][middle]
    most = 1.25 * np.sqrt(1.8)  # thresholds that are chosen on other rows add a little
    for flagged, (low, high) in zip(said.values(), display.band, strict=True):
        assert 1 < (high - low)[middle] / (3.92 * stats.sem(errors_of(flagged, x))) < most

    gap = ek.CostCurve.from_evaluation(ev, difference=("good", "poor"))
    (low, high), of_rows = gap.band, errors_of(said["good"], x) - errors_of(said["poor"], x)
    assert low[middle] < gap.normalized_cost[middle] < high[middle] < 0
    assert 1 < (high - low)[middle] / (3.92 * stats.sem(of_rows)) < most


def test_a_float32_probability_reaches_its_own_threshold():
    ev = one_test_set([1, 1, 0], np.float32([0.7, 0.7, 0.1]))
    assert decision_curves(ev, thresholds=0.7)[0].y == close([2 / 3])


def test_roc_of_each_subgroup():
    y, by = np.arange(400) % 2, np.repeat(["x", "y"], 200)
    proba = np.random.default_rng(1).beta(1 + y * (by == "x") * 3, 2)
    curves = roc_curves(one_test_set(y, proba), by=by)
    assert [curve.part for curve in curves] == ["x", "y"]
    for curve in curves:
        rates = roc_curve(y[by == curve.part], proba[by == curve.part])[:2]
        assert curve.score == pytest.approx(auc(*rates))
        assert curve.y == pytest.approx(np.interp(curve.x + 1e-12, *rates), abs=0.011)

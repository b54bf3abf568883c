import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn import model_selection as ms
from sklearn.dummy import DummyClassifier
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

import sklearn_evalkit as ek
from sklearn_evalkit.analysis._curves import reliability_curves
from tests.helpers import close, fixed, reference

N = 150
rng = np.random.default_rng(0)
P = rng.beta(2, 3, N)
Y = 1 * (rng.random(N) < P**1.3)


def of(y, p, **options):
    return ek.Evaluation.from_test_set(y, {"m": {"predict_proba": p}}, **options)


def estimates(ev, **options):
    return {row.metric: row.estimate for row in ek.calibration(ev, **options)}


@reference("calibration")
def test_reference(given, expected):
    for name, value in estimates(of(*given.values())).items():
        assert value == (None if expected[name] is None else close(expected[name], 1e-8)), name


def test_two_levels():
    values = estimates(of([1, 0, 0, 0, 1, 1, 0, 0], [0.1] * 4 + [0.5] * 4))
    assert (values["slope"], values["intercept"]) == pytest.approx((0.5, 0.42515), abs=5e-6)


def test_a_constant_probability():
    ev = of([1] * 6 + [0] * 4, [0.3] * 10)
    (curve,), table = reliability_curves(ev), ek.calibration(ev)
    assert (curve.x.tolist(), curve.y.tolist()) == ([0.3], [0.6])
    assert (table[1].estimate, table[3].estimate) == (None, close(0.09))
    assert "there is no slope" in table.footer


def test_separated_classes_have_no_slope_and_the_rest_stands():
    values = estimates(of([0, 0, 1, 1], [0.1, 0.2, 0.7, 0.9]))
    assert values.pop("slope") is None
    assert None not in values.values()


def test_certain_and_wrong_is_the_worst_calibration():
    y, p = np.append(Y, [1, 0] * 19), np.append(P, [0, 1] * 19)
    table = ek.calibration(of(y, p))
    assert table[1].high < 0.1
    assert table[2].estimate == close(y.sum() / p.sum())
    assert "38 of 188 predictions are certain and wrong" in table.footer


def test_certain_and_right_changes_no_line():
    table = ek.calibration(of(np.append(Y, [0, 1] * 19), np.append(P, [0, 1] * 19)))
    assert [row.estimate for row in table[:2]] == close([*estimates(of(Y, P)).values()][:2], 1e-5)
    assert "certain" not in table.footer


def test_a_model_that_only_knows_the_base_rate_has_no_slope():
    ev = ek.evaluate(DummyClassifier(), P[:, None], Y, cv=ms.KFold(10))
    assert estimates(ev)["slope"] is None
    assert estimates(ev)["intercept"] == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("rows", [6000, 70_000])
def test_extreme_log_odds_and_many_rows(rows):
    log_odds = np.random.default_rng(1).normal(0, 12, rows).clip(-15.9, 15.9)
    y, p = np.random.default_rng(2).random(rows) < expit(log_odds / 10 + 1), expit(log_odds)
    values = estimates(of(y, p))
    fit = LogisticRegression(tol=1e-12).fit(
        logit(p)[:, None] * 100, y
    )  # the scale lifts the penalty
    assert values["slope"] == close(100 * fit.coef_.item(), 1e-5)
    assert expit(logit(p) + values["intercept"]).sum() == close(y.sum())
    recalibrated = IsotonicRegression().fit_transform(logit(p), y * 1.0)
    assert values["discrimination"] == close(y.var() - np.mean((y - recalibrated) ** 2))


def test_weights_are_repeats():
    weight = np.arange(N) % 3
    assert estimates(of(Y, P, sample_weight=weight)) == close(
        estimates(of(Y.repeat(weight), P.repeat(weight)))
    )


def test_a_row_s_predictions_weigh_one_together():
    ev = fixed(Y, ms.ShuffleSplit(30, test_size=0.4, random_state=0).split(Y), "predict_proba", m=P)
    for pooled, once in zip(ek.calibration(ev), ek.calibration(of(Y, P)), strict=True):
        assert pooled.estimate == close(once.estimate)
        assert (pooled.low, pooled.high) == pytest.approx(
            (once.low, once.high), abs=0.02 * (once.high - once.low)
        )


@reference("calibration")
def test_the_width_is_about_that_of_the_model_s_standard_error(given, expected):
    if len(given["y"]) >= 200:
        intercept, slope = ek.calibration(of(*given.values()))[:2]
        assert intercept.high - intercept.low == close(3.92 * expected["intercept_se"], 0.25)
        # The lower limit also allows for confident errors that were not seen.
        assert slope.high - slope.estimate == close(1.96 * expected["slope_se"], 0.3)
        assert 1 < (slope.estimate - slope.low) / (1.96 * expected["slope_se"]) < 1.7
    else:
        assert len(ek.calibration(of(*given.values()))) == 5


def test_the_positive_class_and_the_most_probable_one():
    named = np.where(Y, "bad", "good")
    assert estimates(of(named, np.column_stack([P, 1 - P]), pos_label="bad")) == close(
        estimates(of(Y, P))
    )
    with pytest.raises(ValueError, match="pos_label"):
        ek.calibration(of(named, P))
    proba, y = rng.dirichlet([1, 1, 1], N), np.arange(N) % 3
    assert estimates(of(y, proba)) == close(
        estimates(of(proba.argmax(axis=1) == y, proba.max(axis=1)))
    )


def test_by_subgroup():
    by = np.arange(N) % 2
    table = ek.calibration(of(Y, P), by=by)
    assert [row.estimate for row in table[1::2]] == close(
        [*estimates(of(Y[1::2], P[1::2])).values()]
    )
    by[0] = 9
    assert len(ek.calibration(of(Y, P, sample_weight=by != 0), by=by)) == 15


def test_chance_is_what_right_probabilities_show():
    draws = (rng.random((200, N)) < P) * 1.0
    shown = [
        np.mean((y - P) ** 2 - (y - IsotonicRegression().fit_transform(P, y)) ** 2) for y in draws
    ]
    said = ek.calibration(of(Y, P)).footer.split("miscalibration of about ")[1].rstrip(".")
    assert float(said) == close(np.mean(shown), 0.2)


def test_the_curve_is_the_isotonic_fit():
    (curve,) = reliability_curves(of(Y, P))
    assert curve.y == close(IsotonicRegression().fit(P, Y).predict(curve.x))
    assert ((curve.low <= curve.y) & (curve.y <= curve.high) & (curve.low < curve.high)).all()
    assert curve.histogram[1] == close(np.histogram(P, curve.histogram[0])[0] / N)


def test_a_model_without_probabilities_is_refused_by_name():
    ev = ek.Evaluation.from_test_set(Y, {"svm": {"decision_function": P}})
    with pytest.raises(ValueError, match=r"'svm'.*CalibratedClassifierCV"):
        ek.calibration(ev)
    with pytest.raises(ValueError, match="regressors"):
        ek.calibration(ek.Evaluation.from_test_set(P, {"m": {"predict": P}}))


def test_neither_the_number_type_nor_the_positive_class_moves_the_line():
    log_odds = 2.5 * np.random.default_rng(3).normal(size=3000)
    y, p = 1 * (np.random.default_rng(4).random(3000) < expit(log_odds)), expit(40 * log_odds + 9)
    plain, narrow = estimates(of(y, p)), estimates(of(y, p.astype(np.float32)))
    swapped = estimates(of(1 - y, expit(-40 * log_odds - 9)))
    for name, sign in (("intercept", -1), ("slope", 1)):
        assert plain[name] == close(narrow[name], 0.01) == sign * swapped[name]


def test_chance_counts_uneven_weights_as_fewer_rows():
    def chance(weight):
        footer = ek.calibration(of(Y, P, sample_weight=weight)).footer
        return float(footer.split("miscalibration of about ")[1].rstrip("."))

    assert chance(np.where(np.arange(N) % 10, 1, 1000)) > 3 * chance(None)


def test_subgroups_in_time_have_curves_on_their_own_grids():
    ev, by = fixed(Y, ms.TimeSeriesSplit(5).split(Y), "predict_proba", m=P), np.arange(N) % 3 > 0
    few, many = reliability_curves(ev, by=by)
    assert len(few.x) == len(few.low) < len(many.x) == len(many.low)

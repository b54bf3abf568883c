import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeRegressor

import sklearn_evalkit as ek
from tests.helpers import binary, close, fixed, multiclass, regression


def of_fits(y, outputs, method="predict", classes=None):
    """Each output is one fit's, from its own training row, on the first rows of y."""
    n = len(outputs[0])
    splits = [([n + fit], range(n)) for fit in range(len(outputs))]
    return ek.Evaluation.from_predictions(
        [*y, *[y[0]] * len(outputs)], splits, {"m": {method: outputs}}, classes=classes
    )


def parts(table):
    return tuple(vars(table[0]).values())[1:]


def test_squared_by_hand():
    ev = of_fits([3.0], [[4.0], [6.0], [8.0]])
    assert parts(ek.bias_variance(ev)) == (close(35 / 3), close(9 - 4 / 3), close(4), None)
    assert "bias + noise" in ek.bias_variance(ev).footer
    assert parts(ek.bias_variance(ev, truth=[5, 0, 0, 0])) == close((11 / 3 + 4, 1 - 4 / 3, 4, 4))


def test_replicates_by_hand():
    ev = of_fits([1.0, 3.0, 50.0], [[4.0] * 3] * 2)
    assert parts(ek.bias_variance(ev, replicates=list("aabcd"))) == close((5, 3, 0, 2))


@pytest.mark.parametrize(
    ("truth", "expected"),
    [
        # Domingos: the mode is right, so variance adds; noise 0.3 has the factor 0.6 - 0.4 * 0.5.
        ([0.7, 0.2, 0.1], (0.52, 0, 0.4, 0.12)),
        # The mode is wrong, and half of the votes against it are right.
        ([0, 1, 0], (0.8, 1, -0.2, 0)),
    ],
)
def test_zero_one_by_hand(truth, expected):
    ev = of_fits([0], [[0], [0], [0], [1], [2]], classes=[0, 1, 2])
    assert parts(ek.bias_variance(ev, truth=[truth] * 6)) == close(expected)


def test_log_and_brier_by_hand():
    fits, truth = np.array([[0.1, 0.9], [0.5, 0.5]]), np.array([0.4, 0.6])
    ev = of_fits([1], fits[:, None], "predict_proba", [0, 1])
    centre = np.array([0.25, 0.75])  # proportional to the geometric mean
    expected = (
        truth @ np.log(truth / centre),
        np.mean(np.log(centre / fits) @ centre),
        -truth @ np.log(truth),
    )
    assert parts(ek.bias_variance(ev, loss="log", truth=[0.6] * 3))[1:] == close(expected)
    assert parts(ek.bias_variance(ev, loss="brier", truth=[0.6] * 3))[1:] == close(
        (0.01 - 0.04, 0.08, 0.24)
    )


@pytest.mark.parametrize(
    "cv",
    [
        ek.DisjointHoldOut(2, n_sets=3, random_state=0),
        ek.DisjointHoldOut(2, random_state=0),
        ek.Bootstrap(5, random_state=0),
    ],
)
@pytest.mark.parametrize("data", [binary(), multiclass(), regression()])
def test_parts_add_up(data, cv):
    X, y = data
    rng, classify = np.random.default_rng(0), y.dtype.kind == "i"
    model = RandomForestClassifier(3, random_state=0) if classify else DecisionTreeRegressor()
    ev = ek.evaluate({"m": model}, X, y, cv=cv, sample_weight=rng.random(len(y)))
    truth = rng.dirichlet(np.ones(y.max() + 1), len(y)) if classify else y + rng.normal(size=len(y))
    for loss in ("zero_one", "brier", "log") if classify else ("squared",):
        for known in ({}, {"truth": truth}, {"replicates": np.arange(len(y)) // 3}):
            table = ek.bias_variance(ev, loss=loss, **known)
            total, bias, variance, noise = parts(table)
            assert bias + variance + (noise or 0) == close(total, 1e-10)
    assert ("conditional on this data set" in table.footer) == isinstance(cv, ek.Bootstrap)


@pytest.mark.parametrize(
    ("loss", "scoring"),
    [("zero_one", "neg_error_rate"), ("log", "neg_log_loss"), ("brier", "neg_brier_score")],
)
def test_the_loss_is_the_mean_score(loss, scoring):
    cv = ek.DisjointHoldOut(3, n_sets=3, random_state=0)
    ev = ek.evaluate({"m": RandomForestClassifier(3, random_state=0)}, *binary(), cv=cv)
    assert ek.bias_variance(ev, loss=loss)[0].loss == close(-ev.scores(scoring)["m"].mean())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"loss": "absolute"}, "does not split"),
        ({"loss": "squared"}, "For classifiers"),
        ({"loss": "log"}, "needs predict_proba"),
        ({"truth": [0.5] * 3, "replicates": [1] * 3}, "only one"),
        ({"truth": [0.5] * 2}, "length"),
        ({"replicates": [1, 2, 3]}, "occurs twice"),
    ],
)
def test_refuses(options, message):
    with pytest.raises(ValueError, match=message):
        ek.bias_variance(of_fits([0], [[0], [1]], classes=[0, 1]), **options)


@pytest.mark.parametrize(
    ("splits", "message"),
    [([([0], [1]), ([1], [0])], "two fits"), ([([0], [0])] * 2, "both sides")],
)
def test_refuses_designs(splits, message):
    with pytest.raises(ValueError, match=message):
        ek.bias_variance(fixed([0, 1], splits, m=[0, 1]))

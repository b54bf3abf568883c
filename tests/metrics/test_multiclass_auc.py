import itertools
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import make_scorer, roc_auc_score
from sklearn.model_selection import KFold

import sklearn_evalkit as ek
from sklearn_evalkit.metrics._kernels import Batch, Scoring
from tests.helpers import close, fixed, reference

NAMES = ["roc_auc_ovr", "roc_auc_ovr_weighted", "roc_auc_ovo", "roc_auc_ovo_weighted"]
rng = np.random.default_rng(0)
Y = rng.choice(4, 80, p=[0.4, 0.3, 0.2, 0.1])
PROBA = np.array([rng.multinomial(10, rng.dirichlet(1 + np.eye(4)[code])) / 10 for code in Y])


def kernel_of(name, k=4):
    return Scoring.of(name).metric(Y, np.arange(k), None, "").kernel


def by_pairs_of_rows(weight, weighted):
    """Hand and Till's measure, from every pair of rows."""
    areas, sizes = [], []
    for i, j in itertools.permutations(range(4), 2):
        wins = (1 + np.sign(PROBA[i == Y, i][:, None] - PROBA[j == Y, i])) / 2
        areas.append(np.average(wins, weights=np.outer(weight[i == Y], weight[j == Y])))
        sizes.append(weight[np.isin(Y, [i, j])].sum())
    return np.average(areas, weights=sizes if weighted else None)


@reference("multiclass_auc")
def test_reference(given, expected):
    for name, key in zip(NAMES, ("macro", "weighted", "hand_till"), strict=False):
        result = ek.score_interval(given["y"], given["probabilities"], scoring=name)
        assert result.low < result.estimate == close(expected[key])


@pytest.mark.parametrize("name", NAMES[2:])
def test_one_vs_one_with_weights(name):
    kernel, weight = kernel_of(name), np.random.default_rng(1).uniform(0.5, 2, 80)
    batch, weighted = Batch.single(Y, "predict_proba", PROBA, weight), "weighted" in name
    measured = kernel.measure(batch)
    assert measured.values[0] == close(by_pairs_of_rows(weight, weighted))
    assert kernel.cells(batch).score(weight[None])[0, 0] == close(measured.values[0])
    influence = kernel.influence(measured.terms, Y, measured.sums[0])
    for row in range(0, 80, 9):
        nudge = 1e-5 * (np.arange(80) == row)
        up, down = (by_pairs_of_rows(weight + sign * nudge, weighted) for sign in (1, -1))
        assert influence[row] == pytest.approx((up - down) / 2e-5 * weight.sum(), abs=1e-6)


def test_a_class_without_weight_leaves_it_undefined():
    kernel, batch = kernel_of("roc_auc_ovr"), Batch.single(Y, "predict_proba", PROBA, None)
    measured = kernel.measure(replace(batch, weight=1.0 * (Y > 0)))
    assert np.isnan(measured.values[0])
    assert not kernel.influence(measured.terms, Y, measured.sums[0]).any()


@pytest.mark.parametrize("name", NAMES[::2])
def test_the_interval_is_about_the_bootstrap_s(name):
    quick = ek.score_interval(Y, PROBA, scoring=name)
    drawn = ek.score_interval(Y, PROBA, scoring=name, method="bootstrap", random_state=0)
    assert quick.method == "guarded t"
    assert quick.high - quick.low == pytest.approx(drawn.high - drawn.low, rel=0.2)


def test_a_perfect_score_has_doubt_that_shrinks_with_the_rows():
    few, many = (
        ek.score_interval(y, np.eye(3)[y], scoring="roc_auc_ovo")
        for y in (np.arange(15) % 3, np.arange(300) % 3)
    )
    assert few.low < 0.9 < 0.95 < many.low < many.high == 1


@pytest.mark.parametrize("name", NAMES[::2])
def test_rounded_probabilities(name):
    exact = np.random.default_rng(2).dirichlet(np.ones(4), 80)
    splits = list(KFold(2).split(Y))
    ev = fixed(Y, splits, "predict_proba", range(4), m=exact.round(4))
    expected = [roc_auc_score(Y[test], exact[test], multi_class=name[-3:]) for _, test in splits]
    assert ev.scores(name)["m"] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    "scoring", ["roc_auc", make_scorer(roc_auc_score, response_method="predict_proba")]
)
def test_the_two_class_auc_names_these(scoring):
    with pytest.raises(ValueError, match=r"roc_auc_ovr.*roc_auc_ovo"):
        ek.score_interval(Y, PROBA, scoring=scoring)

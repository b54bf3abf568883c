"""Few clusters, few errors and few disagreements, against classic intervals and exact counts."""

from itertools import pairwise

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import brentq, minimize_scalar
from sklearn.datasets import make_classification
from sklearn.metrics import f1_score, make_scorer
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

import sklearn_evalkit as ek
from sklearn_evalkit.evaluation import measure
from sklearn_evalkit.metrics import Scoring
from tests.helpers import close

MAE = "neg_mean_absolute_error"


def graded(options=None, **is_right):
    y = np.arange(len(is_right["a"])) % 2
    given = {name: {"predict": np.where(each, y, 1 - y)} for name, each in is_right.items()}
    return ek.Evaluation.from_test_set(y, given, classes=[0, 1], **(options or {}))


def disagreeing(n, wins, losses, **options):
    rows = np.arange(n)
    return graded(options, a=(rows < wins) | (rows >= wins + losses), b=rows >= wins)


@pytest.mark.parametrize(("right", "n"), [(20, 20), (19, 20), (3, 7), (0, 5)])
def test_groups_that_are_all_right_or_all_wrong_get_wilson_s_interval(right, n):
    group = np.arange(n).repeat(10)
    (row,) = ek.summarize(graded({"groups": group}, a=group < right), "accuracy")
    assert (row.low, row.high) == close(stats.binomtest(right, n).proportion_ci(method="wilson"))
    assert row.method == "wilson"


def test_errors_turned_one_by_one_in_groups_never_raise_the_lower_limit_much():
    order = np.random.default_rng(0).permutation(200)
    rows = [
        ek.summarize(graded({"groups": np.arange(200) // 10}, a=order >= n_wrong), "accuracy")[0]
        for n_wrong in range(40)
    ]
    for before, after in pairwise(rows):
        assert after.low - before.low < (before.high - before.low) / 20


def test_a_steady_lead_in_large_groups_keeps_the_t_interval():
    rng, topic = np.random.default_rng(0), np.arange(15).repeat(100)
    a, b = rng.random((2, 1500)) < [[0.8], [0.7]]
    (row,) = ek.compare(graded({"groups": topic}, a=a, b=b), "accuracy")
    low, high = stats.ttest_rel(
        *(each.reshape(15, -1).mean(axis=1) for each in (a, b))
    ).confidence_interval()
    assert 1 <= (row.high - row.low) / (high - low) < 1.25


def test_a_small_task_of_great_weight_sets_the_width():
    is_right = np.r_[np.arange(20) < 10, np.arange(2000) % 100 < 97]
    weight = np.r_[[1 / 20] * 20, [1 / 500] * 2000]
    (row,) = ek.summarize(graded({"sample_weight": weight}, a=is_right), "accuracy")
    by_task = 3.92 * np.sqrt(0.25 / 20 + 4 * 0.97 * 0.03 / 500) / 5
    assert by_task < row.high - row.low


def tango(n, wins, losses):
    """The differences that a score test keeps, with the likelihood maximised by search."""

    def statistic(gap):
        def minus_likelihood(loss):
            shares = np.array([loss + gap, loss, 1 - 2 * loss - gap])
            return -np.log(shares.clip(1e-300)) @ [wins, losses, n - wins - losses]

        bounds = max(0, -gap), (1 - gap) / 2
        loss = minimize_scalar(minus_likelihood, bounds=bounds, options={"xatol": 1e-12}).x
        return (wins - losses - n * gap) / np.sqrt(n * (2 * loss + gap * (1 - gap)))

    centre = (wins - losses) / n
    return [
        brentq(lambda gap, z=z: statistic(gap) - z, *sorted([centre - z * 1e-9, -0.5 * z]))
        for z in (1.959964, -1.959964)
    ]


@pytest.mark.parametrize("n", [30, 500])
@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (1, 0), (2, 1), (4, 0), (5, 5), (10, 2)])
def test_few_disagreements_get_mcnemar_s_p_and_about_tango_s_limits(n, wins, losses):
    (row,), (low, high) = (
        ek.compare(disagreeing(n, wins, losses), "accuracy"),
        tango(n, wins, losses),
    )
    exact = stats.binomtest(wins, wins + losses).pvalue if wins else 1
    assert (row.method, row.pvalue) == ("mcnemar", close(exact))
    assert (row.low, row.high) == pytest.approx((low, high), abs=0.12 * (high - low))


def test_four_rows_give_one_p_however_they_are_passed():
    b, own = 1.0 * (np.arange(100) >= 4), make_scorer(lambda y, said: np.mean(y == said))
    grades = ek.Evaluation.from_test_set(
        np.ones(100), {"a": {"predict": 0 * b + 1}, "b": {"predict": b}}
    )
    tables = [
        ek.compare(disagreeing(100, 4, 0, groups=range(100)), "accuracy"),
        ek.compare(disagreeing(100, 4, 0, sample_weight=np.r_[1.001, np.ones(99)]), "accuracy"),
        ek.compare(disagreeing(100, 4, 0), "balanced_accuracy"),
        ek.compare(disagreeing(100, 4, 0), own),
        ek.compare(grades, MAE),
    ]
    assert [table[0].pvalue for table in tables] == close([0.125] * 5, 0.1)


def test_an_exact_p_decides_whether_the_limits_hold_zero():
    (row,) = ek.compare(disagreeing(20, 13, 4), "accuracy")
    assert (row.pvalue, row.winner) == (close(stats.binomtest(13, 17).pvalue), "a")
    assert row.low > 0


@pytest.mark.parametrize("scoring", ["recall", "f1", "balanced_accuracy"])
def test_models_that_agree_on_ten_positives_are_not_known_to_be_equal(scoring):
    y = np.arange(50) < 10
    ev = ek.Evaluation.from_test_set(
        y, {name: {"predict": y} for name in "ab"}, classes=[False, True]
    )
    (row,) = ek.compare(ev, scoring, rope=0.01)
    assert (row.pvalue, row.low) == (1, -row.high)
    assert row.high > 0.1
    assert row.equivalent < 0.4


def test_a_constant_lead_on_three_rows_names_no_winner():
    given = {"a": {"predict": [2.5] * 3}, "b": {"predict": [4.5] * 3}}
    assert ek.compare(ek.Evaluation.from_test_set([0.5] * 3, given), MAE)[0].winner is None


@pytest.mark.parametrize("groups", [None, np.arange(120) // 3])
def test_the_bias_of_a_macro_mean_is_the_jackknife_s(groups):
    rng = np.random.default_rng(0)
    y, weight = rng.integers(30, size=120), rng.uniform(0.5, 2, 120)
    said = np.where(rng.random(120) < 0.7, y, rng.integers(30, size=120))
    options = {"classes": range(30), "groups": groups, "sample_weight": weight}
    record = ek.Evaluation.from_test_set(y, {"m": {"predict": said}}, **options)._record
    unit = np.arange(120) if groups is None else groups

    def score(kept):
        return f1_score(y[kept], said[kept], sample_weight=weight[kept], average="macro")

    changes = [score(unit != each) - score(unit >= 0) for each in np.unique(unit)]
    found = measure(record, "m", record.metric(Scoring.of("f1_macro")), influence=True)
    assert found.bias == close(np.sum(changes), 0.1)


@pytest.mark.parametrize(
    "scoring", ["f1_macro", make_scorer(lambda y, said: f1_score(y, said, average="macro"))]
)
def test_macro_f1_of_a_thousand_classes_is_covered(scoring):
    rng = np.random.default_rng(0)
    y = rng.integers(1000, size=5000)
    said = np.where(rng.random(5000) < 0.7, y, (y + rng.integers(1, 1000, 5000)) % 1000)
    ev = ek.Evaluation.from_test_set(y, {"m": {"predict": said}}, classes=range(1000))
    (row,) = ek.summarize(ev, scoring)
    assert row.estimate < 0.68 < 0.7 < row.high < 0.8


def test_a_total_has_the_interval_of_a_sum():
    gains = np.random.default_rng(0).uniform(0, 2, 150)
    ev = ek.Evaluation.from_test_set(np.zeros(150), {"m": {"predict": gains}})
    (row,) = ek.summarize(ev, make_scorer(lambda y, gain: gain.sum()))
    assert (row.low, row.high) == close(
        150 * np.array(stats.ttest_1samp(gains, 0).confidence_interval()), 0.01
    )


def test_one_surviving_run_is_called_one_run():
    X, y = np.random.default_rng(0).normal(size=(40, 3)), np.arange(40) % 2
    runs = [GaussianNB().fit(X, y), GaussianNB().fit(X[:, :2], y)]
    with pytest.warns(match="failed"):
        ev = ek.evaluate({"m": runs}, X, y, cv="prefit", error_score=np.nan)
    assert "one training run" in ek.summarize(ev, "accuracy").footer


def test_two_groups_that_agree_are_no_surer_than_their_rows():
    place = np.arange(200) % 100
    is_right = {"a": place >= 18, "b": (place < 18) | (place >= 40)}
    rows, groups = (
        ek.compare(graded({"groups": each}, **is_right), "accuracy")[0]
        for each in (None, np.arange(200) // 100)
    )
    assert groups.winner is None
    assert groups.low < rows.low < rows.high < groups.high


def test_a_user_s_metric_on_two_groups_has_the_built_in_s_limits():
    ev = graded(
        {"groups": np.arange(200) // 100}, a=np.arange(200) % 100 >= np.repeat([12, 16], 100)
    )
    own = make_scorer(lambda y, said: np.mean(y == said))
    known, mine = ek.summarize(ev, {"known": "accuracy", "own": own})
    assert mine.low == pytest.approx(known.low, abs=0.02)


def test_certain_and_right_beats_a_coin_by_log_loss():
    y = np.arange(120) % 2
    given = {"a": {"predict_proba": 1.0 * y}, "b": {"predict_proba": np.full(120, 0.5)}}
    assert ek.compare(ek.Evaluation.from_test_set(y, given), "neg_log_loss")[0].winner == "a"


def test_a_model_that_never_flags_is_not_known_to_cost_what_flagging_nobody_does():
    X, y = make_classification(150, 5, random_state=0, flip_y=0.1)
    ev = ek.evaluate(DecisionTreeClassifier(max_depth=3, random_state=0), X, y, cv=5)
    assert all(row.low < row.high for row in ek.compare_costs(ev))

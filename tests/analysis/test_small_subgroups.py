"""Subgroups that are too small, too short or too pure for the plain formulas."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.signal import lfilter
from sklearn import metrics, model_selection as ms

import sklearn_evalkit as ek
from tests.helpers import close, fixed

N = 300
ROWS = np.arange(N)
Y = ROWS % 2
HOLD_OUTS = list(ek.RepeatedStratifiedHoldOut(20, random_state=0).split(Y, Y))
MSE = "neg_mean_squared_error"


def labelled(**labels):
    given = {name: {"predict": each} for name, each in labels.items()}
    return ek.Evaluation.from_test_set(Y, given, classes=[0, 1])


def test_a_few_perfect_rows_are_no_standard_for_the_others():
    big, small = ek.compare_subgroups(labelled(m=Y ^ (ROWS % 20 == 19)), "accuracy", by=ROWS < 15)
    assert (big.differs, big.pvalue) == (False, close(small.pvalue))
    _, perfect = ek.compare_subgroups(labelled(m=Y), "accuracy", by=ROWS < 3)
    assert perfect.low < -0.5


def test_a_total_is_never_pooled_over_the_splits():
    ev, total = fixed(Y, HOLD_OUTS, m=Y), metrics.make_scorer(lambda y, p: float((y * p).sum()))
    table = ek.summarize(ev, total, by=ROWS < 60)
    assert sum(row.estimate for row in table) == close(50)
    assert "grows with the number of rows" in table.footer
    with pytest.raises(ValueError, match="Divide it"):
        ek.compare_subgroups(ev, total, by=ROWS < 60)


def test_a_period_keeps_the_allowance_for_autocorrelation():
    noise = lfilter([1], [1, -0.9], np.random.default_rng(0).normal(size=660))
    ev = fixed(noise, ms.TimeSeriesSplit(10).split(noise), classes=None, m=0 * noise + 20)
    period = ek.summarize(ev, "neg_mean_absolute_error", by=np.arange(660) // 60)[3]
    assert period.high - period.low > 3 * 3.92 * stats.sem(noise[180:240])


def test_splits_where_a_subgroup_has_no_positive_do_not_count_as_zero():
    y = 1 * (ROWS % 15 == 0)
    ev = fixed(y, HOLD_OUTS, "decision_function", m=y)
    table = ek.summarize(ev, "average_precision", by=np.digitize(ROWS, [30, 290]))
    assert [row.estimate for row in table] == [1, 1, None]
    assert "left out" in table.footer
    assert ek.compare_subgroups(ev, "average_precision", by=ROWS < 30)[1].difference == 0


def test_four_rows_name_no_winner():
    given = {
        "a": {"predict_proba": [0.1, 0.2, 0.8, 0.9]},
        "b": {"predict_proba": [0.8, 0.9, 0.1, 0.2]},
    }
    (row,) = ek.compare(ek.Evaluation.from_test_set([0, 0, 1, 1], given), "roc_auc")
    assert (row.difference, row.winner) == (1, None)
    values = fixed(np.zeros(N), ms.KFold(5).split(Y), classes=None, a=np.ones(N), b=ROWS // 2 + 2)
    assert ek.compare(values, MSE, by=ROWS < 2)[1].low < 0


def test_models_that_agree_on_three_rows_are_not_known_to_be_equal():
    ev = fixed(Y, ms.KFold(5, shuffle=True, random_state=0).split(Y), a=Y, b=Y ^ (ROWS > 200))
    assert ek.compare(ev, "accuracy", by=ROWS < 3, rope=0.01)[1].equivalent < 0.15


@pytest.mark.parametrize(
    "function",
    [
        lambda y, p: stats.pearsonr(y, p)[0],
        lambda y, p: metrics.confusion_matrix(y, p)[1, 1] / len(y),
    ],
)
def test_a_function_that_fails_on_one_row_spoils_only_that_subgroup(function):
    ev = ek.Evaluation.from_test_set(Y[:12], {"m": {"predict": Y[:12]}}, classes=[0, 1])
    rest, alone = ek.summarize(ev, metrics.make_scorer(function), by=ROWS[:12] < 1)
    assert (rest.estimate, alone.estimate) == (close(function(Y[1:12], Y[1:12])), None)


def test_bad_luck_in_a_subgroup_is_not_blamed_on_the_splits():
    table = ek.summarize(fixed(Y, HOLD_OUTS, m=Y ^ (ROWS < 6)), "accuracy", by=ROWS < 6)
    assert "worse than guessing" not in table.footer


@pytest.mark.parametrize(
    ("by", "first"),
    [
        (
            pd.date_range("2020-01-01", periods=N, tz="UTC"),
            "2020-01-01 00:00:00+00:00 to 2020-03-15",
        ),
        (pd.date_range("2020-01-01", periods=N).date, "2020-01-01 to 2020-03-15"),
        (pd.to_timedelta(ROWS, "min"), "0:00:00 to 1:14:00"),
    ],
)
def test_times_of_any_kind_are_cut_at_their_quartiles(by, first):
    assert ek.summarize(labelled(m=Y), "accuracy", by=by)[0].subgroup.startswith(first)


@pytest.mark.parametrize("splits", [HOLD_OUTS, [([299], ROWS[:299])]])
def test_seven_rows_cannot_show_that_a_user_s_share_is_tiny(splits):
    near = metrics.make_scorer(lambda y, p: np.mean(np.abs(y - p) < 1))
    errors = np.where((ROWS < 7) | (ROWS % 3 > 0), 5.0, 0.0)
    ev = fixed(np.zeros(N), splits, classes=None, m=errors)
    _, few = table = ek.summarize(ev, near, by=ROWS < 7)
    assert "too few or too alike" in table.footer
    assert (few.estimate, few.high) == (0, None)


@pytest.mark.parametrize("scoring", ["recall", "f1", "precision", "average_precision"])
def test_a_subgroup_without_positives_has_no_score_for_them(scoring):
    by = (Y == 0) & (ROWS < 100)
    ev = ek.Evaluation.from_test_set(Y, {"m": {"predict_proba": 1.0 * (Y ^ (ROWS % 10 == 0))}})
    assert ek.summarize(ev, scoring, by=by)[1].estimate is None
    assert ek.compare_subgroups(ev, scoring, by=by)[1].differs is None


MACRO = ["f1_macro", "precision_macro", "recall_weighted", "balanced_accuracy"]


@pytest.mark.parametrize(
    "scoring", [*MACRO, metrics.make_scorer(metrics.f1_score, average="macro", zero_division=1)]
)
def test_a_subgroup_is_not_flagged_for_a_class_that_it_lacks(scoring):
    y = np.r_[np.repeat([0, 1], 200), np.repeat([0, 1, 2], 200)]
    said = np.where(
        (np.arange(1000) % 10 == 0) | (y == 2) & (np.arange(1000) % 2 == 0), (y + 1) % 3, y
    )
    ev = ek.Evaluation.from_test_set(y, {"m": {"predict": said}}, classes=[0, 1, 2])
    table = ek.compare_subgroups(ev, scoring, by=np.arange(1000) < 400)
    assert [(row.difference, row.differs) for row in table] == [(0, False)] * 2
    assert "classes that both" in table.footer
    own = ek.summarize(ev, "f1_macro", by=np.arange(1000) < 400)[1]
    assert own.estimate == close(
        metrics.f1_score(y[:400], said[:400], labels=[0, 1], average="macro")
    )


@pytest.mark.parametrize("scoring", [*MACRO, "accuracy", "matthews_corrcoef"])
def test_a_class_that_no_row_has_moves_no_interval(scoring):
    given = {"m": {"predict": np.where(ROWS % 50 == 0, (ROWS + 1) % 3, ROWS % 3)}}
    three, nine = (
        ek.summarize(ek.Evaluation.from_test_set(ROWS % 3, given, classes=range(k)), scoring)[0]
        for k in (3, 9)
    )
    assert (three.low, three.high) == close((nine.low, nine.high))

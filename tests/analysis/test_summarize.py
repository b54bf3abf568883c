"""Intervals against SciPy's standard errors and Wilson's limits."""

import numpy as np
import pytest
from scipy import stats
from sklearn import model_selection as ms
from sklearn.metrics import f1_score
from sklearn.naive_bayes import GaussianNB

import sklearn_evalkit as ek
from sklearn_evalkit.inference import variance_estimator_for
from tests.helpers import binary, close, fixed, variance_of

N = 120
rng = np.random.default_rng(0)
ERRORS = rng.normal(size=N)
MSE = "neg_mean_squared_error"


def unstable(cv, errors=None):
    """A model whose error differs much more between splits than between rows."""
    splits = list(cv.split(ERRORS))
    if errors is None:
        errors = np.random.default_rng(1).uniform(1, 2, len(splits))
    predictions = {
        "m": {
            "predict": [np.full(len(test), e) for e, (_, test) in zip(errors, splits, strict=True)]
        }
    }
    return ek.Evaluation.from_predictions(np.zeros(N), splits, predictions), errors**2


def on_random_splits(losses):
    return close((-losses.mean(), np.sqrt(1.8) * stats.sem(losses)))


def wilson_on_random_splits(n_right):
    """Wilson's limit for no error, where the rows count for so much less."""
    doubt = 1 / stats.binomtest(n_right, n_right).proportion_ci(method="wilson").low - 1
    return 1 / (1 + 1.8 * doubt)


def of_scores(ev, scores):
    rule = variance_estimator_for(ev.design, ev.splits)
    return tuple(rule.of_scores(scores, np.ones(len(scores), dtype=bool)))


def limits(table):
    return table[0].estimate, table[0].low, table[0].high


@pytest.mark.parametrize(
    ("cv", "factor"),
    [
        (ms.ShuffleSplit(12, test_size=30, random_state=0), 1 / 12 + 30 / 90),
        (ms.ShuffleSplit(40, train_size=10, test_size=40, random_state=0), 1 / 40 + 40 / 80),
        (ms.KFold(6), 1 / 6 + 1 / 5),
        (ms.RepeatedKFold(n_splits=2, n_repeats=5, random_state=0), 1 / 10 + 1),
        (ms.RepeatedKFold(n_splits=4, n_repeats=3, random_state=0), 1 / 4 + 1 / 3),
        (ek.Bootstrap(10, random_state=0), 1 / 10 + 0.368 / 0.632),
    ],
)
def test_variance_of_each_design_s_scores(cv, factor):
    ev, losses = unstable(cv)
    assert of_scores(ev, losses) == close((factor * losses.var(ddof=1), len(losses) - 1))


def test_a_few_blocks_in_time_vary_more_than_independent_ones():
    ev, losses = unstable(ms.TimeSeriesSplit(5), np.array([1, 2, 1.2, 1.8, 1.1]))
    assert variance_of(ev, MSE)[:2] == close((-losses.mean(), np.sqrt(1.5) * stats.sem(losses)))


def alike_folds(values):
    """Folds that hold the same values, so that their scores show no variance."""
    return np.tile(values, 4), list(ms.KFold(4).split(np.tile(values, 4)))


def test_folds_that_score_alike_are_no_surer_than_their_rows():
    errors, folds = alike_folds(ERRORS[:30])
    ev = fixed(errors, folds, classes=None, m=0 * errors)
    assert variance_of(ev, MSE)[:2] == on_random_splits(errors**2)


def test_groups_count_and_weight_does_not():
    errors, folds = alike_folds(ERRORS[:10].repeat(3))
    options = {"groups": np.arange(N) // 3, "sample_weight": np.full(N, 1000)}
    ev = fixed(errors, folds, classes=None, options=options, m=0 * errors)
    assert variance_of(ev, MSE)[:2] == on_random_splits(errors[::3] ** 2)


@pytest.mark.parametrize("weight", [1, 50])
@pytest.mark.parametrize(
    ("scoring", "rows"), [("accuracy", 120), ("recall", 60), ("precision", 60)]
)
def test_a_perfect_score_has_wilson_s_width(scoring, rows, weight):
    y, folds = alike_folds(np.arange(30) % 2)
    table = ek.summarize(
        fixed(y, folds, options={"sample_weight": np.full(N, weight)}, m=y), scoring
    )
    assert limits(table) == close((1, wilson_on_random_splits(rows), 1))


def test_f1_and_auc_near_one():
    y, folds = alike_folds(np.arange(30) % 2)
    low = wilson_on_random_splits(60)
    assert ek.summarize(fixed(y, folds, m=y), "f1")[0].low == close(2 * low / (1 + low))
    ranked = ek.summarize(fixed(y, folds, "decision_function", m=y), "roc_auc")
    assert limits(ranked) == close((1, low, 1))


def test_leave_one_out_pools_rows_but_never_rankings():
    ev = fixed(ERRORS, ms.LeaveOneOut().split(ERRORS), classes=None, m=0 * ERRORS)
    table = ek.summarize(ev, [MSE, "neg_median_absolute_error"])
    assert variance_of(ev, MSE)[:2] == on_random_splits(ERRORS**2)
    assert table[1].estimate == close(-np.median(np.abs(ERRORS)))
    medians = np.median(np.random.default_rng(1).choice(np.abs(ERRORS), (4000, N)), axis=1)
    assert table[1].high - table[1].low == close(2 * 1.98 * np.sqrt(1.8) * medians.std(), 0.15)
    X, y = binary(40)
    table = ek.summarize(ek.evaluate(GaussianNB(), X, y, cv=ms.LeaveOneOut()), ["f1", "roc_auc"])
    assert table[0].estimate == close(
        f1_score(y, ms.cross_val_predict(GaussianNB(), X, y, cv=ms.LeaveOneOut()))
    )
    assert table[1].estimate is None
    assert "pooled into one ranking" in table.footer


def test_a_single_split_is_one_test_set():
    y, predicted = rng.integers(2, size=(2, N))
    split = [(np.arange(60), np.arange(60, N))]
    expected = ek.score_interval(y[60:], predicted[60:], scoring="recall")
    for weight in (None, np.full(N, 9)):
        table = ek.summarize(
            fixed(y, split, options={"sample_weight": weight}, m=predicted), "recall"
        )
        assert limits(table) == close((expected.estimate, expected.low, expected.high))
    assert "these fitted models only" in table.footer


@pytest.mark.parametrize(
    ("cv", "groups", "reason"),
    [
        (ms.KFold(4), np.arange(N) % 7, "group is on both sides"),
        (ek.DisjointHoldOut(3), None, "disjoint"),
        ([(range(N), range(9))] * 2, None, "rows are on both sides"),
        (
            [(range(9, N), range(9)), (range(50), range(50, N)), (range(5, N), range(5))],
            None,
            "no method is known",
        ),
    ],
)
def test_no_interval_and_no_test_where_none_is_valid(cv, groups, reason):
    splits = cv if isinstance(cv, list) else cv.split(ERRORS)
    ev = fixed(ERRORS, splits, classes=None, options={"groups": groups}, a=0 * ERRORS, b=ERRORS)
    for table in (ek.summarize(ev, MSE), ek.compare(ev, MSE, rope=0.1)):
        assert (table[0].low, table[0].high, table[0].method) == (None, None, None)
        assert reason in table.footer
    assert table[0].difference < 0
    assert (table[0].winner, table[0].equivalent) == (None, None)


def test_cautions_and_names():
    X, y = binary(60)
    ev = ek.evaluate(GaussianNB(), X, y, cv=10)
    table = ek.summarize(ev, {"mine": "adjusted_rand_score", "area": "neg_cost_curve_area"})
    assert [row.metric for row in table] == ["mine", "area"]
    assert table[0].high <= 1
    for caution in ("test sets are small", "optimistic"):
        assert caution in table.footer
    with pytest.raises(ValueError, match="distinct names"):
        ek.summarize(ev, ["f1", "f1"])
    with pytest.raises(TypeError, match="Evaluation"):
        ek.summarize({}, "f1")


@pytest.mark.parametrize(
    "scoring",
    [
        *("f2", "balanced_accuracy", "f1_macro", "matthews_corrcoef", "average_precision"),
        *("break_even_point", "neg_cost_curve_area", "neg_brier_score"),
        ek.make_cost_scorer([[0, 1], [5, 0]]),
    ],
)
def test_a_perfect_score_is_still_in_doubt(scoring):
    y = 1 * (np.arange(N) % 10 == 0)
    folds = list(ms.KFold(4).split(y))
    said = [y[test] for _, test in folds]
    predictions = {"m": {"predict": said, "predict_proba": said}}
    (row,) = ek.summarize(
        ek.Evaluation.from_predictions(y, folds, predictions, classes=[0, 1]), scoring
    )
    assert row.high == row.estimate > row.low + 0.04


def test_a_perfect_balanced_accuracy_has_the_doubt_of_its_rare_class():
    y = 1 * (np.arange(N) % 10 == 0)
    (row,) = ek.summarize(fixed(y, ms.KFold(4).split(y), m=y), "balanced_accuracy")
    assert row.low == close((1 + wilson_on_random_splits(12)) / 2)


def test_steps_of_one_row_are_pooled():
    steps = ms.TimeSeriesSplit(50, test_size=1).split(ERRORS)
    table = ek.summarize(
        fixed(ERRORS, steps, classes=None, m=0 * ERRORS), "neg_root_mean_squared_error"
    )
    assert table[0].estimate == close(-np.sqrt(np.mean(ERRORS[-50:] ** 2)))
    assert table[0].method == "diebold-mariano"


def test_random_test_sets_of_one_row_get_no_interval():
    splits = ms.ShuffleSplit(20, test_size=1, random_state=0).split(ERRORS)
    table = ek.summarize(fixed(ERRORS, splits, classes=None, m=0 * ERRORS), MSE)
    assert table[0].low is None
    assert "Test in blocks" in table.footer


@pytest.mark.parametrize(
    "cv", [4, ms.KFold(4), ms.StratifiedKFold(4, shuffle=True, random_state=0)]
)
def test_folds_in_row_order_are_named(cv):
    footer = ek.summarize(ek.evaluate(GaussianNB(), *binary(), cv=cv), "f1").footer
    assert ("rows in their order" in footer) != getattr(cv, "shuffle", False)

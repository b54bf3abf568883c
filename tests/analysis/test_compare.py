import numpy as np
import pytest
from scipy import stats
from sklearn import model_selection as ms
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.metrics import make_scorer, zero_one_loss
from sklearn.neighbors import KNeighborsClassifier

import sklearn_evalkit as ek
from tests.helpers import binary, close, fixed, two_models, variance_of

N = 120
rng = np.random.default_rng(0)
Y = np.arange(N) % 2
A, B, C = (rng.normal(size=N) + signal * (Y - 0.5) for signal in (2, 1, 0))
FOLDS, ONE = list(ms.KFold(6).split(Y)), [(np.arange(20), np.arange(20, N))]
MAE = "neg_mean_absolute_error"


def test_the_default_by_hand():
    gains = np.abs(B) - np.abs(A)
    gap, error, _ = variance_of(fixed(0 * A, FOLDS, classes=None, a=A, b=B), MAE)
    assert (gap, error) == (close(gains.mean()), close(np.sqrt(1.8) * stats.sem(gains), 0.03))


def test_limits_p_value_and_rope_are_one_result():
    ev = fixed(0 * A, FOLDS, classes=None, a=A, b=B)
    (row,) = ek.compare(ev, MAE, alpha=0.1)
    assert ek.compare(ev, MAE, alpha=row.pvalue)[0].high == pytest.approx(0, abs=1e-9)
    assert ek.compare(ev, MAE, rope=-row.low)[0].b_better == close(0.05)
    assert ek.compare(ev, MAE, rope=0)[0].a_better == close(row.pvalue / 2)


def test_models_that_err_on_opposite_classes():
    # Stratified folds all agree, but the data set's 55:45 share is only chance.
    y = np.tile(np.arange(20) < 11, 6)
    ev = fixed(y, FOLDS, yes=np.ones(N), no=np.zeros(N))
    (row,) = ek.compare(ev, "accuracy")
    assert row.difference == close(0.1)
    assert row.standard_error == close(np.sqrt(1.8) * stats.sem(2.0 * y - 1))
    assert row.winner is None
    assert 0.01 < ek.compare(ev, "accuracy", method="corrected_t")[0].pvalue < 0.05


def test_one_pass_cannot_show_that_the_fits_agree_on_a_threshold():
    y, a = np.tile(np.arange(20) < 10, 6), np.tile(np.arange(20) < 6, 6)
    ev = fixed(y, FOLDS, "predict_proba", a=1.0 * a, b=1.0 * y)
    gap, error, df = variance_of(ev, "recall")
    assert (gap, df) == close((-0.4, 59))
    assert 2.5 < (error / stats.sem(a[y])) ** 2 < 3.5


def test_holm_baseline_and_words():
    def table(scoring="roc_auc", **models):
        return ek.compare(fixed(Y, FOLDS, "decision_function", **models), scoring)

    alone = [table(a=A, b=B), table(a=A, c=C), table(b=B, c=C)]
    assert "a is better than c" in table(a=A + Y, c=C).footer
    raw = np.array([each[0].pvalue for each in alone])
    adjusted = np.maximum.accumulate(np.sort(raw) * [3, 2, 1])[raw.argsort().argsort()]
    assert [row.pvalue for row in table(a=A, b=B, c=C)] == close(adjusted)
    assert "does not show that the two are equal" in table(a=A, again=A).footer
    ev = fixed(Y, FOLDS, "decision_function", a=A, b=B, c=C)
    assert [(r.model_a, r.model_b) for r in ek.compare(ev, "roc_auc", baseline="b")] == [
        ("a", "b"),
        ("c", "b"),
    ]


def test_classic_tests_by_name():
    cv = ms.RepeatedStratifiedKFold(n_splits=2, n_repeats=5, random_state=0)
    ev = ek.evaluate(two_models(), *binary(), cv=cv)
    a, b = ev.scores("roc_auc").values()
    for method, expected in {
        "corrected_t": ek.resampled_ttest(a, b, test_train_ratio=1),
        "paired_t": stats.ttest_rel(a, b),
        "5x2cv_t": ek.ttest_5x2cv(a, b),
        "5x2cv_f": ek.ftest_5x2cv(a, b),
    }.items():
        (row,) = ek.compare(ev, "roc_auc", method=method)
        assert (row.pvalue, row.method) == (close(expected.pvalue), method)


def test_a_single_split():
    labels = fixed(Y, ONE, a=1 * (A > 0), b=1 * (B > 0))
    expected = ek.mcnemar_test(Y[20:], A[20:] > 0, B[20:] > 0)
    for scoring in ("accuracy", "neg_error_rate"):
        (row,) = ek.compare(labels, scoring, rope=0.01)
        assert (row.method, row.difference, row.pvalue) == (
            "mcnemar",
            close(expected.estimate),
            close(expected.pvalue),
        )
    (row,) = ek.compare(fixed(Y, ONE, "decision_function", a=A, b=B), "roc_auc", method="delong")
    expected = ek.delong_test(Y[20:], A[20:], B[20:])
    assert row.pvalue == expected.pvalue
    (row,) = ek.compare(fixed(Y, ONE, "decision_function", a=A, b=B), "roc_auc")
    df = min(sum(Y[20:] == 0), sum(Y[20:] == 1)) - 1
    assert row.pvalue == close(2 * stats.t.sf(abs(expected.statistic), df))
    values = fixed(0 * A + 9, ONE, classes=None, a=A, b=B)
    gap, error, _ = variance_of(values, MAE)
    assert gap / error == close(stats.ttest_rel(A[20:], B[20:]).statistic)
    # On a constant target the percentage error is the absolute one, rescaled, but it is replayed.
    exact, (resampled,) = (
        ek.compare(values, MAE)[0],
        ek.compare(values, "neg_mean_absolute_percentage_error"),
    )
    assert (9 * resampled.low, 9 * resampled.high) == pytest.approx(
        (exact.low, exact.high), abs=0.04
    )


def test_leave_one_out_pairs_use_the_rows_that_both_have():
    predictions = {"a": {"predict": list(A[:, None])}, "b": {"predict": [None, *B[1:, None]]}}
    ev = ek.Evaluation.from_predictions(0 * A, ms.LeaveOneOut().split(A), predictions)
    gains = (np.abs(B) - np.abs(A))[1:]
    assert variance_of(ev, MAE)[:2] == close((gains.mean(), np.sqrt(1.8) * stats.sem(gains)))


@pytest.mark.parametrize(
    ("splits", "options", "message"),
    [
        (FOLDS, {"method": "mcnemar"}, "single split"),
        (FOLDS, {"method": "5x2cv_t"}, "5 x 2-fold"),
        (ONE, {"method": "paired_t"}, "needs hold-outs"),
        (ONE, {"method": "delong"}, "roc_auc"),
        (FOLDS, {"method": "magic"}, "must be one of"),
        (FOLDS, {"baseline": "c"}, "no model 'c'"),
        (FOLDS, {"alpha": 5}, "alpha"),
        (FOLDS, {"rope": -1}, "rope"),
    ],
)
def test_refuses(splits, options, message):
    with pytest.raises(ValueError, match=message):
        ek.compare(fixed(Y, splits, a=Y, b=Y), "accuracy", **options)


def test_needs_two_models():
    with pytest.raises(ValueError, match="one model"):
        ek.compare(fixed(Y, FOLDS, a=Y), "accuracy")


def search(kind=ms.GridSearchCV, neighbours=(1, 15), **options):
    return kind(KNeighborsClassifier(), {"n_neighbors": list(neighbours)}, **options).fit(*binary())


def test_candidates_get_nadeau_and_bengio_s_test():
    fitted = search(cv=6, scoring=["accuracy", "roc_auc"], refit="roc_auc")
    for scoring in (None, "accuracy"):
        key = scoring or "roc_auc"
        scores = np.transpose([fitted.cv_results_[f"split{j}_test_{key}"] for j in range(6)])
        expected = ek.resampled_ttest(*scores, test_train_ratio=1 / 5)
        (row,) = ek.compare_candidates(fitted, *binary(), scoring=scoring)
        assert (row.model_a, row.model_b) == ("n_neighbors=1", "n_neighbors=15")
        assert (row.difference, row.pvalue) == close((expected.estimate, expected.pvalue))
        chances = ek.bayesian_correlated_ttest(*scores, test_train_ratio=1 / 5, rope=0.05)
        (row,) = ek.compare_candidates(fitted, *binary(), scoring=scoring, rope=0.05)
        assert (row.equivalent, row.b_better) == close((chances.equivalent, chances.b_better))


@pytest.mark.filterwarnings("ignore")
def test_awkward_searches():
    halving = search(ms.HalvingGridSearchCV, range(1, 10), cv=2, random_state=0)
    assert halving.n_candidates_ == [9, 3, 1]
    finalists = ek.compare_candidates(halving, *binary())
    winner = f"n_neighbors={halving.best_params_['n_neighbors']}"
    assert [row.model_b for row in finalists] == [winner] * 2
    halving.set_params(refit=lambda _: 0).fit(*binary())
    assert ek.compare_candidates(halving, *binary()) == finalists
    table = ek.compare_candidates(search(neighbours=(3, 3, 500)), *binary())
    assert [(row.model_a, row.pvalue) for row in table] == [
        ("#1 n_neighbors=3", 1),
        ("#2 n_neighbors=500", None),
    ]
    assert ek.compare_candidates(search(cv=ONE), *binary())[0].pvalue is None
    assert ek.compare_candidates(search(refit=lambda _: 0), *binary())[0].model_b == "n_neighbors=1"
    assert (
        ek.compare_candidates(search(cv=ms.LeaveOneOut(), neighbours=(1, 3)), *binary())[0].method
        == "split t"
    )


def test_candidates_refuses():
    with pytest.raises(TypeError, match="fitted search"):
        ek.compare_candidates(KNeighborsClassifier(), *binary())
    with pytest.raises(ValueError, match="stored"):
        ek.compare_candidates(search(), *binary(), scoring="f1")
    with pytest.raises(ValueError, match="two or more candidates"):
        ek.compare_candidates(search(neighbours=[1]), *binary())
    with pytest.raises(ValueError, match="used 5 splits"):
        ek.compare_candidates(search().set_params(cv=3), *binary())


@pytest.mark.parametrize(("n_missed", "winner"), [(3, None), (12, "all")])
@pytest.mark.parametrize("scoring", ["recall", "f1", "balanced_accuracy"])
def test_a_few_rows_that_all_favour_one_model_prove_nothing(scoring, n_missed, winner):
    y = 1 * (np.arange(N) >= N - n_missed - 1)
    ev = fixed(y, ONE, all=y, one=1 * (np.arange(N) == N - 1))
    (row,) = ek.compare(ev, scoring)
    assert row.winner == winner
    if scoring == "recall":  # McNemar's test on the positives
        assert (row.method, row.pvalue) == ("mcnemar", close(stats.binomtest(0, n_missed).pvalue))


def test_mcnemar_follows_the_scorers_sign():
    ev = fixed(Y, ONE, right=Y, wrong=1 - Y)
    assert ek.compare(ev, make_scorer(zero_one_loss, greater_is_better=False))[0].winner == "right"


def test_5x2cv_t_names_no_winner_that_its_statistic_contradicts():
    splits = list(ms.RepeatedKFold(n_splits=2, n_repeats=5, random_state=0).split(Y))
    errors = {"a": [1, 1.01, *[4, 4.01] * 4], "b": [2] * 10}
    predictions = {k: {"predict": [np.full(60, e) for e in v]} for k, v in errors.items()}
    ev = ek.Evaluation.from_predictions(np.zeros(N), splits, predictions)
    table = ek.compare(ev, MAE, method="5x2cv_t")
    assert (table[0].pvalue < 0.001, table[0].winner) == (True, None)
    assert "first fold" in table.footer


def test_a_list_of_metrics_shares_one_alpha():
    ev = fixed(Y, ONE, a=Y, b=np.where(np.arange(N) < 40, 1 - Y, Y))
    table = ek.compare(ev, ["accuracy", "recall"])
    alone = [ek.compare(ev, metric)[0] for metric in ("accuracy", "recall")]
    assert table.columns[:3] == ("model_a", "model_b", "metric")
    assert [(row.metric, row.low) for row in table] == [
        ("accuracy", alone[0].low),
        ("recall", alone[1].low),
    ]
    assert table[0].pvalue == pytest.approx(2 * alone[0].pvalue)
    assert table[1].pvalue == pytest.approx(alone[1].pvalue)

"""Splits that look like more data than they are."""

import numpy as np
import pytest
from scipy import stats
from scipy.signal import lfilter
from sklearn import model_selection as ms
from sklearn.dummy import DummyClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import make_scorer
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import sklearn_evalkit as ek
from sklearn_evalkit.inference.variance._time import long_run
from tests.helpers import binary, close, fixed, variance_of

N = 200
A, B = np.random.default_rng(0).normal(size=(2, N))
GAINS = np.abs(B) - np.abs(A)
MAE = "neg_mean_absolute_error"
FIRST, OTHER = ms.ShuffleSplit(2, test_size=1 / 3, random_state=0).split(A)
FOLDS = list(ms.KFold(5).split(A))


def pair(splits, **options):
    return fixed(np.zeros(N), splits, classes=None, options=options, a=A, b=B)


def windows(length, step, trains_on=None):
    starts = range(80, N + 1 - length, step)
    return [(np.arange(trains_on or at), np.arange(at, at + length)) for at in starts]


@pytest.mark.parametrize(
    ("copied", "plain"),
    [
        ([FIRST] * 29 + [OTHER], [FIRST, OTHER]),
        ([FIRST, (FIRST[0][::-1], FIRST[1][::-1]), OTHER], [FIRST, OTHER]),
        ([FIRST] * 5, [FIRST]),
        (FOLDS * 3, FOLDS),
        (FOLDS + FOLDS[:1], FOLDS),
        (windows(30, 30) * 2, windows(30, 30)),
        ([(FIRST[0], np.repeat(FIRST[1], 10))], [FIRST]),
        ([(train, np.tile(test, 3)) for train, test in FOLDS], FOLDS),
    ],
)
def test_copies_change_nothing(copied, plain):
    for ask in (ek.summarize, ek.compare):
        table = ask(pair(copied), MAE)
        assert list(table) == list(ask(pair(plain), MAE))
        assert table[0].low is not None
        assert "Copies are not data" in table.footer


def test_a_search_counts_a_copied_split_once():
    def pvalue(cv):
        search = ms.GridSearchCV(Ridge(), {"alpha": [1, 100]}, cv=cv).fit(A[:, None], B)
        return ek.compare_candidates(search, A[:, None], B)[0].pvalue

    assert pvalue([FIRST] * 9 + [OTHER]) == close(pvalue([FIRST, OTHER]))


def test_few_groups_repeat_their_splits_and_still_get_an_interval():
    groups = np.arange(N) % 5
    splits = ms.GroupShuffleSplit(30, test_size=2, random_state=0).split(A, A, groups)
    table = ek.summarize(pair(splits, groups=groups), MAE)
    assert table[0].low < table[0].estimate
    assert "10 of the 30 splits are distinct" in table.footer


def test_near_copies_get_no_test():
    train, test = FIRST
    swaps = [
        (np.append(train[1:], test[i]), np.append(np.delete(test, i), train[0])) for i in range(29)
    ]
    table = ek.compare(pair([*swaps, OTHER]), MAE)
    assert table[0].pvalue is None
    assert "no method is known" in table.footer


@pytest.mark.parametrize(
    "cv",
    [
        ms.KFold(5),
        ms.RepeatedKFold(n_repeats=3, random_state=0),
        ms.ShuffleSplit(9, random_state=0),
    ],
)
def test_oversampling_is_no_bootstrap(cv):
    plain = pair(cv.split(A))
    oversampled = pair((np.resize(train, N), test) for train, test in cv.split(A))
    assert oversampled.design == plain.design
    assert list(ek.compare(oversampled, MAE)) == list(ek.compare(plain, MAE))


@pytest.mark.parametrize("growth", [0, 1])
def test_one_training_set_speaks_of_its_fitted_models(growth):
    blocks = [
        (np.arange(70 + growth * (i // 2)), test) for i, (_, test) in enumerate(windows(12, 12))
    ]
    table, as_one = (
        ek.compare(pair(blocks), MAE),
        ek.compare(pair([(range(70), range(80, N))]), MAE),
    )
    assert "these fitted models only" in table.footer
    assert "learner" not in table.footer
    assert table[0].high - table[0].low >= as_one[0].high - as_one[0].low - 1e-12


SLOW = 2 + np.sin(np.arange(N) / 6)


def diebold_mariano(series, n_waves):
    time = (np.arange(len(series)) + 0.5) / len(series)
    waves = [
        np.sqrt(2 / len(series)) * np.cos(np.pi * k * time) @ series for k in range(1, n_waves + 1)
    ]
    return stats.t(n_waves, series.mean(), np.sqrt(1.5 * np.mean(np.square(waves)) / len(series)))


@pytest.mark.parametrize(("length", "step", "n_waves"), [(1, 1, 10), (3, 3, 9), (10, 2, 5)])
@pytest.mark.parametrize("arrangement", ["sorted", "splits reversed", "rows shuffled"])
def test_short_or_overlapping_windows_allow_for_autocorrelation(length, step, n_waves, arrangement):
    slow, splits = SLOW, windows(length, step)
    series = np.array([(slow - 2)[test].mean() for _, test in splits])
    if arrangement == "splits reversed":
        splits = splits[::-1]
    if arrangement == "rows shuffled":
        place = np.random.default_rng(0).permutation(N)
        splits, slow = [(place[a], place[b]) for a, b in splits], slow[place.argsort()]
    ev = fixed(np.zeros(N), splits, classes=None, a=np.full(N, 2), b=slow)
    (row,) = ek.compare(ev, MAE)
    assert row.method == "diebold-mariano"
    gap, error, df = variance_of(ev, MAE)
    plain = diebold_mariano(series, n_waves)
    assert (gap, df) == close((plain.mean(), n_waves))
    assert error > plain.args[2]  # the cosines understate a series that is as slow as this
    in_order = fixed(np.zeros(N), windows(length, step), classes=None, a=np.full(N, 2), b=SLOW)
    assert error == close(variance_of(in_order, MAE)[1])


def test_the_long_run_variance_of_linked_days_is_their_true_one():
    """Of an AR(1) series with shocks of variance 1, it is n / (1 - r)²."""
    shocks = np.random.default_rng(0).normal(size=(250, 4000))
    series = lfilter([1], [1, -0.7], shocks, axis=0)[50:]
    assert long_run(series, 14).value.mean() == close(200 / 0.3**2, 0.06)


def test_a_user_s_metric_on_steps_of_one_row_allows_for_autocorrelation():
    own = make_scorer(lambda y, p: np.abs(y - p).mean(), greater_is_better=False)
    slow = 2 + np.sin(np.arange(N) / 6)
    (row,) = ek.compare(
        fixed(np.zeros(N), windows(1, 1), classes=None, a=0 * slow + 2, b=slow), own
    )
    as_if_independent = 2 * 1.96 * slow[80:].std() / np.sqrt(120)
    assert row.high - row.low > 2.5 * as_if_independent


@pytest.mark.parametrize(
    "splits", [windows(1, 1), windows(100, 5), windows(10, 2), windows(30, 30)]
)
def test_no_advice_sends_time_to_random_splits(splits):
    y = np.arange(N) % 2
    evaluations = [
        fixed(y, splits, "decision_function", options=options, a=A, b=B)
        for options in ({}, {"groups": np.arange(N) % 3})
    ]
    questions = [
        lambda ev: ek.summarize(ev, "roc_auc"),
        lambda ev: ek.compare(ev, "roc_auc"),
        lambda ev: ek.select_best(ev, "roc_auc", n_resamples=5),
        lambda ev: ek.point632(ev, "roc_auc"),
        lambda ev: ek.bias_variance(pair(ev.splits)),
        ek.compare_costs,
    ]
    for ev in evaluations:
        for ask in questions:
            try:
                words = ask(ev).footer
            except ValueError as error:
                words = str(error)
            for unsafe in ("hold-outs", "k-fold", "KFold", "Bootstrap(", "DisjointHoldOut"):
                assert unsafe not in words


def test_windows_that_nearly_coincide_get_no_test():
    table = ek.compare(pair(windows(100, 5)), MAE)
    assert table[0].pvalue is None
    assert "overlap so much" in table.footer


@pytest.mark.parametrize("cv", [ms.LeaveOneOut(), ms.KFold(20, shuffle=True, random_state=0)])
def test_nothing_beats_the_dummy_on_balanced_noise(cv):
    X, y = np.random.default_rng(0).normal(size=(40, 3)), np.arange(40) % 2
    ev = ek.evaluate({"bayes": GaussianNB(), "dummy": DummyClassifier()}, X, y, cv=cv)
    assert np.mean(ev.scores("accuracy")["dummy"]) < 0.35
    table, dummy = ek.compare(ev, "accuracy"), ek.summarize(ev, "accuracy")[1]
    assert table[0].winner is None
    assert "dummy does worse than guessing" in table.footer
    assert dummy.low <= 0.5 <= dummy.high


def test_a_model_that_is_simply_wrong_is_still_beaten():
    y = np.arange(N) % 2
    mostly = y ^ (np.arange(N) % 7 == 0)
    assert ek.compare(fixed(y, FOLDS, right=mostly, wrong=1 - y), "accuracy")[0].pvalue < 1e-20


def test_a_frozen_part_gets_no_interval_unless_trusted():
    X, y = binary()
    models = {
        "seen": FrozenEstimator(KNeighborsClassifier(1).fit(X, y)),
        "inside": make_pipeline(FrozenEstimator(StandardScaler().fit(X)), LogisticRegression()),
        "honest": GaussianNB(),
        "also": LogisticRegression(),
    }
    with pytest.warns(UserWarning, match="(?i)frozen"):
        ev = ek.evaluate(models, X, y, cv=4)
    table = ek.summarize(ev, "accuracy")
    assert [row.low is None for row in table] == [True, True, False, False]
    assert "cv='prefit'" in table.footer
    assert [row.pvalue is None for row in ek.compare(ev, "accuracy")] == [True] * 5 + [False]
    assert ek.select_best(ev, "accuracy")[0].corrected_score is None
    assert {row.resolved for row in ek.compare_costs(ev)} == {None}
    trusted = ek.evaluate(models, X, y, cv=4, trust_frozen=True)
    assert ek.summarize(trusted, "accuracy")[1].low is not None


def test_an_unseeded_search_of_few_groups_gives_one_answer():
    groups, cv = np.arange(N) % 5, ms.GroupShuffleSplit(12, test_size=1)
    search = ms.GridSearchCV(Ridge(), {"alpha": [1, 100]}, cv=cv).fit(A[:, None], B, groups=groups)
    tables = [ek.compare_candidates(search, A[:, None], B, groups=groups) for _ in range(3)]
    assert len({table[0].difference for table in tables}) == 1
    assert "Copies are not data" in tables[0].footer

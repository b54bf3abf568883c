import enum

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats
from sklearn import metrics, model_selection as ms
from sklearn.naive_bayes import GaussianNB

import sklearn_evalkit as ek
from tests.helpers import close, fixed, multiclass, reference

N = 240
rng = np.random.default_rng(0)
Y, REGION = rng.integers(2, size=N), rng.choice(["east", "north", "west"], N)
P, Q = (np.clip(0.3 + 0.4 * Y + rng.normal(0, spread, N), 0.01, 0.99) for spread in (0.2, 0.4))
WEIGHT = rng.integers(1, 4, N)
HOLD_OUTS = list(ms.ShuffleSplit(20, test_size=1 / 3, random_state=0).split(Y))


def one_test_set(**options):
    return ek.Evaluation.from_test_set(
        Y, {"p": {"predict_proba": P}, "q": {"predict_proba": Q}}, **options
    )


EV = one_test_set()


def subgroups(by):
    return [(row.subgroup, row.n) for row in ek.summarize(EV.select(["p"]), "accuracy", by=by)]


@pytest.mark.parametrize("weight", [None, WEIGHT])
@pytest.mark.parametrize(
    ("scoring", "function", "said"),
    [
        ("f1", metrics.f1_score, P > 0.5),
        ("roc_auc", metrics.roc_auc_score, P),
        (metrics.make_scorer(metrics.cohen_kappa_score), metrics.cohen_kappa_score, P > 0.5),
    ],
)
def test_an_estimate_is_scikit_learn_s_on_those_rows(scoring, function, said, weight):
    table = ek.summarize(one_test_set(sample_weight=weight).select(["p"]), scoring, by=REGION)
    assert table.columns[:5] == ("model", "metric", "subgroup", "n", "estimate")
    for row in table:
        rows = row.subgroup == REGION
        expected = function(
            Y[rows], said[rows], sample_weight=None if weight is None else weight[rows]
        )
        assert (row.estimate, row.n) == (close(expected), rows.sum())


def test_retesting_a_subgroup_s_rows_adds_no_data():
    table = ek.summarize(fixed(Y, HOLD_OUTS, m=1 * (P > 0.5)), "accuracy", by=REGION)
    tested = np.concatenate([test for _, test in HOLD_OUTS])
    for row in table:
        right = ((P > 0.5) == Y)[tested[REGION[tested] == row.subgroup]]
        assert row.estimate == close(right.mean())
        once = 2 * 1.96 * right.std() / np.sqrt(row.n)
        assert once < row.high - row.low < 1.6 * once


def test_a_user_s_metric_in_a_small_subgroup():
    ev, own = (
        fixed(Y, HOLD_OUTS, m=1 * (P > 0.5)),
        metrics.make_scorer(lambda y, p: np.mean(y == p)),
    )
    for mine, known in zip(
        *(ek.summarize(ev, each, by=REGION) for each in (own, "accuracy")), strict=True
    ):
        assert mine.estimate == close(known.estimate)
        assert (mine.low, mine.high) == pytest.approx(
            (known.low, known.high), abs=0.2 * (known.high - known.low)
        )


@pytest.mark.parametrize("ev", [EV, fixed(Y, HOLD_OUTS, "predict_proba", p=P, q=Q)])
def test_one_row_and_one_class_stay_in_the_table(ev):
    by = np.where(Y == 0, "negatives", "positives")
    by[np.flatnonzero((Y == 1) & (P > 0.5))[0]] = "alone"
    table = ek.summarize(ev, ["accuracy", "roc_auc"], by=by)
    alone = table[0]
    assert (len(table), alone.subgroup, alone.n, alone.estimate, alone.high) == (
        12,
        "alone",
        1,
        1,
        1,
    )
    assert alone.low <= stats.binomtest(1, 1).proportion_ci(method="wilson").low + 1e-9
    assert [row.estimate for row in table[3:6]] == [None] * 3
    assert "undefined" in table.footer
    for scoring in ("accuracy", "roc_auc", "recall"):
        assert len(ek.compare(ev, scoring, by=by)) == 3
        assert ek.compare_subgroups(ev, scoring, by=by)[0].differs is None


def test_a_subgroup_that_was_never_tested_or_has_no_weight():
    late = fixed(Y, ms.TimeSeriesSplit(3).split(Y), m=Y)
    weightless = one_test_set(sample_weight=np.arange(N) >= 9)
    for ev in (late, weightless):
        by = np.arange(N) >= 9
        assert ek.summarize(ev, "accuracy", by=by)[0].estimate is None
        assert [row.differs for row in ek.compare_subgroups(ev, "accuracy", by=by)[:2]] == [
            None
        ] * 2


class Region(str, enum.Enum):  # noqa: UP042
    east, north, west = "east", "north", "west"


@pytest.mark.parametrize(
    "by",
    [
        list(REGION),
        REGION[:, None],
        pd.Series(REGION, index=np.arange(N)[::-1]),
        pd.Series(REGION, dtype="category"),
        pd.Series(REGION, dtype="string"),
        pl.Series(REGION),
        pl.Series(REGION).cast(pl.Categorical),
        [Region(each) for each in REGION],
    ],
)
def test_containers_change_nothing(by):
    assert ek.summarize(EV, "f1", by=by) == ek.summarize(EV, "f1", by=REGION)


@pytest.mark.parametrize(
    "by",
    [
        [None] * 40 + [1, 2] * 100,
        np.array([np.nan] * 40 + [1, 2] * 100),
        pd.array([pd.NA] * 40 + [1, 2] * 100),
        [float("nan") for _ in range(20)] + [None] * 20 + [1, 2] * 100,
        np.ma.masked_equal([0] * 40 + [1, 2] * 100, 0),
    ],
)
def test_missing_values_are_a_subgroup(by):
    assert subgroups(by) == [(1, 100), (2, 100), ("(missing)", 40)]


def test_many_numbers_are_cut_at_their_quartiles():
    assert subgroups(np.arange(N)[::-1]) == [
        (each, 60) for each in ("59 or less", "60 to 119", "120 to 179", "180 or more")
    ]
    assert subgroups(np.maximum(np.arange(N), 179) / 8) == [("22.38", 180), ("22.5 or more", 60)]
    assert subgroups(pd.date_range("2020-01-01", periods=N))[0] == ("2020-01-01 to 2020-02-29", 60)
    assert len(subgroups(np.arange(N) % 20)) == 20
    assert len(subgroups(pd.Categorical(np.arange(N) % 30))) == 30
    ordered = pd.Categorical(["low", "high"] * 120, ["low", "high"])
    assert subgroups(ordered) == [("low", 120), ("high", 120)]
    assert subgroups([None] * N) == [("(missing)", N)]


@pytest.mark.parametrize("kind", [dict, pd.DataFrame, pl.DataFrame])
def test_several_columns_are_taken_in_turn(kind):
    table = ek.summarize(EV, "f1", by=kind({"region": REGION, "late": np.arange(N) > 99}))
    assert [row.column for row in table] == (["region"] * 3 + ["late"] * 2) * 2
    assert "column" in table.columns
    assert [row.low for row in table[:3]] == [
        row.low for row in ek.summarize(EV, "f1", by=REGION)[:3]
    ]


@pytest.mark.parametrize(
    ("by", "message"),
    [
        (REGION[1:], r"by has shape \(239,\), but the Evaluation has 240 rows"),
        ({"age": [1]}, r"by\['age'\] has shape"),
        ("region", "not its name"),
        ({}, "one or more columns"),
        (["a", 1] * 120, "mixes"),
    ],
)
def test_refuses(by, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ek.summarize(EV, "f1", by=by)


def test_an_id_is_refused():
    ev = ek.Evaluation.from_test_set(np.arange(1001.0), {"m": {"predict": np.zeros(1001)}})
    with pytest.raises(ValueError, match="is an id"):
        ek.summarize(ev, "r2", by=np.arange(1001).astype(str))


def holm(pvalues):
    order = np.argsort(pvalues)
    return np.minimum(np.maximum.accumulate(np.sort(pvalues) * np.arange(len(order), 0, -1)), 1)[
        order.argsort()
    ]


def test_compare_by_adjusts_over_the_whole_table():
    raw = [
        ek.mcnemar_test(Y[rows], P[rows] > 0.5, Q[rows] > 0.5).pvalue
        for rows in np.unique(REGION)[:, None] == REGION
    ]
    table = ek.compare(EV, "accuracy", by=REGION)
    assert [row.pvalue for row in table] == close(holm(raw))
    assert table.columns[:5] == ("model_a", "model_b", "subgroup", "n", "difference")
    assert "equivalent" not in table.columns
    assert "equivalent" in ek.compare(EV, "accuracy", by=REGION, rope=0.1).columns
    with pytest.raises(ValueError, match="takes no by"):
        ek.compare(EV, "accuracy", by=REGION, method="paired_t")


def test_against_the_rest_by_hand():
    """A noisy subgroup keeps its own variance, and a quiet one is given everyone's."""
    by = np.arange(N) < 60
    losses = 9 + np.random.default_rng(1).normal(size=N) * np.where(by, 2, 1) + by
    ev = ek.Evaluation.from_test_set(np.zeros(N), {"m": {"predict": losses}})
    quiet, noisy = ek.compare_subgroups(ev, "neg_mean_absolute_error", by=by)
    parts = np.array([losses[by].var(ddof=1) / 60, losses.var(ddof=1) / 180])
    assert noisy.difference == close(losses[~by].mean() - losses[by].mean())
    margins = np.array([noisy.difference - noisy.low, noisy.high - noisy.difference])
    assert margins / (1.985 * np.sqrt(parts.sum())) == pytest.approx(1.04, abs=0.05)
    # The two rows are one test, so its p-value is the level at which a limit reaches 0.
    at_that_level = ek.compare_subgroups(ev, "neg_mean_absolute_error", by=by, alpha=noisy.pvalue)
    assert at_that_level[1].high == pytest.approx(0, abs=1e-9)
    assert noisy.differs
    assert quiet.difference == close(-noisy.difference)
    assert (quiet.low, quiet.high) == close((-noisy.high, -noisy.low))


@pytest.mark.parametrize("splits", [HOLD_OUTS, HOLD_OUTS[:1]])
def test_slivers_are_compared_with_exactly_the_other_rows(splits):
    by, right = pd.Categorical(np.arange(N) % 80), (P > 0.5) == Y
    tested = np.concatenate([test for _, test in splits])
    for row in ek.compare_subgroups(fixed(Y, splits, m=1 * (P > 0.5)), "accuracy", by=by):
        inside = tested % 80 == row.subgroup
        if inside.any():
            assert row.difference == close(
                right[tested[inside]].mean() - right[tested[~inside]].mean()
            )


def test_one_subgroup_has_no_rest():
    assert ek.compare_subgroups(EV, "f1", by=np.zeros(N))[0].difference is None
    with pytest.raises(TypeError, match="by must"):
        ek.compare_subgroups(EV, "f1", by=None)


def test_costs_follow_their_rows_into_subgroups():
    amount = np.arange(N) + 1.0
    scorer = ek.make_cost_scorer({(1, 0): amount, (0, 1): 3})
    costs = np.where((P > 0.5) == Y, 0, np.where(Y == 1, amount, 3))
    for row in ek.summarize(EV.select(["p"]), scorer, by=REGION):
        assert row.estimate == close(-costs[row.subgroup == REGION].mean())
    assert ek.compare(EV, scorer, by=REGION)[0].pvalue is not None


def test_classes_agree_with_scikit_learn():
    X, y = multiclass()
    y = np.array(["a", "b", "c"])[y]
    table = ek.summarize_classes(ek.evaluate(GaussianNB(), X, y, cv=3))
    of_splits = [
        metrics.precision_recall_fscore_support(
            y[j], GaussianNB().fit(X[i], y[i]).predict(X[j]), average=None
        )[:3]
        for i, j in ms.StratifiedKFold(3).split(X, y)
    ]
    assert [row.estimate for row in table] == close(np.mean(of_splits, axis=0).T.ravel())
    assert [(row.label, row.n) for row in table[::3]] == [
        (label, sum(y == label)) for label in "abc"
    ]
    assert all(row.low < row.estimate < row.high for row in table)


@reference("multiclass_auc")
def test_each_class_s_auc(given, expected):
    y, proba = given.values()
    table = ek.summarize_classes(
        ek.Evaluation.from_test_set(y, {"m": {"predict_proba": proba}}), "roc_auc"
    )
    assert [row.estimate for row in table] == close(expected["one_vs_rest"])


def test_a_class_that_some_test_sets_lack_is_pooled():
    y = np.where(np.arange(N) < 3, 2, Y)
    assert (
        ek.summarize_classes(fixed(y, ms.KFold(6).split(y), classes=[0, 1, 2], m=y), "recall")[
            2
        ].estimate
        == 1
    )


def test_classes_refuses():
    with pytest.raises(ValueError, match="regressors"):
        ek.summarize_classes(fixed(P, HOLD_OUTS, classes=None, m=P))
    with pytest.raises(ValueError, match="in turn"):
        ek.summarize_classes(EV, ek.get_scorer("recall", pos_label=0))


BERLIN = pd.Series(pd.to_datetime(["2024-03-01", "2024-02-01"] * 120)).dt.tz_localize(
    "Europe/Berlin"
)
IN_BERLIN = ["2024-02-01 00:00:00+01:00", "2024-03-01 00:00:00+01:00"]
HUGE = [2**60 + 1, 2**60 + 2, None] * 80


@pytest.mark.parametrize(
    ("by", "labels"),
    [
        (BERLIN, IN_BERLIN),
        (
            pl.Series(BERLIN.dt.tz_localize(None).to_numpy()).dt.replace_time_zone("Europe/Berlin"),
            IN_BERLIN,
        ),
        (pl.Series(["high", "low"] * 120, dtype=pl.Enum(["low", "high"])), ["low", "high"]),
        (pl.Series(["b", "a"] * 120, dtype=pl.Categorical), ["a", "b"]),
        (pd.Series(HUGE, dtype="Int64"), [*HUGE[:2], "(missing)"]),
        (pl.Series(HUGE), [*HUGE[:2], "(missing)"]),
        ([("a", 1), ("b", 2)] * 120, [("a", 1), ("b", 2)]),
        ([*range(40), *[100] * 200], ["39 or less", "100"]),
    ],
)
def test_subgroups_keep_their_labels(by, labels):
    table = ek.summarize(EV.select(EV.names[0]), "accuracy", by=by)
    assert [str(row.subgroup) for row in table] == [*map(str, labels)]


def test_a_cut_is_named_and_lists_are_refused():
    for ask in (ek.summarize, ek.compare, ek.compare_subgroups):
        assert "30 distinct values" in ask(EV, "accuracy", by=np.arange(240) % 30).footer
    with pytest.raises(TypeError, match="by must hold one value a row"):
        ek.summarize(EV, "accuracy", by=pd.Series([["a"], ["a", "b"]] * 120))


@pytest.mark.parametrize("n_splits", [1, 3])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_the_auc_of_the_rest_is_exact_beside_a_sliver(n_splits, is_weighted):
    rng = np.random.default_rng(0)
    y, site = rng.integers(2, size=6000), rng.integers(60, size=6000).astype(str)
    score = (rng.normal(y) * np.where(site == "7", -3, 1)).round(1)
    weight = rng.random(6000) if is_weighted else np.ones(6000)
    splits = list(ek.RepeatedStratifiedHoldOut(n_splits, random_state=0).split(y, y))
    said = {"a": {"decision_function": [score[test] for _, test in splits]}}
    ev = ek.Evaluation.from_predictions(
        y, splits, said, sample_weight=weight if is_weighted else None
    )

    def auc(chosen):
        parts = [test[chosen[test]] for _, test in splits]
        return np.mean(
            [metrics.roc_auc_score(y[r], score[r], sample_weight=weight[r]) for r in parts]
        )

    for row in ek.compare_subgroups(ev, "roc_auc", by=site):
        assert row.difference == pytest.approx(
            auc(site == row.subgroup) - auc(site != row.subgroup)
        )


def test_a_cut_off_within_each_subgroup_is_named_with_the_way_to_share_one():
    y, by = [1, 1, 0, 0, 1, 0, 0, 0], list("AAAABBBB")
    chance = [0.9, 0.8, 0.7, 0.6, 0.4, 0.3, 0.2, 0.1]
    ev = ek.Evaluation.from_test_set(y, {"m": {"predict_proba": chance}})
    top = ek.get_scorer("recall_at_top", top=0.25)
    within = ek.summarize(ev, top, by=by)
    shared = ek.summarize(ev.decide(threshold=0.8), "recall", by=by)
    assert [row.estimate for row in (*within, *shared)] == [0.5, 1, 1, 0]
    for table in (within, ek.compare_subgroups(ev, top, by=by)):
        assert "within each subgroup" in table.footer
    assert "within each subgroup" not in shared.footer + ek.summarize(ev, top).footer


def test_a_ratio_in_a_small_shop_does_not_depend_on_the_scale_of_a_large_one():
    rng, is_small = np.random.default_rng(0), np.arange(300) < 70
    sales = rng.lognormal(0, 0.3, 300)
    said = sales * np.where(is_small, 1.7, 1) + rng.normal(0, 0.15, 300)
    bias = metrics.make_scorer(lambda y, said: (said - y).sum() / y.sum())
    scale = np.where(is_small, 1, 300)
    ev = ek.Evaluation.from_test_set(sales * scale, {"m": {"predict": said * scale}})
    alone = ek.Evaluation.from_test_set(sales[:70], {"m": {"predict": said[:70]}})
    row, (expected,) = ek.summarize(ev, bias, by=is_small)[1], ek.summarize(alone, bias)
    assert (row.low, row.high) == pytest.approx((expected.low, expected.high), abs=0.01)
    assert ek.compare_subgroups(ev, bias, by=is_small)[1].differs


def test_quartiles_are_those_of_the_tested_rows():
    day = np.arange(N)
    ev = fixed(Y, [(day[:200], day[200:])], m=Y)
    table = ek.summarize(ev, "accuracy", by=day)
    assert [(row.subgroup, row.n) for row in table] == [
        (each, 10) for each in ("209 or less", "210 to 219", "220 to 229", "230 or more")
    ]
    only_in_training = ek.summarize(ev, "accuracy", by=np.where(day < 200, day, np.nan))
    assert [row.n for row in only_in_training] == [0, 0, 0, 0, 40]

"""Sites, patients and days."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from scipy.special import expit
from sklearn import config_context, metrics, model_selection as ms
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import make_scorer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import sklearn_evalkit as ek
from sklearn_evalkit import Evaluation
from tests.helpers import binary, close

MAE, RMSE = "neg_mean_absolute_error", "neg_root_mean_squared_error"
RNG, LOGO = np.random.default_rng(0), ms.LeaveOneGroupOut()

SITE = np.repeat([101, 102, 103, 104], [150, 60, 25, 5])
PATIENT = np.arange(240) // 4
X = RNG.standard_normal((240, 2)) + RNG.standard_normal((60, 2))[PATIENT]
y = 1 * (X[:, 0] + RNG.standard_normal(240) > 0)
MODELS = {"logistic": LogisticRegression(), "near": KNeighborsClassifier()}
SITES = ek.evaluate(MODELS, X, y, groups=SITE, cv=LOGO)
PATIENTS = ek.evaluate(MODELS, X, y, groups=PATIENT, cv=LOGO)


def out_of_fold(groups):
    options = {"groups": groups, "cv": LOGO, "method": "predict_proba"}
    return ms.cross_val_predict(MODELS["logistic"], X, y, **options)[:, 1]


@pytest.mark.parametrize(("ev", "groups"), [(SITES, SITE), (PATIENTS, PATIENT)])
def test_unequal_or_small_test_sets_are_scored_together(ev, groups):
    risk = out_of_fold(groups)
    table = ek.summarize(ev, ["roc_auc", "f1", "accuracy"])
    expected = metrics.roc_auc_score(y, risk), metrics.f1_score(y, risk > 0.5)
    assert [row.estimate for row in table[:3]] == close([*expected, np.mean((risk > 0.5) == y)])
    assert "That is average='rows'" in table.footer
    assert f"independent: {len(set(groups))} groups, of 240 tested rows" in table.footer
    assert f"240 rows in {len(set(groups))} groups" in repr(ev)
    assert ek.RocDisplay.from_evaluation(ev).curves[0].score == close(expected[0])
    precision = ek.ThresholdDisplay.from_evaluation(ev, kind="pr").break_even_point[0]
    assert precision == close(ek.break_even_point_score(y, risk))


def test_a_ranking_within_groups_is_named_so():
    scores = ms.cross_val_score(MODELS["logistic"], X, y, groups=SITE, cv=LOGO, scoring="roc_auc")
    row = ek.summarize(SITES, "roc_auc", average="splits")[0]
    assert (row.metric, row.estimate) == ("roc_auc within groups", close(np.nanmean(scores)))
    assert "ROC AUC within groups" in str(ek.report(SITES, average="splits"))
    display = ek.ComparisonDisplay.from_evaluation(SITES, "roc_auc", average="splits")
    assert display.name == row.metric
    with pytest.raises(ValueError, match="only within groups"):
        ek.RocDisplay.from_evaluation(SITES, average="splits")


@pytest.mark.parametrize("n", [24, 120])
def test_the_default_design_averages_its_splits(n):
    data = binary(n)
    ev = ek.evaluate(LogisticRegression(), *data, random_state=0)
    for scoring in ("f1", "roc_auc"):
        scores = ms.cross_val_score(LogisticRegression(), *data, cv=ev.splits, scoring=scoring)
        table = ek.summarize(ev, scoring)
        assert table[0].estimate == close(scores.mean())
        assert "is average='splits'" in table.footer
        assert f"independent: {n} tested rows" in table.footer


@pytest.mark.parametrize("average", ["splits", "rows"])
def test_every_question_takes_the_average(average):
    a, b = (row.estimate for row in ek.summarize(SITES, "accuracy", average=average))
    per_site = SITES.scores("accuracy")["logistic"]
    assert a == close(
        np.average(per_site, weights=None if average == "splits" else [150, 60, 25, 5])
    )
    options = {"average": average}
    assert ek.compare(SITES, "accuracy", **options)[0].difference == close(a - b)
    assert ek.select_best(SITES, "accuracy", **options)[0].score == close(max(a, b))
    assert ek.summarize_classes(SITES, "accuracy", **options)[0].estimate == close(a)
    assert ek.ScoreDisplay.from_evaluation(SITES, "accuracy", **options).table[0].estimate == a
    assert ek.rank_models({"x": SITES, "z": SITES}, "accuracy", **options).scores[0, 0] == close(a)
    assert f"{max(a, b):.2f}"[:3] in str(ek.report(SITES, "accuracy", **options))
    for table in (
        ek.compare_costs(SITES, **options),
        ek.compare_subgroups(SITES, "accuracy", by=PATIENT % 2, **options),
        ek.learning_gain(MODELS, X, y, "accuracy", groups=SITE, cv=LOGO, **options),
    ):
        assert f"is average='{average}'" in table.footer
    with pytest.raises(ValueError, match="average must be"):
        ek.summarize(SITES, "accuracy", average="macro")
    with pytest.raises(ValueError, match="always scores all"):
        ek.calibration(SITES, average="splits")


@pytest.mark.parametrize("average", ["auto", "splits", "rows"])
def test_treating_everyone_lies_on_its_reference_line(average):
    everyone = DummyClassifier(strategy="constant", constant=1)
    ev = ek.evaluate(everyone, X, y, groups=SITE, cv=LOGO)
    model, reference = ek.DecisionCurveDisplay.from_evaluation(ev, average=average).curves
    assert model.y == close(reference.y)


def test_each_site_gets_an_interval_from_its_rows():
    risk, table = out_of_fold(SITE), ek.summarize(SITES, "roc_auc", by=SITE)
    for row in table[:3]:
        alone = ek.score_interval(
            y[row.subgroup == SITE], risk[row.subgroup == SITE], scoring="roc_auc"
        )
        assert row.estimate == close(alone.estimate)
        assert (row.low, row.high) == pytest.approx((alone.low, alone.high), abs=0.03)
    assert "Each subgroup is one group" in table.footer
    assert ek.calibration(SITES, by=SITE)[0].low is not None
    assert ek.compare_subgroups(SITES, "f1_macro", by=SITE)[0].pvalue is not None
    assert len(ek.summarize(PATIENTS.select("near"), "accuracy", by=PATIENT)) == 60
    assert len(ek.summarize(PATIENTS.select("near"), "accuracy", by=PATIENT / 3)) == 4


def test_a_footer_does_not_grow_with_the_subgroups():
    few, many = (ek.calibration(PATIENTS, by=PATIENT // size).footer for size in (12, 3))
    assert many.count("\n") <= few.count("\n") + 4


def panel(n_days=80, n_shops=6, seed=0):
    rng = np.random.default_rng(seed)
    day, shop = np.divmod(np.arange(n_days * n_shops), n_shops)
    price, shock = rng.standard_normal(len(day)), lfilter([0.6], [1, -0.8], rng.normal(size=n_days))
    sales = price + shock[day] + 0.3 * rng.standard_normal(len(day))
    dates = np.datetime64("2024-01-01") + day
    return pd.DataFrame({"day": dates, "shop": shop, "price": price, "sales": sales})


PANEL = panel()
FORECASTERS = {"line": LinearRegression(), "mean": DummyRegressor()}


def forecast(frame=PANEL, **options):
    return ek.evaluate(FORECASTERS, frame, "sales", time="day", groups="shop", **options)


def test_days_and_shops_in_any_order():
    ev, shuffled = forecast(), forecast(PANEL.sample(frac=1, random_state=0))
    assert (ev.design.kind, ev.design.n_splits, ev.design.leak) == ("forward", 10, None)
    assert "480 rows in 80 periods" in repr(ev)
    table = ek.compare(ev, MAE)
    assert vars(table[0]) == pytest.approx(vars(ek.compare(shuffled, MAE)[0]))
    assert (table[0].winner, table[0].method) == ("line", "diebold-mariano")
    assert "40 periods, of 240 tested rows" in table.footer
    assert "these same 6 groups" in table.footer
    assert all(row.low is not None for row in ek.summarize(ev, MAE, by="shop"))
    frame = ev.select("line").to_frame()
    expected = metrics.root_mean_squared_error(frame.y_true, frame.predict)
    assert ek.summarize(ev, RMSE)[0].estimate == close(-expected)


def test_rolling_origin_takes_the_times_as_groups_too():
    options = {"cv": ek.RollingOrigin(), "groups": PANEL.day}
    ev = ek.evaluate(FORECASTERS, PANEL[["price"]], PANEL.sales, **options)
    assert list(ek.compare(ev, MAE)) == list(ek.compare(forecast(), MAE))
    search = ms.GridSearchCV(LinearRegression(), {"fit_intercept": [True, False]}, cv=options["cv"])
    shuffled = PANEL.sample(frac=1, random_state=0)
    data = shuffled[["price"]], shuffled.sales
    table = ek.compare_candidates(
        search.fit(*data, groups=shuffled.day), *data, groups=shuffled.day
    )
    assert "forward in time" in table.footer
    assert table[0].pvalue is not None


@pytest.mark.parametrize("cv", [5, ms.TimeSeriesSplit(), ms.GroupKFold(3)])
@pytest.mark.filterwarnings("ignore:The groups parameter")
def test_training_on_the_future_is_a_leak(cv):
    ev = forecast(PANEL[::-1], cv=cv)
    table = ek.compare(ev, MAE)
    assert (ev.design.leak, table[0].pvalue) == ("time", None)
    assert "test row's future" in table.to_latex().partition(r"\end{tabular}")[0]


def test_the_error_by_steps_ahead_where_windows_overlap():
    day = np.arange(60).repeat(2)
    splits = [
        (np.flatnonzero(day < t), np.flatnonzero((day >= t) & (day < t + 3))) for t in range(20, 58)
    ]
    noise = np.random.default_rng(0).uniform(0.9, 1.1, len(day))
    said = [(day[test] - day[train].max()) * noise[test] for train, test in splits]
    ev = Evaluation.from_predictions(0.0 * day, splits, {"m": {"predict": said}}, time=day)
    table = ek.summarize(ev, MAE, by="horizon")
    assert [(row.subgroup, row.n) for row in table] == [(1, 76), (2, 76), (3, 76)]
    for row in table:
        own = noise[(day >= 19 + row.subgroup) & (day < 57 + row.subgroup)]
        assert row.low < row.estimate == close(-row.subgroup * own.mean())
    assert [row.differs for row in ek.compare_subgroups(ev, MAE, by="horizon")][::2] == [True] * 2
    with pytest.raises(ValueError, match="test after they train"):
        ek.summarize(SITES, "accuracy", by="horizon")


def test_smaller_training_sets_are_of_the_latest_whole_periods():
    seen = []

    class Watcher(DummyRegressor):
        def fit(self, X, y):
            seen.append(X[:, 0].tolist())
            return super().fit(X, y)

    day = np.random.default_rng(0).permutation(np.arange(8).repeat(3))
    options = {"time": day, "cv": ek.RollingOrigin(2), "train_sizes": [0.4, 1.0]}
    ek.learning_gain(Watcher(), day[:, None], 0.5 + day, MAE, **options)
    assert sorted(seen[0]) == [2, 2, 2, 3, 3, 3]


ERRORS = lfilter([0.45], [1, -0.9], np.random.default_rng(0).normal(size=(2, 500)))


def in_order(errors=ERRORS, y=None, **options):
    y = np.zeros(errors.shape[1]) if y is None else y
    given = {name: {"predict": y + each} for name, each in zip("ab", errors, strict=True)}
    return Evaluation.from_test_set(y, given, **options)


def test_one_test_set_in_time_is_as_wide_as_newey_and_west_s():
    rng = np.random.default_rng(1)
    errors = lfilter([0.6], [1, -0.8], rng.normal(size=(2, 20_000)))
    gaps = np.abs(errors[1]) - np.abs(errors[0])
    centred = gaps - gaps.mean()
    lags = [centred[lag:] @ centred[: len(gaps) - lag] * (1 - lag / 100) for lag in range(100)]
    expected = 2 * 1.96 * np.sqrt(2 * sum(lags) - lags[0]) / len(gaps)
    own = metrics.make_scorer(lambda y, p: np.abs(y - p).mean(), greater_is_better=False)
    for scoring in (MAE, own):
        (row,) = ek.compare(in_order(errors, time=np.arange(20_000)), scoring)
        assert row.high - row.low == pytest.approx(expected, rel=0.2)


def test_neighbours_that_err_alike_are_named_and_change_no_number():
    order = np.random.default_rng(0).permutation(500)
    table, shuffled = (ek.compare(in_order(each), MAE) for each in (ERRORS, ERRORS[:, order]))
    assert vars(table[0]) == pytest.approx(vars(shuffled[0]))
    assert "For time order, pass time" in table.footer
    assert "If the file is only sorted" in str(ek.report(in_order()))
    for quiet in (shuffled, ek.compare(in_order(time=np.arange(500)), MAE)):
        assert "err alike" not in quiet.footer


def test_repeated_patients_are_named():
    twins = np.arange(80).repeat(4)
    ev = ek.evaluate(LogisticRegression(), X[twins], y[twins], random_state=0)
    assert "such as a patient, pass groups" in ek.summarize(ev, "roc_auc").footer


@pytest.mark.parametrize("sign", [1, -1])
def test_a_file_that_is_sorted_by_a_score_is_not(sign):
    order = np.argsort(sign * X[:, 0])
    ev = Evaluation.from_test_set(y[order], {"m": {"predict_proba": expit(X[order, 0])}})
    assert "err alike" not in ek.summarize(ev, "roc_auc").footer


def test_nor_one_that_is_sorted_by_the_target():
    rng = np.random.default_rng(0)
    values = np.sort(rng.standard_normal(500))
    ev = in_order(rng.normal(-values / 2, 0.3, (2, 500)), values)
    assert "err alike" not in ek.summarize(ev, MAE).footer


def test_a_search_that_ignores_the_groups_is_named():
    grid = {"n_neighbors": [1, 9]}
    with pytest.warns(UserWarning, match="m: it has a leak in its tuning.*GroupKFold"):
        ev = ek.evaluate(
            {"m": ms.GridSearchCV(KNeighborsClassifier(), grid, cv=2)}, X, y, groups=SITE, cv=LOGO
        )
    table = ek.summarize(ev, "accuracy")
    assert ("leak in its tuning" in table.footer, table[0].low is None) == (True, False)
    assert "leak in its tuning" in str(ek.report(ev, "accuracy"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("what", ["groups", "time"])
@pytest.mark.parametrize("is_routed", [False, True])
def test_the_fix_for_a_leak_in_tuning_works(what, is_routed):
    seen, kind = [], ms.GroupKFold if what == "groups" else ek.RollingOrigin

    class Inner(kind):
        def split(self, X, y=None, groups=None):
            seen.append(len(set(groups)))
            return super().split(X, y, groups)

    search = ms.GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 9]}, cv=Inner(2))
    models = {"search": search, "last": make_pipeline(StandardScaler(), search), **MODELS}
    with config_context(enable_metadata_routing=is_routed):
        ev = ek.evaluate(models, X, y, cv=kind(2), **{"groups": np.arange(240) % 4, what: PATIENT})
    assert "tuning" not in ek.summarize(ev, "accuracy").footer
    assert min(seen) == 30


def test_the_fits_leaning_names_no_winner_in_a_pooled_ranking():
    splits, noise = list(LOGO.split(X, y, PATIENT)), np.random.default_rng(1).standard_normal(240)
    given = {
        name: {"predict_proba": [y[train].mean() + size * noise[test] for train, test in splits]}
        for name, size in (("prior", 0), ("a little noise", 0.01), ("noise", 0.1))
    }
    ev = Evaluation.from_predictions(y, splits, given, groups=PATIENT)
    assert metrics.roc_auc_score(y, np.concatenate(given["prior"]["predict_proba"])) < 0.2
    prior, leaning, _ = table = ek.summarize(ev, "roc_auc")
    assert (prior.estimate, "prior has no roc_auc" in table.footer) == (None, True)
    assert leaning.estimate < 0.4 < 0.5 < leaning.high
    assert [row.winner for row in ek.compare(ev, "roc_auc")] == [None] * 3
    assert "balanced accuracy" in str(ek.report(ev)).partition("\n")[0]


def test_ordered_visits_are_times_and_two_periods_are_too_few():
    names = ["baseline", "week 4", "week 12", "end"]
    visit = pd.Categorical.from_codes(np.arange(240) % 4, names, ordered=True)
    ev = ek.evaluate(MODELS, X, y, time=visit, cv=ek.RollingOrigin(2))
    assert [set(visit[test]) for _, test in ev.splits] == [{"week 12"}, {"end"}]
    table = ek.summarize(Evaluation.from_frame(ev.to_frame(), splits=ev.splits), "accuracy")
    assert (table[0].low, "too few periods" in table.footer) == (None, True)


def test_one_series_without_a_score_leaves_the_others_theirs():
    day, shop = np.divmod(np.arange(400), 4)
    errors = np.random.default_rng(0).normal(size=400) * (shop > 0)
    ev = ek.Evaluation.from_test_set(np.ones(400), {"m": {"predict": 1 + errors}}, time=day)

    def mase(y_true, y_pred, scale):
        with np.errstate(all="ignore"):
            return np.mean(np.abs(y_true - y_pred) / scale)

    none, first, *_ = ek.summarize(
        ev, make_scorer(mase, greater_is_better=False, scale=1.0 * shop), by=shop
    )
    assert none.estimate is None
    assert first.low < first.estimate == close(-np.abs(errors[shop == 1]).mean())

"""With the real LightGBM and XGBoost."""

import inspect
import pickle

import lightgbm
import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn import config_context
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_estimator
from sklearn.utils.validation import has_fit_parameter
from xgboost import XGBClassifier, XGBRegressor

import sklearn_evalkit as ek
from sklearn_evalkit import EarlyStopping

RNG, N = np.random.default_rng(0), 240
ROW = np.arange(N)
GROUPS, TIME = RNG.permutation(N) // 8, RNG.permutation(N) // 6
X = np.column_stack([ROW, RNG.normal(size=N)])
Y = 1 * (X[:, 1] + RNG.normal(size=N) > 0.5)
LIGHT = {"n_estimators": 300, "verbose": -1, "n_jobs": 1, "min_child_samples": 5}
MODELS = [LGBMClassifier(**LIGHT), XGBClassifier(n_estimators=300, n_jobs=1)]
if has_fit_parameter(HistGradientBoostingClassifier(), "X_val"):
    MODELS.append(HistGradientBoostingClassifier(max_iter=300))
each_model = pytest.mark.parametrize("model", MODELS, ids=lambda each: type(each).__name__)


def watch(model, monkeypatch):
    """Collects the rows that each fit of the library grew its trees on, and stopped on."""
    seen, fit = [], type(model).fit

    def watched(self, X, y, *args, **params):
        held = params.get("eval_X", params.get("X_val"))
        held = params["eval_set"][0][0] if held is None else held
        seen.append((X[:, 0].astype(int), held[:, 0].astype(int)))
        return fit(self, X, y, *args, **params)

    watched.__signature__ = inspect.signature(fit)
    monkeypatch.setattr(type(model), "fit", watched)
    return seen


@each_model
@pytest.mark.parametrize("routes", [False, True])
@pytest.mark.parametrize("what", ["rows", "groups", "time"])
def test_nothing_that_is_tested_is_used_to_stop(model, what, routes, monkeypatch):
    seen, unit = watch(model, monkeypatch), {"rows": ROW, "groups": GROUPS, "time": TIME}[what]
    cv = {"rows": KFold(2), "groups": GroupKFold(2), "time": ek.RollingOrigin(2)}[what]
    stopped = make_pipeline(FunctionTransformer(), EarlyStopping(model, patience=2, random_state=0))
    with config_context(enable_metadata_routing=routes):
        ev = ek.evaluate(stopped, X, Y, cv=cv, **({} if what == "rows" else {what: unit}))
    assert "inner_leak" not in [each.kind for each in ek.summarize(ev, "roc_auc").notes]
    for (grown, held), (train, test) in zip(seen, ev.splits, strict=True):
        assert sorted([*grown, *held]) == sorted(train)
        assert not {*unit[held]} & {*unit[grown], *unit[test]}
        assert 0.15 <= len(held) / len(train) < 0.22
        if what == "time":
            assert unit[grown].max() < unit[held].min() <= unit[held].max() < unit[test].min()
        if what == "rows":
            assert Y[held].sum() == pytest.approx(Y[train].mean() * len(held), abs=1)


@pytest.mark.parametrize("search", [ek.RaceSearchCV, GridSearchCV])
def test_groups_pass_through_a_search(search, monkeypatch):
    seen = watch(MODELS[0], monkeypatch)
    tuned = search(EarlyStopping(MODELS[0], random_state=0), {"patience": [1, 2]}, cv=GroupKFold(2))
    ek.evaluate(tuned, X, Y, groups=GROUPS, cv=GroupKFold(2))
    with config_context(enable_metadata_routing=search is GridSearchCV):
        tuned.fit(X, Y, groups=GROUPS)
    assert len(seen) == 3 * 5
    assert not any({*GROUPS[grown]} & {*GROUPS[held]} for grown, held in seen)


@each_model
def test_it_predicts_as_the_library_does_after_so_many_rounds(model, monkeypatch):
    weight, seen = 1 + ROW % 3, watch(model, monkeypatch)
    stopped = pickle.loads(
        pickle.dumps(EarlyStopping(model, patience=3).fit(X, Y, sample_weight=weight))
    )
    monkeypatch.undo()
    rounds, grown = "n_estimators" if hasattr(model, "n_estimators") else "max_iter", seen[0][0]
    by_hand = type(model)(**model.get_params() | {rounds: stopped.best_iteration_})
    by_hand.fit(X[grown], Y[grown], sample_weight=weight[grown])
    assert stopped.best_iteration_ < 100
    assert stopped.predict_proba(X) == pytest.approx(by_hand.predict_proba(X), abs=1e-6)


@pytest.mark.parametrize(
    "model", [LGBMRegressor(**LIGHT), XGBRegressor(enable_categorical=True, n_jobs=1)]
)
def test_native_categories_and_importance(model):
    frame = pd.DataFrame({"shop": pd.Categorical(np.take(list("abc"), ROW % 3)), "x": X[:, 1]})
    y = (ROW % 3 == 1) + 0.1 * RNG.normal(size=N)
    table = ek.feature_importance(
        EarlyStopping(model, random_state=0), frame, y, "r2", cv=3, random_state=0
    )
    assert [row.feature for row in table if row.matters] == ["shop"]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "model",
    [*MODELS, LGBMRegressor(**LIGHT), XGBRegressor(n_estimators=50, n_jobs=1)],
    ids=lambda each: type(each).__name__,
)
def test_it_passes_the_checks_that_its_estimator_does(model):
    def failed(estimator):
        results = check_estimator(estimator, on_fail=None)
        return {each["check_name"] for each in results if each["status"] == "failed"}

    # Repeated rows are held back one by one, and a weighted row whole.
    by_design = {f"check_sample_weight_equivalence_on_{each}_data" for each in ("dense", "sparse")}
    assert failed(EarlyStopping(model, patience=5, random_state=0)) - by_design <= failed(model)


@pytest.mark.parametrize(
    ("model", "options", "words"),
    [
        (LogisticRegression(), {}, "cannot stop this LogisticRegression"),
        (LGBMClassifier(boosting_type="dart"), {}, "not dart"),
        (make_pipeline(MODELS[0]), {}, "wrap only the last step"),
        (MODELS[0], {"groups": ROW * 0}, "of these 1 groups"),
        (MODELS[0], {"time": Y}, "more than one class there"),
        (MODELS[0], {"init_score": ROW}, "takes no init_score"),
    ],
)
def test_what_cannot_be_stopped(model, options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        EarlyStopping(model).fit(X, Y, **options)


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"eval_set": [(X[:30], Y[:30])]}, "holds 30 of the tested rows"),
        ({"eval_set": [(pd.DataFrame(X[:30].astype("f4")), Y[:30])]}, "holds 30 of the tested"),
        ({"m__eval_set": [(X + 1, Y)]}, "skips the earlier steps"),
        ({"base_margin": ROW}, "would reach fit and not predict"),
    ],
)
def test_params_that_would_spoil_the_scores(params, words):
    with pytest.raises(ValueError, match=words):
        ek.evaluate(MODELS[1], X, Y, cv=2, params=params)


@pytest.mark.parametrize("labels", [["no", "yes"], [1, 2]])
def test_other_labels_stop_at_the_same_round(labels):
    model = EarlyStopping(MODELS[0], random_state=0)
    assert model.fit(X, np.take(labels, Y)).best_iteration_ == model.fit(X, Y).best_iteration_ > 1


@pytest.mark.parametrize("weighing", [{"is_unbalance": True}, {"scale_pos_weight": 20}])
def test_it_stops_by_the_loss_that_it_fits(weighing):
    features = np.random.default_rng(0).normal(size=(3000, 7))
    y, model = features.sum(axis=1) > 4.5, LGBMClassifier(num_leaves=6, **LIGHT, **weighing)
    stopped = EarlyStopping(model, random_state=0).fit(features[:, :5], y)
    assert stopped.predict(features[y, :5]).mean() > 0.7


def test_a_validation_set_of_new_rows_may_match_by_chance():
    coded, model = RNG.integers(8, size=(N + 100, 3)), XGBClassifier(n_estimators=2, n_jobs=1)
    params = {"eval_set": [(coded[N:], Y[:100])], "verbose": False}
    assert len(ek.evaluate(model, coded[:N], Y, cv=2, params=params).splits) == 2
    with pytest.raises(ValueError, match="holds 240 of the tested"):
        ek.evaluate(model, coded[:N] % 2, Y, cv=2, params={"eval_set": ((coded[:N] % 2, Y),)})


def test_a_model_s_own_stopping_ignores_the_groups():
    model = HistGradientBoostingClassifier(early_stopping=True, max_iter=3)
    with pytest.warns(UserWarning, match="ignore the groups.*EarlyStopping"):
        ek.evaluate(model, X, Y, groups=GROUPS, cv=GroupKFold(2))


def test_a_native_booster_is_told_the_call():
    booster = lightgbm.train({"verbose": -1}, lightgbm.Dataset(X, Y), 1)
    with pytest.raises(TypeError, match=r"Evaluation.from_test_set\(y, {'m': {'predict_proba'"):
        ek.evaluate({"m": booster}, X, Y, cv="prefit")


def test_bad_settings_show_at_a_model_s_first_fit(monkeypatch):
    seen = watch(MODELS[0], monkeypatch)
    with pytest.raises(ValueError, match="'bad' failed on split 0"):
        ek.evaluate({"good": EarlyStopping(MODELS[0]), "bad": LogisticRegression(C=-1)}, X, Y)
    assert len(seen) == 1

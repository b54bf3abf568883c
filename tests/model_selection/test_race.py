"""RaceSearchCV, against GridSearchCV on the same splits and on races whose scores are scripted."""

import pickle
import warnings
from operator import itemgetter

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_classification
from sklearn.exceptions import FitFailedWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import f1_score, get_scorer
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    RepeatedStratifiedKFold,
    TunedThresholdClassifierCV,
    cross_validate,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

import sklearn_evalkit as ek
from sklearn_evalkit.model_selection import split_scores, splitter_of
from tests.helpers import binary

X, y = binary()
TREE, DEPTHS = DecisionTreeClassifier(random_state=0), {"max_depth": [1, 2, 4, None]}
FOLDS = RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=0)


class Scripted(BaseEstimator):
    """X is a table of scores, with a row a split. A fit fails where its score would be NaN."""

    def __init__(self, column=0):
        self.column = column

    def fit(self, X, y=None):
        if np.isnan(X[0, self.column]):
            raise ArithmeticError("no fit")
        return self

    def score(self, X, y=None):
        return X[0, self.column]


class InOrder:
    random_state = 0

    def get_n_splits(self, X, y=None, groups=None):
        return len(X)

    def split(self, X, y=None, groups=None):
        return ((np.array([row]), np.array([row])) for row in range(len(X)))


def scripted(scores, **options):
    scores, options = np.transpose(scores), {"cv": InOrder(), "refit": False} | options
    return ek.RaceSearchCV(Scripted(), {"column": range(scores.shape[1])}, **options).fit(scores)


def noisy(means, n_splits=25, noise=0.01, seed=0):
    return np.random.default_rng(seed).normal(means, noise, (n_splits, len(means))).T


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("model", "grid"),
    [(Ridge(), {"alpha": [0.1, 1]}), (LogisticRegression(), {"fit_intercept": [False, True]})],
    ids=["regressor", "classifier"],
)
@pytest.mark.slow
def test_passes_the_estimator_checks_that_a_grid_passes(model, grid):
    def failed(kind):
        results = check_estimator(kind(model, grid, cv=2), on_fail=None)
        assert len(results) > 40
        return {each["check_name"] for each in results if each["status"] == "failed"}

    assert failed(ek.RaceSearchCV) <= failed(GridSearchCV)


def test_what_it_ran_is_what_the_grid_ran():
    options = {"scoring": ["roc_auc", "specificity"], "refit": "roc_auc", "cv": FOLDS}
    race, grid = (
        kind(TREE, DEPTHS, return_train_score=True, **options).fit(X, y)
        for kind in (ek.RaceSearchCV, GridSearchCV)
    )
    assert race.cv_results_.keys() - grid.cv_results_.keys() == {"n_splits"}
    assert grid.cv_results_.keys() <= race.cv_results_.keys()
    assert (race.best_params_, race.best_score_) == (grid.best_params_, grid.best_score_)
    assert race.score(X, y) == grid.score(X, y)
    n_run = race.cv_results_["n_splits"]
    assert race.n_fits_ == n_run.sum() < 40
    for metric in options["scoring"]:
        expected = split_scores(grid.cv_results_, metric)
        expected[np.arange(10) >= n_run[:, None]] = np.nan
        np.testing.assert_array_equal(split_scores(race.cv_results_, metric), expected)
        np.testing.assert_allclose(race.cv_results_[f"std_test_{metric}"], np.nanstd(expected, 1))


def test_the_default_splits_are_scikit_learn_s_five_by_five():
    cv = RepeatedStratifiedKFold(n_splits=5, n_repeats=5, random_state=3)
    race = ek.RaceSearchCV(TREE, {"max_depth": [2]}, random_state=3).fit(X, y)
    assert race.best_score_ == GridSearchCV(TREE, {"max_depth": [2]}, cv=cv).fit(X, y).best_score_
    assert race.cv is None


def test_a_candidate_leaves_where_a_one_sided_t_limit_says():
    # With one rival, the variance is its own; two more degrees of freedom come with the median.
    gaps = np.array([-1.0, -2, -3])
    reach = stats.t.ppf(0.95, 4) * stats.sem(gaps) * np.sqrt(7 / 10)
    for shift, n_run in ((-0.01, 3), (0.01, 4)):
        rival = np.append(gaps - gaps.mean() - reach + shift, [-3] * 7)
        assert scripted([np.zeros(10), rival]).cv_results_["n_splits"][1] == n_run


def test_a_few_lucky_scores_rank_below_a_finisher():
    easy_first = np.r_[[0.9] * 3, [0.5] * 22]
    search = scripted([easy_first - 0.1, easy_first])
    assert search.cv_results_["mean_test_score"].tolist() == pytest.approx([0.8, 0.548])
    assert search.cv_results_["rank_test_score"].tolist() == [2, 1]
    assert search.best_index_ == 1


def test_ties_go_to_the_first():
    assert scripted(np.ones((3, 6))).best_index_ == 0
    scores = noisy([0.5, 0.9, 0.6])
    assert scripted(scores[[0, 1, 1, 2]]).best_index_ == 1


def test_a_tie_on_the_first_splits_puts_nobody_out():
    assert scripted([[1, 1, 1, 0.8, 0.8], [1, 1, 1, 0.9, 0.9]]).best_index_ == 1


def test_without_any_score_nothing_is_picked():
    with pytest.raises(ValueError, match="any split"), pytest.warns(UserWarning, match="Scoring"):
        scripted(noisy([1, 2], 4), scoring=lambda *arguments: 1 / 0)


def test_those_that_a_failed_leader_put_out_return():
    scores = noisy([0.9, 0.5, 0.7])
    scores[0, 20] = np.nan
    with pytest.warns(FitFailedWarning, match="no fit"):
        search = scripted(scores)
    assert (search.best_index_, search.best_score_) == (2, pytest.approx(scores[2].mean()))
    assert search.cv_results_["rank_test_score"].tolist() == [3, 2, 1]


def test_a_split_that_nobody_passes_is_left_out():
    scores = noisy([0.5, 0.9])
    scores[:, 0] = np.nan
    with pytest.warns(FitFailedWarning), pytest.warns(UserWarning, match=r"splits \[0\]"):
        assert scripted(scores).best_score_ == pytest.approx(scores[1, 1:].mean())


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.FitFailedWarning")
def test_failures_follow_error_score():
    scores = noisy([0.9, 0.5])
    scores[0, 20] = np.nan
    assert scripted(scores, error_score=0).best_score_ == pytest.approx(np.nansum(scores[0]) / 25)
    with pytest.raises(ArithmeticError):
        scripted(scores, error_score="raise")
    with pytest.raises(ValueError, match="fits failed"):
        scripted(scores * np.nan)


def test_one_season_does_not_decide():
    scores = noisy([0.8, 0.8], 24) + np.outer([0, 1], np.r_[[-0.1] * 6, [0.1] * 18])
    assert scripted(scores).best_index_ == 0
    assert scripted(scores, cv=list(InOrder().split(scores.T))).best_index_ == 1


def test_the_result_does_not_depend_on_n_jobs():
    one, two = (ek.RaceSearchCV(TREE, DEPTHS, cv=FOLDS, n_jobs=n).fit(X, y) for n in (1, 2))
    scores = [
        split_scores(each.cv_results_, "score") for each in (one, pickle.loads(pickle.dumps(two)))
    ]
    np.testing.assert_array_equal(*scores)


@pytest.mark.parametrize("n_groups", [3, 5, 12, 60])
def test_default_splits_keep_groups_whole_and_share_out_a_rare_class(n_groups):
    groups = np.arange(len(y)) % n_groups
    rare = np.isin(groups, range(5)) & (np.arange(len(y)) < n_groups)
    names = np.char.add("site ", groups.astype(str))
    splits = list(splitter_of(ek.RaceSearchCV(TREE, DEPTHS)).split(X, rare, names))
    assert len(splits) == {3: 3, 5: 5}.get(n_groups, 25)
    for train, test in splits:
        assert not set(groups[train]) & set(groups[test])
        assert rare[test].sum() == 1


@pytest.mark.parametrize("routing", [False, True])
def test_groups_reach_the_race_inside_evaluate(routing):
    rng, groups = np.random.default_rng(0), np.arange(200) // 5
    centres = rng.normal(size=(40, 3))
    labels = (centres[:, 0] + 2 * rng.normal(size=40) > 0)[groups]
    race = ek.RaceSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 40]}, random_state=0)
    assert clone(race).fit(centres[groups], labels).best_score_ > 0.95  # it has met each row's twin
    with config_context(enable_metadata_routing=routing), warnings.catch_warnings(action="error"):
        ev = ek.evaluate(
            make_pipeline(StandardScaler(), race),
            centres[groups],
            labels,
            groups=groups,
            cv=[(np.arange(150), np.arange(150, 200))],
        )
        piped = make_pipeline(StandardScaler(), race)
        key = "groups" if routing else "racesearchcv__groups"
        piped.fit(centres[groups][:150], labels[:150], **{key: groups[:150]})
    assert piped[-1].best_score_ < 0.8
    said = ev.predictions("Pipeline")["predict"][0]
    np.testing.assert_array_equal(said, piped.predict(centres[groups][150:]))


@pytest.mark.parametrize("routing", [False, True])
def test_weights_go_where_a_grid_sends_them(routing):
    weight = 1 + 5 * y
    with config_context(enable_metadata_routing=routing):
        model, scoring = SVC(), get_scorer("accuracy")
        if routing:
            model.set_fit_request(sample_weight=True)
            scoring.set_score_request(sample_weight=True)
        race, grid = (
            kind(model, {"C": [1e-4, 1]}, scoring=scoring, cv=FOLDS).fit(X, y, sample_weight=weight)
            for kind in (ek.RaceSearchCV, GridSearchCV)
        )
    assert race.best_score_ == grid.best_score_


def test_any_target_kernel_and_splitter():
    flowers, kinds = load_iris(return_X_y=True)
    cases = [
        (KMeans(n_init=1, random_state=0), {"n_clusters": [1, 3]}, flowers, None, None),
        (SVC(kernel="precomputed"), {"C": [1e-6, 1]}, flowers @ flowers.T, kinds, FOLDS),
        (TREE, {"max_depth": [1, 4]}, flowers, np.eye(3)[kinds], None),
        (TREE, {"max_depth": [1, 4]}, flowers, kinds, ek.Bootstrap(5, random_state=0)),
    ]
    for model, grid, *data, cv in cases:
        assert ek.RaceSearchCV(model, grid, cv=cv, random_state=0).fit(*data).best_index_ == 1


def test_samples_distributions():
    grid = {"C": stats.loguniform(1e-3, 1)}
    race = ek.RaceSearchCV(SVC(), grid, cv=4, n_candidates=5, random_state=0)
    assert len(set(race.fit(X, y).cv_results_["param_C"])) == 5
    with pytest.raises(ValueError, match="n_candidates"):
        race.set_params(n_candidates=None).fit(X, y)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"burn_in": 1}, "burn_in"),
        ({"alpha": 0.95}, "alpha"),
        ({"scoring": ["f1", "recall"], "refit": False}, "Name one of"),
    ],
)
def test_refuses(options, words):
    with pytest.raises(ValueError, match=words):
        ek.RaceSearchCV(TREE, DEPTHS, **options).fit(X, y)


def test_compare_candidates_pairs_on_the_splits_that_both_ran():
    search = ek.RaceSearchCV(TREE, DEPTHS, scoring="neg_log_loss", random_state=0).fit(X, y)
    table, scores = ek.compare_candidates(search, X, y), split_scores(search.cv_results_, "score")
    gaps = np.nanmean(scores - scores[search.best_index_], axis=1)
    expected = {
        f"max_depth={depth}": gap for depth, gap in zip(DEPTHS["max_depth"], gaps, strict=True)
    }
    assert [row.difference for row in table] == pytest.approx([expected[r.model_a] for r in table])
    assert f"refitted 'max_depth={search.best_params_['max_depth']}'" in table.footer
    assert "left the race" in table.footer


def test_the_display_ends_each_line_where_its_candidate_left():
    scores = noisy([0.9, 0.89, 0.88, 0.87, 0.86, -5])
    search = scripted(scores)
    display = ek.RaceDisplay.from_search(search)
    for line, own, n_run in zip(display.line_, scores, search.cv_results_["n_splits"], strict=True):
        assert line.get_xydata()[-1] == pytest.approx([n_run, own[:n_run].mean()])
    assert display.ax_.get_ylim()[0] > 0.8
    assert "Beyond the axis" in [text.get_text() for text in display.ax_.get_legend().get_texts()]


@pytest.mark.parametrize("kind", [GridSearchCV, ek.RaceSearchCV])
def test_simplest_near_best(kind):
    shared = noisy([0.8], noise=0.05)[0]
    scores = shared - stats.sem(shared) * np.array([[1.1], [0.8], [0], [0.5], [1.2]])
    for simpler, expected in (("lower", 1), ("higher", 3)):
        rule = ek.simplest_near_best("column", simpler=simpler)
        search = kind(Scripted(), {"column": range(5)}, cv=InOrder(), refit=rule)
        assert pickle.loads(pickle.dumps(search)).fit(scores.T).best_index_ == expected


def test_no_limit_is_the_least_simple_and_mistakes_are_named():
    def pick(grid, *arguments, **options):
        rule = ek.simplest_near_best(*arguments, **options)
        return GridSearchCV(TREE, grid, cv=3, refit=rule).fit(X, y).best_params_

    assert pick({"max_depth": [None, 99]}, "max_depth") == {"max_depth": 99}
    with pytest.raises(ValueError, match=r"one of \['max_depth'"):
        pick(DEPTHS, "depth")
    with pytest.raises(ValueError, match=r"one of \['score'"):
        pick(DEPTHS, "max_depth", metric="f1")
    with pytest.raises(ValueError, match="no number"):
        pick({"max_features": ["sqrt", 1]}, "max_features")


@pytest.mark.parametrize("routing", [False, True])
def test_a_cost_that_is_a_function_of_x(routing):
    frame = pd.DataFrame({"a": X[:, 0], "amount": 1 + np.arange(len(y)) % 7})
    costs = {(1, 0): itemgetter("amount"), (0, 1): 2}
    model, scorer = (
        ek.MinimumCostClassifier(LogisticRegression(), costs),
        ek.make_cost_scorer(costs),
    )
    expected = []
    for train, test in KFold(3).split(X):
        said = clone(model).fit(frame.iloc[train], y[train]).predict(frame.iloc[test])
        paid = frame["amount"].iloc[test] * (said < y[test]) + 2 * (said > y[test])
        expected.append(-paid.mean())
    with config_context(enable_metadata_routing=routing):
        scoring = {"cost": pickle.loads(pickle.dumps(scorer)), "f1": "f1"}
        found = cross_validate(model, frame, y, cv=KFold(3), scoring=scoring, params={})
    assert found["test_cost"] == pytest.approx(expected)
    with pytest.raises(TypeError, match=r"cost\(X\)"):
        ek.summarize(ek.evaluate(model, frame, y, cv=3), scorer)
    with pytest.raises(ValueError, match="MinimumCostClassifier"):
        TunedThresholdClassifierCV(LogisticRegression(), scoring=scorer).fit(frame, y)


@pytest.mark.parametrize("question", [ek.summarize, ek.select_best])
def test_a_search_or_its_results_are_shown_the_way_in(question):
    search = GridSearchCV(TREE, DEPTHS, cv=2).fit(X, y)
    for given in (search, search.cv_results_):
        with pytest.raises(TypeError, match="compare_candidates"):
            question(given, "accuracy")
    with pytest.raises(TypeError, match="from_cv_results"):
        question(cross_validate(TREE, X, y))


def test_a_refit_function_picks_among_the_finishers():
    X, y = make_classification(150, 6, random_state=0)
    search = ek.RaceSearchCV(
        GaussianNB(), {"var_smoothing": [1e9, 1e-9]}, scoring="neg_log_loss", refit=lambda _: 0
    )
    assert search.fit(X, y).best_params_ == {"var_smoothing": 1e-9}


def test_a_race_of_several_metrics_scores_by_the_one_that_decided():
    X, y = make_classification(100, random_state=0)
    refit = ek.simplest_near_best("max_depth", metric="f1")
    search = ek.RaceSearchCV(
        DecisionTreeClassifier(random_state=0),
        {"max_depth": [1, 3]},
        scoring=["accuracy", "f1"],
        refit=refit,
        cv=4,
    )
    assert search.fit(X, y).score(X, y) == f1_score(y, search.predict(X))


def test_callbacks_see_each_fit():
    callback = pytest.importorskip("sklearn.callback")
    seen = []

    class Listener(callback.FitCallback):
        def setup(self, estimator, context): ...
        def teardown(self, estimator, context): ...
        def on_fit_task_end(self, estimator, context): ...
        def on_fit_task_begin(self, estimator, context):
            seen.append(context.task_name)

    search = ek.RaceSearchCV(GaussianNB(), {"var_smoothing": [0.01, 1]}, cv=4)
    search.set_callbacks(Listener()).fit(*make_classification(random_state=0))
    assert seen.count("candidate-split-evaluation") == search.n_fits_


def test_no_limit_is_not_the_simplest():
    depths = [{"m__max_depth": each} for each in (-1, 0, None, 2, 6)]
    assert ek.simplest_near_best("m__max_depth").complexity(depths).argmin() == 3
    with pytest.raises(ValueError, match="as a count and a float as a share"):
        ek.simplest_near_best("max_features").complexity([{"max_features": v} for v in (3, 1.0)])

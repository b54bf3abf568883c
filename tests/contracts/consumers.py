"""Everything in scikit-learn that takes a scoring string, as functions that return numbers."""

from sklearn import metrics, model_selection as ms
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.feature_selection import RFECV, SequentialFeatureSelector
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV

import sklearn_evalkit as ek

MODEL, GRID = LogisticRegression(), {"fit_intercept": [False, True]}


def _function(call, **fixed):
    def consumer(X, y, scoring, cv, groups=None, n_jobs=None):
        params = {} if groups is None else {"params": {"groups": groups}}
        return call(MODEL, X, y, scoring=scoring, cv=cv, n_jobs=n_jobs, **params, **fixed)

    return consumer


def _estimator(make, result):
    def consumer(X, y, scoring, cv, groups=None, n_jobs=None):
        params = {} if groups is None else {"groups": groups}
        return result(make(scoring=scoring, cv=cv, n_jobs=n_jobs).fit(X, y, **params))

    return consumer


def _search(kind, **fixed):
    return _estimator(
        lambda **k: kind(MODEL, GRID, **fixed, **k), lambda fitted: fitted.best_score_
    )


def _several(wrap):
    def call(*args, scoring, **rest):
        return ms.cross_validate(*args, scoring=wrap(scoring), **rest)[f"test_{scoring}"]

    return _function(call)


CONSUMERS = {
    "cross_validate": _function(lambda *a, **k: ms.cross_validate(*a, **k)["test_score"]),
    "cross_validate_list": _several(lambda name: [name, "roc_auc"]),
    "cross_validate_dict": _several(lambda name: {name: name, "other": "f1"}),
    "cross_val_score": _function(ms.cross_val_score),
    "learning_curve": _function(
        lambda *a, **k: ms.learning_curve(*a, **k)[2], train_sizes=[0.6, 1.0]
    ),
    "validation_curve": _function(
        ms.validation_curve, param_name="fit_intercept", param_range=GRID["fit_intercept"]
    ),
    "permutation_test_score": _function(
        lambda *a, **k: ms.permutation_test_score(*a, **k)[1], n_permutations=2
    ),
    "grid": _search(ms.GridSearchCV),
    "randomised": _search(ms.RandomizedSearchCV, n_iter=2, random_state=0),
    "race": _search(ek.RaceSearchCV),
    "halving_grid": _search(ms.HalvingGridSearchCV, random_state=0),
    "halving_random": _search(
        ms.HalvingRandomSearchCV, n_candidates=2, min_resources=100, random_state=0
    ),
    "refit_name": _estimator(
        lambda scoring, **k: ms.GridSearchCV(
            MODEL, GRID, scoring=[scoring, "f1"], refit=scoring, **k
        ),
        lambda fitted: fitted.best_score_,
    ),
    "RFECV": _estimator(lambda **k: RFECV(MODEL, **k), lambda f: f.cv_results_["mean_test_score"]),
    "SequentialFeatureSelector": _estimator(
        lambda **k: SequentialFeatureSelector(MODEL, n_features_to_select=1, **k),
        lambda fitted: fitted.support_ * 1.0,
    ),
    "LogisticRegressionCV": _estimator(
        lambda **k: LogisticRegressionCV(**k), lambda fitted: fitted.scores_[1]
    ),
    "TunedThresholdClassifierCV": _estimator(
        lambda **k: ms.TunedThresholdClassifierCV(MODEL, thresholds=5, **k),
        lambda fitted: fitted.best_score_,
    ),
    "permutation_importance": lambda X, y, scoring, cv, n_jobs=None: (
        permutation_importance(
            LogisticRegression().fit(X, y),
            X,
            y,
            scoring=scoring,
            n_repeats=1,
            random_state=0,
            n_jobs=n_jobs,
        ).importances
    ),
    "get_scorer": lambda X, y, scoring, cv, n_jobs=None: metrics.get_scorer(scoring)(
        LogisticRegression().fit(X, y), X, y
    ),
}

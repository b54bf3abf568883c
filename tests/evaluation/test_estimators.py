"""What cross_validate takes, evaluate takes, and gives the same scores."""

import inspect
import warnings
from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest
from sklearn import ensemble, model_selection as ms
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.datasets import load_iris
from sklearn.feature_selection import RFE, SelectKBest, f_classif
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import make_scorer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC
from sklearn.utils import all_estimators, get_tags

import sklearn_evalkit as ek
from tests.helpers import binary, close, named

X, y = binary(60)
X = np.abs(X)  # some estimators take only positive values
AMOUNTS = np.rint(5 * X[:, 0] + 3 * X[:, 1]) + 1


def with_defaults(kind, inner):
    """A meta-estimator gets a plain model for the argument that has no default."""
    parameters = inspect.signature(kind).parameters.values()
    given = {"estimator": inner, "estimators": [("inner", inner)]}
    needed = [each.name for each in parameters if each.default is each.empty]
    if kind.__name__ in ("SelfTrainingClassifier", "ClassifierChain", "RegressorChain"):
        return kind(inner)
    model = kind(**{name: given[name] for name in needed})
    return model.set_params(**dict.fromkeys(model.get_params(False).keys() & {"random_state"}, 0))


def sweep():
    for type_, inner in (("classifier", LogisticRegression()), ("regressor", Ridge())):
        for _, kind in all_estimators(type_):
            model = with_defaults(kind, inner)
            if get_tags(model).target_tags.single_output:  # the package takes one target
                yield model
        key = "C" if type_ == "classifier" else "alpha"
        yield ms.GridSearchCV(inner, {key: [0.1, 1]})
        yield ms.RandomizedSearchCV(inner, {key: [0.1, 1]}, n_iter=2, random_state=0)
        yield make_pipeline(StandardScaler(), inner)
        yield RFE(inner)


with warnings.catch_warnings(action="ignore", category=FutureWarning):  # some are deprecated
    DEFAULTS = list(sweep())


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model", DEFAULTS, ids=lambda model: type(model).__name__)
@pytest.mark.slow
def test_scikit_learn_s_estimators_with_default_settings(model):
    rows = X[:, 0] if type(model).__name__ == "IsotonicRegression" else X
    target, scoring = (y, "accuracy") if is_classifier(model) else (AMOUNTS, "r2")
    ours = partial(ek.evaluate, {"m": model}, rows, target, cv=2)
    try:
        theirs = ms.cross_val_score(model, rows, target, cv=2, scoring=scoring, error_score="raise")
    except Exception as error:
        with pytest.raises(ValueError, match=type(error).__name__):
            ours()
    else:
        assert ours().scores(scoring)["m"] == close(theirs)


class Wrapper(BaseEstimator):
    inner = GaussianNB

    def fit(self, X, y):
        self.model_ = self.inner().fit(X, y)
        return self

    def predict(self, X):
        return self.model_.predict(X)


class MixinLast(Wrapper, ClassifierMixin):
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return super().fit(X, y)


class NoMixin(Wrapper):
    inner = LinearRegression


class RegressorMixinLast(NoMixin, RegressorMixin):
    pass


def over_last_step(candidates, scoring):
    steps = [("scale", StandardScaler()), ("last", "passthrough")]
    return ms.GridSearchCV(Pipeline(steps), {"last": candidates}, scoring=scoring, cv=2)


UNTAGGED = {
    "mixin last": (MixinLast(), y, "accuracy"),
    "mixin last, in a pipeline": (make_pipeline(StandardScaler(), MixinLast()), y + 3, "accuracy"),
    "no mixin, of 0 and 1": (Wrapper(), y, "accuracy"),
    "no mixin, of text": (Wrapper(), named(y), "accuracy"),
    "no mixin, of amounts": (NoMixin(), AMOUNTS, "r2"),
    "a regressor's mixin last, of 0 and 1": (RegressorMixinLast(), y, "r2"),
    "last step, classes": (over_last_step([GaussianNB(), SVC()], "accuracy"), y, "accuracy"),
    "last step, amounts": (over_last_step([Ridge(), Ridge(9)], "r2"), AMOUNTS, "r2"),
    "last step, fractions": (over_last_step([Ridge(), Ridge(9)], "r2"), X[:, 0], "r2"),
}


@pytest.mark.parametrize(("model", "target", "scoring"), UNTAGGED.values(), ids=UNTAGGED)
def test_a_model_that_does_not_say_its_kind(model, target, scoring):
    ev = ek.evaluate({"m": model}, X, target, cv=3)
    assert (ev.classes is not None) == (scoring == "accuracy")
    theirs = ms.cross_val_score(model, X, target, cv=3, scoring=scoring, error_score="raise")
    assert ev.scores(scoring)["m"] == close(theirs)


def test_the_other_ways_in_know_a_mixin_that_comes_last():
    results = ms.cross_validate(MixinLast(), X, y, return_estimator=True, return_indices=True)
    imported = ek.Evaluation.from_cv_results(results, X, y)
    assert imported.scores("accuracy")["MixinLast"] == close(results["test_score"])
    table = ek.learning_gain(MixinLast(), X, y, "accuracy", train_sizes=[0.5, 1.0], cv=5)
    assert table[-1].estimate == close(results["test_score"].mean())


def test_what_cannot_be_told_or_cannot_predict_is_refused():
    with pytest.raises(TypeError, match=r"(?s)trial fit failed.*ClassifierMixin"):
        ek.evaluate(NoMixin(), X * np.nan, AMOUNTS)
    with pytest.raises(TypeError, match="fit and predict"):
        ek.evaluate(StandardScaler(), X, y)
    with pytest.raises(TypeError, match="all classifiers"):
        ek.evaluate({"a": MixinLast(), "b": Ridge()}, X, y)


def test_the_size_of_a_stack_s_record_is_known_before_it_is_fitted():
    stack = ensemble.StackingClassifier([("nb", GaussianNB())])
    with pytest.raises(ValueError, match="max_bytes"):
        ek.evaluate(stack, X, y, cv=3, max_bytes=10 * len(y))


OVO, IRIS = SVC(decision_function_shape="ovo"), load_iris(return_X_y=True)


@pytest.mark.parametrize(
    "model",
    [
        OVO,
        make_pipeline(StandardScaler(), OVO),
        ms.GridSearchCV(make_pipeline(SVC()), {"svc__decision_function_shape": ["ovo"]}),
        ensemble.BaggingClassifier(OVO, random_state=0),
        FrozenEstimator(make_pipeline(SVC(decision_function_shape="ovo")).fit(*IRIS)),
    ],
)
def test_pairs_of_classes_are_not_read_as_classes(model):
    ev = ek.evaluate({"m": model}, *IRIS, cv=3, trust_frozen=True)
    assert ev.scores("accuracy")["m"].min() > 0.9
    with pytest.raises(ValueError, match=r"pairs of classes.*'ovr'"):
        ev.one_vs_rest(2).scores(
            make_scorer(lambda y, s: y @ s, response_method="decision_function")
        )


def test_an_ovo_whose_columns_are_classes_is_read():
    ev = ek.evaluate({"m": OneVsRestClassifier(OVO)}, *IRIS, cv=3)
    assert ev.one_vs_rest(2).scores("roc_auc")["m"].min() > 0.9
    theirs = ms.cross_val_score(OVO, X, y, cv=3, scoring="roc_auc")
    assert ek.evaluate({"m": OVO}, X, y, cv=3).scores("roc_auc")["m"] == close(theirs)


NAN = make_scorer(lambda y_true, y_pred: np.nan)
BLIND = ms.GridSearchCV(GaussianNB(), {"var_smoothing": [1, 0.1]}, scoring=NAN, cv=2)


@pytest.mark.filterwarnings("ignore:One or more of the test scores", "ignore:3 fits failed")
@pytest.mark.parametrize(
    "model",
    [
        BLIND,
        make_pipeline(StandardScaler(), BLIND),
        ensemble.VotingClassifier([("blind", BLIND)]),
        ms.GridSearchCV(GaussianNB(), {}, scoring={"a": NAN, "b": "accuracy"}, refit="a"),
    ],
)
def test_a_search_with_no_score_is_a_failed_fit(model):
    with pytest.raises(ValueError, match="scored NaN"):
        ek.evaluate(model, X, y, cv=3)
    ev = ek.evaluate({"m": model, "b": GaussianNB()}, X, y, cv=3, error_score=np.nan)
    assert "m: the fit failed on 3 of 3" in ek.summarize(ev, "accuracy").footer
    results = ms.cross_validate(
        model, X, y, scoring="f1", return_estimator=True, return_indices=True
    )
    with pytest.raises(ValueError, match="scored NaN"):
        ek.Evaluation.from_cv_results(results, X, y)


@pytest.mark.filterwarnings("ignore")
def test_a_search_with_some_score_is_tuned():
    search = ms.GridSearchCV(LogisticRegression(), {"C": [-1, 2]}, cv=2)
    assert ek.evaluate({"m": search}, X, y, cv=2).best_params["m"] == [{"C": 2}] * 2


def test_what_a_search_chose_holds_no_address():
    model = make_pipeline(FunctionTransformer(), SelectKBest(k=2), GaussianNB())
    grid = {"selectkbest__score_func": [f_classif], "functiontransformer__func": [lambda X: X]}
    chosen = ek.evaluate({"m": ms.GridSearchCV(model, grid, cv=2)}, X, y, cv=2).best_params["m"][0]
    assert "0x" not in str(chosen)
    assert "f_classif" in chosen["selectkbest__score_func"]


@pytest.mark.parametrize("frozen", [False, True])
def test_a_metric_that_cannot_be_hashed(frozen):
    @dataclass(frozen=frozen)
    class Hits:
        worth: np.ndarray
        __name__ = "hits"

        def __call__(self, y_true, y_pred):
            return np.mean(self.worth[y_true] * (y_true == y_pred))

    scorer, ev = make_scorer(Hits(np.array([1, 3]))), ek.evaluate({"m": GaussianNB()}, X, y, cv=3)
    theirs = ms.cross_val_score(GaussianNB(), X, y, cv=3, scoring=scorer)
    assert ev.scores(scorer)["m"] == close(theirs)
    assert ek.summarize(ev, scorer)[0].estimate == close(theirs.mean())

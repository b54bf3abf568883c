"""What every splitter owes to scikit-learn."""

import pickle
import types

import numpy as np
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import BaseCrossValidator, GridSearchCV, cross_validate

import sklearn_evalkit as ek
from sklearn_evalkit import model_selection
from tests.contracts.consumers import CONSUMERS
from tests.helpers import binary

X, y = binary()
GROUPS = np.arange(len(y)) // 4


SPLITTERS = [name for name in model_selection.__all__ if hasattr(getattr(ek, name), "split")]


@pytest.fixture(params=SPLITTERS)
def cv(request):
    seed = {} if request.param == "RollingOrigin" else {"random_state": 0}
    return getattr(ek, request.param)(3, **seed)


@pytest.fixture(params=sorted(set(SPLITTERS) - {"RollingOrigin"}))
def random_cv(request):
    return getattr(ek, request.param)(3, random_state=0)


def groups_for(cv):
    return GROUPS if isinstance(cv, ek.GroupBootstrap | ek.RollingOrigin) else None


def splits_of(cv):
    return [(train.tolist(), test.tolist()) for train, test in cv.split(X, y, groups_for(cv))]


def test_splits_lazily_and_counts_them(cv):
    assert isinstance(cv, BaseCrossValidator)
    assert isinstance(cv.split(X, y, groups_for(cv)), types.GeneratorType)
    assert len(splits_of(cv)) == cv.get_n_splits() == cv.get_n_splits(X, y, GROUPS)


def test_sides_share_no_row(cv):
    for train, test in splits_of(cv):
        assert test
        assert not set(train) & set(test)


def test_training_rows_are_shuffled(random_cv):
    assert all(train != sorted(train) for train, _ in splits_of(random_cv))


def test_seeds(random_cv):
    cv = random_cv
    assert splits_of(cv) == splits_of(cv) != splits_of(type(cv)(3, random_state=1))
    for state in (None, np.random.RandomState(0), np.random.default_rng(0)):
        moving = type(cv)(3, random_state=state)
        assert splits_of(moving) != splits_of(moving)


def test_clone_pickle_and_repr(cv):
    in_search = clone(GridSearchCV(LogisticRegression(), {}, cv=cv)).cv
    for copy in (clone(cv), in_search, pickle.loads(pickle.dumps(cv)), eval(repr(cv), vars(ek))):
        assert copy is not cv
        assert splits_of(copy) == splits_of(cv)


@pytest.mark.parametrize("count", [0, 2.5, True])
def test_bad_count(cv, count):
    with pytest.raises(ValueError, match="must be an integer"):
        type(cv)(count).split(X, y, groups_for(cv))


def test_groups_are_used_or_said_to_be_ignored(cv):
    if groups_for(cv) is None:
        with pytest.warns(UserWarning, match="groups parameter is ignored"):
            cv.split(X, y, GROUPS)
    else:
        with pytest.raises(ValueError, match="groups"):
            cv.split(X, y)


def test_metadata_routing(cv):
    wanted = groups_for(cv) is not None
    with config_context(enable_metadata_routing=True):
        assert bool(cv.get_metadata_routing().consumes("split", ["groups"])) == wanted
        params = {"groups": GROUPS} if wanted else {}
        found = cross_validate(
            LogisticRegression(), X, y, cv=cv, params=params, return_indices=True
        )
    assert [rows.tolist() for rows in found["indices"]["train"]] == [s[0] for s in splits_of(cv)]


@pytest.mark.parametrize(
    "consumer", sorted(set(CONSUMERS) - {"get_scorer", "permutation_importance"})
)
def test_works_in(cv, consumer):
    # Routing is the one way to give groups to all of these.
    with config_context(enable_metadata_routing=groups_for(cv) is not None):
        found = CONSUMERS[consumer](X, y, "accuracy", cv, groups=groups_for(cv))
    assert np.isfinite(found).all()

import numpy as np
import pytest
from sklearn import model_selection as ms

import sklearn_evalkit as ek
from tests.helpers import fixed

Y = np.arange(60) % 2
GROUPS = np.sqrt(np.arange(60)).astype(int)
SHUFFLE = np.random.default_rng(0).permutation(60)
FOLDS = list(ms.KFold(3).split(Y))
FORWARD = list(ms.TimeSeriesSplit(4).split(Y))


def design_of(cv, groups=None):
    splits = cv if isinstance(cv, list) else cv.split(Y, Y, groups)
    return fixed(Y, splits, options={"groups": groups}, m=Y).design


@pytest.mark.parametrize(
    ("cv", "kind", "n_repeats"),
    [
        (ms.ShuffleSplit(1, random_state=0), "single_split", 1),
        ([(Y == 0, Y == 1)], "single_split", 1),
        (ek.RepeatedStratifiedHoldOut(7, random_state=0), "hold_out", 7),
        (ms.ShuffleSplit(5, train_size=20, test_size=10, random_state=0), "hold_out", 5),
        (ms.ShuffleSplit(2, train_size=5, test_size=2, random_state=0), "hold_out", 2),
        (ms.KFold(7), "k_fold", 1),
        (ms.KFold(2), "k_fold", 1),
        (ms.RepeatedStratifiedKFold(n_splits=2, n_repeats=5, random_state=0), "k_fold", 5),
        ([(np.tile(train, 2), test) for train, test in FOLDS], "k_fold", 1),
        (list(ms.KFold(3).split(Y[:30])), "k_fold", 1),
        (ms.LeaveOneOut(), "leave_one_out", 1),
        (ek.Bootstrap(5, random_state=0), "bootstrap", 5),
        (FORWARD, "forward", 1),
        (FORWARD[::-1], "forward", 1),
        ([(SHUFFLE[train], SHUFFLE[test]) for train, test in FORWARD], "forward", 1),
        (ms.TimeSeriesSplit(3, max_train_size=10, gap=2), "forward", 1),
        (ek.DisjointHoldOut(4, n_sets=3, random_state=0), "disjoint", 4),
        (ek.DisjointHoldOut(1, random_state=0), "disjoint", 1),
        (FOLDS * 2, "other", 1),
        (FOLDS[:1] * 3, "other", 1),
        ([(range(i, i + 20), range(i + 20, i + 30)) for i in range(5)], "rolling", 1),
        ([(range(20), range(i, i + 10)) for i in range(20, 60, 10)], "one_training_set", 1),
        ([(range(10, 60), range(10)), (range(30), range(30, 60)), FOLDS[1]], "other", 1),
        ([(range(60), test) for _, test in FOLDS], "other", 1),
    ],
)
def test_kind(cv, kind, n_repeats):
    design = design_of(cv)
    assert (design.kind, design.n_repeats) == (kind, n_repeats)


@pytest.mark.parametrize(
    ("cv", "kind", "leak"),
    [
        (ms.LeaveOneGroupOut(), "k_fold", None),
        (ms.GroupShuffleSplit(6, test_size=0.3, random_state=0), "hold_out", None),
        (ek.GroupBootstrap(6, random_state=0), "bootstrap", None),
        (FOLDS, "k_fold", "groups"),
        (list(ms.LeaveOneOut().split(Y)), "leave_one_out", "groups"),
    ],
)
def test_groups(cv, kind, leak):
    design = design_of(cv, GROUPS)
    assert (design.kind, design.leak) == (kind, leak)


def test_splits_come_back_as_they_went_in():
    pairs = list(ms.LeaveOneOut().split(Y))
    splits = fixed(Y, pairs, m=Y).splits
    assert [(a.tolist(), b.tolist()) for a, b in splits[-3:]] == [
        (a.tolist(), b.tolist()) for a, b in pairs[-3:]
    ]
    assert design_of(ms.KFold(5)).test_train_ratio == 1 / 4

import numpy as np
import pytest

from sklearn_evalkit import Bootstrap, GroupBootstrap


def test_out_of_bag_is_the_rest():
    shares = []
    for train, test in Bootstrap(random_state=0).split(range(200)):
        assert len(train) == 200
        assert set(test) == set(range(200)) - set(train)
        shares.append(len(test) / 200)
    assert np.mean(shares) == pytest.approx((1 - 1 / 200) ** 200, abs=0.005)


def test_two_rows_always_leave_one_out():
    assert [len(test) for _, test in Bootstrap(50, random_state=0).split([0, 1])] == [1] * 50


def test_stratified_keeps_the_class_counts():
    y = np.repeat([0, 1, 2], [3, 7, 20])
    for train, _ in Bootstrap(20, stratify=True, random_state=0).split(y, y):
        assert np.bincount(y[train]).tolist() == [3, 7, 20]


def test_groups_are_drawn_whole():
    groups = np.repeat(np.arange(4), [1, 2, 3, 4])
    for train, test in GroupBootstrap(30, random_state=0).split(groups, groups=groups):
        drawn = np.bincount(train, minlength=10)
        times = [set(drawn[groups == group]) for group in range(4)]
        assert all(len(each) == 1 for each in times)
        assert sum(each.pop() for each in times) == 4
        assert set(test) == set(np.flatnonzero(drawn == 0))


def test_refuses_what_could_never_be_out_of_bag():
    with pytest.raises(ValueError, match="fewer than 2 rows"):
        Bootstrap().split([0])
    with pytest.raises(ValueError, match="one group"):
        GroupBootstrap().split([0, 1], groups=["a", "a"])
    with pytest.raises(ValueError, match="only one row"):
        Bootstrap(stratify=True).split([0, 1], [0, 1])

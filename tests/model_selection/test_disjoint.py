import pytest

from sklearn_evalkit import DisjointHoldOut


def test_sets_are_equal_and_share_no_row():
    splits = list(DisjointHoldOut(4, n_sets=3, random_state=0).split(range(50)))
    assert len(splits) == 12
    for repeat in (splits[first : first + 3] for first in range(0, 12, 3)):
        assert len({tuple(test) for _, test in repeat}) == 1
        assert [len(train) for train, _ in repeat] == [13] * 3
        assert len({row for split in repeat for side in split for row in side}) == 49


def test_too_few_rows():
    with pytest.raises(ValueError, match="cannot fill"):
        next(DisjointHoldOut(n_sets=5).split(range(5)))

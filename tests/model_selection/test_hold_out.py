import numpy as np
import pytest
from hypothesis import assume, given, strategies as st

from sklearn_evalkit import RepeatedStratifiedHoldOut
from sklearn_evalkit.model_selection import in_any_order


def splits(y, *args, **kwargs):
    return list(RepeatedStratifiedHoldOut(*args, random_state=0, **kwargs).split(y, y))


@pytest.mark.parametrize(
    ("test_size", "rows"), [(0.07, 7), (np.float32(0.07), 7), (0.071, 8), (1 / 3, 34), (12, 12)]
)
def test_size(test_size, rows):
    assert len(splits(np.arange(100) % 2, 1, test_size=test_size)[0][1]) == rows


@given(st.lists(st.integers(2, 30), min_size=2, max_size=5), st.integers(2, 60), st.booleans())
def test_every_class_is_on_both_sides_and_near_its_share(sizes, n_test, even):
    sizes = np.array(sizes)
    assume(len(sizes) <= n_test <= sizes.sum() - len(sizes))
    y, share = np.repeat(np.arange(len(sizes)), sizes), sizes * n_test / sizes.sum()
    fewest, most = np.clip([np.floor(share), np.ceil(share)], 1, sizes - 1)
    tested = np.zeros(len(y))
    for train, test in splits(y, 5, test_size=n_test, even_coverage=even):
        assert sorted([*train, *test]) == list(range(len(y)))
        assert len(test) == n_test
        counts = np.bincount(y[test], minlength=len(sizes))
        assert ((counts > 0) & (counts < sizes)).all()
        if fewest.sum() <= n_test <= most.sum():
            assert (np.abs(counts - share) < 1 + 1e-9).all()
        tested[test] += 1
        assert not even or all(np.ptp(tested[y == c]) <= 1 for c in range(len(sizes)))


def test_a_rare_class_is_on_both_sides():
    y = np.repeat([1, 0], [2, 38])
    assert {(y[a].sum(), y[b].sum()) for a, b in splits(y, test_size=0.2)} == {(1, 1)}


def test_bins_stratify_a_numeric_target():
    y = np.random.default_rng(0).permutation(100) ** 2 / 7
    for _, test in splits(y, 5, test_size=20, n_bins=4):
        assert np.histogram(y[test], np.quantile(y, [0, 0.25, 0.5, 0.75, 1]))[0].tolist() == [5] * 4


def test_a_large_training_set_is_a_uniform_shuffle():
    y = np.arange(180_000) // 90_000
    ((train, test),) = splits(y, 1)
    assert np.array_equal(np.sort(np.concatenate([train, test])), np.arange(len(y)))
    assert abs(np.corrcoef(train, np.arange(len(train)))[0, 1]) < 0.02


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        (["a", "a", "lone"], {}, "'lone' has only one row"),
        ([0, 1, 2] * 4, {"test_size": 2}, "too few to hold all 3 classes"),
        ([0, 1, 2] * 4, {"test_size": 10}, "too few to hold all 3 classes"),
        ([0, 1] * 4, {"test_size": 8}, "empty"),
        ([0, 1] * 4, {"test_size": 1.0}, "test_size"),
        ([0.5, 1.5] * 4, {}, "n_bins"),
        ([0.5, 1.5] * 4, {"n_bins": 5}, "at most 4"),
    ],
)
def test_refuses(y, options, message):
    with pytest.raises(ValueError, match=message):
        splits(y, **options)


def test_needs_y():
    with pytest.raises(ValueError, match="y is needed"):
        next(RepeatedStratifiedHoldOut().split(range(9)))


@pytest.mark.parametrize("n_rows", [300, 200_000])
def test_leaving_out_the_shuffle_keeps_the_sets(n_rows):
    y, cv = np.arange(n_rows) % 2, RepeatedStratifiedHoldOut(3, random_state=0)
    for unordered, (train, test) in zip(in_any_order(cv).split(y, y), cv.split(y, y), strict=True):
        assert np.array_equal(np.sort(unordered[0]), np.sort(train))
        assert np.array_equal(unordered[1], test)
        assert (np.diff(train) < 0).any()


@pytest.mark.parametrize("bits", [np.random.MT19937, np.random.Philox, np.random.SFC64])
def test_many_training_rows_are_shuffled_by_any_generator(bits):
    y = np.arange(200_000) % 2
    cv = RepeatedStratifiedHoldOut(1, random_state=np.random.Generator(bits(0)))
    train, _ = next(cv.split(y, y))
    assert (np.diff(train) > 0).mean() == pytest.approx(0.5, abs=0.01)
    # In a random order, neighbours are a third of the range apart on average.
    assert np.abs(np.diff(train)).mean() == pytest.approx(len(y) / 3, rel=0.02)

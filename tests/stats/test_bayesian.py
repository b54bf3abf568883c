import numpy as np
import pytest

from sklearn_evalkit import bayesian_signed_rank_test


def test_agrees_with_the_definition_over_all_pairs():
    rng = np.random.default_rng(0)
    hundredths = np.array([3, -2, 1, 1, 4, 0, 2, -1, 5, 1, 2, 0])
    sums = np.add.outer(*[np.append(0, hundredths)] * 2)
    weights = rng.dirichlet([0.5] + [1] * 12, 50_000)
    a, b = (
        np.einsum("si,ij,sj->s", weights, np.heaviside(s - 2, 0.5), weights) for s in (sums, -sums)
    )
    expected = np.bincount(np.argmax([a, 1 - a - b, b], axis=0), minlength=3) / 50_000
    scores = 0.7 + hundredths / 100, np.full(12, 0.7)
    found = bayesian_signed_rank_test(*scores, rope=0.01, random_state=1)
    assert list(vars(found).values()) == pytest.approx(expected, abs=0.01)
    losses = bayesian_signed_rank_test(*scores, rope=0.01, greater_is_better=False, random_state=1)
    assert (losses.b_better, losses.a_better) == (found.a_better, found.b_better)

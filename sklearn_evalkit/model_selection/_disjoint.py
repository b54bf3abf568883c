"""Independent training sets, for bias and variance."""

from typing import Any

import numpy as np

from .._validation import Seed, check_count
from ._base import RandomSplitter, SplitIterator, count_test_rows


class DisjointHoldOut(RandomSplitter):
    """In each repeat, one test set and several equal training sets that share no row.

    Models trained on overlapping rows agree more than independent ones would, so their variance
    gets reported as bias. Use this splitter for :func:`bias_variance`. It does not stratify,
    because the variation of the class shares is part of a learner's variance.

    Parameters
    ----------
    n_repeats : int, default=25
        The number of test sets. There are ``n_repeats * n_sets`` splits.
    n_sets : int, default=2
        Training sets in a repeat. Two are enough for squared and Brier loss; use five or more
        for log and 0-1 loss.
    test_size : float or int, default=0.2
        A fraction gives ``ceil(test_size * n_samples)`` test rows; an int, that many.
    random_state : int, RandomState or None, default=None
        An int gives the same splits on every call.

    See Also
    --------
    bias_variance : The question that these splits are for.

    Examples
    --------
    >>> from sklearn_evalkit import DisjointHoldOut
    >>> (first, test), (second, _) = DisjointHoldOut(1, random_state=0).split(range(10))
    >>> len(first), len(second), len(test), set(first) & set(second)
    (4, 4, 2, set())
    """

    def __init__(
        self,
        n_repeats: int = 25,
        *,
        n_sets: int = 2,
        test_size: float = 0.2,
        random_state: Seed = None,
    ) -> None:
        self.n_repeats = n_repeats
        self.n_sets = n_sets
        self.test_size = test_size
        self.random_state = random_state

    def _count(self) -> int:
        return check_count(self.n_repeats, "n_repeats") * check_count(self.n_sets, "n_sets", 2)

    def _draw(self, n_rows: int, y: Any, groups: Any, rng: np.random.Generator) -> SplitIterator:
        n_test = count_test_rows(self.test_size, n_rows)
        n_train = (n_rows - n_test) // self.n_sets
        if not n_train:
            raise ValueError(
                f"{n_rows - n_test} training rows cannot fill n_sets={self.n_sets} sets. Lower "
                "n_sets or test_size."
            )
        for _ in range(self.n_repeats):
            rows = rng.permutation(n_rows)
            for train in rows[n_test : n_test + n_train * self.n_sets].reshape(self.n_sets, -1):
                yield train, np.sort(rows[:n_test])

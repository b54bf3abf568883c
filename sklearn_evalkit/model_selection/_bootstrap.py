"""Bootstrap splitters: train on draws with repeats, test on what was not drawn."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from .._validation import Array, Seed, check_count, encode_groups
from ._base import RandomSplitter, SplitIterator, rows_of_each_class, rows_outside, shuffled


class Bootstrap(RandomSplitter):
    """Train on ``n_samples`` rows drawn with replacement; test on the out-of-bag rows.

    A draw that leaves nothing out of bag is drawn again.

    Parameters
    ----------
    n_splits : int, default=200
        The number of resamples.
    stratify : bool, default=False
        Draw within each class, so that every training set has the class counts of ``y``.
    random_state : int, RandomState or None, default=None
        An int gives the same splits on every call.

    See Also
    --------
    point632 : The score of the model fitted on all rows, from these splits.
    GroupBootstrap : The same, of whole groups.

    References
    ----------
    Efron and Tibshirani (1997). Improvements on cross-validation: the .632+ bootstrap method. JASA
    92.

    Examples
    --------
    >>> from sklearn_evalkit import Bootstrap
    >>> train, test = next(Bootstrap(random_state=0).split(range(10)))
    >>> len(train), set(train) | set(test) == set(range(10))
    (10, True)
    """

    def __init__(
        self, n_splits: int = 200, *, stratify: bool = False, random_state: Seed = None
    ) -> None:
        self.n_splits = n_splits
        self.stratify = stratify
        self.random_state = random_state

    def _count(self) -> int:
        return check_count(self.n_splits, "n_splits")

    def _draw(self, n_rows: int, y: Any, groups: Any, rng: np.random.Generator) -> SplitIterator:
        if n_rows < 2:
            raise ValueError("X has fewer than 2 rows, so none can be out of bag. Pass more rows.")
        if not self.stratify:
            return _with_out_of_bag(
                lambda: rng.integers(n_rows, size=n_rows), n_rows, self.n_splits
            )
        strata = rows_of_each_class(y, "For a numeric target, pass stratify=False.")

        def draw() -> Array:
            drawn = np.concatenate([rng.choice(rows, len(rows)) for rows in strata])
            return shuffled(drawn, n_rows, rng)

        return _with_out_of_bag(draw, n_rows, self.n_splits)


class GroupBootstrap(RandomSplitter):
    """Train on whole groups drawn with replacement; test on the groups not drawn.

    Parameters
    ----------
    n_splits : int, default=200
        The number of resamples. Each draws as many groups as there are.
    random_state : int, RandomState or None, default=None
        An int gives the same splits on every call.

    See Also
    --------
    Bootstrap : The same, of single rows.

    Examples
    --------
    >>> from sklearn_evalkit import GroupBootstrap
    >>> groups = list("aabbccdd")
    >>> train, test = next(GroupBootstrap(random_state=0).split(groups, groups=groups))
    >>> {groups[row] for row in train} & {groups[row] for row in test}
    set()
    """

    __metadata_request__split: ClassVar[dict[str, bool]] = {"groups": True}
    _uses_groups = True

    def __init__(self, n_splits: int = 200, *, random_state: Seed = None) -> None:
        self.n_splits = n_splits
        self.random_state = random_state

    def _count(self) -> int:
        return check_count(self.n_splits, "n_splits")

    def _draw(self, n_rows: int, y: Any, groups: Any, rng: np.random.Generator) -> SplitIterator:
        if groups is None:
            raise ValueError("The 'groups' parameter should not be None. Pass each row's group.")
        codes = encode_groups(groups, n_rows)
        n_groups = int(codes.max()) + 1
        if n_groups < 2:
            raise ValueError("groups holds one group, so none can be out of bag. Pass two or more.")

        def draw() -> Array:
            times_drawn = np.bincount(rng.integers(n_groups, size=n_groups), minlength=n_groups)
            return shuffled(np.repeat(np.arange(n_rows), times_drawn[codes]), n_rows, rng)

        return _with_out_of_bag(draw, n_rows, self.n_splits)


def _with_out_of_bag(draw: Callable[[], Array], n_rows: int, n_splits: int) -> SplitIterator:
    while n_splits:
        train = draw()
        test = rows_outside(train, n_rows)
        if len(test):
            n_splits -= 1
            yield train, test

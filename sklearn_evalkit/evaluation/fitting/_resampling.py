"""From the ``cv`` of ``evaluate`` to its splits."""

import copy
from collections.abc import Iterable, Iterator
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.model_selection import GroupShuffleSplit, ShuffleSplit, check_cv

from ..._validation import Seed, as_vector
from ...model_selection import RepeatedStratifiedHoldOut, RollingOrigin
from .._record import Target
from .._size import Budget
from .._splits import Splits
from ._tasks import Data


def choose_splitter(cv: Any, models: dict[str, Any], target: Target, random_state: Seed) -> Any:
    if isinstance(random_state, np.random.Generator):
        random_state = np.random.RandomState(random_state.bit_generator)
    is_unseeded = getattr(cv, "random_state", 0) is None and getattr(cv, "shuffle", True)
    if is_unseeded and random_state is not None:
        cv = copy.copy(cv)
        cv.random_state = random_state
    if cv is not None:
        # check_cv would run a generator to its end, however long.
        is_iterable = isinstance(cv, Iterable) and not isinstance(cv, str)
        is_tagged = any(map(is_classifier, models.values()))  # cross_validate goes by that alone
        return cv if is_iterable else check_cv(cv, target.y, classifier=is_tagged)
    if target.time is not None:
        return RollingOrigin()
    if target.groups is not None:
        return GroupShuffleSplit(30, test_size=1 / 3, random_state=random_state)
    splitter = ShuffleSplit if target.classes is None else RepeatedStratifiedHoldOut
    return splitter(30, test_size=1 / 3, random_state=random_state)


def groups_for(splitter: Any, cv: Any, target: Target, groups: Any) -> Any:
    """What the splitter is given. The groups' names must not change the default splits."""
    if isinstance(splitter, RollingOrigin):
        return target.times
    return target.groups if cv is None else groups


def with_time(cv: Any, about_rows: dict[str, Any]) -> dict[str, Any]:
    """scikit-learn has no other way to give RollingOrigin the times than as groups."""
    if isinstance(cv, RollingOrigin) and about_rows["time"] is None:
        return about_rows | {"time": about_rows["groups"], "groups": None}
    return about_rows


def _with_test_rows(pairs: Iterable[Any]) -> Iterator[Any]:
    for split, (train, test) in enumerate(pairs):
        if not len(test):
            raise ValueError(f"Split {split} of cv has no test rows; remove it.")
        yield train, test


def _pairs(splitter: Any, data: Data, groups: ArrayLike | None) -> tuple[Iterable[Any], int]:
    if not hasattr(splitter, "split"):
        return splitter, 0
    arguments = data.X, data.y, None if groups is None else as_vector(groups, "groups")
    count = splitter.get_n_splits(*arguments) if hasattr(splitter, "get_n_splits") else 0
    return splitter.split(*arguments), int(count) if isinstance(count, Integral) else 0


def make_splits(splitter: Any, data: Data, groups: ArrayLike | None, budget: Budget) -> Splits:
    pairs = _with_test_rows(budget.watch(*_pairs(splitter, data, groups)))
    return Splits.collect(pairs, len(data.y), "cv")


def check_repeatable(splitter: Any, splits: Splits, data: Data, groups: ArrayLike | None) -> None:
    if hasattr(splitter, "split"):
        again = zip(splits, _pairs(splitter, data, groups)[0], strict=False)
        if not all(all(map(np.array_equal, first, second)) for first, second in again):
            raise ValueError(
                "memory could never resume this run, because the splits differ on every call. "
                "Pass an int as random_state: to the splitter, or to evaluate."
            )

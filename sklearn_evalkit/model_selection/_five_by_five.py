"""The default splits of a race."""

from typing import Any, ClassVar

import numpy as np
from sklearn.model_selection import BaseCrossValidator, RepeatedKFold, RepeatedStratifiedKFold
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import type_of_target

from .._sklearn import count_rows
from .._validation import Seed, as_vector, encode_groups
from ._base import SplitIterator
from ._nested import rarest_classes

_FOLDS = _REPEATS = 5


class FiveByFive(BaseCrossValidator):  # type: ignore[misc]
    """5 x 5-fold: stratified for a classifier, and by group if it is given groups."""

    __metadata_request__split: ClassVar[dict[str, bool]] = {"groups": True}

    def __init__(self, classifier: bool, random_state: Seed) -> None:
        self.classifier = classifier
        self.random_state = random_state

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return sum(1 for _ in self.split(X, y, groups))

    def split(self, X: Any, y: Any = None, groups: Any = None) -> SplitIterator:
        has_classes = self.classifier and y is not None
        has_classes = has_classes and type_of_target(y, "y") in ("binary", "multiclass")
        if groups is None:
            kind = RepeatedStratifiedKFold if has_classes else RepeatedKFold
            folds = kind(n_splits=_FOLDS, n_repeats=_REPEATS, random_state=self.random_state)
            yield from folds.split(X, y)
            return
        codes = encode_groups(groups, count_rows(X))
        n_groups = int(codes.max()) + 1
        if n_groups < 2:
            raise ValueError("groups holds one group, so none can be held out. Leave groups out.")
        strata = np.zeros(n_groups)
        if has_classes:  # dealt out in this order, every fold gets its share of a rare class
            _, classes = np.unique(as_vector(y, "y"), return_inverse=True)
            strata = rarest_classes(classes, codes)
        rng = check_random_state(self.random_state)
        # With a group a fold, every repeat would be the same.
        for _ in range(_REPEATS if n_groups > _FOLDS else 1):
            folds = np.lexsort((rng.random(n_groups), strata)).argsort()[codes] % _FOLDS
            for fold in range(min(_FOLDS, n_groups)):
                yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)

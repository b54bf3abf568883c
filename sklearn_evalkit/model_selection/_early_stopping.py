"""Early stopping on rows that are held back from each training set."""

import copy
import math
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MetaEstimatorMixin, clone, is_classifier
from sklearn.utils import get_tags, indexable
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from .._sklearn import count_rows, take_rows
from .._validation import (
    Array,
    Seed,
    as_array,
    check_count,
    check_fraction,
    check_labels,
    check_same_length,
    check_time,
    check_weights,
    encode,
    encode_groups,
    make_rng,
)
from ._base import rows_outside
from ._boosters import OFFSETS, VALIDATION_SETS, Rows, stopper_of
from ._nested import order_at_random, order_by_group, prefix

#: A search keeps ``groups`` for its own splits, so they pass through it under this name.
GROUPS_PAST_A_SEARCH = "held_groups"


def _estimator_has(method: str) -> Any:
    return available_if(lambda self: hasattr(getattr(self, "estimator_", self.estimator), method))


class EarlyStopping(MetaEstimatorMixin, BaseEstimator):  # type: ignore[misc]
    """Stop a boosted model on a part of the rows that it is fitted on.

    So no tested row decides when to stop, in :func:`evaluate` or in any search. See
    :doc:`/guide/boosting`.

    Parameters
    ----------
    estimator : estimator
        A classifier or regressor of LightGBM or XGBoost; or, from scikit-learn 1.7, its histogram
        boosting. Give it more rounds than it will need. A clone is fitted.
    patience : int, default=20
        Stop after so many rounds without a gain in the estimator's own loss or metric.
    validation_size : float, default=0.15
        The share of the rows to hold back: stratified for a classifier, whole groups with
        ``groups``, and the latest periods with ``time``. No tree is grown on them.
    random_state : int, RandomState or None, default=None
        Seeds the choice of those rows.

    Attributes
    ----------
    estimator_ : estimator
        The fitted clone.
    best_iteration_ : int
        The rounds that its predictions use. scikit-learn's boosting keeps those after the best too.

    See Also
    --------
    choose_threshold : The cut-off to ship it with.

    Examples
    --------
    >>> from lightgbm import LGBMClassifier
    >>> from sklearn.datasets import load_breast_cancer
    >>> from sklearn_evalkit import EarlyStopping
    >>> model = EarlyStopping(LGBMClassifier(n_estimators=5000, verbose=-1), random_state=0)
    >>> model.fit(*load_breast_cancer(return_X_y=True)).best_iteration_ < 5000
    True
    """

    __metadata_request__fit: ClassVar[dict[str, bool]] = {"groups": True, "time": True}

    def __init__(
        self,
        estimator: Any,
        *,
        patience: int = 20,
        validation_size: float = 0.15,
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.patience = patience
        self.validation_size = validation_size
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        y: Any,
        groups: ArrayLike | None = None,
        time: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        **params: Any,
    ) -> Self:
        """Hold back some rows, and fit a clone on the others. It gets any further ``params``."""
        check_settings(self)
        groups = params.pop(GROUPS_PAST_A_SEARCH, groups)
        for key in params.keys() & {*OFFSETS, *VALIDATION_SETS}:
            raise ValueError(
                f"EarlyStopping takes no {key}: it holds back its own rows, and predict gets no "
                "offset. Leave it out."
            )
        if y is None:
            raise ValueError("fit requires y to be passed, but the target y is None.")
        y, (X,) = as_array(y, "y"), indexable(np.asarray(X) if isinstance(X, list) else X)
        if not len(y):
            raise ValueError("y is empty; pass at least one row.")
        check_same_length(X=range(count_rows(X)), y=y)
        weight = check_weights(sample_weight, len(y))
        counted = np.arange(len(y)) if weight is None else np.flatnonzero(weight)
        train, held = (
            Rows(take_rows(X, rows), y[rows], None if weight is None else weight[rows])
            for rows in self._split(counted, y, groups, time)
        )
        model = clone(self.estimator)
        self.best_iteration_ = stopper_of(model)(model, train, held, self.patience, params)
        self.estimator_ = model
        return self

    def _split(self, rows: Array, y: Array, groups: Any, time: Any) -> tuple[Array, Array]:
        classify, rng = is_classifier(self.estimator), make_rng(self.random_state)
        is_stratified = classify and y.size == len(y)
        strata = encode(check_labels(y, "y"))[1] if is_stratified else None
        n_classes = 0 if strata is None else len(np.unique(strata[rows]))
        if time is not None:
            noun, units = "periods", check_time(time, len(y)).codes
            order = (-units[rows]).argsort(kind="stable")
        elif groups is not None:
            noun, units = "groups", encode_groups(groups, len(y))
            order = order_by_group(rows, units, strata, rng)
        else:
            noun, units, order = "rows", np.arange(len(y)), order_at_random(rows, strata, rng)
            if strata is not None:  # a class's only row must train
                order = order[np.bincount(strata[rows])[strata[rows[order]]] > 1]
        size = max(math.ceil(self.validation_size * len(rows)), min(n_classes, 2))
        held = prefix(rows, order, min(size, len(order)), units) if len(order) else rows
        train = rows[rows_outside(rows.searchsorted(held), len(rows))]
        has_the_classes = strata is None or (
            len(np.unique(strata[train])) == n_classes and np.ptp(strata[held]) > 0
        )
        if not (len(train) and has_the_classes):
            raise ValueError(
                f"EarlyStopping cannot hold back {self.validation_size:.0%} of these "
                f"{len(np.unique(units[rows])):,} {noun} (n_samples={len(rows)})"
                + ", with more than one class there and every class in the rest" * classify
                + ". Change validation_size, or fit the estimator for a fixed number of rounds."
            )
        return train, held

    def predict(self, X: Any) -> Any:
        """Return the predictions of the stopped model."""
        return self._fitted().predict(X)

    @_estimator_has("predict_proba")  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Any:
        """Return its probabilities."""
        return self._fitted().predict_proba(X)

    @_estimator_has("decision_function")  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Any:
        """Return its raw scores."""
        return self._fitted().decision_function(X)

    def score(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """Return its own score: accuracy, or R²."""
        return float(self._fitted().score(X, y, sample_weight=sample_weight))

    def _fitted(self) -> Any:
        check_is_fitted(self)
        return self.estimator_

    @property
    def classes_(self) -> Any:
        """The class labels."""
        return self.estimator_.classes_

    @property
    def n_features_in_(self) -> Any:
        """The number of features that the estimator saw."""
        return self.estimator_.n_features_in_

    @property
    def feature_names_in_(self) -> Any:
        """The names of the features that the estimator saw."""
        return self.estimator_.feature_names_in_

    def __sklearn_tags__(self) -> Any:
        return copy.deepcopy(get_tags(self.estimator))


def check_settings(model: EarlyStopping) -> None:
    check_count(model.patience, "patience")
    check_fraction(model.validation_size, "validation_size")
    stopper_of(model.estimator)

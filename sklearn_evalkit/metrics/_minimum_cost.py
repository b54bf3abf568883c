"""Decisions of least expected cost."""

import copy
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn import get_config
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.utils import column_or_1d, get_tags
from sklearn.utils.metadata_routing import UNUSED, MetadataRouter, MethodMapping, process_routing
from sklearn.utils.validation import check_is_fitted

from .._sklearn import count_rows
from .._validation import (
    UNSCALED,
    Array,
    CodedCosts,
    as_array,
    check_costs,
    check_labels,
    check_no_cost_a_row,
    priced,
)
from .._warn import warn


class MinimumCostClassifier(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):  # type: ignore[misc]
    """Predict the class of least expected cost under a classifier's probabilities.

    The decisions are as good as the probabilities. Wrap a poorly calibrated model in
    ``CalibratedClassifierCV`` first.

    Parameters
    ----------
    estimator : classifier
        It must have ``predict_proba``. A clone is fitted.
    cost_matrix : mapping, DataFrame or array-like, optional
        ``{(true, predicted): cost}``, or a matrix with a row for each true class. By default every
        error costs 1. Where a cost differs from row to row, the mapping's value is a function from
        ``X`` to one cost a row. Wrap a whole pipeline: as its last step, the function would get
        scaled amounts.
    labels : array-like, optional
        The order of an array's rows and columns.

    Attributes
    ----------
    estimator_ : classifier
        The fitted clone.
    classes_ : ndarray of shape (n_classes,)
        The class labels.
    cost_matrix_ : ndarray of shape (n_classes, n_classes)
        The costs, in the order of ``classes_``; NaN where a function gives them.

    See Also
    --------
    Evaluation.decide : The same decisions from stored probabilities, with no fit.

    References
    ----------
    Elkan (2001). The foundations of cost-sensitive learning. IJCAI.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> from sklearn_evalkit import MinimumCostClassifier
    >>> X, y = [[0]] * 4, ["ill", "well", "well", "well"]
    >>> costs = {("ill", "well"): 5, ("well", "ill"): 1}
    >>> MinimumCostClassifier(DummyClassifier(), costs).fit(X, y).predict([[0]]).tolist()
    ['ill']
    """

    __metadata_request__fit: ClassVar[dict[str, str]] = {"sample_weight": UNUSED}

    def __init__(
        self, estimator: Any, cost_matrix: Any = None, *, labels: ArrayLike | None = None
    ) -> None:
        self.estimator = estimator
        self.cost_matrix = cost_matrix
        self.labels = labels

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None, **params: Any) -> Self:
        """Fit a clone of the estimator, passing on ``sample_weight`` and ``params``."""
        if y is None:
            raise ValueError("fit requires y to be passed, but the target y is None.")
        if as_array(y, "y").ndim == 2:
            y = column_or_1d(y, warn=True)
        labels = check_labels(y, "y", if_continuous="Unknown label type: pass classes.")
        given = self._priced(X)  # before the fit can write into X
        self._coded(given, np.unique(labels), len(labels), is_training=True)
        if sample_weight is not None:
            params["sample_weight"] = sample_weight
        if get_config()["enable_metadata_routing"]:
            params = process_routing(self, "fit", **params).estimator.fit
        self.estimator_ = clone(self.estimator).fit(X, labels, **params)
        if not hasattr(self.estimator_, "predict_proba"):  # stacking gains it only with its fit
            raise TypeError(
                f"estimator must have predict_proba, and {type(self.estimator).__name__} does "
                "not. Wrap it in CalibratedClassifierCV."
            )
        self.classes_ = self.estimator_.classes_
        costs = self._coded(given, self.classes_, len(labels))
        if costs.by_row and not np.ptp(
            costs.cheapest(self.predict_proba(X), np.arange(len(labels)))
        ):
            warn(f"Under these costs, every training row gets the same decision. {UNSCALED}")
        self.cost_matrix_ = costs.matrix
        for pair in costs.by_row:
            self.cost_matrix_[pair] = np.nan
        return self

    def _priced(self, X: Any) -> Any:
        if not isinstance(self.cost_matrix, Mapping):
            return self.cost_matrix
        check_no_cost_a_row(self.cost_matrix)
        return priced(self.cost_matrix, X)

    def _coded(
        self, costs: Any, classes: Array, n_rows: int, is_training: bool = False
    ) -> CodedCosts:
        if costs is None:
            return CodedCosts(1 - np.eye(len(classes)), {})
        coded = check_costs(costs, self.labels, by_row=True).for_data(classes, n_rows)
        coded.check_errors_cost_more(
            classes, UNSCALED * bool(coded.by_row), of_all_rows=is_training
        )
        return coded

    def predict(self, X: Any) -> Array:
        """Return the class of least expected cost for each row."""
        check_is_fitted(self)
        costs = CodedCosts(self.cost_matrix_, {})
        if np.isnan(self.cost_matrix_).any():
            costs = self._coded(self._priced(X), self.classes_, count_rows(X))
        proba = self.predict_proba(X)
        cheapest: Array = self.classes_[costs.cheapest(proba, np.arange(len(proba)))]
        return cheapest

    def predict_proba(self, X: Any) -> Array:
        """Return the estimator's probabilities, which the costs do not change."""
        check_is_fitted(self)
        return np.asarray(self.estimator_.predict_proba(X))

    @property
    def n_features_in_(self) -> int:
        """The number of features that the estimator saw."""
        return int(self.estimator_.n_features_in_)

    @property
    def feature_names_in_(self) -> Array:
        """The names of the features that the estimator saw."""
        return np.asarray(self.estimator_.feature_names_in_)

    def get_metadata_routing(self) -> Any:
        """Route the metadata of ``fit`` to the estimator."""
        mapping = MethodMapping().add(caller="fit", callee="fit")
        router = MetadataRouter(owner=type(self).__name__).add_self_request(self)
        return router.add(estimator=self.estimator, method_mapping=mapping)

    def __sklearn_tags__(self) -> Any:
        tags, inner = super().__sklearn_tags__(), get_tags(self.estimator)
        tags.input_tags = copy.deepcopy(inner.input_tags)
        if inner.classifier_tags is not None:
            tags.classifier_tags.multi_class = inner.classifier_tags.multi_class
            tags.classifier_tags.poor_score = inner.classifier_tags.poor_score
        return tags

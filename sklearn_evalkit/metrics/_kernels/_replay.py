"""Any other scorer, run on a stand-in estimator that returns the stored predictions."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.utils.metaestimators import available_if

from ..._validation import Array
from ._base import Batch, Cells, Kernel, Measured

#: The no-information value pairs every label with every prediction up to this many pairs.
_MOST_PAIRS = 250_000


class _StoredRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Its X is the stored response."""

    def predict(self, X: Array) -> Array:
        return X


class _StoredClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Its X is the stored response, and it has only the method that gave it."""

    def __init__(self, classes: Array, method: str) -> None:
        self.classes = self.classes_ = classes
        self.method = method

    @available_if(lambda self: self.method == "predict")  # type: ignore[untyped-decorator]
    def predict(self, X: Array) -> Array:
        return self.classes_.take(X)

    @available_if(lambda self: self.method == "predict_proba")  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Array) -> Array:
        return X

    @available_if(lambda self: self.method == "decision_function")  # type: ignore[untyped-decorator]
    def decision_function(self, X: Array) -> Array:
        return X


@dataclass(frozen=True)
class ReplayKernel(Kernel):
    scorer: Any
    sign: int
    classes: Array | None
    takes_weights: bool
    bounds: tuple[float, float]
    poolable: bool
    is_slow = True

    def _score(self, batch: Batch, rows: Array | slice) -> tuple[float, bool]:
        """The value on some rows of the batch, and whether it is undefined."""
        y, response = batch.y[rows], batch.response[rows]
        options = {} if batch.weight is None else {"sample_weight": batch.weight[rows]}
        if options and not self.takes_weights:
            raise ValueError(
                f"{self.scorer!r} takes no sample_weight, so it cannot score weighted rows. "
                "Use another scoring, or evaluate without sample_weight."
            )
        if not len(y) or (options and not options["sample_weight"].any()):
            return np.nan, True
        if self.classes is None:
            model, y_true = _StoredRegressor(), y
        else:
            model, y_true = _StoredClassifier(self.classes, batch.method), self.classes.take(y)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                # Copies, since a metric may write to its input.
                value = self.sign * self.scorer(model, response.copy(), y_true.copy(), **options)
            except ValueError:
                if self.classes is None or len(np.unique(y)) == len(self.classes):
                    raise
                return np.nan, True  # the test set lacks a class that the metric needs
        if np.ndim(value):
            raise ValueError(f"{self.scorer!r} returns several numbers. Use one that returns one.")
        flagged = any(issubclass(each.category, UndefinedMetricWarning) for each in caught)
        return float(value), flagged or not np.isfinite(value)

    def measure(self, batch: Batch) -> Measured:
        values, undefined = zip(*(self._score(batch, rows) for rows in batch.slices), strict=True)
        nothing = np.zeros((len(values), 0))
        return Measured(np.array(values), np.array(undefined), nothing, np.zeros(len(batch.y)))

    def cells(self, batch: Batch) -> Cells:
        rows = np.arange(len(batch.y))

        def score_draw(counts: Array) -> list[float]:
            drawn = (np.repeat(rows[part], counts[part].astype(np.intp)) for part in batch.slices)
            return [self._score(batch, each)[0] for each in drawn]

        return Cells(rows, None, len(rows), lambda totals: np.array([*map(score_draw, totals)]))

    def no_information(self, batch: Batch) -> float:
        n = len(batch.y)
        n_shifts = min(n, -(-_MOST_PAIRS // n))
        # Shifts of a shuffled order: all n of them make every pair once.
        order = np.random.default_rng(0).permutation(n)
        left = np.tile(order, n_shifts)
        right = np.concatenate([np.roll(order, shift + 1) for shift in range(n_shifts)])
        weight = None if batch.weight is None else batch.weight[left] * batch.weight[right]
        paired = Batch.single(batch.y[left], batch.method, batch.response[right], weight)
        return self._score(paired, slice(None))[0]

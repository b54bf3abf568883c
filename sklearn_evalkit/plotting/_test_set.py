"""Displays of one test set, by way of an Evaluation."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from .._validation import as_array, check_labels, positive_index
from ..evaluation import Evaluation, evaluate
from . import _canvas as canvas


class FromTestSet:
    """``from_predictions`` and ``from_estimator``, for a display that has ``from_evaluation``."""

    from_evaluation: ClassVar[Callable[..., Any]]
    #: The method whose output ``y_pred`` is.
    _response: ClassVar[str] = "predict_proba"
    _is_of_classes: ClassVar[bool] = True
    _needs_positive: ClassVar[bool] = True

    @classmethod
    def _read_as(cls, options: Mapping[str, Any]) -> tuple[str, bool]:
        """The method behind ``y_pred``, and whether the target is certain to hold classes."""
        return cls._response, cls._is_of_classes

    @classmethod
    def from_predictions(
        cls,
        y_true: ArrayLike,
        y_pred: ArrayLike,
        *,
        classes: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        pos_label: Any = None,
        name: str | None = None,
        ax: Any = None,
        **options: Any,
    ) -> Self:
        """Draw what one model said of a test set.

        Parameters
        ----------
        y_true : array-like of shape (n_samples,)
            The target.
        y_pred : array-like of shape (n_samples,) or (n_samples, n_classes)
            What this display is made from: labels, values, scores or probabilities. A single
            column of scores or probabilities is that of the positive class.
        classes : array-like, optional
            The order of the columns; by default the sorted labels.
        groups : array-like of shape (n_samples,), optional
            Rows that belong together, such as a patient's visits. Intervals allow for them.
        sample_weight : array-like of shape (n_samples,), optional
            How much each row counts in a score.
        pos_label : label, optional
            The positive class of two. Needed unless the labels are 0/1, -1/1 or bool.
        name : str, optional
            The model's name.
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        **options
            Further arguments of :meth:`from_evaluation`.

        Returns
        -------
        display
            Of this class.
        """
        canvas.require_matplotlib()
        method, is_of_classes = cls._read_as(options)
        y_pred = as_array(y_pred, "y_pred")
        if classes is None and is_of_classes:
            classes = np.unique(check_labels(y_true, "y_true"))
            if method == "predict":
                classes = np.union1d(classes, check_labels(y_pred, "y_pred"))
        if classes is not None and method != "predict":
            classes = check_labels(classes, "classes")
            if y_pred.shape[1:] == (2,):
                method = "predict_proba"
            if len(classes) == 2:
                positive = positive_index(classes, pos_label, symmetric=not cls._needs_positive)
                if y_pred.shape[1:] != (2,):
                    classes = classes[[1 - positive, positive]]
        ev = Evaluation.from_test_set(
            y_true,
            {"Model" if name is None else name: {method: y_pred}},
            classes=classes,
            groups=groups,
            sample_weight=sample_weight,
            pos_label=pos_label,
        )
        display: Self = cls.from_evaluation(ev, ax=ax, **options)
        return display

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: ArrayLike,
        *,
        groups: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        pos_label: Any = None,
        name: str | None = None,
        ax: Any = None,
        **options: Any,
    ) -> Self:
        """Draw a fitted model on a test set.

        Parameters
        ----------
        estimator : fitted estimator
            It is not fitted again.
        X, y, groups, sample_weight : array-like
            The test set.
        pos_label : label, optional
            For two classes, by default ``estimator.classes_[-1]``. The figure names it.
        name : str, optional
            The model's name; by default its class's.
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        **options
            Further arguments of :meth:`from_evaluation`.

        Returns
        -------
        display
            Of this class.
        """
        canvas.require_matplotlib()
        if pos_label is None and len(getattr(estimator, "classes_", ())) == 2:
            pos_label = estimator.classes_[-1]
        ev = evaluate(
            {type(estimator).__name__ if name is None else name: estimator},
            X,
            y,
            cv="prefit",
            groups=groups,
            sample_weight=sample_weight,
            pos_label=pos_label,
        )
        display: Self = cls.from_evaluation(ev, ax=ax, **options)
        return display

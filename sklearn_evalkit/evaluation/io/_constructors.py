"""The ways to make an Evaluation of work that was done elsewhere."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from numpy.typing import ArrayLike

from .._record import Record
from ._frames import record_of_frame
from ._imports import record_of_cv_results, record_of_predictions, record_of_test_set
from ._storage import load_record


@dataclass(frozen=True, eq=False, repr=False)
class Constructors:
    _record: Record

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a file that this or an earlier release saved. No code in it can run."""
        return cls(load_record(path))

    @classmethod
    def from_cv_results(
        cls,
        cv_results: Mapping[str, Any],
        X: Any,
        y: ArrayLike,
        *,
        name: str | None = None,
        groups: ArrayLike | None = None,
        pos_label: Any = None,
        sample_weight: ArrayLike | None = None,
        trust_frozen: bool = False,
    ) -> Self:
        """Make an Evaluation from the models that ``cross_validate`` fitted, with no refit.

        Parameters
        ----------
        cv_results : dict
            From ``cross_validate(..., return_estimator=True, return_indices=True)``.
        X, y : array-like
            The data that it was given.
        name : str, optional
            The model's name; by default its class's.
        groups, pos_label, sample_weight, trust_frozen : optional
            As in :func:`evaluate`.

        Returns
        -------
        Evaluation
            Of one model.
        """
        about_rows = {"groups": groups, "pos_label": pos_label, "sample_weight": sample_weight}
        return cls(record_of_cv_results(cv_results, X, y, name, trust_frozen, **about_rows))

    @classmethod
    def from_predictions(
        cls,
        y: ArrayLike,
        splits: Iterable[Any],
        predictions: Mapping[str, Mapping[str, Any]],
        *,
        classes: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        pos_label: Any = None,
        train_predictions: Mapping[str, Mapping[str, Any]] | None = None,
        full_predictions: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> Self:
        """Make an Evaluation from predictions made by any tool.

        Parameters
        ----------
        y : array-like of shape (n_samples,)
            The target.
        splits : iterable of (train, test)
            Row positions.
        predictions : dict
            For each model's name, a dict as :meth:`predictions` returns, with any of the three
            methods. For two classes ``predict_proba`` may be just the last class's column. A
            missing ``predict`` is the most probable class.
        classes : array-like, optional
            The order of the columns; a two-class ``decision_function`` favours the last. By
            default the sorted labels, if there are scores, a ``pos_label`` or labels that are not
            numbers. Otherwise it is a regression.
        groups, sample_weight, pos_label : optional
            As in :func:`evaluate`.
        train_predictions : dict, optional
            As ``predictions``, on each split's training rows.
        full_predictions : dict, optional
            For each model, one array a method: the fit on all rows, on those rows.
            :func:`point632` needs it.

        Returns
        -------
        Evaluation
            With its columns rearranged to the sorted classes.
        """
        given = {"test": predictions, "train": train_predictions, "full": full_predictions}
        about_rows = {"groups": groups, "pos_label": pos_label, "sample_weight": sample_weight}
        return cls(record_of_predictions(y, splits, given, classes, **about_rows))

    @classmethod
    def from_test_set(
        cls,
        y: ArrayLike,
        predictions: Mapping[str, Any],
        *,
        classes: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        pos_label: Any = None,
    ) -> Self:
        """Make an Evaluation from what fitted models said of one test set.

        Parameters
        ----------
        y : array-like of shape (n_samples,)
            The target.
        predictions : dict
            For each model's name, ``{method: array}`` with any of ``predict``, ``predict_proba``
            and ``decision_function``; or a list of such dicts, one a training run. Models may
            differ in their number of runs. A missing ``predict`` is the most probable class.
        classes : array-like, optional
            As in :meth:`from_predictions`.
        groups, sample_weight, pos_label : optional
            As in :func:`evaluate`.

        Returns
        -------
        Evaluation
            Its ``design.kind`` is "fitted", and :meth:`scores` gives one score a run.

        See Also
        --------
        evaluate : With ``cv="prefit"``, the same from the models themselves.

        Examples
        --------
        >>> from sklearn_evalkit import Evaluation
        >>> runs = [{"predict_proba": [0.2, 0.9, 0.4, 0.7]}, {"predict_proba": [0, 0.8, 0.6, 1]}]
        >>> ev = Evaluation.from_test_set([0, 1, 0, 1], {"network": runs})
        >>> ev.scores("accuracy")["network"].tolist()
        [1.0, 0.75]
        """
        about_rows = {"groups": groups, "pos_label": pos_label, "sample_weight": sample_weight}
        return cls(record_of_test_set(y, predictions, classes, **about_rows))

    @classmethod
    def from_frame(
        cls,
        frame: Any,
        *,
        splits: Iterable[Any] | str | None = None,
        classes: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        pos_label: Any = None,
        y: ArrayLike | None = None,
    ) -> Self:
        """Make an Evaluation from a long table of predictions, as :meth:`to_frame` writes it.

        Parameters
        ----------
        frame : pandas or polars DataFrame
            A line for each prediction, in any order. The columns are ``model``, ``row`` (the
            position in the data), ``y_true``, the responses (``predict``,
            ``predict_proba_<class>``, ``decision_function``), and perhaps ``run`` or ``split``.
            A response may be empty for a whole model. Other columns are ignored.
        splits : iterable of (train, test), or "rest", optional
            Needed with a ``split`` column: the row positions, or "rest" if each split trained on
            all other rows. A split that a model lacks altogether is a failed fit.
        classes : array-like, optional
            As in :meth:`from_predictions`. The columns' names add to the default.
        groups, sample_weight, pos_label : optional
            As in :func:`evaluate`: one value for each row of the data, not of the frame.
        y : array-like of shape (n_samples,), optional
            The whole target, where some rows are in no test set. Without it they are masked in
            :attr:`y`, and class shares are those of the tested rows.

        Returns
        -------
        Evaluation
            With the models in order of appearance, and each one's runs in sorted order.

        See Also
        --------
        Evaluation.from_test_set : The same from arrays.

        Examples
        --------
        >>> import pandas as pd
        >>> from sklearn_evalkit import Evaluation
        >>> frame = pd.DataFrame({"model": "mine", "row": [2, 0, 1], "y_true": ["b", "a", "b"]})
        >>> frame["predict_proba_b"] = [0.9, 0.3, 0.4]
        >>> Evaluation.from_frame(frame).predictions("mine")["predict"][0].tolist()
        ['a', 'a', 'b']
        """
        about_rows = {"groups": groups, "pos_label": pos_label, "sample_weight": sample_weight}
        return cls(record_of_frame(frame, splits, classes, y, **about_rows))

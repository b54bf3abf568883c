"""The public face of a record."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import UndefinedMetricWarning

from .._validation import Array, check_choice, read_only
from ..metrics._kernels import Scoring
from ._design import Design
from ._imports import record_of_cv_results, record_of_predictions
from ._measure import measure
from ._record import Record
from ._storage import load_record, save_record


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """The out-of-sample predictions of some models on shared splits.

    It is immutable, and keeps neither X nor the fitted models. Make one with :func:`evaluate`,
    :meth:`from_cv_results`, :meth:`from_predictions` or :meth:`load`, not by calling the class.

    Examples
    --------
    >>> from sklearn_evalkit import Evaluation
    >>> splits = [([2, 3], [0, 1]), ([0, 1], [2, 3])]
    >>> predictions = {"mine": {"predict": [["a", "b"], ["a", "a"]]}}
    >>> ev = Evaluation.from_predictions(list("abab"), splits, predictions, classes=["a", "b"])
    >>> ev.design.kind, ev.scores("accuracy")["mine"].tolist()
    ('k_fold', [1.0, 0.5])
    """

    _record: Record

    @property
    def names(self) -> list[str]:
        """The models' names."""
        return list(self._record.models)

    @property
    def y(self) -> Array:
        """The target."""
        return read_only(self._record.target.decode(self._record.target.y))

    @property
    def classes(self) -> Array | None:
        """The sorted classes, which is the order of all columns; None for a regression."""
        return self._record.target.classes

    @property
    def splits(self) -> Sequence[tuple[Array, Array]]:
        """The (train, test) row positions. They can be passed as ``cv``."""
        return self._record.splits

    @property
    def design(self) -> Design:
        """The design, read from the splits.

        It has ``kind``, ``n_splits`` (in all), ``n_repeats`` and ``test_train_ratio``.
        """
        return self._record.design

    def __repr__(self) -> str:
        return f"<Evaluation of {self.names} on {self._record.splits.n_rows} rows: {self.design}>"

    def scores(self, scoring: Any, *, on: str = "test") -> dict[str, Array]:
        """Score each model on each split, as ``cross_validate`` would.

        Parameters
        ----------
        scoring : str or scorer
            A scorer's name or a ``make_scorer`` object.
        on : {"test", "train"}, default="test"
            "train" needs ``include_train=True``.

        Returns
        -------
        dict of str to ndarray of shape (n_splits,)
            NaN for a failed fit. A split where the metric is undefined gets scikit-learn's
            value, or NaN if it has none, and a warning.
        """
        check_choice(on, "on", ("test", "train"))
        metric = self._record.metric(Scoring.of(scoring))
        found = {name: measure(self._record, name, metric, on=on) for name in self.names}
        counts = {name: int(each.undefined.sum()) for name, each in found.items()}
        if any(counts.values()):
            warnings.warn(
                f"{metric.name} is undefined on some splits, where a class is never true or never "
                f"predicted, or the target is constant. Splits by model: {counts}.",
                UndefinedMetricWarning,
                stacklevel=2,
            )
        return {name: each.scores for name, each in found.items()}

    def confusion_matrices(self) -> dict[str, Array]:
        """Count each split's test rows by true class (rows) and predicted class (columns).

        Returns
        -------
        dict of str to ndarray of shape (n_splits, n_classes, n_classes)
            In the order of :attr:`classes`; weighted if the scores are; NaN for a failed fit.
        """
        record, test = self._record, self._record.splits.test
        if self.classes is None:
            raise ValueError("Confusion matrices need classifiers, but the models are regressors.")
        k, matrices = len(self.classes), {}
        for name, model in record.models.items():
            exact = record.target.weight is None and not model.failed.any()
            cells = np.zeros((len(test.sizes), k * k), dtype=np.int64 if exact else np.float64)
            for split in np.flatnonzero(record.usable(name)).tolist():
                if "predict" not in model.responses["test"]:
                    raise ValueError(
                        f"The model {name!r} has no predicted labels. Store 'predict'."
                    )
                predicted = model.responses["test"]["predict"][test.span(split)]
                batch = record.batch(test[split], "predict", predicted)
                cells[split] = np.bincount(batch.y.astype(int) * k + predicted, batch.weight, k * k)
            if model.failed.any():
                cells[model.failed] = np.nan
            matrices[name] = cells.reshape(-1, k, k)
        return matrices

    def predictions(self, name: str, *, on: str = "test") -> dict[str, list[Array | None]]:
        """Return one model's stored predictions.

        Parameters
        ----------
        name : str
            The model.
        on : {"test", "train"}, default="test"
            "train" needs ``include_train=True``.

        Returns
        -------
        dict of str to list of ndarray
            For each of ``predict``, ``predict_proba`` and ``decision_function`` that the model
            has, a read-only array for each split, or None for a failed fit.
        """
        check_choice(on, "on", ("test", "train"))
        record = self._record
        responses, rows = record.responses(name, on), record.splits.rows(on)
        found: dict[str, list[Array | None]] = {}
        for method, stored in responses.items():
            values = read_only(record.target.decode(stored) if method == "predict" else stored)
            found[method] = [
                None if failed else values[rows.span(split)]
                for split, failed in enumerate(record.models[name].failed)
            ]
        return found

    def to_frame(self) -> Any:
        """Return a pandas DataFrame with a row for each test prediction.

        The columns are ``model``, ``split``, ``row``, ``y_true`` and each stored method, with
        the class appended where it has a column a class.
        """
        import pandas as pd

        record, test, frames = self._record, self._record.splits.test, []
        split = np.repeat(np.arange(len(test.sizes)), test.sizes)
        for name, model in record.models.items():
            columns = {
                "model": name,
                "split": split,
                "row": test.values,
                "y_true": self.y[test.values],
            }
            for method, values in model.responses["test"].items():
                if self.classes is not None and values.ndim == 2:
                    columns |= {f"{method}_{c}": values[:, i] for i, c in enumerate(self.classes)}
                else:
                    columns[method] = (
                        record.target.decode(values) if method == "predict" else values
                    )
            frames.append(pd.DataFrame(columns)[~model.failed[split]])
        return pd.concat(frames, ignore_index=True)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one ``.npz`` file, with no pickle in it, to exactly ``path``.

        An interrupted save leaves any earlier file intact.
        """
        save_record(self._record, path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Evaluation":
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
    ) -> "Evaluation":
        """Make an Evaluation from the models that ``cross_validate`` fitted, with no refit.

        Parameters
        ----------
        cv_results : dict
            From ``cross_validate(..., return_estimator=True, return_indices=True)``.
        X, y : array-like
            The data that it was given.
        name : str, optional
            The model's name; by default its class's.
        groups, pos_label, sample_weight : optional
            As in :func:`evaluate`.

        Returns
        -------
        Evaluation
            Of one model.
        """
        about_rows = {"groups": groups, "pos_label": pos_label, "sample_weight": sample_weight}
        return cls(record_of_cv_results(cv_results, X, y, name, **about_rows))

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
    ) -> "Evaluation":
        """Make an Evaluation from predictions made by any tool.

        Parameters
        ----------
        y : array-like of shape (n_samples,)
            The target.
        splits : iterable of (train, test)
            Row positions.
        predictions : dict
            For each model's name, a dict as :meth:`predictions` returns, with any of the three
            methods. For two classes ``predict_proba`` may be just the last class's column.
        classes : array-like, optional
            The order of the columns; a two-class ``decision_function`` favours the last. None
            means a regression.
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


def record_of(ev: Any) -> Record:
    if not isinstance(ev, Evaluation):
        raise TypeError(f"ev must be an Evaluation, as evaluate returns; got {type(ev).__name__}.")
    return ev._record

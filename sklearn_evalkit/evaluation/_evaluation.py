"""The public face of a record."""

import copy
import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import metrics
from sklearn.exceptions import UndefinedMetricWarning

from .._validation import Array, check_choice, read_only
from ..metrics._kernels import Scoring
from ._constructors import Constructors
from ._derived import merged, one_vs_rest, selected
from ._design import Design
from ._frames import frame_of_record
from ._measure import measure
from ._record import Record
from ._storage import save_record

# On a constant target scikit-learn gives these a conventional value, mostly with no warning.
_RELATIVE_TO_SPREAD = (
    metrics.explained_variance_score,
    metrics.r2_score,
    metrics.d2_absolute_error_score,
    metrics.d2_pinball_score,
    metrics.d2_tweedie_score,
    metrics.matthews_corrcoef,
    metrics.adjusted_rand_score,
    metrics.adjusted_mutual_info_score,
    metrics.normalized_mutual_info_score,
    metrics.homogeneity_score,
    metrics.v_measure_score,
)


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Constructors):
    """The out-of-sample predictions of some models on shared splits.

    It is immutable, and keeps neither X nor the fitted models. Make one with :func:`evaluate`,
    :meth:`load` or a ``from_`` method, not by calling the class.

    Examples
    --------
    >>> from sklearn_evalkit import Evaluation
    >>> splits = [([2, 3], [0, 1]), ([0, 1], [2, 3])]
    >>> predictions = {"mine": {"predict": [["a", "b"], ["a", "a"]]}}
    >>> ev = Evaluation.from_predictions(list("abab"), splits, predictions, classes=["a", "b"])
    >>> ev.design.kind, ev.scores("accuracy")["mine"].tolist()
    ('k_fold', [1.0, 0.5])
    """

    @property
    def names(self) -> list[str]:
        """The models' names."""
        return list(self._record.models)

    @property
    def y(self) -> Array:
        """The target."""
        target = self._record.target
        y = read_only(target.decode(target.y))
        return y if target.unlabelled is None else np.ma.masked_array(y, target.unlabelled)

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

    @property
    def fit_times(self) -> dict[str, Array]:
        """For each model, the seconds that the fit on each split took; NaN where unknown."""
        return {
            name: np.full(model.n_entries, np.nan)
            if model.fit_times is None
            else model.fit_times[: model.n_entries].copy()
            for name, model in self._record.models.items()
        }

    @property
    def best_params(self) -> dict[str, list[dict[str, Any] | None]]:
        """For each model that is a search, or ends in one, what it chose on each split.

        A failed fit has None. A value that is not plain data, such as an estimator, is given as
        its ``repr``.
        """
        return {
            name: copy.deepcopy(list(model.best_params[: model.n_entries]))
            for name, model in self._record.models.items()
            if model.best_params is not None
        }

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
            For fitted models, one score a training run. NaN for a failed fit. A split where the
            metric is undefined gets scikit-learn's value, or NaN if it has none, and a warning.
        """
        check_choice(on, "on", ("test", "train"))
        record, scoring = self._record, Scoring.of(scoring)
        metric = record.metric(scoring)
        record.check_responses(metric.name, metric.methods, on)
        measured = {name: measure(record, name, metric, on=on) for name in self.names}
        constant = _constant_targets(record, scoring, on)
        counts = {
            name: int((each.undefined | (constant & ~record.models[name].failed)).sum())
            for name, each in measured.items()
        }
        if any(counts.values()):
            warnings.warn(
                f"{metric.name} is undefined on some splits, where a class is never true or never "
                f"predicted, or the target is constant, as it is on one row. Splits by model: "
                f"{counts}.",
                UndefinedMetricWarning,
                stacklevel=2,
            )
        return {
            name: each.scores[: record.models[name].n_entries] for name, each in measured.items()
        }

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
            failed = model.failed[: model.n_entries]
            exact = record.target.weight is None and not failed.any()
            cells = np.zeros((len(failed), k * k), dtype=np.int64 if exact else np.float64)
            for split in np.flatnonzero(record.usable(name)).tolist():
                if "predict" not in model.responses["test"]:
                    raise ValueError(
                        f"The model {name!r} has no predicted labels. Store 'predict'."
                    )
                predicted = model.responses["test"]["predict"][test.span(split)]
                batch = record.batch(test[split], "predict", predicted)
                cells[split] = np.bincount(batch.y.astype(int) * k + predicted, batch.weight, k * k)
            if failed.any():
                cells[failed] = np.nan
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
            has, a read-only array for each split or training run, or None for a failed fit.
        """
        check_choice(on, "on", ("test", "train"))
        record = self._record
        responses, rows = record.responses(name, on), record.splits.rows(on)
        model = record.models[name]
        by_method: dict[str, list[Array | None]] = {}
        for method, stored in responses.items():
            values = read_only(record.target.decode(stored) if method == "predict" else stored)
            by_method[method] = [
                None if failed else values[rows.span(split)]
                for split, failed in enumerate(model.failed[: model.n_entries])
            ]
        return by_method

    def to_frame(self) -> Any:
        """Return a pandas DataFrame with a row for each test prediction.

        The columns are ``model``, ``split`` (for fitted models, ``run``), ``row``, ``y_true`` and
        each stored method, with the class appended where it has a column a class.
        :meth:`from_frame` reads it back.
        """
        return frame_of_record(self._record)

    def select(self, names: str | Iterable[str]) -> "Evaluation":
        """Keep some of the models.

        Parameters
        ----------
        names : str or list of str
            The models to keep, in the order wanted.

        Returns
        -------
        Evaluation
            A new one, of the same rows and splits.

        Examples
        --------
        >>> from sklearn_evalkit import Evaluation
        >>> given = {"low": {"predict": [1, 2]}, "high": {"predict": [3, 4]}}
        >>> Evaluation.from_test_set([1.5, 3], given).select("high").names
        ['high']
        """
        return Evaluation(selected(self._record, [names] if isinstance(names, str) else [*names]))

    def merge(self, *others: "Evaluation") -> "Evaluation":
        """Add the models of other evaluations, with no fit.

        Parameters
        ----------
        *others : Evaluation
            Of the same rows, weights, groups and splits, and of models with other names. Fitted
            models may differ in their number of runs.

        Returns
        -------
        Evaluation
            A new one, as if all the models had been evaluated together.

        Examples
        --------
        >>> from sklearn.datasets import load_iris
        >>> from sklearn.dummy import DummyClassifier
        >>> from sklearn.naive_bayes import GaussianNB
        >>> from sklearn_evalkit import evaluate
        >>> X, y = load_iris(return_X_y=True)
        >>> ev = evaluate(GaussianNB(), X, y, cv=3)
        >>> ev.merge(evaluate(DummyClassifier(), X, y, cv=ev.splits)).names
        ['GaussianNB', 'DummyClassifier']
        """
        for other in others:
            if not isinstance(other, Evaluation):
                raise TypeError(
                    f"merge takes Evaluations, as in ev.merge(a, b); got {type(other).__name__}."
                )
        return Evaluation(merged([self._record, *(other._record for other in others)]))

    def one_vs_rest(self, label: Any) -> "Evaluation":
        """Set one class against all the others, so that any two-class tool can serve it.

        Parameters
        ----------
        label : label
            The class.

        Returns
        -------
        Evaluation
            Its classes are False and True, the positive one, for ``y == label``. A model predicts
            True where it predicted ``label``. Its score is the class's probability or, if it has
            none, the class's column of ``decision_function``.

        See Also
        --------
        summarize_classes : Scores of every class in one table.

        Examples
        --------
        >>> from sklearn_evalkit import Evaluation
        >>> ev = Evaluation.from_test_set(list("aabc"), {"mine": {"predict": list("acbc")}})
        >>> ev.one_vs_rest("a").scores("recall")["mine"].tolist()
        [0.5]
        """
        return Evaluation(one_vs_rest(self._record, label))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one ``.npz`` file, with no pickle in it, to exactly ``path``.

        An interrupted save leaves any earlier file intact.
        """
        save_record(self._record, path)


def _constant_targets(record: Record, scoring: Scoring, on: str) -> Array:
    """The splits whose target does not vary, if the metric is relative to that variation."""
    constant = np.zeros(len(record.splits), dtype=bool)
    if scoring.parts.metric in _RELATIVE_TO_SPREAD:
        rows, target = record.splits.rows(on), record.target
        for split in np.flatnonzero(rows.sizes).tolist():
            own = rows[split]
            y = target.y[own if target.weight is None else own[target.weight[own] > 0]]
            constant[split] = (y == y[:1]).all()
    return constant


def record_of(ev: Any) -> Record:
    if not isinstance(ev, Evaluation):
        raise TypeError(f"ev must be an Evaluation, as evaluate returns; got {type(ev).__name__}.")
    return ev._record

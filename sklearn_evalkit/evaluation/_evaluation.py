"""The public face of a record."""

import copy
import io
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._files import replacing
from .._validation import Array, check_choice, read_only
from ._averaging import AVERAGES
from ._decide import decided
from ._derived import merged, one_vs_rest, renamed, selected, with_first_splits, without_padding
from ._design import Design
from ._record import Record
from ._size import MAX_BYTES, check_merged_size
from ._split_scores import confusion_matrices, split_scores
from .io._constructors import Constructors
from .io._storage import read_record, write_record
from .io._to_frame import frame_of_record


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
    def y(self) -> Array | None:
        """The target; None for scores of items."""
        target = self._record.target
        if target.scores:
            return None
        y = read_only(target.decode(target.y))
        return y if target.unlabelled is None else np.ma.masked_array(y, target.unlabelled)

    @property
    def ids(self) -> Array:
        """Each row's label: the ``ids``, the items, a pandas index, or else its position."""
        return self._record.target.row_ids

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
        target = self._record.target
        design = f"scores {list(target.scores)}" if target.scores else self.design
        units = ""
        if target.clusters is not None:
            units = f" in {target.clusters.max() + 1} {target.cluster_noun}s"
        return f"<Evaluation of {self.names} on {len(target.y)} {target.noun}s{units}: {design}>"

    def __getstate__(self) -> bytes:
        """A pickle holds the saved file, and so opens in every release that the file would."""
        file = io.BytesIO()
        write_record(self._record, file)
        return file.getvalue()

    def __setstate__(self, state: bytes | dict[str, Record]) -> None:
        if isinstance(state, bytes):
            record = read_record(io.BytesIO(state), "The pickle")
        else:  # up to format 2, a pickle held the record itself
            record = without_padding(state["_record"])
        object.__setattr__(self, "_record", record)

    def scores(self, scoring: Any, *, on: str = "test") -> dict[str, Array]:
        """Score each model on each split, as ``cross_validate`` would.

        Parameters
        ----------
        scoring : str or scorer
            A scorer's name or a ``make_scorer`` object; or the name of a score of items.
        on : {"test", "train"}, default="test"
            "train" needs ``include_train=True``.

        Returns
        -------
        dict of str to ndarray of shape (n_splits,)
            For fitted models, one score a training run. NaN for a failed fit. A split where the
            metric is undefined gets scikit-learn's value, or NaN if it has none, and a warning.
        """
        check_choice(on, "on", ("test", "train"))
        return split_scores(self._record, scoring, on)

    def confusion_matrices(self) -> dict[str, Array]:
        """Count each split's test rows by true class (rows) and predicted class (columns).

        Returns
        -------
        dict of str to ndarray of shape (n_splits, n_classes, n_classes)
            In the order of :attr:`classes`; weighted if the scores are; NaN for a failed fit.
            If some answers are of no class, a further column holds them.
        """
        return confusion_matrices(record_of(self))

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
            An answer of no class is None. For items, the keys are the names of their scores.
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
        each stored method, with the class appended where it has a column a class; for items,
        ``model``, ``item`` and the scores. Then come any ``groups``, ``sample_weight``, ``time``,
        ``ids`` and kept columns. Where more must be said, such as the positive class or a failed
        fit, a column ``about`` says it on each model's first line.

        :meth:`from_frame` reads it back, also from a CSV file. It needs ``splits`` only if they
        did not train on all the other rows.
        """
        return frame_of_record(self._record)

    def select(self, names: str | Iterable[str], *, n_splits: int | None = None) -> "Evaluation":
        """Keep some of the models, and perhaps only the first splits.

        Parameters
        ----------
        names : str or list of str
            The models to keep, in the order wanted.
        n_splits : int, optional
            Keep only so many of the splits, from the first. By default all are kept.

        Returns
        -------
        Evaluation
            A new one, of the same rows.

        Examples
        --------
        >>> from sklearn_evalkit import Evaluation
        >>> given = {"low": {"predict": [1, 2]}, "high": {"predict": [3, 4]}}
        >>> Evaluation.from_test_set([1.5, 3], given).select("high").names
        ['high']
        """
        record = selected(self._record, [names] if isinstance(names, str) else [*names])
        return Evaluation(record if n_splits is None else with_first_splits(record, n_splits))

    def rename(self, names: Mapping[str, str]) -> "Evaluation":
        """Give some models other names, such as before merging two versions of one.

        Parameters
        ----------
        names : dict of str to str
            From old names to new ones.

        Returns
        -------
        Evaluation
            A new one, of the same predictions.

        Examples
        --------
        >>> from sklearn_evalkit import Evaluation
        >>> ev = Evaluation.from_test_set([0, 1], {"mine": {"predict_proba": [0.1, 0.4]}})
        >>> ev.merge(ev.decide(threshold=0.2).rename({"mine": "mine at 0.2"})).names
        ['mine', 'mine at 0.2']
        """
        return Evaluation(renamed(self._record, names))

    def merge(self, *others: "Evaluation", max_bytes: float = MAX_BYTES) -> "Evaluation":
        """Add the models of other evaluations, with no fit.

        Parameters
        ----------
        *others : Evaluation
            Of the same rows, weights, groups and splits, and of models with other names. Fitted
            models may differ in their number of runs. Items are matched by their ids.
        max_bytes : int, default=8 GiB
            Refuse a result that would be larger.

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
        records = [self._record, *(other._record for other in others)]
        check_merged_size(records, max_bytes)
        return Evaluation(merged(records))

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
        return Evaluation(one_vs_rest(record_of(self), label))

    def decide(
        self,
        *,
        threshold: float | Mapping[str, float] | None = None,
        cost_matrix: Any = None,
        labels: ArrayLike | None = None,
    ) -> "Evaluation":
        """Predict by one decision rule on the stored probabilities, with no fit.

        Parameters
        ----------
        threshold : float or dict of str to float, optional
            Predict the positive class where its probability is at least this. A dict gives models
            their own, and leaves the others as they are.
        cost_matrix : mapping or array-like, optional
            In place of ``threshold``: predict the class of least expected cost. It is as in
            :func:`expected_cost`, and a mapping's value may be one cost a row, by position.
        labels : array-like, optional
            The order of the classes in a ``cost_matrix`` that is an array.

        Returns
        -------
        Evaluation
            A new one, in which every model's ``predict`` follows the rule.

        See Also
        --------
        choose_threshold : The threshold that keeps a promise.
        MinimumCostClassifier : The rule of least cost as an estimator, to deploy.

        Examples
        --------
        >>> from sklearn_evalkit import Evaluation
        >>> ev = Evaluation.from_test_set([0, 1, 1], {"mine": {"predict_proba": [0.1, 0.3, 0.8]}})
        >>> ev.decide(threshold=0.25).predictions("mine")["predict"][0].tolist()
        [0, 1, 1]
        """
        record_of(self).check_responses("decide", ("predict_proba",))
        return Evaluation(
            decided(self._record, threshold=threshold, cost_matrix=cost_matrix, labels=labels)
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one ``.npz`` file, with no pickle in it, to exactly ``path``.

        An interrupted save leaves any earlier file intact.
        """
        with replacing(path) as file:
            write_record(self._record, file)


def _way_in(given: Any) -> str:
    if hasattr(given, "refit") or (isinstance(given, Mapping) and "params" in given):
        return (
            " To see which candidates of a fitted search are really worse, call "
            "compare_candidates(search, X, y). For the score of the tuned model, pass on the "
            "result of evaluate(search, X, y)."
        )
    if isinstance(given, Mapping) and "fit_time" in given:
        return (
            " Call cross_validate with return_estimator=True and return_indices=True, and pass "
            "its result to Evaluation.from_cv_results(results, X, y)."
        )
    return ""


def record_of(ev: Any, average: str = "auto", *, takes_items: bool = False) -> Record:
    if not isinstance(ev, Evaluation):
        raise TypeError(
            f"ev must be an Evaluation, as evaluate returns; got {type(ev).__name__}.{_way_in(ev)}"
        )
    if ev._record.target.scores and not takes_items:
        raise ValueError(
            "This needs labels and predictions, but ev holds only scores of items. Of those, ask "
            "summarize, compare, compare_subgroups, select_best, hard_rows, rank_models or report. "
            "Predictions come in through Evaluation.from_columns."
        )
    check_choice(average, "average", AVERAGES)
    return ev._record if average == "auto" else replace(ev._record, average=average)

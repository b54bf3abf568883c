"""The ways to make an Evaluation of work that was done elsewhere."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from numpy.typing import ArrayLike

from .._record import Record
from .._responses import METHODS
from .._sheet import Sheet
from .._size import MAX_BYTES
from ._about import About
from ._cv_results import record_of_cv_results
from ._frames import record_of_frame
from ._imports import record_of_predictions, record_of_test_set
from ._items import record_of_scores
from ._storage import read_record
from ._wide import record_of_columns


def _about_rows(groups: Any, sample_weight: Any, time: Any, ids: Any, keep: Any) -> dict[str, Any]:
    return {
        "groups": groups,
        "sample_weight": sample_weight,
        "time": time,
        "ids": ids,
        "keep": keep,
    }


@dataclass(frozen=True, eq=False, repr=False)
class Constructors:
    _record: Record

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a file that this or an earlier release saved. No code in it can run."""
        with Path(path).open("rb") as file:
            return cls(read_record(file, repr(os.fspath(path))))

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
        time: ArrayLike | None = None,
        ids: ArrayLike | None = None,
        keep: Any = None,
        sample_weight: ArrayLike | None = None,
        trust_frozen: bool = False,
        max_bytes: float = MAX_BYTES,
    ) -> Self:
        """Make an Evaluation from the models that ``cross_validate`` fitted, with no refit.

        Parameters
        ----------
        cv_results : dict
            From ``cross_validate(..., return_estimator=True, return_indices=True)``.
        X, y : array-like
            The data that it was given, in that order. They are checked against its test scores.
        name : str, optional
            The model's name; by default its class's.
        groups : array-like of shape (n_samples,), optional
            Rows that belong together, such as a patient's visits. Intervals allow for them.
        pos_label : label, optional
            The positive class of two. Needed unless the labels are 0/1, -1/1 or bool.
        sample_weight : array-like of shape (n_samples,), optional
            How much each row counts in a score.
        time : array-like of shape (n_samples,), optional
            Each row's date or number. Rows of one time are one period.
        ids : array-like of shape (n_samples,), optional
            A label for each row, by which :func:`hard_rows` and a report list it.
        keep : DataFrame or dict, optional
            Further columns to store, so that ``by`` can name them.
        trust_frozen : bool, default=False
            Your word that the parts of a model that stay fitted never saw these rows. Without it
            such a model gets no intervals.
        max_bytes : int, default=8 GiB
            Refuse predictions that would take more than this to store.

        Returns
        -------
        Evaluation
            Of one model.
        """
        about_rows = _about_rows(groups, sample_weight, time, ids, keep)
        return cls(
            record_of_cv_results(
                cv_results, X, y, name, trust_frozen, pos_label, max_bytes, **about_rows
            )
        )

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
        time: ArrayLike | None = None,
        ids: ArrayLike | None = None,
        keep: Any = None,
        train_predictions: Mapping[str, Mapping[str, Any]] | None = None,
        full_predictions: Mapping[str, Mapping[str, Any]] | None = None,
        max_bytes: float = MAX_BYTES,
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
            methods. Columns that are named for their classes go by name. A lone column of scores
            is the positive class's. A missing ``predict`` is the most probable class.
        classes : array-like, optional
            All the classes, in the order of the columns. Any other answer then counts as wrong,
            and without ``pos_label`` a lone column is the last class's. By default the sorted
            labels; but numbers other than 0 and 1 with only ``predict`` are a regression.
        groups : array-like of shape (n_samples,), optional
            Rows that belong together, such as a patient's visits. Intervals allow for them.
        sample_weight : array-like of shape (n_samples,), optional
            How much each row counts in a score.
        pos_label : label, optional
            The positive class of two. Needed unless the labels are 0/1, -1/1 or bool.
        time : array-like of shape (n_samples,), optional
            Each row's date or number. Rows of one time are one period.
        ids : array-like of shape (n_samples,), optional
            A label for each row, by which :func:`hard_rows` and a report list it.
        keep : DataFrame or dict, optional
            Further columns to store, so that ``by`` can name them.
        train_predictions : dict, optional
            As ``predictions``, on each split's training rows.
        full_predictions : dict, optional
            For each model, one array a method: the fit on all rows, on those rows.
            :func:`point632` needs it.
        max_bytes : int, default=8 GiB
            Refuse predictions that would take more than this to store.

        Returns
        -------
        Evaluation
            With its columns rearranged to the sorted classes.
        """
        given = {"test": predictions, "train": train_predictions, "full": full_predictions}
        about_rows = _about_rows(groups, sample_weight, time, ids, keep)
        return cls(
            record_of_predictions(
                y, splits, given, classes, max_bytes, pos_label=pos_label, **about_rows
            )
        )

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
        time: ArrayLike | None = None,
        ids: ArrayLike | None = None,
        keep: Any = None,
        max_bytes: float = MAX_BYTES,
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
            All the classes, in the order of the columns of probabilities. Any other answer then
            counts as wrong. By default the sorted labels.
        groups : array-like of shape (n_samples,), optional
            Rows that belong together, such as a patient's visits. Intervals allow for them.
        sample_weight : array-like of shape (n_samples,), optional
            How much each row counts in a score.
        pos_label : label, optional
            The positive class of two. Needed unless the labels are 0/1, -1/1 or bool.
        time : array-like of shape (n_samples,), optional
            Each row's date or number. Rows of one time are one period.
        ids : array-like of shape (n_samples,), optional
            A label for each row, by which :func:`hard_rows` and a report list it.
        keep : DataFrame or dict, optional
            Further columns to store, so that ``by`` can name them.
        max_bytes : int, default=8 GiB
            Refuse predictions that would take more than this to store.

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
        about_rows = _about_rows(groups, sample_weight, time, ids, keep)
        return cls(
            record_of_test_set(
                y, predictions, classes, max_bytes, pos_label=pos_label, **about_rows
            )
        )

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
        time: ArrayLike | None = None,
        ids: ArrayLike | None = None,
        keep: Any = None,
        y: ArrayLike | None = None,
        max_bytes: float = MAX_BYTES,
    ) -> Self:
        """Make an Evaluation from a long table of predictions, as :meth:`to_frame` writes it.

        Parameters
        ----------
        frame : pandas or polars DataFrame
            A line for each prediction, in any order. The columns are ``model``, ``row`` (the
            position in the data), ``y_true``, the responses (``predict``,
            ``predict_proba_<class>``, ``decision_function``), and perhaps ``run`` or ``split``.
            A response may be empty for a whole model. ``groups``, ``sample_weight``, ``ids`` and
            the ``about`` of :meth:`to_frame` are read too.
        splits : iterable of (train, test), or "rest", optional
            Needed with a ``split`` column: the row positions, or "rest" if each split trained on
            all other rows. A split that a model lacks altogether is a failed fit.
        classes : array-like, optional
            All the classes; any other answer then counts as wrong. By default the labels, and those
            that the columns are named for.
        groups : str or array-like, optional
            Rows that belong together, such as a patient's visits. Intervals allow for them. A
            column's name, or one value for each row of the data.
        sample_weight : str or array-like, optional
            How much each row counts in a score. A column's name, or one value for each row of the
            data.
        time : str or array-like, optional
            Each row's date or number. Rows of one time are one period. A column's name, or one
            value for each row of the data.
        ids : str or array-like, optional
            A label for each row, by which :func:`hard_rows` and a report list it. A column's name,
            or one value for each row of the data.
        pos_label : label, optional
            The positive class of two. Needed unless the labels are 0/1, -1/1 or bool.
        keep : str or list of str, optional
            Further columns to store, so that ``by`` can name them.
        y : array-like of shape (n_samples,), optional
            The whole target, where some rows are in no test set. Without it they are masked in
            :attr:`y`, and class shares are those of the tested rows.
        max_bytes : int, default=8 GiB
            Refuse predictions that would take more than this to store.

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
        about_rows = _about_rows(groups, sample_weight, time, ids, keep)
        sheet = Sheet.without_blank_lines(frame)
        return cls(record_of_frame(sheet, splits, classes, y, pos_label, max_bytes, **about_rows))

    @classmethod
    def from_columns(
        cls,
        frame: Any,
        y: Any,
        *,
        predict: Any = None,
        predict_proba: Any = None,
        decision_function: Any = None,
        model: str | None = None,
        classes: ArrayLike | None = None,
        pos_label: Any = None,
        groups: ArrayLike | None = None,
        time: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        ids: ArrayLike | None = None,
        keep: Any = None,
        max_bytes: float = MAX_BYTES,
    ) -> Self:
        """Make an Evaluation from a table of one test set, with a column or lines for each model.

        Parameters
        ----------
        frame : DataFrame
            Of pandas, polars or pyarrow. Blank lines are skipped.
        y : str or array-like
            The target's column, or its values.
        predict, predict_proba, decision_function : list of str or dict, optional
            Columns, one a model and named for it; or ``{model: column or columns}``. A lone column
            of scores is the positive class's. Several go by the classes that they are named for,
            as "p_cat" is, or else ``classes`` must give their order.
        model : str, optional
            For a long table: the column of each line's model. ``ids`` then names the column that
            matches the models' lines, and the three arguments above name one model's columns.
        classes : array-like, optional
            All the classes. Any other answer, or none, then counts as wrong.
        pos_label : label, optional
            The positive class. Text labels beside a lone column of scores need it; or else the
            column is that of the last of ``classes``.
        groups : str or array-like, optional
            Rows that belong together, such as a patient's visits.
        time : str or array-like, optional
            Each row's date or number. Rows of one time are one period.
        sample_weight : str or array-like, optional
            Weights for the scores.
        ids : str or array-like, optional
            A label for each row. By default a pandas frame's index.
        keep : str or list of str, optional
            Further columns to store, so that ``by`` can name them.
        max_bytes : int, default=8 GiB
            Refuse predictions that would take more than this to store.

        Returns
        -------
        Evaluation
            Of fitted models on one test set.

        See Also
        --------
        Evaluation.from_scores : For scores of items, with no labels.
        Evaluation.from_frame : For a long table, with several runs or splits.

        Examples
        --------
        >>> import pandas as pd
        >>> from sklearn_evalkit import Evaluation
        >>> frame = pd.DataFrame({"label": ["fraud", "ok", "ok"], "new": [0.9, 0.2, 0.6]})
        >>> ev = Evaluation.from_columns(frame, "label", predict_proba=["new"], pos_label="fraud")
        >>> ev.scores("precision")["new"].tolist()
        [0.5]
        """
        given = dict(zip(METHODS, (predict, predict_proba, decision_function), strict=True))
        about_rows = _about_rows(groups, sample_weight, time, ids, keep)
        sheet = Sheet.without_blank_lines(frame)
        options = model, classes, pos_label, max_bytes
        return cls(record_of_columns(sheet, y, given, *options, **about_rows))

    @classmethod
    def from_scores(
        cls,
        frame: Any,
        *,
        score: Any = "score",
        model: str = "model",
        item: Any = "item",
        groups: ArrayLike | None = None,
        time: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        keep: Any = None,
        greater_is_better: Any = True,
        bounds: Any = None,
        max_bytes: float = MAX_BYTES,
    ) -> Self:
        """Make an Evaluation from scores that models got item by item, such as graded answers.

        Parameters
        ----------
        frame : DataFrame
            A line for each model and item, in any order. Further lines of a model and item are
            repeated samples, and are averaged. Every model must have every item.
        score : str or list of str, default="score"
            The columns of scores. Their names are the metrics, as in ``summarize(ev, "score")``.
        model : str, default="model"
            The column of the models' names. A file of one model needs none.
        item : str or list of str, default="item"
            The column that names the item, or several that do so together.
        groups : str, optional
            A column of items that belong together, such as the questions on one passage. The
            intervals are then for new groups, so few groups make them wide.
        time : str, optional
            A column of each item's date or number. Items of one time are one period.
        sample_weight : str, optional
            A column of each item's weight.
        keep : str or list of str, optional
            Further columns to store, so that ``by`` can name them, as it can ``groups``.
        greater_is_better : bool or dict of str to bool, default=True
            False for a loss, which tables then show negated, as they do a scorer's.
        bounds : (low, high) or dict of str to (low, high), optional
            The least and the greatest possible score, or None for an open end. Intervals keep
            within them, and allow for unseen items at either. A score of 0 or 1 has (0, 1).
        max_bytes : int, default=8 GiB
            Refuse predictions that would take more than this to store.

        Returns
        -------
        Evaluation
            Its rows are the items, in order of appearance. Its ``y`` is None.

        See Also
        --------
        Evaluation.from_columns : For predictions beside their labels.

        Examples
        --------
        >>> import pandas as pd
        >>> from sklearn_evalkit import Evaluation
        >>> grades = pd.DataFrame({"model": "mine", "item": list("aab"), "score": [1, 0, 1]})
        >>> Evaluation.from_scores(grades).scores("score")["mine"].tolist()
        [0.75]
        """
        about_rows = _about_rows(groups, sample_weight, time, None, keep)
        options = score, model, item, greater_is_better, bounds, max_bytes
        sheet = Sheet.without_blank_lines(frame)
        if "scores" in About.of(sheet).shared:
            raise ValueError("to_frame wrote this frame. Read it with Evaluation.from_frame.")
        return cls(record_of_scores(sheet, *options, **about_rows))

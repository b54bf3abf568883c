"""How good is each model at each class?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._sentences import note
from .._validation import check_fraction
from ..evaluation import Evaluation, Tested, one_vs_rest, record_of
from ..inference import Inquiry
from ..metrics import several_scorings
from . import _notes
from ._summarize import summary_row
from ._table import Table

# A class with fewer rows or groups than this in a test set is missing from some.
_FEW_A_SPLIT = 3


@dataclass(frozen=True)
class ClassRow:
    model: str
    label: Any
    n: int
    metric: str
    estimate: float | None
    low: float | None
    high: float | None
    standard_error: float | None = None


def summarize_classes(
    ev: Evaluation,
    scoring: Any = ("precision", "recall", "f1"),
    *,
    confidence_level: float = 0.95,
    average: str = "auto",
) -> Table[ClassRow]:
    """Estimate each model's scores for each class against the rest, with intervals.

    Parameters
    ----------
    ev : Evaluation
        Of classifiers.
    scoring : str, scorer, or a list or dict of them
        Any that serve two classes, such as ``"roc_auc"``. Each class is the positive one in turn.
    confidence_level : float, default=0.95
        The intended coverage of each interval.
    average : {"auto", "splits", "rows"}, default="auto"
        Take the mean over the splits, or score all their predictions together. "auto" does the
        second where the test sets are unequal or small.

    Returns
    -------
    Table
        A row for each model, class and metric: ``model``, ``label``, ``n`` (its tested rows),
        ``metric``, ``estimate``, ``low`` and ``high``. Each row also has its ``standard_error``.

    See Also
    --------
    Evaluation.one_vs_rest : One class against the rest, for any other question.
    ConfusionDisplay : Which classes are taken for which.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from sklearn_evalkit import evaluate, summarize_classes
    >>> ev = evaluate(GaussianNB(), *load_iris(return_X_y=True), cv=5)
    >>> [(row.label, row.n, round(row.estimate, 2)) for row in summarize_classes(ev, "recall")]
    [(0, 50, 1.0), (1, 50, 0.94), (2, 50, 0.92)]
    """
    record, level = record_of(ev, average), check_fraction(confidence_level, "confidence_level")
    target, scorings = record.target, several_scorings(scoring)
    if target.classes is None:
        raise ValueError("summarize_classes needs classifiers, but the models are regressors.")
    if bound := [each.name for each in scorings if each.bound_to is not None]:
        raise ValueError(
            f"scoring {bound} has a pos_label of its own, but here each class is the positive one "
            "in turn. Pass the scorer without it."
        )
    tested = Tested.of_all(record)
    share_in_a_split = record.splits.test.sizes.mean() / tested.n_rows
    whole = Inquiry.of(record)
    notes = [
        note("scope.classes"),
        _notes.scope(whole, level),
        *_notes.about_record(whole),
    ]
    by_model: dict[str, list[ClassRow]] = {name: [] for name in record.models}
    is_used = {name: Tested(record, record.usable(name)).times > 0 for name in record.models}
    for label in target.classes_in_order:
        two_classes = one_vs_rest(record, label)
        inquiry = Inquiry.of(two_classes)
        # As for a subgroup: a rare class is missing from some test sets, so its counts are pooled.
        n_clusters = np.count_nonzero(tested.by_cluster(tested.times * two_classes.target.y))
        if n_clusters * share_in_a_split < _FEW_A_SPLIT:
            inquiry = inquiry.as_subgroup()
            notes.append(note("averaging.rare_class"))
        metrics = [two_classes.metric(each) for each in scorings]
        for name, rows in by_model.items():
            n = int(two_classes.target.y[is_used[name]].sum())
            for metric in metrics:
                row = summary_row(inquiry, name, metric, level, notes)
                numbers = row.estimate, row.low, row.high, row.standard_error
                rows.append(ClassRow(name, label, n, metric.name, *numbers))
        notes += _notes.about_metrics(inquiry, metrics)
    return Table([row for rows in by_model.values() for row in rows], notes)

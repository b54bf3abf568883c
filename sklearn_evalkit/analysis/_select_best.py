"""The best of many, less the luck of having been picked."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._sentences import note
from .._validation import Seed, check_count, check_fraction, make_rng
from ..evaluation import Evaluation, record_of
from ..inference import Inquiry, estimate, regret
from . import _notes
from ._table import Table


@dataclass(frozen=True)
class SelectionRow:
    model: str
    score: float
    corrected_score: float | None
    low: float | None = None
    high: float | None = None
    standard_error: float | None = None


def select_best(
    ev: Evaluation,
    scoring: Any = None,
    *,
    n_resamples: int | None = None,
    random_state: Seed = None,
    confidence_level: float = 0.95,
    average: str = "auto",
) -> Table[SelectionRow]:
    """Pick the best model, and remove the optimism that picking adds to its score.

    Rows (or groups) are resampled; the best model on the drawn rows is scored on the others
    (Tsamardinos et al., 2018). Nothing is refitted.

    Parameters
    ----------
    ev : Evaluation
        Of all the models that were tried.
    scoring : str or scorer
        A scorer's name or a ``make_scorer`` object; or the name of a score of items.
    n_resamples : int, optional
        By default 500.
    random_state : int, RandomState or None, default=None
        Seeds the resamples.
    confidence_level : float, default=0.95
        The intended coverage of the interval.
    average : {"auto", "splits", "rows"}, default="auto"
        Take the mean over the splits, or score all their predictions together. "auto" does the
        second where the test sets are unequal or small.

    Returns
    -------
    Table
        One row: ``model``, its ``score``, and the ``corrected_score`` to report, with its limits
        ``low`` and ``high``. It also has its ``standard_error``.

    See Also
    --------
    compare : Whether the best is really better than the others.

    References
    ----------
    Tsamardinos, Greasidou and Borboudakis (2018), "Bootstrapping the out-of-sample predictions
    for efficient and accurate cross-validation", Machine Learning 107.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from sklearn_evalkit import evaluate, select_best
    >>> models = {f"k={k}": KNeighborsClassifier(k) for k in (1, 5, 15, 25)}
    >>> ev = evaluate(models, *load_iris(return_X_y=True), cv=5)
    >>> (best,) = select_best(ev, "accuracy", random_state=0)
    >>> best.corrected_score < best.score
    True
    """
    record = record_of(ev, average, takes_items=True)
    level = check_fraction(confidence_level, "confidence_level")
    inquiry, metric = Inquiry.of(record), record.metric(scoring)
    metric.check_can_rank()
    n_resamples = check_count(500 if n_resamples is None else n_resamples, "n_resamples")
    if unscored := inquiry.why_unscored(metric):
        raise ValueError(str(unscored))
    measured = [inquiry.measure(name, metric) for name in record.fitted_names]
    candidates = inquiry.paired(*measured)
    if not all(each.n_scores for each in candidates):
        raise ValueError(
            f"There is no split on which every model has a {metric.name}. Leave out the models "
            "that fail, or use larger test sets."
        )
    best = int(np.argmax([each.estimate for each in candidates]))
    name, score = candidates[best].name, float(candidates[best].estimate)
    notes = [
        note(
            "scope.best",
            n=len(candidates),
            by=_notes.by_metric(record, metric),
            design=inquiry.record.design,
        ),
        _notes.shared_splits(measured, candidates),
        *_notes.about_record(inquiry),
        *_notes.about_scores(inquiry, measured[best]),
        *_notes.about_metrics(inquiry, [metric]),
    ]
    if _notes.may_leak(record):
        return Table([SelectionRow(name, score, None)], notes)
    if candidates[best].tested.n_clusters < 2:
        return Table([SelectionRow(name, score, None)], [*notes, note("too_few.resamples")])
    optimism = regret(candidates, best, n_resamples, make_rng(random_state))
    own = estimate(inquiry, candidates[best]).lowered(optimism)
    notes += [note("reading.corrected", percent=100 * level), own.reason]
    return Table(
        [SelectionRow(name, score, own.value, *own.limits(level), own.standard_error)], notes
    )

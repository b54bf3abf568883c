"""The best of many, less the luck of having been picked."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._validation import Array, Seed, check_count, make_rng
from ..evaluation._evaluation import Evaluation, record_of
from ..evaluation._measure import measure, measure_pooled
from ..evaluation._record import Record
from ..inference import rule_for
from ..metrics._kernels import Metric, Scoring, SmoothKernel
from ..stats._bootstrap import chunk_sizes, draw_counts, scorer_of_counts
from . import _notes
from ._table import Table


@dataclass(frozen=True)
class SelectionRow:
    model: str
    score: float
    corrected_score: float | None


def select_best(
    ev: Evaluation, scoring: Any, *, n_resamples: int | None = None, random_state: Seed = None
) -> Table[SelectionRow]:
    """Pick the best model, and remove the optimism that picking adds to its score.

    Rows (or groups) are resampled; the best model on the drawn rows is scored on the others
    (Tsamardinos et al., 2018). Nothing is refitted.

    Parameters
    ----------
    ev : Evaluation
        Of all the models that were tried.
    scoring : str or scorer
        A scorer's name or a ``make_scorer`` object.
    n_resamples : int, optional
        By default 500, or 50 for a metric that must be replayed through its scorer.
    random_state : int, RandomState or None, default=None
        Seeds the resamples.

    Returns
    -------
    Table
        One row: ``model``, its ``score``, and the ``corrected_score`` to report.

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
    record = record_of(ev)
    metric = record.metric(Scoring.of(scoring))
    if n_resamples is None:
        n_resamples = 500 if isinstance(metric.kernel, SmoothKernel) else 50
    check_count(n_resamples, "n_resamples")
    names = record.fitted_names
    shared = np.all([record.usable(name) for name in names], axis=0)
    if record.design.one_row_tests and not metric.kernel.poolable:
        raise ValueError(_notes.cannot_pool(metric))
    if record.design.one_row_tests and shared.any():
        found = [measure_pooled(record, name, metric, shared) for name in names]
    else:
        found = [measure(record, name, metric) for name in names]
    scores = np.array([each.scores for each in found])
    shared = ~np.isnan(scores).any(axis=0)
    if not shared.any():
        raise ValueError(
            f"There is no split on which every model has a {metric.name}. Leave out the models "
            "that fail, or use larger test sets."
        )
    means = scores[:, shared].mean(axis=1)
    best = int(means.argmax())
    notes = [
        f"The best of {len(names)} by {metric.name}, from {record.design}.",
        *_notes.failed_fits(record),
        _notes.undefined_splits(names[best], metric, scores[best], found[best].undefined),
    ]
    corrected = None
    if record.design.leak:
        notes.append(f"There is no corrected score, because {rule_for(record.design).obstacle}")
    else:
        losses = _regrets(record, metric, names, best, shared, n_resamples, make_rng(random_state))
        if len(losses):
            value = metric.sign * (means[best] - max(losses.mean(), 0))
            corrected = metric.signed(value, value)[0]
        notes.append(
            "corrected_score is what picking this way can be expected to score on new data. It "
            "allows only for the models in this evaluation."
            if len(losses)
            else "There is no corrected score: too few rows are left out of the resamples."
        )
    return Table([SelectionRow(names[best], float(means[best]), corrected)], notes)


def _regrets(
    record: Record,
    metric: Metric,
    names: list[str],
    best: int,
    splits: Array,
    n_resamples: int,
    rng: np.random.Generator,
) -> Array:
    """By resample, how far its pick falls short of the overall best on the rows left out.

    Scoring both on the same rows cancels those rows' luck, and a metric's small-sample bias.
    """
    groups, n_rows = record.target.groups, record.splits.n_rows
    n_units = n_rows if groups is None else int(groups.max()) + 1
    scorers, elements = [], n_units
    for name in names:
        method = metric.method_among(record.responses(name, "test"), name)
        rows, batch = record.batch_of_splits(name, method, splits, pooled=metric.kernel.poolable)
        cells = metric.kernel.cells(batch)
        scorers.append(scorer_of_counts(cells, rows if groups is None else groups[rows], n_units))
        elements = max(elements, cells.size)
    regrets = []
    for size in chunk_sizes(n_resamples, elements):
        counts = draw_counts(n_units, size, rng)
        drawn = metric.sign * np.array([score(counts) for score in scorers])
        picks = np.nan_to_num(drawn, nan=-np.inf).argmax(axis=0)
        left_out = (counts == 0).astype(np.float64)
        regret = scorers[best](left_out)
        for pick in np.unique(picks):
            regret[picks == pick] -= scorers[pick](left_out[picks == pick])
        regrets.append(metric.sign * regret[~np.isnan(regret + drawn[best])])
    return np.concatenate(regrets)

"""Which rows do the models get most wrong?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._sentences import Note, note
from .._validation import Array, as_list, check_count
from ..evaluation import Evaluation, Record, Tested, record_of
from ..inference import Inquiry
from . import _notes
from ._losses import Loss
from ._table import Table

_MOST_DRIVERS, _LEAST_SHARE_EACH, _TIMES_THE_USUAL = 10, 0.05, 30


@dataclass(frozen=True)
class HardRow:
    row: int
    y_true: Any
    predicted: Any
    loss: float


@dataclass(frozen=True)
class NamedHardRow(HardRow):
    id: Any = None


@dataclass(frozen=True)
class HardItem:
    row: int
    id: Any
    score: float


def hard_rows(ev: Evaluation, *, loss: Any = "auto", n: int = 20) -> Table[Any]:
    """List the rows with the greatest mean loss over all models and splits.

    Rows that every model gets wrong are often mislabelled, or lack a feature that explains them.

    Parameters
    ----------
    ev : Evaluation
        The stored predictions. For one model's rows, pass ``ev.select([name])``.
    loss : {"auto", "squared", "absolute", "zero_one", "brier", "log"} or scorer, default="auto"
        The loss of one row. "auto" is squared for regressors; for classifiers it is Brier loss if
        all have probabilities, and else 0-1. For items it is the name of a score, by default the
        first. A scorer of :func:`make_cost_scorer` gives each row's cost.
    n : int, default=20
        How many rows to list, at most.

    Returns
    -------
    Table
        Worst first: ``row`` (its position, as for ``X.iloc``), ``y_true``, ``predicted`` (the
        mean prediction, or the label predicted most often) and ``loss``; and ``id`` if the rows
        have :attr:`~Evaluation.ids`. For items: ``row``, ``id`` and the models' mean ``score``.

    See Also
    --------
    compare_subgroups : Whether whole groups of rows are served worse.

    Examples
    --------
    >>> from sklearn_evalkit import Evaluation, hard_rows
    >>> ev = Evaluation.from_test_set([1.0, 2.0, 9.0], {"mine": {"predict": [1.5, 2.0, 3.0]}})
    >>> hard_rows(ev, n=1)[0]
    HardRow(row=2, y_true=9.0, predicted=3.0, loss=36.0)
    """
    inquiry, n = Inquiry.of(record_of(ev, takes_items=True)), check_count(n, "n")
    record, target = inquiry.record, inquiry.record.target
    if target.scores:
        return _hard_items(record, next(iter(target.scores)) if loss == "auto" else loss, n)
    chosen = Loss.of(record, loss)
    totals, n_models = np.zeros((2, len(target.y)))
    shares = {}
    for name in record.fitted_names:
        times = Tested(record, record.usable(name)).times
        shares[name] = (times > 0) / np.maximum(times, 1)
        n_models += times > 0
        for _, rows, losses in chosen.of_predictions(record, name):
            np.add.at(totals, rows, losses * shares[name].take(rows))
    tested = np.flatnonzero(n_models)
    if not len(tested):
        raise ValueError("No row that has weight was tested. Give the test rows some weight.")
    means = totals[tested] / n_models[tested]
    n_easier = max(len(means) - n, 0)
    contenders = np.flatnonzero(means >= np.partition(means, n_easier)[n_easier])
    order = contenders[np.argsort(-means[contenders], kind="stable")[:n]]
    worst = tested[order]
    columns = worst, target.decode(target.y[worst]), consensus(record, shares, worst), means[order]
    notes = [
        note(
            "scope.hard_rows",
            n=len(worst),
            n_rows=len(tested),
            loss=chosen.name,
            design=record.design,
        ),
        note("reading.hard", faults="wrong labels and missing features", noun="row"),
        *_notes.independent_units(inquiry),
        *_notes.flaws(inquiry),
        *chosen.notes,
        _drivers(means if target.weight is None else means * target.weight[tested], chosen.name),
        None if target.weight is None else note("weights.unused"),
    ]
    values = [column.tolist() for column in columns]
    if target.ids is None:
        return Table(map(HardRow, *values), notes)
    return Table(map(NamedHardRow, *values, as_list(target.ids[worst])), notes)


def _drivers(losses: Array, loss: str) -> Note | None:
    """A caution, if a few rows hold half of the loss, and each of them far more than is usual."""
    total, n_rest = losses.sum(), max(len(losses) - _MOST_DRIVERS, 0)
    largest = np.partition(losses, n_rest)[n_rest:]
    drivers = largest[largest > _LEAST_SHARE_EACH * total]
    usual = (total - drivers.sum()) / max(np.count_nonzero(losses) - len(drivers), 1)
    drivers = drivers[drivers > _TIMES_THE_USUAL * usual]
    if losses.min() < 0 or usual <= 1e-12 * total or not drivers.sum() > total / 2:
        return None
    return note(
        "outliers", n=len(drivers), n_rows=len(losses), share=drivers.sum() / total, loss=loss
    )


def _hard_items(record: Record, score: str, n: int) -> Table[HardItem]:
    sign, weight = record.metric(score).sign, record.target.weight
    means = np.mean([record.responses(name, "test")[score] for name in record.models], axis=0)
    items = np.arange(len(means)) if weight is None else np.flatnonzero(weight)
    worst = items[np.argsort(sign * means[items], kind="stable")[:n]]
    extreme = "lowest" if sign > 0 else "highest"
    notes = [
        note("scope.hard_items", n=len(worst), n_items=len(items), extreme=extreme, score=score),
        note("reading.hard", faults="wrong answer keys and unclear items", noun="item"),
    ]
    ids = as_list(record.target.row_ids[worst])
    return Table(map(HardItem, worst.tolist(), ids, means[worst].tolist()), notes)


def consensus(record: Record, shares: dict[str, Array], rows: Array) -> Array:
    """What the models say of some rows, with each model counting once."""
    test, classes = record.splits.test, record.target.classes
    place = np.full(record.splits.n_rows, -1)
    place[rows] = np.arange(len(rows))
    wanted = (place >= 0)[test.values]
    votes = np.zeros((len(rows), 1 if classes is None else len(classes) + 1))
    for name, share in shares.items():
        kept = np.flatnonzero(wanted & np.repeat(record.usable(name), test.sizes))
        of_row, responses = test.values[kept], record.responses(name, "test")
        if classes is None:
            np.add.at(votes[:, 0], place[of_row], share[of_row] * responses["predict"][kept])
        elif "predict" in responses:
            np.add.at(votes, (place[of_row], responses["predict"][kept]), share[of_row])
        else:
            said = responses["predict_proba"][kept].argmax(axis=1)
            np.add.at(votes, (place[of_row], said), share[of_row])
    if classes is None:
        return np.asarray(votes[:, 0] / sum(share[rows] > 0 for share in shares.values()))
    return record.target.decode(votes.argmax(axis=1))

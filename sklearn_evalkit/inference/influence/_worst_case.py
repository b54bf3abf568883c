"""How far rows that were not seen could move a classifier's score, or a bounded score of items.

A variance sees no doubt where nothing went wrong. So rows of each class, right and wrong, are added
to the test sets, and the metric itself says how far they move it.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..._validation import Array
from ...evaluation import Tested
from ...metrics import Batch, Cells, Metric, count_cells, divide
from ._replication import in_chunks

#: Budgets: with more classes than this, the rarest and the commonest stand for the others.
_CLASSES_OF_LABELS, _CLASSES_OF_SCORES = 5, 3
#: Tolerances: for rounding, for a change that is a jump, and for an end that is 0 or 1.
_ROUNDING, _JUMP, _NEAR_A_BOUND = 1e-13, 0.2, 0.03


class _AddedRows(NamedTuple):
    """Each of the targets will meet each of the responses."""

    y: Array
    said: Array
    #: For each row of the record, the position of the target that stands for it.
    kind: Array


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """k more rows of one kind move the score by ``slope k / (1 + dilution k)``.

    For a share of m trials that is exact, with a dilution of 1 / m. The first two axes are the
    rows' target and the response, and a curve has a third.
    """

    slope: Array
    dilution: Array
    #: The mean change a row, over the first two clusters.
    step: Array
    #: For each row of the record, the position of its target.
    kind: Array
    #: The score of the test sets that the rows were added to.
    start: Any
    #: The rows in a cluster, on average.
    size: int

    @property
    def leverage(self) -> Array:
        """By target: how much it matters what is said of a row. Along a curve that changes."""
        return np.ptp(self.step, axis=1) if self.step.ndim == 2 else np.ones(len(self.step))

    @property
    def by_side(self) -> tuple[Array, Array]:
        """The slope and the dilution of the furthest move, down and then up, by target."""
        slope = np.maximum(np.stack([-self.slope, self.slope]), 0)
        return self.furthest(slope, self.dilution, axis=2)

    def furthest(self, slope: Array, dilution: Array, axis: int) -> tuple[Array, Array]:
        """Judged at four clusters, which is about the z² of a 95% interval."""
        moves = slope / (1 + 4 * self.size * dilution)
        is_furthest = moves >= moves.max(axis=axis, keepdims=True) * (1 - 1e-9)
        return (slope * is_furthest).max(axis=axis), (dilution * is_furthest).max(axis=axis)

    def narrowed(self, low: float, high: float, sign: int) -> tuple[float, float]:
        """A user's metric has the range of a share or of a loss, if endless rows take it there."""
        slope, dilution = self.furthest(*self.by_side, axis=1)
        ends = self.start + np.array([-1, 1]) * np.where(slope, divide(slope, dilution, np.inf), 0)
        share = np.sort([0, sign])
        if (np.abs(ends - share) < _NEAR_A_BOUND).all():
            return max(low, share[0]), min(high, share[1])
        is_loss = sign < 0 and ends[1] <= -_NEAR_A_BOUND * self.start
        return low, min(high, 0.0) if is_loss else high


def sensitivity_of(metric: Metric, batch: Batch, tested: Tested, is_defined: bool) -> Sensitivity:
    """One cluster of each kind of row is added, and then two. That fixes slope and dilution."""
    added = _rows_to_add(metric, batch, tested)
    weight, count = tested.weight / tested.n_predictions, round(tested.n_rows / tested.n_clusters)
    values = metric.sign * _scores_with(metric, batch, added, weight, count)
    start, changes = values[0], values[1:] - values[0]
    known = np.abs(changes) >= 0
    changes = np.where(np.abs(changes) > _ROUNDING * np.abs(start), changes, 0.0)
    changes = divide(changes.sum(axis=1), known.sum(axis=1))
    one, two = changes.reshape(2, len(added.y), len(added.said), *metric.kernel.shape)
    growth = np.clip(divide(two, one, 2.0), 1 + 1e-6, 2)
    # A class that is absent must not move an interval by appearing.
    is_absent = count_cells(added.kind[tested.times > 0], None, len(added.y)) == 0
    two[((growth < 1 + _JUMP).T & is_absent & is_defined).T] = 0
    dilution = (2 - growth) / (2 * growth - 2)
    # A row of the data set is in only some of the test sets, or several times in a pooled one.
    scale = batch.total_weight.mean() / weight / tested.n_rows / count
    moves = two * (0.5 + dilution) * scale, dilution * scale, two / 2 * scale
    return Sensitivity(*moves, added.kind, np.nan_to_num(start).mean(axis=0), count)


def _rows_to_add(metric: Metric, batch: Batch, tested: Tested) -> _AddedRows:
    target = tested.record.target
    if target.scores:
        ends = np.array(metric.kernel.bounds, dtype=np.float64)
        return _AddedRows(target.y[:1], ends, np.zeros(len(target.y), dtype=np.int8))
    y = target.y.astype(np.intp) if target.classes is None else target.y
    n_classes = 2 if target.classes is None else len(target.classes)
    sizes = count_cells(y[tested.times > 0], None, n_classes)
    rising = sizes.argsort(kind="stable")[-max(int(np.count_nonzero(sizes)), 2) :]
    most = _CLASSES_OF_LABELS if batch.method == "predict" else _CLASSES_OF_SCORES
    chosen = np.unique([*rising[: most - 1], rising[-1]])
    kind = np.full(len(sizes), chosen.searchsorted(rising[-1]), np.int8)
    kind[chosen] = np.arange(len(chosen))
    return _AddedRows(chosen, metric.kernel.surest(chosen, batch), kind.take(y))


def _scores_with(metric: Metric, batch: Batch, new: _AddedRows, weight: float, count: int) -> Array:
    """Each test set as it is, then with ``count`` rows of each kind, then with twice as many."""
    assert batch.rows is not None
    n_kinds = len(new.y) * len(new.said)
    true, said = np.divmod(np.arange(n_kinds), len(new.said))

    def after(extra: Any, values: Array) -> Array:
        extra = np.broadcast_to(extra, (n_kinds, *values.shape[1:])).astype(values.dtype)
        return np.concatenate([part for rows in batch.slices for part in (extra, values[rows])])

    extended = Batch(
        after(new.y[true], batch.y),
        batch.method,
        after(new.said[said], batch.response),
        None if batch.weight is None else after(weight, batch.weight),
        batch.sizes + n_kinds,
        after(_typical_row(metric, batch.rows), batch.rows),
    )
    cells, added = metric.kernel.cells(extended), extended.starts + np.arange(n_kinds)[:, None]
    del extended  # a copy of all the responses
    of_a_row = 1.0 if cells.weight is None else cells.weight[0]
    as_it_is, cell_of_kind = _totals_without(cells, added), cells.index[added]

    def score(cases: Array) -> Array:
        n_clusters, kind = np.divmod(cases + n_kinds - 1, n_kinds)
        totals, amounts = np.tile(as_it_is, (len(cases), 1)), count * of_a_row * n_clusters
        totals[np.arange(len(cases))[:, None], cell_of_kind[kind]] += amounts[:, None]
        return cells.score(totals)

    return np.concatenate([*map(score, in_chunks(np.arange(2 * n_kinds + 1), len(as_it_is)))])


def _totals_without(cells: Cells, places: Array) -> Array:
    if cells.weight is None:
        totals = np.bincount(cells.index, minlength=cells.size).astype(np.float64)
        np.subtract.at(totals, cells.index[places], 1)
        return totals
    amounts = cells.weight.copy()
    amounts[places] = 0
    return np.bincount(cells.index, amounts, cells.size)


def _typical_row(metric: Metric, rows: Array) -> Array:
    """Errors that were not seen would cost the usual amount, not all fall on the dearest row."""
    numbers = [each for each in metric.kernel.row_arguments if each.dtype.kind in "iuf"]
    amounts = sum((each[rows].reshape(len(rows), -1).sum(axis=1) for each in numbers), np.zeros(1))
    return np.asarray(rows[np.abs(amounts - amounts.mean()).argmin()])

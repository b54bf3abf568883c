"""How far units that were not seen could move a score.

A variance sees no doubt where nothing went wrong. So rows of each class, right and wrong, are added
to the test sets, and the metric itself says how far they move it.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ..._validation import Array
from ...evaluation import Record
from ...metrics import Batch, Cells, Kernel, Metric, count_cells, divide
from ._effects import in_chunks
from ._tested import Tested

#: With more classes than this, the rarest and the commonest stand for the others.
_CLASSES_OF_LABELS, _CLASSES_OF_SCORES = 5, 3
_ROUNDING = 1e-13
# A change that a second unit adds less than this share to is a jump: it makes a class appear.
_JUMP = 0.2
_NEAR_A_BOUND = 0.03


class UnseenRows(NamedTuple):
    """Each of the targets will meet each of the responses."""

    y: Array
    said: Array
    #: For each row of the record, the position of the target that stands for it.
    kind: Array
    #: The target lies outside those of this subgroup, and may dwarf them.
    is_foreign: bool = False


@dataclass(frozen=True, eq=False)
class Extremes:
    """The best and the worst that a model could say. A subgroup takes them from all the rows."""

    record: Record

    @cached_property
    def are_labels(self) -> bool:
        """Whether ``predict`` is right or wrong, as it also is where all values are 0 or 1."""
        if self.record.target.classes is not None:
            return True
        if self.record.target.scores:
            return False
        said = [self.record.responses(name, "test")["predict"] for name in self.record.fitted_names]
        return all(((each == 0) | (each == 1)).all() for each in (self.record.target.y, *said))

    @cached_property
    def _worst(self) -> dict[str, tuple[float, float]]:
        """The target of each regressor's greatest error, and that error; or else the widest one."""
        worst = {}
        for name in self.record.fitted_names:
            tested = Tested(self.record, self.record.usable(name))
            rows, batch = self.record.batch_of_splits(name, "predict", tested.splits, pooled=True)
            y, errors = batch.y, (batch.response - batch.y) * (tested.times > 0)[rows]
            place = np.abs(errors).argmax() if errors.any() else y.argmin()
            worst[name] = y[place], errors[place] or np.ptp(y)
        return worst

    @cached_property
    def _ends(self) -> dict[tuple[str, str], Array]:
        """By model and score of items: its bounds, or else the least and the most that it got."""
        ends, target = {}, self.record.target
        has_weight = np.ones(len(target.y), bool) if target.weight is None else target.weight > 0
        for name, (column, (_, *bounds)) in product(
            self.record.models, (target.scores or {}).items()
        ):
            seen = self.record.responses(name, "test")[column]
            seen = seen[has_weight[self.record.splits.test.values[: len(seen)]]]
            ends[name, column] = np.where(np.isfinite(bounds), bounds, [seen.min(), seen.max()])
        return ends

    def unseen_rows(self, name: str, kernel: Kernel, batch: Batch, tested: Tested) -> UnseenRows:
        y, classes = tested.record.target.y, self.record.target.classes
        if self.record.target.scores:
            return UnseenRows(
                y[:1], self._ends[name, batch.method], np.zeros(len(y), dtype=np.intp)
            )
        if not self.are_labels:
            true, error = self._worst[name]
            said, is_foreign = true + np.array([0, error, -error]), not y.min() <= true <= y.max()
            return UnseenRows(np.array([true]), said, np.zeros(len(y), dtype=np.intp), is_foreign)
        y = y.astype(np.intp) if classes is None else y
        sizes = count_cells(y[tested.times > 0], None, 2 if classes is None else len(classes))
        rising = sizes.argsort(kind="stable")[-max(int(np.count_nonzero(sizes)), 2) :]
        most = _CLASSES_OF_LABELS if batch.method == "predict" else _CLASSES_OF_SCORES
        chosen = np.unique([*rising[: most - 1], rising[-1]])
        kind = np.full(len(sizes), chosen.searchsorted(rising[-1]), np.int8)
        kind[chosen] = np.arange(len(chosen))
        return UnseenRows(chosen, kernel.surest(chosen, batch), kind.take(y))


@dataclass(frozen=True, eq=False)
class Reach:
    """k unseen rows of one kind move the score by ``slope k / (1 + dilution k)``.

    For a share of m trials that is exact, with a dilution of 1 / m. The first two axes are the
    rows' target and the response, and a curve has a third.
    """

    slope: Array
    dilution: Array
    #: The mean change a row, over the first two units.
    step: Array
    kind: Array
    #: The tested rows of each kind.
    n_rows: Array
    #: The score of the test sets that the rows were added to.
    start: Any
    #: The rows in a unit, on average.
    size: int
    #: Then the dilution says how large the added row is, and not how many of these rows count.
    is_foreign: bool

    @cached_property
    def leverage(self) -> Array:
        """By target: how much it matters what is said of a row. Along a curve that changes."""
        return np.ptp(self.step, axis=1) if self.step.ndim == 2 else np.ones(len(self.step))

    def concentration(self, tested: Tested) -> float:
        return concentration_of(tested.by_unit(tested.mass * self.of_rows(relative(self.leverage))))

    def of_rows(self, of_kinds: Array) -> Array:
        if np.ptp(of_kinds) == 0:
            return np.broadcast_to(of_kinds[0], self.kind.shape)
        return of_kinds.take(self.kind)

    @cached_property
    def by_side(self) -> tuple[Array, Array]:
        """The size and the dilution of the furthest move, down and then up, by target."""
        slope = np.maximum(np.stack([-self.slope, self.slope]), 0)
        return self.furthest(slope, self.dilution, axis=2)

    def furthest(self, slope: Array, dilution: Array, axis: int) -> tuple[Array, Array]:
        """Judged at four units, which is about what a 95% interval adds."""
        moves = slope / (1 + 4 * self.size * dilution)
        is_furthest = moves >= moves.max(axis=axis, keepdims=True) * (1 - 1e-9)
        return (slope * is_furthest).max(axis=axis), (dilution * is_furthest).max(axis=axis)

    def bounds(self, metric: Metric, *, of_classes: bool) -> tuple[Any, Any]:
        """The metric's declared range, or that of a share or a loss if it moves like one."""
        low, high = np.sort(metric.sign * np.array(metric.kernel.bounds), axis=0) + 0.0
        if metric.kernel.shape:
            return low, high
        slope, dilution = self.furthest(*self.by_side, axis=1)
        ends = self.start + np.array([-1, 1]) * np.where(slope, divide(slope, dilution, np.inf), 0)
        share = np.sort([0, metric.sign])
        if of_classes and (np.abs(ends - share) < _NEAR_A_BOUND).all():
            return max(low, share[0]), min(high, share[1])
        is_loss = metric.sign < 0 and ends[1] <= -_NEAR_A_BOUND * self.start
        return low, min(high, 0.0) if is_loss else high


def relative(leverage: Array) -> Array:
    return divide(leverage, leverage.max(), 1.0)


def concentration_of(weights: Array) -> float:
    """q: the sum of the squared shares, which for n equal units is 1 / n. At most a half."""
    return min(float(divide(weights @ weights, weights.sum() ** 2, 1.0)), 0.5)


def reach_of(
    metric: Metric, batch: Batch, unseen: UnseenRows, tested: Tested, *, is_defined: bool
) -> Reach:
    weight, count = tested.weight / tested.n_predictions, round(tested.n_rows / tested.n_units)
    values = metric.sign * _scores_with(metric, batch, unseen, weight, count)
    start, changes = values[0], values[1:] - values[0]
    known = np.abs(changes) >= 0
    changes = np.where(np.abs(changes) > _ROUNDING * np.abs(start), changes, 0.0)
    changes = divide(changes.sum(axis=1), known.sum(axis=1))
    one, two = changes.reshape(2, len(unseen.y), len(unseen.said), *metric.kernel.shape)
    growth = np.clip(divide(two, one, 2.0), 1 + 1e-6, 2)
    # A class that is absent must not move an interval by appearing.
    n_rows = count_cells(unseen.kind[tested.times > 0], None, len(unseen.y))
    is_absent = n_rows == 0
    two[((growth < 1 + _JUMP).T & is_absent & is_defined).T] = 0
    dilution = (2 - growth) / (2 * growth - 2)
    # A row of the data set is in only some of the test sets, or several times in a pooled one.
    scale = batch.total_weight.mean() / weight / tested.n_rows / count
    slope, start = two * (0.5 + dilution), np.nan_to_num(start).mean(axis=0)
    moves = slope * scale, dilution * scale, two / 2 * scale
    return Reach(*moves, unseen.kind, n_rows, start, count, unseen.is_foreign)


def _scores_with(
    metric: Metric, batch: Batch, unseen: UnseenRows, weight: float, count: int
) -> Array:
    """Each test set as it is, then with ``count`` rows of each kind, then with twice as many."""
    assert batch.rows is not None
    n_kinds = len(unseen.y) * len(unseen.said)
    true, said = np.divmod(np.arange(n_kinds), len(unseen.said))

    def after(extra: Any, values: Array) -> Array:
        extra = np.broadcast_to(extra, (n_kinds, *values.shape[1:])).astype(values.dtype)
        return np.concatenate([part for rows in batch.slices for part in (extra, values[rows])])

    extended = Batch(
        after(unseen.y[true], batch.y),
        batch.method,
        after(unseen.said[said], batch.response),
        None if batch.weight is None else after(weight, batch.weight),
        batch.sizes + n_kinds,
        after(_typical_row(metric, batch.rows), batch.rows),
    )
    cells, added = metric.kernel.cells(extended), extended.starts + np.arange(n_kinds)[:, None]
    del extended  # a copy of all the responses
    of_a_unit = 1.0 if cells.weight is None else cells.weight[0]
    as_it_is, cell_of_kind = _totals_without(cells, added), cells.index[added]

    def score(cases: Array) -> Array:
        n_units, kind = np.divmod(cases + n_kinds - 1, n_kinds)
        totals, amounts = np.tile(as_it_is, (len(cases), 1)), count * of_a_unit * n_units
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

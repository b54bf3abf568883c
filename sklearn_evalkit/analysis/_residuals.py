"""Where does a regression go wrong?"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .._validation import Array
from ..evaluation import Evaluation, Record, columns_by, record_of, subgroups_of
from ..metrics import order_of
from ._confusions import models_with_predictions, one_pass

# More than this cannot be seen, and would make figures slow and large.
_MOST_POINTS = 1500
_MOST_BINS = 20
_ROWS_A_BIN = 30
#: An error of so many times the 99th percentile is always drawn.
_FAR = 2
_SPREAD = (0.1, 0.9)


@dataclass(frozen=True, eq=False)
class Residuals:
    """One model's true values minus its predictions, against one quantity."""

    model: str
    #: What x is, if a named column.
    column: str | None
    #: A sample of the predictions. With categories, x is a position among them.
    x: Array
    residual: Array
    #: From all predictions, for each bin of x or category: its mean x, its mean residual, and
    #: the residuals' 10th and 90th percentiles.
    centre: Array
    mean: Array
    low: Array
    high: Array
    categories: tuple[Any, ...] | None = None
    #: The rows that a numeric x has no value for.
    n_missing: int = 0


class _Axis(NamedTuple):
    column: str | None
    #: One for each row, NaN where missing; None stands for the prediction.
    values: Array | None
    categories: tuple[Any, ...] | None = None


def residuals(ev: Evaluation, *, by: Any = None) -> list[Residuals]:
    """For each column of ``by`` in turn, each model's."""
    record = record_of(ev)
    if ev.classes is not None:
        raise ValueError(
            "Residuals need regressors, but the models are classifiers. Use ConfusionDisplay or "
            "ReliabilityDisplay."
        )
    answers, y = [], record.target.y
    for axis in [_Axis(None, None)] if by is None else _axes_of(by, record):
        for name in models_with_predictions(record):
            predicted, rows, weight = one_pass(record, name)
            x = predicted.astype(np.float64) if axis.values is None else axis.values[rows]
            kept = (weight > 0) & np.isfinite(x)
            if not kept.any():
                raise ValueError("by has no value on any row that was tested. Pass another column.")
            n_missing = len(np.unique(rows[(weight > 0) & ~kept]))
            x, residual, weight = x[kept], (y[rows] - predicted)[kept], weight[kept]
            n_rows = int(np.count_nonzero(np.bincount(rows[kept])))
            bins = _bins(x, weight, n_rows) if axis.categories is None else x.astype(np.intp)
            shown = _sample(weight, n_rows, residual, rows[kept])
            summary = _summary(bins, x, residual, weight)
            answers.append(
                Residuals(
                    name,
                    axis.column,
                    x[shown],
                    residual[shown],
                    *summary,
                    axis.categories,
                    n_missing,
                )
            )
    return answers


def _axes_of(by: Any, record: Record) -> list[_Axis]:
    axes = []
    for key, column in columns_by(by, record.target).items():
        own = subgroups_of({key: column} if key else column, record)
        name = key or (by if isinstance(by, str) else getattr(by, "name", None)) or None
        # Numbers that were cut into ranges, being many, are drawn as they are.
        if own[0].n_cut and column.levels.dtype.kind in "iuf":
            axes.append(_Axis(name, np.append(column.levels, np.nan)[column.codes]))
            continue
        values = np.zeros(len(column))
        for position, each in enumerate(own):
            values[each.rows] = position
        axes.append(_Axis(name, values, tuple(each.label for each in own)))
    return axes


def _bins(x: Array, weight: Array, n_rows: int) -> Array:
    """Of about equal weight. Equal values share a bin."""
    n_bins = min(max(n_rows // _ROWS_A_BIN, 1), _MOST_BINS)
    return np.searchsorted(_quantiles(x, weight, np.arange(1, n_bins) / n_bins), x)


def _quantiles(values: Array, weight: Array, shares: Any) -> Array:
    """The least values that have these shares of the weight at or below them."""
    order, _ = order_of(values)
    below = weight[order].cumsum()
    wanted = np.multiply(shares, below[-1] * (1 - 1e-12))  # rounding must not pass an exact share
    quantiles: Array = values[order[below.searchsorted(wanted)]]
    return quantiles


def _sample(weight: Array, n_rows: int, residual: Array, rows: Array) -> Array:
    """No more predictions than rows, drawn in proportion to their weight; and any far outliers."""
    size = min(n_rows, _MOST_POINTS)
    rng = np.random.default_rng(0)  # the same record always gives the same figure
    turn = rng.exponential(size=len(weight)) / weight
    sizes = np.abs(residual)
    far = np.flatnonzero(sizes > _FAR * np.quantile(sizes, 0.99))
    far = far[np.argsort(-sizes[far])]
    far = far[np.unique(rows[far], return_index=True)[1]]  # each row's worst
    turn[far] = -sizes[far]
    return np.sort(turn.argpartition(size - 1)[:size])


def _summary(
    bins: Array, x: Array, residual: Array, weight: Array
) -> tuple[Array, Array, Array, Array]:
    members = np.split(bins.astype(np.int16).argsort(kind="stable"), np.bincount(bins).cumsum())
    centre, mean, low, high = np.transpose(
        [
            [
                np.average(x[own], weights=weight[own]),
                np.average(residual[own], weights=weight[own]),
                *_quantiles(residual[own], weight[own], _SPREAD),
            ]
            for own in members
            if len(own)
        ]
    )
    return centre, mean, low, high

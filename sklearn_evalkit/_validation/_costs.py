"""Cost matrices, tied to their labels."""

from collections.abc import Mapping
from itertools import product
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, check_numbers
from ._labels import check_labels

_ROUNDING = 1e-14
UNSCALED = (
    "As a step of a pipeline, a search or a MinimumCostClassifier gets the transformed X, and so "
    "do its cost functions. Wrap the whole pipeline in it, so that they get the real amounts."
)


class Costs(NamedTuple):
    """``matrix[i, j]`` is the cost of predicting ``labels[j]`` for a true ``labels[i]``."""

    labels: list[Any]
    matrix: Array
    #: By (true, predicted) labels, the costs that differ from row to row. ``matrix`` has 0 there.
    by_row: Mapping[tuple[Any, Any], Array] = MappingProxyType({})

    def among(self, classes: Array) -> Array:
        """The matrix, with its rows and columns in the order of ``classes``."""
        unknown = [label for label in classes.tolist() if label not in self.labels]
        if unknown:
            raise ValueError(
                f"cost_matrix has costs for the labels {self.labels}, but the data hold "
                f"{unknown}. Pass a mapping {{(true, predicted): cost}} over all the classes, "
                "or an array with labels=[...] in the order of its rows; a bare array is taken "
                "only for the labels 0..k-1."
            )
        order = [self.labels.index(label) for label in classes.tolist()]
        return self.matrix[np.ix_(order, order)]

    def for_data(self, classes: Array, n_rows: int) -> "CodedCosts":
        """The costs by class code, for a data set of ``n_rows`` rows."""
        codes = {label: code for code, label in enumerate(classes.tolist())}
        by_row = {}
        for (true, predicted), costs in self.by_row.items():
            if len(costs) != n_rows:
                raise ValueError(
                    f"cost_matrix has {len(costs)} costs for {(true, predicted)}, but there are "
                    f"{n_rows} rows. Pass one cost a row, by position. To cross-validate with "
                    "such costs, pass all rows to evaluate."
                )
            if true in codes and predicted in codes:
                by_row[codes[true], codes[predicted]] = costs
        return CodedCosts(self.among(classes), by_row)

    def as_mapping(self) -> dict[tuple[Any, Any], Any]:
        pairs = product(self.labels, repeat=2)
        return dict(zip(pairs, self.matrix.ravel().tolist(), strict=True)) | dict(self.by_row)


class CodedCosts(NamedTuple):
    """Costs by class code. ``rows`` are always positions in the whole data set."""

    matrix: Array
    by_row: Mapping[tuple[int, int], Array]
    #: The classes in the order that settles a tie; by default that of their codes.
    preference: tuple[int, ...] = ()

    @property
    def bounds(self) -> tuple[float, float]:
        is_fixed = np.ones(self.matrix.shape, dtype=bool)
        for pair in self.by_row:
            is_fixed[pair] = False
        costs = np.concatenate([self.matrix[is_fixed], *self.by_row.values()])
        return float(costs.min()), float(costs.max())

    def incurred(self, true: Array, predicted: Array, rows: Array | None) -> Array:
        """The cost of each prediction."""
        incurred: Array = self.matrix[true, predicted]
        for (i, j), costs in self.by_row.items():
            if rows is None or len(rows) != len(true):
                raise RuntimeError("One cost a row needs each prediction's position in the data.")
            applies = (true == i) & (predicted == j)
            incurred[applies] = costs[rows[applies]]
        return incurred

    def check_errors_cost_more(
        self, classes: Array, fix: str = "", *, of_all_rows: bool = True
    ) -> None:
        """A fee for acting may exceed a small loss, but no error earns, and none always pays."""
        suspects = [*zip(*np.nonzero(self.matrix < self.matrix.diagonal()[:, None]), strict=True)]
        suspects += [(true, said) for true, _ in self.by_row for said in range(len(classes))]
        for true, predicted in suspects:
            error, right = (
                self.by_row.get((true, said), self.matrix[true, said]) for said in (predicted, true)
            )
            is_cheaper = np.atleast_1d(error < right)
            if (is_cheaper & (error < 0)).any() or (of_all_rows and is_cheaper.all()):
                pair = tuple(classes[[true, predicted]].tolist())
                rows = f" on {is_cheaper.sum():,} rows" if len(is_cheaper) > 1 else ""
                raise ValueError(
                    f"In cost_matrix, the error {pair} costs less than the right decision{rows}. "
                    f"Pass costs, not gains, by (true, predicted). {fix}".strip()
                )

    def cheapest(self, proba: Array, rows: Array) -> Array:
        """For each row, the class of least expected cost; of several, the most probable."""
        # Savings against each class's worst error rank alike, and are exact for 0-1 costs.
        savings = proba @ (self.matrix.max(axis=1, keepdims=True) - self.matrix)
        for (i, j), costs in self.by_row.items():
            savings[:, j] -= proba[:, i] * costs[rows]
        # Rounding depends on the order of the classes, and so on their names.
        noise = _ROUNDING * max(map(abs, self.bounds))
        if savings.shape[1] == 2:  # argmax is slow along so short an axis
            gain = savings[:, 1] - savings[:, 0]
            cheapest = np.asarray(gain > 0, dtype=np.intp)
            tied = np.flatnonzero(np.abs(gain) <= noise)
        else:
            cheapest = savings.argmax(axis=1)
            tied = np.arange(len(proba))
        is_least = savings[tied] >= savings[tied].max(axis=1, keepdims=True) - noise
        order = np.array(self.preference or range(len(self.matrix)))
        cheapest[tied] = order[np.where(is_least, proba[tied], -1)[:, order].argmax(axis=1)]
        return cheapest


def check_costs(cost_matrix: Any, labels: ArrayLike | None, *, by_row: bool = False) -> Costs:
    """``by_row`` allows a mapping's value to be one cost a row."""
    if isinstance(cost_matrix, Mapping):
        costs = _from_mapping(cost_matrix)
        if costs.by_row and not by_row:
            raise ValueError(
                f"cost_matrix has one cost a row for {list(costs.by_row)}, but this needs one "
                "number for each pair. Pass a typical cost, or use expected_cost, "
                "make_cost_scorer or Evaluation.decide, which take one cost a row."
            )
        return costs
    matrix = check_numbers(cost_matrix, "cost_matrix", vector=False)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(
            f"cost_matrix has shape {matrix.shape}. Pass a square matrix: a row for each true "
            "class and a column for each predicted one."
        )
    named = None if labels is None else check_labels(labels, "labels").tolist()
    if hasattr(cost_matrix, "columns") and hasattr(cost_matrix, "index"):
        rows, columns = list(cost_matrix.index), list(cost_matrix.columns)
        if set(rows) != set(columns) or (named not in (None, rows) and rows == [*range(len(rows))]):
            raise ValueError(
                f"cost_matrix has the rows {rows} and the columns {columns}. Label both the "
                "index and the columns of the frame with the classes, and leave labels unset."
            )
        named, matrix = rows, matrix[:, [columns.index(label) for label in rows]]
    if named is None:
        named = list(range(len(matrix)))
    if len(set(named)) != len(named) or len(named) != len(matrix):
        raise ValueError(
            f"labels is {named}, but cost_matrix has {len(matrix)} rows. Name each row's class "
            "once."
        )
    if not hasattr(cost_matrix, "index"):
        _check_column_order([*map(str, getattr(cost_matrix, "columns", ()))], named)
    return Costs(named, matrix)


def priced(costs: Mapping[Any, Any], X: Any) -> dict[Any, Any]:
    """With each function of X replaced by its values. Call it before any model gets that X."""
    values = {
        pair: check_numbers(cost(X), f"cost_matrix[{pair}](X)").copy()  # it may be a view of X
        for pair, cost in costs.items()
        if callable(cost)
    }
    if values:
        checked = check_costs({**costs, **values}, None, by_row=True)
        classes = np.array(checked.labels)
        coded = checked.for_data(classes, len(next(iter(values.values()))))
        coded.check_errors_cost_more(classes, UNSCALED, of_all_rows=False)
    return {**costs, **values}


def check_no_cost_a_row(costs: Mapping[Any, Any]) -> None:
    if any(np.ndim(cost) for cost in costs.values()):
        raise ValueError(
            "cost_matrix has one cost a row, which cannot follow the rows that scikit-learn picks. "
            "Pass a function of X, such as operator.itemgetter('amount'); or use "
            "sklearn_evalkit.evaluate, and then summarize, compare or Evaluation.decide."
        )


def _check_column_order(columns: list[str], labels: list[Any]) -> None:
    """A frame with no index, as in polars, does not say which order its rows are in."""
    expected = [str(label) for label in labels]
    if columns != expected and set(columns) == set(expected):
        raise ValueError(
            f"cost_matrix has the columns {columns}, but its rows are read as {labels}. Put rows "
            "and columns in one order and pass that as labels, or pass a mapping."
        )


def _from_mapping(costs: Mapping[Any, Any]) -> Costs:
    if not costs or not all(isinstance(pair, tuple) and len(pair) == 2 for pair in costs):
        raise ValueError("The keys of cost_matrix must be pairs: {(true, predicted): cost}.")
    mentioned = check_labels([label for pair in costs for label in pair], "cost_matrix")
    labels = list(dict.fromkeys(mentioned.tolist()))
    pairs = list(product(labels, repeat=2))
    lacking = [pair for pair in pairs if pair[0] != pair[1] and pair not in costs]
    if lacking:
        raise ValueError(
            f"cost_matrix lacks the (true, predicted) pairs {lacking}. Give every error a "
            "cost; only correct predictions default to 0."
        )
    if any(map(callable, costs.values())):
        raise TypeError(
            "cost_matrix holds a function, and there is no X here to call it on. Pass its values, "
            "one cost a row, as in {pair: cost(X)}. Functions are for MinimumCostClassifier, and "
            "for make_cost_scorer in scikit-learn's searches and cross_validate."
        )
    by_row = {
        pair: check_numbers(costs[pair], f"cost_matrix[{pair}]").copy()
        for pair in pairs
        if np.ndim(costs.get(pair, 0))
    }
    fixed = [0 if pair in by_row else costs.get(pair, 0) for pair in pairs]
    return Costs(labels, check_numbers(fixed, "cost_matrix").reshape(len(labels), -1), by_row)

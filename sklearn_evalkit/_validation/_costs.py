"""Cost matrices, tied to their labels."""

from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, check_numbers
from ._labels import check_labels


class Costs(NamedTuple):
    """``matrix[i, j]`` is the cost of predicting ``labels[j]`` for a true ``labels[i]``."""

    labels: list[Any]
    matrix: Array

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

    def as_mapping(self) -> dict[tuple[Any, Any], float]:
        pairs = product(self.labels, repeat=2)
        return dict(zip(pairs, self.matrix.ravel().tolist(), strict=True))


def check_costs(cost_matrix: Any, labels: ArrayLike | None) -> Costs:
    if isinstance(cost_matrix, Mapping):
        return _from_mapping(cost_matrix)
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
    labels = np.unique(mentioned).tolist()
    pairs = list(product(labels, repeat=2))
    lacking = [pair for pair in pairs if pair[0] != pair[1] and pair not in costs]
    if lacking:
        raise ValueError(
            f"cost_matrix lacks the (true, predicted) pairs {lacking}. Give every error a "
            "cost; only correct predictions default to 0."
        )
    values = check_numbers([costs.get(pair, 0) for pair in pairs], "cost_matrix")
    return Costs(labels, values.reshape(len(labels), -1))

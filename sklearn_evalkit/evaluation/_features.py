"""The columns of X, whatever holds them."""

from collections.abc import Mapping
from contextlib import suppress
from numbers import Integral
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from scipy import sparse, stats
from scipy.sparse.csgraph import connected_components

from .._sklearn import take_rows
from .._validation import Array, Column, column_names, index_of
from ..metrics import divide

#: Columns whose ranks correlate so much stand in for each other.
CORRELATED = 0.7
_ROWS_FOR_CORRELATIONS, _LEAST_SHARED_ROWS = 2000, 20


class Features:
    def __init__(self, X: Any) -> None:
        names = column_names(X)
        if sparse.issparse(X):
            X = X.tocsr()
        elif names is None and not isinstance(X, np.ndarray):
            X = np.asarray(X, dtype=object if np.asarray(X).dtype.kind == "U" else None)
        if len(X.shape) < 2:
            raise ValueError(
                f"X must have columns, but has shape {X.shape}. Pass a frame or a table."
            )
        self.X, self._is_frame = X, names is not None
        self.names: list[Any] = names or list(range(X.shape[1]))

    def label(self, position: int) -> str:
        return str(self.names[position]) if self._is_frame else f"x{position}"

    def column(self, position: int, rows: Any = slice(None)) -> Column:
        X, name = self.X, f"The column {self.label(position)!r}"
        if index_of(X) is not None:
            return Column.of(X.iloc[rows, position], name)
        if self._is_frame:
            return Column.of(nw.from_native(X, eager_only=True)[rows, position].to_native(), name)
        values = X[:, [position]].toarray() if sparse.issparse(X) else X[:, position]
        # A position may hold a whole array, as a channel of a signal does.
        return Column.of(values[rows].reshape(len(values[rows]), -1)[:, 0], name)

    def column_or_none(self, position: int, rows: Any = slice(None)) -> Column | None:
        """None for one that a model may read and we cannot: lists, or values of several types."""
        with suppress(TypeError):
            return self.column(position, rows)
        return None

    def typical_row(self, position: int) -> int:
        """One with the column's median, or else its commonest value."""
        if (column := self.column_or_none(position)) is None:
            return 0
        sizes = np.bincount(column.codes + 1, minlength=2)[1:]
        if column.is_scale:
            level = sizes.cumsum().searchsorted(sizes.sum() / 2)
        else:
            level = np.flatnonzero(sizes == sizes.max())[-1]  # an empty text comes first
        return int((column.codes == level).argmax())

    def sets(self, features: Any) -> dict[Any, list[int]]:
        """By name, the positions that move together."""
        if isinstance(features, str) and features == "correlated":
            _, of_set = connected_components(self.correlations(list(range(len(self.names)))) != 0)
            sets = [np.flatnonzero(of_set == each).tolist() for each in range(of_set.max() + 1)]
            return {" + ".join(map(self.label, each)): each for each in sets}
        if isinstance(features, Mapping) and features:
            return {name: self._positions(columns) for name, columns in features.items()}
        positions = self._positions(self.names if features is None else features)
        return {self.names[each]: [each] for each in positions}

    def _positions(self, columns: Any) -> list[int]:
        positions = []
        takes_positions = not (self._is_frame and any(isinstance(n, Integral) for n in self.names))
        for each in [columns] if isinstance(columns, str | Integral) else columns:
            is_flag = isinstance(each, bool | np.bool_)
            if not is_flag and self.names.count(each) == 1:
                positions.append(self.names.index(each))
            elif (
                takes_positions
                and not is_flag
                and isinstance(each, Integral)
                and int(each) in range(-len(self.names), len(self.names))
            ):
                positions.append(int(each) % len(self.names))
            else:
                raise ValueError(
                    f"{each!r} is not one column of X. features takes distinct names or positions, "
                    f"such as {self.names[:5]}; a dict of lists of them; or 'correlated'."
                )
        if not positions:
            raise ValueError("features names no column. Leave it out to ask about each of them.")
        return positions

    def correlations(self, positions: list[int]) -> Array:
        """Spearman's, of numbers, times and flags. Weak ones, and the diagonal, are 0."""
        n_rows = self.X.shape[0]
        rows = np.unique(np.linspace(0, n_rows - 1, _ROWS_FOR_CORRELATIONS).astype(np.intp))
        ranks = np.zeros((len(positions), len(rows)))
        for place, position in enumerate(positions):
            column = self.column_or_none(position, rows)
            if column and (len(column.levels) == 2 or (column.is_scale and len(column.levels) > 2)):
                known = column.codes >= 0
                ranks[place, known] = stats.zscore(stats.rankdata(column.codes[known]))
        # Each pair is measured on the rows that have both.
        is_known = 1.0 * (ranks != 0)
        squares = ranks**2 @ is_known.T
        correlations = divide(ranks @ ranks.T, np.sqrt(squares * squares.T))
        correlations[is_known @ is_known.T < min(_LEAST_SHARED_ROWS, len(rows) / 2)] = 0
        np.fill_diagonal(correlations, 0)
        return np.where(np.abs(correlations) >= CORRELATED, correlations, 0)

    def mixed(self, rows: Array, donors: Array, positions: list[int]) -> Any:
        """A copy of the rows, with the values of their donors in those columns. Types are kept."""
        X = self.X
        if sparse.issparse(X):
            is_moved = np.isin(np.arange(X.shape[1]), positions)
            # A sum would drop the stored zeros, which XGBoost tells from absent entries.
            parts = X[rows][:, ~is_moved], X[donors][:, is_moved]
            places = is_moved.argsort(kind="stable").argsort()
            return sparse.hstack(parts, format="csr")[:, places].sorted_indices()
        if not self._is_frame:
            part = X.take(rows, axis=0)
            part[:, positions] = X[donors[:, None], positions]
            return part
        if index_of(X) is not None:
            part = take_rows(X, rows).copy(deep=False)
            for position in positions:
                part.isetitem(position, X.iloc[donors, position].set_axis(part.index))
            return part
        frame = nw.from_native(X, eager_only=True)
        return frame[rows].with_columns(frame[donors, each] for each in positions).to_native()

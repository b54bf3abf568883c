"""A user's frame, and the arguments that name its columns."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from .._validation import Array, Column, check_spellings, column_names, columns_of, spelling
from ._target import ids_in

#: Columns of these names serve as those arguments unasked.
_SELF_EVIDENT = ("groups", "sample_weight")
_PARTS = "(.* )?(split|fold|(sub|data)?set|partition|phase)"


class Sheet:
    def __init__(self, frame: Any, argument: str = "frame") -> None:
        names = column_names(frame)
        if names is None:
            raise TypeError(
                f"{argument} must be a DataFrame, such as pandas.read_csv returns, for its columns "
                f"to be named; got {type(frame).__name__}."
            )
        if len(set(names)) < len(names):
            raise ValueError(f"{argument} repeats a column's name among {names}. Rename one.")
        self.names, self.argument = names, argument
        self._frame = nw.from_native(frame, eager_only=True)
        #: For each line as given, whether it holds anything.
        self._is_filled = np.ones(len(self._frame), dtype=bool)
        self._read: set[Any] = set()

    @classmethod
    def without_blank_lines(cls, frame: Any) -> "Sheet":
        sheet = cls(frame)
        is_blank = sheet._is_filled.copy()
        for name in sheet.names:
            if is_blank.any():
                is_blank &= sheet._frame.get_column(name).is_null().to_numpy()
        if is_blank.all():
            raise ValueError("frame is empty; pass at least one line.")
        if is_blank.any():
            sheet._is_filled, sheet._frame = ~is_blank, sheet._frame[np.flatnonzero(~is_blank)]
        sheet._check_no_training_lines()
        return sheet

    def _check_no_training_lines(self) -> None:
        marks = dict.fromkeys(self.called(_PARTS), "train(ing)?")
        marks |= dict.fromkeys(self.called("i[sn] train(ing)?"), "true|1")
        for name, mark in marks.items():
            values = self._frame.get_column(name).unique().to_list()
            for value in (each for each in values if re.fullmatch(mark, spelling(each))):
                raise ValueError(
                    f"{self.title(name)} marks some lines as {value!r}, and a model's score on the "
                    f"rows that trained it is too good. Pass frame[frame[{name!r}] != {value!r}]; "
                    "if no model was trained on them, rename the column."
                )

    def called(self, pattern: str) -> list[Any]:
        """The headers that are spelled so."""
        return [name for name in self.names if re.fullmatch(pattern, spelling(name))]

    @property
    def unread(self) -> list[Any]:
        """The columns that have served no argument so far."""
        return [name for name in self.names if name not in self._read]

    def n_values(self, name: Any) -> int:
        column = self._frame.get_column(name)
        is_plain = not column.dtype.is_nested() and column.dtype != nw.Object
        return int(column.n_unique()) if is_plain else len(set(map(str, column.to_list())))

    def __len__(self) -> int:
        return len(self._frame)

    def title(self, name: Any) -> str:
        return f"The column {name!r} of {self.argument}"

    def __getitem__(self, name: Any) -> Any:
        """The column, as its own library holds it."""
        if name not in self.names:
            near = [each for each in self.names if spelling(each) == spelling(name)]
            has = f"one spelled {near[0]!r}" if near else self.names
            raise ValueError(
                f"{self.argument} has no column {name!r}; it has {has}. Rename it, or name that."
            )
        self._read.add(name)
        series = self._frame.get_column(name)
        # A blank line makes floats of whole numbers.
        if not self._is_filled.all() and series.dtype.is_float():
            numbers = series.to_numpy()
            if (np.abs(numbers) < 2**53).all() and (numbers == numbers.round()).all():
                series = series.cast(nw.Int64)
        return series.to_native()

    def gaps(self, name: Any) -> Array:
        series = nw.from_native(self[name], series_only=True)
        is_null: Array = series.is_null().to_numpy()
        return is_null | np.isnan(series.to_numpy()) if series.dtype.is_float() else is_null

    def key(self, name: Any) -> Column:
        """A column that says whose each line is, with its values in order of appearance."""
        column = Column.of(self[name], self.title(name)).full(self.title(name))
        check_spellings(column.levels, self.title(name))
        return column.in_order_of_appearance()

    def values(self, given: Any) -> Any:
        """The column that it names, or else itself, less any values for blank lines."""
        if isinstance(given, str):
            return self[given]
        if given is None or self._is_filled.all() or len(given) != len(self._is_filled):
            return given
        return Column.of(given, "A column").take(np.flatnonzero(self._is_filled)).values

    def name_of(self, values: Any) -> Any:
        """That of a column which holds just these values; None if there is none."""
        name = getattr(values, "name", None)
        if name not in self.names or len(values) != len(self._is_filled):
            return None
        own = np.asarray(self._frame.get_column(name).to_native())
        return name if np.array_equal(np.asarray(values)[self._is_filled], own) else None

    def about_lines(self, about_rows: dict[str, Any]) -> dict[str, Any]:
        """The arguments of ``Target.with_rows_described``, with columns in place of names."""
        keep, groups = about_rows["keep"], about_rows["groups"]
        if _are_names(keep):
            keep = {name: name for name in ([keep] if isinstance(keep, str) else keep)}
        elif keep is not None and not isinstance(keep, dict):
            keep = columns_of(keep, "keep")
            if None in keep:
                raise TypeError("keep must be the names of columns, or a frame or dict of columns.")
        if isinstance(groups, str):
            keep = (keep or {}) | {groups: groups}
        found = {key: self.values(each) for key, each in about_rows.items() if key != "keep"}
        return found | {"keep": keep and {name: self.values(keep[name]) for name in keep}}

    def with_self_evident(self, about_rows: dict[str, Any]) -> dict[str, Any]:
        """Name the columns that are called as the arguments are, unless they serve another."""
        keep = about_rows["keep"]
        named = [each for each in about_rows.values() if isinstance(each, str)]
        named += list(keep) if _are_names(keep) and not isinstance(keep, str) else []
        unasked = [key for key in _SELF_EVIDENT if about_rows[key] is None and key not in named]
        self.check_headers(unasked, named)
        return about_rows | {key: key for key in unasked if key in self.names}

    def check_headers(self, expected: Iterable[str], exempt: Iterable[Any] = ()) -> None:
        """Refuse a header that misses one with a meaning by its case or its spaces."""
        meant = {spelling(name): name for name in expected}
        for name in self.names:
            near = meant.get(spelling(name), name)
            if near != name and name not in self._read and name not in exempt:
                raise ValueError(
                    f"{self.title(name)} would be passed over, where {near!r} has a meaning. "
                    "Rename it to that, or drop it."
                )

    def check_no_splits(self) -> None:
        """Call it last: a column that served an argument has its meaning."""
        for name in self.called("split|fold"):
            if name in self.unread and self.n_values(name) > 1:
                raise ValueError(
                    f"{self.title(name)} suggests lines from several fits, which would be taken as "
                    "one fitted model's. For cross-validated predictions use Evaluation.from_frame "
                    f"with a column 'split'; if they are of one test set, pass keep={name!r}."
                )

    def only(self, names: list[Any]) -> Any:
        return self._frame[:, [self.names.index(name) for name in names]].to_native()

    def without(self, names: Iterable[str]) -> Any:
        return self._frame.drop(*names).to_native()

    @property
    def ids(self) -> Any:
        return ids_in(self._frame.to_native())


def _are_names(keep: Any) -> bool:
    return isinstance(keep, str) or (
        isinstance(keep, list | tuple | set) and all(isinstance(name, str) for name in keep)
    )


def take_named(
    X: Any, y: Any, about_rows: dict[str, Any], fitted: Iterable[Any] = ()
) -> tuple[Any, Any, dict[str, Any]]:
    """The columns that the arguments name are no features, unless a fitted model reads them."""
    named = {each for key, each in about_rows.items() if isinstance(each, str) and key != "keep"}
    # LightGBM writes "_" for each space.
    read = {spelling(name) for model in fitted for name in getattr(model, "feature_names_in_", ())}
    named = {name for name in named if spelling(name) not in read}
    if _are_names(about_rows["keep"]) or any(isinstance(v, str) for v in (y, *about_rows.values())):
        sheet = Sheet(X, "X")
        about_rows = sheet.about_lines(about_rows) | {"taken_out": tuple(sorted(named))}
        y, named = sheet.values(y), named | ({y} if isinstance(y, str) else set())
        X = sheet.without(named) if named else X
    return X, y, about_rows | {"ids": ids_in(X) if about_rows["ids"] is None else about_rows["ids"]}


def from_lines_to_rows(about_lines: dict[str, Any], row: Column, noun: str) -> dict[str, Any]:
    """From each argument's values for the lines to those for the rows that the lines are of."""
    first = np.zeros(len(row.levels), dtype=np.intp)
    first[row.codes[::-1]] = np.arange(len(row))[::-1]

    def of_rows(values: Any, name: str) -> Column:
        column = Column.as_declared(values, name)
        if len(column) != len(row):
            raise ValueError(
                f"{name} has {len(column):,} values, but frame has {len(row):,} lines. Pass the "
                "name of a column."
            )
        differs = np.flatnonzero(column.codes != column.codes[first][row.codes])
        if len(differs):
            code = row.codes[differs[0]]
            one, other = column.take(np.array([first[code], differs[0]])).values.tolist()
            raise ValueError(
                f"{name} must have one value for each {noun}, but the {noun} "
                f"{row.levels[[code]].tolist()[0]!r} has both {one!r} and {other!r}. Make them "
                f"agree or, if those are two {noun}s, tell them apart."
            )
        return replace(column, codes=column.codes[first])

    found: dict[str, Any] = {
        key: of_rows(each, key).without_unused()
        for key, each in about_lines.items()
        if each is not None and key != "keep"
    }
    for key in found.keys() & {"sample_weight", "ids"}:
        found[key] = found[key].values
    if keep := about_lines.get("keep"):
        found["keep"] = {name: of_rows(each, f"keep[{name!r}]") for name, each in keep.items()}
    return found


def some(values: Array, most: int = 5) -> str:
    more = f" and {len(values) - most:,} more" if len(values) > most else ""
    return f"{values[:most].tolist()}{more}"

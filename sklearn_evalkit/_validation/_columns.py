"""The one reader of a column, whatever holds it: labels, subgroups, periods, items, features."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from enum import Enum, auto
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from ._arrays import Array, as_vector, check_same_length

_NO_COLLECTION = (
    "{} must hold one value a row, not a collection. Join each into a text, or make a "
    "true-or-false column for each value."
)


class Holds(Enum):
    CATEGORIES = auto()
    ORDERED_CATEGORIES = auto()
    NUMBERS = auto()
    TIMES = auto()


def as_series(values: Any) -> Any:
    """A narwhals series, or None for a list or an array. A frame of one column is that column."""
    pandas, arrow = nw.dependencies.get_pandas(), nw.dependencies.get_pyarrow()
    if len(column_names(values) or ()) == 1:
        values = nw.from_native(values, eager_only=True)[:, 0].to_native()
    if pandas and isinstance(values, pandas.Index):
        values = values.to_flat_index().array
    if pandas and isinstance(values, pandas.api.extensions.ExtensionArray):
        values = pandas.Series(values)
    # pandas has no way to the categories of a column that Arrow holds.
    if pandas and isinstance(getattr(values, "dtype", None), pandas.ArrowDtype):
        values = arrow.array(values)
    if arrow and isinstance(values, arrow.Array):
        values = arrow.chunked_array([values])
    is_series = nw.dependencies.is_into_series(values)
    return nw.from_native(values, series_only=True) if is_series else None


def column_names(values: Any) -> list[Any] | None:
    """None unless it is a frame. narwhals would refuse one that repeats a name."""
    if nw.dependencies.is_pandas_like_dataframe(values):
        return list(values.columns)
    is_frame = nw.dependencies.is_into_dataframe(values)
    return list(nw.from_native(values, eager_only=True).columns) if is_frame else None


def columns_of(given: Any, argument: str) -> dict[str | None, Any]:
    """Those of a frame or a dict by name, or a lone one under None."""
    keys = list(given) if isinstance(given, Mapping) else column_names(given)
    if keys is None:
        return {None: given}
    if not keys or len(set(map(str, keys))) < len(keys):
        raise ValueError(
            f"{argument} must have one or more columns with distinct names; got {keys}."
        )
    if isinstance(given, Mapping):
        return {str(key): given[key] for key in keys}
    frame = nw.from_native(given, eager_only=True)
    return {str(key): frame.get_column(key).to_native() for key in keys}


def index_of(values: Any) -> Any:
    """A pandas object's index, or None."""
    checks = nw.dependencies.is_pandas_like_dataframe, nw.dependencies.is_pandas_like_series
    return values.index if any(check(values) for check in checks) else None


def order_of_categories(values: Any) -> list[Any] | None:
    """None unless it is a categorical whose order has a meaning."""
    series = as_series(values)
    categories = _categories_of(series)
    return categories if categories and nw.is_ordered_categorical(series) else None


def _categories_of(series: Any) -> list[Any] | None:
    if series is None or series.dtype not in (nw.Categorical, nw.Enum):
        return None
    # Polars keeps the categories of all its columns in one list, which says nothing of this one.
    if series.dtype == nw.Categorical and series.implementation.is_polars():
        return None
    return list(series.cat.get_categories().to_list())


def is_missing(value: Any) -> bool:
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def spelling(text: Any) -> str:
    """What is left of a name when its case and its spacing do not count."""
    return re.sub(r"[\s_\ufeff]+", " ", str(text)).strip().casefold()


def check_spellings(texts: Iterable[Any], name: str, *, by_case: bool = False) -> None:
    """Refuse distinct values that are one but for spaces around them, or a word's case."""
    words = [text for text in texts if isinstance(text, str)]
    if not by_case and words == [*map(str.strip, words)] and all(map(str.isascii, words)):
        return
    seen: dict[str, str] = {}
    for text in words:
        key = unicodedata.normalize("NFC", text.strip())
        first = seen.setdefault(key.casefold() if by_case and len(key) > 1 else key, text)
        if first != text:
            raise ValueError(
                f"{name} holds both {first!r} and {text!r}. If they are one, spell them alike, as "
                "with .str.strip().str.lower(); if not, rename one."
            )


def distinct(values: Array) -> tuple[Array, Array]:
    """The distinct values, and each one's position among them."""
    if values.dtype.kind not in "OT":
        return np.unique(values, return_inverse=True)
    # Hashing is far quicker than sorting objects, and takes None beside text.
    items = values.tolist()
    code_of = {item: code for code, item in enumerate(dict.fromkeys(items))}
    codes = np.fromiter(map(code_of.__getitem__, items), np.intp, len(items))
    return np.fromiter(code_of, object, len(code_of)), codes


@dataclass(frozen=True, eq=False)
class Column:
    #: The distinct values, in order. Text is held as objects, since one of them may be very long.
    levels: Array
    #: Each row's position among them; -1 where it has no value.
    codes: Array
    holds: Holds

    @classmethod
    def of(cls, values: Any, name: str) -> "Column":
        """In the order of its categories, if it has any, and else sorted."""
        if isinstance(values, Column):
            return values
        series = as_series(values)
        if series is None:
            return cls._sorted(*_distinct_in(one_a_row(values, name), name), name)
        if series.dtype.is_nested():
            raise TypeError(_NO_COLLECTION.format(name))
        is_null = series.is_null().to_numpy()
        column = cls._of_full_series(series.drop_nulls(), name)
        codes = np.full(len(series), -1)
        codes[~is_null] = column.codes
        return replace(column, codes=codes)

    @classmethod
    def as_declared(cls, values: Any, name: str) -> "Column":
        """The same, but a category that no row has keeps its place among the levels."""
        column, categories = cls.of(values, name), _categories_of(as_series(values))
        if categories is None or len(categories) == len(column.levels):
            return column
        return column.among(categories)

    @classmethod
    def _of_full_series(cls, series: Any, name: str) -> "Column":
        if getattr(series.dtype, "time_zone", None):  # NumPy has none, and would give UTC
            in_utc = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None).to_numpy()
            _, first, codes = np.unique(in_utc, return_index=True, return_inverse=True)
            return cls(np.fromiter(series[first].to_list(), object), codes, Holds.TIMES)
        if series.dtype == nw.String and len(series):
            return cls._sorted(*_distinct_texts(series), name)
        column = cls._sorted(*_distinct_in(series.to_numpy(), name), name)
        if (categories := _categories_of(series)) is None:
            is_categorical = series.dtype == nw.Categorical
            return replace(column, holds=Holds.CATEGORIES) if is_categorical else column
        holds = Holds.ORDERED_CATEGORIES if nw.is_ordered_categorical(series) else Holds.CATEGORIES
        return replace(column.among(categories).without_unused(), holds=holds)

    @classmethod
    def _sorted(cls, levels: Array, codes: Array, name: str) -> "Column":
        is_text = levels.dtype == object and set(map(type, levels)) == {str}
        if is_text or levels.dtype != object:
            present = np.arange(len(levels)) if is_text else np.flatnonzero(levels == levels)
        else:
            present = np.flatnonzero([not is_missing(level) for level in levels])
        known = levels[present] if is_text or not len(present) else _unboxed(levels[present], name)
        order = _order_of(known)
        place = np.full(len(levels), -1)
        place[present[order]] = np.arange(len(order))
        return cls(known[order], place[codes], _held_by(known))

    @property
    def is_scale(self) -> bool:
        """Whether a range of its levels has a meaning."""
        return self.holds in (Holds.NUMBERS, Holds.TIMES)

    def __len__(self) -> int:
        return len(self.codes)

    def _reordered(self, order: Array) -> "Column":
        """With just these levels."""
        place = np.full(len(self.levels) + 1, -1)
        place[order] = np.arange(len(order))
        return Column(self.levels[order], place[self.codes], self.holds)

    def among(self, categories: list[Any]) -> "Column":
        """With all these categories as its levels, and after them any others that it has."""
        every = Column.of([*categories, *as_list(self.levels)], "categories")
        every = every.in_order_of_appearance()
        places = np.append(every.codes[len(categories) :], -1)
        holds = Holds.CATEGORIES if self.is_scale else self.holds
        return Column(every.levels, places[self.codes], holds)

    def in_order_of_appearance(self) -> "Column":
        first = np.full(len(self.levels) + 1, len(self))
        np.minimum.at(first, self.codes, np.arange(len(self)))
        return self._reordered(first[:-1].argsort())

    def take(self, rows: Array) -> "Column":
        return replace(self, codes=self.codes[rows]).without_unused()

    def without_unused(self) -> "Column":
        return self._reordered(np.unique(self.codes[self.codes >= 0]))

    def full(self, name: str) -> "Column":
        if self.codes.min(initial=0) < 0:
            raise ValueError(
                f"{name} has missing values, the first at position {self.codes.argmin()}. Nothing "
                "is dropped silently: fill them in, or remove those rows from every input."
            )
        return self

    @property
    def values(self) -> Array:
        """With None where a row has none."""
        has_gaps = self.codes.min(initial=0) < 0
        if not has_gaps:
            return np.asarray(self.levels[self.codes])
        return np.asarray(np.fromiter([*self.levels, None], object)[self.codes])

    def plain(self) -> "Column":
        """With levels that a file can hold without a pickle."""
        return replace(self, levels=plain_values(self.levels))

    @property
    def calendar(self) -> Array | None:
        """A plain column's levels as dates, if they are such. A zone's go by its own clock."""
        if self.levels.dtype.kind in "mM":
            return self.levels.astype(f"{self.levels.dtype.kind}8[us]")
        if not re.fullmatch(r"\d{4}-\d\d-\d\d [\d:.]+[+-]\d\d:\d\d", str(self.levels[0])):
            return None
        clock = np.array([text[:-6] for text in self.levels], "M8[us]")
        return np.maximum.accumulate(clock)  # it is put back when summer time ends

    def as_times(self, name: str) -> "Column":
        """Text is read as ISO 8601, which is how a CSV file holds dates."""
        if not (len(self.levels) and isinstance(self.levels[0], str)):
            return self
        days = (re.sub(r"^\d{4}-\d\d$", r"\g<0>-01", text) for text in self.levels)
        try:
            times = Column.of([*map(datetime.fromisoformat, days)], name)
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"{name} must hold dates or numbers, and its text is not all of the form "
                f"2024-01-31 ({error}). Convert it, as with pandas.to_datetime."
            ) from error
        return replace(times, codes=np.append(times.codes, -1)[self.codes])


def plain_values(values: Array) -> Array:
    """Objects become text, unless they are whole numbers."""
    if values.dtype.kind not in "OTU":
        return values
    return np.fromiter((v if type(v) in (str, int) else str(v) for v in values.tolist()), object)


def as_list(values: Array) -> list[Any]:
    """NumPy would list nanoseconds as integers."""
    kind = values.dtype.kind
    return list((values.astype(f"{kind}8[us]") if kind in "mM" else values).tolist())


def one_a_row(values: Any, name: str) -> Array:
    """The values as they come, for a column that sorts no rows into sets."""
    if (series := as_series(values)) is not None:
        values = series.to_list() if getattr(series.dtype, "time_zone", None) else series.to_numpy()
    if np.ma.isMaskedArray(values):
        values = values.tolist()
    if not isinstance(values, list | tuple):
        array = np.asarray(values)
    elif values and isinstance(values[0], tuple):
        array = np.fromiter(values, object)
    else:  # NumPy would turn the NaN in ["a", nan] into text, and round huge integers
        array = np.array(values, dtype=object)
    if not array.ndim or array.shape[1:] not in ((), (1,)):
        raise ValueError(
            f"{name} has shape {array.shape}. Pass one value for each row of y, in its order; for "
            "several columns, a frame or a dict."
        )
    return array.ravel()


def _unboxed(levels: Array, name: str) -> Array:
    """Python's dates become NumPy's, unless they have a zone. Text stays objects."""
    first = levels[0]
    if levels.dtype == object and isinstance(first, date | timedelta) and not _has_a_zone(first):
        return levels.astype("M8[us]" if isinstance(first, date) else "m8[us]")
    levels = as_vector(levels, name)
    return levels.astype(object) if levels.dtype.kind == "U" else levels


def _held_by(levels: Array) -> Holds:
    first = levels[0] if len(levels) else None
    is_period = hasattr(first, "to_timestamp")  # pandas' months and quarters
    if levels.dtype.kind in "mM" or isinstance(first, date | time) or is_period:
        return Holds.TIMES
    return Holds.NUMBERS if levels.dtype.kind in "iuf" else Holds.CATEGORIES


def _has_a_zone(value: Any) -> bool:
    return isinstance(value, datetime) and value.tzinfo is not None


def _instant(value: Any) -> Any:
    """Python compares two times of one zone by the wall clock, which goes back once a year."""
    return value.astimezone(UTC) if _has_a_zone(value) else value


def _order_of(levels: Array) -> Array:
    if levels.dtype != object:
        return levels.argsort()
    keys = [*map(_instant, levels)] if len(levels) and _has_a_zone(levels[0]) else levels.tolist()
    return np.array(sorted(range(len(levels)), key=keys.__getitem__), dtype=np.intp)


def _distinct_texts(series: Any) -> tuple[Array, Array]:
    """The frame's own library hashes text without making an object of each value."""
    lines = series.alias("text").to_frame().with_row_index("line")
    first = lines.select(nw.col("line").min().over("text"))["line"].to_numpy()
    is_first = first == np.arange(len(first))
    return series[np.flatnonzero(is_first)].to_numpy().astype(object), is_first.cumsum()[first] - 1


def _distinct_in(values: Array, name: str) -> tuple[Array, Array]:
    known = (each for each in values if isinstance(each, Hashable) and not is_missing(each))
    if values.dtype == object and _has_a_zone(next(known, None)):
        codes = distinct(np.fromiter(map(_instant, values), object))[1]
        return values[np.unique(codes, return_index=True)[1]], codes
    try:
        return distinct(values)
    except TypeError as error:
        raise TypeError(_NO_COLLECTION.format(name)) from error


def check_time(times: Any, n_rows: int) -> Column:
    column = Column.of(times, "time").full("time")
    if column.holds is Holds.CATEGORIES:  # their order is not that of time
        column = Column.of(column.values, "time").as_times("time")
    check_same_length(**{"the data": range(n_rows), "time": range(len(column))})
    if column.holds is Holds.CATEGORIES:
        raise TypeError(
            f"time must hold dates or numbers, but holds values such as {column.levels[0]!r}. "
            "Convert it, as with pandas.to_datetime, or make it an ordered categorical."
        )
    return replace(column.plain(), holds=Holds.TIMES)

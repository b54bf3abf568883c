"""What is known of each row, apart from what the models said of it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._validation import (
    Array,
    Column,
    as_list,
    check_labels,
    check_numbers,
    check_same_length,
    check_spellings,
    check_time,
    check_weights,
    codes_in,
    columns_of,
    encode,
    encode_groups,
    index_of,
    one_a_row,
    order_of_categories,
    plain_values,
    positive_index,
    read_only,
)

BIND_POSITIVE = "pos_label=... when making the Evaluation"


def code_type(classes: Array) -> np.dtype[Any]:
    """It also holds the code after the last class's, which is that of an answer of no class."""
    return np.min_scalar_type(len(classes))


class ItemScore(NamedTuple):
    greater_is_better: bool
    low: float
    high: float

    @classmethod
    def with_open_ends(cls, greater_is_better: Any, low: Any, high: Any) -> "ItemScore":
        ends = -np.inf if low is None else low, np.inf if high is None else high
        return cls(bool(greater_is_better), *map(float, ends))


@dataclass(frozen=True, eq=False)
class Target:
    """``y`` holds class codes, or values if ``classes`` is None, or for items a perfect 1.

    A field's default is also what it is in an Evaluation that an earlier release pickled.
    """

    y: Array
    classes: Array | None
    weight: Array | None
    groups: Array | None
    pos_label: Any
    #: The rows that no split tests and whose target was never given. Their entries in ``y`` are
    #: stand-ins, spread as the other rows' are.
    unlabelled: Array | None = None
    time: Column | None = None
    ids: Array | None = None
    #: By name, the columns that ``by`` can name.
    kept: dict[str, Column] | None = None
    #: The labels from the lowest grade to the highest, where the user gave an order.
    order: Array | None = None
    #: The class that True stands for, after ``one_vs_rest``.
    singled_out: Any = None
    #: If there is no target: by name, the scores that the models got on each item.
    scores: dict[str, ItemScore] | None = None
    #: What the user called the columns of the time and of the items.
    time_name: str | None = None
    item_name: str | None = None
    #: The columns that described the rows, and so were kept from the models.
    taken_out: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        y: ArrayLike,
        classify: bool,
        *,
        classes: Array | None = None,
        pos_label: Any = None,
        **about_rows: Any,
    ) -> "Target":
        order = None
        if classify:
            classes, values = _coded(y, classes)
            if pos_label is not None:
                pos_label = classes[positive_index(classes, pos_label)].item()
            if categories := order_of_categories(y):
                order = check_labels(categories, "y")
        elif pos_label is not None:
            raise ValueError("pos_label has no meaning in a regression. Leave it out.")
        else:
            values = check_numbers(y, "y").copy()
        if about_rows.get("ids") is None:
            about_rows["ids"] = ids_in(y)
        check_in_order(about_rows["ids"], y=y)
        bare = cls(read_only(values), classes, None, None, pos_label, order=order)
        return bare.with_rows_described(**about_rows)

    def with_rows_described(
        self,
        *,
        groups: Any = None,
        sample_weight: ArrayLike | None = None,
        time: Any = None,
        ids: Any = None,
        keep: Any = None,
        taken_out: tuple[str, ...] = (),
    ) -> "Target":
        n_rows = len(self.y)
        kept = {f"keep[{name!r}]": v for name, v in keep.items()} if isinstance(keep, dict) else {}
        check_in_order(
            ids, groups=groups, sample_weight=sample_weight, time=time, keep=keep, **kept
        )
        weight = check_weights(sample_weight, n_rows)
        return replace(
            self,
            weight=None if weight is None else read_only(weight.copy()),
            groups=None if groups is None else read_only(encode_groups(groups, n_rows)),
            time=None if time is None else check_time(time, n_rows),
            taken_out=taken_out,
            time_name=name if isinstance(name := getattr(time, "name", None), str) else None,
            ids=None if ids is None else _check_ids(ids, n_rows),
            kept=None if keep is None else _check_kept(keep, n_rows),
        )

    def take(self, rows: Array) -> "Target":
        """Some rows. Their groups and periods are numbered anew, without gaps."""
        groups, kept = self.groups, self.kept or {}
        return replace(
            self,
            y=self.y[rows],
            weight=None if self.weight is None else self.weight[rows],
            groups=None if groups is None else np.unique(groups[rows], return_inverse=True)[1],
            unlabelled=None,
            time=None if self.time is None else self.time.take(rows),
            ids=rows if self.ids is None else self.ids[rows],
            kept={name: column.take(rows) for name, column in kept.items()} or None,
        )

    @property
    def row_ids(self) -> Array:
        return np.arange(len(self.y)) if self.ids is None else self.ids

    @property
    def clusters(self) -> Array | None:
        """Each row's cluster; None if it is its own."""
        return self.groups if self.time is None else self.time.codes

    @property
    def dependence(self) -> str:
        """What the clusters are, if there are any."""
        return "groups" if self.time is None else "time"

    @property
    def periods(self) -> Array | None:
        return None if self.time is None else self.time.codes

    @property
    def times(self) -> Array | None:
        """For a splitter: each row's date, or else the number of its period."""
        has_dates = self.time is not None and self.time.calendar is not None
        return self.time.values if self.time and has_dates else self.periods

    @property
    def cluster_noun(self) -> str:
        return self.noun if self.clusters is None else "group" if self.time is None else "period"

    @property
    def noun(self) -> str:
        """An item goes by its column's name, if that is a word whose plural takes an s."""
        word = re.fullmatch("([a-z]{3,}[^_sxyh0-9])(_?id)?", (self.item_name or "").lower())
        return word[1] if word else "item" if self.scores else "row"

    @property
    def classes_in_order(self) -> list[Any]:
        labels = np.asarray(self.classes).tolist()
        order = [] if self.order is None else self.order.tolist()
        return list(dict.fromkeys([*(each for each in order if each in labels), *labels]))

    @property
    def scores_for_json(self) -> dict[str, list[Any]] | None:
        """With None for an open end, since JSON has no infinity."""
        if not self.scores:
            return None
        return {n: [v if np.isfinite(v) else None for v in s] for n, s in self.scores.items()}

    def decode(self, values: Array) -> Array:
        """An answer of no class is None."""
        if self.classes is None:
            return values
        if values.max(initial=0) < len(self.classes):
            return self.classes.take(values)
        return np.array([*self.classes.tolist(), None], dtype=object).take(values)

    def positive(self) -> int:
        """The positive class's code, for a question that needs one."""
        if self.classes is None:
            raise ValueError(
                "This needs classifiers of two classes, but the models are regressors."
            )
        return positive_index(self.classes, self.pos_label, fix=BIND_POSITIVE)

    @property
    def known_positive(self) -> int | None:
        with suppress(ValueError):
            return self.positive()
        return None

    def positive_label(self) -> Any:
        return self.decode(np.array(self.positive())).item()

    def prevalence(self) -> float:
        known = slice(None) if self.unlabelled is None else ~self.unlabelled
        weight = None if self.weight is None else self.weight[known]
        return float(np.average(self.y[known] == self.positive(), weights=weight))


def _coded(y: ArrayLike, classes: Array | None) -> tuple[Array, Array]:
    labels = check_labels(y, "y", if_continuous="For a numeric target, use regressors.")
    if classes is None:
        classes, codes = encode(labels)
        check_spellings(classes.tolist(), "y", by_case=True)
    else:
        codes = codes_in(classes, labels, "y")
    if len(classes) < 2:
        raise ValueError(
            "y holds only one class. Pass rows of two or more or, with predictions made "
            "elsewhere, name them all in classes=[...]."
        )
    return read_only(classes), codes.astype(code_type(classes))


def ids_in(data: Any) -> Any:
    """A pandas index, unless it only counts the rows."""
    index = index_of(data)
    return None if index is None or np.array_equal(index, np.arange(len(index))) else index


def check_in_order(ids: Any, /, **columns: Any) -> None:
    """Rows go by position. Refuse a column whose named index shows that its order is another."""
    for name, column in columns.items() if ids is not None else ():
        index = index_of(column)
        if index is None or not any(index.names) or index is ids:
            continue
        labels, own = (as_list(plain_values(one_a_row(each, "ids"))) for each in (index, ids))
        if labels != own and set(labels) == set(own):
            raise ValueError(
                f"The index of {name} starts {labels[:3]}, and the rows' ids {own[:3]}. Put it in "
                "their order, as with .loc[ev.ids] or .loc[X.index]; or, to go by position, drop "
                "the index with .to_numpy()."
            )


def joined_ids(keys: list[Array]) -> Array:
    """One id from each row's values in one or more columns."""
    if len(keys) == 1:
        return plain_values(keys[0])
    rows = zip(*(as_list(plain_values(key)) for key in keys), strict=True)
    return np.fromiter(map(str, rows), object)


def _check_ids(ids: Any, n_rows: int) -> Array:
    values = one_a_row(ids, "ids").copy()
    if values.shape != (n_rows,):
        raise ValueError(f"ids has shape {values.shape}. Pass one for each of the {n_rows} rows.")
    return read_only(plain_values(values))


def _check_kept(keep: Any, n_rows: int) -> dict[str, Column] | None:
    if isinstance(keep, Mapping) and not keep:
        return None
    columns = columns_of(keep, "keep")
    if None in columns:
        raise TypeError(
            "keep must be a frame or a dict of columns, such as {'site': values}. It can name "
            "columns only where a frame is passed."
        )
    kept = {
        str(name): Column.as_declared(each, f"keep[{name!r}]").plain()
        for name, each in columns.items()
    }
    check_same_length(y=range(n_rows), **{f"keep[{name!r}]": kept[name] for name in kept})
    return kept

"""From a user's ``by`` to the rows of each subgroup."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .._validation import Array, Column, as_list, check_spellings, columns_of, index_of
from ._design import periods_of_rows
from ._record import Record
from ._target import Target, check_in_order, joined_ids

MISSING = "(missing)"
MOST_SUBGROUPS = 1000
#: A column of numbers or times with more distinct values is cut at its quartiles.
_MOST_NUMBERS, _MOST_HORIZONS = 20, 100
HORIZON = "horizon"


class Subgroup(NamedTuple):
    #: The column's name, if ``by`` has several.
    column: str | None
    label: Any
    rows: Array
    #: How many distinct values its column has, if that was cut into ranges.
    n_cut: int = 0
    #: Its column is the very groups.
    is_a_group: bool = False
    #: ``rows`` are places among the test predictions, since a row may be in several subgroups.
    is_of_predictions: bool = False


def _named(by: Any, target: Target) -> dict[str | None, Any]:
    known = {*(target.kept or ()), HORIZON}
    is_list = isinstance(by, list | tuple) and 0 < len(by) <= len(known)
    names_columns = is_list and all(isinstance(each, str) and each in known for each in by)
    return columns_of(dict(zip(by, by, strict=True)) if names_columns else by, "by")


def columns_by(by: Any, target: Target) -> dict[str | None, Column]:
    named = _named(by, target).items()
    return {name: _column(each, _argument(name), target).without_unused() for name, each in named}


def subgroups_of(by: Any, record: Record) -> list[Subgroup]:
    """Those of each column in turn, in order, with the missing values last.

    A category that no row has is a subgroup too, with no rows.
    """
    target, subgroups, is_tested = record.target, [], record.splits.times_tested > 0
    for name, given in _named(by, target).items():
        if isinstance(given, str) and given == HORIZON and HORIZON not in (target.kept or ()):
            steps = _of_column(_horizons(record), name, _MOST_HORIZONS)
            subgroups += [each._replace(is_of_predictions=True) for each in steps]
            continue
        column = _column(given, _argument(name), target)
        check_spellings(column.without_unused().levels, _argument(name), by_case=True)
        if _are_the_groups(column.without_unused(), target):
            own = _of_column(column, name, MOST_SUBGROUPS)
            subgroups += [each._replace(is_a_group=target.time is None) for each in own]
        else:
            subgroups += _of_column(column, name, _MOST_NUMBERS, is_tested)
    return subgroups


def _are_the_groups(column: Column, target: Target) -> bool:
    """A measurement may differ from each group to the next, and is still no name of theirs."""
    groups, n_levels = target.groups, len(column.levels)
    if groups is None or n_levels != groups.max() + 1 or not 1 < n_levels < len(groups):
        return False
    if column.is_scale and n_levels > _MOST_NUMBERS and column.levels.dtype.kind not in "iu":
        return False
    code_of_group = np.zeros(n_levels, dtype=np.intp)
    code_of_group[groups] = column.codes
    return n_levels <= MOST_SUBGROUPS and np.array_equal(code_of_group[groups], column.codes)


def _horizons(record: Record) -> Column:
    """For each prediction, the periods from the last one that its fit was trained on."""
    splits = record.splits
    is_forward = not splits.is_fitted and record.design.leak in (None, "groups")
    periods = periods_of_rows(splits, record.target.periods) if is_forward else None
    if periods is None:
        raise ValueError(
            "by='horizon' needs splits that test after they train, as evaluate makes with time. "
            "For forecasts made elsewhere, keep a column of that name."
        )
    steps = [periods[test] - periods[train].max() for train, test in splits]
    return Column.of(np.concatenate(steps), "by")


def _argument(name: str | None) -> str:
    return "by" if name is None else f"by[{name!r}]"


def _column(given: Any, argument: str, target: Target) -> Column:
    kept, n_rows = target.kept or {}, len(target.y)
    if isinstance(given, str):
        if given in kept:
            return kept[given]
        if given == HORIZON:
            raise ValueError("by='horizon' is for scores. Here, pass one value for each row.")
        if target.scores:
            raise TypeError(
                f"The Evaluation keeps no column {given!r}. Give from_scores keep={given!r}."
            )
        raise TypeError(
            f"The Evaluation keeps no column {given!r}{f', only {list(kept)}' if kept else ''}. So "
            f"{argument} must hold its values, as in X[{given!r}], not its name; or make the "
            f"Evaluation with keep={given!r}."
        )
    column = Column.as_declared(given, argument)
    if len(column) != n_rows:
        fix = "Pass one value for each row of y, in its order."
        if target.scores:
            fix = "Give from_scores the column's name as keep, and then pass that name as by."
        raise ValueError(
            f"{argument} has shape ({len(column)},), but the Evaluation has {n_rows:,} "
            f"{target.noun}s. {fix}"
        )
    order = order_by_index(given, target, argument)
    return column if order is None else replace(column, codes=column.codes[order])


def order_by_index(given: Any, target: Target, argument: str) -> Array | None:
    """Each item's place in a pandas object whose index names them; None to go by position.

    Items have no order of their own, and groupby sorts them.
    """
    index = index_of(given)
    if index is None or not target.scores:
        check_in_order(target.ids, **{argument: given})
        return None
    names = [name for name in target.kept or () if name in index.names]
    levels = names if len(names) == index.nlevels else range(index.nlevels)
    labels = as_list(joined_ids([np.asarray(index.get_level_values(each)) for each in levels]))
    ids, names_items = as_list(target.row_ids), any(index.names) or index.dtype.kind != "i"
    is_shuffled = set(labels) == set(ids)
    if labels == ids or not (names_items or is_shuffled):
        return None
    if not (names_items and is_shuffled):
        raise ValueError(
            f"The index of {argument} starts {labels[:3]}, and the Evaluation's ids {ids[:3]}, so "
            "they do not match. If it holds the items, name it; to go by position in ev.ids, drop "
            "it with .to_numpy(). Or give from_scores the column's name as keep."
        )
    place = {label: position for position, label in enumerate(labels)}
    return np.array([place[each] for each in ids])


def _of_column(
    column: Column, name: str | None, most_uncut: int, is_tested: Array | bool = True
) -> list[Subgroup]:
    levels, n_cut = column.levels, 0
    if column.is_scale and len(levels) > most_uncut:
        is_known = column.codes >= 0
        is_counted = is_known & is_tested if (is_known & is_tested).any() else is_known
        sizes = np.bincount(column.codes[is_counted], minlength=len(levels))
        names, part = _quartiles(levels[sizes > 0], sizes[sizes > 0])
        part = part[((sizes > 0).cumsum() - 1).clip(0)]  # an untested value joins its neighbour
        n_cut = len(levels)
    elif len(levels) > MOST_SUBGROUPS:
        raise ValueError(
            f"{_argument(name)} has {len(levels):,} distinct values, and the limit is "
            f"{MOST_SUBGROUPS:,}. Such a column is an id: pass it to evaluate as groups, or merge "
            "its values. If it holds dates or numbers as text, convert it."
        )
    else:
        names, part = _plain(levels), np.arange(len(levels))
    part_of_row = np.append(part, len(names)).astype(np.int16)[column.codes]
    ends = np.bincount(part_of_row, minlength=len(names)).cumsum()
    members = np.split(part_of_row.argsort(kind="stable"), ends[:-1])
    return [Subgroup(name, *each, n_cut) for each in zip([*names, MISSING], members, strict=False)]


def _plain(values: Array) -> list[Any]:
    if values.dtype.kind == "M":
        return np.datetime_as_string(values, unit="auto").tolist()  # type: ignore[no-any-return]
    if values.dtype.kind == "m":
        return [*map(str, values.astype("m8[us]").tolist())]
    return list(values.tolist())


def _quartiles(values: Array, sizes: Array) -> tuple[list[str], Array]:
    """The names of up to four ranges, and the range of each sorted value. A tie stays whole."""
    middle_row = sizes.cumsum() - (sizes + 1) / 2
    _, starts, part = np.unique(
        4 * middle_row // sizes.sum(), return_index=True, return_inverse=True
    )
    ends = np.append(starts[1:], len(values)) - 1
    edges = np.unique([starts, ends])
    text = dict(zip(edges.tolist(), _distinct_texts(values[edges]), strict=True))
    ranges = zip(starts.tolist(), ends.tolist(), strict=True)
    names = [text[a] if a == b else f"{text[a]} to {text[b]}" for a, b in ranges]
    if values.dtype.kind in "iuf":  # the least and the greatest number would each point to one row
        names[0] = f"{text[ends[0]]} or less" if ends[0] else names[0]
        names[-1] = f"{text[starts[-1]]} or more" if starts[-1] < ends[-1] else names[-1]
    return names, part


def _distinct_texts(values: Array) -> list[str]:
    """With as few digits as tell the values apart."""
    if values.dtype.kind == "f":
        for digits in range(4, 17):
            texts = [
                np.format_float_positional(value, digits, fractional=False, trim="-")
                for value in values
            ]
            if len(set(texts)) == len(texts):
                return texts
    return [*map(str, _plain(values))]

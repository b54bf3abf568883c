"""The conditions that a column offers, such as "age < 25". They depend on X alone."""

from typing import Any, NamedTuple

import numpy as np

from .._validation import Array, Column

_CUTS = (0.1, 0.25, 0.5, 0.75, 0.9)
#: As ranges of the six bins between those cuts: the quarters and the halves.
_COARSE = ((0, 2), (2, 3), (3, 4), (4, 6), (0, 3), (3, 6))
#: With so few distinct numbers, each is a bin.
_FEW_NUMBERS = 6
_LEAST_ROWS_OF_IDS = 20


class Conditions(NamedTuple):
    #: Each row's bin.
    bins: Array
    #: Of shape (conditions, bins): 1 where a condition holds.
    holds: Array
    texts: list[str]
    #: Those that may be joined with a condition on another column.
    is_coarse: Array

    def rows(self, condition: int) -> Array:
        return np.asarray((self.holds[condition] > 0)[self.bins])


def conditions_of(column: Column, name: str, least_rows: int) -> Conditions:
    levels, n_rows = column.levels, len(column)
    sizes = np.bincount(column.codes + 1, minlength=len(levels) + 1)[1:]
    if column.is_scale and len(levels):
        bin_of_level, ranges, texts, coarse = _of_a_scale(levels, sizes, name)
    else:
        common = np.flatnonzero(sizes >= least_rows)
        bin_of_level = np.full(len(levels), len(common))
        bin_of_level[common] = np.arange(len(common))
        ranges = [(each, each + 1) for each in range(len(common))]
        texts, coarse = [f"{name} = {levels[each]}" for each in common], [True] * len(common)
        if len(common) and sizes[sizes < least_rows].sum() >= least_rows:
            ranges.append((len(common), len(common) + 1))
            texts, coarse = [*texts, f"{name} is rare"], [*coarse, True]
    missing = int(bin_of_level.max(initial=0)) + 1
    if sizes.sum() < n_rows:
        ranges.append((missing, missing + 1))
        texts, coarse = [*texts, f"{name} is missing"], [*coarse, True]
    holds = np.zeros((len(ranges), missing + 1))
    for each, (start, stop) in zip(holds, ranges, strict=True):
        each[start:stop] = 1
    bins = np.append(bin_of_level, missing).astype(np.min_scalar_type(missing))[column.codes]
    return Conditions(bins, holds, texts, np.array(coarse, dtype=bool))


def names_rows(column: Column) -> bool:
    """Whether it holds ids or free text."""
    levels = column.levels
    if len(column) < _LEAST_ROWS_OF_IDS:
        return False
    if not column.is_scale:
        return len(levels) > len(column) / 2
    is_counted = levels.dtype.kind in "iu" and int(levels[-1]) - int(levels[0]) < 2 * len(column)
    return is_counted and len(levels) == len(column)


def _of_a_scale(
    levels: Array, sizes: Array, name: str
) -> tuple[Array, list[tuple[int, int]], list[str], list[bool]]:
    # A tie stays whole, on the side of its middle row.
    middles = (sizes.cumsum() - sizes / 2) / sizes.sum()
    edges = np.array([0, *middles.searchsorted(_CUTS), len(levels)])
    is_few = len(levels) <= _FEW_NUMBERS
    starts = np.arange(len(levels) + 1) if is_few else np.unique(edges)
    coarse = {tuple(starts.searchsorted(edges[[a, b]])) for a, b in _COARSE}
    n_bins = len(starts) - 1
    ranges = [(a, b) for a in range(n_bins) for b in range(a + 1, n_bins + 1) if b - a < n_bins]

    def text(start: int, stop: int) -> str:
        if stop - start == 1:
            return f"{name} = {_plain(levels[start])}"
        if start == 0:
            return f"{name} < {_cut(levels, stop)}"
        if stop == len(levels):
            return f"{name} >= {_cut(levels, start)}"
        return f"{_cut(levels, start)} <= {name} < {_cut(levels, stop)}"

    return (
        np.repeat(np.arange(n_bins), np.diff(starts)),
        ranges,
        [text(starts[a], starts[b]) for a, b in ranges],
        [each in coarse or (is_few and each[1] - each[0] == 1) for each in ranges],
    )


def _plain(value: Any) -> str:
    if isinstance(value, np.datetime64):
        return str(np.datetime_as_string(value, unit="auto"))
    if isinstance(value, np.timedelta64):
        return str(value.astype("m8[us]").item())
    return str(value).removesuffix(".0")


def _cut(levels: Array, first_above: int) -> str:
    """With the fewest digits that part the rows exactly."""
    below, above = levels[first_above - 1 : first_above + 1]
    if levels.dtype.kind == "f" and np.isfinite([below, above]).all() and above % 1:
        for digits in range(1, 17):
            cut = float(f"{(below + above) / 2:.{digits}g}")
            if below < cut <= above:
                return _plain(cut)
    return _plain(above)

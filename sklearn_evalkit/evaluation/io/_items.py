"""A record of scores that were given item by item."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..._validation import Array, Column, check_numbers, distinct, read_only
from .._record import ModelRecord, Record
from .._sheet import Sheet, from_lines_to_rows, some
from .._size import check_size
from .._target import ItemScore, Target, check_in_order, joined_ids

#: The headers of a column that counts the samples of an item.
_SAMPLES = "(.* )?(sample|rep(eat|etition)?|trial|attempt|judge|rater)( .*)?"
_WAYS_OUT = (
    "Leaving an item out for one model would flatter it. Give it the score that a failure earns, "
    "such as 0; or drop the item for all models; or drop the model."
)


def record_of_scores(
    sheet: Sheet,
    score: Any,
    model: str,
    item: Any,
    greater_is_better: Any,
    bounds: Any,
    max_bytes: float,
    **about_rows: Any,
) -> Record:
    headers = (
        score if isinstance(score, Mapping) else {each: each for each in _names(score, "score")}
    )
    names = list(headers)
    keys = _names(item, "item")
    items = _items(sheet, keys)
    if model == "model" and model not in sheet.names:  # a file of one model
        sheet.check_headers([model])
        models = Column(
            np.array([model], dtype=object), np.zeros(len(items), dtype=np.intp), items.holds
        )
    else:
        models = sheet.key(model)
    cell = models.codes * len(items.levels) + items.codes
    counts = _count_samples(cell, models, items)
    check_size(8 * counts.size * len(names), max_bytes)
    directions = _for_each(greater_is_better, names, "greater_is_better", True)
    ranges = _for_each(bounds, names, "bounds", None)
    scores, means = {}, {}
    for name in names:
        values = _values(sheet, headers[name], models, items)
        scores[str(name)] = _described(values, directions[name], ranges[name], sheet.title(name))
        totals = np.bincount(cell, values, counts.size).reshape(counts.shape)
        means[str(name)] = read_only((totals / counts).clip(*scores[str(name)][1:]))
    about_lines = sheet.about_lines(sheet.with_self_evident(about_rows))
    if len(keys) > 1:  # an index or another Evaluation may have them in another order
        about_lines["keep"] = {str(key): sheet[key] for key in keys} | (about_lines["keep"] or {})
    check_in_order(items.values, **about_lines | (about_lines["keep"] or {}))
    sheet.check_no_splits()
    _check_samples(sheet, cell, keys)
    bare = Target(read_only(np.ones(len(items.levels))), None, None, None, None, scores=scores)
    about_items = from_lines_to_rows(about_lines, items, "item")
    about_items["ids"] = items.levels
    target = bare.with_rows_described(**about_items)
    target = replace(target, item_name=str(keys[0]) if len(keys) == 1 else None)
    records = {
        str(name): ModelRecord(
            {"test": {key: each[place] for key, each in means.items()}},
            np.zeros(1, dtype=bool),
            samples=(int(counts[place].min()), int(counts[place].max())),
        )
        for place, name in enumerate(models.levels.tolist())
    }
    return Record.of_runs(target, records)


def _names(given: Any, argument: str) -> list[Any]:
    names = list(given) if isinstance(given, list | tuple) else [given]
    if not names or not all(isinstance(name, str | int) for name in names):
        raise TypeError(f"{argument} must name one or more columns of frame; got {given!r}.")
    return list(dict.fromkeys(names))


def _items(sheet: Sheet, names: list[Any]) -> Column:
    if len(names) == 1:
        return sheet.key(names[0])
    ids = joined_ids([sheet.key(name).values for name in names])
    return Column.of(ids, "item").in_order_of_appearance()


def _check_samples(sheet: Sheet, cell: Array, item: list[Any]) -> None:
    """Refuse a column that parts each item's lines evenly, as a subject would and an answer not."""
    n_cells = cell.max() + 1
    for name in [] if n_cells == len(cell) else sheet.unread:
        if name in sheet.called(_SAMPLES) or sheet.n_values(name) > min(len(cell) / 5, 1000):
            continue
        codes = distinct(np.asarray(sheet[name]).astype(str))[1]
        sizes = np.unique(codes * n_cells + cell, return_counts=True)[1]
        if len(sizes) > n_cells and not np.ptp(sizes):
            raise ValueError(
                f"The lines of one item differ in the column {name!r}, so they may be several "
                f"items. If so, pass item={[name, *item]}; if they are of several models, "
                f"model={name!r}. If they are samples of one item, which are "
                "averaged, drop that column or call it 'sample'. If they are of several training "
                "runs, whose luck an average would hide, give each run a model name of its own."
            )


def _count_samples(cell: Array, models: Column, items: Column) -> Array:
    """Of shape (models, items)."""
    shape = len(models.levels), len(items.levels)
    if shape[0] * shape[1] <= len(cell):
        counts = np.bincount(cell, minlength=shape[0] * shape[1]).reshape(shape)
        if counts.all():
            return counts
    n_items = np.bincount(np.unique(cell) // shape[1])
    short = int((n_items < shape[1]).argmax())
    lacking = np.setdiff1d(np.arange(shape[1]), items.codes[models.codes == short])
    raise ValueError(
        f"The model {str(models.levels[short])!r} lacks {len(lacking):,} of the {shape[1]:,} "
        f"items: {some(items.levels[lacking])}. {_WAYS_OUT}"
    )


def _values(sheet: Sheet, name: Any, models: Column, items: Column) -> Array:
    gaps = sheet.gaps(name)
    if gaps.any():
        cell = models.codes * len(items.levels) + items.codes
        if np.isin(cell[gaps], cell[~gaps]).all():
            raise ValueError(
                f"{sheet.title(name)} is missing on {gaps.sum():,} lines, each one sample of an "
                "item that has others. If the model failed there, give it the score that a failure "
                f"earns. If the grading failed, drop those lines: frame.dropna(subset=[{name!r}])."
            )
        short = models.codes[gaps.argmax()]
        lacking = items.levels[np.unique(items.codes[gaps & (models.codes == short)])]
        raise ValueError(
            f"{sheet.title(name)} is missing for the model {str(models.levels[short])!r} on the "
            f"items {some(lacking)}. {_WAYS_OUT}"
        )
    return check_numbers(sheet[name], sheet.title(name))


def _for_each(given: Any, names: list[Any], argument: str, default: Any) -> dict[Any, Any]:
    if not isinstance(given, Mapping):
        return dict.fromkeys(names, given)
    if unknown := [name for name in given if name not in names]:
        raise ValueError(f"{argument} names {unknown}, but the scores are {names}. Use those.")
    return dict.fromkeys(names, default) | dict(given)


def _described(values: Array, greater_is_better: Any, bounds: Any, name: str) -> ItemScore:
    if not isinstance(greater_is_better, bool | np.bool_):
        raise TypeError(
            "greater_is_better must be True or False, or a dict of those by score; got "
            f"{greater_is_better!r}."
        )
    if bounds is None:
        bounds = (0, 1) if ((values == 0) | (values == 1)).all() else (None, None)
    try:
        _, low, high = ItemScore.with_open_ends(True, *bounds)
    except (TypeError, ValueError):
        low = high = np.nan
    if not low < high:
        raise ValueError(
            "bounds must be the least and the greatest possible score, such as (1, 5) or "
            f"(0, None), or a dict of those by score; got {bounds!r}."
        )
    rounding = 1e-9 * np.abs(values).max()
    if values.min() < low - rounding or values.max() > high + rounding:
        raise ValueError(
            f"{name} runs from {values.min():g} to {values.max():g}, outside bounds={bounds!r}. "
            "Mend the scores, or the bounds."
        )
    return ItemScore(bool(greater_is_better), low, high)

"""A record as a long table with a line for each prediction."""

import json
from dataclasses import replace
from typing import Any

import numpy as np

from ..._validation import Array, Column, as_list
from .._parameters import to_json
from .._record import ModelRecord, Record
from .._responses import METHODS
from .._target import Target
from ._given import as_read_from_text
from ._storage import FACTS

#: The column whose entry on each model's first line holds, as JSON, what no other column can.
ABOUT = "about"
RESERVED = (
    *("model", "run", "split", "fold", "row", "item", "y_true"),
    *("groups", "sample_weight", "time", "ids", ABOUT),
)


def frame_of_record(record: Record) -> Any:
    import pandas as pd

    target, test, frames = record.target, record.splits.test, []
    split = np.repeat(np.arange(len(test.sizes)), test.sizes)
    of_rows, shared = _columns_of_rows(target), _about_all(record)
    rare, has_facts = _about_untested(record, of_rows), False
    for name in record.fitted_names or record.models:
        model, places = record.models[name], test.places(record.usable(name))
        rows = test.values[places]
        columns: dict[str, Any] = {"model": name}
        if target.scores:
            columns["item"] = target.row_ids
        else:
            unit = "run" if record.splits.is_fitted else "split"
            columns |= {unit: split[places], "row": rows, "y_true": target.decode(target.y[rows])}
        for method, values in model.responses["test"].items():
            columns |= _response_columns(target, method, values[places])
        frame = pd.DataFrame(columns | {key: values[rows] for key, values in of_rows.items()})
        about = _about_model(name, model) | shared | rare
        # A run may be taken by itself, so each has its own copy.
        step = len(target.y) if record.splits.is_fitted else len(rows) + 1
        starts = np.arange(len(rows)) % step == 0
        texts = np.array(["", json.dumps(about, default=str, allow_nan=False)], dtype=object)
        frames.append(frame.assign(**{ABOUT: texts[starts.astype(np.intp)]}))
        has_facts, rare = has_facts or bool(about), {}
    return pd.concat(frames, ignore_index=True).drop(columns=[] if has_facts else ABOUT)


def _response_columns(target: Target, method: str, values: Array) -> dict[str, Array]:
    if target.scores:
        return {header_of(method): values}
    if target.classes is not None and values.ndim == 2:
        return {f"{method}_{label}": values[:, i] for i, label in enumerate(target.classes)}
    return {method: target.decode(values) if method == "predict" else values}


def header_of(name: str) -> str:
    """A user's name for a score or a kept column, unless it means something here."""
    is_taken = name.strip().lower() in RESERVED or name.startswith((*METHODS, "kept "))
    return f"kept {name}" if is_taken else name


def _columns_of_rows(target: Target) -> dict[str, Array]:
    columns = {
        "groups": target.groups,
        "sample_weight": target.weight,
        "time": None if target.time is None else _plain(target.time).values,
        "ids": None if target.scores else target.ids,
    }
    for name, column in (target.kept or {}).items():
        columns[header_of(name)] = _plain(column).values
    return {name: values for name, values in columns.items() if values is not None}


def _plain(column: Column) -> Column:
    """Durations become text, as they would in a file."""
    if column.levels.dtype.kind != "m":
        return column
    return replace(column, levels=np.array([*map(str, as_list(column.levels))], dtype=object))


def _kind_of(column: Column) -> Any:
    """What a CSV file would lose: "time", or the levels in their order."""
    if column.levels.dtype.kind == "M":
        return "time"
    if column.levels.dtype.kind in "iuf" and column.is_scale:
        return None
    levels = _plain(column).levels.tolist()
    return {"times": levels} if column.is_scale else levels


def _about_model(name: str, model: ModelRecord) -> dict[str, Any]:
    facts = {fact: getattr(model, fact) for fact in (*FACTS, "samples") if fact != "n_runs"}
    facts["failed"] = np.flatnonzero(model.failed[: model.n_entries]).tolist()
    facts["name"] = None if name[:1].isalpha() else name  # a file would make a number of it
    return {fact: value for fact, value in facts.items() if value}


def _about_all(record: Record) -> dict[str, Any]:
    target, labels = record.target, np.asarray(record.target.classes).tolist()
    fitted = record.fitted_names
    is_of_zeros_and_ones = not target.scores and ((target.y == 0) | (target.y == 1)).all()
    is_plain = not record.strays and target.pos_label is None
    facts = {
        "pos_label": target.pos_label,
        "classes": None if is_plain and labels == [0, 1] else labels,
        "regression": True if labels is None and is_of_zeros_and_ones else None,
        "order": None if target.order is None else target.order.tolist(),
        "singled_out": target.singled_out,
        "scores": target.scores_for_json,
        "time": None if target.time is None else _kind_of(target.time) or True,
        "text_ids": True if _would_become_numbers(target.ids) else None,
        "keep": target.kept and {name: _kind_of(each) for name, each in target.kept.items()},
        "splits": "rest" if _trains_on_the_rest(record) else None,
        "absent": {
            name: [place, model.n_runs]
            for place, (name, model) in enumerate(record.models.items())
            if name not in fitted
        }
        or None,
    }
    return {fact: value for fact, value in facts.items() if value is not None}


def _would_become_numbers(ids: Array | None) -> bool:
    """As "007" would, on its way through a CSV file."""
    return ids is not None and all(isinstance(v, str) and as_read_from_text(v) != v for v in ids)


def _trains_on_the_rest(record: Record) -> bool:
    splits = record.splits
    is_seen = np.any([record.usable(name) for name in record.models], axis=0)
    if splits.is_fitted or not is_seen.all():
        return False
    return all(
        len(train) + len(test) == splits.n_rows == np.count_nonzero(np.bincount(np.r_[train, test]))
        for position in np.flatnonzero(splits.train.sizes).tolist()
        for train, test in [splits[position]]
    )


def _about_untested(record: Record, of_rows: dict[str, Array]) -> dict[str, Any]:
    """The rows that have no line still decide the class shares, and whether a group leaks."""
    target, test = record.target, record.splits.test
    has_line = np.zeros(len(target.y), dtype=bool)
    for name in record.fitted_names:
        has_line[test.values[test.places(record.usable(name))]] = True
    rows = np.flatnonzero(~has_line)
    if not len(rows) or target.unlabelled is not None:
        return {}
    columns = {"row": np.arange(len(target.y)), "y_true": target.decode(target.y), **of_rows}
    return {"untested": {name: to_json(as_list(values[rows])) for name, values in columns.items()}}

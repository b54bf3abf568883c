"""The section that lists single rows or items. It is there only if it is asked for."""

import textwrap
from typing import Any

import numpy as np

from .._validation import Array, Column, as_list
from ..analysis import consensus, hard_rows, subgroup_text
from ..evaluation import Features, Tested, order_by_index
from ..metrics import NO_CLASS
from ._page import (
    PageCell,
    PageColumn,
    Section,
    Tabular,
    estimate_cells,
    model_cell,
    number_column,
    text_column,
)
from ._subject import Subject
from ._words import DASH, Interval

_MOST_MODELS, _MOST_COLUMNS, _LONGEST_TEXT = 3, 30, 200
_LOSSES = {"brier": "Brier loss", "zero_one": "Share wrong", "absolute": "Absolute error"}


def hardest(subject: Subject, ranked: list[str]) -> Section:
    noun, target = subject.noun, subject.record.target
    section, names = subject.section(f"Hardest {noun}s"), subject.top(ranked, _MOST_MODELS)[0]
    with section.attempt(f"The hardest {noun}s"):
        loss, heading = _loss(subject, names)
        table = section.ask(hard_rows, subject.view(names), loss=loss, n=subject.n_listed)
        rows = np.array([row.row for row in table])
        ids = as_list(target.row_ids[rows])
        columns = [text_column("Position" if target.ids is None else "Id", [*map(_text, ids)])]
        described = {target.time_name or "Time": target.time} | (target.kept or {})
        columns += [
            _as_given(n, each.take(rows)) for n, each in described.items() if each is not None
        ]
        if not target.scores:
            losses = estimate_cells([Interval(row.loss) for row in table])
            columns += [
                PageColumn(PageCell(heading), losses),
                _values(subject, PageCell("True"), target.decode(target.y[rows])),
            ]
        columns += [_said(subject, name, rows, loss) for name in names]
        caption = (
            f"The {noun}s on which these models do worst on average, with each one's "
            f"{heading if target.scores else 'prediction'}. Look here for mistakes in the "
            "data, and for what the models were not told."
        )
        if subject.X is not None:
            features, order = (
                Features(subject.X.value),
                order_by_index(subject.X.value, target, "X"),
            )
            others = [j for j in range(len(features.names)) if features.label(j) not in described]
            places = rows if order is None else order[rows]
            columns += [
                _as_given(features.label(j), features.column(j, places))
                for j in others[:_MOST_COLUMNS]
            ]
            if len(others) > _MOST_COLUMNS:
                caption += f" These are the first {_MOST_COLUMNS} of {len(others):,} columns."
        section.blocks.append(Tabular(caption, columns))
    return section


def _loss(subject: Subject, names: list[str]) -> tuple[Any, str]:
    lead = subject.measures[0]
    if subject.record.target.scores:
        return lead.metric.methods[0], lead.label
    if subject.costs:
        return lead.scoring, "Cost"
    loss = "absolute" if subject.ev.classes is None else "zero_one"
    # Probabilities tell apart the many rows on which every label is wrong.
    loss = "brier" if set(names) <= set(subject.having("predict_proba")) else loss
    return loss, _LOSSES[loss]


def _text(value: Any) -> str:
    text = subgroup_text(value)
    return text if len(text) <= _LONGEST_TEXT else textwrap.wrap(text, _LONGEST_TEXT)[0] + " ..."


def _values(subject: Subject, heading: PageCell, values: Array) -> PageColumn:
    if subject.ev.classes is None:
        return PageColumn(heading, estimate_cells([*map(Interval, values.tolist())]))
    cells = [PageCell(NO_CLASS if each is None else str(each)) for each in values.tolist()]
    return PageColumn(heading, cells, is_numeric=False)


def _said(subject: Subject, name: str, rows: Array, loss: Any) -> PageColumn:
    record = subject.record
    times = Tested(record, record.usable(name)).times
    if record.target.scores:
        return _values(subject, model_cell(name), record.responses(name, "test")[loss][rows])
    is_known = times[rows] > 0
    said = consensus(record, {name: (times > 0) / np.maximum(times, 1)}, rows[is_known])
    column = _values(subject, model_cell(name), said)
    known = iter(column.cells)
    cells = [next(known) if each else PageCell(DASH) for each in is_known]
    return PageColumn(column.heading, cells, column.is_numeric)


def _as_given(heading: str, column: Column) -> PageColumn:
    """A number may be a year or an account's, so it gets no commas and loses no digit."""
    levels = column.levels
    if levels.dtype.kind == "M":
        levels = np.datetime_as_string(levels, unit="auto")
    values = [None if code < 0 else levels[code] for code in column.codes]
    if levels.dtype.kind not in "iuf":
        return text_column(heading, [*map(_text, values)])
    numbers = [None if v is None else int(v) if v % 1 == 0 else float(v) for v in values]
    return number_column(heading, numbers, _in_full)


def _in_full(value: float | None) -> str:
    return DASH if value is None else str(value) if isinstance(value, int) else f"{value:.10g}"

"""The section that lists single rows or items. It is there only if it is asked for."""

import textwrap
from typing import Any

import numpy as np

from .._validation import Array, as_list
from ..analysis import consensus, hard_rows, subgroup_text
from ..evaluation import Features, Tested, order_by_index
from ..metrics import NO_CLASS
from ._page import PageCell, PageColumn, Section, Tabular, estimate_cells, model_cell, text_column
from ._subject import Subject
from ._words import DASH, Interval

_MOST_MODELS, _MOST_COLUMNS, _LONGEST_TEXT = 3, 30, 200
_LOSSES = {"brier": "Brier loss", "zero_one": "Share wrong", "absolute": "Absolute error"}


def hardest(subject: Subject, ranked: list[str]) -> Section:
    noun, target = subject.noun, subject.record.target
    section, names = subject.section(f"Hardest {noun}s"), ranked[:_MOST_MODELS]
    with section.attempt(f"The hardest {noun}s"):
        loss, heading = _loss(subject, names)
        table = section.ask(hard_rows, subject.view(names), loss=loss, n=subject.n_listed)
        rows = np.array([row.row for row in table])
        ids = as_list(target.row_ids[rows])
        columns = [text_column("Position" if target.ids is None else "Id", [*map(_text, ids)])]
        if not target.scores:
            losses = estimate_cells([Interval(row.loss) for row in table])
            columns += [
                PageColumn(PageCell(heading), losses),
                _values(subject, PageCell("True"), target.decode(target.y[rows])),
            ]
        columns += [_said(subject, name, rows, loss) for name in names]
        to_check = (
            "answer keys and unclear items" if target.scores else "labels and missing features"
        )
        caption = (
            f"The {noun}s on which these models do worst on average, with each one's "
            f"{heading if target.scores else 'prediction'}. Look here for "
            f"wrong {to_check}."
        )
        if subject.X is not None:
            features, order = (
                Features(subject.X.value),
                order_by_index(subject.X.value, target, "X"),
            )
            shown = range(min(len(features.names), _MOST_COLUMNS))
            columns += [
                _feature(features, j, rows if order is None else order[rows]) for j in shown
            ]
            if len(shown) < len(features.names):
                caption += f" These are the first {len(shown)} of {len(features.names):,} columns."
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


def _feature(features: Features, position: int, rows: Array) -> PageColumn:
    column, heading = features.column(position, rows), PageCell(features.label(position))
    values = [None if code < 0 else column.levels[code] for code in column.codes]
    if column.levels.dtype.kind not in "iuf":
        return PageColumn(heading, [PageCell(_text(each)) for each in values], is_numeric=False)
    numbers = [Interval(None if each is None else float(each)) for each in values]
    is_whole = column.levels.dtype.kind in "iu" or not (column.levels % 1).any()
    return PageColumn(heading, estimate_cells(numbers, 0 if is_whole else None))

"""The sections on where the errors fall: in which classes, at which values, on which rows."""

import textwrap

from ..analysis import hard_rows, summarize_classes
from ..metrics import NO_CLASS
from ..plotting import ConfusionDisplay, ResidualDisplay
from ._figures import add_figure, drawing
from ._page import Cell, Column, Section, Tabular, estimate_cells, text_column
from ._probabilities import models_with
from ._subject import Subject
from ._words import Estimate, decimals_for, joined, named

_MOST_PANELS = 4
# With more classes than this, one matrix fills the page's width.
_MOST_CLASSES_SIDE_BY_SIDE = 4
_MOST_CLASSES_LISTED = 20
_HARD_ROWS = 10
_LONGEST_ID = 200
_LOSSES = {"brier": "Brier loss", "zero_one": "Share wrong", "absolute": "Absolute error"}
_CLASS_METRICS = {"precision": "Precision", "recall": "Recall", "f1": "F1"}


def _top(subject: Subject, ranked: list[str], most: int) -> tuple[list[str], str]:
    names = [name for name in subject.ev.names if name in ranked[:most]]
    if len(names) == len(ranked):
        return names, ""
    return names, f" (the top {'one' if most == 1 else most} of {len(ranked)} models)"


def classes(subject: Subject, ranked: list[str]) -> Section:
    section = subject.section("Classes")
    assert subject.ev.classes is not None
    n_classes = len(subject.ev.classes)
    with section.attempt("The scores of each class"):
        having = models_with(section, subject, "predicted labels", "predict", ranked=ranked)
        with section.attempt("The scores of each class"):
            _tabulate_classes(section, subject, having[0])
        most = _MOST_PANELS if n_classes <= _MOST_CLASSES_SIDE_BY_SIDE else 1
        names, remark = _top(subject, having, most)
        with section.attempt("The confusion matrices"):
            add_figure(
                section,
                drawing(section, subject, ConfusionDisplay, names),
                "Each row shares out one true class among the predicted ones, so whatever lies off "
                f"the diagonal is a mistake{remark}.",
                f"Confusion matrix over {n_classes} classes for {joined(names)}.",
            )
    return section


def _tabulate_classes(section: Section, subject: Subject, name: str) -> None:
    table = section.ask(summarize_classes, subject.view([name]))
    known = {(row.label, row.metric): Estimate(row.estimate, row.low, row.high) for row in table}
    rows = [row for row in table if row.metric == "recall"]
    caption = (
        subject.with_intervals(f"How {named(name)} does on each class")
        + ". Precision is the share of its predictions of a class that are right; recall, the "
        "share of the class that it finds."
    )
    if len(rows) > _MOST_CLASSES_LISTED:
        caption += f" These are the {_MOST_CLASSES_LISTED} of {len(rows):,} with the lowest recall."
        rows.sort(key=lambda row: (row.estimate is None, row.estimate))
        rows = rows[:_MOST_CLASSES_LISTED]
    columns = [
        text_column("Class", [str(row.label) for row in rows]),
        text_column("Rows", [f"{row.n:,}" for row in rows], is_numeric=True),
    ]
    decimals = decimals_for(known.values(), 2)
    for metric, heading in _CLASS_METRICS.items():
        cells = estimate_cells([known[row.label, metric] for row in rows], decimals)
        columns.append(Column(Cell(heading), cells))
    section.blocks.append(Tabular(caption, columns))


def residuals(subject: Subject, ranked: list[str]) -> Section:
    section = subject.section("Residuals")
    with section.attempt("The residuals"):
        names, remark = _top(subject, ranked, _MOST_PANELS)
        add_figure(
            section,
            drawing(section, subject, ResidualDisplay, names),
            "A mean line that stays off zero suggests a pattern that the model missed, and outer "
            f"lines that spread show where it errs most{remark}.",
            f"Scatter plot of residuals against predictions for {joined(names)}.",
        )
    return section


def hardest_rows(subject: Subject, ranked: list[str]) -> Section:
    section = subject.section("Hardest rows")
    with section.attempt("The hardest rows"):
        # Probabilities tell apart the many rows on which every label is wrong.
        names, loss = subject.having("predict_proba"), "brier"
        if names:
            section.say(subject.left_out(names, "probabilities"))
        else:
            names = models_with(section, subject, "predictions", "predict", ranked=subject.ev.names)
            loss = "absolute" if subject.ev.classes is None else "zero_one"
        table = section.ask(hard_rows, subject.view(names), loss=loss, n=_HARD_ROWS)
        rows = [row for row in table if row.loss > 0]
        if not rows:
            section.say("No tested row has any loss.")
            return section
        values = [row.y_true for row in rows] + [row.predicted for row in rows]
        is_numeric = subject.ev.classes is None
        if is_numeric:
            cells = estimate_cells([*map(Estimate, values)])
        else:
            cells = [Cell(NO_CLASS if value is None else str(value)) for value in values]
        columns = [
            text_column("Row", [str(row.row) for row in rows]),
            Column(Cell("True"), cells[: len(rows)], is_numeric),
            Column(Cell("Predicted"), cells[len(rows) :], is_numeric),
            Column(Cell(_LOSSES[loss]), estimate_cells([Estimate(row.loss) for row in rows])),
        ]
        caption = (
            "The rows on which the models do worst on average, by their position from 0. Look here "
            "for wrong labels and missing features."
        )
        section.blocks.append(Tabular(caption, columns))
    return section


def hardest_items(subject: Subject, ranked: list[str]) -> Section:
    section, lead = subject.section("Hardest items"), subject.measures[0]
    table = section.ask(
        hard_rows, subject.view(subject.ev.names), loss=lead.metric.methods[0], n=_HARD_ROWS
    )
    columns = [
        text_column("Item", [textwrap.shorten(str(row.id), _LONGEST_ID) for row in table]),
        Column(Cell(lead.label), estimate_cells([Estimate(row.score) for row in table])),
    ]
    caption = (
        "The items on which the models do worst on average. Look here for wrong answer keys and "
        "unclear items."
    )
    section.blocks.append(Tabular(caption, columns))
    return section

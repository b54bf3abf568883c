"""The sections on where the errors fall: in which classes, and at which values."""

from ..analysis import summarize_classes
from ..plotting import ConfusionDisplay, ResidualDisplay
from ._figures import add_figure, drawing
from ._page import PageCell, PageColumn, Section, Tabular, count_column, estimate_cells, text_column
from ._probabilities import models_with
from ._subject import Subject
from ._words import Interval, counted, decimals_for, joined, named

_MOST_PANELS = 4
# With more classes than this, one matrix fills the page's width.
_MOST_CLASSES_SIDE_BY_SIDE = 4
_MOST_CLASSES_LISTED = 20
# With fewer rows of a class than this, its recall is known no better than to about 0.2.
_FEW_OF_A_CLASS = 30
_CLASS_METRICS = {"precision": "Precision", "recall": "Recall", "f1": "F1"}


def classes(subject: Subject, ranked: list[str]) -> Section:
    section = subject.section("Classes")
    assert subject.ev.classes is not None
    n_classes = len(subject.ev.classes)
    if having := models_with(section, subject, "predicted labels", "predict", ranked=ranked):
        with section.attempt("The scores of each class"):
            _tabulate_classes(section, subject, having[0])
        most = _MOST_PANELS if n_classes <= _MOST_CLASSES_SIDE_BY_SIDE else 1
        names, remark = subject.top(having, most)
        with section.attempt("The confusion matrices"):
            add_figure(
                section,
                drawing(section, subject, ConfusionDisplay, names),
                "Each row shares out one true class among the predicted ones, so whatever lies off "
                f"the diagonal is a mistake.{remark}",
                f"Confusion matrix over {n_classes} classes for {joined(names)}.",
            )
    return section


def _tabulate_classes(section: Section, subject: Subject, name: str) -> None:
    table = section.ask(summarize_classes, subject.view([name]))
    known = {(row.label, row.metric): Interval.of(row) for row in table}
    rows = [row for row in table if row.metric == "recall"]
    rare = [f"{named(r.label)} ({counted(r.n, 'row')})" for r in rows if 0 < r.n < _FEW_OF_A_CLASS]
    if rare:
        section.cautions.append(
            f"Few tested rows are of class {joined(rare)}, so such scores are rough."
        )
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
        count_column("Rows", [row.n for row in rows]),
    ]
    decimals = decimals_for(known.values(), 2)
    for metric, heading in _CLASS_METRICS.items():
        cells = estimate_cells([known[row.label, metric] for row in rows], decimals)
        columns.append(PageColumn(PageCell(heading), cells))
    section.blocks.append(Tabular(caption, columns))


def residuals(subject: Subject, ranked: list[str]) -> Section:
    section = subject.section("Residuals")
    with section.attempt("The residuals"):
        names, remark = subject.top(ranked, _MOST_PANELS)
        add_figure(
            section,
            drawing(section, subject, ResidualDisplay, names),
            "A mean line that stays off zero suggests a pattern that the model missed, and outer "
            f"lines that spread show where it errs most.{remark}",
            f"Scatter plot of residuals against predictions for {joined(names)}.",
        )
    return section

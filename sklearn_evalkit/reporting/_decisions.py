"""The section on what acting on the predictions would cost, at any price of an error."""

from functools import partial

import numpy as np

from ..plotting import CostCurve, DecisionCurveDisplay
from ._figures import add_figure, drawing
from ._page import PageCell, PageColumn, Section, Tabular, number_column
from ._probabilities import to_draw
from ._subject import MOST_EXAMINED, Subject
from ._words import joined, named, rounded

_VERDICTS = {True: "cheapest", False: "cannot tell", None: "no test"}
_MOST_RANGES = 12


def decisions(subject: Subject, ranked: list[str], ratio: float | None) -> Section:
    """``ratio`` is what a miss costs in false alarms, if the costs are given and say so."""
    section = subject.section("Decisions")
    if not subject.having("predict_proba", "decision_function"):
        return section
    section.say(f"A miss is a row of class {named(subject.positive)} that is not flagged.")
    # More are drawn than elsewhere, since the cheapest at some ratio need not have a top score.
    names = subject.top(ranked, MOST_EXAMINED)[0]
    with section.attempt("The cost curves"):
        if subject.costs:
            _mark_given_costs(section, subject, names, ratio)
        else:
            _add_cost_curves(section, subject, names)
    if having := [name for name in ranked if name in subject.having("predict_proba")]:
        with section.attempt("The decision curves"):
            names, remark = to_draw(subject, having)
            add_figure(
                section,
                drawing(section, subject, DecisionCurveDisplay, names),
                "Acting on a model's probabilities helps at the thresholds where its curve lies "
                f"above both treating all rows and treating none.{remark}",
                f"Decision curves of {joined(names)}: net benefit against threshold probability.",
            )
    return section


def _mark_given_costs(
    section: Section, subject: Subject, names: list[str], ratio: float | None
) -> None:
    """With no winners of its own, since the page has its answer."""
    extent = (0.01, 100) if ratio is None else (min(0.01, ratio / 2), max(100, 2 * ratio))
    draw = drawing(
        section,
        subject,
        CostCurve,
        names,
        x_axis="cost_ratio",
        cost_ratio_range=extent,
        plot_winner=False,
    )

    def marked() -> CostCurve:
        display: CostCurve = draw()
        if ratio is not None:
            ax, label = display.ax_, f"The given costs: {_ratio(ratio, 3)} to 1"
            ax.axvline(ratio, color="0.3", linewidth=1, linestyle=":")
            side = "right" if ratio > 10 else "center" if ratio > 0.1 else "left"
            ax.text(ratio, 1.02, label, ha=side, transform=ax.get_xaxis_transform(), size="small")
        return display

    add_figure(
        section,
        marked,
        "What each model would cost if its cut-off were tuned for each cost of a miss. The rules "
        "in the answer tune none, so a model with poor probabilities can look better here.",
        f"Cost curves of {joined(names)}: normalised expected cost against the cost of a miss.",
    )


def _add_cost_curves(section: Section, subject: Subject, names: list[str]) -> None:
    display = add_figure(
        section,
        drawing(section, subject, CostCurve, names, x_axis="cost_ratio"),
        "The lowest curve is the cheapest model at that cost of a miss. Only the table has tests.",
        f"Cost curves of {joined(names)}: normalised expected cost against the cost of a miss.",
    )
    if display.ranges is None:
        return
    average = "" if section.average == "auto" else f", average={section.average!r}"
    section.calls.append(f"compare_costs({subject.view(names).code}{average})")
    caption = (
        "The model of lowest cost for each range of the cost of a miss, in false alarms, and its "
        "threshold at the range's middle."
    )
    rows = list(display.ranges)
    if len(rows) > _MOST_RANGES:
        kept = sorted(rows, key=lambda row: (not row.resolved, row.start / row.stop))[:_MOST_RANGES]
        caption += f" The {len(rows) - len(kept)} least telling of {len(rows)} ranges are left out."
        rows = [row for row in rows if row in kept]
    verdicts = [PageCell(_VERDICTS[row.resolved], is_strong=bool(row.resolved)) for row in rows]
    ranges = [PageCell(f"{_ratio(r.start)} to {_ratio(r.stop)}", order=r.start) for r in rows]
    columns = [
        PageColumn(PageCell("Cost of a miss"), ranges, is_numeric=False),
        PageColumn(
            PageCell("Lowest cost"),
            [PageCell(row.model, model=row.model if row.model in names else None) for row in rows],
            is_numeric=False,
        ),
        number_column(
            "Threshold", [row.threshold for row in rows], partial(rounded, significant=2)
        ),
        PageColumn(PageCell("Verdict"), verdicts, is_numeric=False),
    ]
    section.blocks.append(Tabular(caption, columns))


def _ratio(value: float, digits: int = 2) -> str:
    return np.format_float_positional(value, digits, fractional=False, trim="-")

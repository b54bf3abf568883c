"""The section on what acting on the predictions costs."""

import numpy as np

from ..analysis import summarize
from ..metrics import make_cost_scorer
from ..plotting import CostCurve, DecisionCurveDisplay
from ._figures import add_figure, drawing
from ._page import Argument, Cell, Column, Section, Tabular, model_column, text_column
from ._probabilities import models_with, to_draw
from ._scores import duel_table, score_column
from ._standing import Standing
from ._subject import MOST_EXAMINED, Subject, measure_of
from ._words import all_named, joined, named, rounded, with_interval

_VERDICTS = {True: "cheapest", False: "cannot tell", None: "no test"}
_MOST_RANGES = 12


def known_costs(subject: Subject, ranked: list[str]) -> Section:
    section = subject.section("Costs")
    with section.attempt("The expected costs"):
        keywords = ", ".join(f"{key}={key}" for key in subject.costs)
        scorer = Argument(make_cost_scorer(**subject.costs), f"make_cost_scorer({keywords})")
        with_probabilities = subject.having("predict_proba")
        view = _least_cost_decisions(subject, with_probabilities, keywords)
        measure = measure_of(view.value, scorer, "cost per row")
        table = section.ask(summarize, view, scorer)
        standing = Standing.of(section, view, measure, table)
        names = list(standing.scores)
        columns = [model_column(names)]
        if own := subject.having("predict"):
            as_given = section.ask(summarize, subject.view(own), scorer)
            columns.append(
                score_column(measure, as_given, names, "As predicted", standing.decimals)
            )
        caption, rule = subject.with_intervals("The mean cost of a row"), "At the given costs"
        if with_probabilities:
            rows = [row for row in table if row.model in with_probabilities]
            columns.append(
                score_column(measure, rows, names, "Deciding by cost", standing.decimals)
            )
            caption += (
                ": for the labels that each model predicts, and for the class of least expected "
                "cost under its probabilities"
            )
            rule = "When decisions follow the given costs"
            if others := [name for name in names if name not in with_probabilities]:
                section.say(
                    f"Compared as predicted, for lack of probabilities: {all_named(others)}."
                )
        section.blocks.append(Tabular(f"{caption}.", columns))
        if standing.duels:
            section.blocks.append(duel_table(standing))
        if standing.scores and not subject.inquiry.record.design.leak:
            section.findings.append(_in_words(subject, standing, rule))
    return section


def _in_words(subject: Subject, standing: Standing, rule: str) -> str:
    cost = with_interval(standing.scores[standing.top], standing.decimals)
    if not standing.duels:
        return f"{rule}, a row costs {cost} with {named(standing.top)}."
    return f"{rule}, {standing.headline(subject.inquiry)} With it, a row costs {cost}."


def _least_cost_decisions(
    subject: Subject, with_probabilities: list[str], keywords: str
) -> Argument:
    """A model without probabilities keeps its own predictions."""
    others = [name for name in subject.having("predict") if name not in with_probabilities]
    if not with_probabilities:
        return subject.view(others)
    ev, code = subject.view(with_probabilities)
    ev, code = ev.decide(**subject.costs), f"{code}.decide({keywords})"
    if others:
        rest = subject.view(others)
        ev, code = ev.merge(rest.value), f"{code}.merge({rest.code})"
    return Argument(ev, code)


def decisions(subject: Subject, ranked: list[str]) -> Section:
    section = subject.section("Decisions")
    with section.attempt("The curves of cost and net benefit"):
        positive = subject.record.target.positive_label()
        section.say(f"A miss is a row of class {named(positive)} that is not flagged.")
        with section.attempt("The cost curves"):
            _add_cost_curves(section, subject, ranked)
        with section.attempt("The decision curves"):
            having = models_with(section, subject, "probabilities", "predict_proba", ranked=ranked)
            names, remark = to_draw(subject, having)
            add_figure(
                section,
                drawing(section, subject, DecisionCurveDisplay, names),
                "Acting on a model's probabilities helps at the thresholds where its curve lies "
                f"above both treating all rows and treating none{remark}.",
                f"Decision curves of {joined(names)}: net benefit against threshold probability.",
            )
    return section


def _add_cost_curves(section: Section, subject: Subject, ranked: list[str]) -> None:
    # More are drawn than elsewhere, since the cheapest at some ratio need not have a top score.
    names = [name for name in subject.ev.names if name in ranked[:MOST_EXAMINED]]
    how_to_read = "The lowest curve is the cheapest model at that cost of a miss"
    if subject.inquiry.rule.is_one_test_set:
        how_to_read += ", though each is flattered by thresholds chosen on the test rows"
    display = add_figure(
        section,
        drawing(section, subject, CostCurve, names, x_axis="cost_ratio"),
        f"{how_to_read}.",
        f"Cost curves of {joined(ranked)}: normalised expected cost against the cost of a miss.",
    )
    if display.ranges is None:
        return
    average = "" if section.average == "auto" else f", average={section.average!r}"
    section.calls.append(f"compare_costs({subject.view(names).code}{average})")
    section.notes += display.ranges.footer.splitlines()
    caption = (
        "The model of lowest cost for each range of the cost of a miss, in false alarms, and its "
        "threshold at the range's middle."
    )
    rows = list(display.ranges)
    if len(rows) > _MOST_RANGES:
        kept = sorted(rows, key=lambda row: (not row.resolved, row.start / row.stop))[:_MOST_RANGES]
        caption += f" The {len(rows) - len(kept)} least telling of {len(rows)} ranges are left out."
        rows = [row for row in rows if row in kept]
    verdicts = [Cell(_VERDICTS[row.resolved], is_strong=bool(row.resolved)) for row in rows]
    columns = [
        text_column(
            "Cost of a miss", [f"{_ratio(row.start)} to {_ratio(row.stop)}" for row in rows]
        ),
        Column(
            Cell("Lowest cost"),
            [Cell(row.model, is_model=row.model in names) for row in rows],
            is_numeric=False,
        ),
        text_column("Threshold", [rounded(row.threshold, 2) for row in rows], is_numeric=True),
        Column(Cell("Verdict"), verdicts, is_numeric=False),
    ]
    section.blocks.append(Tabular(caption, columns))


def _ratio(value: float) -> str:
    return np.format_float_positional(value, 2, fractional=False, trim="-")

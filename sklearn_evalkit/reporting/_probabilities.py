"""The sections on a classifier's ranking and its probabilities."""

import numpy as np

from .._sentences import Note
from ..analysis import calibration
from ..inference import Verdict
from ..plotting import MOST_BANDS, ReliabilityDisplay, RocDisplay
from ._checks import Check, above, any_of, below, why_not_known
from ._figures import add_figure, drawing
from ._page import PageCell, PageColumn, Section, Tabular, estimate_cells, model_column
from ._subject import MOST_EXAMINED, Subject
from ._words import Interval, joined, named, with_interval

# More curves than this cannot be followed through one figure.
_MOST_CURVES = 5
_FAULT = "Probabilities that are off"
_READINGS = {Verdict.RULED_OUT: "about right", Verdict.NOT_KNOWN: "could not be judged"}
#: For each statistic: the range in which a fault does not matter, and the faults below and above.
_HARMLESS = {
    "slope": (0.8, 1.25, "too extreme", "too timid"),
    "intercept": (-0.2, 0.2, "too high", "too low"),
}


def models_with(
    section: Section, subject: Subject, lacking: str, *methods: str, ranked: list[str]
) -> list[str]:
    """From the top one down. The section says which are left out."""
    names = [name for name in ranked if name in subject.having(*methods)]
    section.say(subject.left_out(names, lacking))
    return names


def to_draw(subject: Subject, ranked: list[str]) -> tuple[list[str], str]:
    """The models for a figure of curves, and words for its caption."""
    names, remark = subject.top(ranked, _MOST_CURVES)
    has_bands = len(names) <= MOST_BANDS and not subject.inquiry.obstacle(*names)
    return names, remark + " The shading is a 95% interval at each point." * has_bands


def ranking(subject: Subject, ranked: list[str]) -> Section:
    section = subject.section("Ranking")
    methods = "predict_proba", "decision_function"
    if not (having := models_with(section, subject, "scores", *methods, ranked=ranked)):
        return section
    with section.attempt("The ROC curves"):
        names, remark = to_draw(subject, having)
        add_figure(
            section,
            drawing(section, subject, RocDisplay, names),
            "The nearer a curve comes to the top left corner, the more positives the model finds "
            f"for the same share of false alarms.{remark}",
            f"ROC curves of {joined(names)}: true against false positive rate.",
        )
    return section


def probabilities(subject: Subject, ranked: list[str]) -> Section:
    """The first of ``ranked`` is the one that is checked."""
    section = subject.section("Calibration")
    section.average = "auto"  # it always pools
    having = models_with(section, subject, "probabilities", "predict_proba", ranked=ranked)
    if ranked[0] not in having:
        section.checks.append(Check(_FAULT, Verdict.NOT_KNOWN, "It gives no probabilities."))
    elif len(np.asarray(subject.ev.classes)) == 2 and subject.positive is None:
        section.checks.append(
            Check(_FAULT, Verdict.NOT_KNOWN, "No class is named as the positive.")
        )
    if not having or (len(np.asarray(subject.ev.classes)) == 2 and subject.positive is None):
        return section
    with section.attempt("Calibration", _FAULT):
        _tabulate_calibration(section, subject, having, ranked[0])
        names, remark = to_draw(subject, having)
        with section.attempt("The reliability curves"):
            add_figure(
                section,
                drawing(section, subject, ReliabilityDisplay, names),
                "Probabilities that can be taken at their word follow the diagonal, and below it "
                f"they are too high; the steps underneath show where they fall.{remark}",
                f"Reliability curves of {joined(names)}: observed share against predicted "
                "probability, over a histogram of the probabilities.",
            )
    return section


def _tabulate_calibration(
    section: Section, subject: Subject, having: list[str], checked: str
) -> None:
    names, remark = subject.top(having, MOST_EXAMINED)
    table = section.ask(calibration, subject.view(names))
    known = {(row.model, row.metric): Interval.of(row) for row in table}
    checks = {}
    for name in names:
        notes = [each for each in table.notes if name in (each.models or [name])]
        checks[name] = _check({key: known[name, key] for key in _HARMLESS}, notes)
    if checked in checks:
        check = checks[checked][0]
        if subject.positive is None and check.verdict is Verdict.RULED_OUT:
            words = "That of the predicted class is about right. The others are not checked."
            check = Check(_FAULT, Verdict.NOT_KNOWN, words)
        section.checks.append(check)
    section.notes += [each.text for each in table.notes if each.kind == "certain_and_wrong"]
    columns = [model_column(names)]
    for key, right in zip(_HARMLESS, (1, 0), strict=True):
        cells = estimate_cells([known[name, key] for name in names], 2)
        columns.append(PageColumn(PageCell(key.title(), f"{right} is right"), cells))
    readings = [
        PageCell(faults or _READINGS[check.verdict], is_strong=bool(faults))
        for check, faults in checks.values()
    ]
    whose = (
        "the predicted class" if subject.positive is None else f"class {named(subject.positive)}"
    )
    caption = subject.with_intervals(f"Whether the probabilities of {whose} are right")
    columns.append(PageColumn(PageCell("Probabilities"), readings, is_numeric=False))
    section.blocks.append(Tabular(f"{caption}.{remark}", columns))


def _check(statistics: dict[str, Interval], notes: list[Note]) -> tuple[Check, str]:
    """Also the faults that are found, in a few words."""
    verdicts: dict[str, Verdict] = {}
    for key, (least, most, low, high) in _HARMLESS.items():
        verdicts |= {low: below(statistics[key], least), high: above(statistics[key], most)}
    verdict = any_of(verdicts.values())
    faults = " and ".join(fault for fault, each in verdicts.items() if each is Verdict.SHOWN)
    if below(statistics["slope"], 0) is Verdict.SHOWN:
        faults = faults.replace("too extreme", "reversed")
    numbers = ", ".join(f"{key} {with_interval(each, 2)}" for key, each in statistics.items())
    certain = "".join(f" {each.text}" for each in notes if each.kind == "certain_and_wrong")
    ranges = "a slope outside 0.8 to 1.25, or an intercept beyond 0.2"
    words = {
        Verdict.SHOWN: f"They are {faults}: {numbers}.{certain}",
        Verdict.RULED_OUT: f"The intervals exclude {ranges}.",
        Verdict.NOT_KNOWN: f"The data are too few to exclude {ranges}: {numbers}.",
    }[verdict]
    if verdict is Verdict.NOT_KNOWN and any(each.low is None for each in statistics.values()):
        words = why_not_known(notes, words)
    return Check(_FAULT, verdict, words), faults

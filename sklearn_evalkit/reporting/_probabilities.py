"""The sections on a classifier's ranking and its probabilities."""

import math

import numpy as np

from ..analysis import calibration
from ..plotting import MOST_BANDS, ReliabilityDisplay, RocDisplay
from ._figures import add_figure, drawing
from ._page import PageCell, PageColumn, Section, Tabular, estimate_cells, model_column
from ._subject import ALPHA, MOST_EXAMINED, Subject
from ._words import Interval, all_named, joined, named, percent

# More curves than this cannot be followed through one figure.
_MOST_CURVES = 5
# With plentiful rows every model is measurably off. A smaller fault than this gets no caution.
_HARMLESS = 0.1
# A vote of a few trees or neighbours is now and then certain and wrong, and its slope tells.
_RARE, _FEW_ROWS = 0.02, 5


def models_with(
    section: Section, subject: Subject, lacking: str, *methods: str, ranked: list[str]
) -> list[str]:
    """From the top one down. The section says which are left out."""
    names = [name for name in ranked if name in subject.having(*methods)]
    section.say(subject.left_out(names, lacking))
    return names


def to_draw(subject: Subject, ranked: list[str]) -> tuple[list[str], str]:
    """The models for a figure of curves, and words for its caption."""
    names = [name for name in subject.ev.names if name in ranked[:_MOST_CURVES]]
    remarks = []
    if len(names) < len(ranked):
        remarks.append(f"the top {len(names)} of {len(ranked)} models")
    if len(names) <= MOST_BANDS and not subject.inquiry.obstacle(*names):
        remarks.append("shading: 95% intervals at each point")
    return names, f" ({'; '.join(remarks)})" if remarks else ""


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
            f"for the same share of false alarms{remark}.",
            f"ROC curves of {joined(names)}: true against false positive rate.",
        )
    return section


def probabilities(subject: Subject, ranked: list[str]) -> Section:
    section = subject.section("Calibration")
    section.average = "auto"  # it always pools
    having = models_with(section, subject, "probabilities", "predict_proba", ranked=ranked)
    if not having:
        section.unchecked.append("calibration (no model gives probabilities)")
        return section
    if len(np.asarray(subject.ev.classes)) == 2 and subject.positive is None:
        section.unchecked.append(
            "calibration and the curves (no class is named as the positive one)"
        )
        return section
    with section.attempt("Calibration", unchecked="calibration"):
        _tabulate_calibration(section, subject, having[:MOST_EXAMINED])
        names, remark = to_draw(subject, having)
        with section.attempt("The reliability curves"):
            add_figure(
                section,
                drawing(section, subject, ReliabilityDisplay, names),
                "Probabilities that can be taken at their word follow the diagonal, and below it "
                f"they are too high; the steps underneath show where they fall{remark}.",
                f"Reliability curves of {joined(names)}: observed share against predicted "
                "probability, over a histogram of the probabilities.",
            )
    return section


def _tabulate_calibration(section: Section, subject: Subject, names: list[str]) -> None:
    # Bonferroni's allowance for two looks at each model.
    level = math.ceil(1e5 * (1 - ALPHA / (2 * len(names)))) / 1e5
    view = subject.view([name for name in subject.ev.names if name in names])
    table = section.ask(calibration, view, confidence_level=level)
    known = {(r.model, r.metric): Interval(r.estimate, r.low, r.high) for r in table}
    slopes = [known[name, "slope"] for name in names]
    intercepts = [known[name, "intercept"] for name in names]
    readings = []
    faulty: dict[str, list[str]] = {}
    for name, slope, intercept in zip(names, slopes, intercepts, strict=True):
        faults = [
            _fault(
                slope,
                1,
                below="reversed" if (slope.high or 0) < 0 else "too extreme",
                above="too timid",
            ),
            _fault(intercept, 0, below="too high", above="too low"),
        ]
        words = " and ".join(filter(None, faults))
        # A few such rows can turn the slope of a timid model into that of an extreme one.
        words = _certain_and_wrong(subject, name, is_extreme=faults[0] == "too extreme") or words
        if words:
            faulty.setdefault(words, []).append(name)
        is_tested = slope.low is not None and intercept.low is not None
        fallback = "no clear fault" if is_tested else "not tested"
        readings.append(PageCell(words or fallback, is_strong=bool(words)))
    assert subject.ev.classes is not None
    whose = "the predicted class"
    if len(subject.ev.classes) == 2:
        whose = f"class {named(subject.record.target.positive_label())}"
    columns = [
        model_column(names),
        PageColumn(PageCell("Slope", "1 is right"), estimate_cells(slopes, 2)),
        PageColumn(PageCell("Intercept", "0 is right"), estimate_cells(intercepts, 2)),
        PageColumn(PageCell("Probabilities"), readings, is_numeric=False),
    ]
    caption = f"Whether the probabilities of {whose} are right."
    if any(slope.low is not None for slope in slopes):
        caption += (
            f" Each interval is at {100 * level:.4g}%, so that all hold together at 95%. A fault "
            "is named where the interval misses the right value, and the estimate misses it by "
            f"more than {_HARMLESS:g}."
        )
    section.blocks.append(Tabular(caption, columns))
    if faulty:
        clauses = [f"{fault} for {all_named(models)}" for fault, models in faulty.items()]
        words = f"The probabilities{' of the predicted class' * (len(subject.ev.classes) > 2)} are "
        words += f"{'; '.join(clauses)}."
        if subject.costs:
            words += " Recalibrating them may lower the cost."
        section.cautions.append(("Poor calibration", words))
    elif any(slope.low is not None for slope in slopes):
        section.checked.append("the probabilities show no clear fault")
    else:
        section.unchecked.append("calibration (there is no test)")


def _certain_and_wrong(subject: Subject, name: str, is_extreme: bool) -> str:
    record = subject.record
    _, batch = record.batch_of_splits(name, "predict_proba", record.usable(name), pooled=True)
    is_wrong = (batch.response.max(axis=1) == 1) & (batch.response.argmax(axis=1) != batch.y)
    share = float(np.average(is_wrong, weights=batch.weight))
    is_telling = share > _RARE and share * record.splits.n_rows >= _FEW_ROWS
    if is_telling or (is_extreme and share > _RARE / 10):
        return f"certain and wrong on {percent(share)} of the rows"
    return ""


def _fault(estimate: Interval, right: float, *, below: str, above: str) -> str:
    value, low, high = estimate
    if value is None or low is None or high is None:
        return ""
    if low <= right <= high or abs(value - right) <= _HARMLESS:
        return ""
    return below if value < right else above

"""What the record itself shows that an answer must be read with."""

from itertools import combinations

import numpy as np

from .._sentences import merged
from ..analysis import Loss, about_record
from ..evaluation import Tested
from ._answer import same_in_words
from ._standing import say_the_same
from ._subject import MOST_EXAMINED, Subject
from ._words import all_named, counted, joined, named, percent

Cautions = list[tuple[str, str]]

# With fewer rows of a class than this, its recall is known no better than to about 0.2.
_FEW_OF_A_CLASS = 30
#: A few rows drive a score if they hold half of its loss, each of them so many times the usual.
_MOST_DRIVERS, _LEAST_SHARE_EACH, _TIMES_THE_USUAL = 10, 0.05, 30
#: The kinds of note that the opening shows, and their headings.
HEADINGS = {
    "leak": "A leak",
    "design": "No tests",
    "frozen": "A possible leak",
    "neighbours": "The {noun}s may not be independent",
    "inner_leak": "Tuning",
    "failed_fits": "Failed fits",
}


def cautions_of(subject: Subject, ranked: list[str], headline: str) -> Cautions:
    return [
        *_of_record(subject),
        *_of_measures(subject),
        *([] if same_in_words(subject) in headline else _of_twins(subject, ranked)),
        *_of_outliers(subject, ranked[0]),
        *_of_rare_classes(subject),
    ]


def _of_record(subject: Subject) -> Cautions:
    notes = merged(each for each in about_record(subject.inquiry) if each and each.kind in HEADINGS)
    return [
        (HEADINGS[each.kind].format(noun=subject.noun), each.text) for each in dict.fromkeys(notes)
    ]


def _of_twins(subject: Subject, ranked: list[str]) -> Cautions:
    sets: dict[str, list[str]] = {}
    for a, b in combinations(ranked[:MOST_EXAMINED], 2):
        if not any(b in each for each in sets.values()) and say_the_same(subject.record, a, b):
            sets.setdefault(a, [a]).append(b)
    return [("Copies", f"{all_named(each)} {same_in_words(subject)}.") for each in sets.values()]


def _of_outliers(subject: Subject, top: str) -> Cautions:
    record, measure = subject.record, subject.measures[0]
    kernel = measure.metric.kernel
    if measure.is_loss and hasattr(kernel, "row_values") and top in measure.models:
        loss = Loss(measure.label, measure.metric.methods[0], kernel.row_values)
    elif record.target.classes is None and not record.target.scores:
        loss = Loss.of(record, "squared")
    else:
        return []
    totals, tested = np.zeros(len(record.target.y)), Tested(record, record.usable(top))
    for _, rows, losses in loss.of_predictions(record, top):
        np.add.at(totals, rows, losses)
    totals *= tested.mass / np.maximum(tested.times, 1) ** 2
    if totals.min() < 0 or not np.isfinite(totals).all():
        return []
    falling = np.sort(totals[totals > 0])[::-1]
    drivers = falling[:_MOST_DRIVERS][falling[:_MOST_DRIVERS] > _LEAST_SHARE_EACH * falling.sum()]
    rest = falling[len(drivers) :]
    drivers = drivers[drivers > _TIMES_THE_USUAL * (rest.mean() if len(rest) else np.inf)]
    if not drivers.sum() > falling.sum() / 2:
        return []
    what = (
        "squared error"
        if getattr(kernel, "root", False)
        else loss.name.replace("d loss", "d error")
    )
    verb, them = ("make", "them") if len(drivers) > 1 else ("makes", "it")
    words = (
        f"{len(drivers)} of the {tested.n_rows:,} {subject.noun}s {verb} up "
        f"{percent(drivers.sum() / falling.sum())} of the {what} of {named(top)}. Check {them} for "
        "mistakes before you rely on the scores or their order."
    )
    return [(f"A few {subject.noun}s drive the score", words)]


def _of_measures(subject: Subject) -> Cautions:
    lead = subject.measures[0]
    traps = dict.fromkeys(trap for each in subject.measures for trap in each.metric.notes)
    cautions = [("The metric", trap.text) for trap in traps if trap.level == "caution"]
    if words := subject.left_out(lead.models, lead.needs):
        cautions.append(("Not all models are ranked", words))
    return cautions


def _of_rare_classes(subject: Subject) -> Cautions:
    record, target = subject.record, subject.record.target
    is_tested = record.splits.times_tested > 0
    if target.weight is not None:
        is_tested = is_tested & (target.weight > 0)
    if target.classes is None:
        return []
    sizes = np.bincount(target.y[is_tested], minlength=len(target.classes))
    rare = [
        f"{named(target.classes[code])} ({counted(sizes[code], 'row')})"
        for code in sizes.argsort(kind="stable")
        if sizes[code] < _FEW_OF_A_CLASS
    ]
    if not rare:
        return []
    words = (
        f"Few tested rows are of {'class' if len(rare) == 1 else 'the classes'} {joined(rare)}, so "
        "any score that rests on them is rough, and so is its interval."
    )
    return [("Too few rows", words)]

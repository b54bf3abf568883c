"""Which model leads, in words that claim no more than the tests."""

from itertools import combinations

import numpy as np

from ..analysis import rounded_up, rows_needed
from ._page import Section
from ._standing import Standing, say_the_same
from ._subject import MOST_EXAMINED, Subject
from ._words import all_named, counted, named, p_equals, with_interval

#: Past so many times the data at hand, a number of rows is no plan.
_MOST_GROWTH = 100


def headline(standing: Standing, unfit: dict[str, str]) -> str:
    """``unfit`` says, by name, why a model is of no use."""
    subject, label, scores = standing.subject, standing.measure.label, standing.scores
    if not scores:
        return f"No model could be scored by {label}."
    top, twins, close = named(standing.top), standing.twins, standing.contenders
    if subject.inquiry.record.design.leak:
        return "The test rows leak into training, so these scores cannot be trusted."
    if not standing.duels and standing.top in unfit:
        return f"{top} {unfit[standing.top]}: its {label} is {_score(standing)}."
    if not standing.duels:
        return f"The {label} of {top} is {_score(standing)}, where {standing.measure.direction}."
    if standing.top in unfit:
        return f"{_claim(standing)}, but it {unfit[standing.top]}."
    if tested := [name for name in close if standing.duels[name].row.pvalue is not None]:
        return f"{_claim(standing)}, but the data cannot tell it from {all_named(tested, 'or')}."
    if close:
        return f"{_claim(standing)}, but it could not be tested against {all_named(close, 'or')}."
    if twins:
        best = f", and are the best by {label}" * (len(twins) + 1 < len(scores))
        return f"{all_named([standing.top, *twins])} {_same_in_words(subject)}{best}."
    if len(scores) == 2:
        return f"{top} is better than {named(next(iter(standing.duels)))} by {label}."
    return f"{top} is the best of the {len(scores)} by {label}."


def _score(standing: Standing) -> str:
    return with_interval(standing.scores[standing.top], standing.decimals)


def _claim(standing: Standing) -> str:
    values = [standing.measure.shown(each).value or 0 for each in standing.scores.values()]
    extreme = "joint " * (values[0] == values[1])
    extreme += "lowest" if standing.measure.is_loss else "highest"
    where = " on the splits that all the models share" * (values[0] < max(values))
    return f"{named(standing.top)} has the {extreme} {standing.measure.label}{where}"


def _same_in_words(subject: Subject) -> str:
    if subject.record.target.scores:
        return f"have the same score on every {subject.noun}"
    return "make the same predictions on every tested row"


def evidence(standing: Standing, constant: str | None) -> str:
    """The top score, and its lead over the runner-up, the model in use and the constant rule."""
    if not standing.duels:
        return ""
    measure, twins = standing.measure, standing.twins
    words = f"The {measure.label} of {named(standing.top)} is {_score(standing)}"
    words += f", where {measure.direction}."
    roles = {
        constant: "the best choice with no model",
        standing.subject.baseline: "the model in use",
    }
    rivals = [name for name in standing.duels if name not in twins]
    for name in [name for name in rivals if name in (rivals[0], *roles)]:
        row, whom = (
            standing.duels[name].row,
            named(name) + (f", {roles[name]}," if name in roles else ""),
        )
        if row.difference is not None:
            test = "which is not tested" if row.pvalue is None else f"with {p_equals(row.pvalue)}"
            words += f" Its lead over {whom} is {standing.lead_over(name)}, {test}."
    return words


def data_to_tell(section: Section, standing: Standing, rival: str) -> str:
    """How much data would settle a duel, if its lead is the true one."""
    subject, measure, duel = standing.subject, standing.measure, standing.duels[rival].row
    target, lead = subject.record.target, f"the lead over {named(rival)}"
    if duel.pvalue is None or subject.inquiry.is_a_total(measure.metric):
        return ""
    too_small = f"No likely number of {target.noun}s would show {lead}."
    if not duel.difference > 0:
        return too_small
    if duel.difference >= np.ptp(measure.metric.kernel.bounds):  # so few rows allow no plan
        return ""
    pair, size = (standing.top, rival), float(f"{duel.difference:.3g}")
    view = subject.view(measure.models)
    (row,) = section.ask(rows_needed, view, measure.scoring, models=pair, difference=size)
    if row.rows is None and any((subject.record.model(name).n_runs or 0) > 1 for name in pair):
        return f"The runs vary by too much for more {target.noun}s to tell. Train more runs."
    if row.rows is None or row.rows > _MOST_GROWTH * len(target.y):
        return too_small
    needed, have = counted(rounded_up(row.rows, 2), target.noun), len(target.y)
    if target.clusters is not None:
        have = target.clusters.max() + 1
        needed = counted(rounded_up(row.rows / len(target.y) * have, 2), target.cluster_noun)
    return f"If {lead} is real, about {needed} would show it; there are {have:,}."


def copies(subject: Subject, ranked: list[str]) -> list[str]:
    sets: dict[str, list[str]] = {}
    for a, b in combinations(ranked[:MOST_EXAMINED], 2):
        if not any(b in each for each in sets.values()) and say_the_same(subject.record, a, b):
            sets.setdefault(a, [a]).append(b)
    return [f"{all_named(each)} {_same_in_words(subject)}." for each in sets.values()]

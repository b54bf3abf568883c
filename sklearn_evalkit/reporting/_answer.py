"""The answer by score, in words that claim no more than the tests."""

from typing import NamedTuple

from ..analysis import select_best
from ._page import Section
from ._standing import Duel, Standing
from ._subject import Subject
from ._trivial import Trivial
from ._words import Interval, all_named, named, number, p_equals, with_interval

LEAK = "The test rows leak into training, so these scores cannot be trusted."
_FEW_SPLITS = 10


class Answer(NamedTuple):
    headline: str
    paragraphs: list[str]


def answer_by_score(
    section: Section, subject: Subject, standing: Standing, trivial: Trivial
) -> Answer:
    measure, scores = standing.measure, standing.scores
    if not scores:
        words = "The notes under the scores say why."
        return Answer(f"No model could be scored by {measure.label}.", [words])
    top, score = named(standing.top), with_interval(scores[standing.top], standing.decimals)
    scored = f"{top} scores {score}, where {measure.direction}."
    if subject.inquiry.record.design.leak:
        return Answer(LEAK, [f"The {measure.label} of {top} is {score}."])
    if trivial.headline:
        words = f"Do not use {'any of them' if len(scores) > 1 else 'it'} as it is."
        best = "best " if len(scores) > 1 else ""
        return Answer(
            trivial.headline, [f"{words} The {best}{measure.label} is {score}, of {top}."]
        )
    if not standing.duels:
        words = f"{measure.direction.capitalize()}. There is no other model to compare with."
        return Answer(f"The {measure.label} of {top} is {score}.", [words])

    twins = standing.twins
    rivals = [duel for duel in standing.duels if duel.second not in twins]
    close = [duel for duel in rivals if duel.could_be_best]
    sentences = [scored, _lead_in_words(standing, rivals)]
    if (beaten := [duel.second for duel in rivals if duel.winner == standing.top]) and close:
        sentences.append(f"The tests do show it to be better than {all_named(beaten)}.")
    paragraphs = [" ".join(filter(None, sentences)), _of_the_baseline(subject, standing, twins)]
    if tested := [duel for duel in close if duel.pvalue is not None and duel.winner is None]:
        with section.attempt("The amount of data that would tell"):
            paragraphs.append(without_a_winner(section, subject, standing, tested[0]))
    headline = _headline(subject, standing, twins, close)
    if measure.metric.scores_labels and standing.top in trivial.constants:
        headline = f"{_claim(standing)}, but it {trivial.constants[standing.top]}."
    return Answer(headline, [*filter(None, paragraphs)])


def _claim(standing: Standing) -> str:
    extreme, scores = "lowest" if standing.measure.is_loss else "highest", standing.scores
    if scores[standing.top].value == scores[standing.duels[0].second].value:
        extreme = f"joint {extreme}"
    values = [standing.measure.shown(each).value or 0 for each in scores.values()]
    where = " on the splits that all the models share" * (values[0] < max(values))
    return f"{named(standing.top)} has the {extreme} {standing.measure.label}{where}"


def _headline(subject: Subject, standing: Standing, twins: list[str], close: list[Duel]) -> str:
    top, label, n_models = named(standing.top), standing.measure.label, len(standing.scores)
    if tested := [duel.second for duel in close if duel.pvalue is not None]:
        return f"{_claim(standing)}, but the data cannot tell it from {all_named(tested, 'or')}."
    if close:
        untested = all_named([duel.second for duel in close], "or")
        return f"{_claim(standing)}, but it could not be tested against {untested}."
    if twins:
        alike = f"{all_named([standing.top, *twins])} {same_in_words(subject)}"
        return (
            f"{alike}." if len(twins) + 1 == n_models else f"{alike}, and are the best by {label}."
        )
    if n_models == 2:
        return f"{top} is better than {named(standing.duels[0].second)} by {label}."
    return f"{top} is the best of the {n_models} models by {label}."


def same_in_words(subject: Subject) -> str:
    if subject.record.target.scores:
        return "have the same score on every item"
    return "make the same predictions on every tested row"


def _lead_in_words(standing: Standing, rivals: list[Duel]) -> str:
    if not rivals or rivals[0].lead.value is None:
        return ""
    duel, rival = rivals[0], named(rivals[0].second)
    if len(rivals) > 1:
        rival = f"the runner-up, {rival},"
    words = f"Its lead over {rival} is {with_interval(duel.lead, standing.decimals_of_leads)}"
    if duel.pvalue is None:
        return f"{words}, which is not tested."
    allowance = ""
    if len(standing.duels) > 1:
        allowance = f" after allowing for {len(standing.duels):,} comparisons"
    return f"{words}, with {p_equals(duel.pvalue)}{allowance}."


def _of_the_baseline(subject: Subject, standing: Standing, twins: list[str]) -> str:
    if subject.baseline is None:
        return ""
    in_use, duel = (
        f"{named(subject.baseline)}, the model in use",
        standing.against(subject.baseline),
    )
    if subject.baseline in (standing.top, *twins):
        return f"Keep {in_use}: no model scores better."
    if duel is None or duel.pvalue is None:
        return f"It could not be tested against {in_use}."
    is_told = duel is next(each for each in standing.duels if each.second not in twins)
    lead = "" if is_told else f", by {with_interval(duel.lead, standing.decimals_of_leads)}"
    if duel.winner == standing.top:
        return f"{named(standing.top)} beats {in_use}{lead}. That supports a change."
    return (
        f"{named(standing.top)} leads {in_use}{lead}, but that is not enough to support a change."
    )


def without_a_winner(
    section: Section, subject: Subject, standing: Standing, duel: Duel, rival: str | None = None
) -> str:
    sentences = [
        ""
        if subject.baseline
        else "For now, the choice between these models can rest on other grounds.",
        standing.data_to_tell(section, duel, rival),
        _of_few_splits(subject),
        _after_picking(section, standing, "cost" if subject.costs else "score"),
    ]
    return " ".join(filter(None, sentences))


def _of_few_splits(subject: Subject) -> str:
    design = subject.record.design
    if design.kind not in ("k_fold", "hold_out", "bootstrap") or design.n_splits >= _FEW_SPLITS:
        return ""
    return f"First try more splits than these {design.n_splits}: so few make the intervals wide."


def _after_picking(section: Section, standing: Standing, what: str) -> str:
    measure = standing.measure
    (row,) = section.ask(select_best, standing.view, measure.scoring, random_state=0)
    if row.corrected_score is None or row.model != standing.top:
        return ""
    expected = measure.shown(Interval(row.corrected_score, row.low, row.high))
    if number(expected.value, standing.decimals) == number(
        standing.scores[row.model].value, standing.decimals
    ):
        return ""
    return (
        f"Picking the top one of several tends to flatter its {what}. Allowing for that, expect "
        f"{with_interval(expected, standing.decimals)}."
    )

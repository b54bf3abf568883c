"""The answer in money: which model, under which rule."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..analysis import summarize
from ..evaluation import record_of
from ..inference import Inquiry
from ..metrics import make_cost_scorer
from ._answer import LEAK, Answer, without_a_winner
from ._measures import measure_of
from ._page import Argument, PageCell, PageColumn, Section, Tabular, estimate_cells, text_column
from ._rules import Rules
from ._standing import Duel, Standing
from ._subject import Subject
from ._words import DASH, Interval, joined, named, number, percent, plain_number, with_interval

_MOST_CLASSES_PRINTED = 12


def answer_by_cost(subject: Subject) -> tuple[Subject, list[str], Section, Answer]:
    """The subject comes back with each model under its cheaper rule, and with the cost to lead."""
    section, rules = subject.section("Costs"), Rules.of(subject)
    keywords = ", ".join(f"{key}={key}" for key in subject.costs)
    scorer = Argument(make_cost_scorer(**subject.costs), f"make_cost_scorer({keywords})")
    view = Argument(rules.ev, "rules")
    table = section.ask(summarize, view, scorer)
    standing = Standing.of(section, view, measure_of(rules.ev, scorer, "cost per row"), table)
    cheaper: dict[str, str] = {}
    for name in standing.scores:
        if (model := rules.by_name[name].model) is not None:
            cheaper.setdefault(model, name)
    _print_costs(section, rules)
    section.blocks.append(_table(rules, standing))
    answer = _answer(section, rules, standing, next(iter(cheaper.values())))

    decided, code = rules.under(list(cheaper.values()))
    if code != subject.code:
        section.calls.append(f"decided = {code}")
        section.say("From here on, each model's labels are those of its cheaper rule.")
    record = record_of(decided, subject.record.average)
    others = [replace(m, models=record.having(m.metric.methods)) for m in subject.measures]
    subject = replace(
        subject,
        ev=decided,
        inquiry=Inquiry.of(record),
        code=subject.code if code == subject.code else "decided",
        measures=[measure_of(decided, scorer, "cost per row"), *others],
        n_asked=subject.n_asked + 1,
        cost_ratio=rules.ratio,
    )
    return subject, list(dict.fromkeys([*cheaper, *record.fitted_names])), section, answer


def _cost_cell(rules: Rules, true: int, decided: int) -> PageCell:
    if (of_rows := rules.costs.by_row.get((true, decided))) is None:
        cost = float(rules.costs.matrix[true, decided])
        return PageCell(plain_number(cost), estimate=Interval(cost))
    of_rows = (
        of_rows[is_true] if (is_true := rules.subject.record.target.y == true).any() else of_rows
    )
    mean, least, most = (float(f"{each(of_rows):.3g}") for each in (np.mean, np.min, np.max))
    detail = f"on average; by row {plain_number(least)} to {plain_number(most)}"
    return PageCell(plain_number(mean), detail, estimate=Interval(mean))


def _print_costs(section: Section, rules: Rules) -> None:
    labels = [*map(str, np.asarray(rules.ev.classes).tolist())]
    if len(labels) > _MOST_CLASSES_PRINTED:
        least, most = map(plain_number, rules.costs.bounds)
        section.say(f"The given costs, for {len(labels):,} classes, run from {least} to {most}.")
        return
    columns = [text_column("True class", labels)] + [
        PageColumn(
            PageCell(f"Decide {label}"), [_cost_cell(rules, i, j) for i in range(len(labels))]
        )
        for j, label in enumerate(labels)
    ]
    section.blocks.append(
        Tabular("What one row costs, by its true class and the decision on it.", columns)
    )


def _table(rules: Rules, standing: Standing) -> Tabular:
    names, decimals = list(standing.scores), standing.decimals
    own = [rules.by_name[name] for name in names]
    cells = [PageCell(r.model or "No model", r.short, model=r.model) for r in own]
    extra = estimate_cells([duel.lead for duel in standing.duels], standing.decimals_of_leads)
    columns = [
        PageColumn(PageCell("Model", "and rule"), cells, is_numeric=False),
        PageColumn(PageCell("Cost a row"), estimate_cells([*standing.scores.values()], decimals)),
        PageColumn(PageCell("Above the lowest"), [PageCell(DASH), *extra]),
        PageColumn(
            PageCell("Verdict"), [PageCell("lowest"), *(d.verdict for d in standing.duels)], False
        ),
    ]
    if rules.flagged is not None:
        shares = [rules.share_flagged(name) for name in names]
        flagged = [PageCell(percent(each), estimate=Interval(each)) for each in shares]
        columns.insert(2, PageColumn(PageCell("Flagged"), flagged))
    caption = (
        f"{rules.subject.with_intervals('The mean cost of a row')}. By cost, a row gets the class "
        "of least expected cost under the model's probabilities. The gaps and verdicts allow for "
        "having picked the lowest."
    )
    if any(model.failed[: model.n_entries].any() for model in rules.subject.record.models.values()):
        caption += " Where a fit failed, a gap is of the splits that both have."
    return Tabular(caption, columns)


def _answer(section: Section, rules: Rules, standing: Standing, best: str) -> Answer:
    """``best`` is the cheapest rule that has a model."""
    subject, top, is_constant = rules.subject, rules.by_name[standing.top], best != standing.top
    cost, words = standing.scores[standing.top], top.words + "," * (not is_constant)
    amount = number(cost.value, standing.decimals)
    sentences = [
        f"With {_whose(rules, standing.top)}, a row costs {with_interval(cost, standing.decimals)}."
    ]
    if subject.inquiry.record.design.leak:
        return Answer(LEAK, [f"{words} has the lowest cost, {amount} a row.", _given(rules)])
    twins = standing.twins
    rivals = [d for d in standing.duels if rules.by_name[d.second].model != top.model]
    close = [d for d in rivals if d.could_be_best and d.second not in twins]
    tested = [duel for duel in close if duel.pvalue is not None]
    others = list(dict.fromkeys(_whose(rules, duel.second) for duel in tested or close))
    if is_constant:
        headline = f"No model beats {words}, which costs {amount} a row."
        sentences = [_of_the_best_model(rules, standing, best)]
    elif tested:
        headline = (
            f"{words} has the lowest cost, {amount} a row, but the data cannot tell it from "
            f"{joined(others, 'or')}."
        )
    elif close:
        headline = f"{words} has the lowest cost, {amount} a row, but that could not be tested."
    else:
        headline = f"{words} is the cheapest: {amount} a row."
    if not is_constant:
        sentences += [_whom_it_flags(rules, best), _saving(rules, standing, rules.constant)]
    sentences.append(_of_the_baseline(rules, standing, twins))
    paragraphs = [" ".join(filter(None, sentences)), _given(rules)]
    if tested:
        with section.attempt("The amount of data that would tell"):
            rival = _whose(rules, tested[0].second)
            paragraphs.append(without_a_winner(section, subject, standing, tested[0], rival))
    return Answer(headline, [*filter(None, paragraphs)])


def _whose(rules: Rules, name: str) -> str:
    rule = rules.by_name[name]
    if rule.model is None:
        return rule.words
    is_a_change = rule.is_by_cost and rule.model == rules.subject.baseline
    return named(rule.model) + " deciding by cost" * is_a_change


def _label(rules: Rules) -> Any:
    return np.asarray(rules.ev.classes).tolist()[rules.flagged or 0]


def _given(rules: Rules) -> str:
    if rules.flagged is None:
        return ""
    miss, alarm = (_cost_cell(rules, c, 1 - c) for c in (rules.flagged, 1 - rules.flagged))
    miss_cost, alarm_cost = (
        each.text + " on average" * bool(each.detail) for each in (miss, alarm)
    )
    return (
        f"To flag a row is to decide on class {named(_label(rules))}. Missing one costs "
        f"{miss_cost}, and a false alarm {alarm_cost}. To decide by cost is to flag wherever the "
        "model's probability makes that cheaper."
    )


def _whom_it_flags(rules: Rules, name: str) -> str:
    if rules.flagged is None:
        return ""
    words = f"It flags {percent(rules.share_flagged(name))} of the rows"
    words += "" if rules.subject.record.target.weight is None else " by weight"
    if (cut_off := rules.cut_off(name)) is not None:
        return f"{words}, at a cut-off of {cut_off} in its probability."
    if rules.by_name[name].is_by_cost and rules.costs.by_row:
        return f"{words}, at a cut-off that follows each row's costs."
    return f"{words}."


def _gap(standing: Standing, duel: Duel) -> str:
    return f"{with_interval(duel.lead, standing.decimals_of_leads)} a row"


def _saves(duel: Duel) -> str:
    return "saves" if duel.winner == duel.first else "seems to save"


def _saving(rules: Rules, standing: Standing, name: str) -> str:
    duel = standing.against(name)
    if duel is None:
        return ""
    return (
        f"It {_saves(duel)} {_gap(standing, duel)} over {_whose(rules, name)}, the best choice "
        "with no "
        "model."
    )


def _of_the_best_model(rules: Rules, standing: Standing, best: str) -> str:
    duel, cost = standing.against(best), number(standing.scores[best].value, standing.decimals)
    assert duel is not None
    words = f"The cheapest model, {rules.by_name[best].words}, costs {cost}"
    words += f", which is more by {_gap(standing, duel)}."
    return words + " Do not use it as it is." * (duel.winner is not None)


def _of_the_baseline(rules: Rules, standing: Standing, twins: list[str]) -> str:
    baseline = rules.subject.baseline
    if baseline is None:
        return ""
    in_use, duel = f"{named(baseline)} as it is used now", standing.against(baseline)
    if baseline in (standing.top, *twins):
        return f"Keep {in_use}."
    if duel is None:
        return f"It could not be set against {in_use}."
    top = rules.by_name[standing.top]
    who = "letting it decide by cost" if top.model == baseline else _whose(rules, standing.top)
    words = f"{who} {_saves(duel)} {_gap(standing, duel)}"
    if duel.pvalue is None:
        return f"Over {in_use}, {words}, which is not tested."
    verdict = "supports" if duel.winner == standing.top else "is not enough to support"
    return f"Over {in_use}, {words}. That {verdict} a change."

"""One recommendation, from the whole comparison."""

from typing import NamedTuple

from ..analysis import compare, undoing
from ._answer import data_to_tell
from ._costs import Rules
from ._page import Section
from ._standing import Standing
from ._words import all_named, named

#: Only the reader knows whether these cautions matter.
_OF_ROW_ORDER = ("neighbours", "row_order")


_NOT_KNOWN = "Not yet known which to use"


class Advice(NamedTuple):
    words: str
    #: The model that it names, or else the top one. The checks are of this one.
    model: str
    #: What would settle a question that is left open.
    outlook: str = ""


def advise(
    section: Section, standing: Standing, unfit: dict[str, str], rules: Rules | None
) -> Advice:
    """``unfit`` says, by name, why a model is of no use."""
    subject, top, in_use = standing.subject, standing.ranked[0], standing.subject.baseline
    notes, classes = subject.scores(section, standing.measure).notes, subject.ev.classes
    names = [top] if in_use is None else [top, in_use]
    doubt = undoing([each for each in notes if each.kind not in _OF_ROW_ORDER], names)
    if classes is not None and len(classes) - len(subject.record.absent_classes) < 2:
        doubt = "only one class was tested"
    if doubt or not standing.scores:
        return Advice(f"{_NOT_KNOWN}, because {doubt or 'no model has a score'}.", top)
    advice = _by_the_tests(section, standing, unfit, rules)
    if rules:
        advice = advice._replace(words=advice.words + rules.reservations(standing, advice.model))
    if advice.words and (doubt := undoing([*notes], names)):
        words = f"{_NOT_KNOWN}, because {doubt}. If the file is only sorted: {advice.words}"
        return advice._replace(words=words)
    return advice


def _by_the_tests(
    section: Section, standing: Standing, unfit: dict[str, str], rules: Rules | None
) -> Advice:
    top, in_use, recut = standing.top, standing.subject.baseline, rules and rules.recut
    usable = [name for name in standing.ranked if name not in unfit]
    if rules and top == rules.constant and not (standing.contenders or rules.untuned):
        return Advice(f"Use no model: {named(top)} costs the least.", top)
    if not usable:
        return Advice("Use none of these models as it is.", top)
    if top in unfit:
        words = f"{_NOT_KNOWN}: {named(top)} scores best, but it {unfit[top]}."
        words += f" That is no reason to leave {named(in_use)}." * (in_use in usable and not rules)
        return Advice(words, usable[0])
    if in_use in (top, *standing.twins):
        return Advice(f"Keep {named(in_use)}, the model in use: none scores better.", str(in_use))

    def left_open(words: str, model: str, rival: str) -> Advice:
        outlook = ""
        with section.attempt("The amount of data that would tell"):
            outlook = data_to_tell(section, standing, rival)
        return Advice(words, model, outlook)

    close = [name for name in standing.contenders if name not in (*unfit, in_use)]
    if in_use is None:
        if not standing.contenders:
            either = all_named([top, *standing.twins], "or")
            return Advice(f"Use {either}." * bool(standing.duels), top)
        words = f"Not yet known whether {all_named([top, *standing.contenders], 'or')} is best."
        return left_open(words, top, standing.contenders[0])
    if in_use not in standing.duels:
        return Advice(f"Not yet known: {named(in_use)}, the model in use, has no score.", top)
    if rules and recut in (top, *close) and _beats_the_one_in_use(section, standing, str(recut)):
        how = "let it decide by cost" if rules.ratio is None else f"flag {rules.cut_off}"
        words = f"Keep {named(in_use)}, and change only its cut-off: {how}."
        if recut == top:
            return Advice(words, top)
        words += f" Whether {named(top)} would save more is not yet known."
        return left_open(words, str(recut), str(recut))
    if not standing.duels[in_use].is_won:
        words = f"Not yet known: no model is shown to beat {named(in_use)}, the model in use."
        return left_open(words, top, in_use)
    words = f"Change from {named(in_use)} to {named(top)}."
    if not close:
        return Advice(words, top)
    words += f" Whether {all_named(close, 'or')} is better still is not yet known."
    return left_open(words, top, close[0])


def _beats_the_one_in_use(section: Section, standing: Standing, name: str) -> bool:
    subject, in_use = standing.subject, str(standing.subject.baseline)
    if name == standing.top:
        return standing.duels[in_use].is_won
    (row,) = section.ask(compare, subject.view([name, in_use]), standing.measure.scoring)
    return bool(row.winner == name)

"""Do the models do better than doing nothing?"""

import numpy as np

from ..analysis import compare, one_pass
from ..evaluation import Evaluation, record_of, with_constant
from ..inference import Verdict
from ..metrics import Scoring
from ._checks import Check, above, below, why_not_known
from ._measures import named_measure
from ._page import Argument, Section
from ._subject import MOST_EXAMINED, Subject
from ._words import Interval, decimals_for, named, with_interval

#: A model that is not shown to beat chance, and is surely within this of it, is no better.
_SLIGHT = 0.1
_ROUNDING = 1e-9
_TOO_FEW = "The data are too few to tell. "


def constant_labels(subject: Subject, names: list[str]) -> dict[str, str]:
    """By name, what each classifier does that gives every row one label."""
    record, constants = subject.record, {}
    for name in names if record.target.classes is not None else ():
        if name in subject.having("predict"):
            said = one_pass(record, name)[0]
            if said.min() == said.max():
                label = record.target.decode(said[:1]).tolist()[0]
                flags = "flags everybody" if label == subject.positive else "flags nobody"
                says = f"says {named(label)} for every row"
                constants[name] = says if subject.positive is None else flags
    return constants


def against_chance(section: Section, subject: Subject, ranked: list[str]) -> dict[str, Check]:
    """By name, the check of each model that is examined."""
    record, checks = subject.record, dict[str, Check]()
    if record.target.scores:
        return checks
    nothing, looks = "predicting the mean", {"r2": 0.0}
    if (classes := record.target.classes) is not None:
        n_classes, ranking = len(classes), "roc_auc" if len(classes) == 2 else "roc_auc_ovr"
        n_tested = max(n_classes - len(record.absent_classes), 1)
        nothing, looks = "guessing", {"balanced_accuracy": 1 / n_tested, ranking: 0.5}
    # Labels can fail where the ranking does not, so the ranking has the last word. That of many
    # classes is slow, and is asked only of the models that are left.
    left, cleared = subject.top(ranked, MOST_EXAMINED)[0], set[str]()
    can_swap = classes is not None and len(classes) == 2
    for scoring, chance in looks.items():
        if not set(left) & set(record.having(Scoring.of(scoring).parts.methods)):
            continue
        measure = named_measure(subject.ev, scoring)
        table = subject.scores(section, measure)
        for row in (row for row in table if row.model in left):
            judged = Interval.of(row), chance, measure.label, nothing
            verdict, words = _judged(*judged, decimals_for(map(Interval.of, table)), can_swap)
            if verdict is Verdict.NOT_KNOWN:
                words = why_not_known(table.notes if row.low is None else (), words)
            if verdict is Verdict.RULED_OUT or row.model not in cleared:
                checks[row.model] = Check(f"No better than {nothing}", verdict, words)
        cleared = {name for name, check in checks.items() if check.verdict is Verdict.RULED_OUT}
        left = [name for name in left if name not in cleared or can_swap]
    for name in left if classes is None else ():
        if label := _beats_constants(section, subject, name):
            words = f"It beats any constant by {label}. {checks[name].words.removeprefix(_TOO_FEW)}"
            checks[name] = checks[name]._replace(verdict=Verdict.RULED_OUT, words=words)
    return checks


def _judged(
    score: Interval, chance: float, label: str, nothing: str, decimals: int, can_swap: bool
) -> tuple[Verdict, str]:
    words = f"Its {label} is {with_interval(score, decimals)}, where {nothing} gives {chance:.2g}."
    if above(score, chance + _ROUNDING) is Verdict.SHOWN:
        return Verdict.RULED_OUT, words
    if can_swap and below(score, chance - _SLIGHT) is Verdict.SHOWN:
        words += " It would do well with the two classes swapped: check the labels."
    if below(score, chance + _SLIGHT) is Verdict.SHOWN:
        return Verdict.SHOWN, words
    return Verdict.NOT_KNOWN, _TOO_FEW + words


def _beats_constants(section: Section, subject: Subject, name: str) -> str | None:
    """By which measure, if any. Outliers can hide a gain in squared error."""
    record = record_of(subject.view([name]).value)
    y, constant = record.target.y[record.splits.times_tested > 0], f"not {name}"
    pairs = [
        Argument(Evaluation(with_constant(record, constant, value)), f"{code}({name!r})")
        for code, value in (("beside_the_mean", y.mean()), ("beside_the_median", np.median(y)))
    ]
    for measure in (subject.measures[0], named_measure(subject.ev, "neg_mean_absolute_error")):
        if all(section.ask(compare, pair, measure.scoring)[0].winner == name for pair in pairs):
            return measure.label
    return None

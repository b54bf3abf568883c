"""The sections on whom, and when, the models serve worse."""

from dataclasses import replace

import numpy as np

from ._measures import Measure, named_measure
from ._page import (
    Argument,
    Section,
    Tabular,
)
from ._study import Study
from ._subject import Subject
from ._words import counted, joined

_MOST_MODELS = 3


def _top_models(subject: Subject, ranked: list[str]) -> list[str]:
    return [name for name in ranked if name in subject.measures[0].models][:_MOST_MODELS]


def _with_error_rates(subject: Subject) -> list[Measure]:
    """Subgroups can rank alike, and yet one of them be missed far more often."""
    measures = subject.measures[: subject.n_asked]
    if subject.positive is None or not subject.having("predict"):
        return measures
    asked = {each.scoring.code: each for each in measures}
    for scoring, label in (("recall", "sensitivity"), ("specificity", "specificity")):
        asked[repr(scoring)] = replace(named_measure(subject.ev, scoring), label=label)
    return list(asked.values())


def subgroups(subject: Subject, ranked: list[str]) -> Section:
    section, names = subject.section("Subgroups"), _top_models(subject, ranked)
    assert subject.by is not None
    if len(names) < len(ranked):
        section.say(f"Only the top {len(names)} of the {len(ranked)} models are examined here.")
    has_risks = subject.positive is not None and set(names) & set(subject.having("predict_proba"))
    study = Study(subject, section, subject.by, _with_error_rates(subject), names, bool(has_risks))
    if cut := [each.label for each in study.measures if each.metric.kernel.finds_a_cut_off]:
        section.say(
            f"For {joined(cut)}, a cut-off is taken within each subgroup. That does not say whom "
            "one list for everybody would reach."
        )
    with section.attempt("The subgroups", unchecked="subgroups"):
        study.run()
        section.blocks += [study.table(name, "Subgroup") for name in names if study.listed]
        total, n_tested = len(study.subgroups), len(study.is_tested)
        if study.weak:
            section.cautions.append(("A weak subgroup", study.caution()))
        if n_tested:
            looks = [each.label for each in study.measures] + ["calibration"] * bool(has_risks)
            found = (
                "" if study.weak else ", and none is surely weak, though a small one may hide it"
            )
            section.checked.append(
                f"{counted(n_tested, 'subgroup')} by {joined(looks, most=8)}{found}"
            )
        if n_tested < total:
            some = f"{total - n_tested:,} of the {total:,} " if n_tested else ""
            why = (
                "the splits allow no test"
                if subject.inquiry.obstacle(*names)
                else f"too few {subject.noun}s"
            )
            section.unchecked.append(f"{some}subgroups ({why})")
    if section.blocks and isinstance(section.blocks[-1], Tabular):
        with section.attempt("The figure of the subgroups"):
            study.draw("subgroup")
    return section


def over_time(subject: Subject, ranked: list[str]) -> Section:
    section, names = subject.section("Over time"), _top_models(subject, ranked)
    time, is_tested = subject.record.target.time, subject.record.splits.times_tested > 0
    assert time is not None
    periods = np.unique(time.codes[is_tested])
    codes = np.where(is_tested, periods.searchsorted(time.codes), -1)
    by = Argument(replace(time, levels=time.levels[periods], codes=codes), "time")
    study = Study(subject, section, by, subject.measures[: subject.n_asked], names)
    with section.attempt("The scores over time", unchecked="a change over time"):
        study.run()
        if study.listed:
            section.blocks.append(study.table(names[0], "Stretch of time"))
        if study.weak:
            words = f"{study.caution()} The future may be like that stretch, and not like the mean."
            section.cautions.append(("A change over time", words))
        elif study.is_tested:
            section.checked.append("no stretch of the tested time is surely worse than the rest")
        else:
            section.unchecked.append("a change over time (too few periods)")
    if section.blocks and isinstance(section.blocks[-1], Tabular):
        with section.attempt("The figure of the scores over time"):
            study.draw("stretch of time")
    return section

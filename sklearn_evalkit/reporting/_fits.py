"""The section on the fits themselves: their times, and what the searches chose."""

from collections import Counter
from functools import partial

import numpy as np

from ._page import PageCell, PageColumn, Section, Tabular, model_column, number_column, text_column
from ._subject import Subject
from ._words import rounded


def fits(subject: Subject, ranked: list[str]) -> Section:
    section = Section("Fit times", calls=["ev.fit_times"])
    stored = subject.ev.fit_times
    times = {name: stored[name][np.isfinite(stored[name])] for name in ranked}
    names = [name for name in ranked if len(times[name])]
    if names:
        section.say(subject.left_out(names, "fit times"))
        columns = [model_column(names)]
        for heading, pick in (("Median", np.median), ("Slowest", np.max), ("All fits", np.sum)):
            seconds = [float(pick(times[name])) for name in names]
            columns.append(number_column(heading, seconds, partial(rounded, significant=2)))
        section.blocks.append(Tabular("Seconds to fit, on the machine that did it.", columns))
    _add_searches(section, subject, ranked)
    return section


def _add_searches(section: Section, subject: Subject, ranked: list[str]) -> None:
    stored = subject.ev.best_params
    names = [name for name in ranked if name in stored]
    if not names:
        return
    settings, counts = [], []
    for name in names:
        choices = [
            ", ".join(f"{key}={value!r}" for key, value in chosen.items())
            for chosen in stored[name]
            if chosen is not None
        ]
        ((commonest, count),) = Counter(choices).most_common(1)
        settings.append(commonest)
        counts.append(PageCell(f"{count} of {len(choices)}"))
    columns = [
        model_column(names),
        text_column("Settings", settings),
        PageColumn(PageCell("Fits"), counts, False),
    ]
    section.blocks.append(Tabular("What each search chose most often.", columns))
    section.calls.append("ev.best_params")

"""What is kept of each run.

The answers come from the functions that ``summarize`` and ``compare`` call. Measuring each model
once for all its questions makes the study several times as quick.
"""

from typing import NamedTuple

import numpy as np

from sklearn_evalkit.evaluation import record_of
from sklearn_evalkit.inference import Inquiry, estimate
from sklearn_evalkit.inference.units import Units
from sklearn_evalkit.metrics import Scoring


class Answer(NamedTuple):
    """NaN where there is none."""

    estimate: float
    low: float
    high: float
    pvalue: float = np.nan
    #: Half the interval's width under the cautious rule alone, where the sharp one applies.
    cautious_margin: float = np.nan


def columns(answers):
    """One Answer of arrays, from many of numbers."""
    return Answer(*np.array(answers, dtype=float).T)


class Questions:
    """Of one Evaluation and one metric."""

    def __init__(self, inquiry, scoring):
        self.inquiry, self.metric = inquiry, inquiry.record.metric(Scoring.of(scoring))
        self.measured = {name: inquiry.measure(name, self.metric) for name in inquiry.record.models}

    @classmethod
    def for_each(cls, ev, scorings):
        inquiry = Inquiry.of(record_of(ev))
        return {name: cls(inquiry, scoring) for name, scoring in scorings.items()}

    def score(self, name):
        result = estimate(self.inquiry, self.measured[name])
        return Answer(result.value, *result.limits(0.95))

    def gap(self, a, b):
        result = estimate(self.inquiry, self.measured[a], self.measured[b])
        return Answer(result.value, *result.limits(0.95), result.pvalue)

    def gap_beside_the_cautious_one(self, a, b):
        sides = self.inquiry.paired(self.measured[a], self.measured[b])
        result, parts = estimate(self.inquiry, *sides), Units(*sides).parts(is_difference=True)
        margin = self.inquiry.rule.cautious_spread(parts).margin(0.95)
        return Answer(
            result.value, *result.limits(0.95), None, margin if parts.tests_per_row > 1 else None
        )


def simulate(setting, replications, seed):
    """A setting's rows of results."""
    return list(setting.cells(setting.answers(replications, seed)))

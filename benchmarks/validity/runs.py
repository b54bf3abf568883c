"""What is kept of each run: the answer, and the parts of its variance.

The answers come from the functions that ``summarize`` and ``compare`` call. Measuring each model
once for all its questions makes the study several times as quick.
"""

from pathlib import Path
from typing import NamedTuple

import joblib
import numpy as np

from sklearn_evalkit.evaluation._evaluation import record_of
from sklearn_evalkit.inference import Contrast, Inquiry, difference, interval
from sklearn_evalkit.metrics._kernels import Scoring

STORE = Path(__file__).parents[2] / "build" / "validity"


class Answer(NamedTuple):
    """NaN where there is none."""

    estimate: float = np.nan
    low: float = np.nan
    high: float = np.nan
    pvalue: float = np.nan
    #: V and Vb, M, and what the class shares add; and the degrees of freedom of Vb and M.
    once: float = np.nan
    lasting: float = np.nan
    split_noise: float = np.nan
    class_shares: float = np.nan
    lasting_df: float = np.nan
    split_df: float = np.nan
    #: Half the interval's width under the cautious rule, without the class shares.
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
        result = interval(self.inquiry, self.measured[name], 0.95)
        return Answer(result.estimate, result.low, result.high, None, *self._parts(name))

    def gap(self, a, b, *, with_parts=True):
        result = difference(self.inquiry, self.measured[a], self.measured[b], 0.05)
        parts = self._parts(a, b) if with_parts else ()
        return Answer(result.difference, *result.limits, result.pvalue, *parts)

    def _parts(self, *names):
        rule = self.inquiry.rule
        contrast = Contrast(*self.inquiry.paired(*map(self.measured.get, names)))
        if not (hasattr(rule, "parts_variance") and rule.parts_variance(contrast)):
            return ()
        once, lasting, _ = contrast.variances
        noise = rule.split_noise(contrast)
        return (
            once.variance,
            lasting.variance,
            noise.variance,
            self.inquiry.variance_of_class_shares(contrast),
            lasting.df,
            noise.df,
            rule.cautious_spread(contrast).margin(0.95),
        )


def simulate(setting, replications, seed):
    """A setting's rows of results. Its answers are stored, for trying other rules on them."""
    answers = setting.answers(replications, seed)
    STORE.mkdir(parents=True, exist_ok=True)
    joblib.dump((setting, answers), STORE / f"{joblib.hash(repr(setting))}.joblib")
    return list(setting.cells(answers))


def stored_runs():
    return map(joblib.load, sorted(STORE.glob("*.joblib")))

"""What is kept of each run.

The answers come from the functions that ``summarize`` and ``compare`` call. Measuring each model
once for all its questions makes the study several times as quick.
"""

import functools
import pickle
import warnings
import zlib
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from sklearn import config_context

from sklearn_evalkit.evaluation import Subgroup, record_of
from sklearn_evalkit.inference import Inquiry, estimate
from sklearn_evalkit.metrics import Scoring

#: With the variance known, a difference of this many standard deviations is found 80% of the time.
EFFECT = 2.8


class Answer(NamedTuple):
    """NaN where there is none."""

    estimate: float
    low: float
    high: float
    #: The estimate's margins with their variance components, for trying other constants.
    parts: Any = None


def limits_of(runs):
    """The estimates, the lower limits and the upper limits, as arrays."""
    return np.array(runs if isinstance(runs, np.ndarray) else [each[:3] for each in runs], float).T


def judged(runs):
    """How often the intervals miss, their mean width over the ideal, and their power."""
    estimate, low, high = limits_of(runs)
    has_value = np.isfinite(estimate)
    estimate, low, high = estimate[has_value], low[has_value], high[has_value]
    truth, deviation = np.mean(estimate), np.std(estimate, ddof=1)
    found = [(low > truth - EFFECT * deviation).mean(), (high < truth + EFFECT * deviation).mean()]
    figures = {
        "misses": np.mean((low > truth) | (high < truth)),
        "width": np.nanmean(high - low) / (3.92 * deviation),
        "power": np.mean(found),
    }
    return {key: round(float(value), 4) for key, value in figures.items()}


class Questions:
    """Of one Evaluation and one metric."""

    def __init__(self, inquiry, scoring):
        self.inquiry, self.metric = inquiry, inquiry.root.record.metric(Scoring.of(scoring))
        self.measured = functools.cache(lambda name: inquiry.measure(name, self.metric))

    @classmethod
    def for_each(cls, ev, scorings, rows=None):
        inquiry = Inquiry.of(record_of(ev))
        if rows is not None:
            (inquiry,) = inquiry.within([Subgroup(None, None, rows)])
        return {name: cls(inquiry, scoring) for name, scoring in scorings.items()}

    def score(self, *names):
        result = estimate(self.inquiry, *map(self.measured, names))
        return Answer(result.value, *result.limits(0.95), _parts(result))

    gap = score


def _parts(result):
    """Without the long arrays, which no variance of random splits reads."""
    if not result.margins or result.margins[0].components is None:
        return None
    (margins,) = result.margins
    parts = margins.components
    light = parts._replace(influence=None, splits=None, scores=range(len(parts.scores)), runs=())
    return replace(margins, components=light), result.bounds


def rng_of(setting, seed):
    return np.random.default_rng([seed, zlib.crc32(repr(setting).encode())])


@contextmanager
def quietly():
    with warnings.catch_warnings(action="ignore"), config_context(skip_parameter_validation=True):
        yield


def simulate(setting, replications, seed, parts=None):
    """A setting's rows of results. With a folder for ``parts``, every run is stored there."""
    answers = setting.answers(replications, seed)
    if parts is not None:
        parts.mkdir(parents=True, exist_ok=True)
        file = parts / f"{zlib.crc32(repr(setting).encode())}.pickle"
        file.write_bytes(pickle.dumps((setting, dict(answers))))
    return list(setting.cells(answers))

"""How often does a report find a fault that is not there, or rule out one that is?"""

from functools import partial
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit, logit, softmax
from sklearn.linear_model import LinearRegression, LogisticRegression

import sklearn_evalkit as ek

from .findings import MOST_FALSE_POSITIVES, mean_of

ROWS, MANY_ROWS = 600, 5000
BREAKDOWN = "A breakdown in a stretch of time"


def _risks(rng, **about_rows):
    """Each model sees a part of the signal, and gives the true risk for what it sees."""
    views = rng.standard_normal((2, ROWS))
    y = 1 * (rng.random(ROWS) < expit(1.2 * views.sum(axis=0) - 1))
    nodes, weights = np.polynomial.hermite_e.hermegauss(20)
    risks = expit(1.2 * (views[..., None] + nodes) - 1) @ weights / weights.sum()
    said = {name: {"predict_proba": each} for name, each in zip("ab", risks, strict=True)}
    return ek.Evaluation.from_test_set(y, said, **about_rows)


def _classes(rng):
    proba = softmax(1.5 * rng.standard_normal((ROWS, 4)), axis=1)
    y = (rng.random((ROWS, 1)) > proba.cumsum(axis=1)).sum(axis=1)
    return ek.Evaluation.from_test_set(y, {"a": {"predict_proba": proba}})


def _learner(rng, model):
    X = rng.standard_normal((ROWS, 2))
    y = X.sum(axis=1) + rng.logistic(size=ROWS)
    y = y if isinstance(model, LinearRegression) else y > 0
    return ek.evaluate(model, X, y, random_state=int(rng.integers(2**31)))


def _forecasts(rng, memory=0.4, times_worse=1):
    """The errors of neighbouring days are alike, and those of the last quarter may be larger."""
    signal, day = 3 * rng.standard_normal(ROWS), np.arange(ROWS) // 3
    shock = lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.standard_normal(ROWS))[-1 - day]
    errors = (shock + rng.standard_normal(ROWS)) * np.where(day >= 150, times_worse, 1)
    return ek.Evaluation.from_test_set(signal + errors, {"a": {"predict": signal}}, time=day)


def _off(rng, slope=1, intercept=0):
    log_odds = 1.5 * rng.standard_normal(MANY_ROWS)
    y = 1 * (rng.random(MANY_ROWS) < expit(slope * log_odds + intercept))
    return ek.Evaluation.from_test_set(y, {"a": {"predict_proba": expit(log_odds)}})


def _guesses(rng):
    y, risks = rng.integers(2, size=ROWS), rng.random(ROWS)
    return ek.Evaluation.from_test_set(y, {"a": {"predict_proba": risks}})


def _larger_errors(rng):
    """In one of two subgroups, by a fifth of the mean error."""
    y, is_worse = 3 * rng.standard_normal(MANY_ROWS), np.arange(MANY_ROWS) % 2
    said = y + rng.standard_normal(MANY_ROWS) * np.where(is_worse, 1.1, 0.9)
    return ek.Evaluation.from_test_set(y, {"a": {"predict": said}}, keep={"subgroup": is_worse})


def _fewer_right(rng):
    """In one of two subgroups, by a twentieth of the mean score."""
    is_worse = np.arange(MANY_ROWS) % 2
    right = 1 * (rng.random(MANY_ROWS) < np.where(is_worse, 0.78, 0.82))
    frame = {"model": ["a"] * MANY_ROWS, "item": range(MANY_ROWS), "score": right}
    return ek.Evaluation.from_scores(pd.DataFrame(frame).assign(subgroup=is_worse), keep="subgroup")


def _other_prevalences(rng):
    """The true risks, and the same ROC curve in both subgroups."""
    share = rng.choice([0.1, 0.3], 3 * ROWS)
    y = 1 * (rng.random(len(share)) < share)
    risks = expit(logit(share) + 1.5 * (rng.standard_normal(len(y)) + 1.5 * y) - 1.125)
    return ek.Evaluation.from_test_set(y, {"a": {"predict_proba": risks}}, keep={"subgroup": share})


AT_RANDOM = {"by": np.arange(ROWS) % 4}
#: How to draw an evaluation, and the report's options.
HEALTHY = {
    "two risk models": (_risks, AT_RANDOM),
    "with costs": (_risks, AT_RANDOM | {"cost_matrix": [[0, 1], [4, 0]]}),
    "in groups": (lambda rng: _risks(rng, groups=np.arange(ROWS) // 6), AT_RANDOM),
    "four classes": (_classes, AT_RANDOM),
    "a logistic learner": (lambda rng: _learner(rng, LogisticRegression()), AT_RANDOM),
    "a linear learner": (lambda rng: _learner(rng, LinearRegression()), AT_RANDOM),
    "forecasts": (_forecasts, {}),
    "forecasts with a long memory": (partial(_forecasts, memory=0.9), {}),
    "subgroups of other prevalences": (_other_prevalences, {"by": "subgroup"}),
}
#: Each has a fault of just the stated size, for the check that comes last.
FAULTY = {
    "guesses": (_guesses, {}, "No better than guessing"),
    "a slope of 0.8": (partial(_off, slope=0.8), {}, "Probabilities that are off"),
    "an intercept of 0.2": (partial(_off, intercept=0.2), {}, "Probabilities that are off"),
    "20% more error": (_larger_errors, {"by": "subgroup"}, "A weak subgroup"),
    "5% fewer right": (_fewer_right, {"by": "subgroup"}, "A weak subgroup"),
    "20% more error of late": (partial(_forecasts, times_worse=1.21), {}, BREAKDOWN),
}


def _checks(ev, **options):
    """By fault, the status. Drawing would take most of the time."""
    openings = []
    with (
        patch("sklearn_evalkit.reporting._svg.in_own_look", side_effect=ValueError),
        patch("sklearn_evalkit.reporting._report._template") as template,
        patch("sklearn_evalkit.reporting._report.markers", return_value={}),
    ):
        template().render.side_effect = lambda opening, **_: openings.append(opening)
        ek.report(ev, **options)
    return {check.fault.removesuffix(" by subgroup"): check.status for check in openings[0].checks}


def report_checks(replications, rng):
    findings = []
    for world, (make, options) in HEALTHY.items():
        runs = [_checks(make(rng), **options) for _ in range(replications)]
        for fault in [each for each in runs[0] if "by" in options or each != "A weak subgroup"]:
            is_found = [run[fault] == "Found" for run in runs]
            what = f"Found falsely: {fault.lower()}; {world}"
            findings.append(mean_of(what, is_found, most=MOST_FALSE_POSITIVES))
    for world, (make, options, fault) in FAULTY.items():
        is_cleared = [
            _checks(make(rng), **options)[fault] == "Ruled out" for _ in range(replications)
        ]
        what = f"Ruled out falsely: {fault.lower()}; {world}"
        findings.append(mean_of(what, is_cleared, most=MOST_FALSE_POSITIVES))
    broken = (_checks(_forecasts(rng, times_worse=4)) for _ in range(replications))
    is_found = [run[BREAKDOWN] == "Found" for run in broken]
    return [*findings, mean_of("Found: four times the error of late", is_found, least=0.8)]

"""How often does a report warn of a model that has nothing wrong with it?"""

from collections import Counter
from unittest.mock import patch

import numpy as np
from scipy.special import expit, softmax
from sklearn.linear_model import LinearRegression, LogisticRegression

import sklearn_evalkit as ek

from .findings import MOST_FALSE_POSITIVES, mean_of

ROWS = 600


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


def _forecasts(rng):
    signal, shock = 3 * rng.standard_normal(ROWS), rng.standard_normal(ROWS // 5 + 1)
    y = signal + (shock[1:] + shock[:-1] / 2).repeat(5) + rng.standard_normal(ROWS)
    return ek.Evaluation.from_test_set(y, {"a": {"predict": signal}}, time=np.arange(ROWS) // 5)


WORLDS = {
    "two risk models": (_risks, {}),
    "with costs": (_risks, {"cost_matrix": [[0, 1], [4, 0]]}),
    "in groups": (lambda rng: _risks(rng, groups=np.arange(ROWS) // 6), {}),
    "four classes": (_classes, {}),
    "a logistic learner": (lambda rng: _learner(rng, LogisticRegression()), {}),
    "a linear learner": (lambda rng: _learner(rng, LinearRegression()), {}),
    "forecasts": (_forecasts, {}),
}


def _cautions(ev, **options):
    """Drawing would take most of the time."""
    openings = []
    with (
        patch("sklearn_evalkit.reporting._svg.in_own_look", side_effect=ValueError),
        patch("sklearn_evalkit.reporting._report._template") as template,
        patch("sklearn_evalkit.reporting._report.markers"),
    ):
        template().render.side_effect = lambda opening, **_: openings.append(opening)
        ek.report(ev, **options)
    return {name for name, _ in openings[0].cautions}


def report_cautions(replications, rng):
    findings = []
    for world, (make, options) in WORLDS.items():
        found = [
            _cautions(make(rng), by=rng.choice(list("wxyz"), ROWS), **options)
            for _ in range(replications)
        ]
        counts = Counter(name for each in found for name in sorted(each)) or {"Any caution": 0}
        findings += [
            mean_of(f"{name}; {world}", [name in each for each in found], most=MOST_FALSE_POSITIVES)
            for name in sorted(counts)
        ]
    return findings

"""Data and shortcuts that many tests share."""

import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st
from sklearn.datasets import make_classification, make_regression
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from sklearn_evalkit import Evaluation
from sklearn_evalkit.evaluation import record_of
from sklearn_evalkit.inference import Inquiry, estimate
from sklearn_evalkit.metrics import Scoring

HERE = Path(__file__).parent


def reference(name):
    """Run a test on each case of ``reference/<name>.json``, which names its source."""
    text = (HERE / "reference" / f"{name}.json").read_text()
    cases = json.loads(text.replace('"inf"', "Infinity").replace('"-inf"', "-Infinity"))["cases"]
    params = [pytest.param(case["input"], case["expected"], id=case["name"]) for case in cases]
    return pytest.mark.parametrize(("given", "expected"), params)


def close(expected, tolerance=1e-9):
    return pytest.approx(expected, rel=tolerance, abs=1e-12, nan_ok=True)


def verdict(statistic, pvalue):
    """The references store 0/0 between identical models as null: no difference, p = 1."""
    return close((0, 1) if statistic is None else (statistic, pvalue))


def binary(n=120, seed=0):
    return make_classification(n, 5, n_redundant=0, weights=[0.65], flip_y=0.15, random_state=seed)


def multiclass(n=150):
    return make_classification(n, 6, n_informative=4, n_classes=3, flip_y=0.1, random_state=0)


def regression(n=100):
    X, y = make_regression(n, 4, noise=25, random_state=0)
    return X, y + 1000


def two_models():
    return {"logistic": LogisticRegression(), "bayes": GaussianNB()}


def named(y):
    """The positive class sorts first, as it often does."""
    return np.array(["good", "bad"])[y]


def fixed(y, splits, method="predict", classes=(0, 1), options=None, **outputs):
    """An Evaluation of models that say the same of a row in every split."""
    splits = list(splits)
    predictions = {
        name: {method: [np.asarray(values)[test] for _, test in splits]}
        for name, values in outputs.items()
    }
    return Evaluation.from_predictions(y, splits, predictions, classes=classes, **(options or {}))


def variance_of(ev, scoring, *names):
    """The estimate, with its standard error and degrees of freedom."""
    inquiry = Inquiry.of(record_of(ev))
    metric = inquiry.record.metric(Scoring.of(scoring))
    result = estimate(inquiry, *(inquiry.measure(name, metric) for name in names or ev.names))
    return result.value, result.standard_error, float(result.margins[0].variance.df)


def run_python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False, cwd=HERE.parent)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@st.composite
def scored_rows(draw):
    """Labels of both classes, scores with many ties, and whole weights."""
    row = st.tuples(st.integers(0, 1), st.integers(-4, 4), st.integers(0, 3))
    rows = [(0, draw(st.integers(-4, 4)), 1), (1, draw(st.integers(-4, 4)), 2)]
    return tuple(map(np.array, zip(*rows, *draw(st.lists(row, max_size=25)), strict=True)))


class Terminal(io.StringIO):
    def isatty(self):
        return True

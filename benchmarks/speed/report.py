"""What a report costs in time and bytes."""

import time
from functools import partial

from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import sklearn_evalkit as ek
from sklearn_evalkit import report

from .measure import seconds, typical_times
from .scaling import stored

ROWS, MANY_ROWS = 10_000, 100_000
# Longer numbers and other curves move the size a little either way.
MOST_GROWTH = 1.1


def _evaluation(task, rows):
    """Three models on the default splits, and the report's options."""
    n_classes = 5 if task == "5 classes" else 2
    X, y = make_classification(rows, n_informative=6, n_classes=n_classes, random_state=0)
    options = {"by": {"first": X[:, 0], "second": X[:, 1] > 0}}
    tree = {"max_depth": 5, "max_features": 4, "random_state": 0}
    if task == "regression":
        y = y + X[:, 2]
        models = {"ridge": Ridge(), "shrunk": Ridge(rows), "tree": DecisionTreeRegressor(**tree)}
    else:
        models = {
            "logistic": LogisticRegression(),
            "bayes": GaussianNB(),
            "tree": DecisionTreeClassifier(**tree),
        }
    if task == "2 classes":
        options["cost_matrix"] = [[0, 1], [5, 0]]
    return ek.evaluate(models, X, y, random_state=0, progress=False), options


def _seconds_and_bytes(task, rows):
    ev, options = _evaluation(task, rows)
    # A user makes a report once, so it is timed once.
    start = time.perf_counter()
    page = report(ev, **options).to_html()
    taken = time.perf_counter() - start
    assert "cannot be shown" not in page
    return taken, len(page.encode())


def _large_reports():
    ev = stored(ek.RepeatedStratifiedHoldOut, 1_000_000, 30, 2)
    page, scores = typical_times(partial(report, ev), partial(ek.summarize, ev, "roc_auc"))
    yield "A report of 2 models on a million rows, over one summarize by AUC", page / scores, 15
    ev = stored(ek.RepeatedStratifiedHoldOut, ROWS, 30, 100)
    yield f"Seconds for a report of 100 models on {ROWS:,} rows", seconds(partial(report, ev)), 15


def reports():
    yield from _large_reports()
    for task in ("2 classes", "5 classes", "regression"):
        taken, size = _seconds_and_bytes(task, ROWS)
        yield f"Seconds for a report of 3 models on {ROWS:,} rows, {task}", taken, 15
        yield "Its megabytes", size / 1e6, 3
        growth = _seconds_and_bytes(task, MANY_ROWS)[1] / size
        yield f"Its size at {MANY_ROWS:,} rows, over that", growth, MOST_GROWTH


def run():
    for what, value, limit in reports():
        yield {"What": what, "Measured": f"{value:.3g}", "Limit": f"≤ {limit:g}"}, value <= limit

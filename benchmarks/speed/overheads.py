"""What a long run, a second core and the import cost."""

import compileall
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from joblib.externals.loky import get_reusable_executor
from sklearn.datasets import make_classification
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.metrics import cohen_kappa_score, make_scorer
from sklearn.model_selection import cross_validate
from sklearn.naive_bayes import GaussianNB

import sklearn_evalkit as ek

from .measure import peak_bytes, seconds, typical_times
from .scaling import METRICS, MOST_GROWTH, resampling

_IMPORT = """
import sys, time
import sklearn.metrics, sklearn.model_selection
start = time.perf_counter()
import sklearn_evalkit
print(time.perf_counter() - start)
from sklearn_evalkit import *
print(time.perf_counter() - start)
assert "matplotlib" not in sys.modules
"""


def _evaluate_and_summarize(X, y):
    ev = ek.evaluate(GaussianNB(), X, y, random_state=0, progress=False)
    ek.summarize(ev, METRICS)
    return ev


def long_runs():
    works, rng = [], np.random.default_rng(0)
    for rows in (100_000, 1_000_000):
        y = rng.integers(2, size=rows)
        X = rng.standard_normal((rows, 20)) + y[:, None] / 4
        work = partial(_evaluate_and_summarize, X, y)
        works.append(work)
        peak, ev = peak_bytes(work)
        with tempfile.TemporaryDirectory() as folder:
            ev.save(path := Path(folder, "record.npz"))
            allowed = 2 * (X.nbytes + y.nbytes) + path.stat().st_size
        what = f"Peak memory of evaluate and summarize, {rows:,} rows, over twice the data + record"
        yield what, peak / allowed, "≤", 1
    few, many = typical_times(*works)
    yield "Their time at 1,000,000 rows, over that at 100,000", many / few, "≤", MOST_GROWTH


def second_core():
    (X, y), model = make_classification(2000, random_state=0), GradientBoostingClassifier()
    ours = partial(ek.evaluate, model, X, y, cv=20, progress=False)
    theirs = partial(cross_validate, model, X, y, cv=20)

    def gain(run):
        serial, parallel = seconds(run), seconds(partial(run, n_jobs=2))
        get_reusable_executor().shutdown()  # the workers' start is part of what a user waits for
        return serial / parallel

    ratio = np.median([gain(ours) / gain(theirs) for _ in range(3)])
    yield "Speed-up from n_jobs=2 on 20 fits, over that of cross_validate", ratio, "≥", 0.85


def own_metric():
    X, y = make_classification(1000, random_state=0)
    for n_splits in (30, 300):
        ev = ek.evaluate(
            GaussianNB(), X, y, cv=ek.RepeatedStratifiedHoldOut(n_splits, random_state=0)
        )
        taken = seconds(partial(ek.summarize, ev, make_scorer(cohen_kappa_score)))
        yield (
            f"Seconds for an interval of cohen_kappa_score, 1,000 rows, {n_splits} splits",
            taken,
            "≤",
            5,
        )


def many_subgroups():
    def summary(rows, count):
        y = np.arange(rows) // count % 2
        ev = ek.Evaluation.from_test_set(y, {"m": {"predict": np.sort(y)}}, classes=[0, 1])
        return partial(ek.summarize, ev, "accuracy", by=(np.arange(rows) % count).astype(str))

    few, many = typical_times(summary(100_000, 100), summary(1_000_000, 1000))
    yield (
        "Time for 1,000 subgroups of 1,000 rows each, over that for 100",
        many / few,
        "≤",
        MOST_GROWTH,
    )


def item_scores():
    rng, n_items = np.random.default_rng(0), 100_000
    lines = {
        "model": np.repeat([f"model {number}" for number in range(10)], n_items),
        "item": np.tile([f"question {number}" for number in range(n_items)], 10),
        "score": rng.integers(2, size=10 * n_items),
    }
    frame = pd.DataFrame(lines).sample(frac=1, random_state=0)
    for kind, each in (("0 or 1", frame), ("real", frame.assign(score=rng.random(len(frame))))):
        theirs, ours = typical_times(
            partial(each.pivot, index="item", columns="model", values="score"),
            lambda each=each: ek.compare(ek.Evaluation.from_scores(each), "score"),
        )
        what = f"from_scores and compare over pandas' pivot: a million {kind} scores, 10 models"
        yield what, ours / theirs, "≤", 5


def import_time():
    compileall.compile_dir(Path(ek.__file__).parent, quiet=1)  # as installing does
    runs = [subprocess.check_output([sys.executable, "-c", _IMPORT]).split() for _ in range(9)]
    imported, all_names = np.array(runs, dtype=float).min(axis=0)
    yield "Seconds that the import adds to scikit-learn's", imported, "≤", 0.1
    yield "The same, once every public name has been used", all_names, "≤", np.inf


def run():
    studies = long_runs, resampling, own_metric, many_subgroups, item_scores, second_core
    for study in (*studies, import_time):
        for what, value, sign, limit in study():
            bound = f"{sign} {limit:g}" if np.isfinite(limit) else ""
            row = {"What": what, "Measured": f"{value:.3g}", "Limit": bound}
            yield row, value <= limit if sign == "≤" else value >= limit

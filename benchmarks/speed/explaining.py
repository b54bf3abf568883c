"""The importance of features, and weak segments, against their peers."""

from functools import partial

import numpy as np
from numpy.testing import assert_allclose
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sliceline.slicefinder import Slicefinder

import sklearn_evalkit as ek

from . import peers
from .measure import peak_bytes
from .peers import Race


def _fitted(n_columns):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((10_000, n_columns))
    y = 1 * (X[:, 0] + X[:, 1] / 2 + rng.standard_normal(len(X)) > 0)
    return LogisticRegression().fit(X, y), X, y


def importance():
    def agree(table, theirs):
        ours = [row.importance for row in sorted(table, key=lambda row: row.feature)]
        assert_allclose(ours, theirs.importances_mean, atol=0.01)

    given = _fitted(30)
    yield Race(
        "Importance by AUC with intervals, 10k rows x 30",
        "permutation_importance, without",
        partial(ek.feature_importance, *given, "roc_auc", cv="prefit"),
        partial(permutation_importance, *given, scoring="roc_auc"),
        agree,
        2,
    )


def _with_a_weak_segment(n_rows):
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((n_rows, 20)), np.arange(n_rows) % 2
    errors = rng.random(n_rows) < np.where((X[:, 0] > 0.6745) & (X[:, 1] < -0.6745), 0.35, 0.15)
    return ek.Evaluation.from_test_set(y, {"m": {"predict": y ^ errors}}), X, errors


def segments():
    ev, X, errors = _with_a_weak_segment(100_000)
    quarters = np.digitize(X, [-0.6745, 0, 0.6745])

    def agree(table, finder):
        theirs = np.flatnonzero(finder.transform(quarters)[:, 0])
        assert np.isin(table[0].rows, theirs).mean() > 0.95

    ours, finder = partial(ek.weak_segments, ev, X), Slicefinder(0.95, 5, 2, 0.02, verbose=False)
    work, theirs = "weak_segments, 100k rows x 20", partial(finder.fit, quarters, 1.0 * errors)
    yield Race(work, "sliceline at depth 2, binned beforehand", ours, theirs, agree, 1)
    many = partial(ek.weak_segments, *_with_a_weak_segment(1_000_000)[:2])
    yield Race("weak_segments, 1M rows x 20", "itself on 100k rows", many, ours, None, 1 / 15)


def run():
    for row, holds in peers.run((importance, segments)):
        yield row, holds
    for n_columns in (30, 300):
        model, X, y = _fitted(n_columns)
        peak, _ = peak_bytes(partial(ek.feature_importance, model, X, y, "roc_auc", cv="prefit"))
        work = {"Work": f"Peak memory of importance, 10k rows x {n_columns}", "Against": "X"}
        figures = {"Ratio": f"{peak / X.nbytes:.1f}x its size", "Must": "5x its size"}
        yield dict.fromkeys(row, "") | work | figures, peak <= 5 * X.nbytes

"""How the time and the peak memory of each question grow with ten times the splits or models."""

import warnings
from functools import partial

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV

import sklearn_evalkit as ek

from .measure import peak_bytes, typical_times

BASE = {"rows": 10_000, "splits": 10, "models": 2}
# Ten times the work, with room for a sort's logarithm and for outgrowing the processor's cache.
MOST_GROWTH = 15
MOST_GROWTH_IF_CHUNKED = 1.5
METRICS = ["accuracy", "f1", "roc_auc", "neg_log_loss"]


def stored(cv, rows, splits, models):
    rng = np.random.default_rng(0)
    y = (rng.random(rows) < 0.3).astype(int)
    pairs = list(cv(splits, random_state=0).split(y, y))

    def responses(true):
        p = 1 / (1 + np.exp(0.5 - true - rng.standard_normal(len(true))))
        return {"predict": (p > 0.5).astype(int), "predict_proba": p}

    predictions, full = {}, {}
    for name in map(str, range(models)):
        found, full[name] = [responses(y[test]) for _, test in pairs], responses(y)
        predictions[name] = {method: [each[method] for each in found] for method in found[0]}
    return ek.Evaluation.from_predictions(
        y, pairs, predictions, classes=[0, 1], full_predictions=full
    )


def candidates(rows, splits, models):
    X, y = np.zeros((rows, 1)), np.arange(rows) % 2
    search = GridSearchCV(
        DummyClassifier(strategy="uniform"),
        {"random_state": range(models)},
        cv=ek.RepeatedStratifiedHoldOut(splits, random_state=0),
    )
    return partial(ek.compare_candidates, search.fit(X, y), X, y)


def questions(**size):
    ev = stored(ek.RepeatedStratifiedHoldOut, **size)
    drawn = stored(ek.Bootstrap, **size)
    return {
        "summarize": partial(ek.summarize, ev, METRICS),
        "point632": partial(ek.point632, drawn, METRICS),
        # All pairs are the square of the models by nature, so these two take a baseline.
        "compare": partial(ek.compare, ev, "roc_auc", baseline="0"),
        "rank_models": partial(ek.rank_models, dict.fromkeys("abcde", ev), "roc_auc", control="0"),
        "compare_candidates": candidates(**size),
        "select_best": partial(ek.select_best, ev, "roc_auc", n_resamples=20, random_state=0),
        "compare_costs": partial(ek.compare_costs, ev),
        "bias_variance": partial(ek.bias_variance, drawn),
    }


def growth(small, large):
    before, after = typical_times(small, large, enough_seconds=3)
    return after / before, peak_bytes(large)[0] / peak_bytes(small)[0]


def run():
    with warnings.catch_warnings(action="ignore"):
        small, found = questions(**BASE), {}
        for axis in ("splits", "models"):
            for name, large in questions(**BASE | {axis: 10 * BASE[axis]}).items():
                found.setdefault(name, {})[f"10x {axis}"] = growth(small[name], large)
    for name, by_axis in found.items():
        cells = {axis: f"{time:.1f} / {peak:.1f}" for axis, (time, peak) in by_axis.items()}
        yield {"Function": name, **cells}, np.max(list(by_axis.values())) <= MOST_GROWTH


def resampling():
    """The peak memory at ten times the resamples."""
    ev = stored(ek.RepeatedStratifiedHoldOut, **BASE)
    score = np.random.default_rng(0).random(len(ev.y))
    for name, work, count in (
        (
            "score_interval",
            partial(ek.score_interval, ev.y, score, scoring="average_precision"),
            200,
        ),
        ("cost_curve_band", partial(ek.cost_curve_band, ev.y, score, probability_cost=0.5), 200),
        ("select_best", partial(ek.select_best, ev, "roc_auc"), 50),
    ):
        few, many = (peak_bytes(partial(work, n_resamples=n))[0] for n in (count, 10 * count))
        yield f"Peak memory of {name} at 10x the resamples", many / few, "≤", MOST_GROWTH_IF_CHUNKED

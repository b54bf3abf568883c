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
        "leaderboard": partial(ek.leaderboard, ev, "roc_auc"),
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


def _fitted(rows=10_000, subgroups=10, classes=2, runs=1):
    rng, y = np.random.default_rng(0), np.arange(rows) % classes
    said = {
        name: [{"predict_proba": rng.dirichlet(np.ones(classes), rows)} for _ in range(runs)]
        for name in "ab"
    }
    by = rng.integers(subgroups, size=rows).astype(str)
    return ek.Evaluation.from_test_set(y, said, classes=range(classes)), by


def _of_subgroups(**size):
    ev, by = _fitted(**size)
    margins = {"roc_auc": 0.01}
    return {
        "summarize by AUC": partial(ek.summarize, ev, "roc_auc", by=by),
        "compare by AUC": partial(ek.compare, ev, "roc_auc", by=by),
        "compare_subgroups by AUC": partial(ek.compare_subgroups, ev, "roc_auc", by=by),
        "compare_subgroups by F1": partial(ek.compare_subgroups, ev, "f1", by=by),
        "gate": partial(ek.gate, ev, "a", against="b", margins=margins, by=by),
    }


def _of_classes(**size):
    ev, _ = _fitted(**size)
    return {
        "summarize by roc_auc_ovr": partial(ek.summarize, ev, "roc_auc_ovr"),
        "summarize by f1_macro": partial(ek.summarize, ev, "f1_macro"),
        "summarize_classes": partial(ek.summarize_classes, ev),
        "calibration": partial(ek.calibration, ev),
    }


def _of_runs(**size):
    ev, _ = _fitted(**size)
    return {
        each.__name__: partial(each, ev, "roc_auc")
        for each in (ek.summarize, ek.compare, ek.leaderboard)
    }


def other_axes():
    steps = {
        "10 to 100 subgroups": (_of_subgroups, {}, {"subgroups": 100}),
        "The same, with 10x the rows": (_of_subgroups, {}, {"subgroups": 100, "rows": 100_000}),
        "30 to 300 classes": (_of_classes, {"classes": 30}, {"classes": 300}),
        "3 to 30 runs": (_of_runs, {"runs": 3}, {"runs": 30}),
    }
    for step, (make, small, large) in steps.items():
        before, after = make(**small), make(**large)
        for name in before:
            with warnings.catch_warnings(action="ignore"):
                time, peak = growth(before[name], after[name])
            row = {"Step": step, "Question": name, "Growth": f"{time:.1f} / {peak:.1f}"}
            yield row, max(time, peak) <= MOST_GROWTH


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

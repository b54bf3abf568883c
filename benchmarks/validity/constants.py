"""Take each tuned constant away, in a world where it matters. Exits with 1 if nothing breaks."""

import sys
from functools import partial
from unittest import mock

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.model_selection import LeaveOneOut

import sklearn_evalkit as ek
from sklearn_evalkit.inference import tuned

from .. import results
from . import deciding, dependence, explaining, small_samples, training
from .designs import Scenario
from .findings import (
    LEAST_COVERAGE,
    MOST_FALSE_POSITIVES,
    Finding,
    coverage,
    false_winners,
    interval_of,
    mean_of,
)
from .real_report import MOST_WIDTH_IN_A_SUBGROUP, MOST_WIDTH_OF_A_METRIC
from .real_tables import RealTable
from .runs import quietly
from .worlds import World


def _as_width(what, width, n_runs, most=MOST_WIDTH_OF_A_METRIC):
    """The ideal width is a standard deviation of so many runs, which is most of the doubt."""
    return Finding(f"Width: {what}", width, width / np.sqrt(2 * n_runs), most=most)


def twins(scenario, key, n_runs, rng):
    (cell,) = scenario.cells(scenario.answers(n_runs, int(rng.integers(2**31))))
    what = ", ".join(
        str(cell[each]) for each in ("metric", "learner", "design", "remark") if cell[each]
    )
    if key.startswith("width"):
        return _as_width(what, cell[key], n_runs)
    limit = {"least": LEAST_COVERAGE} if key == "coverage" else {"most": MOST_FALSE_POSITIVES}
    error = np.sqrt(cell[key] * (1 - cell[key]) / n_runs)
    return Finding(f"{key.replace('_', ' ').capitalize()}: {what}", cell[key], error, **limit)


def linked_days(design, n_runs, rng):
    panels = (dependence._panel(rng, design, 40, 50, 0.8).select("a") for _ in range(10 * n_runs))
    limits = [interval_of(ek.summarize(ev, dependence.RMSE)[0]) for ev in panels]
    return coverage(f"Coverage: RMSE of 40 linked days, {design}", limits, -1, 0.88)


def two_runs(n_runs, rng):
    y, gaps = np.arange(1000) % 2, []
    for _ in range(5 * n_runs):
        difficulty = 0.64 * rng.standard_normal(len(y))
        given = {name: training._runs(rng, y, difficulty, 2, 0.3) for name in "ab"}
        gaps += ek.compare(ek.Evaluation.from_test_set(y, given), "roc_auc")
    return false_winners("False winners: two training runs whose seed matters", gaps)


def few_unequal_errors(n_runs, rng):
    errors = rng.standard_t(5, (10 * n_runs, 2, 10)) * [[1], [2]]
    gaps = (
        ek.compare(small_samples._of_errors({"a": a, "b": b}), explaining.MSE) for a, b in errors
    )
    rows = [table[0] for table in gaps]
    return small_samples.worse_limit("A limit errs: a gap in MSE on ten rows", rows, 5 / 3 * 3)


def independent_rows_in_groups(n_runs, rng):
    y, groups = np.arange(400) % 2, np.arange(400) // 20
    evs = (
        small_samples._of_labels(y, {"a": rng.random(400) < 0.7}, groups=groups)
        for _ in range(5 * n_runs)
    )
    found = coverage("", [interval_of(ek.summarize(ev, "accuracy")[0]) for ev in evs], 0.7)
    return _as_width("accuracy in 20 groups of independent rows", found.width, 5 * n_runs)


def plain_rows(n_runs, rng):
    return max(small_samples.sharpness(n_runs // 4, rng), key=lambda each: each.value)


def many_classes(n_runs, rng):
    limits = []
    for _ in range(2 * n_runs):
        y, guesses = rng.integers(100, size=(2, 500))
        said = {"m": {"predict": np.where(rng.random(500) < 0.7, y, guesses)}}
        ev = ek.Evaluation.from_test_set(y, said, classes=np.arange(100))
        limits.append(interval_of(ek.summarize(ev, "f1_macro")[0]))
    return coverage("Coverage: macro F1 of 100 classes on 500 rows", limits, 0.703)


def only_the_shares(n_runs, rng):
    is_wrong = []
    for y in 1 * (rng.random((n_runs // 4, 60)) < 0.5):
        said = {"m": {"predict_proba": list(((y.sum() - y) / 59)[:, None])}}
        ev = ek.Evaluation.from_predictions(y, LeaveOneOut().split(y), said)
        area = ek.summarize(ev, "roc_auc", average="rows")[0].estimate
        is_wrong.append(area is not None and area < 0.3)
    what = "A pooled AUC under 0.3, for a model that knows only the class shares"
    return mean_of(what, is_wrong, most=MOST_FALSE_POSITIVES)


def a_coefficient(n_runs, rng):
    (model, metric), limits = explaining.MODELS["least squares"], []
    for _ in range(n_runs):
        X, y = explaining._rows(rng, 300, metric)
        options = {"features": [1], "n_repeats": 1, "random_state": int(rng.integers(2**31))}
        (row,) = ek.feature_importance(clone(model), X, y, metric, **options)
        limits.append((row.low, row.high, row.importance))
    return coverage("Coverage: a weak column's importance to least squares", limits, 2 * 0.5**2)


def a_quarter(n_runs, rng):
    table = RealTable("credit_data", 300)
    cells = table.cells(table.answers(n_runs, int(rng.integers(2**31))))
    width = np.median([cell["width"] for cell in cells if cell["rows"] != "all"])
    return _as_width("a quarter of credit_data", width, n_runs, MOST_WIDTH_IN_A_SUBGROUP)


def one_condition(n_runs, rng):
    is_simple = []
    for _ in range(n_runs):
        X = rng.standard_normal((2000, 10))
        errors = 1.0 * (rng.random(2000) < np.where(X[:, 0] > 0, 0.25, 0.15))
        ev = ek.Evaluation.from_test_set(np.zeros(2000), {"m": {"predict": errors}})
        is_simple += [" and " not in row.segment for row in ek.weak_segments(ev, X)[:1]]
    return mean_of("A weak half is named by one condition", is_simple, least=0.9)


def a_small_pilot(n_runs, rng):
    worst = min(deciding.doubt_of_a_pilot(n_runs, rng), key=lambda each: each.value)
    return worst._replace(least=LEAST_COVERAGE)


WEAK, WIDE = World("balanced", 0.35, n_features=3), World("25% positives", 1.2, n_features=20)
RARE = World("15% positives", 1, overlap=0.5)


def _in(key, design, learner, world, n, metric, remark=""):
    return partial(twins, Scenario(design, learner, world, n, (metric,), remark), key)


#: For each constant, the value at which it does nothing, and its world.
WORLDS = {
    "TEST_ROWS": (
        1,
        _in("false_positives", "10-fold", "linear", World("balanced", 0), 300, "roc_auc"),
    ),
    "CHANGING": (
        0,
        _in(
            "coverage",
            "10 x 5-fold",
            "tree",
            World("regression", 2, overlap=0.5),
            100,
            explaining.MSE,
        ),
    ),
    "CLASS_SHARES": (0, _in("coverage", "30 hold-outs", "linear", WEAK, 600, "recall")),
    "FLAGS": (0, _in("coverage", "30 bootstraps", "25-NN", WEAK, 600, "recall")),
    "MOST_FOR_FLAGS": (np.inf, _in("width", "10-fold", "1-NN", RARE, 300, "recall")),
    "DOUBT_OF_FLAGS": (0, _in("false_positives", "10-fold", "25-NN", WIDE, 400, "f1")),
    "SMOOTHING": (1e-3, _in("coverage", "30 hold-outs", "25-NN", WEAK, 600, "recall")),
    "LEAST_SPREAD": (
        0,
        _in(
            "width",
            "30 hold-outs",
            "linear",
            World("balanced", 0),
            300,
            "recall",
            "no probabilities",
        ),
    ),
    "MOST_STRATIFICATION_BIAS": (np.inf, only_the_shares),
    "IN_A_SMALL_SUBGROUP": (1, a_quarter),
    "OWN_COEFFICIENT": (1, a_coefficient),
    "SHARED_PAST": (1, partial(linked_days, "ten blocks without it")),
    "MOST_AUTOCORRELATION": (0, partial(linked_days, "one test set with time")),
    "FEW_RUNS": (0, two_runs),
    "EXTRA_CLUSTER": (0, few_unequal_errors),
    "ROWS_THAT_DIFFER": (1e9, independent_rows_in_groups),
    "CLUSTERS_THAT_VARY": (1e9, plain_rows),
    "TIMES_THE_BIAS": (0, many_classes),
    "PRICE_OF_A_CONDITION": (0, one_condition),
    "PILOT_DF": (1, a_small_pilot),
}


def with_and_without(name, n_runs, seed):
    neutral, world = WORLDS[name]
    findings = []
    for value in (getattr(tuned, name), neutral):
        with quietly(), mock.patch.object(tuned, name, value):
            findings.append(world(n_runs, np.random.default_rng([seed, *name.encode()])))
    kept, removed = findings
    return {
        "Constant": f"``{name}``",
        "Finding": removed.what,
        "With": f"{kept.value:.3f}",
        "Without": f"{removed.value:.3f} ± {removed.error:.3f}",
        "Limit": removed.limit,
        "Shown": "yes" if kept.holds and not removed.holds else "no",
    }


def main():
    options = results.command_line(__doc__, list(WORLDS), replications=100, seed=0, jobs=-1)
    jobs = (delayed(with_and_without)(n, options.replications, options.seed) for n in options.parts)
    stored = results.read(options.output, "validity_constants")
    rows = {row["Constant"]: row for row in stored + Parallel(options.jobs)(jobs)}
    results.write(options.output, "validity_constants", list(rows.values()))
    return results.report([name for name, row in rows.items() if row["Shown"] == "no"])


if __name__ == "__main__":
    sys.exit(main())

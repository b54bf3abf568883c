"""Every question and display as the rows grow, in multiples of one ``summarize`` by AUC."""

import io
import warnings
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
from sklearn.metrics import make_scorer
from sklearn.naive_bayes import GaussianNB

import sklearn_evalkit as ek

from .measure import peak_bytes, typical_times
from .scaling import MOST_GROWTH, candidates, stored

SIZES = (10_000, 100_000, 1_000_000)
SPLITS, MODELS = 10, 2
YARDSTICK = "summarize, AUC"
COSTS = {(1, 0): 5, (0, 1): 1}


def drawn(display, *arguments, **options):
    def work():
        figure = display.from_evaluation(*arguments, **options).figure_
        figure.savefig(io.BytesIO(), format="raw", dpi=50)
        plt.close(figure)

    return work


def questions(rows):
    ev, rng = stored(ek.Bootstrap, rows, SPLITS, MODELS), np.random.default_rng(1)
    by, y = rng.integers(8, size=rows), rng.standard_normal(rows)
    guesses = {
        name: {"predict": [rng.random(len(test)) for _, test in ev.splits]} for name in ev.names
    }
    values = ek.Evaluation.from_predictions(y, ev.splits, guesses)
    own = make_scorer(lambda true, said: np.mean(true == said))
    X, folds = y[:, None], ek.RepeatedStratifiedHoldOut(SPLITS, random_state=0)
    return {
        YARDSTICK: partial(ek.summarize, ev, "roc_auc"),
        "summarize, accuracy": partial(ek.summarize, ev, "accuracy"),
        "summarize, precision_at_top": partial(ek.summarize, ev, "precision_at_top"),
        "summarize, your own metric": partial(ek.summarize, ev, own),
        "summarize, AUC by 8 subgroups": partial(ek.summarize, ev, "roc_auc", by=by),
        "summarize_classes": partial(ek.summarize_classes, ev),
        "compare": partial(ek.compare, ev, "roc_auc"),
        "compare_subgroups, accuracy": partial(ek.compare_subgroups, ev, "accuracy", by=by),
        "compare_subgroups, AUC": partial(ek.compare_subgroups, ev, "roc_auc", by=by),
        "leaderboard": partial(ek.leaderboard, ev, "roc_auc"),
        "gate": partial(ek.gate, ev, "0", against="1", margins={"roc_auc": 0.01}),
        "rows_needed": partial(ek.rows_needed, ev, "roc_auc", width=0.01),
        "weak_segments": partial(ek.weak_segments, ev, X, model="0"),
        "compare_candidates": candidates(rows, SPLITS, MODELS),
        "compare_costs": partial(ek.compare_costs, ev),
        "select_best": partial(ek.select_best, ev, "roc_auc", random_state=0),
        "rank_models, 2 data sets": partial(ek.rank_models, dict.fromkeys("ab", ev), "roc_auc"),
        "point632": partial(ek.point632, ev, "roc_auc"),
        "bias_variance": partial(ek.bias_variance, ev),
        "calibration": partial(ek.calibration, ev),
        "hard_rows": partial(ek.hard_rows, ev),
        "Evaluation.decide": partial(ev.decide, cost_matrix=COSTS),
        "learning_gain, with its fits": partial(
            ek.learning_gain, GaussianNB(), X, ev.y, "roc_auc", cv=folds
        ),
        "feature_importance, with its fits": partial(
            ek.feature_importance, GaussianNB(), X, ev.y, "roc_auc", cv=folds, n_repeats=1
        ),
        "ScoreDisplay": drawn(ek.ScoreDisplay, ev, "roc_auc"),
        "ComparisonDisplay": drawn(ek.ComparisonDisplay, ev, "roc_auc"),
        "RocDisplay": drawn(ek.RocDisplay, ev),
        "CostCurve": drawn(ek.CostCurve, ev),
        "ThresholdDisplay": drawn(ek.ThresholdDisplay, ev),
        "ReliabilityDisplay": drawn(ek.ReliabilityDisplay, ev),
        "DecisionCurveDisplay": drawn(ek.DecisionCurveDisplay, ev),
        "ConfusionDisplay": drawn(ek.ConfusionDisplay, ev),
        "ResidualDisplay": drawn(ek.ResidualDisplay, values),
        "BiasVarianceDisplay": drawn(ek.BiasVarianceDisplay, ev),
        "report": partial(ek.report, ev),
    }


def run():
    times, peaks = {}, {}
    with warnings.catch_warnings(action="ignore"):
        by_size = [questions(rows) for rows in SIZES]
        for name in by_size[0]:
            small, middle, large = works = [of_size[name] for of_size in by_size]
            peaks[name] = [peak_bytes(work)[0] for work in works]
            times[name] = typical_times(middle, small, large, enough_seconds=6)[[1, 0, 2]]
    for name, taken in times.items():
        row = {"Question": name}
        for rows, seconds, unit, peak in zip(
            SIZES, taken, times[YARDSTICK], peaks[name], strict=True
        ):
            time = f"{1000 * seconds:,.0f} ms" if name == YARDSTICK else f"{seconds / unit:.2f}x"
            row[f"{rows:,} rows"] = f"{time}, {peak / 2**20:,.0f} MB"
        growth = [np.exp(np.diff(np.log(each))).max() for each in (taken, peaks[name])]
        yield row | {"Worst growth": "{:.1f} / {:.1f}".format(*growth)}, max(growth) <= MOST_GROWTH

"""Subgroups, decisions, calibration and many classes, against their peers."""

import dcurves
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from fairlearn.metrics import MetricFrame
from model_diagnostics.scoring import SquaredError, decompose
from numpy.testing import assert_allclose
from scipy.special import expit, softmax
from sklearn.metrics import accuracy_score, roc_auc_score

import sklearn_evalkit as ek
from sklearn_evalkit.analysis._curves import decision_curves

from . import peers
from .peers import Race, scored_rows


def subgroups():
    y, score, _ = scored_rows(100_000)
    labels, by = 1 * (score > 0.5), np.random.default_rng(1).choice(list("abcdefgh"), len(y))

    def ours():
        ev = ek.Evaluation.from_test_set(y, {"m": {"predict": labels}}, classes=[0, 1])
        return ek.summarize(ev, "accuracy", by=by)

    def theirs():
        given = {"y_true": y, "y_pred": labels, "sensitive_features": by}
        return MetricFrame(
            metrics=accuracy_score, **given, n_boot=100, ci_quantiles=[0.025, 0.975], random_state=0
        )

    def agree(table, frame):
        assert_allclose([row.estimate for row in table], frame.by_group)
        assert_allclose([row.low for row in table], frame.by_group_ci[0], atol=0.003)

    yield Race(
        "Accuracy of 8 subgroups, 100k rows",
        "fairlearn, 100 resamples",
        ours,
        theirs,
        agree,
        200,
    )


def probabilities():
    y, score, _ = scored_rows(1_000_000)
    p, thresholds = expit(score - 1.2), np.arange(1, 100) / 100
    frame = pd.DataFrame({"y": y, "p": p})

    def evaluation():
        return ek.Evaluation.from_test_set(y, {"p": {"predict_proba": p}})

    def by_dcurves():
        return dcurves.dca(frame, "y", ["p"], thresholds)

    def agree(curves, table):
        assert_allclose(curves[0].y, table.query("model == 'p'")["net_benefit"], atol=1e-9)

    def drawn():
        plt.close(ek.DecisionCurveDisplay.from_predictions(y, p).figure_)

    work = "Decision curve, 1M rows x 99"
    yield Race(work, "dcurves", lambda: decision_curves(evaluation()), by_dcurves, agree, 40)
    yield Race(f"{work}, drawn", "dcurves, not drawn", drawn, by_dcurves, None, 10)
    yield Race(
        "calibration, 1M rows, with intervals",
        "model-diagnostics' decompose, without",
        lambda: ek.calibration(evaluation()),
        lambda: decompose(y, p, scoring_function=SquaredError()),
        lambda table, parts: assert_allclose([row.estimate for row in table[3:]], parts.row(0)[:2]),
        1,
    )


def thresholds():
    y, score, _ = scored_rows(1_000_000)
    ev = ek.Evaluation.from_test_set(y, {"m": {"predict_proba": expit(score - 1.2)}})
    yield Race(
        "choose_threshold for a precision, 1M rows",
        "one summarize by AUC",
        lambda: ek.choose_threshold(ev, "recall", minimums={"precision": 0.6}),
        lambda: ek.summarize(ev, "roc_auc"),
        None,
        1 / 3,
    )


def _many_classes(n, k):
    y = np.arange(n) % k
    return y, softmax(2 * np.eye(k)[y] + np.random.default_rng(0).standard_normal((n, k)), axis=1)


def many_classes():
    def agree(table, value):
        assert_allclose(table[0].estimate, value)

    y, proba = _many_classes(600, 10)
    ev = ek.Evaluation.from_test_set(y, {"m": {"predict_proba": proba}})
    yield Race(
        "roc_auc_ovr with its interval, 600 rows x 10",
        "one roc_auc_score",
        lambda: ek.summarize(ev, "roc_auc_ovr"),
        lambda: roc_auc_score(y, proba, multi_class="ovr"),
        agree,
        1 / 30,
    )
    y, proba = _many_classes(5000, 50)
    splits = list(ek.RepeatedStratifiedHoldOut(5, random_state=0).split(y, y))
    ev = ek.Evaluation.from_predictions(
        y, splits, {"m": {"predict_proba": [proba[j] for _, j in splits]}}
    )
    yield Race(
        "roc_auc_ovo with its interval, 5,000 rows x 50, 5 splits",
        "roc_auc_score of each split",
        lambda: ek.summarize(ev, "roc_auc_ovo"),
        lambda: np.mean([roc_auc_score(y[j], proba[j], multi_class="ovo") for _, j in splits]),
        agree,
        1,
    )


def run():
    return peers.run((subgroups, probabilities, thresholds, many_classes))

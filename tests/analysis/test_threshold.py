import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.special import expit
from scipy.stats import binomtest
from sklearn.metrics import f1_score, make_scorer, precision_score, recall_score
from sklearn.model_selection import KFold

import sklearn_evalkit as ek
from tests.helpers import close

RNG, N = np.random.default_rng(0), 400
Y = 1 * (RNG.random(N) < 0.4)
P = {name: expit(d * (Y - 0.5) + RNG.normal(size=N)) for name, d in (("good", 2.5), ("poor", 0.3))}
EV = ek.Evaluation.from_test_set(Y, {name: {"predict_proba": p} for name, p in P.items()})
GOOD = EV.select("good")


def exact_low(is_right):
    test = binomtest(int(is_right.sum()), len(is_right))
    return test.proportion_ci(0.95).low


def test_the_most_recall_whose_exact_limit_of_precision_clears():
    p = P["good"]
    kept = max(recall_score(Y, p >= t) for t in p if exact_low(Y[p >= t]) > 0.85)
    recall, precision, flagged = ek.choose_threshold(GOOD, "recall", minimums={"precision": 0.85})
    is_flagged = p >= recall.threshold
    assert recall_score(Y, is_flagged) == kept == close(recall.estimate, 0.01)
    assert (precision.estimate, precision.low) == close(
        (Y[is_flagged].mean(), exact_low(Y[is_flagged])), 1e-3
    )
    assert (precision.required, flagged.metric, flagged.estimate) == (
        0.85,
        "flagged",
        is_flagged.mean(),
    )


def test_no_threshold_says_what_could_be_promised():
    table = ek.choose_threshold(EV, "recall", minimums={"precision": 0.85})
    assert [row.threshold for row in table if row.model == "poor"] == [None, None]
    promised = float(table.notes[1].text.partition("precision of ")[2].partition(",")[0])
    assert promised == pytest.approx(max(exact_low(Y[P["poor"] >= t]) for t in P["poor"]), abs=0.04)
    with pytest.raises(ValueError, match=r"threshold\['poor'\] must be a number"):
        EV.decide(threshold={row.model: row.threshold for row in table})


def test_the_estimate_allows_for_having_picked():
    best = max(f1_score(Y, P["good"] >= t) for t in P["good"])
    row = ek.choose_threshold(GOOD, "f1")[0]
    assert f1_score(Y, P["good"] >= row.threshold) == best > row.estimate > best - 0.05


def test_a_cost_of_each_row_with_weights_text_labels_and_folds():
    weight, amount, splits = 1 + np.arange(N) % 3, RNG.gamma(2, 2, N), list(KFold(4).split(Y))
    said = {"m": {"predict_proba": [P["good"][test] for _, test in splits]}}
    ev = ek.Evaluation.from_predictions(
        np.where(Y, "bad", "ok"), splits, said, pos_label="bad", sample_weight=weight
    )

    def cost(t):
        losses = np.where(Y, amount * (P["good"] < t), P["good"] >= t)
        return np.mean([np.average(losses[test], weights=weight[test]) for _, test in splits])

    row = ek.choose_threshold(ev, ek.make_cost_scorer({("bad", "ok"): amount, ("ok", "bad"): 1}))[0]
    assert cost(row.threshold) == close(min(map(cost, P["good"])))


@pytest.mark.parametrize(
    "precision", ["precision", make_scorer(lambda a, b: b[a == 1].sum() / max(b.sum(), 1))]
)
def test_a_gate_passes_what_was_promised(precision):
    ev = ek.Evaluation.from_test_set(
        Y, {"m": {"predict_proba": P["good"]}}, groups=np.arange(N) // 4
    )
    row = ek.choose_threshold(ev, "recall", minimums={precision: 0.8})[1]
    verdict = ek.gate(ev.decide(threshold={"m": row.threshold}), "m", minimums={precision: 0.8})
    assert (verdict.status, verdict[0].estimate) == ("pass", row.estimate)
    assert row.estimate == close(precision_score(Y, P["good"] >= row.threshold))


def test_no_promise_after_a_leak():
    rows = np.arange(N)
    ev = ek.Evaluation.from_predictions(Y, [(rows, rows)], {"m": {"predict_proba": [P["good"]]}})
    table = ek.choose_threshold(ev, "recall", minimums={"precision": 0.5})
    assert (table[0].threshold, "the splits leak" in str(table)) == (None, True)
    with pytest.raises(ValueError, match="the same at every threshold"):
        ek.choose_threshold(EV, "roc_auc")


def test_a_threshold_for_each_model_and_its_mark():
    decided = EV.decide(threshold={"poor": 0.3})
    said = {name: decided.predictions(name)["predict"][0] for name in P}
    assert (said["poor"] == (P["poor"] >= 0.3)).all()
    assert (said["good"] == (P["good"] > 0.5)).all()
    table = ek.choose_threshold(EV, "recall", minimums={"precision": 0.85})
    display = ek.ThresholdDisplay.from_evaluation(EV, chosen=table, ax=Figure().subplots())
    marks = [
        [each.get_xdata()[0] for each in ax.lines if "Chosen" in each.get_label()]
        for ax in display.axes_
    ]
    assert marks == [[table[0].threshold], []]


def test_a_rare_class_and_flagging_nobody():
    p = expit(3.5 * RNG.normal(size=50_000) - 12)
    y = RNG.random(50_000) < p
    ev = ek.Evaluation.from_test_set(y, {"m": {"predict_proba": p}})
    threshold = ek.choose_threshold(ev, "f1")[0].threshold
    assert f1_score(y, p >= threshold) == max(f1_score(y, p >= t) for t in p[y])
    dear_alarms = ek.make_cost_scorer([[0, 100], [1, 0]])
    assert ek.choose_threshold(EV.select("poor"), dear_alarms)[0].threshold > 0.9


def test_the_printed_threshold_flags_the_same_rows():
    ev = ek.Evaluation.from_test_set(Y, {"m": {"predict_proba": (1 + Y) / 3}})
    assert "from a probability of 0.6666." in str(ek.choose_threshold(ev, "f1"))

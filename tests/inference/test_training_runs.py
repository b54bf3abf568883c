"""Fitted models, with one training run or several."""

import numpy as np
import pytest

import sklearn_evalkit as ek
from tests.helpers import close, variance_of

N = 80
rng = np.random.default_rng(0)
MAE = "neg_mean_absolute_error"
LOSSES = {
    name: 5
    + rng.normal(size=N) / 2
    + rng.normal(size=(runs, 1)) / 3
    + rng.normal(size=(runs, N)) / 2
    for name, runs in (("a", 3), ("b", 5))
}
Y = np.arange(N) % 2


def of_losses(**losses):
    given = {name: [{"predict": run} for run in runs] for name, runs in losses.items()}
    return ek.Evaluation.from_test_set(np.zeros(N), given)


def of_probabilities(**runs):
    chances = {
        name: np.clip(0.3 + 0.4 * Y + rng.normal(0, 0.2, (n, N)), 0.01, 0.99)
        for name, n in runs.items()
    }
    given = {name: [{"predict_proba": run} for run in each] for name, each in chances.items()}
    return ek.Evaluation.from_test_set(Y, given), chances


def test_a_difference_by_hand():
    gaps = LOSSES["b"].mean(axis=0) - LOSSES["a"].mean(axis=0)
    variance = gaps.var(ddof=1) / N
    upper, doubt = variance, variance**2 / (N - 1)
    for table in LOSSES.values():
        runs, between = len(table), table.mean(axis=1).var(ddof=1)
        residual = table.var(axis=0, ddof=1).mean() / (N - 1)
        variance += max(between - residual, 0) / runs
        raised = between / runs * (runs + 3) / (runs - 1)
        upper, doubt = upper + raised, doubt + raised**2 / (runs - 1)
    table = ek.compare(of_losses(**LOSSES), MAE)
    assert variance_of(of_losses(**LOSSES), MAE) == close(
        (gaps.mean(), np.sqrt(variance), upper**2 / doubt)
    )
    assert "training procedure" in table.footer
    assert "failed" not in table.footer


def test_one_run_each_is_one_test_set():
    ev, chances = of_probabilities(a=1, b=1, c=4)
    first, with_runs, _ = ek.compare(ev, "accuracy")
    expected = ek.mcnemar_test(Y, chances["a"][0] > 0.5, chances["b"][0] > 0.5)
    assert (first.method, with_runs.method) == ("mcnemar", "guarded t")
    assert (first.low, first.high) == pytest.approx(expected.confidence_interval(), abs=0.02)
    table = ek.summarize(ev, "roc_auc")
    alone = ek.score_interval(Y, chances["a"][0], scoring="roc_auc")
    assert (table[0].low, table[0].high) == close((alone.low, alone.high))
    assert "a, b: one training run" in table.footer


@pytest.mark.parametrize("runs", [1, 3])
def test_every_question_works_or_says_why(runs):
    ev, _ = of_probabilities(a=runs, b=1)
    by = np.arange(N) // 40
    for table in (
        ek.summarize(ev, ["f1", "precision_at_top"], by=by),
        ek.compare(ev, "precision_at_top"),
        ek.compare(ev, "f1", by=by),
        ek.compare_subgroups(ev, "accuracy", by=by),
        ek.summarize_classes(ev),
        ek.calibration(ev),
        ek.select_best(ev, "roc_auc"),
    ):
        assert all(row.low < row.high for row in table)
    assert len(ek.hard_rows(ev)) == 20
    assert len(ek.CostCurve.from_evaluation(ev).line_) == 2
    assert ek.ThresholdDisplay.from_evaluation(ev, kind="pr").pr_curve is not None
    with pytest.raises(ValueError, match="needs a bootstrap"):
        ek.point632(ev, "f1")
    assert not any(row.resolved and row.model in "ab" for row in ek.compare_costs(ev))
    assert [row.could_be_best for row in ek.leaderboard(ev, "f1")] == [True, True]
    assert ek.gate(ev, "a", against="b", margins={"f1": 0.5})


def test_the_variance_of_runs_is_the_seed_s():
    table = ek.bias_variance(of_losses(a=LOSSES["a"], once=LOSSES["b"][:1]))
    assert [row.variance for row in table] == [close(LOSSES["a"].var(axis=0, ddof=1).mean()), None]
    assert "seed alone" in table.footer
    with pytest.raises(ValueError, match="several training runs"):
        ek.bias_variance(of_losses(once=LOSSES["b"][:1]))

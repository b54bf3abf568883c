import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import accuracy_score, make_scorer

import sklearn_evalkit as ek
from sklearn_evalkit.stats import dunnett_tail

N = 2000


def of_scores(scores, **options):
    frame = pd.DataFrame(np.transpose(scores)).rename_axis("item").reset_index()
    frame = frame.melt("item", var_name="model", value_name="score").astype({"model": str})
    return ek.Evaluation.from_scores(frame, **options)


def of_labels(**wrong):
    y = np.arange(200) % 2
    said = {name: {"predict": y ^ np.isin(np.arange(200), rows)} for name, rows in wrong.items()}
    return ek.Evaluation.from_test_set(y, said)


def apart(means):
    """Scores with exactly these means, a variance of 1, and no correlation."""
    noise = np.random.default_rng(0).standard_normal((N, len(means)))
    return np.linalg.qr(noise - noise.mean(axis=0))[0].T * np.sqrt(N - 1) + np.c_[means]


@pytest.mark.parametrize(("n_rivals", "correlation"), [(1, 0.5), (7, 0.2), (19, 0.5)])
def test_the_tail_is_scipy_s(n_rivals, correlation):
    covariance = correlation + (1 - correlation) * np.eye(n_rivals)
    expected = 1 - stats.multivariate_normal(cov=covariance, seed=0).cdf(np.full(n_rivals, 2.4))
    assert dunnett_tail(2.4, n_rivals, correlation) == pytest.approx(expected, rel=0.01)


def test_twenty_models_part_at_dunnett_s_quantile():
    error = np.sqrt(2 / N)  # his table gives 2.63 for 19 rivals
    board = ek.leaderboard(of_scores(apart([0, -2.5 * error, -2.8 * error, *[-1] * 17])), "score")
    assert [row.could_be_best for row in board] == [True, True] + [False] * 18
    assert board[1].shortfall == pytest.approx((2.5 + 2.63) * error, rel=0.02)
    assert board[0].shortfall == pytest.approx((2.63 - 2.5) * error, abs=0.1 * error)


def test_it_is_ordered_and_has_the_limits_of_summarize():
    ev = of_labels(bad=range(60), good=range(60, 65), close=range(65, 72))
    board, own = ek.leaderboard(ev, "f1"), {row.model: row for row in ek.summarize(ev, "f1")}
    assert [(row.model, row.could_be_best) for row in board] == [
        ("good", True),
        ("close", True),
        ("bad", False),
    ]
    assert all((row.low, row.high) == (own[row.model].low, own[row.model].high) for row in board)
    assert "rows_needed" in board.footer


def test_an_own_metric_has_the_same_verdicts():
    ev = of_labels(bad=range(60), good=range(60, 65), close=range(65, 72))
    ours, own = (ek.leaderboard(ev, m) for m in ("accuracy", make_scorer(accuracy_score)))
    assert [row.could_be_best for row in own] == [row.could_be_best for row in ours]


def test_a_paper_s_table_has_positive_losses_and_keeps_names_as_text():
    y, error = np.zeros(60), np.tile([1.0, -3.0], 30)
    said = {"far_50%": {"predict": 5 * error}, "a|b": {"predict": error}}
    board = ek.leaderboard(ek.Evaluation.from_test_set(y, said), "neg_mean_absolute_error")
    latex = board.to_latex(digits=1, intervals=False)
    assert r"mean\_absolute\_error $\downarrow$" in latex
    assert r"& \textbf{2.0} \\" in latex
    assert r"far\_50\% & 10.0 \\" in latex
    assert f"**2.00** ({-board[0].high:.2f}, {-board[0].low:.2f})" in board.to_markdown()
    assert r"a\|b" in board.to_markdown()


def test_a_lone_model_is_the_best():
    (row,) = ek.leaderboard(of_labels(only=range(9)), "accuracy")
    assert (row.could_be_best, row.shortfall) == (True, 0)


def test_alpha_is_no_level_of_confidence():
    with pytest.raises(ValueError, match=r"below 0\.5"):
        ek.leaderboard(of_labels(only=range(9)), "accuracy", alpha=0.95)

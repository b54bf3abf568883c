"""Each row with limits has a standard error."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

import sklearn_evalkit as ek
from tests.helpers import close

N = 2000
rng = np.random.default_rng(0)
X = rng.normal(size=(N, 2))
P = expit(X[:, 0] - 1)
Q = expit(logit(P) + rng.normal(size=N))
Y = 1 * (rng.random(N) < np.where(X[:, 1] > 1, 1 - P, P))
EV = ek.Evaluation.from_test_set(Y, {"p": {"predict_proba": P}, "q": {"predict_proba": Q}})
BRIER, BY = "neg_brier_score", X[:, 1] > 0


def test_it_is_scipy_s_on_one_test_set():
    of_p, of_q = (Y - P) ** 2, (Y - Q) ** 2
    assert ek.summarize(EV, BRIER)[0].standard_error == close(stats.sem(of_p))
    assert ek.score_interval(Y, P, scoring=BRIER).standard_error == close(stats.sem(of_p))
    assert ek.compare(EV, BRIER)[0].standard_error == close(stats.sem(of_p - of_q))
    assert ek.summarize(EV, BRIER, by=BY)[1].standard_error == close(stats.sem(of_p[BY]))


def test_the_slope_s_is_what_fresh_outcomes_show():
    samples = 1 * (rng.random((400, N)) < P)
    slopes = [LogisticRegression(C=1e9).fit(logit(P)[:, None], y).coef_.item() for y in samples]
    ev = ek.Evaluation.from_test_set(samples[0], {"p": {"predict_proba": P}})
    (row,) = (each for each in ek.calibration(ev) if each.metric == "slope")
    assert row.standard_error == close(np.std(slopes), 0.12)


@pytest.mark.parametrize(
    "ask",
    [
        lambda: ek.summarize(EV, "f1"),
        lambda: ek.summarize_classes(EV),
        lambda: ek.compare(EV, BRIER, by=BY),
        lambda: ek.compare_subgroups(EV, BRIER, by=BY),
        lambda: ek.compare_costs(EV),
        lambda: ek.calibration(EV),
        lambda: ek.leaderboard(EV, BRIER),
        lambda: ek.select_best(EV, BRIER, random_state=0),
        lambda: ek.gate(EV, "p", against="q", margins={BRIER: 0.01}),
        lambda: ek.weak_segments(EV, X, model="p"),
        lambda: ek.feature_importance(LogisticRegression(), X, Y, BRIER, cv=5, random_state=0),
    ],
)
def test_it_is_exported_beside_any_limits(ask):
    frame = ask().to_frame()
    frame = frame[frame["low"] < frame["high"]]
    assert len(frame)
    assert frame["standard_error"].notna().all()
    assert (frame["standard_error"] < frame["high"] - frame["low"]).all()

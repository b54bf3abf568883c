import numpy as np
import pytest
from sklearn.metrics import make_scorer
from sklearn.model_selection import KFold, LeaveOneOut

import sklearn_evalkit as ek
from tests.helpers import close, fixed

Y = np.arange(60) % 2
FOLDS = list(KFold(3).split(Y))
GUESSES = {str(i): row for i, row in enumerate(np.random.default_rng(0).integers(2, size=(8, 60)))}


@pytest.mark.parametrize("splits", [FOLDS, list(LeaveOneOut().split(Y))])
def test_agrees_with_a_plain_bootstrap(splits):
    rng, right = np.random.default_rng(1), np.array(list(GUESSES.values())) == Y
    scores = []
    for drawn in rng.integers(60, size=(3000, 60)):
        scores.append(np.delete(right[right[:, drawn].sum(axis=1).argmax()], drawn).mean())
    ev = fixed(Y, splits, **GUESSES)
    (row,) = ek.select_best(ev, "accuracy", n_resamples=3000, random_state=0)
    assert (row.model, row.score) == (
        str(right.sum(axis=1).argmax()),
        close(right.mean(axis=1).max()),
    )
    assert row.corrected_score == pytest.approx(np.mean(scores), abs=0.008)


def test_losses_and_replayed_scorers_agree():
    ev, options = fixed(Y, FOLDS, **GUESSES), {"n_resamples": 20, "random_state": 0}
    replayed = make_scorer(lambda y, p: np.mean(y != p), greater_is_better=False)
    found = [
        ek.select_best(ev, each, **options)[0].corrected_score
        for each in ("accuracy", "neg_error_rate", replayed)
    ]
    assert found[0] - 1 == close(found[1])
    assert found[2] == pytest.approx(found[1], abs=0.01)


def test_a_clear_winner_loses_nothing():
    ev = fixed(
        Y, FOLDS, "decision_function", options={"groups": np.arange(60) // 2}, sure=Y, **GUESSES
    )
    (row,), own = ek.select_best(ev, "roc_auc"), ek.summarize(ev, "roc_auc")[0]
    assert (row.model, row.score, row.corrected_score) == ("sure", 1, 1)
    assert (row.low, row.high) == (own.low, own.high)


def test_the_interval_is_lowered_with_the_score():
    ev = fixed(Y, FOLDS, **GUESSES)
    (row,) = ek.select_best(ev, "accuracy", random_state=0, confidence_level=0.8)
    (own,) = ek.summarize(ev.select([row.model]), "accuracy", confidence_level=0.8)
    luck = row.score - row.corrected_score
    assert luck > 0.03
    assert (row.low, row.high) == close((own.low - luck, own.high - luck))


def test_on_many_rows_it_agrees_with_a_plain_bootstrap():
    rng, y = np.random.default_rng(2), np.arange(6000) % 2
    guesses = rng.integers(2, size=(8, 6000))
    right, scores = guesses == y, []
    for drawn in rng.integers(6000, size=(1000, 6000)):
        scores.append(np.delete(right[right[:, drawn].sum(axis=1).argmax()], drawn).mean())
    ev = fixed(y, KFold(3).split(y), **{str(i): each for i, each in enumerate(guesses)})
    (row,) = ek.select_best(ev, "accuracy", n_resamples=1000, random_state=0)
    assert row.score - row.corrected_score == close(row.score - np.mean(scores), 0.2)


def test_what_cannot_be_corrected():
    leaky = fixed(Y, FOLDS, options={"groups": np.arange(60) % 5}, **GUESSES)
    assert ek.select_best(leaky, "accuracy")[0].corrected_score is None
    with pytest.raises(ValueError, match="leave-one-out"):
        ek.select_best(fixed(Y, LeaveOneOut().split(Y), "decision_function", a=Y), "roc_auc")
    with pytest.raises(ValueError, match="no split"):
        ek.select_best(fixed(Y, [([0], [1, 3])], "decision_function", a=Y), "roc_auc")

"""A user's own function, called on stored predictions."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.metrics import make_scorer
from sklearn.model_selection import KFold, LeaveOneOut, ShuffleSplit, TimeSeriesSplit

import sklearn_evalkit as ek
from sklearn_evalkit.metrics._kernels import Batch, Scoring
from tests.helpers import close, fixed, variance_of

Y, PREDICTED = np.array([0, 1, 1, 0, 1, 0, 1, 1]), np.array([0, 1, 0, 1, 1, 0, 1, 0])
WEIGHT = np.arange(1.0, 9)


def kernel_of(function, n_classes=2, **options):
    scoring = Scoring.of(make_scorer(function, **options))
    return scoring.metric(Y, np.arange(n_classes), None, "").kernel


def test_a_resample_repeats_rows_within_each_test_set():
    def precision(y, predicted):
        return int(y @ predicted) / int(predicted.sum())

    cells = kernel_of(precision).cells(Batch(Y, "predict", PREDICTED, None, np.array([4, 4])))
    counts = np.array([[1, 3, 0, 1, 0, 0, 0, 0], [2, 0, 1, 0, 1, 1, 2, 0]], dtype=float)
    assert cells.score(counts) == close(np.array([[3 / 4, np.nan], [np.nan, 1]]))


def test_a_function_that_writes_to_its_input_spoils_nothing():
    def errors(y, predicted):
        y -= predicted
        return np.abs(y).sum()

    kernel = kernel_of(errors, greater_is_better=False)
    batch = Batch.single(Y, "predict", PREDICTED, None)
    assert kernel.cells(batch).score(np.ones((2, 8))).tolist() == [[3], [3]]
    assert kernel.measure(batch).values.tolist() == [3]


@pytest.mark.parametrize(
    "function",
    [
        lambda y, p, **kw: metrics.accuracy_score(y, p, **kw),
        lambda *arrays, **options: metrics.accuracy_score(*arrays, **options),
    ],
)
def test_any_keyword_takes_the_weights(function):
    ev = fixed(Y, KFold(2).split(Y), options={"sample_weight": WEIGHT}, m=PREDICTED)
    assert ev.scores(make_scorer(function))["m"] == close([3 / 10, 18 / 26])


@pytest.mark.parametrize("result", [np.ones(2), (1, 2), {"a": 1}, None])
def test_a_score_is_one_number(result):
    ev = fixed([0, 0, 0, 1], [([3], [0, 1, 2])], m=[0, 0, 1, 1])
    with pytest.raises(TypeError, match="a score is one number"):
        ev.scores(make_scorer(lambda y, p: result))


ROWS = np.arange(120)
AMOUNT, SAID = np.random.default_rng(0).uniform(1, 10, 120), ROWS % 2 ^ (ROWS % 7 == 0)


def kept(y, said, amount):
    return np.mean(np.asarray(amount) * (y == said))


@pytest.mark.parametrize("by", [None, ROWS % 3])
@pytest.mark.parametrize(
    "cv",
    [
        KFold(4),
        ShuffleSplit(1, random_state=0),
        ek.Bootstrap(10, random_state=0),
        LeaveOneOut(),
        TimeSeriesSplit(),
    ],
    ids=str,
)
@pytest.mark.parametrize(
    "scorer",
    [
        make_scorer(kept, amount=AMOUNT),
        make_scorer(kept, amount=list(AMOUNT)),
        make_scorer(kept, amount=pd.Series(AMOUNT, index=ROWS[::-1])),
        make_scorer(partial(kept, amount=AMOUNT)),
    ],
    ids=["array", "list", "series", "partial"],
)
def test_a_keyword_with_one_value_a_row_follows_its_row(scorer, cv, by):
    splits = list(cv.split(ROWS))
    found = ek.summarize(fixed(ROWS % 2, splits, m=SAID), scorer, by=by)
    as_a_mean = fixed(0.0 * ROWS, splits, classes=None, m=AMOUNT * (SAID == ROWS % 2))
    for own, known in zip(
        found, ek.summarize(as_a_mean, "neg_mean_absolute_error", by=by), strict=True
    ):
        assert own.estimate == close(-known.estimate)
        assert own.standard_error == close(known.standard_error, 0.35)


def test_a_query_s_rows_stay_together():
    query, score = ROWS // 6, np.random.default_rng(0).random(120) + 0.3 * (ROWS % 2)

    def top_is_relevant(y, score, query):
        return np.mean([y[query == each][score[query == each].argmax()] for each in set(query)])

    scorer = make_scorer(top_is_relevant, response_method="decision_function", query=query)
    ev = ek.Evaluation.from_test_set(ROWS % 2, {"m": {"decision_function": score}}, groups=query)
    hits = score.reshape(20, 6).argmax(axis=1) % 2
    assert variance_of(ev, scorer)[:2] == (close(hits.mean()), close(stats.sem(hits), 0.05))


def test_a_keyword_for_the_test_rows_alone_is_refused():
    ev = fixed(ROWS % 2, [(ROWS[:80], ROWS[80:])], m=SAID)
    with pytest.raises(ValueError, match=r"40 values in amount.*each row of y"):
        ek.summarize(ev, make_scorer(kept, amount=AMOUNT[80:]))


def test_top_k_accuracy_needs_no_class_to_be_present():
    proba = [[0.5, 0.3, 0.1, 0.1], [0.2, 0.3, 0.4, 0.1], [0.1, 0.2, 0.3, 0.4], [0.1, 0.6, 0.2, 0.1]]
    given, classes = {"m": {"predict_proba": proba}}, list("abcd")
    ev = ek.Evaluation.from_test_set(list("abca"), given, classes=classes)
    assert ev.scores("top_k_accuracy")["m"].tolist() == [0.75]
    assert [row.estimate for row in ek.summarize(ev, "top_k_accuracy", by=[0, 0, 0, 1])] == [1, 0]

"""Labels and scores held in object arrays and ragged lists."""

from decimal import Decimal
from enum import Enum, IntEnum
from fractions import Fraction
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import LeaveOneGroupOut

import sklearn_evalkit as ek
from sklearn_evalkit import break_even_point_score
from sklearn_evalkit._validation import check_numbers

SCORES = [0.1, 0.8, 0.4, 0.3]


@pytest.mark.parametrize(
    ("labels", "error", "message"),
    [
        ([0, 1, None, 1], ValueError, "y_true has missing"),
        (["a", "b", np.nan, "b"], ValueError, "y_true has missing"),
        (pd.Series(["a", "b", pd.NA, "b"], dtype="string"), ValueError, "y_true has missing"),
        (np.ma.masked_equal([0, 1, 9, 1], 9), ValueError, "y_true has missing"),
        ([0, 1, "0", "1"], TypeError, "y_true mixes values of types int, str"),
        ([0, 1, [0, 1], 1], ValueError, "y_true has rows of unequal length"),
        ((label for label in [0, 1, 0, 1]), TypeError, "y_true must be a list"),
    ],
)
def test_ambiguous_labels_are_refused(labels, error, message):
    with pytest.raises(error, match=message):
        break_even_point_score(labels, SCORES)


@pytest.mark.parametrize("kind", [bool, int, float])
def test_boxed_values_count_as_plain_ones(kind):
    labels = np.array([kind(label) for label in (0, 1, 0, 1)], dtype=object)
    # One of the two highest scores is a positive's.
    assert break_even_point_score(labels, [Decimal(str(score)) for score in SCORES]) == 0.5


class Pet(str, Enum):  # noqa: UP042
    CAT = "cat"
    DOG = "dog"


class Shy(str):
    def __str__(self):
        return "?"


Plain, Numbered = Enum("Plain", {"CAT": "cat", "DOG": "dog"}), IntEnum("Numbered", "CAT DOG")
HUGE = 2**63


@pytest.mark.parametrize("hold", [list, partial(np.array, dtype=object), pd.Series])
@pytest.mark.parametrize(
    ("cat", "dog"), [Pet, Plain, Numbered, (Shy("cat"), Shy("dog")), (HUGE, HUGE + 1)]
)
def test_distinct_labels_stay_distinct(cat, dog, hold):
    true, predicted = hold([cat, dog, dog]), hold([dog, cat, dog])
    assert ek.pointwise_loss(true, predicted, loss="zero_one").tolist() == [1, 1, 0]
    ev = ek.Evaluation.from_test_set(true, {"m": {"predict": predicted}}, pos_label=dog)
    assert ev.scores("recall")["m"].tolist() == [0.5]
    assert ev.one_vs_rest(cat).y.tolist() == [True, False, False]


def test_signed_and_unsigned_labels():
    true = np.array([2**60, 2**60 + 1], dtype=np.uint64)
    predicted = true[::-1].astype(np.int64)
    assert ek.pointwise_loss(true, predicted, loss="zero_one").tolist() == [1, 1]
    ev = ek.Evaluation.from_test_set(true, {"m": {"predict": predicted}}, classes=true)
    assert ev.confusion_matrices()["m"].tolist() == [[[0, 1], [1, 0]]]


IDS = {
    "decimal": [Decimal(10**17 + i) for i in range(10)],
    "decimal fraction": [Decimal(10**17) + Decimal(i) / 10 for i in range(10)],
    "unsigned": [HUGE + i for i in range(10)],
    "of both signs": [-1] + [HUGE + i for i in range(9)],
    "128 bits": [2**100 + i for i in range(10)],
    "with a float": [0.5] + [2**60 + i for i in range(9)],
    "fraction": [1 + Fraction(i, 10**20) for i in range(10)],
}


@pytest.mark.parametrize("hold", [list, partial(np.array, dtype=object)])
@pytest.mark.parametrize("ids", IDS.values(), ids=IDS)
def test_huge_ids_stay_distinct(ids, hold):
    X, y, groups = np.zeros((20, 1)), [0] * 10 + [1] * 10, hold(ids * 2)
    ev = ek.evaluate(DummyClassifier(), X, y, groups=groups, cv=LeaveOneGroupOut())
    assert [test.tolist() for _, test in ev.splits] == [[i, i + 10] for i in range(10)]
    cv = ek.GroupBootstrap(1, random_state=0)
    (train, _), (expected, _) = (next(cv.split(X, y, each)) for each in (groups, [*range(10)] * 2))
    assert train.tolist() == expected.tolist()


STEPS = np.array([0, 2, 1, 3])


@pytest.mark.parametrize(
    "scores",
    [
        2**60 + STEPS,
        -(2**60) + STEPS,
        STEPS.astype(np.uint64) + np.uint64(2**64 - 4),
        np.longdouble(1) + np.finfo(np.longdouble).eps * STEPS,
        *([ids[step] for step in STEPS] for ids in IDS.values()),
    ],
)
def test_scores_that_floats_would_tie(scores):
    y = [0, 1, 0, 1]
    assert ek.cost_curve_area(y, scores) == 0
    assert break_even_point_score(y, scores) == 1
    assert ek.score_interval(y, scores, scoring="roc_auc").estimate == 1
    halves = {"m": {"decision_function": [scores[:2], scores[2:]]}}
    ev = ek.Evaluation.from_predictions(y, [([2], [0, 1]), ([0], [2, 3])], halves)
    assert ev.scores("roc_auc")["m"].tolist() == [1, 1]


@given(st.lists(st.tuples(st.sampled_from([-(2**70), -(2**60), 0, 2**53]), st.integers(-9, 9))))
def test_numbers_keep_their_order_and_their_size(parts):
    numbers = [0] + [base + step for base, step in parts]
    floats = check_numbers(numbers, "x").tolist()
    assert floats == pytest.approx(numbers, rel=1e-13)
    for (a, x), (b, y) in combinations(zip(numbers, floats, strict=True), 2):
        assert (a < b, a == b) == (x < y, x == y)

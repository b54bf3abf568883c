"""Labels and scores held in object arrays and ragged lists."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from sklearn_evalkit import break_even_point_score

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

"""Every way to a record has the same limit, and a record can be cut to its first splits."""

from functools import partial
from itertools import repeat

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_validate
from sklearn.naive_bayes import GaussianNB

import sklearn_evalkit as ek
from tests.helpers import binary

X, y = binary()
EV = ek.evaluate(GaussianNB(), X, y, cv=3)
FITS = cross_validate(GaussianNB(), X, y, return_estimator=True, return_indices=True)
FRAME = pd.DataFrame({"y": y, "score": y, "model": "a", "item": range(len(y))})
WAYS = [
    partial(ek.Evaluation.from_test_set, y, {"a": {"predict": y}}),
    partial(ek.Evaluation.from_predictions, y, EV.splits, {"a": EV.predictions("GaussianNB")}),
    partial(ek.Evaluation.from_cv_results, FITS, X, y),
    partial(ek.Evaluation.from_frame, EV.to_frame()),
    partial(ek.Evaluation.from_columns, FRAME, "y", predict=["score"]),
    partial(ek.Evaluation.from_scores, FRAME),
    partial(EV.merge, EV.rename({"GaussianNB": "b"})),
]


@pytest.mark.parametrize("make", WAYS, ids=lambda way: way.func.__name__)
def test_the_limit(make):
    assert make(max_bytes=100 * len(y)).names
    with pytest.raises(ValueError, match="raise max_bytes"):
        make(max_bytes=2 * len(y))


def test_endless_splits_are_refused():
    with pytest.raises(ValueError, match="max_bytes"):
        ek.Evaluation.from_predictions(
            y, repeat(EV.splits[0]), {"a": {"predict": [y]}}, max_bytes=1e5
        )


def test_the_first_splits_are_an_evaluation_on_those():
    cv = list(ek.Bootstrap(6, random_state=0).split(X))
    many, few = (
        ek.evaluate(GaussianNB(), X, y, cv=each, include_train=True) for each in (cv, cv[:4])
    )
    first = many.select("GaussianNB", n_splits=4)
    assert str(ek.summarize(first, "roc_auc")) == str(ek.summarize(few, "roc_auc"))
    np.testing.assert_equal(first.scores("f1", on="train"), few.scores("f1", on="train"))
    with pytest.raises(ValueError, match="only 6"):
        many.select("GaussianNB", n_splits=7)

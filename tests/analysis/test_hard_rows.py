import numpy as np
import pytest

import sklearn_evalkit as ek
from tests.helpers import close

SPLITS = [([2, 3], [0, 1]), ([1, 3], [2, 0])]


def test_models_count_alike_however_often_they_saw_a_row():
    given = {"a": {"predict": [[1.0, 0.0], [2.0, 3.0]]}, "b": {"predict": [[4.0, 1.0], None]}}
    ev = ek.Evaluation.from_predictions(np.zeros(4), SPLITS, given)
    assert [tuple(vars(row).values()) for row in ek.hard_rows(ev)] == [
        (0, 0, 3, ((1 + 9) / 2 + 16) / 2),
        (2, 0, 2, 4),
        (1, 0, 0.5, 0.5),
    ]
    assert [row.loss for row in ek.hard_rows(ev, loss="absolute", n=2)] == [3, 2]


def test_classes_come_back_as_labels_and_weightless_rows_do_not():
    y, given = ["bad", "good", "bad", "bad"], {"m": {"predict_proba": [0.9, 0.4, 0.1, 1.0]}}
    ev = ek.Evaluation.from_test_set(y, given, sample_weight=[1, 1, 1, 0], pos_label="good")
    assert [(r.row, r.y_true, r.predicted, r.loss) for r in ek.hard_rows(ev, n=2)] == [
        (0, "bad", "good", close(0.81)),
        (1, "good", "bad", close(0.36)),
    ]
    assert ek.hard_rows(ev, loss="log")[0].loss == close(-np.log(0.1))


def test_a_model_without_probabilities():
    ev = ek.Evaluation.from_test_set([0, 1], {"m": {"predict": [0, 0]}}, classes=[0, 1])
    assert [(row.row, row.loss) for row in ek.hard_rows(ev)] == [(1, 1), (0, 0)]
    for loss, message in (("brier", "'m' lacks"), ("squared", "For classifiers")):
        with pytest.raises(ValueError, match=message):
            ek.hard_rows(ev, loss=loss)

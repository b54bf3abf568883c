import numpy as np
import pandas as pd
import pytest
from scipy import stats

import sklearn_evalkit as ek
from tests.helpers import binary, close, two_models

ERRORS = pd.DataFrame(
    {"old": [0.3, 0.25, 0.4, 0.3], "new_model": [0.1, 0.1, 0.2, 0.1], "mid": [0.2, 0.25, 0.3, 0.2]},
    index=["a&b", "two", "three", "four"],
)


def test_a_table_of_errors_and_its_latex():
    table = ek.rank_models(ERRORS, method="nemenyi", greater_is_better=False)
    assert [tuple(vars(row).values()) for row in table] == [
        ("new_model", 1, ("a",)),
        ("mid", 2.125, ("a", "b")),
        ("old", 2.875, ("b",)),
    ]
    assert table.friedman.chi2 == close(stats.friedmanchisquare(*ERRORS.to_numpy().T).statistic)
    assert np.array_equal(table.scores, ERRORS)
    lines = table.to_latex(digits=2).splitlines()
    assert lines[2] == r"Data set & new\_model & mid & old \\"
    assert lines[4] == r"a\&b & \textbf{0.10} (1) & 0.20 (2) & 0.30 (3) \\"


@pytest.mark.filterwarnings("ignore:With 3 data sets")
def test_evaluations_are_matched_by_model_name():
    results = {
        seed: ek.evaluate(
            dict(list(two_models().items())[:: (-1) ** seed]), *binary(seed=seed), cv=3
        )
        for seed in range(3)
    }
    table = ek.rank_models(results, "neg_log_loss")
    expected = [
        [ev.scores("neg_log_loss")[name].mean() for name in table.models] for ev in results.values()
    ]
    assert table.scores == close(np.array(expected))
    assert "Nemenyi" in table.footer
    for options in ({}, {"scoring": "f1", "greater_is_better": False}):
        with pytest.raises(ValueError, match="pass scoring"):
            ek.rank_models(results, **options)


@pytest.mark.parametrize(
    ("results", "message"),
    [
        ({"one": {"a": 1, "b": 2}, "two": {"a": 1}}, r"no score for \['b'\]"),
        ({"a": [1, 2], "b": [2, 3]}, "DataFrame"),
        (ERRORS.set_axis(["a", "a", "b"], axis=1), "repeats"),
    ],
)
def test_refuses(results, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ek.rank_models(results)

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.dummy import DummyClassifier

import sklearn_evalkit as ek
from tests.helpers import HERE, binary, close, two_models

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
    lines = table.to_latex(digits=2).splitlines()[1:]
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


@pytest.mark.filterwarnings("ignore:The difference is the same", "ignore:With 3 data sets")
def test_the_verdict_rests_on_the_exact_pvalue():
    scores = pd.DataFrame({"A": [0.9, 0.8, 0.77], "B": [0.85, 0.6, 0.76]})
    assert "whole cannot be told apart (F = inf, permutation p = 0.25)" in (
        ek.rank_models(scores).footer
    )
    assert "whole differ" in ek.rank_models(scores, alpha=0.25).footer
    assert "whatever the scores" in ek.rank_models(scores, method="nemenyi").footer


def test_tie_correction():
    table = ek.rank_models(ERRORS, method="nemenyi", greater_is_better=False, tie_correction=False)
    assert round(table.friedman.statistic, 3) == 24.429  # as Zhou prints it


def test_marks_and_losses_in_a_table_of_scores():
    errors = ek.rank_models(ERRORS, method="nemenyi", greater_is_better=False)
    latex = errors.to_latex(mark_ties=True, as_loss=True, metric="error_%")
    assert r"Average rank & 1.00 & 2.12$^\dagger$ & 2.88 \\" in latex
    assert r"\multicolumn{4}{c}{error\_\% (rank)}" in latex
    negated = ek.rank_models(-ERRORS, method="nemenyi")
    assert negated.to_latex(mark_ties=True, as_loss=True, metric="error_%") == latex
    with pytest.raises(ValueError, match="negated loss"):
        ek.rank_models(ERRORS, method="nemenyi").to_latex(as_loss=True)
    with pytest.raises(ValueError, match="Evaluations"):
        errors.to_latex(intervals=True)


@pytest.mark.filterwarnings("ignore:With 2 data sets", "ignore:The difference is the same")
def test_intervals_and_marks_on_each_data_set():
    models = two_models() | {"wrong": DummyClassifier(strategy="constant", constant=1)}
    results = {seed: ek.evaluate(models, *binary(seed=seed), cv=4) for seed in range(2)}
    table = ek.rank_models(results, "neg_brier_score")
    options = {"intervals": True, "mark_ties": True, "as_loss": True, "confidence_level": 0.9}
    lines = table.to_latex(**options).splitlines()[1:]
    assert r"{brier\_score (rank) {[}90\% interval{]}}" in lines[2]
    summary = {
        r.model: r for r in ek.summarize(results[0], "neg_brier_score", confidence_level=0.9)
    }
    scores, limits = (line.split(" & ")[1:] for line in lines[5:7])
    for row, score, interval in zip(table, scores, limits, strict=True):
        own = summary[row.model]
        assert f"{-own.estimate:.3f}" in score
        assert f"[{-own.high:.3f}, {-own.low:.3f}]" in interval
        assert ("dagger" in score) == ("(2)" in score)
    assert len(pickle.dumps(table)) < 4000


def test_a_table_pickled_by_an_earlier_release():
    table = pickle.loads((HERE / "fixtures/ranks_and_displays_0.1.pickle").read_bytes())["ranks"]
    assert "exact_pvalue=None" in repr(table.friedman)
    assert r"Average rank & 1.00 & 2.12$^\dagger$ & 2.88" in table.to_latex(mark_ties=True)


@pytest.mark.filterwarnings("ignore:With 3 data sets", "error:The difference is the same")
def test_a_model_that_always_leads_earns_no_warning_of_certainty():
    assert ek.rank_models([[0.9, 0.85], [0.8, 0.6], [0.77, 0.76]]).friedman.exact_pvalue == 0.25


def test_a_leak_leaves_the_ranks_untested():
    labels, rows = np.arange(8) % 2, np.arange(8)
    given = {"seen": {"predict": [labels]}, "honest": {"predict": [0 * labels]}}
    ev = ek.Evaluation.from_predictions(labels, [(rows, rows)], given)
    table = ek.rank_models(dict.fromkeys("abcdefgh", ev), "accuracy")
    assert [(row.average_rank, row.groups) for row in table] == [(1, ()), (2, ())]
    assert (table.friedman, table.posthoc) == (None, None)
    assert "no test" in table.footer
    assert "both sides of a split" in table.to_latex(mark_ties=True)
    assert ek.CriticalDifferenceDisplay(table=table).plot().bars_ == []

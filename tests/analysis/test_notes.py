"""Notes are data, and a table prints only those that a reader needs."""

import json
import re
from dataclasses import make_dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, LeaveOneOut

import sklearn_evalkit as ek
from sklearn_evalkit._sentences import SENTENCES
from tests.helpers import HERE, binary, close, fixed, regression, two_models

X, Y = binary(400)
rng = np.random.default_rng(0)
SAID = {name: {"predict": Y ^ (rng.random(400) < p)} for name, p in (("a", 0.1), ("b", 0.3))}
HEALTHY = {
    "hold-outs": lambda: ek.evaluate(dict(zip("ab", two_models().values(), strict=True)), X, Y),
    "folds in order": lambda: fixed(Y, KFold(5).split(Y), a=SAID["a"]["predict"], b=Y),
    "fitted": lambda: ek.Evaluation.from_test_set(Y, SAID),
    "groups": lambda: ek.Evaluation.from_test_set(Y, SAID, groups=np.arange(400) // 4),
    "time": lambda: ek.Evaluation.from_test_set(Y, SAID, time=np.arange(400) // 4),
    "runs": lambda: ek.Evaluation.from_test_set(Y, {"a": [*SAID.values()], "b": SAID["b"]}),
}


def cautions(table):
    return {note.kind for note in table.notes if note.level == "caution"}


@pytest.mark.parametrize("design", HEALTHY)
def test_a_healthy_table_prints_a_verdict_its_rows_and_one_sentence(design):
    ev = HEALTHY[design]()
    verdicts = [
        ek.compare(ev, "accuracy"),
        ek.leaderboard(ev, "accuracy"),
        ek.gate(ev, "a", against="b", margins={"accuracy": 0.05}),
    ]
    for table in (ek.summarize(ev), *verdicts):
        *above, rows, below = str(table).split("\n\n")
        assert len(above) == (table in verdicts)
        assert len(rows.splitlines()) == 2 + len(table)
        assert len(below.splitlines()) <= 3
        assert not cautions(table)
        assert "independent" in table.footer


def test_every_form_has_the_verdict_first_and_every_caution():
    errors = rng.random(2000) < np.repeat(rng.choice([0.02, 0.6], 40), 50)
    y = np.arange(2000) % 2
    ev = ek.Evaluation.from_test_set(y, {"m": {"predict": y ^ errors}})
    table = ek.gate(ev, "m", minimums={"accuracy": 0.1})
    shown, folded = table._repr_html_().split("<details>")
    typeset, comments = table.to_latex().split(r"\end{tabular}")
    for text in (" ".join(str(table).split()), table.to_markdown(), typeset, shown):
        assert text.index("UNDECIDED") < text.index("required") < text.index("Neighbouring rows")
        assert "one training run" not in text
    assert all("one training run" in text for text in (folded, comments, table.footer))
    (note,) = [n for n in json.loads(table.to_json())["notes"] if n["kind"] == "neighbours"]
    assert (note["level"], "pass time" in note["advice"]) == ("caution", True)


def test_the_manual_lists_every_kind_and_every_sentence_is_used():
    manual = (HERE.parent / "doc" / "guide" / "notes.rst").read_text()
    assert [key for key in SENTENCES if f"``{key.partition('.')[0]}``" not in manual] == []
    files = [f for f in Path(ek.__file__).parent.rglob("*.py") if f.name != "_sentences.py"]
    source = "".join(file.read_text() for file in files)
    assert [key for key in SENTENCES if not all(part in source for part in key.split("."))] == []


@pytest.mark.parametrize("name", ["C=1", "cv", "{models}", "Use ev. Pass"])
def test_a_name_keeps_its_caution_in_a_report(name):
    ev = ek.evaluate({name: DummyClassifier()}, X[:40], np.arange(40) % 2, cv=LeaveOneOut())
    assert f"{name} does worse than guessing" in ek.report(ev, "accuracy").to_html()


@pytest.mark.parametrize(
    "values", [[0.5, 250.25], [1e-6, 0.5], [1e-7, 3e-6], [4e12, 0.1], [1200.5, 300.0], [1e-17, 1.0]]
)
def test_a_column_has_one_number_format(values):
    lines = str(ek.Table(map(make_dataclass("Row", ["estimate"]), values))).splitlines()[2:]
    assert (
        len({re.sub(r"\d", "0", line.partition(".")[2]).replace("-", "+") for line in lines}) == 1
    )
    assert [*map(float, lines)] == pytest.approx(values, rel=0.05, abs=1e-12)


def test_no_number_breaks_across_lines():
    for start in range(70, 90):
        table = ek.Table([], ["x" * start + " is -1.5e-05 here"])
        assert "-1.5e-05" in str(table).split()
    assert r"\mbox{-1.5e-05}" in table.to_latex()


def test_summarize_needs_no_metric():
    with_probabilities = ek.summarize(ek.evaluate(two_models(), X, Y, cv=3).select("bayes"))
    assert [row.metric for row in with_probabilities][::3] == ["roc_auc", "neg_brier_score"]
    labels_only = ek.summarize(HEALTHY["fitted"]().select("a"))
    assert [row.metric for row in labels_only] == ["balanced_accuracy", "accuracy"]


def test_folds_of_a_sorted_target_earn_a_caution():
    X, y = regression(200)
    for rows, expected in ((y.argsort(), True), (np.arange(200), False)):
        table = ek.summarize(ek.evaluate(LinearRegression(), X[rows], y[rows], cv=5), "r2")
        assert ("row_order" in cautions(table)) == expected


def test_a_hidden_option_is_printed():
    ev = ek.Evaluation.from_test_set(X[:, 0], {"m": {"predict": X[:, 1]}})
    upper = metrics.make_scorer(metrics.mean_pinball_loss, alpha=0.9, greater_is_better=False)
    for scoring, words in (("neg_mean_pinball_loss", "alpha=0.5"), (upper, "alpha=0.9")):
        assert words in str(ek.summarize(ev, scoring))


def of_items(name, **options):
    slow = rng.lognormal(size=200)
    frame = pd.DataFrame(
        {"model": ["new", "old"], name: [5 * slow, slow], "item": [range(200)] * 2}
    )
    frame = frame.explode([name, "item"]).astype({name: float})
    return ek.Evaluation.from_scores(frame, score=name, **options)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", ["latency_ms", "p95Latency", "cost_usd", "n_errors"])
def test_a_score_that_is_named_like_a_loss_passes_no_gate(name):
    assert ek.gate(of_items(name), "new", against="old", margins={name: 0.1}).status == "undecided"
    ev = of_items(name, greater_is_better=False)
    assert ek.gate(ev, "new", against="old", margins={name: 0.1}).status == "fail"


@pytest.mark.parametrize("name", ["t", "tokens_per_second", "error_free"])
def test_a_verdict_on_items_says_which_way_is_better(name):
    for greater, words in ((True, "higher is better"), (False, "lower is better")):
        ev = of_items(name, greater_is_better=greater)
        verdict = ek.gate(ev, "new", against="old", margins={name: 0.1})
        for table in (verdict, ek.compare(ev, name), ek.leaderboard(ev, name)):
            assert words in table.notes[0].text


@pytest.mark.parametrize(
    "scoring",
    ["neg_max_error", metrics.make_scorer(lambda y, p: max(abs(y - p)), greater_is_better=False)],
)
def test_a_maximum_has_no_limit_on_its_open_side(scoring):
    y, errors = X[:, 0], np.abs(X[:, 1])
    said = {"m": {"predict": y + errors}, "half": {"predict": y + errors / 2}}
    ev = ek.Evaluation.from_test_set(y, said)
    row = ek.summarize(ev, scoring)[0]
    assert (row.low, row.high) == (None, close(-errors.max()))
    assert ek.compare(ev, scoring)[0].pvalue is None
    statuses = [ek.gate(ev, "m", minimums={scoring: least}).status for least in (-100, -0.1)]
    assert statuses == ["undecided", "fail"]
    assert ek.summarize(ev, "neg_median_absolute_error")[0].low is not None


@pytest.mark.parametrize(
    "scoring",
    [
        "neg_mean_absolute_percentage_error",
        metrics.make_scorer(lambda y, p: np.mean(abs(y - p) / y), greater_is_better=False),
    ],
)
def test_a_percentage_error_with_true_zeros_has_no_value(scoring):
    y = np.arange(100.0) % 50 // 2 + np.arange(100) // 50
    ev = ek.Evaluation.from_test_set(y, {"three": {"predict": y + 3}, "none": {"predict": 0 * y}})
    table = ek.compare(ev, scoring)
    assert (table[0].difference, table[0].winner) == (None, None)
    assert "2 of the 100 tested rows" in table.footer
    assert "rows 0, 1." in table.footer
    early, late, *_ = ek.summarize(ev, scoring, by=np.arange(100) >= 50)
    assert (early.estimate, late.estimate) == (None, close(-np.mean(3 / y[50:])))


def test_rows_needed_refuses_a_total_and_an_aim_out_of_range():
    ev, total = HEALTHY["fitted"](), metrics.make_scorer(lambda t, p: float(np.sum(t == p)))
    with pytest.raises(ValueError, match="is a total"):
        ek.rows_needed(ev, total, width=20)
    for aim in ({"difference": 2}, {"difference": 1}, {"width": 5}):
        with pytest.raises(ValueError, match="outside the range"):
            ek.rows_needed(ev, "accuracy", **aim)


@pytest.mark.parametrize(("n", "has_limits"), [(30, False), (400, True)])
def test_a_far_quantile_of_few_errors_has_no_limits(n, has_limits):
    ev = ek.Evaluation.from_test_set(X[:n, 0], {"m": {"predict": X[:n, 1]}})
    tail = metrics.make_scorer(lambda y, p: np.quantile(abs(y - p), 0.99), greater_is_better=False)
    assert bool(ek.gate(ev, "m", minimums={tail: -100})) == has_limits


def test_a_loss_of_items_is_said_to_be_negated():
    ev = of_items("latency_ms", greater_is_better=False)
    assert "shown negated" in " ".join(str(ek.summarize(ev)).split())
    with pytest.raises(ValueError, match="pass -150"):
        ek.gate(ev, "new", minimums={"latency_ms": 150})


def test_scores_of_items_keep_a_category_that_no_item_has():
    topic = pd.Categorical(["law"] * 100, ["law", "maths"])
    frame = pd.DataFrame({"model": "m", "item": range(100), "score": 1, "topic": topic})
    ev = ek.Evaluation.from_scores(frame, keep="topic")
    assert ek.gate(ev, "m", minimums={"score": 0.8}, by="topic").status == "undecided"

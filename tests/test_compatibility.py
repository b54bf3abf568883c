"""What a release promised: its signatures, and that whatever it stored still opens.

The files in ``fixtures`` were written by earlier releases. Add to them, and never regenerate one.
"""

import dataclasses
import inspect
import json
import pickle
import pickletools
import re

import numpy as np
import pytest
from sklearn import metrics
from sklearn.dummy import DummyClassifier

import sklearn_evalkit as ek
from tests.contracts.calls import CALLS, CLEAN, Data, evaluation
from tests.helpers import HERE, close

FIXTURES = HERE / "fixtures"


def signature(function):
    found = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in found.parameters.values()]
    return found.replace(parameters=bare, return_annotation=found.empty)


def public_members(kind):
    for base in kind.__mro__:
        if base.__module__.startswith("sklearn_evalkit"):
            for name, member in vars(base).items():
                # scikit-learn adds its set_*_request methods to our classes.
                if not name.startswith(("_", "set_")):
                    yield name, member


def attributes(result):
    return " ".join(key for key in dir(result) if not key.startswith("_"))


def promises():
    for name in ek.__all__:
        public, result = getattr(ek, name), CALLS[name](Data())
        yield name if public is ek.Evaluation else f"{name}{signature(public)}"
        for key, _ in public_members(public) if inspect.isclass(public) else ():
            member = getattr(public, key)
            yield f"{name}.{key}{signature(member) if callable(member) else ''}"
        if name != "Table" and isinstance(result, ek.Table):
            yield f"{name} -> rows of {' '.join(result.columns)}"
        if dataclasses.is_dataclass(result):
            yield f"{name} -> {attributes(result)}"
    # Results that the calls above do not return whole.
    yield f"posthoc_test -> {attributes(ek.posthoc_test(CLEAN['table']))}"
    yield f"rank_models -> {attributes(ek.rank_models(CLEAN['table']))}"
    yield f"Evaluation.design -> {attributes(evaluation(Data()).design)}"
    for name in metrics.get_scorer_names():
        if name in ek.metrics._scorers._OURS:
            yield f"scoring={name!r}"


def words_of(promise):
    """Its subject, and its arguments or fields in order."""
    subject, *words = re.split(r"\(|, | -> | ", promise.removesuffix(")"))
    return (subject, " -> " in promise, "rows of" in promise), words


def test_the_latest_release_s_calls_still_fit():
    today = dict(map(words_of, promises()))
    released = (FIXTURES / "signatures_c08c99b.txt").read_text().splitlines()
    for subject, words in map(words_of, released):
        # An argument that was required may have gained a default.
        today[subject] = [
            w if w.split("=")[0] not in words else w.split("=")[0] for w in today[subject]
        ]
        remaining = iter(today[subject])
        assert all(word in remaining for word in words), subject
        if not subject[1]:  # a new argument is a keyword, and has a default
            assert all("=" in word or "*" in word for word in set(today[subject]) - set(words))
            positional = words[: words.index("*")] if "*" in words else words
            assert today[subject][: len(positional)] == positional, subject


def test_the_manual_lists_every_public_name():
    words = (HERE.parent / "doc" / "api.rst").read_text().replace("`", " ").split()
    assert set(ek.__all__) <= set(words)


def test_format_1_of_a_classification():
    ev = ek.Evaluation.load(FIXTURES / "format_1_classification.npz")
    assert (ev.names, ev.classes.tolist()) == (["模型 a", "fails once"], ["bad", "good"])
    assert ev.y.tolist() == ["bad", "good"] * 3
    assert [[side.tolist() for side in split] for split in ev.splits] == [
        [[0, 1, 0, 1, 2, 3], [4, 5]],
        [[4, 5, 4, 5, 4, 5], [0, 1, 2, 3]],
    ]
    assert (ev.design.kind, ev.design.leak) == ("bootstrap", "groups")
    stored = ev.predictions("模型 a")
    assert stored["predict"][1].tolist() == ["bad", "good", "good", "bad"]
    assert stored["predict_proba"][0].tolist() == [[0.75, 0.25], [0.125, 0.875]]
    assert stored["decision_function"][1].tolist() == [-3, 2, 1, -1]
    # Row i weighs i + 1 and "bad" is positive: of rows 0 and 2, only row 0 is found.
    recall = ev.scores("recall")
    assert recall["模型 a"] == close([1, 1 / 4])
    assert recall["fails once"] == close([np.nan, 1])
    assert ev.scores("accuracy", on="train")["模型 a"] == close([6 / 13, 1])
    assert ek.point632(ev, "accuracy")[0].apparent == close(14 / 21)


def test_format_1_of_a_regression():
    """Under leave-one-out the training rows are implied, not stored."""
    ev = ek.Evaluation.load(FIXTURES / "format_1_regression.npz")
    assert (ev.classes, ev.design.kind, ev.y.tolist()) == (None, "leave_one_out", [*range(25)])
    assert ev.splits[3][0].tolist() == [0, 1, 2, *range(4, 25)]
    assert ev.scores("neg_mean_absolute_error")["half"] == close(-np.arange(25) / 2)


def test_format_1_knows_no_times_or_parameters():
    ev = ek.Evaluation.load(FIXTURES / "format_1_classification.npz")
    assert (ev.fit_times["模型 a"], ev.best_params) == (close([np.nan] * 2), {})


def test_format_2_of_fitted_models():
    ev = ek.Evaluation.load(FIXTURES / "format_2_fitted.npz")
    assert (ev.design.kind, ev.design.n_splits) == ("fitted", 2)
    assert ev.y.tolist() == ["bad", "good"] * 2
    # Row i weighs i + 1 and "bad" is positive. The second run finds only row 0 of rows 0 and 2.
    recall = {name: each.tolist() for name, each in ev.scores("recall").items()}
    assert recall == {"two runs": [1, 1 / 4], "one run": [3 / 4]}
    assert ev.predictions("two runs")["predict_proba"][1][2].tolist() == [0.25, 0.75]
    assert ev._record.models["one run"].decision == "a threshold of 0.25"


def test_format_2_of_a_search():
    ev = ek.Evaluation.load(FIXTURES / "format_2_search.npz")
    assert (ev.design.kind, ev.y.tolist()) == ("forward", [None, None, 0, 1, 0, 1])
    assert ev.fit_times["search"].tolist() == [0.5, 1.25]
    assert ev.best_params == {
        "search": [{"model": "GaussianNB()"}, {"sizes": (8, 4), "class_weight": {0: 1, 1: 2.5}}]
    }
    assert ev.scores("roc_auc")["search"].tolist() == [1, 0]
    with pytest.raises(ValueError, match="On split 1 it has no predict_proba"):
        ev.scores("neg_log_loss")
    model = ev._record.models["search"]
    assert (model.frozen, model.refitted, model.mixed_scores) == (True, True, True)


def test_format_3_of_items():
    ev = ek.Evaluation.load(FIXTURES / "format_3_items.npz")
    assert (ev.y, ev.ids.tolist(), ev.design.kind) == (None, ["问题 1", "q2", "q3"], "items")
    # Item i weighs i + 1, and "two samples" passed half of its samples of the first.
    assert ev.scores("pass/fail") == {"two samples": close([3.5 / 6]), "one": close([2 / 6])}
    assert ev.scores("seconds")["one"] == close([-14 / 6])
    table = ek.summarize(ev.select("two samples"), "pass/fail", by="topic")
    assert [(row.subgroup, row.n) for row in table] == [("law", 1), ("maths", 2)]
    assert "1 to 2 samples" in table.footer


def test_format_3_of_runs():
    ev = ek.Evaluation.load(FIXTURES / "format_3_runs.npz")
    assert ev.ids.tolist() == [10, 20, 30, 40]
    accuracy = {name: each.tolist() for name, each in ev.scores("accuracy").items()}
    assert accuracy == {"one run": [3 / 4], "two runs": [1, 1 / 2]}
    assert ev.predictions("one run")["predict"][0].tolist() == ["low", "mid", "high", None]
    assert [row.label for row in ek.summarize_classes(ev, "recall")[:3]] == ["low", "mid", "high"]
    assert [row.subgroup for row in ek.summarize(ev, "accuracy", by="size")[:3]] == [
        "small",
        "large",
        "(missing)",
    ]
    assert ev.to_frame()["time"][:4].dt.day.tolist() == [2, 1, 1, 2]


def test_format_4_of_a_score_with_an_open_end():
    ev = ek.Evaluation.load(FIXTURES / "format_4_items.npz")
    assert ev.scores("words")["m"].tolist() == [2.5]
    assert ev._record.target.scores == {"words": (True, 0, np.inf)}


def test_evaluations_that_the_release_of_format_2_pickled():
    runs, folds = pickle.loads((FIXTURES / "evaluations_2.pickle").read_bytes())
    for ev in (runs, pickle.loads(pickle.dumps(runs))):
        recall = {name: each.tolist() for name, each in ev.scores("recall").items()}
        assert recall == {"two runs": [1, 1 / 4], "one run": [3 / 4]}
        assert len(ev.to_frame()) == 3 * 4
    assert folds.scores("neg_mean_absolute_error")["m"].tolist() == [-0.5, -1]
    assert (folds.design.kind, folds.ids.tolist()) == ("k_fold", [0, 1, 2, 3])


def test_a_pickle_names_no_class_but_evaluation():
    data = pickle.dumps(ek.Evaluation.load(FIXTURES / "format_2_search.npz"))
    texts = [each for _, each, _ in pickletools.genops(data) if isinstance(each, str)]
    assert texts == ["sklearn_evalkit.evaluation._evaluation", "Evaluation"]


@pytest.fixture(scope="module")
def pickled():
    return pickle.loads((FIXTURES / "objects_0.1.pickle").read_bytes())


def test_pickled_splitters(pickled):
    y = np.arange(12) % 2
    for cv in pickled["splitters"]:
        groups = np.arange(12) if isinstance(cv, ek.GroupBootstrap) else None
        assert len(list(cv.split(y, y, groups))) == cv.get_n_splits() == 4
        assert cv.random_state == 7


def test_pickled_scorers(pickled):
    """scikit-learn's own objects are not portable between its versions, so only ours are stored."""
    X, y = [[0]] * 4, ["bad", "good", "good", "good"]
    model = DummyClassifier(strategy="constant", constant="bad").fit(X, y)
    found = {
        name: metrics.make_scorer(metric, response_method=methods, **options)(model, X, y)
        for name, (metric, options, methods) in pickled["scorers"].items()
    }
    assert found == close(
        {
            "neg_cost_curve_area": 1 / 4,
            "break_even_point": 1 / 4,
            "neg_error_rate": 3 / 4,
            "specificity": 0,
            "neg_false_positive_rate": 1,
            "f2": 5 / 8,
            "f0_5": 5 / 17,
            "average_precision": 1 / 4,
            "positive_likelihood_ratio": 1,
            "cost": 3 / 4,
        }
    )
    assert pickled["functions"] == [
        ek.MinimumCostClassifier,
        ek.metrics._score_functions.break_even,
    ]


def test_a_pickled_evaluation(pickled):
    assert pickled["evaluation"].scores("recall")["模型 a"] == close([1, 1 / 4])
    again = pickled["evaluation"].select("模型 a")
    assert (again.y.tolist(), again.best_params) == (["bad", "good"] * 3, {})


@pytest.mark.parametrize(
    "question",
    pickle.loads((FIXTURES / "tables_3.pickle").read_bytes()).items(),
    ids=lambda each: each[0],
)
def test_tables_that_the_release_of_format_3_pickled(question):
    """Each was stored beside its footer, values and columns, as that release gave them."""
    _, (table, footer, values, columns) = question
    assert [tuple(getattr(row, column) for column in columns) for row in table] == values
    assert table.footer == json.loads(table.to_json())["footer"] == footer
    printed = " ".join(str(table).split())
    assert all(line in printed for line in footer.splitlines())
    assert all((table.to_latex(), table.to_markdown(), table._repr_html_()))
    if hasattr(table, "status"):
        assert printed.startswith("FAIL")

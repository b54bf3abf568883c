"""The manual's sources: each page stands alone, and leads to code that runs."""

import doctest
import inspect
import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

import sklearn_evalkit as ek
from benchmarks import results
from benchmarks.validity import summary

DOC = Path(__file__).parents[1] / "doc"


def documented():
    for name in ek.__all__:
        public = getattr(ek, name)
        yield name, public
        for key, member in inspect.getmembers(public) if inspect.isclass(public) else ():
            is_ours = str(getattr(member, "__module__", "")).startswith("sklearn_evalkit")
            if is_ours and callable(member) and not key.startswith("_"):
                yield f"{name}.{key}", member


def test_no_argument_is_explained_only_elsewhere():
    texts = {name: inspect.getdoc(each) or "" for name, each in documented()}
    assert [name for name, text in texts.items() if re.search(r"^    As (in|:)", text, re.M)] == []


def test_each_situation_leads_to_a_page_with_code():
    rows = re.findall(r"^   \* - (.*)", (DOC / "choosing.rst").read_text(encoding="utf-8"), re.M)
    for row in rows[1:]:
        kind, page = re.search(r"<(guide|auto_examples)/(\w+)>", row).groups()
        if kind == "guide":
            assert ">>> " in (DOC / "guide" / f"{page}.rst").read_text(encoding="utf-8"), page
        else:
            assert (DOC / "examples" / f"{page}.py").exists()


@pytest.mark.parametrize("page", sorted(DOC.glob("guide/*.rst")), ids=lambda page: page.stem)
def test_the_guide_shows_whole_output(page):
    examples = doctest.DocTestParser().get_examples(page.read_text(encoding="utf-8"))
    assert [each.source for each in examples if "..." in each.want and not each.exc_msg] == []


def test_the_validity_page_has_the_worst_of_every_table():
    assert results.read(results.RESULTS, "validity_summary") == summary.rows(results.RESULTS)
    studies = {path.stem.removeprefix("study_") for path in results.RESULTS.glob("study_*.csv")}
    assert studies == {each for own in summary.SITUATIONS.values() for each in own}


def test_help_opens_with_a_signature_that_can_be_read():
    for each in (ek.evaluate, ek.expected_cost, ek.Evaluation.from_test_set, ek.RollingOrigin):
        assert ":" not in str(inspect.signature(each))
    assert "y" in inspect.signature(ek.evaluate).parameters


@pytest.mark.parametrize("page", sorted(DOC.glob("guide/*.rst")), ids=lambda page: page.stem)
def test_a_pasted_block_prints_what_the_page_shows(page):
    for each in doctest.DocTestParser().get_examples(page.read_text(encoding="utf-8")):
        assert "print(" in each.source or not each.want or each.exc_msg


def test_no_example_takes_the_name_of_jupyter_s_display():
    texts = [
        page.read_text("utf-8") for page in (*DOC.glob("guide/*.rst"), *DOC.glob("examples/*.py"))
    ]
    texts += [inspect.getdoc(each) or "" for _, each in documented()]
    assert not [text[:40] for text in texts if re.search(r"(^|>>> )display = ", text, re.M)]


def test_each_question_s_help_names_every_field_of_its_rows():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(90, 2)), np.arange(90) % 2
    X[:, 0] += 2 * y
    models, by = (
        {"a": GaussianNB(), "b": GaussianNB(var_smoothing=9)},
        {"g": y * 0, "h": X[:, 1] > 0},
    )
    ev = ek.evaluate(models, X, y, cv=ek.Bootstrap(5, random_state=0), ids=range(90))
    calls = {
        ek.summarize: ([ev, "f1"], {"by": by}),
        ek.compare: ([ev, ["f1", "recall"]], {"by": by, "rope": 0.1}),
        ek.compare_subgroups: ([ev, ["f1", "recall"]], {"by": by}),
        ek.leaderboard: ([ev, "f1"], {}),
        ek.gate: ([ev, "a"], {"within": {"f1": (0.2, 0.9)}, "by": by}),
        ek.calibration: ([ev], {"by": by}),
        ek.choose_threshold: ([ev, "f1"], {}),
        ek.compare_costs: ([ev], {}),
        ek.summarize_classes: ([ev], {}),
        ek.select_best: ([ev, "f1"], {}),
        ek.rows_needed: ([ev.select("a"), "f1"], {"width": 0.05}),
        ek.hard_rows: ([ev], {}),
        ek.weak_segments: ([ev.select("a"), X], {}),
        ek.point632: ([ev, "accuracy"], {}),
        ek.bias_variance: ([ev], {}),
        ek.feature_importance: ([models["a"], X, y, "f1"], {"cv": 3}),
        ek.learning_gain: ([models["a"], X, y, "f1"], {"cv": 3}),
    }
    unnamed = {
        question.__name__: [
            field
            for field in question(*arguments, **options).to_frame().columns
            if f"``{field}``" not in question.__doc__
        ]
        for question, (arguments, options) in calls.items()
    }
    assert {name: fields for name, fields in unnamed.items() if fields} == {}

"""A failed match is an error, a repeated item is questioned, and a file loses nothing unsaid."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score, make_scorer, roc_auc_score

import sklearn_evalkit as ek
from sklearn_evalkit import Evaluation
from tests.helpers import close

RNG = np.random.default_rng(0)
ITEMS = pd.DataFrame({"model": "m", "item": RNG.permutation(40)}).assign(
    task=lambda f: f.item % 2, number=lambda f: f.item // 2, hard=lambda f: f.item < 10
)
ITEMS["score"] = ~ITEMS.hard
Y = np.arange(60) % 2
LONG = pd.concat(
    pd.DataFrame(
        {"case": range(60), "truth": Y, "model": name, "p": (Y + RNG.random(60) * d) / (1 + d)}
    )
    for name, d in (("a", 2), ("b", 5))
).sample(frac=1, random_state=0)


def by_subgroup(ev, by):
    return {row.subgroup: row.estimate for row in ek.summarize(ev, "score", by=by)}


@pytest.mark.parametrize("item", [["item"], ["task", "number"]])
def test_by_follows_the_items_in_its_index(item):
    ev = Evaluation.from_scores(ITEMS, item=item)
    assert by_subgroup(ev, ITEMS.groupby(item[::-1]).hard.first()) == {False: 1, True: 0}


@pytest.mark.parametrize(
    "by",
    [
        ITEMS.groupby("item").hard.first().rename(lambda item: item + 1),
        ITEMS.groupby("item").hard.first().rename(str),
        ITEMS.groupby("item").hard.first().reset_index(drop=True),
        ITEMS.groupby(["number", "task"]).hard.first(),
    ],
)
def test_an_index_that_does_not_match_is_not_read_by_position(by):
    with pytest.raises(ValueError, match=r"index of by starts .* and the Evaluation's ids"):
        by_subgroup(Evaluation.from_scores(ITEMS), by)


def test_an_index_that_shows_another_order_of_the_rows():
    ev = Evaluation.from_test_set(Y, {"m": {"predict": Y}}, ids=np.arange(60)[::-1])
    by = pd.Series(Y).rename_axis("patient")
    with pytest.raises(ValueError, match=r"\.loc\[ev.ids\]"):
        ek.summarize(ev, "accuracy", by=by)
    for about_rows in ({"keep": {"c": by}}, {"groups": by}, {"sample_weight": by}):
        with pytest.raises(ValueError, match="in their order"):
            Evaluation.from_test_set(Y, {"m": {"predict": Y}}, ids=ev.ids, **about_rows)
    assert len(ek.summarize(ev, "accuracy", by=by.loc[ev.ids])) == 2


@pytest.mark.parametrize("header", ["gpt4_p_{}", "v1_p{}", "{} (model 2)"])
def test_a_digit_in_the_model_s_name_is_no_class(header):
    y = np.arange(33) % 11
    frame = (
        pd.DataFrame(0.89 * np.eye(11)[y] + 0.01).rename(columns=header.format).sort_index(axis=1)
    )
    ev = Evaluation.from_columns(frame.assign(y=y), "y", predict_proba={"m": list(frame)})
    assert ev.scores("accuracy")["m"] == [1]


@pytest.mark.parametrize(
    ("labels", "headers"),
    [(["ok", "fraud"], ["p0", "p1"]), ([0, 1], ["yes", "no"]), ([1, 2], ["p0", "p1"])],
)
def test_headers_that_do_not_name_the_classes(labels, headers):
    frame = pd.DataFrame(np.eye(2)[Y], columns=headers).assign(y=np.take(labels, Y))
    with pytest.raises(ValueError, match="are named for the classes"):
        Evaluation.from_columns(frame, "y", predict_proba={"m": headers})


@pytest.mark.parametrize("labels", [["<=50K", ">50K"], ["HER2+", "HER2-"], ["C", "C++"]])
def test_classes_that_differ_in_a_sign(labels):
    headers = [f"p_{each}" for each in labels]
    frame = pd.DataFrame(np.eye(2)[Y], columns=headers).assign(y=np.take(labels, Y))
    ev = Evaluation.from_columns(frame, "y", predict_proba={"m": headers[::-1]})
    assert ev.scores("accuracy")["m"] == [1]


def test_a_long_file_gets_the_call_that_reads_it():
    with pytest.raises(ValueError, match="several models") as refusal:
        Evaluation.from_columns(LONG, "truth", predict_proba="p")
    call = str(refusal.value).partition("Call ")[2].partition(". If")[0]
    ev = eval(call, {"Evaluation": Evaluation, "frame": LONG})
    expected = {name: close([roc_auc_score(f.truth, f.p)]) for name, f in LONG.groupby("model")}
    assert (ev.scores("roc_auc"), len(ev.y)) == (expected, 60)


@pytest.mark.parametrize(
    ("frame", "options", "words"),
    [
        (LONG.drop(columns="model"), {}, "ids in 'case' repeat"),
        (
            LONG.drop(columns="model").rename(columns={"case": "k"}),
            {"ids": "k"},
            "ids in 'k' repeat",
        ),
        (LONG[1:], {"model": "model", "ids": "case"}, "has no line for the ids"),
        (pd.concat([LONG, LONG[:1]]), {"model": "model", "ids": "case"}, "several lines"),
        (
            LONG.assign(truth=LONG.model == "a"),
            {"model": "model", "ids": "case"},
            "one value for each",
        ),
        (LONG, {"model": "model"}, "ids must name"),
        (
            LONG.assign(Split=["Train", "test"] * 60),
            {"keep": "Split"},
            "marks some lines as 'Train'",
        ),
    ],
)
def test_lines_that_are_not_rows_of_one_test_set(frame, options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        Evaluation.from_columns(frame, "truth", predict_proba="p", **options)


def test_item_numbers_that_restart_in_each_subject():
    frame = ITEMS[["model", "task", "number", "score"]]
    with pytest.raises(ValueError, match=r"item=\['task', 'number'\]"):
        Evaluation.from_scores(frame, item="number")
    assert (
        len(Evaluation.from_scores(frame.rename(columns={"task": "sample"}), item="number").ids)
        == 20
    )


def test_merge_needs_the_same_ids():
    a, b = (
        Evaluation.from_test_set(Y, {n: {"predict": Y}}, ids=[f"{n}{i}" for i in range(60)])
        for n in "ab"
    )
    with pytest.raises(ValueError, match="row 0 is 'a0' in one and 'b0' in the other"):
        a.merge(b)


def test_a_gate_never_cuts_and_subgroups_are_spelled_alike():
    ev = Evaluation.from_test_set(Y, {"m": {"predict": Y}})
    with pytest.raises(ValueError, match="pass them as text"):
        ek.gate(ev, "m", minimums={"accuracy": 0.5}, by=np.arange(60) // 2)
    with pytest.raises(ValueError, match="both 'north' and 'north '"):
        ek.summarize(ev, "accuracy", by=["north", "north "] * 30)


def test_positive_errors_under_a_negated_name():
    errors = [[1.0, 2.0], [1.5, 3.5], [0.2, 0.3]]
    with pytest.raises(ValueError, match="wrong sign"):
        ek.rank_models(errors, "neg_mean_squared_error")
    assert ek.rank_models(errors, "neg_mean_squared_error", greater_is_better=False)[0].model == "0"


@pytest.mark.parametrize(
    "about_rows",
    [
        {"keep": {"c": ["None", "Mild", None] * 20}},
        {"keep": {"c": ["01", "1"] * 30}},
        {"ids": [f"{each:03}" for each in range(60)]},
    ],
)
def test_what_a_csv_file_loses_is_refused(about_rows):
    ev = Evaluation.from_test_set(Y, {"m": {"predict": Y}}, **about_rows)
    text = ev.to_frame().to_csv(index=False)
    with pytest.raises(ValueError, match="Read that column as text"):
        Evaluation.from_frame(pd.read_csv(io.StringIO(text)))
    as_told = {"dtype": {"c": str, "ids": str}, "keep_default_na": False, "na_values": [""]}
    again = Evaluation.from_frame(pd.read_csv(io.StringIO(text), **as_told))
    assert again.to_frame().equals(ev.to_frame())


def test_our_json_is_strict(tmp_path):
    ev = Evaluation.from_scores(ITEMS.assign(score=ITEMS.number / 3), bounds=(0, None))
    ev.save(tmp_path / "ev.npz")
    with np.load(tmp_path / "ev.npz") as file:
        for text in (file["header"].item(), ev.to_frame()["about"][0]):
            assert json.loads(text, parse_constant=pytest.fail)["scores"] == {
                "score": [True, 0, None]
            }


def test_advice_fits_its_caller():
    with pytest.raises(ValueError, match="as predict_proba"):
        Evaluation.from_test_set(np.take(["a", "b"], Y), {"m": {"predict": Y / 3}})
    with pytest.raises(ValueError, match="as predict_proba"):
        ek.summarize(Evaluation.from_test_set(Y, {"m": {"predict": Y / 3}}), "roc_auc")
    samples = pd.DataFrame({"model": "m", "item": [0, 0, 1], "score": [None, 1, 0]})
    with pytest.raises(ValueError, match=r"dropna\(subset=\['score'\]\)"):
        Evaluation.from_scores(samples)
    with pytest.raises(ValueError, match=r"remove it\.$"):
        next(ek.RepeatedStratifiedHoldOut().split(range(61), [*Y, 2]))


def test_grades_with_no_order():
    y = np.take(["low", "mid", "high"], np.arange(60) % 3)
    ev = Evaluation.from_test_set(y, {"m": {"predict": np.roll(y, 1)}})
    with pytest.raises(ValueError, match="ordered categorical"):
        ev.scores("neg_mean_absolute_error")
    with pytest.warns(UserWarning, match="alphabetically"):
        ev.scores(make_scorer(lambda a, b: cohen_kappa_score(a, b, weights="linear")))


def test_the_target_is_no_segment_after_one_vs_rest():
    y = np.take(list("abc"), np.arange(300) % 3)
    ev = Evaluation.from_test_set(y, {"m": {"predict": ["b"] * 300}}).one_vs_rest("a")
    assert len(ek.weak_segments(ev, pd.DataFrame({"label": y, "x": RNG.random(300)}))) == 0

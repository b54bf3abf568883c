"""Scores that were given item by item."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats

import sklearn_evalkit as ek
from sklearn_evalkit import Evaluation
from tests.helpers import close, reference
from tests.reporting.pages import Page


def grades(n_items=60, samples=(1, 4), seed=0):
    rng = np.random.default_rng(seed)
    chance, frames = rng.beta(2, 2, n_items), []
    for model, skill in (("large", 0.5), ("small", 1.5)):
        item = np.repeat(np.arange(n_items), rng.integers(*samples, n_items, endpoint=True))
        columns = {
            "model": model,
            "item": [f"q{each}" for each in item],
            "topic": [f"t{each // 4}" for each in item],
            "score": rng.random(len(item)) < chance[item] ** skill,
            "seconds": rng.gamma(4, 1 / skill, len(item)),
        }
        frames.append(pd.DataFrame(columns))
    return pd.concat(frames, ignore_index=True)


GRADES = grades()
BOTH = {"score": ["score", "seconds"], "greater_is_better": {"seconds": False}}
MEANS = GRADES.pivot_table(["score", "seconds"], "item", "model")


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
def test_each_item_counts_once_however_many_samples_it_has(read):
    lines = GRADES.sample(frac=1, random_state=0).to_csv(index=False) + ",,,,\n"
    ev = Evaluation.from_scores(read(io.StringIO(lines)), **BOTH)
    assert (ev.y, ev.classes, sorted(ev.ids)) == (None, None, MEANS.index.tolist())
    table = ek.summarize(ev, ["score", "seconds"])
    for row in table:
        sign = -1 if row.metric == "seconds" else 1
        assert row.estimate == close(sign * MEANS[row.metric, row.model].mean())
    assert "mean of its 1 to 4 samples" in table.footer
    assert "seconds: shown negated" in table.footer
    assert [ek.compare(ev, each)[0].winner for each in BOTH["score"]] == ["large", "small"]


def test_many_items_get_the_paired_t_test():
    frame = grades(2000)
    means = frame.pivot_table("score", "item", "model")
    expected = stats.ttest_rel(means["large"], means["small"]).confidence_interval()
    (row,) = ek.compare(Evaluation.from_scores(frame), "score")
    assert (row.low, row.high) == pytest.approx(expected, abs=0.02 * (row.high - row.low))


def test_passes_and_fails_get_wilson_and_mcnemar():
    frame = grades(samples=(1, 1))
    ev, wide = Evaluation.from_scores(frame), frame.pivot(index="item", columns="model")["score"]
    row = ek.summarize(ev, "score")[0]
    wilson = stats.binomtest(int(wide["large"].sum()), 60).proportion_ci(method="wilson")
    assert (row.low, row.high, row.method) == (close(wilson.low), close(wilson.high), "wilson")
    wins, losses = (int((wide[a] > wide[b]).sum()) for a, b in (wide.columns, wide.columns[::-1]))
    for method in ("auto", "mcnemar"):
        (row,) = ek.compare(ev, "score", method=method)
        assert row.pvalue == close(stats.binomtest(wins, wins + losses).pvalue)


@pytest.mark.parametrize(("samples", "width"), [(1, 0.198), (2, 0.154), (5, 0.119)])
def test_samples_narrow_an_interval_as_far_as_they_should(samples, width):
    rng, widths = np.random.default_rng(0), []
    for _ in range(20):
        passed = rng.random((100, samples)) < rng.beta(2, 2, (100, 1))
        lines = {"model": "m", "item": np.arange(100).repeat(samples), "score": passed.ravel()}
        (row,) = ek.summarize(Evaluation.from_scores(pd.DataFrame(lines)), "score")
        widths.append(row.high - row.low)
    assert np.mean(widths) == pytest.approx(width, rel=0.1)


@reference("clustered_mean")
def test_topics_against_a_cluster_robust_interval(given, expected):
    frame = (
        pd.DataFrame(given)
        .reset_index(names="item")
        .melt(["item", "topic"], None, "model", "score")
    )
    ev = Evaluation.from_scores(frame, groups="topic", bounds=(0, 1))
    rows = {"a": ek.summarize(ev, "score")[0], "a - b": ek.compare(ev, "score")[0]}
    for name, row in rows.items():
        low, high = expected[name]
        assert low - 0.1 * (high - low) < row.low < low + 0.02 * (high - low)
        assert high - 0.02 * (high - low) < row.high < high + 0.1 * (high - low)


def test_agreeing_and_perfect_grades_keep_their_doubt():
    frame = pd.DataFrame({"model": [*"ab"] * 10, "item": np.arange(20) // 2, "score": 5})
    ev = Evaluation.from_scores(frame, bounds=(1, 5))
    row, gap = ek.summarize(ev, "score")[0], ek.compare(ev, "score")[0]
    assert 1 < row.low < 4.5 < row.high == 5
    assert (gap.low < -0.5, gap.high > 0.5, gap.pvalue) == (True, True, 1)


def test_subgroups_by_name_or_by_a_series_of_items():
    ev = Evaluation.from_scores(GRADES, keep="topic")
    table = ek.summarize(ev, "score", by="topic")
    assert table == ek.summarize(ev, "score", by=GRADES.groupby("item")["topic"].first())
    assert table[0].estimate == close(MEANS["score", "large"][[f"q{i}" for i in range(4)]].mean())
    with pytest.raises(ValueError, match=r"60 items.*keep"):
        ek.summarize(ev, "score", by=GRADES["topic"])


def test_files_of_one_model_each_merge_by_their_items():
    large, small = (frame for _, frame in GRADES.groupby("model"))
    first, second = (Evaluation.from_scores(each, groups="topic") for each in (large, small[::-1]))
    whole = Evaluation.from_scores(GRADES, groups="topic")
    assert ek.compare(first.merge(second), "score") == ek.compare(whole, "score")
    with pytest.raises(ValueError, match=r"same items.*'q7'"):
        first.merge(Evaluation.from_scores(small[small.item != "q7"]))
    with pytest.raises(ValueError, match="same scores"):
        first.merge(Evaluation.from_scores(small, score="seconds"))


def test_several_columns_can_name_an_item():
    frame = GRADES.assign(item=GRADES.item.str[1:].astype(int) % 4)
    ev = Evaluation.from_scores(frame, item=["topic", "item"])
    assert ek.summarize(ev, "score") == ek.summarize(Evaluation.from_scores(GRADES), "score")
    with pytest.raises(ValueError, match="the item 0 has both 't0' and 't1'"):
        Evaluation.from_scores(frame, groups="topic")


IS_LAST = (GRADES.model == "small") & (GRADES.item == "q59")


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (GRADES[~IS_LAST], {}, r"'small' lacks 1 of the 60 items: \['q59'\].*flatter.*drop"),
        (GRADES.assign(score=GRADES.seconds.mask(IS_LAST)), {}, r"'small' on the items \['q59'\]"),
        (GRADES.assign(model=GRADES.index), {}, "lacks 59 of"),
        (GRADES.assign(score="right"), {}, "'score' of frame must hold numbers"),
        (GRADES.assign(model=GRADES.model.mask(IS_LAST, "small ")), {}, "'small' and 'small '"),
        (GRADES.assign(item=GRADES.item.mask(IS_LAST)), {}, "'item' of frame has missing"),
        (GRADES.rename(columns={"score": "Score "}), {}, "spelled 'Score '"),
        (GRADES, {"score": "seconds", "bounds": (0, 1)}, "outside bounds"),
        (GRADES, {"bounds": 5}, "least and the greatest"),
        (GRADES, {"bounds": {"time": (0, 1)}}, r"names \['time'\]"),
        (GRADES, {"greater_is_better": "no"}, "True or False"),
        (GRADES, {"score": GRADES.score}, "must name"),
        (GRADES, {"groups": range(60)}, "name of a column"),
        (GRADES[:0], {}, "empty"),
        (GRADES.to_numpy(), {}, "DataFrame"),
    ],
)
def test_faults_are_named(frame, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Evaluation.from_scores(frame, **options)


EV = Evaluation.from_scores(GRADES, groups="topic", **BOTH)


def test_the_hardest_items():
    for loss, worst in (
        ("auto", MEANS["score"].mean(axis=1)),
        ("seconds", -MEANS["seconds"].mean(axis=1)),
    ):
        table = ek.hard_rows(EV, loss=loss, n=3)
        assert [abs(row.score) for row in table] == close(worst.nsmallest(3).abs().tolist())
        assert [abs(worst[row.id]) for row in table] == close([row.score for row in table])


def test_every_answer_speaks_of_items():
    by = {"by": np.arange(60) % 2}
    page = ek.report(EV, rows=3, **by)
    texts = [
        ek.summarize(EV, "score", **by).footer,
        ek.compare(EV, "score").footer,
        ek.compare_subgroups(EV, "score", **by).footer,
        ek.select_best(EV, "score").footer,
        str(page),
        " ".join(Page(page).text.values()).replace("hard_rows", ""),
    ]
    assert str(page).startswith("large is better than small by score")
    for text in texts:
        assert not any(word in text for word in (" rows", "train", "class ", "regress"))
    assert ek.ScoreDisplay.from_evaluation(EV, "score").table == ek.summarize(EV, "score")
    assert ek.ComparisonDisplay.from_evaluation(EV, "seconds").name == "seconds"
    assert ek.rank_models({"one": EV, "two": EV}, "seconds")[0].model == "small"


@pytest.mark.parametrize(
    "ask",
    [
        ek.calibration,
        ek.summarize_classes,
        ek.compare_costs,
        ek.bias_variance,
        lambda ev: ek.point632(ev, "score"),
        lambda ev: ek.summarize(ev, "accuracy"),
        lambda ev: ek.report(ev, cost_matrix=[[0, 1], [1, 0]]),
        lambda ev: ev.decide(threshold=0.5),
        lambda ev: ev.one_vs_rest(1),
        Evaluation.confusion_matrices,
        *(
            getattr(ek, f"{name}Display").from_evaluation
            for name in (
                "Roc",
                "Confusion",
                "Residual",
                "Reliability",
                "DecisionCurve",
                "CostCurve",
            )
        ),
    ],
)
def test_the_other_questions_say_why_not(ask):
    with pytest.raises(ValueError, match="scores of items"):
        ask(EV)


def test_a_model_without_partial_credit_merges_with_one_that_has_some():
    a, b = (
        Evaluation.from_scores(pd.DataFrame({"model": name, "item": [1, 2, 3], "score": scores}))
        for name, scores in (("a", [1, 0, 1]), ("b", [0, 0.5, 1]))
    )
    assert ek.compare(a.merge(b), "score")[0].difference == close(1 / 6)


def test_a_loss_that_is_taken_for_a_gain_is_named():
    ev = Evaluation.from_scores(GRADES.rename(columns={"seconds": "log_loss"}), score="log_loss")
    with pytest.warns(UserWarning, match="greater_is_better=False"):
        assert "named like a loss" in ek.compare(ev, "log_loss").footer


def test_an_exported_frame_is_not_misread():
    with pytest.raises(ValueError, match="from_frame"):
        Evaluation.from_scores(EV.to_frame())
    versions = EV.rename({"large": "3.1", "small": "3.10"}).to_frame().to_csv()
    with pytest.raises(ValueError, match="as text"):
        Evaluation.from_frame(pd.read_csv(io.StringIO(versions)))


def test_a_file_of_one_model_needs_no_column_for_it():
    frame = pd.DataFrame({"item": range(20), "score": np.arange(20) % 4 == 0})
    assert ek.summarize(ek.Evaluation.from_scores(frame))[0].estimate == 0.25
    both = pd.concat([frame.assign(system="a"), frame.assign(system="b")])
    with pytest.raises(ValueError, match="model='system'"):
        ek.Evaluation.from_scores(both)
    with pytest.raises(ValueError, match="'Model'"):
        ek.Evaluation.from_scores(both.rename(columns={"system": "Model"}))

"""A fault is found, ruled out or not judged, and the page speaks in its reader's words."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit, softmax
from sklearn.linear_model import LinearRegression, Ridge

from sklearn_evalkit import ConfusionDisplay, Evaluation, RollingOrigin, evaluate, report
from tests.reporting.pages import Page, of_labels, true_log_odds
from tests.reporting.worlds import NOISE, SIGNAL, N, values

pytestmark = pytest.mark.usefixtures("no_figures")


def check(made, fault):
    (line,) = [each for each in str(made).splitlines() if each.startswith(f"- {fault}")]
    return line.partition(": ")[2]


@pytest.mark.parametrize(
    ("n_rows", "slope", "status"),
    [(20_000, 1, "ruled out"), (60, 1, "could not be judged"), (20_000, 2, "found")],
)
def test_probabilities_are_cleared_only_on_evidence(n_rows, slope, status):
    y, log_odds = true_log_odds(n_rows)
    ev = Evaluation.from_test_set(y, {"m": {"predict_proba": expit(slope * log_odds)}})
    assert check(report(ev), "Probabilities").startswith(status)


def test_no_subgroup_is_cleared_without_its_rows():
    wrong = np.random.default_rng(0).random(40_000) < 0.1
    ev, names = of_labels(40_000, m=wrong), np.resize(list("aabb"), 40_000)
    assert check(report(ev, "accuracy", by=names), "A weak").startswith("ruled out")
    declared = pd.Categorical(names, categories=list("abc"))
    assert check(report(ev, "accuracy", by=declared), "A weak") == (
        "could not be judged. No row of the subgroup c was tested."
    )


@pytest.mark.parametrize(("separation", "status"), [(1.5, "could not be judged"), (0.5, "found")])
def test_prevalence_alone_is_no_weakness(separation, status):
    rng, is_rare = np.random.default_rng(0), np.arange(4000) % 2 == 0
    share, gap = np.where(is_rare, 0.05, 0.3), np.where(is_rare, separation, 1.5)
    y = rng.random(4000) < share
    risks = expit(logit(share) + gap * (rng.normal(size=4000) + gap * y) - gap**2 / 2)
    ev = Evaluation.from_test_set(y, {"m": {"predict_proba": risks}})
    said = check(report(ev, "average_precision", by=is_rare), "A weak")
    assert said.startswith(status)
    assert ("also in the share of class True" in said) == (status != "found")


def shops(n_days=240, late=1):
    day = np.arange(3 * n_days) // 3
    frame = pd.DataFrame({"date": np.datetime64("2024-01-01") + day, "x": SIGNAL[: len(day)]})
    errors = NOISE[0][: len(day)] * np.where(day >= 7 / 8 * n_days, late, 1)
    return frame.assign(shop=np.resize(list("abc"), len(day)), sales=5 * frame.x + errors)


def forecast(frame, **options):
    models = {"linear": LinearRegression(), "ridge": Ridge(300)}
    return evaluate(models, frame, "sales", time="date", groups="shop", **options)


def test_a_breakdown_is_found_and_its_rows_have_dates():
    frame = shops(late=5)
    made = report(forecast(frame), rows=3)
    assert check(made, "A breakdown in a stretch of time by date").startswith(
        "found. In 2024-07-29"
    )
    headings, *rows = Page(made).tables["Hardest rows"][0]
    assert headings[:3] == ["Position", "date", "shop"]
    for position, date, shop, *_ in rows:
        assert [pd.Timestamp(date), shop] == frame.loc[int(position), ["date", "shop"]].tolist()


def test_horizons_stay_in_order_for_every_model():
    page = Page(report(forecast(shops(), cv=RollingOrigin(8, horizon=14)), by="horizon"))
    headings, *rows = page.tables["Subgroups"][1]
    assert headings == ["horizon", "Rows", "Leads", "linear", "ridge"]
    assert [int(row[0]) for row in rows] == list(range(1, 15))


def test_every_model_is_shown_by_topic_in_the_grader_s_words(tmp_path):
    rng, topic = np.random.default_rng(0), np.resize(["law", "coding", "history"], 600)
    skills = {"a": (0.9, 0.6, 0.9), "b": (0.6,) * 3, "c": (0.7,) * 3, "e": (0.4, 0.95, 0.4)}
    frame = pd.concat(
        pd.DataFrame({"model": name, "question": range(600), "topic": topic}).assign(
            correct=1 * (rng.random(600) < np.resize(skill, 600))
        )
        for name, skill in skills.items()
    )
    Evaluation.from_scores(frame, score="correct", item="question", keep="topic").save(
        tmp_path / "ev"
    )
    made = report(Evaluation.load(tmp_path / "ev"), by="topic", baseline="e")
    assert 'a is the best of the 4 by "correct" score.\nChange from e to a.' in str(made)
    assert "to a. But a is surely beaten in topic: coding by e." in str(made)
    assert "A weak subgroup by topic: found. In topic: coding (200 questions)" in str(made)
    headings, *rows = Page(made).tables["Subgroups"][1]
    assert headings == ["topic", "Questions", "Leads", "a", "b", "c", "e in use"]
    means = frame.groupby(["topic", "model"]).correct.mean().unstack()
    assert {row[0]: row[2] for row in rows} == means.idxmax(axis=1).to_dict()


def test_a_number_is_the_same_wherever_it_stands():
    made = report(evaluate(LinearRegression(), SIGNAL[:50, None], np.exp(SIGNAL + NOISE[0])[:50]))
    r2 = Page(made).tables["Scores"][0][1][3].split()[0]
    assert f"Its R\N{SUPERSCRIPT TWO} is {r2} " in str(made)


def test_a_small_lead_keeps_its_digits():
    said = {"a": SIGNAL + NOISE[0], "b": SIGNAL + 1.0001 * NOISE[0], "c": 0 * SIGNAL + 9}
    lead = re.search(r"lead over b is (\S+)", str(report(values(SIGNAL, **said))))[1]
    assert float(lead) == pytest.approx(1e-4, rel=0.1)


def test_values_stay_as_they_are():
    X = pd.DataFrame({"account": 480460246065, "year": 2016.0, "x": NOISE[1]})
    made = report(values(SIGNAL, m=NOISE[0]), X=X.assign(opened=pd.Timestamp("2022-04-28")), rows=1)
    account, year, _, opened = Page(made).tables["Hardest rows"][0][1][-4:]
    assert (account, year, opened) == ("480460246065", "2016", "2022-04-28")
    assert 'data-value="480460246065"' in made.to_html()


def test_by_default_it_holds_nobody_s_value():
    income = np.r_[7654321, 1234, 20_000 + np.arange(N - 2)]
    ev = of_labels(N, m=slice(0, N, 7))
    page = report(ev, by={"income": income}, cost_matrix={(0, 1): income, (1, 0): 9}).to_html()
    assert " or more" in page
    assert not re.search(r"7,?654,?321|7,650,000|[> ]1,?234[< ]", page)


def test_classes_that_differ_in_the_middle_can_be_told_apart():
    names = ["Two_Story_1946_and_Newer", "Two_Story_PUD_1946_and_Newer", "Duplex"]
    ax = ConfusionDisplay.from_predictions(names, names).ax_
    numbered = [f"{number}: {name}" for number, name in enumerate(sorted(names), 1)]
    assert [label.get_text() for label in ax.get_yticklabels()] == numbered
    assert [label.get_text() for label in ax.get_xticklabels()] == ["1", "2", "3"]


def test_a_rare_class_s_probabilities_are_not_cleared_by_those_of_the_likeliest():
    rng = np.random.default_rng(1)
    true = softmax(1.5 * rng.normal(size=(20_000, 3)) + [0, 0, -5], axis=1)
    y, said = (rng.random((20_000, 1)) > true.cumsum(axis=1)).sum(axis=1), true * [1, 1, 0.1]
    ev = Evaluation.from_test_set(y, {"m": {"predict_proba": said / said.sum(axis=1)[:, None]}})
    assert check(report(ev), "Probabilities").startswith("could not be judged")


def test_a_ranking_is_not_dismissed_for_its_cut_off():
    y, log_odds = true_log_odds(1500)
    ev = Evaluation.from_test_set(y, {"svm": {"decision_function": log_odds}})
    advice = str(report(ev, cost_matrix={(1, 0): 20, (0, 1): 1})).splitlines()[1]
    assert advice.startswith("Not yet known")
    assert advice.endswith("no other cut-off of svm was tried.")

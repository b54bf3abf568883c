"""The opening answers its reader's question. Expected numbers are counted from the rows."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import QuantileRegressor

from sklearn_evalkit import Evaluation, compare, evaluate, get_scorer, leaderboard, report
from tests.reporting import worlds
from tests.reporting.pages import Page, of_labels
from tests.reporting.worlds import FIVE_TO_ONE, LOG_ODDS, NOISE, SIGNAL, N, Y, risks, values

pytestmark = pytest.mark.usefixtures("no_figures")


def cost_of(is_flagged, miss=1000, alarm=200):
    return np.mean(miss * (is_flagged < Y) + alarm * (is_flagged > Y))


def headline(page):
    return str(page).splitlines()[0]


def test_with_costs_the_answer_is_in_money_and_the_page_follows_it():
    made = worlds.sharp_but_dear(baseline="sharp")
    opening, page = str(made), Page(made)
    flagged = expit(0.8 * (LOG_ODDS + NOISE[0])) > 200 / 1200
    cost = cost_of(flagged)
    assert opening.splitlines()[:2] == [
        "honest (by cost) is the best of the 5 by cost per row.",
        "Change from sharp to honest (by cost).",
    ]
    assert f"cost per row of honest (by cost) is {cost:.0f} " in opening
    assert f"probability of 0.167. honest (by cost) flags {flagged.mean():.0%} of" in opening
    assert f"the best choice with no model, is {cost_of(True) - cost:.0f} " in opening
    assert f"sharp, the model in use, is {cost_of(LOG_ODDS > 3) - cost:.0f} " in opening
    assert "a miss costs 1,000 and a false alarm costs 200." in opening
    assert page.tables["Costs"][0][1:] == [["0", "0", "200"], ["1", "1,000", "0"]]
    assert page.tables["Classes"][0][2][3].startswith(f"{flagged[Y == 1].mean():.2f}")
    assert "Differences" not in page.sections
    for table in (page.tables["Costs"][1], page.tables["Scores"][0]):
        (in_use,) = [row for row in table if row[0].endswith("in use")]
        assert (in_use[0], in_use[1].split()[0]) == ("sharp in use", f"{cost_of(LOG_ODDS > 3):.0f}")


@pytest.mark.parametrize("names", [["old"], ["new", "old"], ["old", "new"]])
def test_the_change_may_be_only_of_the_cut_off_and_never_to_a_copy(names):
    ev = risks(**dict.fromkeys(names, LOG_ODDS))
    opening = str(report(ev, cost_matrix=FIVE_TO_ONE, baseline="old"))
    saving = cost_of(LOG_ODDS > 0) - cost_of(expit(LOG_ODDS) > 1 / 6)
    assert (
        opening.splitlines()[1]
        == "Keep old, and change only its cut-off: flag from a probability of 0.167."
    )
    assert f"over old, the model in use, is {saving:.0f} " in opening
    assert ("Caution: old and new make the same predictions" in opening) == (len(names) == 2)


def test_gains_are_said_as_gains():
    opening = str(report(risks(m=LOG_ODDS), cost_matrix={(1, 0): 500, (0, 0): -200, (0, 1): 0}))
    is_granted = expit(LOG_ODDS) <= 200 / 700
    gain = np.mean(is_granted * np.where(Y, -500, 200))
    assert f"m (by cost) gains {gain:.1f} a row" in opening
    assert "a miss costs 500 and a false alarm forgoes 200" in opening


def test_a_model_that_a_caution_disqualifies_is_never_advised():
    y = 1 * (NOISE[0] > 1.65)
    said = {"const": {"predict": 0 * y}, "old": {"predict": y ^ (NOISE[1] > 1.3)}}
    opening = str(report(Evaluation.from_test_set(y, said), "accuracy", baseline="old"))
    assert opening.splitlines()[1] == (
        "Not yet known which to use: const scores best, but it flags nobody. That is no reason to "
        "leave old."
    )


def test_a_cost_may_be_a_function_of_x():
    ev, X = risks(m=LOG_ODDS), worlds.TABLE
    pages = [
        str(report(ev, cost_matrix={(1, 0): miss, (0, 1): 9}, X=X))
        for miss in (X["age"], lambda X: X["age"])
    ]
    assert pages[0] == pages[1]
    assert f"{cost_of(expit(LOG_ODDS) > 9 / (9 + X['age']), X['age'], 9):.1f}"[:3] in pages[0]


def test_a_model_s_own_rule_can_be_the_cheapest():
    made = worlds.own_rule_is_cheaper()
    lines = {row[0]: float(row[1].split()[0]) for row in Page(made).tables["Costs"][1][1:]}
    assert lines["balanced"] < lines["balanced (by cost)"]
    first = next(iter(lines))
    assert lines[first] == min(lines.values())
    assert headline(made).startswith(f"{first} has the lowest cost per row, but the data cannot")


def test_no_model_is_endorsed_over_a_cheaper_constant():
    made = worlds.dearer_than_refusing_all()
    assert str(made).splitlines()[1] == "Use no model: always 1 costs the least."
    assert f"cost per row of always 1 is {cost_of(True, alarm=100):.0f} " in str(made)


def test_text_classes_with_costs_need_no_positive_one():
    y, p = np.array(["well", "ill"])[Y], expit(LOG_ODDS)
    ev = Evaluation.from_test_set(y, {"m": {"predict_proba": np.c_[p, 1 - p]}})
    opening = str(report(ev, cost_matrix={("ill", "well"): 1000, ("well", "ill"): 200}))
    assert f"{cost_of(p > 1 / 6):.0f}" in opening
    assert "decide on class ill" in opening
    assert "Probabilities that are off: could not be judged. No class" not in opening


def test_a_subgroup_that_is_missed_more_often_is_a_caution():
    made, is_female = worlds.women_are_missed(), NOISE[1] > 0
    women, men = (
        np.mean(LOG_ODDS[is_female & (Y == 1)] > 0.6),
        np.mean(LOG_ODDS[~is_female & (Y == 1)] > -0.7),
    )
    assert f"of class 1 that it finds, is {women:.2f}, against {men:.2f}" in str(made)
    headings, female, _ = Page(made).tables["Subgroups"][0]
    assert [each.split()[0] for each in headings[2:]] == [
        "ROC",
        "sensitivity",
        "specificity",
        "ratio",
    ]
    assert female[3].startswith(f"{women:.2f}")
    assert "Change from old to new." in str(made)


@pytest.mark.parametrize(
    ("world", "first", "more"),
    [
        (
            worlds.guesses,
            "a has the highest ROC AUC, but it is no better than guessing.",
            "Use none",
        ),
        (
            worlds.worse_than_the_mean,
            "near has the lowest RMS error, but it is no better than predicting the mean.",
            "Caution: far is no better",
        ),
        (worlds.copies, "a and b make the same predictions on every tested row.", ""),
        (
            worlds.swapped,
            "flipped is no better than guessing: its ROC AUC is 0.2",
            "labels",
        ),
        (worlds.nobody_is_flagged, "timid has the highest accuracy, but it flags nobody.", ""),
    ],
)
def test_against_doing_nothing(world, first, more):
    made = world()
    assert headline(made).startswith(first)
    assert more in str(made)
    assert "would show it" not in str(made)


def test_few_rows_are_not_said_to_show_guessing():
    opening = str(report(risks(Y[:30], m=NOISE[0][:30])))
    assert "No better than guessing: could not be judged. The data are too few" in opening
    assert opening.startswith("The ROC AUC of m")


def test_a_quantile_model_is_not_held_to_the_mean():
    ev = evaluate(
        QuantileRegressor(quantile=0.95, alpha=0),
        SIGNAL[:300, None],
        (SIGNAL + NOISE[0])[:300],
        cv=3,
    )
    assert "the mean: ruled out. It beats any constant by mean pinball" in str(
        report(ev, get_scorer("neg_mean_pinball_loss", alpha=0.95))
    )


def test_a_grave_miscalibration_is_named_before_a_small_one():
    wild = np.where(np.arange(N) % 400 == 0, np.where(Y, -np.inf, np.inf), 3 * LOG_ODDS)
    opening = str(report(risks(m=wild)))
    assert re.search("found. They are too extreme.*5 of 2,000 predictions are certain", opening)


def test_a_few_rows_drive_the_score():
    opening = str(worlds.outliers())
    assert re.search(r"99\.\d% of the squared loss comes from 3 of the 6,000 rows", opening)
    assert "comes from" not in str(report(values(SIGNAL, m=SIGNAL + NOISE[0] / 2)))


def test_those_listed_as_weak_are_weak():
    made = worlds.good_and_bad_sites()
    listed = {row[0] for row in Page(made).tables["Subgroups"][0][1:]}
    assert {"s0", "s1"} <= listed
    assert max(int(each[1:]) for each in listed) < 34


def test_no_interval_contradicts_a_verdict():
    wrong = {f"m{i}": np.r_[:5, 40 + 10 * i : 45 + 11 * i] for i in range(12)}
    ev = of_labels(400, top=slice(5), **wrong)
    could = {row.model: row.could_be_best for row in leaderboard(ev, "accuracy", alpha=0.025)}
    rows = Page(report(ev, "accuracy")).tables["Differences"][0][1:]
    for name, lead, _, verdict in rows:
        excludes_zero = float(lead.split()[1].replace("\N{MINUS SIGN}", "-")) > 0
        assert excludes_zero == (verdict == "is worse") != could[name]
    assert len({row[3] for row in rows}) == 2


def test_the_rows_that_it_asks_for_would_tell():
    def of_size(times):
        wrong = np.arange(200 * times) % 200
        return of_labels(200 * times, a=wrong < 20, b=(wrong >= 20) & (wrong < 50))

    rows = re.search(r"about ([\d,]+) rows would show it; there are 200", str(report(of_size(1))))
    times = int(rows[1].replace(",", "")) // 200
    assert compare(of_size(times), "accuracy")[0].winner == "a"
    assert compare(of_size(times // 4), "accuracy")[0].winner is None


def test_nobody_s_record_unless_asked():
    assert "patient" not in worlds.with_rows(rows=0).to_html()
    names = [f"patient {i}" for i in range(60)]
    assert "patient" not in report(values(SIGNAL[:60], m=NOISE[0][:60]), by=names).to_html()
    made = worlds.with_rows()
    headings, *rows = Page(made).tables["Hardest rows"][0]
    assert (headings, len(rows)) == (["Id", "Brier loss", "True", "=1+1", "b", "job", "age"], 5)
    for patient, _, true, _, of_b, job, age in rows:
        row = int(patient.split()[1])
        assert [true, of_b] == [str(Y[row]), str(int(SIGNAL[row] + 2 * NOISE[0][row] > 0))]
        assert [job, int(age)] == worlds.TABLE.iloc[row].tolist()
    assert "does worst where job = =1+1" in str(made)


def test_time_groups_and_items_have_their_own_words():
    opening = str(worlds.drifting())
    assert "stretch of time: found. In 2024-10-27 to 2025-02-03 (500 rows)" in opening
    assert "of 400 periods in time order" in opening
    ev = risks(
        options={"groups": np.arange(N) // 50}, a=LOG_ODDS + NOISE[0], b=LOG_ODDS + 1.1 * NOISE[1]
    )
    assert re.search(
        r"groups would show it; there are 40\.(?s:.*)40 independent groups", str(report(ev))
    )
    grades = pd.DataFrame({"model": "a", "item": [f"q{i}" for i in range(N)], "score": Y})
    made = report(Evaluation.from_scores(grades), rows=2, X=worlds.TABLE)
    assert Page(made).sections == ["Scores", "Hardest items", "Method"]


def test_notes_do_not_speak_of_arguments():
    y, weight = np.array(["no", "yes"])[Y], 1 + np.arange(N) % 3
    rows = np.arange(N)
    splits = [(rows[500:], rows[:500]), (rows[:500], rows[500:])]
    said = {"m": {"predict_proba": [expit(LOG_ODDS[test]) for _, test in splits]}}
    ev = Evaluation.from_predictions(y, splits, said, pos_label="yes", sample_weight=weight)
    page = Page(report(ev, "neg_log_loss", by=NOISE[0]))
    words = " ".join(text for title, text in page.text.items() if title not in ("", "Method"))
    assert "The rows are weighted" in words
    assert not re.search(r"\w=|\w_\w|[Pp]ass ", words)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"baseline": "x"}, "one of"), ({"X": worlds.TABLE[:9]}, "9 rows"), ({"rows": 5000}, "1,000")],
)
def test_a_mistake_raises(options, message):
    with pytest.raises(ValueError, match=message):
        report(risks(m=LOG_ODDS), cost_matrix=FIVE_TO_ONE, **options)


def test_it_asks_for_runs_where_rows_would_not_tell():
    def run(wrong):
        return {"predict": Y ^ (np.arange(N) < wrong * N)}

    said = {"new": [run(0.05), run(0.15), run(0.3)], "old": run(0.18)}
    assert "Train more runs" in str(report(Evaluation.from_test_set(Y, said), "accuracy"))


def test_subgroups_say_that_each_has_its_own_cut_off():
    ev = Evaluation.from_test_set(Y, {"m": {"predict_proba": expit(LOG_ODDS)}})
    page = report(ev, get_scorer("recall_at_top"), by=np.arange(N) % 2)
    assert "within each subgroup" in page._repr_html_()


def test_segments_go_by_a_regression_s_first_metric():
    rng, shop = np.random.default_rng(0), np.repeat(["large", "small"], 300)
    sales = np.where(shop == "large", 1000, 10) * rng.uniform(1, 2, 600)
    said = sales * (1 + np.where(shop == "large", 0.05, 0.4) * rng.standard_normal(600))
    ev = Evaluation.from_test_set(sales, {"m": {"predict": said}})
    for error, worst in (("absolute_percentage", "small"), ("absolute", "large")):
        made = report(ev, f"neg_mean_{error}_error", X=pd.DataFrame({"shop": shop}))
        assert f"does worst where shop = {worst}" in str(made)

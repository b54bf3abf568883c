"""The opening claims no more than its tests."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import Ridge
from sklearn.metrics import make_scorer, mean_absolute_error

from sklearn_evalkit import Evaluation, compare, evaluate
from sklearn_evalkit.reporting import report
from tests.reporting.pages import Page, of_labels, of_values, true_log_odds

pytestmark = pytest.mark.usefixtures("no_figures")


def test_the_best_model_beats_every_other():
    ev = of_labels(poor=slice(80), good=slice(10), fair=slice(50))
    headline, advice, details, *_ = str(report(ev, "accuracy")).splitlines()
    assert headline == "good is the best of the 3 by accuracy."
    assert advice == "Use good."
    assert "accuracy of good is 0.950 (95% interval" in details
    assert "lead over fair is 0.200 (95% interval 0.1" in details


def test_a_lead_within_noise_is_not_called_best():
    ev = of_labels(second=slice(20, 42), first=slice(20), poor=slice(90))
    made = report(ev, "accuracy")
    assert str(made).startswith(
        "first has the highest accuracy, but the data cannot tell it from second."
    )
    assert "Not yet known whether first or second is best." in str(made)
    assert "flatter its accuracy. Allowing for that, expect 0.8" in Page(made).text["Differences"]


def test_the_top_model_pays_for_having_been_picked():
    # Seven rows to none has an exact p of 0.016: enough for one test, and not for 11 rivals.
    ev = of_labels(top=slice(0), **{f"m{i}": slice(7 * i, 7 * i + 7) for i in range(11)})
    assert compare(ev.select(["top", "m0"]), "accuracy")[0].winner == "top"
    page = report(ev, "accuracy")
    assert "cannot tell it from m0, m1, m2 or 8 others" in str(page)
    assert len(Page(page).tables["Differences"][0]) == 1 + 11


def test_a_tie_is_said():
    opening = str(report(of_labels(a=slice(9), b=slice(9, 18)), "accuracy"))
    assert opening.startswith("a has the joint highest accuracy, but the data cannot tell it")


def test_a_loss_is_positive_and_the_lowest_leads():
    noise = np.tile([1.0, -3.0], 30)
    page = report(of_values(far=5 * noise, near=noise), "neg_mean_absolute_error")
    assert str(page).startswith("near is better than far by mean absolute error.")
    (_, near, far), (_, duel) = Page(page).tables["Scores"][0], Page(page).tables["Differences"][0]
    value, low, _, high = near[1].split()
    assert float(low) < float(value) == 2 < float(high)
    assert (far[1][:5], duel[0], duel[1][:4], duel[3]) == ("10.00", "far", "8.00", "is worse")


def test_one_model_is_not_compared():
    page = report(of_labels(only=slice(30)), {"hit rate": "accuracy"})
    assert str(page).startswith("The hit rate of only is 0.850 (95% interval")
    assert "Differences" not in Page(page).sections


def _ridges(**options):
    X = np.random.default_rng(0).normal(size=(60, 2))
    models = {"loose": Ridge(), "stiff": Ridge(1e4)} | options.pop("more", {})
    return evaluate(models, X, X[:, 0], **options)


def test_a_leak_names_no_winner():
    rows = np.arange(60)
    opening = str(report(_ridges(cv=[(rows, rows[:30]), (rows, rows[30:])])))
    assert opening.startswith("The test rows leak into training")
    assert "Caution: There are no intervals and no tests, because some rows are on both" in opening
    assert "is better than" not in opening
    assert "No better than predicting the mean: could not be judged" in opening


def test_splits_of_no_known_design_are_not_tested():
    rows = np.arange(60)
    opening = str(report(_ridges(cv=[(rows[20:], rows[:9]), (rows[:30], rows[35:])])))
    assert "but it could not be tested against stiff." in opening
    assert "Not yet known which to use, because these splits allow no test." in opening


def test_a_frozen_model_is_not_called_best():
    X = np.random.default_rng(0).normal(size=(60, 2))
    with pytest.warns(UserWarning, match="frozen"):
        ev = _ridges(cv=3, more={"frozen": FrozenEstimator(Ridge(0).fit(X, X[:, 0]))})
    opening = str(report(ev))
    assert opening.startswith("frozen has the lowest RMS error, but it could not be tested")
    assert "Caution: frozen: nothing is tested" in opening


def test_a_model_that_skips_the_hard_split_does_not_win_by_it():
    y, rows = np.zeros(120), np.arange(120).reshape(6, 20)
    splits = [(np.setdiff1d(rows, test), test) for test in rows]
    noise = 1 + np.random.default_rng(0).random((6, 20))
    predictions = {
        "steady": {"predict": [50 * noise[0], *noise[1:]]},
        "shirker": {"predict": [None, *(3 * noise[1:])]},
    }
    ev = Evaluation.from_predictions(y, splits, predictions)
    opening = str(report(ev, "neg_mean_absolute_error"))
    assert opening.startswith("steady is better than shirker")
    assert "Caution: shirker: the fit failed on 1 of 6 splits" in opening


@pytest.mark.parametrize(("n_positives", "is_warned"), [(29, True), (30, False)])
def test_a_rare_class_is_named(n_positives, is_warned):
    y = np.arange(100) < n_positives
    ev = Evaluation.from_test_set(y, {"mine": {"predict": y}})
    assert (f"of class True ({n_positives} rows)" in str(report(ev))) == is_warned


def test_rows_without_weight_do_not_count():
    y, weight = np.arange(100) % 2, np.arange(100) < 20
    given = {"mine": {"predict": y}}
    page = report(Evaluation.from_test_set(y, given, classes=[0, 1], sample_weight=weight))
    assert "0 (10 rows) and 1 (10 rows)" in str(page)
    assert "100 weighted rows" in Page(page).text[""]


def test_each_fault_of_calibration_is_named_for_its_model():
    y, log_odds = true_log_odds(2000)
    claims = {"right": log_odds, "bold": 2 * log_odds, "shy": log_odds / 2}
    claims |= {"high": log_odds + 1, "low": log_odds - 1}
    given = {name: {"predict_proba": expit(each)} for name, each in claims.items()}
    page = report(Evaluation.from_test_set(y, given))
    readings = {row[0]: row[3] for row in Page(page).tables["Calibration"][0][1:]}
    assert readings == {
        "right": "about right",
        "bold": "too extreme",
        "shy": "too timid",
        "high": "too high",
        "low": "too low",
    }


def test_a_fault_that_few_rows_cannot_show_gets_no_caution():
    y, log_odds = true_log_odds(30)
    page = report(Evaluation.from_test_set(y, {"mine": {"predict_proba": expit(log_odds + 0.4)}}))
    intercept = Page(page).tables["Calibration"][0][1][2].split()[0]
    assert abs(float(intercept.replace("\N{MINUS SIGN}", "-"))) > 0.1
    assert "Probabilities that are off: could not be judged" in str(page)


def test_a_weak_subgroup_is_found_among_many():
    site = np.arange(2000) // 50
    wrong = (np.arange(2000) % 10 == 0) | (np.isin(site, [33, 38]) & (np.arange(2000) % 5 < 3))
    page = report(of_labels(2000, a=wrong, b=wrong), "accuracy", by={"site": site.astype(str)})
    said = str(report(of_labels(2000, a=wrong), "accuracy", by={"site": site.astype(str)}))
    assert "In site: 33 (50 rows), the accuracy of a is 0.40, against 0.89" in said  # 1,730 / 1,950
    assert "also does worse in site: 38." in said
    shown = [row[0] for row in Page(page).tables["Subgroups"][0][1:]]
    assert len(shown) == 30
    assert {"33", "38"} <= set(shown)


def test_a_subgroup_within_noise_gets_no_caution():
    ev = of_labels(mine=[*range(12), *range(100, 110)])
    assert "A weak subgroup: could not be judged" in str(
        report(ev, "accuracy", by=np.arange(200) < 100)
    )


def test_costs_follow_the_cheapest_decisions():
    # At 9 to 1, flagging all is cheapest: 80 false alarms in 100 rows, against 20 misses at 9.
    y = np.array(["ill"] * 20 + ["well"] * 80)
    given = {"flat": {"predict_proba": np.tile([0.2, 0.8], (100, 1))}, "labels": {"predict": y}}
    ev = Evaluation.from_test_set(y, given, pos_label="ill")
    page = report(ev, cost_matrix=[[0, 1], [9, 0]], labels=["well", "ill"])
    assert {row[0]: float(row[1].split()[0]) for row in Page(page).tables["Costs"][1][1:]} == {
        "labels": 0,
        "always ill": 0.8,
        "flat (by cost)": 0.8,
        "flat": 1.8,
    }
    assert str(page).startswith("labels is the best of the 4 by cost per row.")


def test_one_cost_a_row():
    ev = of_labels(mine=slice(4))
    page = report(ev, cost_matrix={(0, 1): 50, (1, 0): 100.0 * np.arange(200)})
    assert "cost per row of mine is 2" in str(page)  # (100 + 300 + 2 x 50) / 200
    assert "a miss costs 10,000 and a false alarm costs 50 on average." in str(page)


def test_a_trap_of_the_scorer_is_in_the_opening():
    with pytest.warns(UserWarning, match="greater_is_better"):
        page = report(of_values(a=1), [make_scorer(lambda y, p: mean_absolute_error(y, p))])
    assert "Not yet known which to use, because the metric may point the wrong way." in str(page)
    assert "the worst model looks best" in str(page)


def test_models_that_the_metric_cannot_score_are_named():
    y, log_odds = true_log_odds(100)
    given = {"soft": {"predict_proba": expit(log_odds)}, "hard": {"predict": y}}
    ev = Evaluation.from_test_set(y, given)
    assert "probabilities that log loss needs: hard." in str(report(ev, "neg_log_loss"))
    assert str(report(ev)).startswith("hard is better than soft by balanced accuracy")


def test_leave_one_out_is_not_ranked_by_auc():
    y, log_odds = true_log_odds(20)
    splits = [(np.delete(np.arange(20), row), [row]) for row in range(20)]
    proba = np.column_stack([expit(-log_odds), expit(log_odds)])
    given = {"mine": {"predict_proba": list(proba[:, None])}}
    ev = Evaluation.from_predictions(y, splits, given, classes=[0, 1])
    assert str(report(ev)).startswith("The balanced accuracy of mine")
    page = report(ev, "roc_auc")
    assert str(page).startswith("No model could be scored by ROC AUC.")
    assert "one row cannot be ranked" in str(page)


def test_a_default_metric_without_a_value_does_not_lead():
    given = {"mine": {"predict_proba": [0.1, 0.2, 0.3, 0.7]}}
    opening = str(report(Evaluation.from_test_set([0, 0, 0, 0], given, classes=[0, 1])))
    assert opening.startswith("The balanced accuracy of mine is 0.750")

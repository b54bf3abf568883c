import json
import re

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer, recall_score
from sklearn.model_selection import KFold

import sklearn_evalkit as ek
from tests.helpers import fixed


def of_labels(n=1000, **wrong):
    y = np.arange(n) % 2
    said = {name: {"predict": y ^ np.isin(np.arange(n), rows)} for name, rows in wrong.items()}
    return ek.Evaluation.from_test_set(y, said)


EV = of_labels(new=range(100), old=range(100, 200))


@pytest.mark.parametrize(("least", "status"), [(0.85, "pass"), (0.89, "undecided"), (0.93, "fail")])
def test_a_minimum_has_exact_one_sided_limits(least, status):
    table = ek.gate(EV, "new", minimums={"accuracy": least})
    expected = stats.binomtest(900, 1000).proportion_ci(0.9, method="exact")
    assert (table[0].low, table[0].high) == pytest.approx(expected, abs=1e-6)
    assert (table.status, bool(table)) == (status, status == "pass")
    assert repr(table).startswith(status.upper())
    assert json.loads(table.to_json())["status"] == status


@pytest.mark.parametrize(
    ("margin", "status"), [(0.03, "pass"), (0.02, "undecided"), (-0.03, "fail")]
)
def test_a_margin(margin, status):
    table = ek.gate(EV, "new", against="old", margins={"accuracy": margin})
    error = stats.sem(np.repeat([1, -1, 0], [100, 100, 800]))
    assert table[0].low == pytest.approx(stats.norm.ppf(0.05) * error, rel=0.05)
    assert (table.status, table[0].required) == (status, -margin)


@pytest.mark.parametrize(("n", "least"), [(3, 0.5), (11, 0.8), (25, 0.9)])
def test_few_positives_pass_no_more_often_than_alpha(n, least):
    assert least**n > 0.05
    assert not ek.gate(of_labels(2 * n, new=[]), "new", minimums={"recall": least})


def test_a_slice_keeps_the_verdict():
    table = ek.gate(EV, "new", minimums={"f1": 0.5, "recall": 0.99})[:1]
    assert (bool(table), table.status, table[0].status) == (False, "fail", "pass")


def test_no_disagreement_on_few_rows_is_no_evidence():
    ev = of_labels(20, new=[], old=[])
    assert ek.gate(ev, "new", against="old", margins={"accuracy": 0.05}).status == "undecided"


@pytest.mark.parametrize(("n", "status"), [(20, "undecided"), (200, "pass")])
def test_nor_is_it_where_the_probabilities_agree_too(n, status):
    y = np.arange(n) % 2
    said = {"predict_proba": 0.2 + 0.6 * y}
    ev = ek.Evaluation.from_test_set(y, {"old": said, "new": said})
    table = ek.gate(ev, "new", against="old", margins={"accuracy": 0.05}, by=np.arange(n) < n / 2)
    assert {row.status for row in table} == {status}


def test_one_subgroup_stops_it_and_is_named():
    site = np.where(np.arange(1000) < 200, "north", "south")
    table = ek.gate(EV, "new", minimums={make_scorer(recall_score): 0.8}, by=site)
    assert [(row.subgroup, row.n, row.status) for row in table] == [
        (None, 1000, "pass"),
        ("north", 200, "fail"),
        ("south", 800, "pass"),
    ]
    assert "new in north is 0.5, 0.3 short of the required 0.8" in repr(table).splitlines()[0]
    assert "(all)" in repr(table)


def test_failing_pays_for_the_number_of_rows():
    alone = ek.gate(EV, "new", minimums={"accuracy": 0.917})
    with_others = ek.gate(EV, "new", minimums={"accuracy": 0.917, "recall": 0.5, "f1": 0.5})
    assert (alone.status, with_others.status) == ("fail", "undecided")


def test_the_rows_that_it_names_would_settle_it():
    words = " ".join(repr(ek.gate(EV, "new", minimums={"accuracy": 0.89})).split())
    n = int(words.split("about ")[1].split()[0].replace(",", ""))
    least_right = stats.binom.isf(0.05, n, 0.89)
    assert stats.binom.sf(least_right, n, 0.9) == pytest.approx(0.8, abs=0.05)


@pytest.mark.parametrize(("given", "noun"), [("groups", "groups"), ("time", "periods")])
def test_it_names_the_units_that_would_settle_it(given, noun):
    y, unit = np.arange(1000) % 2, np.arange(1000) // 10
    said = {"new": {"predict": y ^ (np.random.default_rng(0).random(1000) < 0.1)}}
    ev = ek.Evaluation.from_test_set(y, said, **{given: unit})
    words = " ".join(repr(ek.gate(ev, "new", minimums={"accuracy": 0.9})).split())
    counts = re.search(rf"about ([\d,]+) rows in ([\d,]+) {noun} would", words).groups()
    n_rows, n_units = (int(each.replace(",", "")) for each in counts)
    assert n_rows == 10 * n_units > 1000


def test_a_margin_and_a_minimum_of_one_metric_are_told_apart():
    both = ek.gate(EV, "new", against="old", margins={"f1": 0.1}, minimums={"f1": 0.5})
    assert [row["against"] for row in json.loads(both.to_json())["rows"]] == ["old", None]
    assert "against" not in ek.gate(EV, "new", against="old", margins={"f1": 0.1}).columns


def test_what_cannot_be_computed_never_passes():
    table = ek.gate(of_labels(new=[]), "new", minimums={"recall": 0.5}, by=np.arange(1000) % 2)
    assert [row.status for row in table] == ["pass", "undecided", "pass"]
    assert not table


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_leak_never_passes():
    y = np.arange(200) % 2
    splits = [(np.arange(200), test) for _, test in KFold(5).split(y)]
    assert ek.gate(fixed(y, splits, new=y), "new", minimums={"accuracy": 0.5}).status == "undecided"


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("new", {}, "needs a condition"),
        ("new", {"minimums": {}}, "needs a condition"),
        ("New", {"minimums": {"f1": 0.5}}, "New"),
        ("new", {"against": "new", "margins": {"f1": 0.1}}, "both"),
        ("new", {"margins": {"f1": 0.1}}, "go together"),
        ("new", {"against": "old", "minimums": {"f1": 0.5}}, "go together"),
        ("new", {"against": "old", "margins": {"f1": 1}}, "percentage"),
        ("new", {"minimums": {"f1": 80}}, "percentage"),
        ("new", {"minimums": {"f1": np.nan}}, "finite"),
    ],
)
def test_refuses(model, options, message):
    with pytest.raises((ValueError, TypeError, KeyError), match=message):
        ek.gate(EV, model, **options)


def test_it_asks_for_runs_where_rows_would_not_do():
    y = np.arange(1000) % 2
    runs = [{"predict": y ^ (np.arange(1000) < wrong)} for wrong in (50, 150, 300)]
    verdict = ek.gate(ek.Evaluation.from_test_set(y, {"m": runs}), "m", minimums={"accuracy": 0.8})
    assert "More training runs would" in verdict.footer


def test_under_not_fail_only_a_failing_subgroup_stops():
    y, site = np.arange(1006) % 2, np.repeat(["big", "mid", "tiny"], [900, 100, 6])
    rng = np.random.default_rng(0)
    site, is_wrong = rng.permutation(site), rng.random(1006) < 0.03
    said = {"equal": y ^ is_wrong, "damaged": np.where(site == "mid", 0, y)}
    ev = ek.Evaluation.from_test_set(y, {name: {"predict": each} for name, each in said.items()})
    options = {"minimums": {"accuracy": 0.8}, "by": site}
    lenient = {name: ek.gate(ev, name, subgroups="not_fail", **options) for name in said}
    assert [each.status for each in (ek.gate(ev, "equal", **options), *lenient.values())] == [
        "undecided",
        "pass",
        "fail",
    ]
    assert str(lenient["equal"]).splitlines()[0].startswith("PASS")
    assert "Could not be judged: tiny; 1 of 3 subgroups" in str(lenient["equal"])
    assert not ek.gate(ev, "equal", minimums={"accuracy": 0.97}, by=site, subgroups="not_fail")


def test_a_subgroup_of_one_class_can_fail():
    site = np.random.default_rng(0).random(1000) < 0.1
    y = site | (np.arange(1000) % 2 == 1)
    ev = ek.Evaluation.from_test_set(y, {"m": {"predict": y & ~site}})
    assert ek.gate(ev, "m", minimums={"f1": 0.6}, by=site, subgroups="not_fail").status == "fail"


def test_the_worst_condition_comes_first():
    y = np.arange(400) % 2
    ev = ek.Evaluation.from_test_set(y, {"m": {"predict": y * (np.arange(400) % 4 == 1)}})
    assert str(ek.gate(ev, "m", minimums={"accuracy": 0.85, "recall": 0.99})).startswith(
        "FAIL: recall"
    )


@pytest.mark.parametrize(
    ("slope", "statuses"), [(1, ["pass", "pass"]), (1.6, ["pass", "fail"]), (0.6, ["fail", "pass"])]
)
def test_a_range_of_the_calibration_slope(slope, statuses):
    rng = np.random.default_rng(0)
    log_odds = rng.normal(0, 1.5, 3000)
    y = rng.random(3000) < expit(slope * log_odds)
    ev = ek.Evaluation.from_test_set(y, {"m": {"predict_proba": expit(log_odds)}})
    verdict = ek.gate(ev, "m", within={"slope": (0.8, 1.25)})
    fitted = LogisticRegression(C=1e9, tol=1e-9).fit(log_odds[:, None], y).coef_.item()
    assert [row.status for row in verdict] == statuses
    assert verdict[0].estimate == pytest.approx(fitted, abs=1e-4)
    names = [row.metric for row in ek.calibration(ev)]
    for own, of_all in zip(ek.summarize(ev, names), ek.calibration(ev), strict=True):
        assert (own.estimate, own.low) == pytest.approx((of_all.estimate, of_all.low), 1e-3)


def test_a_margin_in_percent_is_of_the_other_model_s_score():
    errors = np.random.default_rng(0).normal(size=300)
    said = {"old": {"predict": 50 * errors}, "new": {"predict": 51.5 * errors}}
    ev, metric = ek.Evaluation.from_test_set(np.zeros(300), said), "neg_mean_absolute_error"
    tight, loose = (ek.gate(ev, "new", against="old", margins={metric: m}) for m in ("2%", "4%"))
    assert (tight.status, loose.status) == ("fail", "pass")
    assert tight[0].required == pytest.approx(-np.abs(errors).mean())

import json

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

import sklearn_evalkit as ek
from tests.helpers import HERE

CASES = json.loads((HERE / "reference" / "sample_size.json").read_text())["cases"]


def of_risks(rng, given, n):
    risk = (
        rng.beta(*given["lpbeta"], n)
        if "lpbeta" in given
        else expit(rng.normal(*given["lpnormal"], n))
    )
    return 1 * (rng.random(n) < risk), risk


def of_labels(n=1000, groups=None, **wrong):
    y = np.arange(n) % 2
    said = {name: {"predict": y ^ np.isin(np.arange(n), rows)} for name, rows in wrong.items()}
    return ek.Evaluation.from_test_set(y, said, groups=groups)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_large_pilot_agrees_with_pmvalsampsize(case):
    rng = np.random.default_rng(0)
    y, risk = of_risks(rng, case["input"], 50_000)
    ev = ek.Evaluation.from_test_set(y, {"m": {"predict_proba": risk}})
    rows = {m: ek.rows_needed(ev, m, width=w)[0].rows for m, w in case["input"]["widths"].items()}
    for metric in ("slope", "roc_auc"):
        assert rows[metric] == pytest.approx(case["expected"][metric], rel=0.15)
    # The program takes the expected events as fixed, so this one is held to fresh samples.
    samples = (of_risks(rng, case["input"], rows["observed_expected"]) for _ in range(2000))
    ratios = [y.sum() / risk.sum() for y, risk in samples]
    assert np.ptp(np.quantile(ratios, [0.025, 0.975])) == pytest.approx(0.2, rel=0.1)


def test_the_width_of_a_share_is_wilson_s():
    (row,) = ek.rows_needed(of_labels(m=range(200)), "accuracy", width=0.02)
    limits = stats.binomtest(round(0.8 * row.rows), row.rows).proportion_ci(method="wilson")
    assert np.ptp(limits) == pytest.approx(0.02, rel=0.01)
    assert row.low < row.rows < row.high
    assert row.groups is None


@pytest.mark.parametrize("power", [0.5, 0.9])
def test_a_difference_has_the_power_of_a_paired_t_test(power):
    ev = of_labels(a=range(100), b=range(100, 200))
    (row,) = ek.rows_needed(ev, "accuracy", difference=0.02, power=power)
    shift, df = 0.02 / np.sqrt(0.2 / row.rows), row.rows - 1
    assert stats.nct.sf(stats.t.isf(0.025, df), df, shift) == pytest.approx(power, abs=0.02)


def test_copies_in_a_group_add_nothing():
    (rows,) = ek.rows_needed(of_labels(200, m=range(40)), "accuracy", width=0.02)
    ev = of_labels(1000, np.arange(1000) // 5, m=range(200))
    (copies,) = ek.rows_needed(ev, "accuracy", width=0.02)
    assert (copies.groups, copies.rows) == pytest.approx((rows.rows, 5 * rows.rows), rel=0.03)


def test_no_rows_make_up_for_too_few_runs():
    y = np.arange(1000) % 2
    runs = [{"predict": y ^ (np.arange(1000) < wrong)} for wrong in (50, 150, 300)]
    table = ek.rows_needed(ek.Evaluation.from_test_set(y, {"m": runs}), "accuracy", width=0.02)
    assert table[0].rows is None
    assert "More training runs" in table.footer


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "one aim"),
        ({"width": 0.1, "difference": 0.1}, "one aim"),
        ({"width": 0}, "above 0"),
        ({"difference": 0.1}, "name two"),
        ({"difference": 0.1, "models": ("a", "b"), "power": 80}, "power"),
    ],
)
def test_refuses(options, message):
    with pytest.raises(ValueError, match=message):
        ek.rows_needed(of_labels(a=[0], b=[1], c=[2]), "accuracy", **options)


def test_a_pilot_that_shows_nothing_promises_nothing():
    (perfect,) = ek.rows_needed(of_labels(20, m=[]), "accuracy", width=0.02)
    (undefined,) = ek.rows_needed(of_labels(20, m=range(1, 20, 2)), "precision", width=0.1)
    assert (perfect.high, undefined.rows) == (None, None)

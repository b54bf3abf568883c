"""The README repeats a few figures of the result tables, and must not drift from them."""

import csv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def table(name):
    with (ROOT / "doc" / "results" / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def row(name, **cells):
    (found,) = [each for each in table(name) if cells.items() <= each.items()]
    return found


def percent(value, digits=0):
    return f"{float(value):.{digits}%}"


def validity_claims():
    twins = row("validity_by_design", Design="all")
    pairs = row("validity_pairs", Design="30 hold-outs")
    return [
        f"Over {twins['Cells']} settings",
        f"a false winner in {percent(twins['Mean false positives'], 1)} of runs",
        f"and at worst in {percent(twins['Worst: ours'], 1)}",
        f"Nadeau and Bengio's test reaches {percent(twins['Nadeau-Bengio t'])}",
        f"the plain paired t-test {percent(twins['Plain paired t'])}",
        f"hold the truth in at least {percent(twins['Worst coverage'])}",
        f"misses in {percent(pairs['Mean misses'], 1)} of runs",
        f"and at worst in {percent(pairs['Worst misses'], 1)}",
        f"is {pairs['Median width']} times as wide",
        f"has a power of {pairs['Mean power']}",
    ]


def speed_claims():
    def ratio(name, against):
        return row(name, Against=against)["Ratio"]

    cost_curve = row("speed_peers", Work="cost_curve, 10M rows", Against="roc_curve")
    return [
        f"{ratio('speed_peers', 'cross_validate')} than ``cross_validate``",
        f"a bare loop of fits, {ratio('speed_peers', 'a bare loop of fits')}",
        f"{cost_curve['Ratio']} than ``roc_curve``",
        f"{ratio('speed_peers', 'scipy.stats.bootstrap')} than SciPy's",
        f"{ratio('speed_decisions', 'fairlearn, 100 resamples')} than fairlearn's",
        f"{ratio('speed_decisions', 'dcurves')} than dcurves",
    ]


@pytest.mark.parametrize("claims", [validity_claims, speed_claims])
def test_headline_figures_are_those_of_the_tables(claims):
    readme = " ".join((ROOT / "README.rst").read_text(encoding="utf-8").split())
    assert [claim for claim in claims() if claim not in readme] == []

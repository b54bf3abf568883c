"""A small seeded slice of benchmarks/validity."""

import numpy as np
import pytest

from benchmarks.validity import designs, report, studies
from benchmarks.validity.designs import Scenario
from benchmarks.validity.worlds import World


@pytest.mark.parametrize(
    "scenario",
    [
        Scenario("30 hold-outs", "linear", World("15% positives", 1), 100, ("recall", "roc_auc")),
        Scenario("10-fold", "1-NN", World("regression", 1), 100, ("neg_mean_squared_error",)),
        Scenario(
            "5 x 2-fold", "linear", World("balanced", 1), 100, ("accuracy",), "opposite errors"
        ),
    ],
    ids=lambda each: each.design,
)
def test_cells_keep_their_limits(scenario):
    for cell in designs.simulate(scenario, replications=200, seed=0):
        assert report.keeps_its_limits(cell), cell
        assert cell["power"] > cell["false_positives"]


def test_the_limits_can_be_broken():
    cell = {"task": "balanced", "replications": 200, "false_positives": 0.05, "coverage": 0.95}
    assert not report.keeps_its_limits(cell | {"false_positives": 0.12})
    assert not report.keeps_its_limits(cell | {"coverage": 0.85})
    assert not studies.mean_of("", np.arange(100) % 2, least=0.7).holds


@pytest.mark.parametrize(
    ("name", "replications"),
    [("one_test_set", 200), ("selection", 20), ("least_squares", 300), ("cost_winners", 25)],
)
def test_studies(name, replications):
    assert [each for each in studies.run_study(name, replications, seed=0) if not each.holds] == []

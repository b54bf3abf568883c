"""A small seeded slice of benchmarks/validity."""

import numpy as np
import pytest

import sklearn_evalkit as ek
from benchmarks.validity import pair_report, pairs, report, studies
from benchmarks.validity.designs import Scenario
from benchmarks.validity.runs import Questions
from benchmarks.validity.worlds import World

pytestmark = pytest.mark.slow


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
    for cell in scenario.cells(scenario.answers(replications=200, seed=0)):
        assert report.keeps_its_limits(cell), cell
        assert cell["power"] > cell["false_positives"]


def test_different_learners_keep_their_limits():
    contest = pairs.Contest("5 x 2-fold", "bent values", 100)
    cells = [*filter(pair_report.is_pair, contest.cells(contest.answers(replications=60, seed=0)))]
    assert pair_report.misses(cells) == []
    assert pair_report.figure(cells, "power", np.mean) > 0.5
    assert pair_report.misses([cells[0] | {"misses": 0.2}])


def test_the_study_asks_what_users_ask():
    ev = pairs.Contest("5 x 2-fold", "flat classes", 60).evaluation(np.random.default_rng(0))
    (questions,) = Questions.for_each(ev, {"accuracy": "accuracy"}).values()
    score, (gap,) = ek.summarize(ev, "accuracy")[0], ek.compare(ev.select(ev.names[:2]), "accuracy")
    assert questions.score(ev.names[0])[:3] == (score.estimate, score.low, score.high)
    assert questions.gap(*ev.names[:2])[:3] == (gap.difference, gap.low, gap.high)


def test_the_limits_can_be_broken():
    cell = {"task": "balanced", "replications": 200, "false_positives": 0.05, "coverage": 0.95}
    assert not report.keeps_its_limits(cell | {"false_positives": 0.12})
    assert not report.keeps_its_limits(cell | {"coverage": 0.85})
    assert not studies.mean_of("", np.arange(100) % 2, least=0.7).holds


@pytest.mark.parametrize(
    ("name", "replications"),
    [
        ("one_test_set", 200),
        ("selection", 20),
        ("least_squares", 300),
        ("cost_winners", 12),
        ("copies", 40),
        ("periods", 40),
    ],
)
def test_studies(name, replications):
    assert [each for each in studies.run_study(name, replications, seed=0) if not each.holds] == []

"""Same data, same answer: equal to rounding, or within a fifth of the width where draws are used.

Nearly the same data give nearly the same answer.
"""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings, strategies as st

import sklearn_evalkit as ek
from tests.laws import questions as ask
from tests.laws.cases import IN_TIME, ONE_TEST_SET, OWN_ACCURACY, OWN_ERROR, cases, make_case
from tests.laws.questions import QUESTIONS, answer, asked, assert_alike, axes, uses_draws

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]
WITH_DRAWS = 0.2


def each_question(law, questions=tuple(QUESTIONS)):
    """Displays are slow to draw, so they get fewer cases."""

    @pytest.mark.parametrize("question", questions, ids=lambda each: each.__name__)
    def test(question):
        share = 0.05 if question in ask.OF_CURVES else 0.4

        @settings(max_examples=round(share * settings().max_examples))
        @given(st.data())
        def check(data):
            law(question, lambda **options: data.draw(asked(question, **options)))

        check()

    return test


def assert_same(question, case, changed):
    tolerance = WITH_DRAWS * (uses_draws(question, case) or uses_draws(question, changed))
    assert_alike(answer(question, case), answer(question, changed), tolerance)


@each_question
def test_other_label_names(question, draw):
    case = draw()
    assert_same(question, case, replace(case, labels=("ok", "bad", "fair")))


@each_question
def test_a_test_set_s_rows_in_another_order(question, draw):
    case = draw(designs=[ONE_TEST_SET])
    assert_same(question, case, case.with_rows(np.random.default_rng(0).permutation(len(case.y))))


@each_question
def test_equal_weights(question, draw):
    case = draw(weight=False)
    assert_same(question, case, replace(case, weight=np.full(len(case.y), 0.3)))


@each_question
def test_a_group_a_row(question, draw):
    case = draw(size=1)
    assert_same(question, case, replace(case, groups=case.unit))


@each_question
def test_every_run_listed_twice(question, draw):
    case = draw(designs=[ONE_TEST_SET])
    assert_same(question, case, case.with_said(lambda _, runs: np.concatenate([runs, runs])))


@each_question
def test_each_row_copied_within_its_group(question, draw):
    """Any question that ignored groups would take the copies for more data."""
    case = draw(size=1, designs=[ONE_TEST_SET, "single split", "k-fold", "hold-outs"])
    copied = replace(case, groups=case.unit).with_rows(np.arange(len(case.y)).repeat(6))
    # The units keep their order, so select_best resamples them as before.
    is_drawn = uses_draws(ask.summarize if question is ask.select_best else question, case)
    assert_alike(answer(question, case), answer(question, copied), WITH_DRAWS * is_drawn)


@each_question
def test_each_day_s_rows_copied(question, draw):
    case = draw(size=1, designs=IN_TIME, time=True)
    copied = case.with_rows(np.arange(len(case.y)).repeat(6))
    is_drawn = uses_draws(ask.summarize if question is ask.select_best else question, case)
    assert_alike(answer(question, case), answer(question, copied), WITH_DRAWS * is_drawn)


def _one_weight_changed_by_a_thousandth(question, draw):
    case = draw()
    weight = np.ones(len(case.y)) if case.weight is None else case.weight.copy()
    weight[np.flatnonzero(case.tested)[case.seed % case.tested.sum()]] *= 1.001
    before, after = answer(question, case), answer(question, replace(case, weight=weight))
    assert before.shape == after.shape
    has_limits = np.isfinite(before + after).all(axis=1)
    assert_alike(before[has_limits], after[has_limits], 0.25)


# A ROC curve is a staircase, so the least change can move even its estimate by a whole step.
test_one_weight_changed_by_a_thousandth = each_question(
    _one_weight_changed_by_a_thousandth, [each for each in QUESTIONS if each is not ask.roc_curves]
)


def _a_constant_by(question, draw):
    case = draw(by=False)
    assert_same(question, case, replace(case, by=np.zeros(len(case.y))))


test_a_constant_by = each_question(
    _a_constant_by, (ask.summarize, ask.compare, ask.calibration, ask.decision_curves)
)


def _a_metric_in_a_function_of_one_s_own(question, draw):
    case = draw(metrics=["accuracy", "neg_mean_absolute_error"])
    assert_same(question, case, replace(case, metric=OWN_ACCURACY if case.n_classes else OWN_ERROR))


test_a_metric_in_a_function_of_one_s_own = each_question(
    _a_metric_in_a_function_of_one_s_own, ask.OF_ANY_METRIC
)


@pytest.mark.parametrize("question", ask.OF_ANY_METRIC, ids=lambda each: each.__name__)
@given(cases(designs=[ONE_TEST_SET], n_classes=[2, 3], metrics=["accuracy"], runs=1))
def test_accuracy_is_the_mean_of_grades(question, case):
    said = {
        name: {"predict": 1.0 * (each["predict"] != case.y)} for name, each in case.said.items()
    }
    y = np.zeros(len(case.y))
    grades = replace(case, n_classes=0, are_items=True, y=y, said=said, metric="passed")
    assume(not np.array_equal(*(each["predict_proba"] for each in case.said.values())))
    assert_alike(answer(question, case), answer(question, grades))


@settings(max_examples=2 * settings().max_examples)
@given(ask.any_question(ask.OF_ANY_METRIC), st.sampled_from([(0, 1, 2), ("ok", "bad", "07")]))
def test_a_trip_through_a_file_a_pickle_or_a_csv_file(tmp_path_factory, asked, labels):
    question, case = asked
    ev, folder = replace(case, labels=labels).evaluation(), tmp_path_factory.mktemp("laws")
    ev.save(folder / "ev.npz")
    ev.to_frame().to_csv(folder / "ev.csv", index=False)
    splits = ev.splits if case.design in ("bootstrap", "forward") else None
    for again in (
        ek.Evaluation.load(folder / "ev.npz"),
        pickle.loads(pickle.dumps(ev)),
        ek.Evaluation.from_frame(pd.read_csv(folder / "ev.csv"), splits=splits),
    ):
        assert_alike(answer(question, case, ev), answer(question, case, again))


@settings(max_examples=settings().max_examples // 4)
@given(cases(n_classes=[2]))
def test_a_table_and_its_display(case):
    ev, options = case.evaluation(), {"by": case.by}
    for table, display in ((ek.summarize, ek.ScoreDisplay), (ek.compare, ek.ComparisonDisplay)):
        shown = display.from_evaluation(ev, case.metric, ax=axes(), **options)
        assert list(shown.table) == list(table(ev, case.metric, **options))
    benefit = replace(case, metric="net_benefit", by=None)  # at a threshold of 0.5
    for table, band in ((ask.summarize, ask.decision_curves), (ask.compare, ask.decision_gaps)):
        assert_alike(answer(table, benefit), answer(band, benefit)[1::2], WITH_DRAWS)


def test_a_few_groups_of_all_but_perfect_probabilities_in_another_order():
    case = make_case(ONE_TEST_SET, 2, "accuracy", 12, 8, (9, 9), seed=5438)
    assert_same(ask.calibration, case, case.with_rows(np.random.default_rng(0).permutation(86)))

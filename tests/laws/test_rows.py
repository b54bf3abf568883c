"""A row agrees with itself, and cautions travel."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

import sklearn_evalkit as ek
from tests.laws import questions as ask
from tests.laws.cases import ITEMS, METRICS, cases
from tests.laws.questions import answer, assert_alike

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]
RESAMPLED = ["hold-outs", "k-fold", "bootstrap"]


@settings(max_examples=2 * settings().max_examples)
@given(ask.any_question())
def test_limits_hold_the_estimate(asked):
    estimate, low, high = answer(*asked).T
    assert not ((low > estimate) | (high < estimate)).any()


@given(cases())
def test_limits_lie_in_the_metric_s_range(case):
    least, most = METRICS[ITEMS if case.are_items else case.n_classes][case.metric]
    scores, gaps = answer(ask.summarize, case), answer(ask.compare, case)
    assert not ((scores < least - 1e-9) | (scores > most + 1e-9)).any()
    assert not (np.abs(gaps) > most - least + 1e-9).any()


@settings(max_examples=2 * settings().max_examples)
@given(cases(by=False))
def test_a_verdict_agrees_with_its_interval(case):
    ev = case.evaluation()
    (pair,) = ek.compare(ev, case.metric)
    gaps = ek.compare_subgroups(ev.select(["a"]), case.metric, by=case.unit % 2)
    for row, verdict in ((pair, pair.winner is not None), *((row, row.differs) for row in gaps)):
        if row.pvalue is not None:
            assert verdict == (row.low > 0 or row.high < 0) == (row.pvalue <= 0.05)


@given(cases())
def test_swapping_the_models_flips_the_sign(case):
    swapped = replace(case, said={"a": case.said["b"], "b": case.said["a"]})
    assert_alike(answer(ask.compare, case), -answer(ask.compare, swapped)[:, [0, 2, 1]])


@given(cases(by=True))
def test_n_counts_tested_rows(case):
    ev, expected = case.evaluation(), np.bincount(case.by[case.tested], minlength=2)
    for question in (ek.summarize, ek.compare, ek.compare_subgroups):
        assert all(row.n == expected[row.subgroup] for row in question(ev, case.metric, by=case.by))
    if case.n_classes:
        expected = np.bincount(case.y[case.tested], minlength=case.n_classes)
        assert all(row.n == expected[row.label] for row in ek.summarize_classes(ev, "recall"))


def tables_of(ev, case):
    yield from (ask_for(ev, case.metric) for ask_for in (ek.summarize, ek.compare, ek.select_best))
    yield ek.compare_subgroups(ev, case.metric, by=case.unit % 2)
    yield ek.rank_models({"one": ev, "two": ev}, case.metric)
    yield ek.hard_rows(ev)
    yield ek.weak_segments(ev, np.c_[case.unit % 3], model="a")
    yield ek.leaderboard(ev, case.metric)
    yield ek.gate(ev, "a", against="b", margins={case.metric: 0.1})
    yield ek.rows_needed(ev, case.metric, width=0.1)
    if case.n_classes:
        yield from (ek.summarize_classes(ev), ek.calibration(ev))


def assert_said_everywhere(words, ev, case):
    for table in tables_of(ev, case):
        typeset = table.to_latex().partition(r"\end{tabular}")[0]
        for text in (table.footer, table.to_markdown(), typeset, table._repr_html_()):
            assert words in text, text


@settings(max_examples=settings().max_examples // 4)
@given(cases(designs=RESAMPLED, size=3, n_units=36))
def test_a_leak_follows_the_record(case):
    leaky = replace(case, groups=np.arange(len(case.y)) % 3)
    assert_said_everywhere("on both sides", leaky.evaluation(), case)
    for question, n_classes in ask.QUESTIONS.items():
        if case.n_classes in n_classes:
            assert np.isnan(answer(question, leaky)[:, 1:]).all()


@settings(max_examples=settings().max_examples // 4)
@given(cases(designs=RESAMPLED, n_units=36))
def test_a_frozen_part_or_a_failure_follows_the_record(case):
    record = case.evaluation()._record
    failed = np.arange(len(record.splits)) == 1
    for words, change in (("beforehand", {"frozen": True}), ("failed", {"failed": failed})):
        models = record.models | {"a": replace(record.models["a"], **change)}
        assert_said_everywhere(words, ek.Evaluation(replace(record, models=models)), case)

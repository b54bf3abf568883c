"""Every question and display that gives limits, reduced to rows of estimate, low and high.

A new question joins QUESTIONS, and is then held to every law.
"""

import numpy as np
from hypothesis import assume, strategies as st
from matplotlib.figure import Figure

import sklearn_evalkit as ek
from tests.laws.cases import DRAWN, ITEMS, cases
from tests.laws.replay import replayed


def _of_table(table, field):
    return np.array([(getattr(row, field), row.low, row.high) for row in table], dtype=float)


def _of_curves(display):
    curves = [curve for curve in display.curves if curve.low is not None]
    rows = [np.column_stack([curve.y, curve.low, curve.high]) for curve in curves]
    return np.concatenate([np.empty((0, 3)), *rows])


def axes():
    return Figure().subplots()


def summarize(ev, case):
    return _of_table(ek.summarize(ev, case.metric, by=case.by), "estimate")


def compare(ev, case):
    return _of_table(ek.compare(ev, case.metric, by=case.by), "difference")


def compare_subgroups(ev, case):
    by = case.unit % 2 if case.by is None else case.by
    return _of_table(ek.compare_subgroups(ev, case.metric, by=by), "difference")


def select_best(ev, case):
    table = ek.select_best(ev, case.metric, random_state=0)
    return _of_table(table, "corrected_score")


def leaderboard(ev, case):
    rows = sorted(ek.leaderboard(ev, case.metric), key=lambda row: row.model)
    return _of_table(rows, "estimate")


def gate(ev, case):
    table = ek.gate(ev, "a", against="b", margins={case.metric: 0.1}, by=case.by)
    return _of_table(table, "estimate")


def choose_threshold(ev, case):
    table = ek.choose_threshold(ev, "f1", minimums={"recall": 0.2})
    return _of_table(table, "estimate")


def feature_importance(ev, case):
    return _of_table(ek.feature_importance(scoring=case.metric, **replayed(case)), "importance")


def summarize_classes(ev, case):
    table = ek.summarize_classes(ev, "recall")
    rows = sorted(table, key=lambda row: (row.model, case.labels.index(row.label)))
    return _of_table(rows, "estimate")


def calibration(ev, case):
    return _of_table(ek.calibration(ev, by=case.by), "estimate")


def roc_curves(ev, case):
    return _of_curves(ek.RocDisplay.from_evaluation(ev, ax=axes()))


def decision_curves(ev, case):
    options = {"thresholds": [0.2, 0.5], "by": case.by, "ax": axes()}
    return _of_curves(ek.DecisionCurveDisplay.from_evaluation(ev, **options))


def decision_gaps(ev, case):
    options = {"thresholds": [0.2, 0.5], "difference": ("a", "b"), "ax": axes()}
    return _of_curves(ek.DecisionCurveDisplay.from_evaluation(ev, **options))


def reliability_curves(ev, case):
    return _of_curves(ek.ReliabilityDisplay.from_evaluation(ev, by=case.by, ax=axes()))


def cost_curves(ev, case):
    display = ek.CostCurve.from_evaluation(ev, ax=axes())
    bands = zip(display.normalized_cost, display.band or [None] * 2, strict=True)
    rows = [np.column_stack([cost, *band])[5:-5:10] for cost, band in bands if band is not None]
    return np.concatenate([np.empty((0, 3)), *rows])


OF_ANY_METRIC = (summarize, compare, compare_subgroups, select_best, leaderboard, gate)
OF_CURVES = (roc_curves, decision_curves, decision_gaps, reliability_curves, cost_curves)
#: Each question, and the numbers of classes that it takes.
QUESTIONS = {
    **dict.fromkeys(OF_ANY_METRIC, (2, 2, 3, 0, ITEMS, ITEMS)),
    feature_importance: (2, 2, 3, 0),
    summarize_classes: (2, 3),
    calibration: (2, 3),
    choose_threshold: (2,),
    **dict.fromkeys(OF_CURVES, (2,)),
}


def asked(question, **options):
    """Cases that the question takes."""
    return cases(n_classes=QUESTIONS[question], **options)


def any_question(questions=tuple(QUESTIONS), **options):
    return st.sampled_from(questions).flatmap(
        lambda question: st.tuples(st.just(question), asked(question, **options))
    )


#: The refusals that a small or one-row test set earns.
_REFUSALS = ("one row", "no split on which", "both classes", "Fewer than two splits")


def answer(question, case, ev=None):
    try:
        return question(ev or case.evaluation(), case)
    except ValueError as error:
        assume(not any(words in str(error) for words in _REFUSALS))
        raise


def uses_draws(question, case):
    if question in (*OF_ANY_METRIC, feature_importance):
        return case.metric in DRAWN or question is select_best
    return question is not summarize_classes


def assert_alike(first, second, share_of_width=0.0):
    """The same limits exist, and none is further from its twin than that share of the width."""
    np.testing.assert_array_equal(np.isnan(first), np.isnan(second))
    width = np.fmax(first[:, 2] - first[:, 1], second[:, 2] - second[:, 1])
    allowed = np.nan_to_num(share_of_width * width)[:, None] + 1e-6 * (1 + np.abs(first))
    allowed += 0.01 * share_of_width  # for the tiny widths of all but perfect probabilities
    is_far = (np.abs(first - second) > allowed).any(axis=1)
    assert not is_far.any(), f"\n{first[is_far]}\n{second[is_far]}"

"""Each fast path against the scorer itself."""

import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import fbeta_score, make_scorer, precision_score, recall_score, zero_one_loss

import sklearn_evalkit as ek
from sklearn_evalkit.metrics._kernels import Batch, Scoring, SmoothKernel
from sklearn_evalkit.metrics._kernels._metric import replayed
from tests.helpers import close

COSTS = [[0, 1, 2], [5, 0, 1], [3, 4, 0]]
CASES = [
    *((name, 0) for name in ("r2", "neg_mean_squared_error", "neg_root_mean_squared_error")),
    ("neg_mean_absolute_error", 0),
    *((name, 2) for name in ("precision", "recall", "f1", "f2", "jaccard", "specificity")),
    *((name, 2) for name in ("neg_false_positive_rate", "roc_auc", "average_precision")),
    *((name, 2) for name in ("neg_cost_curve_area", "break_even_point", "neg_brier_score")),
    *((name, 3) for name in ("accuracy", "neg_error_rate", "balanced_accuracy", "neg_log_loss")),
    *(
        (name, 3)
        for name in ("matthews_corrcoef", "f1_macro", "precision_weighted", "jaccard_micro")
    ),
    (make_scorer(zero_one_loss, greater_is_better=False), 3),
    (ek.make_cost_scorer(COSTS), 3),
    (make_scorer(ek.expected_cost, greater_is_better=False, cost_matrix=COSTS), 3),
    ("recall_macro", 20),
    ("neg_mean_absolute_percentage_error", 0),
    (ek.get_scorer("neg_mean_pinball_loss", alpha=0.8), 0),
    *((name, 4) for name in ("roc_auc_ovr", "roc_auc_ovr_weighted")),
    (ek.get_scorer("net_benefit", threshold=0.3, pos_label=0), 2),
    *((name, 2) for name in ("sensitivity_at_specificity", "specificity_at_sensitivity")),
    *((name, 2) for name in ("precision_at_top", "recall_at_top")),
]


@pytest.fixture(params=CASES, ids=lambda case: re.sub(" at 0x\\w+", "", str(case)))
def case(request):
    """A fast kernel, the same scorer replayed, and a weighted test set."""
    scoring, k = Scoring.of(request.param[0]), request.param[1]
    rng, method = np.random.default_rng(0), scoring.parts.methods[0]
    classes, y = (np.arange(k), rng.permutation(60) % k) if k else (None, rng.normal(size=60))
    if method == "predict_proba":
        response = rng.dirichlet(np.ones(k), 60)
    elif method == "predict" and k:
        response = np.where(rng.random(60) < 0.5, y, rng.integers(k, size=60))
    else:
        response = (y + rng.normal(size=60)).round(1)
    kernel = scoring.metric(y, classes, None, "").kernel
    assert not kernel.is_own
    replay = replayed(scoring.name, scoring.scorer, classes, len(y))
    return kernel, replay, Batch.single(y, method, response, rng.uniform(0.5, 2, 60)), scoring.name


def test_values_of_several_test_sets(case):
    kernel, replay, batch, _ = case
    batch = replace(batch, sizes=np.array([25, 35]))
    assert kernel.measure(batch).values == close(replay.measure(batch).values, 1e-12)


@pytest.mark.parametrize("sizes", [[60], [25, 35]])
def test_resamples(case, sizes):
    kernel, replay, batch, _ = case
    batch = replace(batch, sizes=np.array(sizes))
    counts, cells = np.random.default_rng(1).integers(3, size=(3, 60)), kernel.cells(batch)
    counts[0, :25] = 0
    totals = np.array(
        [np.bincount(cells.index, each * cells.weight, cells.size) for each in counts]
    )
    values = cells.score(totals)
    assert values == close(replay.cells(batch).score(counts))
    assert values.shape == (3, len(sizes))
    assert np.isnan(values[0, 0]) == (len(sizes) == 2)


def test_the_kernel_keeps_to_the_declared_range(case):
    kernel, replay, _, _ = case
    assert replay.bounds[0] <= kernel.bounds[0] < kernel.bounds[1] <= replay.bounds[1]


def test_no_information_is_the_score_of_all_pairs(case):
    kernel, replay, batch, _ = case
    left, right = np.divmod(np.arange(3600), 60)
    weight = batch.weight[left] * batch.weight[right]
    pairs = Batch.single(batch.y[left], batch.method, batch.response[right], weight)
    expected = replay.measure(pairs).values[0]
    assert (kernel.no_information(batch), replay.no_information(batch)) == close((expected,) * 2)


def test_influence_is_the_derivative_in_a_row_s_weight(case):
    kernel, replay, batch, name = case
    if not isinstance(kernel, SmoothKernel):
        pytest.skip("it is resampled")
    if name == "break_even_point":
        pytest.skip("it has a smooth stand-in, tested below")
    found = kernel.measure(batch)
    influence = kernel.influence(found.terms, batch.y, found.sums[0])
    for row in range(0, 60, 7):
        nudge = 1e-5 * (np.arange(60) == row)
        up, down = (
            replay.measure(replace(batch, weight=batch.weight + s * nudge)).values[0]
            for s in (1, -1)
        )
        assert influence[row] == pytest.approx((up - down) / 2e-5 * batch.weight.sum(), abs=1e-5)


def test_break_even_influence_is_that_of_f1_at_the_cut():
    y, score, classes = np.array([1, 0, 1, 1, 0, 0, 0]), -np.arange(7.0), np.arange(2)
    found = []
    for name, method, response in (
        ("break_even_point", "decision_function", score),
        ("f1", "predict", 1 * (score > -3)),
    ):
        kernel = Scoring.of(name).metric(y, classes, None, "").kernel
        measured = kernel.measure(Batch.single(y, method, response, None))
        found.append(kernel.influence(measured.terms, y, measured.sums[0]))
    assert found[0] == pytest.approx(found[1], abs=1e-8)


@pytest.mark.parametrize(
    "name", ["roc_auc", "average_precision", "neg_cost_curve_area", "break_even_point"]
)
def test_merging_runs_of_one_class_changes_no_resample(name):
    rng = np.random.default_rng(0)
    y, weight = rng.integers(2, size=90), rng.integers(3, size=90) * 1.0
    batch = Batch(
        y, "decision_function", (y + rng.normal(size=90)).round(2), None, np.array([60, 30])
    )
    kernel = Scoring.of(name).metric(y, np.arange(2), None, "").kernel
    cells = kernel.cells(batch)
    assert cells.size < 2 * 2 * 50
    found = cells.score(np.bincount(cells.index, weight, cells.size)[None])
    assert found[0] == close(kernel.measure(replace(batch, weight=weight)).values)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.UndefinedMetricWarning")
@pytest.mark.parametrize("predicted", [[0, 1, 2], [0, 1, 3]])
@pytest.mark.parametrize("name", ["f1_macro", "precision_macro", "jaccard_macro", "f1_weighted"])
def test_a_class_that_only_weightless_rows_name(name, predicted):
    y, weight, scoring = np.arange(3), np.array([1.0, 1, 0]), Scoring.of(name)
    batch = Batch.single(y, "predict", np.array(predicted), weight)
    kernel, parts = scoring.metric(y, np.arange(5), None, "").kernel, scoring.parts
    expected = parts.metric(y, predicted, sample_weight=weight, **parts.kwargs)
    cells = kernel.cells(batch)
    resampled = cells.score(np.bincount(cells.index, weight, cells.size)[None])
    assert (kernel.measure(batch).values[0], resampled[0, 0]) == close((expected, expected))


@pytest.mark.parametrize("average", ["binary", "macro"])
@pytest.mark.parametrize(("beta", "metric"), [(np.inf, recall_score), (0, precision_score)])
def test_f_beta_at_its_limits(beta, metric, average):
    y, predicted = [1, 1, 1, 0, 0], [1, 0, 0, 0, 0]
    scorer = make_scorer(fbeta_score, beta=beta, average=average)
    estimate = ek.score_interval(y, predicted, scoring=scorer, n_resamples=10).estimate
    assert estimate == close(metric(y, predicted, average=average))

"""The smaller studies. Each returns findings: a measured figure beside its limit."""

import warnings

import numpy as np
from scipy.special import ndtr, ndtri
from sklearn.model_selection import StratifiedKFold

import sklearn_evalkit as ek

from . import (
    cautions,
    deceptive_splits,
    deciding,
    dependence,
    explaining,
    items,
    probabilities,
    shipping,
    small_samples,
    subgroups,
    training,
)
from .findings import MOST_FALSE_POSITIVES, coverage, interval_of, mean_of
from .worlds import linear


def one_test_set(replications, rng):
    findings = []
    for auc, n_negatives in ((0.75, 85), (0.9, 85), (0.9, 15), (0.97, 85)):
        y, found = np.repeat([1, 0], [15, n_negatives]), []
        for _ in range(replications):
            score = rng.standard_normal(len(y)) + np.sqrt(2) * ndtri(auc) * y
            found.append(interval_of(ek.score_interval(y, score, scoring="roc_auc")))
        what = f"score_interval covers an AUC of {auc}, 15 positives and {n_negatives} negatives"
        findings.append(coverage(what, found, auc, 0.93))
    y = np.repeat([1, 0], [10, 90])
    for scoring, truth in (("balanced_accuracy", 0.9), ("f2", 5 * 9 / (4 * 10 + 9 + 9))):
        found = []
        for _ in range(replications):
            labels = y ^ (rng.random(len(y)) < 0.1)
            found.append(interval_of(ek.score_interval(y, labels, scoring=scoring)))
        what = f"score_interval covers {scoring}, 10 positives and 90 negatives, 10% errors"
        findings.append(coverage(what, found, truth))
    return findings


def selection(replications, rng):
    """The best of 50 models whose predictions are coin flips, so that each truly scores 0.5."""
    y, findings = np.arange(100) % 2, []
    splits = list(StratifiedKFold(5).split(y, y))
    for scoring in ("accuracy", "roc_auc"):
        scores, limits = [], []
        for _ in range(replications):
            predictions = {}
            for number in range(50):
                noise = rng.standard_normal((5, 20))
                predictions[str(number)] = {"predict": 1 * (noise > 0), "decision_function": noise}
            ev = ek.Evaluation.from_predictions(y, splits, predictions, classes=[0, 1])
            (row,) = ek.select_best(ev, scoring, n_resamples=100, random_state=rng)
            scores.append((row.score - 0.5, row.corrected_score - 0.5))
            limits.append((row.low, row.high, row.corrected_score))
        before, after = np.transpose(scores)
        findings += [
            mean_of(f"Optimism of the best of 50 on noise, {scoring}", before),
            mean_of("Share of it that select_best removes", 1 - after / before.mean(), least=0.7),
            coverage("Its interval covers the truth", limits, 0.5),
        ]
    accuracies, limits, truths = np.linspace(0.7, 0.8, 10), [], []
    for _ in range(replications):
        labels = y ^ (rng.random((10, 100)) > accuracies[:, None])
        predictions = {
            str(i): {"predict": [each[j] for _, j in splits]} for i, each in enumerate(labels)
        }
        ev = ek.Evaluation.from_predictions(y, splits, predictions, classes=[0, 1])
        (row,) = ek.select_best(ev, "accuracy", n_resamples=100, random_state=rng)
        limits.append((row.low, row.high, row.corrected_score))
        truths.append(accuracies[int(row.model)])
    what = "select_best covers its pick's accuracy, among ten from 0.7 to 0.8"
    return [*findings, coverage(what, limits, np.array(truths))]


def _percentile_band(negatives, positives, x, rng):
    """The usual band, from 200 stratified resamples of the envelope."""
    thresholds, rates = np.append(np.sort(positives), np.inf), []
    for scores in (positives, negatives):
        counts = rng.multinomial(len(scores), np.full(len(scores), 1 / len(scores)), 200)
        below = np.pad(counts.cumsum(axis=1), ((0, 0), (1, 0))) / len(scores)
        rates.append(below[:, np.searchsorted(np.sort(scores), thresholds)])
    costs = [(each * rates[0] + (1 - each) * (1 - rates[1])).min(axis=1) for each in x]
    return np.quantile(costs, [0.025, 0.975], axis=1)


def cost_band(replications, rng):
    x, findings = np.linspace(0.1, 0.9, 9), []
    for n, separation, prevalence in (
        (200, 1.5, 0.5),
        (2000, 1.5, 0.5),
        (200, 1, 0.3),
        (2000, 1, 0.3),
    ):
        cut = separation / 2 + np.log((1 - x) / x) / separation
        truth = x * ndtr(cut - separation) + (1 - x) * ndtr(-cut)
        y, covered, widths = 1 * (np.arange(n) < prevalence * n), [], []
        for _ in range(replications):
            score = rng.standard_normal(n) + separation * y
            low, high = ek.cost_curve_band(y, score, probability_cost=x, random_state=rng)
            covered.append((low <= truth) & (truth <= high))
            usual = _percentile_band(score[y == 0], score[y == 1], x, rng)
            widths.append(((high - low).mean(), np.diff(usual, axis=0).mean()))
        where = f"n = {n}, d' = {separation}, {prevalence:.0%} positives"
        worst = np.transpose(covered)[np.mean(covered, axis=0).argmin()]
        ours, theirs = np.transpose(widths)
        findings += [
            mean_of(
                f"cost_curve_band covers, at the worst of 9 points; {where}", worst, least=0.93
            ),
            mean_of("Its width over the percentile band's", ours / theirs.mean(), most=1.25),
        ]
    return findings


def _costs_of_linear_models(rng, separations, cv, n=300, prevalence=0.5):
    y = 1 * (rng.random(n) < prevalence)
    splits, predictions = list(cv(int(rng.integers(2**31))).split(y, y)), {}
    for name, separation in zip("ab", separations, strict=True):
        X = rng.standard_normal((n, 4)) + separation / 2 * y[:, None]
        scores = [linear(X[train], y[train], X[test], True) for train, test in splits]
        predictions[name] = {"decision_function": scores}
    return ek.compare_costs(ek.Evaluation.from_predictions(y, splits, predictions, classes=[0, 1]))


def _costs_of_crossing_models(rng, n=3000):
    """Model a is sure of some positives, and model b of some negatives."""
    y = np.arange(n) % 2
    scores = {
        "a": rng.normal(2 * y, np.where(y, 2.5, 1)),
        "b": -rng.normal(2 * (1 - y), np.where(y, 1, 2.5)),
    }
    splits = list(StratifiedKFold(10).split(y, y))
    predictions = {
        k: {"decision_function": [v[test] for _, test in splits]} for k, v in scores.items()
    }
    return ek.compare_costs(ek.Evaluation.from_predictions(y, splits, predictions, classes=[0, 1]))


def cost_winners(replications, rng):
    designs = {
        "30 hold-outs": lambda seed: ek.RepeatedStratifiedHoldOut(random_state=seed),
        "10-fold": lambda seed: StratifiedKFold(10, shuffle=True, random_state=seed),
        "5-fold": lambda seed: StratifiedKFold(5, shuffle=True, random_state=seed),
    }
    findings = []
    for design, cv in designs.items():
        for prevalence in (0.5, 0.15):
            tables = (
                _costs_of_linear_models(rng, (1.5, 1.5), cv, prevalence=prevalence)
                for _ in range(replications)
            )
            where = f"{design}, {prevalence:.0%} positives"
            what = f"compare_costs resolves a winner between equals; {where}"
            findings.append(
                mean_of(
                    what,
                    [any(row.resolved for row in t) for t in tables],
                    most=MOST_FALSE_POSITIVES,
                )
            )
        tables = (_costs_of_linear_models(rng, (1.9, 1.2), cv) for _ in range(replications))
        found = [any(row.resolved and row.model == "a" for row in table) for table in tables]
        limit = {"least": 0.7} if design == "30 hold-outs" else {}
        findings.append(mean_of(f"It resolves d' = 1.9 over 1.2; {design}", found, **limit))
    both = []
    for _ in range(replications):
        won = {
            (row.model, row.stop < 1.2) for row in _costs_of_crossing_models(rng) if row.resolved
        }
        both.append({("a", True), ("b", False)} <= won)
    # With so many rows, thresholds are chosen among a sample of the scores.
    tables = (
        _costs_of_linear_models(rng, (1.5, 1.5), designs["30 hold-outs"], n=30_000)
        for _ in range(replications)
    )
    return [
        *findings,
        mean_of("It finds both ranges of crossing curves, n = 3,000", both, least=0.9),
        mean_of(
            "It resolves a winner between equals; 30 hold-outs, n = 30,000",
            [any(row.resolved for row in table) for table in tables],
            most=MOST_FALSE_POSITIVES,
        ),
    ]


def least_squares(replications, rng):
    """On the right model the bias is 0, and the variance p / (m - p - 1) from m training rows."""
    n, p, parts = 200, 10, []
    for _ in range(replications):
        X = rng.standard_normal((n, p))
        truth = X.sum(axis=1)
        y = truth + rng.standard_normal(n)
        splits = list(ek.DisjointHoldOut(5, random_state=rng).split(X))
        fits = [
            X[test] @ np.linalg.lstsq(X[train], y[train], rcond=None)[0] for train, test in splits
        ]
        ev = ek.Evaluation.from_predictions(y, splits, {"ols": {"predict": fits}})
        (row,) = ek.bias_variance(ev, truth=truth)
        parts.append((row.bias, row.variance, row.noise))
    exact = {"bias": 0, "variance": p / (len(splits[0][0]) - p - 1), "noise": 1}
    return [
        mean_of(f"bias_variance of least squares: {part}", values, least=value, most=value)
        for (part, value), values in zip(exact.items(), np.transpose(parts), strict=True)
    ]


STUDIES = {
    study.__name__: study
    for study in (
        small_samples.groups,
        small_samples.weights,
        small_samples.near_the_ends,
        small_samples.few_disagreements,
        small_samples.many_classes,
        small_samples.tiny_subgroups,
        small_samples.subgroups_of_unlike_scale,
        small_samples.row_keywords,
        small_samples.sharpness,
        items.items,
        explaining.importance_on_one_test_set,
        explaining.importance_on_hold_outs,
        explaining.importance_by_dropping,
        explaining.segments,
        explaining.hidden_gaps,
        deciding.leaderboards,
        deciding.races,
        cautions.report_checks,
        deciding.gates,
        shipping.gates_by_subgroup,
        shipping.gates_on_ranges,
        shipping.thresholds,
        shipping.thresholds_on_hold_outs,
        deciding.study_sizes,
        deciding.doubt_of_a_pilot,
        deciding.costs_on_one_test_set,
        dependence.panels,
        dependence.sites_left_out,
        dependence.neighbours,
        deceptive_splits.wrapped_metrics,
        deceptive_splits.own_metric_on_many_splits,
        deceptive_splits.copies,
        deceptive_splits.windows,
        deceptive_splits.tilted_shares,
        deceptive_splits.small_tables,
        training.training_runs,
        subgroups.subgroup_scores,
        subgroups.subgroup_gaps,
        subgroups.periods,
        subgroups.own_metric_in_subgroups,
        subgroups.class_scores,
        probabilities.calibration,
        probabilities.operating_points,
        probabilities.costs_in_money,
        probabilities.bands,
        cost_band,
        cost_winners,
        selection,
        training.learning_gains,
        one_test_set,
        least_squares,
    )
}


def run_study(name, replications, seed):
    with warnings.catch_warnings(action="ignore"):
        return STUDIES[name](replications, np.random.default_rng([seed, *name.encode()]))

"""Calibration, operating points, and the bands of curves."""

from collections import defaultdict

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_curve

import sklearn_evalkit as ek
from sklearn_evalkit.analysis._curves import decision_curves, reliability_curves, roc_curves
from sklearn_evalkit.analysis._profiles import cost_profiles
from sklearn_evalkit.evaluation._evaluation import record_of

from .clinic import DESIGNS, Trial
from .findings import (
    LEAST_COVERAGE,
    MOST_FALSE_POSITIVES,
    coverage,
    false_winners,
    interval_of,
    mean_of,
)

N = 300
POINTS = np.array([0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8])
RATES = np.array([0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.95])
SCORING = {
    "net_benefit": ek.get_scorer("net_benefit", threshold=0.2),
    **{name: name for name in ("sensitivity_at_specificity", "specificity_at_sensitivity")},
    **{name: name for name in ("precision_at_top", "recall_at_top")},
}


def _net_benefit(y, p, thresholds):
    treated = p[:, None] >= thresholds
    return (y @ treated - (1 - y) @ treated * thresholds / (1 - thresholds)) / len(y)


def _by_definition(y, p):
    fpr, tpr, _ = roc_curve(y, p, drop_intermediate=False)
    top = y[p.argsort()[-len(y) // 10 :]]
    return {
        "net_benefit": _net_benefit(y, p, np.array([0.2]))[0],
        "sensitivity_at_specificity": tpr[fpr <= 0.1].max(),
        "specificity_at_sensitivity": 1 - fpr[tpr >= 0.9].min(),
        "precision_at_top": top.mean(),
        "recall_at_top": top.sum() / y.sum(),
        "roc": np.interp(RATES, fpr, tpr),
        "decision": _net_benefit(y, p, POINTS),
        "cost": (POINTS[:, None] * (1 - tpr) + (1 - POINTS[:, None]) * fpr).min(axis=1),
    }


def _true_means(trial):
    of_sets = [_by_definition(*each) for each in trial.fresh_test_sets()]
    return {key: np.mean([each[key] for each in of_sets], axis=0) for key in of_sets[0]}


def operating_points(replications, rng):
    findings = []
    for design in DESIGNS:
        trial, limits, pairs = Trial(design, N, rng), defaultdict(list), defaultdict(list)
        truth = _true_means(trial)
        for _ in range(replications):
            ev = trial.evaluation("ab")
            for row in ek.summarize(ev.select(["a"]), SCORING):
                limits[row.metric].append(interval_of(row))
            for name in ("net_benefit", "sensitivity_at_specificity", "precision_at_top"):
                pairs[name] += ek.compare(ev, SCORING[name])
        findings += [
            coverage(f"{name} is covered: {design}", limits[name], truth[name]) for name in SCORING
        ]
        findings += [
            false_winners(f"False winners in {name}: {design}", pairs[name]) for name in pairs
        ]
    return findings


def costs_in_money(replications, rng):
    """A miss costs the row's own lognormal amount, and a false alarm 1."""
    findings = []
    for design in DESIGNS:
        trial, limits, pairs, true_costs = Trial(design, N, rng), [], [], []
        for y, p in trial.fresh_test_sets():
            amount = rng.lognormal(1, size=len(y))
            true_costs.append(np.mean(np.where(p * amount > 1 - p, 1 - y, y * amount)))
        for _ in range(replications):
            costs = {(1, 0): rng.lognormal(1, size=N), (0, 1): 1}
            ev, scorer = (
                trial.evaluation("ab").decide(cost_matrix=costs),
                ek.make_cost_scorer(costs),
            )
            row = ek.summarize(ev, scorer)[0]
            limits.append(interval_of(row))
            pairs += ek.compare(ev, scorer)
        findings += [
            coverage(
                f"The cost of decisions row by row is covered: {design}",
                limits,
                -np.mean(true_costs),
            ),
            false_winners("False winners in it", pairs),
        ]
    return findings


def _limits_at(x, curve):
    return [
        np.interp(x, curve.x, each, np.nan, np.nan) for each in (curve.low, curve.high, curve.y)
    ]


def bands(replications, rng):
    findings = []
    for design in DESIGNS:
        trial, limits = Trial(design, N, rng), defaultdict(list)
        truth = _true_means(trial)
        for _ in range(replications):
            both = trial.evaluation("ab")
            ev = both.select(["a"])
            limits["roc"].append(_limits_at(RATES, roc_curves(ev)[0]))
            limits["decision"].append(_limits_at(POINTS, decision_curves(ev, thresholds=POINTS)[0]))
            profiles, _ = cost_profiles(record_of(ev), POINTS, 0.95, np.ones(1), POINTS[0])
            limits["cost"].append((*profiles["a"].band, profiles["a"].cost))
            (gap,) = decision_curves(both, thresholds=POINTS, difference=("a", "b"))
            limits["gap"].append((gap.low, gap.high, gap.y))
        where = f"at its worst point: {design}"
        findings += [
            coverage(f"The {name} curve's band covers, {where}", limits[name], truth[name])
            for name in ("roc", "decision", "cost")
        ]
        what = f"The band of a difference in net benefit holds 0, {where}"
        findings.append(coverage(what, limits["gap"], 0, least=1 - MOST_FALSE_POSITIVES))
    return findings


def _true_calibration(trial):
    y, p = map(np.concatenate, zip(*trial.fresh_test_sets(), strict=True))
    log_odds, recalibrated = logit(p), IsotonicRegression().fit_transform(p, y)
    brier = np.mean((y - recalibrated) ** 2)
    return {
        "intercept": brentq(lambda a: np.mean(y - expit(log_odds + a)), -3, 3),
        "slope": LogisticRegression()
        .fit(log_odds[:, None], y)
        .coef_.item(),  # too many rows to shrink
        "observed_expected": y.sum() / p.sum(),
        "miscalibration": np.mean((y - p) ** 2) - brier,
        "discrimination": y.var() - brier,
        "curve": np.array([y[np.abs(p - point) < 0.015].mean() for point in POINTS]),
    }


def calibration(replications, rng):
    findings, trials = [], {design: Trial(design, N, rng) for design in DESIGNS}
    trials[f"{DESIGNS[1]}, with balanced class weights"] = Trial(
        DESIGNS[1], N, rng, ignores_shares=True
    )
    for design, trial in trials.items():
        limits = defaultdict(list)
        truth = _true_calibration(trial)
        for _ in range(replications):
            ev = trial.evaluation()
            for row in ek.calibration(ev):
                limits[row.metric].append(interval_of(row))
            limits["curve"].append(_limits_at(POINTS, reliability_curves(ev)[0]))
        what = f"The reliability band covers, at its worst point: {design}"
        findings.append(coverage(what, limits.pop("curve"), truth["curve"]))
        findings += [
            coverage(f"{name} is covered: {design}", limits[name], truth[name]) for name in limits
        ]
    lows = []
    for _ in range(replications):
        p = rng.beta(2, 4, N)
        ev = ek.Evaluation.from_test_set(1 * (rng.random(N) < p), {"right": {"predict_proba": p}})
        lows.append(ek.calibration(ev)[3].low)
    what = "miscalibration of right probabilities reaches down to 0"
    return [*findings, mean_of(what, np.equal(lows, 0), least=LEAST_COVERAGE)]

"""Thresholds that promise, and gates with many subgroups."""

from functools import partial

import numpy as np
from scipy.special import expit
from sklearn.metrics import precision_recall_curve

import sklearn_evalkit as ek

from .findings import MOST_FALSE_POSITIVES, Finding, coverage, interval_of, mean_of
from .worlds import linear

POPULATION, TARGET = 400_000, 0.9


def _binormal(rng, n, prevalence=0.3, separation=2.0, group_size=1):
    """Calibrated probabilities. The rows of a group share half of their noise."""
    y = 1 * (rng.random(n) < prevalence)
    noise = rng.standard_normal(n)
    if group_size > 1:
        noise = (noise + rng.standard_normal(n)[np.arange(n) // group_size]) / np.sqrt(2)
    log_odds = separation * (noise + separation * (y - 0.5)) + np.log(prevalence / (1 - prevalence))
    return y, expit(log_odds)


def _just_under(rng, n):
    """The hard world: over the top half of the rows, every threshold has a precision of 0.89."""
    p = rng.random(n)
    return 1 * (rng.random(n) < np.where(p > 0.5, TARGET - 0.01, 0.2)), p


class _Truth:
    """Each metric at any threshold, as the mean over some fits' probabilities of plentiful rows."""

    def __init__(self, y, *probabilities):
        self.fits = [[np.sort(p[y == label]) for label in (1, 0)] for p in probabilities]

    def __call__(self, metric, threshold):
        flagged = [[len(own) - own.searchsorted(threshold) for own in fit] for fit in self.fits]
        (hits, alarms), positives = np.transpose(flagged), len(self.fits[0][0])
        bottom = {"precision": hits + alarms, "recall": positives}
        bottom["f1"] = (hits + alarms + positives) / 2
        return np.mean(hits / np.maximum(bottom[metric], 1))


def _judged(where, evs, truth, scoring, promised):
    tables = [
        ek.choose_threshold(ev, scoring, minimums=promised and {promised: TARGET}) for ev in evs
    ]
    chosen = [table[0] for table in tables if table[0].threshold is not None]
    findings = []
    if promised:
        is_false = [
            t[0].threshold is not None and truth(promised, t[0].threshold) < TARGET for t in tables
        ]
        what = f"A promised {promised} is false; {where}"
        findings.append(mean_of(what, is_false, most=MOST_FALSE_POSITIVES))
    # Where a promise is seldom made, the few runs that make one are the lucky ones.
    if 2 * len(chosen) > len(tables):
        truths = np.array([truth(scoring, row.threshold) for row in chosen])
        what = f"The {scoring} at the chosen threshold is covered; {where}"
        findings.append(coverage(what, [*map(interval_of, chosen)], truths))
    return findings, [table[0].threshold for table in tables]


def _of_test_set(y, p, **about_rows):
    return ek.Evaluation.from_test_set(y, {"m": {"predict_proba": p}}, **about_rows)


def _off_the_curve(y, p):
    precision, _, thresholds = precision_recall_curve(y, p)
    return min(thresholds[precision[:-1] >= TARGET], default=None)


def _by_mapie(y, p):
    from mapie.risk_control import BinaryClassificationController

    controller = BinaryClassificationController(
        lambda X: np.column_stack([1 - X[:, 0], X[:, 0]]), "precision", TARGET, 0.95
    )
    return controller.calibrate(p[:, None], y).best_predict_param


def _beside_peers(where, samples, ours, truth):
    """The recall that each rule keeps. A run with no threshold keeps none."""
    rules = {"reading the curve": _off_the_curve, "MAPIE": _by_mapie}
    chosen = {"us": ours} | {
        name: [rule(*each) for each in samples] for name, rule in rules.items()
    }
    kept = {
        name: np.array([(t and truth("recall", t)) or 0 for t in own])
        for name, own in chosen.items()
    }
    findings = [mean_of(f"Recall kept by {name}; {where}", own) for name, own in kept.items()]
    for name in rules:
        is_false = [t is not None and truth("precision", t) < TARGET for t in chosen[name]]
        findings.append(mean_of(f"The promise of {name} is false; {where}", is_false))
    ratio = kept["us"].mean() / kept["MAPIE"].mean()
    error = np.std(kept["us"] - ratio * kept["MAPIE"]) / kept["MAPIE"].mean() / np.sqrt(len(ours))
    return [*findings, Finding(f"Our recall over MAPIE's; {where}", ratio, error, least=1.3)]


def thresholds(replications, rng):
    findings, n_runs = [], 4 * replications
    for where, draw, n_rows, group_size in (
        ("1,000 rows, 30% positives", _binormal, 1000, 1),
        ("1,000 rows, 10% positives", partial(_binormal, prevalence=0.1, separation=3), 1000, 1),
        ("100 groups of 20 rows", partial(_binormal, separation=2.6, group_size=20), 2000, 20),
        ("a precision that stays at 0.89", _just_under, 1000, 1),
    ):
        truth, samples = _Truth(*draw(rng, POPULATION)), [draw(rng, n_rows) for _ in range(n_runs)]
        groups = np.arange(n_rows) // group_size if group_size > 1 else None
        evs = [_of_test_set(*each, groups=groups) for each in samples]
        found, chosen = _judged(where, evs, truth, "recall", "precision")
        findings += found + (
            _beside_peers(where, samples, chosen, truth) if draw is _binormal else []
        )
        findings += _judged(where, evs[::2], truth, "precision", "recall")[0]
        findings += _judged(where, evs[::2], truth, "f1", None)[0]
    return findings


def thresholds_on_hold_outs(replications, rng, n_rows=900):
    def draw(n):
        y = 1 * (rng.random(n) < 0.3)
        return rng.standard_normal((n, 4)) + 1.3 * y[:, None], y

    def evaluation():
        X, y = draw(n_rows)
        splits = list(ek.RepeatedStratifiedHoldOut(random_state=rng).split(X, y))
        said = [expit(linear(X[train], y[train], X[test], True)) for train, test in splits]
        return ek.Evaluation.from_predictions(y, splits, {"m": {"predict_proba": said}})

    X_new, y_new = draw(POPULATION // 4)
    truth = _Truth(y_new, *(expit(linear(*draw(2 * n_rows // 3), X_new, True)) for _ in range(60)))
    evs = [evaluation() for _ in range(replications)]
    asked = ("recall", "precision"), ("precision", "recall"), ("f1", None)
    return [each for pair in asked for each in _judged("30 hold-outs", evs, truth, *pair)[0]]


def gates_by_subgroup(replications, rng):
    """4,000 rows in 8 subgroups. The two models share nine tenths of their noise."""
    sizes = [1600, 1000, 600, 400, 300, 70, 22, 8]
    subgroup, findings = rng.permutation(np.repeat(np.arange(8), sizes)), []

    def status(damage, **options):
        y, shared = 1 * (rng.random(4000) < 0.3), rng.standard_normal(4000)
        signal = {"old": 1.5, "new": 1.5 - damage * (subgroup == 3)}
        noise = {name: 0.95 * shared + 0.31 * rng.standard_normal(4000) for name in signal}
        said = {n: {"predict_proba": expit(signal[n] * (y - 0.5) + noise[n])} for n in signal}
        ev = ek.Evaluation.from_test_set(y, said)
        return ek.gate(
            ev, "new", against="old", margins={"roc_auc": 0.02}, by=subgroup, **options
        ).status

    for what, damage, options, limit in (
        ('An equal model passes under "not_fail"', 0, {"subgroups": "not_fail"}, {"least": 0.9}),
        ("It passes by default", 0, {}, {}),
        (
            'One that loses 0.08 of AUC in a tenth passes under "not_fail"',
            0.43,
            {"subgroups": "not_fail"},
            {"most": 0.1},
        ),
    ):
        passes = [status(damage, **options) == "pass" for _ in range(2 * replications)]
        findings.append(mean_of(what, passes, **limit))
    return findings


def gates_on_ranges(replications, rng):
    """The truth is exactly what is allowed, so any pass or fail is false."""
    statuses = {"a slope of 1.25 within 0.8 to 1.25": [], "an MAE that is 2% worse": []}
    slopes, errors = statuses.values()
    for _ in range(4 * replications):
        log_odds = rng.normal(-1, 1.5, 2000)
        ev = _of_test_set(rng.random(2000) < expit(log_odds), expit(log_odds / 1.25))
        slopes.append(ek.gate(ev, "m", within={"slope": (0.8, 1.25)}).status)
        shared, old, new = rng.standard_normal((3, 1000))
        said = {
            "old": {"predict": shared + 0.2 * old},
            "new": {"predict": 1.02 * (shared + 0.2 * new)},
        }
        margins = {"neg_mean_absolute_error": "2%"}
        ev = ek.Evaluation.from_test_set(np.zeros(1000), said)
        errors.append(ek.gate(ev, "new", against="old", margins=margins).status)
    return [
        mean_of(f"A gate says {word} of {what}", np.equal(own, word), most=MOST_FALSE_POSITIVES)
        for what, own in statuses.items()
        for word in ("pass", "fail")
    ]

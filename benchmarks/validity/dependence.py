"""Rows that are not independent: panels in time, whole sites, and neighbours in a file."""

from itertools import product

import numpy as np
from scipy.signal import lfilter
from scipy.special import expit, logit, ndtri
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold, LeaveOneGroupOut, ShuffleSplit

import sklearn_evalkit as ek

from .findings import LEAST_COVERAGE, coverage, false_winners, interval_of, mean_of
from .worlds import linear

MSE, MAE = "neg_mean_squared_error", "neg_mean_absolute_error"
RMSE = "neg_root_mean_squared_error"


def _errors(rng, n_days, n_series, correlation):
    """Of two equal forecasters, of variance 1. Most of it is a shock that all series share."""

    def in_time(*shape):
        noise = rng.standard_normal((*shape, n_days + 50))
        return lfilter([np.sqrt(1 - correlation**2)], [1, -correlation], noise)[..., 50:]

    errors = np.sqrt(0.8) * in_time(2, 1) + np.sqrt(0.2) * in_time(2, n_series)
    return errors.transpose(0, 2, 1).reshape(2, -1)


def _panel(rng, design, n_tested, n_series, correlation):
    n_days = n_tested if design == "one test set with time" else 2 * n_tested
    day, errors = np.arange(n_days).repeat(n_series), _errors(rng, n_days, n_series, correlation)
    y, time = np.zeros(len(day)), day if "with time" in design else None
    if design == "one test set with time":
        given = {name: {"predict": each} for name, each in zip("ab", errors, strict=True)}
        return ek.Evaluation.from_test_set(y, given, time=time)
    n_splits = n_tested if design.startswith("daily") else 10
    splits = list(ek.RollingOrigin(n_splits).split(y, groups=day))
    given = {
        name: {"predict": [each[test] for _, test in splits]}
        for name, each in zip("ab", errors, strict=True)
    }
    return ek.Evaluation.from_predictions(y, splits, given, time=time)


PANEL_DESIGNS = (
    "one test set with time",
    "ten blocks with time",
    "ten blocks without it",
    "daily origins with time",
    "daily origins without it",
)


def panels(replications, rng):
    findings = []
    for design, n_tested in product(PANEL_DESIGNS, (40, 150)):
        winners, covered = [], []
        for n_series, correlation in product((1, 50), (0, 0.5, 0.8)):
            gaps, scores = [], []
            for _ in range(replications):
                ev = _panel(rng, design, n_tested, n_series, correlation)
                gaps += ek.compare(ev, MAE)
                scores += ek.summarize(ev.select("a"), RMSE)
            where = f"{n_series} series, autocorrelation {correlation}"
            what = f"False winners: {design}, {n_tested} days; worst at {where}"
            winners.append(false_winners(what, gaps))
            limits = [interval_of(row) for row in scores]
            covered.append(coverage(f"Its RMSE is covered; worst at {where}", limits, -1, 0.88))
        findings += [max(winners, key=lambda f: f.value), min(covered, key=lambda f: f.value)]
    return findings


def _sites(rng, n_sites):
    """Sites differ in size, in their patients and in their risk."""
    sizes = np.ceil(rng.lognormal(np.log(300 / n_sites), 0.8, n_sites)).astype(int) + 1
    site = np.repeat(np.arange(n_sites), sizes)
    X = rng.standard_normal((len(site), 3)) + 0.5 * rng.standard_normal((n_sites, 3))[site]
    risk = expit(X @ [1, 0.5, 0] - 0.5 + 0.5 * rng.standard_normal(n_sites)[site])
    return X, 1 * (rng.random(len(site)) < risk), site


def _leaving_out(X, y, site, score):
    splits = list(LeaveOneGroupOut().split(X, y, site))
    said = {"decision_function": [score(train, test) for train, test in splits]}
    return ek.Evaluation.from_predictions(y, splits, {"m": said}, groups=site)


def sites_left_out(replications, rng):
    """The truth is the score on new sites, of the same learner trained on as many."""
    findings = []
    for n_sites in (4, 10, 30, 100):
        limits, truths = [], []
        for _ in range(replications):
            X, y, site = _sites(rng, n_sites)
            ev = _leaving_out(X, y, site, lambda a, b, X=X, y=y: linear(X[a], y[a], X[b], True))
            rows = ek.summarize(ev, ["roc_auc", "accuracy", "recall"])
            limits.append([interval_of(row) for row in rows])
            new_X, new_y, _ = map(
                np.concatenate, zip(*(_sites(rng, 30) for _ in range(5)), strict=True)
            )
            said = linear(X[site > 0], y[site > 0], new_X, True)
            truths.append(
                [
                    roc_auc_score(new_y, said),
                    np.mean((said > 0) == new_y),
                    np.mean(said[new_y > 0] > 0),
                ]
            )
        for place, metric in enumerate(("AUC", "Accuracy", "Recall")):
            what = f"{metric} is covered: {n_sites} sites"
            truth = np.mean(truths, axis=0)[place]
            findings.append(coverage(what, [each[place] for each in limits], truth))
    return findings + _each_site(replications, rng) + _noise(replications, rng)


def _noise(replications, rng):
    """Sixty patients of four visits, and a ridge model of noise whose intercept leans."""
    patient, findings = np.arange(240) // 4, []
    for n_features, penalty in ((1, 400), (3, 1)):
        missed = []
        for _ in range(replications):
            X, y = rng.standard_normal((240, n_features)), rng.standard_normal(60)[patient]
            y = 1 * (y + rng.standard_normal(240) > 0)

            def log_odds(train, test, X=X, y=y, penalty=penalty):
                gram = X[train].T @ X[train] + penalty * np.eye(X.shape[1])
                slope = np.linalg.solve(gram, X[train].T @ (y[train] - y[train].mean()))
                return logit(y[train].mean()) + 4 * X[test] @ slope

            (row,) = ek.summarize(_leaving_out(X, y, patient, log_odds), "roc_auc")
            missed.append(row.low is not None and not row.low <= 0.5 <= row.high)
        what = (
            f"An AUC of 0.5 is covered or withheld: {n_features} noise columns, penalty {penalty}"
        )
        findings.append(mean_of(what, np.logical_not(missed), least=LEAST_COVERAGE))
    return findings


def _each_site(replications, rng):
    site, limits = np.repeat(np.arange(4), [20, 50, 100, 300]), []
    y, areas = np.arange(len(site)) % 2, np.array([0.7, 0.9, 0.6, 0.8])
    for _ in range(replications):
        score = rng.standard_normal(len(y)) + np.sqrt(2) * ndtri(areas)[site] * y
        ev = _leaving_out(y, y, site, lambda _, test, score=score: score[test])
        rows = ek.summarize(ev, "roc_auc", by=site)
        limits.append(np.transpose([*map(interval_of, rows)]))
    return [
        coverage("Each site's own AUC is covered, at the worst of 20 to 300 rows", limits, areas)
    ]


def _is_cautioned(ev, metric):
    return "Neighbouring" in ek.summarize(ev, metric).footer


def neighbours(replications, rng):
    """Five models of independent rows. Each finding has four times the usual runs."""

    def of_classes(share, cv, sort_by=None):
        y, X = 1 * (rng.random(300) < share), rng.standard_normal((300, 5))
        X += y[:, None]
        order = np.arange(300) if sort_by is None else np.argsort(sort_by(X, y), kind="stable")
        X, y = X[order], y[order]
        if cv is None:
            given = {str(i): {"predict_proba": expit(X[:, i] - 1)} for i in range(5)}
            return ek.Evaluation.from_test_set(y, given, classes=[0, 1]), "accuracy"
        splits = list(cv.split(X))
        given = {
            str(i): {
                "decision_function": [linear(X[a, i:], y[a], X[b, i:], True) for a, b in splits]
            }
            for i in range(5)
        }
        return ek.Evaluation.from_predictions(y, splits, given, classes=[0, 1]), "roc_auc"

    def of_values(sort):
        y = np.sort(rng.standard_t(3, 300)) if sort else rng.standard_t(3, 300)
        given = {str(i): {"predict": y / 2 + rng.standard_t(3, 300)} for i in range(5)}
        return ek.Evaluation.from_test_set(y, given), MAE

    worlds = {
        "one test set": lambda: of_classes(0.5, None),
        "5% positives, sorted by class": lambda: of_classes(0.05, None, lambda X, y: y),
        "sorted by a model's score": lambda: of_classes(0.3, None, lambda X, y: X[:, 2]),
        "folds that are not shuffled": lambda: of_classes(0.3, KFold(5)),
        "hold-outs": lambda: of_classes(0.3, ShuffleSplit(5, test_size=1 / 3, random_state=0)),
        "heavy tails": lambda: of_values(False),
        "heavy tails, sorted by the target": lambda: of_values(True),
    }
    findings = [
        mean_of(
            f"Independent rows are taken for neighbours: {name}",
            [_is_cautioned(*draw()) for _ in range(4 * replications)],
            most=0.005,
        )
        for name, draw in worlds.items()
    ]
    for correlation in (0.5, 0.8):
        given = (
            {"m": {"predict": _errors(rng, 500, 1, correlation)[0]}} for _ in range(replications)
        )
        found = [_is_cautioned(ek.Evaluation.from_test_set(np.zeros(500), m), MSE) for m in given]
        findings.append(mean_of(f"500 days of autocorrelation {correlation} are cautioned", found))
    return findings

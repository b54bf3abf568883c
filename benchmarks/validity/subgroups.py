"""Subgroups and classes."""

from collections import defaultdict
from itertools import product

import numpy as np
from scipy.special import softmax
from sklearn.metrics import make_scorer, roc_auc_score
from sklearn.model_selection import TimeSeriesSplit

import sklearn_evalkit as ek

from .clinic import DESIGNS, Trial
from .findings import MOST_FALSE_POSITIVES, coverage, interval_of, mean_of
from .worlds import World

N = 600
MSE = "neg_mean_squared_error"
SHARES = (0.05, 0.2, 0.75)


def _by_definition(y, output, classify):
    if not classify:
        return {MSE: -np.mean((y - output) ** 2)}
    flagged = output > 0.5
    return {
        "accuracy": np.mean(flagged == y),
        "recall": flagged[y == 1].mean(),
        "roc_auc": roc_auc_score(y, output),
    }


def subgroup_scores(replications, rng):
    """The subgroups are drawn at random, so each has the population's score."""
    by, findings = np.repeat(SHARES, np.multiply(SHARES, N).astype(int)), []
    for design in DESIGNS:
        for classify in (True, False):
            trial, limits, winners = Trial(design, N, rng, classify), defaultdict(list), []
            of_sets = [_by_definition(*each, classify) for each in trial.fresh_test_sets()]
            metrics = list(of_sets[0])
            for _ in range(replications):
                ev = trial.evaluation("ab")
                for row in ek.summarize(ev.select(["a"]), metrics, by=by):
                    limits[row.metric, row.subgroup].append(interval_of(row))
                winners.append(any(row.winner for row in ek.compare(ev, metrics[0], by=by)))
            for (metric, share), each in limits.items():
                what = f"{metric} of {share:.0%} of {N} rows is covered: {design}"
                findings.append(coverage(what, each, np.mean([s[metric] for s in of_sets])))
            what = f"compare names a false winner in any subgroup, {metrics[0]}: {design}"
            findings.append(mean_of(what, winners, most=MOST_FALSE_POSITIVES))
    return findings


def subgroup_gaps(replications, rng):
    findings = []
    cases = [("accuracy", 2), ("accuracy", 5), ("accuracy", 20), ("roc_auc", 5), ("recall", 5)]
    for design in DESIGNS:
        for metric, count in [*cases, (MSE, 2), (MSE, 20)]:
            trial, by = Trial(design, N, rng, metric != MSE), np.arange(N) % count
            tables = (
                ek.compare_subgroups(trial.evaluation(), metric, by=by) for _ in range(replications)
            )
            what = f"compare_subgroups flags any of {count} equal subgroups, {metric}: {design}"
            flagged = [any(row.differs for row in table) for table in tables]
            findings.append(mean_of(what, flagged, most=MOST_FALSE_POSITIVES))
    y, flagged = np.arange(N) % 2, []
    for _ in range(replications):
        given = {"m": {"predict": y ^ (rng.random(N) < 0.05)}}
        ev = ek.Evaluation.from_test_set(y, given, classes=[0, 1])
        flagged.append(
            any(row.differs for row in ek.compare_subgroups(ev, "accuracy", by=np.arange(N) < 15))
        )
    what = f"It flags either of 15 and {N - 15} rows that both err 5%"
    findings.append(mean_of(what, flagged, most=MOST_FALSE_POSITIVES))
    for design, count in product(DESIGNS, (2, 5, 20)):
        by, flagged = np.arange(N) // 2 % count, []
        for _ in range(replications):
            labels = y ^ (rng.random(N) < np.where(by == 0, 0.3, 0.15))
            ev = ek.Evaluation.from_test_set(y, {"m": {"predict": labels}}, classes=[0, 1])
            if design == "30 hold-outs":
                splits = list(ek.RepeatedStratifiedHoldOut(random_state=rng).split(y, y))
                given = {"m": {"predict": [labels[test] for _, test in splits]}}
                ev = ek.Evaluation.from_predictions(y, splits, given, classes=[0, 1])
            flagged.append(bool(ek.compare_subgroups(ev, "accuracy", by=by)[0].differs))
        what = f"It flags the one of {count} subgroups that errs 30% against 15%: {design}"
        findings.append(mean_of(what, flagged))
    return findings


def periods(replications, rng):
    """Each test block of a steady series, with an autocorrelation of 0.7, is a subgroup."""
    by, flagged, limits = np.arange(330) // 30, [], []
    splits = list(TimeSeriesSplit(10).split(by))
    for _ in range(replications):
        noise = World("regression", 0, "time").draw(rng, len(by))[0]
        ev = ek.Evaluation.from_predictions(noise, splits, {"m": {"predict": np.zeros((10, 30))}})
        flagged.append(any(row.differs for row in ek.compare_subgroups(ev, MSE, by=by)))
        row = ek.summarize(ev, MSE, by=by)[5]
        limits.append(interval_of(row))
    return [
        mean_of(
            "compare_subgroups flags any of ten equal periods", flagged, most=MOST_FALSE_POSITIVES
        ),
        coverage("One period's MSE is covered", limits, -1),
    ]


def own_metric_in_subgroups(replications, rng):
    own, findings = make_scorer(lambda y, labels: np.count_nonzero(y == labels) / len(y)), []
    for design, size in product(DESIGNS, (15, 30)):
        trial, by, limits = Trial(design, 300, rng), np.arange(300) // size, []
        truth = np.mean(
            [_by_definition(*each, True)["accuracy"] for each in trial.fresh_test_sets()]
        )
        for _ in range(max(replications // 10, 2)):  # each gives ten subgroups or more
            limits += [interval_of(row) for row in ek.summarize(trial.evaluation(), own, by=by)]
        findings.append(
            coverage(f"A user's own metric of {size} rows is covered: {design}", limits, truth)
        )
    return findings


def _three_classes(rng, n):
    """The rarest has 5% of the rows."""
    y = rng.choice(3, n, p=[0.6, 0.35, 0.05])
    y[:6] = [0, 1, 2] * 2
    return 2 * np.eye(3)[y] + rng.standard_normal((n, 3)), y


def _nearest_mean(X, y, X_new):
    means = np.array([X[y == label].mean(axis=0) for label in range(3)])
    return softmax(X_new @ means.T - (means**2).sum(axis=1) / 2 + np.log(np.bincount(y)), axis=1)


def class_scores(replications, rng):
    n, fresh = 300, []
    for _ in range(100):
        X, y = _three_classes(rng, 3000)
        proba = _nearest_mean(*_three_classes(rng, 2 * n // 3), X)
        recalls = [np.mean(proba.argmax(axis=1)[y == label] == label) for label in range(3)]
        areas = [roc_auc_score(y == label, proba[:, label]) for label in range(3)]
        fresh.append([*recalls, *areas, np.mean(areas), roc_auc_score(y, proba, multi_class="ovo")])
    truth, limits = np.mean(fresh, axis=0), []
    for _ in range(replications):
        X, y = _three_classes(rng, n)
        splits = list(ek.RepeatedStratifiedHoldOut(random_state=rng).split(X, y))
        given = {"m": {"predict_proba": [_nearest_mean(X[i], y[i], X[j]) for i, j in splits]}}
        ev = ek.Evaluation.from_predictions(y, splits, given)
        rows = [*ek.summarize_classes(ev, "recall"), *ek.summarize_classes(ev, "roc_auc")]
        rows += ek.summarize(ev, ["roc_auc_ovr", "roc_auc_ovo"])
        limits.append(np.transpose([*map(interval_of, rows)]))
    parts = {
        "The worst class's recall": slice(3),
        "The worst class's AUC": slice(3, 6),
        "roc_auc_ovr": 6,
        "roc_auc_ovo": 7,
    }
    findings = [
        coverage(
            f"{what} is covered: 3 classes, 30 hold-outs",
            np.array(limits, float)[..., part],
            truth[part],
        )
        for what, part in parts.items()
    ]
    X, y = _three_classes(rng, 200_000)
    training, limits = _three_classes(rng, 200), []
    truth = roc_auc_score(y, _nearest_mean(*training, X), multi_class="ovr")
    for _ in range(replications):
        X, y = _three_classes(rng, n)
        result = ek.score_interval(y, _nearest_mean(*training, X), scoring="roc_auc_ovr")
        limits.append(interval_of(result))
    return [*findings, coverage("roc_auc_ovr is covered: 3 classes, one test set", limits, truth)]

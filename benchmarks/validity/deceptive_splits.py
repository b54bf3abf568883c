"""Splits that look like more data than they are, and scores that only look like evidence."""

import numpy as np
from scipy.special import expit
from sklearn import metrics, model_selection as sk
from sklearn.frozen import FrozenEstimator
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

import sklearn_evalkit as ek

from .findings import MOST_FALSE_POSITIVES, coverage, false_winners, interval_of, mean_of
from .worlds import World, linear

MSE = "neg_mean_squared_error"


def twins(world, rng, n, make_splits, *, one_fit=False):
    """One learner on two exchangeable views; or one fitted model on both."""
    y, views = world.draw(rng, n)
    splits, predictions = make_splits(y, int(rng.integers(2**31))), {}
    for view in "ab":
        source = views["a" if one_fit else view]
        outputs = [linear(source[i], y[i], views[view][j], world.classify) for i, j in splits]
        predictions[view] = {"predict": outputs}
        if world.classify:
            labels = [1 * (each > 0) for each in outputs]
            predictions[view] = {"predict": labels, "predict_proba": [*map(expit, outputs)]}
    classes = [0, 1] if world.classify else None
    return ek.Evaluation.from_predictions(y, splits, predictions, classes=classes)


def _hold_outs(y, seed, count):
    return list(sk.ShuffleSplit(count, test_size=1 / 3, random_state=seed).split(y))


def _copies(y, seed):
    first, other = _hold_outs(y, seed, 2)
    return [first] * 29 + [other]


def _near_copies(y, seed):
    (train, test), other = _hold_outs(y, seed, 2)
    swaps = [
        (np.append(train[1:], test[i]), np.append(np.delete(test, i), train[0])) for i in range(29)
    ]
    return [*swaps, other]


def _repeated_rows(y, seed):
    return [(train, np.tile(test, 10)) for train, test in _hold_outs(y, seed, 1)]


def _oversampled_folds(y, seed):
    folds = sk.KFold(5, shuffle=True, random_state=seed).split(y)
    return [(np.resize(train, len(y)), test) for train, test in folds]


def copies(replications, rng):
    cases = {
        "29 copies of a hold-out, and one other": (_copies, False),
        "29 near copies of a hold-out, and one other": (_near_copies, False),
        "one test set with each row ten times": (_repeated_rows, True),
        "5-fold, oversampled to n training rows": (_oversampled_folds, False),
    }
    findings = []
    for case, (make_splits, one_fit) in cases.items():
        runs = (
            twins(World("regression", 1), rng, 150, make_splits, one_fit=one_fit)
            for _ in range(replications)
        )
        findings.append(
            false_winners(f"False winners: {case}", [ek.compare(ev, MSE)[0] for ev in runs])
        )
    return findings


def windows(replications, rng):
    """Features and noise have an autocorrelation of 0.7."""

    def forward(length, step, trains_on=None):
        starts = range(100, 301 - length, step)
        splits = [(np.arange(trains_on or at), np.arange(at, at + length)) for at in starts]
        return lambda y, seed: splits

    cases = {
        "one training set, ten later blocks (of these fitted models)": (forward(20, 20, 100), True),
        "200 steps of one row": (forward(1, 1), False),
        "40 blocks of 5 rows": (forward(5, 5), False),
        "96 windows of 10 rows, 2 apart": (forward(10, 2), False),
        "35 windows of 30 rows, 5 apart": (forward(30, 5), False),
    }
    own = metrics.make_scorer(lambda y, p: np.abs(y - p).mean(), greater_is_better=False)
    world, findings = World("regression", 1, "time"), []
    for case, (make_splits, one_fit) in cases.items():
        pairs, of_own, rows = [], [], []
        for _ in range(replications):
            ev = twins(world, rng, 300, make_splits, one_fit=one_fit)
            pairs += ek.compare(ev, MSE)
            rows.append(ek.summarize(ev, MSE)[0])
            of_own += ek.compare(ev, own) if ev.design.one_row_tests else []
        findings.append(false_winners(f"False winners: {case}", pairs))
        if of_own:
            findings.append(false_winners("The same, under a user's own metric", of_own))
        if not one_fit:
            truth = np.mean([row.estimate for row in rows])
            findings.append(coverage("Its MSE is covered", [interval_of(r) for r in rows], truth))
    return findings


def tilted_shares(replications, rng):
    """On balanced noise every learner scores 0.5, but the majority rule seems to score less."""
    y, findings = np.arange(60) % 2, []
    for design in ("leave-one-out", "unstratified 20-fold", "unstratified 10-fold"):
        pairs = []
        for _ in range(replications):
            X = rng.standard_normal((len(y), 3))
            n_folds = len(y) if design == "leave-one-out" else int(design[-7:-5])
            splits = list(
                sk.KFold(n_folds, shuffle=True, random_state=rng.integers(2**31)).split(y)
            )
            predictions = {
                "linear": {
                    "predict": [1 * (linear(X[i], y[i], X[j], True) > 0) for i, j in splits]
                },
                "majority": {
                    "predict": [np.full(len(j), 1 * (y[i].mean() > 0.5)) for i, j in splits]
                },
            }
            ev = ek.Evaluation.from_predictions(y, splits, predictions, classes=[0, 1])
            pairs += ek.compare(ev, "accuracy")
        findings.append(
            false_winners(f"False winners over the majority rule on noise: {design}", pairs)
        )
    pairs = []
    for _ in range(max(replications // 10, 2)):
        X = rng.standard_normal((len(y), 3))
        models = {
            "frozen": FrozenEstimator(KNeighborsClassifier(1).fit(X, y)),
            "bayes": GaussianNB(),
        }
        pairs += ek.compare(ek.evaluate(models, X, y, cv=3), "accuracy")
    return [*findings, false_winners("False winners: a FrozenEstimator that saw the rows", pairs)]


def small_tables(replications, rng):
    findings = []
    for n_sets, n_models in ((3, 2), (3, 3), (6, 4)):
        results = [ek.friedman_test(rng.random((n_sets, n_models))) for _ in range(replications)]
        what = f"Friedman's exact test errs: {n_models} equal models on {n_sets} data sets"
        findings += [
            mean_of(
                what, [each.exact_pvalue <= 0.05 for each in results], most=MOST_FALSE_POSITIVES
            ),
            mean_of("Its F approximation errs", [each.pvalue <= 0.05 for each in results]),
        ]
    return findings


def wrapped_metrics(replications, rng):
    """A metric inside a lambda is replayed, and should get the interval of its kernel."""
    of_labels = ("accuracy_score", "recall_score", "precision_score", "f1_score")
    cases = [(name, World("30% positives", 1.5), "predict", 1) for name in of_labels]
    cases += [
        ("accuracy_score", World("balanced", 6), "predict", 1),
        ("roc_auc_score", World("30% positives", 1.5), "predict_proba", 1),
        ("brier_score_loss", World("30% positives", 1.5), "predict_proba", -1),
        ("mean_squared_error", World("regression", 1), "predict", -1),
        ("mean_absolute_error", World("regression", 1), "predict", -1),
        ("r2_score", World("regression", 1), "predict", 1),
    ]
    findings = []
    for name, world, method, sign in cases:
        function, ratios = getattr(metrics, name), []
        options = {"response_method": method, "greater_is_better": sign > 0}
        scoring = {
            "kernel": metrics.make_scorer(function, **options),
            "lambda": metrics.make_scorer(
                lambda y, p, function=function: function(y, p), **options
            ),
        }
        for _ in range(max(replications // 40, 2)):  # a width varies little, and each takes seconds
            ev = twins(world, rng, 200, lambda y, seed: _hold_outs(y, seed, 30)).select(["a"])
            kernel, replayed = ek.summarize(ev, scoring)
            ratios.append((replayed.high - replayed.low) / (kernel.high - kernel.low))
        what = f"Width in a lambda over the built-in's: {name}, signal {world.signal}"
        findings.append(mean_of(what, ratios, least=0.8, most=1.2))
    return findings


def own_metric_on_many_splits(replications, rng):
    """Only 30 splits are scored again. The truth is the long-run mean of the estimate."""
    designs = {
        "100 hold-outs": lambda seed: ek.RepeatedStratifiedHoldOut(100, random_state=seed),
        "10 x 10-fold": lambda seed: sk.RepeatedStratifiedKFold(n_splits=10, random_state=seed),
    }
    recall = metrics.make_scorer(lambda y, predicted: predicted[y == 1].mean())
    world, findings = World("balanced", 0.35, n_features=3, overlap=0), []
    for design, cv in designs.items():
        scores, ratios, gaps = [], [], []
        for _ in range(replications):
            ev = twins(world, rng, 600, lambda y, seed, cv=cv: list(cv(seed).split(y, y)))
            kernel, own = ek.summarize(ev.select(["a"]), {"kernel": "recall", "own": recall})
            scores.append(own)
            ratios.append((own.high - own.low) / (kernel.high - kernel.low))
            gaps += ek.compare(ev, recall)
        truth = np.mean([row.estimate for row in scores])
        findings += [
            coverage(f"Coverage: {design}", [interval_of(row) for row in scores], truth),
            false_winners(f"False winners: {design}", gaps),
            mean_of(f"Width over the built-in's: {design}", ratios, least=0.8, most=1.2),
        ]
    return findings

"""From a comparison to a decision: the leaderboard, the gate, and the size of a study."""

from functools import cache
from itertools import product

import numpy as np
from scipy.special import ndtr
from sklearn.base import BaseEstimator, RegressorMixin

import sklearn_evalkit as ek

from .findings import MOST_FALSE_POSITIVES, mean_of
from .worlds import linear

DESIGNS = ONE_TEST_SET, GROUPED, DEFAULT = "one test set", "groups of 4", "30 hold-outs"
_N_FEATURES, _GROUP_SIZE = 2, 4


def _features(rng, n, separations):
    """A view for each model. Half of its noise is every model's."""
    y = rng.permutation(n) % 2
    shared, *own = rng.standard_normal((1 + len(separations), n, _N_FEATURES))
    shifts = np.multiply.outer(separations, y)[..., None] / np.sqrt(_N_FEATURES)
    return y, shifts + (shared + own) / np.sqrt(2)


def _scores(rng, n, separations, size):
    """Of fitted models. Each is right with a chance of ndtr(separation / 2)."""

    def noise(*shape):
        own, shared = rng.standard_normal((2, *shape, n))
        return own if size == 1 else (own + shared[..., np.arange(n) // size]) / np.sqrt(2)

    y = rng.permutation(n) % 2
    margins = np.divide(separations, 2)[:, None] + (noise() + noise(len(separations))) / np.sqrt(2)
    return y, margins * (2 * y - 1)


def _said(scores):
    return {"decision_function": scores, "predict": [1 * (each > 0) for each in scores]}


def _hold_outs(rng, y):
    return list(ek.RepeatedStratifiedHoldOut(random_state=int(rng.integers(2**31))).split(y, y))


def _of_scores(rng, design, y, scores):
    if design == DEFAULT:
        splits = _hold_outs(rng, y)
        said = {str(i): _said([each[test] for _, test in splits]) for i, each in enumerate(scores)}
        return ek.Evaluation.from_predictions(y, splits, said, classes=[0, 1])
    groups = np.arange(len(y)) // _GROUP_SIZE if design == GROUPED else None
    said = {str(i): {"decision_function": s, "predict": 1 * (s > 0)} for i, s in enumerate(scores)}
    return ek.Evaluation.from_test_set(y, said, classes=[0, 1], groups=groups)


def _evaluation(rng, design, n, separations):
    if design != DEFAULT:
        size = _GROUP_SIZE if design == GROUPED else 1
        return _of_scores(rng, design, *_scores(rng, n, separations, size))
    y, views = _features(rng, n, separations)
    splits = _hold_outs(rng, y)
    said = {
        str(i): _said([linear(X[train], y[train], X[test], True) for train, test in splits])
        for i, X in enumerate(views)
    }
    return ek.Evaluation.from_predictions(y, splits, said, classes=[0, 1])


@cache
def _accuracy(design, n, separation):
    if design != DEFAULT:
        return ndtr(separation / 2)
    rng, found = np.random.default_rng(0), []
    n_train = len(_hold_outs(rng, np.arange(n) % 2)[0][0])
    centres = np.outer([0, 1], np.full(_N_FEATURES, separation / np.sqrt(_N_FEATURES)))
    for _ in range(2000):
        y, (X,) = _features(rng, n_train, [separation])
        low, high, *steps = linear(X, y, np.vstack([centres, np.eye(_N_FEATURES)]), True)
        found.append(ndtr(np.array([-low, high]) / np.linalg.norm(steps - low)).mean())
    return np.mean(found)


def _not_beaten(pairs):
    losers = {
        row.model_b if row.winner == row.model_a else row.model_a for row in pairs if row.winner
    }
    return 20 - len(losers)


def leaderboards(replications, rng):
    findings = []
    for design in DESIGNS:
        for n_models, metric in ((2, "f1"), (8, "roc_auc"), (20, "f1"), (50, "accuracy")):
            # Where all are equal, each is a true best, and the error is at its greatest.
            runs = replications if n_models < 20 else replications // 2
            boards = (
                ek.leaderboard(_evaluation(rng, design, 200, [1.5] * n_models), metric)
                for _ in range(runs)
            )
            kept = [np.mean([row.could_be_best for row in board]) for board in boards]
            what = f"A true best is kept: {design}, {n_models} equal models, {metric}"
            findings.append(mean_of(what, kept, least=0.93))
        separations, found = np.linspace(1.8, 0.8, 20), []
        truths = np.array([_accuracy(design, 200, each) for each in separations])
        for _ in range(replications // 3):
            ev = _evaluation(rng, design, 200, separations)
            board = sorted(ek.leaderboard(ev, "accuracy"), key=lambda row: int(row.model))
            holds = all([row.shortfall for row in board] >= truths[0] - truths)
            kept = sum(row.could_be_best for row in board)
            found.append((holds, 20 - kept, _not_beaten(ek.compare(ev, "accuracy")) - kept))
        holds, ruled_out, gain = np.transpose(found)
        findings += [
            mean_of("Of 20 unequal models, every shortfall holds", holds, least=0.93),
            mean_of("The number that are ruled out", ruled_out),
            mean_of("That number less Holm's over all pairs", gain, least=0),
        ]
    return findings


def _at_the_margin(rng, design, n):
    old, new = (_accuracy(design, n, each) for each in (2.5, 2.0))
    return _evaluation(rng, design, n, [2.5, 2.0]), old, new


def _rarely_apart(rng, design, n, margin):
    """The old model is always right. In groups, the new one fails on all of a group or on none."""
    y, size = rng.permutation(n) % 2, _GROUP_SIZE if design == GROUPED else 1
    fails = (rng.random(n) < margin)[np.arange(n) // size]
    return _of_scores(rng, design, y, [y - 0.5, (y ^ fails) - 0.5]), 1, 1 - margin


def gates(replications, rng):
    findings = []
    for design in DESIGNS:
        for n in (20, 60, 300):
            worlds = {"models that often differ": lambda d=design, n=n: _at_the_margin(rng, d, n)}
            # With so many errors expected, a test set often holds none.
            for errors in (2, 4):
                margin = min(errors / n * (_GROUP_SIZE if design == GROUPED else 1), 0.5)
                worlds[f"an error rate of {margin:.3g} against none"] = (
                    lambda d=design, n=n, m=margin: _rarely_apart(rng, d, n, m)
                )
            passes = []
            for world, draw in worlds.items():
                found = []
                for _ in range(replications):
                    ev, old, new = draw()
                    asked = {"margins": {"accuracy": old - new}, "minimums": {"accuracy": new}}
                    found.append(
                        [r.status == "pass" for r in ek.gate(ev, "1", against="0", **asked)]
                    )
                for kind, each in zip(("margin", "minimum"), np.transpose(found), strict=True):
                    what = f"Passes at the limit: {design}, {n} rows; worst for a {kind}, {world}"
                    passes.append(mean_of(what, each, most=MOST_FALSE_POSITIVES))
            findings.append(max(passes, key=lambda finding: finding.value))
        for n_subgroups in (1, 20):
            by, fails = np.arange(800) * 20 // 800 if n_subgroups > 1 else None, []
            for _ in range(replications if by is None else replications // 2):
                ev, old, new = _at_the_margin(rng, design, 800)
                table = ek.gate(ev, "1", against="0", margins={"accuracy": old - new}, by=by)
                fails.append(table.status == "fail")
            what = f"Fails at the margin: {design}, 800 rows" + ", 20 subgroups" * (by is not None)
            findings.append(mean_of(what, fails, most=MOST_FALSE_POSITIVES))
    return findings


def study_sizes(replications, rng):
    """Each run draws its own pilot, and then a study of the size that the pilot asks for."""
    findings, separations = [], [2.0, 1.7]
    for design, n in product(DESIGNS, (200, 1000)):
        better, worse = (_accuracy(design, 2000, each) for each in separations)
        found, widths = [], []
        for run in range(replications):
            pilot = _evaluation(rng, design, n, separations)
            (plan,) = ek.rows_needed(pilot, "accuracy", difference=better - worse)
            (gap,) = ek.compare(_evaluation(rng, design, plan.rows, separations), "accuracy")
            found.append(gap.winner == "0")
            if run % 3 == 0:
                (plan,) = ek.rows_needed(pilot, "roc_auc", width=0.03, models="0")
                (score,) = ek.summarize(_evaluation(rng, design, plan.rows, [2.0]), "roc_auc")
                widths.append((score.high - score.low) / 0.03)
        findings += [
            mean_of(
                f"Power where 0.8 was asked: {design}, a pilot of {n}", found, least=0.7, most=0.9
            ),
            mean_of("An AUC's width over that asked", widths, least=0.85, most=1.15),
            mean_of("The share of studies within 15% of it", np.abs(np.subtract(widths, 1)) < 0.15),
        ]
    return findings


def doubt_of_a_pilot(replications, rng):
    """The true sizes of the slope and the AUC are those of pmvalsampsize 0.2.1."""
    findings = []
    for n in (200, 1000):
        found = []
        for _ in range(replications):
            risk = rng.beta(2, 2, n)
            ev = ek.Evaluation.from_test_set(
                1 * (rng.random(n) < risk), {"m": {"predict_proba": risk}}
            )
            widths = {"accuracy": 0.05, "roc_auc": 0.1, "slope": 0.2}
            found.append([ek.rows_needed(ev, m, width=w)[0] for m, w in widths.items()])
        # The likelier class of such risks is right 11 times in 16.
        truths = (2 * 1.96 / 0.05) ** 2 * 11 / 16 * 5 / 16, 352, 2435
        for rows, truth in zip(zip(*found, strict=True), truths, strict=True):
            what = f"low and high cover the {truth:,.0f} rows for {rows[0].metric}; a pilot of {n}"
            findings.append(mean_of(what, [row.low <= truth <= row.high for row in rows]))
    return findings


def costs_on_one_test_set(replications, rng):
    findings = []
    for design, n in product((ONE_TEST_SET, GROUPED), (100, 1000)):
        tables = (
            ek.compare_costs(_evaluation(rng, design, n, [1.5] * 2)) for _ in range(replications)
        )
        found = [any(row.resolved for row in table) for table in tables]
        what = f"compare_costs resolves a winner between equals; {design}, {n} rows"
        findings.append(mean_of(what, found, most=MOST_FALSE_POSITIVES))
    tables = (
        ek.compare_costs(_evaluation(rng, ONE_TEST_SET, 300, [1.9, 1.2]))
        for _ in range(replications)
    )
    found = [any(row.resolved and row.model == "0" for row in table) for table in tables]
    return [*findings, mean_of("It resolves d' = 1.9 over 1.2; 300 rows", found)]


class _Guess(RegressorMixin, BaseEstimator):
    """Least squares on one of several features, each as good as any other."""

    def __init__(self, feature=0):
        self.feature = feature

    def fit(self, X, y):
        self.slope_ = X[:, self.feature] @ y / (X[:, self.feature] @ X[:, self.feature])
        return self

    def predict(self, X):
        return self.slope_ * X[:, self.feature]


def _negated_squares(model, X, y):
    return -np.mean((model.predict(X) - y) ** 2)


def races(replications, rng):
    """A candidate leaves a race when it looks bad, which must not make it test as worse."""
    findings = []
    for n_candidates in (2, 8):
        rows = []
        for _ in range(replications):
            y = rng.standard_normal(200)
            X, grid = y[:, None] + rng.standard_normal((200, 8)), {"feature": range(n_candidates)}
            seed = int(rng.integers(2**31))
            search = ek.RaceSearchCV(_Guess(), grid, scoring=_negated_squares, random_state=seed)
            table = ek.compare_candidates(search.fit(X, y), X, y)
            rows += [row for row in table if row.model_a == "feature=0"] or [None]
        is_worse = [row is not None and row.winner is not None for row in rows]
        what = f"After a race of {n_candidates} equals, compare_candidates calls the first worse"
        findings.append(mean_of(what, is_worse, most=MOST_FALSE_POSITIVES))
    return findings

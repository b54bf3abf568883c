"""Why it errs: the importance of features, and weak segments."""

import re
from itertools import product

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtr
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import get_scorer
from sklearn.model_selection import GroupKFold, KFold, ShuffleSplit
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import sklearn_evalkit as ek

from .findings import LEAST_COVERAGE, MOST_FALSE_POSITIVES, coverage, mean_of
from .worlds import LEARNERS

MSE, N_ROWS, NOISE = "neg_mean_squared_error", 300, [2, 3, 4]


class Neighbours(RegressorMixin, BaseEstimator):
    """Of ten. Input checks would cost most of a prediction."""

    def fit(self, X, y):
        self.X_, self.y_, self.n_features_in_ = X, y, X.shape[1]
        return self

    def predict(self, X):
        return self.y_[cdist(X, self.X_, "sqeuclidean").argpartition(10, axis=1)[:, :10]].mean(
            axis=1
        )


MODELS = {
    "least squares": (LinearRegression(), MSE),
    "tree": (DecisionTreeRegressor(min_samples_leaf=5, random_state=0), MSE),
    "k-NN": (Neighbours(), MSE),
    "logistic, AUC": (LogisticRegression(), "roc_auc"),
    "full tree, accuracy": (DecisionTreeClassifier(random_state=0), "accuracy"),
}


def _rows(rng, n, metric):
    X = rng.standard_normal((n, 5))
    y = X[:, :2] @ [1.5, 0.5] + rng.standard_normal(n)
    return X, y if metric == MSE else 1 * (y > 0)


def _true_importances(rng, fitted, metric, n):
    """Of the two real columns, by fresh values for them, with no help from the package."""
    (X, y), scorer, losses = _rows(rng, n, metric), get_scorer(metric), []
    for column in (0, 1):
        other = X.copy()
        other[:, column] = rng.standard_normal(n)
        losses.append(scorer(fitted, X, y) - scorer(fitted, other, y))
    return losses


def _judged(name, runs, truths):
    """Each run holds a table of the real columns, and one of the noise."""
    real = [sorted(table, key=lambda row: row.feature) for table, _ in runs]
    intervals = [np.transpose([(r.low, r.high, r.importance) for r in rows]) for rows in real]
    alarms = [any(row.matters for row in table) for _, table in runs]
    return [
        mean_of(f"{name}: any of 3 noise columns matters", alarms, most=MOST_FALSE_POSITIVES),
        coverage("The worse of two real columns is covered", intervals, truths),
        mean_of("The weak real column matters", [rows[1].matters for rows in real]),
    ]


def _tables(rng, model, X, y, metric, cv, method="permute"):
    options = {"cv": cv, "method": method, "random_state": int(rng.integers(2**31))}
    return [
        ek.feature_importance(model, X, y, metric, features=each, **options)
        for each in ([0, 1], NOISE)
    ]


def _alarms_of_peers(fitted, X, y):
    from hidimstat import PFI  # of the bench extra, which the tests do not need

    theirs = permutation_importance(fitted, X, y, scoring=MSE, random_state=0)
    test = PFI(fitted, random_state=0)
    test.fit_importance(X, y)
    lows = theirs.importances_mean - 2 * theirs.importances_std
    return np.mean(lows[NOISE] > 0), np.mean(np.asarray(test.pvalues_)[NOISE] < 0.05)


def importance_on_one_test_set(replications, rng):
    findings = []
    for name, (model, metric) in MODELS.items():
        runs, truths, alarms = [], [], []
        for run in range(replications):
            fitted, (X, y) = (
                clone(model).fit(*_rows(rng, N_ROWS, metric)),
                _rows(rng, N_ROWS, metric),
            )
            runs.append(_tables(rng, fitted, X, y, metric, "prefit"))
            truths.append(_true_importances(rng, fitted, metric, 10_000))
            if metric == MSE and run % 3 == 0:
                alarms.append(_alarms_of_peers(fitted, X, y))
        findings += _judged(name, runs, np.array(truths))
        peers = "scikit-learn's mean less two deviations", "hidimstat's default test"
        findings += [
            mean_of(f"One noise column matters by {peer}", each)
            for peer, each in zip(peers, np.transpose(alarms), strict=False)
        ]
    return findings


def importance_on_hold_outs(replications, rng):
    findings = []
    for name, (model, metric) in MODELS.items():
        fits = (clone(model).fit(*_rows(rng, 2 * N_ROWS // 3, metric)) for _ in range(500))
        truths = np.mean([_true_importances(rng, each, metric, 1000) for each in fits], axis=0)
        runs = [
            _tables(rng, model, *_rows(rng, N_ROWS, metric), metric, None)
            for _ in range(replications // 2)
        ]
        findings += _judged(name, runs, truths)
    return findings


def _true_needs(rng, model):
    """Of the two real columns, by fits that really lack them."""
    (X, y), (new_X, new_y) = _rows(rng, 2 * N_ROWS // 3, MSE), _rows(rng, 1000, MSE)
    whole, *without = (
        get_scorer(MSE)(clone(model).fit(X[:, kept], y), new_X[:, kept], new_y)
        for kept in ([0, 1, 2, 3, 4], [1, 2, 3, 4], [0, 2, 3, 4])
    )
    return whole - np.array(without)


def importance_by_dropping(replications, rng):
    findings = []
    for name in ("least squares", "tree", "k-NN"):
        model, _ = MODELS[name]
        truths = np.mean([_true_needs(rng, model) for _ in range(500)], axis=0)
        runs = [
            _tables(rng, model, *_rows(rng, N_ROWS, MSE), MSE, None, "drop")
            for _ in range(replications // 2)
        ]
        findings += _judged(name, runs, truths)
    return findings


def _of_losses(rng, kind, n):
    X, groups = rng.standard_normal((n, 10)), None
    if kind == "grouped rows":
        groups = np.arange(n) // 10
        X[:, :5] = X[10 * groups, :5]
        errors = rng.random(n) < rng.beta(0.5, 2, n)[groups]
    else:
        errors = rng.lognormal(0, 0.7, n) if kind == "skewed losses" else rng.random(n) < 0.02
    return ek.Evaluation.from_test_set(
        np.zeros(n), {"m": {"predict": 1.0 * errors}}, groups=groups
    ), X


def _of_learner(rng, learner, X, y, design):
    """It sees only the last column of X."""
    seen = X[:, -1:]
    if design == "one test set":
        said = LEARNERS[learner](seen[::2], y[::2], seen[1::2], True) > 0
        return ek.Evaluation.from_test_set(y[1::2], {"m": {"predict": 1 * said}}), X[1::2]
    splits = list(ek.RepeatedStratifiedHoldOut(random_state=int(rng.integers(2**31))).split(X, y))
    said = [1 * (LEARNERS[learner](seen[a], y[a], seen[b], True) > 0) for a, b in splits]
    return ek.Evaluation.from_predictions(y, splits, {"m": {"predict": said}}, classes=[0, 1]), X


def segments(replications, rng):
    findings = []
    for kind, n in product(("rare errors", "skewed losses", "grouped rows"), (300, 3000)):
        found = [len(ek.weak_segments(*_of_losses(rng, kind, n))) > 0 for _ in range(replications)]
        findings.append(
            mean_of(f"A false segment: {kind}, {n} rows", found, most=MOST_FALSE_POSITIVES)
        )
    for design, learner in product(("one test set", "30 hold-outs"), ("linear", "tree", "5-NN")):
        found, times = [], 2 if design == "one test set" else 1
        for _ in range(replications // 2):
            X, y = rng.standard_normal((600 * times, 10)), rng.permutation(600 * times) % 2
            found.append(len(ek.weak_segments(*_of_learner(rng, learner, X, y, design))) > 0)
        what = f"A false segment: {design}, {learner}, 600 rows of noise"
        findings.append(mean_of(what, found, most=MOST_FALSE_POSITIVES))
    for design in ("one test set", "30 hold-outs"):
        found, n = [], 6000 if design == "one test set" else 3000
        for _ in range(replications):
            X, y = rng.standard_normal((n, 10)), rng.permutation(n) % 2
            is_weak = (X[:, 0] > 0.6745) & (X[:, 1] < -0.6745)
            X[:, -1] = (y ^ (rng.random(n) < np.where(is_weak, 0.35, 0.15))) + X[:, -1] / 100
            ev, X = _of_learner(rng, "linear", X, y, design)
            is_weak = is_weak[1::2] if design == "one test set" else is_weak
            table = ek.weak_segments(ev, X)
            shares = [is_weak[row.rows].mean() for row in table]
            comes_first = bool(table) and is_weak[table[0].rows].sum() > 0.8 * is_weak.sum()
            found.append(
                (comes_first and shares[0] > 0.8, comes_first and shares[0] > 0.4, len(table) > 1)
            )
            if table:
                gap = 0.2 * (shares[0] - np.delete(is_weak, table[0].rows).mean())
                found[-1] += (table[0].low <= gap <= table[0].high,)
        exact, nearly, repeated = np.transpose([each[:3] for each in found])
        findings += [
            mean_of(f"A sixteenth with 0.35 against 0.15 comes first: {design}", exact, least=0.9),
            mean_of("It, or a segment of twice its size that holds it", nearly),
            mean_of("A second segment is reported", repeated, most=MOST_FALSE_POSITIVES),
            mean_of(
                "The first's gap is covered", [f[3] for f in found if f[3:]], least=LEAST_COVERAGE
            ),
        ]
    return findings


#: For each design: the rows in a group or a period, what those are, the splitter and the runs.
_DESIGNS_OF_GAPS = {
    "one test set": (1, None, None, 1),
    "two training runs": (1, None, None, 2),
    "weighted rows": (1, "sample_weight", None, 1),
    "3 groups": (400, "groups", None, 1),
    "30 groups": (40, "groups", None, 1),
    "300 groups": (4, "groups", None, 1),
    "300 periods": (4, "time", None, 1),
    "3,000 periods": (1, "time", None, 1),
    "30 hold-outs": (1, None, ShuffleSplit(30, test_size=1 / 3, random_state=0), 1),
    "5-fold": (1, None, KFold(5, shuffle=True, random_state=0), 1),
    "a bootstrap": (1, None, ek.Bootstrap(20, random_state=0), 1),
    "5 folds of 300 groups": (4, "groups", GroupKFold(5), 1),
    "forward in time": (4, "time", ek.RollingOrigin(5), 1),
}


def _with_a_gap(rng, design, are_errors, gap):
    """The loss is 0.15 on average, and higher by ``gap`` in a tenth of the units."""
    size, about, cv, n_runs = _DESIGNS_OF_GAPS[design]
    n = 3000 if design == "3,000 periods" else 1200
    unit, y = np.arange(n) // size, np.full(n, 0.5)
    X = rng.standard_normal((n // size, 4))
    splits = [] if cv is None else list(cv.split(y, y, unit if about else None))
    tested = np.unique(unit[np.concatenate([test for _, test in splits])] if splits else unit)
    order = tested if about == "time" else rng.permutation(tested)
    is_weak = np.isin(unit, order[-max(len(order) // 10, 1) :])
    mean = 0.15 + gap * is_weak
    lasting = (rng.standard_normal(n) + 0.5 * rng.standard_normal(n)[unit]) / np.sqrt(1.25)

    def losses():
        luck = 0.95 * lasting + np.sqrt(1 - 0.95**2) * rng.standard_normal(n)
        return 1.0 * (ndtr(luck) < mean) if are_errors else mean * np.exp(0.7 * luck - 0.245)

    options = {about: rng.uniform(0.2, 2, n) if about == "sample_weight" else unit} if about else {}
    if splits:
        said = {"m": {"predict": [y[test] + losses()[test] for _, test in splits]}}
        ev = ek.Evaluation.from_predictions(y, splits, said, **options)
    else:
        runs = [{"predict": y + losses()} for _ in range(n_runs)]
        ev = ek.Evaluation.from_test_set(y, {"m": runs}, **options)
    return ek.weak_segments(ev, np.column_stack([X[unit], is_weak]), loss="absolute")


def hidden_gaps(replications, rng):
    """Where nothing is found, a gap is stated. New data with that gap must then show it."""
    findings = []
    for design, are_errors in product(_DESIGNS_OF_GAPS, (True, False)):
        tables = (_with_a_gap(rng, design, are_errors, 0) for _ in range(replications // 4))
        stated = [re.search(r"below about ([\d.]+)", each.footer) for each in tables if not each]
        gaps = [float(each[1]) for each in stated if each]
        where = f"{design}, {'0/1 errors' if are_errors else 'skewed losses'}"
        findings.append(mean_of(f"A gap is stated: {where}", [*map(bool, stated)]))
        if len(gaps) > 1:
            found = [len(_with_a_gap(rng, design, are_errors, gap)) > 0 for gap in gaps]
            what = f"That gap (median {np.median(gaps):.2g}) is found"
            findings.append(mean_of(what, found, least=0.7))
    return findings

"""Where few units carry an answer: groups, weights, scores near an end, and few disagreements.

Every truth is known from how the rows are drawn.
"""

from collections import defaultdict
from functools import partial
from itertools import product

import numpy as np
from scipy import stats
from scipy.special import expit, ndtr, ndtri
from sklearn.metrics import make_scorer
from sklearn.model_selection import ShuffleSplit

import sklearn_evalkit as ek

from .clinic import DESIGNS
from .findings import (
    LEAST_COVERAGE,
    LEAST_COVERAGE_HEAVY_TAILS,
    MOST_FALSE_POSITIVES,
    coverage,
    interval_of,
    mean_of,
    worse_limit,
)

MSE, MAE = "neg_mean_squared_error", "neg_mean_absolute_error"
OWN_ACCURACY = make_scorer(lambda y, said: np.count_nonzero(y == said) / len(y))


def _of_labels(y, is_right, **options):
    given = {name: {"predict": np.where(each, y, 1 - y)} for name, each in is_right.items()}
    return ek.Evaluation.from_test_set(y, given, classes=[0, 1], **options)


def _of_errors(errors, **options):
    given = {name: {"predict": each} for name, each in errors.items()}
    return ek.Evaluation.from_test_set(np.zeros(len(errors["a"])), given, **options)


def _of_scores(y, scores, **options):
    given = {name: {"decision_function": each} for name, each in scores.items()}
    return ek.Evaluation.from_test_set(y, given, **options)


def _judged(what, draw, metric, truths, replications):
    """Model a's interval, and that of a minus b. ``truths`` are the two models' scores."""
    scores, gaps = [], []
    for _ in range(replications):
        ev = draw()
        scores += ek.summarize(ev.select(["a"]), metric)
        gaps += ek.compare(ev, metric)
    return _findings(what, scores, gaps, truths)


def _findings(what, scores, gaps, truths):
    return [
        coverage(what, [interval_of(row) for row in scores], truths[0]),
        worse_limit(
            "A limit of its difference from a weaker model errs", gaps, truths[0] - truths[1]
        ),
    ]


def _in_groups(rng, n_groups, is_equal, correlation):
    """Each row's group, and standard normal noise for two models, half of which they share."""
    sizes = np.full(n_groups, 10) if is_equal else np.ceil(rng.lognormal(1.7, 1, n_groups))
    groups = np.repeat(np.arange(n_groups), sizes.astype(int))
    of_groups, of_rows = rng.standard_normal((3, n_groups)), rng.standard_normal((3, len(groups)))
    noise = np.sqrt(correlation) * of_groups[:, groups] + np.sqrt(1 - correlation) * of_rows
    return groups, (noise[:2] + noise[2]) / np.sqrt(2)


def groups(replications, rng):
    """A correlation of 1 makes each group all right or all wrong."""

    def accuracy(shape, correlation, rates):
        members, noise = _in_groups(rng, *shape, correlation)
        is_right = dict(zip("ab", noise < ndtri(rates)[:, None], strict=True))
        return _of_labels(rng.integers(2, size=len(members)), is_right, groups=members)

    def errors(shape):
        members, noise = _in_groups(rng, *shape, 0.5)
        return _of_errors({"a": noise[0], "b": 1.2 * noise[1]}, groups=members)

    def ranks(shape):
        members, noise = _in_groups(rng, *shape, 0.5)
        y = np.arange(len(members)) % 2
        return _of_scores(
            y,
            {
                "a": y * (1.5 + noise[0]) + (1 - y) * rng.standard_normal(len(y)),
                "b": y * (1 + noise[1]) + (1 - y) * rng.standard_normal(len(y)),
            },
            groups=members,
        )

    findings = []
    for shape in product((5, 10, 20, 50, 100), (True, False)):
        where = f"{shape[0]} {'equal' if shape[1] else 'unequal'} groups"
        for correlation, rate in ((1, 0.95), (1, 0.7), (0.7, 0.95), (0, 0.7)):
            rates = np.array([rate, rate - 0.1])
            what = f"Accuracy of {rate}, correlation {correlation}: {where}"
            draw = partial(accuracy, shape, correlation, rates)
            findings += _judged(what, draw, "accuracy", rates, replications)
        findings += _judged(f"MSE: {where}", partial(errors, shape), MSE, (-1, -1.44), replications)
        areas = ndtr(np.array([1.5, 1]) / np.sqrt(2))
        findings += _judged(f"AUC: {where}", partial(ranks, shape), "roc_auc", areas, replications)
    return findings


def weights(replications, rng):
    schemes = {
        "50 rows of lognormal weight": lambda: rng.lognormal(size=50),
        "500 rows of lognormal weight": lambda: rng.lognormal(size=500),
        "tasks of 10 and 900 rows, weighted equally": lambda: np.repeat([90.0, 1], [10, 900]),
    }

    def draw(metric, scheme, level, splitter):
        weight = scheme()
        n, y = len(weight), np.arange(len(weight)) % 2
        noise = (rng.standard_normal((2, n)) + rng.standard_normal(n)) / np.sqrt(2)
        said = {
            "accuracy": lambda: np.where(noise < ndtri([[level], [level - 0.1]]), y, 1 - y),
            "roc_auc": lambda: noise + np.sqrt(2) * ndtri([[level], [level - 0.1]]) * y,
            MSE: lambda: y + noise * [[1], [1.2]],
        }[metric]()
        method = "decision_function" if metric == "roc_auc" else "predict"
        options = {"sample_weight": weight, "classes": None if metric == MSE else [0, 1]}
        return _on_design(y, method, said, splitter, rng, **options)

    findings = []
    cases = (("accuracy", 0.7), ("accuracy", 0.95), ("roc_auc", 0.9), (MSE, None))
    for (where, scheme), (metric, level), design in product(schemes.items(), cases, DESIGNS):
        truths = (level, level - 0.1) if level else (-1, -1.44)
        what = f"{f'{metric} of {level}' if level else 'MSE'}: {where}, {design}"
        findings += _judged(
            what, partial(draw, metric, scheme, level, design), metric, truths, replications
        )
    return findings


def _on_design(y, method, said, design, rng, **options):
    """Two models that say the same of a row in every split."""
    if design == "one test set":
        given = {name: {method: each} for name, each in zip("ab", said, strict=False)}
        return ek.Evaluation.from_test_set(y, given, **options)
    splits = list(ShuffleSplit(30, test_size=1 / 3, random_state=rng.integers(2**31)).split(y))
    given = {
        name: {method: [each[test] for _, test in splits]}
        for name, each in zip("ab", said, strict=False)
    }
    return ek.Evaluation.from_predictions(y, splits, given, **options)


def near_the_ends(replications, rng):
    """Calibrated binormal scores, with 30% positives. A negative d' turns the model round."""
    findings = []

    def draw(n, separation):
        y = np.zeros(n, dtype=int)
        while not 1 < y.sum() < n - 1:
            y = 1 * (rng.random(n) < 0.3)
        score = rng.standard_normal(n) + separation * (y - 0.5)
        return y, expit(abs(separation) * score + np.log(3 / 7))

    for separation in (3.3, 4.6, -4.6):
        y, p = draw(2_000_000, separation)
        recall, specificity = (p[y == 1] > 0.5).mean(), (p[y == 0] <= 0.5).mean()
        truths = {
            "accuracy": np.mean((p > 0.5) == y),
            "recall": recall,
            "f1": 2 * np.sum(y * (p > 0.5)) / (y.sum() + np.sum(p > 0.5)),
            "balanced_accuracy": (recall + specificity) / 2,
            "roc_auc": ndtr(separation / np.sqrt(2)),
            "neg_brier_score": -np.mean((y - p) ** 2),
            "neg_log_loss": np.mean(np.log(np.where(y, p, 1 - p))),
        }
        for n in (30, 100, 1000):
            limits = defaultdict(list)
            for _ in range(replications):
                y, p = draw(n, separation)
                ev = ek.Evaluation.from_test_set(y, {"m": {"predict_proba": p}})
                for row in ek.summarize(ev, list(truths)):
                    limits[row.metric].append(interval_of(row))
            findings += [
                coverage(f"{metric} of {truth:.4f} on {n} rows", limits[metric], truth)
                for metric, truth in truths.items()
            ]
    return findings


def few_disagreements(replications, rng):
    """On average only a is right on ``wins`` rows, and only b on ``losses``. Both err on 15%."""

    def draw(n, wins, losses, is_weighted):
        y, luck = np.arange(n) % 2, rng.random(n)
        both = luck > 0.15 + (wins + losses) / n
        is_right = {
            "a": both | (luck < wins / n),
            "b": both | (abs(luck - (wins + losses / 2) / n) < losses / 2 / n),
        }
        return _of_labels(
            y, is_right, sample_weight=rng.uniform(0.5, 2, n) if is_weighted else None
        )

    findings = []
    cases = [(name, name, False) for name in ("accuracy", "recall", "balanced_accuracy", "f1")]
    cases += [("weighted accuracy", "accuracy", True), ("a user's accuracy", OWN_ACCURACY, False)]
    for (name, metric, is_weighted), n in product(cases, (60, 600)):
        errs = []
        for wins, losses in (
            (0, 0),
            (1, 0),
            (2, 0),
            (3, 0),
            (5, 0),
            (10, 0),
            (2, 1),
            (2, 2),
            (4, 2),
            (5, 5),
            (8, 2),
        ):
            rows = [
                ek.compare(draw(n, wins, losses, is_weighted), metric)[0]
                for _ in range(replications)
            ]
            what = f"A limit errs: {name}, {n} rows; worst at {wins} to {losses}"
            errs.append(worse_limit(what, rows, (wins - losses) / n))
        findings.append(max(errs, key=lambda each: each.value))
    return findings


def many_classes(replications, rng):
    """Seven labels in ten are right, and the others are drawn as the classes are."""
    findings = []
    cases = [(100, 500, 0), (100, 5000, 0), (100, 5000, 1), (1000, 5000, 0), (1000, 10_000, 0.5)]
    for (k, n, skew), design in product(cases, DESIGNS):
        shares = np.arange(1.0, k + 1) ** -skew
        shares /= shares.sum()

        def draw(k=k, n=n, shares=shares, design=design):
            y, guesses = rng.choice(k, n, p=shares), rng.choice(k, (2, n), p=shares)
            said = np.where(rng.random((2, n)) < [[0.7], [0.5]], y, guesses)
            return _on_design(y, "predict", said, design, rng, classes=np.arange(k))

        truths = [rate + (1 - rate) / k for rate in (0.7, 0.5)]  # of recall, precision and F alike
        where = f"{k} {'unequal' if skew else 'equal'} classes, {n} rows, {design}"
        for metric in ("f1_macro", "balanced_accuracy"):
            findings += _judged(f"{metric}: {where}", draw, metric, truths, replications // 4)
    return findings


def tiny_subgroups(replications, rng):
    """Subgroups of 2 to 30 among 300 rows. In half of them the errors are twice as large."""
    sizes = np.repeat([2, 3, 5, 10, 30], 2)
    by = np.repeat(np.arange(11), [*sizes, 300 - sizes.sum()])
    scale, findings = np.array([1, 2] * 5 + [1]), []
    noises = {"normal": stats.norm(), "t(5)": stats.t(5)}
    for (tails, noise), design in product(noises.items(), DESIGNS):
        truths = {MSE: -noise.var() * scale**2, MAE: -noise.expect(abs) * scale}
        ratios = {MSE: 1 - 1.2**2, MAE: 1 - 1.2}
        scores, gaps = defaultdict(list), defaultdict(list)
        for _ in range(replications):
            errors = noise.rvs((2, len(by)), random_state=rng) * scale[by] * [[1], [1.2]]
            ev = _on_design(np.zeros(len(by)), "predict", errors, design, rng)
            for metric in truths:
                scores[metric].append(ek.summarize(ev.select(["a"]), metric, by=by))
                gaps[metric].append(ek.compare(ev, metric, by=by))
        least = LEAST_COVERAGE if tails == "normal" else LEAST_COVERAGE_HEAVY_TAILS
        for metric, size in product(truths, np.unique(sizes)):
            pair = np.flatnonzero(sizes == size)
            limits = [np.transpose([interval_of(t[i]) for i in pair]) for t in scores[metric]]
            what = f"{'MSE' if metric == MSE else 'MAE'} of {size} rows, {tails} errors: {design}"
            errs = [
                worse_limit(
                    "A limit of its difference from a weaker model errs",
                    [t[i] for t in gaps[metric]],
                    ratios[metric] * truths[metric][i],
                )
                for i in pair
            ]
            findings += [
                coverage(what, limits, truths[metric][pair], least),
                max(errs, key=lambda each: each.value),
            ]
    return findings


def subgroups_of_unlike_scale(replications, rng):
    """Lognormal sales of shops of 5 to 70 rows, beside one that sells a hundred times as much."""
    sizes, spread, noise = [5, 10, 30, 70], 0.3, 0.15
    by, sales = np.repeat(np.arange(5), [*sizes, 100]), stats.lognorm(spread)
    scale, findings = np.where(by == 4, 100, 1), []
    wape = make_scorer(lambda y, said: np.abs(y - said).sum() / y.sum(), greater_is_better=False)
    metrics = {
        "A user's WAPE": (wape, -stats.halfnorm(scale=noise).mean() / sales.mean()),
        "R²": ("r2", 1 - noise**2 / sales.var()),
        "RMSE": ("neg_root_mean_squared_error", -noise),
    }
    for design in DESIGNS:
        limits, flagged = defaultdict(list), []
        for _ in range(replications):
            y = scale * sales.rvs(len(by), random_state=rng)
            ev = _on_design(y, "predict", [rng.normal(y, noise * scale)], design, rng)
            for name, (metric, _) in metrics.items():
                for size, row in zip(sizes, ek.summarize(ev, metric, by=by), strict=False):
                    limits[name, size].append(interval_of(row))
            flagged.append(any(row.differs for row in ek.compare_subgroups(ev, wape, by=by)))
        findings += [
            coverage(f"{name} of {size} rows: {design}", each, metrics[name][1])
            for (name, size), each in limits.items()
        ]
        what = f"compare_subgroups flags any shop by WAPE: {design}"
        findings.append(mean_of(what, flagged, most=MOST_FALSE_POSITIVES))
    return findings


def row_keywords(replications, rng):
    """A user's metric reads each row's lognormal amount. The models err on the large ones."""

    def kept(y, said, amount):
        return amount[y == said].sum() / len(y)

    findings, y = [], np.arange(300) % 2
    large = np.exp(0.125) * ndtr(0.5)  # the mean of the amounts above the median, over all rows
    truths = np.exp(0.125) - large * np.array([0.3, 0.4])
    for design in DESIGNS:
        scores, gaps = [], []
        for _ in range(replications // 2):
            amount = rng.lognormal(0, 0.5, len(y))
            is_wrong = (amount > 1) & (rng.random((2, len(y))) < [[0.3], [0.4]])
            ev = _on_design(y, "predict", y ^ is_wrong, design, rng, classes=[0, 1])
            scores += ek.summarize(ev.select(["a"]), make_scorer(kept, amount=amount))
            gaps += ek.compare(ev, make_scorer(kept, amount=amount))
        findings += _findings(f"The amount on the right rows: {design}", scores, gaps, truths)
    return findings


def sharpness(replications, rng):
    """On 500 plain rows, beside the t interval of the same rows' losses."""
    ratios = defaultdict(list)
    for _ in range(replications):
        y = 1 * (rng.random(500) < 0.3)
        noise = (rng.standard_normal((2, 500)) + rng.standard_normal(500)) / np.sqrt(2)
        p = expit(1.5 * (noise + np.array([[1.5], [1.2]]) * (y - 0.5)) + np.log(3 / 7))
        errors = noise * [[1], [1.2]]
        of_classes = _on_design(y, "predict_proba", p, DESIGNS[0], rng)
        of_values = _on_design(np.zeros(500), "predict", errors, DESIGNS[0], rng)
        cases = {
            "accuracy": (of_classes, 1.0 * ((p > 0.5) == y)),
            "recall": (of_classes, 1.0 * (p > 0.5)[:, y == 1]),
            "neg_brier_score": (of_classes, (y - p) ** 2),
            "neg_log_loss": (of_classes, np.log(np.where(y, p, 1 - p))),
            MSE: (of_values, errors**2),
            MAE: (of_values, np.abs(errors)),
        }
        for metric, (ev, losses) in cases.items():
            for what, ask, values in (
                ("score", ek.summarize, losses[0]),
                ("difference", ek.compare, losses[0] - losses[1]),
            ):
                row, (low, high) = (
                    ask(ev, metric)[0],
                    stats.ttest_1samp(values, 0).confidence_interval(),
                )
                ratios[what, metric].append((row.high - row.low) / (high - low))
    return [
        mean_of(f"Width over the t interval's: a {what} in {metric}", each, most=1.1)
        for (what, metric), each in ratios.items()
    ]

"""One ordinary call of every public name, written against data that a test can vary."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from numbers import Number

import numpy as np
import pytest
from lightgbm import LGBMClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier

import sklearn_evalkit as ek

N = 48
LABELS = ("y", "labels_a", "labels_b")
SCORES = ("score_a", "score_b")
ROWS = (*LABELS, *SCORES, "X", "weight", "groups")


def _clean():
    rng = np.random.default_rng(0)
    y = rng.permutation(N) % 3 // 2
    # Sixteenths are exact in every float type, and tie.
    a, b = (np.clip(np.rint(6 + gap * y + rng.normal(0, 3, N)), 1, 15) / 16 for gap in (5, 2))
    return {
        "y": y,
        "labels_a": 1 * (a > 0.5),
        "labels_b": 1 * (b > 0.5),
        "score_a": a,
        "score_b": b,
        "X": np.column_stack([a, b]) * 4 + rng.normal(size=(N, 2)),
        "weight": rng.integers(1, 4, N),
        "groups": np.arange(N) // 3,
        "folds_a": rng.integers(40, 64, 10) / 64,
        "folds_b": rng.integers(30, 60, 10) / 64,
        "table": rng.integers(30, 64, (9, 3)) / 64,
        "counts": np.array([[120, 100], [90, 110]]),
        "classes": (0, 1),
        "positive": 1,
        "name": "mine",
    }


CLEAN = _clean()


class Data:
    """The clean data with some changes. It notes which fields a call reads."""

    def __init__(self, **changes):
        self.fields, self.read = CLEAN | changes, set()

    def __getattr__(self, field):
        self.read.add(field)
        return self.fields[field]


def costs(d):
    negative, positive = d.classes
    return {(positive, negative): 5, (negative, positive): 1}


def fitted(d):
    return LogisticRegression(tol=1e-12).fit(CLEAN["X"], np.array(d.classes)[CLEAN["y"]])


def evaluation(d, **options):
    models = {d.name: KNeighborsClassifier(1), "other": KNeighborsClassifier(7)}
    cv = (ek.GroupBootstrap if "groups" in options else ek.Bootstrap)(5, random_state=0)
    return ek.evaluate(models, d.X, d.y, cv=cv, pos_label=d.positive, **options)


def search(d):
    grid = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 7]}, cv=3)
    return ek.compare_candidates(grid.fit(CLEAN["X"], CLEAN["y"]), d.X, d.y)


def raced(d, **options):
    search = ek.RaceSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 7]}, cv=4, **options)
    return search.fit(d.X, CLEAN["y"])


def imported(d):
    halves = np.arange(N).reshape(2, -1)
    splits = [(halves[0], halves[1]), (halves[1], halves[0])]
    predicted = [np.array(d.classes)[CLEAN["labels_a"][test]] for _, test in splits]
    ev = ek.Evaluation.from_predictions(
        d.y, splits, {"a": {"predict": predicted}}, classes=d.classes, pos_label=d.positive
    )
    return ev.scores("f1")


def registered(d):
    ek.register_scorer("neg_contract_cost", ek.make_cost_scorer(costs(d)))
    return ek.get_scorer("neg_contract_cost")(fitted(d), d.X, d.y)


def cheapest(d):
    model = ek.MinimumCostClassifier(KNeighborsClassifier(7), costs(d)).fit(d.X, d.y)
    return model.predict(d.X) == d.classes[1]


def stopped(d):
    if version("lightgbm").startswith("4.6.") and type(d.X).__module__.startswith("polars"):
        pytest.skip("LightGBM 4.6 cannot fit a polars frame, with or without us.")
    model = LGBMClassifier(n_estimators=5, min_child_samples=3, verbose=-1, n_jobs=1)
    return ek.EarlyStopping(model, random_state=0).fit(d.X, CLEAN["y"]).predict_proba(d.X)


def in_a_report(d):
    """The numbers in its opening."""
    ev = ek.Evaluation.from_test_set(d.folds_a, {"a": {"predict": CLEAN["folds_b"]}})
    return [float(number) for number in re.findall(r"\d+\.\d+", str(ek.report(ev)))]


def unnamed(d):
    """For the questions that have no positive class."""
    return ek.evaluate(KNeighborsClassifier(7), d.X, d.y, cv=ek.Bootstrap(5, random_state=0))


def on_one_test_set(d):
    last_is_positive = d.classes[1] > d.classes[0]
    columns = np.column_stack([1 - CLEAN["score_a"], CLEAN["score_a"]])[
        :, :: 1 if last_is_positive else -1
    ]
    return ek.Evaluation.from_test_set(
        d.y, {d.name: {"predict_proba": columns}}, pos_label=d.positive
    )


def learning(function):
    options = {"train_sizes": [0.5, 1.0], "cv": ek.Bootstrap(3, random_state=0)}
    return lambda d: function(
        {d.name: KNeighborsClassifier(1)}, d.X, d.y, "f1", pos_label=d.positive, **options
    )


def segments(d):
    is_wrong = (CLEAN["labels_b"] != CLEAN["y"])[:, None]
    said = np.array(d.classes)[CLEAN["labels_b"]]
    ev = ek.Evaluation.from_test_set(d.y, {"b": {"predict": said}}, classes=d.classes)
    return [(row.n, row.gap, row.low) for row in ek.weak_segments(ev, is_wrong)]


def importance(function):
    options = {"features": {"first": [0]}, "cv": ek.Bootstrap(3, random_state=0), "random_state": 0}
    return lambda d: function(
        KNeighborsClassifier(1), d.X, d.y, "f1", pos_label=d.positive, **options
    )


def of_scores(function):
    return lambda d: function(d.y, d.score_a, pos_label=d.positive, sample_weight=d.weight)


def split_by(splitter):
    return lambda d: list(splitter.split(d.X, d.y))


CALLS = {
    "RaceSearchCV": lambda d: raced(d).cv_results_["mean_test_score"],
    "RaceDisplay": lambda d: ek.RaceDisplay.from_search(raced(d)).scores,
    "simplest_near_best": lambda d: (
        raced(d, refit=ek.simplest_near_best("n_neighbors")).best_index_
    ),
    "RepeatedStratifiedHoldOut": split_by(ek.RepeatedStratifiedHoldOut(2, random_state=0)),
    "Bootstrap": split_by(ek.Bootstrap(2, stratify=True, random_state=0)),
    "DisjointHoldOut": lambda d: list(ek.DisjointHoldOut(2, random_state=0).split(d.X)),
    "GroupBootstrap": lambda d: list(
        ek.GroupBootstrap(2, random_state=0).split(d.X, None, d.groups)
    ),
    "RollingOrigin": lambda d: list(ek.RollingOrigin(2).split(d.X, None, CLEAN["groups"])),
    "expected_cost": lambda d: ek.expected_cost(
        d.y, d.labels_a, cost_matrix=costs(d), sample_weight=d.weight
    ),
    "roc_convex_hull": of_scores(ek.roc_convex_hull),
    "cost_curve": of_scores(ek.cost_curve),
    "cost_curve_area": of_scores(ek.cost_curve_area),
    "break_even_point_score": of_scores(ek.break_even_point_score),
    "net_benefit_score": of_scores(ek.net_benefit_score),
    "sensitivity_at_specificity_score": of_scores(ek.sensitivity_at_specificity_score),
    "specificity_at_sensitivity_score": of_scores(ek.specificity_at_sensitivity_score),
    "precision_at_top_score": of_scores(ek.precision_at_top_score),
    "recall_at_top_score": of_scores(ek.recall_at_top_score),
    "probability_cost": lambda d: ek.probability_cost(0.2, d.folds_a),
    "curve_dominance": lambda d: ek.curve_dominance(
        d.y, d.score_a, d.score_b, pos_label=d.positive, sample_weight=d.weight
    ),
    "average_confusion_matrices": lambda d: ek.average_confusion_matrices(d.counts),
    "pointwise_loss": lambda d: ek.pointwise_loss(d.y, d.score_a, loss="log", pos_label=d.positive),
    "empirical_risk": lambda d: ek.empirical_risk(
        d.y, d.labels_a, loss="zero_one", sample_weight=d.weight
    ),
    "structural_risk": lambda d: ek.structural_risk(
        fitted(d), d.X, d.y, loss="log", complexity="l2", alpha=0.1, sample_weight=d.weight
    ),
    "make_cost_scorer": lambda d: ek.make_cost_scorer(costs(d))(
        fitted(d), d.X, d.y, sample_weight=d.weight
    ),
    "get_scorer": lambda d: ek.get_scorer("break_even_point", pos_label=d.positive)(
        fitted(d), d.X, d.y, sample_weight=d.weight
    ),
    "register_scorer": registered,
    "MinimumCostClassifier": cheapest,
    "binomial_test": lambda d: ek.binomial_test(*np.asarray(d.counts)[0][::-1], 0.7),
    "resampled_ttest": lambda d: ek.resampled_ttest(d.folds_a, d.folds_b, test_train_ratio=0.5),
    "ttest_5x2cv": lambda d: ek.ttest_5x2cv(d.folds_a, d.folds_b),
    "ftest_5x2cv": lambda d: ek.ftest_5x2cv(d.folds_a, d.folds_b),
    "mcnemar_test": lambda d: ek.mcnemar_test(d.y, d.labels_a, d.labels_b),
    "cochran_q_test": lambda d: ek.cochran_q_test(d.y, [d.labels_a, d.labels_b]),
    "delong_test": lambda d: ek.delong_test(d.y, d.score_a, d.score_b, pos_label=d.positive),
    "friedman_test": lambda d: ek.friedman_test(d.table),
    "posthoc_test": lambda d: ek.posthoc_test(d.table).pvalues,
    "bayesian_correlated_ttest": lambda d: ek.bayesian_correlated_ttest(
        d.folds_a, d.folds_b, test_train_ratio=0.5, rope=0.01
    ),
    "bayesian_signed_rank_test": lambda d: ek.bayesian_signed_rank_test(
        d.folds_a, d.folds_b, rope=0.01, n_resamples=200, random_state=0
    ),
    "score_interval": lambda d: ek.score_interval(
        d.y, d.labels_a, scoring="f1", pos_label=d.positive
    ),
    "cost_curve_band": lambda d: ek.cost_curve_band(
        d.y,
        d.score_a,
        probability_cost=[0.3, 0.6],
        n_resamples=5,
        pos_label=d.positive,
        random_state=0,
    ),
    "evaluate": lambda d: evaluation(d, sample_weight=d.weight, groups=d.groups).scores("recall"),
    "Evaluation": imported,
    "summarize": lambda d: ek.summarize(evaluation(d), ["f1", "roc_auc"]),
    "Note": lambda d: ek.Table(rows := ek.summarize(evaluation(d), "specificity"), rows.notes),
    "Table": lambda d: ek.Table(ek.summarize(evaluation(d), "specificity")),
    "point632": lambda d: ek.point632(evaluation(d, include_train=True), "f1"),
    "compare": lambda d: ek.compare(evaluation(d), "f1", rope=0.01),
    "leaderboard": lambda d: ek.leaderboard(evaluation(d), "f1"),
    "gate": lambda d: ek.gate(evaluation(d), d.name, against="other", margins={"f1": 0.1}),
    "choose_threshold": lambda d: ek.choose_threshold(on_one_test_set(d), "f1"),
    "EarlyStopping": stopped,
    "rows_needed": lambda d: ek.rows_needed(evaluation(d), "f1", width=0.1),
    "compare_candidates": search,
    "select_best": lambda d: ek.select_best(evaluation(d), "f1", n_resamples=20, random_state=0),
    "rank_models": lambda d: ek.rank_models(d.table),
    "compare_costs": lambda d: ek.compare_costs(evaluation(d), cost_ratio=2),
    "bias_variance": lambda d: ek.bias_variance(evaluation(d)),
    "report": in_a_report,
    "Report": in_a_report,
    "calibration": lambda d: ek.calibration(on_one_test_set(d)),
    "compare_subgroups": lambda d: ek.compare_subgroups(
        evaluation(d), "f1", by=CLEAN["groups"] % 2
    ),
    "summarize_classes": lambda d: sorted(
        (row.n, row.estimate, row.low) for row in ek.summarize_classes(unnamed(d), "recall")
    ),
    "hard_rows": lambda d: [(row.row, row.loss) for row in ek.hard_rows(unnamed(d))],
    "feature_importance": importance(ek.feature_importance),
    "ImportanceDisplay": importance(ek.ImportanceDisplay.from_estimator),
    "weak_segments": segments,
    "learning_gain": learning(ek.learning_gain),
    "LearningDisplay": learning(ek.LearningDisplay.from_estimator),
    "ScoreDisplay": lambda d: ek.ScoreDisplay.from_evaluation(evaluation(d), "f1"),
    "ConfusionDisplay": lambda d: np.sort(
        ek.ConfusionDisplay.from_predictions(d.y, d.labels_a).ax_.images[0].get_array().data, None
    ),
    "ResidualDisplay": lambda d: ek.ResidualDisplay.from_predictions(d.folds_a, CLEAN["folds_b"]),
    **{
        display.__name__: lambda d, display=display: display.from_predictions(
            d.y, d.score_a, pos_label=d.positive
        )
        for display in (ek.RocDisplay, ek.ReliabilityDisplay, ek.DecisionCurveDisplay)
    },
    "CostCurve": of_scores(ek.CostCurve.from_predictions),
    "CostCurveDisplay": lambda d: ek.CostCurveDisplay.from_estimator(
        fitted(d), d.X, d.y, pos_label=d.positive, sample_weight=d.weight
    ),
    "ThresholdDisplay": of_scores(ek.ThresholdDisplay.from_predictions),
    "ComparisonDisplay": lambda d: ek.ComparisonDisplay.from_evaluation(evaluation(d), "f1"),
    "CriticalDifferenceDisplay": lambda d: ek.CriticalDifferenceDisplay.from_results(d.table),
    "BiasVarianceDisplay": lambda d: ek.BiasVarianceDisplay.from_evaluation(evaluation(d)),
}


def numbers(result):
    """Every number in a result of any kind, in order. For a display, those that it drew."""
    if isinstance(result, str):  # labels and names may differ; a verdict may not
        return [float(result == "a")] if result in ("a", "b") else []
    if result is None or isinstance(result, Number | np.bool_):
        return [np.nan if result is None else float(result)]
    if hasattr(result, "figure_"):
        result = [line.get_xydata() for ax in result.figure_.axes for line in ax.lines]
    elif dataclasses.is_dataclass(result):
        result = vars(result)
    if isinstance(result, Mapping):
        result = list(result.values())
    assert isinstance(result, Sequence | np.ndarray), type(result)
    return [number for part in result for number in numbers(part)]

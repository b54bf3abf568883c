"""The picture at the top of each display's page, and that of the validity study."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.datasets import load_diabetes, load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import sklearn_evalkit as ek

X, PROGRESS = load_diabetes(return_X_y=True, scaled=False)
Y = PROGRESS > 200
TREE = DecisionTreeClassifier(max_depth=2, random_state=0)
MODELS = {"lda": LinearDiscriminantAnalysis(), "bayes": GaussianNB(), "tree": TREE}


def _evaluation(*names):
    return ek.evaluate({name: MODELS[name] for name in names or MODELS}, X, Y, random_state=0)


def _ranks():
    scores = np.random.default_rng(0).normal([0.84, 0.83, 0.80, 0.77], 0.015, (12, 4))
    return {
        i: dict(zip(("forest", "svm", "knn", "tree"), row, strict=True))
        for i, row in enumerate(scores)
    }


def _race():
    grid = {"max_depth": [1, 2, 3, 5], "min_samples_leaf": [1, 10, 20, 40]}
    return ek.RaceSearchCV(TREE, grid, scoring="roc_auc", random_state=0).fit(X, Y)


PICTURES = {
    "BiasVarianceDisplay": lambda kind: kind.from_estimator(
        DecisionTreeRegressor(random_state=0),
        X,
        PROGRESS,
        param_name="max_depth",
        param_range=[1, 2, 4, 8],
        random_state=0,
    ),
    "ComparisonDisplay": lambda kind: kind.from_evaluation(_evaluation(), "roc_auc"),
    "ConfusionDisplay": lambda kind: kind.from_evaluation(
        ek.evaluate(GaussianNB(), *load_iris(return_X_y=True), random_state=0)
    ),
    "CostCurve": lambda kind: kind.from_evaluation(_evaluation("lda", "tree"), x_axis="cost_ratio"),
    "CriticalDifferenceDisplay": lambda kind: kind.from_results(_ranks()),
    "DecisionCurveDisplay": lambda kind: kind.from_evaluation(_evaluation("lda", "tree")),
    "ImportanceDisplay": lambda kind: kind.from_estimator(
        LinearRegression(), load_diabetes(as_frame=True).data, PROGRESS, "r2", cv=5, random_state=0
    ),
    "LearningDisplay": lambda kind: kind.from_estimator(MODELS, X, Y, "roc_auc", random_state=0),
    "RaceDisplay": lambda kind: kind.from_search(_race()),
    "ReliabilityDisplay": lambda kind: kind.from_evaluation(_evaluation("lda", "bayes")),
    "ResidualDisplay": lambda kind: kind.from_evaluation(
        ek.evaluate(LinearRegression(), X, PROGRESS, random_state=0)
    ),
    "RocDisplay": lambda kind: kind.from_evaluation(_evaluation("lda", "tree")),
    "ScoreDisplay": lambda kind: kind.from_evaluation(
        _evaluation(), "roc_auc", by={"sex": X[:, 1]}
    ),
    "ThresholdDisplay": lambda kind: kind.from_evaluation(_evaluation("lda")),
}


def draw(name):
    PICTURES[name](getattr(ek, name))


def false_winners():
    cells = pd.read_csv(Path(__file__).with_name("results") / "validity_cells.csv")
    tests = {
        "compare": "false_positives",
        "Nadeau and Bengio's t-test": "nadeau_bengio_false_positives",
        "The plain paired t-test": "paired_t_false_positives",
    }
    ax = plt.subplots(figsize=(8, 2.4), layout="constrained")[1]
    for place, column in enumerate(tests.values()):
        rates = cells[column].dropna()
        jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(rates))
        ax.scatter(rates, place + jitter, 8, color="0.4" if place else "C0", alpha=0.4, lw=0)
    ax.axvline(0.05, color="black", linestyle="--", linewidth=1)
    ax.set_yticks(range(len(tests)), tests)
    ax.invert_yaxis()
    ax.set_xlabel("Share of runs with a false winner; a dot for each setting. The line is 0.05.")

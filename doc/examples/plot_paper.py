"""
A paper: several models on several data sets
============================================

Four classifiers meet twelve data sets: four that scikit-learn ships, and eight simulated ones.
"""

from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from sklearn_evalkit import (
    CriticalDifferenceDisplay,
    bayesian_signed_rank_test,
    evaluate,
    rank_models,
)

data = {
    "iris": datasets.load_iris(return_X_y=True),
    "wine": datasets.load_wine(return_X_y=True),
    "breast cancer": datasets.load_breast_cancer(return_X_y=True),
    "digits": datasets.load_digits(return_X_y=True),
    "moons": datasets.make_moons(300, noise=0.3, random_state=0),
    "circles": datasets.make_circles(300, noise=0.2, factor=0.5, random_state=0),
    "quantiles": datasets.make_gaussian_quantiles(n_samples=300, n_features=4, random_state=0),
    "Hastie": datasets.make_hastie_10_2(400, random_state=0),
}
for k in (3, 6, 9, 12):
    data[f"clusters, {k} features"] = datasets.make_classification(
        300, n_informative=k, random_state=k
    )

models = {
    "SVM": make_pipeline(StandardScaler(), SVC()),
    "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
    "naive Bayes": GaussianNB(),
    "tree": DecisionTreeClassifier(random_state=0),
}
folds = StratifiedKFold(10, shuffle=True, random_state=0)  # a plain cv=10 does not shuffle
results = {name: evaluate(models, X, y, cv=folds) for name, (X, y) in data.items()}
ranking = rank_models(results, "accuracy")
print(ranking)

# %%
# The table for the paper. It needs ``\usepackage{booktabs}``. A dagger marks each model that cannot
# be told from the best.

print(ranking.to_latex(digits=3, mark_ties=True))

# %%
# The critical-difference diagram. A bar joins models that cannot be told apart. Nemenyi's test
# is the classic one, and more cautious here; leave ``method`` out for the Wilcoxon tests of the
# table.

_ = CriticalDifferenceDisplay.from_results(results, "accuracy", method="nemenyi")

# %%
# The decision
# ------------
# A test that finds no difference does not show that there is none. So ask how likely it is that
# the leader beats the runner-up by more than a point.

first, second = ranking[:2]
scores = dict(zip(ranking.models, ranking.scores.T, strict=True))
chances = bayesian_signed_rank_test(
    scores[first.model], scores[second.model], rope=0.01, random_state=0
)
beaten = [row.model for row in ranking if not set(row.groups) & set(first.groups)]
print(f"Recommend {first.model}. It is significantly better than: {', '.join(beaten) or 'none'}.")
print(f"It leads {second.model} by more than a point with probability {chances.a_better:.2f}.")

"""
Quick start
===========

A splitter and a scorer string of ours go into an ordinary search. Then the winner's cost curve
shows what it costs to use, and which threshold to take if a miss costs five false alarms. Last,
one call writes a report that compares it with a simpler model.
"""

from sklearn.datasets import load_breast_cancer
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from sklearn_evalkit import (
    CostCurve,
    RepeatedStratifiedHoldOut,
    compare_candidates,
    evaluate,
    report,
)

data = load_breast_cancer()
X, y = data.data, data.target_names[data.target]
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.4, stratify=y, random_state=0)

search = GridSearchCV(
    make_pipeline(StandardScaler(), SelectKBest(), LogisticRegression()),
    {"selectkbest__k": [1, 3, 10, 30]},
    cv=RepeatedStratifiedHoldOut(random_state=0),
    scoring="neg_cost_curve_area",
    error_score="raise",
).fit(X_train, y_train)

print(f"Best: {search.best_params_}")
print(f"Area under the cost curve, in the search: {-search.best_score_:.4f}")
print(f"Area under the cost curve, on the test set: {-search.score(X_test, y_test):.4f}\n")

# %%
# Which of the other candidates are really worse? This refits nothing.

print(compare_candidates(search, X_train, y_train))

# %%
# The cost curve on the test set. Lower is better.

display = CostCurve.from_estimator(
    search, X_test, y_test, pos_label="malignant", name="logistic", cost_ratio=5
)
display.figure_.savefig("cost_curve.png", dpi=120, bbox_inches="tight")
print("\nSaved cost_curve.png")

# %%
# Is it better than naive Bayes, and can its probabilities be trusted? ``cv="prefit"`` tests fitted
# models as they are. Here is :download:`the report <report.html>` that this saves.

models = {"logistic": search, "naive Bayes": GaussianNB().fit(X_train, y_train)}
ev = evaluate(models, X_test, y_test, cv="prefit", pos_label="malignant")
page = report(ev, title="Finding malignant tumours")
page.save("report.html")
print(f"\n{page}\n\nSaved report.html")

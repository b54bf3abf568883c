"""
Quick start
===========

Two models predict whose diabetes will progress fast. How good is each, and is one really better?
``evaluate`` does all the fitting, and each question reads its record.
"""

from sklearn.datasets import load_diabetes
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.tree import DecisionTreeClassifier

from sklearn_evalkit import compare, evaluate, report, summarize

X, progress = load_diabetes(return_X_y=True, scaled=False)
y = progress > 200
tree = DecisionTreeClassifier(max_depth=2, random_state=0)
ev = evaluate({"lda": LinearDiscriminantAnalysis(), "tree": tree}, X, y, random_state=0)

print(summarize(ev, ["roc_auc", "recall"]), end="\n\n")

# %%
# ``low`` and ``high`` are a 95% interval. Those of the AUC overlap, but the models were tested on
# the same rows, so ask for their difference:

print(compare(ev, "roc_auc"), end="\n\n")

# %%
# One call puts such answers on :download:`a page <report.html>` to send on. Given what errors
# cost, by (true, predicted) label, it answers in money.

page = report(ev, cost_matrix={(True, False): 500, (False, True): 100}, by={"age": X[:, 0]})
page.save("report.html")
print(f"{page}\n\nSaved report.html\n")

# %%
# Inside scikit-learn
# -------------------
# Our splitters and scorer strings also go into an ordinary search. This one tunes the tree for any
# cost of errors.

from sklearn.model_selection import GridSearchCV, train_test_split

from sklearn_evalkit import CostCurve, RepeatedStratifiedHoldOut

X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.4, stratify=y, random_state=0)
search = GridSearchCV(
    tree,
    {"max_depth": [1, 2, 4], "min_samples_leaf": [5, 20]},
    cv=RepeatedStratifiedHoldOut(random_state=0),
    scoring="neg_cost_curve_area",
).fit(X_train, y_train)
print(f"Best: {search.best_params_}")

# %%
# Our displays work like scikit-learn's. The cost curve shows what the tuned tree costs to use,
# lower being better, and which threshold to take if a miss costs five false alarms.

disp = CostCurve.from_estimator(search, X_test, y_test, name="tuned tree", cost_ratio=5)
disp.figure_.savefig("cost_curve.png", dpi=120, bbox_inches="tight")
print("Saved cost_curve.png")

"""
Skewed classes: why accuracy misleads
=====================================

One handwritten digit in ten is an 8. Which model finds them?
"""

import matplotlib.pyplot as plt
from sklearn.datasets import load_digits
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from sklearn_evalkit import (
    ConfusionDisplay,
    RocDisplay,
    ThresholdDisplay,
    compare,
    evaluate,
    summarize,
)

X, digit = load_digits(return_X_y=True)
y = digit == 8
models = {
    "never": DummyClassifier(),
    "bayes": GaussianNB(var_smoothing=0.01),
    "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
}
ev = evaluate(models, X, y, random_state=0)

# %%
# By accuracy, never saying "8" is right nine times in ten, and beats naive Bayes.

print(summarize(ev, "accuracy"))

# %%
# The confusion matrix shows what each model does. Each row is a true class.

_ = ConfusionDisplay.from_evaluation(ev)

# %%
# Precision is the share of alarms that are right, and recall the share of 8s that are found.
# F1 weighs them equally, and F2 favours recall.

print(summarize(ev, ["precision", "recall", "f1", "f2"]))

# %%
# All of that holds at one threshold. The curves show every threshold. With a rare class the ROC
# curve looks kind, because false alarms are measured against the many negatives.

figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.8), layout="constrained")
ThresholdDisplay.from_evaluation(ev, kind="pr", ax=left)
_ = RocDisplay.from_evaluation(ev, ax=right)

# %%
# The decision
# ------------

table = compare(ev, "average_precision", baseline="logistic")
print(table)
if all(row.winner == "logistic" for row in table):
    print("\nUse logistic: it ranks the 8s better than both rivals.")

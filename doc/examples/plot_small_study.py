"""
A small study: four ways to estimate one accuracy
=================================================

With 80 patients, how accurate is the model, and can we claim more than 80%?
"""

import matplotlib.pyplot as plt
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import resample

from sklearn_evalkit import Bootstrap, RepeatedStratifiedHoldOut, evaluate, point632, summarize

X, y = load_breast_cancer(return_X_y=True)
X, y = resample(X[:, :5], y, n_samples=80, replace=False, stratify=y, random_state=0)
model = {"logistic": make_pipeline(StandardScaler(), LogisticRegression())}

designs = {
    "one hold-out": RepeatedStratifiedHoldOut(1, random_state=0),
    "30 hold-outs": RepeatedStratifiedHoldOut(random_state=0),
    "10-fold": StratifiedKFold(10, shuffle=True, random_state=0),
    "leave-one-out": LeaveOneOut(),
    "out of bag": Bootstrap(random_state=0),
}
evaluations = {
    name: evaluate(model, X, y, cv=cv, include_train=True) for name, cv in designs.items()
}
rows = {name: summarize(ev, "accuracy")[0] for name, ev in evaluations.items()}
for name, row in rows.items():
    print(f"{name:14} {row.estimate:.3f}  from {row.low:.3f} to {row.high:.3f}  ({row.method})")

# %%
# Each of those is about a model trained on fewer than 80 distinct rows. The .632+ estimate is
# about the model fitted on all of them. It needs no new fit, and it has no interval.

corrected = point632(evaluations["out of bag"], "accuracy")
print(corrected)

# %%
# The designs agree far more closely than any of them knows the answer. More resampling cannot
# narrow the intervals: only more patients can.

figure, ax = plt.subplots(figsize=(6.4, 3.2), layout="constrained")
for name, row in rows.items():
    ax.plot([row.low, row.high], [name, name], color="C0")
    ax.plot(row.estimate, name, "o", color="C0")
ax.plot(corrected[0].point632_plus, ".632+", "D", color="C1")
ax.axvline(0.8, color="black", linestyle="--", linewidth=1)
_ = ax.set(xlabel="Accuracy, with 95% intervals", ylim=(5.5, -0.5))

# %%
# The decision
# ------------
# Pick the design before looking. Ours is the default, 30 hold-outs.

row = rows["30 hold-outs"]
print(f"Report {row.estimate:.0%} (95% interval {row.low:.0%} to {row.high:.0%}).")
print("We can claim more than 80%." if row.low > 0.8 else "To claim 80% we need more patients.")

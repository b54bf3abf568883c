"""
Choose a model and a threshold when a miss costs more
=====================================================

We want to flag the patients whose diabetes will advance most within a year. Missing one is
several times as bad as a needless check-up: between two and six times, and we guess three.
"""

from sklearn.datasets import load_diabetes
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from sklearn_evalkit import CostCurve, ThresholdDisplay, compare_costs, evaluate

X, progression = load_diabetes(return_X_y=True)
y = ["fast" if value > 200 else "slow" for value in progression]
models = {
    "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
    "tree": DecisionTreeClassifier(max_depth=3, random_state=0),
}
ev = evaluate(models, X, y, pos_label="fast", random_state=0)

# %%
# Who is cheapest at which cost?
# ------------------------------
# The strip names the winner. At the far ends no model beats flagging nobody, or everybody.

_ = CostCurve.from_evaluation(ev, x_axis="cost_ratio", cost_ratio=3, plot_chance_level=True)

# %%
# In the range that we believe in:

print(compare_costs(ev, cost_ratio=(2, 6)))

# %%
# How much does the threshold matter?
# -----------------------------------

costs = {("fast", "slow"): 3, ("slow", "fast"): 1}  # (true, predicted)
_ = ThresholdDisplay.from_evaluation(ev, cost_matrix=costs)

# %%
# The decision
# ------------

(best,) = compare_costs(ev, cost_ratio=3)
final = FixedThresholdClassifier(
    models[best.model],
    threshold=best.threshold,
    pos_label="fast",
    response_method=best.response_method,
).fit(X, y)
print(f"Use {best.model}, and flag a patient from a probability of {best.threshold:.2f}.")
print(f"That flags {(final.predict(X) == 'fast').mean():.0%} of them.")
print(f"Its lead over {best.runner_up} is {'' if best.resolved else 'not '}beyond doubt.")

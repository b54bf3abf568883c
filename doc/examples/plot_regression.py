"""
Regression: errors, risks, and bias against variance
====================================================

We predict the progress of diabetes from ten measurements. Is least squares enough, or would a
more flexible model do better?
"""

import numpy as np
from sklearn.base import clone
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeRegressor

from sklearn_evalkit import (
    BiasVarianceDisplay,
    ComparisonDisplay,
    DisjointHoldOut,
    ResidualDisplay,
    bias_variance,
    compare,
    empirical_risk,
    evaluate,
    structural_risk,
    summarize,
)

X, y = load_diabetes(return_X_y=True)

# %%
# Least squares has a closed form, w = (XᵀX)⁻¹ Xᵀy, and that is what
# ``LinearRegression`` finds.

with_ones = np.column_stack([X, np.ones(len(X))])
weights = np.linalg.solve(with_ones.T @ with_ones, with_ones.T @ y)
linear = LinearRegression().fit(X, y)
print("The same predictions:", np.allclose(with_ones @ weights, linear.predict(X)))

# %%
# Four measures of error, from one set of fits. Scorers negate a loss, so that greater is better.

models = {
    "least squares": LinearRegression(),
    "tree": DecisionTreeRegressor(max_depth=6, random_state=0),
}
ev = evaluate(models, X, y, random_state=0)
metrics = {
    "-MSE": "neg_mean_squared_error",
    "-RMSE": "neg_root_mean_squared_error",
    "-MAE": "neg_mean_absolute_error",
    "R2": "r2",
}
print(summarize(ev, metrics))

# %%
# A residual is the true value less the prediction. Those of least squares stay about zero. Those of
# the tree fall: its high predictions are too high, and its low ones too low.

_ = ResidualDisplay.from_evaluation(ev)

# %%
# The three risks
# ---------------
# The empirical risk is the loss on the training rows, and flatters the tree. The structural risk
# adds a price for each coefficient or leaf; we take twice the noise variance over the number of
# rows, as Mallows does. The expected risk, the loss on new rows, is what both stand in for.

price = 2 * empirical_risk(y, linear.predict(X), loss="squared") / len(y)
for row, complexity in zip(summarize(ev, metrics["-MSE"]), ("l0", "n_leaves"), strict=True):
    model = clone(models[row.model]).fit(X, y)
    empirical = empirical_risk(y, model.predict(X), loss="squared")
    structural = structural_risk(model, X, y, loss="squared", complexity=complexity, alpha=price)
    print(
        f"{row.model}: empirical {empirical:.0f}, structural {structural:.0f}, "
        f"expected {-row.estimate:.0f}"
    )

# %%
# Why does each err?
# ------------------
# This needs training sets that share no row. Real data do not tell noise from bias.

disjoint = evaluate(models, X, y, cv=DisjointHoldOut(random_state=0))
print(bias_variance(disjoint))

# %%
# The first few levels of a tree lower its bias. Further ones only add variance.

_ = BiasVarianceDisplay.from_estimator(
    models["tree"], X, y, param_name="max_depth", param_range=range(1, 9), random_state=0
)

# %%
# The decision
# ------------

_ = ComparisonDisplay.from_evaluation(ev, "neg_root_mean_squared_error")
(verdict,) = compare(ev, "neg_root_mean_squared_error")
print(f"Use {verdict.winner}: its RMSE is lower by {verdict.low:.1f} to {verdict.high:.1f}.")

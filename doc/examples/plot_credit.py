"""
Credit: which loans to refuse, and what it will cost
====================================================

A lender loses 60% of a loan that goes bad, and 400 in profit by refusing a good one. Which model
and which rule cost least, and what cost should go into the budget? The loans are simulated.
"""

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from sklearn_evalkit import (
    ImportanceDisplay,
    MinimumCostClassifier,
    ReliabilityDisplay,
    ScoreDisplay,
    compare,
    compare_subgroups,
    evaluate,
    get_scorer,
    make_cost_scorer,
    report,
    select_best,
    summarize,
    weak_segments,
)

rng = np.random.default_rng(0)


def simulate_loans(n):
    X = pd.DataFrame(
        {
            "amount": rng.lognormal(8, 0.9, n).round(),
            "debt_ratio": rng.beta(2, 4, n),
            "late_payments": rng.poisson(0.7, n),
            "years_in_job": rng.exponential(5, n),
        }
    )
    channel = rng.choice(["branch", "broker", "online"], n, p=[0.5, 0.3, 0.2])
    risk = 6 * (X.debt_ratio - 0.33) + 0.9 * (X.late_payments - 0.7) - 0.15 * (X.years_in_job - 5)
    risk = np.where(channel == "online", 0.3 * risk, risk)  # what they state online says little
    return X, np.where(rng.random(n) < expit(risk - 2), "bad", "good"), channel


X, y, channel = simulate_loans(3000)
models = {
    "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
    "boosting": HistGradientBoostingClassifier(max_depth=3, max_iter=40),
}
ev = evaluate(models, X, y, pos_label="bad", random_state=0)

# %%
# Can the probabilities be trusted?
# ---------------------------------
# The rule below multiplies them by money, so they must mean what they say. They do where the
# diagonal stays inside the band.

_ = ReliabilityDisplay.from_evaluation(ev)

# %%
# Each loan's own cost
# --------------------
# A cost's key is (true, predicted), and its value may be one cost a row. We score three rules on
# the same stored probabilities. The last refuses a loan when the expected loss is greater than the
# expected profit, so it is stricter with large loans. A scorer negates the cost.

costs = {("bad", "good"): 0.6 * X["amount"], ("good", "bad"): 400}
average_costs = {("bad", "good"): 0.6 * X["amount"].mean(), ("good", "bad"): 400}
cost = make_cost_scorer(costs)
decided = ev.decide(cost_matrix=costs)
rules = {
    "refuse from 0.5": ev,
    "one threshold for all": ev.decide(cost_matrix=average_costs),
    "a threshold for each loan": decided,
}
for rule, under_rule in rules.items():
    for row in summarize(under_rule, cost):
        print(f"{rule:26} {row.model}: {-row.estimate:.0f} ({-row.high:.0f} to {-row.low:.0f})")

# %%
# Is the gain of each step real? To test rules against each other, rename them and merge them.

first, *others = (
    each.select("logistic").rename({"logistic": rule}) for rule, each in rules.items()
)
print(compare(first.merge(*others), cost))

# %%
# Under the last rule, is either model cheaper by more than 10 a loan? That is what ``rope`` asks.

print(compare(decided, cost, rope=10))

# %%
# A review of the riskiest 5%
# ---------------------------
# Staff can read one application in twenty. Precision is the share of those that would go bad, and
# recall the share of all bad loans that they would see.

review = {
    "precision in the top 5%": get_scorer("precision_at_top", top=0.05),
    "recall in the top 5%": get_scorer("recall_at_top", top=0.05),
}
_ = ScoreDisplay.from_evaluation(ev, review)

# %%
# Does it work for every channel?
# -------------------------------
# The models never saw the channel, but we can still ask. They rank online loans much worse.

_ = ScoreDisplay.from_evaluation(ev, "roc_auc", by=channel)
print(compare_subgroups(ev, "roc_auc", by=channel))

# %%
# The decision
# ------------
# The cheaper of two models looks a little better than it is, because we picked it.
# :func:`~sklearn_evalkit.select_best` takes that luck off. The model to deploy carries the rule
# with it; it will meet new loans, so their cost is a function of X.


def loss_if_bad(X):
    return 0.6 * X["amount"]


(best,) = select_best(decided, cost, random_state=0)
final = MinimumCostClassifier(
    models[best.model], {("bad", "good"): loss_if_bad, ("good", "bad"): 400}
).fit(X, y)
print(f"Use {best.model}. It refuses {(final.predict(X) == 'bad').mean():.0%} of the loans.")
print(f"Budget {-best.corrected_score:.0f} a loan ({-best.high:.0f} to {-best.low:.0f}).")

# %%
# Where does the money go, and which columns save it?
# ---------------------------------------------------
# :func:`~sklearn_evalkit.weak_segments` searches for the loans that cost most, and a column's
# importance is what a loan would cost more without it.

print(weak_segments(decided, X.assign(channel=channel), model=best.model, loss=cost))
_ = ImportanceDisplay.from_estimator(final, X, y, cost, name="money", cv=5, random_state=0)

# %%
# Given the costs, a report answers in money. Its ``save`` writes the page; printed, it gives its
# opening.

print(report(ev, cost_matrix=costs, by=channel))

# %%
# A simulation lets us check that budget on next year's loans.

X_next, y_next, _ = simulate_loans(20_000)
next_year = evaluate(final, X_next, y_next, cv="prefit")
next_cost = make_cost_scorer({("bad", "good"): loss_if_bad(X_next), ("good", "bad"): 400})
print(f"Next year's cost: {-summarize(next_year, next_cost)[0].estimate:.0f} a loan.")

"""
A small clinical study: from development to external validation
===============================================================

We build a risk model for a complication from 300 patients. Doctors would give a preventive
treatment from a risk of 10% to 30%, depending on the patient. Does the model beat judging by age
alone, and does it hold at another hospital? The patients are simulated.
"""

import numpy as np
from scipy.special import expit
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from sklearn_evalkit import (
    Bootstrap,
    DecisionCurveDisplay,
    ReliabilityDisplay,
    RocDisplay,
    calibration,
    compare,
    evaluate,
    get_scorer,
    point632,
    summarize,
)

rng = np.random.default_rng(0)


def simulate_patients(n, baseline):
    X = rng.normal(size=(n, 10))  # age, three markers that matter, and six that do not
    risk = expit(baseline + X[:, :4] @ [0.7, 0.9, 0.7, 0.5])
    return X, rng.random(n) < risk


X, y = simulate_patients(300, baseline=-1.6)
only_age = make_column_transformer(("passthrough", [0]))
models = {"full": LogisticRegression(), "age": make_pipeline(only_age, LogisticRegression())}
ev = evaluate(models, X, y, random_state=0)
print(f"{y.sum()} of {len(y)} patients had the complication.")

# %%
# Discrimination: does it put the right patients first?
# -----------------------------------------------------
# The AUC, or c-statistic, is the chance that a patient with the complication gets a higher risk
# than one without. Two intervals do not tell whether two models differ; the paired test does.
# With so few events, even a lead of 0.09 may be luck.

_ = RocDisplay.from_evaluation(ev)
print(summarize(ev, "roc_auc"), compare(ev, "roc_auc"), sep="\n\n")

# %%
# Calibration: does 20% mean 20%?
# -------------------------------
# A slope below 1 means risks that are too extreme, as is usual with ten predictors and few events.
# Its interval holds 1, but it is wide: this study cannot vouch for the risks.

print(calibration(ev.select("full")))

# %%
# Net benefit: would it help to act on it?
# ----------------------------------------
# A model helps at the thresholds where it lies above both treating all and treating none. The
# full model does from 10% to 30%, but again its lead over age alone is not beyond doubt.

thresholds = np.linspace(0.02, 0.5, 49)
_ = DecisionCurveDisplay.from_evaluation(ev, thresholds=thresholds)
benefit = get_scorer("net_benefit", threshold=0.2)
print(compare(ev, benefit))

# %%
# Optimism: what will the final model score?
# ------------------------------------------
# So far each fit saw 200 patients. The model that we publish is fitted on all 300, and its
# ``apparent`` score on those same patients is too good. A bootstrap corrects it, in two ways:
# ``optimism_corrected`` is Harrell's, and ``point632_plus`` that of Efron and Tibshirani.

bootstrap = Bootstrap(200, random_state=0)
resampled = evaluate({"full": models["full"]}, X, y, cv=bootstrap, include_train=True)
(auc,) = point632(resampled, "roc_auc")
for field in ("apparent", "optimism_corrected", "point632_plus", "out_of_bag"):
    print(f"{field:19} {getattr(auc, field):.3f}")

# %%
# External validation
# -------------------
# Another hospital has 800 patients, who are sicker in ways that we do not measure.
# ``cv="prefit"`` tests the fitted models as they are. Any other ``cv`` would fit them again.

fitted = {name: model.fit(X, y) for name, model in models.items()}
X_other, y_other = simulate_patients(800, baseline=-0.8)
outside = evaluate(fitted, X_other, y_other, cv="prefit")
print(summarize(outside, {"AUC": "roc_auc", "net benefit at 20%": benefit}))

# %%
# The ranking holds, but the curve lies above the diagonal: here the risks are too low.

_ = ReliabilityDisplay.from_evaluation(outside.select("full"))

# %%
# The decision
# ------------
# The larger sample settles what our own could not.

(gain,) = compare(outside, benefit)
events = {row.metric: row for row in calibration(outside.select("full"))}["observed_expected"]
print(
    f"At a threshold of 20%, the full model is worth {100 * gain.difference:.1f} more true cases "
    f"in 100 patients\nthan age alone ({100 * gain.low:.1f} to {100 * gain.high:.1f})."
)
print(
    f"The other hospital has {events.estimate:.2f} times the predicted events "
    f"({events.low:.2f} to {events.high:.2f})."
)
if events.low > 1 or events.high < 1:
    print("Recalibrate the model before it is used there.")

"""
Training runs: is it the network, or the seed?
==============================================

Two networks read handwritten digits. Each is trained five times on one training set, and tested on
one test set. Is the wide one really better?
"""

import matplotlib.pyplot as plt
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

from sklearn_evalkit import (
    ConfusionDisplay,
    Evaluation,
    ScoreDisplay,
    compare,
    evaluate,
    hard_rows,
    summarize_classes,
)

X, y = load_digits(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(
    X / 16, y, test_size=0.5, stratify=y, random_state=0
)


def train(width, seed):
    network = MLPClassifier([width], learning_rate_init=0.01, tol=0.01, random_state=seed)
    return network.fit(X_train, y_train)


runs = {
    "wide": [train(64, seed) for seed in range(5)],
    "narrow": [train(6, seed) for seed in range(5)],
}
ev = evaluate(runs, X_test, y_test, cv="prefit")
scores = ev.scores("accuracy")
for name, of_runs in scores.items():
    print(f"{name:7}", of_runs.round(3))

# %%
# One run each can mislead
# ------------------------
# Take the luckiest and the unluckiest run of the *same* network. A test of two fitted models
# finds a winner, and rightly: these two do differ. But that says nothing of the design.

lucky, unlucky = scores["narrow"].argmax(), scores["narrow"].argmin()
pair = {"lucky": runs["narrow"][lucky], "unlucky": runs["narrow"][unlucky]}
print(compare(evaluate(pair, X_test, y_test, cv="prefit"), "accuracy"))

# %%
# All the runs
# ------------
# With a list of runs, the intervals and the test allow for both kinds of luck: that of the test
# rows, and that of the seed.

_ = ScoreDisplay.from_evaluation(ev, ["accuracy", "neg_log_loss"])
print(compare(ev, "accuracy"))

# %%
# Networks from PyTorch or any other tool come in as arrays, one for each run.

arrays = {
    name: [{"predict_proba": network.predict_proba(X_test)} for network in networks]
    for name, networks in runs.items()
}
(verdict,) = compare(Evaluation.from_test_set(y_test, arrays), "accuracy")
print(f"The same difference: {verdict.difference:.4f}")

# %%
# Where does the wide network err?
# --------------------------------

wide = ev.select("wide")
_ = ConfusionDisplay.from_evaluation(wide)
for row in sorted(summarize_classes(wide, "recall"), key=lambda row: row.estimate)[:3]:
    print(f"It finds {row.estimate:.0%} of the {row.label}s ({row.low:.0%} to {row.high:.0%}).")

# %%
# These are the images with the greatest loss over its five runs.

figure, axes = plt.subplots(1, 8, figsize=(8, 1.5), layout="constrained")
for ax, hard in zip(axes, hard_rows(wide, n=8), strict=True):
    ax.imshow(X_test[hard.row].reshape(8, 8), cmap="gray_r")
    ax.set_title(f"{hard.y_true}, read as {hard.predicted}", fontsize=9)
    ax.set_axis_off()

# %%
# The decision
# ------------
# It holds for this training set. To allow for the luck of that too, pass unfitted models to
# :func:`~sklearn_evalkit.evaluate`, which resamples it.

print(f"Winner: {verdict.winner}, by {100 * verdict.low:.1f} to {100 * verdict.high:.1f} points.")

r"""
Zhou's chapter 2, worked through
================================

This follows 模型评估与选择, the chapter on evaluating and choosing models in Zhou Zhihua's
*Machine Learning*, in the book's order. :doc:`../zhou` lists its Chinese terms.

One task runs through most of it. From ten measurements of 442 patients, we predict whose diabetes
will advance fast within a year. As in the book, m is a number of rows.

.. currentmodule:: sklearn_evalkit
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats
from sklearn.datasets import load_diabetes
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import (
    GridSearchCV,
    LeaveOneOut,
    RepeatedStratifiedKFold,
    StratifiedKFold,
    train_test_split,
)
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import sklearn_evalkit as ek

X, progress = load_diabetes(return_X_y=True)
y = progress > 200
print(f"{y.sum()} of {len(y)} patients are positive.")

# %%
# .. _zhou-error:
#
# Error and overfitting
# ---------------------
# The *error rate* of a model f is the share of rows that it gets wrong, and *accuracy* is the
# rest. With :math:`\mathbb{I}` equal to 1 where its condition holds, and 0 elsewhere,
#
# .. math:: E = \frac{1}{m} \sum_{i=1}^{m} \mathbb{I}(f(x_i) \ne y_i).
#
# On the training rows that is the *empirical error*. What we care about is the error on new rows,
# the *generalisation error*. We grow deeper and deeper trees, and measure both. Scorers negate a
# loss, so that greater is always better; hence the minus signs.

depths = range(1, 11)
trees = {str(depth): DecisionTreeClassifier(max_depth=depth, random_state=0) for depth in depths}
grown = ek.evaluate(trees, X, y, include_train=True, random_state=0)

_, ax = plt.subplots(figsize=(6, 3.4), layout="constrained")
for rows, label in (("test", "On new rows"), ("train", "On the training rows")):
    errors = [-each.mean() for each in grown.scores("neg_error_rate", on=rows).values()]
    ax.plot(depths, errors, "o-", label=label)
ax.set(xlabel="Depth of the tree", ylabel="Error rate")
_ = ax.legend()

# %%
# A deep tree makes almost no error on its training rows, yet does worse than a shallow one on new
# rows. It has learnt the accidents of its sample: it *overfits*. A model too simple to learn the
# pattern *underfits*, and errs on both. So we must test on rows that the model has not seen.
#
# .. _zhou-resampling:
#
# Hold-out, cross-validation and the bootstrap
# --------------------------------------------
# There are three ways to get such rows from one data set.
#
# - A *hold-out* sets some rows aside, often a third. It is *stratified* if both parts keep the
#   class shares. One split is a matter of luck, so we repeat it and average.
# - *k-fold cross-validation* cuts the rows into k parts, and tests on each after training on the
#   others. With k = m it is *leave-one-out*.
# - The *bootstrap* draws m training rows with replacement, and tests on the rows never drawn, which
#   are *out of bag*.
#
# A row escapes one draw with chance :math:`1 - 1/m`, so it escapes all m with chance
#
# .. math:: \left(1 - \frac{1}{m}\right)^m \to \frac{1}{e} \approx 0.368.

bootstrap = ek.Bootstrap(100, random_state=0)
out_of_bag = np.mean([len(test) / len(y) for _, test in bootstrap.split(X)])
print(f"Out of bag: {out_of_bag:.3f}. By the formula: {(1 - 1 / len(y)) ** len(y):.3f}.")

# %%
# Here is one learner under each. The estimates agree far more closely than any of them knows the
# answer. More splits cannot shrink the intervals much; more patients would.

lda = LinearDiscriminantAnalysis()
designs = {
    "One hold-out": ek.RepeatedStratifiedHoldOut(1, random_state=0),
    "30 hold-outs": ek.RepeatedStratifiedHoldOut(30, random_state=0),
    "10-fold": StratifiedKFold(10, shuffle=True, random_state=0),
    "Leave-one-out": LeaveOneOut(),
    "Bootstrap": bootstrap,
}
_, ax = plt.subplots(figsize=(6, 2.6), layout="constrained")
for name, cv in designs.items():
    (row,) = ek.summarize(ek.evaluate(lda, X, y, cv=cv), "accuracy")
    ax.plot([row.low, row.high], [name, name], color="C0")
    ax.plot(row.estimate, name, "o", color="C0")
_ = ax.set(xlabel="Accuracy, with its 95% interval", ylim=(4.5, -0.5))

# %%
# .. _zhou-tuning:
#
# Tuning, and the final model
# ---------------------------
# Choosing a depth is learning too, so it must not see the test rows. A search splits the training
# rows again, and chooses on that *validation set*. We evaluate the search as a whole. Then we fit
# it on all the rows, and that is the model to deliver.

search = GridSearchCV(DecisionTreeClassifier(random_state=0), {"max_depth": [1, 2, 4, 8]}, cv=3)
tuned = ek.evaluate({"tuned": search}, X, y, cv=5)
print("Depth chosen on each split:", [each["max_depth"] for each in tuned.best_params["tuned"]])
print(f"Accuracy to expect: {ek.summarize(tuned, 'accuracy')[0].estimate:.3f}")
print("The final model:", search.fit(X, y).best_params_)

# %%
# .. _zhou-confusion:
#
# The confusion matrix, precision and recall
# ------------------------------------------
# An error rate hides which errors are made. The *confusion matrix* counts true positives (TP),
# false positives (FP), false negatives (FN) and true negatives (TN). The book puts the positive
# class first; scikit-learn and we put it last.

models = {"lda": lda, "tree": trees["3"]}
ev = ek.evaluate(models, X, y, random_state=0)
_ = ek.ConfusionDisplay.from_evaluation(ev)

# %%
# *Precision* P is the share of alarms that are right, and *recall* R the share of positives that
# are found. The F score joins them, with recall counting β times as much as precision.
#
# .. math::
#
#    P = \frac{TP}{TP + FP}, \qquad R = \frac{TP}{TP + FN}, \qquad
#    F_\beta = \frac{(1 + \beta^2) P R}{\beta^2 P + R}

print(ek.summarize(ev, ["precision", "recall", "f1", "f2"]))

# %%
# Thirty splits give thirty matrices. A *macro* average scores each and then averages, and a
# *micro* average adds up the cells first. The book's macro F1 is the F1 of the mean P and mean R.
# In ``summarize`` and the like, macro is ``average="splits"`` and micro ``average="rows"``.

for average in ("macro", "micro"):
    mean = ek.average_confusion_matrices(ev.confusion_matrices()["tree"], average=average)
    print(f"{average}: P {mean.precision:.3f}, R {mean.recall:.3f}, F1 {mean.fscore_of_means:.3f}")

# %%
# .. _zhou-curves:
#
# P-R and ROC curves
# ------------------
# A model gives each row a score, and calls it positive from some threshold on. Lower the
# threshold, and recall rises while precision tends to fall. That traces the *P-R curve*. A curve
# that encloses another belongs to the better model. Where curves cross, one summary is the
# *break-even point*, at which P = R.

_ = ek.ThresholdDisplay.from_evaluation(ev, kind="pr")

# %%
# The *ROC curve* draws the same sweep as the true against the false positive rate:
#
# .. math:: TPR = \frac{TP}{TP + FN}, \qquad FPR = \frac{FP}{FP + TN}.

_ = ek.RocDisplay.from_evaluation(ev)

# %%
# The area under it is the *AUC*. Take every pair of a positive and a negative row. The *rank loss*
# is the share of pairs in which the negative scores higher, with a tie counting half, and
# the AUC is 1 less that. We check that on one test set.

X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, stratify=y, random_state=0)
fitted = {name: model.fit(X_train, y_train) for name, model in models.items()}
risk = fitted["lda"].predict_proba(X_test)[:, 1]
gaps = risk[y_test][:, None] - risk[~y_test]
print(f"1 - rank loss: {1 - (gaps < 0).mean() - (gaps == 0).mean() / 2:.4f}")
print(f"AUC:           {ek.score_interval(y_test, risk, scoring='roc_auc').estimate:.4f}")

# %%
# .. _zhou-costs:
#
# Unequal costs and the cost curve
# --------------------------------
# Suppose that a miss costs :math:`c_{FN} = 5`, and a false alarm :math:`c_{FP} = 1`. The
# *cost-sensitive error rate* is :math:`(c_{FN} FN + c_{FP} FP) / m`. It falls when we stop cutting
# at a probability of 0.5, and predict the class of least expected cost.

costs = {(True, False): 5, (False, True): 1}  # (true, predicted)
for rule, predicted in (("0.5", risk >= 0.5), ("1/6", risk >= 1 / 6)):
    print(f"Cut at {rule}: {ek.expected_cost(y_test, predicted, cost_matrix=costs):.3f} a row")

# %%
# The costs and the share of positives p matter only through one number, the *probability cost* x.
# With :math:`FNR = 1 - TPR`, the cost on a scale from 0 to 1 is then a straight line in x:
#
# .. math::
#
#    x = \frac{p \, c_{FN}}{p \, c_{FN} + (1 - p) \, c_{FP}}, \qquad
#    \text{normalised cost} = x \cdot FNR + (1 - x) \cdot FPR.
#
# So each point of the ROC curve becomes a line from (0, FPR) to (1, FNR). The *cost curve* is the
# lowest of the lines at each x, and the area under it is the *expected total cost*.

disp = ek.CostCurve.from_predictions(y_test, risk, name="lda", plot_lines=True, cost_ratio=5)
disp.ax_.set_ylim(0, 0.6)
print(f"Our costs are at x = {ek.probability_cost(y_test.mean(), 5):.3f}.")
print(f"Expected total cost: {ek.cost_curve_area(y_test, risk):.3f}")

# %%
# .. _zhou-one-model:
#
# Testing one model
# -----------------
# A measured error is partly luck. A test asks how often luck alone would give a result as extreme
# as ours. That chance is the *p-value*, and below a set level, often 0.05, we reject luck.
#
# Is the true error rate at most :math:`\epsilon_0 = 0.1`? If it were exactly that, e or more
# errors in m test rows would have the chance below. This is the *binomial test*.
#
# .. math:: p = \sum_{i=e}^{m} \binom{m}{i} \epsilon_0^i (1 - \epsilon_0)^{m - i}

labels = {name: model.predict(X_test) for name, model in fitted.items()}
n_errors, m = (labels["lda"] != y_test).sum(), len(y_test)
print(f"{n_errors} errors in {m}: p = {ek.binomial_test(n_errors, m, 0.1).pvalue:.3f}")

counts = np.arange(31)
chances, is_extreme = stats.binom.pmf(counts, m, 0.1), counts >= n_errors
_, ax = plt.subplots(figsize=(6, 2.8), layout="constrained")
ax.bar(counts[~is_extreme], chances[~is_extreme], color="silver")
ax.bar(counts[is_extreme], chances[is_extreme], label="As many as ours, or more")
ax.set(xlabel="Errors, if the true rate were 0.1", ylabel="Chance")
_ = ax.legend()

# %%
# The p-value is the sum of the blue bars. If it is small, we reject the claim.
#
# With k error rates from k splits, of mean :math:`\mu` and standard deviation :math:`\sigma`, the
# *t-test* holds
#
# .. math:: t = \frac{\sqrt{k} \, (\mu - \epsilon_0)}{\sigma}
#
# against Student's t with :math:`k - 1` degrees of freedom. It takes the splits to be independent,
# which is what ``test_train_ratio=0`` says. They are not, since they share rows. Given the real
# ratio of test to training rows, the test corrects for that (Nadeau and Bengio, 2003). We test
# against 0.15, and the correction changes the verdict.

folds = ek.evaluate(models, X, y, cv=designs["10-fold"])
errors = {name: -scores for name, scores in folds.scores("neg_error_rate").items()}
for form, ratio in (("The book's", 0), ("Corrected", 1 / 9)):
    result = ek.resampled_ttest(errors["lda"], 0.15, test_train_ratio=ratio)
    print(f"{form}: t = {result.statistic:.2f}, p = {result.pvalue:.3f}")

# %%
# .. _zhou-two-models:
#
# Testing two models
# ------------------
# The *cross-validated t-test* is the same test on the k differences between two models' errors,
# against 0. A negative t says that the first errs less.

result = ek.resampled_ttest(errors["lda"], errors["tree"], test_train_ratio=0)
print(f"t = {result.statistic:.2f}, p = {result.pvalue:.3f}")

# %%
# Overlapping training sets make it find too many winners. *5 x 2 cross-validation* halves the rows
# five times, so that the two training sets of a repeat share nothing. With μ the mean difference
# of the first repeat, and :math:`\sigma_i^2` the sum of squares of repeat i's two differences
# about their mean, this t has 5 degrees of freedom:
#
# .. math:: t = \frac{\mu}{\sqrt{0.2 \sum_{i=1}^{5} \sigma_i^2}}.

five_by_two = RepeatedStratifiedKFold(n_splits=2, n_repeats=5, random_state=0)
scores = ek.evaluate(models, X, y, cv=five_by_two).scores("neg_error_rate")
result = ek.ttest_5x2cv(-scores["lda"], -scores["tree"], numerator="first_repeat")
print(f"t = {result.statistic:.2f}, p = {result.pvalue:.3f}")

# %%
# *McNemar's test* is for two fitted models on one test set. In their *contingency table*, only the
# rows on which they disagree count: b that only the first gets right, and c that only the second
# does. Equal models would have b ≈ c, so this is held against χ² with one degree of freedom:
#
# .. math:: \chi^2 = \frac{(|b - c| - 1)^2}{b + c}.

result = ek.mcnemar_test(y_test, labels["lda"], labels["tree"], method="chi2")
print(f"b = {result.only_a}, c = {result.only_b}")
print(f"chi2 = {result.statistic:.2f}, p = {result.pvalue:.3f}")

# %%
# In your own work, call :func:`compare`. It picks a test that fits the splits, and gives the size
# of the difference with its interval. With 30 splits it can tell what one test set could not.

_ = ek.ComparisonDisplay.from_evaluation(ev, "accuracy")
print(ek.compare(ev, "accuracy"))

# %%
# .. _zhou-ranks:
#
# Many models on many data sets
# -----------------------------
# Rank k models on each of N data sets, with 1 for the best and tied models sharing their ranks.
# Equal models would have about equal *average ranks* :math:`r_i`. *Friedman's test* measures how
# far these spread, and holds F against the F distribution with :math:`k - 1` and
# :math:`(k - 1)(N - 1)` degrees of freedom:
#
# .. math::
#
#    \chi^2 = \frac{12 N}{k (k + 1)} \left( \sum_{i=1}^{k} r_i^2 - \frac{k (k + 1)^2}{4} \right),
#    \qquad F = \frac{(N - 1) \chi^2}{N (k - 1) - \chi^2}.
#
# These are the ranks of the book's Table 2.5. It finds F = 24.429, above the critical 5.143, so the
# three models are not all alike. It makes no correction for ties; our default does.

ranks = {"A": [1, 1, 1, 1], "B": [2, 2.5, 2, 2], "C": [3, 2.5, 3, 3]}
table = pd.DataFrame(ranks, index=["D1", "D2", "D3", "D4"])
result = ek.friedman_test(table, greater_is_better=False, tie_correction=False)
print("Average ranks:", result.average_ranks.tolist())
print(f"F = {result.statistic:.3f}, critical value {stats.f.ppf(0.95, *result.df):.3f}")

# %%
# Which differ? By *Nemenyi's test*, those whose average ranks are further apart than the
# *critical difference*. The constant q comes from the studentized range, and is 2.344 for three
# models at the 0.05 level.
#
# .. math:: CD = q \sqrt{\frac{k (k + 1)}{6 N}}
#
# The book finds CD = 1.657. Only A and C are that far apart, so no bar joins them.

result = ek.posthoc_test(table, method="nemenyi", greater_is_better=False)
print(f"CD = {result.critical_difference:.3f}")
_ = ek.CriticalDifferenceDisplay.from_results(table, method="nemenyi", greater_is_better=False)

# %%
# .. _zhou-bias-variance:
#
# Bias and variance
# -----------------
# For a numeric target, the usual loss is the *mean squared error*. Imagine training on many data
# sets D. At one x, let :math:`f_D` be a fit's prediction, :math:`\bar f` the mean of those, y the
# true value, and :math:`y_D` the noisy one that we observe. The expected error has three parts:
#
# .. math::
#
#    \mathbb{E}(f_D - y_D)^2 = \underbrace{(\bar f - y)^2}_{\text{bias}^2}
#    + \underbrace{\mathbb{E}(f_D - \bar f)^2}_{\text{variance}}
#    + \underbrace{\mathbb{E}(y_D - y)^2}_{\text{noise}}.
#
# Only a simulation knows the true values, so we simulate a wave with noise of variance 0.25. What
# the picture calls bias is the squared term.

rng = np.random.default_rng(0)
x = rng.uniform(-3, 3, (600, 1))
truth = np.sin(2 * x[:, 0])
_ = ek.BiasVarianceDisplay.from_estimator(
    DecisionTreeRegressor(random_state=0),
    x,
    truth + rng.normal(0, 0.5, 600),
    param_name="max_depth",
    param_range=range(1, 11),
    truth=truth,
    random_state=0,
)

# %%
# A shallow tree cannot follow the wave, and its error is bias. A deep one follows the noise, and
# its error is variance. Lowering one raises the other: that is the *bias-variance dilemma*, and the
# reason behind the first picture on this page.

"""Metrics as a user would write them. The package knows nothing of them, and replays them."""

import numpy as np
from sklearn.metrics import make_scorer


def net_benefit(y, probability):
    treated = probability >= 0.1
    hits = np.count_nonzero(y[treated])
    return (hits - (np.count_nonzero(treated) - hits) / 9) / len(y)


def precision_in_top_fifth(y, score):
    n_top = -(-len(y) // 5)
    return np.count_nonzero(y[score.argsort()[-n_top:]]) / n_top


def sensitivity_at_specificity(y, score):
    """At a specificity of 0.8."""
    positives, negatives = score[y == 1], np.sort(score[y == 0])
    if not (len(positives) and len(negatives)):
        return np.nan
    return np.count_nonzero(positives > negatives[-1 - len(negatives) // 5]) / len(positives)


def median_absolute_error(y, predicted):
    errors = np.sort(np.abs(y - predicted))
    return (errors[len(y) // 2] + errors[(len(y) - 1) // 2]) / 2


OF_CLASSES = {
    f"own {function.__name__}": make_scorer(function, response_method="predict_proba")
    for function in (net_benefit, precision_in_top_fifth, sensitivity_at_specificity)
}
OF_VALUES = {
    "own median_absolute_error": make_scorer(median_absolute_error, greater_is_better=False)
}
SCORERS = OF_CLASSES | OF_VALUES


def true_scores(y, output, classify):
    if not classify:
        return {"own median_absolute_error": -median_absolute_error(y, output)}
    probability = 1 / (1 + np.exp(-output))
    functions = net_benefit, precision_in_top_fifth, sensitivity_at_specificity
    return {f"own {function.__name__}": function(y, probability) for function in functions}

"""Is the difference real?"""

from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from .._validation import Array, check_choice, check_fraction, check_non_negative
from ..evaluation._evaluation import Evaluation, record_of
from ..evaluation._measure import Measurement, measure_pooled
from ..evaluation._record import Record
from ..metrics._kernels import Metric, Scoring
from ..stats import ftest_5x2cv, resampled_ttest, ttest_5x2cv
from . import _notes
from ._one_split import bootstrap_spread, classic_outcome, classic_test, swapped_spread
from ._summarize import measure_for_design, note_gaps
from ._table import Table
from ._uncertainty import floor_of, method_name, obstacle, spread_of, widest
from ._verdicts import ComparisonRow, Gaps, Outcome, verdicts

_METHODS = ("auto", "corrected_t", "paired_t", "5x2cv_t", "5x2cv_f", "mcnemar", "delong")


def compare(
    ev: Evaluation,
    scoring: Any,
    *,
    alpha: float = 0.05,
    method: str = "auto",
    rope: float | None = None,
    baseline: str | None = None,
) -> Table[ComparisonRow]:
    """Test which models really differ, with a test that fits the design.

    Parameters
    ----------
    ev : Evaluation
        Of two or more models.
    scoring : str or scorer
        A scorer's name or a ``make_scorer`` object.
    alpha : float, default=0.05
        The accepted chance of naming any false winner. Intervals are at ``1 - alpha``.
    method : str, default="auto"
        Or a classic test, where the design allows it: ``"corrected_t"`` (Nadeau and Bengio),
        ``"paired_t"``, ``"5x2cv_t"``, ``"5x2cv_f"``, ``"mcnemar"`` or ``"delong"``.
    rope : float, optional
        The largest difference that does not matter. Adds the probabilities that each model is
        better by more than that, and that the two are equivalent.
    baseline : str, optional
        Compare each other model with this one only.

    Returns
    -------
    Table
        A row for each pair: ``model_a``, ``model_b``, ``difference`` (a - b; greater is better),
        ``low``, ``high``, ``pvalue`` (with Holm's adjustment), ``winner`` (None if the data
        cannot tell) and ``method``. With ``rope``, also ``a_better``, ``equivalent`` and
        ``b_better``.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.dummy import DummyClassifier
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from sklearn_evalkit import compare, evaluate
    >>> models = {"bayes": GaussianNB(), "guess": DummyClassifier()}
    >>> ev = evaluate(models, *load_iris(return_X_y=True), random_state=0)
    >>> compare(ev, "accuracy")[0].winner
    'bayes'
    """
    record, alpha = record_of(ev), check_fraction(alpha, "alpha")
    check_choice(method, "method", _METHODS)
    rope = None if rope is None else check_non_negative(rope, "rope")
    pairs, metric = _pairs(record, baseline), record.metric(Scoring.of(scoring))
    if method != "auto":
        _check_method_applies(record, metric, method, rope)
    found = {name: measure_for_design(record, name, metric) for name in record.models}
    blocked = obstacle(record.design)
    notes = [
        f"Differences in {metric.name} (a - b), from {record.design}"
        + (
            f". There is no test, because {blocked}"
            if blocked
            else f", with {100 * (1 - alpha):g}% intervals for {_notes.subject(record)}."
        ),
        *_notes.failed_fits(record),
        *(note_gaps(record, name, metric, each) for name, each in found.items()),
        *_notes.cautions(record, [metric]),
    ]
    if method != "auto" and record.design.kind != "single_split":
        notes.append(f"{method} can name false winners far more often than alpha; 'auto' is safer.")
    outcomes = {
        (a, b): _outcome(record, metric, {a: found[a], b: found[b]}, method, alpha)
        for a, b in pairs
    }
    if not blocked and any(each.pvalue is None for each in outcomes.values()):
        notes.append("A pair with no p-value has too few splits on which both have a score.")
    if any(each.contrary for each in outcomes.values()):
        notes.append("5x2cv_t reads the first fold; where the mean disagrees, no winner is named.")
    return verdicts(outcomes, alpha, rope, notes)


def _pairs(record: Record, baseline: str | None) -> list[tuple[str, str]]:
    if len(record.models) < 2:
        raise ValueError("ev holds one model. Pass evaluate a dict of two or more to compare.")
    if baseline is None:
        return list(combinations(record.models, 2))
    record.model(baseline)
    return [(name, baseline) for name in record.models if name != baseline]


def _check_method_applies(record: Record, metric: Metric, method: str, rope: float | None) -> None:
    design = record.design
    if method in ("mcnemar", "delong"):
        scored = "accuracy" if method == "mcnemar" else "roc_auc, with two rows of each class,"
        applies = classic_test(record, metric) == method
        needs = f"{scored} on a single split without weights or groups"
    elif method.startswith("5x2cv"):
        applies = (design.kind, design.n_splits, design.n_repeats) == ("k_fold", 10, 5)
        applies = applies and rope is None
        needs = "5 x 2-fold cross-validation, and no rope"
    else:
        applies = design.kind in ("hold_out", "k_fold", "bootstrap", "forward")
        needs = "hold-outs, k-fold, a bootstrap or splits forward in time"
    if design.leak or design.one_row_tests or not applies:
        raise ValueError(
            f"method={method!r} needs {needs}; this is {metric.name} on {design}"
            f"{f' with {design.leak} on both sides' if design.leak else ''}. Use method='auto'."
        )


def _outcome(
    record: Record, metric: Metric, pair: dict[str, Measurement], method: str, alpha: float
) -> Outcome:
    a, b = pair.values()
    shared = ~np.isnan(a.scores + b.scores)
    if record.design.one_row_tests and shared.any() and not shared.all():
        a, b = (measure_pooled(record, name, metric, shared) for name in pair)
    gaps = Gaps.between(a.scores, b.scores)
    if gaps is None:
        return Outcome()
    if obstacle(record.design):
        return Outcome(gaps.mean)
    if classic_test(record, metric):
        return classic_outcome(record, metric, list(pair), gaps.mean, method, alpha)
    if method != "auto":
        return _classic_on_scores(record, a.scores[shared], b.scores[shared], method, alpha)

    influence = None if a.influence is None or b.influence is None else a.influence - b.influence
    name, floor_factor = method_name(record.design), floor_of(metric.kernel)
    spread = spread_of(record, gaps.values, influence, floor_factor, is_difference=True)
    if record.design.kind == "single_split":
        if influence is None:
            name, spread = "paired bootstrap", bootstrap_spread(record, metric, list(pair))
        if spread and record.target.classes is not None and metric.methods == ("predict",):
            spread = widest(spread, swapped_spread(record, metric, list(pair)) or spread)
    outcome = gaps.tested(spread, name, alpha)
    if outcome.limits[0] is None:
        return outcome
    reach = float(metric.kernel.bounds[1] - metric.kernel.bounds[0])
    return replace(outcome, limits=(max(outcome.limits[0], -reach), min(outcome.limits[1], reach)))


def _classic_on_scores(record: Record, a: Array, b: Array, method: str, alpha: float) -> Outcome:
    difference = float((a - b).mean())
    if len(a) < (10 if method.startswith("5x2cv") else 2):
        return Outcome(difference)
    if method.startswith("5x2cv"):
        test = (ttest_5x2cv if method == "5x2cv_t" else ftest_5x2cv)(a, b)
        contrary = method == "5x2cv_t" and test.statistic * difference < 0
        return Outcome(difference, test.pvalue, method, contrary=contrary)
    ratio = record.design.test_train_ratio * (method == "corrected_t")
    return Outcome.of(resampled_ttest(a, b, test_train_ratio=ratio), method, alpha)

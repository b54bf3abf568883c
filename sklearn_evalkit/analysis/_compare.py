"""Is the difference real?"""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

from .._sentences import listed, note
from .._validation import check_choice, check_fraction, check_non_negative
from ..evaluation import Evaluation, Record, record_of
from ..inference import CLASSIC_TESTS, Inquiry, check_test_applies, classic_estimate, estimate
from . import _notes
from ._by import in_order, parts_of
from ._table import Table
from ._verdicts import Pair, holm_tests, multiplicity, verdicts


def compare(
    ev: Evaluation,
    scoring: Any,
    *,
    alpha: float = 0.05,
    method: str = "auto",
    rope: float | None = None,
    baseline: str | None = None,
    by: Any = None,
    average: str = "auto",
) -> Table[Any]:
    """Test which models really differ, with a test that fits the design.

    Parameters
    ----------
    ev : Evaluation
        Of two or more models.
    scoring : str, scorer, or a list or dict of them
        Scorer names or ``make_scorer`` objects; or the names of scores of items. With a list or a
        dict, each row has a ``metric``, and ``alpha`` holds for all of them together.
    alpha : float, default=0.05
        The accepted chance of naming any false winner. Intervals are at ``1 - alpha``.
    method : str, default="auto"
        ``"auto"`` follows the design, and the table :ref:`names its test <method-names>`. Or a
        classic test, where the design allows it: ``"corrected_t"`` (Nadeau and Bengio),
        ``"paired_t"``, ``"5x2cv_t"``, ``"5x2cv_f"``, ``"mcnemar"`` or ``"delong"``.
    rope : float, optional
        The largest difference that does not matter. Adds the probabilities that each model is
        better by more than that, and that the two are equivalent.
    baseline : str, optional
        Compare each other model with this one only.
    by : str, array-like of shape (n_samples,), DataFrame or dict, optional
        Compare within each subgroup, as in :func:`summarize`.
    average : {"auto", "splits", "rows"}, default="auto"
        Take the mean over the splits, or score all their predictions together. "auto" does the
        second where the test sets are unequal or small.

    Returns
    -------
    Table
        A row for each pair: ``model_a``, ``model_b``, ``difference`` (a - b; greater is better),
        ``low``, ``high``, ``pvalue`` (with Holm's adjustment), ``winner`` (None if the data cannot
        tell) and ``method``. With ``rope``, also ``a_better``, ``equivalent`` and ``b_better``.
        With ``by``, a row for each subgroup too, with ``subgroup`` and ``n``. Several columns of
        ``by`` add ``column``. Each row also has its ``standard_error``.

    See Also
    --------
    ComparisonDisplay : This table as a picture.
    compare_costs : Which model is cheapest when errors cost unequally.
    rank_models : Models over many data sets.

    References
    ----------
    Nadeau and Bengio (2003), "Inference for the generalization error", Machine Learning 52.

    Benavoli, Corani, Demšar and Zaffalon (2017), "Time for a change", JMLR 18.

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
    record, alpha = record_of(ev, average, takes_items=True), check_fraction(alpha, "alpha")
    check_choice(method, "method", ("auto", *CLASSIC_TESTS))
    rope = None if rope is None else check_non_negative(rope, "rope")
    pairs, metrics = _pairs(record, baseline), record.metrics(scoring)
    inquiry, has_several = Inquiry.of(record), isinstance(scoring, list | tuple | set | Mapping)
    if method not in ("auto", "mcnemar", "delong") and by is not None:
        raise ValueError(f"method={method!r} reads whole test sets, so it takes no by. Use 'auto'.")
    for metric in metrics if method != "auto" else ():
        check_test_applies(inquiry, metric, method, rope)
    notes = [
        _notes.scope(inquiry, 1 - alpha),
        note("reading.differences", metrics=listed([metric.name for metric in metrics])),
        *_notes.about_record(inquiry),
    ]
    by_part = []
    for part in parts_of(inquiry, by):
        of_part = []
        if by is not None:
            notes += [*_notes.about_subgroups(part.inquiry, metrics), part.note]
        for metric in metrics:
            measured = {name: part.inquiry.measure(name, metric) for name in record.models}
            for a, b in pairs:
                sides = part.inquiry, measured[a], measured[b]
                gap = estimate(*sides) if method == "auto" else classic_estimate(*sides, method)
                named = metric.name if has_several else None
                of_part.append(Pair(a, b, gap, part.fields(a, b), named))
                if gap.pvalue is None and part.inquiry.can_score(metric):
                    notes.append(gap.reason or note("too_few.pair", noun=record.target.noun))
            for evidence in measured.values():
                notes += _notes.about_scores(part.inquiry, evidence)
        by_part.append(of_part)
        notes += _notes.about_metrics(part.inquiry, metrics)
    results = in_order(by_part)
    if method != "auto" and not inquiry.is_one_test_set:
        notes.append(note("classic_test", method=method))
    if any(each.gap.is_contrary for each in results):
        notes.append(note("reading.first_fold"))
    tests = holm_tests([each.gap for each in results], alpha)
    by_what = listed([_notes.by_metric(record, metric) for metric in metrics])
    notes.append(multiplicity(tests, "Holm", "pairs"))
    return verdicts(results, tests, alpha, rope, by_what, notes)


def _pairs(record: Record, baseline: str | None) -> list[tuple[str, str]]:
    if len(record.models) < 2:
        raise ValueError("ev holds one model. Pass evaluate a dict of two or more to compare.")
    if baseline is None:
        return list(combinations(record.models, 2))
    record.model(baseline)
    return [(name, baseline) for name in record.models if name != baseline]

"""Does a model do worse for some rows than for the others?"""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from .._validation import check_fraction
from ..evaluation import Evaluation, record_of
from ..inference import AgainstTheRest, Inquiry, adjusted
from . import _notes
from ._by import Part, TrimmedTable, in_order, parts_of
from ._table import Table


@dataclass(frozen=True)
class SubgroupGapRow:
    model: str
    column: str | None
    subgroup: Any
    n: int
    difference: float | None
    low: float | None
    high: float | None
    pvalue: float | None
    differs: bool | None = None


def compare_subgroups(
    ev: Evaluation,
    scoring: Any,
    *,
    by: Any,
    alpha: float = 0.05,
    average: str = "auto",
) -> Table[SubgroupGapRow]:
    """Test each model's score in each subgroup against its score on all the other rows.

    Parameters
    ----------
    ev : Evaluation
        The stored predictions.
    scoring : str or scorer
        A scorer's name or a ``make_scorer`` object; or the name of a score of items.
    by : str, array-like of shape (n_samples,), DataFrame or dict
        Each row's subgroup, as in :func:`summarize`.
    alpha : float, default=0.05
        The accepted chance of flagging any subgroup falsely. Intervals are at ``1 - alpha``.
    average : {"auto", "splits", "rows"}, default="auto"
        Take the mean over the splits, or score all their predictions together. "auto" does the
        second where the test sets are unequal or small.

    Returns
    -------
    Table
        A row for each model and subgroup: ``model``, ``subgroup``, ``n``, ``difference`` (the
        subgroup minus the other rows; below zero it is served worse), ``low``, ``high``,
        ``pvalue`` (with Holm's adjustment) and ``differs`` (None where there is no test).

    See Also
    --------
    summarize : With ``by``, each subgroup's own score.
    compare : With ``by``, which model is better within each subgroup.

    Examples
    --------
    >>> from sklearn_evalkit import Evaluation, compare_subgroups
    >>> y, region = [0, 1] * 50, ["north"] * 60 + ["south"] * 40
    >>> ev = Evaluation.from_test_set(y, {"mine": {"predict": y[:60] + [0] * 40}}, classes=[0, 1])
    >>> table = compare_subgroups(ev, "accuracy", by=region)
    >>> [(row.subgroup, row.difference, row.differs) for row in table]
    [('north', 0.5, True), ('south', -0.5, True)]
    """
    record, alpha = record_of(ev, average, takes_items=True), check_fraction(alpha, "alpha")
    if by is None:
        raise TypeError("by must hold each row's subgroup, as in X['region']; got None.")
    inquiry, metric = Inquiry.of(record), record.metric(scoring)
    if inquiry.is_a_total(metric):
        raise ValueError(
            f"{metric.name} grows with the number of rows, so a small subgroup would differ for "
            "its size alone. Divide it by the number of rows."
        )
    tests = {name: AgainstTheRest(inquiry, name, metric) for name in record.models}
    by_part, cuts, noun = [], [], record.target.noun
    for part in parts_of(inquiry, by):
        by_part.append(_rows(part, tests, alpha))
        cuts.append(part.note)
    rows = in_order(by_part)
    # Each of two subgroups is the other's rest, so their two rows are one test.
    of_column = Counter((row.model, row.column) for row in rows if row.n)
    keys = [
        (row.model, row.column) if row.n and of_column[row.model, row.column] == 2 else position
        for position, row in enumerate(rows)
    ]
    tested = {
        key: row.pvalue for key, row in zip(keys, rows, strict=True) if row.pvalue is not None
    }
    pvalues = dict(zip(tested, adjusted(list(tested.values())), strict=True))
    for position, key in enumerate(keys):
        if (pvalue := pvalues.get(key)) is not None:
            rows[position] = replace(rows[position], pvalue=pvalue, differs=pvalue <= alpha)

    notes = [
        f"{metric.name} in each subgroup minus that on all the other {noun}s. "
        + _notes.opening(inquiry, 1 - alpha),
        *_notes.about_subgroups(replace(inquiry, whole=inquiry), [metric]),
        *cuts,
    ]
    if tested:
        n_flagged = sum(pvalue <= alpha for pvalue in pvalues.values() if pvalue is not None)
        if len(tested) > 1:
            notes.append(
                f"The p-values have Holm's adjustment for {len(tested)} tests; the intervals do "
                f"not. At the {alpha:g} level, {n_flagged} of them find a gap."
            )
        notes.append(
            "A subgroup that is not flagged may still differ, above all a small one; and a gap "
            "does not show its cause."
        )
    if metric.kernel.averages_classes:
        notes.append("A subgroup and the rest are compared on the classes that both of them have.")
    if not inquiry.can_score(metric):
        notes.append(_notes.cannot_pool(inquiry, metric))
    elif any(row.pvalue is None for row in rows) and not inquiry.rule.obstacle:
        notes.append(
            f"There is no test where {metric.name} is undefined, or where a subgroup or the rest "
            f"has too few {noun}s."
        )
    notes += _notes.about_record(inquiry)
    notes += _notes.about_metrics(replace(inquiry, whole=inquiry), [metric])
    return TrimmedTable(rows, notes)


def _rows(part: Part, tests: dict[str, AgainstTheRest], alpha: float) -> list[SubgroupGapRow]:
    assert part.subgroup is not None
    rows, fields = [], part.fields
    for name, test in tests.items():
        gap = test.estimate(part.inquiry, part.subgroup)
        low, high = gap.limits(1 - alpha)
        numbers = {"difference": gap.value, "low": low, "high": high, "pvalue": gap.pvalue}
        rows.append(SubgroupGapRow(name, **fields, **numbers))
    return rows

"""Does a model do worse for some rows than for the others?"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._progress import with_clock
from .._validation import check_fraction
from ..evaluation import Evaluation, record_of
from ..inference import AgainstTheRest, Inquiry
from ..metrics import Scoring
from ..stats import holm
from . import _notes
from ._by import TrimmedTable, in_order, parts_of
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


@with_clock("compare_subgroups")
def compare_subgroups(
    ev: Evaluation, scoring: Any, *, by: Any, alpha: float = 0.05
) -> Table[SubgroupGapRow]:
    """Test each model's score in each subgroup against its score on all the other rows.

    Parameters
    ----------
    ev : Evaluation
        The stored predictions.
    scoring : str or scorer
        A scorer's name or a ``make_scorer`` object.
    by : array-like of shape (n_samples,), DataFrame or dict
        Each row's subgroup, as in :func:`summarize`.
    alpha : float, default=0.05
        The accepted chance of flagging any subgroup falsely. Intervals are at ``1 - alpha``.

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
    record, alpha = record_of(ev), check_fraction(alpha, "alpha")
    if by is None:
        raise TypeError("by must hold each row's subgroup, as in X['region']; got None.")
    inquiry, metric = Inquiry.of(record), record.metric(Scoring.of(scoring))
    if inquiry.is_a_total(metric):
        raise ValueError(
            f"{metric.name} grows with the number of rows, so a small subgroup would differ for "
            "its size alone. Divide it by the number of rows."
        )
    parts = parts_of(inquiry, by)
    (all_rows,) = inquiry.within([np.arange(record.splits.n_rows)])
    tests = {
        name: AgainstTheRest(inquiry, all_rows.measure(name, metric)) for name in record.models
    }
    by_part = []
    for part in parts:
        assert part.subgroup is not None
        of_part = []
        for name, test in tests.items():
            outcome = test.outcome(part.inquiry, part.subgroup.rows, alpha)
            low, high = outcome.limits
            numbers: dict[str, Any] = {"difference": outcome.difference, "low": low, "high": high}
            of_part.append(SubgroupGapRow(name, **part.fields, **numbers, pvalue=outcome.pvalue))
        by_part.append(of_part)
    rows = in_order(by_part)
    tested = [position for position, row in enumerate(rows) if row.pvalue is not None]
    for position, pvalue in zip(
        tested, holm(np.array([rows[i].pvalue for i in tested])), strict=True
    ):
        rows[position] = replace(
            rows[position], pvalue=float(pvalue), differs=bool(pvalue <= alpha)
        )

    notes = [
        f"{metric.name} in each subgroup minus that on all the other rows. "
        + _notes.opening(inquiry, 1 - alpha),
        *_notes.about_subgroups(all_rows, [metric]),
    ]
    if tested:
        notes.append(
            f"The p-values have Holm's adjustment for {len(tested)} tests; the intervals do not. "
            f"At the {alpha:g} level, {sum(bool(row.differs) for row in rows)} of them differ. A "
            "subgroup that is not flagged may still differ, above all a small one; and a gap does "
            "not show its cause."
        )
    if not inquiry.can_score(metric):
        notes.append(_notes.cannot_pool(inquiry, metric))
    elif len(tested) < len(rows) and not inquiry.rule.obstacle:
        notes.append(
            f"There is no test where {metric.name} is undefined, or where a subgroup or the rest "
            "has too few rows."
        )
    notes += _notes.about_record(inquiry) + _notes.about_metrics(inquiry, [metric])
    return TrimmedTable(rows, notes)

"""Does a model do worse for some rows than for the others?"""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, NamedTuple

from .._sentences import listed, note
from .._validation import check_fraction
from ..evaluation import Evaluation, record_of
from ..inference import AgainstTheRest, Estimate, Inquiry, Verdict
from . import _notes
from ._by import in_order, parts_of
from ._claims import for_model, metrics_of
from ._table import Table
from ._verdicts import Test, clear_by_chance, holm_tests, multiplicity


@dataclass(frozen=True)
class SubgroupGapRow:
    model: str
    metric: str | None = field(default=None, kw_only=True)
    column: str | None = field(default=None, kw_only=True)
    subgroup: Any
    n: int
    difference: float | None
    low: float | None
    high: float | None
    pvalue: float | None
    differs: bool | None = None
    standard_error: float | None = None


class _Gap(NamedTuple):
    model: str
    metric: str
    fields: dict[str, Any]
    gap: Estimate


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
    scoring : str, scorer, or a list or dict of them
        Scorer names or ``make_scorer`` objects; or the names of scores of items. With several, each
        row has a ``metric``, and ``alpha`` holds for all of them together.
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
        subgroup minus the other rows; below zero it is served worse), ``low``, ``high``, ``pvalue``
        (with Holm's adjustment) and ``differs`` (None where there is no test). Several columns of
        ``by`` add ``column``. Each row also has its ``standard_error``.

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
    inquiry, metrics = Inquiry.of(record), metrics_of(record, scoring)
    for metric in filter(inquiry.is_a_total, metrics):
        raise ValueError(
            f"{metric.name} grows with the number of rows, so a small subgroup would differ for "
            "its size alone. Divide it by the number of rows."
        )
    against = {
        (name, metric): AgainstTheRest(inquiry, name, for_model(inquiry, name, metric))
        for name, metric in product(record.models, metrics)
    }
    names, noun = listed([metric.name for metric in metrics]), record.target.noun
    notes = [
        note("scope.gap_of_rest", metric=names, noun=noun),
        _notes.scope(inquiry, 1 - alpha),
        *_notes.about_subgroups(inquiry, metrics),
    ]
    by_part = []
    for part in parts_of(inquiry, by, with_empty=True):
        assert part.subgroup is not None
        if not len(part.subgroup.rows):
            notes.append(note("empty_subgroup", noun=noun, subgroup=part.text))
            continue
        by_part.append(
            [
                _Gap(name, m.name, part.fields(name), each.estimate(part.inquiry, part.subgroup))
                for (name, m), each in against.items()
            ]
        )
        notes += [part.note, *map(part.inquiry.why_unscored, metrics)]
    found = in_order(by_part)
    keys = _keys_of_tests(found)
    distinct = {key: each.gap for key, each in zip(keys, found, strict=True)}
    tests = dict(zip(distinct, holm_tests([*distinct.values()], alpha), strict=True))
    rows = [_row(each, tests[key], alpha) for key, each in zip(keys, found, strict=True)]

    flags = {
        key: row.differs for key, row in zip(keys, rows, strict=True) if row.pvalue is not None
    }
    verdict = note(
        "verdict.gaps", alpha=alpha, n=sum(map(bool, flags.values())), n_tests=len(flags)
    )
    notes = [
        verdict if flags else note("verdict.untested"),
        clear_by_chance([row for row in rows if row.differs is False]),
        *notes,
        multiplicity([*tests.values()], "Holm", "tests"),
        note("reading.gaps") if flags else None,
    ]
    for metric in metrics:
        notes += [note("subgroups.shared_classes")] * metric.kernel.averages_classes
        is_untested = any(r.n and r.pvalue is None for r in rows if r.metric == metric.name)
        if metric.open_side:
            notes.append(note("extreme", metric=metric.name))
        elif is_untested and not inquiry.obstacle():
            notes.append(note("too_few.rest", metric=metric.name, noun=noun))
    notes += _notes.about_record(inquiry)
    notes += _notes.about_metrics(inquiry.as_subgroup(), metrics)
    table = Table(rows, notes)
    table._unused = {"metric"} if len(metrics) == 1 else set()
    return table


def _keys_of_tests(found: list[_Gap]) -> list[Any]:
    """Each of two subgroups is the other's rest, so their two rows are one test."""
    columns = [(*each[:2], each.fields["column"]) if each.fields["n"] else None for each in found]
    sizes = Counter(columns)
    return [key if key and sizes[key] == 2 else place for place, key in enumerate(columns)]


def _row(found: _Gap, test: Test, alpha: float) -> SubgroupGapRow:
    model, metric, fields, gap = found
    low, high = gap.limits(1 - alpha)
    row = SubgroupGapRow(model, **fields, difference=gap.value, low=low, high=high, pvalue=None)
    row = replace(row, metric=metric)
    if gap.pvalue is None or test.pvalue is None:
        return row
    differs = gap.is_positive(test.alpha) is not Verdict.NOT_KNOWN
    return replace(row, pvalue=test.pvalue, differs=differs, standard_error=gap.standard_error)

"""From tests of pairs to a table of verdicts."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from ..inference import Estimate, adjusted
from ._by import TrimmedTable
from ._table import Table


@dataclass(frozen=True)
class ComparisonRow:
    model_a: str
    model_b: str
    difference: float | None
    low: float | None
    high: float | None
    pvalue: float | None
    winner: str | None
    method: str | None


@dataclass(frozen=True)
class RopeRow(ComparisonRow):
    a_better: float | None = None
    equivalent: float | None = None
    b_better: float | None = None


@dataclass(frozen=True)
class SubgroupComparisonRow:
    model_a: str
    model_b: str
    column: str | None
    subgroup: Any
    n: int
    difference: float | None
    low: float | None
    high: float | None
    pvalue: float | None
    winner: str | None
    method: str | None
    a_better: float | None = None
    equivalent: float | None = None
    b_better: float | None = None


@dataclass(frozen=True)
class MetricComparisonRow(ComparisonRow):
    metric: str = ""


@dataclass(frozen=True)
class MetricRopeRow(RopeRow):
    metric: str = ""


@dataclass(frozen=True)
class MetricSubgroupComparisonRow(SubgroupComparisonRow):
    metric: str = ""


_WITH_METRIC = {
    ComparisonRow: MetricComparisonRow,
    RopeRow: MetricRopeRow,
    SubgroupComparisonRow: MetricSubgroupComparisonRow,
}


class Pair(NamedTuple):
    a: str
    b: str
    gap: Estimate
    #: The fields of its subgroup, if it has one.
    subgroup: dict[str, Any] | None = None
    #: If the table has several.
    metric: str | None = None


def comparison_row(
    a: str, b: str, gap: Estimate, pvalue: float | None, alpha: float
) -> ComparisonRow:
    winner = None
    if pvalue is not None and pvalue <= alpha and gap.value and not gap.is_contrary:
        winner = a if gap.value > 0 else b
    return ComparisonRow(a, b, gap.value, *gap.limits(1 - alpha), pvalue, winner, gap.method)


def verdicts(
    pairs: list[Pair],
    alpha: float,
    rope: float | None,
    notes: list[str],
    against_the_best: list[float | None] | None = None,
) -> Table[Any]:
    """``notes`` are the footer's first sentence and its last ones. p-values default to Holm's."""
    rows: list[Any] = []
    pvalues = against_the_best or adjusted([pair.gap.pvalue for pair in pairs])
    for (a, b, gap, subgroup, metric), pvalue in zip(pairs, pvalues, strict=True):
        row: Any = comparison_row(a, b, gap, pvalue, alpha)
        posterior = None if rope is None else gap.chances(rope)
        chances = vars(posterior) if posterior else {}
        if subgroup:
            row = SubgroupComparisonRow(**vars(row), **chances, **subgroup)
        elif rope is not None:
            row = RopeRow(**vars(row), **chances)
        rows.append(row if metric is None else _WITH_METRIC[type(row)](**vars(row), metric=metric))
    adjustment = "Dunnett's" if against_the_best else "Holm's"
    notes = [notes[0], *_in_words(rows, alpha, rope, adjustment), *notes[1:]]
    if not pairs[0].subgroup:
        return Table(rows, notes)
    return TrimmedTable(rows, notes, ["a_better", "equivalent", "b_better"] if rope is None else [])


def _in_words(
    rows: list[ComparisonRow], alpha: float, rope: float | None, adjustment: str
) -> list[str]:
    tested = [row for row in rows if row.pvalue is not None]
    decided = [row for row in tested if row.winner is not None]
    words = []
    if len(tested) > 1:
        words.append(
            f"The p-values have {adjustment} adjustment for {len(tested)} pairs; the intervals do "
            f"not. At the {alpha:g} level, {len(decided)} of the pairs differ."
        )
    elif decided and not hasattr(rows[0], "subgroup"):
        (row,) = decided
        loser = row.model_b if row.winner == row.model_a else row.model_a
        words.append(f"At the {alpha:g} level, {row.winner} is better than {loser}.")
    if len(decided) < len(tested):
        words.append(
            "Where there is no winner, the data cannot tell which is better. That does not show "
            "that the two are equal"
            + (
                "."
                if rope is not None
                else ": to ask that, pass rope=, the largest gap that does not matter."
            )
            + " rows_needed says how much data would tell."
        )
    if rope is not None and tested:
        words.append(
            f"equivalent is the probability that the true difference is within {rope:g} of zero; "
            "a_better and b_better, that it is beyond."
        )
    return words

"""From tests of pairs to a table of verdicts."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from .._sentences import Note, note
from ..inference import Estimate, Verdict
from ..stats import adjusted, holm_level
from ._notes import Notes
from ._table import Table


@dataclass(frozen=True)
class ComparisonRow:
    model_a: str
    model_b: str
    metric: str | None = field(default=None, kw_only=True)
    column: str | None = field(default=None, kw_only=True)
    subgroup: Any = field(default=None, kw_only=True)
    n: int | None = field(default=None, kw_only=True)
    difference: float | None
    low: float | None
    high: float | None
    pvalue: float | None
    winner: str | None
    method: str | None
    a_better: float | None = field(default=None, kw_only=True)
    equivalent: float | None = field(default=None, kw_only=True)
    b_better: float | None = field(default=None, kw_only=True)
    standard_error: float | None = field(default=None, kw_only=True)


# The names under which earlier releases pickled it.
RopeRow = SubgroupComparisonRow = ComparisonRow
MetricComparisonRow = MetricRopeRow = MetricSubgroupComparisonRow = ComparisonRow


class Pair(NamedTuple):
    a: str
    b: str
    gap: Estimate
    #: The fields of its subgroup, if it has one.
    subgroup: dict[str, Any] | None = None
    #: If the table has several.
    metric: str | None = None


class Test(NamedTuple):
    """Of one pair among several."""

    #: The level at which it is decided, so that all the pairs hold together.
    alpha: float
    #: Adjusted likewise.
    pvalue: float | None


def holm_tests(gaps: list[Estimate], alpha: float) -> list[Test]:
    pvalues = [gap.pvalue for gap in gaps]
    level = holm_level(pvalues, alpha)
    return [Test(level, pvalue) for pvalue in adjusted(pvalues)]


def comparison_row(a: str, b: str, gap: Estimate, test: Test, level: float) -> ComparisonRow:
    winner = {Verdict.SHOWN: a, Verdict.RULED_OUT: b}.get(gap.is_positive(test.alpha))
    return ComparisonRow(
        a,
        b,
        gap.value,
        *gap.limits(level),
        test.pvalue,
        winner,
        gap.method,
        standard_error=gap.standard_error,
    )


def verdicts(
    pairs: list[Pair], tests: list[Test], alpha: float, rope: float | None, by: str, notes: Notes
) -> Table[Any]:
    """``by`` names the metrics, for the verdict."""
    rows: list[Any] = []
    for (a, b, gap, subgroup, metric), test in zip(pairs, tests, strict=True):
        row = comparison_row(a, b, gap, test, 1 - alpha)
        posterior = None if rope is None else gap.chances(rope)
        chances = vars(posterior) if posterior else {}
        rows.append(replace(row, metric=metric, **chances, **subgroup or {}))
    tested = [row for row in rows if row.pvalue is not None]
    undecided = [row for row in tested if row.winner is None]
    notes = [_verdict(rows, tested, alpha, by), clear_by_chance(undecided), *notes]
    notes += [note("reading.no_winner")] * bool(undecided)
    notes += [note("reading.rope", rope=rope)] if tested and rope is not None else []
    return Table(rows, notes)


def _verdict(rows: list[Any], tested: list[Any], alpha: float, by: str) -> Note:
    if not tested:
        return note("verdict.untested")
    if len(rows) > 1:
        n_decided = sum(row.winner is not None for row in tested)
        return note("verdict.pairs", alpha=alpha, n=n_decided, n_pairs=len(tested), by=by)
    a, b, winner = rows[0].model_a, rows[0].model_b, rows[0].winner
    if winner is None:
        return note("verdict.no_winner", a, b, a=a, b=b, by=by)
    loser = b if winner == a else a
    return note("verdict.winner", a, b, alpha=alpha, winner=winner, loser=loser, by=by)


def clear_by_chance(undecided: list[Any]) -> Note | None:
    """Intervals are each row's own, and verdicts hold for all the rows together."""
    n = sum((row.low or 0) > 0 or (row.high or 0) < 0 for row in undecided)
    return note("verdict.clear_by_chance", n=n, verb="is" if n == 1 else "are") if n else None


def multiplicity(tests: list[Test], whose: str, noun: str) -> Note | None:
    n_tests = sum(test.pvalue is not None for test in tests)
    return note("multiplicity", whose=whose, n=n_tests, tests=noun) if n_tests > 1 else None

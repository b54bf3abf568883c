"""Which pairs of models differ, over many data sets."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from scipy import special, stats

from .._sentences import Note, note
from .._validation import Array, check_choice, check_fraction, read_only
from .._warn import warn
from ._friedman import rank_rows
from ._multiple import holm
from ._results import cdf
from ._score_table import check_score_table
from ._ties import differences, mid_ranks

_EXACT_UP_TO = 50


@dataclass(frozen=True)
class PosthocResult:
    """The result of :func:`posthoc_test`."""

    pvalues: Array
    critical_difference: float | None
    groups: tuple[tuple[Any, ...], ...]
    control: Any


def posthoc_test(
    scores: Any,
    *,
    method: str = "wilcoxon",
    alpha: float = 0.05,
    control: Any = None,
    greater_is_better: bool = True,
) -> PosthocResult:
    """Test pairs of models over several data sets, adjusting for the number of pairs.

    Parameters
    ----------
    scores : array-like or DataFrame of shape (n_data_sets, n_models)
        One score for each model on each data set. A column of names or ids is refused.
    method : {"wilcoxon", "nemenyi", "bonferroni_dunn"}, default="wilcoxon"
        Wilcoxon's signed-rank test with Holm's adjustment, exact up to 50 data sets; or a test
        of mean ranks, whose verdict on a pair depends on the other models too.
    alpha : float, default=0.05
        The level for ``groups`` and ``critical_difference``.
    control : column name or position, optional
        Test only this model against each other one. Choose it before seeing the scores.
        ``"bonferroni_dunn"`` needs one, and takes the best-ranked model by default.
    greater_is_better : bool, default=True
        Pass False for errors and losses.

    Returns
    -------
    result
        ``pvalues`` is the k x k matrix of adjusted p-values, NaN for pairs not tested.
        ``critical_difference`` is the least significant gap in mean rank, None for Wilcoxon.
        ``groups`` are the largest sets of models that cannot be told apart, best first, as a
        frame's column names or else positions; with a ``control``, its set and the rest singly.

    See Also
    --------
    friedman_test : Whether any of the models differ.
    rank_models : Both tests, as a table.

    References
    ----------
    Demšar (2006). Statistical comparisons of classifiers over multiple data sets. JMLR 7.

    Examples
    --------
    >>> from sklearn_evalkit import posthoc_test
    >>> ranks = [[1, 2, 3], [1, 2.5, 2.5], [1, 2, 3], [1, 2, 3]]
    >>> result = posthoc_test(ranks, method="nemenyi", greater_is_better=False)
    >>> round(result.critical_difference, 3), result.groups
    (1.657, ((0, 1), (1, 2)))
    """
    table = check_score_table(scores, greater_is_better)
    names = list(getattr(scores, "columns", range(table.shape[1])))
    return posthoc_of_table(table, names, method, alpha, control)


def posthoc_of_table(
    table: Array, names: list[Any], method: str, alpha: float, control: Any
) -> PosthocResult:
    check_choice(method, "method", ("wilcoxon", "nemenyi", "bonferroni_dunn"))
    check_fraction(alpha, "alpha")
    n, k = table.shape
    ranks = rank_rows(table).mean(axis=0)
    anchor = _position(control, names)
    if anchor is None and method == "bonferroni_dunn":
        anchor = int(ranks.argmin())
    first, second = np.triu_indices(k, 1)
    if anchor is not None:
        involved = (first == anchor) | (second == anchor)
        first, second = first[involved], second[involved]

    rank_error = math.sqrt(k * (k + 1) / (6 * n))
    z = np.abs(ranks[first] - ranks[second]) / rank_error
    critical = None
    if method == "nemenyi":
        adjusted = stats.studentized_range.sf(z * math.sqrt(2), k, np.inf)
        critical = float(stats.studentized_range.isf(alpha, k, np.inf)) / math.sqrt(2) * rank_error
    elif method == "bonferroni_dunn":
        adjusted = np.minimum(2 * special.ndtr(-z) * (k - 1), 1)
        critical = float(-special.ndtri(alpha / (2 * (k - 1)))) * rank_error
    else:
        if not wilcoxon_can_reject(n, len(z), alpha):
            warn(str(too_few_data_sets(n, len(z), alpha)))
        pairs = zip(table.T[first], table.T[second], strict=True)
        adjusted = holm(np.array([_wilcoxon(a, b) for a, b in pairs]))

    pvalues = np.where(np.eye(k), 1.0, np.nan)
    pvalues[first, second] = pvalues[second, first] = adjusted
    groups = tuple(
        tuple(names[i] for i in group) for group in _groups(pvalues > alpha, ranks, anchor)
    )
    return PosthocResult(
        read_only(pvalues), critical, groups, None if anchor is None else names[anchor]
    )


def wilcoxon_can_reject(n_data_sets: int, n_pairs: int, alpha: float) -> bool:
    return n_pairs * 2.0 ** (1 - n_data_sets) <= alpha


def too_few_data_sets(n_data_sets: int, n_pairs: int, alpha: float) -> Note:
    return note("too_few.data_sets", n=n_data_sets, n_pairs=n_pairs, alpha=alpha)


def _position(control: Any, names: list[Any]) -> int | None:
    if control is None:
        return None
    if control in names:
        return names.index(control)
    if isinstance(control, Integral) and 0 <= int(control) < len(names):
        return int(control)
    raise ValueError(f"control={control!r} is not a model. Pass one of {names}, or its position.")


def _wilcoxon(a: Array, b: Array) -> float:
    """The two-sided p-value, with zeros dropped and mid-ranks. SciPy's is not exact under ties."""
    gaps, noise = differences(a, b)
    kept = gaps != 0
    if not kept.any():
        return 1.0
    ranks = mid_ranks(np.abs(gaps[kept]), noise[kept])
    won = ranks[gaps[kept] > 0].sum()
    lesser = min(won, ranks.sum() - won)
    if len(a) > _EXACT_UP_TO:
        return 2 * cdf((2 * lesser - ranks.sum()) / math.sqrt(ranks @ ranks), None)
    ways = np.zeros(int(2 * lesser) + 1)  # of reaching each doubled sum, flipping signs
    ways[0] = 1
    for step in (2 * ranks[ranks <= lesser]).astype(int):
        ways[step:] = ways[step:] + ways[:-step]
    return min(float(ways.sum()) * 2.0 ** (1 - len(ranks)), 1.0)


def _groups(alike: Array, ranks: Array, anchor: int | None) -> list[list[int]]:
    models = set(range(len(ranks)))
    neighbours = [set(np.flatnonzero(row).tolist()) - {model} for model, row in enumerate(alike)]
    if anchor is None:
        groups = list(_cliques(set(), models, set(), neighbours))
    else:
        company = neighbours[anchor] | {anchor}
        groups = [company, *({model} for model in models - company)]
    ordered = [sorted(group, key=lambda model: (ranks[model], model)) for group in groups]
    return sorted(ordered, key=lambda group: (ranks[group].tolist(), group))


def _cliques(
    members: set[int], candidates: set[int], passed: set[int], neighbours: list[set[int]]
) -> Iterator[set[int]]:
    """Bron and Kerbosch's search. Pairwise verdicts need not follow the order of the ranks."""
    if not candidates and not passed:
        yield members
        return
    pivot = max(candidates | passed, key=lambda model: len(neighbours[model] & candidates))
    for model in candidates - neighbours[pivot]:
        near = neighbours[model]
        yield from _cliques(members | {model}, candidates & near, passed & near, neighbours)
        candidates, passed = candidates - {model}, passed | {model}

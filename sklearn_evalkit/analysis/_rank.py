"""Several models over several data sets."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._validation import Array, read_only
from ..evaluation._evaluation import Evaluation
from ..stats._friedman import FriedmanResult, check_score_table, friedman_test, rank_rows
from ..stats._posthoc import (
    PosthocResult,
    posthoc_of_table,
    too_few_data_sets,
    wilcoxon_can_reject,
)
from ._summarize import estimate_of
from ._table import Table, booktabs, latex_number, latex_text

_TESTS = {
    "wilcoxon": "Wilcoxon's signed-rank test with Holm's adjustment",
    "nemenyi": "Nemenyi's test",
    "bonferroni_dunn": "the Bonferroni-Dunn test",
}


@dataclass(frozen=True)
class RankRow:
    model: str
    average_rank: float
    groups: tuple[str, ...]


class RankTable(Table[RankRow]):
    """The result of :func:`rank_models`."""

    def __init__(
        self,
        rows: list[RankRow],
        notes: list[str],
        *,
        friedman: FriedmanResult,
        posthoc: PosthocResult,
        scores: Array,
        data_sets: list[str],
        models: list[str],
        ranks: Array,
    ) -> None:
        super().__init__(rows, notes)
        self.friedman, self.posthoc = friedman, posthoc
        self.scores, self.data_sets, self.models = scores, tuple(data_sets), tuple(models)
        self._ranks = ranks

    def to_latex(self, *, digits: int = 3) -> str:
        """Return the table for a paper: every score with its rank, the best in bold."""
        columns = [self.models.index(row.model) for row in self]

        def cell(score: float, rank: float, best: float) -> str:
            text = latex_number(f"{score:.{digits}f}")
            return (f"\\textbf{{{text}}}" if rank == best else text) + f" ({rank:g})"

        body = [
            [latex_text(name), *(cell(scores[i], ranks[i], ranks.min()) for i in columns)]
            for name, scores, ranks in zip(self.data_sets, self.scores, self._ranks, strict=True)
        ]
        summary = [
            ["Average rank", *(f"{row.average_rank:.2f}" for row in self)],
            ["Group", *(" ".join(row.groups) for row in self)],
        ]
        head = [["Data set", *(latex_text(row.model) for row in self)]]
        return booktabs("l" + "r" * len(self), [head, body, summary], self._notes)


def rank_models(
    results: Any,
    scoring: Any = None,
    *,
    method: str = "wilcoxon",
    alpha: float = 0.05,
    greater_is_better: bool = True,
    control: str | None = None,
) -> RankTable:
    """Rank models over several data sets, and group those that cannot be told apart.

    Parameters
    ----------
    results : dict, DataFrame or array-like
        ``{data set: Evaluation}``; or scores, as ``{data set: {model: score}}`` or a table of
        data sets x models.
    scoring : str or scorer, optional
        Needed for Evaluations.
    method : {"wilcoxon", "nemenyi", "bonferroni_dunn"}, default="wilcoxon"
        As in :func:`posthoc_test`.
    alpha : float, default=0.05
        The accepted chance of any false difference.
    greater_is_better : bool, default=True
        Pass False for a table of errors. Scorers already have this sign.
    control : str, optional
        As in :func:`posthoc_test`.

    Returns
    -------
    Table
        A row for each model, best first: ``model``, ``average_rank`` and ``groups``, the letters
        that it shares with the models that it cannot be told from. The table also has
        ``friedman``, ``posthoc``, and ``scores`` in the order of ``data_sets`` and ``models``.
        Its ``to_latex(digits=3)`` shows every score and rank.

    Examples
    --------
    >>> from sklearn_evalkit import rank_models
    >>> ranks = [[1, 2, 3], [1, 2.5, 2.5], [1, 2, 3], [1, 2, 3]]
    >>> table = rank_models(ranks, method="nemenyi", greater_is_better=False)
    >>> [(row.average_rank, row.groups) for row in table]
    [(1.0, ('a',)), (2.125, ('a', 'b')), (2.875, ('b',))]
    """
    notes: list[str] = []
    if isinstance(results, Mapping):
        data_sets = list(results)
        models, values = _score_rows(results, scoring, greater_is_better, notes)
        table = check_score_table(values, greater_is_better)
    else:
        table = check_score_table(results, greater_is_better)
        models = [str(name) for name in getattr(results, "columns", range(table.shape[1]))]
        data_sets = list(results.index if hasattr(results, "iloc") else range(len(table)))
    if len(set(models)) < len(models):
        raise ValueError(f"results repeats a model's name among {models}. Rename one.")
    friedman = friedman_test(table)
    posthoc = posthoc_of_table(table, models, method, alpha, control)
    rows = [
        RankRow(
            models[i],
            float(friedman.average_ranks[i]),
            tuple(_letter(n) for n, group in enumerate(posthoc.groups) if models[i] in group),
        )
        for i in friedman.average_ranks.argsort(kind="stable")
    ]
    return RankTable(
        rows,
        _in_words(friedman, posthoc, table, method, alpha) + notes,
        friedman=friedman,
        posthoc=posthoc,
        scores=read_only(table * (1 if greater_is_better else -1)),
        data_sets=[str(name) for name in data_sets],
        models=models,
        ranks=rank_rows(table),
    )


def _letter(number: int) -> str:
    cycle, position = divmod(number, 26)
    return chr(ord("a") + position) + str(cycle or "")


def _score_rows(
    results: Mapping[Any, Any], scoring: Any, greater_is_better: bool, notes: list[str]
) -> tuple[list[str], list[list[Any]]]:
    rows = {}
    for data_set, result in results.items():
        if isinstance(result, Evaluation):
            if scoring is None or not greater_is_better:
                raise ValueError(
                    "For Evaluations, pass scoring and leave greater_is_better=True: a scorer "
                    "already negates a loss."
                )
            estimates, remarks = estimate_of(result, scoring)
            notes += [f"{data_set}: {remark}" for remark in remarks if remark]
            result = estimates
        if not isinstance(result, Mapping):
            raise TypeError(
                f"results[{data_set!r}] must be an Evaluation or a dict of scores by model. For a "
                "dict of each model's list of scores, pass pandas.DataFrame(results)."
            )
        rows[data_set] = result
    models = list(dict.fromkeys(model for row in rows.values() for model in row))
    for data_set, row in rows.items():
        lacking = [model for model in models if row.get(model) is None]
        if lacking:
            raise ValueError(
                f"results[{data_set!r}] has no score for {lacking}. Every model needs one on "
                f"every data set; leave out the model or the data set. {' '.join(notes)}"
            )
    return [*map(str, models)], [[row[model] for model in models] for row in rows.values()]


def _in_words(
    friedman: FriedmanResult, posthoc: PosthocResult, table: Array, method: str, alpha: float
) -> list[str]:
    (n, k), verdict = table.shape, "differ" if friedman.pvalue <= alpha else "cannot be told apart"
    against = "" if posthoc.control is None else f", each against {posthoc.control} only,"
    words = [
        f"Average ranks over {n} data sets; 1 is best. By Friedman's test the models as a whole "
        f"{verdict} (F = {friedman.statistic:.3f}, p = {friedman.pvalue:.3g}).",
        f"Models that share a letter cannot be told apart by {_TESTS[method]}{against} at the "
        f"{alpha:g} level. That does not show that they are equal.",
    ]
    n_pairs = int(np.count_nonzero(~np.isnan(posthoc.pvalues)) - k) // 2
    if posthoc.critical_difference is not None:
        words.append(f"The critical difference in rank is {posthoc.critical_difference:.3f}.")
    elif not wilcoxon_can_reject(n, n_pairs, alpha):
        words.append(too_few_data_sets(n, n_pairs, alpha))
    return words

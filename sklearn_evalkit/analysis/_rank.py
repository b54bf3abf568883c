"""Several models over several data sets."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from .._sentences import Note, note
from .._validation import Array, check_count, check_fraction, column_names, index_of, read_only
from ..evaluation import Evaluation, record_of
from ..metrics import name_of
from ..stats import (
    FriedmanResult,
    PosthocResult,
    check_data_sets,
    check_score_columns,
    check_score_table,
    friedman_of_table,
    posthoc_of_table,
    rank_rows,
    too_few_data_sets,
    wilcoxon_can_reject,
)
from ._layout import Layout
from ._leaderboard import leaderboard
from ._markup import booktabs, latex_number, latex_text
from ._notes import Notes, may_leak
from ._summarize import estimate_of, summarize
from ._table import Table

_TESTS = {
    "wilcoxon": "Wilcoxon's signed-rank test with Holm's adjustment",
    "nemenyi": "Nemenyi's test",
    "bonferroni_dunn": "the Bonferroni-Dunn test",
}
_DAGGER = r"$^\dagger$"

#: A data set's position, and a model.
_Cell = tuple[int, str]


@dataclass(frozen=True)
class RankRow:
    model: str
    average_rank: float
    groups: tuple[str, ...]


@dataclass(frozen=True)
class RankSettings:
    """What was asked of :func:`rank_models`."""

    method: str
    alpha: float
    greater_is_better: bool
    metric: str | None
    average: str = "auto"


class RankTable(Table[RankRow]):
    """The result of :func:`rank_models`."""

    #: A table that an earlier release pickled has only these, which name no method.
    _settings = RankSettings(method="", alpha=0.05, greater_is_better=True, metric=None)
    #: Each data set's Evaluation, if it came as one, and the scoring.
    _source: tuple[list[Evaluation | None], Any] | None = None

    def __init__(
        self,
        rows: list[RankRow],
        notes: Notes,
        *,
        friedman: FriedmanResult | None,
        posthoc: PosthocResult | None,
        scores: Array,
        data_sets: list[str],
        models: list[str],
        ranks: Array,
        settings: RankSettings,
        source: tuple[list[Evaluation | None], Any] | None,
    ) -> None:
        super().__init__(rows, notes)
        self.friedman, self.posthoc = friedman, posthoc
        self.scores, self.data_sets, self.models = scores, tuple(data_sets), tuple(models)
        self._ranks, self._settings, self._source = ranks, settings, source

    def __getstate__(self) -> dict[str, Any]:
        # The predictions may be huge, and a scorer may be a lambda.
        return vars(self) | {"_source": None}

    def to_latex(
        self,
        *,
        digits: int | None = 3,
        intervals: bool = False,
        mark_ties: bool = False,
        as_loss: bool = False,
        metric: str | None = None,
        confidence_level: float = 0.95,
    ) -> str:
        """Return the table for a paper: every score with its rank, the best in bold.

        Parameters
        ----------
        digits : int, default=3
            Decimal places of the scores.
        intervals : bool, default=False
            Put the interval of :func:`summarize` under each score. This needs Evaluations, which
            a pickled table does not keep.
        mark_ties : bool, default=False
            Put a dagger on the models that cannot be told from the best: on an average rank by
            the post-hoc test, and on a data set that is an Evaluation by :func:`leaderboard`.
        as_loss : bool, default=False
            Show a negated loss, such as ``neg_log_loss``, as a positive number.
        metric : str, optional
            The name above the columns; by default the scoring's.
        confidence_level : float, default=0.95
            Of the intervals.
        """
        digits = 3 if digits is None else check_count(digits, "digits", minimum=0)
        level = check_fraction(confidence_level, "confidence_level")
        sign = self._sign_of_loss() if as_loss else 1
        notes = list(self._notes)
        limits = self._intervals(level, sign, notes) if intervals else {}
        tied = self._tied_on_each(notes) if mark_ties else set()
        head = [["Data set", *(latex_text(row.model) for row in self)]]
        if metric is None and self._settings.metric:
            metric = self._settings.metric.removeprefix("neg_" if sign < 0 else "")
        if metric is not None:
            title = f"{metric} (rank)"
            title += f" [{100 * level:g}% interval]" if limits else ""
            head.insert(0, [rf"\multicolumn{{{len(self) + 1}}}{{c}}{{{latex_text(title)}}}"])
        blocks = [head, self._score_lines(sign, digits, limits, tied), self._rank_lines(mark_ties)]
        return booktabs("l" + "r" * len(self), blocks, Layout.of([*dict.fromkeys(notes)]))

    def _score_lines(
        self, sign: int, digits: int, limits: dict[_Cell, tuple[float, float]], tied: set[_Cell]
    ) -> list[list[str]]:
        """For each data set a line of scores and ranks, and under it one of any intervals."""

        def number(value: float) -> str:
            return latex_number(f"{value + 0.0:.{digits}f}")

        def score(i: int, model: str) -> str:
            j = self.models.index(model)
            text, rank = number(sign * self.scores[i, j]), self._ranks[i, j]
            if rank == self._ranks[i].min():
                text = rf"\textbf{{{text}}}"
            return f"{text}{_DAGGER if (i, model) in tied else ''} ({rank:g})"

        def interval(ends: tuple[float, float] | None) -> str:
            return "" if ends is None else rf"{{\scriptsize [{', '.join(map(number, ends))}]}}"

        lines = []
        for i, data_set in enumerate(self.data_sets):
            lines.append([latex_text(data_set), *(score(i, row.model) for row in self)])
            intervals = [interval(limits.get((i, row.model))) for row in self]
            if any(intervals):
                lines.append(["", *intervals])
        return lines

    def _rank_lines(self, mark_ties: bool) -> list[list[str]]:
        def rank(row: RankRow) -> str:
            is_tied = row is not self[0] and set(row.groups) & set(self[0].groups)
            return f"{row.average_rank:.2f}{_DAGGER if mark_ties and is_tied else ''}"

        groups = [" ".join(row.groups) for row in self]
        return [["Average rank", *map(rank, self)], ["Group", *groups]]

    def _sign_of_loss(self) -> int:
        if not self._settings.greater_is_better:
            return 1
        metric = self._settings.metric
        if metric.startswith("neg_") if metric else (self.scores <= 0).all():
            return -1
        raise ValueError(
            f"as_loss is for a negated loss, such as 'neg_log_loss', which {metric or 'this'} is "
            "not. Leave it out."
        )

    def _evaluations(self) -> Iterator[tuple[int, Evaluation, Any]]:
        evaluations, scoring = self._source or ([], None)
        return ((i, ev, scoring) for i, ev in enumerate(evaluations) if ev is not None)

    def _intervals(
        self, level: float, sign: int, notes: list[Note]
    ) -> dict[_Cell, tuple[float, float]]:
        if self._source is None:
            raise ValueError(
                "intervals needs the predictions, and this table has only scores. Pass "
                "rank_models a dict of Evaluations, and call to_latex before any pickling."
            )
        limits = {}
        for i, ev, scoring in self._evaluations():
            summary = summarize(ev, scoring, confidence_level=level, average=self._settings.average)
            notes += _of_data_set(self.data_sets[i], summary.notes)
            for row in summary:
                if row.low is not None and row.high is not None:
                    ends = sign * row.low, sign * row.high
                    limits[i, row.model] = min(ends), max(ends)
        return limits

    def _tied_on_each(self, notes: list[Note]) -> set[_Cell]:
        where = "in its row" if self._source else "in average rank; single scores are not tested"
        notes.append(note("scope.dagger", where=where))
        settings, tied = self._settings, set()
        for i, ev, scoring in self._evaluations():
            board = leaderboard(ev, scoring, alpha=settings.alpha, average=settings.average)
            for row in board:
                is_best = self._ranks[i, self.models.index(row.model)] == self._ranks[i].min()
                if row.could_be_best is not False and not is_best:
                    tied.add((i, row.model))
            if any(row.shortfall is None for row in board):
                notes += _of_data_set(self.data_sets[i], board.notes)
        return tied


def rank_models(
    results: Any,
    scoring: Any = None,
    *,
    method: str = "wilcoxon",
    alpha: float = 0.05,
    greater_is_better: bool = True,
    control: str | None = None,
    tie_correction: bool = True,
    average: str = "auto",
) -> RankTable:
    """Rank models over several data sets, and group those that cannot be told apart.

    Parameters
    ----------
    results : dict, DataFrame or array-like
        ``{data set: Evaluation}``; or scores, as ``{data set: {model: score}}`` or a table of
        data sets x models. A column of names or ids is refused, with the way to move it aside.
    scoring : str or scorer, optional
        Needed for Evaluations.
    method : {"wilcoxon", "nemenyi", "bonferroni_dunn"}, default="wilcoxon"
        The test of each pair: Wilcoxon's signed ranks with Holm's adjustment, or one of mean ranks.
    alpha : float, default=0.05
        The accepted chance of any false difference.
    greater_is_better : bool, default=True
        Pass False for a table of errors. Scorers already have this sign.
    control : str, optional
        Test only this model against each other one. Choose it before you see the scores.
    tie_correction : bool, default=True
        Whether Friedman's statistic is corrected for ties. The verdict rests on ``exact_pvalue``,
        which needs no correction.
    average : {"auto", "splits", "rows"}, default="auto"
        Take the mean over the splits, or score all their predictions together. "auto" does the
        second where the test sets are unequal or small.

    Returns
    -------
    Table
        A row for each model, best first: ``model``, ``average_rank`` and ``groups``, the letters
        that it shares with the models that it cannot be told from. The table also has
        ``friedman``, ``posthoc``, and ``scores`` in the order of ``data_sets`` and ``models``.
        With a leak or a frozen part there are no tests: those two are None, and no letters.
        Its ``to_latex`` shows every score and rank, and takes ``digits``, ``intervals``,
        ``mark_ties``, ``as_loss``, ``metric`` and ``confidence_level``: see :doc:`/guide/ranking`.

    See Also
    --------
    CriticalDifferenceDisplay : The same as a diagram.
    compare : Models on one data set.

    References
    ----------
    Demšar (2006). Statistical comparisons of classifiers over multiple data sets. JMLR 7.

    Examples
    --------
    >>> from sklearn_evalkit import rank_models
    >>> ranks = [[1, 2, 3], [1, 2.5, 2.5], [1, 2, 3], [1, 2, 3]]
    >>> table = rank_models(ranks, method="nemenyi", greater_is_better=False)
    >>> [(row.average_rank, row.groups) for row in table]
    [(1.0, ('a',)), (2.125, ('a', 'b')), (2.875, ('b',))]
    """
    notes: list[Note] = []
    evaluations: list[Evaluation | None] = []
    source, metric = None, scoring if isinstance(scoring, str) else None
    if isinstance(results, Mapping):
        data_sets = list(results)
        check_data_sets(data_sets)
        models, values = _score_rows(results, scoring, greater_is_better, average, notes)
        check_score_columns(dict(zip(models, np.array(values, dtype=object).T, strict=True)))
        table = check_score_table(values, greater_is_better)
        evaluations = [each if isinstance(each, Evaluation) else None for each in results.values()]
        if any(evaluations):
            source, metric = (evaluations, scoring), name_of(scoring)
    else:
        table = check_score_table(results, greater_is_better)
        models = [str(name) for name in column_names(results) or range(table.shape[1])]
        data_sets = list(range(len(table)) if (index := index_of(results)) is None else index)
    _check_sign(table if greater_is_better else -table, scoring, greater_is_better, source)
    if len(set(models)) < len(models):
        raise ValueError(f"results repeats a model's name among {models}. Rename one.")
    friedman = friedman_of_table(table, tie_correction)
    posthoc = posthoc_of_table(table, models, method, alpha, control)
    is_tested = not any(may_leak(record_of(ev, takes_items=True)) for ev in evaluations if ev)
    groups = posthoc.groups if is_tested else ()
    rows = [
        RankRow(
            models[i],
            float(friedman.average_ranks[i]),
            tuple(group_letter(n) for n, group in enumerate(groups) if models[i] in group),
        )
        for i in friedman.average_ranks.argsort(kind="stable")
    ]
    settings = RankSettings(method, alpha, greater_is_better, metric, average)
    return RankTable(
        rows,
        [
            note("scope.ranks", by="" if metric is None else f" by {metric}", n=len(table)),
            *(
                _about(friedman, posthoc, len(table), settings)
                if is_tested
                else [note("leak.ranks")]
            ),
            *notes,
        ],
        friedman=friedman if is_tested else None,
        posthoc=posthoc if is_tested else None,
        scores=read_only(table * (1 if greater_is_better else -1)),
        data_sets=[str(name) for name in data_sets],
        models=models,
        ranks=rank_rows(table),
        settings=settings,
        source=source,
    )


def _check_sign(scores: Array, scoring: Any, greater_is_better: bool, source: Any) -> None:
    """Bare scores under the name of a negated loss must be negated, or be said to be errors."""
    if scoring is None or not name_of(scoring).startswith("neg_"):
        return
    bare = scores[[ev is None for ev in source[0]]] if source else scores
    if ((bare > 0) if greater_is_better else (bare < 0)).all(axis=1).any():
        raise ValueError(
            f"{name_of(scoring)} is a negated loss, but results has scores of the wrong sign for "
            f"greater_is_better={greater_is_better}, so the worst model would rank first. Pass "
            "negated losses as they are, and positive errors with greater_is_better=False."
        )


def group_letter(number: int) -> str:
    cycle, position = divmod(number, 26)
    return chr(ord("a") + position) + str(cycle or "")


def _score_rows(
    results: Mapping[Any, Any],
    scoring: Any,
    greater_is_better: bool,
    average: str,
    notes: list[Note],
) -> tuple[list[str], list[list[Any]]]:
    rows = {}
    for data_set, result in results.items():
        if isinstance(result, Evaluation):
            if scoring is None or not greater_is_better:
                raise ValueError(
                    "For Evaluations, pass scoring and leave greater_is_better=True: a scorer "
                    "already negates a loss."
                )
            try:
                estimates, remarks = estimate_of(result, scoring, average)
            except ValueError as error:
                raise ValueError(f"results[{data_set!r}]: {error}") from error
            notes += _of_data_set(data_set, remarks)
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
                f"every data set; leave out the model or the data set. {' '.join(map(str, notes))}"
            )
    return [*map(str, models)], [[row[model] for model in models] for row in rows.values()]


def _of_data_set(name: Any, notes: Iterable[Note | None]) -> list[Note]:
    """One data set's verdict and scope are details of the whole."""
    return [
        replace(
            each,
            kind="reading" if each.kind in ("verdict", "scope", "negated") else each.kind,
            text=f"{name}: {each.text}",
        )
        for each in notes
        if each
    ]


def _about(
    friedman: FriedmanResult, posthoc: PosthocResult, n: int, settings: RankSettings
) -> Notes:
    pvalue, difference = friedman.exact_pvalue, posthoc.critical_difference
    is_shown = pvalue is not None and pvalue <= settings.alpha
    verdict = "differ" if is_shown else "cannot be told apart"
    return [
        note("verdict.ranks", verdict=verdict, statistic=friedman.statistic, pvalue=pvalue),
        note("scope.letters", test=_test_name(posthoc, settings)),
        None if difference is None else note("reading.critical_difference", value=difference),
        _why_powerless(posthoc, n, settings.alpha),
    ]


def _test_name(posthoc: PosthocResult, settings: RankSettings) -> str:
    against = "" if posthoc.control is None else f", each against {posthoc.control} only,"
    return f"{_TESTS[settings.method]}{against} at the {settings.alpha:g} level"


def _why_powerless(posthoc: PosthocResult, n: int, alpha: float) -> Note | None:
    """None unless no scores at all could have told two models apart."""
    k = len(posthoc.pvalues)
    if posthoc.critical_difference is None:
        n_pairs = int(np.count_nonzero(~np.isnan(posthoc.pvalues)) - k) // 2
        if not wilcoxon_can_reject(n, n_pairs, alpha):
            return too_few_data_sets(n, n_pairs, alpha)
    elif posthoc.critical_difference > k - 1:
        return note("too_few.ranks", n=n, alpha=alpha)
    return None


class RankCaption(NamedTuple):
    """What a diagram of the ranks must say."""

    test: str
    why_powerless: str
    metric: str | None


def rank_caption(table: RankTable) -> RankCaption:
    settings, n = table._settings, len(table.data_sets)
    if table.posthoc is None:
        return RankCaption("", str(note("leak.ranks")), settings.metric)
    if not settings.method:
        return RankCaption("the post-hoc test", "", None)
    powerless = _why_powerless(table.posthoc, n, settings.alpha)
    return RankCaption(_test_name(table.posthoc, settings), str(powerless or ""), settings.metric)

"""Which models could be the best?"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .._sentences import Note, note
from .._validation import check_count, check_fraction
from ..evaluation import Evaluation, record_of
from ..inference import Contest, Inquiry, why_untested
from ..metrics import Metric
from . import _notes
from ._layout import Layout
from ._markup import booktabs, latex_number, latex_text, markdown_page, markdown_text
from ._notes import Notes
from ._summarize import summary_of
from ._table import Table
from ._verdicts import ComparisonRow, Test, comparison_row


@dataclass(frozen=True)
class LeaderboardRow:
    model: str
    metric: str
    estimate: float | None
    low: float | None
    high: float | None
    shortfall: float | None = None
    could_be_best: bool | None = None
    standard_error: float | None = field(default=None, kw_only=True)


class _Style(NamedTuple):
    text: Callable[[str], str]
    number: Callable[[str], str]
    bold: str
    small: str
    #: For a gain, and for a loss.
    arrows: tuple[str, str]


_LATEX = _Style(
    latex_text,
    latex_number,
    r"\textbf{{{}}}",
    r"{{\scriptsize {}}}",
    (r"$\uparrow$", r"$\downarrow$"),
)
_MARKDOWN = _Style(markdown_text, str, "**{}**", "{}", ("\N{UPWARDS ARROW}", "\N{DOWNWARDS ARROW}"))


class Leaderboard(Table[LeaderboardRow]):
    """The result of :func:`leaderboard`."""

    def __init__(self, rows: list[LeaderboardRow], notes: Notes, losses: set[str]) -> None:
        super().__init__(rows, notes)
        self._losses = losses

    def _places(self, metric: str, digits: int | None) -> int:
        if digits is not None:
            return check_count(digits, "digits", minimum=0)
        top = next(row.estimate for row in self if row.metric == metric)
        return max(2 - math.floor(math.log10(abs(top))), 0) if top and abs(top) != 1 else 3

    def _grid(self, style: _Style, digits: int | None, intervals: bool) -> list[list[str]]:
        metrics = list(dict.fromkeys(row.metric for row in self))
        places = {metric: self._places(metric, digits) for metric in metrics}
        rows = {(row.model, row.metric): row for row in self}

        def heading(metric: str) -> str:
            is_loss = metric in self._losses
            return f"{style.text(metric.removeprefix('neg_' * is_loss))} {style.arrows[is_loss]}"

        def cell(row: LeaderboardRow) -> str:
            sign = -1 if row.metric in self._losses else 1

            def number(value: float) -> str:
                return style.number(f"{sign * value:z.{places[row.metric]}f}")

            if row.estimate is None:
                return "-"
            text = (style.bold if row.could_be_best else "{}").format(number(row.estimate))
            if not intervals or row.low is None or row.high is None:
                return text
            limits = ", ".join(map(number, (row.low, row.high)[::sign]))
            return f"{text} {style.small.format(f'({limits})')}"

        return [["Model", *map(heading, metrics)]] + [
            [style.text(model), *(cell(rows[model, metric]) for metric in metrics)]
            for model in dict.fromkeys(row.model for row in self)
        ]

    @property
    def _legend(self) -> Layout:
        key = "scope.bold" if any(row.could_be_best for row in self) else "scope.no_bold"
        bold = note(key, losses=" Losses are positive." * bool(self._losses))
        return Layout.of([bold, *(each for each in self._notes if each.kind != "negated")])

    def to_latex(self, *, digits: int | None = None, intervals: bool = True) -> str:
        """Return a paper's table, with a line for each model and bold for all who could be best.

        Parameters
        ----------
        digits : int, optional
            Decimal places; by default, enough for three digits of each column's best score.
        intervals : bool, default=True
            Give each score's own interval.
        """
        head, *body = self._grid(_LATEX, digits, intervals)
        return booktabs("l" * len(head), [[head], body], self._legend)

    def to_markdown(self, *, digits: int | None = None, intervals: bool = True) -> str:
        """Return the same table as :meth:`to_latex`, in Markdown."""
        from tabulate import tabulate

        head, *body = self._grid(_MARKDOWN, digits, intervals)
        table = tabulate(body, head, "pipe", disable_numparse=True)
        return markdown_page(table, self._legend)


def leaderboard(
    ev: Evaluation, scoring: Any, *, alpha: float = 0.05, average: str = "auto"
) -> Leaderboard:
    """Rank the models, and keep all that could be the best.

    The top model was picked by the same data, so its lead is partly luck. This allows for that,
    and rules out more models than :func:`compare` of all pairs can.

    Parameters
    ----------
    ev : Evaluation
        Of all the models that were tried.
    scoring : str, scorer, or a list or dict of them
        Scorer names or ``make_scorer`` objects; or the names of scores of items.
    alpha : float, default=0.05
        For each metric, the accepted chance of ruling out the truly best model. It is below 0.5.
    average : {"auto", "splits", "rows"}, default="auto"
        Take the mean over the splits, or score all their predictions together. "auto" does the
        second where the test sets are unequal or small.

    Returns
    -------
    Table
        A row for each metric and model, best first on the splits that they share: ``model``,
        ``metric``, ``estimate`` with its own limits ``low`` and ``high``; ``shortfall``, the most
        by which it may trail the best; and ``could_be_best``, which is False only if it is shown to
        trail another, and None if it cannot be tested. ``to_latex`` and ``to_markdown`` set it as a
        paper's table. Each row also has its ``standard_error``.

    See Also
    --------
    select_best : The top model's score, less the luck of having been picked.
    gate : Whether one model may ship.

    References
    ----------
    Hsu (1984), "Constrained simultaneous confidence intervals for multiple comparisons with the
    best", Annals of Statistics 12.

    Examples
    --------
    >>> from sklearn_evalkit import Evaluation, leaderboard
    >>> y = [0, 1] * 50
    >>> said = {"a": y, "b": [1, *y[1:]], "guess": [0] * 100}
    >>> ev = Evaluation.from_test_set(y, {name: {"predict": said[name]} for name in said})
    >>> [(row.model, row.could_be_best) for row in leaderboard(ev, "accuracy")]
    [('a', True), ('b', True), ('guess', False)]
    """
    record, alpha = record_of(ev, average, takes_items=True), check_one_sided(alpha)
    inquiry, metrics = Inquiry.of(record), record.metrics(scoring)
    notes = [_notes.scope(inquiry, 1 - alpha), *_notes.about_record(inquiry)]
    if not inquiry.obstacle():
        notes.append(note("reading.shortfall", level=1 - alpha))
    boards = [_rows(inquiry, metric, alpha, notes) for metric in metrics]
    by_what = [_notes.by_metric(record, metric) for metric in metrics]
    notes = [*(_verdict(*each, alpha) for each in zip(boards, by_what, strict=True)), *notes]
    rows = [row for board in boards for row in board]
    notes += _notes.about_metrics(inquiry, metrics)
    return Leaderboard(rows, notes, {metric.name for metric in metrics if metric.sign < 0})


def check_one_sided(alpha: float) -> float:
    if check_fraction(alpha, "alpha") >= 0.5:
        raise ValueError(f"alpha is the chance of an error, and must be below 0.5; got {alpha!r}.")
    return float(alpha)


def _rows(inquiry: Inquiry, metric: Metric, alpha: float, notes: Notes) -> list[LeaderboardRow]:
    own = [inquiry.measure(name, metric) for name in inquiry.record.models]
    shared = inquiry.on_shared_splits(own)
    notes += [*(_notes.missing_scores(inquiry, e) for e in own), _notes.shared_splits(own, shared)]
    scores = [summary_of(inquiry, each, 1 - alpha, notes) for each in shared]
    tested = [
        each
        for each, row in zip(own, scores, strict=True)
        if row.estimate is not None and not why_untested(inquiry, each)
    ]
    verdicts: dict[str, tuple[float | None, bool]] = {}
    if tested:
        contest = Contest.of(inquiry, tested)
        contenders = contest.contenders(alpha, alpha)
        for place, shortfall in enumerate(contest.shortfalls(alpha, contenders)):
            verdicts[tested[place].name] = shortfall, place in contenders
        if left_out := [each.name for each in own if each.name not in verdicts]:
            notes.append(note("left_out", *left_out))
    rows = [
        LeaderboardRow(
            r.model,
            r.metric,
            r.estimate,
            r.low,
            r.high,
            *verdicts.get(r.model, ()),
            standard_error=r.standard_error,
        )
        for r in sorted(scores, key=lambda row: (row.estimate is None, -(row.estimate or 0)))
    ]
    # A pair may share more splits than all do, and the top score may lose on those.
    top = next((row for row in rows if row.could_be_best is not False), rows[0])
    return [top, *(row for row in rows if row is not top)]


def _verdict(rows: list[LeaderboardRow], by: str, alpha: float) -> Note:
    contenders = [row.model for row in rows if row.could_be_best]
    if sum(row.could_be_best is not None for row in rows) < 2:
        return note("verdict.untested")
    is_sure = len(contenders) == 1 and all(row.could_be_best is not None for row in rows)
    return note(
        "verdict.best" if is_sure else "verdict.contenders", *contenders, by=by, alpha=alpha
    )


def against_the_leader(
    ev: Evaluation, scoring: Any, alpha: float, average: str
) -> list[tuple[ComparisonRow, bool]]:
    """The top model less each other that has a score, two-sided; and whether that could be best."""
    record = record_of(ev, average, takes_items=True)
    inquiry, metric = Inquiry.of(record), record.metric(scoring)
    measured = [inquiry.measure(name, metric) for name in record.models]
    measured = [each for each in measured if each.n_scores]
    if not inquiry.paired(*measured)[0].n_scores:
        return []
    contest, rows = Contest.of(inquiry, measured), []
    contenders = contest.contenders(alpha / 2, alpha)
    top = max(contenders or range(len(measured)), key=lambda model: contest.values[model])
    for model in np.argsort(-contest.values, kind="stable").tolist():
        if model != top:
            names, gap = (measured[top].name, measured[model].name), contest.gap(top, model)
            test = Test(*contest.against(top, model, alpha))
            if gap.pvalue and model not in contenders and gap.pvalue > test.alpha:
                level = max(contest.level_of_pairs(alpha), test.alpha)
                test = Test(level, min(test.pvalue or 1, gap.pvalue * alpha / level))
            rows.append((comparison_row(*names, gap, test, 1 - test.alpha), model in contenders))
    return rows

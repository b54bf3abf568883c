"""Where does a model fail?"""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import special

from .._validation import Array, Column, check_count, check_fraction
from ..evaluation import (
    Conditions,
    Evaluation,
    Features,
    ItemScore,
    Record,
    Subgroup,
    conditions_of,
    names_rows,
    order_of_items,
    record_of,
    with_responses,
)
from ..inference import AgainstTheRest, Estimate, Inquiry, Search, Segment, estimate
from ..metrics import divide, priced_on
from . import _notes
from ._leaderboard import check_one_sided
from ._losses import Loss
from ._table import Table

MOST_COLUMNS, MOST_CONDITIONS = 100, 3000
_LEAST_ROWS, _POWER = 5, 0.8
_LOSS = "loss"


@dataclass(frozen=True)
class SegmentRow:
    segment: str
    n: int
    loss: float
    rest: float
    gap: float
    low: float | None
    high: float | None
    rows: Array = field(compare=False, repr=False)


def weak_segments(
    ev: Evaluation,
    X: Any,
    *,
    model: str | None = None,
    against: str | None = None,
    loss: Any = "auto",
    min_size: float = 0.02,
    max_segments: int = 5,
    alpha: float = 0.05,
) -> Table[SegmentRow]:
    """Search for segments of one or two conditions in which a model's loss is surely higher.

    Parameters
    ----------
    ev : Evaluation
        The stored predictions, or scores of items.
    X : DataFrame or array-like of shape (n_samples, n_columns)
        Up to 100 columns that describe the rows, in their order; for items, that of ``ev.ids``,
        unless a named index holds the ids. They need not be the model's features. The target,
        ids and free text are left out.
    model : str, optional
        It may be left out if there is only one, besides ``against``.
    against : str, optional
        Find where ``model`` loses to this one, and by more than elsewhere. ``loss`` and ``rest``
        are then differences. For a loss on all the rows, use :func:`compare`.
    loss : str or scorer, default="auto"
        The loss of one row: "squared", "absolute", "zero_one", "brier" or "log", a scorer of
        :func:`make_cost_scorer`, or a score of items. "auto" is squared for regressors, and for
        classifiers Brier loss if they have probabilities, or else 0-1.
    min_size : float or int, default=0.02
        The least share, or number, of the tested rows in a segment.
    max_segments : int, default=5
        How many to report, at most.
    alpha : float, default=0.05
        The accepted chance of reporting any segment if none is weak.

    Returns
    -------
    Table
        Surest first: ``segment`` in words, ``n``, its mean ``loss``, that of the ``rest``, and the
        ``gap`` with limits ``low`` and ``high`` that allow for the search. Each row also has
        ``rows``, the segment's positions, which are not printed.

    See Also
    --------
    compare_subgroups : For subgroups that you name beforehand.

    Examples
    --------
    >>> import pandas as pd
    >>> from sklearn_evalkit import Evaluation, weak_segments
    >>> X = pd.DataFrame({"job": ["cook", "clerk", "nurse", "nurse"] * 50})
    >>> ev = Evaluation.from_test_set([0, 1, 0, 1] * 50, {"m": {"predict": [1, 1, 0, 1] * 50}})
    >>> [(row.segment, row.gap) for row in weak_segments(ev, X)]
    [('job = cook', 1.0)]
    """
    record, alpha = record_of(ev, takes_items=True), check_one_sided(alpha)
    max_segments = check_count(max_segments, "max_segments")
    model = _the_model(record, model, against)
    names = [model] if against is None else [model, against]
    record = replace(record, models={name: record.model(name) for name in names})
    chosen, given = Loss.of(record, priced_on(X, loss)), Inquiry.of(record)
    inquiry = replace(given, record=_of_losses(given.record, chosen, model, against))
    losses, times = _by_row(inquiry.record, model)
    weight = (times > 0) * (1.0 if record.target.weight is None else record.target.weight)
    tested = np.flatnonzero(weight)
    least = _least_rows(min_size, len(tested))
    columns, left_out = _columns(X, record, tested, least)

    what = f"{chosen.name} of {model}" + ("" if against is None else f" minus that of {against}")
    notes = [f"The mean {what}, from {record.design}."]
    if against is not None:
        notes.append(
            f"On all the rows it is {np.average(losses, weights=weight):.4g}. A segment is weak "
            "where it is above 0, and above that of the rest."
        )
    rows: list[SegmentRow] = []
    if obstacle := given.obstacle(*names):
        notes.append(f"Nothing was searched, because {obstacle}")
    elif columns:
        search = Search(columns, least, alpha)
        finder = _Finder(inquiry, model, columns, tested, must_lose=against is not None)
        left = weight[tested]
        while len(rows) < max_segments:
            segment = finder.first_sure(search.candidates(losses[tested], left), left > 0)
            if segment is None:
                break
            rows.append(finder.row(segment))
            left = left * ~finder.holds(segment)
        notes += _in_words(search, finder, len(rows), alpha)
    if left_out:
        notes.append(
            "Not searched, as the target, ids, free text, constants or rare "
            "categories: "
            f"{_notes.listed(left_out)}. If one holds dates or numbers as text, convert it."
        )
    table = Table(rows, notes + _notes.about_record(given))
    table._unused, table._row_type = {"rows"}, SegmentRow
    return table


def _the_model(record: Record, model: str | None, against: str | None) -> str:
    others = [name for name in record.models if name != against]
    if (model is None and len(others) != 1) or (model is not None and model == against):
        raise ValueError(
            f"Say whose segments are wanted: pass model, one of {list(record.models)}. Any against "
            "must be another."
        )
    return others[0] if model is None else model


def _of_losses(record: Record, loss: Loss, model: str, against: str | None) -> Record:
    """The same design, with each prediction's loss as the score of an item."""

    def of_model(name: str) -> Record:
        losses = np.zeros(record.splits.test.sizes[: record.models[name].n_entries].sum())
        for span, _, some in loss.of_predictions(record, name):
            losses[span] = some
        return with_responses(record, name, **{_LOSS: losses})

    own = of_model(model)
    losses, failed = own.responses(model, "test")[_LOSS], own.models[model].failed
    if against is not None and record.splits.is_fitted:  # training runs are not paired
        losses -= _by_row(of_model(against), against)[0][record.splits.test.values[: len(losses)]]
    elif against is not None:
        losses -= of_model(against).responses(against, "test")[_LOSS]
        failed = failed | record.models[against].failed
    if failed.all() or not np.isfinite(losses).all():
        raise ValueError(
            f"{model!r} has no finite {loss.name}. Mend its fits, or use another loss."
        )
    are_errors = ((losses == 0) | (losses == 1)).all()
    bounds = (0, 1) if are_errors else (0 if losses.min() >= 0 else -np.inf, np.inf)
    scores = {_LOSS: ItemScore(False, *bounds)}
    target = replace(record.target, y=np.ones(record.splits.n_rows), classes=None, scores=scores)
    return replace(own, target=target, models={model: replace(own.models[model], failed=failed)})


def _by_row(record: Record, name: str) -> tuple[Array, Array]:
    """Each row's mean loss, and the number of its tests."""
    rows, batch = record.batch_of_splits(name, _LOSS, record.usable(name), pooled=True)
    times = np.bincount(rows, minlength=record.splits.n_rows)
    return divide(np.bincount(rows, batch.response, len(times)), times), times


def _least_rows(min_size: Any, n_rows: int) -> int:
    if isinstance(min_size, int | np.integer):
        return max(check_count(min_size, "min_size"), _LEAST_ROWS)
    return max(math.ceil(check_fraction(min_size, "min_size") * n_rows), _LEAST_ROWS)


def _columns(X: Any, record: Record, rows: Array, least: int) -> tuple[list[Conditions], list[str]]:
    features, n_rows = Features(X), record.splits.n_rows
    if features.X.shape[0] != n_rows or len(features.names) > MOST_COLUMNS:
        raise ValueError(
            f"X has shape {features.X.shape}. Pass one row for each of the Evaluation's "
            f"{n_rows:,} {record.target.noun}s, in their order, and at most {MOST_COLUMNS} columns."
        )
    columns, left_out, some = [], [], slice(None) if len(rows) == n_rows else rows
    if (order := order_of_items(X, record.target)) is not None:
        some = order[rows]
    for position in range(len(features.names)):
        name = features.label(position)
        whole = features.column(position)
        column = whole if isinstance(some, slice) else features.column(position, some)
        is_left_out = names_rows(whole) or _is_target(column, record, rows)
        conditions = None if is_left_out else conditions_of(column, name, least)
        if conditions is None or not conditions.texts:
            left_out.append(name)
        else:
            columns.append(conditions)
        if sum(len(each.texts) for each in columns) > MOST_CONDITIONS:
            raise ValueError(
                f"The columns offer over {MOST_CONDITIONS:,} conditions. Pass fewer columns, merge "
                "their levels, or raise min_size."
            )
    return columns, left_out


def _is_target(column: Column, record: Record, rows: Array) -> bool:
    """A frame often holds it. Errors follow the outcome, but nobody knows that beforehand."""
    target = record.target
    if target.scores or column.codes.min() < 0:
        return False
    if target.classes is None:
        is_numeric = column.levels.dtype.kind in "iuf"
        return is_numeric and np.array_equal(column.levels[column.codes], target.y[rows])
    if not set(column.levels.tolist()) <= set(target.classes.tolist()):
        return False
    codes = np.array([target.classes.tolist().index(each) for each in column.levels.tolist()])
    return np.array_equal(codes[column.codes], target.y[rows])


class _Finder:
    """Tests the segments that the screen puts forward, as any subgroup is tested."""

    def __init__(
        self,
        inquiry: Inquiry,
        model: str,
        columns: list[Conditions],
        tested: Array,
        must_lose: bool,
    ) -> None:
        self._inquiry, self._model, self._columns = inquiry, model, columns
        self._tested, self._must_lose = tested, must_lose
        self._metric = inquiry.record.metric(_LOSS)  # it negates the loss
        self._test = AgainstTheRest(inquiry, model, self._metric, is_a_search=True)

    def holds(self, segment: Segment) -> Array:
        parts = [self._columns[column].rows(condition) for column, condition in segment.parts]
        return np.asarray(np.logical_and.reduce(parts))

    def _scores(self, holds: Array) -> tuple[Estimate, Estimate]:
        """Of some rows, and of those less the rest."""
        subgroup = Subgroup(None, None, self._tested[holds])
        (view,) = self._inquiry.within([subgroup])
        own = estimate(view, view.measure(self._model, self._metric))
        return own, self._test.estimate(view, subgroup)

    def first_sure(self, segments: list[Segment], is_left: Array) -> Segment | None:
        for segment in segments:
            own, gap = self._scores(self.holds(segment) & is_left)
            claims = [gap, own] if self._must_lose else [gap]
            if all((each.limits(1 - 2 * segment.alpha)[1] or 0) < 0 for each in claims):
                return segment
        return None

    def row(self, segment: Segment) -> SegmentRow:
        holds = self.holds(segment)
        own, gap = self._scores(holds)
        high, low = (each and -each for each in gap.limits(1 - 2 * segment.alpha))
        text = " and ".join(self._columns[column].texts[each] for column, each in segment.parts)
        means = 0.0 - own.value, gap.value - own.value, -gap.value
        return SegmentRow(text, int(holds.sum()), *means, low, high, self._tested[holds])

    def least_gap(self, alpha: float, share: float) -> float | None:
        """That would probably be found in such a share of the units."""
        overall = estimate(self._inquiry, self._inquiry.measure(self._model, self._metric))
        if not overall.guards:
            return None
        low, high = overall.limits(special.erf(math.sqrt(0.5)))
        deviations = special.ndtri(_POWER) - special.ndtri(alpha)
        return float(deviations * (high - low) / 2 / math.sqrt(share * (1 - share)))


def _in_words(search: Search, finder: _Finder, n_found: int, alpha: float) -> list[str]:
    searched = f"{search.n_segments:,} segments were searched, at the {alpha:g} level for them all."
    if n_found:
        return [
            f"{searched} A gap that a search picked is inflated; low and high allow for that.",
            "Each segment is also weak without the rows of those above it. A gap shows no cause.",
        ]
    gap = finder.least_gap(search.alphas[0], 0.1)
    reach = (
        "" if gap is None else f" In a tenth of the rows, a gap below about {gap:.2g} could hide."
    )
    return [f"No weak segment was found. {searched}{reach}"]

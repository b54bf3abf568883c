"""Where does a model fail?"""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import special

from .._sentences import Note, listed, note
from .._validation import Array, Column, check_count, check_fraction
from ..evaluation import (
    Conditions,
    Evaluation,
    Features,
    ItemScore,
    ModelRecord,
    Record,
    Subgroup,
    conditions_of,
    names_rows,
    order_by_index,
    record_of,
    with_responses,
)
from ..inference import (
    AgainstTheRest,
    Estimate,
    Inquiry,
    Verdict,
    estimate,
    exceeds,
)
from ..metrics import Metric, divide, priced_on
from . import _notes
from ._leaderboard import check_one_sided
from ._losses import Loss
from ._notes import Notes
from ._screen import Search, Segment
from ._table import Table

MOST_COLUMNS, MOST_CONDITIONS = 100, 3000
_LEAST_ROWS = 5
#: Where nothing is found: the share of the rows, and the power, for which a gap is stated.
_A_TENTH, _POWER = 0.1, 0.8
#: With fewer degrees of freedom, what a search could find is itself a matter of luck.
_LEAST_DF, _CONFIDENCE, _MOST_TRIES = 10, 0.95, 12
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
    standard_error: float | None = None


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
        ``rows``, the segment's positions, which are not printed. ``standard_error`` is that of the
        gap.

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
    inquiry = Inquiry.of(_of_losses(given.record, chosen, model, against))
    losses, times = _by_row(inquiry.record, model)
    weight = (times > 0) * (1.0 if record.target.weight is None else record.target.weight)
    tested = np.flatnonzero(weight)
    least = _least_rows(min_size, len(tested))
    columns, left_out = _columns(X, record, tested, least)

    what = f"{chosen.name} of {model}" + ("" if against is None else f" minus that of {against}")
    notes: Notes = [note("scope.segments", what=what, source=_notes.source(given))]
    if against is not None:
        notes.append(note("scope.against", mean=np.average(losses, weights=weight)))
    rows: list[SegmentRow] = []
    search = Search(columns, least, alpha) if columns and not given.obstacle(*names) else None
    if search is None or not search.n_segments:
        notes.insert(0, note("verdict.no_search"))
    else:
        finder = _Finder(inquiry, model, columns, tested, must_lose=against is not None)
        left = weight[tested]
        while len(rows) < max_segments:
            segment = finder.first_sure(search.candidates(losses[tested], left), left > 0)
            if segment is None:
                break
            rows.append(finder.row(segment))
            left = left * ~finder.holds(segment)
        share = max(_A_TENTH, least / len(tested))
        notes.insert(
            0, None if rows else finder.what_could_hide(search.alphas[0], share, record.target.noun)
        )
        notes.append(note("reading.searched", n=search.n_segments, alpha=alpha))
        notes += [note("reading.segments")] * bool(rows)
    if left_out:
        unsearched = note("not_searched", columns=listed(left_out))
        notes.append(replace(unsearched, level="detail") if rows else unsearched)
    if any(record.usable(name).sum() > 1 for name in names) and record.splits.is_fitted:
        notes.append(note("runs.fixed"))
    table = Table(rows, [*notes, *chosen.notes, *_notes.about_record(given)])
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
    are_errors = ((losses == 0) | (losses == 1)).all()
    if record.splits.is_fitted:  # a few runs cannot show how seeds vary, so they are held fixed
        losses = _by_row(own, model)[0]
        losses -= 0 if against is None else _by_row(of_model(against), against)[0]
        failed = np.array([any(record.models[name].failed.all() for name in record.models)])
    elif against is not None:
        losses -= of_model(against).responses(against, "test")[_LOSS]
        failed = failed | record.models[against].failed
    if failed.all() or not np.isfinite(losses).all():
        raise ValueError(
            f"{model!r} has no finite {loss.name}. Mend its fits, or use another loss."
        )
    are_errors = are_errors and losses.min() >= 0
    bounds = (0, 1) if are_errors else (0 if losses.min() >= 0 else -np.inf, np.inf)
    scores = {_LOSS: ItemScore(False, *bounds)}
    target = replace(record.target, y=np.ones(record.splits.n_rows), classes=None, scores=scores)
    if record.splits.is_fitted:
        return Record.of_runs(target, {model: ModelRecord({"test": {_LOSS: losses}}, failed, 1)})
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
    if (order := order_by_index(X, record.target, "X")) is not None:
        some = order[rows]
    for position in range(len(features.names)):
        name = features.label(position)
        whole, conditions = features.column_or_none(position), None
        if whole is not None and not names_rows(whole):
            column = whole if isinstance(some, slice) else whole.take(some)
            if not _is_target(column, record, rows):
                conditions = conditions_of(column, name, least)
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
    if target.singled_out is not None:  # one of its values marks the one side or the other
        sides = (target.y[rows] == side for side in (0, 1))
        return any(np.array_equal(column.codes == column.codes[s.argmax()], s) for s in sides)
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
        self._test = AgainstTheRest(inquiry, model, self._metric)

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
            # A score is a negated loss, so a weak segment's is shown to lie below 0.
            limits = (each.limits(1 - 2 * segment.alpha) for each in claims)
            if all(exceeds(*each, 0) is Verdict.RULED_OUT for each in limits):
                return segment
        return None

    def row(self, segment: Segment) -> SegmentRow:
        holds = self.holds(segment)
        own, gap = self._scores(holds)
        high, low = (each and -each for each in gap.limits(1 - 2 * segment.alpha))
        text = " and ".join(self._columns[column].texts[each] for column, each in segment.parts)
        means = 0.0 - own.value, gap.value - own.value, -gap.value
        return SegmentRow(
            text, int(holds.sum()), *means, low, high, self._tested[holds], gap.standard_error
        )

    def what_could_hide(self, alpha: float, share: float, noun: str) -> Note:
        gap = self._least_gap(alpha, share)
        size = "of any size" if gap is None else f"below about {float(f'{gap:.2g}'):g}"
        return note(
            "verdict.no_segment",
            share="a tenth" if share == _A_TENTH else f"{share:.0%}",
            noun=noun,
            hides=f"a gap {size} could hide",
        )

    def _least_gap(self, alpha: float, share: float) -> float | None:
        """The gap that would probably be found in a share of the units, if any would.

        It is planted in their losses and put to the search's own test, so it holds on any design.
        """
        (view,) = self._inquiry.within([Subgroup(None, None, self._some_units(share))])
        losses = view.record.responses(self._model, "test")[_LOSS]
        all_rows = self._inquiry.measure(self._model, self._metric)
        own = view.measure(self._model, self._metric)
        df = view.variance_estimator.most_df(own.tested.n_clusters)
        if not own.n_scores or df < _LEAST_DF:
            return None
        mean, gap = -float(all_rows.estimate), 0.0
        for _ in range(_MOST_TRIES):
            planted = _raised(view.record, losses, -float(own.estimate), mean + gap, self._metric)
            if planted is None:
                return None
            record = with_responses(view.record, self._model, **{_LOSS: planted})
            result = self._test.if_scored(replace(view, record=record))
            high = result.limits(1 - 2 * alpha)[1]
            if high is None:
                return None
            needed = high - result.value + special.ndtri(_POWER) * result.standard_error
            # Few degrees of freedom may have shown too small a variance, by luck.
            needed *= math.sqrt(df / special.chdtri(df, _CONFIDENCE))
            needed += max(-mean, 0) * self._must_lose
            if needed <= gap:
                return gap
            gap = 1.05 * needed
        return None

    def _some_units(self, share: float) -> Array:
        """Whole groups or a stretch of time, in which a gap is the hardest to show."""
        target = self._inquiry.record.target
        units = self._tested if target.clusters is None else target.clusters[self._tested]
        distinct = np.unique(units)
        if not self._inquiry.is_in_time:
            distinct = np.random.default_rng(0).permutation(distinct)
        return self._tested[np.isin(units, distinct[-math.ceil(share * len(distinct)) :])]


def _raised(
    view: Record, losses: Array, mean: float, wanted: float, metric: Metric
) -> Array | None:
    """Losses of another mean, which vary as such losses would. None if there are none such."""
    least, most = metric.kernel.bounds
    if wanted > most:
        return None
    if most == 1:  # errors, which a row makes in all its tests or in none
        luck = np.random.default_rng(0).permutation(view.splits.n_rows) / view.splits.n_rows
        is_changed = luck[view.splits.test.values] < abs(wanted - mean) / (
            mean if wanted < mean else 1 - mean or 1
        )
        return np.where(is_changed, float(wanted > mean), losses)
    return losses * wanted / mean if least == 0 < mean else losses + wanted - mean

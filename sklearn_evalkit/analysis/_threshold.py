"""Which cut-off keeps a promise?"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, Decimal
from functools import cache
from typing import Any

import numpy as np

from .._sentences import Note, note
from .._validation import Array
from ..evaluation import Evaluation, decided, distinct_runs, record_of
from ..inference import Estimate, Evidence, Inquiry, Verdict, estimate, exceeds, regret
from ..metrics import Metric, evenly_spaced, share_flagged, values_at_thresholds
from . import _notes
from ._by import Part
from ._claims import check_probabilities_stored
from ._conditions import Check, Condition, check, minimums_of
from ._leaderboard import check_one_sided
from ._notes import Notes
from ._table import Table

# Budgets. A user's own function is called once for each threshold and split, so it gets fewer.
_MOST_THRESHOLDS, _MOST_FOR_OWN, _ROWS_FOR_THRESHOLDS = 400, 100, 100_000
_MOST_RIVALS, _TRIES_FOR_THE_MOST, _RESAMPLES = 12, 25, 500


@dataclass(frozen=True)
class ThresholdRow:
    model: str
    threshold: float | None
    metric: str
    estimate: float | None = None
    low: float | None = None
    high: float | None = None
    required: float | None = None
    standard_error: float | None = None


def choose_threshold(
    ev: Evaluation,
    scoring: Any,
    *,
    minimums: Mapping[Any, float] | None = None,
    alpha: float = 0.05,
) -> Table[ThresholdRow]:
    """Find each model's best cut-off, among those at which every minimum is shown to hold.

    A cut-off that is read off a curve misses its target half of the time. This one asks for
    evidence. See :doc:`/guide/boosting`.

    Parameters
    ----------
    ev : Evaluation
        Of classifiers of two classes, with probabilities.
    scoring : str or scorer
        What to make as great as possible: any metric of labels, such as ``"recall"`` or a cost.
    minimums : dict, optional
        From such metrics to the least that is promised, as in ``{"precision": 0.9}``.
    alpha : float, default=0.05
        The accepted chance of a false promise, below 0.5. Intervals are at ``1 - alpha``.

    Returns
    -------
    Table
        For each model a row for ``scoring``, one for each minimum and one for the share
        ``flagged``: ``model``, ``threshold``, ``metric``, ``estimate``, ``low``, ``high`` and
        ``required``. The estimate of ``scoring`` allows for having picked. A minimum's ``low`` is
        above it. If no cut-off will do, ``threshold`` is None, and the verdict says what could be
        promised. Each row also has its ``standard_error``.

    See Also
    --------
    Evaluation.decide : The predictions at that threshold, for any other question.
    sklearn.model_selection.FixedThresholdClassifier : The model to ship.

    Examples
    --------
    >>> from sklearn_evalkit import Evaluation, choose_threshold
    >>> y, p = [1, 1, 0, 0] * 50, [0.9, 0.4, 0.4, 0.1] * 50
    >>> ev = Evaluation.from_test_set(y, {"mine": {"predict_proba": p}})
    >>> row = choose_threshold(ev, "recall", minimums={"precision": 0.9})[0]
    >>> row.threshold, row.estimate
    (0.9, 0.5)
    """
    record, alpha = record_of(ev), check_one_sided(alpha)
    check_probabilities_stored(record, "choose_threshold")
    label = record.target.positive_label()
    # The models' own labels are replaced, and with them any answers of no class.
    record = decided(record, threshold=0.5) if record.strays else record
    metric, conditions = record.metric(scoring), minimums_of(record, minimums)
    metric.check_can_rank()
    for each in (metric, *(condition.metric for condition in conditions)):
        if not each.scores_labels:
            raise ValueError(
                f"{each.name} is the same at every threshold. Pass a metric of labels, such as "
                "'recall', 'precision' or a scorer of make_cost_scorer."
            )
    inquiry = Inquiry.of(record)
    of_record, rows, verdicts = _notes.about_record(inquiry), [], []
    notes = [_notes.scope(inquiry, 1 - alpha), *of_record]
    notes.append(note("reading.threshold", metric=metric.name))
    for name in record.models:
        search = _Search(inquiry, name, metric, conditions, alpha, of_record)
        if (best := search.best()) is None:
            verdicts.append(search.why_none())
            rows.append(ThresholdRow(name, None, metric.name))
            rows += [
                ThresholdRow(name, None, c.metric.name, required=c.required) for c in conditions
            ]
        else:
            proba = record.responses(name, "test")["predict_proba"][:, record.target.positive()]
            threshold = _in_few_digits(float(search.thresholds[best]), proba)
            verdicts.append(note("verdict.threshold", name, label=label, threshold=threshold))
            rows += search.rows(best, threshold, notes)
    return Table(rows, [*verdicts, *notes])


class _Search:
    """Of one model. A threshold is named by its place among the rising ``thresholds``."""

    def __init__(
        self,
        inquiry: Inquiry,
        name: str,
        metric: Metric,
        conditions: list[Condition],
        alpha: float,
        of_record: Notes,
    ) -> None:
        self._record = replace(inquiry.record, models={name: inquiry.record.models[name]})
        self._inquiry, self._name, self._metric = inquiry, name, metric
        self._conditions, self._alpha, self._of_record = conditions, alpha, of_record
        self._at, self._checks = cache(self._decided_at), cache(self._checks_at)
        self._flagged = Metric(
            "flagged", share_flagged(self._record.target.positive()), 1, ("predict",)
        )
        self._is_allowed = np.zeros(0, dtype=bool)
        metrics = [metric, *(each.metric for each in conditions)]
        self.thresholds, values = _sweep(inquiry, name, metrics)
        self._scores = values[0]
        #: For each condition and threshold, by how much the estimate is above what is required.
        self._spare = values[1:] - np.reshape([each.required for each in conditions], (-1, 1))

    def _decided_at(self, place: int) -> Inquiry:
        record = decided(self._record, threshold=float(self.thresholds[place]))
        return replace(self._inquiry, given=record, record=record)

    def _checks_at(self, place: int) -> list[Check]:
        part = Part(self._at(place), None)
        return [check(each, part, self._name, self._of_record) for each in self._conditions]

    def _lows(self, place: int) -> Array:
        """NaN for a condition that cannot be judged there.

        One threshold would need only a one-sided limit. Half of alpha pays for trying many.
        """
        limits = [each.result.limits(1 - self._alpha)[0] for each in self._checks(place)]
        return np.array(limits, dtype=np.float64)

    def best(self) -> int | None:
        """Thresholds are tried from the best score down. Of equal ones, the safest comes first."""
        self._is_allowed = np.isfinite(self._scores) & (self._spare > 0).all(axis=0)
        places = np.arange(len(self.thresholds))
        for place in np.lexsort((-self._spare.min(axis=0, initial=np.inf), -self._scores)).tolist():
            if not self._is_allowed[place]:
                continue
            lows, checks = self._lows(place), self._checks(place)
            if all(
                exceeds(low, None, c.required) is Verdict.SHOWN
                for low, c in zip(lows, checks, strict=True)
            ):
                return int(place)
            # To save time: its neighbours have about its doubt, so those with under half of that
            # to spare need no test.
            doubt = np.array([each.result.value for each in checks], dtype=np.float64) - lows
            is_near = np.abs(places - place) <= min(place, len(places) - place) / 4
            self._is_allowed &= ~(is_near & (self._spare < doubt[:, None] / 2).any(axis=0))
            self._is_allowed[place] = False
        return None

    def why_none(self) -> Note:
        places = evenly_spaced(len(self.thresholds), _TRIES_FOR_THE_MOST).tolist()
        required = [each.required for each in self._conditions]
        spare = {place: (self._lows(place) - required).min(initial=np.inf) for place in places}
        if not (known := [place for place in places if np.isfinite(spare[place])]):
            doubts = (each.doubt for place in places for each in self._checks(place))
            why = next(filter(None, doubts), f"it has no {self._metric.name}")
            return note("verdict.no_promise", self._name, why=why)
        nearest = max(known, key=spare.__getitem__)
        lows = zip(self._conditions, self._lows(nearest), strict=True)
        most = " and ".join(f"{each.metric.name} of {low:.3g}" for each, low in lows)
        return note(
            "verdict.no_threshold", self._name, most=most, threshold=self.thresholds[nearest]
        )

    def rows(self, best: int, threshold: float, notes: Notes) -> list[ThresholdRow]:
        inquiry, name, alpha = self._at(best), self._name, self._alpha
        evidence = inquiry.measure(name, self._metric)
        score = estimate(inquiry, evidence)
        notes += [*_notes.about_scores(inquiry, evidence), score.reason]
        notes += _notes.about_metrics(inquiry, [self._metric])
        notes += [own for each in self._checks(best) for own in each.notes]

        def row(metric: Metric, result: Estimate, required: float | None = None) -> ThresholdRow:
            numbers = result.value, *result.limits(1 - alpha), required, result.standard_error
            return ThresholdRow(name, threshold, metric.name, *numbers)

        return [
            row(self._metric, score.lowered(self._optimism(best, evidence, score))),
            *(
                row(each.condition.metric, each.result, each.required)
                for each in self._checks(best)
            ),
            row(self._flagged, estimate(inquiry, inquiry.measure(name, self._flagged))),
        ]

    def _optimism(self, best: int, evidence: Evidence, score: Estimate) -> float:
        """That of picking among the thresholds that other rows could have put first."""
        if not score.margins:
            return 0.0
        is_rival = self._is_allowed & (self._scores > self._scores[best] - 2 * score.standard_error)
        places = np.flatnonzero(is_rival & (np.arange(len(is_rival)) != best))
        places = places[evenly_spaced(len(places), min(len(places), _MOST_RIVALS))]
        rivals = [self._at(place).measure(self._name, self._metric) for place in places.tolist()]
        rivals = [each for each in rivals if each.n_scores == evidence.n_scores]
        rng = np.random.default_rng(0)  # the same record always gives the same table
        return regret([evidence, *rivals], 0, _RESAMPLES, rng) if rivals else 0.0


def _sweep(inquiry: Inquiry, name: str, metrics: list[Metric]) -> tuple[Array, Array]:
    """Some of the model's probabilities, evenly spaced by rank, and the estimates there."""
    record, splits = inquiry.record, distinct_runs(inquiry.record, name)
    if not splits.any():
        return np.ones(1), np.full((len(metrics), 1), np.nan)
    positive, values = record.target.positive(), []
    batch = record.batch_of_splits(name, "predict_proba", splits, pooled=True)[1]
    counts = slice(None) if batch.weight is None else batch.weight > 0
    proba, y = batch.response[counts, positive].clip(0, 1), batch.y[counts]
    most = _MOST_FOR_OWN if any(each.kernel.is_own for each in metrics) else _MOST_THRESHOLDS
    thresholds = _some(proba, most)
    if len(thresholds) == most:  # what matters happens among the rarer class, however few
        of_rarer = proba[y == np.bincount(y, minlength=2).argmin()]
        thresholds = np.union1d(_some(proba, most // 2), _some(of_rarer, most // 2))
    thresholds = np.union1d(thresholds, [1.0])  # as a rule, that flags nobody
    for metric in metrics:
        batch = record.seen_by(metric).batch_of_splits(
            name, "predict_proba", splits, pooled=inquiry.pools(metric)
        )[1]
        values.append(
            metric.sign * values_at_thresholds(metric.kernel, batch, positive, thresholds)
        )
    # Rounding must not break a tie.
    digits = 12 - np.log10(np.nanmax(np.abs(values), initial=1))
    return thresholds, np.round(values, int(digits))


def _some(values: Array, most: int) -> Array:
    distinct = np.unique(values[:: 1 + len(values) // _ROWS_FOR_THRESHOLDS])
    return np.asarray(distinct[evenly_spaced(len(distinct), min(len(distinct), most))])


def _in_few_digits(threshold: float, proba: Array) -> float:
    """The shortest number that flags the same rows, so that it can be copied as it is printed."""
    below = proba.max(where=proba < threshold, initial=-1)
    rounded = (
        float(Decimal(threshold).quantize(Decimal(10) ** -n, ROUND_DOWN)) for n in range(4, 25)
    )
    return next((each for each in rounded if proba.dtype.type(each) > below), threshold)

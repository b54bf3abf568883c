"""Are the probabilities right?"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .._sentences import note
from .._validation import check_fraction
from ..evaluation import Evaluation, Record, Tested, record_of
from ..inference import Estimate, Inquiry, estimate
from ..metrics import (
    STATISTICS,
    SUREST,
    CalibrationLine,
    CalibrationStatistics,
    Kernel,
    Metric,
    probability_grid,
)
from . import _notes
from ._by import Part, in_order, parts_of
from ._claims import CALIBRATION, check_probabilities_stored, claims_in
from ._notes import Notes
from ._summarize import SummaryRow
from ._table import Table

_ROUNDING = 1e-12


@dataclass
class _Found:
    """What the footer says of one model, over all the subgroups."""

    by_chance: list[float] = field(default_factory=list)
    undefined: set[str] = field(default_factory=set)
    #: By the column of the subgroups, each of which holds all the rows.
    certain_and_wrong: Counter[Any] = field(default_factory=Counter)


def pooled_record_of(ev: Evaluation, average: str) -> Record:
    if average == "splits":
        raise ValueError(
            "Calibration is a fit that needs many rows, so it always scores all the predictions "
            "together. Leave out average."
        )
    return record_of(ev, average)


def calibration(
    ev: Evaluation,
    *,
    confidence_level: float = 0.95,
    by: Any = None,
    average: str = "auto",
) -> Table[Any]:
    """Measure how far each model's probabilities can be taken at their word.

    ``intercept``
        0 is right; above 0 the probabilities are too low on the whole.
    ``slope``
        1 is right; below 1 they are too extreme, as after overfitting.
    ``observed_expected``
        Events over the number that the probabilities promise; 1 is right.
    ``miscalibration``
        The Brier loss that recalibrating would remove.
    ``discrimination``
        The Brier loss that the model saves over the base rate, once recalibrated.

    Parameters
    ----------
    ev : Evaluation
        Of classifiers with probabilities: of the positive class, or with many classes of the
        most probable one.
    confidence_level : float, default=0.95
        The intended coverage of each interval.
    by : array-like of shape (n_samples,), DataFrame or dict, optional
        Each row's subgroup, as in :func:`summarize`.
    average : {"auto", "rows"}, default="auto"
        Either way, the predictions of all splits are scored together.

    Returns
    -------
    Table
        Rows as those of :func:`summarize`, with one for each of the five statistics. Their fields
        are ``model``, ``metric``, ``estimate``, ``standard_error``, ``low``, ``high`` and
        ``method``; and with ``by``, ``column``, ``subgroup`` and ``n``.

    See Also
    --------
    ReliabilityDisplay : The calibration curve, with its band.
    DecisionCurveDisplay : Whether acting on the probabilities helps.

    References
    ----------
    Cox (1958), "Two further applications of a model for binary regression", Biometrika 45.

    Dimitriadis, Gneiting and Jordan (2021), "Stable reliability diagrams for probabilistic
    classifiers", PNAS 118.

    Examples
    --------
    >>> from sklearn_evalkit import Evaluation, calibration
    >>> y, p = [1, 0, 0, 0, 1, 1, 0, 0], [0.1] * 4 + [0.5] * 4
    >>> table = calibration(Evaluation.from_test_set(y, {"mine": {"predict_proba": p}}))
    >>> [(row.metric, round(row.estimate, 3)) for row in table[:3]]
    [('intercept', 0.425), ('slope', 0.5), ('observed_expected', 1.25)]
    """
    record = pooled_record_of(ev, average)
    level = check_fraction(confidence_level, "confidence_level")
    check_probabilities_stored(record, "calibration")
    inquiry, classes = Inquiry.of(record), record.target.classes
    assert classes is not None
    whose = repr(record.target.positive_label()) if len(classes) == 2 else "the most probable class"
    notes = [
        note("scope.probabilities", whose=whose),
        _notes.scope(inquiry, level),
        None if inquiry.is_one_test_set else note("averaging.calibration"),
        note("reading.calibration"),
        *_notes.about_record(inquiry),
    ]
    by_part, found = [], {name: _Found() for name in record.models}
    for part in parts_of(inquiry, by):
        by_part.append([r for name in found for r in _rows(part, name, level, notes, found[name])])
        notes.append(part.note)
    for name, of_model in found.items():
        notes += _in_words(inquiry, name, of_model, by is not None)
    return Table(in_order(by_part), notes)


def _rows(part: Part, name: str, level: float, notes: Notes, found: _Found) -> list[Any]:
    claims = claims_in(part.inquiry, name)
    if claims is None:
        return [
            replace(SummaryRow(name, statistic), **part.fields(name)) for statistic in CALIBRATION
        ]
    kernel = CalibrationStatistics(claims.positive, probability_grid(claims.probability))
    measures: list[tuple[Kernel, Sequence[str]]] = [
        (CalibrationLine(claims.positive, is_slope=False), ["intercept"]),
        (CalibrationLine(claims.positive, is_slope=True), ["slope"]),
        (kernel, STATISTICS),  # together, since they share one isotonic fit
    ]
    rows = []
    for each, statistics in measures:
        evidence = claims.measure(name, Metric("calibration", each, 1, ("predict_proba",)))
        result = estimate(claims.inquiry, evidence)
        for place, statistic in enumerate(statistics):
            row = _row(name, statistic, result, place, level)
            if row.estimate is not None and row.low is None and not claims.inquiry.obstacle(name):
                notes.append(note("too_few.alike", name, metric="a statistic", where=""))
            rows.append(replace(row, **part.fields(name)))

    mass = evidence.tested.mass
    n_equal_rows = max(round(mass.sum() ** 2 / (mass @ mass)), 1)  # Kish's
    found.by_chance.append(kernel.miscalibration_by_chance(evidence.measurement.sums, n_equal_rows))
    found.undefined.update(row.metric for row in rows if row.estimate is None)
    is_wrong = np.abs(claims.came_true - claims.probability) >= 1 - SUREST
    found.certain_and_wrong[part.subgroup and part.subgroup.column] += int(is_wrong.sum())
    return rows


def _row(name: str, statistic: str, result: Estimate, place: int, level: float) -> SummaryRow:
    """``place`` is the statistic's among the values of the result, if that has several."""
    numbers = result.value, *result.limits(level), result.standard_error
    value, low, high, error = (
        np.asarray(each, np.float64)[place if np.ndim(each) else ()].item() for each in numbers
    )
    if not np.isfinite(value):
        return SummaryRow(name, statistic)
    if high > low + _ROUNDING:
        return SummaryRow(name, statistic, value, low, high, result.method, error)
    return SummaryRow(name, statistic, value)


def _in_words(inquiry: Inquiry, name: str, found: _Found, has_subgroups: bool) -> Notes:
    if not found.by_chance:
        return []
    # A row's several predictions smooth out some of its luck.
    size = "about" if inquiry.is_one_test_set else "a little under"
    chances = " to ".join(dict.fromkeys(f"{pick(found.by_chance):.2g}" for pick in (min, max)))
    size += f" {chances}" + ", the more the smaller the subgroup" * has_subgroups
    notes: Notes = [note("reading.by_chance", name, size=size)]
    if undefined := [each for each in CALIBRATION if each in found.undefined]:
        where, statistics = "in some subgroups " * has_subgroups, " and no ".join(undefined)
        notes.append(note("undefined.calibration", name, where=where, statistics=statistics))
    if n_wrong := max(found.certain_and_wrong.values()):
        n_predictions = Tested(inquiry.record, inquiry.record.usable(name)).n_predictions
        notes.append(note("certain_and_wrong.slope", name, n=n_wrong, n_predictions=n_predictions))
    return notes

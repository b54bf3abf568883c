"""How many rows would tell?"""

import math
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from .._sentences import note
from .._validation import check_fraction
from ..evaluation import Evaluation, Record, record_of
from ..inference import Distance, Estimate, Inquiry, Pilot, margin_at, width_at
from ..metrics import named_scorings
from . import _notes
from ._claims import is_of_calibration, measured, metric_of
from ._notes import Notes
from ._table import Table

_LEVEL_OF_THE_PILOT = 0.95


@dataclass(frozen=True)
class RowsNeededRow:
    model: str
    metric: str
    rows: int | None = None
    low: int | None = None
    high: int | None = None
    groups: int | None = None


def rows_needed(
    ev: Evaluation,
    scoring: Any,
    *,
    width: float | None = None,
    difference: float | None = None,
    models: Any = None,
    power: float = 0.8,
    alpha: float = 0.05,
    average: str = "auto",
) -> Table[RowsNeededRow]:
    """Plan a study: how many rows would give an interval so narrow, or find such a difference.

    The answer is about testing. For whether more rows would train a better model, use
    :func:`learning_gain`.

    Parameters
    ----------
    ev : Evaluation
        The pilot: these models on rows like those of the study, under its design.
    scoring : str, scorer, or a list or dict of them
        Scorer names, such as ``"roc_auc"``, or ``make_scorer`` objects. With ``width``, also a
        metric of :func:`calibration`.
    width : float, optional
        The whole width of each model's interval, from ``low`` to ``high``; or with two ``models``,
        that of their difference.
    difference : float, optional
        In place of ``width``: the smallest true difference that is worth finding. Choose it for
        what it means, and not because the pilot showed it.
    models : (str, str), optional
        The pair. With ``difference`` it may be left out if there are only two.
    power : float, default=0.8
        The wanted chance that :func:`compare` of the pair finds that difference.
    alpha : float, default=0.05
        That of the study's test. Its intervals are at ``1 - alpha``.
    average : {"auto", "splits", "rows"}, default="auto"
        Take the mean over the splits, or score all their predictions together. "auto" does the
        second where the test sets are unequal or small.

    Returns
    -------
    Table
        A row for each metric, and model or pair: ``model``, ``metric``, ``rows`` (of the whole data
        set), the pilot's own rough doubt about that, ``low`` and ``high``, and ``groups``, which is
        None without groups. ``rows`` is None where no number would do.

    See Also
    --------
    gate : It says itself what would settle an undecided condition.

    References
    ----------
    Riley and others (2021), "Minimum sample size for external validation of a clinical prediction
    model with a binary outcome", Statistics in Medicine 40.

    Examples
    --------
    >>> from sklearn_evalkit import Evaluation, rows_needed
    >>> ev = Evaluation.from_test_set([0, 1] * 50, {"mine": {"predict": [0, 1] * 40 + [1, 0] * 10}})
    >>> rows_needed(ev, "accuracy", width=0.05)[0].rows
    982
    """
    record, alpha = record_of(ev, average, takes_items=True), check_fraction(alpha, "alpha")
    wanted = _check_aim(width, difference)
    if not alpha < check_fraction(power, "power"):
        raise ValueError(f"power must be above alpha, such as 0.8; got {power!r}.")
    subjects = _subjects(record, models, needs_a_pair=width is None)
    record = replace(
        record, models={name: record.model(name) for each in subjects for name in each}
    )
    inquiry, noun = Inquiry.of(record), record.target.noun
    if width is None:
        distance = margin_at(1 - alpha, power, wanted)
        aim = f"find a true difference of {wanted:g} at the {alpha:g} level, with power {power:g}"
    else:
        distance = width_at(1 - alpha)
        aim = f"give a {100 * (1 - alpha):g}% interval {wanted:g} wide"
    notes = [
        note("scope.planning", noun=noun, aim=aim, design=record.design),
        *_notes.about_record(inquiry),
    ]
    rows = []
    for name, each in named_scorings(scoring).items():
        for names in subjects:
            metric, pilot = _pilot(inquiry, names, each, name, notes)
            _check_within_range(
                pilot, metric, "width" if difference is None else "difference", wanted
            )
            rows.append(_row(record, " minus ".join(names), metric, pilot, distance, wanted, notes))
    if not inquiry.is_one_test_set:
        notes.append(note("planning.training"))
    if inquiry.is_in_time:
        notes.append(note("planning.periods", noun=noun))
    return Table(rows, notes)


def _check_aim(width: Any, difference: Any) -> float:
    if (width is None) == (difference is None):
        raise ValueError("rows_needed takes one aim. Pass either width or difference.")
    name, value = ("width", width) if difference is None else ("difference", difference)
    if not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise ValueError(f"{name} must be a finite number above 0; got {value!r}.")
    return float(value)


def _check_within_range(pilot: Pilot | Estimate, metric: str, aim: str, wanted: float) -> None:
    if isinstance(pilot, Pilot):
        low, high = pilot.result.bounds
        if wanted >= (most := high - low if aim == "width" else high):
            raise ValueError(
                f"{aim}={wanted:g} is outside the range of {metric}, which allows under {most:g}. "
                "For one percentage point, pass 0.01."
            )


def _subjects(record: Record, models: Any, needs_a_pair: bool) -> list[tuple[str, ...]]:
    if models is None and not needs_a_pair:
        return [(name,) for name in record.models]
    names = tuple(
        record.models if models is None else [models] if isinstance(models, str) else models
    )
    if len(set(names)) != len(names) or len(names) not in ((2,) if needs_a_pair else (1, 2)):
        raise ValueError(
            f"models must name two of {list(record.models)}, as in (a, b); got {models!r}."
        )
    return [names]


def _pilot(
    inquiry: Inquiry, names: tuple[str, ...], scoring: Any, name: str, notes: Notes
) -> tuple[str, Pilot | Estimate]:
    metric = metric_of(inquiry.record, scoring, name)
    if len(names) > 1 and is_of_calibration(metric):
        raise ValueError(f"{scoring} is not compared between models. Pass width, and no models.")
    if inquiry.is_a_total(metric):
        raise ValueError(
            f"{metric.name} is a total, so more rows widen its interval. Divide it by the "
            "number of rows."
        )
    (inquiry, *_), sides = zip(*(measured(inquiry, each, metric) for each in names), strict=True)
    notes += [each for side in sides for each in _notes.about_scores(inquiry, side)]
    notes += _notes.about_metrics(inquiry, [metric])
    is_defined = all(side.is_defined for side in sides)
    return metric.name, Pilot.of(inquiry, *sides) if is_defined else Estimate()


def _row(
    record: Record,
    model: str,
    metric: str,
    pilot: Pilot | Estimate,
    distance: Distance,
    wanted: float,
    notes: Notes,
) -> RowsNeededRow:
    target, about = record.target, {"subject": model, "metric": metric, "noun": record.target.noun}
    if isinstance(pilot, Estimate):
        notes.append(pilot.reason or note("undefined.no_value", model, metric=metric))
        return RowsNeededRow(model, metric)
    if not pilot.result.has_width:
        notes.append(note("planning.one_model", **about))
        return RowsNeededRow(model, metric)
    growth = pilot.growth(distance, wanted)
    if growth is None:
        key = "planning.fits" if np.any(pilot.beyond_rows) else "planning.too_many"
        notes.append(note(key, **about, more_fits=more_fits_would(record)))
        return RowsNeededRow(model, metric)
    least, most = (each.growth(distance, wanted) for each in pilot.extremes(_LEVEL_OF_THE_PILOT))
    factors = growth, min(least or growth, growth), most and max(most, growth)
    rows, low, high = [
        None if each is None else rounded_up(each * len(target.y)) for each in factors
    ]
    if not pilot.shows_variation:
        notes.append(note("planning.alike", **about, rows=rows))
        high = None
    groups = None
    if target.groups is not None and target.time is None:
        groups = rounded_up(growth * (target.groups.max() + 1))
    return RowsNeededRow(model, metric, rows, low, high, groups)


def more_fits_would(record: Record) -> str:
    more = "training runs" if record.splits.is_fitted else "splits"
    return f"since the {more} alone vary by too much. More {more} would."


def rounded_up(count: float, digits: int | None = None) -> int:
    step = 1 if digits is None else 10 ** max(math.floor(math.log10(count)) + 1 - digits, 0)
    return int(math.ceil(count / step) * step)

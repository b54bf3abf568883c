"""A model's probabilities as claims, and the statistics of calibration as metrics."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .._validation import Array
from ..evaluation import Record, Tested
from ..inference import Evidence, Inquiry
from ..metrics import (
    STATISTICS,
    CalibrationLine,
    CalibrationStatistics,
    Kernel,
    Metric,
    claims_of,
    named_scorings,
    probability_grid,
)

CALIBRATION = ("intercept", "slope", *STATISTICS)


def metrics_of(record: Record, scoring: Any) -> list[Metric]:
    return [metric_of(record, each, name) for name, each in named_scorings(scoring).items()]


def metric_of(record: Record, scoring: Any, name: str | None = None) -> Metric:
    """Any scoring, or a statistic of calibration. In those, greater is not better."""
    if record.target.scores or not (isinstance(scoring, str) and scoring in CALIBRATION):
        return record.metric(scoring, name)
    check_probabilities_stored(record, scoring)
    positive = record.target.positive() if len(np.asarray(record.target.classes)) == 2 else None
    kernel: Kernel = CalibrationLine(positive, is_slope=scoring == "slope")
    if scoring in STATISTICS:
        kernel = CalibrationStatistics(positive, np.zeros(0), STATISTICS.index(scoring))
    return Metric(name or scoring, kernel, 1, ("predict_proba",))


def is_of_calibration(metric: Metric) -> bool:
    return isinstance(metric.kernel, CalibrationLine | CalibrationStatistics)


def for_model(inquiry: Inquiry, name: str, metric: Metric) -> Metric:
    """The statistics of calibration take a grid that suits the model's own probabilities."""
    if isinstance(metric.kernel, CalibrationStatistics) and (claims := claims_in(inquiry, name)):
        grid = probability_grid(claims.probability)
        return replace(metric, kernel=replace(metric.kernel, x=grid))
    return metric


def measured(inquiry: Inquiry, name: str, metric: Metric) -> tuple[Inquiry, Evidence]:
    """Calibration is measured on the model's own claims."""
    if is_of_calibration(metric) and (claims := claims_in(inquiry, name)):
        return claims.inquiry, claims.measure(name, for_model(inquiry, name, metric))
    return inquiry, inquiry.measure(name, metric)


class Claims(NamedTuple):
    """A model's probabilities, and whether each came true."""

    #: Its rows are weighted so that all the predictions of one count as one.
    inquiry: Inquiry
    positive: int | None
    came_true: Array
    probability: Array
    weight: Array | None

    def measure(self, name: str, metric: Metric) -> Evidence:
        record, splits = self.inquiry.record, None
        if getattr(metric.kernel, "is_slope", False) and _is_constant_in_each_fit(record, name):
            splits = np.zeros(len(record.splits), dtype=bool)
        return self.inquiry.measure(name, metric, splits)


def check_probabilities_stored(record: Record, question: str) -> None:
    if record.target.classes is None:
        raise ValueError(f"{question} needs classifiers, but the models are regressors.")
    for name in record.fitted_names:
        if "predict_proba" not in record.responses(name, "test"):
            raise ValueError(
                f"{question} needs probabilities, and the model {name!r} has no usable "
                "predict_proba. Wrap it in CalibratedClassifierCV, or leave it out with "
                "ev.select([...])."
            )


def claims_in(inquiry: Inquiry, name: str) -> Claims | None:
    """None if the model has no prediction with weight."""
    record, usable = inquiry.record, inquiry.record.usable(name)
    target, times = record.target, Tested(record, usable).times
    if not times.any():
        return None
    if np.ptp(times[times > 0]):
        weight = (1.0 if target.weight is None else target.weight) / np.maximum(times, 1)
        record = replace(record, target=replace(target, weight=weight))
    assert target.classes is not None
    positive = target.positive() if len(target.classes) == 2 else None
    _, batch = record.batch_of_splits(name, "predict_proba", usable, pooled=True)
    came_true, probability = claims_of(batch.y, batch.response, positive)
    weights = batch.weight
    if weights is not None:
        came_true, probability, weights = (
            each[weights > 0] for each in (came_true, probability, weights)
        )
    return Claims(replace(inquiry, record=record), positive, came_true, probability, weights)


def _is_constant_in_each_fit(record: Record, name: str) -> bool:
    """A slope would then show only that a test set with more events leaves fewer to train on."""
    _, batch = record.batch_of_splits(name, "predict_proba", record.usable(name), pooled=False)
    of_fits = (batch.response[rows] for rows in batch.slices)
    return bool(
        batch.sizes.max() > 1 and all(_are_alike(p[:100]) and _are_alike(p) for p in of_fits)
    )


def _are_alike(probabilities: Array) -> bool:
    return np.allclose(probabilities, probabilities[0], rtol=1e-9, atol=0)

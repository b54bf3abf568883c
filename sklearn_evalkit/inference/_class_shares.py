"""Two ways in which the class shares of the training rows move predicted labels, unseen."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from scipy.special import expit, logit

from .._validation import Array
from ..evaluation import Record, with_responses
from ..metrics import count_cells
from ._evidence import Evidence

# A smaller shift of the log-odds changes too few labels to show a slope.
_LEAST_SHIFT = 0.3
# Probabilities with fewer distinct values than this share of the rows are votes or leaves.
_SMOOTH_SHARE = 0.5
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class ClassShares:
    """How one classifier's labels depend on the class shares."""

    record: Record
    name: str
    #: The standard error of the log-odds of the classes, in a sample of the data set's size.
    doubt: float
    #: Weak, or every metric's arrays would be held until the whole table is done.
    _shifts: WeakKeyDictionary[Evidence, float] = field(
        default_factory=WeakKeyDictionary, init=False
    )

    @property
    def _responses(self) -> dict[str, Array]:
        return self.record.responses(self.name, "test")

    @cached_property
    def _kept(self) -> Array | slice:
        usable = ~self.record.models[self.name].failed
        return slice(None) if usable.all() else np.repeat(usable, self.record.splits.test.sizes)

    @cached_property
    def _probability(self) -> Array | None:
        proba = self._responses.get("predict_proba")
        return None if proba is None or proba.shape[1] != 2 else proba[:, 1]

    @property
    def are_visible(self) -> bool:
        """Whether the model's probabilities are fine enough to follow a small shift."""
        if self._probability is None:
            return False
        split = int(self.record.usable(self.name).argmax())
        some = self._probability[self.record.splits.test.span(split)][:200]
        return len(np.unique(some)) > _SMOOTH_SHARE * len(some)

    @cached_property
    def _shifted(self) -> list[Record]:
        """The record with the labels that lower and higher log-odds would give."""
        if self._probability is None:
            return []
        probability, flagged = self._probability[self._kept], self._responses["predict"][self._kept]
        cut = 0.5
        if ((probability > cut) != flagged)[probability != cut].any():
            cut = float(np.quantile(probability, 1 - flagged.mean()))
        shift = max(self.doubt, _LEAST_SHIFT)
        cuts = expit(logit(np.clip(cut, 0, 1)) + np.array([shift, -shift]))
        labels = ((self._probability > each).view(np.uint8) for each in cuts)
        return [with_responses(self.record, self.name, predict=each) for each in labels]

    def shift_of(self, evidence: Evidence) -> float:
        """How far the score moves when the class shares move by one standard error."""
        if not self._shifted:
            return 0.0
        if evidence not in self._shifts:  # each of a model's pairs asks again
            lower, higher = (evidence.affordable().rescore(each).scores for each in self._shifted)
            changes = (higher - lower)[np.isfinite(higher - lower)]
            slope = changes.mean() / (2 * max(self.doubt, _LEAST_SHIFT)) if len(changes) else 0.0
            self._shifts[evidence] = float(slope * self.doubt)
        return self._shifts[evidence]

    @cached_property
    def _labels(self) -> tuple[Array, Array]:
        true = self.record.target.y.take(self.record.splits.test.values[self._kept])
        return true, self._responses["predict"][self._kept]

    @cached_property
    def _shortfall(self) -> float:
        """How far the accuracy is below that of the same labels in random order."""
        true, predicted = self._labels
        k = int(max(true.max(), predicted.max())) + 1
        chance = count_cells(true, None, k) @ count_cells(predicted, None, k) / len(true)
        return float(chance - np.count_nonzero(true == predicted)) / len(true)

    @cached_property
    def tilt(self) -> float:
        """As much of that shortfall as the splits could have caused.

        The rows in a test set are missing from its training set, whose class shares therefore
        lean against them. A model that follows those shares does worse than guessing.
        """
        if self._shortfall <= _ROUNDING:
            return 0.0
        sizes, true = self.record.splits.test.sizes, self._labels[0]
        shares = np.bincount(true) / len(true)
        cell = np.repeat(np.arange(len(sizes)), sizes)[self._kept] * len(shares) + true
        counts = np.bincount(cell, minlength=len(sizes) * len(shares)).reshape(len(sizes), -1)
        surplus = counts - counts.sum(axis=1, keepdims=True) * shares
        return min(float(np.abs(surplus).max(axis=1).sum()) / len(true), self._shortfall)

    def tilt_of(self, evidence: Evidence) -> float:
        """How far below its true value the splits may have pushed the score."""
        if self.tilt <= _ROUNDING:
            return 0.0
        metric = evidence.metric
        chance = metric.sign * metric.kernel.no_information(evidence.batch())
        shortfall = abs(chance - float(evidence.estimate))
        return shortfall * self.tilt / self._shortfall if math.isfinite(shortfall) else 0.0


def doubt_of_shares(record: Record) -> float:
    positives = int(np.count_nonzero(record.target.y))
    negatives = len(record.target.y) - positives
    return math.sqrt(1 / max(positives, 1) + 1 / max(negatives, 1))

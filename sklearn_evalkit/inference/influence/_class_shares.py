"""Two ways in which the class shares of the training rows move predicted labels, unseen."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logit, ndtri

from ..._validation import Array
from ...evaluation import Record, Tested
from ...metrics import count_cells, divide
from .. import _constants as tuned
from ._evidence import Evidence
from ._values import Influence, of_terms

_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class ClassShares:
    """How one classifier's labels depend on the class shares."""

    record: Record
    name: str
    #: The standard error of the log-odds of the classes, in a sample of the data set's size.
    standard_error: float

    @cached_property
    def _tested(self) -> Tested:
        return Tested(self.record, self.record.usable(self.name))

    def _stored(self, method: str) -> tuple[Array, Array, Array | None]:
        splits = self._tested.splits
        _, batch = self.record.batch_of_splits(self.name, method, splits, pooled=True)
        return batch.y, batch.response, batch.weight

    @cached_property
    def _labels(self) -> tuple[Array, Array, Array | None]:
        """An answer of no class counts as a wrong class."""
        true, said, weight = self._stored("predict")
        if self.name in self.record.strays:
            k = len(np.asarray(self.record.target.classes))
            said = np.where(said == k, (true + 1) % k, said)
        return true, said, weight

    @cached_property
    def _density(self) -> Array:
        """The rows of each of two classes that change their label, for each unit of log-odds.

        It is the slope of the labels, smoothed by a logistic curve: a kernel estimate of the
        density of the log-odds at the threshold.
        """
        true, flagged, weight = self._labels
        to_rows = divide(self._tested.n_rows, self._tested.weight)
        if "predict_proba" not in self.record.responses(self.name, "test"):
            counts = count_cells(2 * true + flagged, weight, 4).reshape(2, 2) * to_rows
            return self._density_of_labels(counts)
        probability, cut = self._stored("predict_proba")[1][:, 1], 0.5
        if (((probability > cut) != flagged) & (probability != cut)).any():
            cut = float(np.quantile(probability, 1 - flagged.mean()))
        centre = logit(np.clip(cut, _ROUNDING, 1 - _ROUNDING))
        lowest, highest = expit(centre + np.array([-8, 8]) * tuned.SMOOTHING)
        near = np.flatnonzero((lowest < probability) & (probability < highest))  # the rest add 0
        smoothed = expit((logit(probability[near]) - centre) / tuned.SMOOTHING)
        slopes = smoothed * (1 - smoothed) / tuned.SMOOTHING
        slopes *= 1 if weight is None else weight[near]
        return np.asarray(np.bincount(true[near], slopes, 2) * to_rows)

    def _density_of_labels(self, counts: Array) -> Array:
        """That of normal log-odds with these error rates. As many rows of each class cross."""
        sizes = counts.sum(axis=1)
        cluster = self._tested.n_rows / max(self._tested.n_clusters, 1)
        z = ndtri((counts[:, 1] + cluster / 2) / (sizes + cluster))
        density = sizes * np.exp(-(z**2) / 2) / math.sqrt(2 * math.pi)
        spread = max(z[1] - z[0], tuned.LEAST_SPREAD * self.standard_error)
        return np.full(2, density.min() / spread)

    def shift_of(self, evidence: Evidence) -> float:
        """How far the score moves when the shares of the classes move by one standard error."""
        return float(self.standard_error * self._density @ _if_flagged(evidence))

    def flags(self, evidence: Evidence) -> Influence:
        """The part of the score that is due to how many rows are flagged, of whichever class.

        At a threshold, about as many rows of each class change their label.
        """
        tested, target, test = evidence.tested, self.record.target, self.record.splits.test
        true = target.y.take(test.values)
        weight = 1.0 if target.weight is None else target.weight.take(test.values)
        weight = weight * tested.splits.repeat(test.sizes)
        flagged = self.record.responses(self.name, "test")["predict"] == 1
        rates = divide(np.bincount(true, weight * flagged, 2), np.bincount(true, weight, 2))
        terms = weight * (flagged - rates.take(true)) * _if_flagged(evidence).mean()
        return of_terms(terms, tested, tested.weight / tested.n_rows)

    @cached_property
    def _shortfall(self) -> float:
        """How far the accuracy is below that of the same labels in random order."""
        true, predicted, _ = self._labels
        k = int(max(true.max(), predicted.max())) + 1
        chance = count_cells(true, None, k) @ count_cells(predicted, None, k) / len(true)
        return float(chance - np.count_nonzero(true == predicted)) / len(true)

    @cached_property
    def lost_accuracy(self) -> float:
        """As much of that shortfall as the splits could have caused.

        The rows in a test set are missing from its training set, whose class shares therefore
        lean against them. A model that follows those shares does worse than guessing. That is the
        stratification bias of Parker, Günter and Bedo (2007).
        """
        if self._shortfall <= _ROUNDING:
            return 0.0
        sizes, true = self.record.splits.test.sizes[self._tested.splits], self._labels[0]
        shares = np.bincount(true) / len(true)
        cell = np.repeat(np.arange(len(sizes)), sizes) * len(shares) + true
        counts = np.bincount(cell, minlength=len(sizes) * len(shares)).reshape(len(sizes), -1)
        surplus = counts - counts.sum(axis=1, keepdims=True) * shares
        return min(float(np.abs(surplus).max(axis=1).sum()) / len(true), self._shortfall)

    def stratification_bias(self, evidence: Evidence) -> float:
        """How far below its true value the splits may have pushed the score."""
        if self.lost_accuracy <= _ROUNDING:
            return 0.0
        metric = evidence.metric
        chance = metric.sign * metric.kernel.no_information(evidence.batch())
        shortfall = abs(chance - float(evidence.estimate))
        return shortfall * self.lost_accuracy / self._shortfall if math.isfinite(shortfall) else 0.0


def _if_flagged(evidence: Evidence) -> Array:
    """The change in the score when one row of each of two classes turns positive."""
    assert evidence.sensitivity is not None
    return np.asarray(evidence.sensitivity.step[:, 1] - evidence.sensitivity.step[:, 0])

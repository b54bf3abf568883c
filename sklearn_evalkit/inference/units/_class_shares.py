"""Two ways in which the class shares of the training rows move predicted labels, unseen."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logit, ndtri

from ..._validation import Array
from ...evaluation import Record
from ...metrics import count_cells, divide
from ._evidence import Evidence
from ._tested import Tested

# A smaller shift of the log-odds changes too few labels to show a slope.
_LEAST_SHIFT = 0.3
# Even without a signal, a fit's log-odds spread by this many standard errors of the class shares.
_LEAST_SPREAD = 3
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class ClassShares:
    """How one classifier's labels depend on the class shares."""

    record: Record
    name: str
    #: The standard error of the log-odds of the classes, in a sample of the data set's size.
    doubt: float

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
    def _flux(self) -> Array:
        """The rows of each of two classes that change their label, for each unit of log-odds."""
        true, flagged, weight = self._labels
        to_rows = divide(self._tested.n_rows, self._tested.weight)
        if "predict_proba" not in self.record.responses(self.name, "test"):
            counts = count_cells(2 * true + flagged, weight, 4).reshape(2, 2) * to_rows
            return self._flux_of_labels(counts)
        probability, cut = self._stored("predict_proba")[1][:, 1], 0.5
        if (((probability > cut) != flagged) & (probability != cut)).any():
            cut = float(np.quantile(probability, 1 - flagged.mean()))
        # Votes come in steps, so the shift must pass the nearest step on each side.
        nearest = (
            (probability * (probability < cut)).max(),
            np.maximum(probability, probability <= cut).min(),
        )
        centre = logit(np.clip(cut, _ROUNDING, 1 - _ROUNDING))
        shift = max(self.doubt, _LEAST_SHIFT, 2 * np.abs(logit(nearest) - centre).min())
        lowest, highest = expit([centre - shift, centre + shift])
        changes = np.flatnonzero((lowest < probability) & (probability <= highest))
        counts = np.bincount(true[changes], None if weight is None else weight[changes], 2)
        return np.asarray(counts * to_rows / (2 * shift))

    def _flux_of_labels(self, counts: Array) -> Array:
        """That of normal log-odds with these error rates. As many rows of each class cross."""
        sizes = counts.sum(axis=1)
        unit = self._tested.n_rows / max(self._tested.n_units, 1)
        z = ndtri((counts[:, 1] + unit / 2) / (sizes + unit))
        density = sizes * np.exp(-(z**2) / 2) / math.sqrt(2 * math.pi)
        return np.full(2, density.min() / max(z[1] - z[0], _LEAST_SPREAD * self.doubt))

    def shift_of(self, evidence: Evidence) -> float:
        """How far the score moves when the shares of two classes move by one standard error."""
        classes, step = self.record.target.classes, evidence.reach.step
        if classes is None or len(classes) > 2:
            return 0.0
        return float(self.doubt * self._flux @ (step[:, 1] - step[:, 0]))

    @cached_property
    def _shortfall(self) -> float:
        """How far the accuracy is below that of the same labels in random order."""
        true, predicted, _ = self._labels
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
        sizes, true = self.record.splits.test.sizes[self._tested.splits], self._labels[0]
        shares = np.bincount(true) / len(true)
        cell = np.repeat(np.arange(len(sizes)), sizes) * len(shares) + true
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

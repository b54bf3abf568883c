"""The score of all rows but a few, without scoring those others again."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from .._validation import Array
from ..metrics import divide
from ._scored import Scored

# Leaving out so small a share of the rows changes the variance of a gap by under a thousandth.
_SLIVER, _OF_A_CLASS = 0.02, 0.05


@dataclass(frozen=True, eq=False)
class Rest:
    all_rows: Scored

    def score_without(self, own: Scored, rows: Array) -> float | None:
        """None unless those rows are a sliver, and the metric's sums allow a subtraction."""
        whole, kernel = self.all_rows, own.metric.kernel
        if not own.n_scores or not self._is_a_sliver(own):
            return None
        if kernel.classic_test == "delong" and own.pooled == whole.pooled:
            return self._auc_without(own, rows)
        if hasattr(kernel, "pooled") and (whole.pooled or whole.n_scores == 1):
            sums = whole.measurement.sums - own.measurement.sums
            return float(own.metric.sign * kernel.pooled(sums))
        return None

    def _is_a_sliver(self, own: Scored) -> bool:
        shares = divide(_amounts(own), self._amounts)
        return bool(shares[:2].max() < _SLIVER and shares.max() < _OF_A_CLASS)

    @cached_property
    def _amounts(self) -> Array:
        return _amounts(self.all_rows)

    @cached_property
    def _placements(self) -> tuple[Any, Array]:
        """By test set, the weight and the pairs in order of each class: row by row, and in all."""
        whole: Any = self.all_rows
        rows, batch = whole.record.batch_of_splits(
            whole.name, whole.method, whole.tested.splits, pooled=whole.pooled
        )
        cell = 4 * batch.split + (batch.y != whole.metric.kernel.positive)
        weight = batch.weight_or_ones
        amounts = np.append(weight, weight * whole.metric.kernel.measure(batch).terms)
        shape = len(whole.tested.times), 4 * len(batch.sizes)
        by_row = sparse.csr_array((amounts, (np.tile(rows, 2), np.append(cell, cell + 2))), shape)
        return by_row, by_row.sum(axis=0).reshape(-1, 4).T

    def _auc_without(self, own: Scored, rows: Array) -> float | None:
        """Pairs in order: all, less those with a row inside, which counts some of them twice."""
        by_row, (positives, negatives, wins, _) = self._placements
        inside = by_row[rows].sum(axis=0).reshape(-1, 4).T
        of_splits = own.metric.sign * own.measurement.scores[self.all_rows.tested.splits]
        within = np.nan_to_num(own.metric.sign * own.estimate if own.pooled else of_splits)
        pairs = (positives - inside[0]) * (negatives - inside[1])
        if (pairs < 0.5 * positives * negatives).any():
            return None
        in_order = (wins - inside[2]) * negatives - inside[3] * positives
        scores = divide(in_order + within * inside[0] * inside[1], pairs)
        return float(own.metric.sign * scores.mean())


def _amounts(scored: Scored) -> Array:
    """The rows, the weight, and that of each of two classes, since one may be rare."""
    tested, target = scored.tested, scored.record.target
    amounts = [tested.n_rows, tested.weight]
    if target.classes is not None and len(target.classes) == 2:
        amounts += np.bincount(target.y, tested.mass, 2).tolist()
    return np.array(amounts)

"""Whether a score is the mean of the splits' scores, or that of all their predictions together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._validation import Array
from ..metrics import Kernel
from ._design import Design
from ._splits import Splits
from ._target import Target

AVERAGES = ("auto", "splits", "rows")

#: Sizes are alike while their standard deviation is within this share of their mean.
_ALIKE = 0.2
#: Below these numbers in a test set, the mean of a ratio over the splits is far off.
_FEW_UNITS, _FEW_OF_A_CLASS = 15, 5
#: With more windows than this and no word of their times, each may be a single day.
_MOST_BLOCKS = 20
_SOME_PAIRS, _MOST_PAIRS = 0.15, 0.5
_SPLITS_TO_JUDGE = 30


@dataclass(frozen=True, eq=False)
class TestSets:
    """All is counted in units, so that copies of rows within them change nothing."""

    target: Target
    splits: Splits
    design: Design

    def why_pooled(self, kernel: Kernel) -> str | None:
        """None if the splits' scores can be averaged."""
        design, sizes = self.design, self.splits.test.sizes
        if design.one_row_tests:
            return "each test set has one row" if kernel.poolable else None
        is_by_chance = design.kind in ("hold_out", "bootstrap") and not self._has_large_clusters
        if len(sizes) == 1 or is_by_chance:
            return None
        if sizes[sizes > 0].std() > _ALIKE * sizes[sizes > 0].mean():
            return "the test sets differ in size"
        if kernel.is_mean and kernel.poolable:
            return None
        has_windows = design.kind in ("forward", "rolling") and self.target.time is None
        if has_windows and len(sizes) > _MOST_BLOCKS:
            return "the test windows are short"
        if not kernel.poolable:
            return self._why_rankings_are_pooled
        is_small = design.kind not in ("hold_out", "bootstrap") and self._are_small
        units = f"{self.target.cluster_noun}s" + " of a class" * (self.target.classes is not None)
        return f"a test set holds few {units}" if is_small else None

    @property
    def ranks_within_clusters(self) -> bool:
        """Whether most pairs that a split's ranking compares lie within one group or period."""
        return len(self.splits) > 1 and not self.splits.is_fitted and self._pairs[0] > _MOST_PAIRS

    @cached_property
    def _has_large_clusters(self) -> bool:
        units = self.target.clusters
        return units is not None and bool(units.max() + 1 < len(units))

    @cached_property
    def _sampled(self) -> list[Array]:
        filled = np.flatnonzero(self.splits.test.sizes)
        return [self.splits.test[split] for split in filled[:: 1 + len(filled) // _SPLITS_TO_JUDGE]]

    def _counts(self, rows: Array) -> tuple[Array, Array, Array]:
        """For each unit and class that meet in these rows: the unit, the class and their rows."""
        target = self.target
        k = 1 if target.classes is None else len(target.classes)
        units = rows if target.clusters is None else target.clusters[rows]
        cells = units.astype(np.int64) * k + (target.y[rows] if k > 1 else 0)
        cells, counts = np.unique(cells, return_counts=True)
        return cells // k, cells % k, counts

    @cached_property
    def _are_small(self) -> bool:
        sampled, target = self._sampled, self.target
        if target.clusters is None:  # spares a sort of many rows
            n_clusters = np.mean([*map(len, sampled)])
            labels = [target.y[rows] for rows in sampled]
        else:
            cells = [self._counts(rows) for rows in sampled]
            n_clusters = np.mean([len(np.unique(units)) for units, _, _ in cells])
            labels = [label for _, label, _ in cells]
        if n_clusters < _FEW_UNITS or target.classes is None:
            return bool(n_clusters < _FEW_UNITS)
        of_classes = np.bincount(np.concatenate(labels)) / len(sampled)
        return bool(of_classes[of_classes > 0].min() < _FEW_OF_A_CLASS)

    @cached_property
    def _pairs(self) -> tuple[float, float]:
        """Of the pairs of two classes, the share within a unit; and that of test sets with none."""
        if not self._has_large_clusters:
            return 0.0, 0.0
        within, in_all = np.zeros((2, len(self._sampled)))
        for place, rows in enumerate(self._sampled):
            units, labels, counts = self._counts(rows)
            within[place] = np.square(np.bincount(units, counts)).sum() - counts @ counts
            in_all[place] = len(rows) ** 2 - np.square(np.bincount(labels, counts)).sum()
        shares = within[in_all > 0] / in_all[in_all > 0]
        return float(shares.mean()) if len(shares) else 0.0, float(np.mean(in_all == 0))

    @property
    def _why_rankings_are_pooled(self) -> str | None:
        within, without_pairs = self._pairs
        if within > _SOME_PAIRS:
            return f"a test set would mostly rank rows within {self.target.cluster_noun}s"
        return "most test sets hold one class" if without_pairs > _MOST_PAIRS else None

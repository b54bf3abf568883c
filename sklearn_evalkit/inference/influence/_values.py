"""Influence values: how far each cluster moves a score (Hampel, 1974)."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..._validation import Array
from ...evaluation import Measurement, Tested
from ...metrics import Metric


@dataclass(frozen=True, eq=False)
class Influence:
    """The terms in the error of a score, with its sign. A curve has a last axis for its points."""

    #: The splits that they come from, which may be fewer than have a score.
    tested: Tested
    #: One term for each cluster in each fit, before they are divided by ``total``.
    by_fit: Array
    total: float
    #: One for each tested cluster, or random group of clusters.
    by_cluster: Array
    #: One for each of those splits.
    by_split: Array
    #: How far the score lies above that of plentiful rows.
    bias: Any

    @cached_property
    def sum_of_squares(self) -> Any:
        """Of the terms of each cluster in each fit."""
        return np.einsum("i...,i...->...", self.by_fit, self.by_fit) / self.total**2

    @property
    def luck(self) -> Any:
        """What the splits' scores would vary by if the fits were equally good.

        It is the sum of what each cluster's own term does from split to split, being 0 where it is
        not tested.
        """
        n_splits, of_clusters = len(self.by_split), np.square(self.by_cluster).sum(axis=0)
        return n_splits * (n_splits * self.sum_of_squares - of_clusters) / max(n_splits - 1, 1)

    @property
    def between_splits(self) -> Any:
        """What the splits' scores would vary by if the metric were the sum of these terms."""
        n_splits = len(self.by_split)
        return n_splits**2 * self.by_split.var(axis=0, ddof=min(n_splits - 1, 1))

    def __sub__(self, other: "Influence") -> "Influence":
        """Training runs are not paired, so their terms by fit mean nothing afterwards."""
        is_paired = len(self.by_split) == len(other.by_split)
        return replace(
            self,
            by_fit=self.by_fit - other.by_fit if is_paired else self.by_fit,
            by_cluster=self.by_cluster - other.by_cluster,
            by_split=self.by_split - other.by_split if is_paired else self.by_split,
            bias=self.bias - other.bias,
        )


def by_formula(metric: Metric, measured: Measurement, tested: Tested) -> Influence:
    """From the metric's derivative in each prediction's weight."""
    total = metric.sign * tested.weight
    assert measured.influence is not None
    if metric.kernel.averages_classes:
        total *= np.sqrt(_seen_within_classes(tested))
    return of_terms(measured.influence, tested, total, metric.sign * measured.bias)


def of_terms(terms: Array, tested: Tested, total: float, bias: float = 0.0) -> Influence:
    """From one term for each stored prediction."""
    by_fit = terms if tested.clusters is None else np.bincount(tested.cluster_in_fit, terms)
    by_cluster = tested.by_cluster(tested.by_row(terms))[tested.has_cluster] / total
    by_split = tested.by_split(terms) / total
    return Influence(tested, by_fit, total, by_cluster, by_split, bias)


def _seen_within_classes(tested: Tested) -> float:
    """Bessel's (m - 1) / m for a class of m clusters, averaged as the classes add to the variance.

    A class of one cluster shows nothing, and is taken for one of two.
    """
    rows = np.flatnonzero(tested.times)
    y = tested.record.target.y[rows]
    labels = y if tested.clusters is None else np.unique([tested.clusters[rows], y], axis=1)[1]
    sizes = np.bincount(labels)
    inverse = 1 / sizes[sizes > 0]
    return 1 - float(inverse @ np.minimum(inverse, 0.5) / inverse.sum())

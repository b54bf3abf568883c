"""Smaller training sets, each inside the next."""

import numpy as np

from .._validation import Array


def order_at_random(train: Array, strata: Array | None, rng: np.random.Generator) -> Array:
    """Places in ``train``, of which every prefix has the strata in proportion, and all of them."""
    order = rng.permutation(len(train))
    if strata is None:
        return order
    stratum = strata[train[order]]
    sizes = np.bincount(stratum)
    rank = np.empty(len(order))
    rank[stratum.argsort(kind="stable")] = np.arange(len(order)) - np.repeat(
        sizes.cumsum() - sizes, sizes
    )
    progress = np.where(rank > 0, (rank + 0.5) / sizes[stratum], 0)
    return np.asarray(order[progress.argsort(kind="stable")])


def rarest_classes(y: Array, groups: Array) -> Array:
    """For each group, how many classes are rarer than its rarest. Both arguments are codes."""
    rarity = np.bincount(y).argsort(kind="stable").argsort()
    rarest = np.full(groups.max(initial=-1) + 1, len(rarity))
    np.minimum.at(rarest, groups, rarity[y])
    return rarest


def order_by_group(train: Array, groups: Array, y: Array | None, rng: np.random.Generator) -> Array:
    """Places in ``train``, group after group. Groups are stratified by their rarest class."""
    present, group = np.unique(groups[train], return_inverse=True)
    strata = None if y is None else rarest_classes(y[train], group)
    turn = order_at_random(np.arange(len(present)), strata, rng).argsort()
    return np.asarray(turn[group].argsort(kind="stable"))


def prefix(train: Array, order: Array, size: int, groups: Array | None) -> Array:
    """The first rows of that order, as they stand in ``train``. A group is taken whole."""
    size = min(size, len(train))
    if groups is not None:
        ordered = groups[train[order]]
        size = int(np.flatnonzero(ordered == ordered[size - 1])[-1]) + 1
    return np.asarray(train[np.sort(order[:size])])

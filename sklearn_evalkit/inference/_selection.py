"""How much picking the best of many models flatters its score."""

from collections.abc import Callable

import numpy as np

from .._progress import with_progress
from .._validation import Array
from ..metrics import divide
from ..stats import chunk_sizes, draw_counts, scorer_of_counts
from ._effects import Influence
from ._evidence import Evidence
from ._resampling import bundles_of

# From this many rows of each class, a resample's score is linear in the rows' influence.
_LINEAR_FROM = 1000


def regrets(
    candidates: list[Evidence], best: int, n_resamples: int, rng: np.random.Generator
) -> Array:
    """By resample, how far its pick falls short of the overall best on the rows left out.

    Scoring both on the same rows cancels those rows' luck, and a metric's small-sample bias.
    """
    first = candidates[0]
    bundle, n_bundles = bundles_of(first.units, first.record.splits.n_rows)
    scorers, sizes = zip(*(_scorer(each, bundle, n_bundles) for each in candidates), strict=True)
    blocks = list(chunk_sizes(n_resamples, max(n_bundles, *sizes)))

    def of_block(size: int) -> Array:
        counts = draw_counts(n_bundles, size, rng)
        drawn = np.array([score(counts) for score in scorers])
        picks = np.nan_to_num(drawn, nan=-np.inf).argmax(axis=0)
        left_out = (counts == 0).astype(np.float64)
        regret = scorers[best](left_out)
        for pick in np.unique(picks):
            regret[picks == pick] -= scorers[pick](left_out[picks == pick])
        return np.asarray(regret[~np.isnan(regret + drawn[best])])

    shown = with_progress(blocks, len(blocks), "select_best")
    return np.concatenate([of_block(size) for size in shown])


def _scorer(
    evidence: Evidence, bundle: Array, n_bundles: int
) -> tuple[Callable[[Array], Array], int]:
    """From counts of the bundles to signed scores; and the elements that one resample needs."""
    metric, record, target = evidence.metric, evidence.record, evidence.record.target
    tested = target.y[evidence.tested.times > 0]
    fewest = len(tested) if target.classes is None else np.bincount(tested).min()
    is_plentiful = min(fewest, evidence.tested.n_units) >= _LINEAR_FROM
    if is_plentiful and evidence.measurement.influence is not None:
        by_row = Influence(evidence.tested, evidence.measurement.influence).by_row
        errors = metric.sign * np.bincount(bundle, by_row, n_bundles)

        def linear(counts: Array) -> Array:
            return np.asarray(
                evidence.estimate + divide(counts @ errors, counts.mean(axis=1), np.nan)
            )

        return linear, n_bundles

    splits, pooled = evidence.tested.splits, metric.kernel.poolable
    rows, batch = record.batch_of_splits(evidence.name, evidence.method, splits, pooled=pooled)
    cells = metric.kernel.cells(batch)
    score = scorer_of_counts(cells, bundle[rows], n_bundles)
    return (lambda counts: metric.sign * score(counts)), cells.size

"""Any metric of labels, at many thresholds at once."""

import numpy as np
from scipy import sparse

from ..._validation import Array
from .._levels import divide
from .._ordering import search
from ._base import Batch, Kernel
from ._confusion import ConfusionKernel

_TOTALS_AT_ONCE = 2**22


def values_at_thresholds(kernel: Kernel, batch: Batch, positive: int, thresholds: Array) -> Array:
    """The mean over the test sets, for each of the rising thresholds on their probabilities.

    Each prediction stands twice, flagged and not. A threshold is then a resample that draws one of
    the two, which any kernel can score.
    """
    n_rows, n_thresholds = len(batch.y), len(thresholds)
    weight, rows = (each if each is None else each.repeat(2) for each in (batch.weight, batch.rows))
    labels = np.tile(np.array([positive, 1 - positive], dtype=np.uint8), n_rows)
    cells = kernel.cells(Batch(batch.y.repeat(2), "predict", labels, weight, 2 * batch.sizes, rows))
    # A prediction is flagged up to the last threshold that it reaches, and changes cells there.
    reached = search(thresholds, batch.response[:, positive], "right")
    shape = n_thresholds + 1, cells.size

    def by_threshold(twin: int) -> sparse.csr_array:
        index, amount = (
            cells.index[twin::2],
            None if cells.weight is None else cells.weight[twin::2],
        )
        if shape[0] * shape[1] <= _TOTALS_AT_ONCE:
            totals = np.bincount(reached * cells.size + index, amount, shape[0] * shape[1])
            return sparse.csr_array(totals.reshape(shape).astype(np.float64))
        return sparse.csr_array(
            (np.ones(n_rows) if amount is None else amount, (reached, index)), shape
        )

    flagged = by_threshold(0)
    changes, totals, values = (by_threshold(1) - flagged)[:-1], flagged.sum(axis=0)[None], []
    step = max(_TOTALS_AT_ONCE // cells.size, 1)
    for start in range(0, n_thresholds, step):
        totals = totals[-1] + changes[start : start + step].toarray().cumsum(axis=0)
        # A cell that has been emptied must hold 0, and not what rounding left of its weights.
        values.append(cells.score(np.where(totals > 1e-12 * totals[0].sum(), totals, 0.0)))
    scores = np.concatenate(values)
    return divide(np.nansum(scores, axis=1), np.isfinite(scores).sum(axis=1), np.nan)


def share_flagged(positive: int) -> Kernel:
    def share(sums: Array) -> tuple[Array, Array]:
        flagged, total = sums[..., 2, positive], sums[..., 2, :].sum(axis=-1)
        return divide(flagged, total), total == 0

    return ConfusionKernel(2, share, per_row=True, is_mean=True)

"""The rule of a race: who runs which split. It sees only scores."""

from collections.abc import Callable

import numpy as np
from scipy import special

from .._validation import Array

#: A few splits often agree by chance, so each variance is drawn toward the field's by this many.
_PRIOR_SPLITS = 2
_TIE = 1e-12


def still_in_reach(scores: Array, n_splits: int, alpha: float, slack: Array) -> Array:
    """Who may yet end within ``slack`` of the leader. ``scores`` has a row a candidate."""
    n_run, leader = scores.shape[1], int(scores.mean(axis=1).argmax())
    gaps = scores - scores[leader]
    own, df = gaps.var(axis=1, ddof=1), n_run - 1 + _PRIOR_SPLITS
    variance = ((n_run - 1) * own + _PRIOR_SPLITS * np.median(np.delete(own, leader))) / df
    error = np.sqrt(variance / n_run * (1 - n_run / n_splits))
    # One that has tied so far is not losing, although it shows no variance.
    return np.asarray(
        gaps.mean(axis=1) + special.stdtrit(df, 1 - alpha) * error + slack
        >= -_TIE * np.abs(scores[leader]).max()
    )


class Race:
    """``run(candidates, split)`` gives their scores; ``slack(candidates, scores)`` their slack."""

    def __init__(
        self,
        n_candidates: int,
        order: list[int],
        run: Callable[[Array, int], Array],
        slack: Callable[[Array, Array], Array],
        burn_in: int,
        alpha: float,
    ) -> None:
        #: The splits that count, in the order in which they are run.
        self.order = list(order)
        self.scores = np.full((n_candidates, len(order)), np.nan)
        self.has_run = np.zeros(self.scores.shape, dtype=bool)
        self._run, self._slack, self._burn_in, self._alpha = run, slack, burn_in, alpha

    def finish(self) -> None:
        """One that fails may have put others out, so the race starts again, on known scores."""
        while self.order:
            failed = (self.has_run & ~np.isfinite(self.scores))[:, self.order]
            entrants = np.flatnonzero(~failed.any(axis=1))
            if not len(entrants):  # nobody gets past this split, so it can tell nobody apart
                del self.order[np.flatnonzero(failed.any(axis=0))[-1]]
            elif self._ends_without_failure(entrants):
                return

    def _ends_without_failure(self, running: Array) -> bool:
        for n_run, split in enumerate(self.order, 1):
            due = running[~self.has_run[running, split]]
            if len(due):
                self.scores[due, split], self.has_run[due, split] = self._run(due, split), True
            scores = self.scores[running][:, self.order[:n_run]]
            if not np.isfinite(scores).all():
                return False
            if n_run >= self._burn_in and len(running) > 1:
                slack = self._slack(running, scores)
                running = running[still_in_reach(scores, len(self.order), self._alpha, slack)]
        return True

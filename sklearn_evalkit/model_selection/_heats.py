"""A race as scikit-learn's search machinery runs it: one split at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn.exceptions import FitFailedWarning
from sklearn.model_selection import check_cv
from sklearn.utils.metadata_routing import get_routing_for_object

from .._sklearn import says_all_fits_failed
from .._validation import Array
from .._warn import warn
from ._base import SplitIterator
from ._race import Race

Fit = dict[str, Any]


class Heats:
    """A splitter whose one split is the one that is due. It keeps what the fits returned."""

    def __init__(self, cv: Any = None, classifier: bool = False) -> None:
        self._cv, self._classifier = cv, classifier
        self.splits: list[Any] = []
        #: By candidate and split.
        self.fits: dict[tuple[int, int], Fit] = {}
        #: Filled when the race is over. scikit-learn holds on to it from the first heat.
        self.results: dict[str, Any] = {}
        self.latest: list[Fit] = []
        self._due = 0
        self._failure: ValueError | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Heats, ()  # the search travels to every worker, which needs none of this

    def get_metadata_routing(self) -> Any:
        return get_routing_for_object(self._cv)

    def get_n_splits(self, X: Any, y: Any = None, **params: Any) -> int:
        if not self.splits:
            cv = check_cv(self._cv, y, classifier=self._classifier)
            self.splits = list(cv.split(X, y, **params))
        if not self.splits:
            raise ValueError("cv gave no splits. If it is a generator, it may have been used up.")
        return 1

    def split(self, X: Any, y: Any = None, **params: Any) -> SplitIterator:
        yield self.splits[self._due]

    @property
    def order(self) -> list[int]:
        """Splits that are not drawn at random may go by season, and one season must not decide."""
        if hasattr(self._cv, "random_state") and getattr(self._cv, "shuffle", True):
            return list(range(len(self.splits)))
        return [int(each) for each in np.random.default_rng(0).permutation(len(self.splits))]

    def run(
        self, evaluate: Callable[[], Any], due: Array, split: int, error_score: Any
    ) -> list[Fit]:
        self._due = split
        try:
            evaluate()
            fits = self.latest[-len(due) :]
        except ValueError as error:
            if not says_all_fits_failed(error):
                raise
            if self._failure is None:
                cause = str(error).partition("failures:")[2]
                words = f"On split {split}, all {len(due)} that were still in the race failed:"
                warn(words + cause, FitFailedWarning)
            self._failure = error
            failed = {"test_scores": error_score, "train_scores": error_score}
            fits = [failed | {"fit_time": 0.0, "score_time": 0.0}] * len(due)
        self.fits |= {(each, split): fit for each, fit in zip(due.tolist(), fits, strict=True)}
        return fits

    def close(self, race: Race, raced: str, parameters: dict[str, Any]) -> None:
        """Fill ``results`` as a search does."""
        if self._failure is not None and not self.latest:
            raise self._failure
        void = sorted(set(range(len(self.splits))) - set(race.order))
        if void and race.order:
            warn(
                f"No candidate in the race has a score on the splits {void}, so they are left out. "
                "Pass error_score='raise' to see why, or use splits with larger test sets."
            )
        counts = race.has_run & np.isin(np.arange(len(self.splits)), race.order)
        for key in ("fit_time", "score_time"):
            self.results |= _moments(key, self._table(race, key, raced), race.has_run)
        self.results |= parameters | {"n_splits": race.has_run.sum(axis=1)}
        first = self.latest[0]
        metrics = first["test_scores"] if isinstance(first["test_scores"], dict) else ["score"]
        for metric in metrics:
            for side in [side for side in ("test", "train") if f"{side}_scores" in first]:
                scores, name = self._table(race, f"{side}_scores", metric), f"{side}_{metric}"
                self.results |= {f"split{j}_{name}": each for j, each in enumerate(scores.T)}
                self.results |= _moments(name, scores, counts)
            means = self.results[f"mean_test_{metric}"]
            self.results[f"rank_test_{metric}"] = _ranks(means, counts.sum(axis=1))

    def _table(self, race: Race, key: str, metric: str) -> Array:
        table = np.full(race.scores.shape, np.nan)
        for place, fit in self.fits.items():
            table[place] = value_of(fit[key], metric)
        return table


def value_of(scores: Any, metric: str) -> float:
    return float(scores[metric] if isinstance(scores, dict) else scores)


def _moments(name: str, table: Array, counts: Array) -> dict[str, Array]:
    with np.errstate(invalid="ignore"):
        mean = np.where(counts, table, 0).sum(axis=1) / counts.sum(axis=1)
        variance = ((table - mean[:, None]) ** 2).sum(axis=1, where=counts) / counts.sum(axis=1)
    return {f"mean_{name}": mean, f"std_{name}": np.sqrt(variance)}


def _ranks(means: Array, n_splits: Array) -> Array:
    """By how far each got, and then by score. Those without a score share the last place."""
    has_score = np.isfinite(means)
    by_score = rankdata(np.where(has_score, means, -np.inf))
    standing = np.where(has_score, n_splits * (len(means) + 1) + by_score, 0)
    return np.asarray(rankdata(-standing, method="min"), dtype=np.int32)

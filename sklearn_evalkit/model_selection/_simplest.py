"""The one-standard-error rule."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from .._validation import Array, check_choice

_COUNT_OR_SHARE = (
    r"max_(features|samples)|min_samples_.*|m(in|ax)_df|n_components|n_features_to_select"
)


def simplest_near_best(
    param: str, *, simpler: str = "lower", metric: str = "score"
) -> Callable[[Mapping[str, Any]], int]:
    """Make a search refit the simplest candidate within one standard error of the best.

    The standard error is the standard deviation of the best candidate's scores, over the root of
    their number. Of equally simple candidates, the one that scores best is taken.

    Parameters
    ----------
    param : str
        The numeric parameter that says how simple a candidate is, as the grid names it. ``None``
        means no limit, as in ``max_depth=None``: it is the least simple, and so is a candidate
        without this parameter, or with 0 or -1 for one that starts with ``max_``.
    simpler : {"lower", "higher"}, default="lower"
        ``"lower"`` suits a depth or ``C``; ``"higher"`` suits a penalty or ``n_neighbors``.
    metric : str, default="score"
        Which metric to go by, if the search has several.

    Returns
    -------
    callable
        For the ``refit`` of ``GridSearchCV``, ``RandomizedSearchCV`` or :class:`RaceSearchCV`.

    See Also
    --------
    RaceSearchCV : It keeps a simpler candidate running while this rule could choose it.

    References
    ----------
    Breiman, Friedman, Olshen and Stone (1984), "Classification and Regression Trees", 3.4.3.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.model_selection import GridSearchCV
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> from sklearn_evalkit import simplest_near_best
    >>> tree, grid = DecisionTreeClassifier(random_state=0), {"max_depth": [None, 5, 3, 1]}
    >>> search = GridSearchCV(tree, grid, refit=simplest_near_best("max_depth"))
    >>> search.fit(*load_iris(return_X_y=True)).best_params_
    {'max_depth': 3}
    """
    if not isinstance(param, str):
        raise TypeError(f"param must be the name of one parameter of the grid; got {param!r}.")
    check_choice(simpler, "simpler", ("lower", "higher"))
    return SimplestNearBest(param, simpler, metric)


@dataclass(frozen=True, repr=False)
class SimplestNearBest:
    param: str
    simpler: str
    metric: str

    def __repr__(self) -> str:
        options = f"simpler={self.simpler!r}, metric={self.metric!r}"
        return f"simplest_near_best({self.param!r}, {options})"

    def complexity(self, candidates: Sequence[Mapping[str, Any]]) -> Array:
        names = sorted({name for each in candidates for name in each})
        if self.param not in names:
            raise ValueError(f"param={self.param!r} is not in the grid. Pass one of {names}.")
        values = [each.get(self.param) for each in candidates]
        if others := [each for each in values if each is not None and not isinstance(each, Real)]:
            raise ValueError(
                f"{self.param}={others[0]!r} is no number, so it cannot be put in order of "
                "simplicity. Give it as a number, or name another param."
            )
        name, numbers = self.param.rpartition("__")[2], [v for v in values if v is not None]
        kinds = {isinstance(each, Integral) for each in numbers}
        if len(kinds) > 1 and re.fullmatch(_COUNT_OR_SHARE, name):
            raise ValueError(
                f"{self.param} takes an int as a count and a float as a share, and the grid has "
                f"both: {[*dict.fromkeys(numbers)]}. Give all as counts, or all as shares."
            )
        # LightGBM and XGBoost write -1 or 0 for a maximum that is none.
        least = 0 if name.startswith("max_") else -np.inf
        sign = 1 if self.simpler == "lower" else -1
        return np.array([np.inf if v is None or v <= least else sign * v for v in values])

    def __call__(self, results: Mapping[str, Any]) -> int:
        if f"mean_test_{self.metric}" not in results:
            held = [key.removeprefix("mean_test_") for key in results if "mean_test_" in key]
            raise ValueError(f"The search has no metric={self.metric!r}. Pass one of {held}.")
        complexity = self.complexity(results["params"])
        means = np.asarray(results[f"mean_test_{self.metric}"])
        best = int(np.argmin(results[f"rank_test_{self.metric}"]))
        scores = split_scores(results, self.metric)
        is_near = means >= means[best] - _standard_error(scores[best][np.isfinite(scores[best])])
        has_finished = np.isfinite(scores).sum(axis=1) >= np.isfinite(scores[best]).sum()
        near = np.flatnonzero(is_near & has_finished).tolist()
        return min(near, key=lambda each: (complexity[each], -means[each]), default=best)


def split_scores(results: Mapping[str, Any], metric: str) -> Array:
    """Of a search's ``cv_results_``: a row a candidate, and a column a split."""
    keys = (f"split{split}_test_{metric}" for split in range(len(results)))
    return np.column_stack([results[key] for key in keys if key in results])


def _standard_error(scores: Array) -> float:
    return float(scores.std(ddof=1) / np.sqrt(len(scores))) if len(scores) > 1 else 0.0

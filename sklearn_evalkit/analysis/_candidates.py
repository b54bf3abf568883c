"""Which candidates of a search are really worse than its best?"""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.model_selection import GroupShuffleSplit, check_cv

from .._sentences import note
from .._sklearn import count_rows
from .._validation import (
    Array,
    as_vector,
    check_fraction,
    check_labels,
    check_non_negative,
    check_same_length,
    check_time,
    encode_groups,
)
from ..evaluation import Splits, as_hold_outs, distinct_splits, read_design
from ..inference import Contest, VarianceEstimator, estimate_of_scores, variance_estimator_for
from ..model_selection import (
    RollingOrigin,
    deciding_metric,
    in_any_order,
    split_scores,
    splitter_of,
)
from ._table import Table
from ._verdicts import ComparisonRow, Pair, Test, multiplicity, verdicts


def compare_candidates(
    search: Any,
    X: Any,
    y: ArrayLike,
    *,
    scoring: str | None = None,
    groups: ArrayLike | None = None,
    alpha: float = 0.05,
    rope: float | None = None,
) -> Table[ComparisonRow]:
    """Test each candidate of a fitted search against its best, with no refit.

    A search keeps scores, not predictions, so this is less safe than :func:`compare`. Use it to
    make a shortlist, and :func:`evaluate` that.

    Parameters
    ----------
    search : fitted search
        A grid, randomised, racing or halving search. Of a halving search, the last round with two
        or more candidates is compared.
    X, y : array-like
        The data that it was fitted on; used only to read the design of its splits.
    scoring : str, optional
        Which of several metrics; by default the one it refits on.
    groups : array-like, optional
        The groups that it was fitted with.
    alpha : float, default=0.05
        The accepted chance of calling the truly best candidate worse.
    rope : float, optional
        The largest difference that does not matter, as in :func:`compare`.

    Returns
    -------
    Table
        One row for each candidate but the best, best first: ``model_a`` (the candidate),
        ``model_b`` (the best), ``difference``, ``low``, ``high``, ``pvalue`` and ``winner``. They
        are named by their parameters, and the footer names the one that was refitted. The p-values
        allow for the best having been picked.

    See Also
    --------
    compare : The safer test, from stored predictions.
    select_best : The best candidate's score, less the luck of having been picked.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.model_selection import GridSearchCV
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> from sklearn_evalkit import compare_candidates
    >>> X, y = load_iris(return_X_y=True)
    >>> search = GridSearchCV(DecisionTreeClassifier(random_state=0), {"max_depth": [1, 3]})
    >>> compare_candidates(search.fit(X, y), X, y)[0].winner
    'max_depth=3'
    """
    alpha = check_fraction(alpha, "alpha")
    rope = None if rope is None else check_non_negative(rope, "rope")
    if not hasattr(search, "cv_results_"):
        raise TypeError("search must be a fitted search, such as GridSearchCV. Call its fit first.")
    # From scikit-learn 1.10, a halving search's cv_results_ holds only its last round.
    results = getattr(search, "all_cv_results_", search.cv_results_)
    key = _metric_key(search, scoring)
    scores = split_scores(results, key)
    scores = np.where(np.isfinite(scores), scores, np.nan)
    rounds = np.asarray(results.get("iter", np.zeros(len(scores))), dtype=np.intp)
    last = rounds == np.flatnonzero(np.bincount(rounds) > 1).max(initial=0)
    means = np.where(last, results[f"mean_test_{key}"], np.nan)
    means[~np.isfinite(means)] = np.nan
    n_run = np.where(np.isnan(means), 0, results.get("n_splits", search.n_splits_))
    order = [int(i) for i in np.lexsort((-means, -n_run)) if last[i]]
    if len(order) < 2 or np.isnan(means).all():
        raise ValueError(
            "search needs two or more candidates, and one with a score on "
            "every split. Fit it with more candidates, and with error_score='raise'."
        )
    # A function given as refit makes its own choice, except in a halving search.
    has_chosen = callable(search.refit) and scoring is None and "iter" not in results
    best = search.best_index_ if has_chosen else order[0]
    names = _names(results["params"], order)
    estimator, distinct = _variance_estimator(search, X, y, groups, scores)
    design, scores = estimator.design, scores[:, distinct]
    # Gaps to the best, since candidates that left a race early have other splits' luck.
    gaps = np.ma.masked_invalid(scores[order] - scores[best])
    centred = (gaps - gaps.mean(axis=1, keepdims=True)).filled(0)
    contest = Contest(
        means[order],
        centred @ centred.T,
        lambda i, j: estimate_of_scores(estimator, scores[order[i]], scores[order[j]]),
    )
    top = order.index(best)
    others = [place for place in range(len(order)) if place != top]
    pairs = [Pair(names[order[i]], names[best], contest.gap(i, top)) for i in others]
    tests = [Test(*contest.against(top, i, alpha)) for i in others]
    notes = [
        note("scope.candidates", key=key, design=design),
        note("design.one_split") if estimator.is_one_test_set else estimator.obstacle,
        note("search.scores_only"),
        multiplicity(tests, "Dunnett", "pairs"),
    ]
    if search.refit and (refitted := names.get(int(search.best_index_))):
        notes.append(note("reading.refit", name=refitted))
    if len(distinct) < search.n_splits_:
        notes.append(note("copies.search", n=len(distinct), n_given=search.n_splits_))
    if any(pair.gap.pvalue and not pair.gap.margins for pair in pairs):
        notes.append(note("reading.tie"))
    if n_left := int((n_run[n_run > 0] < n_run.max()).sum()):
        notes.append(note("search.race", n=n_left))
    if np.isnan(means[order]).any():
        notes.append(note("failed_fits.search"))
    return verdicts(pairs, tests, alpha, rope, f"the search's {key}", notes)


def _metric_key(search: Any, scoring: str | None) -> str:
    keys = [
        key.removeprefix("mean_test_") for key in search.cv_results_ if key.startswith("mean_test_")
    ]
    if len(keys) == 1 and (scoring is None or scoring == search.scoring):
        return str(keys[0])
    wanted = deciding_metric(search) if scoring is None else scoring
    if wanted not in keys:
        held = [search.scoring] if keys == ["score"] else keys
        raise ValueError(
            f"scoring must name a metric that the search stored, one of {held}; got {scoring!r}. "
            "For another metric, use evaluate and compare."
        )
    return str(wanted)


def _names(params: list[dict[str, Any]], chosen: list[int]) -> dict[int, str]:
    texts = {i: ", ".join(f"{key}={value}" for key, value in params[i].items()) for i in chosen}
    if len(set(texts.values())) == len(texts):
        return texts
    return {i: f"#{i} {text}" for i, text in texts.items()}


def _variance_estimator(
    search: Any, X: Any, y: ArrayLike, groups: ArrayLike | None, scores: Array
) -> tuple[VarianceEstimator, list[int]]:
    """That of the search's splits, less any copies, and the splits that are left."""
    classify = is_classifier(search.estimator)
    target = (check_labels if classify else as_vector)(y, "y")
    check_same_length(X=range(count_rows(X)), y=target)
    cv = check_cv(splitter_of(search), target, classifier=classify)
    is_time = isinstance(cv, RollingOrigin)
    codes = None if groups is None or is_time else encode_groups(groups, len(target))
    groups = groups if groups is None or is_time else as_vector(groups, "groups")
    pairs = in_any_order(cv).split(X, target, groups)
    splits = Splits.collect(pairs, len(target), "search.cv")
    if len(splits) != search.n_splits_:
        raise ValueError(
            f"The search used {search.n_splits_} splits, but these data give {len(splits)}. Pass "
            "the X, y and groups that it was fitted on."
        )
    distinct = distinct_splits(splits)
    plain = splits
    if len(distinct) < len(splits):
        plain = Splits.collect((splits[each] for each in distinct), len(target), "search.cv")
    if is_time:  # the scores are of blocks, so the periods only show the design
        design = read_design(plain, None, check_time(groups, len(target)).codes)
        return variance_estimator_for(design, plain), distinct
    if isinstance(getattr(cv, "random_state", 0), Integral) or not getattr(cv, "shuffle", True):
        return variance_estimator_for(read_design(plain, codes), plain), distinct
    # These are not the search's own splits. Hold-outs of few groups repeat by chance, and then
    # give every candidate the same score again.
    if isinstance(cv, GroupShuffleSplit):
        own = sorted(np.unique(scores, axis=1, return_index=True)[1].tolist())
        return variance_estimator_for(as_hold_outs(read_design(plain, codes), len(own)), plain), own
    return variance_estimator_for(read_design(splits, codes), splits), list(range(len(splits)))

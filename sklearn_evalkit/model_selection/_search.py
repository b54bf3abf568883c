"""A search that stops fitting the candidates that are losing."""

import copy
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from scipy import special
from sklearn import get_config
from sklearn.base import is_classifier
from sklearn.model_selection import ParameterGrid, ParameterSampler
from sklearn.pipeline import Pipeline

from .._sklearn import BaseSearchCV, parameter_columns, subtask
from .._validation import Array, Seed, check_count, check_fraction
from ._early_stopping import GROUPS_PAST_A_SEARCH, EarlyStopping
from ._five_by_five import FiveByFive
from ._heats import Fit, Heats, value_of
from ._race import Race
from ._rolling import RollingOrigin
from ._simplest import SimplestNearBest


class RaceSearchCV(BaseSearchCV):  # type: ignore[misc]
    """Search a grid on many splits, and stop fitting each candidate once it is plainly losing.

    It takes the place of ``GridSearchCV``, and aims at the pick that it would make on the same
    splits. See :doc:`/guide/searching`.

    Parameters
    ----------
    estimator : estimator
        The model or pipeline to tune.
    param_grid : dict or list of dicts
        The values to try, by parameter name.
    scoring : str, callable, list or dict, optional
        By default the estimator's ``score``. Several metrics race on the one that ``refit`` names.
    cv : int, splitter or iterable of splits, optional
        By default 5 x 5-fold: stratified for a classifier, and by group if ``fit`` gets ``groups``.
        Splits that are not drawn at random, such as those in time, run in a fixed shuffled order.
    n_candidates : int, optional
        Draw this many candidates from the grid, which may then hold SciPy distributions.
    burn_in : int, default=3
        How many splits every candidate runs; at least 2.
    alpha : float, default=0.05
        A candidate leaves when its chance to catch up with the leader is about this small. Lower
        is safer, and takes more fits.
    refit : bool, str or callable, default=True
        Whether to fit the best candidate on all rows; or the name of the metric that says which is
        best; or a function of ``cv_results_`` that picks one, such as :func:`simplest_near_best`.
        It is shown only the candidates that finished.
    n_jobs : int, optional
        How many candidates are fitted at a time. The result does not depend on it.
    verbose : int, default=0
        Above 0, print how many candidates run each split.
    error_score : float or "raise", default=np.nan
        The score of a failed fit. With NaN the candidate leaves, and those that it put out return.
    random_state : int, RandomState or None, default=None
        Seeds the default splits, and the draw of ``n_candidates``.
    pre_dispatch : int or str, default="2*n_jobs"
        How many fits are queued at a time.
    return_train_score : bool, default=False
        Whether ``cv_results_`` also holds the scores on the training rows.

    Attributes
    ----------
    best_params_, best_index_, best_score_, best_estimator_
        The pick, its place in ``cv_results_``, its mean on all splits, and its fit on all rows.
        There is no ``best_score_`` if ``refit`` is a function, as in scikit-learn.
    cv_results_ : dict of arrays
        One entry a candidate, under ``GridSearchCV``'s keys. ``n_splits`` is how many it ran, and
        the others are NaN. Means are of the splits that were run, so sort by rank, which puts a
        candidate that left below all who stayed longer.
    n_fits_ : int
        The fits of the race, without the refit.
    n_splits_ : int
        The splits that a finisher ran.
    split_order_ : list of int
        The splits that counted, in the order of the race.

    See Also
    --------
    RaceDisplay : Each candidate's running score, and where it left.
    compare_candidates : Which candidates are really worse.

    References
    ----------
    Maron and Moore (1997), "The racing algorithm", Artificial Intelligence Review 11.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.svm import SVC
    >>> from sklearn_evalkit import RaceSearchCV
    >>> search = RaceSearchCV(SVC(), {"C": [0.001, 0.01, 0.1, 10]}, random_state=0)
    >>> search.fit(*load_iris(return_X_y=True)).best_params_
    {'C': 10}
    >>> search.n_fits_ < 4 * 25
    True
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **BaseSearchCV._parameter_constraints,
        "param_grid": [dict, list],
        "n_candidates": "no_validation",
        "burn_in": "no_validation",
        "alpha": "no_validation",
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        estimator: Any,
        param_grid: Any,
        *,
        scoring: Any = None,
        cv: Any = None,
        n_candidates: int | None = None,
        burn_in: int = 3,
        alpha: float = 0.05,
        refit: Any = True,
        n_jobs: int | None = None,
        verbose: int = 0,
        error_score: Any = np.nan,
        random_state: Seed = None,
        pre_dispatch: int | str = "2*n_jobs",
        return_train_score: bool = False,
    ) -> None:
        super().__init__(
            estimator,
            scoring=scoring,
            cv=cv,
            refit=refit,
            n_jobs=n_jobs,
            verbose=verbose,
            error_score=error_score,
            pre_dispatch=pre_dispatch,
            return_train_score=return_train_score,
        )
        self.param_grid = param_grid
        self.n_candidates = n_candidates
        self.burn_in = burn_in
        self.alpha = alpha
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None, **params: Any) -> Self:
        """Run the race. ``params`` go to the splitter (``groups``), the fits and the scorer."""
        self._validate_params()
        check_count(self.burn_in, "burn_in", 2)
        if check_fraction(self.alpha, "alpha") > 0.5:
            raise ValueError(f"alpha is a chance of error, at most 0.5; got {self.alpha!r}.")
        if not get_config()["enable_metadata_routing"]:
            what = "time" if isinstance(self.cv, RollingOrigin) else "groups"
            params = stopping_params(self, what, params.get("groups")) | params
        in_heats = self._in_heats()
        BaseSearchCV.fit(in_heats, X, y, **params)
        if not in_heats.split_order_:
            raise ValueError(
                "No candidate has a score on any split, so none can be picked. Pass "
                "error_score='raise' to see why."
            )
        for name, learned in vars(in_heats).items():
            if name.endswith("_"):
                setattr(self, name, learned)
        self.n_splits_, self.n_fits_ = len(in_heats.cv.splits), len(in_heats.cv.fits)
        return self

    def score(self, X: Any, y: Any = None, **params: Any) -> Any:
        """Score the refitted pick, by the metric that the race went by."""
        search = copy.copy(self)
        if callable(self.refit):  # scikit-learn looks a scorer up under refit
            search.refit = deciding_metric(self)
        return BaseSearchCV.score(search, X, y, **params)

    def get_metadata_routing(self) -> Any:
        """Route metadata as ``GridSearchCV`` does. The default splits request ``groups``."""
        return BaseSearchCV.get_metadata_routing(self._in_heats())

    def _in_heats(self) -> Self:
        """scikit-learn runs all its candidates on all its splits, so this copy has one split."""
        search = copy.copy(self)
        search.cv = Heats(splitter_of(self), is_classifier(self.estimator))
        if callable(self.refit) and not isinstance(self.refit, SimplestNearBest):
            search.refit = partial(_pick_among_finishers, self.refit)
        return search

    def _run_search(
        self, evaluate_candidates: Callable[..., Any], *, callback_ctx: Any = None
    ) -> None:
        heats, candidates, metric = self.cv, self._candidates(), deciding_metric(self)

        def run(due: Array, split: int) -> Array:
            with subtask(self, of_race, "split", len(due), is_sequential=False) as of_split:
                evaluate = partial(evaluate_candidates, [candidates[i] for i in due], **of_split)
                fits = heats.run(evaluate, due, split, self.error_score)
            scores = [fit["test_scores"] for fit in fits]
            if isinstance(scores[0], dict) and metric not in scores[0]:
                raise ValueError(
                    f"A race goes by one metric. Name one of {list(scores[0])} as refit, or as the "
                    "metric of simplest_near_best."
                )
            return np.array([value_of(each, metric) for each in scores])

        complexity = np.zeros(len(candidates))
        if isinstance(self.refit, SimplestNearBest):
            complexity = self.refit.complexity(candidates)

        def slack(running: Array, scores: Array) -> Array:
            """One that is simpler than the leader need only end within a standard error of it."""
            leader, df = scores.mean(axis=1).argmax(), scores.shape[1] - 1
            most_variance = scores[leader].var(ddof=1) * df / special.chdtri(df, 1 - self.alpha)
            is_simpler = complexity[running] < complexity[running[leader]]
            return np.where(is_simpler, np.sqrt(most_variance / len(heats.splits)), 0)

        race = Race(len(candidates), heats.order, run, slack, self.burn_in, self.alpha)
        with subtask(self, {"callback_ctx": callback_ctx}, "search", None) as of_race:
            race.finish()
        heats.close(race, metric, parameter_columns(candidates))
        self.split_order_ = race.order

    def _candidates(self) -> list[dict[str, Any]]:
        if self.n_candidates is not None:
            count = check_count(self.n_candidates, "n_candidates")
            return list(ParameterSampler(self.param_grid, count, random_state=self.random_state))
        grids = self.param_grid if isinstance(self.param_grid, list) else [self.param_grid]
        if any(hasattr(values, "rvs") for grid in grids for values in dict(grid).values()):
            raise ValueError(
                "param_grid holds a distribution. Pass n_candidates: how many to draw."
            )
        if not grids:
            raise ValueError("param_grid holds no candidates. Pass {parameter: [values]}.")
        return list(ParameterGrid(grids))

    def _format_results(
        self, candidate_params: Any, n_splits: int, out: list[Fit], more_results: Any = None
    ) -> Any:
        self.cv.latest = out
        return self.cv.results


def _pick_among_finishers(refit: Callable[..., int], results: dict[str, Any]) -> int:
    """A function of ``cv_results_`` takes all the means to be over the same splits."""
    finishers = np.flatnonzero(results["n_splits"] == results["n_splits"].max())
    theirs = {
        key: [values[each] for each in finishers] if key == "params" else values[finishers]
        for key, values in results.items()
    }
    return int(finishers[refit(theirs)])


def stopping_params(model: Any, what: str, values: Any) -> dict[str, Any]:
    """Without metadata routing: how the "groups" or the "time" reach a model's EarlyStopping."""
    prefix = ""
    while isinstance(model, Pipeline | BaseSearchCV):
        if isinstance(model, Pipeline):
            prefix, model = f"{prefix}{model.steps[-1][0]}__", model.steps[-1][1]
        else:
            model = model.estimator
    if values is None or not isinstance(model, EarlyStopping):
        return {}
    return {prefix + (GROUPS_PAST_A_SEARCH if what == "groups" else what): values}


def deciding_metric(search: Any) -> str:
    """The name under which ``cv_results_`` holds the metric that a search goes by."""
    named = search.refit.metric if isinstance(search.refit, SimplestNearBest) else search.refit
    has_one = search.scoring is None or isinstance(search.scoring, str)
    return named if isinstance(named, str) and not has_one else "score"


def splitter_of(estimator: Any) -> Any:
    """Its ``cv``, with a race's default spelled out; "prefit" if it makes no splits."""
    if isinstance(estimator, RaceSearchCV) and estimator.cv is None:
        return FiveByFive(is_classifier(estimator.estimator), estimator.random_state)
    return vars(estimator).get("cv", "prefit")

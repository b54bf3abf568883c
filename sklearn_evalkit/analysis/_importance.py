"""Which columns matter?"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._progress import with_progress
from .._sentences import Note, note
from .._validation import Seed, check_choice, check_count, check_fraction, make_rng
from .._warn import warn
from ..evaluation import AVERAGES, Features, ModelRecord, Moves, Plan, Record
from ..inference import Estimate, Evidence, Inquiry, Verdict, estimate, tuned
from ..metrics import Scoring, priced_on
from . import _notes
from ._table import Table
from ._verdicts import Test, clear_by_chance, holm_tests, multiplicity

_FITS_WORTH_A_WORD, _MOST_PAIRS, _MOST_TO_CORRELATE = 100, 5, 500


@dataclass(frozen=True)
class ImportanceRow:
    feature: Any
    importance: float | None
    low: float | None
    high: float | None
    pvalue: float | None
    matters: bool | None
    standard_error: float | None = None


def feature_importance(
    estimator: Any,
    X: Any,
    y: ArrayLike,
    scoring: Any,
    *,
    features: Any = None,
    method: str = "permute",
    cv: Any = None,
    n_repeats: int = 5,
    groups: ArrayLike | None = None,
    time: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    params: Mapping[str, Any] | None = None,
    pos_label: Any = None,
    n_jobs: int | None = None,
    memory: Any = None,
    random_state: Seed = None,
    alpha: float = 0.05,
    trust_frozen: bool = False,
    average: str = "auto",
) -> Table[ImportanceRow]:
    """Measure how much of its score a model loses without each column, and test that.

    The intervals count rows, not shuffles, so a column of noise is not called important.

    Parameters
    ----------
    estimator : estimator
        One model or pipeline. With ``cv="prefit"`` it is fitted, or is a list of training runs.
    X : DataFrame or array-like of shape (n_samples, n_columns)
        Its columns are moved before the pipeline, and keep their types.
    y : array-like of shape (n_samples,)
        The target.
    scoring : str or scorer
        A scorer's name or a ``make_scorer`` object. A cost that is a function of X keeps each
        row's true value while its columns move.
    features : list, dict or "correlated", optional
        Names of columns, or positions among those that the model sees; by default all.
        ``{name: columns}`` moves several together,
        and "correlated" finds such sets, linked by a rank correlation of 0.7 or more.
    method : {"permute", "drop"}, default="permute"
        "permute" shuffles a column among the tested rows: what the fits *use*. It takes one fit a
        split. "drop" makes it a constant and fits again: what the learner *needs*. That takes as
        many fits again for each feature, and warns first if they are over 100.
    cv : int, splitter, iterable of splits or "prefit", optional
        By default 30 hold-outs of a third, by group if there are ``groups``; with ``time``, splits
        forward in time. "prefit" tests a fitted model on all the rows. An int is
        blind to ``groups``: for fewer splits by group, pass ``GroupKFold(3)``.
    groups : array-like of shape (n_samples,), optional
        Rows that belong together. A column that is constant within groups is shuffled among them.
    time : array-like of shape (n_samples,), optional
        Each row's date or number. A column that is constant within periods is shuffled among them.
    sample_weight : array-like of shape (n_samples,), optional
        How much each row counts in a score.
    params : dict, optional
        Arguments of ``fit``; those with a value for each row are resampled with the rows.
    pos_label : label, optional
        The positive class of two. Needed unless the labels are 0/1, -1/1 or bool.
    n_jobs : int, optional
        How many fits run at a time.
    trust_frozen : bool, default=False
        Your word that the parts of a model that stay fitted never saw these rows. Without it such a
        model gets no intervals.
    n_repeats : int, default=5
        Shuffles of each column on each split.
    memory : path or joblib.Memory, optional
        For "drop": where to keep each fit's predictions, to resume a run.
    random_state : int, RandomState or None, default=None
        Seeds the shuffles, and the splits as in :func:`evaluate`.
    alpha : float, default=0.05
        The accepted chance that any useless feature ``matters``. Intervals are at ``1 - alpha``.
    average : {"auto", "splits", "rows"}, default="auto"
        Take the mean over the splits, or score all their predictions together. "auto" does the
        second where the test sets are unequal or small.

    Returns
    -------
    Table
        Greatest first: ``feature``, ``importance`` (the score that is lost), ``low``, ``high``,
        ``pvalue`` with Holm's adjustment, and ``matters``. Each row also has its
        ``standard_error``.

    See Also
    --------
    ImportanceDisplay : This table as a picture.
    weak_segments : Where a model fails.

    Examples
    --------
    >>> from sklearn.datasets import make_regression
    >>> from sklearn.linear_model import Ridge
    >>> from sklearn_evalkit import feature_importance
    >>> X, y = make_regression(200, 3, n_informative=1, noise=20, shuffle=False, random_state=0)
    >>> table = feature_importance(Ridge(), X, y, "r2", cv=5, random_state=0)
    >>> [row.feature for row in table if row.matters]
    [0]
    """
    alpha, n_repeats = check_fraction(alpha, "alpha"), check_count(n_repeats, "n_repeats")
    check_choice(average, "average", AVERAGES)
    _check_method(method, cv, memory)
    about_rows = {"groups": groups, "sample_weight": sample_weight, "time": time}
    plan = Plan.of(
        {"model": estimator} if isinstance(estimator, list) and cv == "prefit" else estimator,
        X,
        y,
        about_rows | {"ids": None, "keep": None},
        cv=cv,
        pos_label=pos_label,
        memory=memory,
        random_state=random_state,
        trust_frozen=trust_frozen,
        params=params,
    )
    if len(plan.models) > 1:
        raise ValueError("feature_importance takes one model. Call it for each in turn.")
    moves, chosen = Moves(plan, n_jobs), Scoring.of(priced_on(plan.data.X, scoring))
    plan.bare.metric(chosen)  # fails before the fits
    name, sets = moves.name, moves.features.sets(features)
    n_fits = plan.n_fits[name] * (len(sets) + 1)
    if method == "drop" and n_fits > _FITS_WORTH_A_WORD:
        warn(f"method='drop' will make {n_fits:,} fits. For fewer, pass features or a smaller cv.")

    record = replace(moves.intact(keeps_fits=method == "permute"), average=average)
    inquiry, metric = Inquiry.of(record), record.metric(chosen)
    intact, rng, gaps = inquiry.measure(name, metric), make_rng(random_state), []
    for positions in with_progress(sets.values(), len(sets), "feature_importance"):
        if method == "drop":
            moved: Iterable[ModelRecord] = [moves.dropped(positions)]
        else:
            moved = (
                replace(record.models[name], responses={"test": responses})
                for responses in moves.shuffled(positions, intact.method, n_repeats, rng)
            )
        gap = _loss_of_score(record, intact, moved)
        is_of_refits = method == "permute" and inquiry.variance_estimator.are_random_splits
        gaps.append(gap.widened(tuned.OWN_COEFFICIENT) if is_of_refits else gap)

    tests = holm_tests(gaps, alpha)
    rows = [
        ImportanceRow(
            feature,
            gap.value,
            *gap.limits(1 - alpha),
            test.pvalue,
            _matters(gap, test),
            gap.standard_error,
        )
        for feature, gap, test in zip(sets, gaps, tests, strict=True)
    ]
    rows.sort(key=lambda row: (row.importance is None, -(row.importance or 0)))
    how = "shuffled" if method == "permute" else f"made constant ({n_fits:,} fits in all)"
    notes = [
        clear_by_chance([row for row in rows if row.matters is False and (row.low or 0) > 0]),
        note("scope.importance", metric=metric.name, how=how),
        _notes.scope(inquiry, 1 - alpha),
        multiplicity(tests, "Holm", "features"),
        note("reading.no_cause"),
        _about_correlations(moves.features, sets),
        *(gap.reason for gap in gaps if not inquiry.obstacle(name)),
        *_notes.about_record(inquiry),
        *_notes.about_scores(inquiry, intact),
        *_notes.about_metrics(inquiry, [metric]),
    ]
    return Table(rows, notes)


def _check_method(method: str, cv: Any, memory: Any) -> None:
    check_choice(method, "method", ("permute", "drop"))
    if method == "drop" and isinstance(cv, str):
        raise ValueError(f"method='drop' must fit, so cv cannot be {cv!r}. Use method='permute'.")
    if method == "permute" and memory is not None:
        raise ValueError("memory holds no fitted models, which 'permute' needs. Leave it out.")


def _loss_of_score(record: Record, intact: Evidence, moved: Iterable[ModelRecord]) -> Estimate:
    """The mean over the shuffles, with the doubt of one of them.

    A row also gives its value to others. The influence values of a mean would hide that, and those
    of one shuffle hold it.
    """
    name, other = intact.name, f"{intact.name} without it"
    losses: list[float] = []
    for model in moved:
        inquiry = Inquiry.of(replace(record, models={name: record.models[name], other: model}))
        evidence = inquiry.measure(other, intact.metric)
        if not (intact.n_scores and evidence.n_scores):
            return Estimate()
        losses.append(float(intact.estimate - evidence.estimate))
        if len(losses) == 1 or (losses[-1] and not any(losses[:-1])):  # one that changed something
            witness = inquiry, intact, evidence
    gap = estimate(*witness)
    if len(losses) == 1:
        return gap
    return replace(gap, value=float(np.mean(losses)), classic_pvalue=None)


def _matters(gap: Estimate, test: Test) -> bool | None:
    return None if test.pvalue is None else gap.is_positive(test.alpha) is Verdict.SHOWN


def _about_correlations(features: Features, sets: dict[Any, list[int]]) -> Note | None:
    if len(features.names) > _MOST_TO_CORRELATE:
        return note("correlated.unknown")
    correlations = features.correlations(list(range(len(features.names))))
    pairs = [
        (a, b)
        for a, b in np.argwhere(np.triu(correlations)).tolist()
        if any((a in each) != (b in each) for each in sets.values())
    ]
    if not pairs:
        return None
    pairs.sort(key=lambda pair: -abs(correlations[pair]))
    named = [f"{features.label(a)} with {features.label(b)}" for a, b in pairs[:_MOST_PAIRS]]
    more = f", and {len(pairs) - len(named):,} more pairs" * (len(pairs) > len(named))
    return note("correlated", pairs=", ".join(named) + more)

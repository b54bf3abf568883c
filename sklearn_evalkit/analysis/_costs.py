"""Which model is cheapest at which costs?"""

from dataclasses import dataclass
from itertools import groupby, product
from typing import Any, NamedTuple

import numpy as np

from .._sentences import note
from .._validation import Array, check_fraction, check_numbers
from ..evaluation import Evaluation, Record, record_of
from ..inference import Estimate, Evidence, Inquiry, Verdict, estimate, exceeds, simultaneous_level
from ..metrics import probability_cost
from . import _notes
from ._held_out_costs import CostStudy, HeldOutCosts, response_method
from ._notes import Notes
from ._table import Table

_GRID_SIZE = 101
_ROUNDING = 1e-12


@dataclass(frozen=True)
class CostRangeRow:
    start: float
    stop: float
    model: str
    runner_up: str
    resolved: bool | None
    saving: float
    low: float | None
    high: float | None
    threshold: float | None
    response_method: str | None
    cost: float | None = None
    flagged: float | None = None
    standard_error: float | None = None


class _Rival(NamedTuple):
    """A model or a trivial classifier, at each cost ratio."""

    name: str
    cost: Array
    flagged: Array
    thresholds: Array | None = None
    method: str | None = None
    evidence: Evidence | None = None


def compare_costs(
    ev: Evaluation,
    *,
    cost_ratio: Any = (0.01, 100),
    prevalence: float | None = None,
    alpha: float = 0.05,
    average: str = "auto",
) -> Table[CostRangeRow]:
    """Find the ranges of cost ratio in which each model is cheapest, and its threshold there.

    Each split, or each tenth of one test set, is scored at thresholds chosen on other rows. The two
    trivial classifiers, named ``"always <label>"``, compete too: where one wins, no model is worth
    having.

    Parameters
    ----------
    ev : Evaluation
        Of one or more classifiers of two classes.
    cost_ratio : (float, float) or float, default=(0.01, 100)
        The least and the most that a miss may cost, in false alarms; or one known ratio.
    prevalence : float, optional
        The share of positives where the model will be used; by default that in ``ev``.
    alpha : float, default=0.05
        The accepted chance of resolving a false winner anywhere in the range.
    average : {"auto", "splits", "rows"}, default="auto"
        Take the mean over the splits, or score all their predictions together. "auto" does the
        second where the test sets are unequal or small.

    Returns
    -------
    Table
        A row for each range from ``start`` to ``stop`` with one cheapest ``model`` and one verdict,
        ``resolved``: whether its lead over every rival is more than noise. At the range's middle:
        the ``runner_up``, the ``saving`` over it in normalised cost with its limits ``low`` and
        ``high``, and the ``threshold`` and ``response_method`` for ``FixedThresholdClassifier``,
        the model's own normalised ``cost``, and the share of rows that it has ``flagged``.
        ``standard_error`` is that of the saving.

    See Also
    --------
    CostCurve : The costs at every ratio, with these ranges above them.
    Evaluation.decide : Decisions under known costs, which may differ from row to row.

    References
    ----------
    Drummond and Holte (2006), "Cost curves: an improved method for visualizing classifier
    performance", Machine Learning 65.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from sklearn_evalkit import compare_costs, evaluate
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> ev = evaluate(GaussianNB(), X, y, pos_label=0, random_state=0)
    >>> (row,) = compare_costs(ev, cost_ratio=(1, 3))
    >>> row.model, row.resolved
    ('GaussianNB', True)
    """
    record, alpha = record_of(ev, average), check_fraction(alpha, "alpha")
    ratios, share = ratio_grid(cost_ratio), share_of_positives(record, prevalence)
    study = CostStudy(Inquiry.of(record), probability_cost(share, ratios))
    models = {name: study.costs(name) for name in record.fitted_names}
    return cost_table(study, models, ratios, share, alpha)


def cost_table(
    study: CostStudy, models: dict[str, HeldOutCosts], ratios: Array, share: float, alpha: float
) -> Table[CostRangeRow]:
    """The study's grid must hold the probability costs of the ratios, and may hold more."""
    inquiry, rivals = study.inquiry, _rivals(study, models, share)
    costs = np.array([rival.cost for rival in rivals])
    best, second = costs.round(12).argsort(axis=0, kind="stable")[:2]
    points = study.x.searchsorted(probability_cost(share, ratios))
    obstacle = inquiry.obstacle(*models)
    limits = None if obstacle else _limits_of_savings(inquiry, rivals, best, second, points, alpha)

    def verdict(place: int) -> tuple[int, bool | None]:
        point = points[place]
        if limits is None:
            return best[point], None
        savings = np.delete(limits[:, :, point], best[point], axis=1).T
        return best[point], all(
            exceeds(low, high, _ROUNDING) is Verdict.SHOWN for low, high in savings
        )

    edges = np.concatenate([ratios[:1], np.sqrt(ratios[:-1] * ratios[1:]), ratios[-1:]])
    rows: list[CostRangeRow] = []
    errors: dict[frozenset[Evidence], Array | None] = {}
    for (cheapest, resolved), run in groupby(range(len(ratios)), verdict):
        places = list(run)
        middle = points[places[len(places) // 2]]
        winner, runner_up = rivals[cheapest], rivals[second[middle]]
        low, high = (None, None) if limits is None else limits[:, second[middle], middle].tolist()
        sides = [each.evidence for each in (runner_up, winner) if each.evidence is not None]
        pair = frozenset(sides)
        if limits is not None and sides and pair not in errors:
            errors[pair] = estimate(inquiry, *sides).standard_error
        error = errors.get(pair)
        rows.append(
            CostRangeRow(
                float(edges[places[0]]),
                float(edges[places[-1] + 1]),
                winner.name,
                runner_up.name,
                resolved,
                max(float(runner_up.cost[middle] - winner.cost[middle]), 0.0),
                low,
                high,
                None if winner.thresholds is None else float(winner.thresholds[middle]),
                winner.method,
                float(winner.cost[middle]),
                float(winner.flagged[middle]),
                None if error is None else float(error[middle]),
            )
        )
    averages = _notes.averages(inquiry, [each.evidence.metric for each in models.values()][:1])
    return Table(rows, _about(study, share, alpha, is_tested=not obstacle) + averages)


def _rivals(study: CostStudy, models: dict[str, HeldOutCosts], share: float) -> list[_Rival]:
    """The trivial classifiers come first, so that they win ties."""
    record, x, positive = study.inquiry.record, study.x, study.inquiry.record.target.positive()
    negative_label, positive_label = record.target.decode(np.array([1 - positive, positive]))
    rivals = [
        _Rival(f"always {negative_label}", x, np.zeros_like(x)),
        _Rival(f"always {positive_label}", 1 - x, np.ones_like(x)),
    ]
    for name, (evidence, thresholds, tpr, fpr) in models.items():
        method, flagged = response_method(record, name), share * tpr + (1 - share) * fpr
        cuts = None if method == "predict" else thresholds
        rivals.append(_Rival(name, evidence.estimate, flagged, cuts, method, evidence))
    return rivals


def _limits_of_savings(
    inquiry: Inquiry, rivals: list[_Rival], best: Array, second: Array, points: Array, alpha: float
) -> Array | None:
    """Each rival's cost less the cheapest's: limits that hold at all the points together.

    Their shape is (2, rivals, grid). None if the rows are too few.
    """
    models = {i: rival.evidence for i, rival in enumerate(rivals) if rival.evidence is not None}
    curves, is_asked = list(models.values()), np.isin(np.arange(len(best)), points)
    is_best, is_second = (np.array([rank == i for i in models]) for rank in (best, second))
    limits = np.zeros((2, len(rivals), len(best)))

    def fill(other: int, cheapest: int, saving: Array) -> None:
        limits[:, other] = np.where(best == cheapest, saving, limits[:, other])

    # A trivial classifier's cost is known exactly, so against it only a model's own band counts.
    leader = np.argmin([curve.estimate for curve in curves], axis=0)
    level = simultaneous_level(
        curves, (np.arange(len(curves))[:, None] == leader) * is_asked, 1 - alpha
    )
    bands = [
        np.array([rival.cost] * 2)
        if rival.evidence is None
        else _band(estimate(inquiry, rival.evidence), level)
        for rival in rivals
    ]
    winners = np.unique(best[is_asked]).tolist()
    for cheapest, other in product(winners, range(len(rivals))):
        if cheapest != other and not (cheapest in models and other in models):
            fill(other, cheapest, bands[other] - bands[cheapest][::-1])

    # Only where a model beats both of them can it be named falsely over another model.
    is_open = is_asked & (limits[0, :2] > _ROUNDING).all(axis=0)
    level = simultaneous_level(curves, (1.0 * is_second - is_best) * is_open, 1 - alpha)
    for cheapest, other in product(set(winners) & set(models), models):
        if cheapest != other:
            fill(other, cheapest, _band(estimate(inquiry, models[other], models[cheapest]), level))
    return None if np.isnan(limits).any() else limits


def _band(curve: Estimate, level: float) -> Array:
    """NaN if there is no band."""
    return np.array(curve.limits(level), dtype=np.float64).reshape(2, -1)


def _about(study: CostStudy, share: float, alpha: float, *, is_tested: bool) -> Notes:
    inquiry, target = study.inquiry, study.inquiry.record.target
    of_what = "rows are" if target.weight is None else "the weight is"
    part = "tenth of the rows" if inquiry.is_one_test_set else "split"
    positive, source = target.positive_label(), _notes.source(inquiry)
    n_left_out = np.count_nonzero(~study.scored)
    return [
        note("scope.costs", positive=positive, share=share, of_what=of_what, source=source),
        note("reading.held_out", part=part),
        note("reading.resolved", alpha=alpha) if is_tested else None,
        note("reading.savings", share=share, rest=1 - share),
        note("failed_fits.costs", n=n_left_out) if n_left_out else None,
        *_notes.about_record(inquiry),
    ]


def share_of_positives(record: Record, prevalence: float | None) -> float:
    if prevalence is None:
        return record.target.prevalence()
    return check_fraction(prevalence, "prevalence")


def ratio_grid(cost_ratio: Any) -> Array:
    limits = check_numbers(np.ravel(cost_ratio), "cost_ratio")
    if len(limits) > 2 or not 0 < limits[0] <= limits[-1]:
        raise ValueError(
            f"cost_ratio must be a positive number, or a (least, most) pair; got {cost_ratio!r}."
        )
    return np.geomspace(limits[0], limits[-1], _GRID_SIZE if limits[0] < limits[-1] else 1)

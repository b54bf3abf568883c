"""Which model is cheapest at which costs?"""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from .._validation import Array, check_fraction, check_numbers
from ..evaluation._design import Design
from ..evaluation._evaluation import Evaluation, record_of
from ..evaluation._record import Record
from ..inference import rule_for
from ..metrics import probability_cost
from ..metrics._levels import divide
from ..stats._bootstrap import chunk_sizes
from ..stats._results import critical_value
from . import _notes
from ._held_out_costs import CostStudy, response_method
from ._table import Table

_GRID_SIZE = 101
_MULTIPLIER_DRAWS = 4000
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


def compare_costs(
    ev: Evaluation,
    *,
    cost_ratio: Any = (0.01, 100),
    prevalence: float | None = None,
    alpha: float = 0.05,
) -> Table[CostRangeRow]:
    """Find the ranges of cost ratio in which each model is cheapest, and its threshold there.

    Each split is scored at thresholds chosen on other rows. The two trivial classifiers, named
    ``"always <label>"``, compete too: where one wins, no model is worth having.

    Parameters
    ----------
    ev : Evaluation
        Of one or more classifiers of two classes, on several splits.
    cost_ratio : (float, float) or float, default=(0.01, 100)
        The least and the most that a miss may cost, in false alarms; or one known ratio.
    prevalence : float, optional
        The share of positives where the model will be used; by default that in ``ev``.
    alpha : float, default=0.05
        The accepted chance of resolving a false winner anywhere in the range.

    Returns
    -------
    Table
        A row for each range from ``start`` to ``stop`` with one cheapest ``model`` and one
        verdict, ``resolved``: whether its lead over every rival is more than noise. At the
        range's middle: the ``runner_up``, the ``saving`` over it in normalised cost with its
        limits ``low`` and ``high``, and the ``threshold`` and ``response_method`` for
        ``FixedThresholdClassifier``.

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
    record, alpha = record_of(ev), check_fraction(alpha, "alpha")
    ratios, study = ratio_grid(cost_ratio), CostStudy(record)
    share = share_of_positives(record, prevalence)
    x, positive = probability_cost(share, ratios), record.target.positive()
    negative_label, positive_label = record.target.decode(
        np.array([1 - positive, positive])
    ).tolist()
    # The trivial classifiers come first, so that they win ties.
    rivals = [study.trivial(x, positive=False), study.trivial(x, positive=True)]
    rivals += [study.errors(name, x) for name in record.fitted_names]
    names = [f"always {negative_label}", f"always {positive_label}", *record.fitted_names]
    methods = [None, None, *(response_method(record, name) for name in record.fitted_names)]

    costs, grid = np.array([rival.costs for rival in rivals]), np.arange(len(x))
    means = costs[:, :, study.scored].mean(axis=2)
    best, second = (means.round(12)).argsort(axis=0, kind="stable")[:2]
    leads = costs - costs[best, grid]
    savings = means - means[best, grid]
    blocked, margins = rule_for(record.design).obstacle, None
    resolved: list[bool | None] = [None] * len(x)
    if not blocked:
        margins = _simultaneous_margins(leads, second, record.design, alpha)
        beaten = savings > margins + _ROUNDING
        resolved = (beaten.sum(axis=0) == len(rivals) - 1).tolist()

    edges = np.concatenate([ratios[:1], np.sqrt(ratios[:-1] * ratios[1:]), ratios[-1:]])
    rows = []
    for (winner, verdict), run in groupby(grid.tolist(), lambda i: (best[i], resolved[i])):
        points = list(run)
        middle = points[len(points) // 2]
        saving = max(float(savings[second[middle], middle]), 0.0)
        margin = None if margins is None else float(margins[second[middle], middle])
        has_threshold = methods[winner] not in (None, "predict")
        rows.append(
            CostRangeRow(
                float(edges[points[0]]),
                float(edges[points[-1] + 1]),
                names[winner],
                names[second[middle]],
                verdict,
                saving,
                None if margin is None else saving - margin,
                None if margin is None else saving + margin,
                float(rivals[winner].thresholds[middle]) if has_threshold else None,
                methods[winner],
            )
        )
    notes = [
        f"A ratio is the cost of missing a {positive_label!r} over that of a false alarm, where "
        f"{share:.1%} of rows are {positive_label!r}. From {record.design}; each split is scored "
        "at thresholds chosen on other rows.",
        f"Nothing is tested, because {blocked}"
        if blocked
        else f"resolved: the lead is more than noise at the {alpha:g} level, allowing for having "
        "looked at every ratio. Elsewhere the data cannot tell.",
        "saving (in normalised cost) and threshold hold at a range's geometric middle. For the "
        "threshold at one ratio, pass that number as cost_ratio.",
        f"{np.count_nonzero(~study.scored)} of the splits are left out: a fit failed, or there "
        "were no other rows to choose thresholds on." * (not study.scored.all()),
        *_notes.failed_fits(record),
    ]
    return Table(rows, notes)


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


def _simultaneous_margins(leads: Array, second: Array, design: Design, alpha: float) -> Array:
    """Margins for the leads (rival, ratio, split) that hold over all ratios at once.

    The critical value is a quantile of the largest |t| over the ratios, simulated by giving
    each split's standardised lead over the runner-up a Gaussian multiplier.
    """
    closest = leads[second, np.arange(len(second))]
    known = ~np.isnan(closest[0])
    closest = closest[:, known]
    centred = closest - closest.mean(axis=1, keepdims=True)
    length = np.linalg.norm(centred, axis=1, keepdims=True)
    directions, df = divide(centred, length * (length > _ROUNDING)), closest.shape[1] - 1
    rng = np.random.default_rng(0)  # the same record always gives the same table
    largest = np.concatenate(
        [
            np.abs(rng.standard_normal((size, df + 1)) @ directions.T).max(axis=1)
            for size in chunk_sizes(_MULTIPLIER_DRAWS, max(directions.shape))
        ]
    )
    simulated = np.quantile(largest / np.sqrt(rng.chisquare(df, len(largest)) / df), 1 - alpha)
    critical = max(simulated, critical_value(1 - alpha, df))
    margins: Array = critical * np.sqrt(
        rule_for(design).variance_of_scores(np.moveaxis(leads[..., known], -1, 0), known)
    )
    return margins

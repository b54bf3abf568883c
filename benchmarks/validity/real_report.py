"""The limits on the real tables, and the manual's tables of them."""

import numpy as np

from .findings import LEAST_COVERAGE, MOST_FALSE_POSITIVES
from .pair_report import figure, is_pair, worst
from .report import slack, text

MOST_WIDTH, MOST_WIDTH_OF_A_METRIC, MOST_WIDTH_IN_A_SUBGROUP, LEAST_POWER = 1.26, 1.45, 1.35, 0.62
SCORES, DIFFERENCES, IN_A_SUBGROUP = "Scores", "Differences", "Scores in a quarter of the rows"


def _kind(cell):
    return IN_A_SUBGROUP if cell["rows"] != "all" else DIFFERENCES if is_pair(cell) else SCORES


def _of(cells, kind, held_out=0):
    return [cell for cell in cells if (_kind(cell), int(cell["held_out"])) == (kind, held_out)]


def _by_metric(cells):
    metrics = dict.fromkeys(cell["metric"] for cell in cells)
    return {metric: [cell for cell in cells if cell["metric"] == metric] for metric in metrics}


def _figures(cells):
    return {
        "Cells": len(cells),
        "Mean coverage": text(1 - figure(cells, "misses", np.mean)),
        "5th percentile": text(1 - figure(cells, "misses", lambda each: np.quantile(each, 0.95))),
        "Least": text(1 - figure(cells, "misses", np.max)),
        "Median width": text(figure(cells, "width", np.median), 2),
        "Power": text(figure(cells, "power", np.mean), 2),
    }


def tables(cells):
    overall = [
        {"Of": kind, "Tables": "held out" if held_out else "tuned on"} | _figures(group)
        for held_out in (0, 1)
        for kind in (SCORES, DIFFERENCES, IN_A_SUBGROUP)
        if (group := _of(cells, kind, held_out))
    ]
    by_metric = [
        {"Of": kind, "Metric": metric} | _figures(group)
        for kind in (SCORES, DIFFERENCES)
        for metric, group in _by_metric(_of(cells, kind)).items()
    ]
    return {
        "validity_real_tables": overall,
        "validity_real_metrics": by_metric,
        "validity_worst_real": worst(cells),
    }


def misses(cells):
    """A table's few wild rows are missing from most samples, and no interval can allow for those.

    So the limits on coverage are held by 19 cells in 20, and the worst ones are published.
    """
    holds = {"power": figure(_of(cells, DIFFERENCES), "power", np.mean) >= LEAST_POWER}
    for kind in (SCORES, DIFFERENCES, IN_A_SUBGROUP):
        tuned_on = _of(cells, kind)
        most = MOST_FALSE_POSITIVES if kind == DIFFERENCES else 1 - LEAST_COVERAGE
        for name, group in (("tuned on", tuned_on), ("held out", _of(cells, kind, 1))):
            found = figure(group, "misses", lambda each: np.quantile(each, 0.95))
            holds[f"misses: {kind}, {name}"] = found <= most + slack(most, group[0])
        widest = MOST_WIDTH_IN_A_SUBGROUP if kind == IN_A_SUBGROUP else MOST_WIDTH
        holds[f"width: {kind}"] = figure(tuned_on, "width", np.median) <= widest
        for metric, group in _by_metric(tuned_on if kind != IN_A_SUBGROUP else []).items():
            width = figure(group, "width", np.median)
            holds[f"width: {kind}, {metric}"] = width <= MOST_WIDTH_OF_A_METRIC
    return [what for what, is_kept in holds.items() if not is_kept]

"""The limits for pairs of different learners, and the manual's tables."""

import numpy as np

from .findings import LEAST_COVERAGE, MOST_FALSE_POSITIVES
from .pairs import DESIGNS
from .report import WORST_SHOWN, number, slack, text

MOST_WIDTH, LEAST_POWER, MOST_MEAN_MISSES = 1.22, 0.65, 0.05
#: Over the cautious rule, on the same runs.
LEAST_GAIN_IN_POWER = {"30 hold-outs": 0.12, "10 x 5-fold": 0.05, "30 bootstraps": 0.05}


def is_pair(cell):
    return " - " in cell["models"]


def figure(cells, key, average):
    return average([number(cell, key) for cell in cells])


def by_design(cells):
    rows = []
    for design in dict.fromkeys(cell["design"] for cell in cells):
        group = [cell for cell in cells if cell["design"] == design]
        rows.append(
            {
                "Design": design,
                "Cells": len(group),
                "Mean misses": text(figure(group, "misses", np.mean)),
                "Worst misses": text(figure(group, "misses", np.max)),
                "Median width": text(figure(group, "width", np.median), 2),
                "Mean power": text(figure(group, "power", np.mean), 2),
                "Cautious width": text(figure(group, "cautious_width", np.median), 2),
                "Cautious power": text(figure(group, "cautious_power", np.mean), 2),
            }
        )
    return rows


def worst(cells):
    return [
        {
            "Design": cell["design"],
            "Population": f"{cell['population']}, n = {cell['n']}",
            "Learners": cell["models"],
            "Metric": cell["metric"],
            "Misses": text(number(cell, "misses")),
            "Width": text(number(cell, "width"), 2),
        }
        for cell in sorted(cells, key=lambda cell: -number(cell, "misses"))[: WORST_SHOWN // 2]
    ]


def tables(cells):
    pairs, singles = [*filter(is_pair, cells)], [cell for cell in cells if not is_pair(cell)]
    columns = ("Design", "Cells", "Mean misses", "Worst misses", "Median width")
    return {
        "validity_pairs": by_design(pairs),
        "validity_singles": [{key: row[key] for key in columns} for row in by_design(singles)],
        "validity_worst_pairs": worst(pairs) + worst(singles),
    }


def misses(cells):
    broken = []
    for cell in cells:
        most = MOST_FALSE_POSITIVES if is_pair(cell) else 1 - LEAST_COVERAGE
        if number(cell, "misses") > most + slack(most, cell):
            broken.append(str(cell))
    pairs = [*filter(is_pair, cells)]
    holds = {"mean misses": figure(pairs, "misses", np.mean) <= MOST_MEAN_MISSES}
    for design, least_gain in LEAST_GAIN_IN_POWER.items():
        if group := [cell for cell in pairs if cell["design"] == design]:
            power = figure(group, "power", np.mean)
            gain = power - figure(group, "cautious_power", np.mean)
            holds[f"gain in power, {design}"] = gain >= least_gain
            if design == DESIGNS[0]:
                holds["width"] = figure(group, "width", np.median) <= MOST_WIDTH
                holds["power"] = power >= LEAST_POWER
    return broken + [what for what, is_kept in holds.items() if not is_kept]

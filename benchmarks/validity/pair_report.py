"""The limits for pairs of different learners, and the manual's tables."""

import numpy as np

from .findings import LEAST_COVERAGE, MOST_FALSE_POSITIVES
from .report import WORST_SHOWN, number, slack, text

MOST_MEAN_MISSES = 0.05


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
    return broken + [what for what, is_kept in holds.items() if not is_kept]

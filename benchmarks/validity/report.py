"""The limits that each cell must keep, and the manual's tables."""

import numpy as np

from .designs import MAIN_DESIGNS
from .findings import LEAST_COVERAGE, LEAST_COVERAGE_HEAVY_TAILS, MOST_FALSE_POSITIVES

MOST_MEAN_FALSE_POSITIVES = 0.05
LEAST_POWER_KEPT = 0.75
CLASSIC_TESTS = {
    "nadeau_bengio": "Nadeau-Bengio t",
    "paired_t": "Plain paired t",
    "5x2cv_t": "Dietterich 5x2 t",
    "5x2cv_f": "Alpaydin 5x2 F",
}
WORST_SHOWN = 10


def number(cell, key):
    return float(cell[key]) if cell.get(key, "") != "" else np.nan


def slack(rate, cell):
    """Two Monte Carlo standard errors of a cell that is exactly at that rate."""
    return 2 * np.sqrt(rate * (1 - rate) / number(cell, "replications"))


def keeps_its_limits(cell):
    least = LEAST_COVERAGE_HEAVY_TAILS if cell["task"] == "t(5) noise" else LEAST_COVERAGE
    most = MOST_FALSE_POSITIVES + slack(MOST_FALSE_POSITIVES, cell)
    return number(cell, "false_positives") <= most and number(cell, "coverage") >= least - slack(
        least, cell
    )


def misses(cells):
    broken = [str(cell) for cell in cells if not keeps_its_limits(cell)]
    if power_kept(cells) < LEAST_POWER_KEPT:
        broken.append("power kept")
    if np.mean([number(cell, "false_positives") for cell in cells]) > MOST_MEAN_FALSE_POSITIVES:
        broken.append("mean false positives")
    return broken


def power_kept(cells):
    """The default's mean power relative to Nadeau and Bengio's, where theirs is middling."""
    ratios = [
        number(cell, "power") / number(cell, "nadeau_bengio_power")
        for cell in cells
        if cell["design"] in MAIN_DESIGNS and 0.2 <= number(cell, "nadeau_bengio_power") <= 0.8
    ]
    return np.mean(ratios) if ratios else np.nan


def text(value, digits=3):
    return "" if np.isnan(value) else f"{value:.{digits}f}"


def by_design(cells):
    groups = {design: [c for c in cells if c["design"] == design] for design in MAIN_DESIGNS}
    groups |= {c["design"]: [d for d in cells if d["design"] == c["design"]] for c in cells}

    def worst(group, key):
        return np.fmax.reduce([number(cell, key) for cell in group])

    return [
        {
            "Design": design,
            "Cells": len(group),
            "Mean false positives": text(
                np.mean([number(cell, "false_positives") for cell in group])
            ),
            "Worst: ours": text(worst(group, "false_positives")),
            **{
                name: text(worst(group, f"{key}_false_positives"))
                for key, name in CLASSIC_TESTS.items()
            },
            "Worst coverage": text(min(number(cell, "coverage") for cell in group)),
            "Median width": text(np.nanmedian([number(cell, "width") for cell in group]), 2),
            "Of a difference": text(
                np.nanmedian([number(cell, "width_of_difference") for cell in group]), 2
            ),
            "Power kept": text(power_kept(group), 2),
        }
        for design, group in (groups | {"all": cells}).items()
        if group
    ]


def described(cells):
    return [
        {
            "Design": cell["design"],
            "Setting": ", ".join(
                filter(
                    None,
                    [
                        cell["learner"],
                        cell["task"],
                        f"signal {cell['signal']}",
                        f"n = {cell['n']}",
                        cell["remark"],
                    ],
                )
            ),
            "Metric": cell["metric"].replace("neg_mean_squared_error", "MSE"),
            "False positives": text(number(cell, "false_positives")),
            "Nadeau-Bengio's": text(number(cell, "nadeau_bengio_false_positives")),
            "Coverage": text(number(cell, "coverage")),
            "Width": text(number(cell, "width"), 2),
        }
        for cell in cells
    ]


def tables(cells):
    def with_remark(*remarks):
        chosen = [cell for cell in cells if cell["remark"] in remarks]
        return sorted(chosen, key=lambda cell: (cell["metric"], cell["learner"], cell["design"]))

    by_errors = sorted(cells, key=lambda cell: -number(cell, "false_positives"))
    by_coverage = sorted(cells, key=lambda cell: number(cell, "coverage"))
    stated = [
        cell
        for cell in cells
        if cell["design"] == MAIN_DESIGNS[0]
        and (str(cell["n"]) == "200" or cell["task"] == "t(5) noise")
        and cell["metric"] in ("accuracy", "recall", "roc_auc", "neg_mean_squared_error")
    ]
    return {
        "validity_by_design": by_design(cells),
        "validity_worst_false_positives": described(by_errors[:WORST_SHOWN]),
        "validity_worst_coverage": described(by_coverage[:WORST_SHOWN]),
        "validity_default_design": described(stated),
        "validity_own_metrics": described(with_remark("own metric")),
        "validity_weak_learners": described(
            with_remark("weak learner", "no probabilities", "20 features")
        ),
    }

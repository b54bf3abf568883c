"""The limits that each cell must keep, and the manual's tables."""

import numpy as np

from .designs import MAIN_DESIGNS

MOST_FALSE_POSITIVES, LEAST_COVERAGE, LEAST_COVERAGE_HEAVY_TAILS = 0.075, 0.90, 0.88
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


def keeps_its_limits(cell):
    """Within two Monte Carlo standard errors of a cell that is exactly at the limit."""

    def slack(rate):
        return 2 * np.sqrt(rate * (1 - rate) / number(cell, "replications"))

    least = LEAST_COVERAGE_HEAVY_TAILS if cell["task"] == "t(5) noise" else LEAST_COVERAGE
    is_safe = number(cell, "false_positives") <= MOST_FALSE_POSITIVES + slack(MOST_FALSE_POSITIVES)
    return is_safe and number(cell, "coverage") >= least - slack(least)


def power_kept(cells):
    """The default's mean power relative to Nadeau and Bengio's, where theirs is middling."""
    ratios = [
        number(cell, "power") / number(cell, "nadeau_bengio_power")
        for cell in cells
        if cell["design"] in MAIN_DESIGNS and 0.2 <= number(cell, "nadeau_bengio_power") <= 0.8
    ]
    return np.mean(ratios) if ratios else np.nan


def _text(value, digits=3):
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
            "Worst false positives: ours": _text(worst(group, "false_positives")),
            **{
                name: _text(worst(group, f"{key}_false_positives"))
                for key, name in CLASSIC_TESTS.items()
            },
            "Worst coverage": _text(min(number(cell, "coverage") for cell in group)),
            "Power kept": _text(power_kept(group), 2),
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
            "False positives": _text(number(cell, "false_positives")),
            "Nadeau-Bengio's": _text(number(cell, "nadeau_bengio_false_positives")),
            "Coverage": _text(number(cell, "coverage")),
        }
        for cell in cells
    ]


def tables(cells):
    judged = [cell for cell in cells if cell["remark"] != "known miss"]
    by_errors = sorted(judged, key=lambda cell: -number(cell, "false_positives"))
    by_coverage = sorted(judged, key=lambda cell: number(cell, "coverage"))
    stated = [
        cell
        for cell in judged
        if cell["design"] == MAIN_DESIGNS[0]
        and (str(cell["n"]) == "200" or cell["task"] == "t(5) noise")
        and cell["metric"] in ("accuracy", "recall", "roc_auc", "neg_mean_squared_error")
    ]
    return {
        "validity_by_design": by_design(judged),
        "validity_worst_false_positives": described(by_errors[:WORST_SHOWN]),
        "validity_worst_coverage": described(by_coverage[:WORST_SHOWN]),
        "validity_default_design": described(stated),
        "validity_known_misses": described([cell for cell in cells if cell not in judged]),
    }

"""The worst finding in each situation, from the tables of all the studies."""

import math
import statistics

from .. import results

_OF_RESAMPLING = {
    "Resampling: real tables": "validity_real_cells",
    "Resampling: equal learners": "validity_cells",
    "Resampling: unlike learners": "validity_pair_cells",
}
SITUATIONS = {
    "One test set": ["one_test_set", "sharpness", "near_the_ends", "few_disagreements"],
    "Groups and sites": ["groups", "sites_left_out"],
    "Weights": ["weights"],
    "Time": ["panels", "windows", "periods"],
    "Training runs": ["training_runs"],
    "Scores of items": ["items"],
    "Subgroups": [
        "subgroup_scores",
        "subgroup_gaps",
        "tiny_subgroups",
        "subgroups_of_unlike_scale",
        "own_metric_in_subgroups",
    ],
    "Many classes": ["many_classes", "class_scores"],
    "Your own metric": ["wrapped_metrics", "own_metric_on_many_splits", "row_keywords"],
    "Copied, tilted or tiny splits": ["copies", "tilted_shares", "small_tables"],
    "Calibration and curves": ["calibration", "operating_points", "bands"],
    "Costs": ["costs_in_money", "cost_band", "cost_winners", "costs_on_one_test_set"],
    "Picking the best": ["leaderboards", "selection", "races"],
    "Gates": ["gates", "gates_by_subgroup", "gates_on_ranges"],
    "Thresholds": ["thresholds", "thresholds_on_hold_outs"],
    "Importance and weak segments": [
        "importance_on_one_test_set",
        "importance_on_hold_outs",
        "importance_by_dropping",
        "segments",
        "hidden_gaps",
    ],
    "Learning curves and study sizes": [
        "learning_gains",
        "study_sizes",
        "doubt_of_a_pilot",
        "least_squares",
    ],
    "Cautions": ["report_checks", "neighbours"],
}
_OF_COVERAGE = ("≥ 0.88", "≥ 0.9", "≥ 0.925", "≥ 0.93")
_OF_ERRORS = ("≤ 0.005", "≤ 0.06", "≤ 0.075")


def _worst(findings, limits, pick):
    measured = [each["Measured"] for each in findings if each["Limit"] in limits]
    return pick(measured, key=lambda each: float(each.split()[0]), default="")


def _worst_cell(cells, column, pick):
    return f"{pick(float(cell[column]) for cell in cells if cell[column]):.3f}"


def _median_width(values):
    widths = [float(each) for each in values if each and math.isfinite(float(each))]
    return f"{statistics.median(widths):.2f}" if widths else ""


def rows(folder):
    found = []
    for situation, name in _OF_RESAMPLING.items():
        if cells := results.read(folder, name):
            coverages = [float(c.get("coverage") or 1 - float(c["misses"])) for c in cells]
            errors = _worst_cell(cells, "false_positives", max) if "coverage" in cells[0] else ""
            width = _median_width(cell.get("width") for cell in cells)
            found.append((situation, len(cells), f"{min(coverages):.3f}", errors, width, [name]))
    for situation, studies in SITUATIONS.items():
        files = [f"study_{each}" for each in studies]
        if findings := [each for name in files for each in results.read(folder, name)]:
            worst = _worst(findings, _OF_COVERAGE, min), _worst(findings, _OF_ERRORS, max)
            width = _median_width(each.get("Width") for each in findings)
            found.append((situation, len(findings), *worst, width, files))
    return [
        {
            "Situation": situation,
            "Findings": str(count),
            "Least coverage": coverage,
            "Most false alarms": errors,
            "Median width": width,
            "Tables": ", ".join(
                f":download:`{name.partition('_')[2].replace('_', ' ')} <results/{name}.csv>`"
                for name in files
            ),
        }
        for situation, count, coverage, errors, width, files in found
    ]

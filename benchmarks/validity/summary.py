"""The worst finding in each situation, from the tables of all the studies."""

from .. import results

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
    "Gates": ["gates"],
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
    "Cautions": ["report_cautions", "neighbours"],
}
_OF_COVERAGE = ("≥ 0.88", "≥ 0.9", "≥ 0.925", "≥ 0.93")
_OF_ERRORS = ("≤ 0.005", "≤ 0.06", "≤ 0.075")


def _worst(findings, limits, pick):
    measured = [each["Measured"] for each in findings if each["Limit"] in limits]
    return pick(measured, key=lambda each: float(each.split()[0]), default="")


def _worst_cell(cells, column, pick):
    return f"{pick(float(cell[column]) for cell in cells if cell[column]):.3f}"


def rows(folder):
    twins, pairs = (results.read(folder, f"validity_{each}") for each in ("cells", "pair_cells"))
    found = []
    if twins:
        worst = _worst_cell(twins, "coverage", min), _worst_cell(twins, "false_positives", max)
        found.append(("Resampling: equal learners", len(twins), *worst, ["validity_cells"]))
    if pairs:
        coverage = f"{1 - float(_worst_cell(pairs, 'misses', max)):.3f}"
        found.append(
            ("Resampling: unlike learners", len(pairs), coverage, "", ["validity_pair_cells"])
        )
    for situation, studies in SITUATIONS.items():
        files = [f"study_{each}" for each in studies]
        if findings := [each for name in files for each in results.read(folder, name)]:
            worst = _worst(findings, _OF_COVERAGE, min), _worst(findings, _OF_ERRORS, max)
            found.append((situation, len(findings), *worst, files))
    return [
        {
            "Situation": situation,
            "Findings": str(count),
            "Least coverage": coverage,
            "Most false alarms": errors,
            "Tables": ", ".join(
                f":download:`{name.partition('_')[2].replace('_', ' ')} <results/{name}.csv>`"
                for name in files
            ),
        }
        for situation, count, coverage, errors, files in found
    ]
